//! `everyway knight list`.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;

use clap::Args;

use super::TourArguments;
use super::solve::TourFormat;
use crate::cli::bar::ShowProgress;
use crate::cli::driver::Driver;
use crate::cli::flags::RunFlags;
use crate::cli::lines::LineOutput;
use crate::cli::signals::Signals;
use crate::cli::status::{Status, note};
use crate::cli::values;
use crate::engine::Context;
use crate::knight::{Board, List, Square, Tours, theory};
use crate::{Result, render};

const EXAMPLES: &str = "\
Examples:
  everyway knight list 5 4 --start 0,0                       one tour a line
  everyway knight list 8 8 --closed --limit 1 --format board  the first loop, numbered";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    tour: TourArguments,
    /// Stop after this many tours
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
    /// A line of squares, a numbered board, one JSON object a line, CSV with a header, or one picture a line
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    format: TourFormat,
    /// Moves that the tours of one unit of work share [default: automatic]
    #[arg(long, value_name = "K", value_parser = values::number, allow_negative_numbers = true, help_heading = "Method")]
    split_depth: Option<u32>,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(mut self, signals: &Signals) -> Result<Status> {
        let (board, tours) = (self.tour.board()?, self.tour.tours()?);
        self.format.require_fit(board)?;
        let mut list = List::new(board, tours);
        if let Some(limit) = self.limit {
            list = list.limit(limit);
        }
        if let Some(moves) = self.split_depth {
            list = list.split_depth(moves);
        }
        // A bar would be drawn among the tours.
        if matches!(self.run.progress, ShowProgress::Auto) && io::stdout().is_terminal() {
            self.run.progress = ShowProgress::Never;
        }

        let (format, start, output) = (self.format, self.tour.start()?, LineOutput::new());
        let encode = |tour: &[Square], text: &mut Vec<u8>| {
            // A loop is found from the corner, and shown from the start if there is one.
            match tour.iter().position(|&square| start.is_none_or(|start| square == start)) {
                Some(0) | None => format.encode(board, tours, tour, text),
                Some(at) => format.encode(board, tours, &[&tour[at..], &tour[..at]].concat(), text),
            }
        };
        let header: &[u8] =
            if format == TourFormat::Csv { b"puzzle,rows,columns,tour\n" } else { b"" };
        let mut is_first = true;
        let print = |mut text: &[u8], context: &Context| {
            if std::mem::take(&mut is_first) {
                output.write(header, context)?;
                text = text.strip_prefix(b"\n").unwrap_or(text);
            }
            output.write(text, context).map(ControlFlow::Continue)
        };
        let label = format!("knight {board}");
        Driver::new(&self.run, signals).run(&label, |runner| list.stream(runner, encode, print))?;
        if is_first {
            output.write(header, &Context::default())?;
        }
        if let Some(obstacle) = theory::obstacle(board, tours) {
            note(format_args!("note: there is no such tour: {obstacle}"));
        }
        Ok(Status::Done)
    }
}

impl TourFormat {
    /// Appends one tour. A board begins with the blank line that parts it from the one before.
    fn encode(self, board: Board, tours: Tours, tour: &[Square], text: &mut Vec<u8>) {
        let (rows, columns) = (board.rows(), board.columns());
        match self {
            Self::Text => render::knight::line(tour, text),
            Self::Svg => render::svg::knight(board, tour, tours == Tours::Closed, text),
            Self::Board => {
                text.push(b'\n');
                return render::knight::board(board, tour, text);
            }
            Self::Json => {
                let head =
                    format!(r#"{{"puzzle":"knight","rows":{rows},"columns":{columns},"tour":["#);
                text.extend(head.as_bytes());
                render::knight::pairs(tour, text);
                text.extend(b"]}");
            }
            Self::Csv => {
                text.extend(format!("knight,{rows},{columns},\"").as_bytes());
                render::knight::line(tour, text);
                text.push(b'"');
            }
        }
        text.push(b'\n');
    }
}
