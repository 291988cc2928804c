//! One tour of any board, in time proportional to its squares.
//!
//! The board is cut into a *core* of at most 11 by 12 squares, which holds the start, and *strips*
//! of bounded size. A complete search covers each with a path (`block`). Each strip's path then
//! replaces one move of its neighbour (`links`). Only finitely many blocks can occur and a test
//! solves them all, so the construction succeeds at every size. Extending tours by strips goes back
//! to Euler, and is how Schwenk proved his theorem.

mod block;
mod links;
mod search;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::region::require_size;
use super::theory::{Obstacle, obstacle};
use super::{Board, Region, Square, Tours};
use crate::engine::Context;
use crate::{Error, Result};
use block::Block;
use links::{Links, Point};

/// One tour of the board, square by square, or the reason why there is none.
///
/// The same question always gets the same tour. [`Tours::Open`] and [`Tours::Closed`] start at
/// `(0, 0)`; rotate a closed tour to begin elsewhere. A tour that need not be closed may be.
///
/// ```
/// use everyway::knight::{Board, Obstacle, Tours, solve};
///
/// let board = Board::new(99, 101)?;
/// assert_eq!(solve(board, Tours::From((40, 2)))?.map(|tour| tour.len()), Ok(9999));
/// assert_eq!(solve(board, Tours::Closed)?, Err(Obstacle::OddLoop));
/// # Ok::<(), everyway::Error>(())
/// ```
///
/// # Errors
/// If a given end is off the board or blocked, or the board has more than 25 million squares. With holes,
/// or with both ends given, the tour is searched for, and the most is 128 squares besides the holes.
pub fn solve(
    board: impl Into<Region>,
    tours: Tours,
) -> Result<std::result::Result<Vec<Square>, Obstacle>> {
    solve_within(&board.into(), tours, &Context::default())
}

/// The same, for as long as `context` allows.
pub(super) fn solve_within(
    region: &Region,
    tours: Tours,
    context: &Context,
) -> Result<std::result::Result<Vec<Square>, Obstacle>> {
    context.poll()?;
    region.require(tours)?;
    if let Some(obstacle) = obstacle(region, tours) {
        return Ok(Err(obstacle));
    }
    if !region.is_whole() || tours.ends().count() == 2 {
        return Ok(super::search::any_tour(region, tours, context)?.ok_or(Obstacle::Exhausted));
    }
    let (board, start) = (region.board(), tours.ends().next().unwrap_or((0, 0)));
    require_size(region)?;
    let is_tall = board.rows() > board.columns();
    let turn = |(row, column): Square| if is_tall { (column, row) } else { (row, column) };
    let (rows, columns) = turn((board.rows(), board.columns()));
    let mut tour = build(Board::new(rows, columns)?, turn(start), context)?;
    tour.iter_mut().for_each(|square| *square = turn(*square));
    if tours.end().is_some() {
        tour.reverse();
    }
    Ok(Ok(tour))
}

/// How one side of the board is cut.
#[derive(Clone, Copy)]
struct Rule {
    /// The depth of a strip. It is even, so that the core keeps the board's colours.
    depth: u32,
    /// The shortest core that has a tour from every start that a longer board has one from.
    shortest: u32,
    /// The lines that must lie between the start and a cut.
    margin: u32,
}

impl Rule {
    const WIDE: Self = Self { depth: 6, shortest: 5, margin: 0 };

    /// The rule for the long side of a board with this short side.
    fn for_width(width: u32) -> Self {
        match width {
            3 => Self { depth: 4, shortest: 9, margin: 0 },
            // A strip needs both corners of its side, so the start must not be one.
            4 => Self { depth: 4, shortest: 6, margin: 1 },
            _ => Self::WIDE,
        }
    }

    /// Takes as many strips from both ends of a side as the start allows.
    fn cut(self, length: u32, start: u32) -> Cut {
        let room = length.saturating_sub(self.shortest) / self.depth;
        let strips_in = |lines: u32| lines.saturating_sub(self.margin) / self.depth;
        let before = strips_in(start).min(room);
        let after = strips_in(length - 1 - start).min(room - before);
        Cut { before, after, core: length - (before + after) * self.depth, depth: self.depth }
    }
}

/// A side of the board as strips, the core's lines, and more strips.
#[derive(Clone, Copy)]
struct Cut {
    before: u32,
    core: u32,
    after: u32,
    depth: u32,
}

impl Cut {
    /// The core's first line.
    fn offset(self) -> u32 {
        self.before * self.depth
    }

    /// Each strip's line nearest the core and its direction away from it, nearer strips first.
    fn strips(self) -> impl Iterator<Item = (i32, i32)> {
        let (first, depth) = (self.offset() as i32, self.depth as i32);
        let before = (0..self.before as i32).map(move |index| (first - 1 - index * depth, -1));
        let end = first + self.core as i32;
        before.chain((0..self.after as i32).map(move |index| (end + index * depth, 1)))
    }

    /// The first line and the length of every part, the core included.
    fn parts(self) -> impl Iterator<Item = (i32, u32)> {
        let first = move |(near, away): (i32, i32)| near.min(near + away * (self.depth as i32 - 1));
        let strips = self.strips().map(move |strip| (first(strip), self.depth));
        strips.chain([(self.offset() as i32, self.core)])
    }
}

/// A tour from `start`, closed if possible, of a board that has one and is no taller than wide.
fn build(board: Board, start: Square, context: &Context) -> Result<Vec<Square>> {
    let is_closed = obstacle(&board.into(), Tours::Closed).is_none();
    // A loop passes every start, so its core can lie anywhere.
    let anchor = if is_closed { (0, 0) } else { start };
    let rows = Rule::WIDE.cut(board.rows(), anchor.0);
    let columns = Rule::for_width(board.rows()).cut(board.columns(), anchor.1);
    let (top, left) = (rows.offset(), columns.offset());
    let size = (rows.core, columns.core);
    let core = if is_closed {
        Block::Loop { size }
    } else {
        let is_extended = size != (board.rows(), board.columns());
        Block::Path { size, start: (start.0 - top, start.1 - left), is_extended }
    };

    let mut builder = Builder { links: Links::new(board), strips: HashMap::new() };
    let path = core.solve()?;
    let closing = path.first().filter(|_| is_closed);
    let origin = (top as i32, left as i32);
    builder.links.add(path.iter().chain(closing).map(|at| (origin.0 + at.0, origin.1 + at.1)));
    for (near, away) in columns.strips() {
        builder.attach(rows.core, |(along, deep)| (origin.0 + along, near + away * deep))?;
    }
    for (near, away) in rows.strips() {
        context.poll()?;
        for (first, width) in columns.parts() {
            builder.attach(width, |(along, deep)| (near + away * deep, first + along))?;
        }
    }
    let tour = builder.links.walk(start);
    if tour.len() as u64 != board.squares() {
        return Err(Error::Inconsistent(format!("the tour of the {board} board misses squares")));
    }
    Ok(tour)
}

/// A tour that grows strip by strip.
struct Builder {
    links: Links,
    /// The path through a strip of each width met so far.
    strips: HashMap<u32, Vec<Point>>,
}

impl Builder {
    /// Leads the tour through a strip whose neighbour it already covers.
    ///
    /// `place` takes a distance along their common side and a depth into the strip to the board.
    /// The neighbour, at negative depths, gives up the move from its corner (0, -1) to (2, -2).
    /// A corner has only two moves, one for each of its sides, so that move is in the tour unless
    /// the tour ends there; and then the mirror image serves.
    fn attach(&mut self, width: u32, place: impl Fn(Point) -> Point) -> Result<()> {
        let path = match self.strips.entry(width) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown
                .insert(Block::Strip { size: (width, Rule::for_width(width).depth) }.solve()?),
        };
        // With a width of 4 the path covers half of the strip, and its mirror image the rest.
        let mut missing = if width == 4 { 2 } else { 1 };
        for (first, step) in [(0, 1), (width as i32 - 1, -1)] {
            let place = |(along, deep): Point| place((first + step * along, deep));
            let (corner, inner) = ((0, -1), (2, -2));
            if missing > 0 && self.links.remove(place(corner), place(inner)) {
                let detour = [corner].into_iter().chain(path.iter().copied()).chain([inner]);
                self.links.add(detour.map(place));
                missing -= 1;
            }
        }
        Ok(())
    }
}
