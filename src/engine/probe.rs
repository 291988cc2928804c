//! Quick, unbiased guesses at one piece, from which estimates are made.

use super::{Context, Random, Work};
use crate::Result;
use crate::machine::thread_time;

/// The most nodes of one depth that a probe of a tree follows.
pub(super) const POPULATION: usize = 256;

/// It holds no more of their children than so many and those of one node.
const MOST_CHILDREN: usize = 1 << 14;

/// A probe counts whole subtrees where they average at most this many nodes, to time the search.
const TIMED_NODES: f64 = 20_000.0;

/// The most subtrees that it counts so.
const TIMED_SUBTREES: usize = 8;

/// A guess at a piece's part of the answer, and at the time that the piece takes on one core.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// The part of the answer.
    pub count: f64,
    /// Core time.
    pub seconds: f64,
    /// The memory of the thread or the team that computes it, or 0 if that is not known.
    pub(crate) bytes: u64,
}

impl Probe {
    /// Runs `count`, and measures the processor time that it takes.
    pub fn measure(count: impl FnOnce() -> Result<f64>) -> Result<Self> {
        let started = thread_time();
        let count = count()?;
        Ok(Self { count, seconds: (thread_time() - started).as_secs_f64(), bytes: 0 })
    }

    /// The guess at `factor` times as much work.
    #[must_use]
    pub fn times(self, factor: f64) -> Self {
        Self { count: self.count * factor, seconds: self.seconds * factor, ..self }
    }

    /// A guess at the subtrees of `roots`, which may be far too large to search. `count` counts a
    /// subtree exactly.
    ///
    /// This is stochastic enumeration, Rubinstein's extension of Knuth's random probes: go down a
    /// level at a time, keep a random sample of each, and weigh it by the share that was kept.
    pub(super) fn of_tree<N: Clone, S>(
        roots: Vec<N>,
        random: &mut Random,
        scratch: &mut S,
        context: &Context,
        mut expand: impl FnMut(&N, &mut Vec<N>, &mut S) -> Result<Option<Work>>,
        mut count: impl FnMut(&N, &mut S) -> Result<f64>,
    ) -> Result<Self> {
        let (mut level, mut weight) = (roots, 1.0);
        // For each depth: the nodes of the tree, and a few of them.
        let mut depths = Vec::new();
        let mut leaves = 0.0;
        while !level.is_empty() {
            context.poll()?;
            let (mut children, mut born) = (Vec::new(), 0);
            for node in &level {
                let held = children.len();
                if expand(node, &mut children, scratch)?.is_none() {
                    leaves += weight * count(node, scratch)?;
                }
                born += children.len() - held;
                // Reservoir sampling: each child so far has the same chance to be among those held.
                for at in MOST_CHILDREN..children.len() {
                    let before = born - children.len() + at;
                    let place = random.below(before as u64 + 1) as usize;
                    if place < MOST_CHILDREN {
                        children.swap(place, at);
                    }
                }
                children.truncate(MOST_CHILDREN);
            }
            let nodes = weight * level.len() as f64;
            level.truncate(TIMED_SUBTREES);
            level.shrink_to_fit();
            depths.push((nodes, level));
            random.shuffle(&mut children);
            weight *= (born as f64 / POPULATION as f64).max(1.0);
            children.truncate(POPULATION);
            children.shrink_to_fit();
            level = children;
        }
        let total: f64 = depths.iter().map(|(nodes, _)| nodes).sum();
        let (mut depth, mut from_here) = (0, total);
        // The deepest level is its own subtrees, so this stops there at the latest.
        while from_here > TIMED_NODES * depths[depth].0 {
            depth += 1;
            from_here = depths[depth..].iter().map(|(nodes, _)| nodes).sum();
        }
        let (nodes, timed) = &depths[depth];
        let exact = Self::measure(|| timed.iter().map(|node| count(node, scratch)).sum())?;
        if depth == 0 {
            return Ok(exact.times(nodes / timed.len() as f64));
        }
        let seconds = exact.seconds * (nodes / timed.len() as f64) * (total / from_here);
        Ok(Self { count: leaves, seconds, bytes: 0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_level_is_sampled_fairly_without_being_held() {
        // A node is a path. The root has 200 children, and each of those 1000. The last 50 families have
        // solutions, 100,000 below each of their members.
        let expand = |node: &Vec<u32>, children: &mut Vec<Vec<u32>>, (): &mut ()| {
            assert!(children.len() <= MOST_CHILDREN);
            let Some(&width) = [200, 1000].get(node.len()) else { return Ok(None) };
            children.extend((0..width).map(|child| [&node[..], &[child]].concat()));
            Ok(Some(Work::default()))
        };
        let count = |node: &Vec<u32>, (): &mut ()| Ok(f64::from(node[0] >= 150) * 1e5);
        let guess = |seed| {
            let (mut random, context) = (Random::new(seed), Context::default());
            Probe::of_tree(vec![Vec::new()], &mut random, &mut (), &context, expand, count).unwrap()
        };
        let mean = (0..4).map(|seed| guess(seed).count).sum::<f64>() / 4.0;
        assert!((4e9..6e9).contains(&mean), "{mean}");
    }
}
