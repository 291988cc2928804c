//! `everyway rotating`: a file for each verb, and here the arguments that they share.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::flags::{IsaFlag, named};
use super::opening::Opening;
use super::signals::Signals;
use super::status::Status;
use crate::input::Input;
use crate::sudoku::Method;
use crate::sudoku::rotating::Search;
use crate::sudoku::rotating::reader::{self, Found, Layout, Reader};
use crate::{Result, Symmetry};

mod answers;
mod check;
mod count;
mod generate;
mod list;
mod notes;
mod solve;

pub const ABOUT: &str = "Turn the shuffled boxes of a sudoku back, and complete it";

pub const EXAMPLES: &str = "\
Examples:
  everyway rotating solve puzzle.txt                 the fewest turns, and the grid
  everyway rotating count puzzles.txt                solvable classes and solutions of each
  everyway rotating generate --seed 1 | everyway rotating solve --both-ways
  everyway rotating solve --help                     the flags of a verb";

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
    #[arg(long, ignore_case = true, value_parser = named::<Layout>())]
    layout: Option<Layout>,
}

// `[FILE]`, its rules, and how to search.
#[derive(Args)]
struct PuzzleArguments {
    /// Puzzles, each nine boxes or a drawn grid; - or nothing is standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    rules: Rules,
    /// bitboard, which auto is, discards classes whose boxes conflict; dlx gives every one to dancing links
    #[arg(long, default_value_t, value_parser = named::<Method>(), help_heading = "Method")]
    method: Method,
    /// Swaps of bands and stacks that save work: all, the outer stacks or none
    #[arg(long, default_value_t, value_parser = named::<Symmetry>(), help_heading = "Method")]
    symmetry: Symmetry,
    #[command(flatten)]
    isa: IsaFlag,
}

impl PuzzleArguments {
    fn search(&self) -> Result<Search> {
        let search = Search::new().spin(self.rules.spin).symmetry(self.symmetry);
        Ok(search.method(self.method).isa(self.isa.require()?))
    }

    /// Opens the input. With `rule`, which names the flags that need it, it must hold one puzzle.
    fn open(&self, rule: Option<&str>) -> Result<Opening<Found>> {
        let reader = Reader::new(Input::open(self.file.as_deref())?, self.rules.layout);
        let is_patient = rule.is_some() || self.file.as_ref().is_some_and(|path| path.is_file());
        let mut opening =
            Opening::read(reader.name().into(), reader, is_patient, reader::nothing_in)?;
        rule.map_or(Ok(()), |rule| opening.require_only(rule)).map(|()| opening)
    }
}
