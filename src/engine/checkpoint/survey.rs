//! What a set of checkpoints covers, and their total if that is every piece exactly once.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::Path;

use super::format::Header;
use super::lease::is_sidecar;
use super::saved::{Held, Saved, add_up};
use crate::engine::erased::{AnyProblem, read_back};
use crate::engine::{Plan, Problem, Shard};
use crate::error::refuse;
use crate::{Error, Result};

/// The answer of `problem` from the checkpoints of its shards.
///
/// `text` is the problem as [`Checkpoint::new`](super::Checkpoint::new) was given it.
///
/// # Errors
/// [`Error::Invalid`], with a line for each fault, unless the files hold every piece exactly once.
pub fn merge<P: Problem>(problem: &P, text: &str, files: &[impl AsRef<Path>]) -> Result<P::Tally> {
    let survey = Survey::read(files)?;
    survey.require(text, problem.plan())?;
    read_back(&survey.total(problem)?)
}

/// All that two computations of a piece must agree on: its sum, its saved unit and that unit's value.
pub(super) fn values((file, entry): Held<'_>) -> (&str, u64, &str) {
    (file.sum_of(entry), entry.unit, file.unit_of(entry))
}

/// The same pieces in rising order.
pub(super) fn by_piece(mut held: Vec<Held<'_>>) -> Vec<Held<'_>> {
    held.sort_by_key(|(_, entry)| entry.piece);
    held
}

/// Checkpoints that are meant to be parts of one count.
pub(crate) struct Survey {
    /// Those of the problem and plan that most have, in the order of their shards. Never empty.
    pub files: Vec<Saved>,
    /// Why each other file was set aside.
    strays: Vec<String>,
}

/// What one host has done.
#[derive(Default)]
pub(crate) struct Host<'a> {
    pub runs: u64,
    pub pieces: u64,
    pub core_seconds: f64,
    pub threads: BTreeSet<u64>,
    /// The values that each of [`FACTS`](super::FACTS) has had.
    pub facts: [BTreeSet<&'a str>; 7],
}

impl Survey {
    /// Reads the files, skipping the hidden ones that runs keep beside them. One must be readable.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self> {
        Self::read_paths(&mut paths.iter().map(AsRef::as_ref))
    }

    fn read_paths(paths: &mut dyn Iterator<Item = &Path>) -> Result<Self> {
        let mut files = Vec::new();
        let mut strays = Vec::new();
        for path in paths.filter(|path| !is_sidecar(path)) {
            match Saved::read(path) {
                Ok(saved) => files.push(saved),
                Err(error) => strays.push(error.to_string()),
            }
        }
        let Some(common) = commonest(&files) else {
            strays.push("no checkpoint was read; name files that --checkpoint wrote".into());
            return Err(Error::Invalid(strays.join("\n")));
        };
        files.retain(|file| {
            let Some(why) = file.header.difference(&common) else { return true };
            let remedy = |flag| format!("; count its shard again in a new file, with {flag}");
            let remedy = flag_for(&common, &file.header).map(remedy).unwrap_or_default();
            strays.push(format!("{} {why}{remedy}", file.path.display()));
            false
        });
        files.sort_by_key(|file| (file.header.shard.count(), file.header.shard.index()));
        Ok(Self { files, strays })
    }

    /// One file, from its bytes.
    pub fn of_bytes(bytes: Vec<u8>) -> Result<Self> {
        let path = Path::new("the checkpoint");
        let text = super::saved::decode(&bytes[..]).map_err(|e| Error::file("read", path, e))?;
        let saved = Saved::parse(path, text)?;
        Ok(Self { files: vec![saved], strays: Vec::new() })
    }

    /// The header of the first file, whose problem and plan all share.
    pub fn header(&self) -> &Header {
        &self.files[0].header
    }

    /// Fails unless the files are of this problem and plan.
    pub fn require(&self, problem: &str, plan: Plan) -> Result<()> {
        let wanted = Header { problem: problem.into(), plan, shard: Shard::WHOLE };
        match self.header().difference(&wanted) {
            Some(why) => refuse!("{} {why}", self.files[0].path.display()),
            None => Ok(()),
        }
    }

    /// The N of `I/N`, if all files have the same.
    pub fn shard_count(&self) -> Option<u64> {
        let count = self.header().shard.count();
        self.files.iter().all(|file| file.header.shard.count() == count).then_some(count)
    }

    /// The shards for which no file `counts`, as in `3,7-9`, if there is one N.
    pub fn shards_without(&self, counts: impl Fn(&Saved) -> bool) -> Option<String> {
        let present = self.files.iter().filter(|file| counts(file));
        let present = present.map(|file| file.header.shard.index());
        Some(gaps(1..=self.shard_count()?, present).join(","))
    }

    /// Every saved piece, with the index of its file, in rising order.
    pub fn pieces(&self) -> Vec<(u64, usize)> {
        let mut pieces = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            pieces.extend(file.entries.iter().map(|entry| (entry.piece, index)));
        }
        pieces.sort_unstable();
        pieces
    }

    /// The saved pieces of each file in turn.
    pub(super) fn entries(&self) -> impl Iterator<Item = Held<'_>> {
        self.files.iter().flat_map(Saved::held)
    }

    /// The same, but a piece that several files hold alike is there once.
    pub(super) fn held(&self) -> Vec<Held<'_>> {
        if self.overlaps().is_empty() {
            return self.entries().collect();
        }
        let mut seen = HashSet::new();
        self.entries().filter(|&held| seen.insert((held.1.piece, values(held)))).collect()
    }

    /// The work of each host, by its name.
    pub fn hosts(&self) -> BTreeMap<&str, Host<'_>> {
        let mut hosts = BTreeMap::<_, Host>::new();
        for file in &self.files {
            for run in &file.runs {
                let host = hosts.entry(run.host()).or_default();
                host.runs += 1;
                host.threads.insert(run.threads);
                for (seen, fact) in host.facts.iter_mut().zip(&run.facts) {
                    seen.insert(fact);
                }
            }
            for entry in &file.entries {
                let host = hosts.entry(file.run_of(entry).host()).or_default();
                host.pieces += 1;
                host.core_seconds += entry.seconds;
            }
        }
        hosts
    }

    /// Names the files of the first route, if others take the second.
    pub fn mixed_routes(&self) -> Option<String> {
        let taking = |is_second| {
            self.files.iter().filter(move |file| file.is_second_route() == Some(is_second))
        };
        let first = taking(false).next().filter(|_| taking(true).next().is_some())?;
        let files = match taking(false).count() - 1 {
            0 => format!("{} takes", first.path.display()),
            more => format!("{} and {more} more take", first.path.display()),
        };
        Some(format!("{files} the first route, and other files the second"))
    }

    /// The files that are unreadable, foreign or damaged.
    pub fn bad_files(&self) -> Vec<String> {
        let damage = self.files.iter().filter_map(Saved::damage);
        let damage = damage.map(|damage| format!("{damage}; run its command again to repair it"));
        self.strays.iter().cloned().chain(damage).collect()
    }

    /// What is wrong with the files, beyond being unfinished.
    pub fn faults(&self) -> Vec<String> {
        [self.bad_files(), self.overlaps()].concat()
    }

    /// The wall-clock time of all runs.
    pub fn seconds(&self) -> f64 {
        self.files.iter().map(|file| file.spent.as_secs_f64()).sum()
    }

    pub fn core_seconds(&self) -> f64 {
        self.files.iter().map(Saved::core_seconds).sum()
    }

    /// Whether a file says that the answer is just the sum of the pieces.
    pub fn is_plain_sum(&self) -> bool {
        self.files.iter().any(|file| file.is_plain_sum)
    }

    /// The pairs of files that claim the same work.
    pub fn overlaps(&self) -> Vec<String> {
        let same_shard =
            |at: &usize| self.files[at - 1].header.shard == self.files[*at].header.shard;
        let mut pairs =
            Vec::from_iter((1..self.files.len()).filter(same_shard).map(|at| (at - 1, at)));
        if self.shard_count().is_none() {
            let pieces = self.pieces();
            let shared = pieces.windows(2).filter(|pair| pair[0].0 == pair[1].0);
            pairs.extend(shared.map(|pair| (pair[0].1, pair[1].1)));
            pairs.sort_unstable();
            pairs.dedup();
        }
        let name = |at: usize| {
            format!("{} (shard {})", self.files[at].path.display(), self.files[at].header.shard)
        };
        let words = |(a, b)| format!("{} and {} overlap; leave one out", name(a), name(b));
        pairs.into_iter().map(words).collect()
    }

    /// The work that is unfinished, or has no file.
    pub fn shortfalls(&self) -> Vec<String> {
        let mut found = Vec::new();
        for file in &self.files {
            let (done, all) = (file.entries.len() as u64, file.hand().len);
            if done < all {
                let (path, shard) = (file.path.display(), file.header.shard);
                found.push(format!("{path} (shard {shard}) is unfinished: {done} of {all} pieces"));
            }
        }
        if let Some((absent, count)) = self.shards_without(|_| true).zip(self.shard_count()) {
            if !absent.is_empty() {
                found.push(format!("missing shards of {count}: {absent}"));
            }
        } else if let Some(last) = self.header().plan.pieces.checked_sub(1)
            && let [first, ..] =
                &gaps(0..=last, self.pieces().into_iter().map(|(piece, _)| piece))[..]
        {
            found.push(format!(
                "missing pieces, from {first} on: the files mix different numbers of shards"
            ));
        }
        found
    }

    /// The answer, or else [`Error::Invalid`] with a line for all that stands in its way.
    pub fn total(&self, problem: &dyn AnyProblem) -> Result<String> {
        let faults = [self.faults(), self.shortfalls()].concat();
        if !faults.is_empty() {
            return Err(Error::Invalid(faults.join("\n")));
        }
        self.total_of_held(problem)
    }

    /// The answer, even if the files repeat each other's pieces or leave out an empty shard.
    pub fn total_of_held(&self, problem: &dyn AnyProblem) -> Result<String> {
        let held = by_piece(self.held());
        // The definition of a cover, which owes nothing to the rule of shards.
        if !held.iter().map(|(_, entry)| entry.piece).eq(0..problem.plan().pieces) {
            return Err(Error::Inconsistent("the shards do not hold every piece once".into()));
        }
        problem.answer(&add_up(problem, &held)?)
    }
}

/// The flag that would give the problem of `stray` the plan of `common`. Queens have a choice of plans,
/// and `auto` may differ from the method of a saved search.
fn flag_for(common: &Header, stray: &Header) -> Option<String> {
    if stray.problem == common.problem && common.problem.starts_with("queens ") {
        return Some(format!("--plan '{}'", common.plan.to_string().escape_debug()));
    }
    let [ours, theirs] = [common, stray].map(|header| header.problem.split(" --method").next());
    match Vec::from_iter(common.plan.name.split('-'))[..] {
        ["knight", "search", ..] if ours == theirs => Some("--method search".into()),
        ["cover", "depth", ..] if stray.plan.name == "cover-memo" => Some("--method dlx".into()),
        _ => None,
    }
}

/// The header of the first file whose problem and plan no other outnumbers.
fn commonest(files: &[Saved]) -> Option<Header> {
    fn key(file: &Saved) -> (&str, &str, u32, u64) {
        let Header { problem, plan, .. } = &file.header;
        (problem, &plan.name, plan.version, plan.pieces)
    }
    let mut votes = HashMap::<_, usize>::new();
    files.iter().for_each(|file| *votes.entry(key(file)).or_default() += 1);
    files.iter().rev().max_by_key(|file| votes[&key(file)]).map(|file| file.header.clone())
}

/// The stretches of `all`, as `7` or `7-9`, that rising numbers within it leave out.
fn gaps(all: RangeInclusive<u64>, present: impl Iterator<Item = u64>) -> Vec<String> {
    let mut next = u128::from(*all.start());
    let mut gaps = Vec::new();
    for number in present.map(u128::from).chain([u128::from(*all.end()) + 1]) {
        match number.saturating_sub(next) {
            0 => {}
            1 => gaps.push(next.to_string()),
            _ => gaps.push(format!("{next}-{}", number - 1)),
        }
        next = number + 1;
    }
    gaps
}
