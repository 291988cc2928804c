//! The search's plain twin: recursion over a list of squares, sharing no table or rule with it.

use crate::Result;
use crate::engine::Context;
use crate::knight::Square;

fn is_move(from: Square, to: Square) -> bool {
    from.0.abs_diff(to.0) * from.1.abs_diff(to.1) == 2
}

/// The number of paths from `from` that visit all of `free`, and then stand on one of `ends`.
pub(super) fn count(
    from: Square,
    free: &[Square],
    ends: &[Square],
    context: &Context,
) -> Result<u128> {
    if free.is_empty() {
        return Ok(ends.contains(&from).into());
    }
    context.poll()?;
    // Every square but the last needs a way in and a way out.
    let lacks_ways = |&&square: &&Square| {
        free.iter().chain([&from]).filter(|&&other| is_move(square, other)).nth(1).is_none()
    };
    if free.iter().filter(lacks_ways).nth(1).is_some() {
        return Ok(0);
    }
    let mut total = 0;
    for &next in free.iter().filter(|&&next| is_move(from, next)) {
        let rest: Vec<_> = free.iter().copied().filter(|&square| square != next).collect();
        total += count(next, &rest, ends, context)?;
    }
    Ok(total)
}
