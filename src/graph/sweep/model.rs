//! Predicts the time and the memory of a sweep from the shape of its frontier.
//!
//! The states of a layer are at most its patterns times their pairings, and at most those of the layer before times what
//! one vertex can add. The constants are fitted to grids, kings, leapers, tori and random graphs.

use super::network::{HUB, Network};
use super::{Cost, Course};
use crate::graph::Vertex;

/// The model may be so many times too high.
const DOUBT: f64 = 8.0;

pub(super) fn cost(network: &Network, course: &Course) -> Cost {
    let neighbours = network.neighbours();
    let crossing = crossing(&neighbours);
    let has_free_ends = network.edges.iter().any(|edge| edge.ends[1] == HUB && !edge.is_forced);
    let lengths = network.max_length.map_or(1.0, |most| 1.0 + f64::from(most) / 4.0);
    let width = course.cut.len().max(1) as f64;
    let (mut work, mut peaks, mut least) = (0.0, [1.0_f64; 2], 1.0_f64);
    for side in 0..2 {
        let retired = course.retired(false, side);
        let (mut past, mut frontier) = (vec![Some(0); neighbours.len()], Vec::new());
        let (mut states, mut bits) = (1.0_f64, 0.0);
        for (at, &vertex) in retired.iter().enumerate() {
            past[vertex as usize] = None;
            frontier.retain(|&other| other != vertex);
            let mut ahead = 0;
            for &other in &neighbours[vertex as usize] {
                let Some(count) = &mut past[other as usize] else { continue };
                frontier.extend((*count == 0).then_some(other));
                (*count, ahead) = (*count + 1, ahead + 1);
            }
            let degrees = frontier.iter().map(|&it: &Vertex| {
                let past = past[it as usize].unwrap_or(0);
                let needs: usize = if network.is_required[it as usize] { 2 } else { 0 };
                let least = (needs + past).saturating_sub(neighbours[it as usize].len());
                [0, 1, 2].map(|degree| f64::from((least..=past).contains(&degree)))
            });
            let hub = has_free_ends.then_some([1.0; 3]);
            let growth = GROWTH[ahead.min(4)] * (ahead.max(4) as f64 / 4.0).powi(2);
            states = (states * growth).min(lengths * saturated(degrees.chain(hub), crossing, network.max_length));
            bits += growth.log2();
            let digits = 1.0 + bits / 32.0;
            let bytes = states * (12.0 + 4.0 * digits);
            work += states * (3.0 + digits);
            peaks[side] = peaks[side].max(bytes);
            // Slices thin only the layers near the cut.
            least = least.max(bytes * ((retired.len() - at) as f64 / (2.0 * width)).powi(2).clamp(0.02, 1.0));
            if std::env::var_os("DBG").is_some() { eprintln!("MODEL {side} {at} {states:.0} {crossing}"); }
        }
    }
    let trust = if network.max_length.is_some() { 0.0 } else { 1.0 / DOUBT };
    Cost { core_seconds: 2e-9 * work, bytes: peaks[0] + peaks[1], least_bytes: least, sure_bytes: trust * least }
}

/// What retiring a vertex with so many later neighbours multiplies the states by.
const GROWTH: [f64; 5] = [1.0, 1.0, 1.6, 2.4, 3.2];

/// The states of a frontier on which all is possible. Each slot comes with whether it may have the degrees 0, 1 and 2.
fn saturated(slots: impl Iterator<Item = [f64; 3]>, crossing: f64, max_length: Option<u32>) -> f64 {
    // The patterns, by their number of ends.
    let mut patterns = vec![1.0];
    for [none, one, two] in slots {
        patterns.push(0.0);
        for ends in (0..patterns.len()).rev() {
            patterns[ends] = patterns[ends] * (none + two) + ends.checked_sub(1).map_or(0.0, |it| patterns[it] * one);
        }
    }
    let (mut pairings, mut states) = (1.0, 1.0);
    for (paths, count) in (0..=max_length.map_or(16, |most| most / 2)).zip(patterns.into_iter().step_by(2)) {
        states += count * pairings;
        // The Catalan numbers grow by the first, and all pairings by the second.
        let [flat, any] = [f64::from(4 * paths + 2) / f64::from(paths + 2), f64::from(2 * paths + 1)];
        pairings *= flat * (any / flat).powf(crossing);
    }
    states
}

/// How freely paths cross: 0 on a flat graph, whose short cycles are its faces, and 1 if any pairing can occur.
fn crossing(neighbours: &[Vec<Vertex>]) -> f64 {
    let has = |a: Vertex, b: Vertex| neighbours[a as usize].binary_search(&b).is_ok();
    let (mut edges, mut short) = (0, 0);
    for (a, near) in (0..).zip(neighbours) {
        let later = &near[near.partition_point(|&other| other < a)..];
        edges += later.len();
        for (b, c) in later.iter().enumerate().flat_map(|(at, &b)| later[..at].iter().map(move |&c| (b, c))) {
            let closes = |&&d: &&Vertex| d > a && has(c, d) && !has(a, d);
            short += if has(b, c) { 1 } else { neighbours[b as usize].iter().filter(closes).count() };
        }
    }
    let faces = (edges + 1).saturating_sub(neighbours.len()).max(1) as f64;
    if (0.7..=1.0).contains(&(short as f64 / faces)) { 0.0 } else { 0.5 }
}
