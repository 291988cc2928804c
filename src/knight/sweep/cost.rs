//! Predicts the time and the memory of a sweep.

use super::middle::spread_out;
use super::step::path_ends;
use super::strip::Strip;

/// The peak of a slice is about its share of the meetings to this power.
pub(super) const PEAK_EXPONENT: f64 = 0.55;

/// About how many states a meeting has, beside others. Each path end multiplies them by roughly 1.8.
pub(super) fn relative_size(number: u32) -> f64 {
    1.8_f64.powi(path_ends(spread_out(number)).count_ones() as i32)
}

/// What a sweep takes, usually to within a factor of two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    /// With all meetings in one slice.
    pub core_seconds: f64,
    pub bytes: f64,
    /// With the thinnest slices.
    pub least_bytes: f64,
}

impl Cost {
    /// With a counter for each of so many `kinds` of start.
    pub(super) fn of(strip: &Strip, kinds: u32) -> Self {
        // The constants are fitted to runs on boards from 5x6 to 9x9. Each further square of width
        // multiplies the states by about 25, and they stop growing once a half has five rows.
        let width = f64::from(strip.widest_window()) / 2.0;
        let length = strip.length;
        let of_width = 14e6 * 25_f64.powf(width - 6.0);
        let of_ends = match (strip.has_hub, strip.ends.len()) {
            (false, _) => 1.0,
            (_, 2) => 2.0,
            (_, 1) => 7.0,
            _ => 9.0,
        };
        // Slices thin only the layers near the middle.
        let (of_length, least) = match length {
            ..=6 => (0.03, 0.02),
            7 => (0.06, 0.02),
            8 => (0.09, 0.02),
            9 => (0.42, 0.015),
            10 => (0.52, 0.02),
            11 => (0.85, 0.1),
            12 => (1.0, 0.2),
            // Only the counts grow from here on.
            _ => (1.0 + f64::from(length - 12) * width / 180.0, 0.6),
        };
        let plain = of_width * of_ends * of_length;
        let bytes = plain * (1.0 + f64::from(kinds.min(16)) / 3.0);
        let passes =
            (f64::from(length) / 4.0 - 2.0).max(1.0) * f64::from(kinds.div_ceil(16).max(1));
        Self {
            core_seconds: 2.3e-8 * (plain * bytes).sqrt() * passes,
            bytes,
            least_bytes: least * bytes,
        }
    }

    /// About the bytes that it takes, if it may take `budget`.
    pub fn bytes_within(&self, budget: u64) -> f64 {
        self.bytes.min(budget as f64).max(self.least_bytes)
    }

    /// The core-seconds in this much memory.
    pub fn seconds_within(&self, budget: u64) -> f64 {
        // Thin slices all repeat the layers that they cannot thin.
        let excess = self.bytes / self.bytes_within(budget);
        self.core_seconds * excess.min(8.0).sqrt() * (excess / 8.0).max(1.0).powf(1.5)
    }
}
