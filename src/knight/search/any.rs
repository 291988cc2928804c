//! Finds one tour of a board that has holes or two given ends, where no construction applies.
//!
//! The search tries the square with the fewest exits first (Warnsdorff's rule), and leaves hopeless paths
//! early. An early mistake can still cost years, so it starts again with other ties and more patience.

use super::bits::Bits;
use super::outlook::is_hopeless;
use super::tree::{Path, Paths};
use crate::engine::{Context, Random, Tree};
use crate::knight::{Region, Square, Tours};
use crate::{Result, Symmetry};

/// The nodes of the first attempt. Each further one has a quarter more.
const FIRST_PATIENCE: u64 = 500;

/// The same tour on every run, or `None` if there is none.
pub(crate) fn any_tour(
    region: &Region,
    tours: Tours,
    context: &Context,
) -> Result<Option<Vec<Square>>> {
    let tree = Paths::new(region, tours, Symmetry::None, true)?;
    let (mut random, mut patience) = (Random::new(0), FIRST_PATIENCE);
    loop {
        let mut pending = Vec::from_iter(tree.beginnings().map(Some));
        let mut tour = vec![(0, 0); region.squares() as usize];
        let mut unordered = 0;
        for _ in 0..patience {
            context.poll()?;
            random.shuffle(&mut pending[unordered..]);
            let exits = |path: Path| {
                (tree.neighbours[usize::from(path.position.square)] & path.position.free).len()
            };
            pending[unordered..].sort_by_key(|path| std::cmp::Reverse(path.map(exits)));
            let Some(node @ Some(Path { position, .. })) = pending.pop() else { return Ok(None) };
            let at = tour.len() - 1 - position.free.len() as usize;
            (tour[at], unordered) = (tree.square(position.square), pending.len());
            if !position.free.any() {
                return Ok(Some(tour));
            } else if !is_hopeless(&tree, position) {
                tree.expand(&node, &mut pending);
            }
        }
        patience = patience.saturating_add(patience / 4);
    }
}
