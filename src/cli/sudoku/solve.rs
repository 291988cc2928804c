//! `everyway sudoku solve` and `list`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::posed::{self, Posed};
use super::puzzles::Puzzles;
use super::{MethodFlags, note_clash};
use crate::cli::batch::{Batch, Reply, Vouches};
use crate::cli::flags::RunFlags;
use crate::cli::record::{Format, Record};
use crate::cli::signals::Signals;
use crate::cli::status::Status;
use crate::sudoku::{Grid, Solver};
use crate::{Result, render};

const SOLVE_EXAMPLES: &str = "\
Examples:
  everyway sudoku solve puzzles.txt                  81 digits for each puzzle, or none
  everyway sudoku solve puzzle.txt --format board    the solution, drawn";

const LIST_EXAMPLES: &str = "\
Examples:
  everyway sudoku list puzzle.txt --limit 10
  everyway sudoku list puzzles.txt --format csv      `line` says whose solution each is";

#[derive(Args)]
#[command(after_help = SOLVE_EXAMPLES)]
pub struct Solve {
    #[command(flatten)]
    shared: Shared,
}

#[derive(Args)]
#[command(after_help = LIST_EXAMPLES)]
pub struct List {
    /// Stop after this many solutions of each puzzle
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Args)]
struct Shared {
    /// Puzzles, each a line of 81 cells or nine rows [default: standard input]
    file: Option<PathBuf>,
    /// 81 digits, a drawn board, one JSON object a line, CSV with a header, or one picture a line
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    format: GridFormat,
    #[command(flatten)]
    method: MethodFlags,
    #[command(flatten)]
    run: RunFlags,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum GridFormat {
    #[default]
    Text,
    Board,
    Json,
    Csv,
    Svg,
}

impl Shared {
    fn answer(
        &self,
        fields: &[&'static str],
        signals: &Signals,
        answer: impl Fn(Posed, &mut Solver, &mut Reply) -> Result<()> + Sync,
    ) -> Result<Status> {
        let ((method, isa), file) = (self.method.require()?, self.file.as_deref());
        let format = match self.format {
            GridFormat::Text | GridFormat::Board | GridFormat::Svg => Format::Text,
            GridFormat::Json => Format::Json,
            GridFormat::Csv => Format::Csv,
        };
        let (puzzles, is_spaced) = (Puzzles::open(file)?, self.format == GridFormat::Board);
        let batch = Batch {
            puzzle: "sudoku",
            vouches: Vouches::Solved,
            fields,
            file,
            is_paired: false,
            format,
            is_spaced,
            run: &self.run,
            signals,
        };
        posed::answer(&batch, &puzzles.name(), puzzles.grids(), (method, isa), answer)
    }

    fn draw(&self, puzzle: &Grid, grid: Option<&Grid>, text: &mut Vec<u8>) {
        match grid {
            None => text.extend(b"none"),
            Some(grid) if self.format == GridFormat::Board => render::sudoku::board(grid, text),
            Some(grid) if self.format == GridFormat::Svg => render::svg::sudoku(puzzle, grid, text),
            Some(grid) => text.extend(&grid.characters()),
        }
    }
}

impl Solve {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        self.shared.answer(&["grid", "unique"], signals, |posed, solver, reply| {
            let (puzzle, found) = (posed.puzzle, posed.solve(solver, reply.context())?);
            let (grid, is_unique) = found.map(|found| (found.grid, found.is_unique)).unzip();
            reply.write(
                || {
                    Record::default()
                        .with("grid", grid.map(|grid| grid.to_string()))
                        .with("unique", is_unique)
                },
                |text| self.shared.draw(&puzzle, grid.as_ref(), text),
            )?;
            match is_unique {
                Some(true) => {}
                Some(false) => reply.note("the solution is not unique; this is the least of them"),
                None => {
                    note_clash(&puzzle, reply);
                    reply.raise(Status::Negative);
                }
            }
            Ok(())
        })
    }
}

impl List {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        self.shared.answer(&["grid"], signals, |posed, solver, reply| {
            let puzzle = posed.puzzle;
            note_clash(&puzzle, reply);
            posed.list(solver, self.limit, reply.context(), |grid| {
                reply.write(
                    || Record::default().with("grid", grid.to_string()),
                    |text| self.shared.draw(&puzzle, Some(grid), text),
                )
            })
        })
    }
}
