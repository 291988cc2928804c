//! The choice of one square's moves, and what it does to a pattern.
//!
//! A *slot* is a square, counted from the next one to be retired, or else the hub. A pattern has two
//! bits for each slot: its degree so far. A hole keeps the degree 0.

use std::ops::Range;

use crate::simd::Rule;

/// The hub's slot.
///
/// ```text
/// bits of a pattern   41..40  39..38  37..36  ...  3..2    1..0
/// degree of            hub    spare   slot 18      slot 1  slot 0
/// ```
pub(super) const HUB: u32 = 20;

/// The low bit of every slot.
const ONES: u64 = 0x5555_5555_5555_5555;

/// The slots that are squares.
pub(super) const SQUARES: u64 = (1 << (2 * HUB)) - 1;

/// The last of them, which a pattern never uses between two steps.
const SPARE: u64 = 3 << (2 * HUB - 2);

/// The most choices of a step: none, one or two of four moves and that to the hub.
pub(super) const MOST_CHOICES: usize = 16;

/// The slots of degree 1, at their low bits.
#[inline(always)]
pub(super) fn path_ends(pattern: u64) -> u64 {
    pattern & ONES
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Demand {
    /// Slot 0 must reach this degree and then leaves, so that the other squares move down.
    Retire(u64),
    /// The slot takes any of its moves, or none.
    Optional,
    /// It takes its one move.
    Forced,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Step {
    pub slot: u32,
    /// A bit for each slot that it may connect that one to.
    pub moves: u32,
    pub demand: Demand,
    /// The kind of start that a move to the hub counts for.
    pub kind: Option<u32>,
}

/// One way to take a step.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// What it adds to the pattern.
    pub added: u64,
    /// It is allowed if the pattern's bits under `.0` are `.1`.
    test: (u64, u64),
    /// The slots that it connects. Two moves of an untouched square connect their other ends.
    pub link: Option<[u32; 2]>,
    /// The counter of the marked square that it connects to the hub.
    pub mark: Option<usize>,
}

/// A sum with both bits set in each slot of degree 2, as [`Choice::backwards`] tests it.
#[inline(always)]
pub(super) fn filled(sum: u64) -> u64 {
    sum | sum >> 1 & ONES
}

impl Choice {
    /// Takes the patterns that allow it to their sums.
    pub fn forwards(&self) -> Rule {
        Rule::matching(self.test.0, self.test.1).adding(self.added)
    }

    /// Takes the sums that it can have made to their sources.
    pub fn backwards(&self) -> Rule {
        Rule::matching(self.added | SPARE, self.added).adding(self.added.wrapping_neg())
    }
}

impl Step {
    /// Its choices, in a sweep that has a counter for each of these `kinds`.
    pub fn choices(&self, kinds: &Range<u32>) -> Vec<Choice> {
        let mark = self.kind.filter(|kind| kinds.contains(kind)).map(|kind| kind - kinds.start + 1);
        let others = Vec::from_iter((0..=HUB).filter(|other| self.moves >> other & 1 == 1));
        let choice = |taken: &[u32]| {
            let own = 2 * self.slot;
            let moves = taken.len() as u64;
            let beyond: u64 = taken.iter().map(|other| 1 << (2 * other)).sum();
            let test = match (self.demand, moves) {
                (Demand::Retire(degree), _) => (3, degree.checked_sub(moves)?),
                (Demand::Forced, 0) => return None,
                (_, 0) => (0, 0),
                _ => ((moves + 1) << own, 0),
            };
            Some(Choice {
                added: beyond + (moves << own),
                test: (test.0 | beyond << 1, test.1),
                link: taken
                    .last()
                    .map(|&last| [if moves == 2 { taken[0] } else { self.slot }, last]),
                mark: mark.filter(|_| taken.contains(&HUB)).map(|mark| mark as usize),
            })
        };
        let mut choices = Vec::from_iter(choice(&[]));
        for (index, &one) in others.iter().enumerate() {
            choices.extend(choice(&[one]));
            choices.extend(others[..index].iter().filter_map(|&other| choice(&[other, one])));
        }
        choices
    }

    /// The pattern that a step leads to, from the *sum* of its source and its choice.
    #[inline(always)]
    pub fn lowered(&self, sum: u64) -> u64 {
        if let Demand::Retire(_) = self.demand {
            sum & !SQUARES | (sum & SQUARES) >> 2
        } else {
            sum
        }
    }

    /// The inverse of that. Both keep the order of patterns.
    #[inline(always)]
    pub fn lifted(&self, pattern: u64) -> u64 {
        match self.demand {
            Demand::Retire(degree) => pattern & !SQUARES | (pattern & SQUARES) << 2 | degree,
            _ => pattern,
        }
    }

    /// The bits of a resulting pattern in which its sources differ.
    pub fn touched(&self) -> u64 {
        let slots = self.moves | 1 << self.slot;
        let bits = (0..=HUB).filter(|slot| slots >> slot & 1 == 1).map(|slot| 3 << (2 * slot));
        self.lowered(bits.sum())
    }
}
