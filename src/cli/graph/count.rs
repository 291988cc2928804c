//! `everyway graph count`.

use clap::Args;

use super::question::PathArguments;
use crate::Result;
use crate::cli::counter::Counter;
use crate::cli::flags::{CountFlags, PathMethodFlags, with_bfile};
use crate::cli::record::Format;
use crate::cli::status::{Status, note};
use crate::error::refuse;
use crate::graph::count::Route;
use crate::graph::sweep::Prefixes;
use crate::graph::{Count, Paths};

const EXAMPLES: &str = "\
Examples:
  everyway graph edges.txt                                 directed paths through every vertex
  everyway graph edges.txt --simple --closed --max-length 4
  everyway graph --board 10x10 --piece wazir --simple --start 0,0 --end 9,9
  everyway graph --board 2..8 --piece king --closed --unique
  everyway graph --board 20x20 --piece wazir --closed --estimate";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("format", with_bfile))]
pub struct Arguments {
    #[command(flatten)]
    paths: PathArguments,
    #[command(flatten)]
    method: PathMethodFlags,
    #[command(flatten)]
    flags: CountFlags,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let mut counter = Counter::new(&self.flags);
        self.paths.require_one_source()?;
        let Some((sides, range)) = self.paths.range()? else {
            if matches!(self.flags.output.format, Format::Bfile) && !self.paths.has_board() {
                refuse!(
                    "--format bfile numbers the boards of a range; give --board, or another format"
                );
            }
            for paths in self.paths.all(!self.flags.is_saving())? {
                counter.index(paths.graph.board().map_or(0, |board| board.columns), false)?;
                let (count, route) = self.routed(paths, &counter.saved_plan(None)?, true)?;
                counter.count(|| count.job_by(route))?;
            }
            return Ok(Status::Done);
        };
        let routed = |side: u32, counter: &mut Counter, tells: bool| {
            self.routed(
                self.paths.on(Some(sides.board(side)?))?,
                &counter.saved_plan(Some(side))?,
                tells,
            )
        };
        // Every limit is an upper one, but theory may answer for the very last board.
        range
            .clone()
            .rev()
            .take(2)
            .try_for_each(|side| routed(side, &mut counter, false).map(drop))?;
        let prefixes = Prefixes::default();
        for side in range.clone() {
            let (count, route) = routed(side, &mut counter, side == *range.end())?;
            counter.index(side, true)?;
            counter.count(|| count.sharing(&prefixes).job_by(route))?;
        }
        Ok(Status::Done)
    }

    /// `plan` is that of the count's saved pieces, if it has any. It `tells` what the user may not expect.
    fn routed(&self, paths: Paths, plan: &str, tells: bool) -> Result<(Count, Route)> {
        let is_start_idle = paths.is_closed && !paths.is_simple && paths.start.is_some();
        let count = Count::new(paths).by(self.method.settings(self.flags.stats)?).resuming(plan);
        let route = count.route(self.flags.purpose(), self.flags.run.runner().memory_budget())?;
        if tells && is_start_idle {
            note("note: such a cycle passes every vertex, so --start does not change the count");
        }
        match route {
            Route::Theory(obstacle) if tells && (self.flags.stats || self.flags.estimate) => {
                note(format_args!("note: there is none: {obstacle}"));
            }
            Route::Sweep(_) if tells => self.method.tell_of_sweep(self.flags.estimate),
            _ => {}
        }
        Ok((count, route))
    }
}
