//! Takes as many meetings together as the memory holds, and fewer if it reaches the limit.
//!
//! A *slice* is a run of meetings in the order of their numbers: several pieces, or a part of one. Nothing
//! here changes a sum.

use std::time::Duration;

use super::Sweep;
use super::cost::{PEAK_EXPONENT, relative_size};
use super::half::Half;
use super::layer::Layer;
use super::slice::{Slicer, Subtotal};
use crate::engine::{Finished, Problem, Staged, Team};
use crate::{BigUint, Error, Result};

/// The forward pass's share of the progress.
const FORWARDS: f64 = 0.05;

/// The part of the free memory that a slice is meant to fill.
const FILL: f64 = 0.82;

impl Sweep {
    /// The first layer of each half, if it is one of a range and the memory is ample.
    fn prefixes(&self, halves: &[Half], team: &Team) -> Result<Vec<Layer>> {
        let Some(prefixes) = &self.prefixes else { return Ok(Vec::new()) };
        let is_ample = self.starts.is_none() && 8.0 * self.cost().bytes < team.free_bytes() as f64;
        // The far half is the shorter, so the near one may grow from it.
        let grow = |half: &Half| prefixes.grow(&half.steps[..half.prefix], self.isa, team);
        match is_ample.then(|| halves.iter().rev().map(grow).collect::<Result<Vec<_>>>()) {
            None | Some(Err(Error::Memory { .. })) => {
                prefixes.clear();
                Ok(Vec::new())
            }
            Some(layers) => Ok(layers?.into_iter().rev().collect()),
        }
    }

    /// The end of a slice from the first of `numbers`, which have these `sizes`. It weighs at most
    /// `most`, and ends where the highest digit changes, since meetings that share digits share states.
    fn cut(numbers: &[u32], sizes: &[f32], most: f64) -> usize {
        let weighing = |part: f64| {
            let sums = sizes.iter().scan(0.0, |sum, &size| {
                *sum += f64::from(size);
                Some(*sum)
            });
            sums.take_while(|&sum| sum <= part * most).count().max(1)
        };
        let least = weighing(0.55);
        let end = weighing(1.0);
        let Some(&beyond) = numbers.get(end) else { return end };
        let mut powers = (0..19).rev().map(|digit| 3_u32.pow(digit));
        let power = powers.find(|power| numbers[least - 1] / power != beyond / power).unwrap_or(1);
        numbers.partition_point(|&number| number < beyond / power * power)
    }
}

impl Staged<Vec<BigUint>> for Sweep {
    fn seconds(&self) -> Option<f64> {
        Some(self.cost().core_seconds)
    }

    fn run(
        &self,
        pieces: &[u64],
        team: &Team,
        finish: &mut dyn FnMut(Finished<Vec<BigUint>>) -> Result<()>,
    ) -> Result<()> {
        let cost = self.cost();
        let budget = team.free_bytes();
        // With many holes the model may be far too high.
        let is_modelled = 10 * (self.region.holes().len() as u64) < self.region.squares();
        if is_modelled && cost.least_bytes / 2.0 > budget as f64 {
            return Err(Error::Memory { needed: cost.least_bytes as u64, limit: budget });
        }
        // Chunks come and go in many sizes, and the allocator keeps about this much between them.
        let _gaps = team.reserve((budget / 9).try_into().unwrap_or(0))?;
        let is_reversed = team.context().is_second_route();
        let half = |is_far| {
            Half::new(&self.strip, &self.middle, self.starts.as_ref(), is_far, is_reversed)
        };
        let halves = Vec::from_iter(
            [false, true].into_iter().take(2 - usize::from(self.middle.is_shared)).map(half),
        );
        let prefixes = self.prefixes(&halves, team)?;
        // Earlier boards have left these, and their runs have ended.
        let _prefixes =
            team.reserve(self.prefixes.as_ref().map_or(0, |prefixes| prefixes.bytes()))?;
        let (slicer, numbers, _numbers) =
            Slicer::new(self, &halves, prefixes, pieces, FORWARDS, team)?;
        let _sizes = team.reserve(4 * numbers.len())?;
        let sizes = Vec::from_iter(numbers.iter().map(|&number| relative_size(number) as f32));
        let total = |sizes: &[f32]| sizes.iter().copied().map(f64::from).sum::<f64>();
        let all = total(&sizes);
        let free = team.free_bytes() as f64;

        // The model sizes the first slice, and the peak of each sizes the next.
        let piece_costs = |pieces: &mut dyn Iterator<Item = u64>| {
            pieces.map(|piece| Problem::cost(self, piece)).sum::<f64>()
        };
        let whole =
            all * piece_costs(&mut (0..self.pieces())) / piece_costs(&mut pieces.iter().copied());
        let mut most = whole * (free / cost.bytes).powf(1.0 / PEAK_EXPONENT);
        let mut first = 0;
        let mut done = 0.0;
        let mut refusals = 0;
        let mut pieces = Vec::from(pieces);
        pieces.sort_unstable();
        let mut pieces = pieces.into_iter().peekable();
        let mut open = Subtotal::default();
        let mut time = Duration::ZERO;
        let mut counted = Duration::ZERO;
        while pieces.peek().is_some() {
            let end = if first < numbers.len() {
                first + Self::cut(&numbers[first..], &sizes[first..], most)
            } else {
                first
            };
            let own = &numbers[first..end];
            let weight = total(&sizes[first..end]);
            let share =
                FORWARDS + (1.0 - FORWARDS) * (done + weight) / all.max(1.0) - team.progress();
            let (found, peak) = team.measuring_memory(|| slicer.slice(own, share.max(0.0)));
            let mut subtotals = match found {
                Err(Error::Memory { .. }) if own.len() > 1 => {
                    refusals += 1;
                    most = weight / 1.6_f64.powi(refusals * refusals);
                    continue;
                }
                subtotals => subtotals?,
            };
            let growth = (FILL * free / peak.max(1) as f64).powf(1.0 / PEAK_EXPONENT);
            most = (weight * growth.min(3.0)).max(if refusals == 0 && growth > 1.0 {
                most
            } else {
                0.0
            });
            let spent = team.time().saturating_sub(counted);
            counted += spent;
            // Every piece before that of the next meeting is finished.
            while let Some(&piece) = pieces.peek() {
                let [from, to] = [piece, piece + 1].map(|piece| {
                    first + own.partition_point(|&number| self.piece_of(number) < piece)
                });
                time += spent.mul_f64(total(&sizes[from..to]) / weight.max(1.0));
                open.absorb(subtotals.remove(&piece).unwrap_or_default())?;
                if numbers.get(end).is_some_and(|&next| self.piece_of(next) <= piece) {
                    break;
                }
                let Subtotal { tally, witness } = std::mem::take(&mut open);
                let (number, value) = witness.unwrap_or_default();
                let witness = (u64::from(number) % self.units(piece), self.padded(value));
                finish(Finished {
                    piece,
                    tally: self.padded(tally),
                    witness,
                    time: std::mem::take(&mut time),
                })?;
                pieces.next();
            }
            (first, done, refusals) = (end, done + weight, 0);
        }
        Ok(())
    }
}
