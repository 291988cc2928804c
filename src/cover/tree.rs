//! The upper levels of the search, as a tree of real choices.
//!
//! A node is the list of the options that were chosen where an item had several. Forced moves are
//! replayed and not stored, so a long run of them, such as a puzzle's clues, adds no depth.

use std::cell::{OnceCell, RefCell};
use std::ops::ControlFlow;

use super::solver::{Solver, Visitor};
use crate::engine::{Context, Expansion, Tree, Work};
use crate::{Error, Result};

/// No split is deeper than this many choices.
pub(super) const DEEPEST_SPLIT: usize = 64;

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
    /// node has a single cover and no more choices.
    pub(super) fn expand(
        &mut self,
        choices: &[u32],
        children: &mut Vec<Vec<u32>>,
        context: &Context,
    ) -> Result<Option<Work>> {
        self.go_to(choices, context)?;
        let mut options = Vec::new();
        let work = self.settle(&mut options, context)?;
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

/// The tree as the engine sees it. Nodes of `deepest` choices are its leaves.
pub(super) struct Choices<'a> {
    pub cursor: RefCell<&'a mut Cursor>,
    deepest: usize,
    context: &'a Context,
    /// Why the run stopped. From then on every node is a leaf, and what is built must be dropped.
    pub stop: OnceCell<Error>,
}

impl<'a> Choices<'a> {
    pub fn new(cursor: &'a mut Cursor, deepest: usize, context: &'a Context) -> Self {
        Self { cursor: RefCell::new(cursor), deepest, context, stop: OnceCell::new() }
    }
}

impl Tree for Choices<'_> {
    type Node = Vec<u32>;
    const MAX_UNITS: usize = 1 << 19;
    const MAX_EXPANDED: usize = 1 << 19;

    fn root(&self) -> Vec<u32> {
        Vec::new()
    }

    fn expand(&self, choices: &Vec<u32>, children: &mut Vec<Vec<u32>>) -> Expansion {
        if choices.len() >= self.deepest || self.stop.get().is_some() {
            return Expansion::Leaf;
        }
        match self.cursor.borrow_mut().expand(choices, children, self.context) {
            Err(error) => {
                self.stop.get_or_init(|| error);
                Expansion::Leaf
            }
            Ok(None) => Expansion::Leaf,
            // The frontier cannot count forced moves, so the work above it is measured apart.
            Ok(Some(_)) => Expansion::Branch { pruned: 0 },
        }
    }
}
