//! The command on one line of a jobs file. No line is ever handed to a shell.

use super::pattern::SPECIAL;

/// What only a shell could act on, and `<`.
const SIGNS: &str = "<>|;&$`()";

/// A line of the file.
pub struct Job {
    /// Its place among the jobs, from 0.
    pub index: usize,
    pub line: u64,
    pub text: String,
    /// 1 for the first line with this command, 2 for the second, and so on.
    pub repeat: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    pub text: String,
    /// If it has a wildcard or a leading `~` outside quotes: the text, with a backslash before each
    /// special letter that was quoted.
    pub pattern: Option<String>,
}

/// What two lines share if they differ only in spacing, quoting, a comment or the word `everyway`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Command {
    pub words: Vec<Word>,
    /// The file after `<`.
    pub source: Option<Word>,
}

impl Command {
    /// The command, or why it cannot run.
    pub fn parse(line: &str) -> Result<Self, String> {
        let (mut words, mut source, mut awaits_source) = (Vec::new(), None, false);
        let mut rest = line.trim_start();
        while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
            let (raw, after) = rest.split_at(pieces(rest).map(str::len).sum());
            if first == '<' && source.is_none() && !awaits_source {
                awaits_source = true;
                rest = rest[1..].trim_start();
                continue;
            }
            if raw.contains(char::REPLACEMENT_CHARACTER) {
                return Err("the line is not UTF-8; save the file as UTF-8".into());
            }
            let Some(text) = unquoted(raw) else {
                let column = line[..line.len() - rest.len()].chars().count() + 1;
                return Err(format!("column {column}: {}", complaint(first)));
            };
            let has_tilde = raw.starts_with('~');
            if std::mem::take(&mut awaits_source) {
                source = Some(Word { text, pattern: has_tilde.then(|| pattern(raw)) });
            } else {
                let has_wildcard = pieces(raw).any(|piece| matches!(piece, "*" | "?" | "["));
                let pattern = (has_tilde || has_wildcard).then(|| pattern(raw));
                words.push(Word { text, pattern });
            }
            rest = after.trim_start();
        }
        if awaits_source {
            return Err("no file follows <".into());
        }
        if words.first().is_some_and(|word| word.text == "everyway") {
            words.remove(0);
        }
        Ok(Self { words, source })
    }

    /// The value of a flag, as in `--shard 1/2` or `--shard=1/2`.
    pub fn value_of(&self, flag: &str) -> Option<&str> {
        let mut words = self.words.iter().map(|word| &*word.text).take_while(|word| *word != "--");
        loop {
            match words.next()?.strip_prefix(flag) {
                Some("") => return words.next(),
                Some(rest) if rest.starts_with('=') => return Some(&rest[1..]),
                _ => {}
            }
        }
    }

    fn verb(&self) -> &str {
        self.words.first().map_or("", |word| &word.text)
    }

    /// Whether it counts only what some checkpoints lack.
    fn has_exceptions(&self) -> bool {
        self.verb() == "finish" || self.value_of("--except").is_some()
    }

    /// Whether it counts only some of a problem's pieces.
    pub fn is_partial(&self) -> bool {
        self.has_exceptions() || self.value_of("--shard").is_some() && self.verb() != "status"
    }

    /// Whether what it prints are counts, and not solutions or verdicts.
    pub fn prints_counts(&self) -> bool {
        let second = self.words.get(1).map_or("", |word| &word.text);
        matches!(self.verb(), "merge" | "finish")
            || crate::puzzles::NAMES.contains(&self.verb())
                && !["list", "sample", "solve", "check", "trace", "generate"].contains(&second)
    }

    /// Whether the two must not run together, since one may use a checkpoint that the other writes.
    pub fn waits_for(&self, earlier: &Self) -> bool {
        let reads_checkpoints = |command: &Self| {
            matches!(command.verb(), "merge" | "status" | "verify" | "repair")
                || command.has_exceptions()
        };
        match (self.value_of("--checkpoint"), earlier.value_of("--checkpoint")) {
            (Some(own), Some(other)) => {
                own == other || self.has_exceptions() != earlier.has_exceptions()
            }
            (Some(_), None) => reads_checkpoints(earlier),
            (None, Some(_)) => reads_checkpoints(self),
            (None, None) => false,
        }
    }
}

/// The word that starts `text`, in pieces: a bare letter, an escaped one, or quotes and all between them.
/// It ends before an unclosed quote.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (mut quote, mut is_escaped) = (None, false);
        for (place, letter) in text.char_indices() {
            match (quote, letter) {
                _ if is_escaped => is_escaped = false,
                (None | Some('"'), '\\') => is_escaped = true,
                (None, '\'' | '"') => quote = Some(letter),
                (None, _) if letter.is_whitespace() || SIGNS.contains(letter) => break,
                (Some(open), _) if open == letter => quote = None,
                _ => {}
            }
            if quote.is_none() && !is_escaped {
                let (piece, rest) = text.split_at(place + letter.len_utf8());
                text = rest;
                return Some(piece);
            }
        }
        None
    })
}

fn unquoted(word: &str) -> Option<String> {
    shlex::split(word)?.pop()
}

/// The [`Word::pattern`] of a word as it was typed.
fn pattern(word: &str) -> String {
    let mut pattern = String::new();
    for piece in pieces(word) {
        if !piece.starts_with(['\'', '"', '\\']) {
            pattern.push_str(piece);
            continue;
        }
        for letter in unquoted(piece).unwrap_or_default().chars() {
            pattern.extend(SPECIAL.contains(letter).then_some('\\'));
            pattern.push(letter);
        }
    }
    pattern
}

fn complaint(sign: char) -> String {
    match sign {
        '\'' | '"' => format!("the quote {sign} is never closed"),
        '\\' => "the line ends in a backslash; write each job on one line".into(),
        _ => format!(
            "{sign} needs a shell, and a job is one command with at most `< FILE`; quote it if text"
        ),
    }
}
