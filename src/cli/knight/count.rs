//! `everyway knight count`.

use clap::Args;

use super::TourArguments;
use crate::cli::counter::Counter;
use crate::cli::flags::{CountFlags, IsaFlag, SearchFlags, named};
use crate::cli::signals::Signals;
use crate::cli::status::{Status, note};
use crate::engine::{Estimate, Interval, Runner};
use crate::knight::search::MAX_SQUARES;
use crate::knight::{Board, Count, Method, Route, Tours, choice};
use crate::{Error, Result, words};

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
    #[arg(long, default_value_t, value_parser = named::<Method>())]
    method: Method,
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
            .method(self.method)
            .symmetry(self.search.symmetry)
            .isa(self.isa.require()?)
            .prune(!self.no_prune);
        Ok(self.search.split_depth.into_iter().fold(count, Count::split_depth))
    }
}

impl Arguments {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let (mut counter, runner) = (Counter::new(&self.flags, signals), self.flags.run.runner());
        let count = self.method.count(self.tour.board()?, self.tour.tours()?)?;
        let count = count.stats(self.flags.stats);
        let route = match self.flags.estimate {
            true => count.estimated_route(&runner),
            false if self.flags.is_saving() => count.saving_route(),
            false => count.route(&runner).map_err(|error| with_offers(error, &count, "")),
        }?;
        self.tell(route);
        let mut about = count.about(route, self.each_start)?;
        if route != Route::Frontier {
            counter.count(|| count.job_by(route, self.each_start))?;
        } else if self.flags.estimate {
            let (found, bytes) = self.estimate_sweep(&count, &counter)?;
            about.settings = about.settings.with("memory_bytes", bytes.round());
            counter.print_estimate(about, &found)?;
        } else {
            let outcome = counter.driver.run(&about.label, |runner| match self.each_start {
                true => count.sweep()?.each_start(runner),
                false => count.run_by(route, runner)?.try_map(|total| Ok(vec![total])),
            })?;
            counter.print(about, &outcome)?;
        }
        Ok(Status::Done)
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

    /// The count from a sample of the search, and the time and bytes from the sweep's model.
    fn estimate_sweep(&self, count: &Count, counter: &Counter) -> Result<(Estimate, f64)> {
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
        let sample = counter.sample(&count.job_by(Route::Search, false)?)?;
        note(format_args!(
            "note: the faster method here is the frontier sweep, which needs {need}; the count is \
             from a sample of the search, which would take about {}",
            words::core_time(sample.core_seconds.value)
        ));
        let value = cost.core_seconds;
        let core_seconds = Interval { low: value / MODEL_ERROR, value, high: value * MODEL_ERROR };
        Ok((
            Estimate {
                core_seconds,
                pieces: 1,
                most_cores: Runner::usable_cores() as u64,
                most_shards: 1,
                ..sample
            },
            cost.bytes,
        ))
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
