//! `everyway sudoku check`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::classic;
use super::sized::BoxesFlag;
use crate::cli::each::{Each, Entry, Reply, Vouches};
use crate::cli::flags::{FormatFlag, RunFlags};
use crate::cli::record::Record;
use crate::cli::signals::Signals;
use crate::cli::status::Status;
use crate::sudoku::sized::Puzzle;
use crate::sudoku::{self, Grid};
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
    boxes: BoxesFlag,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    run: RunFlags,
}

/// A filled grid, and its puzzle if that is known.
type Claim<G> = (G, Option<G>);

impl Arguments {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let file = self.answers.as_deref().or(self.file.as_deref());
        let fields = ("sudoku", &["valid", "reason"][..]);
        let each = Each::new(fields, file, self.output.format, &self.run, signals);
        let each = Each { vouches: Vouches::Checked, is_paired: self.answers.is_some(), ..each };
        if self.file == self.answers && file == Some(Path::new("-")) {
            return Err(Error::Invalid(
                "standard input cannot hold both the puzzles and the answers; name a file for one"
                    .into(),
            ));
        }
        let puzzles =
            self.answers.as_ref().map(|_| self.boxes.open(self.file.as_deref())).transpose()?;
        let (answers, is_sized) = self.boxes.open(file)?;
        let source = answers.name().to_string();
        if is_sized || puzzles.as_ref().is_some_and(|puzzles| puzzles.1) {
            let claims = self
                .boxes
                .puzzles(answers)
                .map(|(line, grid)| (line, grid.map(|grid| (grid, None))));
            let puzzles =
                puzzles.map(|(input, _)| (input.name().to_string(), self.boxes.puzzles(input)));
            return answer(&each, source, claims, puzzles, Puzzle::flaw);
        }
        let claim = |(grid, solution): (Grid, Option<Grid>)| {
            (solution.unwrap_or(grid), solution.and(Some(grid)))
        };
        let claims = classic(answers, file).map(move |(line, content)| (line, content.map(claim)));
        let puzzles = puzzles.map(|(input, _)| {
            (input.name().to_string(), classic(input, self.file.as_deref()).grids())
        });
        answer(&each, source, claims, puzzles, |grid, puzzle| {
            sudoku::check(grid, puzzle).map(|flaw| flaw.to_string())
        })
    }
}

/// Judges the claims of `source`, with the puzzles of another input if there is one.
fn answer<G: Clone + Send + 'static>(
    each: &Each,
    source: String,
    claims: impl Iterator<Item = Entry<Claim<G>>> + Send + 'static,
    puzzles: Option<(String, impl Iterator<Item = Entry<G>> + Send + 'static)>,
    flaw: impl Fn(&G, Option<&G>) -> Option<String> + Sync,
) -> Result<Status> {
    let judge = |(grid, puzzle): Claim<G>, (): &mut (), reply: &mut Reply| {
        judge(flaw(&grid, puzzle.as_ref()), reply)
    };
    match puzzles {
        Some(puzzles) => {
            each.answer(&source, paired(puzzles, claims, source.clone()), || (), judge)
        }
        None => each.answer(&source, claims, || (), judge),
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
fn paired<G: Clone>(
    (name, mut puzzles): (String, impl Iterator<Item = Entry<G>>),
    mut answers: impl Iterator<Item = Entry<Claim<G>>>,
    source: String,
) -> impl Iterator<Item = Entry<Claim<G>>> {
    let (mut seen, mut only, mut last_line) = (0_u64, None, 0);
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
