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

use std::sync::OnceLock;

use super::solving::Solving;
use super::{Board, plain};
use crate::Result;
use crate::engine::{Context, Subtrees, Tree, TreeSearch, Work};
pub(crate) use search::Remainder;
use search::{Node, Stack};

/// The number of solutions, by the most constrained line first.
pub(crate) struct Tight {
    board: Board,
    remainder: Remainder,
    /// For the second route.
    mirrored: OnceLock<Remainder>,
    count_work: bool,
}

impl Tight {
    /// Plans the count, with the first `split_depth` choices expanded into units.
    pub(crate) fn plan(
        board: &Board,
        split_depth: Option<u32>,
        count_work: bool,
    ) -> Result<TreeSearch<Self>> {
        let tight = Self {
            board: board.clone(),
            remainder: Remainder::new(board)?,
            mirrored: OnceLock::new(),
            count_work,
        };
        TreeSearch::split("queens-tight", tight, split_depth, &Context::default())
    }
}

impl Solving for Tight {
    fn solution(&self, leaf: &Node, _: u128) -> Vec<u32> {
        self.remainder.solution(&self.board, leaf)
    }
}

impl Subtrees for Tight {
    type Node = Node;
    type Tally = u128;
    type Scratch = Stack;
    const MAX_UNITS: usize = Remainder::MAX_UNITS;
    const MAX_EXPANDED: usize = Remainder::MAX_EXPANDED;

    fn root(&self) -> Node {
        self.remainder.root()
    }

    fn scratch(&self) -> Stack {
        Stack::new()
    }

    fn expand(
        &self,
        node: &Node,
        children: &mut Vec<Node>,
        _: &mut Stack,
        _: &Context,
    ) -> Result<Option<Work>> {
        Ok(self.remainder.expand(node, children).work())
    }

    fn is_measured(&self) -> bool {
        self.count_work
    }

    fn count(&self, node: &Node, stack: &mut Stack, context: &Context) -> Result<u128> {
        let mut found = 0;
        let (remainder, node) = match context.is_second_route() {
            true => (
                self.mirrored.get_or_init(|| self.remainder.mirrored()),
                &self.remainder.mirror(node),
            ),
            false => (&self.remainder, node),
        };
        let work = remainder.search(node, stack, context, &mut |_| {
            found += 1;
            Ok(())
        })?;
        if self.count_work {
            context.record(work);
        }
        Ok(found)
    }

    /// From the board itself and lists of squares.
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
