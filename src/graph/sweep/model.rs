//! Predicts the time and the memory of a sweep from the shape of its frontier.
//!
//! The states of a layer are at most its patterns times their pairings, and at most those of the layer before times what
//! one vertex can add. The constants are fitted to grids, kings, leapers, tori and random graphs. They decide how long an
//! order is looked for, and so belong to the plan.

use super::frontier::{Frontier, Past};
use super::network::{HUB, Network};
use super::{Cost, Course};
use crate::graph::Vertex;

/// What retiring a vertex multiplies the states by, if it may choose among so many edges.
const GROWTH: [f64; 5] = [1.0, 1.0, 1.7, 2.8, 4.0];

/// A vertex that must take two of three edges constrains the others by about this factor, and at times far more.
const TIGHT: f64 = 0.88;

pub(super) fn cost(network: &Network, frontier: &Frontier, course: &Course) -> Cost {
    let (is_flat, has_triangles) = faces(frontier);
    let has_free_ends = network.edges.iter().any(|edge| edge.ends[1] == HUB && !edge.is_forced);
    let lengths = network.max_length.map_or(1.0, |most| 1.0 + f64::from(most) / 4.0);
    let is_hamiltonian = !network.is_required.contains(&false);
    // Where colours alternate through every vertex, most patterns cannot occur.
    let reached =
        if is_flat && !has_triangles && is_hamiltonian && !has_free_ends { 0.4 } else { 1.0 };
    let is_tight = |&vertex: &Vertex| is_hamiltonian && frontier.near(vertex).len() < 4;
    let width = course.cut.len().max(1) as f64;
    let (mut work, mut peaks, mut least) = (0.0, [1.0_f64; 2], 1.0_f64);
    for (side, peak) in peaks.iter_mut().enumerate() {
        let retired = course.retired(false, side);
        let (mut past, mut open) = (vec![Some(Past::NONE); frontier.vertices()], Vec::new());
        let (mut states, mut digits) = (1.0_f64, 1.0);
        for (at, &vertex) in retired.iter().enumerate() {
            past[vertex as usize] = None;
            open.retain(|&other| other != vertex);
            let mut free = 0;
            for (other, step) in frontier.steps(vertex) {
                let Some(own) = &mut past[other as usize] else { continue };
                open.extend((own.all == 0).then_some(other));
                (*own, free) = (*own + step, free + 1 - step.needed);
            }
            let slot = |&vertex: &Vertex| {
                let degrees = frontier.degrees(vertex, past[vertex as usize]?);
                Some(
                    degrees.map(|may| f64::from(may) * if is_tight(&vertex) { TIGHT } else { 1.0 }),
                )
            };
            let slots = open.iter().filter_map(slot).chain(has_free_ends.then_some([1.0; 3]));
            let crowd = f64::from(free.max(4)) / 4.0;
            let growth = GROWTH[free.min(4) as usize]
                * crowd
                * crowd
                * if is_hamiltonian { 1.0 } else { 1.2 };
            let [patterns, all] =
                saturated(slots, is_flat, network.max_length).map(|it| it * reached * lengths);
            states = (states * growth).min(all).max(1.0);
            digits += (growth.min(4.0) - 1.0) / 40.0;
            let bytes = states * (12.0 + 4.0 * digits);
            (work, *peak) = (
                work + states * (3.0 + digits) + 20.0 * patterns.min(states / 4.0),
                peak.max(bytes),
            );
            // Slices thin only the layers near the cut.
            let distance = (retired.len() - at) as f64 / (2.0 * width);
            least = least.max(bytes * (distance * distance).clamp(0.02, 1.0));
        }
        if side == 1 && !is_flat {
            // The far half also takes the cut's own edges, for a few meetings at a time.
            let own = |it: &Vertex| {
                frontier
                    .near(*it)
                    .iter()
                    .filter(|&&other| course.cut.contains(&Some(other)))
                    .count()
            };
            let edges = course.cut.iter().flatten().map(own).sum::<usize>() / 2;
            let slots = course.cut.iter().flatten().map(|it| match own(it) {
                0 => frontier.degrees(*it, past[*it as usize].unwrap_or(Past::NONE)).map(f64::from),
                _ => [1.0; 3],
            });
            let all = saturated(slots, is_flat, network.max_length)[1] * reached * lengths;
            let last = (0..edges).fold(states, |states, _| all.min(1.3 * states));
            (work, least) = (work + last * edges as f64, least.max(last * 0.02));
        }
    }
    let tight = (0..frontier.vertices() as Vertex).filter(is_tight).count();
    let trust = match network.max_length {
        Some(_) => 0.0,
        None if 3 * tight > frontier.vertices() => 0.01,
        None if is_flat => 0.5,
        None => 0.2,
    };
    Cost {
        core_seconds: 2e-9 * work,
        bytes: (peaks[0] + peaks[1]).max(least),
        least_bytes: least,
        sure_bytes: trust * least,
    }
}

/// The patterns and the states of a frontier on which all is possible. Each slot comes with weights for the degrees 0, 1 and 2.
fn saturated(
    slots: impl Iterator<Item = [f64; 3]>,
    is_flat: bool,
    max_length: Option<u32>,
) -> [f64; 2] {
    // The patterns, by their number of ends.
    let mut patterns = vec![1.0];
    for [none, one, two] in slots {
        patterns.push(0.0);
        for ends in (0..patterns.len()).rev() {
            patterns[ends] = patterns[ends] * (none + two)
                + ends.checked_sub(1).map_or(0.0, |it| patterns[it] * one);
        }
    }
    let (mut pairings, mut sums) = (1.0, [1.0; 2]);
    for (paths, count) in
        (0..=max_length.map_or(16, |most| most / 2)).zip(patterns.into_iter().step_by(2))
    {
        sums = [sums[0] + count, sums[1] + count * pairings];
        // The Catalan numbers grow by the first, and all pairings by the second.
        let [flat, any] =
            [f64::from(4 * paths + 2) / f64::from(paths + 2), f64::from(2 * paths + 1)];
        pairings *= if is_flat { flat } else { (flat * any).sqrt() };
    }
    sums
}

/// Whether paths can hardly cross: the graph has about as many short cycles as a flat one has faces. And whether any is a triangle.
fn faces(frontier: &Frontier) -> (bool, bool) {
    let has = |a: Vertex, b: Vertex| frontier.near(a).binary_search(&b).is_ok();
    let (mut edges, mut short, mut has_triangles) = (0, 0, false);
    for a in 0..frontier.vertices() as Vertex {
        let later = &frontier.near(a)[frontier.near(a).partition_point(|&other| other < a)..];
        edges += later.len();
        for (b, c) in later
            .iter()
            .enumerate()
            .flat_map(|(at, &b)| later[..at].iter().take(8).map(move |&c| (b, c)))
        {
            let closes = |&&d: &&Vertex| d > a && has(c, d) && !has(a, d);
            has_triangles |= has(b, c);
            short +=
                if has(b, c) { 1 } else { frontier.near(b).iter().take(16).filter(closes).count() };
        }
    }
    let faces = (edges + 1).saturating_sub(frontier.vertices());
    ((faces - faces / 10..=faces).contains(&short), has_triangles)
}
