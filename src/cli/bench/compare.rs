//! `everyway bench compare`: the times of two runs, cell by cell.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::Value;

use super::markdown::{figure, time};
use crate::Result;
use crate::cli::markdown::{Column, escaped, grid};
use crate::cli::record::{Format, Record, RecordWriter};
use crate::cli::status::{Status, note};
use crate::error::refuse;
use crate::input::Input;
use crate::record::plain;

pub const EXAMPLES: &str = "\
Examples:
  everyway bench compare old.json new.json                      the ratio of each cell
  everyway bench compare old.json new.json --fail-above 1.1     status 1 if one is a tenth slower";

/// The fields that tell a cell from the others.
const KEYS: [&str; 10] = [
    "table", "puzzle", "question", "size", "program", "method", "symmetry", "isa", "prune",
    "threads",
];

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

/// The cells of a report, or of what `--format json` printed.
pub(crate) fn read_cells(mut input: Input) -> Result<Vec<Value>> {
    let text = Vec::from_iter(input.whole()?.into_iter().map(|line| line.text)).join("\n");
    let remedy = "give the JSON that `everyway bench` wrote";
    let mut cells = Vec::new();
    for value in serde_json::Deserializer::from_str(&text).into_iter::<Value>() {
        let value = value.map_err(|fault| {
            input.error(fault.line() as u64, format!("this is no JSON; {remedy}"))
        })?;
        for cell in value["cells"].as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
            if !cell["size"].is_string() || cell["status"] == "ok" && times(cell).contains(&None) {
                refuse!("{} holds a record that is no cell; {remedy}", input.name());
            }
            cells.push(cell.clone());
        }
    }
    Ok(cells)
}

fn times(cell: &Value) -> [Option<f64>; 3] {
    ["seconds", "seconds_min", "seconds_max"].map(|name| cell[name].as_f64())
}

fn cells(path: &Path) -> Result<Vec<Cell>> {
    let typed = |cell: Value| Cell {
        key: KEYS.map(|name| cell.get(name).map(|value| plain(value).into()).unwrap_or_default()),
        seconds: (cell["status"] == "ok").then(|| times(&cell).map(Option::unwrap_or_default)),
        has_spread: cell["spread"].is_number(),
        clock: cell["clock"].clone(),
    };
    Ok(read_cells(Input::open(Some(path))?)?.into_iter().map(typed).collect())
}

/// One cell in both runs.
struct Pair<'a> {
    key: &'a [String; 10],
    old: Option<&'a Cell>,
    new: Option<&'a Cell>,
}

impl Pair<'_> {
    /// The old seconds and the new, if both runs have the cell and use one clock.
    fn seconds(&self) -> Option<[Option<[f64; 3]>; 2]> {
        let (old, new) = self.old.zip(self.new)?;
        (old.clock == new.clock).then_some([old.seconds, new.seconds])
    }

    /// That of the medians.
    fn ratio(&self) -> Option<f64> {
        let [old, new] = self.seconds()?;
        Some(new?[0].max(1e-6) / old?[0].max(1e-6))
    }

    fn has_lost_its_time(&self) -> bool {
        matches!(self.seconds(), Some([Some(_), None]))
    }

    /// In words. A change exceeds the spread if no two runs overlap.
    fn change(&self) -> &'static str {
        let have_spread = self.old.iter().chain(&self.new).all(|cell| cell.has_spread);
        match self.seconds() {
            None if self.new.is_none() => "only in old",
            None if self.old.is_none() => "only in new",
            None => "other clock",
            Some([None, _]) => "no time before",
            Some([_, None]) => "lost its time",
            _ if !have_spread => "no spread",
            Some([Some(old), Some(new)]) if new[1] > old[2] => "slower",
            Some([Some(old), Some(new)]) if new[2] < old[1] => "faster",
            _ => "within spread",
        }
    }

    fn record(&self) -> Record {
        let keys = KEYS.into_iter().zip(self.key);
        Record(
            keys.map(|(name, value)| (name, (!value.is_empty()).then(|| value[..].into())))
                .collect(),
        )
        .with_optional("old_seconds", median(self.old))
        .with_optional("new_seconds", median(self.new))
        .with_optional("ratio", self.ratio().map(|ratio| (ratio * 1e6).round() / 1e6))
        .with("change", self.change())
    }
}

fn median(cell: Option<&Cell>) -> Option<f64> {
    Some(cell?.seconds?[0])
}

fn table(pairs: &[Pair]) -> String {
    let column = |heading, is_number, entry: &dyn Fn(&Pair) -> Option<String>| {
        let entries = pairs.iter().map(|pair| entry(pair).unwrap_or_default()).collect();
        Column { heading, is_number, entries }
    };
    let of_key = |at: usize| column(KEYS[at], false, &|pair| Some(escaped(&pair.key[at])));
    let varies = |own: &Column| own.entries.iter().any(|entry| *entry != own.entries[0]);
    let mut columns = Vec::from_iter((0..KEYS.len()).map(of_key));
    columns.retain(|column| column.heading == "size" || varies(column));
    columns.extend([
        column("old", true, &|pair| median(pair.old).map(time)),
        column("new", true, &|pair| median(pair.new).map(time)),
        column("ratio", true, &|pair| pair.ratio().map(figure)),
        column("change", false, &|pair| Some(pair.change().into())),
    ]);
    grid(&columns)
}

impl Arguments {
    pub fn run(&self, format: Format) -> Result<Status> {
        let old = cells(&self.old)?;
        let new = cells(&self.new)?;
        let in_new = |key: &[String; 10]| new.iter().find(|cell| cell.key == *key);
        let mut pairs = Vec::from_iter(old.iter().map(|cell| Pair {
            key: &cell.key,
            old: Some(cell),
            new: in_new(&cell.key),
        }));
        let added = new.iter().filter(|cell| old.iter().all(|other| other.key != cell.key));
        pairs.extend(added.map(|cell| Pair { key: &cell.key, old: None, new: Some(cell) }));
        if pairs.iter().all(|pair| pair.ratio().is_none() && !pair.has_lost_its_time()) {
            refuse!("the two runs timed no cell alike; give two runs of one `bench` command");
        }
        let records = pairs.iter().map(Pair::record);
        let printed = RecordWriter::new(format).write_several(records, table(&pairs).trim_end());
        let Some(most) = self.fail_above else { return printed.map(|()| Status::Done) };
        let fails = |pair: &&Pair| pair.has_lost_its_time() || pair.ratio() > Some(most);
        let failed = pairs.iter().filter(fails).count();
        if failed == 0 {
            return printed.map(|()| Status::Done);
        }
        let all = pairs.len();
        note(format_args!("{failed} of {all} cells are above {most}, or have lost their time"));
        Status::Negative.despite(printed)
    }
}
