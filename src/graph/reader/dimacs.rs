//! The format of the DIMACS challenges: `p edge VERTICES EDGES`, and then `e A B` for each edge, from 1.
//!
//! Its dialects are read too: `a A B LENGTH` for an arc, and the bare `A B` of the PACE challenges.

use super::names::Named;
use crate::Result;
use crate::graph::Vertex;
use crate::graph::structure::require_vertices;
use crate::input::{Input, Line, quoted};

fn words(line: &Line) -> Vec<&str> {
    line.text.split_whitespace().collect()
}

fn is_comment(line: &Line) -> bool {
    line.text.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("c"))
}

/// Whether the first line that is no comment states a problem.
pub(super) fn begins(lines: &[Line]) -> bool {
    let first = lines.iter().find(|line| !is_comment(line));
    first.is_some_and(
        |line| matches!(words(line)[..], ["p" | "P", _, size, _] if size.parse::<u64>().is_ok()),
    )
}

/// The names and the edges.
pub(super) fn read(input: &Input, lines: &[Line]) -> Result<Named> {
    let mut rest = lines.iter().filter(|line| !is_comment(line));
    let first = rest.next().unwrap_or(&lines[0]);
    let sizes = match words(first)[..] {
        ["p" | "P", _, vertices, edges] => {
            vertices.parse::<u64>().ok().zip(edges.parse::<usize>().ok())
        }
        _ => None,
    };
    let expected =
        || input.error(first.number, "expected `p edge VERTICES EDGES`, with two numbers");
    let (vertices, announced) = sizes.ok_or_else(expected)?;
    require_vertices(vertices).map_err(|error| input.placed(first.number, error))?;
    let mut edges = Vec::new();
    for line in rest {
        let vertex = |word: &str| {
            let number = word.parse::<u64>().ok().filter(|number| (1..=vertices).contains(number));
            let fault = || format!("{} is no vertex; they are 1 to {vertices}", quoted(word));
            number
                .map(|number| number as Vertex - 1)
                .ok_or_else(|| input.error(line.number, fault()))
        };
        match words(line)[..] {
            // The weight of a vertex.
            ["n", at, _] => drop(vertex(at)?),
            ["e" | "E" | "a", a, b] | ["e" | "E" | "a", a, b, _] | [a, b] => {
                edges.push((vertex(a)?, vertex(b)?))
            }
            _ => {
                return Err(
                    input.error(line.number, "expected an edge as `e 1 2`, or a comment after `c`")
                );
            }
        }
    }
    // Some writers list an edge for each direction, and count it once.
    if announced != edges.len() && announced.checked_mul(2) != Some(edges.len()) {
        let fault = format!(
            "this line announces {announced} edges, but {} follow; is the file whole?",
            edges.len()
        );
        return Err(input.error(first.number, fault));
    }
    Ok(((1..=vertices).map(|vertex| vertex.to_string()).collect(), edges))
}
