//! The steps of each half of the board.

use super::middle::Middle;
use super::starts::Starts;
use super::step::{Demand, HUB, Step};
use super::strip::Strip;
use crate::knight::Square;

/// The steps of a half, which has row 0 at its end of the board.
pub(super) struct Half {
    pub steps: Vec<Step>,
    /// How many of them come before its middle row.
    pub prefix: usize,
}

impl Half {
    /// With `is_reversed`, each row is swept from its other side.
    pub fn new(
        strip: &Strip,
        middle: &Middle,
        starts: Option<&Starts>,
        is_far: bool,
        is_reversed: bool,
    ) -> Self {
        let width = strip.width;
        let code = 2 * u8::from(is_far) + u8::from(is_reversed);
        let real = |square: Square| strip.image(code, square);
        let rows = if is_far { strip.length - 2 - middle.row } else { middle.row };
        let owns = |from: Square, to: Square| match is_far {
            _ if from.0 < rows => true,
            false => to.0 == rows + 1 && middle.is_near_move(real(from).1, real(to).1),
            true => to.0 == rows + 1 && !middle.is_near_move(real(to).1, real(from).1),
        };
        let mut steps = Vec::new();
        let mut prefix = 0;
        for (row, column) in (0..=rows).flat_map(|row| (0..width).map(move |c| (row, c))) {
            let square = real((row, column));
            let slot = if row < rows { 0 } else { column };
            let kind = starts.and_then(|starts| starts.marked(square));
            if strip.ends.contains(&square) {
                steps.push(Step { slot, moves: 1 << HUB, demand: Demand::Forced, kind: None });
            }
            let mut moves = u32::from(strip.may_end(square)) << HUB;
            for (down, right) in [(1, -2), (1, 2), (2, -1), (2, 1)] {
                let other = column.checked_add_signed(right).filter(|&other| other < width);
                if let Some(to) = other.map(|other| (row + down, other))
                    && owns((row, column), to)
                    && strip.has(square)
                    && strip.has(real(to))
                {
                    moves |= 1 << (slot + down * width + to.1 - column);
                }
            }
            if row < rows {
                let demand = Demand::Retire(2 * u64::from(strip.has(square)));
                steps.push(Step { slot, moves, demand, kind });
                prefix = steps.len();
            } else if moves != 0 {
                steps.push(Step { slot, moves, demand: Demand::Optional, kind });
            }
        }
        Self { steps, prefix }
    }
}
