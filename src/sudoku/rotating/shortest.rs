//! The fewest turns to a solvable state, by breadth-first search from both ends.
//!
//! Of equally short sequences the answer is the first in dictionary order, so it does not depend
//! on where the two ends meet.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::turns::{State, Turn};
use crate::engine::Context;
use crate::{Error, Result};

/// What a state may cost: its entry in a table that is growing, and its place in a layer.
const BYTES_PER_STATE: u64 = 48;

/// States that are expanded between two looks at the limits.
const STRIDE: usize = 1024;

/// The turns that a player may make, and what they do.
#[derive(Clone, Copy)]
pub(super) struct Moves {
    pub turns: &'static [Turn],
    pub spin: bool,
}

/// All the states within some number of turns of a set, in one direction.
struct Ball<'a> {
    distances: FxHashMap<State, u8>,
    /// The states at distance `radius`, in the order in which they were found.
    rim: Vec<State>,
    radius: u8,
    reserved: u64,
    context: &'a Context,
}

impl<'a> Ball<'a> {
    fn new(centre: Vec<State>, context: &'a Context) -> Result<Self> {
        let reserved = centre.len() as u64 * BYTES_PER_STATE;
        context.reserve(reserved)?;
        let distances = centre.iter().map(|&state| (state, 0)).collect();
        Ok(Self { distances, rim: centre, radius: 0, reserved, context })
    }

    /// Adds a layer. `step` makes a turn, or takes one back.
    fn grow(&mut self, turns: &[Turn], step: impl Fn(State, Turn) -> State) -> Result<()> {
        self.radius += 1;
        for states in std::mem::take(&mut self.rim).chunks(STRIDE) {
            self.context.poll()?;
            let before = self.rim.len();
            for &state in states {
                for &turn in turns {
                    if let Entry::Vacant(entry) = self.distances.entry(step(state, turn)) {
                        self.rim.push(*entry.key());
                        entry.insert(self.radius);
                    }
                }
            }
            let bytes = (self.rim.len() - before) as u64 * BYTES_PER_STATE;
            self.context.reserve(bytes)?;
            self.reserved += bytes;
        }
        Ok(())
    }

    fn distance(&self, state: State) -> Option<u8> {
        self.distances.get(&state).copied()
    }
}

impl Drop for Ball<'_> {
    fn drop(&mut self) {
        self.context.release(self.reserved);
    }
}

impl Moves {
    /// The first of the shortest sequences from the start to a goal, if there is a goal.
    ///
    /// The nearest `patience` states, or somewhat more, are put to `is_goal` one by one. Only if all
    /// fail is `goals` asked for the whole set, which is then likely to be small.
    pub fn shortest<S>(
        self,
        patience: usize,
        scratch: &mut S,
        is_goal: impl Fn(&mut S, State) -> Result<bool>,
        goals: impl FnOnce(&mut S) -> Result<Vec<State>>,
        context: &Context,
    ) -> Result<Option<Vec<Turn>>> {
        let forwards = |state: State, turn| state.after(turn, self.spin);
        let backwards = |state: State, turn: Turn| state.after(turn.inverse(), self.spin);
        // Turns are tried in order, so the rim is in the order of its states' first sequences.
        let mut near = Ball::new(vec![State::START], context)?;
        loop {
            for &state in &near.rim {
                if is_goal(scratch, state)? {
                    return self.sequence_to(state, &near).map(Some);
                }
            }
            if near.distances.len() >= patience || near.rim.is_empty() {
                break;
            }
            near.grow(self.turns, forwards)?;
        }
        let mut far = Ball::new(goals(scratch)?, context)?;
        if far.rim.is_empty() {
            return Ok(None);
        }
        // The balls are apart and grow by one turn at a time, so they first meet on their rims.
        while !near.rim.is_empty() && !far.rim.is_empty() {
            if near.rim.len() <= far.rim.len() {
                near.grow(self.turns, forwards)?;
            } else {
                far.grow(self.turns, backwards)?;
            }
            if let Some(&middle) = near.rim.iter().find(|&&state| far.distance(state).is_some()) {
                let mut sequence = self.sequence_to(middle, &near)?;
                sequence.extend(self.descend(middle, far.radius, |state| far.distance(state))?);
                return Ok(Some(sequence));
            }
        }
        Err(lost())
    }

    /// The first of the shortest sequences from the start to `end`, which is on the rim of `near`.
    fn sequence_to(self, end: State, near: &Ball) -> Result<Vec<Turn>> {
        // The states on any shortest way, with the turns that they have left.
        let (mut left, mut layer) = (FxHashMap::from_iter([(end, 0)]), vec![end]);
        for steps in 1..=near.radius {
            let before = |state: State| {
                self.turns.iter().map(move |turn| state.after(turn.inverse(), self.spin))
            };
            layer = (layer.into_iter().flat_map(before))
                .filter(|&state| near.distance(state) == Some(near.radius - steps))
                .filter(|&state| left.insert(state, steps).is_none())
                .collect();
        }
        self.descend(State::START, near.radius, |state| left.get(&state).copied())
    }

    /// Makes `length` turns from `state`, each time the first that lowers `distance`.
    fn descend(
        self,
        mut state: State,
        length: u8,
        distance: impl Fn(State) -> Option<u8>,
    ) -> Result<Vec<Turn>> {
        let step = |left| {
            let is_nearer = |&turn: &Turn| distance(state.after(turn, self.spin)) == Some(left);
            let turn = self.turns.iter().copied().find(is_nearer).ok_or_else(lost)?;
            state = state.after(turn, self.spin);
            Ok(turn)
        };
        (0..length).rev().map(step).collect()
    }
}

fn lost() -> Error {
    Error::Inconsistent("no turns lead to a state that must be reachable".into())
}
