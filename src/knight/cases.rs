//! The input of `knight judge`: T, then T times `n m x y`, with any white space between the numbers.
//! A name such as `b1` may stand for `x y`.

use super::{Board, Square};
use crate::input::square::{Spot, is_number};
use crate::input::{Input, Line, quoted};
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
            None => {
                let word = self.word()?.ok_or_else(|| {
                    self.error("the input is empty; expected T, and then T lines `n m x y`")
                })?;
                self.number(&word, "T, the number of cases")?
            }
        };
        self.announced = Some(announced);
        if self.read == announced {
            return Ok(None);
        }
        self.read += 1;
        let case = self.read;
        let names =
            ["n, the rows", "m, the columns", "x, the start's row", "y, the start's column"];
        let (mut numbers, mut line, mut named) = ([0; 4], None, None);
        for (index, name) in names.into_iter().enumerate() {
            let word = self.word()?.ok_or_else(|| match line {
                Some(_) => {
                    self.error(format!("case {case} ends before {name}; a case is `n m x y`"))
                }
                None => self.input.error(
                    self.line.number + 1,
                    format!("case {case} of {announced} is missing; add it, or lower T"),
                ),
            })?;
            line.get_or_insert(self.line.number);
            named = Spot::parse(&word).filter(|_| index == 2);
            if named.is_some() {
                break;
            }
            numbers[index] = self.number(&word, name)?;
        }
        let ([rows, columns, row, column], line) = (numbers, line.unwrap_or_default());
        let spot = named.unwrap_or(Spot::At(row, column));
        let placed = Board::new(rows, columns).and_then(|board| Ok((board, board.locate(spot)?)));
        let (board, start) = placed.map_err(|fault| match self.line.number {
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

    /// A word as the number that messages call `name`.
    fn number(&self, word: &str, name: &str) -> Result<u32> {
        word.parse().map_err(|_| {
            let cause = if is_number(word) {
                format!("the most is {}", u32::MAX)
            } else {
                "expected a whole number, 0 or more".into()
            };
            self.error(format!("{} cannot be {name}: {cause}", quoted(word)))
        })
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
