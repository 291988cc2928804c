//! The parameter files of CSPLib's problems 79 and 80.
//!
//! `init` lists placed queens from 0, `blocks` lists blocked squares from 1, and `diags` lists
//! blocked diagonals from 0, each with 1 for rising or 0 for falling.

use crate::Result;
use crate::input::{Input, Line, quoted};
use crate::queens::{Board, Diagonal};

const NAMES: [&str; 5] = ["n", "init", "blocks", "numdiags", "diags"];

/// A word or a sign, and the number of its line.
type Token = (u64, String);

/// Two numbers, and the number of their line.
type Pair = (u64, u32, u32);

/// Whether a line gives a parameter.
pub(super) fn assigns(text: &str) -> bool {
    let text = text.trim_start();
    let (name, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    ["letting", "language"].iter().any(|word| name.eq_ignore_ascii_case(word))
        || NAMES.iter().any(|word| name.eq_ignore_ascii_case(word))
            && rest.trim_start().starts_with('=')
}

/// The board, and whether the file has a list of diagonals.
pub(super) fn read(input: &Input, lines: &[Line], first: Option<u32>) -> Result<(Board, bool)> {
    let last_line = lines.last().map_or(1, |line| line.number);
    let mut tokens = Tokens { input, last_line, rest: tokens(lines).peekable() };
    let [mut side, mut stated] = [None; 2];
    let [mut init, mut blocks, mut diags] = [const { None }; 3];
    while let Some((line, name)) = tokens.rest.next() {
        if NAMES.contains(&name.as_str()) {
            tokens.expect(&["=", "be"])?;
        }
        let is_repeated = match name.as_str() {
            "letting" | ";" => continue,
            "n" => side.replace((line, tokens.number()?)).is_some(),
            "numdiags" => stated.replace((line, tokens.number()?)).is_some(),
            "init" => init.replace(tokens.pairs()?).is_some(),
            "blocks" => blocks.replace(tokens.pairs()?).is_some(),
            "diags" => diags.replace(tokens.pairs()?).is_some(),
            _ => {
                let known = "expected n, init, blocks, numdiags or diags";
                return Err(input.error(line, format!("{} is unknown; {known}", quoted(&name))));
            }
        };
        if is_repeated {
            return Err(input.error(line, format!("`{name}` is given twice; keep one")));
        }
    }
    let Some((_, n)) = side else {
        return Err(input.error(last_line, "the side is missing; add a line such as `n = 8`"));
    };
    let mut board = Board::new(n);
    for (line, row, column) in init.unwrap_or_default() {
        board = board.place(row, column).map_err(|fault| input.error(line, fault))?;
    }
    for (line, row, column) in blocks.unwrap_or_default() {
        if row.min(column) == 0 || row.max(column) > n {
            let fault =
                format!("[{row}, {column}] is off the board; `blocks` counts from 1 to {n}");
            return Err(input.error(line, fault));
        }
        board = board.block(row - 1, column - 1)?;
    }
    let diagonals = diags.as_deref().unwrap_or_default();
    let held = diagonals.len();
    if let Some((line, stated)) = stated
        && stated as usize != held
    {
        let fault = format!("`numdiags` is {stated}, but `diags` holds {held}; make them agree");
        return Err(input.error(line, fault));
    }
    let taken = first.map_or(held, |first| first as usize);
    if taken > held && diags.is_some() {
        let fault = format!("`diags` ends after {held}; give --first-diagonals {held} or fewer");
        return Err(input.error(diagonals.last().map_or(last_line, |pair| pair.0), fault));
    }
    for (index, &(line, number, kind)) in diagonals.iter().enumerate() {
        let diagonal = match kind {
            0 => Diagonal::Falling(number.into()),
            1 => Diagonal::Rising(number.into()),
            _ => return Err(input.error(line, format!("a diagonal's kind is 0 or 1, not {kind}"))),
        };
        // A fault in the file is one however many diagonals are taken.
        let _ = Board::new(n).block_diagonal(diagonal).map_err(|fault| input.error(line, fault))?;
        if index < taken {
            board = board.block_diagonal(diagonal)?;
        }
    }
    Ok((board, diags.is_some()))
}

/// They are made one by one, since together they would take many times the memory of the text.
fn tokens(lines: &[Line]) -> impl Iterator<Item = Token> {
    const SIGNS: [char; 5] = ['=', '[', ']', ',', ';'];
    lines.iter().flat_map(|line| {
        let text = line.text.split(['$', '%', '#']).next().unwrap_or_default().trim_start();
        let names_language =
            text.get(..9).is_some_and(|head| head.eq_ignore_ascii_case("language "));
        let words = text.split_whitespace().skip(if names_language { 3 } else { 0 });
        let parts = words
            .flat_map(|word| word.split_inclusive(SIGNS))
            .flat_map(|part| <[&str; 2]>::from(part.split_at(part.trim_end_matches(SIGNS).len())));
        parts.filter(|part| !part.is_empty()).map(|part| (line.number, part.to_lowercase()))
    })
}

struct Tokens<'a, I: Iterator> {
    input: &'a Input,
    last_line: u64,
    rest: std::iter::Peekable<I>,
}

impl<I: Iterator<Item = Token>> Tokens<'_, I> {
    /// The next token's line and what `parse` makes of it, which is described as `wanted`.
    fn take<T>(&mut self, wanted: &str, parse: impl Fn(&str) -> Option<T>) -> Result<(u64, T)> {
        let Some((line, word)) = self.rest.next() else {
            let fault = format!("expected {wanted}, but the file ends; is it cut short?");
            return Err(self.input.error(self.last_line, fault));
        };
        let fault = || self.input.error(line, format!("expected {wanted}, not {}", quoted(&word)));
        Ok((line, parse(&word).ok_or_else(fault)?))
    }

    fn expect(&mut self, words: &[&str]) -> Result<u64> {
        Ok(self.take(&format!("`{}`", words[0]), |word| words.contains(&word).then_some(()))?.0)
    }

    fn skip(&mut self, word: &str) -> bool {
        self.rest.next_if(|token| token.1 == word).is_some()
    }

    fn number(&mut self) -> Result<u32> {
        Ok(self.take("a whole number below 2^32", |word| word.parse().ok())?.1)
    }

    fn pairs(&mut self) -> Result<Vec<Pair>> {
        let mut pairs = Vec::new();
        self.expect(&["["])?;
        while !self.skip("]") {
            let (line, first) = (self.expect(&["["])?, self.number()?);
            self.expect(&[","])?;
            pairs.push((line, first, self.number()?));
            self.expect(&["]"])?;
            self.skip(",");
        }
        Ok(pairs)
    }
}
