//! The sampler, which draws ranks and has their solutions taken in batches.

use std::ops::ControlFlow;

use super::ranks::{Ranks, lost};
use crate::engine::{Batch, Consume, Runner};
use crate::{BigUint, Error, Result};

/// The solutions of the first batch. Each later one has four times as many, as far as they fit the memory.
const FIRST_BATCH: u64 = 1 << 14;

/// The solutions of a batch take at most this part of the memory.
const BATCH_PART: u64 = 8;

/// About the bytes of a draw beside its solution, while it is on its way.
const DRAW_BYTES: u64 = 256;

/// About the bytes of the solutions that a stream hands on together.
const RUN_BYTES: usize = 1 << 15;

/// The solution of each of some ranks, which are sorted and may repeat, or `None` if that rank is passed over.
type Take<'a, T> = Box<dyn Fn(&[BigUint], &Runner) -> Result<Vec<Option<T>>> + 'a>;

/// Draws solutions that are independent and exactly uniform, so one may come twice.
///
/// Making it counts the solutions, and it then serves any number of samples. Those of one seed are the same on any
/// machine and any number of threads, and a larger one begins with the smaller. Another method, symmetry or release
/// may give others.
///
/// ```
/// use everyway::engine::Runner;
/// use everyway::queens::{self, Count};
///
/// let runner = Runner::new();
/// let sampler = Count::new(14).sampler(&runner)?;
/// let solutions = sampler.sample(3, 2027, &runner)?;
/// assert!(solutions.iter().all(|columns| queens::check(columns).is_none()));
/// assert_eq!(sampler.sample(2, 2027, &runner)?, solutions[..2]);
/// # Ok::<(), everyway::Error>(())
/// ```
#[must_use]
pub struct Sampler<'a, T> {
    /// Every solution has equally many of them, and some may have none.
    pub(super) ranks: BigUint,
    pub(super) take: Take<'a, T>,
    /// About the ranks that are drawn for one that has a solution.
    odds: u64,
    /// About the bytes of a solution.
    bytes: u64,
    stream: u64,
}

impl<'a, T: 'a> Sampler<'a, T> {
    /// For so many solutions of about so many `bytes`. `take` gives those of some ranks, which are sorted and may repeat.
    pub(crate) fn new(
        ranks: BigUint,
        bytes: usize,
        take: impl Fn(&[BigUint], &Runner) -> Result<Vec<T>> + 'a,
    ) -> Self {
        let take = move |ranks: &[BigUint], runner: &Runner| match take(ranks, runner)? {
            found if found.len() == ranks.len() => Ok(found.into_iter().map(Some).collect()),
            _ => Err(lost()),
        };
        Self { ranks, take: Box::new(take), odds: 1, bytes: bytes as u64, stream: 0 }
    }

    /// For solutions that are all at hand.
    pub(crate) fn of_list(all: Vec<T>) -> Self
    where
        T: Clone,
    {
        Self::new(all.len().into(), 0, move |ranks, _| {
            let at = |rank: &BigUint| all.get(usize::try_from(rank).ok()?).cloned();
            Ok(ranks.iter().map_while(at).collect())
        })
    }

    pub(crate) fn empty() -> Self {
        Self::new(BigUint::ZERO, 0, |_, _| Ok(Vec::new()))
    }

    /// Whether there is no solution. Every sample is then empty.
    pub fn is_empty(&self) -> bool {
        self.ranks == BigUint::ZERO
    }

    /// Before [`Sampler::spread`], that is the count.
    pub(crate) fn ranks(&self) -> &BigUint {
        &self.ranks
    }

    /// The same with other random numbers for each `stream`, so that the puzzles of one file are independent.
    #[doc(hidden)]
    pub fn on_stream(self, stream: u64) -> Self {
        Self { stream, ..self }
    }

    /// The same solutions, passed through `convert`.
    pub fn map<U: 'a>(self, convert: impl Fn(T) -> U + 'a) -> Sampler<'a, U> {
        self.spread(1, move |solution, _| convert(solution))
    }

    /// Gives each solution as a random one of so many `images`. If one was counted for all that a symmetry makes of
    /// it, and the images are a group that has that symmetry, all solutions are then equally likely.
    pub(crate) fn spread<U: 'a>(
        self,
        images: usize,
        image: impl Fn(T, usize) -> U + 'a,
    ) -> Sampler<'a, U> {
        let Self { ranks, take, odds, bytes, stream } = self;
        let take = move |ranks: &[BigUint], runner: &Runner| {
            let found = take(&Vec::from_iter(ranks.iter().map(|rank| rank / images)), runner)?;
            let number = |rank: &BigUint| (rank % images).iter_u64_digits().sum::<u64>() as usize;
            let each = found.into_iter().zip(ranks);
            Ok(each.map(|(found, rank)| Some(image(found?, number(rank)))).collect())
        };
        Sampler { ranks: ranks * images, take: Box::new(take), odds, bytes, stream }
    }

    /// Passes over the solutions that are not kept. At least one in `odds` must be.
    pub(crate) fn keeping(self, odds: usize, is_kept: impl Fn(&T) -> bool + 'a) -> Self {
        let take = self.take;
        let take = move |ranks: &[BigUint], runner: &Runner| {
            Ok(take(ranks, runner)?.into_iter().map(|found| found.filter(&is_kept)).collect())
        };
        Self { take: Box::new(take), odds: self.odds * odds as u64, ..self }
    }

    /// So many solutions, or none if there is none.
    pub fn sample(&self, count: u64, seed: u64, runner: &Runner) -> Result<Vec<T>> {
        let mut all = Vec::new();
        let limit = runner.memory_budget();
        let needed = count.saturating_mul(self.bytes + size_of::<T>() as u64);
        if needed > limit && !self.is_empty() {
            return Err(Error::Memory { needed, limit });
        }
        self.in_batches(count, seed, runner, &mut |batch| {
            all.extend(batch);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(all)
    }

    /// Calls `visit` with the same solutions on the caller's thread, until it breaks, and holds only some of them at
    /// a time. Returns the number of calls.
    pub fn for_each(
        &self,
        count: u64,
        seed: u64,
        runner: &Runner,
        mut visit: impl FnMut(T) -> ControlFlow<()>,
    ) -> Result<u64> {
        let mut calls = 0;
        self.in_batches(count, seed, runner, &mut |batch| {
            Ok(batch.into_iter().inspect(|_| calls += 1).try_for_each(&mut visit))
        })?;
        Ok(calls)
    }

    /// The same as a listing streams them: it gives `consume` runs of whole solutions, which `encode` has written.
    #[doc(hidden)]
    pub fn stream<I>(
        &self,
        count: u64,
        seed: u64,
        runner: &Runner,
        encode: &dyn Fn(&T, &mut Vec<I>),
        consume: Consume<I>,
    ) -> Result<()> {
        let context = runner.context()?;
        self.in_batches(count, seed, runner, &mut |solutions| {
            let mut batch = Batch::default();
            for (number, solution) in (1..).zip(&solutions) {
                batch.push(|items| encode(solution, items));
                if batch.bytes() >= RUN_BYTES || number == solutions.len() {
                    let Batch { items, ends } = std::mem::take(&mut batch);
                    if context.poll().and_then(|()| consume(&items, &ends, &context))?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    /// One pass over the count serves a whole batch.
    fn in_batches(
        &self,
        count: u64,
        seed: u64,
        runner: &Runner,
        consume: &mut dyn FnMut(Vec<T>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut random = Ranks::new(seed, self.stream);
        let each = self.bytes + DRAW_BYTES + self.ranks.bits() / 2;
        let most = (runner.memory_budget() / BATCH_PART / each).clamp(1, 1 << 22);
        let (mut left, mut size) = (if self.is_empty() { 0 } else { count }, FIRST_BATCH);
        while left > 0 {
            runner.check_limits()?;
            let wanted = left.min(size);
            // Some more spare most samples a second pass.
            let spare = if self.odds > 1 { 3 * wanted.isqrt() + 3 } else { 0 };
            let draws = ((wanted + spare) * self.odds).min(most);
            let mut drawn = Vec::from_iter((0..draws).map(|at| (random.below(&self.ranks), at)));
            drawn.sort_unstable();
            let (ranks, places): (Vec<_>, Vec<_>) = drawn.into_iter().unzip();
            let mut found = Vec::from_iter(places.into_iter().zip((self.take)(&ranks, runner)?));
            found.sort_unstable_by_key(|found| found.0);
            let found = found.into_iter().filter_map(|found| found.1);
            let batch = Vec::from_iter(found.take(usize::try_from(left).unwrap_or(usize::MAX)));
            left -= batch.len() as u64;
            size = (4 * size).min(most);
            if !batch.is_empty() && consume(batch)?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl<T> std::fmt::Debug for Sampler<'_, T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Sampler").finish_non_exhaustive()
    }
}
