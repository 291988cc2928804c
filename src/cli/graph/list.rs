//! `everyway graph list`, `sample` and `solve`.

use clap::Args;

use super::question::PathArguments;
use crate::cli::driver::Driver;
use crate::cli::flags::{PathMethodFlags, RunFlags, SampleFlags, formats};
use crate::cli::record::Format;
use crate::cli::status::{Status, note};
use crate::cli::{listing, values};
use crate::graph::{Count, List, Vertex};
use crate::{Result, render};

const EXAMPLES: &str = "\
Examples:
  everyway graph list edges.txt --closed                            one cycle a line
  everyway graph list --board 4x4 --piece wazir --closed --unique --format board
  everyway graph sample --board 10x10 --piece wazir --closed --format svg
  everyway graph solve --board 8x8 --piece king --start a1 --end h8 --format svg";

// For the verbs that print paths.
#[derive(Args)]
struct PathFlag {
    /// How to print a path; text is its vertices on one line, and board numbers the squares
    #[arg(long, default_value = "text", ignore_case = true, help_heading = "Output")]
    #[arg(value_parser = formats(&[Format::Board, Format::Svg], None))]
    format: Format,
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct ListArguments {
    #[command(flatten)]
    paths: PathArguments,
    /// Stop after this many
    #[arg(long, value_name = "K", allow_negative_numbers = true, help_heading = "Output")]
    limit: Option<u64>,
    #[command(flatten)]
    output: PathFlag,
    /// Edges that the paths of one unit of work share [default: automatic]
    #[arg(long, value_name = "K", value_parser = values::number, allow_negative_numbers = true, help_heading = "Method")]
    split_depth: Option<u32>,
    #[command(flatten)]
    run: RunFlags,
}

impl ListArguments {
    pub fn run(&self) -> Result<Status> {
        let paths = self.paths.paths()?;
        let layout = render::graph::layout(self.output.format, &paths)?;
        let list = self.limit.into_iter().fold(List::new(paths.clone()), List::limit);
        let list = self.split_depth.into_iter().fold(list, List::split_depth);
        let encode = |path: &[Vertex], text: &mut Vec<u8>| layout.solution(path, text);
        listing::list(&self.run, "graph", &layout.frame, |runner, print| {
            list.stream(runner, &encode, print)
        })?;
        paths.obstacle().inspect(|obstacle| note(format_args!("note: there is none: {obstacle}")));
        Ok(Status::Done)
    }
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct SampleArguments {
    #[command(flatten)]
    paths: PathArguments,
    #[command(flatten)]
    sample: SampleFlags,
    #[command(flatten)]
    output: PathFlag,
    #[command(flatten)]
    method: PathMethodFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl SampleArguments {
    pub fn run(&self) -> Result<Status> {
        let paths = self.paths.paths()?;
        let layout = render::graph::layout(self.output.format, &paths)?;
        let count = Count::new(paths).by(self.method.settings(false)?);
        let encode = |path: &Vec<Vertex>, text: &mut Vec<u8>| layout.solution(path, text);
        listing::sample(
            (&self.sample, &self.run),
            "graph",
            &layout.frame,
            |runner| count.sampler(runner),
            encode,
        )
    }
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct SolveArguments {
    #[command(flatten)]
    paths: PathArguments,
    #[command(flatten)]
    output: PathFlag,
    #[command(flatten)]
    run: RunFlags,
}

impl SolveArguments {
    pub fn run(&self) -> Result<Status> {
        let paths = self.paths.paths()?;
        let layout = render::graph::layout(self.output.format, &paths)?;
        let found = Driver::new(&self.run).decide("graph", |runner| paths.find(runner))?;
        let kind = if paths.is_closed { "cycle" } else { "path" };
        let found =
            found.inspect_err(|why| note(format_args!("the graph has no such {kind}: {why}")));
        listing::solution(&layout, found.ok().as_deref())
    }
}
