//! `everyway knight count`.

use clap::Args;

use super::board::TourArguments;
use crate::Result;
use crate::cli::counter::Counter;
use crate::cli::flags::{ClassFlags, CountFlags, PathMethodFlags, with_bfile_and_svg};
use crate::cli::record::Format;
use crate::cli::sides::Sides;
use crate::cli::status::{Status, note};
use crate::engine::Runner;
use crate::error::refuse;
use crate::graph::sweep::Prefixes;
use crate::knight::{Count, Question, Route};

const EXAMPLES: &str = "\
Examples:
  everyway knight 5 4 --start 0,0          32 directed tours from a corner
  everyway knight 5 5                      1728, summed over all starts
  everyway knight 5 5 --each-start         the count from each square, drawn as the board
  everyway knight 8 8 --closed             13267364410532 loops on the chessboard
  everyway knight 3 10..20 --closed        a count for each length
  everyway knight 1..6 --undirected --unique
  everyway knight 5x5 --block 2,2 --end 0,0
  everyway knight 9 9 --estimate           a board for a cluster
  everyway knight 6 6 --checkpoint k66";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("format", with_bfile_and_svg))]
pub struct Arguments {
    #[command(flatten)]
    tour: TourArguments,
    /// Count the tours from each square: a line for each row of the board, or with --format svg a heat map
    #[arg(long, conflicts_with_all = ["start", "closed", "undirected", "unique"])]
    each_start: bool,
    #[command(flatten)]
    classes: ClassFlags,
    #[command(flatten)]
    method: PathMethodFlags,
    #[command(flatten)]
    flags: CountFlags,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let (mut counter, runner) = (Counter::new(&self.flags), self.flags.run.runner());
        let sides = self.tour.only_sides()?;
        let varying = sides
            .as_ref()
            .filter(|_| !self.tour.has_file())
            .map(Sides::range)
            .transpose()?
            .flatten();
        if self.each_start
            && (varying.is_some() || matches!(self.flags.output.format, Format::Bfile))
        {
            refuse!(
                "--each-start gives a table of one board; leave out the range and --format bfile"
            );
        }
        let (Some(sides), Some(range)) = (sides.clone(), varying) else {
            let question = self.tour.of_one(sides)?;
            counter.index(question.region.board().columns(), false)?;
            let (count, route) = self.routed(&question, &counter.saved_plan(None)?, &runner)?;
            self.tell(&question, route);
            return counter.count(|| count.job_by(route, self.each_start)).map(|()| Status::Done);
        };
        let routed = |side: u32, counter: &mut Counter| {
            let question = self.tour.on(sides.board(side)?)?;
            let plan = counter.saved_plan(Some(side))?;
            self.routed(&question, &plan, &runner).map(|(count, route)| (question, count, route))
        };
        // Every limit is an upper one, but theory may answer for the very last board.
        let prefixes = Prefixes::default();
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
            counter.count(|| count.sharing(&prefixes).job_by(route, false))?;
        }
        Ok(Status::Done)
    }

    /// `plan` is that of the count's saved pieces, if it has any.
    fn routed(&self, question: &Question, plan: &str, runner: &Runner) -> Result<(Count, Route)> {
        let count = Count::new(&question.region, question.tours())
            .by(self.method.settings(self.flags.stats)?);
        let count =
            count.undirected(self.classes.undirected).unique(self.classes.unique).resuming(plan);
        let route = count.route_for(self.flags.purpose(), runner, self.each_start)?;
        Ok((count, route))
    }

    /// Notes what the user may not expect.
    fn tell(&self, question: &Question, route: Route) {
        if question.is_closed && question.start.is_some() {
            note("note: a loop passes every square, so --start does not change the count");
        }
        match route {
            Route::Theory(obstacle) if self.flags.stats || self.flags.estimate => {
                note(format_args!("note: there is no such tour: {obstacle}"));
            }
            Route::Sweep => self.method.tell_of_sweep(self.flags.estimate),
            _ => {}
        }
    }
}
