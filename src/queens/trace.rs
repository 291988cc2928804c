//! The backtracking search, a step at a time.

use std::collections::VecDeque;
use std::fmt;

use super::bitboard::Bitboard;
use super::bitboard::cases::Case;
use super::bitboard::search::{Observer, Placement, Reach, Search, whole_row};
use super::board::Board;
use super::plain::attack;
use crate::{Error, Result, Symmetry};

/// One step of the search. A square is a row and a column, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// A queen goes on this square of the next row.
    Place((u32, u32)),
    /// This square of the next row is attacked by a queen above it.
    Conflict((u32, u32)),
    /// This square is not attacked from above, but the board's constraints rule it out.
    Blocked((u32, u32)),
    /// This square is open, but symmetry accounts for its solutions elsewhere.
    Skip((u32, u32)),
    /// A search begins for the solutions with these queens on the top, bottom, left and right edges.
    Pass([(u32, u32); 4]),
    /// The first square is open, but the pass puts a queen that attacks it on the second.
    Barred((u32, u32), (u32, u32)),
    /// The queens on the board are a solution.
    Solution,
    /// The last queen is taken back from this square.
    Undo((u32, u32)),
}

/// The running totals of a [`Trace`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Solutions, with the images that each stands for under symmetry.
    pub solutions: u64,
    /// Legal placements: the empty board, and one for each [`Step::Place`].
    pub nodes: u64,
    /// Steps that are a [`Step::Conflict`].
    pub conflicts: u64,
    /// Steps that are a [`Step::Blocked`].
    pub blocked: u64,
    /// Steps that are a [`Step::Skip`].
    pub skipped: u64,
    /// Steps that are a [`Step::Barred`].
    pub barred: u64,
    /// Steps that are a [`Step::Solution`].
    pub found: u64,
    /// Steps of every kind.
    pub steps: u64,
}

/// The steps of the search that [`Method::Bitboard`](super::Method::Bitboard) counts with, made as
/// they are asked for.
///
/// The search sees a whole row at once. The trace tells its squares from left to right.
///
/// ```
/// use everyway::Symmetry;
/// use everyway::queens::{Step, Trace};
///
/// let mut trace = Trace::new(4, Symmetry::None)?;
/// assert_eq!(trace.by_ref().filter(|&step| step == Step::Solution).count(), 2);
/// assert_eq!((trace.counters().nodes, trace.counters().conflicts), (17, 44));
/// # Ok::<(), everyway::Error>(())
/// ```
pub struct Trace {
    search: Box<Search>,
    symmetry: Symmetry,
    cases: std::vec::IntoIter<Case>,
    narrator: Narrator,
    weight: u8,
    counters: Counters,
}

impl Trace {
    /// The search of a [`Board`], or of the plain board of a side, with as much of `symmetry` as
    /// the board keeps.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the side is above 32, or the board has a [turn](Board::invariant).
    pub fn new(board: impl Into<Board>, symmetry: Symmetry) -> Result<Self> {
        let (board, most) = (board.into(), Bitboard::MAX_N);
        let n = board.side();
        if n > most {
            let fault = format!("n = {n} is too large to trace; choose n from 0 to {most}");
            return Err(Error::Invalid(fault));
        }
        if board.rules().invariant.is_some() {
            let fault =
                "a trace shows the search by rows, which knows no turn; list such solutions";
            return Err(Error::Invalid(fault.into()));
        }
        // Where theory rules out every solution, the search still shows that.
        let symmetry = board.usable_symmetry(symmetry);
        let cases = Case::of(&board, symmetry);
        let allowed: Vec<_> = (0..n).map(|row| board.allowed(row)).collect();
        let mut narrator = Narrator { allowed, ..Narrator::default() };
        if n > 0 {
            // The cases come in the order of their first queens, and share the first row.
            let used = cases.iter().fold(0, |used, case| used | case.allowed(n, 0));
            narrator.open_row(Placement::empty(n), used & narrator.allowed[0]);
        }
        let search = Box::new(Search::new(Reach { piece: board.rules().piece, n }));
        let cases = cases.into_iter();
        let counters = Counters { nodes: 1, ..Counters::default() };
        Ok(Self { search, symmetry, cases, narrator, weight: 1, counters })
    }

    /// The totals of the steps so far.
    #[must_use]
    pub fn counters(&self) -> Counters {
        self.counters
    }

    /// The symmetry that the search uses.
    #[must_use]
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The number of solutions for which the latest [`Step::Solution`] stands.
    #[must_use]
    pub fn weight(&self) -> u32 {
        self.weight.into()
    }

    /// Moves the search on until there is a step to tell, or it is over.
    fn refill(&mut self) {
        let n = self.narrator.allowed.len() as u32;
        while self.narrator.steps.is_empty() {
            if !self.search.is_finished() {
                self.search.advance(1, &mut self.narrator);
            } else if let Some(case) = self.cases.next() {
                self.weight = case.weight;
                if let Some(edges) = case.edges(n) {
                    self.narrator.begin_pass(edges);
                }
                let rows = (0..n).zip(self.narrator.allowed.clone());
                let allowed = rows.map(|(row, mask)| mask & case.allowed(n, row));
                self.search.start(Placement::empty(n), allowed, &mut self.narrator);
            } else {
                self.narrator.retreat(0);
                return self.narrator.tell_before(n);
            }
        }
    }
}

impl Iterator for Trace {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        self.refill();
        let (step, counters) = (self.narrator.steps.pop_front()?, &mut self.counters);
        counters.steps += 1;
        match step {
            Step::Place(_) => counters.nodes += 1,
            Step::Conflict(_) => counters.conflicts += 1,
            Step::Blocked(_) => counters.blocked += 1,
            Step::Skip(_) => counters.skipped += 1,
            Step::Barred(..) => counters.barred += 1,
            Step::Solution => {
                counters.found += 1;
                counters.solutions += u64::from(self.weight);
            }
            Step::Undo(_) | Step::Pass(_) => {}
        }
        Some(step)
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Trace").field("counters", &self.counters).finish_non_exhaustive()
    }
}

/// A row that the search has reached.
struct Row {
    unattacked: u64,
    /// The squares that get no queen, and have had no step yet.
    untold: u64,
}

/// Turns what the search reports into steps.
#[derive(Default)]
struct Narrator {
    /// The board's mask for each row.
    allowed: Vec<u64>,
    queens: Vec<(u32, u32)>,
    /// The rows with a queen, and the next if there is one.
    rows: Vec<Row>,
    /// The edge queens of the pass, if there are passes.
    edges: Vec<(u32, u32)>,
    steps: VecDeque<Step>,
}

impl Narrator {
    fn begin_pass(&mut self, edges: [(u32, u32); 4]) {
        self.retreat(0);
        self.tell_before(edges[0].1);
        self.edges = edges.into();
        self.steps.push_back(Step::Pass(edges));
    }

    fn open_row(&mut self, placement: Placement, safe: u64) {
        let untold = whole_row(self.allowed.len() as u32) & !safe;
        self.rows.push(Row { unattacked: placement.unattacked(), untold });
    }

    /// Tells why the squares of the next row that are left of `end` get no queen.
    fn tell_before(&mut self, end: u32) {
        let index = self.queens.len();
        let Some(row) = self.rows.get_mut(index) else { return };
        while row.untold.trailing_zeros() < end {
            let column = row.untold.trailing_zeros();
            row.untold &= row.untold - 1;
            let (square, has) = ((index as u32, column), |mask: u64| mask >> column & 1 == 1);
            self.steps.push_back(match (has(row.unattacked), has(self.allowed[index])) {
                (false, _) => Step::Conflict(square),
                (true, false) => Step::Blocked(square),
                // The first row is shared by all passes, and has only what none of them takes.
                (true, true) => {
                    (self.edges.iter().find(|&&edge| index > 0 && attack(edge, square)))
                        .map_or(Step::Skip(square), |&edge| Step::Barred(square, edge))
                }
            });
        }
    }

    /// Finishes rows and takes their queens back, until `queens` are left.
    fn retreat(&mut self, queens: usize) {
        while self.queens.len() > queens {
            self.tell_before(self.allowed.len() as u32);
            self.rows.truncate(self.queens.len());
            self.steps.extend(self.queens.pop().map(Step::Undo));
        }
    }
}

impl Observer for Narrator {
    fn expand(&mut self, placement: Placement, safe: u64) {
        if placement.row > 0 {
            self.open_row(placement, safe);
        }
    }

    fn place(&mut self, row: usize, column: u32) {
        self.retreat(row);
        self.tell_before(column);
        self.queens.push((row as u32, column));
        self.steps.push_back(Step::Place((row as u32, column)));
    }

    fn solution(&mut self) {
        self.steps.push_back(Step::Solution);
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Count, Method};
    use super::*;
    use crate::engine::Runner;

    /// The steps of the textbook's recursive search.
    fn textbook(board: &Board, queens: &mut Vec<(u32, u32)>, steps: &mut Vec<Step>) {
        let row = queens.len() as u32;
        if row == board.side() {
            return steps.push(Step::Solution);
        }
        for square in (0..board.side()).map(|column| (row, column)) {
            if queens.iter().any(|&queen| attack(queen, square)) {
                steps.push(Step::Conflict(square));
            } else if board.allowed(row) >> square.1 & 1 == 0 {
                steps.push(Step::Blocked(square));
            } else {
                steps.push(Step::Place(square));
                queens.push(square);
                textbook(board, queens, steps);
                steps.extend(queens.pop().map(Step::Undo));
            }
        }
    }

    #[test]
    fn the_steps_are_those_of_the_textbook() {
        let constrained = Board::new(7).place(3, 1).unwrap().block(0, 0).unwrap();
        for board in (0..=8).map(Board::new).chain([constrained]) {
            let mut expected = Vec::new();
            textbook(&board, &mut Vec::new(), &mut expected);
            assert_eq!(Trace::new(board, Symmetry::None).unwrap().collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn the_counters_are_those_of_the_count() {
        for symmetry in [Symmetry::None, Symmetry::Mirror, Symmetry::Full] {
            for n in 0..=9 {
                let mut trace = Trace::new(n, symmetry).unwrap();
                assert_eq!(trace.by_ref().count() as u64, trace.counters().steps);
                let count = Count::new(n).method(Method::Bitboard).symmetry(symmetry).stats(true);
                let count = count.run(&Runner::new().threads(1)).unwrap();
                let work = count.work.unwrap();
                let Counters { solutions, nodes, conflicts, .. } = trace.counters();
                assert_eq!(
                    [solutions, nodes, conflicts].map(u128::from),
                    [count.answer, work.nodes, work.pruned],
                    "{n} {symmetry}"
                );
            }
        }
    }

    #[test]
    fn no_queen_goes_where_the_same_board_was_skipped_and_passes_fix_the_edges() {
        for (n, symmetry) in (2..=9).flat_map(|n| [(n, Symmetry::Mirror), (n, Symmetry::Full)]) {
            let (mut queens, mut edges) = (Vec::new(), Vec::new());
            let (mut skipped, mut placed) = (Vec::new(), Vec::new());
            for step in Trace::new(n, symmetry).unwrap() {
                match step {
                    Step::Place(square) => {
                        queens.push(square);
                        placed.push(queens.clone());
                    }
                    Step::Undo(_) => queens.truncate(queens.len() - 1),
                    Step::Skip(square) => skipped.push([&queens[..], &[square]].concat()),
                    Step::Pass(new) => edges = new.into(),
                    Step::Barred(square, edge) => {
                        assert!(edges.contains(&edge) && attack(edge, square))
                    }
                    Step::Solution => assert!(edges.iter().all(|edge| queens.contains(edge))),
                    Step::Conflict(_) | Step::Blocked(_) => {}
                }
            }
            assert!(!skipped.is_empty() && skipped.iter().all(|board| !placed.contains(board)));
        }
    }

    #[test]
    fn only_kept_symmetries_are_used() {
        let corners = [(0, 0), (0, 6), (6, 0), (6, 6)];
        for (blocked, used) in [(1, Symmetry::None), (2, Symmetry::Mirror), (4, Symmetry::Full)] {
            let block = |board: Board, &(row, column)| board.block(row, column).unwrap();
            let board = corners[..blocked].iter().fold(Board::new(7), block);
            let [plain, mut trace] =
                [Symmetry::None, Symmetry::Full].map(|it| Trace::new(board.clone(), it).unwrap());
            trace.by_ref().for_each(drop);
            let solutions = plain.filter(|&step| step == Step::Solution).count() as u64;
            assert_eq!((trace.symmetry(), trace.counters().solutions), (used, solutions));
        }
    }
}
