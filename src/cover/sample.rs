//! Uniform random covers.

use super::solvers::Solvers;
use super::{Search, count};
use crate::Result;
use crate::engine::{Runner, Sampler};

impl Search<'_> {
    /// Counts the covers, to draw uniform random ones. The memo must then hold whole layers.
    pub fn sampler(&self, runner: &Runner) -> Result<Sampler<'static, Vec<usize>>> {
        let (solvers, runner) = (self.solvers()?, &runner.steady());
        solvers.require_room(runner)?;
        if let Some(swept) = runner.in_stages(|team| self.swept(&solvers, team))?.answer {
            return Ok(swept.sampler());
        }
        drop(solvers);
        let search =
            count::plan(self.solvers_of(self.shared_matrix(), 0)?, self.split_depth, runner)?;
        let bytes = size_of::<usize>() * self.matrix.deepest();
        Sampler::of_tree(search, bytes, runner, |solvers: &Solvers, leaf, scratch, context| {
            Ok(vec![solvers.cover(&leaf.part, scratch, context)?; leaf.ranks.len()])
        })
    }
}
