//! Counts by backtracking on bitboards, a row at a time.
//!
//! `cases` turns a symmetry into weighted sets of allowed squares, the engine's `Frontier` expands
//! their first rows into units, and `search` visits every placement below a unit.

pub(crate) mod cases;
pub(crate) mod search;
#[cfg(test)]
mod tests;

use super::solving::Solving;
use super::{Board, plain};
use crate::Symmetry;
use crate::bits::members;
use crate::engine::{Context, Subtrees, Tally, TreeSearch, Work};
use crate::error::refuse;
use crate::{Error, Result};
use cases::Case;
use search::{Observer, Placement, Reach, Search, mirrored};

/// Queens placed between two polls: about a third of a millisecond.
const STEPS_PER_POLL: u32 = 1 << 16;

/// The largest side for which the automatic split of all symmetries has depth 0.
const ONE_UNIT_UP_TO: u32 = 11;

/// The number of solutions, by backtracking: the trees of all the cases, joined at the empty board.
pub(crate) struct Bitboard {
    n: u32,
    /// The squares of each row that the board allows.
    open: Vec<u64>,
    cases: Vec<Case>,
    reach: Reach,
    count_work: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    placement: Placement,
    /// An index into the cases. The root has none, unless there is only one.
    case: Option<u32>,
    /// That of each queen.
    columns: [u8; Bitboard::MAX_N as usize],
}

impl Bitboard {
    /// The largest side. There are fewer than 32! < 2^118 solutions, so their number fits 128 bits.
    pub(crate) const MAX_N: u32 = 32;

    /// Plans the count, with the first `split_depth` rows expanded into units.
    ///
    /// With `count_work` it also measures the search, which slows it a little. A board that theory
    /// proves to have no solution may have any side.
    pub(crate) fn plan(
        board: impl Into<Board>,
        symmetry: Symmetry,
        split_depth: Option<u32>,
        count_work: bool,
    ) -> Result<TreeSearch<Self>> {
        let board = board.into();
        let is_hopeless = board.rules().obstacle(board.side()).is_some();
        let searched = if is_hopeless { &Board::new(1) } else { &board };
        let n = searched.side();
        if n > Self::MAX_N {
            let most = Self::MAX_N;
            refuse!("the bitboard method cannot count n = {n}; choose n from 0 to {most}");
        }
        let cases = if is_hopeless { Vec::new() } else { Case::of(&board, symmetry) };
        let open = (0..n).map(|row| searched.allowed(row)).collect();
        let reach = Reach { piece: searched.rules().piece, n };
        let tree = Self { n, open, cases, reach, count_work };
        let symmetry = board.usable_symmetry(symmetry);
        // So small a tree is one unit, and sampling it would cost as much as a count.
        let is_small = symmetry == Symmetry::Full && board.is_plain() && n <= ONE_UNIT_UP_TO;
        let name = format!("queens-bitboard-{symmetry}");
        TreeSearch::split(&name, tree, split_depth.or(is_small.then_some(0)), &Context::default())
    }

    fn allowed(&self, case: Case, row: u32) -> u64 {
        case.allowed(self.n, row) & self.open[row as usize]
    }

    /// The numbers of the cases that a node belongs to.
    fn cases_of(&self, node: &Node) -> std::ops::Range<u32> {
        node.case.map_or(0..self.cases.len() as u32, |case| case..case + 1)
    }
}

impl Subtrees for Bitboard {
    type Node = Node;
    type Tally = u128;
    type Scratch = Search;

    fn root(&self) -> Node {
        let case = (self.cases.len() == 1).then_some(0);
        Node { placement: Placement::empty(self.n), case, columns: Default::default() }
    }

    fn scratch(&self) -> Search {
        Search::new(self.reach)
    }

    fn expand(
        &self,
        node: &Node,
        children: &mut Vec<Node>,
        _: &mut Search,
        _: &Context,
    ) -> Result<Option<Work>> {
        let placement = node.placement;
        if placement.is_complete() {
            return Ok(None);
        }
        for case in self.cases_of(node) {
            let allowed = self.allowed(self.cases[case as usize], placement.row as u32);
            children.extend(members(placement.unattacked() & allowed).map(|column| {
                let mut columns = node.columns;
                columns[placement.row] = column as u8;
                Node {
                    placement: self.reach.with(placement, 1 << column),
                    case: Some(case),
                    columns,
                }
            }));
        }
        Ok(Some(Work::new(1, attacked_squares(self.n, placement).into())))
    }

    fn count(&self, node: &Node, search: &mut Search, context: &Context) -> Result<u128> {
        let Some(case) = node.case else {
            // Split depth 0 puts all the cases in one unit.
            let mut children = Vec::new();
            let mut total = 0;
            let work = self.expand(node, &mut children, search, context)?;
            work.filter(|_| self.count_work).into_iter().for_each(|work| context.record(work));
            for child in &children {
                total.accumulate(&self.count(child, search, context)?)?;
            }
            return Ok(total);
        };
        let n = self.n;
        let case = self.cases[case as usize];
        // The second route searches the mirror image.
        let is_mirrored = context.is_second_route();
        let from = if is_mirrored { self.reach.mirrored(node.placement) } else { node.placement };
        let allowed = (0..n).map(|row| self.allowed(case, row));
        let allowed = allowed.map(|open| if is_mirrored { mirrored(open, n) } else { open });
        let found = if self.count_work {
            let mut counter = WorkCounter { n, work: Work::default() };
            let found = exhaust(search, from, allowed, &mut counter, context)?;
            context.record(counter.work);
            found
        } else {
            exhaust(search, from, allowed, &mut (), context)?
        };
        found.checked_mul(case.weight.into()).ok_or(Error::Overflow)
    }

    fn count_plainly(&self, node: &Node, context: &Context) -> Result<u128> {
        let rows: Vec<u32> = (node.placement.row as u32..self.n).collect();
        let mut total = 0;
        for case in self.cases_of(node).map(|case| self.cases[case as usize]) {
            let mut squares = Vec::new();
            let mut ahead = node.placement;
            for &row in &rows {
                let open = self.allowed(case, row) & ahead.unattacked();
                squares.extend((0..self.n).filter(|c| open >> c & 1 == 1).map(|c| (row, c)));
                ahead = self.reach.with(ahead, 0);
            }
            let options = Vec::from_iter(squares.iter().map(std::slice::from_ref));
            let attack = |a, b| self.reach.piece.attacks(self.n, a, b);
            total += u128::from(case.weight) * plain::count(&rows, &options, &attack, context)?;
        }
        Ok(total)
    }

    fn is_measured(&self) -> bool {
        self.count_work
    }
}

impl Solving for Bitboard {
    fn solution(&self, leaf: &Node, _: u128) -> Vec<u32> {
        leaf.columns[..self.n as usize].iter().copied().map(u32::from).collect()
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
