//! Other programs: their command lines, and the counts in what they print.

use std::ffi::OsString;
use std::process::Command;

use super::puzzle::{Problem, Puzzle};
use crate::{Error, Result};

const PLACEHOLDERS: [&str; 6] = ["{n}", "{rows}", "{columns}", "{cols}", "{file}", "{threads}"];

/// A number before one of these words is no count.
const UNITS: &str = "s sec secs second seconds ms msec millisecond milliseconds us µs μs usec \
                     microsecond microseconds ns nanoseconds min minutes thread threads";

#[derive(PartialEq)]
pub struct Peer {
    pub name: String,
    /// The program and its arguments, split before anything is filled in. There is at least one.
    words: Vec<String>,
    count_after: Option<String>,
}

impl Peer {
    /// Reads the values of `--peer` and `--count-after`.
    pub fn read_all(peers: &[String], markers: &[String], puzzle: Puzzle) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = Vec::new();
        for text in peers {
            let fault = |cause| Error::Invalid(format!("--peer {text:?} {cause}"));
            let peer = Self::read(text, puzzle).map_err(fault)?;
            if peer.name == "everyway" || all.iter().any(|other| other.name == peer.name) {
                return Err(fault("has a name that is taken; choose another".into()));
            }
            all.push(peer);
        }
        for text in markers {
            let (name, marker) = text.split_once('=').unwrap_or_default();
            let peer = all.iter_mut().find(|peer| peer.name == name.trim()).ok_or_else(|| {
                Error::Invalid(format!(
                    "--count-after {text:?} names no peer; write NAME=TEXT, with the NAME of a --peer"
                ))
            })?;
            peer.count_after = Some(marker.into());
        }
        Ok(all)
    }

    fn read(text: &str, puzzle: Puzzle) -> std::result::Result<Self, String> {
        let (name, command) = text.split_once('=').unwrap_or_default();
        let words = shlex::split(command).ok_or("has an open quote; close it")?;
        if name.trim().is_empty() || words.is_empty() {
            return Err("is not NAME=COMMAND; write it like 'mine=./queens {n}'".into());
        }
        let peer = Self { name: name.trim().into(), words, count_after: None };
        let known: &[_] = match puzzle {
            Puzzle::Queens(_) => &["{n}", "{threads}"],
            Puzzle::Knight(_) => &["{rows}", "{columns}", "{cols}", "{threads}"],
            _ => &["{file}", "{threads}"],
        };
        if let Some(stray) = PLACEHOLDERS.iter().find(|own| peer.has(own) && !known.contains(own)) {
            return Err(format!("has {stray}, but {} has {}", puzzle.name(), known.join(" ")));
        }
        let is_script =
            |word: &String| word.contains(|c: char| c.is_whitespace() || "<>|;&".contains(c));
        if peer.words.iter().any(|word| word.contains("{file}") && is_script(word)) {
            return Err("has {file} inside a script, which would run a file's name as code; pass \
                        it as an argument: sh -c 'PROGRAM \"$1\"' sh {file}"
                .into());
        }
        Ok(peer)
    }

    fn has(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    pub fn takes_threads(&self) -> bool {
        self.has("{threads}")
    }

    /// Whether it is given the file's name, rather than its text on standard input.
    pub fn takes_file(&self) -> bool {
        self.has("{file}")
    }

    pub fn command(&self, problem: &Problem, threads: Option<usize>) -> Command {
        let value = |placeholder| match placeholder {
            "{threads}" => threads.map(|threads| threads.to_string().into()),
            "{columns}" | "{cols}" => problem.arguments().last(),
            _ => problem.arguments().next(),
        };
        // In one pass, so that braces in a file's name stay as they are.
        let fill = |word: &String| {
            let (mut filled, mut rest) = (OsString::new(), word.as_str());
            let next = |text: &str| {
                PLACEHOLDERS.into_iter().filter_map(|own| Some((text.find(own)?, own))).min()
            };
            while let Some((at, placeholder)) = next(rest) {
                filled.push(&rest[..at]);
                filled.push(value(placeholder).unwrap_or_default());
                rest = &rest[at + placeholder.len()..];
            }
            filled.push(rest);
            filled
        };
        let mut command = Command::new(fill(&self.words[0]));
        command.args(self.words[1..].iter().map(fill));
        command
    }

    /// The count in `text`. The right answer has no part in finding it.
    pub fn count(&self, text: &str, sides: &[u32]) -> Option<String> {
        if let Some(marker) = &self.count_after {
            return whole_numbers(text.rsplit_once(marker.as_str())?.1).into_iter().next();
        }
        let mut numbers = whole_numbers(text);
        for side in sides.iter().map(u32::to_string) {
            let echo = numbers.iter().position(|number| *number == side);
            if let Some(at) = echo.filter(|_| numbers.len() > 1) {
                numbers.remove(at);
            }
        }
        numbers.pop()
    }
}

/// The whole numbers that stand by themselves and measure no time, without their separators.
fn whole_numbers(text: &str) -> Vec<String> {
    const SEPARATORS: [char; 3] = [',', '\'', '_'];
    let is_digits = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    let mut numbers = Vec::new();
    for line in text.lines() {
        let words = line.split(|c: char| !c.is_alphanumeric() && !".,'_-".contains(c));
        let words = words.map(|word| word.trim_end_matches(['.', ',', '\'']));
        let mut words = words.filter(|word| !word.is_empty()).peekable();
        while let Some(word) = words.next() {
            let is_unit =
                |next: &&str| UNITS.split(' ').any(|unit| unit.eq_ignore_ascii_case(next));
            if words.peek().is_some_and(is_unit) {
                continue;
            }
            let groups = Vec::from_iter(word.split(SEPARATORS));
            if groups.iter().all(|group| is_digits(group))
                && groups[1..].iter().all(|group| group.len() == 3)
            {
                numbers.push(groups.concat());
            } else {
                numbers.extend(word.split(',').filter(|part| is_digits(part)).map(String::from));
            }
        }
    }
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_is_found_among_other_words() {
        let mut peer = Peer::read("p=p", Puzzle::Queens(Default::default())).unwrap();
        for (text, count) in [
            ("92\n", Some("92")),
            ("Q(8) = 92.", Some("92")),
            ("92 solutions for n=8 on 4 threads", Some("92")),
            ("Result: 14'772'512\nElapsed: 12 ms, 0.012 s, 1e-05, 3ms", Some("14772512")),
            ("n,count\n8,92", Some("92")),
            ("8", Some("8")),
            ("92 or 93", Some("93")),
            ("-92 9.2 x92", None),
        ] {
            assert_eq!(peer.count(text, &[8]).as_deref(), count, "{text}");
        }
        peer.count_after = Some("total".into());
        assert_eq!(peer.count("total 3\ntotal: 92, nodes 2057", &[8]).as_deref(), Some("92"));
        assert_eq!(peer.count("92", &[8]), None);
    }
}
