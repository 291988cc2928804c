//! Knight's tours.

use everyway::binding::solutions;
use everyway::graph::Settings;
use everyway::knight::{Board, Count, List, Marks, Question, Square};
use everyway::{Isa, Result};
use pyo3::prelude::*;

use crate::call::{Call, Errand};
use crate::data::{Bytes, Source};
use crate::job::Job;
use crate::options::{Options, argument, raise};
use crate::solutions::{Drawer, Draws, Solutions, encode, forward};

/// Its rows and columns, or a drawing and `None`.
pub type Size<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>);

/// A question that is yet to be read.
pub struct Asked {
    board: Option<Board>,
    drawing: Option<Source>,
    marks: Marks,
}

impl Asked {
    pub fn new((rows, columns): &Size, options: &mut Options) -> PyResult<Self> {
        let drawing = if columns.is_none() { Source::of(rows)? } else { None };
        let board =
            || Board::new(argument("rows", rows)?, argument("columns", columns)?).map_err(raise);
        options.require_apart(["closed", "end"])?;
        let marks = Marks {
            block: options.or_default("block")?,
            start: options.get("start")?,
            end: options.get("end")?,
            closed: options.or_default("closed")?,
        };
        Ok(Self { board: drawing.is_none().then(board).transpose()?, drawing, marks })
    }

    fn label(&self) -> String {
        self.board.map_or("knight".into(), |board| format!("knight {board}"))
    }

    pub fn question(&self) -> Result<Question> {
        Question::new(self.board, self.drawing.as_ref().map(Source::open).transpose()?, &self.marks)
    }

    fn drawn(&self, drawer: &Drawer) -> Result<Question> {
        let question = self.question()?;
        let own = question.clone();
        drawer.set(move |tour| solutions::draw_tour(&own, &squares(tour)));
        Ok(question)
    }
}

pub fn squares(tour: &Bytes) -> Vec<Square> {
    let mut numbers = tour.numbers();
    std::iter::from_fn(|| numbers.next().zip(numbers.next())).collect()
}

fn numbers(tour: &[Square]) -> impl Iterator<Item = u32> {
    tour.iter().flat_map(|&(row, column)| [row, column])
}

/// How to count paths, and the instruction set if one is asked for.
pub fn settings(options: &mut Options) -> PyResult<(Settings, Option<Isa>)> {
    let (method, symmetry) = (options.or_default("method")?, options.or_default("symmetry")?);
    let (isa, no_prune) = (options.isa()?, options.or_default::<bool>("no_prune")?);
    let search = (symmetry, !no_prune, options.get("split_depth")?, options.or_default("stats")?);
    Ok((Settings::new(method, isa.unwrap_or_else(Isa::best), search), isa))
}

#[pyfunction]
pub fn knight_job(size: Size, mut options: Options) -> PyResult<Job> {
    options.require_apart(["each_start", "start"])?;
    options.require_apart(["each_start", "closed"])?;
    let (is_undirected, is_unique) =
        (options.or_default("undirected")?, options.or_default("unique")?);
    let asked = Asked::new(&size, &mut options)?;
    let (is_table, (settings, isa)) = (options.or_default("each_start")?, settings(&mut options)?);
    Ok(Job::new(asked.label(), isa, move |errand, purpose, saved| {
        let question = asked.question()?;
        let count = Count::new(&question.region, question.tours()).by(settings.clone());
        let count = count.undirected(is_undirected).unique(is_unique);
        count.resuming(saved).job_for(purpose, errand.runner, is_table)
    }))
}

#[pyfunction]
pub fn knight_solutions(
    size: Size,
    decoder: &Bound<PyAny>,
    mut options: Options,
) -> PyResult<Solutions> {
    let asked = Asked::new(&size, &mut options)?;
    let (limit, split_depth) = (options.get("limit")?, options.get("split_depth")?);
    let call = Call::new(options, &asked.label())?;
    let read = move |errand: &Errand, drawer: &Drawer| {
        let question = asked.drawn(drawer)?;
        let list = List::new(&question.region, question.tours());
        let list = split_depth.into_iter().fold(list, List::split_depth);
        // An empty listing refuses what the whole one would.
        list.clone().limit(0).for_each(errand.runner, |_| std::ops::ControlFlow::Break(()))?;
        Ok((limit.into_iter().fold(list, List::limit), question))
    };
    Solutions::start(call, decoder, read, |(list, question), errand, send| {
        let encode =
            |tour: &[Square], bytes: &mut _| encode(numbers(&question.from_start(tour)), bytes);
        list.stream(errand.runner, &encode, &mut forward(send))
    })
}

#[pyfunction]
pub fn knight_sample(
    size: Size,
    decoder: &Bound<PyAny>,
    mut options: Options,
) -> PyResult<Solutions> {
    let (is_undirected, is_unique) =
        (options.or_default("undirected")?, options.or_default("unique")?);
    let asked = Asked::new(&size, &mut options)?;
    let ((settings, _), draws) = (settings(&mut options)?, Draws::new(&mut options)?);
    let call = Call::new(options, &asked.label())?;
    let read = move |_: &Errand, drawer: &Drawer| asked.drawn(drawer);
    Solutions::start(call, decoder, read, move |question, errand, send| {
        let count = Count::new(&question.region, question.tours()).by(settings);
        let count = count.undirected(is_undirected).unique(is_unique);
        let encode =
            |tour: &Vec<Square>, bytes: &mut _| encode(numbers(&question.from_start(tour)), bytes);
        draws.send(errand, |runner| count.sampler(runner), &encode, send)
    })
}

#[pyfunction]
pub fn knight_solve(
    py: Python<'_>,
    size: Size,
    mut options: Options,
) -> PyResult<Option<(Bytes, Drawer)>> {
    let asked = Asked::new(&size, &mut options)?;
    Call::new(options, &asked.label())?.run(py, move |errand| {
        let drawer = Drawer::default();
        let tour = asked.drawn(&drawer)?.solve(&errand.runner.context()?)?;
        let tell =
            |obstacle: &_| (errand.note)("log", &format!("there is no such tour: {obstacle}"));
        Ok(tour.inspect_err(tell).ok().map(|tour| (Bytes::of_numbers(numbers(&tour)), drawer)))
    })
}

/// What is wrong with a tour, which is given as its rows and columns if `is_encoded`, or else as text.
#[pyfunction]
pub fn knight_check(
    py: Python<'_>,
    size: Size,
    tour: Source,
    is_encoded: bool,
    mut options: Options,
) -> PyResult<Option<String>> {
    let asked = Asked::new(&size, &mut options)?;
    let is_quick = tour.is_small() && asked.board.is_some_and(|board| board.squares() < 1 << 12);
    Call::new(options, "")?.quick(is_quick).run(py, move |_| match (asked.question()?, tour) {
        (question, Source::Text(tour)) if is_encoded => {
            Ok(question.flaw(&squares(&tour))?.map(|flaw| flaw.to_string()))
        }
        (question, text) => solutions::tour_fault(text.open()?, &question),
    })
}
