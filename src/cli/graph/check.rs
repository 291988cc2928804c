//! `everyway graph check`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::question::PathArguments;
use crate::cli::flags::FormatFlag;
use crate::cli::status::Status;
use crate::cli::verdicts::Verdicts;
use crate::error::refuse;
use crate::graph::reader::solutions;
use crate::input::Input;
use crate::input::solutions::Fault;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway graph solve edges.txt --closed | everyway graph check edges.txt --closed
  everyway graph list --board 3x3 --piece king | everyway graph check --board 3x3 --piece king";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    paths: PathArguments,
    /// Paths, one a line; - or nothing is standard input. With a board, it is the only file
    #[arg(value_name = "PATHS")]
    solutions: Option<PathBuf>,
    #[command(flatten)]
    output: FormatFlag,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let files = [&self.paths.file, &self.solutions].map(Option::as_deref);
        let is_piped = |file: Option<&Path>| file.is_none_or(|file| file == Path::new("-"));
        let file = match files {
            [file, None] if self.paths.has_board() => file,
            _ if files.into_iter().all(is_piped) => {
                refuse!(
                    "the graph and the paths cannot both be standard input; name the graph's file"
                )
            }
            [_, file] => self.paths.require_one_source().map(|()| file)?,
        };
        let (paths, input) = (self.paths.all(false)?.remove(0), Input::open(file)?);
        let (name, parameters) = (input.name().to_owned(), paths.graph.parameters());
        let mut verdicts = Verdicts::new(self.output.format, Some(&name));
        let ended = solutions::read(input, &paths.graph, |line, path| {
            let fault = match path {
                Ok(path) => paths.check(&path)?.map(Fault::Wrong),
                Err(fault) => Some(fault),
            };
            verdicts.print(parameters.clone(), line, fault)
        });
        verdicts.status(
            ended,
            Error::Invalid(format!(
                "{name} holds no path; give what `graph solve` or `list` prints"
            )),
        )
    }
}
