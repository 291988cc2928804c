//! Tours by the graph's search: all of them, or one.

use std::ops::ControlFlow;

use super::{Region, Square, Tours, theory};
use crate::Result;
use crate::engine::{Batch, Consume, Context, Runner};
use crate::error::refuse;
use crate::graph::Paths;
use crate::graph::search::{Attempts, Listing};
use crate::methods::setters;

/// The most squares that are searched. No larger board is within reach.
pub(super) const MAX_SQUARES: u64 = 128;

/// The tours as paths of a graph, unless they have too many squares for the search.
pub(super) fn paths(region: &Region, tours: Tours) -> Result<Paths> {
    region.require(tours)?;
    if region.squares() > MAX_SQUARES {
        refuse!(
            "the search takes boards of up to {MAX_SQUARES} squares, and the {region} has {}; \
             choose a smaller board",
            region.squares()
        );
    }
    region.paths(tours)
}

/// The squares of their vertices.
pub(super) fn squares(paths: &Paths) -> &[Square] {
    paths.graph.squares().expect("it is a board's graph")
}

/// One tour of a board to which no construction applies, the same on every run, or `None` if there is none.
pub(super) fn any_tour(
    region: &Region,
    tours: Tours,
    context: &Context,
) -> Result<Option<Vec<Square>>> {
    let paths = paths(region, tours)?;
    let tour = Attempts::<u128>::new(&paths)?.finish(context)?;
    Ok(tour.map(|tour| tour.into_iter().map(|vertex| squares(&paths)[vertex as usize]).collect()))
}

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
        let Self { ref region, tours, split_depth, limit } = *self;
        let paths = &paths(region, tours)?;
        if theory::obstacle(region, tours).is_some() {
            return Ok(());
        }
        let listing =
            Listing { paths, labels: squares(paths), split_depth, limit, keeps: None, encode };
        match region.squares() {
            ..=64 => listing.stream::<u64>(runner, consume),
            _ => listing.stream::<u128>(runner, consume),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::knight::tests::search::board;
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
