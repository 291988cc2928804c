//! The input of `knight judge`: T, then T times `n m x y`, with any white space between the numbers.

use crate::cli::values;
use crate::input::{Input, Line, Readers, quoted};
use crate::knight::{Board, Square};
use crate::{Error, Result};

/// One question, and the line on which it begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    pub line: u64,
    pub board: Board,
    pub start: Square,
}

/// Reads no further than the line that ends the case asked for.
pub struct Cases {
    input: Input,
    line: Line,
    /// Bytes of that line that are used.
    used: usize,
    /// T, once it is read.
    announced: Option<u32>,
    read: u32,
}

impl Cases {
    pub fn new(input: Input) -> Self {
        let line = Line { number: 1, text: String::new() };
        Self { input, line, used: 0, announced: None, read: 0 }
    }

    /// The next case, or `None` after T of them.
    pub fn next_case(&mut self) -> Result<Option<Case>> {
        let announced = match self.announced {
            Some(announced) => announced,
            None => self.number("T, the number of cases")?.ok_or_else(|| {
                self.error("the input is empty; expected T, and then T lines `n m x y`")
            })?,
        };
        self.announced = Some(announced);
        if self.read == announced {
            return Ok(None);
        }
        self.read += 1;
        let case = self.read;
        let names =
            ["n, the rows", "m, the columns", "x, the start's row", "y, the start's column"];
        let (mut numbers, mut line) = ([0; 4], None);
        for (number, name) in numbers.iter_mut().zip(names) {
            *number = self.number(name)?.ok_or_else(|| match line {
                Some(_) => {
                    self.error(format!("case {case} ends before {name}; a case is `n m x y`"))
                }
                None => self.input.error(
                    self.line.number + 1,
                    format!("case {case} of {announced} is missing; add it, or lower T"),
                ),
            })?;
            line.get_or_insert(self.line.number);
        }
        let ([rows, columns, row, column], line) = (numbers, line.unwrap_or_default());
        let start = (row, column);
        let board =
            Board::new(rows, columns).and_then(|board| board.require(start).map(|()| board));
        let board = board.map_err(|fault| match self.line.number {
            last if last == line => self.input.error(line, fault),
            last => self.input.error(line, format!("{fault} (this case runs on to line {last})")),
        })?;
        Ok(Some(Case { line, board, start }))
    }

    /// Fails unless only white space is left.
    pub fn require_end(&mut self) -> Result<()> {
        let Some(word) = self.word()? else { return Ok(()) };
        let (word, cases) = (quoted(&word), self.read);
        Err(self
            .error(format!("{word} follows the last case, as T is {cases}; remove it, or raise T")))
    }

    /// The next word as a number, which messages call `name`.
    fn number(&mut self, name: &str) -> Result<Option<u32>> {
        let Some(word) = self.word()? else { return Ok(None) };
        let fault = |cause| self.error(format!("{} cannot be {name}: {cause}", quoted(&word)));
        match values::number(&word) {
            Ok(number) => Ok(Some(number)),
            Err(_) if word.bytes().all(|byte| byte.is_ascii_digit()) => {
                Err(fault(format!("the most is {}", u32::MAX)))
            }
            Err(cause) => Err(fault(cause)),
        }
    }

    fn word(&mut self) -> Result<Option<String>> {
        loop {
            let rest = self.line.text[self.used..].trim_start();
            if let Some(word) = rest.split_whitespace().next() {
                self.used = self.line.text.len() - rest.len() + word.len();
                return Ok(Some(word.into()));
            }
            let Some(line) = self.input.next().transpose()? else { return Ok(None) };
            (self.line, self.used) = (line, 0);
        }
    }

    fn error(&self, fault: impl std::fmt::Display) -> Error {
        self.input.error(self.line.number, fault)
    }
}

impl Readers {
    pub(crate) fn cases(input: Input) -> Result<Vec<(Board, Square)>> {
        let mut cases = Cases::new(input);
        let found = std::iter::from_fn(|| cases.next_case().transpose());
        let found = found.map(|case| case.map(|case| (case.board, case.start)));
        let found = found.collect::<Result<_>>()?;
        cases.require_end().map(|()| found)
    }
}
