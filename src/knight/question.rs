//! A board and its tours as a user asks for them: by a size or a drawing, and marks on it.

use std::borrow::Cow;

use super::construct::solve_within;
use super::drawing::{self, Drawing};
use super::{Board, Flaw, Obstacle, Region, Square, Tours, check, check_loop};
use crate::Result;
use crate::engine::Context;
use crate::error::refuse;
use crate::graph::{Paths, Piece};
use crate::input::Input;
use crate::input::square::Spot;

/// What is said of a board beside its size or its drawing.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// The holes.
    pub block: Vec<Spot>,
    /// The first square.
    pub start: Option<Spot>,
    /// The last square.
    pub end: Option<Spot>,
    /// Whether loops are meant.
    pub closed: bool,
}

/// A board, and which of its tours are meant.
#[derive(Clone, Debug)]
pub struct Question {
    /// The board with its holes.
    pub region: Region,
    pub(crate) start: Option<Square>,
    end: Option<Square>,
    /// Whether loops are meant.
    pub is_closed: bool,
}

impl Question {
    /// It needs a board or a drawing, and if it has both they must agree.
    pub fn new(board: Option<Board>, drawing: Option<Input>, marks: &Marks) -> Result<Self> {
        let Drawing { mut region, mut ends } =
            match (board, drawing.map(drawing::read).transpose()?) {
                (Some(typed), Some(drawn)) if typed != drawn.region.board() => {
                    let drawn = drawn.region.board();
                    refuse!("the file holds a {drawn} board, not {typed}; leave out the size")
                }
                (_, Some(drawn)) => drawn,
                (Some(board), None) => Drawing { region: board.into(), ends: [None; 2] },
                (None, None) => {
                    refuse!("no board is given; give its rows and columns, or a drawing")
                }
            };
        let board = region.board();
        for &spot in &marks.block {
            region = region.block(board.locate(spot)?)?;
        }
        for (end, (flag, spot)) in ends.iter_mut().zip([("start", marks.start), ("end", marks.end)])
        {
            let typed = spot.map(|spot| board.locate(spot)).transpose()?;
            if let Some((row, column)) =
                end.filter(|&drawn| typed.is_some_and(|typed| typed != drawn))
            {
                refuse!("the file has its {flag} on {row},{column}; leave out --{flag}");
            }
            *end = typed.or(*end);
        }
        let question = Self { region, start: ends[0], end: ends[1], is_closed: marks.closed };
        if question.is_closed && question.end.is_some() {
            refuse!("a loop has no end; leave out --closed, or the E of the file");
        }
        question.region.require(question.open()).map(|()| question)
    }

    /// A loop passes every square, so a start does not narrow `--closed`.
    pub fn tours(&self) -> Tours {
        if self.is_closed { Tours::Closed } else { self.open() }
    }

    fn open(&self) -> Tours {
        Tours::open(self.start, self.end)
    }

    /// The same question about another piece, on a board whose rows and columns may go round. A cycle keeps its start.
    pub fn paths_of(&self, piece: Piece, wraps: [bool; 2]) -> Result<Paths> {
        Ok(self.region.paths_of(piece, wraps, self.open())?.closed(self.is_closed))
    }

    /// One of its tours, from the start if it has one. Only a loop can have been found from elsewhere.
    pub fn from_start<'a>(&self, tour: &'a [Square]) -> Cow<'a, [Square]> {
        match self.start.and_then(|start| tour.iter().position(|&square| square == start)) {
            Some(0) | None => tour.into(),
            Some(at) => [&tour[at..], &tour[..at]].concat().into(),
        }
    }

    /// One tour, or why there is none.
    pub fn solve(&self, context: &Context) -> Result<std::result::Result<Vec<Square>, Obstacle>> {
        Ok(solve_within(&self.region, self.tours(), context)?.map(|mut tour| {
            let first = self.start.and_then(|start| tour.iter().position(|&at| at == start));
            tour.rotate_left(first.unwrap_or(0));
            tour
        }))
    }

    /// Why these squares are none of its tours.
    pub fn flaw(&self, tour: &[Square]) -> Result<Option<Flaw>> {
        match self.tours() {
            Tours::Closed => check_loop(&self.region, self.start, tour),
            tours => check(&self.region, tours, tour),
        }
    }
}
