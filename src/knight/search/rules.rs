//! Which moves are worth trying.
//!
//! An *exit* of a square is a free square a knight's move from it. When the knight lands, only its
//! neighbours lose an exit, so only they are looked at.
//!
//! - A neighbour with no exit would end the tour, too early unless it is the only free square.
//! - A neighbour with one exit is *tight*: it must come next, or else be the tour's last square.
//! - Only one square is last, and since every move changes colour, its colour is known.

use super::bits::Bits;

/// What the knight sees from its square.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View<B> {
    /// The squares not yet visited. The tour is complete when there are none.
    pub free: B,
    /// The free squares on which the tour may still end.
    pub ends: B,
    /// The free squares a move away.
    pub near: B,
    /// The near squares with at most one exit. Empty if the search does not prune.
    pub tight: B,
    /// The near squares with no exit. Empty if the search does not prune.
    pub cut_off: B,
}

impl<B: Bits> View<B> {
    /// The near squares to try.
    #[inline(always)]
    pub fn moves(&self) -> B {
        let Self { free, ends, near, tight, cut_off } = *self;
        // The conditions are close to random, so selecting is faster than branching.
        let choose = std::hint::select_unpredictable::<B>;
        let forced = tight & !ends;
        let wanted = choose(forced.any(), forced, choose(tight.several(), tight, near));
        // The only square that can be last has to wait.
        let wanted = choose(ends.several(), wanted, wanted & !ends);
        let is_dead = (cut_off | tight.rest().rest() | forced.rest()).any() | !ends.any();
        choose(free.several(), choose(is_dead, B::EMPTY, wanted), near & ends)
    }
}

/// Where the tour may end after the move to `target`: on a tight square that it passes over, if any.
#[inline(always)]
pub(super) fn ends_after<B: Bits>(ends: B, tight: B, target: B) -> B {
    let passed = tight & !target;
    std::hint::select_unpredictable(passed.any(), passed, ends & !target)
}
