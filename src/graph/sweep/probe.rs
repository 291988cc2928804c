//! An unbiased guess at the loops of a network, by a sweep that keeps a random sample of each layer.

use rustc_hash::FxHashMap;

use super::half::Half;
use super::network::Network;
use super::pattern::Format;
use super::wide::Move;
use crate::Result;
use crate::engine::{Context, Random};
use crate::graph::Vertex;

/// About the states of a layer that are kept.
const POPULATION: usize = 1 << 11;

/// And the fewest of each stratum.
const LEAST_PART: f64 = 8.0;

/// `order` must be narrow enough for a format in which loops close.
pub(super) fn loops(
    network: &Network,
    order: &[Vertex],
    seed: u64,
    context: &Context,
) -> Result<f64> {
    let format = Format::new(network, true);
    let half = Half::new(network, format, order, order.len(), false, |_| true, |_| true);
    let mut random = Random::new(seed);
    // A pattern, a pairing, and the ways that the state stands for.
    let mut states = vec![(format.first, 0, 1.0)];
    for step in half.expect("the order fits its format").steps {
        context.poll()?;
        debug_assert!(step.fused.is_empty());
        let (shift, mut next) = (step.shift(), Vec::new());
        for choice in step.choices(&(0..0)) {
            next.extend(states.iter().filter_map(|&(pattern, pairing, ways)| {
                let target = shift.lowered(choice.sum(pattern)?);
                let is_allowed =
                    target <= format.last() && !shift.filled(target) & step.needed == 0;
                let pairing = match choice.links[..] {
                    _ if !is_allowed => return None,
                    [link] => Move::new(shift.ends(pattern), link).apply(pairing)?,
                    _ => pairing * u64::from(!choice.closes),
                };
                Some((target, pairing, ways))
            }));
        }
        next.sort_unstable_by_key(|state| (state.0, state.1));
        next.dedup_by(|later: &mut (u64, u64, f64), kept| {
            let is_same = (later.0, later.1) == (kept.0, kept.1);
            kept.2 += if is_same { later.2 } else { 0.0 };
            is_same
        });
        // States with few ways may be those that can be finished. So each length and number of paths has an equal part of
        // the sample, in which chances go by a root of the ways.
        let stratum =
            |pattern: u64| (pattern >> (2 * format.hub), shift.ends(pattern).count_ones());
        let mut strata = FxHashMap::<_, f64>::default();
        next.iter()
            .for_each(|state| *strata.entry(stratum(state.0)).or_default() += state.2.sqrt());
        let part = (POPULATION as f64 / strata.len() as f64).max(LEAST_PART);
        let mut point = random.word() as f64 / 2_f64.powi(64);
        let is_large = next.len() > POPULATION;
        next.retain_mut(|(pattern, _, ways)| {
            let chance = (part * ways.sqrt() / strata[&stratum(*pattern)]).min(1.0);
            let chance = if is_large { chance } else { 1.0 };
            (*ways, point) = (*ways / chance, point.fract() + chance);
            point >= 1.0
        });
        if next.iter().any(|state| state.2 > 1e300) {
            return Ok(f64::INFINITY);
        }
        states = next;
    }
    let wanted = format.closed | format.odd;
    Ok(states
        .iter()
        .filter(|state| state.0 & wanted == wanted)
        .fold(0.0, |sum, state| sum + state.2))
}
