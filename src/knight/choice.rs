//! Which method is faster on a board, and which boards are beyond both.

use std::time::Duration;

use super::search::{self, MAX_SQUARES};
use super::sweep::{MAX_LENGTH, MAX_WIDTH};
use super::{Region, Tours};
use crate::engine::Estimate;
use crate::graph::count::LONGEST_COUNT;
use crate::graph::search::ends_within;
use crate::words::{core_time, size};
use crate::{Error, Result};

/// The longest search that `auto` starts where no sweep can run, in core-seconds.
const LONGEST_SEARCH: f64 = 10.0;

/// Holes may leave a large board a tiny search, so that is tried for so many nodes.
const TRIED_NODES: usize = 1 << 16;

/// The sweep's model may be far too high for a board with holes, so it is tried for this long before a refusal.
pub(super) const TRIED_SWEEP: Duration = Duration::from_secs(2);

/// About the core-seconds of a shard that a refusal proposes.
const SHARD: f64 = 4.0 * 3600.0;

/// Whether the search ends first. The `method` benchmark shows where the two cross.
pub(super) fn search_is_faster(region: &Region, tours: Tours) -> bool {
    let most = if tours == Tours::Closed { 36 } else { 30 };
    region.squares() <= most
        || !region.is_whole()
            && search::paths(region, tours).is_ok_and(|it| ends_within(&it, TRIED_NODES))
}

/// The refusal of a sweep that is too long to start unasked. `question` is the command that asks for it.
pub(super) fn too_long(
    region: &Region,
    question: &str,
    seconds: f64,
    budget: u64,
    pieces: u64,
) -> Error {
    let [time, most] = [seconds, LONGEST_COUNT].map(core_time);
    let shards = ((seconds / SHARD) as u64).clamp(2, pieces.min(1000));
    Error::OutOfReach(format!(
        "the {region} would take about {time} in {} of memory, and no count of over {most} starts unasked; \
         run it in shards, as `everyway {question} --shard I/{shards} --checkpoint part-I` for I from 1 to \
         {shards}, and then `everyway merge part-*`; --estimate gives a rough count in seconds",
        size(budget as f64)
    ))
}

/// Fails unless a sample of the search, if the board allows one, shows it to be short. No sweep can
/// run: its thinnest slice needs `least` bytes of `budget`, or with `None` the board is past its limits.
pub(super) fn resort_to_search(
    region: &Region,
    least: Option<f64>,
    budget: u64,
    search: Option<Estimate>,
) -> Result<()> {
    let search = match search {
        None => format!("the search takes up to {MAX_SQUARES} squares; choose a smaller board"),
        Some(sample) if sample.core_seconds.value > LONGEST_SEARCH && sample.count.value > 0.0 => {
            let time = core_time(sample.core_seconds.value);
            format!("the search would take about {time}; --estimate gives a rough count in seconds")
        }
        // A whole board has tours here, so a sample without any has not reached the bulk of the tree.
        Some(sample)
            if sample.count.value == 0.0
                && (region.is_whole() || sample.core_seconds.value > LONGEST_SEARCH) =>
        {
            "the search is too large to sample".into()
        }
        Some(_) => return Ok(()),
    };
    let text = |sweep| format!("the {region} is out of reach: {sweep}, and {search}");
    Err(match least {
        None => Error::Invalid(text(format!(
            "the frontier sweep takes boards up to {MAX_WIDTH} by {MAX_LENGTH}"
        ))),
        Some(least) => Error::OutOfReach(text(format!(
            "the frontier sweep needs about {} of memory however it is sliced, but may use {}",
            size(least),
            size(budget as f64)
        ))),
    })
}
