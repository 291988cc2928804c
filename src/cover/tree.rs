//! The upper levels of the search, as a tree of real choices.
//!
//! A node is the list of the options that were chosen where an item had several. Forced moves are
//! replayed and not stored, so a long run of them, such as a puzzle's clues, adds no depth.

use super::solver::{Solver, Visitor};
use crate::Result;
use crate::engine::{Context, Random, Work};

/// No split is deeper than this many choices.
pub(super) const DEEPEST_SPLIT: usize = 64;

/// No probe goes on below a node that stands for more than this.
const ENDLESS: f64 = 1e30;

/// The most effort of a subtree that a probe searches.
const TAIL_EFFORT: u64 = 20_000;

/// The effort of meeting a node outside a search, beside the solver's own.
const SETTLING: u64 = 60;

/// What a node of so many choices takes in a list. The allocator adds up to as much as its handle.
pub(super) fn node_bytes(choices: usize) -> usize {
    2 * size_of::<Vec<u32>>() + (choices * size_of::<u32>()).max(8)
}

/// A solver that moves from node to node, and keeps what their paths share.
pub(crate) struct Cursor {
    solver: Box<dyn Solver>,
    /// Each choice on the way here, and the solver's depth just before it.
    trail: Vec<(u32, usize)>,
    /// The nodes that it has met one at a time.
    settled: u64,
}

impl Cursor {
    pub(super) fn new(solver: Box<dyn Solver>) -> Self {
        Self { solver, trail: Vec::new(), settled: 0 }
    }

    /// That of all its moves.
    pub(super) fn effort(&self) -> u64 {
        self.solver.effort() + SETTLING * self.settled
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
            self.settled += 1;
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

    /// The number of covers below a node, unless that takes more than the effort `most`. And the effort.
    pub(super) fn count_within(
        &mut self,
        choices: &[u32],
        most: u64,
        context: &Context,
    ) -> Result<(Option<u64>, u64)> {
        self.go_to(choices, context)?;
        let before = self.solver.effort();
        let covers = self.solver.count(context, &mut |effort| effort - before <= most)?;
        let effort = self.solver.effort() - before;
        Ok(((effort <= most).then_some(covers), effort))
    }

    /// The [`Solver::remainder`] of a node.
    pub(super) fn remainder(
        &mut self,
        choices: &[u32],
        context: &Context,
    ) -> Result<Option<[Vec<usize>; 2]>> {
        self.go_to(choices, context).map(|()| self.solver.remainder())
    }

    /// Goes down a random path, until it ends or stands for an endless tree. `visit` is told of each real choice
    /// and the end: the nodes of the tree that it stands for, and the work since the last.
    fn descend(
        &mut self,
        random: &mut Random,
        context: &Context,
        mut visit: impl FnMut(&Self, f64, Option<Work>),
    ) -> Result<()> {
        self.go_to(&[], context)?;
        let (mut weight, mut options) = (1.0, Vec::new());
        while weight < ENDLESS {
            let work = self.settle(&mut options, context)?;
            visit(self, weight, work);
            if options.is_empty() {
                break;
            }
            weight *= options.len() as f64;
            let option = options[random.below(options.len() as u64) as usize];
            self.trail.push((option, self.solver.depth()));
            self.solver.take(option as usize);
        }
        Ok(())
    }

    /// About how many nodes the tree has, by Knuth's random probes with a fixed seed. It is the same for every method.
    pub(super) fn nodes(&mut self, probes: u32, context: &Context) -> Result<f64> {
        let (mut random, mut nodes) = (Random::new(0), 0.0);
        for _ in 0..probes {
            self.descend(&mut random, context, |_, weight, work| {
                nodes += weight * work.map_or(1.0, |work| work.nodes as f64);
            })?;
        }
        Ok(nodes / f64::from(probes))
    }

    /// A guess at the effort of the whole search, and the effort that the guess took. It is a probe whose last small
    /// subtree is searched, since that is faster than moves one at a time.
    pub(super) fn probe(&mut self, random: &mut Random, context: &Context) -> Result<(f64, f64)> {
        let (began, spent) = (self.solver.effort(), self.effort());
        // For each node of the path: its weight, and the effort on reaching its choice.
        let mut path = Vec::new();
        self.descend(random, context, |cursor, weight, _| {
            path.push((weight, cursor.solver.effort()));
        })?;
        let choices = Vec::from_iter(self.trail.iter().map(|&(option, _)| option));
        let (mut levels, mut tail) = (path.len(), 0.0);
        while levels > 0 && path[levels - 1].0 < ENDLESS / 1e9 {
            let (Some(_), effort) =
                self.count_within(&choices[..levels - 1], TAIL_EFFORT, context)?
            else {
                break;
            };
            levels -= 1;
            tail = path[levels].0 * effort as f64;
        }
        let befores = [began].into_iter().chain(path.iter().map(|&(_, effort)| effort));
        let above = path[..levels]
            .iter()
            .zip(befores)
            .map(|(&(weight, effort), before)| weight * (effort - before) as f64);
        Ok((tail + above.sum::<f64>(), (self.effort() - spent + 500) as f64))
    }

    /// The number of covers below a node. `hear` is told of all its effort, some at a time, and may fail.
    pub(super) fn count(
        &mut self,
        choices: &[u32],
        context: &Context,
        hear: &dyn Fn(u64) -> Result<()>,
    ) -> Result<u128> {
        let before = self.effort();
        self.go_to(choices, context)?;
        hear(self.effort() - before)?;
        let (mut told, mut heard) = (self.solver.effort(), Ok(()));
        let covers = self.solver.count(context, &mut |effort| {
            if effort - told > 1 << 20 {
                heard = hear(effort - std::mem::replace(&mut told, effort));
            }
            heard.is_ok()
        })?;
        heard.and_then(|()| hear(self.solver.effort() - told)).map(|()| covers.into())
    }
}
