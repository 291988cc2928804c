//! `everyway sudoku check`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::open;
use crate::cli::each::{Each, Entry, Reply, Vouches};
use crate::cli::flags::{FormatFlag, RunFlags};
use crate::cli::record::Record;
use crate::cli::signals::Signals;
use crate::cli::status::Status;
use crate::sudoku::{self, Grid, Puzzles};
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
    output: FormatFlag,
    #[command(flatten)]
    run: RunFlags,
}

/// A filled grid, and its puzzle if that is known.
type Claim = (Grid, Option<Grid>);

impl Arguments {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let file = self.answers.as_deref().or(self.file.as_deref());
        let fields = ("sudoku", &["valid", "reason"][..]);
        let each = Each::new(fields, file, self.output.format, &self.run, signals);
        let each = Each { vouches: Vouches::Checked, is_paired: self.answers.is_some(), ..each };
        let answers = open(file)?;
        let source = answers.name();
        let claim = |(grid, solution): (Grid, Option<Grid>)| {
            (solution.unwrap_or(grid), solution.and(Some(grid)))
        };
        let claims = answers.map(move |(line, content)| (line, content.map(claim)));
        if self.answers.is_none() {
            return each.answer(&source, claims, || (), judge);
        }
        if self.file == self.answers && file == Some(Path::new("-")) {
            return Err(Error::Invalid(
                "standard input cannot hold both the puzzles and the answers; name a file for one"
                    .into(),
            ));
        }
        let pairs = paired(open(self.file.as_deref())?, claims, source.clone());
        each.answer(&source, pairs, || (), judge)
    }
}

fn judge((grid, puzzle): Claim, (): &mut (), reply: &mut Reply) -> Result<()> {
    let reason = sudoku::check(&grid, puzzle.as_ref()).map(|flaw| flaw.to_string());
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
    puzzles: Puzzles,
    mut answers: impl Iterator<Item = Entry<Claim>>,
    source: String,
) -> impl Iterator<Item = Entry<Claim>> {
    let (name, mut puzzles) = (puzzles.name(), puzzles.grids());
    let (mut seen, mut only, mut last_line) = (0_u64, None, 0);
    std::iter::from_fn(move || {
        let puzzle = puzzles.next();
        if let Some((_, puzzle)) = &puzzle {
            seen += 1;
            only = puzzle.as_ref().ok().copied().filter(|_| seen == 1);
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
        let puzzle = puzzle.map_or_else(|| only.ok_or_else(spare), |(_, puzzle)| puzzle);
        Some((line, puzzle.and_then(|puzzle| Ok((answer?.0, Some(puzzle))))))
    })
}
