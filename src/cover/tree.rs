//! The upper levels of the search, as a tree of real choices.
//!
//! A node is the list of the options that were chosen where an item had several. Forced moves are
//! replayed and not stored, so a long run of them, such as a puzzle's clues, adds no depth.

use std::ops::ControlFlow;

use super::solver::{Solver, Visitor};
use crate::Result;
use crate::engine::{Context, Random, Work};

/// No split is deeper than this many choices.
pub(super) const DEEPEST_SPLIT: usize = 64;

/// What a node of so many choices takes in a list. The allocator adds up to as much as its handle.
pub(super) fn node_bytes(choices: usize) -> usize {
    2 * size_of::<Vec<u32>>() + (choices * size_of::<u32>()).max(8)
}

/// A solver that moves from node to node, and keeps what their paths share.
pub(crate) struct Cursor {
    solver: Box<dyn Solver>,
    /// Each choice on the way here, and the solver's depth just before it.
    trail: Vec<(u32, usize)>,
}

impl Cursor {
    pub(super) fn new(solver: Box<dyn Solver>) -> Self {
        Self { solver, trail: Vec::new() }
    }

    /// Goes to just after the last of `choices`.
    fn go_to(&mut self, choices: &[u32], context: &Context) -> Result<()> {
        let shared = self.trail.iter().zip(choices).take_while(|(a, b)| a.0 == **b).count();
        if shared == choices.len() {
            self.solver.keep(self.trail[..shared].last().map_or(0, |&(_, depth)| depth + 1));
        } else if let Some(&(_, depth)) = self.trail.get(shared) {
            self.solver.keep(depth);
        }
        self.trail.truncate(shared);
        for &option in &choices[shared..] {
            self.settle(&mut Vec::new(), context)?;
            self.trail.push((option, self.solver.depth()));
            self.solver.take(option as usize);
        }
        Ok(())
    }

    /// Makes forced moves up to a real choice or a dead end, and leaves its options in `options`.
    /// Returns the work of the nodes on the way, or `None` if they complete a cover.
    fn settle(&mut self, options: &mut Vec<u32>, context: &Context) -> Result<Option<Work>> {
        let mut work = Work::default();
        loop {
            context.poll()?;
            options.clear();
            let Some(lost) = self.solver.branch(options) else { return Ok(None) };
            work = Work { nodes: work.nodes + 1, pruned: work.pruned + u128::from(lost) };
            let [only] = options[..] else { return Ok(Some(work)) };
            self.solver.take(only as usize);
        }
    }

    /// Appends the children of a node, and returns the work between it and them. `None` if the
    /// node has a single cover and no more choices. `make_room` is first told the length that the
    /// list will have.
    pub(super) fn expand(
        &mut self,
        choices: &[u32],
        children: &mut Vec<Vec<u32>>,
        make_room: impl FnOnce(usize) -> Result<()>,
        context: &Context,
    ) -> Result<Option<Work>> {
        self.go_to(choices, context)?;
        let mut options = Vec::new();
        let work = self.settle(&mut options, context)?;
        make_room(children.len() + options.len())?;
        children.extend(options.into_iter().map(|option| [choices, &[option]].concat()));
        Ok(work)
    }

    /// Visits the covers below a node.
    pub(super) fn search(
        &mut self,
        choices: &[u32],
        context: &Context,
        visitor: &mut Visitor<'_>,
    ) -> Result<()> {
        self.go_to(choices, context)?;
        self.solver.search(context, visitor)
    }

    /// The [`Solver::remainder`] of a node.
    pub(super) fn remainder(
        &mut self,
        choices: &[u32],
        context: &Context,
    ) -> Result<Option<[Vec<usize>; 2]>> {
        self.go_to(choices, context).map(|()| self.solver.remainder())
    }

    /// About how many nodes the tree has, up to 2^100, from Knuth's random probes with a fixed seed. A
    /// matrix of great `size` gets fewer.
    pub(super) fn size(&mut self, size: usize, context: &Context) -> Result<f64> {
        const PROBES: u32 = 16;
        let (mut random, mut nodes, mut options) = (Random::new(0), 0.0, Vec::new());
        for _ in (0..PROBES).take(1 + (1 << 20) / size.max(1)) {
            let mut weight = 1.0 / f64::from(PROBES);
            self.go_to(&[], context)?;
            while let Some(work) =
                self.settle(&mut options, context)?.filter(|_| nodes < 2_f64.powi(100))
            {
                nodes += weight * work.nodes as f64;
                weight *= options.len() as f64;
                let Some(&option) = options.get(random.below(options.len() as u64) as usize) else {
                    break;
                };
                self.solver.take(option as usize);
            }
        }
        Ok(nodes)
    }

    /// The number of covers below a node.
    pub(super) fn count(&mut self, choices: &[u32], context: &Context) -> Result<u128> {
        let mut found = 0;
        self.search(choices, context, &mut |cover| {
            found += u128::from(cover.is_some());
            ControlFlow::Continue(())
        })?;
        Ok(found)
    }
}
