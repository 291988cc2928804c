//! `everyway queens count`.

use clap::Args;

use super::board::BoardArguments;
use crate::cli::counter::Counter;
use crate::cli::flags::{CountFlags, IsaFlag, SearchFlags, named, with_bfile_and_svg};
use crate::cli::record::Format;
use crate::cli::status::{Status, note};
use crate::engine::Job;
use crate::error::refuse;
use crate::methods::{Methods, Setting};
use crate::queens::{Board, Count, Method};
use crate::{Isa, Result};

#[derive(Args)]
#[command(mut_arg("format", with_bfile_and_svg))]
pub struct CountArguments {
    /// Count solutions that differ by a rotation or a reflection as one; on a constrained board, by
    /// one that keeps the constraints
    #[arg(long)]
    unique: bool,
    /// Count the solutions that have a queen on each square: a line for each row, or with --format svg a heat map
    #[arg(long, conflicts_with = "unique")]
    each_square: bool,
    /// How to count; the answer never depends on it. auto is the fastest for the board
    #[arg(long, default_value_t, value_parser = named::<Method>(), help_heading = "Method")]
    method: Method,
    /// Cut the work by this plan, such as colour-tiles-full.v1, to start a missing shard of a run that has it
    #[arg(long, help_heading = "Long runs")]
    plan: Option<String>,
    #[command(flatten)]
    board: BoardArguments,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    isa: IsaFlag,
    #[command(flatten)]
    flags: CountFlags,
}

impl CountArguments {
    pub fn run(&self) -> Result<Status> {
        let mut counter = Counter::new(&self.flags);
        let isa = self.isa.require()?;
        let range = self.board.range().filter(|_| self.board.from.is_none());
        if self.each_square
            && (range.is_some() || matches!(self.flags.output.format, Format::Bfile))
        {
            refuse!(
                "--each-square gives a table of one board; leave out the range and --format bfile"
            );
        }
        let last = match &range {
            Some(range) => self.board.constrain(Board::new(*range.end()))?,
            None => self.board.board()?,
        };
        let side = range.as_ref().map(|range| *range.end());
        let largest = self.count(last.clone(), isa).resuming(&counter.saved_plan(side)?);
        if range.is_some() {
            // Every limit is an upper one, so the largest board that theory leaves speaks for the range.
            let sides = range.clone().into_iter().flatten().rev();
            match sides
                .take(6)
                .find(|&n| last.rules().obstacle(n).is_none())
                .filter(|&n| n < last.side())
            {
                Some(n) => self.count(Board::new(n).under(last.rules()), isa).problem()?,
                None => largest.problem()?,
            };
        }
        let method = largest.chosen_method();
        if self.search.split_depth.is_some() && !method.heeds(Setting::SplitDepth) {
            note(format_args!(
                "note: --split-depth is for --method bitboard or tight; {method} ignores it"
            ));
        }
        if self.unique && !last.is_plain() && range.is_none() {
            let kept = last.kept_symmetries().len();
            note(format_args!(
                "note: --unique uses the {kept} of 8 symmetries that keep the constraints"
            ));
        }
        let Some(range) = range else {
            counter.index(last.side(), false)?;
            return counter.count(|| self.job(&largest)).map(|()| Status::Done);
        };
        for n in range.clone() {
            let count = self.count(self.board.constrain(Board::new(n))?, isa);
            let count = count.resuming(&counter.saved_plan(Some(n))?);
            counter.index(n, true)?;
            counter.count(|| self.job(&count))?;
        }
        Ok(Status::Done)
    }

    fn job(&self, count: &Count) -> Result<Job> {
        let count = self.plan.iter().fold(count.clone(), Count::plan);
        if self.each_square { count.each_square_job() } else { count.job() }
    }

    fn count(&self, board: Board, isa: Isa) -> Count {
        let count = Count::new(board)
            .method(self.method)
            .symmetry(self.search.symmetry)
            .isa(isa)
            .unique(self.unique)
            .stats(self.flags.stats);
        self.search.split_depth.into_iter().fold(count, Count::split_depth)
    }
}
