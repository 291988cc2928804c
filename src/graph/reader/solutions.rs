//! Paths as `list` and `solve` print them: a line each, as text, JSON or CSV.

use std::collections::HashMap;

use serde_json::Value;

use super::{is_blank, names};
use crate::Result;
use crate::graph::{Graph, Vertex};
use crate::input::solutions::{Fault, Object, Parsed, Records};
use crate::input::{Input, square};

const EXAMPLE: &str = r#"{"path":["a","b"]}"#;

/// Gives `take` each path with its line.
pub(crate) fn read(
    input: Input,
    graph: &Graph,
    mut take: impl FnMut(u64, Parsed<Vertex>) -> Result<()>,
) -> Result<()> {
    let numbers: HashMap<_, _> = graph.all().map(|vertex| (graph.label(vertex), vertex)).collect();
    let vertex = |name: &str| match numbers.get(name) {
        Some(&vertex) => Ok(vertex),
        None => graph.vertex(name).map_err(|error| Fault::Wrong(error.to_string())),
    };
    let of_text = |text: &str| -> Parsed<Vertex> {
        if text == "none" || text.is_empty() {
            return Err(Fault::Unreadable(
                "there is no path here; give what `graph solve` or `list` found".into(),
            ));
        } else if graph.board().is_some() {
            let unknown = |word| {
                Fault::Unreadable(format!(
                    "{} is no square; write them as 0,2 or b1",
                    crate::words::quoted(word)
                ))
            };
            return square::list(text)
                .map(|spot| vertex(&spot.map_err(unknown)?.to_string()))
                .collect();
        }
        let words = names::words(text).map_err(Fault::Unreadable)?;
        let is_arrow = |word: &&String| {
            ["->", "-", "--", "→"].contains(&&word[..]) && !numbers.contains_key(*word)
        };
        words.iter().filter(|word| !is_arrow(word)).map(|name| vertex(name)).collect()
    };
    let of_json = |text: &str| -> Parsed<Vertex> {
        let name = |item: &Value| match item {
            Value::String(name) => vertex(name),
            other => vertex(&other.to_string()),
        };
        let fault = |_| Fault::Unreadable(format!("expected a list of names, as in {EXAMPLE}"));
        serde_json::from_str::<Vec<Value>>(text).map_err(fault)?.iter().map(name).collect()
    };
    let mut table = None;
    for line in input {
        let line = line?;
        let text = line.text.trim();
        if is_blank(&line) {
            continue;
        } else if let Some(records) = Records::of_header(text, "path")
            .filter(|_| !text.contains(' ') && (text != "path" || !numbers.contains_key(text)))
        {
            table = Some(records);
            continue;
        }
        let path = match &mut table {
            // A cell that would be a formula has an apostrophe before it.
            Some(records) => {
                records.read(text).and_then(|cell| of_text(cell.strip_prefix('\'').unwrap_or(cell)))
            }
            None if Object::begins(text) => {
                Object::read(text, EXAMPLE).and_then(|it| of_json(it.field("path")?))
            }
            None if text.starts_with('[') && graph.board().is_none() => of_json(text),
            None => of_text(text),
        };
        take(line.number, path)?;
    }
    Ok(())
}
