//! What every puzzle answers.

use std::ops::ControlFlow;

use crate::engine::{Runner, Sampler};
use crate::{BigUint, Result};

/// About the bytes of a solution of which nothing is known.
const TYPICAL_BYTES: usize = 512;

/// The questions that every puzzle answers, by its fastest method and within the limits of a
/// [`Runner`]. Each puzzle's module has builders for other settings.
///
/// ```
/// use everyway::Solutions;
/// use everyway::engine::Runner;
/// use everyway::{knight, queens};
///
/// fn describe(puzzle: &impl Solutions) -> everyway::Result<String> {
///     let runner = Runner::new();
///     Ok(format!("{} {}", puzzle.count(&runner)?, puzzle.solve(&runner)?.is_some()))
/// }
///
/// assert_eq!(describe(&queens::Board::new(8))?, "92 true");
/// assert_eq!(describe(&(knight::Board::new(4, 4)?, knight::Tours::Open))?, "0 false");
/// # Ok::<(), everyway::Error>(())
/// ```
pub trait Solutions {
    /// One solution.
    type Solution: ToOwned + ?Sized;

    /// The number of solutions.
    fn count(&self, runner: &Runner) -> Result<BigUint>;

    /// Calls `visit` with each solution, on the caller's thread and in one fixed order, until it
    /// breaks. Returns the number of calls.
    fn list(
        &self,
        runner: &Runner,
        visit: impl FnMut(&Self::Solution) -> ControlFlow<()>,
    ) -> Result<u64>;

    /// One solution, the same on every run, or `None` if it is proved that there is none.
    fn solve(&self, runner: &Runner) -> Result<Option<<Self::Solution as ToOwned>::Owned>> {
        let mut first = None;
        self.list(runner, |solution| {
            first = Some(solution.to_owned());
            ControlFlow::Break(())
        })?;
        Ok(first)
    }

    /// Counts the solutions, to draw uniform random ones. The default finds them again by listing, which the
    /// built-in puzzles need not.
    fn sampler(&self, runner: &Runner) -> Result<Sampler<'_, <Self::Solution as ToOwned>::Owned>> {
        Ok(Sampler::new(self.count(runner)?, TYPICAL_BYTES, |ranks, runner| {
            let (mut found, mut next) = (Vec::new(), BigUint::ZERO);
            self.list(runner, |solution| {
                while ranks.get(found.len()) == Some(&next) {
                    found.push(solution.to_owned());
                }
                next += 1_u8;
                if found.len() < ranks.len() {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            })?;
            Ok(found)
        }))
    }

    /// So many solutions from its [`Sampler`], or none if there is none.
    fn sample(
        &self,
        count: u64,
        seed: u64,
        runner: &Runner,
    ) -> Result<Vec<<Self::Solution as ToOwned>::Owned>> {
        self.sampler(runner)?.sample(count, seed, runner)
    }
}
