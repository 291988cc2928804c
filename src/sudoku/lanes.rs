//! Many puzzles at once, one in each lane of a vector.
//!
//! All lanes go through the [rules](super::bands) together, and each keeps a search of its own. No lane
//! is padding and no rule looks across lanes, so a puzzle costs less than in the bitboard solver. A
//! search ends at the second solution, or after many guesses, and what it leaves open is for that solver.
//!
//! ```text
//! while enough lanes are busy: give each idle lane a puzzle, and apply the rules once in all
//!     for each lane that is stuck: guess. If it is dead or solved: take back a guess, or give the verdict
//! ```

use super::Grid;
use super::bands::{
    BAND, best_cell, clue_boards, digits, keep_forced, match_boxes, match_columns, placed,
};
use crate::Isa;
use crate::bits::indices;
use crate::simd::{Simd, WithSimd, vectorised};

const LANES: usize = 16;

/// With fewer puzzles left than this, one at a time is quicker.
const FEWEST: usize = 6;

/// The guesses after which a puzzle is given up.
const MOST_GUESSES: u32 = 1 << 10;

/// What is known of a puzzle's solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Unknown,
    Impossible,
    Unique(Grid),
    Several,
}

/// A value for each puzzle.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Wide([u32; LANES]);

/// The positions of all lanes.
///
/// ```text
/// lane                      0         1      ...     15
/// boards[digit][band]   puzzle a  puzzle b        puzzle p     a board in each, 64 bytes in all
/// ```
#[derive(Default)]
struct Lanes {
    /// For each digit and band.
    boards: [[Wide; 3]; 9],
    /// The cells of those that were found to be alone in their row.
    placed: [[Wide; 3]; 9],
    /// For each band, the placed cells of all digits.
    taken: [Wide; 3],
    /// For each band, the cells that may have two candidates or more, and those that have three.
    open: [Wide; 3],
    crowded: [Wide; 3],
}

/// One puzzle's boards, by band and digit, and its open cells.
#[derive(Clone, Copy)]
struct Position {
    boards: [[u32; 9]; 3],
    open: [u32; 3],
}

impl Position {
    #[inline(always)]
    fn new(puzzle: &Grid) -> Self {
        let boards = clue_boards(&puzzle.0);
        // Only an empty cell is on the boards of two digits.
        Self { boards, open: boards.map(|boards| boards[0] & boards[1]) }
    }
}

impl Lanes {
    fn put(&mut self, lane: usize, position: &Position) {
        for band in 0..3 {
            for digit in 0..9 {
                self.boards[digit][band].0[lane] = position.boards[band][digit];
                self.placed[digit][band].0[lane] = 0;
            }
            (self.taken[band].0[lane], self.open[band].0[lane]) = (0, position.open[band]);
        }
    }

    /// Applies the rules once, digit after digit. Returns the lanes that have no solution, and those that
    /// are solved or need a guess, a bit for each.
    #[inline(always)]
    fn round(&mut self) -> (u32, u32) {
        let [mut once, mut twice, mut thrice] = [[Wide::default(); 3]; 3];
        let mut changed = Wide::default();
        let mut least = Wide([BAND; LANES]);
        for (boards, own) in self.boards.iter_mut().zip(&mut self.placed) {
            for lane in 0..LANES {
                let mut bands = [0; 3];
                for band in 0..3 {
                    let free = own[band].0[lane] | !self.taken[band].0[lane];
                    bands[band] = keep_forced(boards[band].0[lane] & free, self.open[band].0[lane]);
                }
                let bands = match_columns(bands);
                for band in 0..3 {
                    let cells = match_boxes(bands[band]);
                    changed.0[lane] |= cells ^ boards[band].0[lane];
                    least.0[lane] = least.0[lane].min(cells);
                    (boards[band].0[lane], own[band].0[lane]) = (cells, placed(cells));
                    self.taken[band].0[lane] |= placed(cells);
                    thrice[band].0[lane] |= twice[band].0[lane] & cells;
                    twice[band].0[lane] |= once[band].0[lane] & cells;
                    once[band].0[lane] |= cells;
                }
            }
        }
        let mut dead = 0;
        let mut still = 0;
        for lane in 0..LANES {
            let filled = once[0].0[lane] & once[1].0[lane] & once[2].0[lane];
            dead |= u32::from((least.0[lane] == 0) | (filled != BAND)) << lane;
            let mut open = 0;
            let mut news = 0;
            for (band, twice) in twice.iter().enumerate() {
                open |= twice.0[lane];
                // Cells that have come down to one candidate, and those that will in the next round.
                news |= twice.0[lane] ^ self.open[band].0[lane];
                news |= twice.0[lane] & self.taken[band].0[lane];
            }
            // A guess is sound at any time, but a solution must stand a whole round unchanged.
            let unrest = if open == 0 { changed.0[lane] } else { news };
            still |= u32::from(unrest == 0) << lane;
        }
        (self.open, self.crowded) = (twice, thrice);
        (dead, still)
    }

    /// Guesses a digit in one of the `open` cells. Returns the position in which that is wrong.
    #[inline(always)]
    fn guess(&mut self, lane: usize, open: [u32; 3]) -> Position {
        let pairs = std::array::from_fn(|band| open[band] & !self.crowded[band].0[lane]);
        let choices = if pairs == [0; 3] { open } else { pairs };
        let (band, cell) = best_cell(choices, choices).expect("a cell is open");
        let mut otherwise = Position { boards: [[0; 9]; 3], open };
        for (band, boards) in otherwise.boards.iter_mut().enumerate() {
            for (digit, board) in boards.iter_mut().enumerate() {
                *board = self.boards[digit][band].0[lane];
            }
        }
        let mut held = 0_u32;
        for (digit, boards) in self.boards.iter_mut().enumerate() {
            held |= u32::from(boards[band].0[lane] & cell != 0) << digit;
            boards[band].0[lane] &= !cell;
        }
        let digit = held.trailing_zeros() as usize;
        self.boards[digit][band].0[lane] |= cell;
        self.open[band].0[lane] &= !cell;
        otherwise.boards[band][digit] &= !cell;
        otherwise.open[band] &= !(cell & pairs[band]);
        otherwise
    }
}

/// The search in one lane.
#[derive(Default)]
struct Track {
    puzzle: usize,
    guesses_left: u32,
    /// The alternatives to the guesses in force.
    pending: Vec<Position>,
    solution: Option<Grid>,
}

impl Track {
    /// Goes on after a round that left `lane` dead or still. Returns the verdict, once there is one.
    #[inline(always)]
    fn step(&mut self, lanes: &mut Lanes, lane: usize, is_dead: bool) -> Option<Verdict> {
        let open = [lanes.open[0].0[lane], lanes.open[1].0[lane], lanes.open[2].0[lane]];
        if !is_dead && open != [0; 3] {
            self.pending.push(lanes.guess(lane, open));
            self.guesses_left -= 1;
            return (self.guesses_left == 0).then_some(Verdict::Unknown);
        }
        if !is_dead {
            // Each cell has one candidate, and no rule took any away.
            let grid = Grid(digits(|band, digit| lanes.boards[digit][band].0[lane]));
            if self.solution.replace(grid).is_some() {
                return Some(Verdict::Several);
            }
        }
        let Some(position) = self.pending.pop() else {
            return Some(self.solution.map_or(Verdict::Impossible, Verdict::Unique));
        };
        lanes.put(lane, &position);
        None
    }

    fn begin(&mut self, puzzle: usize, guesses: u32) {
        (self.puzzle, self.guesses_left, self.solution) = (puzzle, guesses, None);
        self.pending.clear();
    }
}

struct Search<'a> {
    puzzles: &'a [&'a Grid],
    /// For each puzzle; at least 1.
    guesses: u32,
}

impl WithSimd for Search<'_> {
    type Output = Vec<Verdict>;

    fn call<S: Simd>(self, simd: S) -> Self::Output {
        let mut verdicts = vec![Verdict::Unknown; self.puzzles.len()];
        let mut waiting = self.puzzles.iter().enumerate();
        let mut lanes = Lanes::default();
        let mut tracks = <[Track; LANES]>::default();
        let mut busy = 0_u32;
        vectorised!(
            simd,
            loop {
                while busy != (1 << LANES) - 1
                    && let Some((puzzle, grid)) = waiting.next()
                {
                    let lane = busy.trailing_ones() as usize;
                    lanes.put(lane, &Position::new(grid));
                    tracks[lane].begin(puzzle, self.guesses);
                    busy |= 1 << lane;
                }
                if (busy.count_ones() as usize) < FEWEST {
                    break;
                }
                let (dead, still) = lanes.round();
                for lane in indices((dead | still) & busy) {
                    let lane = lane % LANES;
                    let track = &mut tracks[lane];
                    if let Some(verdict) = track.step(&mut lanes, lane, dead >> lane & 1 == 1) {
                        verdicts[track.puzzle] = verdict;
                        busy ^= 1 << lane;
                    }
                }
            }
        );
        verdicts
    }
}

/// A verdict on each puzzle, in a time that is bounded for each.
pub(crate) fn screen<'a>(puzzles: impl IntoIterator<Item = &'a Grid>, isa: Isa) -> Vec<Verdict> {
    let puzzles = Vec::from_iter(puzzles);
    let search = Search { puzzles: &puzzles, guesses: MOST_GUESSES };
    isa.with(search).unwrap_or_else(|| vec![Verdict::Unknown; puzzles.len()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Context, Random};
    use crate::published::HARD_SUDOKU as HARD;
    use crate::sudoku::{Method, Solver, solve};

    fn by_links(puzzle: &Grid, links: &mut Solver) -> Verdict {
        match links.solve(puzzle, &Context::default()).unwrap() {
            None => Verdict::Impossible,
            Some(found) if found.is_unique => Verdict::Unique(found.grid),
            Some(_) => Verdict::Several,
        }
    }

    #[test]
    fn verdicts_agree_with_dancing_links() {
        let (hard, mut random): (Grid, _) = (HARD.parse().unwrap(), Random::new(11));
        let full = solve(&hard).unwrap().grid;
        let mut puzzles = vec![full, full.with(0, 1), hard, Grid([0; 81]), Grid([9; 81])];
        puzzles.extend((0..600).map(|round| {
            // More clues for a hard puzzle, which keep it unique, or a random choice of clues.
            let (mut puzzle, percent) =
                if round % 2 == 0 { (hard, 5) } else { (Grid([0; 81]), 30 + round % 40) };
            for cell in (0..81).filter(|_| random.below(100) < percent) {
                puzzle.0[cell] = full.0[cell];
            }
            if round % 3 == 0 {
                puzzle.0[random.below(81) as usize] = random.below(10) as u8;
            }
            puzzle
        }));
        let mut links = Solver::new(Method::Dlx, Isa::Portable);
        let expected: Vec<_> = puzzles.iter().map(|puzzle| by_links(puzzle, &mut links)).collect();
        for kind in [Verdict::Impossible, Verdict::Unique(full), Verdict::Several] {
            assert!(expected.iter().filter(|&&verdict| verdict == kind).count() > 50, "{kind:?}");
        }
        for isa in Isa::available() {
            let verdicts = screen(&puzzles, isa);
            assert_eq!(verdicts.len(), puzzles.len());
            let wrong: Vec<_> = verdicts.iter().zip(&expected).filter(|(a, b)| a != b).collect();
            assert!(wrong.iter().all(|&(&verdict, _)| verdict == Verdict::Unknown), "{isa}");
            assert!(wrong.len() < FEWEST, "{isa} left {} puzzles", wrong.len());
        }
    }

    #[test]
    fn a_few_puzzles_and_long_searches_are_left_alone() {
        let hard = HARD.parse().unwrap();
        assert_eq!(screen(&[], Isa::best()), []);
        assert_eq!(screen(&[hard; FEWEST - 1], Isa::best()), [Verdict::Unknown; FEWEST - 1]);
        // Lanes that gave up start afresh.
        let full = solve(&hard).unwrap().grid;
        let easy = full.with(0, 0);
        let unique = Verdict::Unique(full);
        let puzzles = [[&hard; LANES], [&easy; LANES]];
        let search = Search { puzzles: puzzles.as_flattened(), guesses: 3 };
        let verdicts = Isa::best().with(search).unwrap();
        assert_eq!(verdicts, [[Verdict::Unknown; LANES], [unique; LANES]].as_flattened());
    }
}
