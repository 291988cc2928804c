//! The solutions that have a queen on each square.
//!
//! A unit gives the table of the solutions that it finds, each with its weight. The answer is the mean of the
//! images of their sum.

use super::solving::{Images, Solving};
use crate::engine::{Context, Plan, Probe, Problem, Subtrees, Tally, Work};
use crate::published::Known;
use crate::{Error, Result};

/// The largest side. Every piece has a count for each square.
pub(super) const MAX_N: u32 = 128;

/// The nodes that a search expands between two polls.
const NODES_PER_POLL: u32 = 1 << 10;

/// A search whose subtrees give tables, row by row.
pub(super) struct Tables<S> {
    pub tree: S,
    pub n: usize,
}

impl<S: Solving> Subtrees for Tables<S> {
    type Node = S::Node;
    type Tally = Vec<u128>;
    type Scratch = S::Scratch;
    const MAX_UNITS: usize = 1 << 14;
    const MAX_EXPANDED: usize = S::MAX_EXPANDED;

    fn root(&self) -> S::Node {
        self.tree.root()
    }

    fn scratch(&self) -> S::Scratch {
        self.tree.scratch()
    }

    fn expand(
        &self,
        node: &S::Node,
        children: &mut Vec<S::Node>,
        own: &mut S::Scratch,
        run: &Context,
    ) -> Result<Option<Work>> {
        self.tree.expand(node, children, own, run)
    }

    /// The second route takes the children in reverse, and has the search's own count confirm the total.
    fn count(
        &self,
        node: &S::Node,
        scratch: &mut S::Scratch,
        context: &Context,
    ) -> Result<Vec<u128>> {
        let (n, mut table) = (self.n, self.zero());
        let (mut pending, mut nodes, mut all) = (vec![node.clone()], 0_u32, 0_u128);
        while let Some(node) = pending.pop() {
            nodes = (nodes + 1) % NODES_PER_POLL;
            if nodes == 0 {
                context.poll()?;
            }
            let before = pending.len();
            if self.tree.expand(&node, &mut pending, scratch, context)?.is_some() {
                if context.is_second_route() {
                    pending[before..].reverse();
                }
                continue;
            }
            let (weight, mirrored) =
                (self.tree.count(&node, scratch, context)?, self.tree.mirrored_rows(&node));
            all.accumulate(&weight)?;
            for (row, column) in self.tree.solution(&node, 0).into_iter().enumerate() {
                let half = if mirrored.checked_shr(row as u32).unwrap_or(0) & 1 == 1 {
                    weight / 2
                } else {
                    0
                };
                table[row * n + column as usize].accumulate(&(weight - half))?;
                table[row * n + n - 1 - column as usize].accumulate(&half)?;
            }
        }
        if context.is_second_route() && all != self.tree.count(node, scratch, context)? {
            return Err(Error::Inconsistent(
                "a subtree's leaves do not add up to its count".into(),
            ));
        }
        Ok(table)
    }

    /// The walk is plain already, and the plain count confirms its total.
    fn count_plainly(&self, node: &S::Node, context: &Context) -> Result<Vec<u128>> {
        let table = self.count(node, &mut self.scratch(), context)?;
        match self.n == 0
            || table[..self.n].iter().sum::<u128>() == self.tree.count_plainly(node, context)?
        {
            true => Ok(table),
            false => Err(Error::Inconsistent(
                "a subtree's leaves do not add up to its plain count".into(),
            )),
        }
    }

    fn zero(&self) -> Vec<u128> {
        vec![0; self.n * self.n]
    }
}

/// A problem that has such units, with the last step.
pub(super) struct EachSquare<P> {
    pub tables: P,
    pub n: usize,
    pub images: Images,
    /// Of the number of solutions.
    pub known: Known,
}

impl<P: Problem<Tally = Vec<u128>>> Problem for EachSquare<P> {
    type Tally = Vec<u128>;
    type Scratch = P::Scratch;

    fn plan(&self) -> Plan {
        self.tables.plan()
    }

    fn units(&self, piece: u64) -> u64 {
        self.tables.units(piece)
    }

    fn cost(&self, piece: u64) -> f64 {
        self.tables.cost(piece)
    }

    fn scratch(&self) -> P::Scratch {
        self.tables.scratch()
    }

    fn unit(
        &self,
        piece: u64,
        unit: u64,
        scratch: &mut P::Scratch,
        run: &Context,
    ) -> Result<Vec<u128>> {
        self.tables.unit(piece, unit, scratch, run)
    }

    fn recompute(&self, piece: u64, unit: u64, run: &Context) -> Option<Result<Vec<u128>>> {
        self.tables.recompute(piece, unit, run)
    }

    /// Its count is that of the solutions.
    fn probe(
        &self,
        piece: u64,
        seed: u64,
        scratch: &mut P::Scratch,
        run: &Context,
    ) -> Result<Probe> {
        let probe = self.tables.probe(piece, seed, scratch, run)?;
        Ok(Probe { count: probe.count / self.n as f64, ..probe })
    }

    fn finish(&self, mut total: Vec<u128>) -> Result<Vec<u128>> {
        let (n, images) = (self.n, self.images.len());
        let fault =
            |words: &str| Err(Error::Inconsistent(format!("the counts of the squares {words}")));
        if total.len() > n * n {
            return fault("are too many");
        }
        total.resize(n * n, 0);
        let mut table = vec![0_u128; n * n];
        for (at, count) in total.iter().enumerate() {
            for number in 0..images {
                let (row, column) =
                    self.images.of_square(number, ((at / n) as u32, (at % n) as u32));
                table[row as usize * n + column as usize].accumulate(count)?;
            }
        }
        if table.iter().any(|count| count % images as u128 != 0) {
            return fault("are no whole numbers");
        }
        table.iter_mut().for_each(|count| *count /= images as u128);
        let sum = |first: usize, step: usize| -> crate::BigUint {
            table[first..].iter().step_by(step).take(n).copied().sum()
        };
        let solutions = sum(0, 1);
        if (0..n).any(|line| sum(line * n, 1) != solutions || sum(line, n) != solutions) {
            return fault("differ from one row or column to another in their sum");
        }
        self.known.check(&solutions).map_err(Error::Inconsistent)?;
        Ok(table)
    }
}

#[cfg(test)]
mod tests {
    use super::super::sample::tests::{counts, listed};
    use super::super::symmetric::Orbits;
    use super::super::{Board, Count, Method, Turn};
    use super::*;
    use crate::engine::{Runner, Selection, Shard};

    fn by_listing(board: &Board) -> Vec<u128> {
        let n = board.side() as usize;
        let mut table = vec![0; n * n];
        for (row, column) in
            listed(board, false).iter().flat_map(|columns| columns.iter().enumerate())
        {
            table[row * n + *column as usize] += 1;
        }
        table
    }

    #[test]
    fn every_method_and_symmetry_gives_the_table_of_the_list_by_both_routes() {
        let more = [11, 12, 13].map(Count::new);
        for (count, at) in
            counts().into_iter().chain(more).filter(|count| count.board.side() > 0).zip(0..)
        {
            let found =
                count.each_square(&Runner::new().threads(2).second_route(at % 2 == 1)).unwrap();
            assert_eq!(found.answer, by_listing(&count.board), "{count:?}");
        }
        let board = Board::new(20).block(0, 5).unwrap().invariant(Turn::Quarter);
        let folded = Tables { tree: Orbits::folded(&board), n: 20 };
        assert_eq!(
            folded.count(&folded.root(), &mut (), &Context::default()).unwrap(),
            by_listing(&board)
        );
    }

    #[test]
    fn its_shards_merge_and_verify() {
        for method in [Method::Colour, Method::Bitboard, Method::Tight] {
            let board = Board::new(12).block(3, 1).unwrap();
            let (job, runner) = (
                Count::new(board.clone()).method(method).each_square_job().unwrap(),
                Runner::new(),
            );
            let folder = tempfile::tempdir().unwrap();
            for index in 1..=2 {
                let file = job.checkpoint(folder.path().join(index.to_string()));
                job.run_shard(&runner, Shard::new(index, 2).unwrap(), Some(&file)).unwrap();
            }
            let files = [folder.path()];
            let job = crate::engine::Job::of_checkpoints(&files).unwrap();
            assert_eq!(
                job.merge(&files).unwrap(),
                Vec::from_iter(by_listing(&board).into_iter().map(Into::into))
            );
            let found = job.verify(&files, &runner, &Selection::default()).unwrap();
            assert!(found.is_complete() && found.units > 0, "{method}");
        }
    }

    #[test]
    fn a_table_that_is_wrong_is_withheld() {
        let (board, right) = (Board::new(8), by_listing(&8.into()));
        let tables = crate::engine::TreeSearch::split(
            "none",
            Tables { tree: Orbits::folded(&board), n: 8 },
            Some(0),
            &Context::default(),
        );
        let images = Images::new(&board, crate::Symmetry::Full);
        let problem =
            EachSquare { tables: tables.unwrap(), n: 8, images, known: Known::queens(8, false) };
        assert_eq!(problem.finish(right.clone()).unwrap(), right);
        let changed =
            |by: &dyn Fn(usize) -> u128| Vec::from_iter((0..64).map(|at| right[at] + by(at)));
        for wrong in [
            changed(&|at| (at == 1).into()),
            changed(&|at| 8 * u128::from(at == 1)),
            changed(&|_| 1),
        ] {
            assert!(matches!(problem.finish(wrong), Err(Error::Inconsistent(_))));
        }
    }
}
