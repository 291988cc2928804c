//! The text format of Knuth's programs DLX1, DLX2 and DLX3.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Matrix;
use crate::input::Line;
use crate::words::quoted;
use crate::{Error, Result};

/// A matrix whose items and colours have names.
///
/// A line that starts with `|` or `//` is a comment. The first other line names the items, with a `|`
/// before the secondary ones. Each later line is an option, in which a secondary item may be
/// written `item:colour`. A primary item that is named as `2|item` or `1:3|item` is covered so many times.
/// A matrix of 0s and 1s is read too. It displays as the same text, without comments or spare blanks.
///
/// ```
/// use everyway::cover::{Document, Search};
/// use everyway::engine::Runner;
///
/// let document: Document = "tea cake | day\ntea day:mon\ncake day:tue\ncake day:mon".parse()?;
/// assert_eq!(Search::new(document.matrix()).solve(&Runner::new())?, Some(vec![0, 2]));
/// assert_eq!(document.option(2), "cake day:mon");
/// # Ok::<(), everyway::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    matrix: Arc<Matrix>,
    /// The line of items and those of the options, each with its line ending.
    text: String,
    /// Where each of them ends in `text`.
    ends: Vec<usize>,
}

impl Document {
    /// The problem, with items and options numbered in the order of the text.
    pub fn matrix(&self) -> &Matrix {
        &self.matrix
    }

    pub(super) fn shared_matrix(&self) -> Arc<Matrix> {
        Arc::clone(&self.matrix)
    }

    /// The options of `matrix` that a cover can use, with numbers for names.
    pub(super) fn numbered(matrix: &Matrix) -> Result<Self> {
        if matrix.primary_items() == 0 {
            return refuse("a problem needs a primary item to be written as text; add one");
        }
        let names = |items: std::ops::Range<usize>| {
            items.map(|item| match matrix.bounds(item as u32) {
                [least, most] if item < matrix.primary_items() && [least, most] != [1, 1] => {
                    format!("{least}:{most}|{item} ")
                }
                _ => format!("{item} "),
            })
        };
        let mut text = String::from_iter(names(0..matrix.primary_items())) + "| ";
        text.extend(names(matrix.primary_items()..matrix.items()));
        for option in 0..matrix.options() {
            text.push('\n');
            text.extend(matrix.usable(option).iter().map(|entry| match entry.colour {
                Some(colour) => format!("{}:{colour} ", entry.item),
                None => format!("{} ", entry.item),
            }));
        }
        Self::of_dlx(&text)
    }

    /// The memory that it takes beside the matrix.
    pub(crate) fn text_bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..])
    }

    /// The words of an option, with single spaces between them.
    ///
    /// # Panics
    /// If there is no such option.
    pub fn option(&self, option: usize) -> &str {
        &self.text[self.ends[option]..self.ends[option + 1] - 1]
    }

    /// The names of the items, in the order of their numbers.
    pub fn items(&self) -> impl Iterator<Item = &str> {
        let words = self.text[..self.ends[0] - 1].split(' ').filter(|&word| word != "|");
        words.map(|word| multiplicity(word).map_or(word, |(_, name)| name))
    }

    /// What is allowed but probably a slip: options and primary items that no cover can use.
    #[doc(hidden)]
    pub fn oddities(&self) -> Vec<String> {
        let matrix = &self.matrix;
        let mut is_held = vec![false; matrix.items()];
        for entry in (0..matrix.options()).flat_map(|option| matrix.usable(option)) {
            is_held[entry.item as usize] = true;
        }
        (0..).zip(&mut is_held).for_each(|(item, is_held)| *is_held |= matrix.bounds(item)[0] == 0);
        let mut items = self.text.split([' ', '\n']).zip(&is_held[..matrix.primary_items()]);
        let bare = items.find(|(_, is_held)| !**is_held).map(|(item, _)| {
            format!("no option holds the primary item {}, so there is no cover", quoted(item))
        });
        let mut unusable = (0..matrix.options()).filter(|&k| matrix.usable(k).is_empty());
        let unusable = unusable.next().map(|first| {
            let (count, first) = (unusable.count() + 1, quoted(self.option(first)));
            format!("options without a primary item are never chosen: {count}, the first {first}")
        });
        bare.into_iter().chain(unusable).collect()
    }

    fn keep<'a>(&mut self, words: impl Iterator<Item = &'a str>) {
        for word in words {
            self.text.push_str(word);
            self.text.push(' ');
        }
        self.text.pop();
        self.text.push('\n');
        self.ends.push(self.text.len());
    }
}

impl fmt::Display for Document {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// The memory that an item or a colour takes while a document is read, beside its name.
const NAME_BYTES: usize = 160;

/// A document that is being read: first its items, and then its options.
pub(super) struct Builder {
    document: Document,
    items_line: u64,
    items: FxHashMap<String, usize>,
    colours: FxHashMap<String, u32>,
    /// For each item, the options up to the last that held it.
    last_seen: Vec<usize>,
    /// Those of the present option.
    entries: Vec<(usize, Option<u32>)>,
    /// The memory that it may take, and how much of that is taken by others.
    budget: u64,
    taken: u64,
}

impl Builder {
    pub fn new(items_line: u64, budget: u64, taken: u64) -> Self {
        let matrix = Matrix::new(0, 0).expect("no items are not too many").into();
        let document = Document { matrix, text: String::new(), ends: Vec::new() };
        let (items, colours, last_seen, entries) = Default::default();
        Self { document, items_line, items, colours, last_seen, entries, budget, taken }
    }

    pub fn finish(self, name: &str) -> Result<Document> {
        let remedy = "put them on the first line, then one option a line \
                      (lines that start with | or // are comments)";
        let fault = || Error::Invalid(format!("{name} names no items; {remedy}"));
        Some(self.document).filter(|document| !document.ends.is_empty()).ok_or_else(fault)
    }

    /// Fails unless the budget has room for so many more names.
    pub fn require(&self, names: usize) -> Result<()> {
        let names = (names + self.items.len() + self.colours.len()) * NAME_BYTES;
        let own = (names + self.document.text_bytes()) as u64 + self.document.matrix.bytes();
        require(own + self.taken, self.budget)
    }

    /// Takes a line in the DLX format.
    pub fn add_line(&mut self, line: &Line) -> Result<()> {
        // An item whose name begins with the comment's mark is still an item.
        let is_item = |word: &str| self.items.contains_key(word.split(':').next().unwrap_or(word));
        let mut words = Vec::with_capacity((line.text.len() / 2).min(256));
        // Only these bytes can be part of a space that is not ASCII's.
        match line.text.bytes().fold(false, |any, byte| any | (byte == 0x0b) | (byte >= 0x80)) {
            true => words.extend(line.text.split_whitespace()),
            false => words.extend(line.text.split_ascii_whitespace()),
        }
        let count = words.iter().take_while(|w| !w.starts_with("//") || is_item(w)).count();
        if count == 0 || line.text.trim_start().starts_with('|') {
            return Ok(());
        } else if self.document.ends.is_empty() {
            self.items_line = line.number;
            return self.add_items(item_words(&line.text));
        }
        self.add_option(words[..count].iter().copied())
    }

    pub fn add_items<'a>(&mut self, words: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
        let (mut primary, mut bounds) = (None, Vec::new());
        for word in words.clone() {
            require_text(word)?;
            self.require(0)?;
            let items = &mut self.items;
            let (times, word) = multiplicity(word).unwrap_or(("", word));
            bounds.extend((!times.is_empty()).then_some((items.len(), times, word)));
            if word == "|" && times.is_empty() {
                if primary.replace(items.len()).is_some() {
                    return refuse(
                        "a second | among the items; one goes before the secondary ones",
                    );
                }
            } else if word.contains([':', '|']) {
                return refuse(no_name(word));
            } else if items.insert(word.to_string(), items.len()).is_some() {
                return refuse(format!("the item {} is named twice; name it once", quoted(word)));
            }
        }
        let primary = primary.unwrap_or(self.items.len());
        let mut matrix = Matrix::new(primary, self.items.len() - primary)?;
        for (item, times, name) in bounds {
            let (least, most) = times.split_once(':').unwrap_or((times, times));
            let (Ok(least), Ok(most)) = (least.parse(), most.parse()) else {
                return refuse(format!(
                    "{} is no multiplicity; write 2|item or 1:3|item, below 2^32",
                    quoted(times)
                ));
            };
            let set = matrix.set_multiplicity(item, least..=most);
            set.map_err(|fault| Error::Invalid(format!("{}: {fault}", quoted(name))))?;
        }
        (self.document.matrix, self.last_seen) = (matrix.into(), vec![0; self.items.len()]);
        self.document.keep(words);
        Ok(())
    }

    pub fn add_option<'a>(&mut self, words: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
        self.entries.clear();
        for word in words.clone() {
            // Most words are just a name, which was checked when it was listed.
            let entry = match self.items.get(word) {
                Some(&item) => self.note(item, word).map(|()| (item, None)),
                None => self.entry(word),
            };
            self.entries.push(entry?);
        }
        Arc::make_mut(&mut self.document.matrix).add_coloured_option(self.entries.drain(..))?;
        self.document.keep(words);
        self.require(0)
    }

    /// Notes that the present option holds an item.
    #[inline]
    fn note(&mut self, item: usize, name: &str) -> Result<()> {
        let number = self.document.ends.len();
        if std::mem::replace(&mut self.last_seen[item], number) == number {
            return refuse(format!(
                "the item {} occurs twice in this option; drop one",
                quoted(name)
            ));
        }
        Ok(())
    }

    fn entry(&mut self, word: &str) -> Result<(usize, Option<u32>)> {
        require_text(word)?;
        let (name, colour) = word.split_once(':').map_or((word, None), |(a, b)| (a, Some(b)));
        if name.contains('|') {
            return refuse("an option cannot hold a |, but as a colour; begin a comment with //");
        }
        let Some(&item) = self.items.get(name) else {
            return refuse(format!(
                "unknown item {}; the items are those on line {}, and a comment starts with | or //",
                quoted(if name.is_empty() { word } else { name }),
                self.items_line
            ));
        };
        self.note(item, name)?;
        let Some(colour) = colour else { return Ok((item, None)) };
        if item < self.document.matrix.primary_items() {
            return refuse(format!(
                "the primary item {} cannot have a colour; drop it, or put the item after the | \
                 on line {}",
                quoted(name),
                self.items_line
            ));
        }
        if colour.is_empty() || colour.len() > 1 && colour.contains([':', '|']) {
            return refuse(format!("{} needs one colour after one colon", quoted(word)));
        }
        let next = self.colours.len() as u32;
        Ok((item, Some(*self.colours.entry(colour.to_string()).or_insert(next))))
    }
}

/// The words of the line of items, up to a lone `//`. A bar is a word, with or without spaces.
fn item_words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let parts = |word| {
        let has_bars = multiplicity(word).is_none();
        word.split(move |letter| has_bars && letter == '|').flat_map(|part| ["|", part]).skip(1)
    };
    line.split_whitespace()
        .flat_map(parts)
        .filter(|part| !part.is_empty())
        .take_while(|&part| part != "//")
}

/// The two parts of `2|item` or `1:3|item`.
fn multiplicity(word: &str) -> Option<(&str, &str)> {
    let is_times = |times: &str| {
        !times.is_empty() && times.chars().all(|letter| letter.is_ascii_digit() || letter == ':')
    };
    word.split_once('|').filter(|(times, name)| is_times(times) && !name.is_empty())
}

fn no_name(word: &str) -> String {
    format!(
        "the item {} has | or : in its name; this first line names the items, without colours, \
         and a multiplicity is written 2|item or 1:3|item",
        quoted(word)
    )
}

pub(super) fn require(needed: u64, limit: u64) -> Result<()> {
    if needed > limit { Err(Error::Memory { needed, limit }) } else { Ok(()) }
}

pub(super) fn refuse<T>(fault: impl Into<String>) -> Result<T> {
    Err(Error::Invalid(fault.into()))
}

/// Two names that were damaged in decoding might otherwise pass for one.
fn require_text(word: &str) -> Result<()> {
    if word.contains(|letter: char| letter.is_control() || letter == char::REPLACEMENT_CHARACTER) {
        return refuse(format!("{} is not plain text; save the file as UTF-8", quoted(word)));
    }
    Ok(())
}
