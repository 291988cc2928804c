//! A board as a user asks for it: by a side or a file, squares that may have names, and named rules.

use super::{Board, Piece, Rules, Turn, reader};
use crate::error::refuse;
use crate::input::square::Spot;
use crate::input::{Input, quoted};
use crate::{Error, Result};

#[doc(hidden)]
impl Board {
    /// The board of a side or a file, which must agree, and a remark if the file could be read otherwise.
    pub fn asked(
        side: Option<u32>,
        file: Option<Input>,
        first_diagonals: Option<u32>,
    ) -> Result<(Self, Option<String>)> {
        let (board, remark) = match (file, side, first_diagonals) {
            (Some(file), ..) => reader::read(file, first_diagonals)?,
            (None, Some(side), None) => (Self::new(side), None),
            (None, Some(_), Some(_)) => refuse!("--first-diagonals needs a file; leave it out"),
            (None, None, _) => refuse!("no board is given; give its side, or a drawing"),
        };
        if let Some(side) = side.filter(|&side| side != board.side()) {
            let n = board.side();
            refuse!("the file holds a board of side {n}, not {side}; leave out the {side}");
        }
        Ok((board, remark))
    }

    /// The same board with more placed queens and blocked squares.
    pub fn marked(mut self, place: &[Spot], block: &[Spot]) -> Result<Self> {
        let n = self.side();
        for spot in place {
            let (row, column) = spot.on(n, n).map_err(Error::Invalid)?;
            self = self.place(row, column)?;
        }
        for spot in block {
            let (row, column) = spot.on(n, n).map_err(Error::Invalid)?;
            self = self.block(row, column)?;
        }
        Ok(self)
    }

    /// How its constraints contradict each other, if they plainly do.
    pub fn contradiction(&self) -> Option<String> {
        if let Some([(a, b), (c, d)]) = self.clash() {
            return Some(format!("the queens placed on {a},{b} and {c},{d} attack each other"));
        }
        let (row, column) = self.blocked_queen()?;
        Some(format!("the queen placed on {row},{column} is on a blocked square"))
    }
}

impl Rules {
    /// The rules that these values of the flags ask for.
    pub fn named(piece: &str, toroidal: bool, invariant: Option<&str>) -> Result<Self> {
        let piece = match (piece, toroidal) {
            ("queen", false) => Piece::Queen,
            ("queen", true) => Piece::Toroidal,
            ("superqueen", false) => Piece::Superqueen,
            ("superqueen", true) => refuse!("--toroidal takes only queens; leave out --piece"),
            _ => refuse!("there is no piece {}; choose queen or superqueen", quoted(piece)),
        };
        let turn = |name| match Turn::named(name) {
            Some(turn) => Ok(turn),
            None => refuse!("there is no turn {}; choose half-turn or quarter-turn", quoted(name)),
        };
        Ok(Self { piece, invariant: invariant.map(turn).transpose()? })
    }

    /// What keeps `columns` from being a solution under them, in words.
    pub fn fault(self, columns: &[u32]) -> Option<String> {
        self.check(columns).map(|flaw| match flaw {
            super::Flaw::OffBoard(_) => {
                format!("{flaw}, whose columns are 0 to {}", columns.len() - 1)
            }
            _ => flaw.to_string(),
        })
    }
}
