//! Counts the solutions that a half or a quarter turn of the board leaves unchanged.
//!
//! No solution of side 2 or more is its own reflection, so by Burnside's lemma there are
//! (total + half-turn + 2 * quarter-turn) / 8 classes of solutions.
//!
//! Such a solution is a union of orbits of squares, so the search places a whole orbit at once. The
//! queens placed are then unchanged by the turn, and if they spare one square of an orbit they spare
//! all of it. Every orbit but the centre has a square in the upper half, so only those rows are
//! tried, from the middle outwards, where a queen attacks the most.
//!
//! The mirror image of an orbit of a quarter turn stands on the same rows, columns and diagonals. A *folded* search
//! tries only one of the two, and counts it twice. That is not so for superqueens, whose leaps tell them apart.

use std::ops::{BitOr, ControlFlow, Shr};

use super::bitboard::search::{mirrored, whole_row};
use super::board::Motion;
use super::plain::{self, Square};
use super::solving::Solving;
use super::{Board, Piece, Turn};
use crate::Result;
use crate::bits::members;
use crate::engine::{Context, Subtrees, Tally, TreeSearch, Work};
use crate::error::refuse;

/// A search with at most this many orbits to go does not poll. Each step takes two columns or more, so it has fewer
/// than 2 * 14 * 12 * ... * 2 < 2^21 nodes, or under a quarter turn 2^28 in theory and far fewer in fact.
const UNPOLLED_ORBITS: u32 = 7;

/// The largest side whose rows fit a word.
pub(super) const MAX_N: u32 = 64;

/// The largest side whose 2n - 1 diagonals fit a word. Its plans are not folded.
const NARROW: u32 = 32;

/// The solutions that a turn fixes. Those of a quarter turn are among those of a half turn.
pub(crate) fn plan(board: &Board, turn: Turn, may_mirror: bool) -> Result<TreeSearch<Orbits>> {
    let n = board.side();
    if n > MAX_N {
        refuse!("cannot count the symmetric solutions for n = {n}; choose n from 0 to {MAX_N}");
    }
    let name = format!("queens-{}", turn.name());
    match may_mirror {
        false => Orbits::new(board, turn, false).plan(&format!("{name}-unmirrored")),
        true if n > NARROW && turn == Turn::Quarter && board.rules().piece != Piece::Superqueen => {
            Orbits::folded(board).plan(&format!("{name}-folded"))
        }
        true => Orbits::new(board, turn, true).plan(&name),
    }
}

/// A word with a bit for each diagonal of one direction.
trait Diagonals: Copy + BitOr<Output = Self> + Shr<u32, Output = Self> {
    fn of(wide: u128) -> Self;
    fn low(self) -> u64;
}

macro_rules! diagonals {
    ($($word:ty),*) => {$(
        impl Diagonals for $word {
            #[inline(always)]
            fn of(wide: u128) -> Self {
                wide as Self
            }

            #[inline(always)]
            fn low(self) -> u64 {
                self as u64
            }
        }
    )*};
}
diagonals!(u64, u128);

/// The lines that some queens stand on.
#[derive(Clone, Copy, Debug, Default)]
struct Lines<D = u128> {
    rows: u64,
    columns: u64,
    /// Bit row + column.
    rising: D,
    /// Bit (n - 1 - row) + column.
    falling: D,
}

impl Lines {
    /// On a torus a diagonal is two of the board's.
    fn through(n: u32, piece: Piece, (row, column): Square) -> Self {
        let line = |bit: u32| match piece {
            Piece::Toroidal => (1 | 1 << n) << (bit % n) & u128::MAX >> (129 - 2 * n),
            _ => 1 << bit,
        };
        Self {
            rows: 1 << row,
            columns: 1 << column,
            rising: line(row + column),
            falling: line(n - 1 - row + column),
        }
    }
}

impl<D: Diagonals> Lines<D> {
    #[inline(always)]
    fn with(self, other: &Lines) -> Self {
        Self {
            rows: self.rows | other.rows,
            columns: self.columns | other.columns,
            rising: self.rising | D::of(other.rising),
            falling: self.falling | D::of(other.falling),
        }
    }
}

/// Some orbits of queens.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Node {
    lines: Lines,
    /// The column of each upper row's queen.
    upper: [u8; 32],
    /// For each orbit that stands for its mirror image too, one of its upper rows.
    doubled: u32,
}

impl Node {
    /// The column of a row's queen, if it has one.
    #[inline(always)]
    fn column(&self, n: u32, row: u32) -> Option<u32> {
        let upper = |row: u32| u32::from(self.upper[row as usize]);
        (row < n && self.lines.rows >> row & 1 == 1).then(|| match (2 * row + 1).cmp(&n) {
            std::cmp::Ordering::Less => upper(row),
            std::cmp::Ordering::Equal => row,
            std::cmp::Ordering::Greater => n - 1 - upper(n - 1 - row),
        })
    }

    fn columns(&self, n: u32) -> Vec<u32> {
        (0..n).filter_map(|row| self.column(n, row)).collect()
    }
}

/// A row of the upper half.
#[derive(Clone, Debug)]
struct Row {
    /// The lines of the orbit of each square.
    orbits: [Lines; MAX_N as usize],
    /// The columns worth trying, and those of them whose orbits stand for their mirror images too.
    allowed: u64,
    doubled: u64,
}

/// The orbits of the squares of the upper half, and the tree of their unions.
#[derive(Clone, Debug)]
pub(crate) struct Orbits {
    n: u32,
    turn: Turn,
    piece: Piece,
    upper_rows: u64,
    /// The squares of each row that the board allows.
    open: Vec<u64>,
    /// Whether only one of a solution and its mirror image is sought.
    is_halved: bool,
    rows: Vec<Row>,
}

impl Orbits {
    pub(super) fn new(board: &Board, turn: Turn, may_mirror: bool) -> Self {
        let piece = board.rules().piece;
        let (n, half) = (board.side(), board.side() / 2);
        let open: Vec<_> = (0..n).map(|row| board.allowed(row)).collect();
        let is_halved = may_mirror && n > 1 && board.kept_symmetries().contains(&Motion::MIRROR);
        let mut rows =
            vec![Row { orbits: [Lines::default(); _], allowed: 0, doubled: 0 }; half as usize];
        for (own, row) in rows.iter_mut().zip(0..) {
            for column in 0..n {
                let orbit = Vec::from_iter(turn.orbit(n, (row, column)));
                let is_open =
                    orbit.iter().all(|&(row, column)| open[row as usize] >> column & 1 == 1);
                let is_safe = orbit[1..].iter().all(|&other| !piece.attacks(n, orbit[0], other));
                let all = orbit.into_iter().map(|square| Lines::through(n, piece, square));
                own.orbits[column as usize] = all.fold(Lines::default(), |all, one| all.with(&one));
                own.allowed |= u64::from(is_open && is_safe) << column;
            }
            // A reflection pairs the solutions off, so the first row tried keeps to its left half.
            own.allowed &= if is_halved && row == half - 1 { whole_row(half) } else { u64::MAX };
        }
        Self { n, turn, piece, upper_rows: whole_row(half), open, is_halved, rows }
    }

    /// Those of a quarter turn, folded.
    pub(super) fn folded(board: &Board) -> Self {
        let mut orbits = Self::new(board, Turn::Quarter, false);
        for row in &mut orbits.rows {
            row.doubled = row.allowed & mirrored(row.allowed, orbits.n) & orbits.upper_rows;
            row.allowed &= !mirrored(row.doubled, orbits.n);
        }
        orbits
    }

    pub(super) fn plan(self, name: &str) -> Result<TreeSearch<Self>> {
        TreeSearch::split(name, self, None, &Context::default())
    }

    /// The solutions that each completion of a node stands for: none, if the centre is needed and not allowed.
    fn weight(&self, node: &Node) -> u128 {
        let half = self.n / 2;
        let fits = self.n.is_multiple_of(2) || self.open[half as usize] >> half & 1 == 1;
        u128::from(fits) << (u32::from(self.is_halved) + node.doubled.count_ones())
    }

    /// The completions of `taken`, from lists of squares.
    fn completions_plainly(&self, taken: &Node, context: &Context) -> Result<u128> {
        let rows: Vec<u32> =
            (0..self.n / 2).rev().filter(|row| taken.lines.rows >> row & 1 == 0).collect();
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

    /// The most central empty row, unless the board is full.
    #[inline(always)]
    fn next_row(&self, rows: u64) -> Option<u32> {
        (self.upper_rows & !rows).checked_ilog2()
    }

    /// The allowed columns of a row that share no line with those taken.
    #[inline(always)]
    fn unattacked<D: Diagonals>(&self, taken: &Lines<D>, row: u32) -> u64 {
        // The row is in the upper half.
        let diagonals =
            taken.rising >> (row % 64) | taken.falling >> (self.n.wrapping_sub(row + 1) % 64);
        self.rows[row as usize].allowed & !(taken.columns | diagonals.low())
    }

    /// The ways to fill a row.
    #[inline(always)]
    fn children(&self, taken: Node, row: u32) -> impl Iterator<Item = Node> {
        let (n, mut safe) = (self.n, self.unattacked(&taken.lines, row));
        for (down, across) in [(-2, 1), (-1, 2), (1, 2), (2, 1)]
            .into_iter()
            .filter(|_| self.piece == Piece::Superqueen)
        {
            let queen =
                taken.column(n, row.wrapping_add_signed(down)).map_or(0, |column| 1 << column);
            safe &= !(queen << across | queen >> across);
        }
        let own = &self.rows[row as usize];
        members(safe).map(move |column| {
            let mut child = Node {
                lines: taken.lines.with(&own.orbits[column as usize]),
                doubled: taken.doubled | ((own.doubled >> column & 1) as u32) << row,
                ..taken
            };
            self.put(&mut child, (row, column));
            child
        })
    }

    /// Notes the columns of the orbit of a square.
    #[inline(always)]
    fn put(&self, node: &mut Node, square: Square) {
        for (row, column) in self.turn.orbit(self.n, square).filter(|&(row, _)| row < self.n / 2) {
            node.upper[row as usize] = column as u8;
        }
    }

    /// Shows `visit` each solution in lexicographic order, and whether it should not wait for the next.
    pub(super) fn list(
        &self,
        context: &Context,
        mut visit: impl FnMut(&[u32], bool) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut pending = Vec::from_iter(Some(self.root()).filter(|root| self.weight(root) > 0));
        while let Some(taken) = pending.pop() {
            let (before, empty) = (pending.len(), self.upper_rows & !taken.lines.rows);
            if empty.count_ones() > 3 {
                context.poll()?;
            }
            if empty != 0 {
                pending.extend(self.children(taken, empty.trailing_zeros()));
                pending[before..].reverse();
            } else if visit(&taken.columns(self.n), true)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The solutions at and below a node.
    fn solutions(&self, taken: Node, context: &Context) -> Result<u128> {
        let Some(row) = self.next_row(taken.lines.rows) else { return Ok(self.weight(&taken)) };
        let orbits = (self.upper_rows & !taken.lines.rows).count_ones()
            >> u32::from(self.turn == Turn::Quarter);
        if orbits <= UNPOLLED_ORBITS && self.piece != Piece::Superqueen {
            let completions = match self.n <= NARROW {
                true => self.completions(Lines::<u64>::default().with(&taken.lines), row),
                false => self.completions(taken.lines, row),
            };
            return Ok(self.weight(&taken) * u128::from(completions));
        } else if orbits >= UNPOLLED_ORBITS {
            context.poll()?;
        }
        let mut found = 0;
        for child in self.children(taken, row) {
            found.accumulate(&self.solutions(child, context)?)?;
        }
        Ok(found)
    }

    /// The ways to fill a few orbits, from this row on, by lines alone. They are fewer than 2^28.
    fn completions<D: Diagonals>(&self, taken: Lines<D>, row: u32) -> u64 {
        let (own, mut found) = (&self.rows[row as usize], 0_u64);
        for column in members(self.unattacked(&taken, row)) {
            let child = taken.with(&own.orbits[column as usize % MAX_N as usize]);
            let below = match self.next_row(child.rows) {
                None => 1,
                Some(next) if self.unattacked(&child, next) == 0 => continue,
                Some(next) => self.completions(child, next),
            };
            found = found.wrapping_add(below << (own.doubled >> column & 1));
        }
        found
    }
}

impl Subtrees for Orbits {
    type Node = Node;
    type Tally = u128;
    type Scratch = ();

    /// The middle row of an odd board turns into itself, so its queen is on the centre.
    fn root(&self) -> Node {
        let centre =
            (self.n % 2 == 1).then(|| Lines::through(self.n, self.piece, (self.n / 2, self.n / 2)));
        Node { lines: centre.unwrap_or_default(), ..Node::default() }
    }

    fn scratch(&self) {}

    fn expand(
        &self,
        &taken: &Node,
        children: &mut Vec<Node>,
        (): &mut (),
        _: &Context,
    ) -> Result<Option<Work>> {
        let row = self.next_row(taken.lines.rows);
        Ok(row.map(|row| children.extend(self.children(taken, row))).map(|()| Work::new(1, 0)))
    }

    fn count(&self, &taken: &Node, (): &mut (), context: &Context) -> Result<u128> {
        if !context.is_second_route() || self.next_row(taken.lines.rows).is_none() {
            return self.solutions(taken, context);
        }
        // The mirror image of an orbit is an orbit.
        let (n, mut image) = (self.n, self.clone());
        for row in &mut image.rows {
            [row.allowed, row.doubled] =
                [row.allowed, row.doubled].map(|columns| mirrored(columns, n));
        }
        let [falling, rising] = [taken.lines.rising, taken.lines.falling]
            .map(|lines| lines.reverse_bits() >> (129 - 2 * n));
        let lines =
            Lines { columns: mirrored(taken.lines.columns, n), rising, falling, ..taken.lines };
        let upper = taken.upper.map(|column| n as u8 - 1 - column);
        image.solutions(Node { lines, upper, ..taken }, context)
    }

    fn count_plainly(&self, taken: &Node, context: &Context) -> Result<u128> {
        Ok(self.weight(taken) * self.completions_plainly(taken, context)?)
    }
}

impl Solving for Orbits {
    /// Each bit of the rank says whether to mirror an orbit, or the whole.
    fn solution(&self, leaf: &Node, rank: u128) -> Vec<u32> {
        let (n, mut node) = (self.n, *leaf);
        for (row, _) in members(leaf.doubled).zip(0..).filter(|(_, bit)| rank >> bit & 1 == 1) {
            self.put(&mut node, (row, n - 1 - u32::from(leaf.upper[row as usize])));
        }
        let is_mirrored = self.is_halved && rank == 1;
        node.columns(n)
            .into_iter()
            .map(|column| if is_mirrored { n - 1 - column } else { column })
            .collect()
    }

    fn mirrored_rows(&self, leaf: &Node) -> u64 {
        let rows =
            |row: u32| self.rows[row as usize].orbits[usize::from(leaf.upper[row as usize])].rows;
        if self.is_halved { u64::MAX } else { members(leaf.doubled).map(rows).sum() }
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
            [(Turn::Half, 10..22, &HALF_TURN[..]), (Turn::Quarter, 12..42, &QUARTER_TURN)]
        {
            sides.for_each(|n| assert_eq!(count(n, turn), counts[n as usize], "{turn:?} {n}"));
        }
    }

    #[test]
    fn folding_changes_no_count_by_either_route_whatever_is_blocked() {
        let mut random = crate::engine::Random::new(4);
        for (n, piece) in [0, 1, 4, 5, 12, 13, 17, 20, 25, 29]
            .into_iter()
            .flat_map(|n| [Piece::Queen, Piece::Toroidal].map(|piece| (n, piece)))
        {
            let mut board = Board::new(n).piece(piece);
            for _ in 0..n / 4 {
                let runner = Runner::new().threads(1).second_route(random.below(2) == 1);
                let [folded, whole] =
                    [Orbits::folded(&board), Orbits::new(&board, Turn::Quarter, false)]
                        .map(|orbits| runner.run(&orbits.plan("any").unwrap()).unwrap().answer);
                assert_eq!(folded, whole, "{board:?}");
                board = board
                    .block(random.below(n.into()) as u32, random.below(n.into()) as u32)
                    .unwrap();
            }
        }
    }

    #[test]
    fn subtrees_of_the_widest_boards_have_their_plain_counts_by_both_routes() {
        let runner = Runner::new().second_route(true);
        let contexts = [Context::default(), runner.context().unwrap()];
        for (n, turn, piece) in [
            (64, Turn::Quarter, Piece::Queen),
            (61, Turn::Quarter, Piece::Toroidal),
            (57, Turn::Quarter, Piece::Superqueen),
            (64, Turn::Half, Piece::Queen),
            (33, Turn::Half, Piece::Superqueen),
        ] {
            let board = Board::new(n).piece(piece).invariant(turn);
            let is_folded = turn == Turn::Quarter && piece != Piece::Superqueen;
            let orbits =
                if is_folded { Orbits::folded(&board) } else { Orbits::new(&board, turn, false) };
            let columns = crate::queens::solve(&board, &runner).unwrap().unwrap();
            let mut node = orbits.root();
            while (orbits.upper_rows & !node.lines.rows).count_ones()
                > if turn == Turn::Half { 10 } else { 18 }
            {
                let row = orbits.next_row(node.lines.rows).unwrap();
                let wanted = [columns[row as usize], n - 1 - columns[row as usize]];
                let is_wanted = |child: &Node| {
                    wanted[..1 + usize::from(is_folded)].contains(&child.column(n, row).unwrap())
                };
                node = orbits.children(node, row).find(is_wanted).unwrap();
            }
            let expected = orbits.count_plainly(&node, &contexts[0]).unwrap();
            assert!(expected > 0);
            for context in &contexts {
                assert_eq!(orbits.count(&node, &mut (), context).unwrap(), expected, "{board:?}");
            }
        }
    }

    #[test]
    fn the_largest_board_can_be_stopped_and_the_next_is_refused() {
        for turn in [Turn::Half, Turn::Quarter] {
            let search = plan(&64.into(), turn, true).unwrap();
            let stopped = Runner::new().time_limit(Duration::from_millis(50)).run(&search);
            assert!(matches!(stopped, Err(crate::Error::TimeLimit(_))), "{stopped:?}");
            assert!(matches!(plan(&65.into(), turn, true), Err(crate::Error::Invalid(_))));
        }
    }
}
