//! The ways to cut the cells into pieces.
//!
//! Every constant and every order under this module belongs to a released plan: changing one changes
//! what saved sums mean. To cut otherwise, add a variant to [`Plan`].

mod classes;
mod cuts;
mod layout;
mod rings;
mod tiles;
mod trees;

use self::cuts::Cuts;
pub(crate) use self::cuts::Version;
use super::board::Board;
use super::cells::Pieces;
use crate::{Symmetry, engine};

/// The smallest board on which the plans with large pieces are the faster.
const LARGE_PIECES_FROM: u32 = 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Plan {
    /// Small pieces, which one thread computes.
    Tiles(Symmetry),
    /// The same cells in large pieces, which a team of threads computes.
    Trees(Symmetry, Version),
    /// Large pieces that also use the shifts of a plain board of even side.
    Rings(Version),
}

impl Plan {
    /// Every plan, those with larger pieces first.
    pub fn all() -> impl Iterator<Item = Self> {
        let large = [Version::Second, Version::First].into_iter().flat_map(|version| {
            let trees = Symmetry::ALL.map(|symmetry| Self::Trees(symmetry, version));
            [Self::Rings(version)].into_iter().chain(trees)
        });
        large.chain(Symmetry::ALL.map(Self::Tiles))
    }

    /// The plan that prints as `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|plan| plan.with_pieces(0).to_string() == name)
    }

    /// The plan of a new count.
    pub fn fastest(board: &Board, symmetry: Symmetry) -> Self {
        let rings = Self::Rings(Version::Second);
        match board.n {
            ..LARGE_PIECES_FROM => Self::Tiles(symmetry),
            _ if rings.suits(board, symmetry) => rings,
            _ => Self::Trees(symmetry, Version::Second),
        }
    }

    /// Whether it counts this board with just these symmetries, which must keep the board.
    pub fn suits(self, board: &Board, symmetry: Symmetry) -> bool {
        match self {
            Self::Tiles(own) | Self::Trees(own, _) => own == symmetry,
            Self::Rings(_) => {
                let is_even = board.n > 0 && board.n.is_multiple_of(2);
                is_even && board.is_plain() && symmetry == Symmetry::Full
            }
        }
    }

    /// Whether its pieces are [grids](super::cells::Grid).
    pub fn has_grids(self) -> bool {
        matches!(self, Self::Tiles(_))
    }

    /// The plan as checkpoints name it.
    pub fn with_pieces(self, pieces: u64) -> engine::Plan {
        let (name, version) = match self {
            Self::Tiles(symmetry) => (format!("colour-tiles-{symmetry}"), 1),
            Self::Trees(symmetry, version) => (format!("colour-trees-{symmetry}"), version as u32),
            Self::Rings(version) => ("colour-rings".into(), version as u32),
        };
        engine::Plan::new(name, version, pieces)
    }

    pub(super) fn pieces(self, n: u32) -> Box<dyn Pieces> {
        match self {
            Self::Tiles(symmetry) => Box::new(tiles::Tiles::new(n, symmetry)),
            Self::Trees(symmetry, version) => {
                let cuts = move |queens| Cuts::of_trees(n, queens, version);
                Box::new(trees::Trees::new(n, symmetry, cuts))
            }
            Self::Rings(version) => {
                Box::new(rings::Rings::new(n, version, |queens| Cuts::of_rings(n, queens, version)))
            }
        }
    }

    /// Pieces so small that a small board has many tiles, boxes and tasks, as a large one has.
    #[cfg(test)]
    pub(super) fn fine_pieces(self, n: u32) -> Box<dyn Pieces> {
        let fine = |_| Cuts { tile_rows: 6, columns: 9, task_rows: 3, piece_tasks: 2 };
        let sizes = layout::Sizes { tile_rows: 6, piece_rows: 3, columns: [9, 40] };
        match self {
            Self::Tiles(symmetry) => {
                Box::new(tiles::Tiles(layout::Layout::new(n, symmetry, |_| sizes)))
            }
            Self::Trees(symmetry, _) => Box::new(trees::Trees::new(n, symmetry, fine)),
            Self::Rings(version) => Box::new(rings::Rings::new(n, version, fine)),
        }
    }
}
