//! An edge list: two names a line, as text or CSV.

use std::collections::HashMap;

use super::cells::{cells, is_whole, separator};
use super::names::Named;
use crate::Result;
use crate::graph::Vertex;
use crate::graph::structure::require_name;
use crate::input::table::text::is_cell_error;
use crate::input::{Input, Line, quoted};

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

/// The rows among which a heading is looked for. Those above it are titles.
const TOP: usize = 6;

type Row<'a> = (&'a Line, Vec<String>);

/// The place of the heading and the columns of an edge's ends. A heading has known words, or is the last row of words above
/// numbers. None of the names down to it comes again as a vertex.
fn heading(rows: &[Row]) -> Option<(usize, [usize; 2])> {
    let plain =
        |cell: &String| cell.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    let at = |place: usize| {
        let (own, rest) = (&rows[place].1, &rows[place + 1..]);
        let column = |name: &str| own.iter().position(|cell| plain(cell) == name);
        let known = HEADINGS.iter().find_map(|[a, b]| Some([column(a)?, column(b)?]));
        let is_above_numbers = own.len() > 1
            && !rest.is_empty()
            && own.iter().all(|cell| cell.parse::<f64>().is_err())
            && rest
                .iter()
                .all(|row| row.1.len() > 1 && row.1[..2].iter().all(|cell| is_whole(cell)));
        let unnamed = usize::from(own.len() > 2 && own[0].is_empty());
        let columns = known
            .or((is_above_numbers && rows[..place].iter().all(|row| row.1.len() < 2))
                .then_some([unnamed, unnamed + 1]))?;
        let is_above = |name: &String| {
            !name.is_empty() && rows[..=place].iter().any(|row| row.1.contains(name))
        };
        let comes_again = |row: &Row| {
            row.1 != *own && columns.iter().filter_map(|&it| row.1.get(it)).any(is_above)
        };
        (!rest.iter().any(comes_again)).then_some((place, columns))
    };
    (0..rows.len().min(TOP)).find_map(at)
}

/// The names and the edges. If it `is_told` that the lines are edges, it takes each as one that may be.
pub(super) fn read<'a>(
    input: &Input,
    lines: &'a [Line],
    is_told: bool,
    notes: &mut Vec<String>,
) -> Result<Named> {
    let separator = separator(lines);
    let row = |line: &'a Line| {
        Ok((line, cells(&line.text, separator).map_err(|it| input.error(line.number, it))?))
    };
    let mut rows = lines.iter().map(row).collect::<Result<Vec<Row>>>()?;
    let blanks = rows.iter().map(|row| row.1.iter().take_while(|cell| cell.is_empty()).count());
    let padding = blanks.min().unwrap_or(0);
    rows.iter_mut().for_each(|row| drop(row.1.drain(..padding)));
    let is_fraction = |cell: &String| cell.parse::<f64>().is_ok() && !is_whole(cell);
    let has_fractions = |columns: std::ops::Range<usize>| {
        rows.iter()
            .any(|row| columns.clone().any(|column| row.1.get(column).is_some_and(is_fraction)))
    };
    let (heading, mut most) =
        (heading(&rows), 2 + usize::from(has_fractions(2..3) && !has_fractions(0..2)));
    if let Some((place, _)) = heading {
        let own = rows.drain(..=place).next_back().map(|row| row.1).unwrap_or_default();
        // Files that were joined each have it.
        rows.retain(|row| row.1 != own);
        most = most.max(own.len());
    }
    let are_squares = rows.iter().any(|row| row.1.len() > 1 && row.1[0].contains(','));
    let (mut numbers, mut names, mut edges) = (HashMap::new(), Vec::new(), Vec::new());
    for (line, cells) in &rows {
        let fault = |fault: String| Err(input.error(line.number, fault));
        let is_bare =
            !line.text.contains([char::from(separator), '"']) && !line.text.starts_with('(');
        let others: &[char] = if are_squares { &[' ', ';'] } else { &[' ', ';', ',', '\t'] };
        if cells.len() > most && !is_told {
            let cells = cells.len();
            return fault(format!(
                "the line has {cells} cells, and an edge has two; if the others are weights, --input edges passes them over"
            ));
        } else if cells.len() == 1 && is_bare && cells[0].contains(others) {
            let separator = char::from(separator);
            return fault(format!(
                "the line lacks the {separator:?} that parts the names of the others; add it, or put # before a title"
            ));
        }
        let mut ends = Vec::new();
        for name in heading.map_or([0, 1], |it| it.1).iter().filter_map(|&column| cells.get(column))
        {
            if name.is_empty() || name.contains('\u{FFFD}') || is_cell_error(name) || name == "->" {
                return fault(format!(
                    "{} is no name of a vertex; give two names, in UTF-8",
                    quoted(name)
                ));
            }
            require_name(name).map_err(|error| input.placed(line.number, error))?;
            ends.push(*numbers.entry(name).or_insert_with(|| {
                names.push(name.clone());
                names.len() as Vertex - 1
            }));
        }
        edges.extend(<[Vertex; 2]>::try_from(ends).ok().map(<(Vertex, Vertex)>::from));
    }
    if !is_told && heading.is_none() {
        notes.extend(doubt(&rows, &edges).map_err(|fault| input.error(rows[0].0.number, fault))?);
    }
    notes.extend(near_miss(&names, &edges));
    Ok(in_order(names, edges))
}

/// Says why the first row may be no part of the graph. It is an error if that is the likelier.
fn doubt(
    rows: &[Row],
    edges: &[(Vertex, Vertex)],
) -> std::result::Result<Option<String>, &'static str> {
    let Some(((line, first), rest)) = rows.split_first().filter(|_| edges.len() > 1) else {
        return Ok(None);
    };
    let whole = |name: &String| name.parse::<usize>().ok();
    let are_below = |most: usize| {
        rest.iter().flat_map(|row| &row.1).all(|it| whole(it).is_some_and(|it| it <= most))
    };
    let is_apart = !rest.iter().flat_map(|row| &row.1).any(|name| first.contains(name));
    let note =
        format!("line {} is read as an edge; if it is a heading, put # before it", line.number);
    match Vec::from_iter(first.iter().map(whole))[..] {
        [None] if is_apart => Err(
            "this may be a title, or a vertex without edges; put # before it, or give --input edges",
        ),
        [Some(vertices), Some(count)] if count == rest.len() && are_below(vertices) => {
            match count > vertices {
                true => Err(
                    "this may be the numbers of vertices and edges, or an edge; put # before it, or give --input edges",
                ),
                false => Ok(Some(note)),
            }
        }
        [None, ..] if is_apart => Ok(Some(note)),
        _ => Ok(None),
    }
}

/// Points out a name that comes once, and differs from another only in its case or in the form of a number.
fn near_miss(names: &[String], edges: &[(Vertex, Vertex)]) -> Option<String> {
    let mut uses = vec![0; names.len()];
    edges.iter().flat_map(|&(a, b)| [a, b]).for_each(|end| uses[end as usize] += 1);
    let key =
        |name: &str| name.parse::<f64>().map_or_else(|_| name.to_lowercase(), |it| it.to_string());
    let mut seen = HashMap::new();
    let mut pairs = (0..names.len()).filter_map(|at| Some([seen.insert(key(&names[at]), at)?, at]));
    let [a, b] =
        pairs.find(|pair| pair.iter().any(|&at| uses[at] == 1))?.map(|at| quoted(&names[at]));
    Some(format!("{a} and {b} are two vertices; if they are one, write it in one way"))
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
