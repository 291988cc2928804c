//! The verbs of `everyway sudoku` for other sizes than 9 by 9, and for pencil marks.

use std::ops::ControlFlow;
use std::time::Instant;

use crate::cli::each::Reply;
use crate::cli::record::{Format, Record};
use crate::cli::status::Status;
use crate::sudoku::sized::Puzzle;
use crate::{Result, render};

pub fn draw(format: Format, puzzle: &Puzzle, grid: Option<&Puzzle>, text: &mut Vec<u8>) {
    match (grid, format) {
        (None, _) => text.extend(b"none"),
        (Some(grid), Format::Board) => render::sudoku::board(grid.clone(), text),
        (Some(grid), Format::Svg) => render::svg::sudoku(puzzle.clone(), grid.clone(), text),
        (Some(grid), _) => text.extend(grid.to_string().bytes()),
    }
}

fn note_clash(puzzle: &Puzzle, reply: &mut Reply) {
    puzzle.clash().inspect(|clash| reply.note(format_args!("the clues clash: {clash}")));
}

pub fn solve(puzzle: Puzzle, format: Format, reply: &mut Reply) -> Result<()> {
    let found = puzzle.first(2, reply.context())?;
    let (grid, is_unique) = (found.first(), found.first().map(|_| found.len() == 1));
    reply.write(
        || Record::default().with("grid", grid.map(Puzzle::to_string)).with("unique", is_unique),
        |text| draw(format, &puzzle, grid, text),
    )?;
    match is_unique {
        Some(true) => {}
        Some(false) if puzzle.is_ordered() => {
            reply.note("the solution is not unique; this is the least of them")
        }
        Some(false) => reply.note("the solution is not unique; this is one of them"),
        None => {
            note_clash(&puzzle, reply);
            reply.raise(Status::Negative);
        }
    }
    Ok(())
}

pub fn list(puzzle: Puzzle, limit: Option<u64>, format: Format, reply: &mut Reply) -> Result<()> {
    note_clash(&puzzle, reply);
    let (mut left, context) = (limit.unwrap_or(u64::MAX), reply.context());
    let print = &mut |grid: &Puzzle| {
        reply.write(
            || Record::default().with("grid", grid.to_string()),
            |text| draw(format, &puzzle, Some(grid), text),
        )?;
        left -= 1;
        Ok(if left > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    };
    if limit == Some(0) { Ok(()) } else { puzzle.each(context, print).map(drop) }
}

pub fn count(puzzle: Puzzle, limit: Option<u64>, reply: &mut Reply) -> Result<()> {
    let (started, count) = (Instant::now(), puzzle.count_up_to(limit, reply.context())?);
    let record = || {
        Record::default()
            .with("clues", puzzle.to_string())
            .with("count", count.to_string())
            .with_optional("capped", (Some(count) == limit).then_some(true))
            .with("method", "dlx")
            .with("seconds", started.elapsed().as_micros() as f64 / 1e6)
    };
    reply
        .write(record, |text| text.extend(count.to_string().bytes()))
        .map(|()| note_clash(&puzzle, reply))
}
