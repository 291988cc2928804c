//! Which phase a kernel is in, so that a benchmark can sample where the time goes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

#[derive(Clone, Copy)]
pub(super) enum Phase {
    Listing,
    Slicing,
    Filtering,
    Tables,
    Sweep,
    Accumulating,
    Products,
}

/// The phases' names, in order.
pub const PHASES: [&str; 7] =
    ["listing", "slicing", "filtering", "tables", "sweep", "accumulating", "products"];

/// One kernel's present phase. Entering one is a plain store, too cheap to measure.
#[derive(Clone, Default)]
pub struct Tracker(Arc<Line>);

/// A cache line, so that the trackers of different threads never share one.
#[derive(Default)]
#[repr(align(128))]
struct Line(AtomicU8);

impl Tracker {
    #[inline(always)]
    pub(super) fn enter(&self, phase: Phase) {
        self.0.0.store(phase as u8, Relaxed);
    }

    /// The present phase, as an index into [`PHASES`].
    pub fn phase(&self) -> usize {
        self.0.0.load(Relaxed).into()
    }
}
