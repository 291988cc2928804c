//! The files of `batch` and `bench`, and what counts print, as JSON arrays of their records.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use serde_json::Value;

use crate::batch::command::Command;
use crate::batch::results::scan;
use crate::cli::bench::compare::read_cells;
use crate::input::Input;
use crate::{Error, Result};

/// The cells of `bench --out` or `bench --format json`.
pub fn bench(input: Input) -> Result<String> {
    Ok(Value::from(read_cells(input)?).to_string())
}

/// What any command printed with `--format json`.
pub fn records(mut input: Input) -> Result<String> {
    let mut all = Vec::new();
    while let Some(line) = input.next().transpose()? {
        match serde_json::from_str(&line.text) {
            Ok(record @ Value::Object(_)) => all.push(record),
            _ if line.text.trim().is_empty() => {}
            _ => {
                let fault = "this is no record; give what a command printed with --format json";
                return Err(input.error(line.number, fault));
            }
        }
    }
    Ok(Value::from(all).to_string())
}

/// The record that stands for each job of a results file, in the order of the jobs. Each has `partial`, which
/// older files lack, and `counts`: whether its command prints counts.
pub fn batch(path: &Path) -> Result<String> {
    let file = File::open(path).map_err(|error| Error::file("read", path, error))?;
    let (mut places, mut all) = (HashMap::new(), Vec::new());
    scan(path, &file, |record, _, _| {
        let command = Command::parse(record.command());
        let is = |test: fn(&Command) -> bool| {
            record.status() == "ok" && command.as_ref().is_ok_and(test)
        };
        let own = record.clone().with("partial", is(Command::is_partial));
        let own = own.with("counts", is(Command::prints_counts));
        let job = (command.map_err(|_| record.command().to_owned()), record.repeat());
        match *places.entry(job).or_insert(all.len()) {
            place if place < all.len() => all[place] = own,
            _ => all.push(own),
        }
        Ok(())
    })?;
    all.sort_by_key(|record| record.line());
    Ok(format!("[{}]", Vec::from_iter(all.iter().map(|record| record.encode())).join(",")))
}
