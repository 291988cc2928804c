//! The search where items have multiplicities, after Knuth's Algorithm M.
//!
//! It branches on the first option that an item gets from here on, and so rules out the item's earlier
//! ones. An item that has enough may also get no more, which is the choice numbered as one past the last
//! option. It takes the first item with at most one such branch, or else the first with the fewest.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Matrix;
use super::solver::{POLL_INTERVAL, Seen, Solver, Visitor};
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
    effort: u64,
}

/// The choices at one node that are yet to be tried. A list of them for every node on a path would take
/// the options times the depth.
#[derive(Clone, Copy)]
struct Branches {
    item: u32,
    /// How many of the item's options have been passed.
    passed: u32,
    count: u32,
}

impl Bounded {
    /// The most memory that a solver of `matrix` takes, with its own copy of that.
    pub fn bytes(matrix: &Matrix) -> u64 {
        let level = size_of::<(u32, usize)>() + size_of::<usize>() + size_of::<(Branches, usize)>();
        let levels = matrix.primary_items() + matrix.deepest();
        let options = matrix.options() * (size_of::<bool>() + size_of::<u32>());
        let own = levels * level + options + matrix.items() * 2 * size_of::<u32>();
        matrix.bytes() + matrix.holders_bytes() + own as u64
    }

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
            effort: 0,
            holders,
            matrix,
        }
    }

    /// Rules out those of an item's options that pass a test.
    fn rule_out(&mut self, item: u32, test: impl Fn(&Matrix, u32) -> bool) {
        self.effort += 10 + self.holders[item as usize].len() as u64 / 2;
        for &option in &self.holders[item as usize] {
            if self.is_left[option as usize] && test(&self.matrix, option) {
                self.is_left[option as usize] = false;
                self.matrix
                    .usable(option as usize)
                    .iter()
                    .for_each(|entry| self.left[entry.item as usize] -= 1);
                self.gone.push(option);
                self.effort += 6 + 2 * self.matrix.usable(option as usize).len() as u64;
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

    /// The choices at this node, and how many options its item has lost. `None` if it is a cover.
    fn branches(&mut self) -> Option<(Branches, u64)> {
        let mut best = None::<(u32, u32)>;
        for item in 0..self.matrix.primary_items() as u32 {
            self.effort += 1;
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
        let (count, item) = best?;
        let lost = (self.holders[item as usize].len() as u64).saturating_sub(count.into());
        Some((Branches { item, passed: 0, count }, lost))
    }

    /// Takes the next of the choices at this node, of which there must be one.
    fn next_choice(&self, branches: &mut Branches, is_reversed: bool) -> u32 {
        let holders = &self.holders[branches.item as usize];
        branches.count -= 1;
        while (branches.passed as usize) < holders.len() {
            let at = branches.passed as usize;
            let option = holders[if is_reversed { holders.len() - 1 - at } else { at }];
            branches.passed += 1;
            if self.is_left[option as usize] {
                return option;
            }
        }
        self.matrix.options() as u32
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
        let (mut branches, lost) = self.branches()?;
        choices.extend((0..branches.count).map(|_| self.next_choice(&mut branches, false)));
        self.item = branches.item;
        Some(lost)
    }

    fn search(&mut self, context: &Context, visitor: &mut Visitor<'_>) -> Result<()> {
        let (first, is_reversed, mut work) =
            (self.depth(), context.is_second_route(), Work::default());
        // For each node on the path that has a choice left: those, and its depth.
        let mut untried = Vec::new();
        let ended = loop {
            work.nodes += 1;
            let mut flow = ControlFlow::Continue(());
            if work.nodes.is_multiple_of(POLL_INTERVAL.into()) {
                if let Err(error) = context.poll() {
                    break Err(error);
                }
                flow = visitor(Seen::Poll(self.effort));
            }
            match self.branches() {
                Some((branches, lost)) => {
                    work.pruned += u128::from(lost);
                    untried.extend((branches.count > 0).then_some((branches, self.depth())));
                }
                None if flow.is_continue() => flow = visitor(Seen::Cover(&self.cover)),
                None => {}
            }
            let Some((mut branches, depth)) = untried.pop().filter(|_| flow.is_continue()) else {
                break Ok(());
            };
            self.keep(depth);
            let choice = self.next_choice(&mut branches, is_reversed);
            untried.extend((branches.count > 0).then_some((branches, depth)));
            self.item = branches.item;
            self.choose(choice, is_reversed);
        };
        self.keep(first);
        context.record(work);
        ended
    }

    fn effort(&self) -> u64 {
        self.effort
    }

    fn remainder(&self) -> Option<[Vec<usize>; 2]> {
        Some([
            self.cover.clone(),
            (0..self.is_left.len()).filter(|&option| self.is_left[option]).collect(),
        ])
    }
}
