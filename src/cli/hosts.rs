//! Who computed what, as `status` and `merge` print it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::engine::{FACTS, Worked};
use crate::words::{core_time, counted};

/// The field `hosts`: an object for each.
pub fn field(hosts: &BTreeMap<&str, Worked>) -> Value {
    Value::from_iter(hosts.iter().map(|(name, host)| {
        let core_seconds = (host.core_seconds * 1e3).round() / 1e3;
        let mut object = json!({
            "host": name, "runs": host.runs, "pieces": host.pieces.to_string(),
            "core_seconds": core_seconds, "threads": host.threads,
        });
        for (&fact, values) in FACTS.iter().zip(&host.facts).filter(|(fact, _)| **fact != "hosts") {
            // Of the dates, the first and the last.
            let ends = [values.first(), values.last()].map(|end| end.copied().map(to_the_second));
            object[fact] = if fact == "dates" { json!(ends) } else { json!(values) };
        }
        object
    }))
}

pub fn to_the_second(date: &str) -> String {
    date.split_once('.').map_or(date.into(), |(seconds, _)| format!("{seconds}Z"))
}

/// A line for each host.
pub fn lines(hosts: &BTreeMap<&str, Worked>) -> impl Iterator<Item = String> {
    hosts.iter().map(|(name, host)| {
        let last = to_the_second(host.facts[0].last().copied().unwrap_or_default());
        let [_, routes, versions, commits, _, isas, cpus] = host
            .facts
            .each_ref()
            .map(|values| Vec::from_iter(values.iter().copied()).join(" and "));
        format!(
            "host     {name}: {} in {}, {}; {cpus}, {isas}; version {versions}, commit {commits}; \
             {routes} route; last begun {last}",
            counted(host.pieces, "piece"),
            counted(host.runs, "run"),
            core_time(host.core_seconds)
        )
    })
}
