//! Whether a line of words is a title, or a record that has lost its grid.

/// Words that begin a title.
const HEADINGS: [&str; 4] = ["grid", "puzzle", "sudoku", "solution"];

/// What programs write in place of a value.
const MISSING: [&str; 5] = ["none", "n/a", "na", "nan", "null"];

/// What the lines so far say about the next.
#[derive(Default)]
pub(super) struct Titles {
    pub is_after_blank: bool,
    has_begun: bool,
    /// Whether a one-line puzzle or a table's header came last, so that a record is due.
    is_in_list: bool,
    /// The word that began the last one-line puzzle.
    name: String,
    last_title: String,
    last_line: u64,
    /// Its line, if nothing has followed it and it may be the first record of a table.
    doubtful: Option<u64>,
    /// The titles since the last puzzle that were one word as long as the last.
    alike: usize,
}

impl Titles {
    /// Whether one more grid that is a whole line would change nothing.
    pub fn is_among_grids(&self) -> bool {
        let is_unnamed = self.name.is_empty() && self.alike == 0;
        self.has_begun && self.is_in_list && !self.is_after_blank && is_unnamed
    }

    pub fn row(&mut self) {
        (self.has_begun, self.is_in_list) = (true, false);
        (self.doubtful, self.alike) = (None, 0);
    }

    /// Takes a one-line puzzle. Gives the line above, if this one shows that it was a record too.
    pub fn puzzle(&mut self, text: &str) -> Option<(u64, String)> {
        (self.has_begun, self.is_in_list, self.alike) = (true, true, 0);
        first_word(text).clone_into(&mut self.name);
        let (line, above) = (self.doubtful.take()?, &self.last_title);
        let is_named = first_word(above) == self.name && fields(text).next()?.len() < 70;
        (is_named && fields(above).count() == fields(text).count()).then(|| (line, above.clone()))
    }

    /// Takes digits that could be a row, if they are the count of the puzzles or the number of the next.
    pub fn takes_number(&mut self, line: u64, text: &str) -> bool {
        let is_title = number(text).is_some() && (!self.has_begun || self.is_next_number(text));
        is_title && self.admits(line, text, false)
    }

    /// At the end: a number that was taken for the count of the puzzles, if none has come.
    pub fn unmet_count(&mut self) -> Option<(u64, String)> {
        let is_unmet =
            !self.has_begun && number(&self.last_title).is_some_and(|count| count != "0");
        is_unmet.then(|| (self.last_line, std::mem::take(&mut self.last_title)))
    }

    fn is_next_number(&self, text: &str) -> bool {
        let value = |text| number(text)?.parse::<u32>().ok();
        value(text).is_some_and(|next| value(&self.last_title) == Some(next.wrapping_sub(1)))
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
        // Numbers one below the other are cells, and so are words of one length.
        let is_word = |text: &str| !text.is_empty() && text.chars().all(char::is_alphabetic);
        let is_alike = number(text).and(number(&self.last_title)).is_some()
            || is_word(text) && is_word(&self.last_title) && text.len() == self.last_title.len();
        self.alike = if is_alike { self.alike + 1 } else { 1 };
        if is_record || self.alike > 2 || is_due && !self.stands_out(text, is_after_blank) {
            return false;
        }
        self.is_in_list |= is_header;
        self.doubtful = Some(line).filter(|_| has_digit && is_table(text));
        text.clone_into(&mut self.last_title);
        self.last_line = line;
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
            || self.is_next_number(text)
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

/// The digits of a line that is one short number.
pub(super) fn number(text: &str) -> Option<&str> {
    let digits = text.trim_matches(' ');
    let size = digits.split_once(' ').filter(|(a, b)| a == b && a.len() == 1 && *a > "3");
    let digits = size.map_or(digits, |size| size.0);
    let digits = digits.strip_suffix(['.', ')']).unwrap_or(digits);
    Some(digits).filter(|digits| digits.len() < 8 && crate::input::square::is_number(digits))
}

fn fields(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split([',', ';', '\t']).map(|field| field.trim().trim_matches('"'))
}

/// Whether a line has fields. A comma with a space after it is prose.
fn is_table(text: &str) -> bool {
    text.trim().contains([';', '\t', '|']) || text.split(',').skip(1).any(|f| !f.starts_with(' '))
}
