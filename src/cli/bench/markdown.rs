//! A sweep as a Markdown table.

use super::sweep::{Cell, Row, Sweep, Variant, quotient};
use crate::cli::markdown::{Column, escaped, grid};

/// To three significant digits, in the unit that suits it.
pub fn time(seconds: f64) -> String {
    match seconds {
        0.9995.. => format!("{} s", figure(seconds)),
        0.000_999_5.. => format!("{} ms", figure(seconds * 1e3)),
        _ => format!("{:.0} µs", seconds * 1e6),
    }
}

pub fn figure(value: f64) -> String {
    let decimals = [99.95, 9.995, 0.0995, 0.00995].into_iter().filter(|&edge| value < edge).count();
    format!("{value:.decimals$}")
}

pub fn table(sweep: &Sweep, repeats: u32) -> String {
    let (columns, sentence) = columns(sweep, repeats, escaped);
    format!("## {}\n\n{sentence}\n\n{}", sweep.title, grid(&columns))
}

/// The columns that have entries, and a sentence on what the cells share. Users' text is `escaped`.
pub fn columns(sweep: &Sweep, repeats: u32, escaped: fn(&str) -> String) -> (Vec<Column>, String) {
    let cells = || sweep.rows.iter().flat_map(|row| (0..row.cells.len()).map(move |at| (row, at)));
    let mut columns = Vec::new();
    let mut add = |heading, is_number, entry: &dyn Fn(&Row, usize, &Cell) -> Option<String>| {
        let entries = cells().map(|(row, at)| entry(row, at, &row.cells[at]).unwrap_or_default());
        columns.push(Column { heading, is_number, entries: entries.collect() });
    };
    add(sweep.puzzle.size_name(), false, &|row, _, _| Some(escaped(&row.problem.label)));
    let mut shared = Vec::new();
    for (setting, varies) in sweep.varying().into_iter().enumerate() {
        let name = Variant::SETTINGS[setting];
        let value = |variant: &Variant| variant.settings()[setting].as_deref().map(escaped);
        if varies {
            add(name, name == "threads", &|_, at, _| value(&sweep.variants[at]));
        } else if let Some(value) =
            sweep.variants.iter().find_map(value).filter(|_| name != "program")
        {
            shared.push(format!("{name} {value}"));
        }
    }
    let total = |row: &Row, _, cell: &Cell| {
        cell.median().and(row.expected.as_ref()).map(|expected| expected.total.clone())
    };
    let nodes = |_: &Row, _, cell: &Cell| cell.nodes.map(|nodes| nodes.to_string());
    if sweep.shows_saving {
        add("n!", true, &|row, _, cell| sweep.saving(row, cell).0.map(|all| all.to_string()));
        add("nodes", true, &nodes);
        add("saving", true, &|row, _, cell| sweep.saving(row, cell).1.map(|by| format!("{by:.1}")));
        add("solutions", true, &total);
    }
    add("median", true, &|_, _, cell| Some(cell.median().map_or(cell.status().into(), time)));
    add("spread", true, &|_, _, cell| cell.spread().map(|share| format!("{:.0}%", 100.0 * share)));
    add("ratio", true, &|row, at, _| sweep.ratio(row, at).map(figure));
    add("speed-up", true, &|row, at, _| sweep.speed_up(row, at).map(figure));
    if !sweep.shows_saving {
        add("nodes", true, &nodes);
        add("node ratio", true, &|row, _, cell| {
            let mut all = row.cells.iter().filter_map(|cell| cell.nodes);
            let (first, _) = all.next().zip(all.next())?;
            quotient(cell.nodes.map(|nodes| nodes as f64), Some(first as f64)).map(figure)
        });
        add("count", true, &total);
    }
    add("checked", false, &|row, _, cell| {
        cell.median().and(row.expected.as_ref()).map(|expected| expected.source.clone())
    });
    add("note", false, &|_, _, cell| match (&cell.mark, cell.seconds.len()) {
        (Some((_, reason)), _) => Some(escaped(reason)),
        (None, runs) => {
            (1..repeats as usize).contains(&runs).then(|| format!("{runs} of {repeats} runs"))
        }
    });
    columns.retain(|column| column.entries.iter().any(|entry| !entry.is_empty()));

    let clock = if sweep.is_whole_process {
        "Every program is timed as a whole process, from its start to its exit."
    } else {
        "Times are of the count alone, without the start of the process."
    };
    let shared = shared.join(", ");
    let shared = if shared.is_empty() { shared } else { format!("everyway with {shared}. ") };
    (columns, shared + clock)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_have_three_digits() {
        let words = [0.000_012, 0.000_999_9, 0.0123, 0.9999, 123.4].map(time);
        assert_eq!(words, ["12 µs", "1.00 ms", "12.3 ms", "1.00 s", "123 s"]);
    }
}
