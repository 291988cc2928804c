//! The command on one line of a jobs file. No line is ever handed to a shell.

/// What only a shell could act on, and `<`.
const SIGNS: &str = "<>|;&$`()";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    pub text: String,
    /// Whether it has a pattern or a leading `~`, and no quotes.
    pub expands: bool,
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
            let (raw, after) = rest.split_at(word_length(rest));
            if first == '<' && source.is_none() && !awaits_source {
                awaits_source = true;
                rest = rest[1..].trim_start();
                continue;
            }
            if raw.contains(char::REPLACEMENT_CHARACTER) {
                return Err("the line is not UTF-8; save the file as UTF-8".into());
            }
            let Some(text) = shlex::split(raw).and_then(|mut unquoted| unquoted.pop()) else {
                let column = line[..line.len() - rest.len()].chars().count() + 1;
                return Err(format!("column {column}: {}", complaint(first)));
            };
            let is_bare = !raw.contains(['\'', '"', '\\']);
            if std::mem::take(&mut awaits_source) {
                source = Some(Word { expands: is_bare && text.starts_with('~'), text });
            } else {
                let expands = is_bare && (text.starts_with('~') || text.contains(['*', '?', '[']));
                words.push(Word { text, expands });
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

    /// Whether the two must not run together, since one may use a checkpoint that the other writes.
    pub fn waits_for(&self, earlier: &Self) -> bool {
        let reads_checkpoints = |command: &Self| {
            let verb = command.words.first().map(|word| &*word.text);
            matches!(verb, Some("merge" | "status" | "verify" | "repair"))
        };
        match (self.value_of("--checkpoint"), earlier.value_of("--checkpoint")) {
            (Some(own), Some(other)) => own == other,
            (Some(_), None) => reads_checkpoints(earlier),
            (None, Some(_)) => reads_checkpoints(self),
            (None, None) => false,
        }
    }
}

/// The bytes of the word that starts `text`, with its quotes. It ends before an unclosed quote.
fn word_length(text: &str) -> usize {
    let (mut length, mut quote, mut is_escaped) = (0, None, false);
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
            length = place + letter.len_utf8();
        }
    }
    length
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
