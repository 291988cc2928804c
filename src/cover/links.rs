//! Dancing links: Algorithms X and C of Knuth, The Art of Computer Programming, section 7.2.2.1.
//!
//! Each item has a doubly linked list of the options that can still cover it. A node that is taken
//! out of its list keeps its own links, so that it can be put back, last out first in. Backing up
//! follows a record of what was taken out, and undoes a run of levels without a choice in one go.

use std::ops::{ControlFlow, Range};

use super::Matrix;
use super::lists::{Hidden, Node, append};
use super::matrix::Entry;
use super::solver::{POLL_INTERVAL, Seen, Solver, Visitor};
use crate::Result;
use crate::engine::{Context, Work};

/// The effort of a node beside its links, and of taking out a link and putting it back.
const NODE_EFFORT: u64 = 20;
const LINK_EFFORT: u64 = 3;

/// A solver that is built once and then searches any number of times without allocating.
///
/// Options can be forced with [`Links::choose`], as the clues of a puzzle are. Searches then find
/// the covers that hold them all.
///
/// ```
/// use everyway::cover::{Links, Matrix};
/// use everyway::engine::Context;
///
/// // Four people in two pairs.
/// let mut matrix = Matrix::new(4, 0)?;
/// for pair in [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]] {
///     matrix.add_option(pair)?;
/// }
/// let (mut links, context) = (Links::new(&matrix), Context::default());
/// assert!(links.choose(0) && !links.choose(1));
/// assert_eq!(links.count(None, &context)?, 1);
/// links.reset();
/// assert_eq!(links.count(None, &context)?, 3);
/// # Ok::<(), everyway::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Links {
    nodes: Vec<Node>,
    /// For each node, its item and colour, and its option.
    entries: Vec<Entry>,
    option_of: Vec<u32>,
    /// The first node of each option, and the end of the last.
    starts: Vec<u32>,
    /// The options that each item has at first.
    lengths: Vec<u32>,
    /// The neighbours of each uncovered primary item, in a ring whose head is the last element.
    ring: Vec<[u32; 2]>,
    hidden: Hidden,
    /// For each item, whether the lists reflect its colour.
    is_painted: Vec<bool>,
    /// The items that left the ring or were painted, in that order.
    settled: Vec<u32>,
    /// For each item, the first node of a forced option that holds it, or 0.
    claim: Vec<u32>,
    /// The forced options, and during a search those that it chose.
    chosen: Vec<usize>,
    /// How many forced options were left out when the lists were linked, and so cannot be undone.
    /// `None` once one of them is released: the lists must then be linked afresh.
    built_in: Option<usize>,
    /// For each that was applied since, the moment before that.
    before_forced: Vec<Mark>,
    /// For each level of the search that has another option: its node, the number of options chosen
    /// before it, and the moment to try it at.
    untried: Vec<(u32, usize, Mark)>,
    /// The effort of choosing items.
    scanned: u64,
}

/// A moment to come back to, as the lengths of the fields of those names.
#[derive(Clone, Copy, Debug)]
struct Mark {
    hidden: usize,
    settled: usize,
}

impl Links {
    /// A solver of `matrix`, with nothing forced. Its memory is linear in the matrix.
    ///
    /// # Panics
    /// If an item has a [multiplicity](Matrix::set_multiplicity). A [`Search`](super::Search) takes those.
    pub fn new(matrix: &Matrix) -> Self {
        assert!(!matrix.has_multiplicities(), "Links cover each primary item once; use a Search");
        let (items, primary) = (matrix.items() as u32, matrix.primary_items() as u32);
        let unlinked = |item, next| Node { up: 0, down: 0, item, next };
        // Vectors that grew would take more than `Links::bytes` says.
        let most = matrix.items() + matrix.entries();
        let (mut nodes, mut entries) = (Vec::with_capacity(most), Vec::with_capacity(most));
        let (mut option_of, mut lengths) = (Vec::with_capacity(most), vec![0; items as usize]);
        let mut starts = Vec::with_capacity(matrix.options() + 1);
        nodes.resize(items as usize, unlinked(0, 0));
        entries.extend((0..items).map(|item| Entry { item, colour: None }));
        option_of.resize(nodes.len(), 0);
        starts.push(items);
        for option in 0..matrix.options() {
            let (first, held) = (nodes.len() as u32, matrix.usable(option));
            let end = first + held.len() as u32;
            for (node, &Entry { item, .. }) in (first..).zip(held) {
                lengths[item as usize] += 1;
                nodes.push(unlinked(item, if node + 1 == end { first } else { node + 1 }));
            }
            entries.extend(held);
            option_of.resize(nodes.len(), option as u32);
            starts.push(end);
        }
        let deepest = matrix.deepest();
        Self {
            hidden: Hidden::new(nodes.len()),
            lengths,
            nodes,
            entries,
            option_of,
            starts,
            ring: vec![[0; 2]; primary as usize + 1],
            is_painted: vec![false; matrix.items()],
            settled: Vec::with_capacity(matrix.items()),
            claim: vec![0; matrix.items()],
            chosen: Vec::with_capacity(deepest),
            built_in: None,
            before_forced: Vec::with_capacity(deepest),
            untried: Vec::with_capacity(deepest),
            scanned: 0,
        }
    }

    /// The most memory that a solver of `matrix` takes.
    pub(super) fn bytes(matrix: &Matrix) -> u64 {
        let node = size_of::<Node>() + size_of::<Entry>() + 2 * size_of::<u32>();
        let item = 5 * size_of::<u32>() + size_of::<bool>();
        let level = size_of::<usize>() + size_of::<Mark>() + size_of::<(u32, usize, Mark)>();
        let parts = [
            (matrix.items() + matrix.entries(), node),
            (matrix.items() + 1, item),
            (matrix.options() + 1, size_of::<u32>()),
            (matrix.deepest(), level),
        ];
        parts.iter().map(|&(count, size)| count as u64 * size as u64).sum()
    }

    /// Forces `option` into every cover. Returns false, and changes nothing, if it clashes with a
    /// forced option, is forced already or has no primary item.
    ///
    /// # Panics
    /// If the matrix has no such option.
    #[inline]
    pub fn choose(&mut self, option: usize) -> bool {
        let nodes = self.nodes_of(option);
        let entries = &self.entries[nodes.start as usize..nodes.end as usize];
        if !self.fits(entries) {
            return false;
        }
        for (node, entry) in nodes.zip(entries) {
            let claim = &mut self.claim[entry.item as usize];
            if *claim == 0 {
                *claim = node;
            }
        }
        self.chosen.push(option);
        true
    }

    /// The forced options, in the order in which they were chosen.
    pub fn forced(&self) -> &[usize] {
        &self.chosen
    }

    /// Releases all but the first `kept` forced options.
    pub fn retract(&mut self, kept: usize) {
        if self.built_in.is_some_and(|built_in| kept < built_in) {
            self.built_in = None;
        }
        if kept == 0 && self.applied() == 0 && self.are_many(self.chosen.len()) {
            self.claim.fill(0);
            self.chosen.clear();
        }
        while self.chosen.len() > kept
            && let Some(option) = self.chosen.pop()
        {
            let nodes = self.nodes_of(option);
            if self.applied() > self.chosen.len() {
                let before = self.before_forced.pop().expect("it is not built in");
                self.undo(before);
            }
            for node in nodes {
                let claim = &mut self.claim[self.entries[node as usize].item as usize];
                if *claim == node {
                    *claim = 0;
                }
            }
        }
    }

    /// Releases all forced options.
    pub fn reset(&mut self) {
        self.retract(0);
    }

    /// The number of covers that hold the forced options, or `limit` if that is less.
    ///
    /// # Errors
    /// What [`Context::poll`] returns. The solver can still be used.
    pub fn count(&mut self, limit: Option<u64>, context: &Context) -> Result<u64> {
        let (limit, mut found) = (limit.unwrap_or(u64::MAX), 0);
        if limit > 0 {
            self.visit(context, |_| {
                found += 1;
                if found < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
        }
        Ok(found)
    }

    /// Shows `visitor` each cover that holds the forced options, until it breaks, and returns the
    /// value with which it did. A cover lists the forced options first.
    ///
    /// # Errors
    /// What [`Context::poll`] returns. The solver can still be used.
    pub fn visit<B>(
        &mut self,
        context: &Context,
        mut visitor: impl FnMut(&[usize]) -> ControlFlow<B>,
    ) -> Result<Option<B>> {
        self.walk(context, |seen| match seen {
            Seen::Cover(cover) => visitor(cover),
            Seen::Poll(_) => ControlFlow::Continue(()),
        })
    }

    /// The first `limit` covers. `None` if finding them takes more than about so many `nodes`.
    pub(crate) fn first_within(
        &mut self,
        limit: usize,
        nodes: u64,
        context: &Context,
    ) -> Result<Option<Vec<Vec<usize>>>> {
        let (mut found, mut polls) = (Vec::new(), 0);
        self.walk(context, |seen| {
            match seen {
                Seen::Cover(cover) => found.push(cover.to_vec()),
                Seen::Poll(_) => polls += 1,
            }
            if found.len() < limit && polls <= nodes / POLL_INTERVAL {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        Ok((polls <= nodes / POLL_INTERVAL).then_some(found))
    }

    /// As [`Self::visit`], but `visitor` is also shown each poll.
    fn walk<B>(
        &mut self,
        context: &Context,
        mut visitor: impl FnMut(Seen) -> ControlFlow<B>,
    ) -> Result<Option<B>> {
        self.apply_forced();
        let (mut nodes, mut pruned) = (0_u64, 0_u128);
        let (forced, start) = (self.chosen.len(), self.mark());
        let end = loop {
            nodes += 1;
            if nodes.is_multiple_of(POLL_INTERVAL) {
                if let Err(error) = context.poll() {
                    break Err(error);
                }
                if let ControlFlow::Break(value) = visitor(Seen::Poll(self.effort())) {
                    break Ok(Some(value));
                }
            }
            if let Some(item) = self.branching_item() {
                pruned += u128::from(self.lost(item));
                let first = self.nodes[item as usize].down;
                if first != item {
                    self.cover(item);
                    self.enter(first);
                    continue;
                }
            } else if let ControlFlow::Break(value) = visitor(Seen::Cover(&self.chosen)) {
                break Ok(Some(value));
            }
            let Some((node, depth, mark)) = self.untried.pop() else { break Ok(None) };
            self.chosen.truncate(depth);
            self.undo(mark);
            self.enter(node);
        };
        self.untried.clear();
        self.chosen.truncate(forced);
        self.undo(start);
        context.record(Work { nodes: nodes.into(), pruned });
        end
    }

    #[inline]
    fn lost(&self, item: u32) -> u32 {
        self.lengths[item as usize] - self.nodes[item as usize].item
    }

    #[inline]
    fn nodes_of(&self, option: usize) -> Range<u32> {
        self.starts[option]..self.starts[option + 1]
    }

    /// Whether an option with these entries can join the forced ones.
    #[inline]
    fn fits(&self, entries: &[Entry]) -> bool {
        let agrees = |entry: &Entry| match self.claim[entry.item as usize] {
            0 => true,
            holder => entry.agrees_with(self.entries[holder as usize]),
        };
        let claims = entries.iter().fold(0, |any, entry| any | self.claim[entry.item as usize]);
        // Only secondary items can be shared.
        let has_secondary = self.claim.len() >= self.ring.len();
        !entries.is_empty() && (claims == 0 || has_secondary && entries.iter().all(agrees))
    }

    /// Whether starting afresh is quicker than dealing with so many options one by one.
    fn are_many(&self, options: usize) -> bool {
        options >= 2 && options >= self.claim.len() / 32
    }

    /// Links the items and options that the forced options leave, and no others.
    fn link(&mut self) {
        self.is_painted.fill(false);
        self.hidden.length = 0;
        self.settled.clear();
        self.before_forced.clear();
        for (head, node) in (0..).zip(&mut self.nodes[..self.claim.len()]) {
            *node = Node { up: head, down: head, item: 0, next: head };
        }
        let (head, mut last) = (self.ring.len() - 1, self.ring.len() - 1);
        for (item, &claim) in self.claim[..head].iter().enumerate() {
            // A claimed item is linked too, and then overwritten by the next.
            (self.ring[last][1], self.ring[item][0]) = (item as u32, last as u32);
            last = if claim == 0 { item } else { last };
        }
        (self.ring[last][1], self.ring[head][0]) = (head as u32, last as u32);
        for bounds in self.starts.windows(2) {
            let entries = &self.entries[bounds[0] as usize..bounds[1] as usize];
            // The first item is primary, so a claim on it settles the matter.
            let is_open = entries.first().is_some_and(|first| self.claim[first.item as usize] == 0);
            if is_open && self.fits(entries) {
                for (node, entry) in (bounds[0]..bounds[1]).zip(entries) {
                    append(&mut self.nodes, entry.item, node);
                }
            }
        }
        self.built_in = Some(self.chosen.len());
    }

    /// How many forced options the lists reflect. The rest wait for a search, so that a clash
    /// among clues costs no unlinking.
    fn applied(&self) -> usize {
        self.built_in.map_or(0, |built_in| built_in + self.before_forced.len())
    }

    fn apply_forced(&mut self) {
        if self.built_in.is_none() || self.are_many(self.chosen.len() - self.applied()) {
            self.link();
        }
        while let Some(&option) = self.chosen.get(self.applied()) {
            self.before_forced.push(self.mark());
            // The first node is primary, and covering it takes the others out of their lists.
            self.nodes_of(option).for_each(|node| self.commit(node));
        }
    }

    /// The first uncovered primary item with at most one option, or else the first with the fewest.
    #[inline(always)]
    fn branching_item(&mut self) -> Option<u32> {
        let head = self.ring.len() as u32 - 1;
        let (mut best, mut fewest, mut scanned) = (None, u32::MAX, NODE_EFFORT);
        let mut item = self.ring[head as usize][1];
        while item != head && fewest > 1 {
            let length = self.nodes[item as usize].item;
            if length < fewest {
                (best, fewest) = (Some(item), length);
            }
            // They are fewer than the items.
            (item, scanned) = (self.ring[item as usize][1], scanned.wrapping_add(1));
        }
        self.scanned += scanned;
        best
    }

    /// Chooses the option of `node`, whose own item is covered already.
    #[inline(always)]
    fn enter(&mut self, node: u32) {
        let Node { down, item, next: mut other, .. } = self.nodes[node as usize];
        if down != item {
            self.untried.push((down, self.chosen.len(), self.mark()));
        }
        // Going round from `node`, and not skipping it, keeps the loop predictable.
        while other != node {
            self.commit(other);
            other = self.nodes[other as usize].next;
        }
        self.chosen.push(self.option_of[node as usize] as usize);
    }

    /// Hides the options that clash with `node` at its item.
    #[inline(always)]
    fn commit(&mut self, node: u32) {
        let Entry { item, colour } = self.entries[node as usize];
        if colour.is_none() {
            self.cover(item);
        } else if !std::mem::replace(&mut self.is_painted[item as usize], true) {
            self.settled.push(item);
            let clashes = |other| self.entries[other as usize].colour != colour;
            self.hidden.hide(&mut self.nodes, item, clashes);
        }
    }

    #[inline(always)]
    fn cover(&mut self, item: u32) {
        if (item as usize) < self.ring.len() - 1 {
            let [left, right] = self.ring[item as usize];
            self.ring[left as usize][1] = right;
            self.ring[right as usize][0] = left;
            self.settled.push(item);
        }
        self.hidden.hide(&mut self.nodes, item, |_| true);
    }

    #[inline(always)]
    fn mark(&self) -> Mark {
        Mark { hidden: self.hidden.length, settled: self.settled.len() }
    }

    /// Makes the lists and the ring what they were at `mark`.
    #[inline(always)]
    fn undo(&mut self, mark: Mark) {
        self.hidden.restore(&mut self.nodes, mark.hidden);
        let ring = &mut self.ring[..];
        for &item in self.settled[mark.settled..].iter().rev() {
            if (item as usize) < ring.len() - 1 {
                let [left, right] = ring[item as usize];
                (ring[left as usize][1], ring[right as usize][0]) = (item, item);
            } else {
                self.is_painted[item as usize] = false;
            }
        }
        self.settled.truncate(mark.settled);
    }
}

impl Solver for Links {
    fn depth(&self) -> usize {
        self.chosen.len()
    }

    fn take(&mut self, option: usize) {
        // Applied one at a time, options are never built in, so backing up stays cheap.
        self.apply_forced();
        assert!(self.choose(option), "the option came from a branch");
    }

    fn keep(&mut self, kept: usize) {
        self.retract(kept);
    }

    fn branch(&mut self, options: &mut Vec<u32>) -> Option<u64> {
        self.apply_forced();
        let item = self.branching_item()?;
        let mut node = self.nodes[item as usize].down;
        while node != item {
            options.push(self.option_of[node as usize]);
            node = self.nodes[node as usize].down;
        }
        Some(self.lost(item).into())
    }

    fn search(&mut self, context: &Context, visitor: &mut Visitor<'_>) -> Result<()> {
        self.walk(context, visitor).map(drop)
    }

    fn effort(&self) -> u64 {
        self.scanned + LINK_EFFORT * self.hidden.ever
    }
}
