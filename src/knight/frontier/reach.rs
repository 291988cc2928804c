//! Predicts the time and the memory of a sweep.

use super::schedule::Strip;
use super::{MAX_LENGTH, MAX_WIDTH};
use crate::knight::{Board, Tours};

/// What a sweep takes, usually to within a factor of two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    pub core_seconds: f64,
    pub bytes: f64,
}

/// `None` beyond the limits of the method.
pub(crate) fn cost(board: Board, tours: Tours) -> Option<Cost> {
    let Strip { width, length, .. } = Strip::new(board);
    if width > MAX_WIDTH || length > MAX_LENGTH {
        return None;
    }
    // The constants are fitted to runs on boards from 5x6 to 8x9. Each further square of width
    // multiplies the states by about 25, and they stop growing once a half has five rows.
    let of_width = 24e6 * 25_f64.powi(width as i32 - 6);
    let of_kind = match tours {
        Tours::Closed => 1.0,
        Tours::From(_) => 6.0,
        Tours::Open => 9.0,
    };
    let of_length = match length {
        ..=6 => 0.03,
        7 => 0.06,
        8 => 0.09,
        9 => 0.42,
        10 => 0.52,
        11 => 0.85,
        // Only the counts grow from here on.
        _ => 1.0 + f64::from((length - 12) * width) / 180.0,
    };
    let bytes = of_width * of_kind * of_length;
    let passes = (f64::from(length) / 4.0 - 2.0).max(1.0);
    Some(Cost { core_seconds: 1.1e-8 * bytes * passes, bytes })
}
