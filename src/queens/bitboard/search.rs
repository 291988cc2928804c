//! The one backtracking search: a queen a row, from the top, columns in increasing order.
//!
//! Whether a placement is a dead end is close to a coin toss, so a recursive search spends most of
//! its time on mispredicted branches. This one keeps its own stack and chooses between going down
//! and going back with conditional moves.
//!
//! ```text
//! while untried: queen = its lowest bit; push (placement, the rest), and keep that if any is left
//!     child = placement with queen; safe = child's unattacked squares & allowed[row]
//!     (placement, untried) = (child, safe) if any is safe, else pop
//! ```

use std::hint::select_unpredictable;

use crate::engine::fault;
use crate::queens::Piece;

/// The widest board whose rows fit a word.
pub(crate) const MAX_WIDTH: usize = 64;

/// Entries in a table indexed by row or stack height. A byte cannot index past it, so the inner
/// loop has no bounds checks.
const TABLE: usize = 256;

/// The lowest `n` bits: one whole row.
pub(crate) fn whole_row(n: u32) -> u64 {
    u64::MAX.checked_shr(u64::BITS - n).unwrap_or(0)
}

/// Queens on the first rows, as the next row sees them. Bit c stands for column c.
///
/// ```text
/// column      0 1 2 3 4     after a queen on column 1 of row 0
/// free        1 0 1 1 1
/// rightward   0 0 1 0 0     moves one column up with each row
/// leftward    1 0 0 0 0     moves one column down
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Placement {
    /// The columns without a queen.
    free: u64,
    /// The squares attacked along diagonals that run towards higher columns.
    rightward: u64,
    /// The squares attacked along diagonals that run towards lower columns.
    leftward: u64,
    /// The number of queens, which is also the next row. It is a whole word because x86 has no
    /// conditional move of a byte, and the compiler would branch instead.
    pub(crate) row: usize,
}

/// The first `n` bits of `line`, in reverse.
pub(crate) fn mirrored(line: u64, n: u32) -> u64 {
    line.reverse_bits().checked_shr(u64::BITS - n).unwrap_or(0)
}

impl Placement {
    /// The same queens in a mirror, on a board of side `n`.
    pub(crate) fn mirrored(self, n: u32) -> Self {
        let [free, rightward, leftward] =
            [self.free, self.leftward, self.rightward].map(|line| mirrored(line, n));
        Self { free, rightward, leftward, row: self.row }
    }

    /// The empty board of side `n`, at most [`MAX_WIDTH`].
    pub(crate) fn empty(n: u32) -> Self {
        Self { free: whole_row(n), ..Self::default() }
    }

    /// Whether every row has its queen.
    #[inline(always)]
    pub(crate) fn is_complete(self) -> bool {
        self.free == 0
    }

    /// The squares of the next row that no queen attacks.
    #[inline(always)]
    pub(crate) fn unattacked(self) -> u64 {
        self.free & !(self.rightward | self.leftward)
    }

    /// The same for the row that is `rows` beyond the next.
    pub(crate) fn unattacked_ahead(self, rows: u32) -> u64 {
        self.free & !(self.rightward << rows | self.leftward >> rows)
    }

    /// Adds `queen`, one unattacked square of the next row.
    #[inline(always)]
    pub(crate) fn with(self, queen: u64) -> Self {
        Self {
            free: self.free ^ queen,
            rightward: (self.rightward | queen) << 1,
            leftward: (self.leftward | queen) >> 1,
            // At most 64 queens.
            row: self.row.wrapping_add(1),
        }
    }
}

/// How a piece's attacks go down a board. Other pieces than the queen take a side of up to 32.
///
/// Superqueens have their diagonals in the upper halves of a [`Placement`]'s words. In the lower ones,
/// `rightward` has all that they attack in the next row, and `leftward` the last of them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reach {
    pub piece: Piece,
    pub n: u32,
}

impl Reach {
    /// [`Placement::with`], for this piece. With no `queen` it only moves on a row.
    #[inline(always)]
    pub(crate) fn with(self, placement: Placement, queen: u64) -> Placement {
        let Placement { rightward, leftward, .. } = placement;
        let plain = placement.with(queen);
        let (rightward, leftward) = match self.piece {
            Piece::Queen => return plain,
            Piece::Toroidal => {
                let last = self.n.wrapping_sub(1) % 64;
                let wrapped =
                    plain.rightward & (2_u64 << last).wrapping_sub(1) | (rightward | queen) >> last;
                (wrapped, plain.leftward | ((leftward | queen) & 1) << last)
            }
            Piece::Superqueen => {
                let queen = queen as u32;
                let before = leftward as u32;
                let (right, left) = (
                    ((rightward >> 32) as u32 | queen) << 1,
                    ((leftward >> 32) as u32 | queen) >> 1,
                );
                let attacked = right | left | queen << 2 | queen >> 2 | before << 1 | before >> 1;
                (
                    u64::from(right) << 32 | u64::from(attacked),
                    u64::from(left) << 32 | u64::from(queen),
                )
            }
        };
        Placement { rightward, leftward, ..plain }
    }

    /// [`Placement::mirrored`], for this piece.
    pub(crate) fn mirrored(self, placement: Placement) -> Placement {
        let Placement { rightward, leftward, .. } = placement;
        let plain = placement.mirrored(self.n);
        if self.piece != Piece::Superqueen {
            return plain;
        }
        let word =
            |upper: u64, lower: u64| mirrored(upper >> 32, self.n) << 32 | mirrored(lower, self.n);
        Placement {
            rightward: word(leftward, rightward),
            leftward: word(rightward, leftward),
            ..plain
        }
    }
}

/// Watches a [`Search`]. Methods that are left empty cost nothing.
pub(crate) trait Observer {
    /// The search reaches an incomplete placement and will try the squares `safe` of its next row.
    /// The row's other squares are attacked or not allowed.
    #[inline(always)]
    fn expand(&mut self, _placement: Placement, _safe: u64) {}

    /// A queen goes on `row` and `column`, once any on that row and below have been taken back.
    #[inline(always)]
    fn place(&mut self, _row: usize, _column: u32) {}

    /// The queens now on the board are a solution.
    #[inline(always)]
    fn solution(&mut self) {}
}

impl Observer for () {}

/// A placement and the squares of its next row that are still to be tried.
#[derive(Clone, Copy, Default)]
struct Frame {
    placement: Placement,
    untried: u64,
}

/// A search that can be paused. It meets solutions in lexicographic order.
pub(crate) struct Search {
    allowed: [u64; TABLE],
    /// Entries `1..=height` are the placements to return to, each with a square untried. Entry 0
    /// has none, and ends the search.
    stack: [Frame; TABLE],
    height: u8,
    reach: Reach,
}

impl Search {
    /// A search with nothing to do yet.
    pub(crate) fn new(reach: Reach) -> Self {
        Self { allowed: [0; TABLE], stack: [Frame::default(); TABLE], height: 0, reach }
    }

    /// Starts again below `from`, with the queen of row r kept to the r-th mask of `allowed`.
    /// Returns 1 if `from` is itself a solution, and otherwise 0.
    pub(crate) fn start(
        &mut self,
        from: Placement,
        allowed: impl IntoIterator<Item = u64>,
        observer: &mut impl Observer,
    ) -> u32 {
        for (slot, mask) in self.allowed[..MAX_WIDTH].iter_mut().zip(allowed) {
            *slot = mask;
        }
        let untried = self.arrive(from, observer);
        self.stack[1] = Frame { placement: from, untried };
        self.height = u8::from(untried != 0);
        u32::from(from.is_complete())
    }

    /// Whether everything below the start has been visited.
    pub(crate) fn is_finished(&self) -> bool {
        self.height == 0
    }

    /// Places at most `steps` more queens, and returns the number of solutions met.
    pub(crate) fn advance(&mut self, steps: u32, observer: &mut impl Observer) -> u32 {
        // Each piece gets a loop of its own.
        let n = self.reach.n;
        match self.reach.piece {
            Piece::Queen => self.advance_by(steps, observer, Placement::with),
            Piece::Toroidal => self.advance_by(steps, observer, |from, queen| {
                Reach { piece: Piece::Toroidal, n }.with(from, queen)
            }),
            Piece::Superqueen => self.advance_by(steps, observer, |from, queen| {
                Reach { piece: Piece::Superqueen, n }.with(from, queen)
            }),
        }
    }

    #[inline(never)]
    fn advance_by(
        &mut self,
        steps: u32,
        observer: &mut impl Observer,
        with: impl Fn(Placement, u64) -> Placement,
    ) -> u32 {
        // Nothing wraps: a step finds at most one solution, and the stack holds at most one frame
        // a row. The height passes below 0 only when entry 0 is taken, and is restored at the end.
        let mut found = 0_u32;
        let Frame { mut placement, mut untried } = self.stack[usize::from(self.height)];
        let mut height = self.height.wrapping_sub(1);
        for _ in 0..steps {
            if untried == 0 {
                break;
            }
            let queen = untried & untried.wrapping_neg();
            let rest = untried ^ queen;
            // The frame is always written, and kept only if it has a square left.
            self.stack[usize::from(height.wrapping_add(1))] = Frame { placement, untried: rest };
            height = height.wrapping_add(u8::from(rest != 0));

            observer.place(placement.row, queen.trailing_zeros());
            let child = with(placement, queen);
            let safe = self.arrive(child, observer);
            let is_found =
                child.is_complete() && !fault::strikes(child.rightward ^ child.leftward << 32);
            found = found.wrapping_add(u32::from(is_found));

            let dead_end = safe == 0;
            let back = self.stack[usize::from(height)];
            placement = Placement {
                free: select_unpredictable(dead_end, back.placement.free, child.free),
                rightward: select_unpredictable(
                    dead_end,
                    back.placement.rightward,
                    child.rightward,
                ),
                leftward: select_unpredictable(dead_end, back.placement.leftward, child.leftward),
                row: select_unpredictable(dead_end, back.placement.row, child.row),
            };
            untried = select_unpredictable(dead_end, back.untried, safe);
            height = height.wrapping_sub(u8::from(dead_end));
        }
        self.height = height.wrapping_add(1);
        self.stack[usize::from(self.height)] = Frame { placement, untried };
        found
    }

    /// Reports `placement`, and returns the squares to try in its next row.
    #[inline(always)]
    fn arrive(&self, placement: Placement, observer: &mut impl Observer) -> u64 {
        let safe = placement.unattacked() & self.allowed[placement.row % TABLE];
        if placement.is_complete() {
            observer.solution();
        } else {
            observer.expand(placement, safe);
        }
        safe
    }
}
