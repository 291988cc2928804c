//! What the placed queens leave of a board, and the search through all its solutions.

use crate::Result;
use crate::bits::BitSet;
use crate::engine::{Context, Expansion, Random, Tree, Work};
use crate::error::refuse;
use crate::queens::Board;
use crate::queens::bitboard::search::{mirrored, whole_row};
use crate::queens::plain::{Square, attack};

/// The most rows without a placed queen: their columns fill a word.
const WIDTH: usize = 64;

/// The column of a row that has no queen yet.
const UNSET: u8 = u8::MAX;

/// Nodes between two polls: under a millisecond.
const NODES_PER_POLL: u64 = 1 << 12;

/// The nodes of each level that are followed to estimate the size of a tree.
const SAMPLE: usize = 64;

/// The column of each row of a [`Remainder`]. Solutions sort as their whole boards do.
pub(crate) type Node = [u8; WIDTH];

/// The rows and the columns without a placed queen, each numbered afresh from 0.
pub(crate) struct Remainder {
    rows: Vec<u32>,
    columns: Vec<u32>,
    /// The open squares of each row. None, if the placed queens are at fault.
    open: Option<Vec<u64>>,
    /// For a queen on row r and column c, entry r * size + c: what she spares of each row.
    spared: Vec<[u64; WIDTH]>,
}

/// The rows that are still empty, and their open squares.
#[derive(Clone)]
struct Level {
    size: usize,
    rows: [u8; WIDTH],
    open: [u64; WIDTH],
    free_columns: u64,
}

/// One thread's levels.
pub(crate) struct Stack(Vec<Level>);

impl Stack {
    pub(super) fn new() -> Self {
        Self(vec![Level::EMPTY; WIDTH + 1])
    }
}

/// A row, by its place in a [`Level`], with its columns; or a column, with the places of its rows.
#[derive(Clone, Copy)]
struct Line {
    is_row: bool,
    index: usize,
    squares: u64,
}

impl Iterator for Line {
    /// The place of a row, and a column.
    type Item = (usize, usize);

    fn next(&mut self) -> Option<(usize, usize)> {
        let other = self.squares.pop()? as usize;
        Some(if self.is_row { (self.index, other) } else { (other, self.index) })
    }
}

impl Level {
    const EMPTY: Self = Self { size: 0, rows: [0; WIDTH], open: [0; WIDTH], free_columns: 0 };

    fn row(&self, index: usize) -> Line {
        Line { is_row: true, index, squares: self.open[index] }
    }

    /// The line with the fewest open squares. A column is chosen only if it has at most three.
    #[inline(always)]
    fn tightest(&self) -> Line {
        let open = &self.open[..self.size];
        // Entry k has the columns with more than k squares.
        let (mut more, mut best) = ([0_u64; 4], u32::MAX);
        for (index, &row) in (0_u32..).zip(open) {
            more = [
                more[0] | row,
                more[1] | more[0] & row,
                more[2] | more[1] & row,
                more[3] | more[2] & row,
            ];
            best = best.min(row.count_ones() << 8 | index);
        }
        for more in more.into_iter().take((best >> 8) as usize) {
            if self.free_columns & !more != 0 {
                let index = (self.free_columns & !more).trailing_zeros() as usize;
                let squares = open.iter().rev().fold(0, |rows, row| rows << 1 | row >> index & 1);
                return Line { is_row: false, index, squares };
            }
        }
        self.row((best & 0xFF) as usize)
    }

    /// The squares of `line` that are ruled out.
    fn pruned(&self, line: Line) -> u64 {
        self.size as u64 - u64::from(line.squares.count_ones())
    }
}

impl Remainder {
    pub(crate) fn new(board: &Board) -> Result<Self> {
        if board.clash().is_some() || board.blocked_queen().is_some() {
            return Ok(Self { rows: vec![], columns: vec![], open: None, spared: vec![] });
        }
        let size = board.side() as usize - board.placed().len();
        if size > WIDTH {
            refuse!(
                "this board has {size} rows without a placed queen, and every solution can be \
                 sought for at most {WIDTH}; place more queens, or use solve to find one"
            );
        }
        let [rows, columns] = board.free_lines();
        let mask = |is_in: &dyn Fn(u32) -> bool| {
            columns.iter().rev().fold(0, |mask, &column| mask << 1 | u64::from(is_in(column)))
        };
        let is_open = |square: Square| {
            !board.is_blocked(square.0, square.1) && !board.placed().any(|q| attack(q, square))
        };
        let open = rows.iter().map(|&row| mask(&|column| is_open((row, column)))).collect();
        let bit = |column: Option<u32>| {
            column.and_then(|c| columns.binary_search(&c).ok()).map_or(0, |index| 1_u64 << index)
        };
        let mut spared = vec![[0; WIDTH]; size * size];
        for (square, spared) in spared.iter_mut().enumerate() {
            let (row, column) = (rows[square / size], columns[square % size]);
            for (spared, distance) in spared.iter_mut().zip(rows.iter().map(|r| r.abs_diff(row))) {
                let diagonals =
                    bit(column.checked_sub(distance)) | bit(column.checked_add(distance));
                *spared = !(1 << (square % size) | diagonals);
            }
        }
        Ok(Self { rows, columns, open: Some(open), spared })
    }

    /// The same squares with the columns in reverse, whose search breaks its ties otherwise.
    pub(super) fn mirrored(&self) -> Self {
        let size = self.rows.len();
        let flip = |line: u64| mirrored(line, size as u32);
        let spared = self.spared.chunks(size.max(1)).flat_map(|row| row.iter().rev());
        Self {
            rows: self.rows.clone(),
            columns: self.columns.iter().rev().copied().collect(),
            open: self.open.as_ref().map(|open| open.iter().copied().map(flip).collect()),
            spared: spared.map(|lines| lines.map(flip)).collect(),
        }
    }

    /// A node as [`Remainder::mirrored`] has it.
    pub(super) fn mirror(&self, node: &Node) -> Node {
        node.map(|column| if column == UNSET { UNSET } else { self.rows.len() as u8 - 1 - column })
    }

    /// The share of its squares that are open.
    pub(crate) fn density(&self) -> f64 {
        let open: u32 = self.open.iter().flatten().map(|row| row.count_ones()).sum();
        f64::from(open) / self.spared.len().max(1) as f64
    }

    /// The queens of `node`, as squares of the whole board.
    pub(super) fn queens(&self, node: &Node) -> impl Iterator<Item = Square> {
        let queens = self.rows.iter().zip(node).filter(|&(_, &column)| column != UNSET);
        queens.map(|(&row, &column)| (row, self.columns[usize::from(column)]))
    }

    /// The column of each row of its `board`, at a leaf.
    pub(super) fn solution(&self, board: &Board, leaf: &Node) -> Vec<u32> {
        let mut columns = vec![0; board.side() as usize];
        for (row, column) in board.placed().chain(self.queens(leaf)) {
            columns[row as usize] = column;
        }
        columns
    }

    fn level(&self, node: &Node) -> Option<Level> {
        let (open, size) = (self.open.as_ref()?, self.rows.len());
        let mut level = Level { free_columns: whole_row(size as u32), ..Level::EMPTY };
        for row in (0..size).filter(|&row| node[row] == UNSET) {
            (level.rows[level.size], level.open[level.size]) = (row as u8, open[row]);
            level.size += 1;
        }
        for row in (0..size).filter(|&row| node[row] != UNSET) {
            let spared = &self.spared[row * size + usize::from(node[row])];
            level.free_columns ^= 1 << node[row];
            for (open, &other) in level.open[..level.size].iter_mut().zip(&level.rows) {
                *open &= spared[usize::from(other)];
            }
        }
        Some(level)
    }

    fn children(node: &Node, level: &Level, line: Line) -> impl Iterator<Item = Node> {
        line.map(|(index, column)| {
            let mut child = *node;
            child[usize::from(level.rows[index])] = column as u8;
            child
        })
    }

    /// The ways to fill the first empty row, in order. A full board has none.
    pub(super) fn fill_first_row(&self, node: &Node) -> Vec<Node> {
        let level = self.level(node).unwrap_or(Level::EMPTY);
        Self::children(node, &level, level.row(0)).collect()
    }

    /// Shows `visit` every solution at and below `node`, and returns the work that it took.
    pub(super) fn search(
        &self,
        node: &Node,
        stack: &mut Stack,
        context: &Context,
        visit: &mut impl FnMut(&Node) -> Result<()>,
    ) -> Result<Work> {
        let Some(level) = self.level(node) else { return Ok(Work { nodes: 1, pruned: 0 }) };
        stack.0[0] = level;
        let mut walk = Walk { remainder: self, node: *node, nodes: 0, pruned: 0, context, visit };
        walk.descend(&mut stack.0)?;
        Ok(Work { nodes: walk.nodes.into(), pruned: walk.pruned })
    }

    /// Rough numbers of nodes and of solutions at and below `node`, from a seeded sample of each
    /// level. The arithmetic is correctly rounded, so every machine gets the same figures.
    pub(crate) fn estimate(&self, node: &Node) -> (f64, f64) {
        let (mut sample, mut random) = (vec![*node], Random::new(0));
        let (mut weight, mut nodes, mut solutions) = (1.0, 0.0, 0.0);
        while !sample.is_empty() {
            let mut children = Vec::new();
            for node in &sample {
                nodes += weight;
                if self.expand(node, &mut children) == Expansion::Leaf {
                    solutions += weight;
                }
            }
            weight *= (children.len() as f64 / SAMPLE as f64).max(1.0);
            random.shuffle(&mut children);
            children.truncate(SAMPLE);
            sample = children;
        }
        (nodes, solutions)
    }
}

impl Tree for Remainder {
    type Node = Node;
    const MAX_UNITS: usize = 1 << 20;
    const MAX_EXPANDED: usize = 1 << 20;

    fn root(&self) -> Node {
        [UNSET; WIDTH]
    }

    fn expand(&self, node: &Node, children: &mut Vec<Node>) -> Expansion {
        let Some(level) = self.level(node) else { return Expansion::Branch { pruned: 0 } };
        if level.size == 0 {
            return Expansion::Leaf;
        }
        let line = level.tightest();
        children.extend(Self::children(node, &level, line));
        Expansion::Branch { pruned: level.pruned(line) }
    }
}

struct Walk<'a, V> {
    remainder: &'a Remainder,
    node: Node,
    nodes: u64,
    pruned: u128,
    context: &'a Context,
    visit: &'a mut V,
}

impl<V: FnMut(&Node) -> Result<()>> Walk<'_, V> {
    /// Searches below the first of `levels`, with the rest as room.
    fn descend(&mut self, levels: &mut [Level]) -> Result<()> {
        let (level, below) = levels.split_first_mut().expect("there is a level for each queen");
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_POLL) {
            self.context.poll()?;
        }
        if level.size == 0 {
            return (self.visit)(&self.node);
        }
        let line = level.tightest();
        self.pruned += u128::from(level.pruned(line));
        for (index, column) in line {
            let (row, next) = (usize::from(level.rows[index]), &mut below[0]);
            let spared = &self.remainder.spared[row * self.remainder.rows.len() + column];
            next.size = level.size - 1;
            next.free_columns = level.free_columns ^ 1 << column;
            // The remainders change nothing, and spare the checks of bounds.
            for place in 0..next.size % WIDTH {
                let from = place.wrapping_add(usize::from(place >= index)) % WIDTH;
                next.rows[place] = level.rows[from];
                next.open[place] = level.open[from] & spared[usize::from(level.rows[from]) % WIDTH];
            }
            self.node[row] = column as u8;
            self.descend(below)?;
        }
        Ok(())
    }
}
