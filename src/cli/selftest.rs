//! `everyway selftest`: this build, on this CPU, against published values.

use clap::Args;

use super::driver::Driver;
use super::flags::{FormatFlag, RunFlags};
use super::record::{Record, RecordWriter};
use super::status::{Status, note};
use crate::selftest::Check;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway selftest          before a long run on a new machine; status 1 if any check fails
  everyway selftest -j 1 --format json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        macro_rules! all {
            ($($_:ident $puzzle:ident),*) => { [$(crate::$puzzle::checks()),*] };
        }
        let checks = Vec::from_iter(crate::puzzles::with_puzzles!(all).into_iter().flatten());
        let driver = Driver::new(&self.run);
        let (mut writer, mut failures) = (RecordWriter::new(self.output.format), 0);
        let ended = checks.iter().try_for_each(|Check { name, run }| {
            let fault = match driver.run(name, run) {
                Err(error @ (Error::Inconsistent(_) | Error::Overflow)) => Some(error.to_string()),
                result => result?,
            };
            let text = match &fault {
                None => format!("ok      {name}"),
                Some(fault) => format!("FAILED  {name}: {fault}"),
            };
            failures += usize::from(fault.is_some());
            let record = Record::default().with("check", name.as_str()).with("ok", fault.is_none());
            writer.write(&record.with_optional("fault", fault), text)
        });
        let all = checks.len();
        if failures > 0 {
            note(format_args!("{failures} of {all} checks failed: trust no count from here"));
            return Status::Negative.despite(ended);
        }
        if ended.is_ok() {
            note(format_args!("all {all} checks passed"));
        }
        Status::Done.unless_cut_short(ended)
    }
}
