//! Names of vertices with spaces between them. A name that has a space stands in quotes or in brackets.

use crate::graph::Vertex;

/// The names of a graph's vertices, and its edges.
pub(super) type Named = (Vec<String>, Vec<(Vertex, Vertex)>);

/// A name as it is written among others.
pub(crate) fn written(name: &str) -> String {
    let is_bare = !name.starts_with(['#', '%', '$', '/', '`', '{', '[', '\''])
        && !["none", "path"].contains(&name)
        && !name.starts_with("sep=");
    match is_bare && words(&format!("{name} {name}")).is_ok_and(|words| words == [name, name]) {
        true => name.into(),
        false => serde_json::Value::from(name).to_string(),
    }
}

/// The names of a line, up to any comment.
pub(super) fn words(mut text: &str) -> Result<Vec<String>, String> {
    let mut words = Vec::new();
    loop {
        text = text.trim_start();
        let length = match text.chars().next() {
            None | Some('#') => return Ok(words),
            Some('"') => {
                let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
                let fault =
                    "a name in quotes does not end; close it, and write a quote inside it as \\\"";
                words.push(strings.next().and_then(Result::ok).ok_or(fault)?);
                text = &text[strings.byte_offset()..];
                continue;
            }
            _ => {
                let mut depth = 0_usize;
                let is_end = |letter: char| {
                    depth = (depth + usize::from(letter == '('))
                        .saturating_sub(usize::from(letter == ')'));
                    depth == 0 && letter.is_whitespace()
                };
                text.find(is_end).unwrap_or(text.len())
            }
        };
        words.push(text[..length].trim_end().into());
        text = &text[length..];
    }
}
