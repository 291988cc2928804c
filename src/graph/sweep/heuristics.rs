//! Ways to make an order of the vertices, and to improve one. They belong to the plan.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::frontier::{Frontier, Past, power, price};
use crate::engine::Random;
use crate::graph::Vertex;

impl Frontier {
    /// A shortest path between two vertices, along those with the fewest neighbours.
    pub fn side(&self, from: Vertex, to: Vertex) -> Vec<Vertex> {
        let mut depths = vec![u32::MAX; self.vertices()];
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
    pub fn layered(&self, first: &[Vertex]) -> Vec<Vertex> {
        let mut is_listed = vec![false; self.vertices()];
        first.iter().for_each(|&vertex| is_listed[vertex as usize] = true);
        let (mut order, mut unlisted) = (first.to_vec(), 0..self.vertices() as Vertex);
        for at in 0..self.vertices() {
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
    pub fn greedy(&self, start: Option<Vertex>) -> Vec<Vertex> {
        let vertices = self.vertices();
        let (mut past, mut since) = (vec![Some(Past::NONE); vertices], vec![usize::MAX; vertices]);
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
            for (other, step) in self.steps(vertex) {
                let Some(own) = &mut past[other as usize] else { continue };
                *own = *own + step;
                changed.push(other);
                // A factor changes only with the first and the last few neighbours.
                if own.all < 3 || own.all as usize + 3 > self.near(other).len() {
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
    pub fn annealed(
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
        let (mut past, mut is_near) = (vec![Past::NONE; vertices], vec![false; vertices]);
        let (mut without, mut with) = (Vec::new(), Vec::new());
        // A slide takes longer among vertices of many edges.
        let rounds = slides / (2 * reach) / (self.size() / (3 * vertices)).max(1);
        for round in 0..rounds {
            let from = random.below(vertices as u64) as usize;
            let (vertex, first, last) =
                (order[from], from.saturating_sub(reach), (from + reach).min(vertices - 1));
            let around = || self.near(vertex).iter().copied().chain([vertex]);
            for other in around() {
                let retired = self.steps(other).filter(|it| places[it.0 as usize] < first);
                past[other as usize] = retired.fold(Past::NONE, |sum, it| sum + it.1);
                is_near[other as usize] = true;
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
                for (other, step) in self.steps(next).filter(|it| is_near[it.0 as usize]) {
                    (past[other as usize], growth) = (past[other as usize] + step, None);
                }
            }
            around().for_each(|other| is_near[other as usize] = false);
            let heat = 0.5 * (rounds - round) as f64 / rounds as f64 * price(&logs[first..=last])
                / reach as f64;
            let (mut change, mut best) = (0.0, (f64::INFINITY, 0));
            for (at, &own) in with.iter().enumerate() {
                let seen = change + heat * (random.word() >> 40) as f64 / 16_777_216.0;
                best = if seen < best.0 { (seen, at) } else { best };
                change += without.get(at + 1).map_or(0.0, |&log| power(log)) - power(own);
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
