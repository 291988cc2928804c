//! The choice of some edges of one vertex, and what it does to a pattern.

use std::ops::Range;

use super::pattern::{Format, Shift};
use crate::simd::Rule;

/// The most choices of a step that can lead to one pattern: none, one or two of five edges.
pub(super) const MOST_SOURCES: usize = 16;

/// The most edges of a step. That of a vertex which may be passed over has one fewer.
pub(super) const MOST_MOVES: usize = 5;

/// The most choices of steps that are taken together.
const MOST_FUSED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Demand {
    /// The slot must reach the degree 2, and then leaves.
    Retire,
    /// It takes any of its moves, or none.
    Optional,
    /// It takes its one move.
    Forced,
    /// The length grows by so much, or stays. Such steps turn a greatest length into an exact one.
    Pad(u64),
}

/// An edge to another slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Move {
    pub to: u32,
    pub length: u32,
    pub is_odd: bool,
    /// Whether the slot has only one edge after this, so that the loop passes it over unless it has had one by now.
    pub lapses: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Step {
    pub format: Format,
    pub slot: u32,
    pub moves: Vec<Move>,
    pub demand: Demand,
    /// Whether the loop may pass the vertex over, which gives it the degree 2 without edges.
    pub may_skip: bool,
    /// Whether it may complete the loop.
    pub may_close: bool,
    /// The slots that are filled before it. The others have the degree 0.
    pub slots: u32,
    /// The bits that [`Shift::filled`] must have afterwards, since some slots are running out of edges.
    pub needed: u64,
    /// The move that counts for a kind of start, and that kind.
    pub mark: Option<(usize, u32)>,
    /// Steps on other slots that are taken with it, which saves making the layers between them.
    pub fused: Vec<Step>,
}

/// One way to take a step.
#[derive(Clone)]
pub(super) struct Choice {
    /// What it adds to the pattern.
    pub added: i128,
    /// It is allowed if the pattern's bits under `.0` are `.1`.
    before: (u64, u64),
    /// It can have made a sum if that passes this test, once [filled](Shift::filled).
    after: (u64, u64),
    /// The pairs of slots that it connects, the lower first. Two moves of an untouched vertex connect their other ends.
    pub links: Vec<[u32; 2]>,
    /// Whether it closes the only path instead.
    pub closes: bool,
    /// The counter of the marked vertex that it connects to the hub.
    pub mark: Option<usize>,
    /// A bit for each move that it takes: those of its step, and then those of the steps that are fused with it.
    pub taken: u32,
}

impl Choice {
    /// Takes the patterns that allow it to their sums.
    pub fn forwards(&self) -> Rule {
        Rule::matching(self.before.0, self.before.1).adding(self.added as u64)
    }

    /// Takes the sums that it can have made to their sources.
    pub fn backwards(&self) -> Rule {
        Rule::matching(self.after.0, self.after.1).adding(-self.added as u64)
    }

    /// The sum that it makes of a pattern, if that allows it.
    pub fn sum(&self, pattern: u64) -> Option<u64> {
        (pattern & self.before.0 == self.before.1).then(|| pattern.wrapping_add(self.added as u64))
    }

    /// The same choice where it also finds `bit` as `old`, and leaves it as `new`.
    fn turning(&self, bit: u64, old: u64, new: u64) -> Self {
        Self {
            added: self.added + i128::from(new) - i128::from(old),
            before: (self.before.0 | bit, self.before.1 | old),
            after: (self.after.0 | bit, self.after.1 | new),
            ..self.clone()
        }
    }

    /// It and a choice on other slots.
    fn and(&self, other: &Self) -> Self {
        Self {
            added: self.added + other.added,
            before: (self.before.0 | other.before.0, self.before.1 | other.before.1),
            after: (self.after.0 | other.after.0, self.after.1 | other.after.1),
            links: [&self.links[..], &other.links].concat(),
            closes: self.closes || other.closes,
            mark: self.mark.or(other.mark),
            taken: self.taken | other.taken,
        }
    }
}

impl Step {
    pub fn shift(&self) -> Shift {
        Shift::new(&self.format, (self.demand == Demand::Retire).then_some(self.slot))
    }

    /// Its choices, in a sweep that has a counter for each of these `kinds`.
    pub fn choices(&self, kinds: &Range<u32>) -> Vec<Choice> {
        let mut choices = Vec::new();
        let mut add = |taken: &[usize]| {
            let mark = self.mark.filter(|(at, kind)| taken.contains(at) && kinds.contains(kind));
            let mark = mark.map(|(_, kind)| (kind - kinds.start + 1) as usize);
            let moves = Vec::from_iter(taken.iter().map(|&at| self.moves[at]));
            let taken = taken.iter().map(|at| 1 << at).sum();
            let is_odd = moves.iter().filter(|it| it.is_odd).count() == 1;
            for choice in self.taking(&moves).into_iter().flatten() {
                let (choice, odd) = (Choice { mark, taken, ..choice }, self.format.odd);
                match is_odd {
                    true => {
                        choices.extend([choice.turning(odd, 0, odd), choice.turning(odd, odd, 0)])
                    }
                    false => choices.push(choice),
                }
            }
        };
        if self.demand != Demand::Forced {
            add(&[]);
        }
        for one in 0..self.moves.len() {
            add(&[one]);
            (0..one).for_each(|other| add(&[other, one]));
        }
        if self.may_skip {
            choices.extend(self.skip(self.slot));
        }
        for slot in self.moves.iter().filter(|it| it.lapses).map(|it| it.to) {
            let untouched = choices.iter().filter(|choice| choice.added >> (2 * slot) & 3 == 0);
            choices.extend(Vec::from_iter(
                untouched.filter_map(|choice| Some(choice.and(&self.skip(slot)?))),
            ));
        }
        if let Demand::Pad(length) = self.demand {
            choices
                .push(Choice { added: (length * self.format.length).into(), ..choices[0].clone() });
        }
        let mut moves = self.moves.len();
        self.fused.iter().fold(choices, |choices, step| {
            let mut others = step.choices(kinds);
            others.iter_mut().for_each(|other| other.taken <<= moves);
            moves += step.moves.len();
            others.iter().flat_map(|other| choices.iter().map(|it| it.and(other))).collect()
        })
    }

    /// Takes the next step with it, or else gives that back.
    pub fn fuse(&mut self, next: Self) -> Option<Self> {
        let is_plain = |step: &Self| {
            step.demand == Demand::Optional
                && !step.may_close
                && step
                    .moves
                    .iter()
                    .all(|it| !it.is_odd && (it.to < step.slots || it.to == step.format.hub))
                && step.slot < step.slots
                && step.format.length == 0
        };
        let choices = self.choices(&(0..0)).len() * next.choices(&(0..0)).len();
        if !is_plain(self)
            || !is_plain(&next)
            || self.degrees() & next.degrees() != 0
            || choices > MOST_FUSED
        {
            return Some(next);
        }
        self.needed = next.needed;
        self.fused.push(next);
        None
    }

    /// The choice that passes a slot over.
    fn skip(&self, slot: u32) -> Option<Choice> {
        self.raising(2 << (2 * slot), (3 << (2 * slot), 0))
    }

    /// The choice that adds these `degrees`, if the source passes the test `before`.
    fn raising(&self, degrees: u64, before: (u64, u64)) -> Option<Choice> {
        let empty = (!0 << (2 * self.slots)) & !(!0 << (2 * self.format.hub));
        let filled = self.shift().filled(degrees);
        let after = (degrees | empty, degrees | filled & empty);
        let choice = Choice {
            added: degrees.into(),
            before,
            after,
            links: Vec::new(),
            closes: false,
            mark: None,
            taken: 0,
        };
        (before.1 & empty == 0).then_some(choice)
    }

    /// The choice of these moves that leaves the loop open, and that which closes it.
    fn taking(&self, moves: &[Move]) -> [Option<Choice>; 2] {
        let Format { closed, length, .. } = self.format;
        let (own, count) = (2 * self.slot, moves.len() as u64);
        let beyond: u64 = moves.iter().map(|it| 1 << (2 * it.to)).sum();
        let degrees = beyond + (count << own);
        let test = match (self.demand, count) {
            (Demand::Retire, _) => (3 << own, (2 - count) << own),
            (_, 0) => (0, 0),
            _ => ((count + 1) << own, 0),
        };
        let slots = match *moves {
            [] => return [self.raising(0, test), None],
            [one] => [self.slot, one.to],
            _ => [moves[0].to, moves[1].to],
        };
        let lengths = length * moves.iter().map(|it| u64::from(it.length)).sum::<u64>();
        let [low, high] = [slots[0].min(slots[1]), slots[0].max(slots[1])];
        let choice = |before, closes: bool| {
            let choice =
                self.raising(degrees, before)?.turning(closed, 0, closed * u64::from(closes));
            let links = Vec::from_iter((!closes).then_some([low, high]));
            Some(Choice { added: choice.added + i128::from(lengths), links, closes, ..choice })
        };
        let has_room = test.0 | 2 << (2 * low) | 2 << (2 * high);
        // Two edges to one slot are a loop by themselves.
        let ends = (1 << (2 * low)) ^ (1 << (2 * high));
        [
            choice((has_room, test.1), false).filter(|_| low != high),
            choice((has_room | self.format.ones(), ends), true).filter(|_| self.may_close),
        ]
    }

    /// The bits of the slots that it may change.
    fn degrees(&self) -> u64 {
        let slots = self.moves.iter().map(|it| it.to).chain([self.slot]);
        slots
            .map(|slot| 3 << (2 * slot))
            .chain(self.fused.iter().map(Self::degrees))
            .fold(0, |all, bits| all | bits)
    }

    /// The bits of a resulting pattern in which its sources differ.
    pub fn touched(&self) -> u64 {
        self.shift().lowered(self.degrees()) | !(3 * self.format.ones())
    }

    /// The same step, where no move counts for a kind of start.
    pub fn unmarked(&self) -> Self {
        Self { mark: None, fused: self.fused.iter().map(Self::unmarked).collect(), ..self.clone() }
    }
}
