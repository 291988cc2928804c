//! The turns, and the states that they lead to.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use crate::{Error, Result};

/// The positions that each turn moves, clockwise from the top left of its block.
const BLOCKS: [[usize; 4]; 4] = [[0, 1, 4, 3], [1, 2, 5, 4], [3, 4, 7, 6], [4, 5, 8, 7]];

/// A quarter turn of one of the four 2x2 blocks of boxes.
///
/// It is written as its block's number, with a `'` if it is anticlockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Turn(u8);

impl Turn {
    /// Every turn in the order that breaks ties: the clockwise ones, then the others.
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// The block that turns: 0 top left, 1 top right, 2 bottom left, 3 bottom right.
    pub fn block(self) -> usize {
        usize::from(self.0 % 4)
    }

    /// Whether the block turns clockwise.
    pub fn is_clockwise(self) -> bool {
        self.0 < 4
    }

    /// The turn that undoes this one.
    pub fn inverse(self) -> Self {
        Self(self.0 ^ 4)
    }

    /// The turns that a player may make.
    pub(super) fn allowed(both_ways: bool) -> &'static [Self] {
        if both_ways { &Self::ALL } else { &Self::ALL[..4] }
    }
}

impl Display for Turn {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.block(), if self.is_clockwise() { "" } else { "'" })
    }
}

impl FromStr for Turn {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|turn| turn.to_string() == text).ok_or_else(|| {
            Error::Invalid("a turn is 0, 1, 2 or 3, followed by ' if it is anticlockwise".into())
        })
    }
}

/// A box in one orientation: four times its label, plus its quarter turns clockwise.
pub(super) type Tile = u8;

/// The number of tiles.
pub(super) const TILES: usize = 36;

/// Where the nine boxes are, and which way up. A box's label is its position in the puzzle as given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State(pub(super) [Tile; 9]);

impl State {
    /// The puzzle as given.
    pub const START: Self = Self([0, 4, 8, 12, 16, 20, 24, 28, 32]);

    /// The label of the box at each position.
    pub fn arrangement(self) -> [u8; 9] {
        self.0.map(|tile| tile / 4)
    }

    /// The quarter turns clockwise that the digits at each position have made. Without spin, none.
    pub fn orientations(self) -> [u8; 9] {
        self.0.map(|tile| tile % 4)
    }

    /// The state after `turn`. With `spin`, the digits inside the four boxes turn too.
    #[must_use]
    pub fn after(self, turn: Turn, spin: bool) -> Self {
        let (block, step) = (BLOCKS[turn.block()], if turn.is_clockwise() { 1 } else { 3 });
        let quarters = if spin { step as u8 } else { 0 };
        let mut tiles = self.0;
        for (corner, from) in block.into_iter().enumerate() {
            let tile = self.0[from];
            tiles[block[(corner + step) % 4]] = (tile & !3) | ((tile + quarters) & 3);
        }
        Self(tiles)
    }

    pub(super) fn after_all(self, turns: &[Turn], spin: bool) -> Self {
        turns.iter().fold(self, |state, &turn| state.after(turn, spin))
    }
}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.iter().fold(0, |key, &tile| key << 6 | u64::from(tile)));
    }
}
