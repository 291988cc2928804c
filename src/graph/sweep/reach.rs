//! Sweeps the patterns alone: forwards once, and then back from the meetings of each slice.

use std::sync::{Arc, OnceLock};

use super::patterns::{Filter, Patterns};
use super::step::Step;
use crate::engine::Team;
use crate::{Isa, Result};

/// The most patterns of a layer whose list is kept.
const MOST_KEPT: usize = 1 << 18;

/// Going backwards ends once it has found next to all the patterns of so many layers in a row.
const FRUITLESS: usize = 6;

/// The patterns that the forward pass has found in a layer. It has a list, a filter, or both.
pub(super) struct Reached {
    list: Option<Arc<Patterns>>,
    filter: OnceLock<Filter>,
}

impl Reached {
    /// It keeps the list if so many `layers` like it would take little of the memory.
    fn new(patterns: &Arc<Patterns>, layers: usize, team: &Team) -> Result<Arc<Self>> {
        let is_small = patterns.len() <= MOST_KEPT
            && (patterns.len() * layers) as u64 <= team.free_bytes() >> 7;
        let filter = if is_small { OnceLock::new() } else { Filter::new(patterns, team)?.into() };
        Ok(Arc::new(Self { list: is_small.then(|| Arc::clone(patterns)), filter }))
    }

    pub fn filter(&self, team: &Team) -> Result<&Filter> {
        if let (None, Some(list)) = (self.filter.get(), &self.list) {
            let _ = self.filter.set(Filter::new(list, team)?);
        }
        Ok(self.filter.get().expect("it has a list or a filter"))
    }
}

/// The patterns that some steps can reach.
pub(super) struct Reachable<'a> {
    pub steps: &'a [Step],
    first: Arc<Patterns>,
    /// After each step.
    reached: Vec<Arc<Reached>>,
    /// The steps after which the layers of a long board may repeat.
    period: usize,
    isa: Isa,
}

impl<'a> Reachable<'a> {
    /// It comes with the patterns after the last step.
    pub fn new(
        first: Arc<Patterns>,
        steps: &'a [Step],
        isa: Isa,
        share: f64,
        team: &Team,
    ) -> Result<(Self, Arc<Patterns>)> {
        let period = period(steps);
        let mut patterns = Arc::clone(&first);
        let mut reached = Vec::new();
        let mut earlier = None::<Arc<Patterns>>;
        for (round, own) in steps.chunks(period).enumerate() {
            let at = round * period;
            if earlier.take().is_some_and(|earlier| earlier[..] == patterns[..])
                && steps[at - period..at] == *own
            {
                reached.extend_from_within(at - period..);
                earlier = Some(Arc::clone(&patterns));
                continue;
            }
            earlier = (at + 2 * period <= steps.len()).then(|| Arc::clone(&patterns));
            for step in own {
                patterns = patterns.spread(step, None, isa, share / steps.len() as f64, team)?;
                reached.push(Reached::new(&patterns, steps.len(), team)?);
            }
        }
        Ok((Self { steps, first, reached, period, isa }, patterns))
    }

    /// The patterns after the last step.
    pub fn last(&self) -> Option<&Arc<Reached>> {
        self.reached.last()
    }

    /// The patterns that lead to `last`, before each step and after the last. There may be a few others among
    /// them. The first are thinned only if the layer `before` the first step is given.
    pub fn towards(
        &self,
        last: Arc<Patterns>,
        before: Option<&Arc<Reached>>,
        share: f64,
        team: &Team,
    ) -> Result<Vec<Arc<Patterns>>> {
        let Self { steps, reached, period, .. } = self;
        let share = share / steps.len() as f64;
        let mut layers = vec![Arc::clone(&self.first); steps.len() + 1];
        layers[steps.len()] = last;
        let mut fruitless = 0;
        for (at, step) in steps.iter().enumerate().rev() {
            let Some(own) = at.checked_sub(1).map(|at| &reached[at]).or(before) else { break };
            if let Some(list) = own.list.as_ref().filter(|_| fruitless >= FRUITLESS) {
                layers[at] = Arc::clone(list);
                continue;
            }
            let later = at + period;
            if steps.get(later) == Some(step)
                && Arc::ptr_eq(&layers[at + 1], &layers[later + 1])
                && Arc::ptr_eq(own, &reached[later - 1])
            {
                layers[at] = Arc::clone(&layers[later]);
                continue;
            }
            let found = Arc::clone(&layers[at + 1]).spread(
                step,
                Some(own.filter(team)?),
                self.isa,
                share,
                team,
            )?;
            let is_all = own.list.as_ref().is_some_and(|list| 16 * found.len() >= 15 * list.len());
            fruitless = if is_all { fruitless + 1 } else { 0 };
            let similar = layers.get(later).filter(|similar| similar[..] == found[..]);
            layers[at] = similar.cloned().unwrap_or(found);
        }
        Ok(layers)
    }
}

/// Twice the least period of the middle steps, since colours may alternate. Without one, it is more than all of them.
fn period(steps: &[Step]) -> usize {
    let middle = &steps[steps.len() / 4..steps.len() - steps.len() / 4];
    let repeats = |&period: &usize| middle.iter().zip(&middle[period..]).all(|(a, b)| a == b);
    2 * (1..=(middle.len() / 4).min(256)).find(repeats).unwrap_or(steps.len() + 1)
}
