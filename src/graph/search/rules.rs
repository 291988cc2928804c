//! Which moves are worth trying.
//!
//! An *exit* of a vertex is a free neighbour. When a path through every vertex reaches one, only its
//! neighbours lose an exit, so only they are looked at.
//!
//! - A neighbour with no exit would end the tour, too early unless it is the only free vertex.
//! - A neighbour with one exit is *tight*: it must come next, or else be the tour's last vertex.
//! - Only one vertex is last, and if every move changes colour, its colour is known.

use super::bits::Bits;

/// What a path sees from its last vertex.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View<B> {
    /// The vertices not yet visited. The tour is complete when there are none.
    pub free: B,
    /// The free vertices on which the tour may still end.
    pub ends: B,
    /// The free vertices a move away.
    pub near: B,
    /// The near vertices with at most one exit. Empty if the search does not prune.
    pub tight: B,
    /// The near vertices with no exit. Empty if the search does not prune.
    pub cut_off: B,
}

impl<B: Bits> View<B> {
    /// The near vertices to try.
    #[inline(always)]
    pub fn moves(&self) -> B {
        let Self { free, ends, near, tight, cut_off } = *self;
        // The conditions are close to random, so selecting is faster than branching.
        let choose = std::hint::select_unpredictable::<B>;
        let forced = tight & !ends;
        let wanted = choose(forced.any(), forced, choose(tight.several(), tight, near));
        // The only vertex that can be last has to wait.
        let wanted = choose(ends.several(), wanted, wanted & !ends);
        let is_dead = (cut_off | tight.rest().rest() | forced.rest()).any() | !ends.any();
        choose(free.several(), choose(is_dead, B::EMPTY, wanted), near & ends)
    }
}

/// Where the tour may end after the move to `target`: on a tight vertex that it passes over, if any.
#[inline(always)]
pub(super) fn ends_after<B: Bits>(ends: B, tight: B, target: B) -> B {
    let passed = tight & !target;
    std::hint::select_unpredictable(passed.any(), passed, ends & !target)
}
