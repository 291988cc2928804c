//! Markdown in which users' text stays text.

/// Text without the characters that would break a line, a terminal or XML.
pub fn printable(text: &str) -> String {
    let is_plain =
        |letter: char| !letter.is_control() && !matches!(letter, '\u{fffe}' | '\u{ffff}');
    let show = |letter| {
        if is_plain(letter) { String::from(letter) } else { letter.escape_default().collect() }
    };
    text.chars().map(show).collect()
}

/// Text that Markdown shows as it is.
pub fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for letter in printable(text).chars() {
        match letter {
            // After a letter or digit it cannot open emphasis.
            '_' if safe.ends_with(char::is_alphanumeric) => safe.push(letter),
            '<' => safe.push_str("&lt;"),
            '&' => safe.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => safe.extend(['\\', letter]),
            _ => safe.push(letter),
        }
    }
    safe
}

/// Lines as a block of code. It is indented, since text could close a fence.
pub fn code(text: &str) -> String {
    text.lines().map(|line| format!("    {}\n", printable(line))).collect()
}

pub struct Column {
    pub heading: &'static str,
    pub is_number: bool,
    pub entries: Vec<String>,
}

/// A table, padded so that it reads well on a terminal too.
pub fn grid(columns: &[Column]) -> String {
    let mut lines = vec![String::from("|"); columns[0].entries.len() + 2];
    for Column { heading, is_number, entries } in columns {
        let longest = entries.iter().map(|entry| entry.chars().count()).max().unwrap_or(0);
        // One long note should not make every line wrap.
        let width = if *heading == "note" { 0 } else { longest }.max(heading.len()).max(3);
        let rule = "-".repeat(width - 1) + if *is_number { ":" } else { "-" };
        let texts = [*heading, &rule].into_iter().chain(entries.iter().map(String::as_str));
        for (line, text) in lines.iter_mut().zip(texts) {
            let padding = " ".repeat(width.saturating_sub(text.chars().count()));
            let (left, right) = if *is_number { (&*padding, text) } else { (text, &*padding) };
            *line += &format!(" {left}{right} |");
        }
    }
    lines.join("\n") + "\n"
}
