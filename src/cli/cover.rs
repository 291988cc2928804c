//! `everyway cover`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde_json::Value;

use super::counter::Counter;
use super::driver::Driver;
use super::flags::{CountFlags, FormatFlag, IsaFlag, RunFlags, SampleFlags, named};
use super::record::{Format, Record, RecordWriter};
use super::status::{Status, note};
use super::{listing, values};
use crate::Result;
use crate::cover::{self, Document, Method, Search};
use crate::input::Input;
use crate::render::layout::Frame;

pub const ABOUT: &str = "Choose options that cover each item exactly once";

pub const EXAMPLES: &str = "\
Input: a line of items, with a | before the secondary ones, then one option a line.
A secondary item may have a colour, as in x:red, and a primary one a multiplicity, as in 1:2|cook.
A line that starts with | or // is a comment. A matrix of 0s and 1s, with a row an option, is read too.

Examples:
  everyway cover problem.dlx                     the number of covers
  everyway cover count big.dlx --limit 2         none, one or several?
  everyway cover count big.dlx --checkpoint big  saving as it goes; the same command resumes
  everyway cover list problem.dlx                one cover a line, with | between its options
  everyway cover problem.dlx --each-option       how many of them hold each option
  everyway cover sample problem.dlx --count 5    five covers, each as likely as any other
  everyway cover solve --format json < big.dlx   one cover";

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Verb {
    /// Count the covers (the default verb)
    #[command(after_help = EXAMPLES)]
    Count {
        #[command(flatten)]
        source: Source,
        /// Stop counting at this many covers
        #[arg(long, value_name = "K", allow_negative_numbers = true, help_heading = "Output")]
        #[arg(conflicts_with_all = ["checkpoint", "shard", "except", "estimate"])]
        limit: Option<u64>,
        /// Count the covers that hold each option: a line for each, with its count first
        #[arg(long, conflicts_with_all = ["limit", "checkpoint", "shard", "except", "second_route", "estimate", "samples"])]
        each_option: bool,
        #[command(flatten)]
        flags: CountFlags,
    },
    /// Print every cover, in one fixed order
    #[command(after_help = EXAMPLES)]
    List {
        #[command(flatten)]
        source: Source,
        /// Stop after this many covers
        #[arg(long, value_name = "K", allow_negative_numbers = true, help_heading = "Output")]
        limit: Option<u64>,
        #[command(flatten)]
        output: FormatFlag,
        #[command(flatten)]
        run: RunFlags,
    },
    /// Print random covers, each as likely as any other; status 1 if there is none
    #[command(after_help = EXAMPLES)]
    Sample {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        sample: SampleFlags,
        #[command(flatten)]
        output: FormatFlag,
        #[command(flatten)]
        run: RunFlags,
    },
    /// Print one cover; status 1 if there is none
    #[command(after_help = EXAMPLES)]
    Solve {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        output: FormatFlag,
        #[command(flatten)]
        run: RunFlags,
    },
}

// The problem, and how to search it.
#[derive(Args)]
pub struct Source {
    /// A problem in Knuth's DLX text format, or a matrix [default: standard input]
    file: Option<PathBuf>,
    /// The format of the file [default: the only one that it fits]
    #[arg(long, value_name = "FORMAT", value_parser = named::<cover::Format>())]
    input: Option<cover::Format>,
    /// How to search; only a sample depends on it. memo counts without visiting each cover
    #[arg(long, default_value_t, value_parser = named::<Method>(), help_heading = "Method")]
    method: Method,
    /// Choices that the search expands into units of work [default: automatic]
    #[arg(long, value_name = "K", value_parser = values::number, allow_negative_numbers = true, help_heading = "Method")]
    split_depth: Option<u32>,
    #[command(flatten)]
    isa: IsaFlag,
}

impl Verb {
    pub fn run(&self) -> Result<Status> {
        match self {
            Self::Count { source, each_option: true, flags, .. } => source.each_option(flags),
            Self::Count { source, limit, flags, .. } => source.count(*limit, flags),
            Self::Sample { source, sample, output, run } => {
                source.sample(sample, output.format, run)
            }
            Self::List { source, limit, output, run } => source.list(*limit, output.format, run),
            Self::Solve { source, output, run } => source.solve(output.format, run),
        }
    }
}

impl Source {
    fn document(&self, run: &RunFlags) -> Result<Document> {
        let input = Input::open(self.file.as_deref())?;
        let document = Document::read(input, self.input, run.runner().memory_budget())?;
        document.oddities().iter().for_each(|oddity| note(format_args!("note: {oddity}")));
        Ok(document)
    }

    fn search<'a>(&self, document: &'a Document) -> Result<Search<'a>> {
        let search = Search::of(document).method(self.method).isa(self.isa.require()?);
        Ok(self.split_depth.into_iter().fold(search, Search::split_depth))
    }

    fn count(&self, limit: Option<u64>, flags: &CountFlags) -> Result<Status> {
        let (mut counter, document) = (Counter::new(flags), self.document(&flags.run)?);
        let search = self.search(&document)?;
        if limit.is_none() && !flags.estimate && !flags.is_saving() {
            let (outcome, method) =
                counter.driver.run("cover", |runner| search.count_by(runner))?;
            counter.print(search.about(method), &outcome.try_map(|count| Ok(vec![count]))?)?;
            return Ok(Status::Done);
        }
        let Some(limit) = limit else {
            let search = search.resuming(&counter.saved_plan(None)?);
            return counter.count(|| search.job(&flags.run.runner())).map(|()| Status::Done);
        };
        let outcome = counter.driver.run("cover", |runner| search.count_up_to(limit, runner))?;
        let (capped, mut about) =
            ((outcome.answer == limit).then_some(true), search.about(search.chosen_method()));
        about.settings =
            Record::default().with_optional("capped", capped).followed_by(about.settings);
        counter.print(about, &outcome.try_map(|count| Ok(vec![count.into()]))?)?;
        if capped.is_some() {
            note(format_args!("note: the count stopped at --limit {limit}; there may be more"));
        }
        Ok(Status::Done)
    }

    fn each_option(&self, flags: &CountFlags) -> Result<Status> {
        let (mut counter, document) = (Counter::new(flags), &self.document(&flags.run)?);
        let search = self.search(document)?;
        let (outcome, method) =
            counter.driver.run("cover", |runner| search.each_option_by(runner))?;
        let about = search.about(method);
        counter.print_with(&about, &outcome, |writer, details| {
            (0..).zip(&outcome.answer).try_for_each(|(number, count)| {
                let option = document.option(number);
                let own = about.parameters.clone().with("number", number);
                let own = own
                    .with("option", words(option, flags.output.format))
                    .with("count", count.to_string());
                writer.write(&own.followed_by(details.clone()), format_args!("{count}\t{option}"))
            })
        })?;
        Ok(Status::Done)
    }

    fn list(&self, limit: Option<u64>, format: Format, run: &RunFlags) -> Result<Status> {
        let document = &self.document(run)?;
        let search = self.search(document)?;
        let encode = |cover: &[usize], lines: &mut Vec<u8>| encode(document, cover, format, lines);
        listing::list(run, "cover", &frame(document, format), |runner, print| {
            search.stream(limit, runner, &encode, print).map(drop)
        })
    }

    fn sample(&self, flags: &SampleFlags, format: Format, run: &RunFlags) -> Result<Status> {
        let document = &self.document(run)?;
        let search = self.search(document)?;
        let encode =
            |cover: &Vec<usize>, lines: &mut Vec<u8>| encode(document, cover, format, lines);
        let frame = frame(document, format);
        listing::sample((flags, run), "cover", &frame, |runner| search.sampler(runner), encode)
    }

    fn solve(&self, format: Format, run: &RunFlags) -> Result<Status> {
        let document = &self.document(run)?;
        let (driver, search) = (Driver::new(run), self.search(document)?);
        let cover = driver.decide("cover", |runner| search.solve(runner))?;
        let words = cover.as_ref().map_or("none".into(), |cover| text(document, cover));
        let record = record(document, cover.as_deref(), format);
        let status = if cover.is_some() { Status::Done } else { Status::Negative };
        status.despite(RecordWriter::new(format).write(&record, words))
    }
}

fn frame(document: &Document, format: Format) -> Frame {
    Frame { opening: format.header(&record(document, None, format)), ..Frame::default() }
}

/// Adds the line of a cover to a list.
fn encode(document: &Document, cover: &[usize], format: Format, lines: &mut Vec<u8>) {
    match format.encoder() {
        Some(encoder) => lines.extend(encoder.line(&record(document, Some(cover), format)).bytes()),
        None => lines.extend(text(document, cover).bytes().chain(*b"\n")),
    }
}

/// An option as a list of its words, if the format has lists.
fn words(option: &str, format: Format) -> Value {
    match format.encoder() {
        Some(encoder) if encoder.has_lists() => option.split(' ').collect(),
        _ => option.into(),
    }
}

/// A cover on one line. No word of an option is a lone `|`.
fn text(document: &Document, cover: &[usize]) -> String {
    cover.iter().map(|&option| document.option(option)).collect::<Vec<_>>().join(" | ")
}

fn record(document: &Document, cover: Option<&[usize]>, format: Format) -> Record {
    let options = cover.map(|cover| match format.encoder() {
        Some(encoder) if encoder.has_lists() => {
            cover.iter().map(|&option| words(document.option(option), format)).collect()
        }
        _ => Value::from(text(document, cover)),
    });
    Record::default().with("puzzle", "cover").with("numbers", cover).with("cover", options)
}
