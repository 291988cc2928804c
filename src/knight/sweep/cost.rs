//! Predicts the time and the memory of the knight's sweep, usually to within a factor of two.

use super::strip::Strip;
use crate::graph::Paths;
use crate::graph::sweep::Cost;

/// With a counter for each of so many `kinds` of start.
pub(super) fn of(strip: &Strip, paths: &Paths, kinds: u32) -> Cost {
    // The constants are fitted to runs on boards from 6x7 to 8x9. Each further square of width
    // multiplies the states by about 19, and they stop growing once a half has five rows.
    let width = f64::from(strip.widest_window()) / 2.0;
    let length = strip.length;
    // Above a width of 8 they grow faster, and many have too many ends for a vector.
    let beyond = 2.4_f64.powf((width - 8.0).max(0.0));
    let of_width = 18e6 * 19_f64.powf(width - 6.0) * beyond;
    let of_ends = match (!paths.is_closed, strip.ends.len()) {
        (false, _) => 1.0,
        (_, 2) => 2.0,
        (_, 1) => 6.0,
        _ => 7.0,
    };
    // Slices thin only the layers near the middle.
    let (of_length, least) = match length {
        ..=6 => (0.03, 0.02),
        7 => (0.06, 0.02),
        8 => (0.09, 0.02),
        9 => (0.33, 0.015),
        10 => (0.52, 0.02),
        11 => (0.85, 0.1),
        12 => (1.0, 0.2),
        // Only the counts grow from here on.
        _ => (1.0 + f64::from(length - 12) * width / 180.0, 0.6),
    };
    let plain = of_width * of_ends * of_length;
    let bytes = plain * (1.0 + f64::from(kinds.min(16)) / 3.0);
    let passes = (f64::from(length) / 4.0 - 2.0).max(1.0) * f64::from(kinds.div_ceil(16).max(1));
    // With many holes the model may be far too high.
    let holes = paths.graph.board().map_or(0, |board| board.holes.len());
    let trust = if 10 * holes < paths.graph.vertices() { 0.5 } else { 0.0 };
    Cost {
        core_seconds: 1.3e-8 * bytes * passes * beyond * if paths.is_closed { 0.6 } else { 1.0 },
        bytes,
        least_bytes: least * bytes,
        sure_bytes: trust * least * bytes,
    }
}
