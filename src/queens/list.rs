//! Every solution, streamed in lexicographic order.

use std::mem::take;
use std::ops::ControlFlow;

use super::bitboard::search::{MAX_WIDTH, Observer, Placement, Reach, Search, whole_row};
use super::board::{Board, Motion};
use super::outlook::is_hopeless;
use super::symmetric::{self, Orbits};
use super::tight;
use crate::Result;
use crate::bits::members;
use crate::engine::{Batch, Consume, Context, Descent, Runner, Sink};
use crate::error::refuse;
use crate::methods::setters;

/// A batch is handed on once it has this many items: bytes, for the command.
const BATCH_ITEMS: usize = 1 << 15;

/// Queens placed between two looks at the size of a batch, and looks between two polls.
const STEPS_PER_LOOK: u32 = 1 << 11;
const LOOKS_PER_POLL: u32 = 1 << 7;

/// Up to this side, few subtrees above a task are dead, and looking for them does not pay.
const OUTLOOK_ABOVE: usize = 18;

/// A listing of solutions, on a board with up to 64 rows that have no placed queen.
///
/// A solution is the column of each row's queen. They come in lexicographic order, whatever the
/// threads, and memory stays flat however slow the visitor is.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use everyway::engine::Runner;
/// use everyway::queens::List;
///
/// let mut solutions = Vec::new();
/// List::new(4).for_each(&Runner::new(), |columns| {
///     solutions.push(columns.to_vec());
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(solutions, [[1, 3, 0, 2], [2, 0, 3, 1]]);
/// # Ok::<(), everyway::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct List {
    board: Board,
    unique: bool,
    split_depth: Option<u32>,
    limit: Option<u64>,
}

impl List {
    /// All solutions of a [`Board`], or of the plain board of a side.
    pub fn new(board: impl Into<Board>) -> Self {
        Self { board: board.into(), unique: false, split_depth: None, limit: None }
    }

    setters! {
        /// Keeps only the least of the solutions that differ by a rotation or a reflection. Only the
        /// symmetries that the board's constraints keep are used.
        unique(unique: bool) => unique;
        /// Stops after this many solutions.
        limit(solutions: u64) => limit;
        /// Gives each thread the solutions that share their first `rows` rows. The output is the same.
        split_depth(rows: u32) => split_depth;
    }

    /// Calls `visit` with each solution, on the caller's thread, until it breaks. Returns the
    /// number of calls.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) if the board is too large, and whatever stops the runner.
    pub fn for_each(
        &self,
        runner: &Runner,
        visit: impl FnMut(&[u32]) -> ControlFlow<()>,
    ) -> Result<u64> {
        let copy = |columns: &[u32], batch: &mut Vec<u32>| batch.extend_from_slice(columns);
        Batch::visit_each(visit, |consume| self.stream(runner, copy, consume))
    }

    /// Has the workers `encode` each solution, and gives `consume` runs of whole encoded solutions.
    #[doc(hidden)]
    pub fn stream<T: Send>(
        &self,
        runner: &Runner,
        encode: impl Fn(&[u32], &mut Vec<T>) + Sync,
        consume: Consume<T>,
    ) -> Result<()> {
        let (n, rules) = (self.board.side(), self.board.rules());
        let most = if rules.invariant.is_some() { symmetric::MAX_N } else { 32 };
        if rules.obstacle(n).is_some() {
            return Ok(());
        } else if n > most && !rules.are_usual() {
            refuse!("n = {n} is too large to list under these rules; choose n from 0 to {most}");
        } else if n as usize > MAX_WIDTH && self.board.is_plain() {
            refuse!("n = {n} is too large to list; choose n from 0 to {MAX_WIDTH}, or use solve");
        }
        if self.limit == Some(0) {
            return Ok(());
        }
        let motions = if self.unique { self.board.kept_symmetries() } else { Vec::new() };
        let keep = |columns: &[u32], batch: &mut Batch<T>| {
            if is_least(columns, &motions) {
                batch.push(|items| encode(columns, items));
            }
        };
        let mut take_batch = Batch::up_to(self.limit, consume);
        if rules.invariant.is_some() || rules.are_usual() && tight::list::suits(&self.board) {
            let (mut batch, context) = (Batch::default(), &runner.context()?);
            let visit = |columns: &[u32], is_last| {
                keep(columns, &mut batch);
                if batch.ends.is_empty() || !(is_last || batch.items.len() >= BATCH_ITEMS) {
                    return Ok(ControlFlow::Continue(()));
                }
                take_batch(take(&mut batch), context)
            };
            return match rules.invariant {
                Some(turn) => Orbits::new(&self.board, turn, false).list(context, visit),
                None => tight::list::in_batches(&self.board, runner, tight::list::BATCH, visit),
            };
        }
        let mut allowed: Vec<_> = (0..n).map(|row| self.board.allowed(row)).collect();
        if let Some(top) = allowed.first_mut().filter(|_| motions.contains(&Motion::MIRROR)) {
            // A solution that starts right of the middle comes after its mirror image.
            *top &= whole_row(n.div_ceil(2));
        }
        // By default a task takes under a millisecond. Its solutions then fit in its worker's
        // lead, so that all workers stay busy on any board.
        let depth = self.split_depth.map_or(n.saturating_sub(7 + n / 3), |rows| n.min(rows));
        let reach = Reach { piece: rules.piece, n };
        let has_outlook = allowed.len() > OUTLOOK_ABOVE && rules.are_usual();
        // A node is a placement with the column of its last queen.
        let (mut descent, mut columns) = (Descent::new((Placement::empty(n), 0)), [0; MAX_WIDTH]);
        let tasks = |context: &Context| {
            let task = descent.next(context, |&(placement, column), _, children| {
                columns[placement.row.saturating_sub(1)] = column;
                if placement.row == depth as usize {
                    return Ok(true);
                }
                let mut safe = placement.unattacked() & allowed[placement.row];
                if safe != 0 && has_outlook && is_hopeless(placement, &allowed) {
                    safe = 0;
                }
                children.extend(
                    members(safe).map(|column| (reach.with(placement, 1 << column), column)),
                );
                Ok(false)
            })?;
            Ok(task.map(|((placement, _), share)| (placement, columns, share)))
        };
        let work =
            |(placement, columns, share), search: &mut Box<Search>, sink: &mut Sink<Batch<T>>| {
                let batch = Batch::default();
                let mut recorder = Recorder { n: n as usize, columns, batch, keep: &keep };
                search.start(placement, allowed.iter().copied(), &mut recorder);
                recorder.finish(search, sink)?;
                sink.advance(share);
                Ok(())
            };
        // On the stack its tables can stand a whole number of pages from the recorder, which stalls loads.
        runner.stream(tasks, || Box::new(Search::new(reach)), work, take_batch).map(drop)
    }
}

/// Whether none of `motions` takes a solution to an earlier one.
pub(super) fn is_least(columns: &[u32], motions: &[Motion]) -> bool {
    motions.iter().filter(|&&motion| motion != Motion::IDENTITY).all(|motion| {
        let mut image = columns.to_vec();
        for (row, &column) in (0..).zip(columns) {
            let (row, column) = motion.apply(columns.len() as u32, (row, column));
            image[row as usize] = column;
        }
        *columns <= *image
    })
}

/// Follows the queens, and offers each solution to `keep`.
struct Recorder<T, K> {
    n: usize,
    columns: [u32; MAX_WIDTH],
    batch: Batch<T>,
    keep: K,
}

impl<T, K: Fn(&[u32], &mut Batch<T>)> Recorder<T, K> {
    /// Runs `search` to its end, and emits batches that are never empty or long delayed.
    fn finish(&mut self, search: &mut Box<Search>, sink: &mut Sink<'_, Batch<T>>) -> Result<()> {
        loop {
            for _ in 0..LOOKS_PER_POLL {
                if search.is_finished() || self.batch.items.len() >= BATCH_ITEMS {
                    break;
                }
                search.advance(STEPS_PER_LOOK, self);
            }
            if !self.batch.ends.is_empty() {
                sink.emit(take(&mut self.batch))?;
            }
            if search.is_finished() {
                return Ok(());
            }
            sink.context().poll()?;
        }
    }
}

impl<T, K: Fn(&[u32], &mut Batch<T>)> Observer for Recorder<T, K> {
    #[inline(always)]
    fn place(&mut self, row: usize, column: u32) {
        self.columns[row % MAX_WIDTH] = column;
    }

    // Out of line, so that the search keeps its registers.
    #[cold]
    #[inline(never)]
    fn solution(&mut self) {
        (self.keep)(&self.columns[..self.n], &mut self.batch);
    }
}

#[cfg(test)]
mod tests {
    use super::super::check;
    use super::*;
    use crate::published::{QUEENS, UNIQUE_QUEENS};
    use crate::testing::visited;

    fn collect(list: List, threads: usize) -> Vec<Vec<u32>> {
        visited(|keep| list.for_each(&Runner::new().threads(threads), keep))
    }

    fn assert_distinct_solutions_in_order(n: u32, solutions: &[Vec<u32>]) {
        assert!(solutions.is_sorted_by(|first, second| first < second));
        assert!(solutions.iter().all(|it| it.len() == n as usize && check(it).is_none()));
    }

    /// The least of the eight images, by turning and flipping.
    fn least_image(columns: &[u32]) -> Vec<u32> {
        let mut image = columns.to_vec();
        let images = (0..8).map(|step| {
            if step % 2 == 0 {
                image.reverse();
            } else {
                let row_of = |column| image.iter().position(|&at| at == column).unwrap() as u32;
                image = (0..image.len() as u32).map(row_of).collect();
            }
            image.clone()
        });
        images.min().unwrap()
    }

    #[test]
    fn every_solution_comes_once_in_one_order() {
        for n in 0..=12 {
            let mut solutions = collect(List::new(n), 1);
            assert_eq!(solutions.len() as u128, QUEENS[n as usize]);
            assert_distinct_solutions_in_order(n, &solutions);
            for (depth, threads) in [(0, 2), (3, 3), (200, 1)] {
                assert_eq!(collect(List::new(n).split_depth(depth), threads), solutions);
            }
            let limit = solutions.len() / 3;
            assert_eq!(collect(List::new(n).limit(limit as u64), 2), solutions[..limit]);

            solutions.retain(|columns| *columns == least_image(columns));
            assert_eq!(solutions.len() as u128, UNIQUE_QUEENS[n as usize]);
            assert_eq!(collect(List::new(n).unique(true), 2), solutions);
        }
    }

    #[test]
    fn constraints_filter_the_list_and_narrow_the_classes() {
        let all = collect(List::new(8), 1);
        for (row, column) in (0..64).map(|square| (square / 8, square % 8)) {
            let (with, without): (Vec<_>, Vec<_>) =
                all.iter().cloned().partition(|columns| columns[row as usize] == column);
            assert_eq!(collect(List::new(Board::new(8).place(row, column).unwrap()), 1), with);
            assert_eq!(collect(List::new(Board::new(8).block(row, column).unwrap()), 1), without);
        }
        // A corner keeps one reflection, which fixes no solution, and 0,1 keeps none.
        let classes = |column| {
            collect(List::new(Board::new(8).place(0, column).unwrap()).unique(true), 1).len()
        };
        assert_eq!((classes(0), classes(1)), (2, 8));
    }

    #[test]
    fn looking_ahead_loses_no_solution_of_a_large_board() {
        for n in [19, 20, 23, 25] {
            let solutions = collect(List::new(n).limit(200), 2);
            assert_distinct_solutions_in_order(n, &solutions);
            // A single task has no levels above it to look from.
            assert_eq!(collect(List::new(n).limit(200).split_depth(0), 1), solutions);
        }
    }
}
