//! Rotating sudoku.

use std::ops::ControlFlow;

use everyway::binding::Layout;
use everyway::binding::solutions::{draw_sudoku, rotating_fault, rotating_puzzle};
use everyway::sudoku::rotating::{self, Puzzle, Search, State};
use everyway::sudoku::{Grid, Sudoku};
use everyway::{Error, Isa, Result};
use pyo3::prelude::*;

use crate::call::{Call, Errand};
use crate::data::{Bytes, Source};
use crate::job::Job;
use crate::options::{Options, argument};
use crate::solutions::{Chunk, Drawer, Draws, Sender, Solutions};

/// A puzzle that is yet to be read.
#[derive(Clone)]
struct Asked {
    source: Source,
    layout: Option<Layout>,
    spin: bool,
}

impl Asked {
    fn new(source: Source, options: &mut Options) -> PyResult<Self> {
        Ok(Self { source, layout: options.get("layout")?, spin: options.or_default("spin")? })
    }

    fn search(&self, options: &mut Options) -> PyResult<(Search, Option<Isa>)> {
        let search = Search::new().spin(self.spin).method(options.or_default("method")?);
        let isa = options.isa()?;
        Ok((
            search.symmetry(options.or_default("symmetry")?).isa(isa.unwrap_or_else(Isa::best)),
            isa,
        ))
    }

    fn puzzle(&self, errand: &Errand) -> Result<Puzzle> {
        let (puzzle, guess) = rotating_puzzle(self.source.open()?, self.layout)?;
        guess.inspect(|guess| errand.warn(guess));
        Ok(puzzle)
    }

    fn drawn(&self, errand: &Errand, drawer: &Drawer) -> Result<Puzzle> {
        drawer.set(|solution| {
            let grid = |from: usize| {
                let cells = solution.as_ref().get(from..).and_then(<[u8]>::first_chunk);
                let fault = || Error::Invalid("this is no solution of a rotating sudoku".into());
                Grid::new(*cells.ok_or_else(fault)?).map(Sudoku::Classic)
            };
            draw_sudoku(&grid(18 + 81)?, &grid(18)?).map(Some)
        });
        self.puzzle(errand)
    }
}

/// The arrangement, the orientations, the cells of the grid, and those of its clues.
fn encode(puzzle: &Puzzle, state: State, grid: &Grid) -> Vec<u8> {
    [&state.arrangement()[..], &state.orientations(), grid.cells(), puzzle.grid(state).cells()]
        .concat()
}

#[pyfunction]
pub fn rotating_job(source: Source, mut options: Options) -> PyResult<Job> {
    let asked = Asked::new(source, &mut options)?;
    let (search, isa) = asked.search(&mut options)?;
    Ok(Job::new("rotating".into(), isa, move |errand, _, _| search.job(&asked.puzzle(errand)?)))
}

#[pyfunction]
pub fn rotating_solutions(
    source: Source,
    decoder: &Bound<PyAny>,
    mut options: Options,
) -> PyResult<Solutions> {
    let asked = Asked::new(source, &mut options)?;
    let (search, _) = asked.search(&mut options)?;
    let limit = options.get("limit")?;
    let read = move |errand: &Errand, drawer: &Drawer| asked.drawn(errand, drawer);
    let list = move |puzzle, errand: &Errand, send: Sender| {
        let mut left = limit.unwrap_or(u64::MAX);
        search.list(&puzzle, limit, errand.runner, &mut |found, _| {
            let wanted =
                found.iter().zip(0..left).map(|((state, grid), _)| encode(&puzzle, *state, grid));
            send(Chunk::of(wanted))?;
            left = left.saturating_sub(found.len() as u64);
            Ok(if left > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })
    };
    Solutions::start(Call::new(options, "rotating")?, decoder, read, list)
}

#[pyfunction]
pub fn rotating_sample(
    source: Source,
    decoder: &Bound<PyAny>,
    mut options: Options,
) -> PyResult<Solutions> {
    let asked = Asked::new(source, &mut options)?;
    let ((search, _), draws) = (asked.search(&mut options)?, Draws::new(&mut options)?);
    let read = move |errand: &Errand, drawer: &Drawer| asked.drawn(errand, drawer);
    Solutions::start(Call::new(options, "rotating")?, decoder, read, move |puzzle, errand, send| {
        let encode = |(state, grid): &(State, Grid), bytes: &mut Vec<u8>| {
            bytes.extend(encode(&puzzle, *state, grid))
        };
        draws.send(errand, |runner| search.sampler(&puzzle, runner), &encode, send)
    })
}

/// The fewest turns, and the solution that they lead to.
#[pyfunction]
pub fn rotating_solve(
    py: Python<'_>,
    source: Source,
    mut options: Options,
) -> PyResult<Option<(Vec<String>, Bytes, Drawer)>> {
    let asked = Asked::new(source, &mut options)?;
    let search = asked.search(&mut options)?.0.both_ways(options.or_default("both_ways")?);
    Call::new(options, "rotating")?.run(py, move |errand| {
        let drawer = Drawer::default();
        let puzzle = asked.drawn(errand, &drawer)?;
        Ok(search.solve(&puzzle, errand.runner)?.map(|answer| {
            let turns = answer.turns.iter().map(ToString::to_string).collect();
            (turns, encode(&puzzle, answer.state, &answer.grid).into(), drawer)
        }))
    })
}

#[pyfunction]
pub fn rotating_check(
    py: Python<'_>,
    source: Source,
    answer: Source,
    mut options: Options,
) -> PyResult<Option<String>> {
    let asked = Asked::new(source, &mut options)?;
    Call::new(options, "")?.run(py, move |errand| {
        rotating_fault(
            answer.open()?,
            &asked.puzzle(errand)?,
            asked.spin,
            &errand.runner.context()?,
        )
    })
}

#[pyfunction]
pub fn rotating_generate(
    seed: &Bound<PyAny>,
    clues: &Bound<PyAny>,
    options: Options,
) -> PyResult<String> {
    let (number, clues) = (argument("seed", seed)?, argument::<u32>("clues", clues)?);
    Call::new(options, "rotating generate")?
        .run(seed.py(), move |_| Ok(rotating::generate(number, clues as usize)?.to_string()))
}
