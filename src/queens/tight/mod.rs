//! The search for constrained boards, which takes the row or column with the fewest squares first.
//!
//! [`search`] visits every solution of a board that has at most 64 rows without a placed queen.
//! [`Tight`] counts with it, and [`list`] puts its solutions in order. [`restarts`] looks for one
//! solution of a far larger board.

pub(crate) mod list;
pub(crate) mod restarts;
mod search;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use super::{Board, plain};
use crate::Result;
use crate::engine::{Context, Frontier, Plan, Probe, Problem, Runner, Work};
pub(crate) use search::Remainder;
use search::{Node, Stack};

/// Runs `work` on the caller's thread, under the limits of `runner`.
pub(super) fn with_context<T>(
    runner: &Runner,
    work: impl FnOnce(&Context) -> Result<T>,
) -> Result<T> {
    let (mut task, mut work, mut result) = (Some(()), Some(work), None);
    runner.clone().threads(1).stream(
        |_| Ok(task.take()),
        || (),
        |(), (), sink| sink.emit(()),
        |(), context| {
            result = work.take().map(|work| work(context));
            Ok(ControlFlow::Continue(()))
        },
    )?;
    result.expect("a stream that ends well has consumed its one chunk")
}

/// The number of solutions, by the most constrained line first.
pub(crate) struct Tight {
    board: Board,
    remainder: Remainder,
    frontier: Frontier<Node>,
    count_work: bool,
}

impl Tight {
    /// Plans the count, with the first `split_depth` choices expanded into units.
    pub(crate) fn new(board: &Board, split_depth: Option<u32>, count_work: bool) -> Result<Self> {
        let remainder = Remainder::new(board)?;
        let frontier = Frontier::new(&remainder, split_depth)?;
        Ok(Self { board: board.clone(), remainder, frontier, count_work })
    }

    fn count(&self, node: &Node, stack: &mut Stack, context: &Context) -> Result<(u128, Work)> {
        let mut found = 0;
        let work = self.remainder.search(node, stack, context, &mut |_| {
            found += 1;
            Ok(())
        })?;
        Ok((found, work))
    }

    /// The solutions at and below `node`, from the board itself and lists of squares.
    fn count_plainly(&self, node: &Node, context: &Context) -> Result<u128> {
        let board = &self.board;
        if board.clash().is_some() || board.blocked_queen().is_some() {
            return Ok(0);
        }
        let queens: Vec<_> = board.placed().chain(self.remainder.queens(node)).collect();
        let (mut rows, mut columns) = (vec![true; board.side() as usize], Vec::new());
        columns.clone_from(&rows);
        for &(row, column) in &queens {
            (rows[row as usize], columns[column as usize]) = (false, false);
        }
        let [rows, columns] = [rows, columns]
            .map(|free| Vec::from_iter((0..board.side()).filter(|&line| free[line as usize])));
        let mut squares: Vec<_> =
            rows.iter().flat_map(|&r| columns.iter().map(move |&c| (r, c))).collect();
        squares.retain(|&(r, c)| {
            !board.is_blocked(r, c) && queens.iter().all(|&queen| !plain::attack(queen, (r, c)))
        });
        plain::count_fewest_first(&rows, &columns, &squares, context)
    }
}

impl Problem for Tight {
    type Tally = u128;
    type Scratch = Stack;

    fn plan(&self) -> Plan {
        self.frontier.plan("queens-tight", 1)
    }

    fn units(&self, piece: u64) -> u64 {
        self.frontier.units(piece)
    }

    fn scratch(&self) -> Stack {
        Stack::new()
    }

    fn unit(&self, piece: u64, unit: u64, stack: &mut Stack, context: &Context) -> Result<u128> {
        let node = self.frontier.node(piece, unit);
        let (found, work) =
            node.map_or(Ok((0, Work::default())), |node| self.count(node, stack, context))?;
        if self.count_work {
            self.frontier.record_work_above(piece, unit, context);
            context.record(work);
        }
        Ok(found)
    }

    fn recompute(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<u128>> {
        Some(self.frontier.node(piece, unit).map_or(Ok(0), |n| self.count_plainly(n, context)))
    }

    fn probe(&self, piece: u64, seed: u64, stack: &mut Stack, context: &Context) -> Result<Probe> {
        self.frontier.probe(&self.remainder, piece, seed, context, |node| {
            Ok(self.count(node, stack, context)?.0 as f64)
        })
    }
}
