//! What a run's files lack, and how that is dealt again.

use std::path::PathBuf;

use super::format::Header;
use super::survey::Survey;
use crate::Result;
use crate::engine::ledger::Ledger;
use crate::engine::shard::index_of;
use crate::engine::{Plan, Random, Shard, Shards};

/// Of more missing pieces than this, only a sample is weighed.
const WEIGHED: u64 = 1 << 20;

/// The shards for each machine, where one each would be uneven.
const FINE: u64 = 64;

/// A finer deal is taken only if it ends this much sooner.
const GAIN: f64 = 1.1;

/// The pieces that a count is to leave out, since other files hold them.
#[derive(Default)]
pub(crate) struct Except {
    /// One of those files, if there is any.
    source: Option<(PathBuf, Header)>,
    /// In rising order.
    pub pieces: Vec<u64>,
    /// Whether those files take the second route, and so a new one beside them should too.
    pub is_second_route: bool,
}

impl Except {
    pub fn of(survey: &Survey) -> Result<Self> {
        survey.require_no_strays()?;
        let source = Some((survey.files[0].path.clone(), survey.header().clone()));
        let (pieces, is_second_route) = (survey.numbers().collect(), survey.is_second_route());
        Ok(Self { source, pieces, is_second_route })
    }

    pub fn plan(&self) -> Option<&Plan> {
        self.source.as_ref().map(|(_, header)| &header.plan)
    }

    /// Fails unless the files are of this problem and plan.
    pub fn require(&self, problem: &str, plan: Plan) -> Result<()> {
        self.source.as_ref().map_or(Ok(()), |(path, header)| header.require(path, problem, plan))
    }
}

/// What one machine is to count, without the saved pieces.
pub(crate) struct Assignment {
    pub shards: Shards,
    /// Its share of the work that is left.
    pub share: f64,
}

impl Survey {
    /// Deals the missing pieces to at most so many `machines`, about evenly. The assignments are all the shards of
    /// some N, and so leave no gap even if a machine knows of fewer saved pieces.
    pub fn deal(&self, machines: u32, cost: &dyn Fn(u64) -> f64) -> Vec<Assignment> {
        let pieces = self.header().plan.pieces;
        let left = Shards::from(Shard::WHOLE).of_all_but(pieces, self.numbers());
        let (step, mut random) = (left.len.div_ceil(WEIGHED).max(1), Random::new(0));
        let sample = (0..left.len.div_ceil(step)).map(|stretch| {
            let first = stretch * step;
            let piece = left.piece(first + random.below(step.min(left.len - first)));
            (piece, cost(piece).max(f64::MIN_POSITIVE))
        });
        let sample = Vec::from_iter(sample);
        // What is left of one shard is all in one shard of the same N, so several are tried.
        let machines = u64::from(machines);
        let counts = [machines, FINE * machines + 1, FINE * machines + 3];
        let longest = |assignments: &[Assignment]| {
            assignments.iter().map(|assignment| assignment.share).fold(0.0, f64::max)
        };
        let deals = counts.map(|count| cut(&sample, count.min(pieces).max(1), machines));
        let better = |best: Vec<Assignment>, next: Vec<Assignment>| {
            if GAIN * longest(&next) < longest(&best) { next } else { best }
        };
        deals.into_iter().reduce(better).unwrap_or_default()
    }
}

/// Cuts the shards of `count` into at most so many ranges, which have about equal parts of the `costs`.
fn cut(costs: &[(u64, f64)], count: u64, ranges: u64) -> Vec<Assignment> {
    let all: f64 = costs.iter().map(|(_, cost)| cost).sum();
    let shares = costs.iter().map(|&(piece, cost)| (index_of(piece, count), cost / all));
    let mut shares = Vec::from_iter(shares);
    shares.sort_by_key(|&(index, _)| index);
    // For each range that has work: its number, its first shard and its share.
    let (mut starts, mut before) = (Vec::<(u64, u64, f64)>::new(), 0.0);
    for shard in shares.chunk_by(|a, b| a.0 == b.0) {
        let share: f64 = shard.iter().map(|(_, share)| share).sum();
        let range = (((before + share / 2.0) * ranges as f64) as u64).min(ranges - 1);
        match starts.last_mut() {
            Some(last) if last.0 == range => last.2 += share,
            last => {
                let first = if last.is_some() { shard[0].0 } else { 1 };
                starts.push((range, first, share));
            }
        }
        before += share;
    }
    let lasts = starts.iter().skip(1).map(|next| next.1 - 1).chain([count]);
    let assignment = |(&(_, first, share), last)| Assignment {
        shards: Shards::range([first, last], count),
        share,
    };
    starts.iter().zip(lasts).map(assignment).collect()
}
