//! Whether a line of words is a title, or a record that has lost its grid.

use super::line::is_table;

/// Words that begin a title.
const HEADINGS: [&str; 4] = ["grid", "puzzle", "sudoku", "solution"];

/// What the lines so far say about the next.
#[derive(Default)]
pub(super) struct Titles {
    has_begun: bool,
    /// Whether a one-line puzzle or a table's header came last, so that a record is due.
    is_in_list: bool,
    /// The word that began the last one-line puzzle.
    name: String,
    last_title: String,
}

impl Titles {
    pub fn row(&mut self) {
        (self.has_begun, self.is_in_list) = (true, false);
    }

    pub fn puzzle(&mut self, text: &str) {
        (self.has_begun, self.is_in_list) = (true, true);
        first_word(text).clone_into(&mut self.name);
    }

    /// Whether a line is the number of puzzles, with which many collections begin.
    pub fn is_count(&self, text: &str) -> bool {
        !self.has_begun && number(text).is_some() && number(&self.last_title).is_none()
    }

    /// Takes a trimmed line of words, and says whether it is a title.
    pub fn admits(&mut self, text: &str, is_after_blank: bool) -> bool {
        // What `solve` prints in place of a grid, and a JSON record, must keep their places.
        let is_record = ["none", "error"].iter().any(|answer| text.eq_ignore_ascii_case(answer))
            || text.starts_with("{\"") && text.trim_end_matches(',').ends_with('}');
        if is_record || self.is_in_list && !self.stands_out(text, is_after_blank) {
            return false;
        }
        let mut names = text.split([',', ';', '\t', '|']).filter(|name| !name.trim().is_empty());
        let is_header = is_table(text) && names.nth(1).is_some();
        self.is_in_list |= is_header && !text.contains(|mark: char| mark.is_ascii_digit());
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
