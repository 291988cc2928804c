//! An edge list: two names a line, as text or CSV.

use std::collections::HashMap;

use super::names;
use super::names::Named;
use crate::Result;
use crate::graph::Vertex;
use crate::graph::structure::require_name;
use crate::input::table::text::is_cell_error;
use crate::input::{Input, Line, quoted};

/// What may part the names, in the order in which they are tried.
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b' '];

/// The headings of an edge's two columns, in lower case and without signs.
const HEADINGS: [[&str; 2]; 12] = [
    ["source", "target"],
    ["source", "destination"],
    ["source", "dest"],
    ["src", "dst"],
    ["src", "dest"],
    ["from", "to"],
    ["origin", "destination"],
    ["node1", "node2"],
    ["nodea", "nodeb"],
    ["vertex1", "vertex2"],
    ["fromnode", "tonode"],
    ["fromnodeid", "tonodeid"],
];

type Row = (u64, Vec<String>);

/// The cells of a line, without empty ones at its end.
fn cells(text: &str, separator: u8) -> std::result::Result<Vec<String>, String> {
    // NetworkX writes an edge's attributes behind it.
    let is_attributes =
        |&at: &usize| text.trim_end().ends_with('}') && text[..at].ends_with(char::from(separator));
    let text = &text[..text.find('{').filter(is_attributes).unwrap_or(text.len())];
    let mut cells = if separator == b' ' {
        names::words(text)?
    } else if text.contains('"') {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder
            .delimiter(separator)
            .has_headers(false)
            .buffer_capacity(256)
            .from_reader(text.as_bytes());
        let record = reader
            .into_records()
            .next()
            .and_then(std::result::Result::ok)
            .filter(|_| text.matches('"').count().is_multiple_of(2));
        let record = record.ok_or("a name in quotes does not end; close it on its line")?;
        let bare = |cell: &str| {
            cell.trim()
                .strip_prefix('"')
                .and_then(|it| it.strip_suffix('"'))
                .unwrap_or(cell)
                .trim()
                .into()
        };
        record
            .iter()
            .map(|cell| if cell.starts_with(' ') { bare(cell) } else { cell.trim().into() })
            .collect()
    } else {
        let text = text.split(" #").next().unwrap_or(text);
        text.split(char::from(separator)).map(|cell| cell.trim().into()).collect()
    };
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    if separator == b' ' && cells.len() > 2 && ["-", "--", "<->"].contains(&&cells[1][..]) {
        cells.remove(1);
    }
    Ok(cells)
}

/// The first separator that cuts the first line with several cells in two, or else in more.
fn separator(lines: &[Line]) -> u8 {
    let found = lines.iter().find_map(|line| {
        let count = |separator: u8| cells(&line.text, separator).map_or(0, |cells| cells.len());
        let has_several = SEPARATORS.into_iter().filter(|&separator| count(separator) > 1);
        // In `a, b`, `a,b, c` and `New York,Rome,3`, the space parts nothing.
        let is_halving = |&separator: &u8| {
            let is_listed =
                |cell: &String| cell.ends_with([',', ';']) || cell.contains(',') && !is_pair(cell);
            count(separator) == 2
                && (separator != b' '
                    || !cells(&line.text, b' ').is_ok_and(|it| it.iter().any(is_listed)))
        };
        has_several.clone().find(is_halving).or(has_several.clone().next())
    });
    found.unwrap_or(b' ')
}

/// Whether a name is a square or a tuple.
fn is_pair(name: &str) -> bool {
    name.starts_with('(') || name.split_once(',').is_some_and(|(a, b)| is_whole(a) && is_whole(b))
}

fn is_whole(name: &str) -> bool {
    name.parse::<i64>().is_ok()
}

/// The columns of an edge's ends, if the first row is a heading: it has known words, or words above numbers.
fn heading(rows: &[Row]) -> Option<[usize; 2]> {
    let ((_, first), rest) = rows.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let plain =
        |cell: &String| cell.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    let column = |name: &str| first.iter().position(|cell| plain(cell) == name);
    let known = HEADINGS.iter().find_map(|[a, b]| Some([column(a)?, column(b)?]));
    let is_above_numbers = first.len() > 1
        && first.iter().all(|cell| cell.parse::<f64>().is_err())
        && rest.iter().all(|row| row.1.iter().take(2).all(|cell| is_whole(cell)));
    let unnamed = usize::from(first.len() > 2 && first[0].is_empty());
    let columns = known.or(is_above_numbers.then_some([unnamed, unnamed + 1]))?;
    // A name that comes again is a vertex, unless its whole row does.
    let comes_again =
        |row: &Row| row.1 != *first && columns.iter().any(|&at| row.1.contains(&first[at]));
    (!rest.iter().any(comes_again)).then_some(columns)
}

/// The names and the edges. If it `is_told` that the lines are edges, it takes each as one that may be.
pub(super) fn read(
    input: &Input,
    lines: &[Line],
    is_told: bool,
    notes: &mut Vec<String>,
) -> Result<Named> {
    let separator = separator(lines);
    let row = |line: &Line| {
        Ok((line.number, cells(&line.text, separator).map_err(|it| input.error(line.number, it))?))
    };
    let mut rows = lines.iter().map(row).collect::<Result<Vec<Row>>>()?;
    let padding = rows
        .iter()
        .map(|row| row.1.iter().take_while(|cell| cell.is_empty()).count())
        .min()
        .unwrap_or(0);
    rows.iter_mut().for_each(|row| drop(row.1.drain(..padding)));
    let heading = heading(&rows);
    let most = heading.map_or(2, |_| rows[0].1.len());
    if heading.is_some() {
        let first = rows[0].1.clone();
        rows.retain(|row| row.1 != first);
    }
    let is_fraction = |cell: &String| cell.parse::<f64>().is_ok() && !is_whole(cell);
    let has_weights = rows.iter().any(|row| row.1.get(2).is_some_and(is_fraction))
        && !rows.iter().any(|row| row.1.iter().take(2).any(is_fraction));
    let (mut numbers, mut names, mut edges) = (HashMap::new(), Vec::new(), Vec::new());
    for (line, cells) in &rows {
        let fault = |fault: String| Err(input.error(*line, fault));
        if cells.len() > most + usize::from(has_weights) && !is_told {
            return fault(format!(
                "the line has {} cells, and an edge has two; if the others are weights, --input edges passes them over",
                cells.len()
            ));
        } else if separator != b' '
            && cells.len() == 1
            && !line_is_padded(lines, *line, separator)
            && cells[0].contains([' ', ',', ';', '\t'])
        {
            return fault(format!(
                "the line lacks the {:?} that parts the names of the others; add it",
                char::from(separator)
            ));
        }
        let mut ends = Vec::new();
        for name in heading.unwrap_or([0, 1]).iter().filter_map(|&column| cells.get(column)) {
            if name.is_empty() || name.contains('\u{FFFD}') || is_cell_error(name) || name == "->" {
                return fault(format!(
                    "{} is no name of a vertex; give two names, in UTF-8",
                    quoted(name)
                ));
            }
            require_name(name).map_err(|error| input.placed(*line, error))?;
            ends.push(*numbers.entry(name).or_insert_with(|| {
                names.push(name.clone());
                names.len() as Vertex - 1
            }));
        }
        edges.extend(<[Vertex; 2]>::try_from(ends).ok().map(<(Vertex, Vertex)>::from));
    }
    if let (None, false, Some((line, first)), Some(&(0, 1))) =
        (heading, is_told, rows.first(), edges.first())
    {
        let whole = |name: &String| name.parse::<usize>().ok();
        let sizes = first.first().and_then(whole).zip(first.get(1).and_then(whole)).filter(
            |&(vertices, count)| {
                count == rows.len() - 1
                    && rows[1..]
                        .iter()
                        .flat_map(|row| &row.1)
                        .all(|it| whole(it).is_some_and(|it| it <= vertices))
            },
        );
        let is_apart = edges.len() > 1 && edges[1..].iter().all(|&(a, b)| a.min(b) > 1);
        match sizes {
            Some((vertices, count)) if count > vertices => {
                let fault = "this may be the numbers of vertices and edges, or an edge; put # before it, or give --input edges";
                return Err(input.error(*line, fault));
            }
            _ if sizes.is_some() || is_apart && !is_whole(&first[0]) => {
                notes.push(format!(
                    "line {line} is read as an edge; if it is a heading, put # before it"
                ));
            }
            _ => {}
        }
    }
    Ok(in_order(names, edges))
}

/// Whether a line ends in the separator, as a spreadsheet's row of one name does.
fn line_is_padded(lines: &[Line], number: u64, separator: u8) -> bool {
    let line = &lines[lines.partition_point(|line| line.number < number)];
    line.text.contains(char::from(separator))
}

/// Vertices whose names are all whole numbers go by those. Others stay in the order in which they came.
fn in_order(names: Vec<String>, edges: Vec<(Vertex, Vertex)>) -> Named {
    let Ok(values) =
        names.iter().map(|name| name.parse()).collect::<std::result::Result<Vec<i64>, _>>()
    else {
        return (names, edges);
    };
    let mut order = Vec::from_iter(0..names.len());
    order.sort_by_key(|&old| values[old]);
    let mut new = vec![0; names.len()];
    (0..).zip(&order).for_each(|(place, &old)| new[old] = place);
    let edges = edges.into_iter().map(|(a, b)| (new[a as usize], new[b as usize]));
    (order.iter().map(|&old| names[old].clone()).collect(), edges.collect())
}
