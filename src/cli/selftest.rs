//! `everyway selftest`: this build, on this CPU, against published values.

use clap::Args;

use super::driver::Driver;
use super::flags::{FormatFlag, RunFlags};
use super::record::{Record, RecordWriter};
use super::signals::Signals;
use super::status::{Status, note};
use crate::Symmetry;
use crate::engine::Runner;
use crate::queens::{Count, Method};
use crate::simd::Isa;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway selftest          before a long run on a new machine; status 1 if any check fails
  everyway selftest -j 1 --format json";

/// Solutions of N-Queens from n = 0: sequence A000170 of the OEIS.
const QUEENS: [u128; 17] =
    [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512];

/// The same, up to rotation and reflection: sequence A002562.
const UNIQUE_QUEENS: [u128; 14] = [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233];

/// Runs a check, and says what it found wrong, if anything.
type Trial = dyn Fn(&Runner) -> Result<Option<String>>;

/// One line of the report.
struct Check {
    name: String,
    trial: Box<Trial>,
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let driver = Driver::new(&self.run, signals);
        let mut writer = RecordWriter::new(self.output.format);
        let checks = queens_checks();
        let mut failures = 0;
        for Check { name, trial } in &checks {
            let fault = match driver.run(name, trial) {
                Err(error @ (Error::Inconsistent(_) | Error::Overflow)) => Some(error.to_string()),
                result => result?,
            };
            let text = match &fault {
                None => format!("ok      {name}"),
                Some(fault) => format!("FAILED  {name}: {fault}"),
            };
            failures += usize::from(fault.is_some());
            let record = Record::default().with("check", name.as_str()).with("ok", fault.is_none());
            writer.write(&record.with_optional("fault", fault), text)?;
        }
        if failures > 0 {
            note(format_args!(
                "{failures} of {} checks failed: trust no count from here",
                checks.len()
            ));
            return Ok(Status::Negative);
        }
        note(format_args!("all {} checks passed", checks.len()));
        Ok(Status::Done)
    }
}

fn queens_checks() -> Vec<Check> {
    let mut checks = vec![
        queens_check("brute", &QUEENS[..=9], |count| count.method(Method::Brute)),
        queens_check("unique", &UNIQUE_QUEENS, |count| count.unique(true)),
    ];
    for symmetry in Symmetry::ALL {
        checks.push(queens_check(&format!("bitboard {symmetry}"), &QUEENS[..=13], move |count| {
            count.method(Method::Bitboard).symmetry(symmetry)
        }));
    }
    for isa in Isa::ALL.into_iter().filter(|isa| isa.is_available()) {
        for symmetry in Symmetry::ALL {
            let published = if symmetry == Symmetry::Full { &QUEENS } else { &QUEENS[..=14] };
            checks.push(queens_check(
                &format!("colour {symmetry} {isa}"),
                published,
                move |count| count.method(Method::Colour).symmetry(symmetry).isa(isa),
            ));
        }
    }
    checks
}

/// Compares the counts from n = 0, with the settings that `configure` makes, with `published`.
fn queens_check(
    settings: &str,
    published: &'static [u128],
    configure: impl Fn(Count) -> Count + 'static,
) -> Check {
    let trial = move |runner: &Runner| {
        for (n, &expected) in (0..).zip(published) {
            let found = configure(Count::new(n)).run(runner)?.answer;
            if found != expected {
                return Ok(Some(format!("n = {n} gave {found}, not {expected}")));
            }
        }
        Ok(None)
    };
    Check { name: format!("queens 0..{} {settings}", published.len() - 1), trial: Box::new(trial) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_count_is_named() {
        let check = queens_check("", &[1, 1, 0, 0, 3], |count| count);
        assert_eq!((check.trial)(&Runner::new()).unwrap().unwrap(), "n = 4 gave 2, not 3");
    }
}
