//! `everyway rotating`: a file for each verb, and here the arguments that they share.

use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use clap::{Args, Subcommand, ValueEnum};

use super::batch::Entry;
use super::flags::{IsaFlag, SymmetryName};
use super::signals::Signals;
use super::status::Status;
use super::sudoku::MethodName;
use crate::input::Input;
use crate::sudoku::Method;
use crate::sudoku::rotating::Search;
use crate::sudoku::rotating::reader::{self, Found, Layout, Reader};
use crate::{Error, Result};

mod answers;
mod check;
mod count;
mod generate;
mod list;
mod notes;
mod solve;

pub use count::apply;

pub const EXAMPLES: &str = "\
Examples:
  everyway rotating solve puzzle.txt                 the fewest turns, and the grid
  everyway rotating count puzzles.txt                solvable classes and solutions of each
  everyway rotating generate --seed 1 | everyway rotating solve --both-ways
  everyway rotating solve --help                     the flags of a verb";

/// How long an open input may be silent after one puzzle, before it is taken to hold more.
const SILENCE: Duration = Duration::from_millis(200);

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Verb {
    /// Count the solvable classes and their solutions (the default verb)
    Count(count::Arguments),
    /// Find the fewest turns, and complete the grid
    #[command(visible_alias = "trace")]
    Solve(solve::Arguments),
    /// Print every solution of every solvable class
    List(list::Arguments),
    /// Replay the turns of an answer, and verify its grid
    Check(check::Arguments),
    /// Make a puzzle with one solvable class and one solution
    Generate(generate::Arguments),
}

impl Verb {
    pub fn run(self, signals: &Signals) -> Result<Status> {
        match self {
            Self::Count(arguments) => arguments.run(signals),
            Self::Solve(arguments) => arguments.run(signals),
            Self::List(arguments) => arguments.run(signals),
            Self::Check(arguments) => arguments.run(),
            Self::Generate(arguments) => arguments.run(),
        }
    }
}

// What a puzzle's text means.
#[derive(Args)]
struct Rules {
    /// The digits inside each moved box make a quarter turn with it
    #[arg(long)]
    spin: bool,
    /// What the nine groups of nine cells are [default: as the text shows, or else rows]
    #[arg(long, value_enum, ignore_case = true)]
    layout: Option<LayoutName>,
}

/// The values of `--layout`.
#[derive(Clone, Copy, ValueEnum)]
enum LayoutName {
    #[value(alias = "grid")]
    Rows,
    Boxes,
}

impl Rules {
    fn layout(&self) -> Option<Layout> {
        self.layout.map(|name| match name {
            LayoutName::Rows => Layout::Rows,
            LayoutName::Boxes => Layout::Boxes,
        })
    }
}

// `[FILE]`, its rules, and how to search.
#[derive(Args)]
struct PuzzleArguments {
    /// Puzzles, each nine boxes or a drawn grid; - or nothing is standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    rules: Rules,
    /// auto discards classes whose boxes conflict; dlx gives every one to dancing links
    #[arg(long, value_enum, default_value_t, help_heading = "Method")]
    method: MethodName,
    /// Swaps of bands and stacks that save work: all, the outer stacks or none
    #[arg(long, value_enum, default_value_t, help_heading = "Method")]
    symmetry: SymmetryName,
    #[command(flatten)]
    isa: IsaFlag,
}

/// The puzzles of an input, of which there is at least one.
struct Puzzles {
    name: String,
    /// The puzzle, if it is known to be the only one. It may then have all the threads.
    only: Option<Found>,
    entries: Box<dyn Iterator<Item = Entry<Found>> + Send>,
}

impl PuzzleArguments {
    fn search(&self) -> Result<Search> {
        let method = if self.method == MethodName::Dlx { Method::Dlx } else { Method::Auto };
        let search = Search::new().spin(self.rules.spin).symmetry(self.symmetry.into());
        Ok(search.method(method).isa(self.isa.require()?))
    }

    /// Opens the input. Only if `is_patient` does a first puzzle wait long for what follows it.
    fn open(&self, is_patient: bool) -> Result<Puzzles> {
        let mut reader = Reader::new(Input::open(self.file.as_deref())?, self.rules.layout());
        let name = reader.name().to_owned();
        let first = reader.next().ok_or_else(|| reader::nothing_in(&name))?;
        let (sender, receiver) = mpsc::channel();
        let is_file = self.file.as_ref().is_some_and(|path| path.is_file());
        let look_ahead = move || {
            let mut reader = reader;
            drop(sender.send((reader.next(), reader)));
        };
        if is_patient || is_file {
            look_ahead();
        } else {
            let thread = std::thread::Builder::new().spawn(look_ahead);
            thread.map_err(|error| Error::io("start a thread", error))?;
        }
        let ahead = receiver.recv_timeout(SILENCE).ok();
        let is_alone = matches!(ahead, Some((None, _)));
        let only = first.1.as_ref().ok().filter(|_| is_alone).copied();
        let rest = ahead.into_iter().chain(receiver);
        let rest = rest.flat_map(|(second, reader)| second.into_iter().chain(reader));
        Ok(Puzzles { name, only, entries: Box::new(std::iter::once(first).chain(rest)) })
    }
}
