//! The formats in which `list` and `solve` print solutions.

use clap::ValueEnum;

use crate::queens::Board;
use crate::{Result, render};

/// The values of `--format` where the answer is a solution.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum SolutionFormat {
    /// The column of each row's queen, on one line; text is accepted too
    #[default]
    #[value(alias = "text")]
    Columns,
    /// Rows such as `. Q . .`, with a blank line between boards
    Board,
    /// One JSON array of boards, each an array of rows such as ".Q.."
    Leetcode,
    /// One JSON object a line
    Json,
    /// A header, then a row for each solution
    Csv,
    /// A picture: one SVG document a line
    Svg,
}

/// The text around the solutions of one board.
pub(super) struct Layout {
    format: SolutionFormat,
    board: Board,
    n: usize,
    /// Before and after all the solutions.
    pub opening: &'static str,
    pub closing: &'static str,
    /// Between two solutions.
    pub separator: &'static str,
    /// Before and after the queens of one solution.
    pub head: String,
    pub tail: &'static str,
    /// Between two runs of its queens.
    pub joint: &'static str,
}

impl Layout {
    /// Fails if the board is too large for a picture.
    pub fn new(format: SolutionFormat, board: &Board) -> Result<Self> {
        let (opening, closing, separator, head) = ("", "", "", String::new());
        let (n, board) = (board.side() as usize, board.clone());
        if format == SolutionFormat::Svg {
            render::svg::require_drawable(n as u64, n as u64)?;
        }
        let plain =
            Self { format, board, n, opening, closing, separator, head, tail: "\n", joint: "," };
        Ok(match format {
            SolutionFormat::Columns | SolutionFormat::Svg => plain,
            // The empty board is an empty line, so that it differs from no board.
            SolutionFormat::Board if n == 0 => plain,
            SolutionFormat::Board => Self { separator: "\n", tail: "", joint: "", ..plain },
            SolutionFormat::Leetcode => Self {
                opening: "[",
                closing: "]\n",
                separator: ",",
                head: "[".into(),
                tail: "]",
                ..plain
            },
            SolutionFormat::Json => {
                let head = format!(r#"{{"puzzle":"queens","n":{n},"columns":["#);
                Self { head, tail: "]}\n", ..plain }
            }
            SolutionFormat::Csv => {
                let head = format!("queens,{n},\"");
                Self { opening: "puzzle,n,columns\n", head, tail: "\"\n", ..plain }
            }
        })
    }

    /// Appends a run of the queens of a solution. A picture needs them all in one run.
    pub fn queens(&self, columns: &[u32], text: &mut Vec<u8>) {
        match self.format {
            SolutionFormat::Board => render::queens::rows(self.n, columns, text),
            SolutionFormat::Leetcode => render::queens::strings(self.n, columns, text),
            SolutionFormat::Svg => render::svg::queens(&self.board, columns, text),
            _ => render::queens::line(columns, text),
        }
    }

    /// Appends the separator and a whole solution.
    pub fn solution(&self, columns: &[u32], text: &mut Vec<u8>) {
        text.extend_from_slice(self.separator.as_bytes());
        text.extend_from_slice(self.head.as_bytes());
        self.queens(columns, text);
        text.extend_from_slice(self.tail.as_bytes());
    }

    /// What `solve` prints where there is no solution.
    pub fn none(&self) -> String {
        let n = self.n;
        match self.format {
            SolutionFormat::Columns | SolutionFormat::Board | SolutionFormat::Svg => {
                "none\n".into()
            }
            SolutionFormat::Leetcode => "[]\n".into(),
            SolutionFormat::Json => {
                format!("{{\"puzzle\":\"queens\",\"n\":{n},\"columns\":null}}\n")
            }
            SolutionFormat::Csv => format!("{}queens,{n},\n", self.opening),
        }
    }
}
