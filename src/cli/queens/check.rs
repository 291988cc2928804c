//! `everyway queens check`.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::Args;

use super::rules::RuleFlags;
use crate::cli::flags::FormatFlag;
use crate::cli::record::Record;
use crate::cli::status::{Status, note};
use crate::cli::verdicts::Verdicts;
use crate::input::Input;
use crate::input::solutions::Fault;
use crate::queens::reader::solutions::{self, Entry};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway queens check solutions.txt                 valid, or the two queens that clash
  everyway queens solve 1000000 | everyway queens check";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Solutions: columns, squares such as b1, or drawn boards; - or nothing is standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    output: FormatFlag,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let (rules, input) = (self.rules.rules()?, Input::open(self.file.as_deref())?);
        let name = input.name().to_owned();
        let mut verdicts = Verdicts::new(self.output.format, Some(&name));
        let mut told = HashSet::new();
        let ended = solutions::read(input, |Entry { line, placement, remark }| {
            if let Some(remark) = remark.filter(|remark| told.insert(*remark)) {
                note(format_args!("note: {name}, line {line}: {remark}"));
            }
            let n = placement.as_ref().ok().map(|columns| columns.len() as u64);
            let puzzle = Record::default().with("puzzle", "queens").with_optional("n", n);
            let fault =
                placement.map_or_else(Some, |queens| rules.fault(&queens).map(Fault::Wrong));
            verdicts.print(puzzle, line, fault)
        });
        let nothing =
            format!("{name} holds no solution; give what `queens solve` or `list` prints");
        verdicts.status(ended, Error::Invalid(nothing))
    }
}
