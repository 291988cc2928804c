//! Orders of the primary items that keep the boundary narrow. They belong to the plan.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::replace;

use super::super::Matrix;
use crate::Result;
use crate::engine::Context;

/// Where the squares of the options' lengths add up to more than this, only the input's order is tried.
const MOST_WORK: usize = 1 << 27;

/// The input's order, and then others.
pub(super) fn candidates(
    matrix: &Matrix,
    holders: &[Vec<u32>],
    context: &Context,
) -> Result<Vec<Vec<u32>>> {
    let mut orders = vec![Vec::from_iter(0..matrix.primary_items() as u32)];
    if (0..matrix.options()).map(|option| matrix.usable(option).len().pow(2)).sum::<usize>()
        > MOST_WORK
    {
        return Ok(orders);
    }
    let is_dense = matrix.items() * (matrix.items() + 8) <= matrix.entries();
    let known = vec![Vec::new(); if is_dense { matrix.items() } else { 0 }];
    let mut graph = Graph { matrix, holders, seen: vec![0; matrix.items()], visits: 0, known };
    let degrees =
        Vec::from_iter((0..matrix.items() as u32).map(|item| graph.neighbours(item).len() as u32));
    let first = graph.grow(&degrees, None, true, context)?;
    // The end of one order is a good start for another.
    for is_thrifty in [true, false] {
        orders.push(graph.grow(&degrees, first.last().copied(), is_thrifty, context)?);
    }
    orders.insert(1, first);
    Ok(orders)
}

/// Items are neighbours if an option holds both. Each is its own.
struct Graph<'a> {
    matrix: &'a Matrix,
    holders: &'a [Vec<u32>],
    /// The last visit that met each item.
    seen: Vec<u64>,
    visits: u64,
    /// The neighbours that have been found, if those of all items take less than the options do.
    known: Vec<Vec<u32>>,
}

impl Graph<'_> {
    fn neighbours(&mut self, item: u32) -> Vec<u32> {
        if let Some(known) = self.known.get(item as usize).filter(|known| !known.is_empty()) {
            return known.clone();
        }
        self.visits += 1;
        let entries = self.holders[item as usize]
            .iter()
            .flat_map(|&option| self.matrix.usable(option as usize));
        let is_new =
            |other: &u32| replace(&mut self.seen[*other as usize], self.visits) != self.visits;
        let all =
            entries.map(|entry| entry.item).chain([item]).filter(is_new).take(self.matrix.items());
        let all = Vec::from_iter(all);
        self.known.get_mut(item as usize).into_iter().for_each(|known| known.clone_from(&all));
        all
    }

    /// Taking an item *opens* its neighbours. The next is the one that has been open longest, or if
    /// `is_thrifty` that among those that open the fewest others.
    fn grow(
        &mut self,
        degrees: &[u32],
        start: Option<u32>,
        is_thrifty: bool,
        context: &Context,
    ) -> Result<Vec<u32>> {
        let primary = self.matrix.primary_items();
        let (mut unopened, mut opened_at) = (degrees.to_vec(), vec![u32::MAX; degrees.len()]);
        let rank = |item: u32, unopened: &[u32], opened_at: &[u32]| {
            let [fresh, since] = [unopened, opened_at].map(|list| list[item as usize]);
            Reverse((if is_thrifty { [fresh, since] } else { [since, fresh] }, item))
        };
        let mut queue = BinaryHeap::from_iter(
            (0..primary as u32).map(|item| rank(item, &unopened, &opened_at)),
        );
        queue.extend(start.map(|start| Reverse(([0; 2], start))));
        let (mut order, mut is_taken, mut clock) = (Vec::new(), vec![false; primary], 0);
        let mut is_changed = vec![false; primary];
        // Ranks only fall, so an item's first turn is by its latest.
        while let Some(Reverse((_, item))) = queue.pop() {
            if replace(&mut is_taken[item as usize], true) {
                continue;
            }
            context.poll()?;
            order.push(item);
            let mut changed = Vec::new();
            for other in self.neighbours(item) {
                if opened_at[other as usize] == u32::MAX {
                    (opened_at[other as usize], clock) = (clock, clock + 1);
                    let near = self.neighbours(other);
                    near.iter().for_each(|&near| unopened[near as usize] -= 1);
                    let is_waiting = |&near: &u32| is_taken.get(near as usize) == Some(&false);
                    let is_new = |&near: &u32| !replace(&mut is_changed[near as usize], true);
                    changed.extend(near.into_iter().filter(is_waiting).filter(is_new));
                }
            }
            changed.iter().for_each(|&item| is_changed[item as usize] = false);
            queue.extend(changed.into_iter().map(|item| rank(item, &unopened, &opened_at)));
            if queue.len() > 2 * primary {
                // Outdated ranks would pile up to the square of the items.
                queue.retain(|&old @ Reverse((_, item))| old == rank(item, &unopened, &opened_at));
            }
        }
        Ok(order)
    }
}
