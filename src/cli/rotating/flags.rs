//! The arguments that the verbs share.

use std::path::PathBuf;

use clap::Args;

use crate::cli::flags::{IsaFlag, named};
use crate::cli::opening::Opening;
use crate::input::Input;
use crate::sudoku::Method;
use crate::sudoku::rotating::Search;
use crate::sudoku::rotating::reader::{self, Found, Layout, Reader};
use crate::{Result, Symmetry};

// What a puzzle's text means.
#[derive(Args)]
pub struct Rules {
    /// The digits inside each moved box make a quarter turn with it
    #[arg(long)]
    pub spin: bool,
    /// What the nine groups of nine cells are [default: as the text shows, or else rows]
    #[arg(long, ignore_case = true, value_parser = named::<Layout>())]
    pub layout: Option<Layout>,
}

// `[FILE]`, its rules, and how to search.
#[derive(Args)]
pub struct PuzzleArguments {
    /// Puzzles, each nine boxes or a drawn grid; - or nothing is standard input
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub rules: Rules,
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
    pub fn search(&self) -> Result<Search> {
        let search = Search::new().spin(self.rules.spin).symmetry(self.symmetry);
        Ok(search.method(self.method).isa(self.isa.require()?))
    }

    /// Opens the input. With `rule`, which names the flags that need it, it must hold one puzzle.
    pub fn open(&self, rule: Option<&str>) -> Result<Opening<Found>> {
        let reader = Reader::new(Input::open(self.file.as_deref())?, self.rules.layout);
        let is_patient = rule.is_some() || self.file.as_ref().is_some_and(|path| path.is_file());
        let mut opening =
            Opening::read(reader.name().into(), Box::new(reader), is_patient, reader::nothing_in)?;
        rule.map_or(Ok(()), |rule| opening.require_only(rule)).map(|()| opening)
    }
}
