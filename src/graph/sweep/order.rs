//! Finds an order of the vertices that keeps the frontier cheap. It belongs to the plan, so it uses only arithmetic that
//! is the same on every machine.
//!
//! A vertex of the frontier multiplies the states by a factor that depends on the degrees that it may have. An order's
//! *price* is the sum of those products over its steps. The cheapest of some candidates is improved by annealing, for a
//! small part of the time that the sweep would take.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::network::Network;
use super::pattern::Format;
use super::{Cost, Course, Sweep, model};
use crate::engine::Random;
use crate::graph::Vertex;
use crate::{Isa, Symmetry};

/// The most slides of annealing, each of one vertex past one other. They take about 10 ns.
const MOST_SLIDES: f64 = 6e7;

/// The slides that are spent for each unit of the price.
const SLIDES_PER_PRICE: f64 = 0.002;

/// A given order is kept unless another is this much cheaper, since its halves may be alike.
const LOYALTY: f64 = 2.5;

/// An order whose frontier has more vertices than a pattern holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TooWide {
    pub width: usize,
    pub most: usize,
}

/// A network and its order.
pub(crate) struct Layout {
    network: Network,
    course: Course,
    /// The most vertices on the frontier.
    pub width: usize,
    pub cost: Cost,
}

impl Layout {
    /// `hints` are orders that may be good, besides that of the numbers.
    pub fn new(network: Network, hints: Vec<Vec<Vertex>>) -> Result<Self, TooWide> {
        let frontier = Frontier::new(&network);
        let most = Format::new(&network, true).hub as usize - 1;
        let order = frontier.best(hints, most);
        let (logs, width) = frontier.profile(&order);
        if width > most {
            return Err(TooWide { width, most });
        }
        // The cut halves the price.
        let mut left = price(&logs) / 2.0;
        let near = logs
            .iter()
            .take_while(|&&log| {
                left -= power(log);
                left > 0.0
            })
            .count();
        let near = near.saturating_sub(width / 2).max(near.min(1));
        let mut course = Course::along(&network, order, near);
        let digits = match price(&logs) {
            ..1e8 => 3,
            ..1e11 => 4,
            _ => 6,
        };
        course.piece_digits = course.cut.len().min(digits) as u32;
        let cost = model::cost(&network, &course);
        Ok(Self { network, course, width, cost })
    }

    /// The sweep along it. Unless it `has_pieces`, it is one unit.
    pub fn sweep(mut self, symmetry: Symmetry, isa: Isa, has_pieces: bool) -> Sweep {
        self.course.shares = symmetry == Symmetry::Full;
        self.course.piece_digits *= u32::from(has_pieces);
        Sweep::new("graph-slices".into(), self.network, self.course, self.cost, isa)
    }
}

/// 2 to the power of so many eighths.
fn power(log: i32) -> f64 {
    const EIGHTHS: [f64; 8] = [1.0, 1.09, 1.19, 1.3, 1.41, 1.54, 1.68, 1.83];
    let log = log.clamp(0, 7000) as usize;
    f64::from_bits((1023 + log as u64 / 8) << 52) * EIGHTHS[log % 8]
}

fn price(logs: &[i32]) -> f64 {
    logs.iter().map(|&log| power(log)).sum()
}

struct Frontier<'a> {
    neighbours: Vec<Vec<Vertex>>,
    network: &'a Network,
}

impl<'a> Frontier<'a> {
    fn new(network: &'a Network) -> Self {
        Self { neighbours: network.neighbours(), network }
    }

    fn near(&self, vertex: Vertex) -> &[Vertex] {
        &self.neighbours[vertex as usize]
    }

    /// Eight times the logarithm of the factor of a vertex that has so many retired neighbours. A path end counts
    /// for about 2.3 states, and any other degree for one.
    fn log(&self, vertex: Vertex, past: u32) -> i32 {
        let future = self.near(vertex).len() as u32 - past;
        match (past, future, self.network.is_required[vertex as usize]) {
            (0, _, _) => 0,
            (_, 0, true) => 1,
            (_, 0, false) => 8,
            (1, 1, true) => 10,
            (1, _, _) | (_, 1, true) => 14,
            _ => 17,
        }
    }

    /// What retiring a vertex adds to the logarithm of the product. `past` has `None` for those that are retired.
    fn growth(&self, vertex: Vertex, own: u32, past: impl Fn(Vertex) -> Option<u32>) -> i32 {
        let change = |&other: &Vertex| {
            past(other).map_or(0, |it| self.log(other, it + 1) - self.log(other, it))
        };
        self.near(vertex).iter().map(change).sum::<i32>() - self.log(vertex, own)
    }

    /// The logarithm after each number of steps from 0, and the width.
    fn profile(&self, order: &[Vertex]) -> (Vec<i32>, usize) {
        let mut past = vec![Some(0); order.len()];
        let (mut logs, mut size, mut width) = (vec![0], 0, 0);
        for &vertex in order {
            let own = past[vertex as usize].take().unwrap_or(0);
            logs.push(logs[logs.len() - 1] + self.growth(vertex, own, |it| past[it as usize]));
            size -= usize::from(own > 0);
            for &other in self.near(vertex) {
                size += usize::from(past[other as usize] == Some(0));
                past[other as usize] = past[other as usize].map(|it| it + 1);
            }
            width = width.max(size);
        }
        (logs, width)
    }

    /// The cheapest order that it finds, which is no wider than `most` if it finds such a one.
    fn best(&self, hints: Vec<Vec<Vertex>>, most: usize) -> Vec<Vertex> {
        let vertices = self.neighbours.len();
        let rated = |order: Vec<Vertex>, discount: f64| {
            let (logs, width) = self.profile(&order);
            (width.max(most), price(&logs) / discount, order)
        };
        let mut best = rated(Vec::from_iter(0..vertices as Vertex), LOYALTY);
        let mut offer = |order: Vec<Vertex>, discount: f64| {
            let other = rated(order, discount);
            if (other.0, other.1) < (best.0, best.1) {
                best = other;
            }
            best.clone()
        };
        hints.into_iter().for_each(|order| drop(offer(order, LOYALTY)));
        let size = vertices + self.network.edges.len();
        // Each side of a lattice runs between two of its corners.
        let mut corners = Vec::from_iter(0..vertices as Vertex);
        corners.sort_by_key(|&vertex| self.near(vertex).len());
        corners.truncate(if size < 1 << 18 { 4 } else { 2 });
        for (at, &corner) in corners.iter().enumerate() {
            for &other in &corners[at + 1..] {
                offer(self.layered(&self.side(corner, other)), LOYALTY);
            }
        }
        let far = self.layered(&corners[..corners.len().min(1)]).pop();
        offer(self.layered(far.as_slice()), LOYALTY);
        let (width, cheapest, _) = offer(self.greedy(far), 1.0);
        // No search will bring so wide a frontier within the limit.
        let slides =
            if width > 2 * most { 0.0 } else { (SLIDES_PER_PRICE * cheapest).min(MOST_SLIDES) };
        let mut random = Random::new(0);
        let mut found = offer(self.greedy(corners.first().copied()), 1.0);
        for _ in 0..(slides / (40 * size) as f64).min(200.0) as usize {
            let start = random.below(vertices as u64) as Vertex;
            found = offer(self.greedy(self.greedy(Some(start)).pop()), 1.0);
        }
        let slides = slides.min(SLIDES_PER_PRICE * found.1);
        offer(self.annealed(found.2, found.0.min(width), slides as usize, &mut random), 1.0).2
    }

    /// A shortest path between two vertices, along those with the fewest neighbours.
    fn side(&self, from: Vertex, to: Vertex) -> Vec<Vertex> {
        let mut depths = vec![u32::MAX; self.neighbours.len()];
        depths[to as usize] = 0;
        for vertex in self.layered(&[to]) {
            let next = depths[vertex as usize].saturating_add(1);
            self.near(vertex)
                .iter()
                .for_each(|&it| depths[it as usize] = depths[it as usize].min(next));
        }
        let nearer = |&vertex: &Vertex| {
            let nearer = self
                .near(vertex)
                .iter()
                .filter(|&&it| depths[it as usize] < depths[vertex as usize]);
            nearer.copied().min_by_key(|&it| self.near(it).len())
        };
        std::iter::successors(Some(from), nearer).collect()
    }

    /// The order of Cuthill and McKee: breadth first from these vertices, and then from any that are left.
    fn layered(&self, first: &[Vertex]) -> Vec<Vertex> {
        let mut is_listed = vec![false; self.neighbours.len()];
        first.iter().for_each(|&vertex| is_listed[vertex as usize] = true);
        let (mut order, mut unlisted) = (first.to_vec(), 0..self.neighbours.len() as Vertex);
        for at in 0..self.neighbours.len() {
            if at == order.len() {
                order.extend(
                    unlisted.find(|&it| !std::mem::replace(&mut is_listed[it as usize], true)),
                );
            }
            let (known, near) = (order.len(), self.near(order[at]));
            order.extend(
                near.iter().filter(|&&it| !std::mem::replace(&mut is_listed[it as usize], true)),
            );
            order[known..].sort_by_key(|&vertex| self.near(vertex).len());
        }
        order
    }

    /// Retires next the vertex at or beside the frontier that adds least, and of those the one that has waited longest.
    fn greedy(&self, start: Option<Vertex>) -> Vec<Vertex> {
        let vertices = self.neighbours.len();
        let (mut past, mut since) = (vec![Some(0); vertices], vec![usize::MAX; vertices]);
        let mut queue = BinaryHeap::from_iter(start.map(|start| Reverse((0, 0, start))));
        let (mut order, mut unlisted) = (Vec::new(), 0..vertices as Vertex);
        let mut keys = vec![0; vertices];
        while order.len() < vertices {
            let next = queue.pop().map(|Reverse((key, _, vertex))| (key, vertex));
            let Some((key, vertex)) =
                next.or_else(|| unlisted.next().map(|it| (keys[it as usize], it)))
            else {
                break;
            };
            if key != keys[vertex as usize] || past[vertex as usize].take().is_none() {
                continue;
            }
            order.push(vertex);
            let mut changed = Vec::new();
            for &other in self.near(vertex) {
                let Some(count) = &mut past[other as usize] else { continue };
                *count += 1;
                changed.push(other);
                // A factor changes only with the first and the last few neighbours.
                if *count < 3 || *count as usize + 3 > self.near(other).len() {
                    changed.extend(self.near(other));
                }
            }
            changed.sort_unstable();
            changed.dedup();
            for other in changed {
                let Some(own) = past[other as usize] else { continue };
                let degree = self.near(other).len();
                keys[other as usize] = if degree > 64 {
                    64 * 14
                } else {
                    self.growth(other, own, |it| past[it as usize])
                };
                since[other as usize] = since[other as usize].min(order.len());
                queue.push(Reverse((keys[other as usize], since[other as usize], other)));
            }
        }
        order
    }

    /// Moves one vertex after another to the best place near its own, as seen through noise that dies down.
    fn annealed(
        &self,
        mut order: Vec<Vertex>,
        width: usize,
        slides: usize,
        random: &mut Random,
    ) -> Vec<Vertex> {
        let (vertices, reach) = (order.len(), width + 4);
        let (mut logs, _) = self.profile(&order);
        let mut places = vec![0; vertices];
        (0..).zip(&order).for_each(|(at, &vertex)| places[vertex as usize] = at);
        // For the vertex in hand and its neighbours, the retired neighbours besides that vertex.
        let (mut past, mut is_near) = (vec![0; vertices], vec![false; vertices]);
        let (mut without, mut with) = (Vec::new(), Vec::new());
        let rounds = slides / (2 * reach);
        for round in 0..rounds {
            let from = random.below(vertices as u64) as usize;
            let (vertex, first, last) =
                (order[from], from.saturating_sub(reach), (from + reach).min(vertices - 1));
            let around = || self.near(vertex).iter().copied().chain([vertex]);
            for other in around() {
                let retired = self.near(other).iter().filter(|&&it| places[it as usize] < first);
                (past[other as usize], is_near[other as usize]) = (retired.count() as u32, true);
            }
            // The logarithms after the same other vertices, without this one and with it.
            without.clear();
            with.clear();
            let mut growth = None;
            for at in first..=last {
                let passed = at + usize::from(at > from);
                let is_live =
                    |it: Vertex| (places[it as usize] >= passed).then(|| past[it as usize]);
                let own = *growth
                    .get_or_insert_with(|| self.growth(vertex, past[vertex as usize], is_live));
                without.push(if at <= from { logs[at] } else { logs[at + 1] - own });
                with.push(without[at - first] + own);
                let Some(&next) = order.get(at + usize::from(at >= from)) else { break };
                for &other in self.near(next).iter().filter(|&&it| is_near[it as usize]) {
                    (past[other as usize], growth) = (past[other as usize] + 1, None);
                }
            }
            around().for_each(|other| is_near[other as usize] = false);
            let heat = 0.5 * (rounds - round) as f64 / rounds as f64 * price(&logs[first..=last])
                / reach as f64;
            let (mut change, mut best) = (0.0, (f64::INFINITY, 0));
            for at in 0..with.len() {
                let seen = change + heat * (random.word() >> 40) as f64 / 16_777_216.0;
                best = if seen < best.0 { (seen, at) } else { best };
                change += without.get(at + 1).map_or(0.0, |&log| power(log)) - power(with[at]);
            }
            let to = first + best.1;
            match to < from {
                true => order[to..=from].rotate_right(1),
                false => order[from..=to].rotate_left(1),
            }
            for at in from.min(to)..=from.max(to) {
                places[order[at] as usize] = at;
                logs[at + 1] = if at < to { without[at + 1 - first] } else { with[at - first] };
            }
        }
        order
    }
}
