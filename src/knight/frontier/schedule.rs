//! What each half of the board chooses, step by step, and how the two halves' patterns meet.
//!
//! A *slot* is a square, counted from the next one to be retired, or else the hub. A pattern has two
//! bits for each slot: its degree so far.

use crate::Symmetry;
use crate::knight::{Board, Square, Tours};

pub(super) const HUB: u32 = 20;

/// The low bit of every slot.
const ONES: u64 = 0x5555_5555_5555_5555;

/// The slots that are squares.
pub(super) const SQUARES: u64 = (1 << (2 * HUB)) - 1;

/// The slots of degree 1, at their low bits.
#[inline(always)]
pub(super) fn path_ends(pattern: u64) -> u64 {
    pattern & ONES
}

/// The board, turned so that its rows are short.
#[derive(Clone, Copy)]
pub(super) struct Strip {
    pub width: u32,
    pub length: u32,
    is_turned: bool,
}

impl Strip {
    pub fn new(board: Board) -> Self {
        let (rows, columns) = (board.rows(), board.columns());
        Self { width: rows.min(columns), length: rows.max(columns), is_turned: columns > rows }
    }

    pub fn squares(self) -> usize {
        self.width as usize * self.length as usize
    }

    /// A square of the board, reflected into the near half and to the left of the middle.
    pub fn folded(self, (row, column): Square) -> Square {
        let (row, column) = if self.is_turned { (column, row) } else { (row, column) };
        (row.min(self.length - 1 - row), column.min(self.width - 1 - column))
    }

    /// The square that stands for all those with as many tours as this square of the board.
    pub fn kind_of_start(self, square: Square) -> Square {
        let (row, column) = self.folded(square);
        if self.width == self.length { (row.min(column), row.max(column)) } else { (row, column) }
    }

    /// Those that may have any tour, in order. A board that is too large has none.
    pub fn kinds_of_start(self) -> Vec<Square> {
        let (rows, columns) =
            (self.length.min(super::MAX_LENGTH), self.width.min(super::MAX_WIDTH));
        let row = |row| (0..columns.div_ceil(2)).map(move |column| (row, column));
        let mut kinds: Vec<Square> = (0..rows.div_ceil(2)).flat_map(row).collect();
        kinds.retain(|&(row, column)| {
            (self.width < self.length || row <= column) && self.may_end(None, (row, column))
        });
        kinds
    }

    /// A mark is on a square and on its mirror image, which may be the same square.
    pub fn marked_squares(self, (_, column): Square) -> u32 {
        if 2 * column + 1 == self.width { 1 } else { 2 }
    }

    /// Whether colour lets a tour end on `square`. Colours alternate, so on an odd board both ends
    /// have the corners' colour, and on an even board they differ.
    fn may_end(self, start: Option<Square>, square: Square) -> bool {
        let colour = |(row, column): Square| (row + column) % 2;
        let allowed = if self.width % 2 == 1 && self.length % 2 == 1 {
            colour(square) == 0
        } else {
            start.is_none_or(|start| colour(start) != colour(square))
        };
        allowed && start != Some(square)
    }
}

/// One way to take a step.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// What it adds to the pattern.
    added: u64,
    /// The slots that it connects. Two moves of an untouched square connect their other ends.
    pub link: Option<[u32; 2]>,
    /// The counter of the marked square that it connects to the hub.
    pub mark: Option<usize>,
}

impl Choice {
    const NOTHING: Self = Self { added: 0, link: None, mark: None };

    fn link(a: u32, b: u32, mark: Option<usize>) -> Self {
        Self { added: (1 << (2 * a)) + (1 << (2 * b)), link: Some([a, b]), mark }
    }
}

pub(super) struct Step {
    pub choices: Vec<Choice>,
    /// Whether slot 0 must reach degree 2 and then leaves, so that the other squares move down.
    pub retires: bool,
}

impl Step {
    /// The pattern that a choice leads to, if it is allowed.
    #[inline(always)]
    pub fn after(&self, pattern: u64, choice: &Choice) -> Option<u64> {
        let sum = pattern.wrapping_add(choice.added);
        if sum & sum >> 1 & ONES != 0 {
            return None;
        }
        if !self.retires {
            return Some(sum);
        }
        ((pattern & 3) + (choice.added & 3) == 2).then_some(sum & !SQUARES | (sum & SQUARES) >> 2)
    }

    /// The inverse of [`Step::after`].
    #[inline(always)]
    pub fn before(&self, pattern: u64, choice: &Choice) -> Option<u64> {
        let sum =
            if self.retires { pattern & !SQUARES | (pattern & SQUARES) << 2 | 2 } else { pattern };
        let touched = (sum | sum >> 1) & ONES;
        (choice.added & ONES & !touched == 0).then(|| sum.wrapping_sub(choice.added))
    }
}

pub(super) struct Schedule {
    pub width: u32,
    pub has_hub: bool,
    /// Counters in each state of the near half: one for its ways, and one for each mark.
    pub counters: usize,
    pub near: Vec<Step>,
    /// The far half, seen from its own end. `None` if it is just like the near half.
    pub far: Option<Vec<Step>>,
    /// Whether a meeting stands for its image in the long axis, and for that in the short axis.
    mirrors: bool,
    flips: bool,
}

impl Schedule {
    /// `None` if the board is too short to have two halves. It then has no loop, and no path of more
    /// than one square: 3x3 has a centre that no move reaches, and the others are smaller still.
    pub fn new(strip: Strip, tours: Tours, marks: &[Square], symmetry: Symmetry) -> Option<Self> {
        let Strip { width, length, .. } = strip;
        if length < 4 {
            return None;
        }
        let start = if let Tours::From(start) = tours { Some(strip.folded(start)) } else { None };
        let is_even = length % 2 == 0;
        let is_shared = is_even && start.is_none() && symmetry == Symmetry::Full;
        // Who chooses the move from a column of the near middle row to one of the far middle row?
        // The far half if it is the shorter. Otherwise the half whose square is nearer the edge.
        let is_near_move = |near: u32, far: u32| {
            let depth = |column: u32| column.min(width - 1 - column);
            let tie = is_shared && near < far;
            is_even && (depth(near) < depth(far) || (depth(near) == depth(far) && tie))
        };
        let has_hub = tours != Tours::Closed;
        let near = Half {
            width,
            rows: (length - 1) / 2,
            start,
            marks,
            may_end: &|square| has_hub && strip.may_end(start, square),
            owns: &is_near_move,
        };
        let far = Half {
            width,
            rows: (length - 2) / 2,
            start: None,
            marks: &[],
            may_end: &|(row, column)| (near.may_end)((length - 1 - row, column)),
            owns: &|own, other| !is_near_move(other, own),
        };
        let is_centred = start.is_none_or(|start| strip.marked_squares(start) == 1);
        Some(Self {
            width,
            has_hub,
            counters: 1 + marks.len(),
            near: near.steps(),
            far: (!is_shared).then(|| far.steps()),
            // A shared half of odd width takes one of two moves that are each other's mirror image.
            mirrors: symmetry != Symmetry::None && is_centred && !(is_shared && width % 2 == 1),
            flips: is_shared && marks.is_empty(),
        })
    }

    /// The pattern that the other half needs to complete this one.
    #[inline(always)]
    pub fn partner(&self, pattern: u64) -> u64 {
        let (bits, hub) = (2 * self.width, u64::from(self.has_hub) << (2 * HUB + 1));
        let lacking = (hub | ONES << 1 & ((1 << (2 * bits)) - 1)) - pattern;
        let row = (1 << bits) - 1;
        lacking & !SQUARES | (lacking & row) << bits | lacking >> bits & row
    }

    fn mirrored(&self, pattern: u64) -> u64 {
        let reversed = (pattern & SQUARES).reverse_bits() >> (64 - 4 * self.width);
        let squares = (reversed & ONES) << 1 | reversed >> 1 & ONES;
        let (bits, row) = (2 * self.width, (1 << (2 * self.width)) - 1);
        pattern & !SQUARES | (squares & row) << bits | squares >> bits
    }

    /// How many meetings that of this near pattern stands for: 0 if another stands for it.
    pub fn weight(&self, pattern: u64) -> u32 {
        let mirrored = if self.mirrors { self.mirrored(pattern) } else { pattern };
        let flip = |pattern| if self.flips { self.partner(pattern) } else { pattern };
        let images = [pattern, mirrored, flip(pattern), flip(mirrored)];
        if images.iter().any(|&image| image < pattern) {
            return 0;
        }
        4 / images.iter().filter(|&&image| image == pattern).count() as u32
    }
}

/// A half, with row 0 at its end of the board.
struct Half<'a> {
    width: u32,
    /// The rows that it retires. Its own middle row comes next, and then the other half's.
    rows: u32,
    start: Option<Square>,
    marks: &'a [Square],
    may_end: &'a dyn Fn(Square) -> bool,
    /// Whether it chooses the move from a column of its own middle row to one of the other's.
    owns: &'a dyn Fn(u32, u32) -> bool,
}

impl Half<'_> {
    fn steps(&self) -> Vec<Step> {
        let (width, mut steps) = (self.width, Vec::new());
        let optional = |choice| Step { choices: vec![Choice::NOTHING, choice], retires: false };
        for (row, column) in (0..=self.rows).flat_map(|row| (0..width).map(move |c| (row, c))) {
            let slot = if row < self.rows { 0 } else { column };
            if self.start == Some((row, column)) {
                steps.push(Step { choices: vec![Choice::link(slot, HUB, None)], retires: false });
            }
            let folded = (row, column.min(width - 1 - column));
            let mark = self.marks.iter().position(|&mark| mark == folded).map(|index| index + 1);
            let to_hub = (self.may_end)((row, column)).then(|| Choice::link(slot, HUB, mark));
            let beside = |distance| {
                let both = [column.checked_sub(distance), Some(column + distance)];
                both.into_iter().flatten().filter(move |&other| other < width)
            };
            if row < self.rows {
                let below = |down| beside(3 - down).map(move |other| down * width + other - column);
                let moves = below(1).chain(below(2)).map(|to| Choice::link(0, to, None));
                steps.push(retirement(&moves.chain(to_hub).collect::<Vec<_>>()));
            } else {
                let owned = beside(2).filter(|&other| (self.owns)(column, other));
                let moves = owned.map(|other| Choice::link(slot, width + other, None));
                steps.extend(moves.chain(to_hub).map(optional));
            }
        }
        steps
    }
}

/// The step in which slot 0 takes none, one or two of `moves`.
fn retirement(moves: &[Choice]) -> Step {
    let mut choices = vec![Choice::NOTHING];
    for (index, one) in moves.iter().enumerate() {
        choices.push(*one);
        choices.extend(moves[..index].iter().map(|other| Choice {
            added: one.added + other.added,
            link: one.link.zip(other.link).map(|(one, other)| [other[1], one[1]]),
            mark: one.mark.or(other.mark),
        }));
    }
    Step { choices, retires: true }
}
