//! One solution of a constrained board, or the proof that it has none.
//!
//! Each attempt is a whole backtracking search in a seeded random order, which gives up after so
//! many dead ends. That number grows without bound, so in the end an attempt finds a solution or
//! exhausts the board. Lines that caused dead ends are taken earlier from then on: the weighted
//! degree rule of Boussemart, Hemery, Lecoutre and Sais.

use crate::Result;
use crate::engine::{Context, Random};
use crate::error::refuse;
use crate::queens::{Board, Diagonal};

/// The largest side. An attempt takes time in proportion to the number of squares.
pub(crate) const MAX_N: u32 = 20_000;

/// The dead ends that the first attempt may meet, besides some for each row.
const FIRST_PATIENCE: u64 = 100;

/// A row and a column.
type Square = [usize; 2];

/// The column of each row in one solution, which is the same on every run.
pub(crate) fn solve(board: &Board, context: &Context) -> Result<Option<Vec<u32>>> {
    let n = board.side();
    if board.clash().is_some() || board.blocked_queen().is_some() {
        return Ok(None);
    }
    if n > MAX_N {
        refuse!(
            "a board with placed queens or blocked squares can be solved up to n = {MAX_N}, not \
             {n}; choose a smaller one, or leave out the constraints"
        );
    }
    let mut search = Search::new(board, context)?;
    let mut patience = FIRST_PATIENCE + 4 * u64::from(n);
    loop {
        match search.attempt(patience, context)? {
            Ending::Solved(queens) => {
                let mut columns = vec![0; n as usize];
                board.placed().for_each(|(row, column)| columns[row as usize] = column);
                queens.into_iter().for_each(|[row, column]| columns[row] = column as u32);
                return Ok(Some(columns));
            }
            Ending::Exhausted => return Ok(None),
            Ending::GaveUp => patience = patience.saturating_add(patience / 2),
        }
    }
}

enum Ending {
    Solved(Vec<Square>),
    Exhausted,
    GaveUp,
}

/// The rows, or the columns.
struct Lines {
    /// Those without a queen, in no order.
    empty: Vec<usize>,
    is_empty: Vec<bool>,
    /// The open squares of each empty line.
    open: Vec<u32>,
    /// One more than the dead ends that each has caused.
    weight: Vec<u64>,
}

struct Search {
    n: usize,
    lines: [Lines; 2],
    /// Whether each rising, and each falling, diagonal is taken or blocked.
    closed: [Vec<bool>; 2],
    /// A bit for each square, or nothing if none is blocked by itself.
    blocked: Vec<u64>,
    random: Random,
}

impl Search {
    fn new(board: &Board, context: &Context) -> Result<Self> {
        let n = board.side() as usize;
        let lines = board.free_lines().map(|free| {
            let empty = Vec::from_iter(free.into_iter().map(|line| line as usize));
            let mut is_empty = vec![false; n];
            empty.iter().for_each(|&line| is_empty[line] = true);
            Lines { empty, is_empty, open: vec![0; n], weight: vec![1; n] }
        });
        let words = if board.blocked().len() == 0 { 0 } else { (n * n).div_ceil(64) };
        context.reserve(8 * words as u64)?;
        let (closed, blocked) = ([vec![false; 2 * n], vec![false; 2 * n]], vec![0; words]);
        let mut search = Self { n, lines, closed, blocked, random: Random::new(0) };
        for square in board.blocked().map(|(row, column)| row as usize * n + column as usize) {
            search.blocked[square / 64] |= 1 << (square % 64);
        }
        for diagonal in board.blocked_diagonals() {
            match diagonal {
                Diagonal::Rising(number) => search.closed[0][number as usize] = true,
                Diagonal::Falling(number) => search.closed[1][number as usize] = true,
            }
        }
        board.placed().for_each(|(r, c)| search.set_diagonals([r as usize, c as usize], true));
        for row in search.lines[0].empty.clone() {
            context.poll()?;
            for [_, column] in search.squares(0, row) {
                search.lines[0].open[row] += 1;
                search.lines[1].open[column] += 1;
            }
        }
        Ok(search)
    }

    fn set_diagonals(&mut self, [row, column]: Square, closed: bool) {
        self.closed[0][row + column] = closed;
        self.closed[1][row + self.n - 1 - column] = closed;
    }

    /// Whether a square whose row and column are empty is open.
    #[inline(always)]
    fn is_open(&self, [row, column]: Square) -> bool {
        let square = row * self.n + column;
        let is_blocked = self.blocked.get(square / 64).is_some_and(|w| w >> (square % 64) & 1 == 1);
        !(self.closed[0][row + column] | self.closed[1][row + self.n - 1 - column] | is_blocked)
    }

    /// The open squares of a row (`kind` 0) or a column (1).
    fn squares(&self, kind: usize, line: usize) -> Vec<Square> {
        let square = |&other: &usize| if kind == 0 { [line, other] } else { [other, line] };
        self.lines[1 - kind].empty.iter().map(square).filter(|&s| self.is_open(s)).collect()
    }

    /// Adds `change` to the counts of the open squares that `queen` attacks. Her row and column
    /// must be taken and her diagonals not, so that placing and lifting her see the same squares.
    fn recount(&mut self, [row, column]: Square, change: i32) {
        let add = |count: &mut u32, is_open: bool| {
            *count = count.wrapping_add_signed(if is_open { change } else { 0 });
        };
        for place in 0..self.lines[0].empty.len() {
            let [r, c] = [0, 1].map(|kind| self.lines[kind].empty[place]);
            let (in_column, in_row) = (self.is_open([r, column]), self.is_open([row, c]));
            add(&mut self.lines[0].open[r], in_column);
            add(&mut self.lines[1].open[c], in_row);
            for c in [column + r.abs_diff(row), column.wrapping_sub(r.abs_diff(row))] {
                if self.lines[1].is_empty.get(c) == Some(&true) {
                    let is_open = self.is_open([r, c]);
                    add(&mut self.lines[0].open[r], is_open);
                    add(&mut self.lines[1].open[c], is_open);
                }
            }
        }
    }

    fn place(&mut self, queen: Square) {
        for (lines, line) in self.lines.iter_mut().zip(queen) {
            let place = lines.empty.iter().position(|&other| other == line);
            lines.empty.swap_remove(place.expect("an open square is on empty lines"));
            lines.is_empty[line] = false;
        }
        self.recount(queen, -1);
        self.set_diagonals(queen, true);
    }

    /// Undoes the last [`Self::place`].
    fn lift(&mut self, queen: Square) {
        self.set_diagonals(queen, false);
        self.recount(queen, 1);
        for (lines, line) in self.lines.iter_mut().zip(queen) {
            lines.empty.push(line);
            lines.is_empty[line] = true;
        }
    }

    /// The kind and the number of the line to fill next: one that leaves no choice, or else that
    /// with the fewest squares for its weight.
    fn tightest(&self) -> Option<(usize, usize)> {
        let (mut best, mut least) = (None, (1_u64, 0_u64));
        for (kind, lines) in self.lines.iter().enumerate() {
            for &line in &lines.empty {
                let Some(spare) = u64::from(lines.open[line]).checked_sub(1) else {
                    return Some((kind, line));
                };
                if spare.saturating_mul(least.1) < least.0.saturating_mul(lines.weight[line]) {
                    (best, least) = (Some((kind, line)), (spare, lines.weight[line]));
                }
            }
        }
        best
    }

    fn attempt(&mut self, mut patience: u64, context: &Context) -> Result<Ending> {
        let mut path: Vec<(Square, Turn)> = Vec::new();
        for step in 0_u64.. {
            if step % 16 == 0 {
                context.poll()?;
            }
            let Some((kind, line)) = self.tightest() else {
                return Ok(Ending::Solved(path.into_iter().map(|(queen, _)| queen).collect()));
            };
            let left = self.lines[kind].open[line] as usize;
            let mut turn = Turn { kind, line, first: self.random.word() as u32 as usize, left };
            if left == 0 {
                self.lines[kind].weight[line] += 1;
                if patience == 0 {
                    break;
                }
                patience -= 1;
            }
            while turn.left == 0 {
                let Some((queen, earlier)) = path.pop() else { return Ok(Ending::Exhausted) };
                self.lift(queen);
                turn = earlier;
            }
            turn.left -= 1;
            let mut squares = self.squares(turn.kind, turn.line);
            let rank = (turn.first % squares.len() + turn.left) % squares.len();
            let queen = *squares.select_nth_unstable(rank).1;
            self.place(queen);
            path.push((queen, turn));
        }
        path.into_iter().rev().for_each(|(queen, _)| self.lift(queen));
        Ok(Ending::GaveUp)
    }
}

/// A line whose open squares are tried in a cycle from a random one, which takes no list of them.
struct Turn {
    kind: usize,
    line: usize,
    first: usize,
    /// The squares that are still to be tried.
    left: usize,
}
