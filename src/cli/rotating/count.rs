//! `everyway rotating count`.

use std::time::Instant;

use clap::{Args, Command, FromArgMatches};

use super::{MethodName, PuzzleArguments, Puzzles, notes};
use crate::cli::batch::{Batch, Reply, Vouches};
use crate::cli::driver::{Counter, Driver, Question};
use crate::cli::flags::CountFlags;
use crate::cli::record::Record;
use crate::cli::signals::Signals;
use crate::cli::status::{Status, note};
use crate::cli::tool::{self, Tool};
use crate::engine::{Context, Survey};
use crate::sudoku::Solver;
use crate::sudoku::rotating::reader::Found;
use crate::sudoku::rotating::{Puzzle, Search};
use crate::{Error, Result, Symmetry};

const EXAMPLES: &str = "\
Examples:
  everyway rotating count puzzle.txt                solvable classes, a tab, and their solutions
  everyway rotating count puzzles.txt --method dlx  dancing links on each of the 10080 classes
  everyway rotating count puzzle.txt --spin         solvable states, a tab, and their solutions";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    puzzles: PuzzleArguments,
    #[command(flatten)]
    flags: CountFlags,
}

/// Applies `tool` to the count that a checkpoint's command asks for, if it asks for one.
pub fn apply(words: &[&str], survey: &Survey, tool: impl Tool) -> Option<Result<Status>> {
    let matches = Arguments::augment_args(Command::new("rotating")).try_get_matches_from(words);
    let arguments = Arguments::from_arg_matches(&matches.ok()?).ok()?;
    let puzzle = survey.header().problem.lines().nth(1)?.parse().ok()?;
    let problem = arguments.puzzles.search().and_then(|search| search.problem(&puzzle));
    let rebuilt = problem.map(|problem| (arguments.question(&puzzle), problem));
    Some(tool::checked(survey, tool, Some(rebuilt)))
}

impl Arguments {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let CountFlags { estimate, checkpoint, shard, .. } = &self.flags;
        let needs_one = *estimate || checkpoint.is_some() || shard.is_some();
        let (search, mut puzzles) = (self.puzzles.search()?, self.puzzles.open(needs_one)?);
        match puzzles.only {
            Some(found) => self.count_one(search, &found, !needs_one, signals),
            None if needs_one => {
                puzzles.entries.by_ref().take(2).try_for_each(|(_, found)| found.map(drop))?;
                Err(Error::Invalid(format!(
                    "--checkpoint, --shard and --estimate take one puzzle, and {} holds several; \
                     give each its own command",
                    puzzles.name
                )))
            }
            None => self.count_each(search, puzzles, signals),
        }
    }

    /// One puzzle, on all the threads.
    fn count_one(
        &self,
        search: Search,
        found: &Found,
        explains: bool,
        signals: &Signals,
    ) -> Result<Status> {
        notes::guess(found).into_iter().for_each(|words| note(format_args!("note: {words}")));
        let (driver, puzzle) = (Driver::new(&self.flags.run, signals), &found.puzzle);
        Counter::new(&self.flags, signals)
            .count(self.question(puzzle), || search.problem(puzzle))?;
        let explain = |context: &Context| {
            let spin = self.puzzles.rules.spin;
            let quick = Search::new().spin(spin);
            if !explains || quick.is_solvable(puzzle, &mut quick.solver(), context)? {
                return Ok(notes::repeats(found).collect());
            }
            notes::reasons(found, spin, context)
        };
        let reasons =
            driver.run("rotating", |runner| runner.in_stages(|team| explain(&team.context())));
        // The count is printed, so a limit that cuts the notes short is no failure.
        for reason in reasons.map(|outcome| outcome.answer).unwrap_or_default() {
            note(format_args!("note: {reason}"));
        }
        Ok(Status::Done)
    }

    /// Many puzzles, each on one thread.
    fn count_each(&self, search: Search, puzzles: Puzzles, signals: &Signals) -> Result<Status> {
        let batch = Batch {
            puzzle: "rotating",
            vouches: Vouches::Nothing,
            fields: &[
                "boxes",
                "spin",
                self.first_field(),
                "count",
                "method",
                "symmetry",
                "seconds",
            ],
            file: self.puzzles.file.as_deref(),
            is_paired: false,
            format: self.flags.output.format,
            is_spaced: false,
            run: &self.flags.run,
            signals,
        };
        let answer = |found: Found, solver: &mut Solver, reply: &mut Reply| {
            notes::guess(&found).into_iter().for_each(|words| reply.note(words));
            let started = Instant::now();
            let totals = search.count_with(&found.puzzle, None, solver, reply.context())?;
            let seconds = started.elapsed().as_micros() as f64 / 1e6;
            if totals.classes == 0 {
                notes::repeats(&found).for_each(|words| reply.note(words));
                let hint = notes::other_layout(&found, self.puzzles.rules.spin, reply.context())?;
                hint.into_iter().for_each(|words| reply.note(words));
            }
            if self.flags.stats {
                reply.note(format_args!("seconds {seconds}"));
            }
            let record = || {
                self.parameters(&found.puzzle)
                    .with(self.first_field(), totals.classes.to_string())
                    .with("count", totals.solutions.to_string())
                    .followed_by(self.settings())
                    .with("seconds", seconds)
            };
            reply.write(record, |text| {
                text.extend(format!("{}\t{}", totals.classes, totals.solutions).as_bytes());
            })
        };
        batch.answer(&puzzles.name, puzzles.entries, || search.solver(), answer)
    }

    /// The name of the number that stands before the solutions.
    fn first_field(&self) -> &'static str {
        if self.puzzles.rules.spin { "states" } else { "classes" }
    }

    fn parameters(&self, puzzle: &Puzzle) -> Record {
        Record::default().with("boxes", puzzle.to_string()).with("spin", self.puzzles.rules.spin)
    }

    fn method(&self) -> &'static str {
        if self.puzzles.method == MethodName::Dlx { "dlx" } else { "auto" }
    }

    fn settings(&self) -> Record {
        let symmetry = Symmetry::from(self.puzzles.symmetry);
        Record::default().with("method", self.method()).with("symmetry", symmetry.name())
    }

    fn question(&self, puzzle: &Puzzle) -> Question {
        let label = format!("rotating{}", if self.puzzles.rules.spin { " --spin" } else { "" });
        let (method, symmetry) = (self.method(), Symmetry::from(self.puzzles.symmetry));
        Question {
            definition: format!("{label} --method {method} --symmetry {symmetry}\n{puzzle}"),
            label,
            parameters: Record::default()
                .with("puzzle", "rotating")
                .followed_by(self.parameters(puzzle))
                .with_optional(self.first_field(), None::<String>),
            settings: self.settings(),
            text_prefix: String::new(),
            table_columns: None,
        }
    }
}
