//! A problem whose tallies are text, so that estimates, checkpoints and jobs are compiled once.

use super::layout::Layout;
use super::ledger::Ledger;
use super::{Context, Outcome, Probe, Problem, Runner, Tally};
use crate::{Error, Result};

/// Guesses at a piece, or without one at the whole, from a seed. It owns a scratch value.
type Prober<'a> = Box<dyn FnMut(Option<u64>, u64) -> Option<Result<Probe>> + 'a>;

/// Any [`Problem`]. Each string is what [`Tally::to_text`] wrote.
pub(crate) trait AnyProblem: Layout {
    fn prober<'a>(&'a self, context: &'a Context) -> Prober<'a>;
    /// As [`Problem::recompute`].
    fn plain_unit(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<String>>;
    /// Computes the ledger's pieces, and adds them up.
    fn sum(&self, runner: &Runner, ledger: &dyn Ledger) -> Result<Outcome<String>>;
    /// The sum of tallies, or `None` as soon as a text is not one.
    fn add(&self, tallies: &mut dyn Iterator<Item = &str>) -> Result<Option<String>>;
    /// As [`Problem::finish`].
    fn answer(&self, total: &str) -> Result<String>;
}

impl<P: Problem> AnyProblem for P {
    fn prober<'a>(&'a self, context: &'a Context) -> Prober<'a> {
        let mut scratch = None;
        Box::new(move |piece, seed| {
            let scratch = scratch.get_or_insert_with(|| self.scratch());
            match piece {
                Some(piece) => Some(self.probe(piece, seed, scratch, context)),
                None => self.probe_whole(seed, scratch, context),
            }
        })
    }

    fn plain_unit(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<String>> {
        Some(self.recompute(piece, unit, context)?.map(|value| value.to_text()))
    }

    fn sum(&self, runner: &Runner, ledger: &dyn Ledger) -> Result<Outcome<String>> {
        runner.sum(self, ledger)?.try_map(|total| Ok(total.to_text()))
    }

    fn add(&self, tallies: &mut dyn Iterator<Item = &str>) -> Result<Option<String>> {
        let mut total = P::Tally::zero();
        for text in tallies {
            let Some(tally) = Tally::from_text(text) else { return Ok(None) };
            total.accumulate(&tally)?;
        }
        Ok(Some(total.to_text()))
    }

    fn answer(&self, total: &str) -> Result<String> {
        Ok(self.finish(read_back(total)?)?.to_text())
    }
}

/// The tally that has written `text`.
pub(super) fn read_back<T: Tally>(text: &str) -> Result<T> {
    T::from_text(text).ok_or_else(|| Error::Inconsistent(format!("{text:?} is no tally")))
}
