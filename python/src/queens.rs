//! N-Queens.

use everyway::binding::{Rules, Spot, solutions};
use everyway::queens::{self, Board, Count, List};
use everyway::{Isa, Result};
use pyo3::prelude::*;

use crate::call::{Call, Errand};
use crate::data::{Bytes, Source};
use crate::job::Job;
use crate::options::{Options, argument, raise};
use crate::solutions::{Drawer, Draws, Solutions, encode, forward};

/// The largest plain board that any method but brute force counts in a few milliseconds.
const QUICK_UP_TO: u32 = 11;

fn rules(options: &mut Options) -> PyResult<Rules> {
    let piece: Option<String> = options.get("piece")?;
    let invariant: Option<String> = options.get("invariant")?;
    let toroidal = options.or_default("toroidal")?;
    Rules::named(piece.as_deref().unwrap_or("queen"), toroidal, invariant.as_deref()).map_err(raise)
}

/// A board that is yet to be read.
#[derive(Clone)]
struct Asked {
    side: Option<u32>,
    drawing: Option<Source>,
    first_diagonals: Option<u32>,
    marks: [Vec<Spot>; 2],
    rules: Rules,
}

impl Asked {
    /// `board` is a side or a drawing.
    fn new(board: &Bound<PyAny>, options: &mut Options) -> PyResult<Self> {
        let drawing = Source::of(board)?;
        Ok(Self {
            side: drawing.is_none().then(|| argument("n", board)).transpose()?,
            drawing,
            first_diagonals: options.get("first_diagonals")?,
            marks: [options.or_default("place")?, options.or_default("block")?],
            rules: rules(options)?,
        })
    }

    fn label(&self) -> String {
        self.side.map_or("queens".into(), |n| format!("queens {n}"))
    }

    fn board(&self, errand: &Errand) -> Result<Board> {
        let drawing = self.drawing.as_ref().map(Source::open).transpose()?;
        let (board, remark) = Board::asked(self.side, drawing, self.first_diagonals)?;
        let board = board.marked(&self.marks[0], &self.marks[1])?.under(self.rules);
        remark.inspect(|remark| errand.warn(remark));
        board.contradiction().inspect(|words| (errand.note)("log", words));
        Ok(board)
    }

    fn drawn(&self, errand: &Errand, drawer: &Drawer) -> Result<Board> {
        let board = self.board(errand)?;
        let own = board.clone();
        drawer.set(move |columns| solutions::draw_queens(&own, &Vec::from_iter(columns.numbers())));
        Ok(board)
    }
}

/// What gives a board's count the method that the keywords ask for, and the instruction set if they name one.
fn method(
    options: &mut Options,
) -> PyResult<(impl Fn(Board) -> Count + Clone + Send + Sync + use<>, Option<Isa>)> {
    let (method, symmetry) = (options.or_default("method")?, options.or_default("symmetry")?);
    let (unique, isa) = (options.or_default("unique")?, options.isa()?);
    let split_depth = options.get("split_depth")?;
    let count = move |board| {
        let count = Count::new(board).method(method).symmetry(symmetry).unique(unique);
        split_depth.into_iter().fold(count.isa(isa.unwrap_or_else(Isa::best)), Count::split_depth)
    };
    Ok((count, isa))
}

#[pyfunction]
pub fn queens_job(board: &Bound<PyAny>, mut options: Options) -> PyResult<Job> {
    options.require_apart(["each_square", "unique"])?;
    let asked = Asked::new(board, &mut options)?;
    let is_table: bool = options.or_default("each_square")?;
    let is_quick = asked.side.is_some_and(|n| n <= QUICK_UP_TO)
        && !options.has("method")?
        && !options.has("split_depth")?;
    let ((method, isa), stats) = (method(&mut options)?, options.or_default("stats")?);
    let plan: Option<String> = options.get("plan")?;
    let label = asked.label();
    let count = move |errand: &Errand, saved: &str| -> Result<Count> {
        Ok(plan.iter().fold(method(asked.board(errand)?).stats(stats).resuming(saved), Count::plan))
    };
    if is_table {
        return Ok(Job::new(label, isa, move |errand, _, saved| {
            count(errand, saved)?.each_square_job()
        }));
    }
    let own = count.clone();
    let job = Job::new(label, isa, move |errand, _, saved| own(errand, saved)?.job());
    Ok(job.with_shortcut(is_quick, move |errand| {
        Ok(Some(count(errand, "")?.run(errand.runner)?.answer.into()))
    }))
}

#[pyfunction]
pub fn queens_sample(
    board: &Bound<PyAny>,
    decoder: &Bound<PyAny>,
    mut options: Options,
) -> PyResult<Solutions> {
    let asked = Asked::new(board, &mut options)?;
    let ((method, _), draws) = (method(&mut options)?, Draws::new(&mut options)?);
    let call = Call::new(options, &asked.label())?;
    let read = move |errand: &Errand, drawer: &Drawer| asked.drawn(errand, drawer).map(method);
    Solutions::start(call, decoder, read, move |count, errand, send| {
        let encode = |columns: &Vec<u32>, bytes: &mut _| encode(columns.iter().copied(), bytes);
        draws.send(errand, |runner| count.sampler(runner), &encode, send)
    })
}

#[pyfunction]
pub fn queens_solutions(
    board: &Bound<PyAny>,
    decoder: &Bound<PyAny>,
    mut options: Options,
) -> PyResult<Solutions> {
    let asked = Asked::new(board, &mut options)?;
    let unique = options.or_default("unique")?;
    let (limit, split_depth) = (options.get("limit")?, options.get("split_depth")?);
    let call = Call::new(options, &asked.label())?;
    let read = move |errand: &Errand, drawer: &Drawer| {
        let list = List::new(asked.drawn(errand, drawer)?).unique(unique);
        let list = split_depth.into_iter().fold(list, List::split_depth);
        // An empty listing refuses what the whole one would.
        list.clone().limit(0).for_each(errand.runner, |_| std::ops::ControlFlow::Break(()))?;
        Ok(limit.into_iter().fold(list, List::limit))
    };
    Solutions::start(call, decoder, read, |list, errand, send| {
        let encode = |columns: &[u32], bytes: &mut _| encode(columns.iter().copied(), bytes);
        list.stream(errand.runner, encode, &mut forward(send))
    })
}

#[pyfunction]
pub fn queens_solve(
    board: &Bound<PyAny>,
    mut options: Options,
) -> PyResult<Option<(Bytes, Drawer)>> {
    let asked = Asked::new(board, &mut options)?;
    Call::new(options, &asked.label())?.run(board.py(), move |errand| {
        let drawer = Drawer::default();
        let columns = queens::solve(&asked.drawn(errand, &drawer)?, errand.runner)?;
        Ok(columns.map(|columns| (Bytes::of_numbers(columns), drawer)))
    })
}

/// What is wrong with a solution, which is given as its columns if `is_encoded`, or else as text.
#[pyfunction]
pub fn queens_check(
    py: Python<'_>,
    solution: Source,
    is_encoded: bool,
    mut options: Options,
) -> PyResult<Option<String>> {
    let rules = rules(&mut options)?;
    Call::new(options, "")?.quick(solution.is_small()).run(py, move |errand| match solution {
        Source::Text(columns) if is_encoded => Ok(rules.fault(&Vec::from_iter(columns.numbers()))),
        text => solutions::queens_fault(text.open()?, rules, &|remark| errand.warn(remark)),
    })
}
