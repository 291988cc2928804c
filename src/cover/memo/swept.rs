//! A finished sweep, and the two ways back through its layers.

use std::sync::Arc;

use super::Memo;
use super::completions::Completions;
use super::layer::Layer;
use super::program::Program;
use super::walkers::Walkers;
use crate::engine::{Layers, Reserved, Sampler, Team, Trail};
use crate::{BigUint, Error, Result};

pub(in crate::cover) struct Swept {
    program: Program,
    trail: Trail<Arc<Layer>>,
    covers: BigUint,
    options: usize,
    /// The most options of a cover.
    longest: usize,
}

struct Steps<'a>(&'a Program, &'a Team);

impl Layers for Steps<'_> {
    type Layer = Arc<Layer>;

    fn next(&self, _: usize, layer: Arc<Layer>) -> Result<Arc<Layer>> {
        layer.next(self.0, layer.outlook(self.0), 0.0, self.1).map(Arc::new)
    }

    fn bytes(&self, layer: &Arc<Layer>) -> usize {
        layer.bytes() as usize
    }
}

impl Swept {
    pub(super) fn new(
        memo: &Memo,
        program: Program,
        trail: Trail<Arc<Layer>>,
        covers: BigUint,
    ) -> Self {
        Self {
            program,
            trail,
            covers,
            options: memo.matrix.options(),
            longest: memo.matrix.deepest(),
        }
    }

    /// The covers that hold each option.
    pub fn each_option(self, team: &Team) -> Result<Vec<BigUint>> {
        let Self { program, trail, covers, options, .. } = self;
        let _memory =
            team.reserve(options * (size_of::<BigUint>() + 16 + covers.bits() as usize / 8))?;
        let mut counts = vec![BigUint::ZERO; options];
        if covers == BigUint::ZERO {
            return Ok(counts);
        }
        // No item is open before the first step or after the last.
        let (closed, share) = (vec![0; program.words], 0.7 / program.steps.len() as f64);
        let mut later = Completions::last(&closed, team)?;
        trail.retrace(&Steps(&program, team), &mut |step, layer| {
            later = later.before(layer, &program.steps[step], &mut counts, share, team)?;
            Ok(())
        })?;
        match later.of(&closed) {
            Some(again) if again == covers => Ok(counts),
            _ => Err(Error::Inconsistent("the way back finds another number of covers".into())),
        }
    }

    pub fn sampler(self) -> Sampler<'static, Vec<usize>> {
        let bytes =
            8 * (2 * self.longest + 8 * self.program.words) + self.covers.bits() as usize / 8;
        Sampler::new(self.covers.clone(), bytes, move |ranks: &[BigUint], runner| {
            Ok(runner.in_stages(|team| self.covers_of(ranks, team))?.answer)
        })
    }

    fn covers_of(&self, ranks: &[BigUint], team: &Team) -> Result<Vec<Vec<usize>>> {
        let Self { program, trail, .. } = self;
        let _kept =
            team.reserve(trail.bytes() + program.memory.as_ref().map_or(0, Reserved::bytes))?;
        let mut walkers = Walkers::new(ranks, &self.covers, program.words);
        let share = 1.0 / program.steps.len() as f64;
        trail.clone().retrace(&Steps(program, team), &mut |step, layer| {
            walkers.step_back(layer, &program.steps[step], share, team)
        })?;
        walkers.covers.iter_mut().for_each(|cover| cover.sort_unstable());
        Ok(walkers.covers)
    }
}
