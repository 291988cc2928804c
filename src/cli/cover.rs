//! `everyway cover`.

use std::io::{self, Cursor, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use serde_json::Value;

use super::bar::ShowProgress;
use super::driver::{Counter, Driver, Question};
use super::flags::{CountFlags, FormatFlag, IsaFlag, RunFlags};
use super::lines::LineOutput;
use super::record::{Format, Record, RecordWriter};
use super::signals::Signals;
use super::status::{Status, note};
use super::tool::{self, Tool};
use super::values;
use crate::Result;
use crate::cover::{Document, Method, Search};
use crate::engine::{Context, Runner, Survey};
use crate::input::Input;

pub const EXAMPLES: &str = "\
Input: a line of items, with a | before the secondary ones, then one option a line.
A secondary item may have a colour, as in x:red. A line that starts with | or // is a comment.

Examples:
  everyway cover problem.dlx                     the number of covers
  everyway cover count big.dlx --limit 2         none, one or several?
  everyway cover count big.dlx --checkpoint big  saving as it goes; the same command resumes
  everyway cover list problem.dlx                one cover a line, with | between its options
  everyway cover solve --format json < big.dlx   the first cover";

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
        #[arg(conflicts_with_all = ["checkpoint", "shard", "estimate"])]
        limit: Option<u64>,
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
    /// Print the first cover; status 1 if there is none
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
    /// A problem in Knuth's DLX text format [default: standard input]
    file: Option<PathBuf>,
    /// How to search; the output never depends on it. auto is dlx on large or sparse problems
    #[arg(long, value_enum, default_value_t, help_heading = "Method")]
    method: MethodName,
    /// Choices that the search expands into units of work [default: automatic]
    #[arg(long, value_name = "K", value_parser = values::number, allow_negative_numbers = true, help_heading = "Method")]
    split_depth: Option<u32>,
    #[command(flatten)]
    isa: IsaFlag,
}

/// The values of `--method`.
#[derive(Clone, Copy, Default, ValueEnum)]
enum MethodName {
    #[default]
    Auto,
    Dlx,
    Bitset,
}

impl Verb {
    pub fn run(self, signals: &Signals) -> Result<Status> {
        match self {
            Self::Count { source, limit, flags } => source.count(limit, &flags, signals),
            Self::List { source, limit, output, mut run } => {
                // A bar would be drawn among the covers.
                if matches!(run.progress, ShowProgress::Auto) && io::stdout().is_terminal() {
                    run.progress = ShowProgress::Never;
                }
                source.list(limit, output.format, &Driver::new(&run, signals))
            }
            Self::Solve { source, output, run } => {
                source.solve(output.format, &Driver::new(&run, signals))
            }
        }
    }
}

impl Source {
    fn document(&self) -> Result<Document> {
        let document = read(Input::open(self.file.as_deref())?)?;
        document.oddities().iter().for_each(|oddity| note(format_args!("note: {oddity}")));
        Ok(document)
    }

    fn search<'a>(&self, document: &'a Document) -> Result<Search<'a>> {
        let method = match self.method {
            MethodName::Auto => Method::Auto,
            MethodName::Dlx => Method::Dlx,
            MethodName::Bitset => Method::Bitset,
        };
        Ok(search(document, self.split_depth).method(method).isa(self.isa.require()?))
    }

    fn count(&self, limit: Option<u64>, flags: &CountFlags, signals: &Signals) -> Result<Status> {
        let (mut counter, driver) =
            (Counter::new(flags, signals), Driver::new(&flags.run, signals));
        let runner = flags.run.runner();
        let document = self.document()?;
        let mut question = question(&document, self.split_depth);
        let search = self.search(&document)?.beside(question.definition.len());
        question.settings = Record::default().with("method", search.chosen_method().name());
        let Some(limit) = limit else {
            return counter.count(question, || search.problem(&runner)).map(|()| Status::Done);
        };
        let outcome = driver.run("cover", |runner| search.count_up_to(limit, runner))?;
        let capped = (outcome.answer == limit).then_some(true);
        question.settings =
            Record::default().with_optional("capped", capped).followed_by(question.settings);
        counter.print(question, None, &outcome.try_map(|count| Ok(count.to_string()))?)?;
        if capped.is_some() {
            note(format_args!("note: the count stopped at --limit {limit}; there may be more"));
        }
        Ok(Status::Done)
    }

    fn list(&self, limit: Option<u64>, format: Format, driver: &Driver<'_>) -> Result<Status> {
        let document = self.document()?;
        let (search, output) = (self.search(&document)?, LineOutput::new());
        let encode = |cover: &[usize], lines: &mut Vec<u8>| {
            let line = match format {
                Format::Text => text(&document, cover),
                Format::Json => record(&document, Some(cover), format).json(),
                Format::Csv => record(&document, Some(cover), format).csv_row(),
            };
            lines.extend(line.as_bytes());
            lines.push(b'\n');
        };
        let mut header =
            (format == Format::Csv).then(|| record(&document, None, format).csv_header() + "\n");
        let mut print = |lines: &[u8], context: &Context| {
            output.write(header.take().unwrap_or_default().as_bytes(), context)?;
            output.write(lines, context)
        };
        driver.run("cover", |runner| {
            search.stream(limit, runner, encode, |lines, _, context| {
                print(lines, context).map(ControlFlow::Continue)
            })
        })?;
        print(&[], &Context::default()).map(|()| Status::Done)
    }

    fn solve(&self, format: Format, driver: &Driver<'_>) -> Result<Status> {
        let document = self.document()?;
        let search = self.search(&document)?;
        let cover = driver.decide("cover", |runner| search.solve(runner))?;
        let words = cover.as_ref().map_or("none".into(), |cover| text(&document, cover));
        let record = record(&document, cover.as_deref(), format);
        let status = if cover.is_some() { Status::Done } else { Status::Negative };
        status.despite(RecordWriter::new(format).write(&record, words))
    }
}

fn read(input: Input) -> Result<Document> {
    let name = input.name().to_string();
    Document::read(&name, input.map(|line| line.map(|line| (line.number, line.text))))
}

fn search(document: &Document, split_depth: Option<u32>) -> Search<'_> {
    let search = Search::new(document.matrix()).beside(document.text_bytes());
    match split_depth {
        Some(choices) => search.split_depth(choices),
        None => search,
    }
}

/// The method is no part of the definition, since all of them have the same units.
fn question(document: &Document, split_depth: Option<u32>) -> Question {
    let flag = split_depth.map(|choices| format!(" --split-depth {choices}")).unwrap_or_default();
    let matrix = document.matrix();
    Question {
        label: "cover".into(),
        definition: format!("cover{flag}\n{}", document.to_string().trim_end()),
        parameters: Record::default()
            .with("puzzle", "cover")
            .with("primary_items", matrix.primary_items())
            .with("secondary_items", matrix.items() - matrix.primary_items())
            .with("options", matrix.options()),
        settings: Record::default(),
        text_prefix: String::new(),
        table_columns: None,
    }
}

/// Applies `tool` to the problem that checkpoints hold, if `words` are a command that we write.
pub fn apply(words: &[&str], survey: &Survey, tool: impl Tool) -> Option<Result<Status>> {
    let split_depth = match words {
        ["cover"] => None,
        ["cover", "--split-depth", choices] => Some(choices.parse().ok()?),
        _ => return None,
    };
    let (_, saved) = survey.header().problem.split_once('\n')?;
    let document = read(Input::new("the checkpoint", Cursor::new(saved.to_string()))).ok()?;
    let problem = search(&document, split_depth).problem(&Runner::new());
    let rebuilt = problem.map(|problem| (question(&document, split_depth), problem));
    Some(tool::checked(survey, tool, Some(rebuilt)))
}

/// A cover on one line. No word of an option is a lone `|`.
fn text(document: &Document, cover: &[usize]) -> String {
    cover.iter().map(|&option| document.option(option)).collect::<Vec<_>>().join(" | ")
}

fn record(document: &Document, cover: Option<&[usize]>, format: Format) -> Record {
    let words = cover.map(|cover| match format {
        Format::Json => cover
            .iter()
            .map(|&option| Value::from_iter(document.option(option).split(' ')))
            .collect(),
        Format::Text | Format::Csv => Value::from(text(document, cover)),
    });
    Record::default().with("puzzle", "cover").with("numbers", cover).with("cover", words)
}
