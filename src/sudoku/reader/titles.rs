//! Whether a line of words is a title, or a record that has lost its grid.

use super::line::{fields, is_table};

/// Words that begin a title.
const HEADINGS: [&str; 4] = ["grid", "puzzle", "sudoku", "solution"];

/// What programs write in place of a value.
const MISSING: [&str; 5] = ["none", "n/a", "na", "nan", "null"];

/// What the lines so far say about the next.
#[derive(Default)]
pub(super) struct Titles {
    has_begun: bool,
    /// Whether a one-line puzzle or a table's header came last, so that a record is due.
    is_in_list: bool,
    /// The word that began the last one-line puzzle.
    name: String,
    last_title: String,
    /// Its line, if nothing has followed it and it may be the first record of a table.
    doubtful: Option<u64>,
}

impl Titles {
    pub fn row(&mut self) {
        (self.has_begun, self.is_in_list) = (true, false);
        self.doubtful = None;
    }

    /// Takes a one-line puzzle. Gives the line above, if this one shows that it was a record too.
    pub fn puzzle(&mut self, text: &str) -> Option<u64> {
        (self.has_begun, self.is_in_list) = (true, true);
        first_word(text).clone_into(&mut self.name);
        let (above, own) = (fields(&self.last_title), fields(text));
        self.doubtful.take().filter(|_| {
            first_word(&self.last_title) == self.name
                && own.clone().next().is_some_and(|name| name.len() < 70)
                && above.count() == own.count()
        })
    }

    /// Whether a line is the number of puzzles, with which many collections begin.
    pub fn is_count(&self, text: &str) -> bool {
        !self.has_begun && number(text).is_some() && number(&self.last_title).is_none()
    }

    /// Takes a trimmed line of words, and says whether it is a title.
    pub fn admits(&mut self, line: u64, text: &str, is_after_blank: bool) -> bool {
        // What `solve` prints in place of a grid, and a JSON record, must keep their places.
        let is_record = text.eq_ignore_ascii_case("error")
            || text.starts_with("{\"") && text.trim_end_matches(',').ends_with('}')
            || fields(text)
                .any(|field| MISSING.iter().any(|word| field.eq_ignore_ascii_case(word)));
        let mut names = text.split([',', ';', '\t', '|']).filter(|name| !name.trim().is_empty());
        let has_digit = text.contains(|mark: char| mark.is_ascii_digit());
        let is_header = is_table(text) && names.nth(1).is_some() && !has_digit;
        let is_due = self.is_in_list && (self.has_begun || !(is_header && is_after_blank));
        self.doubtful = None;
        if is_record || is_due && !self.stands_out(text, is_after_blank) {
            return false;
        }
        self.is_in_list |= is_header;
        self.doubtful = Some(line).filter(|_| has_digit && is_table(text));
        text.clone_into(&mut self.last_title);
        true
    }

    /// Whether a line among records shows that it is none.
    fn stands_out(&self, text: &str, is_after_blank: bool) -> bool {
        let (word, last) = (first_word(text), &self.last_title);
        if text == last {
            return true;
        }
        if !word.is_empty() && word == self.name && !text.starts_with("</") {
            return false;
        }
        let is_heading = HEADINGS.iter().any(|heading| word.eq_ignore_ascii_case(heading))
            || !word.is_empty() && word == first_word(last)
            || number(text).is_some_and(|next| number(last) == Some(next.wrapping_sub(1)))
            || text.ends_with([':', ']'])
            || text.contains("://");
        text.starts_with('<') && text.ends_with('>')
            || !is_table(text) && (is_after_blank || is_heading)
    }
}

/// The letters that a line begins with, after any punctuation.
fn first_word(text: &str) -> &str {
    let text = text.trim_start_matches(|mark: char| !mark.is_alphanumeric());
    &text[..text.find(|mark: char| !mark.is_alphabetic()).unwrap_or(text.len())]
}

/// A number that is too short for a row.
fn number(text: &str) -> Option<u32> {
    let digits = text.trim_matches([' ', '\t', ',', ';', '"']).trim_end_matches(['.', ')']);
    digits.parse().ok().filter(|_| digits.len() < 8)
}
