//! Sudoku of any size.

use everyway::binding::Form;
use everyway::binding::solutions::{draw_sudoku, only, sudokus};
use everyway::sudoku::sized::{self, Boxes, Puzzle};
use everyway::sudoku::{Grid, Many, Sudoku};
use everyway::{Error, Isa, Result};
use pyo3::prelude::*;

use crate::call::{Call, Errand};
use crate::data::{Bytes, Source};
use crate::job::Job;
use crate::options::{Options, argument, failure};
use crate::solutions::{Chunk, Drawer, Draws, Solutions};

/// A puzzle with this many solutions is worth every thread.
const MANY: u64 = 10_000;

/// One or more puzzles, as `_grids.py` hands them over.
#[derive(Clone, FromPyObject)]
pub struct Grids {
    /// If they are a byte for each cell, and not text.
    side: Option<usize>,
    is_many: bool,
    /// Whether each has a text of its own, which a NUL ends.
    are_apart: bool,
    data: Source,
}

/// How text is to be read.
#[derive(Clone, Copy)]
struct Reading {
    boxes: Option<Boxes>,
    form: Option<Form>,
    is_filled: Option<bool>,
}

type Content = (Sudoku, Option<Sudoku>);

impl Reading {
    fn new(options: &mut Options) -> PyResult<Self> {
        Ok(Self { boxes: options.get("boxes")?, form: options.get("input")?, is_filled: None })
    }

    fn text(self, source: &Source) -> Result<Vec<Content>> {
        sudokus(source.open()?, self.boxes, self.form, self.is_filled)
            .map(|(_, content)| content)
            .collect()
    }

    /// The puzzles of texts that each end in a NUL, if each is one sound line. One reader is faster than many.
    fn lines(self, texts: &[u8]) -> Option<Vec<Sudoku>> {
        let lines = Vec::from_iter(texts.iter().map(|&byte| if byte == 0 { b'\n' } else { byte }));
        let count = texts.iter().filter(|&&byte| byte == 0).count();
        let read =
            sudokus(Bytes::from(lines).input(), self.boxes, Some(Form::Grids), None).zip(1..);
        let all =
            read.map(|((line, content), place)| Some(content.ok().filter(|_| line == place)?.0));
        let is_one_line_each =
            self.form.is_none() && !texts.contains(&b'\n') && !texts.contains(&b'\r');
        is_one_line_each.then(|| all.collect::<Option<Vec<_>>>())?.filter(|all| all.len() == count)
    }

    fn cells(self, side: usize, cells: &[u8]) -> Result<Sudoku> {
        let fault = || {
            Error::Invalid(format!("no sudoku has a side of {side}; give 4 to 25, but no prime"))
        };
        match (cells.try_into(), self.boxes) {
            (Ok(cells), None) => Grid::new(cells).map(Sudoku::Classic),
            (_, boxes) => {
                Ok(Puzzle::new(boxes.or(Boxes::usual(side)).ok_or_else(fault)?, cells)?.into())
            }
        }
    }

    /// The one grid, with the solution that may stand beside it.
    fn content(self, side: Option<usize>, data: &Source) -> Result<Content> {
        match (side, data) {
            (Some(side), Source::Text(cells)) => Ok((self.cells(side, cells.as_ref())?, None)),
            _ => only(self.text(data)?, "the text", "grid"),
        }
    }

    fn one(self, grids: &Grids) -> Result<Sudoku> {
        self.content(grids.side, &grids.data).map(|(puzzle, _)| puzzle)
    }

    fn all(self, grids: &Grids) -> Result<Vec<Sudoku>> {
        let placed = |(place, read): (usize, Result<Sudoku>)| {
            read.map_err(|fault| Error::Invalid(format!("puzzle {place}: {fault}")))
        };
        match (grids.side, &grids.data) {
            _ if !grids.is_many => Ok(vec![self.one(grids)?]),
            (Some(side), Source::Text(cells)) => {
                let each = cells.as_ref().chunks((side * side).max(1));
                each.map(|cells| self.cells(side, cells)).enumerate().map(placed).collect()
            }
            (None, Source::Text(texts)) if grids.are_apart => {
                if let Some(all) = self.lines(texts.as_ref()) {
                    return Ok(all);
                }
                let each = texts.as_ref().split_inclusive(|&byte| byte == 0);
                let each = each.map(|text| Source::Text(text[..text.len() - 1].to_vec().into()));
                each.map(|text| Ok(self.content(None, &text)?.0)).enumerate().map(placed).collect()
            }
            (_, file) => match self.text(file)? {
                all if all.is_empty() => only(Vec::new(), "the file", "puzzle"),
                all => Ok(all.into_iter().map(|(puzzle, _)| puzzle).collect()),
            },
        }
    }

    /// The one puzzle, of which the drawer then draws the solutions.
    fn drawn(self, grids: &Grids, drawer: &Drawer) -> Result<Sudoku> {
        let (puzzle, side) = (self.one(grids)?, grids.side);
        let own = puzzle.clone();
        drawer.set(move |grid| {
            let boxes = Some(Puzzle::from(&own).boxes());
            let reading = Self { boxes, form: None, is_filled: Some(true) };
            draw_sudoku(&own, &reading.content(side, &Source::Text(grid.clone()))?.0).map(Some)
        });
        Ok(puzzle)
    }
}

impl Grids {
    /// Appends a solution in the same form. Where there is none, its cells are 0 or its text is empty.
    fn encode(&self, grid: Option<&Sudoku>, bytes: &mut Vec<u8>) {
        match (self.side, grid) {
            (None, grid) => {
                bytes.extend(grid.map(Sudoku::to_string).unwrap_or_default().bytes());
                bytes.extend(self.is_many.then_some(b'\n'));
            }
            (_, Some(Sudoku::Classic(grid))) => bytes.extend(grid.cells()),
            (_, Some(grid)) => bytes.extend(Puzzle::from(grid).cells()),
            (Some(side), None) => bytes.resize(bytes.len() + side * side, 0),
        }
    }

    /// Whether it is one grid with no room for more than 9 by 9 cells, which no solver takes long over.
    fn is_small(&self) -> bool {
        !self.is_many && matches!(&self.data, Source::Text(text) if text.as_ref().len() < 100)
    }
}

fn solver(options: &mut Options) -> PyResult<(Many, Option<Isa>)> {
    let (method, isa) = (options.or_default("method")?, options.isa()?);
    Ok((Many { method, isa: isa.unwrap_or_else(Isa::best) }, isa))
}

/// Whether so many `lines` are the rows of one grid, and not a puzzle each.
#[pyfunction]
pub fn sudoku_is_table(text: Bytes, lines: usize, mut options: Options) -> PyResult<bool> {
    let Reading { boxes, form, .. } = Reading::new(&mut options)?;
    Ok(match &Vec::from_iter(sudokus(text.input(), boxes, form, None).take(2))[..] {
        [(_, Ok((grid, _)))] => Puzzle::from(grid).boxes().side() <= lines,
        read => read.len() == 1,
    })
}

/// The first solution of each puzzle. Texts have a line each. One puzzle has a drawer too.
#[pyfunction]
pub fn sudoku_solve(
    py: Python<'_>,
    grids: Grids,
    mut options: Options,
) -> PyResult<(Bytes, Drawer)> {
    let (reading, (many, _)) = (Reading::new(&mut options)?, solver(&mut options)?);
    Call::new(options, "sudoku")?.quick(grids.is_small()).run(py, move |errand| {
        let (drawer, mut bytes) = (Drawer::default(), Vec::new());
        let puzzles = if grids.is_many {
            reading.all(&grids)?
        } else {
            vec![reading.drawn(&grids, &drawer)?]
        };
        for grid in many.solve(&puzzles, errand.runner)? {
            grids.encode(grid.as_ref(), &mut bytes);
        }
        Ok((bytes.into(), drawer))
    })
}

/// The count of each puzzle, as `array("Q")` holds them.
#[pyfunction]
pub fn sudoku_count(py: Python<'_>, grids: Grids, mut options: Options) -> PyResult<Bytes> {
    let (reading, (many, _)) = (Reading::new(&mut options)?, solver(&mut options)?);
    let limit: Option<u64> = options.get("limit")?;
    let is_quick = grids.is_small() && limit.is_some_and(|limit| limit <= MANY);
    Call::new(options, "sudoku")?.quick(is_quick).run(py, move |errand| {
        let counts = many.count(&reading.all(&grids)?, limit, errand.runner)?;
        Ok(Vec::from_iter(counts.into_iter().flat_map(u64::to_ne_bytes)).into())
    })
}

#[pyfunction]
pub fn sudoku_job(grids: Grids, mut options: Options) -> PyResult<Job> {
    let (reading, (many, isa)) = (Reading::new(&mut options)?, solver(&mut options)?);
    let (split_depth, own) = (options.get("split_depth")?, grids.clone());
    let job = Job::new("sudoku".into(), isa, move |errand, _, _| {
        reading.one(&own)?.job_by(many.method, many.isa, split_depth, errand.runner)
    });
    Ok(job.with_shortcut(false, move |errand| {
        let count = many.count(&[reading.one(&grids)?], Some(MANY), errand.runner)?[0];
        Ok((count < MANY).then(|| count.into()))
    }))
}

#[pyfunction]
pub fn sudoku_solutions(
    grids: Grids,
    decoder: &Bound<PyAny>,
    mut options: Options,
) -> PyResult<Solutions> {
    let (reading, (many, _)) = (Reading::new(&mut options)?, solver(&mut options)?);
    let (limit, own) = (options.get("limit")?, grids.clone());
    let read = move |_: &Errand, drawer: &Drawer| reading.drawn(&own, drawer);
    Solutions::start(Call::new(options, "sudoku")?, decoder, read, move |puzzle, errand, send| {
        many.list(puzzle, limit, errand.runner, &mut |grid| {
            let mut bytes = Vec::new();
            grids.encode(Some(grid), &mut bytes);
            send(Chunk::of([bytes]))
        })
    })
}

#[pyfunction]
pub fn sudoku_sample(
    grids: Grids,
    decoder: &Bound<PyAny>,
    mut options: Options,
) -> PyResult<Solutions> {
    let (reading, (many, _)) = (Reading::new(&mut options)?, solver(&mut options)?);
    let (draws, own) = (Draws::new(&mut options)?, grids.clone());
    let read = move |_: &Errand, drawer: &Drawer| reading.drawn(&own, drawer);
    Solutions::start(Call::new(options, "sudoku")?, decoder, read, move |puzzle, errand, send| {
        let encode = |grid: &Sudoku, bytes: &mut _| grids.encode(Some(grid), bytes);
        draws.send(errand, |runner| puzzle.sampler_by(many.method, many.isa, runner), &encode, send)
    })
}

/// The grid and its puzzle, as `check` pairs them.
fn claim(
    mut reading: Reading,
    grid: &Grids,
    puzzle: Option<&Grids>,
    is_filled: bool,
) -> Result<Content> {
    let puzzle = puzzle.map(|puzzle| reading.one(puzzle)).transpose()?;
    reading.is_filled = Some(is_filled);
    Ok(match reading.content(grid.side, &grid.data)? {
        (own, Some(solution)) => (solution, puzzle.or(Some(own))),
        (grid, None) => (grid, puzzle),
    })
}

#[pyfunction]
pub fn sudoku_check(
    py: Python<'_>,
    grid: Grids,
    puzzle: Option<Grids>,
    mut options: Options,
) -> PyResult<Option<String>> {
    let (reading, zero) = (Reading::new(&mut options)?, options.get::<String>("zero")?);
    if zero.as_ref().is_some_and(|zero| zero != "symbol" && zero != "empty") {
        return Err(failure("bad_input", "zero must be \"symbol\" or \"empty\""));
    }
    let is_quick =
        grid.data.is_small() && puzzle.as_ref().is_none_or(|puzzle| puzzle.data.is_small());
    Call::new(options, "")?.quick(is_quick).run(py, move |_| {
        let (grid, puzzle) =
            claim(reading, &grid, puzzle.as_ref(), zero.as_deref() != Some("empty"))?;
        grid.judge(puzzle.as_ref(), zero.is_some())
    })
}

/// A picture of a solved grid.
#[pyfunction]
pub fn sudoku_draw(
    py: Python<'_>,
    grid: Grids,
    puzzle: Option<Grids>,
    mut options: Options,
) -> PyResult<Bytes> {
    let reading = Reading::new(&mut options)?;
    Call::new(options, "")?.run(py, move |_| {
        let (grid, puzzle) = claim(reading, &grid, puzzle.as_ref(), true)?;
        draw_sudoku(puzzle.as_ref().unwrap_or(&grid), &grid).map(Bytes::from)
    })
}

#[pyfunction]
pub fn sudoku_generate(seed: &Bound<PyAny>, mut options: Options) -> PyResult<String> {
    let (number, clues) = (argument("seed", seed)?, options.get::<u32>("clues")?);
    let boxes: Option<Boxes> = options.get("boxes")?;
    Call::new(options, "sudoku generate")?.run(seed.py(), move |errand| {
        let (boxes, clues) =
            (boxes.map_or(Boxes::new(3, 3), Ok)?, clues.map(|clues| clues as usize));
        Ok(sized::generate(boxes, number, clues, errand.runner)?.to_string())
    })
}
