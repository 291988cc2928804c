//! `everyway knight count`.

use clap::Args;

use super::board::TourArguments;
use crate::Result;
use crate::cli::counter::Counter;
use crate::cli::flags::{CountFlags, IsaFlag, SearchFlags, named, with_bfile};
use crate::cli::record::Format;
use crate::cli::status::{Status, note};
use crate::engine::{Job, Runner};
use crate::error::refuse;
use crate::knight::sweep::Prefixes;
use crate::knight::{Board, Count, Method, Purpose, Question, Region, Route, Tours};

const EXAMPLES: &str = "\
Examples:
  everyway knight 5 4 --start 0,0          32 directed tours from a corner
  everyway knight 5 5                      1728, summed over all starts
  everyway knight 5 5 --each-start         the count from each square, drawn as the board
  everyway knight 8 8 --closed             13267364410532 loops on the chessboard
  everyway knight 3 10..20 --closed        a count for each length
  everyway knight 5x5 --block 2,2 --end 0,0
  everyway knight 9 9 --estimate           a board for a cluster
  everyway knight 6 6 --checkpoint k66";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("format", with_bfile))]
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
    pub fn count(&self, board: impl Into<Region>, tours: Tours) -> Result<Count> {
        let count = Count::new(board, tours)
            .method(self.method)
            .symmetry(self.search.symmetry)
            .isa(self.isa.require()?)
            .prune(!self.no_prune);
        Ok(self.search.split_depth.into_iter().fold(count, Count::split_depth))
    }
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let (mut counter, runner) = (Counter::new(&self.flags), self.flags.run.runner());
        let sides = self.tour.only_sides()?;
        let varying =
            sides.iter().flatten().position(|side| side.is_range).filter(|_| !self.tour.has_file());
        if self.each_start
            && (varying.is_some() || matches!(self.flags.output.format, Format::Bfile))
        {
            refuse!(
                "--each-start gives a table of one board; leave out the range and --format bfile"
            );
        }
        let (Some(sides), Some(varying)) = (sides.clone(), varying) else {
            let question = self.tour.of_one(sides)?;
            counter.index(question.region.board().columns(), false)?;
            let (count, route) = self.routed(&question, &counter.saved_plan(None)?, &runner)?;
            self.tell(&question, route);
            return counter.count(|| self.job(&count, route)).map(|()| Status::Done);
        };
        if sides[1 - varying].is_range {
            refuse!("only one side may be a range; give the other as a number");
        }
        let routed = |side: u32, counter: &mut Counter| {
            let mut both = [*sides[1 - varying].values.end(); 2];
            both[varying] = side;
            let question = self.tour.on(Board::new(both[0], both[1])?)?;
            let plan = counter.saved_plan(Some(side))?;
            self.routed(&question, &plan, &runner).map(|(count, route)| (question, count, route))
        };
        // Every limit is an upper one, but theory may answer for the very last board.
        let (range, prefixes) = (sides[varying].values.clone(), Prefixes::default());
        for side in range.clone().rev().take(2) {
            let (_, count, route) = routed(side, &mut counter)?;
            count.job_by(route, false)?;
        }
        for side in range.clone() {
            let (question, count, route) = routed(side, &mut counter)?;
            if side == *range.end() {
                self.tell(&question, route);
            }
            counter.index(side, true)?;
            counter.count(|| self.job(&count.sharing(&prefixes), route))?;
        }
        Ok(Status::Done)
    }

    /// `plan` is that of the count's saved pieces, if it has any.
    fn routed(&self, question: &Question, plan: &str, runner: &Runner) -> Result<(Count, Route)> {
        let count = self.method.count(&question.region, question.tours())?.stats(self.flags.stats);
        let count = count.resuming(plan);
        let purpose = match self.flags.estimate {
            true => Purpose::Plan,
            false if self.flags.is_saving() => Purpose::Save,
            false => Purpose::Count,
        };
        let route = count.route_for(purpose, runner, self.each_start)?;
        Ok((count, route))
    }

    fn job(&self, count: &Count, route: Route) -> Result<Job> {
        let job = count.job_by(route, self.each_start)?;
        if self.flags.estimate && route == Route::Sweep {
            note(
                "note: the time and the memory are those of the frontier sweep, by a model; the count is from a \
                 sample of the search",
            );
        }
        Ok(job)
    }

    /// Notes what the user may not expect.
    fn tell(&self, question: &Question, route: Route) {
        if question.is_closed && question.start.is_some() {
            note("note: a loop passes every square, so --start does not change the count");
        }
        let MethodFlags { no_prune, search, .. } = &self.method;
        match route {
            Route::Theory(obstacle) if self.flags.stats || self.flags.estimate => {
                note(format_args!("note: there is no such tour: {obstacle}"));
            }
            Route::Sweep if *no_prune || search.split_depth.is_some() => {
                note(
                    "note: --no-prune and --split-depth are for --method search; frontier ignores them",
                );
            }
            _ => {}
        }
    }
}
