//! Counts by checking every permutation. It shares nothing with the fast methods, whose oracle it is.

use super::solving::Solving;
use super::{Board, plain};
use crate::Result;
use crate::engine::{Context, Plan, Problem, Subtrees, TreeSearch, Work};
use crate::error::refuse;

/// A piece permutes at most this many rows: 8! checks take well under a millisecond, so the engine's
/// poll between pieces is enough.
const PERMUTED_ROWS: usize = 8;

/// The number of solutions, by brute force.
#[derive(Debug)]
pub(crate) struct Brute {
    n: usize,
    board: Board,
}

impl Brute {
    /// The largest side: 13! is six thousand million, and each further n multiplies that by n.
    pub(crate) const MAX_N: u32 = 13;

    /// Plans the count.
    pub(crate) fn new(board: impl Into<Board>) -> Result<Self> {
        let board = board.into();
        let n = board.side();
        if n > Self::MAX_N {
            let most = Self::MAX_N;
            refuse!(
                "brute force checks all n! permutations, too many for n = {n}; \
                 choose n up to {most}, or another method"
            );
        }
        Ok(Self { n: n as usize, board })
    }

    /// Whether a permutation has every placed queen, and none on a blocked square.
    fn obeys(&self, columns: &[u8]) -> bool {
        self.board.placed().all(|(row, column)| u32::from(columns[row as usize]) == column)
            && (0..).zip(columns).all(|(row, &column)| !self.board.is_blocked(row, column.into()))
    }

    /// The first rows, whose columns a piece fixes.
    fn fixed_rows(&self) -> usize {
        self.n.saturating_sub(PERMUTED_ROWS)
    }

    /// Shows `visit` every permutation of `piece`, as the column of each row.
    fn permutations(&self, piece: u64, mut visit: impl FnMut(&[u8])) {
        permute(&mut self.first_permutation(piece), self.fixed_rows(), &mut visit);
    }

    fn first_permutation(&self, mut piece: u64) -> Vec<u8> {
        let mut columns: Vec<u8> = (0..self.n as u8).collect();
        // The piece's digits, in bases n, n - 1 and so on, each choose one of the columns left.
        for row in 0..self.fixed_rows() {
            let choices = (self.n - row) as u64;
            columns.swap(row, row + (piece % choices) as usize);
            piece /= choices;
        }
        columns
    }
}

impl Problem for Brute {
    type Tally = u128;
    type Scratch = ();

    fn plan(&self) -> Plan {
        let pieces = (0..self.fixed_rows()).map(|row| (self.n - row) as u64).product();
        Plan::new("queens-brute", 1, pieces)
    }

    fn scratch(&self) {}

    fn unit(&self, piece: u64, _: u64, (): &mut (), context: &Context) -> Result<u128> {
        // Backtracking is both plainer and faster.
        if let Some(count) =
            context.is_second_route().then(|| self.recompute(piece, 0, context)).flatten()
        {
            return count;
        }
        let mut found = 0;
        self.permutations(piece, |columns| {
            found += u128::from(is_solution(columns) && self.obeys(columns));
        });
        Ok(found)
    }

    fn recompute(&self, piece: u64, _: u64, context: &Context) -> Option<Result<u128>> {
        let (columns, rows) = (self.first_permutation(piece), Vec::from_iter(0..self.n as u32));
        let mut squares: Vec<_> =
            rows.iter().flat_map(|&r| rows.iter().map(move |&c| (r, c))).collect();
        squares.retain(|&(r, c)| {
            r as usize >= self.fixed_rows() || c == u32::from(columns[r as usize])
        });
        squares.retain(|&(r, c)| self.board.allowed(r) >> c & 1 == 1);
        Some(plain::count_on(&rows, &squares, context))
    }
}

/// The same permutations as a tree, whose leaves can be drawn. A node is one of them, and the rows that are fixed.
pub(super) struct Permutations(pub Brute);

impl Permutations {
    pub fn plan(brute: Brute) -> Result<TreeSearch<Self>> {
        let depth = brute.fixed_rows() as u32;
        TreeSearch::split("queens-permutations", Self(brute), Some(depth), &Context::default())
    }
}

impl Subtrees for Permutations {
    type Node = ([u8; Brute::MAX_N as usize], usize);
    type Tally = u128;
    type Scratch = ();

    fn root(&self) -> Self::Node {
        (std::array::from_fn(|row| row as u8), 0)
    }

    fn scratch(&self) {}

    fn expand(
        &self,
        &(columns, row): &Self::Node,
        children: &mut Vec<Self::Node>,
        (): &mut (),
        _: &Context,
    ) -> Result<Option<Work>> {
        children.extend((row..self.0.n).map(|other| {
            let mut columns = columns;
            columns.swap(row, other);
            (columns, row + 1)
        }));
        Ok((row < self.0.n).then(Work::default))
    }

    fn count(&self, node: &Self::Node, (): &mut (), context: &Context) -> Result<u128> {
        self.count_plainly(node, context)
    }

    fn count_plainly(&self, &(mut columns, row): &Self::Node, _: &Context) -> Result<u128> {
        let mut found = 0;
        permute(&mut columns[..self.0.n], row, &mut |columns| {
            found += u128::from(is_solution(columns) && self.0.obeys(columns))
        });
        Ok(found)
    }
}

impl Solving for Permutations {
    fn solution(&self, leaf: &Self::Node, _: u128) -> Vec<u32> {
        leaf.0[..self.0.n].iter().copied().map(u32::from).collect()
    }
}

/// Shows `visit` every order of the entries from `row` on, and leaves them as they were.
fn permute(columns: &mut [u8], row: usize, visit: &mut impl FnMut(&[u8])) {
    if row + 1 >= columns.len() {
        return visit(columns);
    }
    for other in row..columns.len() {
        columns.swap(row, other);
        permute(columns, row + 1, visit);
        columns.swap(row, other);
    }
}

/// Whether no two queens of a permutation share a diagonal.
fn is_solution(columns: &[u8]) -> bool {
    (1..columns.len()).all(|row| {
        (0..row).all(|above| usize::from(columns[row].abs_diff(columns[above])) != row - above)
    })
}

/// Every solution of side `n`, for the tests of other methods.
#[cfg(test)]
pub(super) fn solutions(n: u32) -> Vec<Vec<u32>> {
    let (brute, mut solutions) = (Brute::new(n).unwrap(), Vec::new());
    for piece in 0..brute.plan().pieces {
        brute.permutations(piece, |columns| {
            let widened = || columns.iter().copied().map(u32::from).collect();
            solutions.extend(is_solution(columns).then(widened));
        });
    }
    solutions
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::engine::Runner;

    #[test]
    fn totals_are_the_published_ones() {
        // OEIS A000170.
        for (n, total) in (0..).zip([1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724]) {
            assert_eq!(Runner::new().run(&Brute::new(n).unwrap()).unwrap().answer, total);
        }
    }

    #[test]
    fn the_pieces_hold_every_permutation_once() {
        let (brute, mut seen) = (Brute::new(9).unwrap(), HashSet::new());
        for piece in 0..brute.plan().pieces {
            brute.permutations(piece, |columns| assert!(seen.insert(columns.to_vec())));
        }
        assert_eq!(seen.len(), 362_880);
    }

    #[test]
    fn thirteen_is_the_limit() {
        assert_eq!(Brute::new(13).unwrap().plan().pieces, 13 * 12 * 11 * 10 * 9);
        assert!(matches!(Brute::new(14), Err(crate::Error::Invalid(_))));
    }
}
