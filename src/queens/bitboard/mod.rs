//! Counts by backtracking on bitboards, a row at a time.
//!
//! `cases` turns a symmetry into weighted sets of allowed squares, the engine's frontier expands
//! their first rows into units, and `search` visits every placement below a unit.

pub(crate) mod cases;
pub(crate) mod search;
#[cfg(test)]
mod tests;

use super::{Board, plain};
use crate::Symmetry;
use crate::engine::{Context, Expansion, Frontier, Plan, Probe, Problem, Tally, Tree, Work};
use crate::{Error, Result};
use cases::Case;
use search::{Observer, Placement, Search};

/// Queens placed between two polls: about a third of a millisecond.
const STEPS_PER_POLL: u32 = 1 << 16;

/// The number of solutions, by backtracking.
#[derive(Debug)]
pub(crate) struct Bitboard {
    rows: Rows,
    symmetry: Symmetry,
    frontier: Frontier<Node>,
    count_work: bool,
}

impl Bitboard {
    /// The largest side. There are fewer than 32! < 2^118 solutions, so their number fits 128 bits.
    pub(crate) const MAX_N: u32 = 32;

    /// Plans the count, with the first `split_depth` rows expanded into units.
    ///
    /// With `count_work` it also measures the search, which slows it a little.
    pub(crate) fn new(
        board: impl Into<Board>,
        symmetry: Symmetry,
        split_depth: Option<u32>,
        count_work: bool,
    ) -> Result<Self> {
        let board = board.into();
        let n = board.side();
        if n > Self::MAX_N {
            let most = Self::MAX_N;
            return Err(Error::Invalid(format!(
                "the bitboard method cannot count n = {n}; choose n from 0 to {most}"
            )));
        }
        let (symmetry, open) = (board.usable_symmetry(symmetry), (0..n).map(|r| board.allowed(r)));
        let rows = Rows { n, open: open.collect(), cases: Case::all(n, symmetry) };
        let frontier = Frontier::new(&rows, split_depth)?;
        Ok(Self { rows, symmetry, frontier, count_work })
    }

    /// The weighted number of solutions at and below `node`.
    fn count(&self, node: &Node, search: &mut Search, context: &Context) -> Result<u128> {
        let Some(case) = node.case else { return self.count_from_root(search, context) };
        let (n, case) = (self.rows.n, self.rows.cases[case as usize]);
        let allowed = (0..n).map(|row| self.rows.allowed(case, row));
        let found = if self.count_work {
            let mut counter = WorkCounter { n, work: Work::default() };
            let found = exhaust(search, node.placement, allowed, &mut counter, context)?;
            context.record(counter.work);
            found
        } else {
            exhaust(search, node.placement, allowed, &mut (), context)?
        };
        found.checked_mul(case.weight.into()).ok_or(Error::Overflow)
    }

    /// Counts all the cases in one unit, as split depth 0 asks.
    fn count_from_root(&self, search: &mut Search, context: &Context) -> Result<u128> {
        let mut children = Vec::new();
        self.rows.expand(&self.rows.root(), &mut children);
        if self.count_work {
            context.record(Work { nodes: 1, pruned: 0 });
        }
        let mut total = 0;
        for child in &children {
            total.accumulate(&self.count(child, search, context)?)?;
        }
        Ok(total)
    }
}

impl Problem for Bitboard {
    type Tally = u128;
    type Scratch = Search;

    fn plan(&self) -> Plan {
        self.frontier.plan(&format!("queens-bitboard-{}", self.symmetry), 1)
    }

    fn units(&self, piece: u64) -> u64 {
        self.frontier.units(piece)
    }

    fn scratch(&self) -> Search {
        Search::new()
    }

    fn unit(&self, piece: u64, unit: u64, search: &mut Search, context: &Context) -> Result<u128> {
        if self.count_work {
            self.frontier.record_work_above(piece, unit, context);
        }
        self.frontier.node(piece, unit).map_or(Ok(0), |node| self.count(node, search, context))
    }

    fn recompute(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<u128>> {
        let node = self.frontier.node(piece, unit);
        Some(node.map_or(Ok(0), |node| self.rows.count_plainly(node, context)))
    }

    fn probe(
        &self,
        piece: u64,
        seed: u64,
        search: &mut Search,
        context: &Context,
    ) -> Result<Probe> {
        self.frontier.probe(&self.rows, piece, seed, context, |node| {
            Ok(self.count(node, search, context)? as f64)
        })
    }
}

/// Runs a search to its end, and returns the number of solutions.
fn exhaust(
    search: &mut Search,
    from: Placement,
    allowed: impl IntoIterator<Item = u64>,
    observer: &mut impl Observer,
    context: &Context,
) -> Result<u128> {
    let mut found = u128::from(search.start(from, allowed, observer));
    while !search.is_finished() {
        context.poll()?;
        found.accumulate(&search.advance(STEPS_PER_POLL, observer).into())?;
    }
    Ok(found)
}

/// The search tree: the trees of all the cases, joined at the empty board.
#[derive(Debug)]
struct Rows {
    n: u32,
    /// The squares of each row that the board allows.
    open: Vec<u64>,
    cases: Vec<Case>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    placement: Placement,
    /// An index into the cases. The root has none, unless there is only one.
    case: Option<u32>,
}

impl Rows {
    fn allowed(&self, case: Case, row: u32) -> u64 {
        case.allowed(self.n, row) & self.open[row as usize]
    }

    /// The weighted number of solutions at and below `node`, without bitboards.
    fn count_plainly(&self, node: &Node, context: &Context) -> Result<u128> {
        let cases = node.case.map_or(&self.cases[..], |case| &self.cases[case as usize..][..1]);
        let rows: Vec<u32> = (node.placement.row as u32..self.n).collect();
        let mut total = 0;
        for case in cases {
            let mut squares = Vec::new();
            for (&row, ahead) in rows.iter().zip(0..) {
                let open = self.allowed(*case, row) & node.placement.unattacked_ahead(ahead);
                squares.extend((0..self.n).filter(|c| open >> c & 1 == 1).map(|c| (row, c)));
            }
            total += u128::from(case.weight) * plain::count_on(&rows, &squares, context)?;
        }
        Ok(total)
    }
}

impl Tree for Rows {
    type Node = Node;

    fn root(&self) -> Node {
        Node { placement: Placement::empty(self.n), case: (self.cases.len() == 1).then_some(0) }
    }

    fn expand(&self, &Node { placement, case }: &Node, children: &mut Vec<Node>) -> Expansion {
        if placement.is_complete() {
            return Expansion::Leaf;
        }
        for case in case.map_or(0..self.cases.len() as u32, |case| case..case + 1) {
            let allowed = self.allowed(self.cases[case as usize], placement.row as u32);
            let mut safe = placement.unattacked() & allowed;
            while safe != 0 {
                let queen = safe & safe.wrapping_neg();
                children.push(Node { placement: placement.with(queen), case: Some(case) });
                safe ^= queen;
            }
        }
        Expansion::Branch { pruned: attacked_squares(self.n, placement).into() }
    }
}

/// How many squares of the next row the queens attack.
fn attacked_squares(n: u32, placement: Placement) -> u32 {
    n - placement.unattacked().count_ones()
}

/// Measures a search.
struct WorkCounter {
    n: u32,
    work: Work,
}

impl Observer for WorkCounter {
    #[inline(always)]
    fn expand(&mut self, placement: Placement, _safe: u64) {
        self.work.nodes += 1;
        self.work.pruned += u128::from(attacked_squares(self.n, placement));
    }

    #[inline(always)]
    fn solution(&mut self) {
        self.work.nodes += 1;
    }
}
