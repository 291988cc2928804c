//! The search where items have multiplicities, after Knuth's Algorithm M.
//!
//! It branches on the first option that an item gets from here on, and so rules out the item's earlier
//! ones. An item that has enough may also get no more, which is the choice numbered as one past the last
//! option. It takes the first item with at most one such branch, or else the first with the fewest.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Matrix;
use super::solver::{POLL_INTERVAL, Solver, Visitor};
use crate::Result;
use crate::engine::{Context, Work};

/// One thread's partial cover.
pub(super) struct Bounded {
    matrix: Arc<Matrix>,
    holders: Vec<Vec<u32>>,
    is_left: Vec<bool>,
    /// For each item, the options that it has left, and how often it is covered.
    left: Vec<u32>,
    covered: Vec<u32>,
    /// The options that are no longer left, in that order.
    gone: Vec<u32>,
    /// Each choice, and the length of `gone` before it.
    choices: Vec<(u32, usize)>,
    cover: Vec<usize>,
    /// The item of the last branch.
    item: u32,
}

impl Bounded {
    pub fn new(matrix: Arc<Matrix>) -> Self {
        let holders = matrix.holders();
        Self {
            is_left: (0..matrix.options())
                .map(|option| !matrix.usable(option).is_empty())
                .collect(),
            left: holders.iter().map(|options| options.len() as u32).collect(),
            covered: vec![0; matrix.items()],
            gone: Vec::new(),
            choices: Vec::new(),
            cover: Vec::new(),
            item: 0,
            holders,
            matrix,
        }
    }

    /// Rules out those of an item's options that pass a test.
    fn rule_out(&mut self, item: u32, test: impl Fn(&Matrix, u32) -> bool) {
        for &option in &self.holders[item as usize] {
            if self.is_left[option as usize] && test(&self.matrix, option) {
                self.is_left[option as usize] = false;
                self.matrix
                    .usable(option as usize)
                    .iter()
                    .for_each(|entry| self.left[entry.item as usize] -= 1);
                self.gone.push(option);
            }
        }
    }

    /// With `is_reversed`, the item's options are in the opposite order.
    fn choose(&mut self, choice: u32, is_reversed: bool) {
        self.choices.push((choice, self.gone.len()));
        let is_option = (choice as usize) < self.matrix.options();
        self.rule_out(self.item, |_, option| {
            !is_option || option == choice || (option < choice) != is_reversed
        });
        if !is_option {
            return;
        }
        self.cover.push(choice as usize);
        for at in 0..self.matrix.usable(choice as usize).len() {
            let entry = self.matrix.usable(choice as usize)[at];
            self.covered[entry.item as usize] += 1;
            if self.covered[entry.item as usize] == self.matrix.bounds(entry.item)[1] {
                let agrees = |matrix: &Matrix, other: u32| {
                    entry.colour.is_some() && matrix.usable(other as usize).contains(&entry)
                };
                self.rule_out(entry.item, |matrix, other| !agrees(matrix, other));
            }
        }
    }

    fn branches(&mut self, choices: &mut Vec<u32>, is_reversed: bool) -> Option<u64> {
        let mut best = None::<(u32, u32)>;
        for item in 0..self.matrix.primary_items() as u32 {
            let (left, wanted) = (
                self.left[item as usize],
                self.matrix.bounds(item)[0].saturating_sub(self.covered[item as usize]),
            );
            let branches = (left + 1).saturating_sub(wanted);
            if (left, wanted) != (0, 0) && best.is_none_or(|best| branches < best.0) {
                best = Some((branches, item));
                if branches <= 1 {
                    break;
                }
            }
        }
        let (branches, item) = best?;
        let (holders, first) = (&self.holders[item as usize], choices.len());
        choices.extend(holders.iter().filter(|&&option| self.is_left[option as usize]));
        if is_reversed {
            choices[first..].reverse();
        }
        choices.push(self.matrix.options() as u32);
        choices.truncate(first + branches as usize);
        self.item = item;
        Some((holders.len() as u64).saturating_sub(branches.into()))
    }
}

impl Solver for Bounded {
    fn depth(&self) -> usize {
        self.choices.len()
    }

    /// The choice must be of the last [`Solver::branch`].
    fn take(&mut self, choice: usize) {
        self.choose(choice as u32, false);
    }

    fn keep(&mut self, kept: usize) {
        for (choice, gone) in self.choices.drain(kept..).rev() {
            for option in self.gone.drain(gone..) {
                self.is_left[option as usize] = true;
                self.matrix
                    .usable(option as usize)
                    .iter()
                    .for_each(|entry| self.left[entry.item as usize] += 1);
            }
            if (choice as usize) < self.matrix.options() {
                self.matrix
                    .usable(choice as usize)
                    .iter()
                    .for_each(|entry| self.covered[entry.item as usize] -= 1);
                self.cover.pop();
            }
        }
    }

    fn branch(&mut self, choices: &mut Vec<u32>) -> Option<u64> {
        self.branches(choices, false)
    }

    fn search(&mut self, context: &Context, visitor: &mut Visitor<'_>) -> Result<()> {
        let (first, is_reversed, mut work) =
            (self.depth(), context.is_second_route(), Work::default());
        // Each choice that is yet to be tried, with its item and its depth.
        let (mut untried, mut choices) = (Vec::new(), Vec::new());
        let ended = loop {
            work.nodes += 1;
            let mut flow = ControlFlow::Continue(());
            if work.nodes.is_multiple_of(POLL_INTERVAL.into()) {
                if let Err(error) = context.poll() {
                    break Err(error);
                }
                flow = visitor(None);
            }
            match self.branches(&mut choices, is_reversed) {
                Some(lost) => work.pruned += u128::from(lost),
                None if flow.is_continue() => flow = visitor(Some(&self.cover)),
                None => {}
            }
            untried.extend(choices.drain(..).rev().map(|choice| (choice, self.item, self.depth())));
            let Some((choice, item, depth)) = untried.pop().filter(|_| flow.is_continue()) else {
                break Ok(());
            };
            self.keep(depth);
            self.item = item;
            self.choose(choice, is_reversed);
        };
        self.keep(first);
        context.record(work);
        ended
    }

    fn remainder(&self) -> Option<[Vec<usize>; 2]> {
        Some([
            self.cover.clone(),
            (0..self.is_left.len()).filter(|&option| self.is_left[option]).collect(),
        ])
    }
}
