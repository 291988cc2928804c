//! Who computed each piece: the runs of a checkpoint.

use std::fmt;
use std::time::SystemTime;

use crate::Isa;
use crate::machine::{self, UNKNOWN, VERSION};

/// One process's work on a checkpoint.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Run {
    /// Counts from 1 in each file. The runs of format version 1 all have 0, and no facts.
    pub number: u32,
    pub threads: u64,
    /// The values of [`FACTS`]. Only the last may hold spaces.
    pub facts: [String; 7],
}

/// The names of the facts, as a summary lists them.
pub(crate) const FACTS: [&str; 7] =
    ["dates", "routes", "versions", "commits", "hosts", "isas", "cpus"];

impl Run {
    /// The run that begins here and now.
    pub(super) fn new(number: u32, threads: u64, is_second_route: bool, isa: Isa) -> Self {
        // To the nanosecond, so that no two runs have the same line unless one is a copy.
        let date = humantime::format_rfc3339_nanos(SystemTime::now().max(SystemTime::UNIX_EPOCH));
        let route = if is_second_route { "second" } else { "first" };
        let (host, cpu) = (machine::host(), machine::cpu());
        let facts = [&date.to_string(), route, VERSION, machine::commit(), &host, isa.name(), &cpu];
        Self { number, threads, facts: facts.map(Into::into) }
    }

    pub(super) fn unknown(threads: u64) -> Self {
        Self { number: 0, threads, facts: [UNKNOWN; 7].map(Into::into) }
    }

    /// Reads what follows `start`.
    pub(super) fn read(text: &str) -> Option<Self> {
        let Some((threads, rest)) = text.split_once(' ') else {
            return text.parse().ok().map(Self::unknown);
        };
        let (number, facts) = rest.split_once(' ')?;
        let facts = Vec::from_iter(facts.splitn(7, ' ').map(String::from)).try_into().ok()?;
        let number = number.parse().ok().filter(|number| (1..u32::MAX).contains(number))?;
        Some(Self { number, threads: threads.parse().ok()?, facts })
    }

    /// Whether it took the second route, if that is on record.
    pub(super) fn is_second_route(&self) -> Option<bool> {
        (self.facts[1] != UNKNOWN).then(|| self.facts[1] == "second")
    }

    pub fn host(&self) -> &str {
        &self.facts[4]
    }

    /// Its version, its commit and its instruction set.
    pub(super) fn build(&self) -> [&str; 3] {
        [&self.facts[2], &self.facts[3], self.isa()]
    }

    pub fn isa(&self) -> &str {
        &self.facts[5]
    }
}

impl fmt::Display for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {} {}", self.threads, self.number, self.facts.join(" "))
    }
}
