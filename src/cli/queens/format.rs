//! The formats in which `list` and `solve` print solutions.

use clap::ValueEnum;

use crate::render;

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
}

/// The text around the solutions of one board.
pub(super) struct Layout {
    format: SolutionFormat,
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
    pub fn new(format: SolutionFormat, n: u32) -> Self {
        let (opening, closing, separator, head) = ("", "", "", String::new());
        let n = n as usize;
        let plain = Self { format, n, opening, closing, separator, head, tail: "\n", joint: "," };
        match format {
            SolutionFormat::Columns => plain,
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
        }
    }

    /// Appends a run of the queens of a solution.
    pub fn queens(&self, columns: &[u32], text: &mut Vec<u8>) {
        match self.format {
            SolutionFormat::Board => render::queens::rows(self.n, columns, text),
            SolutionFormat::Leetcode => render::queens::strings(self.n, columns, text),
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
            SolutionFormat::Columns | SolutionFormat::Board => "none\n".into(),
            SolutionFormat::Leetcode => "[]\n".into(),
            SolutionFormat::Json => {
                format!("{{\"puzzle\":\"queens\",\"n\":{n},\"columns\":null}}\n")
            }
            SolutionFormat::Csv => format!("{}queens,{n},\n", self.opening),
        }
    }
}
