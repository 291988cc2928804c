//! The arguments and the output that the verbs share.

use std::path::Path;

use clap::Args;

use crate::cli::each::{Answer, Each, Entries, Entry, Reply};
use crate::cli::flags::{IsaFlag, named};
use crate::cli::record::Format;
use crate::cli::status::{Status, note};
use crate::input::Input;
use crate::sudoku::many::Screened;
use crate::sudoku::reader::{Form, Reader, Settings};
use crate::sudoku::sized::Boxes;
use crate::sudoku::{Grid, Method, Solver, Sudoku};
use crate::{Isa, Result, render};

// How to solve.
#[derive(Args)]
#[command(next_help_heading = "Method")]
pub struct MethodFlags {
    /// auto is the bitboard solver, and dlx is dancing links; the answer never depends on it
    #[arg(long, default_value_t, value_parser = named::<Method>())]
    method: Method,
    #[command(flatten)]
    isa: IsaFlag,
}

impl MethodFlags {
    pub fn require(&self) -> Result<(Method, Isa)> {
        Ok((self.method.chosen(), self.isa.require()?))
    }

    /// Runs `each` with a solver on each thread, and the 9 by 9 puzzles that it takes together screened.
    pub fn answer(
        &self,
        each: &Each,
        source: &str,
        puzzles: Entries<Sudoku>,
        answer: Answer<Screened, Solver>,
    ) -> Result<Status> {
        let (method, isa) = self.require()?;
        let puzzles = Box::new(puzzles.map(|(line, puzzle)| (line, puzzle.map(Screened::new))));
        let screen = |entries: &mut [Entry<Screened>]| {
            let puzzles = entries.iter_mut().filter_map(|(_, puzzle)| puzzle.as_mut().ok());
            Screened::all(&mut Vec::from_iter(puzzles), method, isa);
        };
        each.answer(source, puzzles, &screen, &|| Solver::new(method, isa), answer)
    }
}

// What the text of a puzzle may leave in doubt.
#[derive(Args)]
pub struct InputFlags {
    /// The rows and columns of a box, such as 2x3 [default: the usual ones for the grid's size]
    #[arg(long, value_name = "RxC")]
    boxes: Option<Boxes>,
    /// What lines are that could each be a grid, or a row of one grid's pencil marks
    #[arg(long, value_name = "FORM", value_parser = named::<Form>())]
    input: Option<Form>,
}

impl InputFlags {
    pub fn open(&self, path: Option<&Path>, is_filled: Option<bool>) -> Result<Reader> {
        let settings = Settings { boxes: self.boxes, form: self.input, is_filled };
        Ok(Reader::new(Input::open(path)?, settings)
            .attended(!path.is_some_and(Path::is_file), note))
    }
}

/// Its clues, if they are so few that a count takes hours or far longer.
pub fn few_clues(puzzle: &Grid) -> Option<usize> {
    Some(puzzle.clues()).filter(|&clues| clues < 13)
}

/// Notes the clash, if that is why a puzzle has no solution.
pub fn note_clash(puzzle: &Sudoku, reply: &mut Reply) {
    if let Some(clash) = puzzle.clash() {
        reply.note(format_args!("the clues clash: {clash}"));
    }
}

/// Appends a grid that completes `puzzle`, or that there is none.
pub fn draw(format: Format, puzzle: &Sudoku, grid: Option<&Sudoku>, text: &mut Vec<u8>) {
    match (grid, format) {
        (None, _) => text.extend(b"none"),
        (Some(grid), Format::Board) => render::sudoku::board(&grid.into(), text),
        (Some(grid), Format::Svg) => render::svg::sudoku(&puzzle.into(), &grid.into(), text),
        (Some(Sudoku::Classic(grid)), _) => text.extend(&grid.characters()),
        (Some(grid), _) => text.extend(grid.to_string().bytes()),
    }
}
