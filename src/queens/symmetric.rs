//! Counts the solutions that a half or a quarter turn of the board leaves unchanged.
//!
//! No solution of side 2 or more is its own reflection, so by Burnside's lemma there are
//! (total + half-turn + 2 * quarter-turn) / 8 classes of solutions.
//!
//! Such a solution is a union of orbits of squares, so the search places a whole orbit at once. The
//! queens placed are then unchanged by the turn, and if they spare one square of an orbit they spare
//! all of it. Every orbit but the centre has a square in the upper half, so only those rows are
//! tried, from the middle outwards, where a queen attacks the most.

use std::ops::ControlFlow;

use super::bitboard::search::mirrored;
use super::board::Motion;
use super::plain::{self, Square};
use super::{Board, Piece, Turn};
use crate::Result;
use crate::bits::members;
use crate::engine::{Context, Subtrees, Tally, TreeSearch, Work};
use crate::error::refuse;

/// A search with at most this many upper rows to go does not poll. Each step takes two columns or
/// more, so it has fewer than 2 * 14 * 12 * ... * 2 < 2^21 nodes.
const UNPOLLED_ROWS: u32 = 7;

/// The largest side whose 2n - 1 diagonals fit a word.
const MAX_N: u32 = 32;

/// The solutions that a turn fixes. Those of a quarter turn are among those of a half turn.
pub(crate) fn plan(board: &Board, turn: Turn, may_mirror: bool) -> Result<TreeSearch<Orbits>> {
    let n = board.side();
    if n > MAX_N {
        refuse!("cannot count the symmetric solutions for n = {n}; choose n from 0 to {MAX_N}");
    }
    let name = format!("queens-{}{}", turn.name(), if may_mirror { "" } else { "-unmirrored" });
    TreeSearch::split(&name, Orbits::new(board, turn, may_mirror), None, &Context::default())
}

/// The lines that some queens stand on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lines {
    rows: u32,
    columns: u32,
    /// Bit row + column.
    rising: u64,
    /// Bit (n - 1 - row) + column.
    falling: u64,
    /// The column of each upper row's queen, a byte each.
    upper: u128,
}

impl Lines {
    /// On a torus a diagonal is two of the board's.
    fn through(n: u32, piece: Piece, (row, column): Square) -> Self {
        let line = |bit: u32| match piece {
            Piece::Toroidal => (1 | 1 << n) << (bit % n) & u64::MAX >> (65 - 2 * n),
            _ => 1 << bit,
        };
        let upper = if row < n / 2 { u128::from(column) << (8 * row) } else { 0 };
        Self {
            rows: 1 << row,
            columns: 1 << column,
            rising: line(row + column),
            falling: line(n - 1 - row + column),
            upper,
        }
    }

    /// The column of a row's queen, if it has one.
    #[inline(always)]
    fn column(self, n: u32, row: u32) -> Option<u32> {
        let upper = |row: u32| u32::from((self.upper >> (8 * row)) as u8);
        (row < n && self.rows >> row & 1 == 1).then(|| match (2 * row + 1).cmp(&n) {
            std::cmp::Ordering::Less => upper(row),
            std::cmp::Ordering::Equal => row,
            std::cmp::Ordering::Greater => n - 1 - upper(n - 1 - row),
        })
    }

    fn union(self, other: Self) -> Self {
        Self {
            rows: self.rows | other.rows,
            columns: self.columns | other.columns,
            rising: self.rising | other.rising,
            falling: self.falling | other.falling,
            upper: self.upper | other.upper,
        }
    }
}

/// The orbits of the squares of the upper half, and the tree of their unions.
#[derive(Clone, Debug)]
pub(crate) struct Orbits {
    n: u32,
    turn: Turn,
    piece: Piece,
    upper_rows: u32,
    /// The squares of each row that the board allows.
    open: Vec<u64>,
    /// Whether only one of a solution and its mirror image is sought.
    is_halved: bool,
    /// The lines of the orbit of each square, by row and column.
    lines: Vec<[Lines; 32]>,
    /// For each row, the columns worth trying.
    allowed: Vec<u32>,
}

impl Orbits {
    pub(super) fn new(board: &Board, turn: Turn, may_mirror: bool) -> Self {
        let piece = board.rules().piece;
        let (n, half) = (board.side(), board.side() / 2);
        let open: Vec<_> = (0..n).map(|row| board.allowed(row)).collect();
        let is_halved = may_mirror && n > 1 && board.kept_symmetries().contains(&Motion::MIRROR);
        let mut lines = vec![[Lines::default(); 32]; half as usize];
        let mut allowed = vec![0; half as usize];
        for row in 0..half {
            for column in 0..n {
                let orbit = Vec::from_iter(turn.orbit(n, (row, column)));
                let is_open =
                    orbit.iter().all(|&(row, column)| open[row as usize] >> column & 1 == 1);
                let is_safe = orbit[1..].iter().all(|&other| !piece.attacks(n, orbit[0], other));
                let all = orbit.into_iter().map(|square| Lines::through(n, piece, square));
                lines[row as usize][column as usize] = all.fold(Lines::default(), Lines::union);
                allowed[row as usize] |= u32::from(is_open && is_safe) << column;
            }
            // A reflection pairs the solutions off, so the first row tried keeps to its left half.
            let columns = if is_halved && row == half - 1 { (1 << half) - 1 } else { u32::MAX };
            allowed[row as usize] &= columns;
        }
        Self { n, turn, piece, upper_rows: (1 << half) - 1, open, is_halved, lines, allowed }
    }

    /// The solutions that each one found stands for: none, if the centre is needed and not allowed.
    fn weight(&self) -> u128 {
        let half = self.n / 2;
        let fits = self.n.is_multiple_of(2) || self.open[half as usize] >> half & 1 == 1;
        u128::from(fits) << u32::from(self.is_halved)
    }

    /// The completions of `taken`, from lists of squares.
    fn completions_plainly(&self, taken: Lines, context: &Context) -> Result<u128> {
        let rows: Vec<u32> =
            (0..self.n / 2).rev().filter(|row| taken.rows >> row & 1 == 0).collect();
        let placed =
            Vec::from_iter((0..self.n).filter_map(|row| Some((row, taken.column(self.n, row)?))));
        let (mut orbits, attack) =
            (Vec::<Vec<Square>>::new(), |a, b| self.piece.attacks(self.n, a, b));
        for (&row, column) in
            rows.iter().flat_map(|row| (0..self.n).map(move |column| (row, column)))
        {
            let queens: Vec<_> = self.turn.orbit(self.n, (row, column)).collect();
            let is_open = |&(r, c): &Square| {
                let in_left_half = !self.is_halved || r + 1 != self.n / 2 || c < self.n / 2;
                in_left_half
                    && self.open[r as usize] >> c & 1 == 1
                    && placed.iter().all(|&queen| !attack(queen, (r, c)))
            };
            // Each orbit is taken once, from its least square.
            let is_first =
                queens[1..].iter().all(|&other| other > queens[0] && !attack(queens[0], other));
            if is_first && queens.iter().all(is_open) {
                orbits.push(queens);
            }
        }
        plain::count(&rows, &orbits.iter().map(Vec::as_slice).collect::<Vec<_>>(), &attack, context)
    }

    /// The ways to fill the most central empty row, or `None` if the board is full.
    #[inline(always)]
    fn children(&self, taken: Lines) -> Option<impl Iterator<Item = Lines>> {
        Some(self.children_in(taken, (self.upper_rows & !taken.rows).checked_ilog2()?))
    }

    #[inline(always)]
    fn children_in(&self, taken: Lines, row: u32) -> impl Iterator<Item = Lines> {
        let diagonals = (taken.rising >> row | taken.falling >> (self.n - 1 - row)) as u32;
        let mut safe = self.allowed[row as usize] & !(taken.columns | diagonals);
        for (down, across) in [(-2, 1), (-1, 2), (1, 2), (2, 1)]
            .into_iter()
            .filter(|_| self.piece == Piece::Superqueen)
        {
            let queen =
                taken.column(self.n, row.wrapping_add_signed(down)).map_or(0, |column| 1 << column);
            safe &= !(queen << across | queen >> across);
        }
        let orbits = &self.lines[row as usize];
        members(safe).map(move |column| taken.union(orbits[column as usize]))
    }

    /// Shows `visit` each solution in lexicographic order, and whether it should not wait for the next.
    pub(super) fn list(
        &self,
        context: &Context,
        mut visit: impl FnMut(&[u32], bool) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut pending = Vec::from_iter((self.weight() > 0).then(|| self.root()));
        while let Some(taken) = pending.pop() {
            let (before, empty) = (pending.len(), self.upper_rows & !taken.rows);
            if empty.count_ones() > 3 {
                context.poll()?;
            }
            if empty != 0 {
                pending.extend(self.children_in(taken, empty.trailing_zeros()));
                pending[before..].reverse();
            } else if visit(
                &Vec::from_iter((0..self.n).filter_map(|row| taken.column(self.n, row))),
                true,
            )?
            .is_break()
            {
                break;
            }
        }
        Ok(())
    }

    /// The completions of `taken`: at most 2^16 * 16! < 2^61.
    fn completions(&self, taken: Lines, context: &Context) -> Result<u128> {
        if (self.upper_rows & !taken.rows).count_ones() <= UNPOLLED_ROWS {
            return Ok(self.count_unpolled(taken).into());
        }
        context.poll()?;
        let mut found = 0;
        for child in self.children(taken).into_iter().flatten() {
            found.accumulate(&self.completions(child, context)?)?;
        }
        Ok(found)
    }

    fn count_unpolled(&self, taken: Lines) -> u64 {
        let Some(children) = self.children(taken) else { return 1 };
        children.map(|child| self.count_unpolled(child)).sum()
    }
}

impl Subtrees for Orbits {
    type Node = Lines;
    type Tally = u128;
    type Scratch = ();

    /// The middle row of an odd board turns into itself, so its queen is on the centre.
    fn root(&self) -> Lines {
        let centre = (self.n / 2, self.n / 2);
        if self.n % 2 == 1 { Lines::through(self.n, self.piece, centre) } else { Lines::default() }
    }

    fn scratch(&self) {}

    fn expand(
        &self,
        &taken: &Lines,
        children: &mut Vec<Lines>,
        (): &mut (),
        _: &Context,
    ) -> Result<Option<Work>> {
        Ok(self.children(taken).map(|found| children.extend(found)).map(|()| Work::new(1, 0)))
    }

    fn count(&self, &taken: &Lines, (): &mut (), context: &Context) -> Result<u128> {
        if !context.is_second_route() {
            return Ok(self.weight() * self.completions(taken, context)?);
        }
        // The mirror image of an orbit is an orbit.
        let flip = |line: u32| mirrored(line.into(), self.n) as u32;
        let [falling, rising] = [taken.rising, taken.falling]
            .map(|lines| mirrored(lines, (2 * self.n).saturating_sub(1)));
        let image =
            Self { allowed: self.allowed.iter().copied().map(flip).collect(), ..self.clone() };
        let mirror =
            |row: u32| Some(u128::from(self.n - 1 - taken.column(self.n, row)?) << (8 * row));
        let upper = (0..self.n / 2).filter_map(mirror).sum();
        let taken = Lines { columns: flip(taken.columns), rising, falling, upper, ..taken };
        Ok(self.weight() * image.completions(taken, context)?)
    }

    fn count_plainly(&self, &taken: &Lines, context: &Context) -> Result<u128> {
        Ok(self.weight() * self.completions_plainly(taken, context)?)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::engine::Runner;
    use crate::published::{HALF_TURN, QUARTER_TURN};
    use crate::queens::brute::solutions;

    fn count(n: u32, turn: Turn) -> u128 {
        Runner::new().run(&plan(&n.into(), turn, true).unwrap()).unwrap().answer
    }

    #[test]
    fn counts_are_those_of_turning_every_solution() {
        for n in 0..=9 {
            let turn = |columns: &Vec<u32>| {
                let mut turned = columns.clone();
                (0..).zip(columns).for_each(|(row, &c)| turned[c as usize] = n - 1 - row);
                turned
            };
            let all = solutions(n);
            let half = all.iter().filter(|&solution| turn(&turn(solution)) == *solution).count();
            let quarter = all.iter().filter(|&solution| turn(solution) == *solution).count();
            assert_eq!(count(n, Turn::Half), half as u128, "n = {n}");
            assert_eq!(count(n, Turn::Quarter), quarter as u128, "n = {n}");
        }
    }

    #[test]
    fn counts_are_the_published_ones() {
        for (turn, sides, counts) in
            [(Turn::Half, 10..22, HALF_TURN), (Turn::Quarter, 12..28, QUARTER_TURN)]
        {
            sides.for_each(|n| assert_eq!(count(n, turn), counts[n as usize], "{turn:?} {n}"));
        }
    }

    #[test]
    fn the_largest_board_works_and_the_next_is_refused() {
        // Four queens of an orbit can always be swapped for their mirror image, which takes the same
        // lines, so the count is a multiple of 2^(n/4).
        let quarter = count(32, Turn::Quarter);
        assert!(quarter > 0 && quarter.is_multiple_of(256), "{quarter}");

        let runner = Runner::new().time_limit(Duration::from_millis(50));
        let stopped = runner.run(&plan(&32.into(), Turn::Half, true).unwrap());
        assert!(matches!(stopped, Err(crate::Error::TimeLimit(_))), "{stopped:?}");
        assert!(matches!(plan(&33.into(), Turn::Half, true), Err(crate::Error::Invalid(_))));
    }
}
