//! The number of covers, as a problem for the engine.

use super::plain;
use super::solvers::Solvers;
use super::tree::{Choices, Cursor, DEEPEST_SPLIT};
use crate::Result;
use crate::engine::{Context, Frontier, Plan, Probe, Problem};

/// A count, cut into units. The cut is the same for every method.
pub(crate) struct Count<'a> {
    solvers: Solvers<'a>,
    frontier: Frontier<Vec<u32>>,
}

impl<'a> Count<'a> {
    pub(super) fn new(
        solvers: Solvers<'a>,
        split_depth: Option<u32>,
        context: &Context,
    ) -> Result<Self> {
        let mut cursor = solvers.cursor();
        let tree = Choices::new(&mut cursor, DEEPEST_SPLIT, context);
        let frontier = Frontier::new(&tree, split_depth);
        tree.stop.into_inner().map_or(frontier, Err).map(|frontier| Self { solvers, frontier })
    }

    /// The thread's cursor, which is made only if there is room for it.
    fn cursor<'c>(&self, own: &'c mut Option<Cursor>, context: &Context) -> Result<&'c mut Cursor> {
        if own.is_none() {
            context.reserve(self.solvers.cursor_bytes())?;
        }
        Ok(own.get_or_insert_with(|| self.solvers.cursor()))
    }

    fn record_work_above(&self, cursor: &mut Cursor, context: &Context) -> Result<()> {
        let mut pending = vec![Vec::new()];
        while let Some(node) = pending.pop() {
            if node.len() < self.frontier.depth() as usize
                && let Some(work) = cursor.expand(&node, &mut pending, context)?
            {
                context.record(work);
            }
        }
        Ok(())
    }
}

impl Problem for Count<'_> {
    type Tally = u128;
    type Scratch = Option<Cursor>;

    fn plan(&self) -> Plan {
        self.frontier.plan("cover", 1)
    }

    fn units(&self, piece: u64) -> u64 {
        self.frontier.units(piece)
    }

    fn shared_bytes(&self) -> u64 {
        // The allocator adds about as much to each node's choices as its handle takes.
        let node = 2 * size_of::<Vec<u32>>() as u64 + 4 * u64::from(self.frontier.depth());
        self.solvers.shared_bytes() + node * self.frontier.nodes().len() as u64
    }

    fn scratch(&self) -> Option<Cursor> {
        None
    }

    fn unit(
        &self,
        piece: u64,
        unit: u64,
        own: &mut Option<Cursor>,
        context: &Context,
    ) -> Result<u128> {
        let cursor = self.cursor(own, context)?;
        if (piece, unit) == (0, 0) {
            self.record_work_above(cursor, context)?;
        }
        self.frontier.node(piece, unit).map_or(Ok(0), |node| cursor.count(node, context))
    }

    fn recompute(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<u128>> {
        let node = self.frontier.node(piece, unit);
        Some(node.map_or(Ok(0), |node| plain::count(self.solvers.matrix, node, context)))
    }

    fn probe(
        &self,
        piece: u64,
        seed: u64,
        own: &mut Option<Cursor>,
        context: &Context,
    ) -> Result<Probe> {
        let tree = Choices::new(self.cursor(own, context)?, usize::MAX, context);
        let probe = self.frontier.probe(&tree, piece, seed, context, |node| {
            Ok(tree.cursor.borrow_mut().count(node, context)? as f64)
        });
        tree.stop.into_inner().map_or(probe, Err)
    }
}
