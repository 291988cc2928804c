//! Which method is faster on a board, and which boards are beyond both.

use super::frontier::{Cost, MAX_LENGTH, MAX_WIDTH};
use super::search::MAX_SQUARES;
use super::{Board, Tours};
use crate::engine::Estimate;
use crate::words::{core_time, size};
use crate::{Error, Result};

/// The longest sweep that `auto` starts, in core-seconds.
const LONGEST_SWEEP: f64 = 86_400.0;

/// The longest search that `auto` starts in place of a sweep that does not fit, in core-seconds.
/// The sweep would be far faster, so beyond this the user should hear of it and choose.
const LONGEST_SEARCH: f64 = 10.0;

/// Whether the search ends first. The `method` benchmark shows where the two cross.
pub(super) fn search_is_faster(board: Board, tours: Tours) -> bool {
    board.squares() <= if tours == Tours::Closed { 36 } else { 30 }
}

/// Why `auto` does not start a sweep of this cost, given `budget` bytes.
pub(super) fn shortfall(cost: Option<Cost>, budget: u64) -> Option<String> {
    let Some(cost) = cost else {
        return Some(format!("the frontier sweep takes boards up to {MAX_WIDTH} by {MAX_LENGTH}"));
    };
    let cause = if cost.bytes > budget as f64 {
        format!("it may use {}", size(budget as f64))
    } else if cost.core_seconds > LONGEST_SWEEP {
        format!("it starts by itself only up to {}", core_time(LONGEST_SWEEP))
    } else {
        return None;
    };
    Some(format!("the frontier sweep would need {}, but {cause}", describe(cost)))
}

/// A cost in words.
pub(crate) fn describe(cost: Cost) -> String {
    format!("about {} of memory and {}", size(cost.bytes), core_time(cost.core_seconds))
}

/// Fails unless a sample of the search, if the board allows one, shows it to be short.
pub(super) fn resort_to_search(
    board: Board,
    shortfall: &str,
    search: Option<Estimate>,
) -> Result<()> {
    let search = match search {
        None => format!("the search takes up to {MAX_SQUARES} squares"),
        // Tours exist here, so a sample without any has not reached the bulk of the tree.
        Some(sample) if sample.count.value == 0.0 => "the search is too large to sample".into(),
        Some(sample) if sample.core_seconds.value <= LONGEST_SEARCH => return Ok(()),
        Some(sample) => {
            format!("the search would take about {}", core_time(sample.core_seconds.value))
        }
    };
    Err(Error::OutOfReach(format!("the {board} board is out of reach: {shortfall}, and {search}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortfall_names_what_is_lacking() {
        let lack = |core_seconds, bytes| shortfall(Some(Cost { core_seconds, bytes }), 1 << 30);
        assert_eq!(lack(3600.0, 1e9), None);
        assert!(
            lack(60.0, 3e9)
                .unwrap()
                .ends_with("2.8 GiB of memory and 60 core-seconds, but it may use 1 GiB")
        );
        assert!(lack(1e6, 1e9).unwrap().ends_with("only up to 24 core-hours"));
    }
}
