//! `everyway knight judge`: many counts from one start each, as programming contests pose them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;

use crate::cli::driver::Driver;
use crate::cli::flags::PathMethodFlags;
use crate::cli::flags::{FormatFlag, RunFlags};
use crate::cli::record::RecordWriter;
use crate::cli::status::{Status, note};
use crate::engine::{Feed, Runner};
use crate::input::Input;
use crate::knight::cases::{Case, Cases};
use crate::knight::{Board, Count, Method, Route, Square, Tours};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway knight judge cases.txt
  printf '2\\n5 4 0 0\\n5 5 2 2\\n' | everyway knight judge      32, then 64";

/// How long to watch for stray words after the last case. Whoever feeds a terminal or a pipe may
/// keep it open until this program ends.
const LAST_LOOK: Duration = Duration::from_millis(500);

/// The bytes of answers that are kept for cases that repeat, and what each takes besides its digits.
const KEPT_BYTES: usize = 1 << 20;
const BYTES_PER_ANSWER: usize = 128;

/// An answer that took this long is kept even so. Such come too slowly to fill the memory.
const WORTH_KEEPING: Duration = Duration::from_secs(1);

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// T, then T lines `n m x y`: rows, columns, and the start from 0 or as b1 [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    method: PathMethodFlags,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        self.method.isa.require()?;
        let (driver, runner) = (Driver::new(&self.run), self.run.runner());
        let input = Input::open(self.file.as_deref())?;
        let source = input.name().to_string();
        let mut feed = read_ahead(Cases::new(input))?;
        let mut writer = RecordWriter::new(self.output.format);
        let (mut known, mut kept_bytes) = (HashMap::new(), 0);

        // Through this the time limit also ends a wait for input.
        let context = runner.context()?;
        while let Some(case) = feed.next(&context)?.flatten() {
            let started = Instant::now();
            let key = representative(case.board, case.start);
            let (count, route) = match known.get(&key).cloned() {
                Some(answer) => answer,
                None => {
                    let answer = self
                        .answer(case, &driver, &runner)
                        .map_err(|error| placed(error, &format!("{source}, line {}", case.line)))?;
                    let has_room = kept_bytes < KEPT_BYTES || started.elapsed() > WORTH_KEEPING;
                    if has_room && !matches!(answer.1, Route::Theory(_)) {
                        kept_bytes += answer.0.len() + BYTES_PER_ANSWER;
                        known.insert(key, answer.clone());
                    }
                    answer
                }
            };
            let about = Count::new(case.board, Tours::From(case.start)).about(route, false)?;
            let record = about
                .parameters
                .with("count", count.as_str())
                .with("line", case.line)
                .with("method", route.method().map_or("theory", Method::name))
                .with("seconds", started.elapsed().as_micros() as f64 / 1e6);
            writer.write(&record, count)?;
        }
        match feed.next(&Runner::new().time_limit(LAST_LOOK).context()?) {
            Ok(_) | Err(Error::TimeLimit(_)) => Ok(Status::Done),
            Err(error) => Err(error),
        }
    }

    /// Counts one case, on all threads: a case that takes long enough to matter can use them, and
    /// two such at once would have to share the memory.
    fn answer(&self, case: Case, driver: &Driver, runner: &Runner) -> Result<(String, Route)> {
        let Case { line, board, start: (row, column) } = case;
        let count = Count::new(board, Tours::From(case.start)).by(self.method.settings(false)?);
        let question =
            format!("knight {} {} --start {row},{column}", board.rows(), board.columns());
        let route = count.route(runner, false)?;
        let label = format!("line {line}, {question}");
        let outcome = driver.run(&label, |runner| count.run_by(route, runner))?;
        Ok((outcome.answer.to_string(), route))
    }
}

/// Names the case at which an error ended the run.
fn placed(error: Error, place: &str) -> Error {
    match error {
        Error::Invalid(text) => Error::Invalid(format!("{place}: {text}")),
        Error::OutOfReach(text) => Error::OutOfReach(format!("{place}: {text}")),
        // No fault of the case, and a closed pipe must stay silent.
        Error::Io { .. } => error,
        _ => {
            note(format_args!("note: stopped at {place}"));
            error
        }
    }
}

/// The cases, then a `None` at once, and then the end, or an error for what follows them.
fn read_ahead(mut cases: Cases) -> Result<Feed<Option<Case>>> {
    let mut is_done = false;
    Feed::new(std::iter::from_fn(move || {
        if is_done {
            return cases.require_end().err().map(Err);
        }
        let case = cases.next_case();
        is_done = matches!(case, Ok(None));
        Some(case)
    }))
}

/// Each side with the start's distance from its nearer end: all that turning or reflecting the board
/// leaves unchanged.
fn representative(board: Board, (row, column): Square) -> [(u32, u32); 2] {
    let folded = |side: u32, place: u32| (side, place.min(side - 1 - place));
    let [one, other] = [folded(board.rows(), row), folded(board.columns(), column)];
    [one.min(other), one.max(other)]
}
