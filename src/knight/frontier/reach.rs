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
    let kind = match tours {
        Tours::Closed => 1.0,
        Tours::From(_) => 8.0,
        Tours::Open => 25.0,
    };
    let rows = 10_f64.powi(length.min(11) as i32 - 8).min(8.0_f64.powi(width as i32 - 5).max(1.0));
    let states = 5e7 * 25_f64.powi(width as i32 - 8) * kind * rows;
    let cost = Cost { core_seconds: states * f64::from(length) * 2e-8, bytes: 24.0 * states };
    (width <= MAX_WIDTH && length <= MAX_LENGTH).then_some(cost)
}
