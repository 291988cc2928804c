//! `everyway knight count`.

use clap::{Args, Command, FromArgMatches, ValueEnum};

use super::TourArguments;
use crate::cli::driver::{Counter, Question};
use crate::cli::flags::{CountFlags, IsaFlag, SearchFlags};
use crate::cli::record::Record;
use crate::cli::signals::Signals;
use crate::cli::status::{Status, note};
use crate::cli::tool::{self, Tool};
use crate::engine::{Estimate, Interval, Runner, Survey};
use crate::knight::search::MAX_SQUARES;
use crate::knight::{Board, Count, Method, Route, Tours, Zeros, choice};
use crate::{Error, Result, Symmetry, words};

const EXAMPLES: &str = "\
Examples:
  everyway knight 5 4 --start 0,0          32 directed tours from a corner
  everyway knight 5 5                      1728, summed over all starts
  everyway knight 5 5 --each-start         the count from each square, drawn as the board
  everyway knight 8 8 --closed             13267364410532 loops on the chessboard
  everyway knight 9 9 --estimate           a board that is out of reach
  everyway knight 6 6 --method search --checkpoint k66";

/// The factor by which the sweep's model of its own time may be off, either way.
const MODEL_ERROR: f64 = 2.0;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    tour: TourArguments,
    /// Count the tours from each square: a line for each row of the board
    #[arg(long, conflicts_with_all = ["start", "closed"])]
    each_start: bool,
    #[command(flatten)]
    method: MethodFlags,
    #[command(flatten)]
    flags: CountFlags,
}

// How to count, for `count` and `judge`.
#[derive(Args)]
#[command(next_help_heading = "Method")]
pub struct MethodFlags {
    /// How to count; the answer never depends on it. auto is the fastest for the board
    #[arg(long, value_enum, default_value_t)]
    method: MethodName,
    /// Search without leaving hopeless paths early, for comparison
    #[arg(long)]
    no_prune: bool,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    pub isa: IsaFlag,
}

impl MethodFlags {
    /// The count of these tours with these settings.
    pub fn count(&self, board: Board, tours: Tours) -> Result<Count> {
        let count = Count::new(board, tours)
            .method(self.method.into())
            .symmetry(self.search.symmetry.into())
            .isa(self.isa.require()?)
            .prune(!self.no_prune);
        Ok(self.search.split_depth.into_iter().fold(count, Count::split_depth))
    }
}

/// Applies `tool` to the count that the words of a checkpoint's command ask for, if they ask for one.
pub fn apply(words: &[&str], survey: &Survey, tool: impl Tool) -> Option<Result<Status>> {
    let matches = Arguments::augment_args(Command::new("knight")).try_get_matches_from(words);
    let arguments = Arguments::from_arg_matches(&matches.ok()?).ok()?;
    let count = arguments.count().ok()?;
    let route = saving_route(&count).ok()?;
    let question = arguments.question(&count, route).ok()?;
    Some(match route {
        Route::Theory(_) => {
            let zeros = arguments.zeros(&count);
            tool::checked(survey, tool, Some(zeros.map(|zeros| (question, zeros))))
        }
        _ if arguments.each_start => {
            let search = count.search_each_start();
            tool::checked(survey, tool, Some(search.map(|search| (question, search))))
        }
        _ => tool::checked(survey, tool, Some(count.search().map(|search| (question, search)))),
    })
}

/// The route of a count that has checkpoints or shards, which the sweep has not.
fn saving_route(count: &Count) -> Result<Route> {
    count.natural_route().map(|route| if route == Route::Frontier { Route::Search } else { route })
}

impl Arguments {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let mut counter = Counter::new(&self.flags, signals);
        let count = self.count()?;
        let route = self.route(&count)?;
        self.tell(route);
        let question = self.question(&count, route)?;
        match route {
            Route::Theory(_) => counter.count(question, || self.zeros(&count)),
            Route::Search if self.each_start => {
                counter.count(question, || count.search_each_start())
            }
            Route::Search => counter.count(question, || count.search()),
            Route::Frontier if self.flags.estimate => {
                let found = self.estimate_sweep(&count, &counter, &question)?;
                counter.print_estimate(question, &found)
            }
            Route::Frontier => counter.compute(question, |runner| {
                let sweep = count.sweep()?;
                let outcome = if self.each_start {
                    sweep.each_start(runner)?
                } else {
                    sweep.count(self.tour.tours()?, runner)?.try_map(|total| Ok(vec![total]))?
                };
                outcome.try_map(|counts| Ok(counts.iter().map(ToString::to_string).collect()))
            }),
        }?;
        Ok(Status::Done)
    }

    fn count(&self) -> Result<Count> {
        let count = self.method.count(self.tour.board()?, self.tour.tours()?)?;
        Ok(count.stats(self.flags.stats))
    }

    fn zeros(&self, count: &Count) -> Result<Zeros> {
        Ok(Zeros(if self.each_start { count.table_size()? } else { 1 }))
    }

    fn route(&self, count: &Count) -> Result<Route> {
        let is_saving = self.flags.checkpoint.is_some() || self.flags.shard.is_some();
        let is_sweep_asked = self.method.method == MethodName::Frontier;
        if is_saving && is_sweep_asked {
            return Err(Error::Invalid(
                "the frontier sweep is one computation, with no pieces to save or share out; \
                 leave out --checkpoint and --shard, or use --method search"
                    .into(),
            ));
        }
        if is_saving {
            return saving_route(count);
        }
        let has_sweep = count.sweep_cost().is_some();
        match count.route(&self.flags.run.runner()) {
            Err(Error::OutOfReach(_)) if self.flags.estimate => {
                Ok(if has_sweep { Route::Frontier } else { Route::Search })
            }
            result => result.map_err(|error| with_offers(error, count, "")),
        }
    }

    /// Notes what the user may not expect.
    fn tell(&self, route: Route) {
        if self.tour.closed && self.tour.start.is_some() {
            note("note: a loop passes every square, so --start does not change the count");
        }
        let MethodFlags { no_prune, search, .. } = &self.method;
        match route {
            Route::Theory(obstacle) if self.flags.stats || self.flags.estimate => {
                note(format_args!("note: there is no such tour: {obstacle}"));
            }
            Route::Frontier if *no_prune || search.split_depth.is_some() => {
                note(
                    "note: --no-prune and --split-depth are for --method search; frontier ignores them",
                );
            }
            _ => {}
        }
    }

    /// The count from a sample of the search, and the time from the sweep's model.
    fn estimate_sweep(
        &self,
        count: &Count,
        counter: &Counter,
        question: &Question,
    ) -> Result<Estimate> {
        let cost = count.sweep_cost().ok_or_else(|| {
            Error::Invalid("the frontier sweep does not take this board; leave out --method".into())
        })?;
        let need = choice::describe(cost);
        if self.tour.board()?.squares() > MAX_SQUARES as u64 {
            return Err(Error::Invalid(format!(
                "--estimate samples the search, which takes up to {MAX_SQUARES} squares; without \
                 it, the frontier sweep gives the exact count, with {need}"
            )));
        }
        let sample = counter.sample(question, &count.search()?)?;
        note(format_args!(
            "note: the faster method here is the frontier sweep, which needs {need}; the count is \
             from a sample of the search, which would take about {}",
            words::core_time(sample.core_seconds.value)
        ));
        let value = cost.core_seconds;
        let core_seconds = Interval { low: value / MODEL_ERROR, value, high: value * MODEL_ERROR };
        Ok(Estimate { core_seconds, ..sample })
    }

    fn question(&self, count: &Count, route: Route) -> Result<Question> {
        let (board, tours) = (self.tour.board()?, self.tour.tours()?);
        let kind = match tours {
            Tours::From((row, column)) => format!(" --start {row},{column}"),
            Tours::Closed => " --closed".into(),
            _ if self.each_start => count.table_size().map(|_| " --each-start".into())?,
            _ => String::new(),
        };
        let label = format!("knight {} {}{kind}", board.rows(), board.columns());
        let symmetry = Symmetry::from(self.method.search.symmetry);
        let mut settings = Record::default().with("method", route_name(route));
        let mut definition = label.clone();
        if !matches!(route, Route::Theory(_)) {
            settings = settings.with("symmetry", symmetry.name());
            definition += &format!(" --method search --symmetry {symmetry}");
            definition.extend(self.method.no_prune.then_some(" --no-prune"));
            let depth = self.method.search.split_depth;
            definition.extend(depth.map(|moves| format!(" --split-depth {moves}")));
        }
        if route == Route::Frontier {
            settings = settings.with("isa", count.chosen_isa()?.name());
            if let Some(cost) = count.sweep_cost().filter(|_| self.flags.estimate) {
                settings = settings.with("memory_bytes", cost.bytes.round());
            }
        }
        Ok(Question {
            label,
            definition,
            parameters: parameters(board, tours),
            settings,
            text_prefix: String::new(),
            table_columns: self.each_start.then_some(board.columns() as usize),
        })
    }
}

/// The fields that name a problem.
pub fn parameters(board: Board, tours: Tours) -> Record {
    let record = Record::default()
        .with("puzzle", "knight")
        .with("rows", board.rows())
        .with("columns", board.columns());
    match tours {
        Tours::From((row, column)) => record.with("start", [row, column]),
        Tours::Closed => record.with("closed", true),
        Tours::Open => record,
    }
}

/// The value of the field `method`.
pub fn route_name(route: Route) -> &'static str {
    match route {
        Route::Theory(_) => "theory",
        Route::Search => Method::Search.name(),
        Route::Frontier => Method::Frontier.name(),
    }
}

/// Adds what the user can still do about a count that is out of reach. `command` goes before the flags.
pub fn with_offers(error: Error, count: &Count, command: &str) -> Error {
    let Error::OutOfReach(mut text) = error else { return error };
    let budget = Runner::new().memory_budget() as f64;
    if count.sweep_cost().is_some_and(|cost| cost.bytes <= budget) {
        text += &format!("; `{command}--method frontier` with enough --memory starts the sweep");
    }
    if count.search().is_ok() {
        text += &format!("; `{command}--estimate` gives a rough count in seconds");
    }
    Error::OutOfReach(text)
}

/// The values of `--method`. It is a type of its own so that the library's API owes nothing to clap.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum MethodName {
    #[default]
    Auto,
    Search,
    Frontier,
}

impl From<MethodName> for Method {
    fn from(name: MethodName) -> Self {
        match name {
            MethodName::Auto => Self::Auto,
            MethodName::Search => Self::Search,
            MethodName::Frontier => Self::Frontier,
        }
    }
}
