//! The states worth giving to a solver: reachable, one of each class, and free of conflicts.
//!
//! Without spin the turns reach all 9! arrangements. With spin, a turn moves four boxes each to a
//! position of the other colour (as on a chessboard) and adds a quarter turn to each. So a box's
//! orientation is odd exactly if it stands on the other colour from where it began, and the
//! orientations add up to a multiple of 4. That leaves 9! * 2^8 states, and the turns reach them all.
//!
//! Swapping bands or stacks keeps a grid's number of solutions. Without spin that makes classes of
//! 36 states. With spin, only swaps of the two outer bands or stacks keep the colours: classes of 4.

use std::ops::ControlFlow;

use super::puzzle::{Puzzle, Tiles};
use super::turns::{State, TILES, Tile};
use crate::bits::indices;
use crate::{Result, Symmetry};

/// A set of tiles, a bit for each.
type TileSet = u64;

/// The nine tiles that have made no quarter turn.
const UPRIGHT: TileSet = 0x1_1111_1111;

/// Orders of three bands, or of three stacks. The first two keep the middle one.
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [2, 1, 0], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1]];

/// The swaps of bands and stacks that a search takes as known.
#[derive(Clone, Copy)]
pub(super) struct Swaps {
    band_orders: usize,
    stack_orders: usize,
    /// For each position, an earlier one whose label must be less. One member of a class obeys this.
    greater_than: [Option<u8>; 9],
}

impl Swaps {
    pub fn new(symmetry: Symmetry, spin: bool) -> Self {
        let (band_orders, stack_orders, rising): (_, _, &[(u8, usize)]) = match symmetry {
            Symmetry::None => (1, 1, &[]),
            Symmetry::Mirror => (1, 2, &[(0, 2)]),
            Symmetry::Full if spin => (2, 2, &[(0, 2), (0, 6), (0, 8)]),
            Symmetry::Full => {
                (6, 6, &[(0, 1), (1, 2), (0, 3), (0, 4), (0, 5), (3, 6), (0, 7), (0, 8)])
            }
        };
        let mut greater_than = [None; 9];
        for &(earlier, position) in rising {
            greater_than[position] = Some(earlier);
        }
        Self { band_orders, stack_orders, greater_than }
    }

    /// The number of states that each candidate stands for.
    pub fn class_size(self) -> usize {
        self.band_orders * self.stack_orders
    }

    /// The states that `state` stands for.
    pub fn members(self, state: State) -> impl Iterator<Item = State> {
        ORDERS[..self.band_orders].iter().flat_map(move |bands| {
            ORDERS[..self.stack_orders].iter().map(move |stacks| {
                State(std::array::from_fn(|at| state.0[bands[at / 3] * 3 + stacks[at % 3]]))
            })
        })
    }
}

/// The tiles at the first few positions.
#[derive(Clone, Copy)]
pub(super) struct Prefix {
    state: State,
    length: u8,
}

impl Prefix {
    pub const EMPTY: Self = Self { state: State::START, length: 0 };

    pub fn is_empty(self) -> bool {
        self.length == 0
    }
}

/// Backtracking over the positions, in row-major order.
pub(super) struct Candidates {
    pub tiles: Tiles,
    pub swaps: Swaps,
    spin: bool,
    /// For each position, the tiles that can come to stand there.
    possible: [TileSet; 9],
    /// For each tile, the tiles of other boxes that may share its band.
    beside: [TileSet; TILES],
    /// The same for its stack.
    below: [TileSet; TILES],
}

impl Candidates {
    /// With `filter`, states in which two clues clash are left out.
    pub fn new(puzzle: &Puzzle, spin: bool, symmetry: Symmetry, filter: bool) -> Self {
        let tiles = Tiles::new(puzzle, spin);
        let in_play = if spin { UPRIGHT * 15 } else { UPRIGHT };
        let mut possible = [UPRIGHT; 9];
        if spin {
            let colour = |tile: usize| (tile / 4 + tile) % 2;
            let odd = indices(in_play).fold(0, |set, tile| set | (colour(tile) as u64) << tile);
            possible = std::array::from_fn(|at| if at % 2 == 1 { odd } else { in_play & !odd });
        }
        // Ten bits for each of the three rows, or columns: the digits that it holds.
        let (mut rows, mut columns) = ([0_u32; TILES], [0_u32; TILES]);
        for tile in indices(if filter { in_play } else { 0 }) {
            for (cell, digit) in tiles.0[tile].into_iter().enumerate() {
                let bit = (1 << digit) & !1;
                rows[tile] |= bit << (cell / 3 * 10);
                columns[tile] |= bit << (cell % 3 * 10);
            }
        }
        let (mut beside, mut below) = ([0; TILES], [0; TILES]);
        for tile in indices(in_play) {
            for other in indices(in_play & !same_box(tile)) {
                beside[tile] |= u64::from(rows[tile] & rows[other] == 0) << other;
                below[tile] |= u64::from(columns[tile] & columns[other] == 0) << other;
            }
        }
        if filter && puzzle.repeats().next().is_some() {
            possible = [0; 9];
        }
        let swaps = Swaps::new(symmetry, spin);
        if swaps.class_size() == 36 {
            // The least label of all is 0.
            possible[0] &= 1;
        }
        Self { tiles, swaps, spin, possible, beside, below }
    }

    /// Whether no two boxes of `state` are known to conflict.
    pub fn admits(&self, state: State) -> bool {
        (1..9).all(|at| self.fitting(&state, at) >> state.0[at] & 1 == 1)
    }

    /// The tiles that fit those before `position` in its band and its stack.
    #[inline(always)]
    fn fitting(&self, state: &State, position: usize) -> TileSet {
        let mut set = self.possible[position];
        for steps in 1..=position % 3 {
            set &= self.beside[usize::from(state.0[position - steps])];
        }
        for steps in 1..=position / 3 {
            set &= self.below[usize::from(state.0[position - 3 * steps])];
        }
        set
    }

    /// Cuts the candidates into pieces, in their order. Without spin each is a piece of its own.
    pub fn pieces(&self) -> Vec<Prefix> {
        let (length, mut pieces) = (if self.spin { 4 } else { 9 }, Vec::new());
        let _ = self.extend::<()>(&mut { State::START }, 0, 0, length, &mut |state| {
            pieces.push(Prefix { state, length: length as u8 });
            ControlFlow::Continue(())
        });
        pieces
    }

    /// Visits the candidates that begin with `prefix`, in lexicographic order.
    pub fn each<B>(
        &self,
        Prefix { mut state, length }: Prefix,
        mut visit: impl FnMut(State) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let length = usize::from(length);
        let used = state.0[..length].iter().fold(0, |used, &tile| used | same_box(tile.into()));
        self.extend(&mut state, length, used, 9, &mut visit)
    }

    /// The same, up to the first error.
    pub fn try_each(
        &self,
        prefix: Prefix,
        mut visit: impl FnMut(State) -> Result<()>,
    ) -> Result<()> {
        let step = |state| visit(state).map_or_else(ControlFlow::Break, ControlFlow::Continue);
        self.each(prefix, step).break_value().map_or(Ok(()), Err)
    }

    fn extend<B>(
        &self,
        state: &mut State,
        position: usize,
        used: TileSet,
        length: usize,
        visit: &mut impl FnMut(State) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if position == length {
            return visit(*state);
        }
        let mut choices = self.fitting(state, position) & !used;
        if let Some(earlier) = self.swaps.greater_than[position] {
            choices &= !0 << (state.0[usize::from(earlier)] | 3);
        }
        if position == 8 && self.spin {
            let quarters: u8 = state.orientations()[..8].iter().sum();
            choices &= UPRIGHT << (quarters.wrapping_neg() % 4);
        }
        for tile in indices(choices) {
            state.0[position] = tile as Tile;
            self.extend(state, position + 1, used | same_box(tile), length, visit)?;
        }
        ControlFlow::Continue(())
    }
}

/// The four orientations of a tile's box.
fn same_box(tile: usize) -> TileSet {
    15 << (tile & !3)
}
