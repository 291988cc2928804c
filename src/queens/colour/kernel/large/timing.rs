//! An unbiased guess at the time of a join, from a few of its groups.

use super::super::table::seconds;
use super::join::{Join, Joiner};
use crate::Result;
use crate::engine::{Context, Random};
use crate::simd::Simd;

/// The groups of a tree join that are timed.
const TIMED_GROUPS: usize = 8;

pub struct JoinSeconds {
    /// Listing the inner placements, and sorting them into a tree.
    pub tree: f64,
    /// Listing the outer placements.
    pub listing: f64,
    pub pairs: f64,
}

pub fn of_join<S: Simd>(
    joiner: &mut Joiner<S>,
    join: &Join,
    matrix: &mut [u16],
    random: &mut Random,
    context: &Context,
) -> Result<JoinSeconds> {
    joiner.warm(join, matrix.len());
    let mut grown = None;
    let growing = seconds(|| joiner.grow(join, context).map(|tree| grown = Some(tree)))?;
    let (tree, _held) = grown.expect("it has grown");
    let groups = join.outer.len().div_ceil(join.group(S::BYTES));
    let step = if join.is_bisected() { groups } else { groups.div_ceil(TIMED_GROUPS) };
    let first = random.below(step as u64) as usize;
    let mut timed = 0.0;
    let mut some = |group: usize, work: &mut dyn FnMut() -> Result<()>| {
        timed += if group % step == first { seconds(work)? } else { 0.0 };
        Ok(())
    };
    let all = seconds(|| joiner.join(join, &tree, matrix, &mut some, context))?;
    Ok(JoinSeconds { tree: growing, listing: (all - timed).max(0.0), pairs: step as f64 * timed })
}
