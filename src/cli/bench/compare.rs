//! `everyway bench compare`: the times of two runs, cell by cell.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::Value;

use super::markdown::{Column, escaped, figure, grid, time};
use crate::cli::record::{Format, Record, RecordWriter};
use crate::cli::status::{Status, note};
use crate::input::Input;
use crate::record::plain;
use crate::{Error, Result};

pub const EXAMPLES: &str = "\
Examples:
  everyway bench compare old.json new.json                      the ratio of each cell
  everyway bench compare old.json new.json --fail-above 1.1     status 1 if one is a tenth slower";

/// The fields that tell a cell from the others.
const KEYS: [&str; 10] = [
    "table", "puzzle", "question", "size", "program", "method", "symmetry", "isa", "prune",
    "threads",
];

/// The one verdict without a ratio that counts as a failure.
const LOST: &str = "lost its time";

#[derive(Args)]
pub struct Arguments {
    /// What `bench --out` or `bench --format json` wrote for the earlier run
    old: PathBuf,
    /// The same for the later run
    new: PathBuf,
    /// Exit with 1 if a cell's ratio is above this, or the cell has lost its time
    #[arg(long, value_name = "RATIO", value_parser = ratio, allow_negative_numbers = true)]
    fail_above: Option<f64>,
}

fn ratio(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|ratio: &f64| ratio.is_finite() && *ratio > 0.0)
        .ok_or("expected a ratio of times, such as 1.1")
}

struct Cell {
    key: [String; 10],
    /// The median, the fastest run and the slowest.
    seconds: Option<[f64; 3]>,
    has_spread: bool,
    clock: Value,
}

fn cells(path: &Path) -> Result<Vec<Cell>> {
    let mut input = Input::open(Some(path))?;
    let text = Vec::from_iter(input.whole()?.into_iter().map(|line| line.text)).join("\n");
    let remedy = "give the JSON that `everyway bench` wrote";
    let mut cells = Vec::new();
    for value in serde_json::Deserializer::from_str(&text).into_iter::<Value>() {
        let value = value.map_err(|fault| {
            input.error(fault.line() as u64, format!("this is no JSON; {remedy}"))
        })?;
        for cell in value["cells"].as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
            let times = ["seconds", "seconds_min", "seconds_max"].map(|name| cell[name].as_f64());
            if !cell["size"].is_string() || cell["status"] == "ok" && times.contains(&None) {
                return Err(Error::Invalid(format!(
                    "{} holds a record that is no cell; {remedy}",
                    input.name()
                )));
            }
            cells.push(Cell {
                key: KEYS.map(|name| {
                    cell.get(name).map(|value| plain(value).into()).unwrap_or_default()
                }),
                seconds: (cell["status"] == "ok").then(|| times.map(Option::unwrap_or_default)),
                has_spread: cell["spread"].is_number(),
                clock: cell["clock"].clone(),
            });
        }
    }
    Ok(cells)
}

/// The ratio of the medians, and what it says. A change exceeds the spread if no two runs overlap.
fn verdict(old: Option<&Cell>, new: Option<&Cell>) -> (Option<f64>, &'static str) {
    let Some((old, new)) = old.zip(new) else {
        return (None, if old.is_some() { "only in old" } else { "only in new" });
    };
    let (before, after) = match (old.seconds, new.seconds) {
        _ if old.clock != new.clock => return (None, "other clock"),
        (Some(before), Some(after)) => (before, after),
        (Some(_), None) => return (None, LOST),
        (None, _) => return (None, "no time before"),
    };
    let change = match () {
        () if !(old.has_spread && new.has_spread) => "no spread",
        () if after[1] > before[2] => "slower",
        () if after[2] < before[1] => "faster",
        () => "within spread",
    };
    (Some(after[0].max(1e-6) / before[0].max(1e-6)), change)
}

impl Arguments {
    pub fn run(&self, format: Format) -> Result<Status> {
        let (old, new) = (cells(&self.old)?, cells(&self.new)?);
        let find =
            |cells: &[Cell], cell: &Cell| cells.iter().position(|other| other.key == cell.key);
        let mut pairs = Vec::from_iter(
            old.iter().map(|cell| (cell, Some(cell), find(&new, cell).map(|at| &new[at]))),
        );
        pairs.extend(
            new.iter()
                .filter(|cell| find(&old, cell).is_none())
                .map(|cell| (cell, None, Some(cell))),
        );
        let verdicts = Vec::from_iter(pairs.iter().map(|&(_, old, new)| verdict(old, new)));
        if verdicts.iter().all(|verdict| verdict.0.is_none() && verdict.1 != LOST) {
            return Err(Error::Invalid(
                "the two runs timed no cell alike; give two runs of one `bench` command".into(),
            ));
        }
        let median = |cell: Option<&Cell>| Some(cell?.seconds?[0]);
        let records = pairs.iter().zip(&verdicts).map(|(&(cell, old, new), &(ratio, change))| {
            let keys = KEYS.into_iter().zip(&cell.key);
            keys.fold(Record::default(), |record, (name, value)| {
                record.with_optional(name, Some(&**value).filter(|value| !value.is_empty()))
            })
            .with_optional("old_seconds", median(old))
            .with_optional("new_seconds", median(new))
            .with_optional("ratio", ratio.map(|ratio| (ratio * 1e6).round() / 1e6))
            .with("change", change)
        });
        let column = |heading, is_number, entry: &dyn Fn(usize) -> Option<String>| Column {
            heading,
            is_number,
            entries: (0..pairs.len()).map(|at| entry(at).unwrap_or_default()).collect(),
        };
        let mut columns = Vec::from_iter(
            (0..KEYS.len())
                .map(|key| column(KEYS[key], false, &|at| Some(escaped(&pairs[at].0.key[key])))),
        );
        columns.retain(|column| {
            column.heading == "size"
                || column.entries.iter().any(|entry| *entry != column.entries[0])
        });
        columns.extend([
            column("old", true, &|at| median(pairs[at].1).map(time)),
            column("new", true, &|at| median(pairs[at].2).map(time)),
            column("ratio", true, &|at| verdicts[at].0.map(figure)),
            column("change", false, &|at| Some(verdicts[at].1.into())),
        ]);
        let printed = RecordWriter::new(format).write_several(records, grid(&columns).trim_end());
        let Some(most) = self.fail_above else { return printed.map(|()| Status::Done) };
        let failed = verdicts
            .iter()
            .filter(|(ratio, change)| ratio.is_some_and(|ratio| ratio > most) || *change == LOST)
            .count();
        if failed == 0 {
            return printed.map(|()| Status::Done);
        }
        note(format_args!(
            "{failed} of {} cells are above {most}, or have lost their time",
            pairs.len()
        ));
        Status::Negative.despite(printed)
    }
}
