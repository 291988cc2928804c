//! What the frontier of an order costs. It belongs to the plan, so it uses only arithmetic that is the same on every machine.
//!
//! A vertex of the frontier multiplies the states by a factor that depends on the degrees that it may have. An order's
//! *price* is the sum of those products over its steps.

use std::ops::Add;

use super::network::{HUB, Network};
use crate::graph::Vertex;

/// 2 to the power of so many eighths.
pub(super) fn power(log: i32) -> f64 {
    const EIGHTHS: [f64; 8] = [1.0, 1.09, 1.19, 1.3, 1.41, 1.54, 1.68, 1.83];
    let log = log.clamp(0, 7000) as usize;
    f64::from_bits((1023 + log as u64 / 8) << 52) * EIGHTHS[log % 8]
}

pub(super) fn price(logs: &[i32]) -> f64 {
    logs.iter().map(|&log| power(log)).sum()
}

/// The retired neighbours of a vertex: all, and those whose edge every loop takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Past {
    pub all: u32,
    pub needed: u32,
}

impl Past {
    pub const NONE: Self = Self { all: 0, needed: 0 };
}

impl Add for Past {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { all: self.all + other.all, needed: self.needed + other.needed }
    }
}

pub(super) struct Frontier {
    neighbours: Vec<Vec<Vertex>>,
    /// For each of those, whether every loop takes the edge.
    is_needed: Vec<Vec<bool>>,
    /// For each vertex, its edges with any to the hub, and whether it is required.
    totals: Vec<(Past, bool)>,
    size: usize,
}

impl Frontier {
    /// `is_needed` says for each edge whether every loop takes it.
    pub fn new(network: &Network, is_needed: &[bool]) -> Self {
        let neighbours = network.neighbours();
        let mut flags = Vec::from_iter(neighbours.iter().map(|near| vec![false; near.len()]));
        let mut totals = Vec::from_iter(network.is_required.iter().map(|&it| (Past::NONE, it)));
        for (edge, &is_needed) in network.edges.iter().zip(is_needed) {
            for [end, other] in
                [edge.ends, [edge.ends[1], edge.ends[0]]].into_iter().filter(|it| it[0] != HUB)
            {
                let total = &mut totals[end as usize].0;
                *total = *total + Past { all: 1, needed: is_needed.into() };
                if let Ok(at) = neighbours[end as usize].binary_search(&other) {
                    flags[end as usize][at] |= is_needed;
                }
            }
        }
        Self {
            neighbours,
            is_needed: flags,
            totals,
            size: network.vertices() + network.edges.len(),
        }
    }

    pub fn vertices(&self) -> usize {
        self.neighbours.len()
    }

    /// Its vertices and edges together.
    pub fn size(&self) -> usize {
        self.size
    }

    /// In rising order.
    pub fn near(&self, vertex: Vertex) -> &[Vertex] {
        &self.neighbours[vertex as usize]
    }

    /// Each neighbour, and what retiring the vertex adds to its past.
    pub fn steps(&self, vertex: Vertex) -> impl Iterator<Item = (Vertex, Past)> {
        let both = self.near(vertex).iter().zip(&self.is_needed[vertex as usize]);
        both.map(|(&other, &is_needed)| (other, Past { all: 1, needed: is_needed.into() }))
    }

    /// Whether a vertex with this past may have the degrees 0, 1 and 2.
    pub fn degrees(&self, vertex: Vertex, past: Past) -> [bool; 3] {
        let (total, is_required) = self.totals[vertex as usize];
        let (ahead, needed) = (total.all - past.all, total.needed - past.needed);
        let fits = |degree: u32| {
            (past.needed..=past.all).contains(&degree)
                && degree + needed <= 2
                && degree + ahead >= 2
        };
        // One that can no longer be visited is passed over.
        [fits(0), fits(1), fits(2) || !is_required && ahead < 2]
    }

    /// Eight times the logarithm of the factor of a vertex. A path end counts for about 2.3 states, and any other degree
    /// for one.
    fn log(&self, vertex: Vertex, past: Past) -> i32 {
        match self.degrees(vertex, past) {
            _ if past.all == 0 => 0,
            [true, true, true] => 17,
            [false, true, false] => 10,
            [_, true, _] => 14,
            _ => 2,
        }
    }

    /// The same order, in which a vertex that has no edge left is retired at once.
    pub fn tidied(&self, order: &[Vertex]) -> Vec<Vertex> {
        let mut left =
            Vec::from_iter((0..order.len() as Vertex).map(|it| Some(self.near(it).len())));
        let mut tidy = Vec::new();
        for &vertex in order {
            if left[vertex as usize].take().is_some() {
                tidy.push(vertex);
                for &other in self.near(vertex) {
                    left[other as usize] = left[other as usize].map(|it| it - 1);
                    tidy.extend(left[other as usize].take_if(|it| *it == 0).map(|_| other));
                }
            }
        }
        tidy
    }

    /// What retiring a vertex adds to the logarithm of the product. `past` has `None` for those that are retired.
    pub fn growth(&self, vertex: Vertex, own: Past, past: impl Fn(Vertex) -> Option<Past>) -> i32 {
        let change = |(other, step): (Vertex, Past)| {
            past(other).map_or(0, |it| self.log(other, it + step) - self.log(other, it))
        };
        self.steps(vertex).map(change).sum::<i32>() - self.log(vertex, own)
    }

    /// The logarithm after each number of steps from 0, and the width.
    pub fn profile(&self, order: &[Vertex]) -> (Vec<i32>, usize) {
        let mut past = vec![Some(Past::NONE); order.len()];
        let (mut logs, mut size, mut width) = (vec![0], 0, 0);
        for &vertex in order {
            let own = past[vertex as usize].take().unwrap_or(Past::NONE);
            logs.push(logs[logs.len() - 1] + self.growth(vertex, own, |it| past[it as usize]));
            size -= usize::from(own.all > 0);
            for (other, step) in self.steps(vertex) {
                size += usize::from(past[other as usize] == Some(Past::NONE));
                past[other as usize] = past[other as usize].map(|it| it + step);
            }
            width = width.max(size);
        }
        (logs, width)
    }
}
