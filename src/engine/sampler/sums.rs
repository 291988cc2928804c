//! From a rank to its solution: through the pieces of a problem, and then down a tree.

use std::borrow::Borrow;
use std::sync::Mutex;

use super::draw::Sampler;
use super::ranks::{Hit, locate, lost};
use crate::engine::erased::read_back;
use crate::engine::ledger::{Finished, Ledger};
use crate::engine::{Context, Problem, Runner, Subtrees, Team, TreeSearch, hold};
use crate::{BigUint, Error, Result};

/// Takes every piece, and keeps the sums of those that are not zero.
struct Sums {
    pieces: u64,
    found: Mutex<Vec<(u64, String)>>,
}

impl Ledger for Sums {
    fn len(&self) -> u64 {
        self.pieces
    }

    fn piece(&self, position: u64) -> u64 {
        position
    }

    fn save(&self, Finished { piece, tally, .. }: Finished<String>) {
        hold(&self.found).extend((tally != "0").then_some((piece, tally)));
    }
}

impl<'a, T: 'a> Sampler<'a, T> {
    /// Counts a problem. `take` then gives the solutions of the ranks that fall in some of its pieces, in their
    /// order. Each has about so many `bytes`.
    pub(crate) fn of_pieces<P: Problem<Tally = u128>>(
        problem: impl Borrow<P> + 'a,
        bytes: usize,
        runner: &Runner,
        take: impl Fn(&P, &[Hit<u64>], &Team) -> Result<Vec<T>> + 'a,
    ) -> Result<Self> {
        let sums = Sums { pieces: problem.borrow().plan().pieces, found: Mutex::default() };
        let total = runner.sum(problem.borrow(), &sums)?.answer;
        let sums = std::mem::take(&mut *hold(&sums.found)).into_iter();
        let sums = sums.map(|(piece, sum)| Ok((piece, read_back::<u128>(&sum)?)));
        let mut sums = sums.collect::<Result<Vec<_>>>()?;
        sums.sort_unstable();
        Ok(Self::new(total.into(), bytes, move |ranks: &[BigUint], runner| {
            let ranks = ranks.iter().map(|rank| u128::try_from(rank).map_err(|_| Error::Overflow));
            let hits = locate(&ranks.collect::<Result<Vec<_>>>()?, sums.iter().copied().map(Ok))?;
            Ok(runner.in_stages(|team| take(problem.borrow(), &hits, team))?.answer)
        }))
    }
}

impl<'a, T: Send + 'a> Sampler<'a, T> {
    /// Counts a tree. `at_leaf` adds the solutions of some ranks of a leaf, which has as many as it counts.
    pub(crate) fn of_tree<S: Subtrees<Tally = u128>>(
        search: impl Borrow<TreeSearch<S>> + 'a,
        bytes: usize,
        runner: &Runner,
        at_leaf: impl Fn(&S, Hit<S::Node>, &mut S::Scratch, &Context) -> Result<Vec<T>> + Sync + 'a,
    ) -> Result<Self> {
        Self::of_pieces(search, bytes, runner, move |search: &TreeSearch<S>, hits, team| {
            let (tree, frontier) = search.tree_and_frontier();
            let _tables = team.reserve(search.shared_bytes() as usize)?;
            let found =
                team.map(hits.len(), 1.0, |at, scratch: &mut Option<S::Scratch>, context| {
                    let scratch = scratch.get_or_insert_with(|| tree.scratch());
                    let Hit { part: piece, ref ranks } = hits[at];
                    let units =
                        (0..frontier.units(piece)).filter_map(|unit| frontier.node(piece, unit));
                    let mut pending =
                        among(tree, units.cloned().collect(), ranks, scratch, context)?;
                    let mut found = Vec::new();
                    while let Some(hit) = pending.pop() {
                        context.poll()?;
                        let mut children = Vec::new();
                        match tree.expand(&hit.part, &mut children, scratch, context)? {
                            None => found.extend(at_leaf(tree, hit, scratch, context)?),
                            Some(_) => {
                                pending.extend(among(tree, children, &hit.ranks, scratch, context)?)
                            }
                        }
                    }
                    Ok(found)
                })?;
            Ok(found.into_iter().flatten().collect())
        })
    }
}

/// Those of some siblings that the ranks fall in, from the last to the first. The last sibling has all that the
/// others leave, and so need not be counted.
fn among<S: Subtrees<Tally = u128>>(
    tree: &S,
    siblings: Vec<S::Node>,
    ranks: &[u128],
    scratch: &mut S::Scratch,
    context: &Context,
) -> Result<Vec<Hit<S::Node>>> {
    let (last, beyond) =
        (siblings.len().checked_sub(1).ok_or_else(lost)?, ranks[ranks.len() - 1] + 1);
    let weighed = siblings.into_iter().enumerate().map(|(at, node)| {
        let weight = if at == last { beyond } else { tree.count(&node, scratch, context)? };
        Ok((node, weight))
    });
    let mut hits = locate(ranks, weighed)?;
    hits.reverse();
    Ok(hits)
}

impl<'a, N: Clone + Send + 'a> Sampler<'a, N> {
    /// Counts a tree, to draw its leaves.
    pub(crate) fn of_leaves<S: Subtrees<Tally = u128, Node = N>>(
        search: impl Borrow<TreeSearch<S>> + 'a,
        runner: &Runner,
    ) -> Result<Self> {
        Self::of_tree(search, size_of::<N>(), runner, |_: &S, leaf, _, _| {
            Ok(vec![leaf.part; leaf.ranks.len()])
        })
    }
}

impl<S: Subtrees<Tally = u128, Node: Send>> TreeSearch<S> {
    /// Counts the tree, to draw its leaves. Those of a [`Tree`](crate::engine::Tree) are equally likely, and those of
    /// other [`Subtrees`] as likely as their counts.
    ///
    /// ```
    /// use everyway::engine::{Expansion, Runner, Tree, TreeSearch};
    ///
    /// /// Words of 20 bits in which no two ones are neighbours. A node is a word and its length.
    /// struct Sparse;
    ///
    /// impl Tree for Sparse {
    ///     type Node = (u32, u32);
    ///
    ///     fn root(&self) -> (u32, u32) {
    ///         (0, 0)
    ///     }
    ///
    ///     fn expand(&self, &(word, length): &(u32, u32), children: &mut Vec<(u32, u32)>) -> Expansion {
    ///         if length == 20 {
    ///             return Expansion::Leaf;
    ///         }
    ///         children.extend((0..2 - word % 2).map(|bit| (2 * word + bit, length + 1)));
    ///         Expansion::Branch { pruned: 0 }
    ///     }
    /// }
    ///
    /// let (search, runner) = (TreeSearch::new("sparse", Sparse)?, Runner::new());
    /// let words = search.sampler(&runner)?.sample(5, 1, &runner)?;
    /// assert!(words.iter().all(|&(word, length)| word & word << 1 == 0 && length == 20));
    /// # Ok::<(), everyway::Error>(())
    /// ```
    pub fn sampler(&self, runner: &Runner) -> Result<Sampler<'_, S::Node>> {
        Sampler::of_leaves::<S>(self, runner)
    }
}
