//! `everyway rotating solve`.

use std::path::Path;

use clap::Args;

use super::flags::PuzzleArguments;
use super::{answers, notes};
use crate::cli::driver::Driver;
use crate::cli::each::{Each, Reply, Vouches};
use crate::cli::flags::{RunFlags, formats};
use crate::cli::page::HtmlFlag;
use crate::cli::record::Format;
use crate::cli::status::Status;
use crate::sudoku::Solver;
use crate::sudoku::rotating::answers::fields;
use crate::sudoku::rotating::reader::Found;
use crate::{Result, render};

const EXAMPLES: &str = "\
Examples:
  everyway rotating solve puzzle.txt                     the fewest clockwise turns
  everyway rotating solve puzzle.txt --both-ways         0' is turn 0 anticlockwise
  everyway rotating solve puzzles.txt --format json      one line for each puzzle
  everyway rotating solve puzzle.txt --html turns.html   watch the turns";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// An anticlockwise turn is one move too
    #[arg(long)]
    both_ways: bool,
    #[command(flatten)]
    puzzles: PuzzleArguments,
    /// How to print the answer; text is the turns and the drawn grid
    #[arg(long, default_value = "text", ignore_case = true, help_heading = "Output")]
    #[arg(value_parser = formats(&[Format::Svg], None))]
    format: Format,
    #[command(flatten)]
    html: HtmlFlag,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let search = self.puzzles.search()?.both_ways(self.both_ways);
        let page = self.html.open(0)?;
        let puzzles = self.puzzles.open(page.as_ref().map(|_| "--html plays"))?;
        let (only, spin) = (puzzles.only.map(|(_, found)| found), self.puzzles.rules.spin);
        let on_all_threads = |found: Found| {
            let driver = Driver::new(&self.run);
            driver.decide("rotating", |runner| search.solve(&found.puzzle, runner))
        };
        let known = only.map(on_all_threads).transpose()?;
        if let (Some(page), Some(found), Some(answer)) = (page, only, &known) {
            // Pages are passed on, so they name no directory.
            let source = Path::new(&puzzles.name).file_name().unwrap_or_default().to_string_lossy();
            page.write(&render::player::rotating(&source, &found.puzzle, answer.as_ref(), spin))?;
        }
        let (is_picture, file) = (matches!(self.format, Format::Svg), self.puzzles.file.as_deref());
        let each = Each::new("rotating", fields(spin), file, self.format, &self.run);
        let each = Each { vouches: Vouches::Solved, is_spaced: !is_picture, ..each };
        let answer = |found: Found, solver: &mut Solver, reply: &mut Reply| {
            found.guess().into_iter().for_each(|words| reply.note(words));
            let answer = match &known {
                Some(answer) => answer.clone(),
                None => search.solve_with(&found.puzzle, solver, reply.context())?,
            };
            let answer = answer.as_ref();
            reply.write(
                || answers::record(answer, spin),
                |text| match answer {
                    Some(answer) if is_picture => {
                        let clues = found.puzzle.grid(answer.state);
                        render::svg::sudoku(&(&clues).into(), &(&answer.grid).into(), text);
                    }
                    _ => answers::text(answer, spin, text),
                },
            )?;
            if answer.is_none() {
                reply.raise(Status::Negative);
                reply.note("no turns lead to a grid that can be completed");
                reply.flush()?;
                for reason in notes::reasons(&found, spin, reply.context())? {
                    reply.note(reason);
                }
            }
            Ok(())
        };
        each.answer(&puzzles.name, puzzles.entries, &|_| {}, &|| search.solver(), &answer)
    }
}
