//! Takes as many meetings together as the memory holds, and fewer if it reaches the limit.
//!
//! A *slice* is a run of meetings in the order of their numbers: several pieces, or a part of one. Nothing
//! here changes a sum.

use std::time::Duration;

use super::Sweep;
use super::cost::{PEAK_EXPONENT, relative_size};
use super::legs::Legs;
use super::slice::{Block, FILL, Slice, Subtotal, first_of, weight};
use crate::engine::{Finished, Reserved, Staged, Team};
use crate::{BigUint, Error, Result};

/// The forward pass's share of the progress.
const FORWARDS: f64 = 0.05;

impl Sweep {
    /// About the states of a piece, beside the others.
    pub(super) fn piece_size(&self, piece: u64) -> f64 {
        relative_size(self.middle.ends(self.middle.meeting(piece * self.middle.units())))
    }
}

impl Staged<Vec<BigUint>> for Sweep {
    fn seconds(&self) -> Option<f64> {
        Some(self.cost.core_seconds)
    }

    fn is_indivisible(&self) -> bool {
        self.cost.least_bytes > self.cost.bytes / 2.0
    }

    fn run(
        &self,
        pieces: &[u64],
        team: &Team,
        finish: &mut dyn FnMut(Finished<Vec<BigUint>>) -> Result<()>,
    ) -> Result<()> {
        if !self.mirrored.is_empty()
            && !team.is_saving
            && pieces.len() as u64 == self.middle.pieces()
        {
            return self.halved().run(pieces, team, finish);
        }
        self.count(pieces, team, None, finish)
    }
}

impl Sweep {
    /// Chunks come and go in many sizes, and the allocator keeps about this much between them.
    pub(super) fn gaps(team: &Team) -> Result<Reserved> {
        let budget = team.free_bytes().min(team.context().memory_budget(u64::MAX));
        team.reserve((budget / 9).try_into().unwrap_or(0))
    }

    /// Gives `finish` each of the pieces, and adds their `blocks` to those, if they are wanted.
    pub(super) fn count(
        &self,
        pieces: &[u64],
        team: &Team,
        mut blocks: Option<&mut Vec<Block>>,
        finish: &mut dyn FnMut(Finished<Vec<BigUint>>) -> Result<()>,
    ) -> Result<()> {
        let (cost, middle) = (self.cost, &self.middle);
        let budget = team.free_bytes().min(team.context().memory_budget(u64::MAX));
        if cost.sure_bytes > budget as f64 {
            return Err(Error::Memory { needed: cost.least_bytes as u64, limit: budget });
        }
        let _gaps = Self::gaps(team)?;
        let halves = self.halves(team.context().is_second_route());
        let (legs, meetings, _meetings) = Legs::new(self, &halves, pieces, FORWARDS, team)?;
        let all = weight(middle, &meetings);
        let free = team.free_bytes().min(budget) as f64;

        // The model sizes the first slice, which can narrow but never widen. The peak of each sizes the next.
        let sizes = |pieces: &mut dyn Iterator<Item = u64>| {
            pieces.map(|it| self.piece_size(it)).sum::<f64>()
        };
        let whole = all * sizes(&mut (0..middle.pieces())) / sizes(&mut pieces.iter().copied());
        let mut most = whole * (free / cost.at_best().bytes).powf(1.0 / PEAK_EXPONENT);
        let mut rest = &meetings[..];
        let mut left = all;
        let mut refusals = 0;
        let mut pieces = Vec::from(pieces);
        pieces.sort_unstable();
        let mut pieces = pieces.into_iter().peekable();
        let mut open = Subtotal::default();
        let mut time = Duration::ZERO;
        let mut counted = Duration::ZERO;
        while pieces.peek().is_some() {
            let meant = first_of(middle, rest, most);
            let pace = (1.0 - team.progress()).max(0.0) / left.max(1.0);
            let mut slice =
                Slice { legs: &legs, meetings: meant, pace, keeps_blocks: blocks.is_some(), team };
            let (found, peak) = team.measuring_memory(|| slice.sweep());
            let own = slice.meetings;
            let own_weight = weight(middle, own);
            let mut subtotals = match found {
                Err(Error::Memory { .. }) if own.len() > 1 => {
                    refusals += 1;
                    most = own_weight / 1.6_f64.powi(refusals * refusals);
                    continue;
                }
                subtotals => subtotals?,
            };
            let growth = (FILL * free / peak.max(1) as f64).powf(1.0 / PEAK_EXPONENT);
            let had_room = refusals == 0 && own.len() == meant.len() && growth > 1.0;
            most = (own_weight * growth.min(3.0)).max(if had_room { most } else { 0.0 });
            (rest, left, refusals) = (&rest[own.len()..], left - own_weight, 0);
            let spent = team.time().saturating_sub(counted);
            counted += spent;
            // Every piece before that of the next meeting is finished.
            while let Some(&piece) = pieces.peek() {
                let [from, to] = [piece, piece + 1]
                    .map(|piece| own.partition_point(|&meeting| middle.piece(meeting) < piece));
                time += spent.mul_f64(weight(middle, &own[from..to]) / own_weight.max(1.0));
                open.absorb(subtotals.remove(&piece).unwrap_or_default())?;
                if rest.first().is_some_and(|&next| middle.piece(next) <= piece) {
                    break;
                }
                let Subtotal { tally, witness, blocks: own } = std::mem::take(&mut open);
                if let Some(blocks) = &mut blocks {
                    blocks.extend(own);
                }
                let (number, value) = match witness {
                    _ if middle.pieces() == 1 => (0, tally.clone()),
                    witness => witness.unwrap_or_default(),
                };
                let witness = (number % middle.units(), self.tally(value));
                let time = std::mem::take(&mut time);
                finish(Finished { piece, tally: self.tally(tally), witness, time })?;
                pieces.next();
            }
        }
        Ok(())
    }
}
