//! What a sweep is expected to take.

/// The peak of a slice is about its share of the meetings to this power.
pub(super) const PEAK_EXPONENT: f64 = 0.55;

/// About how many states a pattern with so many path ends has, beside others. Each multiplies them by roughly 1.8.
pub(super) fn relative_size(ends: u32) -> f64 {
    const SIZES: [f64; 33] = {
        let (mut sizes, mut ends) = ([1.0; 33], 1);
        while ends < sizes.len() {
            sizes[ends] = 1.8 * sizes[ends - 1];
            ends += 1;
        }
        sizes
    };
    SIZES[ends as usize]
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    /// With all meetings in one slice.
    pub core_seconds: f64,
    pub bytes: f64,
    /// With the thinnest slices.
    pub least_bytes: f64,
    /// What it needs even if the model is far too high.
    pub sure_bytes: f64,
}

impl Cost {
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

    /// The cost if the model is as much too high as it may be.
    pub fn at_best(&self) -> Self {
        let trust = self.sure_bytes / self.least_bytes;
        let bytes = (trust * self.bytes).max(1.0);
        Self {
            core_seconds: trust * self.core_seconds,
            bytes,
            least_bytes: self.sure_bytes,
            ..*self
        }
    }
}
