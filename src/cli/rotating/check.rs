//! `everyway rotating check`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::Rules;
use super::notes;
use crate::cli::flags::FormatFlag;
use crate::cli::record::Record;
use crate::cli::status::{Status, note};
use crate::cli::verdicts::Verdicts;
use crate::engine::Context;
use crate::error::refuse;
use crate::input::Input;
use crate::input::solutions::Fault;
use crate::sudoku::rotating::answers::{self, Given};
use crate::sudoku::rotating::reader::{self, Found, Reader};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway rotating check puzzle.txt answer.txt        valid, or the first thing wrong
  everyway rotating solve puzzle.txt | everyway rotating check puzzle.txt";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The puzzle, or several; - is standard input
    puzzle: PathBuf,
    /// What solve printed for them, as text or JSON; - or nothing is standard input
    answer: Option<PathBuf>,
    #[command(flatten)]
    rules: Rules,
    /// Changes nothing: turns in either direction are accepted
    #[arg(long = "both-ways")]
    _both_ways: bool,
    #[command(flatten)]
    output: FormatFlag,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let standard = Path::new("-");
        if self.puzzle == standard && self.answer.as_ref().is_none_or(|path| path == standard) {
            refuse!("the puzzle and the answer cannot both be standard input; put one in a file");
        }
        let mut puzzles = Reader::new(Input::open(Some(&self.puzzle))?, self.rules.layout);
        let (name, mut given) = (puzzles.name().to_owned(), Input::open(self.answer.as_deref())?);
        let mut verdicts = Verdicts::new(self.output.format, None);
        let ended = puzzles.try_for_each(|(line, found)| {
            let fault = match (found, answers::read(&mut given)?) {
                (Err(Error::Invalid(error)), _) => Some(Fault::Unreadable(error)),
                (Err(error), _) => return Err(error),
                (Ok(_), None) => refuse!(
                    "{} has no answer for {name}, line {line}; give what `rotating solve` prints",
                    given.name()
                ),
                (Ok(found), Some(answer)) => self.flaw(&found, &answer)?.map(Fault::Wrong),
            };
            verdicts.print(Record::default().with("puzzle", "rotating"), line, fault)
        });
        let is_whole = ended.is_ok();
        let status = verdicts.status(ended, reader::nothing_in(&name))?;
        if !is_whole {
            return Ok(status);
        }
        match answers::read(&mut given)? {
            None => Ok(status),
            Some(_) => Err(given.error(
                given.lines_read(),
                format!("there are more answers than {name} has puzzles; give one for each"),
            )),
        }
    }

    fn flaw(&self, found: &Found, answer: &Given) -> Result<Option<String>> {
        found.guess().into_iter().for_each(|words| note(format_args!("note: {words}")));
        let (spin, context) = (self.rules.spin, Context::default());
        let flaw = answer.flaw(&found.puzzle, spin, &context)?;
        if flaw.is_none() && matches!(answer, Given::Unsolvable) {
            let hint = notes::other_layout(found, spin, &context)?;
            hint.into_iter().for_each(|words| note(format_args!("note: {words}")));
        }
        Ok(flaw)
    }
}
