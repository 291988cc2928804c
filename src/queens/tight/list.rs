//! The solutions in lexicographic order, from a search that meets them in another.
//!
//! A part of the board's solutions that is small enough is gathered and sorted. A larger one is
//! split by the queen of its first empty row, which keeps the order and bounds the memory.

use std::ops::ControlFlow::{self, Break, Continue};

use super::search::{Node, Remainder, Stack};
use crate::engine::{Context, Expansion, Frontier, Runner, Tree};
use crate::queens::Board;
use crate::{Error, Result};

/// The most solutions that are sorted at once.
pub(crate) const BATCH: usize = 1 << 13;

/// Row by row is quicker up to this side, and up to the next if this share of the squares is open.
const SMALL: u32 = 14;
const MODERATE: u32 = 32;
const LOOSE: f64 = 0.7;

/// Whether this search should list `board` sooner than one that goes row by row.
pub(crate) fn suits(board: &Board) -> bool {
    let is_tight = || Remainder::new(board).is_ok_and(|remainder| remainder.density() < LOOSE);
    !board.is_plain() && (board.side() > MODERATE || board.side() > SMALL && is_tight())
}

/// Shows `visit` the solutions in order, each as the column of every row, and tells it which is the
/// last of a batch: the next may be long in coming.
pub(crate) fn in_batches(
    board: &Board,
    runner: &Runner,
    batch: usize,
    mut visit: impl FnMut(&[u32], bool) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let remainder = Remainder::new(board)?;
    let mut parts = vec![remainder.root()];
    while let Some(top) = parts.pop() {
        let Some(solutions) = gather(&Below { remainder: &remainder, top }, runner, batch)? else {
            parts.extend(remainder.fill_first_row(&top).into_iter().rev());
            continue;
        };
        for (number, solution) in (1..).zip(&solutions) {
            if visit(&remainder.solution(board, solution), number == solutions.len())?.is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// The solutions of `tree`, sorted, unless they are more than `batch` or seem to be.
fn gather(tree: &Below, runner: &Runner, batch: usize) -> Result<Option<Vec<Node>>> {
    if tree.remainder.estimate(&tree.top).1 > batch as f64 {
        return Ok(None);
    }
    let frontier = Frontier::new(tree, None)?;
    let alone = (frontier.nodes().len() < 2).then(|| runner.clone().threads(1));
    let (mut tasks, mut all) = (frontier.nodes().iter(), Vec::new());
    let outcome = alone.as_ref().unwrap_or(runner).stream(
        |context: &Context| context.poll().map(|()| tasks.next()),
        Stack::new,
        |node, stack, sink| {
            let mut found = Vec::new();
            let ending = tree.remainder.search(node, stack, sink.context(), &mut |solution| {
                found.push(*solution);
                if found.len() > batch { Err(Error::Overflow) } else { Ok(()) }
            });
            match ending {
                // The consumer sees for itself that there are too many.
                Ok(_) | Err(Error::Overflow) => {
                    let bytes = size_of_val(&found[..]);
                    sink.emit_large(found, bytes)
                }
                Err(error) => Err(error),
            }
        },
        |found: Vec<Node>, _| {
            all.extend(found);
            Ok(if all.len() > batch { Break(()) } else { Continue(()) })
        },
    )?;
    all.sort_unstable();
    Ok(outcome.answer.is_continue().then_some(all))
}

/// The part of the search at and below a node.
struct Below<'a> {
    remainder: &'a Remainder,
    top: Node,
}

impl Tree for Below<'_> {
    type Node = Node;
    const MAX_UNITS: usize = 1 << 13;
    const MAX_EXPANDED: usize = 1 << 14;

    fn root(&self) -> Node {
        self.top
    }

    fn expand(&self, node: &Node, children: &mut Vec<Node>) -> Expansion {
        self.remainder.expand(node, children)
    }
}
