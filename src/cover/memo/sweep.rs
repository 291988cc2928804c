//! Takes a layer through all the later steps.
//!
//! A layer that is too large for the memory goes on in halves, one after the other, which no longer merge.

use std::sync::Arc;

use super::layer::{Layer, Outlook, STATE_EFFORT, STEP_EFFORT};
use super::program::Program;
use crate::engine::{Team, Trail};
use crate::{BigUint, Error, Result};

/// A layer of this many bytes is never halved for the sake of later ones.
const SMALL_LAYER: u64 = 1 << 12;

/// The most that later layers are expected to have beyond the present one.
const GROWTH: f64 = 3.0;

pub(super) struct Sweep {
    /// The layers that wait, the present one last, each with its share of the first.
    pending: Vec<(Layer, f64)>,
    totals: Vec<BigUint>,
    /// What the next step should take.
    pub next: Outlook,
    /// The memory that it leaves alone.
    spare: u64,
    /// Its share of the team's progress, for each unit of a step's weight.
    scale: f64,
    /// By how much the last step multiplied the states, from 1 to [`GROWTH`].
    growth: f64,
    pub spent: f64,
    pub states: u128,
    pub has_halved: bool,
    /// Where it leaves its layers, if they are to be retraced. It then fails rather than halve one.
    pub trail: Option<Trail<Arc<Layer>>>,
}

/// What a step counts for in the progress.
fn weight(program: &Program, step: usize) -> f64 {
    program.most_states[step].min(f64::from(1 << 24))
}

impl Sweep {
    pub fn new(program: &Program, first: Layer, share: f64, team: &Team) -> Self {
        Self {
            totals: vec![BigUint::ZERO; first.counters],
            next: first.outlook(program),
            pending: vec![(first, 1.0)],
            spare: team.free_bytes() / 8,
            scale: share / (0..program.steps.len()).map(|step| weight(program, step)).sum::<f64>(),
            growth: 1.0,
            spent: 0.0,
            states: 0,
            has_halved: false,
            trail: None,
        }
    }

    /// Takes one step, or halves a layer. At the end it returns the total of each counter.
    pub fn step(&mut self, program: &Program, team: &Team) -> Result<Option<Vec<BigUint>>> {
        let Some((mut layer, share)) = self.pending.pop() else {
            return Ok(Some(std::mem::take(&mut self.totals)));
        };
        if layer.step == program.steps.len() || layer.len() == 0 {
            layer.add_to(&mut self.totals);
        } else {
            let room = (team.free_bytes().saturating_sub(self.spare) / 2).max(SMALL_LAYER);
            let progress = self.scale * share * weight(program, layer.step);
            self.spent += self.next.effort;
            let is_whole = layer.len() == 1 || self.trail.is_some();
            match layer.next(program, self.next, progress, team) {
                Ok(next) if next.bytes() <= room || is_whole => {
                    self.growth = (next.len() as f64 / layer.len() as f64).clamp(1.0, GROWTH);
                    self.states += next.len() as u128;
                    self.pending.push((next, share));
                    if let Some(trail) = &mut self.trail {
                        let bytes = layer.bytes() as usize;
                        trail.push(Arc::new(layer), bytes);
                    }
                }
                Err(error) if is_whole || !matches!(error, Error::Memory { .. }) => {
                    return Err(error);
                }
                next => {
                    drop(next);
                    let half = layer.halve(&team.context())?;
                    self.pending.extend([(half, share / 2.0), (layer, share / 2.0)]);
                    self.has_halved = true;
                }
            }
        }
        self.next =
            self.pending.last().map(|(layer, _)| layer.outlook(program)).unwrap_or_default();
        Ok(None)
    }

    /// The effort in all, if the layers grow only once more. It is meant to be on the low side.
    pub fn expected(&self, program: &Program) -> f64 {
        /// Of more steps than this, a sample stands for the rest.
        const SAMPLED: usize = 64;
        let Some((layer, share)) = self.pending.last() else { return self.spent };
        let (later, states) = (layer.step + 1..program.steps.len(), layer.len() as f64);
        let stride = later.len().div_ceil(SAMPLED).max(1);
        let options = |step: usize| program.steps[step].options.len() as f64;
        let steps = later.step_by(stride).map(|step| {
            let each = (self.next.effort - STEP_EFFORT) / states;
            let each = STATE_EFFORT.max(each * (options(step) / options(layer.step)).min(1.0));
            STEP_EFFORT + each * program.most_states[step].min(states * self.growth)
        });
        let waiting: f64 = self.pending.iter().map(|(_, share)| share).sum();
        self.spent + (self.next.effort + stride as f64 * steps.sum::<f64>() / 2.0) * waiting / share
    }

    /// The same if every state that the boundary allows occurs, and has two successors.
    pub fn bound(&self, program: &Program) -> f64 {
        self.spent + 2.0 * STATE_EFFORT * program.most_states.iter().sum::<f64>()
    }
}
