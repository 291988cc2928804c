//! `everyway sudoku check`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::shared::InputFlags;
use crate::cli::each::{Each, Entries, Entry, Reply, Vouches};
use crate::cli::flags::{FormatFlag, RunFlags};
use crate::cli::record::Record;
use crate::cli::status::Status;
use crate::error::refuse;
use crate::sudoku::Sudoku;
use crate::sudoku::reader::Reader;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway sudoku check grids.txt        valid, or where each grid fails
  everyway sudoku solve puzzles.txt | everyway sudoku check puzzles.txt -";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Filled grids, or with ANSWERS their puzzles [default: standard input]
    file: Option<PathBuf>,
    /// A filled grid for each puzzle of FILE, or any number for its only puzzle
    answers: Option<PathBuf>,
    #[command(flatten)]
    input: InputFlags,
    /// What 0 is in a grid that has it in the place of its last symbol, such as 9
    #[arg(long, value_name = "MEANING")]
    zero: Option<Zero>,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    run: RunFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Zero {
    Symbol,
    Empty,
}

/// A filled grid, and its puzzle if that is known.
type Claim = (Sudoku, Option<Sudoku>);

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let file = self.answers.as_deref().or(self.file.as_deref());
        let fields = &["valid", "reason"];
        let each = Each::new("sudoku", fields, file, self.output.format, &self.run);
        let each = Each { vouches: Vouches::Checked, is_paired: self.answers.is_some(), ..each };
        if self.file == self.answers && file == Some(Path::new("-")) {
            refuse!(
                "standard input cannot hold both the puzzles and the answers; name a file for one"
            );
        }
        let puzzles = self
            .answers
            .as_ref()
            .map(|_| self.input.open(self.file.as_deref(), None))
            .transpose()?;
        let answers = self.input.open(file, Some(self.zero != Some(Zero::Empty)))?;
        let source = answers.name();
        let claim = |(grid, solution)| match solution {
            Some(solution) => (solution, Some(grid)),
            None => (grid, None),
        };
        let mut claims: Entries<Claim> =
            Box::new(answers.map(move |(line, content)| (line, content.map(claim))));
        if let Some(puzzles) = puzzles {
            claims = Box::new(paired(puzzles, claims, source.clone()));
        }
        each.answer(&source, claims, &|_| {}, &|| (), &|(grid, puzzle), (), reply| {
            judge(grid.judge(puzzle.as_ref(), self.zero.is_some())?, reply)
        })
    }
}

fn judge(reason: Option<String>, reply: &mut Reply) -> Result<()> {
    let verdict = reason
        .as_ref()
        .map_or("valid".into(), |reason| format!("invalid: line {}: {reason}", reply.line()));
    if reason.is_some() {
        reply.raise(Status::Negative);
    }
    reply.write(
        || Record::default().with("valid", reason.is_none()).with_optional("reason", reason),
        |text| text.extend(verdict.as_bytes()),
    )
}

/// Gives each answer its puzzle. Whatever is left over on either side is an error.
fn paired(
    puzzles: Reader,
    mut answers: Entries<Claim>,
    source: String,
) -> impl Iterator<Item = Entry<Claim>> {
    let name = puzzles.name();
    let mut puzzles = puzzles.puzzles();
    let mut seen = 0_u64;
    let mut only = None;
    let mut last_line = 0;
    std::iter::from_fn(move || {
        let puzzle = puzzles.next();
        if let Some((_, puzzle)) = &puzzle {
            seen += 1;
            only = puzzle.as_ref().ok().cloned().filter(|_| seen == 1);
        }
        let Some((line, answer)) = answers.next() else {
            let fault = format!(
                "{name}, line {}: {source} ends before this puzzle's answer; give one for each",
                puzzle?.0
            );
            return Some((last_line, Err(Error::Invalid(fault))));
        };
        last_line = line;
        let spare = || {
            Error::Invalid(format!(
                "{source}, line {line}: {name} has no puzzle left for this grid; give one for each"
            ))
        };
        let puzzle = puzzle.map_or_else(|| only.clone().ok_or_else(spare), |(_, puzzle)| puzzle);
        Some((line, puzzle.and_then(|puzzle| Ok((answer?.0, Some(puzzle))))))
    })
}
