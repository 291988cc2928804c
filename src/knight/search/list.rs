//! Every tour, streamed in lexicographic order.

use std::mem::take;
use std::ops::ControlFlow;

use super::bits::Bits;
use super::outlook::is_hopeless;
use super::rules::View;
use super::tree::{Path, Paths, Position};
use super::walk::{AnyWalk, MOVES_PER_POLL, Observer, Walk};
use crate::engine::{Batch, Consume, Context, Descent, Runner, Sink, Tree};
use crate::knight::{Region, Square, Tours, theory};
use crate::methods::setters;
use crate::{Result, Symmetry};

/// The free squares of a task by default. Its tours then fit in its worker's lead, so that all
/// workers stay busy on any board.
const TASK_SQUARES: u32 = 28;

/// With more free squares than this, a dead subtree costs more than the test that finds it.
const OUTLOOK_ABOVE: u32 = 30;

/// A batch is handed on once it has this many tours.
const BATCH_TOURS: usize = 128;

/// Moves between two looks at the size of a batch.
const MOVES_PER_LOOK: u32 = 1 << 9;

/// A listing of tours, on a board of up to 128 squares besides its holes.
///
/// They come in lexicographic order of their squares, whatever the threads. Each loop of
/// [`Tours::Closed`] comes once, from the first square, by way of the earlier of its two neighbours there.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use everyway::engine::Runner;
/// use everyway::knight::{Board, List, Tours};
///
/// let mut ends = Vec::new();
/// List::new(Board::new(3, 4)?, Tours::From((0, 0))).for_each(&Runner::new(), |tour| {
///     ends.push(tour[11]);
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(ends.len(), 2);
/// # Ok::<(), everyway::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct List {
    region: Region,
    tours: Tours,
    split_depth: Option<u32>,
    limit: Option<u64>,
}

impl List {
    /// All such tours of the board.
    pub fn new(board: impl Into<Region>, tours: Tours) -> Self {
        Self { region: board.into(), tours, split_depth: None, limit: None }
    }

    setters! {
        /// Stops after this many tours.
        limit(tours: u64) => limit;
        /// Gives each thread the tours that share their first `moves` moves. The output is the same.
        split_depth(moves: u32) => split_depth;
    }

    /// Calls `visit` with each tour, on the caller's thread, until it breaks. Returns the number
    /// of calls.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) if the board is too large or the start is off it,
    /// and whatever stops the runner.
    pub fn for_each(
        &self,
        runner: &Runner,
        visit: impl FnMut(&[Square]) -> ControlFlow<()>,
    ) -> Result<u64> {
        let copy = |tour: &[Square], batch: &mut Vec<Square>| batch.extend_from_slice(tour);
        Batch::visit_each(visit, |consume| self.stream(runner, &copy, consume))
    }

    /// Has the workers `encode` each tour, and gives `consume` runs of whole encoded tours.
    #[doc(hidden)]
    pub fn stream<T: Send>(
        &self,
        runner: &Runner,
        encode: &(dyn Fn(&[Square], &mut Vec<T>) + Sync),
        consume: Consume<T>,
    ) -> Result<()> {
        let tree = Paths::new(&self.region, self.tours, Symmetry::None, true)?;
        if self.limit == Some(0) || theory::obstacle(&self.region, self.tours).is_some() {
            return Ok(());
        }
        let length = self.region.squares() as u32;
        // A path with at most this many free squares is a task.
        let task_squares = self.split_depth.map_or(TASK_SQUARES, |moves| {
            (length - u32::from(tree.root().is_some())).saturating_sub(moves)
        });
        let (mut descent, mut tour) = (Descent::new(tree.root()), vec![(0, 0); length as usize]);
        let tasks = |context: &Context| {
            let task = descent.next(context, |node, _, children| {
                if let Some(path @ Path { position, .. }) = *node {
                    let left = position.free.len();
                    tour[(length - 1 - left) as usize] = tree.square(position.square);
                    let is_dead = left > OUTLOOK_ABOVE && is_hopeless(&tree, position);
                    if is_dead || left <= task_squares && tree.is_walkable(path) {
                        return Ok(!is_dead);
                    }
                }
                tree.expand(node, children);
                Ok(false)
            })?;
            Ok(task.and_then(|(path, share)| Some((path?.position, tour.clone(), share))))
        };
        let work = |(position, tour, share), walk: &mut AnyWalk, sink: &mut Sink<'_, Batch<T>>| {
            let batch = Batch::default();
            let mut recorder = Recorder { squares: &tree.squares, tour, batch, encode };
            match walk {
                AnyWalk::Narrow(walk) => recorder.record(walk, position, sink)?,
                AnyWalk::Wide(walk) => recorder.record(walk, position, sink)?,
            }
            sink.advance(share);
            Ok(())
        };
        let take_batch = Batch::up_to(self.limit, consume);
        runner.stream(tasks, || AnyWalk::new(&tree, false), work, take_batch).map(drop)
    }
}

/// Follows the knight, and encodes each tour that it completes.
struct Recorder<'a, T> {
    /// The square of each bit.
    squares: &'a [Square],
    tour: Vec<Square>,
    batch: Batch<T>,
    encode: &'a dyn Fn(&[Square], &mut Vec<T>),
}

impl<T> Recorder<'_, T> {
    /// Emits the tours that continue `position`, in batches that are never empty or long delayed.
    fn record<B: Bits>(
        &mut self,
        walk: &mut Walk<B>,
        position: Position,
        sink: &mut Sink<'_, Batch<T>>,
    ) -> Result<()> {
        walk.start(position);
        while !walk.is_finished() {
            sink.context().poll()?;
            for _ in 0..MOVES_PER_POLL / MOVES_PER_LOOK {
                walk.advance(MOVES_PER_LOOK, self);
                if walk.is_finished() || self.batch.ends.len() >= BATCH_TOURS {
                    break;
                }
            }
            if !self.batch.ends.is_empty() {
                sink.emit(take(&mut self.batch))?;
            }
        }
        Ok(())
    }
}

impl<B, T> Observer<B> for Recorder<'_, T> {
    #[inline(always)]
    fn land(&mut self, square: u8, left: u8, _: &View<B>, _: B) {
        let index = self.tour.len() - 1 - usize::from(left);
        self.tour[index] = self.squares[usize::from(square)];
        if left == 0 {
            self.batch.push(|items| (self.encode)(&self.tour, items));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::board;
    use super::*;
    use crate::knight::{Board, check};
    use crate::testing::visited;

    fn collect(list: List, threads: usize) -> Vec<Vec<Square>> {
        visited(|keep| list.for_each(&Runner::new().threads(threads), keep))
    }

    fn assert_distinct_tours_in_order(board: Board, kind: Tours, tours: &[Vec<Square>]) {
        assert!(tours.is_sorted_by(|first, second| first < second));
        for tour in tours {
            assert_eq!(check(board, kind, tour).unwrap(), None);
            assert!(kind != Tours::Closed || (tour[0], tour[tour.len() - 1]) == ((0, 0), (2, 1)));
        }
    }

    #[test]
    fn every_tour_comes_once_in_one_order() {
        for (board, kind, count) in [
            (board(1, 1), Tours::Open, 1),
            (board(1, 1), Tours::Closed, 0),
            (board(5, 5), Tours::Open, 1728),
            (board(5, 6), Tours::From((0, 0)), 4542),
            (board(3, 14), Tours::Closed, 1536),
        ] {
            let (list, limit) = (List::new(board, kind), count / 3);
            let tours = collect(list.clone(), 1);
            assert_eq!(tours.len(), count, "{board}");
            assert_distinct_tours_in_order(board, kind, &tours);
            for (depth, threads) in [(0, 2), (3, 3), (200, 1)] {
                assert_eq!(collect(list.clone().split_depth(depth), threads), tours);
            }
            assert_eq!(collect(list.limit(limit as u64), 2), tours[..limit]);
        }
    }

    #[test]
    fn large_boards_give_their_first_tours() {
        for (rows, columns) in [(8, 8), (9, 8), (10, 10), (16, 8), (3, 42)] {
            for kind in [Tours::Open, Tours::Closed] {
                let tours = collect(List::new(board(rows, columns), kind).limit(300), 2);
                assert_eq!(tours.len(), 300);
                assert_distinct_tours_in_order(board(rows, columns), kind, &tours);
            }
        }
    }
}
