//! Exact cover.

use everyway::cover::{self, Document, Flaw, Format, Matrix, Method, Search};
use everyway::{Isa, Result};
use pyo3::prelude::*;

use crate::call::{Call, Errand};
use crate::data::{Bytes, Count, Source};
use crate::job::Job;
use crate::options::Options;
use crate::solutions::{Drawer, Draws, Solutions, encode, forward};

#[derive(Clone, FromPyObject)]
pub enum Given {
    /// The primary and the secondary items; the length of each option; their items; the colours of those from 1,
    /// if any has one; and for each multiplicity its item and its bounds.
    Numbers(usize, usize, Bytes, Bytes, Bytes, Bytes),
    #[pyo3(transparent)]
    Text(Source),
}

enum Problem {
    Numbered(Matrix),
    Named(Document),
}

impl Problem {
    fn matrix(&self) -> &Matrix {
        match self {
            Self::Numbered(matrix) => matrix,
            Self::Named(document) => document.matrix(),
        }
    }
}

/// A problem that is yet to be read, and how to search it.
#[derive(Clone)]
struct Asked {
    given: Given,
    format: Option<Format>,
    method: Method,
    isa: Option<Isa>,
    split_depth: Option<u32>,
}

impl Asked {
    fn new(given: Given, options: &mut Options) -> PyResult<Self> {
        let (format, method) = (options.get("input")?, options.or_default("method")?);
        Ok(Self {
            given,
            format,
            method,
            isa: options.isa()?,
            split_depth: options.get("split_depth")?,
        })
    }

    fn problem(&self, errand: &Errand) -> Result<Problem> {
        let (primary, secondary, lengths, items, colours, bounds) = match &self.given {
            Given::Text(source) => {
                return document(source, self.format, errand).map(Problem::Named);
            }
            Given::Numbers(a, b, c, d, e, f) => (*a, *b, c, d, e, f),
        };
        let mut matrix = Matrix::new(primary, secondary)?;
        for &[item, least, most] in Vec::from_iter(bounds.numbers()).as_chunks().0 {
            matrix.set_multiplicity(item as usize, least..=most)?;
        }
        let colours =
            colours.numbers().map(|colour| colour.checked_sub(1)).chain(std::iter::repeat(None));
        let mut entries = items.numbers().map(|item| item as usize).zip(colours);
        for length in lengths.numbers() {
            matrix.add_coloured_option(entries.by_ref().take(length as usize))?;
        }
        Ok(Problem::Numbered(matrix))
    }

    fn search<'a>(&self, problem: &'a Problem) -> Search<'a> {
        let search = match problem {
            Problem::Numbered(matrix) => Search::new(matrix),
            Problem::Named(document) => Search::of(document),
        };
        let search = self.isa.into_iter().fold(search.method(self.method), Search::isa);
        self.split_depth.into_iter().fold(search, Search::split_depth)
    }
}

fn document(source: &Source, format: Option<Format>, errand: &Errand) -> Result<Document> {
    let document = Document::read(source.open()?, format, errand.runner.memory_budget())?;
    document.oddities().iter().for_each(|oddity| errand.warn(oddity));
    Ok(document)
}

fn encode_cover(cover: &[usize], bytes: &mut Vec<u8>) {
    encode(cover.iter().map(|&option| option as u32), bytes);
}

/// A file as DLX text without comments, and the names of its items, with a space between them.
#[pyfunction]
pub fn cover_read(
    py: Python<'_>,
    source: Source,
    mut options: Options,
) -> PyResult<(Bytes, Bytes)> {
    let format = options.get("input")?;
    Call::new(options, "")?.run(py, move |errand| {
        let document = document(&source, format, errand)?;
        Ok((document.to_string().into(), Vec::from_iter(document.items()).join(" ").into()))
    })
}

#[pyfunction]
pub fn cover_job(given: Given, mut options: Options) -> PyResult<Job> {
    let asked = Asked::new(given, &mut options)?;
    let own = asked.clone();
    let job = Job::new("cover".into(), asked.isa, move |errand, _, saved| {
        own.search(&own.problem(errand)?).resuming(saved).job(errand.runner)
    });
    Ok(job.with_shortcut(false, move |errand| {
        Ok(Some(asked.search(&asked.problem(errand)?).count_all(errand.runner)?.answer))
    }))
}

/// The number of covers, or `limit` if there are more.
#[pyfunction]
pub fn cover_limited(py: Python<'_>, given: Given, mut options: Options) -> PyResult<u64> {
    let (asked, limit) =
        (Asked::new(given, &mut options)?, options.get("limit")?.unwrap_or(u64::MAX));
    Call::new(options, "cover")?.run(py, move |errand| {
        Ok(asked.search(&asked.problem(errand)?).count_up_to(limit, errand.runner)?.answer)
    })
}

#[pyfunction]
pub fn cover_solutions(
    given: Given,
    decoder: &Bound<PyAny>,
    mut options: Options,
) -> PyResult<Solutions> {
    let (asked, limit) = (Asked::new(given, &mut options)?, options.get("limit")?);
    let read = |errand: &Errand, _: &Drawer| Ok((asked.problem(errand)?, asked));
    Solutions::start(
        Call::new(options, "cover")?,
        decoder,
        read,
        move |(problem, asked), errand, send| {
            asked
                .search(&problem)
                .stream(limit, errand.runner, &encode_cover, &mut forward(send))
                .map(drop)
        },
    )
}

#[pyfunction]
pub fn cover_sample(
    given: Given,
    decoder: &Bound<PyAny>,
    mut options: Options,
) -> PyResult<Solutions> {
    let (asked, draws) = (Asked::new(given, &mut options)?, Draws::new(&mut options)?);
    let read = |errand: &Errand, _: &Drawer| Ok((asked.problem(errand)?, asked));
    Solutions::start(
        Call::new(options, "cover")?,
        decoder,
        read,
        move |(problem, asked), errand, send| {
            let encode = |cover: &Vec<usize>, bytes: &mut _| encode_cover(cover, bytes);
            draws.send(errand, |runner| asked.search(&problem).sampler(runner), &encode, send)
        },
    )
}

/// The number of covers that hold each option.
#[pyfunction]
pub fn cover_each_option(
    py: Python<'_>,
    given: Given,
    mut options: Options,
) -> PyResult<Vec<Count>> {
    let asked = Asked::new(given, &mut options)?;
    Call::new(options, "cover")?.run(py, move |errand| {
        let counts = asked.search(&asked.problem(errand)?).each_option(errand.runner)?.answer;
        Ok(counts.into_iter().map(Count).collect())
    })
}

/// One cover, as the numbers of its options.
#[pyfunction]
pub fn cover_solve(
    py: Python<'_>,
    given: Given,
    mut options: Options,
) -> PyResult<Option<Vec<usize>>> {
    let asked = Asked::new(given, &mut options)?;
    Call::new(options, "cover")?
        .run(py, move |errand| asked.search(&asked.problem(errand)?).solve(errand.runner))
}

/// What is wrong with a cover, in the names of the `items`.
#[pyfunction]
pub fn cover_check(
    given: Given,
    cover: Bytes,
    items: &Bound<PyAny>,
    mut options: Options,
) -> PyResult<Option<String>> {
    let asked = Asked::new(given, &mut options)?;
    let flaw: Option<Flaw> = Call::new(options, "")?.run(items.py(), move |errand| {
        let options = Vec::from_iter(cover.numbers().map(|option| option as usize));
        Ok(cover::check(asked.problem(errand)?.matrix(), &options))
    })?;
    let name =
        |item| items.get_item(item).and_then(|item| item.repr()).map(|name| name.to_string());
    Ok(flaw.map(|flaw| flaw.describe(|item| name(item).unwrap_or_else(|_| item.to_string()))))
}
