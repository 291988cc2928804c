//! Some pieces that are computed on one machine, for a checkpoint on another.

use super::format::Header;
use super::journal::Log;
use super::provenance::Run;
use crate::engine::erased::AnyProblem;
use crate::engine::ledger::{Finished, Ledger};
use crate::engine::{Runner, Shard};
use crate::error::refuse;
use crate::{Isa, Result};

/// What a [`Dealer`](super::Dealer) sends to a worker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lot {
    /// The name of the plan that numbers them.
    pub plan: String,
    /// In rising order.
    pub pieces: Vec<u64>,
    /// Whether they are to take the second route.
    pub is_second_route: bool,
}

impl Lot {
    /// The lines of a run that computes them. Their checksums fit only the header of this problem and plan.
    pub(in crate::engine) fn run(
        &self,
        problem: &dyn AnyProblem,
        definition: &str,
        isa: Isa,
        runner: &Runner,
    ) -> Result<String> {
        let plan = problem.plan();
        let is_of_plan = self.pieces.is_sorted_by(|a, b| a < b)
            && self.pieces.last().is_none_or(|&last| last < plan.pieces);
        if plan.to_string() != self.plan || !is_of_plan {
            refuse!(
                "a worker has the plan {plan}, and was sent pieces of {:?}; install one version of everyway on every machine",
                self.plan
            );
        }
        let header = Header { problem: definition.into(), plan, shards: Shard::WHOLE.into() };
        let run = Run::new(1, runner.workers()? as u64, self.is_second_route, isa);
        let ledger = Logged { pieces: &self.pieces, log: Log::new(header.to_text().1, run) };
        problem.sum(&runner.clone().second_route(self.is_second_route), &ledger)?;
        ledger.log.stop();
        Ok(ledger.log.take())
    }
}

struct Logged<'a> {
    pieces: &'a [u64],
    log: Log,
}

impl Ledger for Logged<'_> {
    fn len(&self) -> u64 {
        self.pieces.len() as u64
    }

    fn piece(&self, position: u64) -> u64 {
        self.pieces[position as usize]
    }

    fn save(&self, finished: Finished<String>) {
        self.log.save(finished);
    }
}
