//! Finds covers by conflict-driven clause learning, where a search is lost among dead ends.
//!
//! A variable says whether an option is chosen, or whether an item has a colour. The method is that of MiniSat
//! (Eén and Sörensson), with Audemard and Simon's glue and Biere's target phases. "At most one" is propagated
//! as such, and not as a clause for each pair. It takes no multiplicities.

mod activity;
mod analysis;
mod state;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use super::Matrix;
use crate::engine::{Context, Reserved};
use crate::{Error, Result};
use activity::Activity;
use analysis::Analysis;
use state::{Literal, Reason, State, Value, variable};

/// The effort of one of [`State::steps`].
const STEP: u64 = 6;

/// The conflicts between two restarts are this times Luby's sequence.
const RESTART: u64 = 100;

/// The conflicts before the first reduction of the clauses, and how many more come before each next.
const REDUCTION: [u64; 2] = [2000, 300];

/// The same for forgetting the target.
const RETARGET: [u64; 2] = [1000, 1000];

/// Something that is due after more and more conflicts.
#[derive(Default)]
struct Due {
    times: u64,
    next: u64,
}

impl Due {
    /// Whether it is due. Then the next time comes after the `gap` for its number, from 1.
    fn is_now(&mut self, conflicts: u64, gap: impl Fn(u64) -> u64) -> bool {
        let is_now = conflicts >= self.next;
        if is_now {
            self.times += 1;
            self.next = conflicts + gap(self.times);
        }
        is_now
    }
}

/// 1, 1, 2, 1, 1, 2, 4 and so on, from the first.
fn luby(place: u64) -> u64 {
    match 1 << (place + 1).ilog2() {
        power if power == place + 1 => power / 2,
        power => luby(place + 1 - power),
    }
}

/// How far a [`Learner`] has come.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Found {
    /// One that it has not given before, as its options in rising order.
    Cover(Vec<usize>),
    /// It has given all.
    NoMore,
    /// Its effort is spent.
    NothingYet,
}

/// Whether the learner shows within this effort that there is no cover. The matrix must have no multiplicities.
pub(crate) fn refutes(matrix: &Matrix, effort: u64, context: &Context) -> Result<bool> {
    Ok(Learner::new(matrix, context)?.next(effort, context)? == Found::NoMore)
}

/// What it finds, and after what effort, depends on the matrix alone.
pub(super) struct Learner {
    options: usize,
    state: State,
    analysis: Analysis,
    activity: Activity,
    /// For each variable its last value, and that in the longest trail without a conflict, which has this length.
    phases: Vec<bool>,
    target: Vec<Value>,
    target_length: usize,
    restart: Due,
    reduction: Due,
    retarget: Due,
    is_exhausted: bool,
    /// The memory of all but the clauses.
    fixed_bytes: usize,
    memory: Option<Reserved>,
}

impl Learner {
    /// The memory that it takes before it has learnt anything.
    pub fn bytes(matrix: &Matrix) -> usize {
        200 * (matrix.options() + matrix.colourings()) + 64 * matrix.items() + 16 * matrix.entries()
    }

    pub fn new(matrix: &Matrix, context: &Context) -> Result<Self> {
        assert!(!matrix.has_multiplicities());
        let (options, fixed_bytes) = (matrix.options(), Self::bytes(matrix));
        let variables = options + matrix.colourings();
        let mut learner = Self {
            memory: Some(context.hold(fixed_bytes as u64)?),
            options,
            state: State::new(variables),
            analysis: Analysis::new(variables),
            activity: Activity::new(variables),
            phases: vec![true; variables],
            target: vec![Value::Open; variables],
            target_length: 0,
            restart: Due::default(),
            reduction: Due::default(),
            retarget: Due::default(),
            is_exhausted: false,
            fixed_bytes,
        };
        learner.state.steps = 4 * matrix.entries() as u64;
        let (mut groups, mut colours) =
            (vec![Vec::new(); matrix.items()], BTreeMap::<_, Vec<_>>::new());
        for (option, number) in (0..options).zip(0_u32..) {
            for entry in matrix.usable(option) {
                match entry.colour {
                    Some(colour) => colours.entry((entry.item, colour)).or_default().push(number),
                    None => groups[entry.item as usize].push(number),
                }
            }
            if matrix.usable(option).is_empty() {
                learner.require([2 * number + 1]);
            }
        }
        // An item has a colour just if an option gives it that, so the options settle every variable.
        let mut colours = colours.into_iter();
        for colour in options as u32..variables as u32 {
            let ((item, _), givers) =
                colours.next().unwrap_or(((0, std::num::NonZeroU32::MIN), Vec::new()));
            givers.iter().for_each(|giver| learner.require([2 * giver + 1, 2 * colour]));
            learner.require(givers.iter().map(|giver| 2 * giver).chain([2 * colour + 1]));
            groups[item as usize].extend((!givers.is_empty()).then_some(colour));
        }
        for (item, members) in groups.into_iter().enumerate() {
            if item < matrix.primary_items() {
                learner.require(members.iter().map(|member| 2 * member));
            }
            learner.state.add_group(members);
        }
        Ok(learner)
    }

    pub fn effort(&self) -> u64 {
        STEP * self.state.steps
    }

    /// Adds a clause for good. There must be no decision.
    fn require(&mut self, literals: impl IntoIterator<Item = Literal>) {
        let value = |literal: &Literal| self.state.values[*literal as usize];
        let open = Vec::from_iter(literals.into_iter().filter(|own| value(own) != Value::False));
        match open[..] {
            _ if open.iter().any(|literal| value(literal) == Value::True) => {}
            [] => self.is_exhausted = true,
            [only] => self.state.assign(only, Reason::Given),
            _ => drop(self.state.attach(&open, 0)),
        }
    }

    fn back_to(&mut self, level: usize) {
        self.state.back_to(level, |literal| {
            self.phases[variable(literal)] = literal & 1 == 0;
            self.activity.restore(variable(literal));
        });
    }

    /// Goes on until it finds something, or its [`Learner::effort`] in all has reached `effort`.
    pub fn next(&mut self, effort: u64, context: &Context) -> Result<Found> {
        while !self.is_exhausted {
            if self.effort() >= effort {
                return Ok(Found::NothingYet);
            }
            context.poll()?;
            // A clause's place is 32 bits, and its lists may have twice the room that they use.
            u32::try_from(2 * self.state.words())
                .map_err(|_| Error::Memory { needed: 1 << 35, limit: 1 << 34 })?;
            context.hold_at_least(&mut self.memory, self.fixed_bytes + 16 * self.state.words())?;
            match self.state.propagate() {
                Some(_) if self.state.decisions.is_empty() => self.is_exhausted = true,
                Some(conflict) => self.learn(conflict),
                None if self.tend() || self.decide() => {}
                None => return Ok(Found::Cover(self.take_cover())),
            }
        }
        Ok(Found::NoMore)
    }

    fn learn(&mut self, conflict: state::Conflict) {
        let sound = &self.state.trail[..self.state.decisions.last().copied().unwrap_or(0)];
        if sound.len() > self.target_length {
            self.target_length = sound.len();
            for &literal in sound {
                self.target[variable(literal)] =
                    if literal & 1 == 0 { Value::True } else { Value::False };
            }
        }
        let clause = self.analysis.clause(conflict, &mut self.state, &mut self.activity);
        let level = |literal: &Literal| self.state.origins[variable(*literal)].level;
        let glue = clause.chunk_by(|one, other| level(one) == level(other)).count() as u32;
        self.back_to(clause.get(1).map_or(0, level) as usize);
        let reason = match clause.len() {
            1 => Reason::Given,
            _ => Reason::Clause(self.state.attach(&clause, glue)),
        };
        self.state.assign(clause[0], reason);
        self.activity.decay();
    }

    /// Does what is due, and says whether that was a restart.
    fn tend(&mut self) -> bool {
        let conflicts = self.analysis.conflicts;
        let growing = |[first, more]: [u64; 2]| move |times| first + more * (times - 1);
        if self.retarget.is_now(conflicts, growing(RETARGET)) {
            self.target_length = 0;
        }
        if self.state.decisions.is_empty() && self.reduction.is_now(conflicts, growing(REDUCTION)) {
            self.state.reduce();
        }
        let is_restart = self.restart.is_now(conflicts, |times| RESTART * luby(times));
        if is_restart || conflicts >= self.reduction.next {
            self.back_to(0);
            return true;
        }
        false
    }

    /// Gives an open variable a value, if there is one.
    fn decide(&mut self) -> bool {
        let mut candidates = std::iter::from_fn(|| self.activity.pop());
        let Some(open) = candidates.find(|&own| self.state.values[2 * own] == Value::Open) else {
            return false;
        };
        let is_true = match self.target[open] {
            Value::Open => self.phases[open],
            value => value == Value::True,
        };
        self.state.decisions.push(self.state.trail.len());
        self.state.assign(2 * open as u32 + u32::from(!is_true), Reason::Given);
        true
    }

    /// The cover that all variables now give. No other has the same decisions, so those are then forbidden.
    fn take_cover(&mut self) -> Vec<usize> {
        let cover = (0..self.options)
            .filter(|option| self.state.values[2 * option] == Value::True)
            .collect();
        let others =
            Vec::from_iter(self.state.decisions.iter().map(|&at| self.state.trail[at] ^ 1));
        self.back_to(0);
        self.require(others);
        cover
    }
}
