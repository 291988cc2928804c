//! Cuts any tree search into units, by expanding its first moves.

use super::probe::POPULATION;
use super::{Context, Plan, Probe, Random, Tree, Work};
use crate::Result;
use crate::error::refuse;

/// More units than this share pieces, which bounds the size of a checkpoint.
const MAX_PIECES: u64 = 1 << 16;

/// The automatic depth aims at one unit for this many nodes, so that overheads vanish.
const NODES_PER_UNIT: f64 = 32_768.0;

/// The nodes of each level that are followed to estimate the size of a tree.
const SAMPLE: usize = 64;

/// While a level is sampled, no more children are held than so many and those of one node.
const MOST_CHILDREN: usize = 1 << 12;

/// How far a tree may be expanded.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub units: usize,
    pub expanded: usize,
    pub depth: u32,
}

/// The nodes at one depth of a [`Tree`], and the leaves above it, as units grouped into pieces.
///
/// [`TreeSearch`](super::TreeSearch) is the problem that most trees need. Any other passes on
/// [`plan`](Self::plan) and [`units`](Self::units), and searches below [`node`](Self::node).
#[derive(Clone, Debug)]
pub struct Frontier<N> {
    nodes: Vec<N>,
    depth: u32,
    above: Work,
    /// Coprime to the number of pieces. Piece p is the (p * stride)-th stretch of `nodes`, so that
    /// any run of pieces is a fair sample of the tree, and progress is steady.
    stride: u64,
}

impl<N: Clone> Frontier<N> {
    /// Expands the first `depth` moves of `tree`, or all that it has.
    ///
    /// Without a depth it takes the least that gives some 65,000 units, or fewer for a small tree.
    /// That choice depends on the tree alone.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) if `depth` passes [`Tree::MAX_UNITS`] or
    /// [`Tree::MAX_EXPANDED`].
    pub fn new<T: Tree<Node = N>>(tree: &T, depth: Option<u32>) -> Result<Self> {
        let limits = Limits { units: T::MAX_UNITS, expanded: T::MAX_EXPANDED, depth: u32::MAX };
        Self::grow(tree.root(), limits, depth, |node, next| Ok(tree.expand(node, next).work()))
    }

    /// The same for any `expand`, which speaks as [`Subtrees::expand`](super::Subtrees::expand).
    pub(super) fn grow(
        root: N,
        limits: Limits,
        wanted: Option<u32>,
        mut expand: impl FnMut(&N, &mut Vec<N>) -> Result<Option<Work>>,
    ) -> Result<Self> {
        let (enough, most) = match wanted {
            Some(_) => (usize::MAX, limits.units),
            None => {
                let nodes = estimated_nodes(&root, limits.depth, &mut expand)?;
                ((nodes / NODES_PER_UNIT).min(MAX_PIECES as f64) as usize, limits.units / 2)
            }
        };
        let mut nodes = vec![root];
        let mut depth = 0;
        let mut above = Work::default();
        let mut expanded = 0;
        'levels: while depth < wanted.unwrap_or(u32::MAX).min(limits.depth) && nodes.len() < enough
        {
            let mut next = Vec::new();
            let mut work = above;
            let before = expanded;
            for node in &nodes {
                match expand(node, &mut next)? {
                    None => next.push(node.clone()),
                    Some(Work { nodes, pruned }) => {
                        work = Work::new(work.nodes + nodes, work.pruned + pruned);
                        expanded += 1;
                    }
                }
                if next.len() > most || expanded > limits.expanded {
                    let Some(wanted) = wanted else { break 'levels };
                    refuse!(
                        "split depth {wanted} is too deep for this problem: the limits are {} \
                         units and {} nodes above them; choose at most {depth}, or leave it automatic",
                        limits.units,
                        limits.expanded
                    );
                }
            }
            if expanded == before {
                break;
            }
            (nodes, above, depth) = (next, work, depth + 1);
        }
        nodes.shrink_to_fit();
        let stride = golden_stride((nodes.len() as u64).clamp(1, MAX_PIECES));
        Ok(Self { nodes, depth, above, stride })
    }

    /// The moves that were expanded.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The nodes, in the order in which a depth-first search meets them.
    pub fn nodes(&self) -> &[N] {
        &self.nodes
    }

    /// The plan of a search called `name`, to which the depth is added.
    pub fn plan(&self, name: &str, version: u32) -> Plan {
        Plan::new(format!("{name}-depth-{}", self.depth), version, self.pieces())
    }

    /// The number of units in `piece`: at least 1.
    pub fn units(&self, piece: u64) -> u64 {
        let (start, end) = self.stretch(piece);
        end - start
    }

    /// The node of a unit. If every branch died above the frontier, there is one unit, without one.
    pub fn node(&self, piece: u64, unit: u64) -> Option<&N> {
        self.nodes.get((self.stretch(piece).0 + unit) as usize)
    }

    /// Records the work above the frontier, if this is the first unit of piece 0.
    ///
    /// A search that measures its work calls this in every unit, and itself counts the unit's node
    /// and all below it. The sum is then the same at any depth.
    pub fn record_work_above(&self, piece: u64, unit: u64, context: &Context) {
        if (piece, unit) == (0, 0) {
            context.record(self.above);
        }
    }

    /// A [`Problem::probe`](super::Problem::probe) of a piece, quick however large its units are.
    /// `count` counts the subtree of any node exactly.
    pub fn probe<T: Tree<Node = N>>(
        &self,
        tree: &T,
        piece: u64,
        seed: u64,
        context: &Context,
        mut count: impl FnMut(&N) -> Result<f64>,
    ) -> Result<Probe> {
        let expand = |node: &N, next: &mut Vec<N>, (): &mut ()| Ok(tree.expand(node, next).work());
        self.probe_with(Some(piece), seed, &mut (), context, expand, |node, ()| count(node))
    }

    /// The same for any `expand`, which shares `scratch` with `count`. Without a piece it is a guess
    /// at the whole tree, from many units at once.
    pub(super) fn probe_with<S>(
        &self,
        piece: Option<u64>,
        seed: u64,
        scratch: &mut S,
        context: &Context,
        expand: impl FnMut(&N, &mut Vec<N>, &mut S) -> Result<Option<Work>>,
        count: impl FnMut(&N, &mut S) -> Result<f64>,
    ) -> Result<Probe> {
        let (start, end) = piece.map_or((0, self.all_units()), |piece| self.stretch(piece));
        let mut random = Random::new(seed);
        let draws = if piece.is_some() { 1 } else { POPULATION };
        let draw = |_| self.nodes.get((start + random.below(end - start)) as usize).cloned();
        let Some(roots) = (0..draws).map(draw).collect() else { return Ok(Probe::default()) };
        let probe = Probe::of_tree(roots, &mut random, scratch, context, expand, count)?;
        Ok(probe.times((end - start) as f64 / draws as f64))
    }

    fn all_units(&self) -> u64 {
        self.nodes.len().max(1) as u64
    }

    fn pieces(&self) -> u64 {
        self.all_units().min(MAX_PIECES)
    }

    /// Where the units of `piece` start and end in `nodes`.
    fn stretch(&self, piece: u64) -> (u64, u64) {
        let position = piece * self.stride % self.pieces();
        let bound = |position| position * self.all_units() / self.pieces();
        (bound(position), bound(position + 1))
    }
}

/// The first number coprime to `pieces` from its golden section on, whose multiples spread evenly.
fn golden_stride(pieces: u64) -> u64 {
    let coprime = |mut a: u64, mut b: u64| {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    let mut stride = pieces * 618_034 / 1_000_000;
    while !coprime(stride, pieces) {
        stride += 1;
    }
    stride
}

/// The rough size of a tree, from a fixed sample of each level and the rate at which it branches.
///
/// The arithmetic is correctly rounded, so every machine gets the same figure. It stops once the
/// tree is known to be large enough for the most units.
fn estimated_nodes<N: Clone>(
    root: &N,
    levels: u32,
    expand: &mut impl FnMut(&N, &mut Vec<N>) -> Result<Option<Work>>,
) -> Result<f64> {
    let mut sample = vec![root.clone()];
    let mut level = 1.0;
    let mut total = 1.0;
    for _ in 0..levels {
        if sample.is_empty() || total >= NODES_PER_UNIT * MAX_PIECES as f64 {
            break;
        }
        let (next, children) = sample_of_children(&sample, expand)?;
        level *= children as f64 / sample.len() as f64;
        total += level;
        sample = next;
    }
    Ok(total)
}

/// Evenly spaced children of `nodes`, and the number of them all.
fn sample_of_children<N: Clone>(
    nodes: &[N],
    expand: &mut impl FnMut(&N, &mut Vec<N>) -> Result<Option<Work>>,
) -> Result<(Vec<N>, usize)> {
    let mut children = Vec::new();
    let mut dropped = 0;
    for node in nodes {
        if children.len() > MOST_CHILDREN {
            dropped += children.drain(..).len();
        }
        expand(node, &mut children)?;
    }
    let all = dropped + children.len();
    // If they were too many to hold, they are made again, those of one node at a time.
    if dropped > 0 {
        children.clear();
    }
    let kept = all.min(SAMPLE);
    let mut nodes = nodes.iter();
    let mut passed = 0;
    let mut sample = Vec::with_capacity(kept);
    for middle in (0..kept).map(|stretch| (2 * stretch + 1) * all / (2 * kept)) {
        while middle >= passed + children.len() {
            passed += children.drain(..).len();
            expand(nodes.next().expect("a node has the same children every time"), &mut children)?;
        }
        sample.push(children[middle - passed].clone());
    }
    Ok((sample, all))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::{Expansion, Runner, TreeSearch};

    /// The ways to write a number as an ordered sum of parts from 2 to `largest`. Leaves lie at
    /// many depths, and a remainder of 1 is a dead end.
    struct Sums {
        total: u32,
        largest: u32,
    }

    impl Tree for Sums {
        type Node = Vec<u32>;
        const MAX_UNITS: usize = 200_000;

        fn root(&self) -> Vec<u32> {
            Vec::new()
        }

        fn expand(&self, parts: &Vec<u32>, children: &mut Vec<Vec<u32>>) -> Expansion {
            let rest = self.total - parts.iter().sum::<u32>();
            if rest == 0 {
                return Expansion::Leaf;
            }
            children.extend((2..=self.largest.min(rest)).map(|part| [parts, &[part][..]].concat()));
            Expansion::Branch { pruned: self.largest.saturating_sub(rest).into() }
        }
    }

    fn search(tree: &Sums, node: &Vec<u32>, context: &Context, leaves: &mut Vec<Vec<u32>>) {
        let mut children = Vec::new();
        let pruned = match tree.expand(node, &mut children) {
            Expansion::Leaf => {
                leaves.push(node.clone());
                0
            }
            Expansion::Branch { pruned } => pruned.into(),
        };
        context.record(Work { nodes: 1, pruned });
        children.iter().for_each(|child| search(tree, child, context, leaves));
    }

    fn all_units<N: Clone>(frontier: &Frontier<N>) -> impl Iterator<Item = (u64, u64)> {
        (0..frontier.plan("sums", 1).pieces)
            .flat_map(|piece| (0..frontier.units(piece)).map(move |unit| (piece, unit)))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn units_hold_every_leaf_and_all_work_once(
            total in 0..18_u32,
            largest in 2..7_u32,
            depth in proptest::option::of(0..12_u32),
        ) {
            let tree = Sums { total, largest };
            let (whole, mut expected) = (Context::default(), Vec::new());
            search(&tree, &tree.root(), &whole, &mut expected);

            let frontier = Frontier::new(&tree, depth).unwrap();
            let (split, mut leaves) = (Context::default(), Vec::new());
            for (piece, unit) in all_units(&frontier) {
                frontier.record_work_above(piece, unit, &split);
                if let Some(node) = frontier.node(piece, unit) {
                    search(&tree, node, &split, &mut leaves);
                }
            }
            leaves.sort();
            prop_assert_eq!(leaves, expected);
            prop_assert_eq!(split.work(), whole.work());
            prop_assert!(frontier.nodes().is_sorted());
        }
    }

    #[test]
    fn a_plain_tree_is_counted_and_listed_in_order() {
        use std::ops::ControlFlow;

        let (tree, mut expected) = (Sums { total: 34, largest: 6 }, Vec::new());
        search(&tree, &tree.root(), &Context::default(), &mut expected);
        let (problem, runner) = (TreeSearch::new("sums", tree).unwrap(), Runner::new().threads(3));
        assert!(crate::engine::Problem::plan(&problem).pieces > 1);
        assert_eq!(runner.run(&problem).unwrap().answer, expected.len() as u128);
        for limit in [5, expected.len()] {
            let mut leaves = Vec::new();
            let calls = problem.for_each(&runner, |leaf| {
                leaves.push(leaf.clone());
                if leaves.len() < limit {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
            assert!(calls.unwrap() == limit as u64 && leaves == expected[..limit]);
        }
    }

    #[test]
    fn many_units_share_pieces_and_each_appears_once() {
        let frontier = Frontier::new(&Sums { total: 1000, largest: 11 }, Some(5)).unwrap();
        assert_eq!(frontier.plan("sums", 3), Plan::new("sums-depth-5", 3, MAX_PIECES));
        let mut seen: Vec<_> =
            all_units(&frontier).map(|(piece, unit)| frontier.node(piece, unit).unwrap()).collect();
        seen.sort();
        assert_eq!(seen.len(), 100_000);
        assert!(seen.into_iter().eq(frontier.nodes()));
    }

    #[test]
    fn automatic_depth_follows_the_size_of_the_tree() {
        let depth = |total, largest| Frontier::new(&Sums { total, largest }, None).unwrap().depth();
        assert_eq!(depth(12, 5), 0);
        assert_eq!(depth(1000, 5), 8, "4^8 units are enough");
        assert_eq!(depth(1000, 31), 3, "30^4 units are too many");
    }

    #[test]
    fn a_sample_is_the_same_however_many_children_are_held() {
        for (nodes, step) in [(0, 1), (5, 1), (64, 1), (64, 7), (9, 3000)] {
            let family = |&node: &usize| (0..node % 5 * step).map(move |child| node << 32 | child);
            let nodes = Vec::from_iter(0..nodes);
            let all = Vec::from_iter(nodes.iter().flat_map(family));
            let kept = all.len().min(SAMPLE);
            let expected = (0..kept).map(|at| all[(2 * at + 1) * all.len() / (2 * kept)]);
            let found = sample_of_children(&nodes, &mut |node, children| {
                assert!(children.len() <= MOST_CHILDREN);
                children.extend(family(node));
                Ok(Some(Work::default()))
            });
            assert_eq!(found.unwrap(), (expected.collect(), all.len()));
        }
    }

    #[test]
    fn a_depth_below_the_last_leaf_stops_there() {
        let frontier = Frontier::new(&Sums { total: 6, largest: 3 }, Some(u32::MAX)).unwrap();
        assert_eq!(frontier.nodes(), [vec![2, 2, 2], vec![3, 3]]);
        assert_eq!(frontier.depth(), 3);
    }

    #[test]
    fn too_many_units_are_refused_with_the_deepest_depth_that_works() {
        let refusal = Frontier::new(&Sums { total: 1000, largest: 11 }, Some(9)).unwrap_err();
        assert!(refusal.to_string().contains("at most 5,"), "{refusal}");
    }

    #[test]
    fn too_many_nodes_above_a_narrow_frontier_are_refused() {
        struct Endless;
        impl Tree for Endless {
            type Node = ();
            const MAX_EXPANDED: usize = 100;
            fn root(&self) {}
            fn expand(&self, (): &(), children: &mut Vec<()>) -> Expansion {
                children.push(());
                Expansion::Branch { pruned: 0 }
            }
        }
        let refusal = Frontier::new(&Endless, Some(u32::MAX)).unwrap_err();
        assert!(refusal.to_string().contains("at most 100,"), "{refusal}");
    }
}
