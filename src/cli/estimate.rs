//! How `--estimate` is printed: rounded, in words, and never where a count would stand.

use super::record::Record;
use crate::engine::{About, Estimate, Interval};
use crate::words::{counted, size, time_unit};

/// The estimate stands in place of `count`, and the last fields say how far the work can be shared out.
pub fn record(about: About, estimate: &Estimate) -> Record {
    let (count, time) = (estimate.count, estimate.core_seconds);
    about
        .blank()
        .with("count_estimate", rounded(count.value))
        .with("count_estimate_low", rounded(count.low))
        .with("count_estimate_high", rounded(count.high))
        .with("core_seconds", rounded(time.value))
        .with("core_seconds_low", rounded(time.low))
        .with("core_seconds_high", rounded(time.high))
        .with("samples", estimate.samples)
        .followed_by(about.settings)
        .with_optional("memory_bytes", estimate.memory_bytes)
        .with("checkpoint_bytes", estimate.checkpoint_bytes)
        .with("pieces", estimate.pieces)
        .with("most_cores", estimate.most_cores)
        .with("most_shards", estimate.most_shards)
        .with_optional("shards_repeat_work", estimate.shards_repeat_work.then_some(true))
}

/// The estimate in one line of text.
pub fn sentence(estimate: &Estimate) -> String {
    let Interval { low, value, high } = estimate.count;
    let count = if value > 0.0 {
        format!("about {value:.2e} solutions ({low:.2e} to {high:.2e})")
    } else {
        "no solution in the sample".into()
    };
    let Estimate { pieces, most_cores, most_shards, .. } = estimate;
    let memory =
        estimate.memory_bytes.map(|bytes| format!("{} of memory and ", size(bytes as f64)));
    let memory = memory.unwrap_or_default();
    let shards = match estimate.shards_repeat_work {
        true => ", but no shards, which would repeat each other's work".into(),
        false => format!(" and {}", counted(most_shards, "shard")),
    };
    format!(
        "estimate: {count}, in {}; {}, worth up to {}{shards}; about {memory}{} of checkpoints",
        core_time(estimate.core_seconds),
        counted(pieces, "piece"),
        counted(most_cores, "core"),
        size(estimate.checkpoint_bytes as f64)
    )
}

/// Core time in the largest unit of which there are at least two.
pub fn core_time(Interval { low, value, high }: Interval) -> String {
    let (unit, seconds) = time_unit(value);
    let [low, value, high] = [low, value, high].map(|time| match rounded(time / seconds) {
        time if (1e-3..1e6).contains(&time) => time.to_string(),
        time => format!("{time:e}"),
    });
    format!("about {value} core-{unit} ({low} to {high})")
}

/// To three significant digits.
fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}
