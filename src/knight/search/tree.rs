//! The search tree, node by node: its root, its symmetries and its upper levels.

use super::bits::Bits;
use super::rules::{View, ends_after};
use crate::engine::{Expansion, Tree};
use crate::error::refuse;
use crate::knight::{Board, Region, Square, Tours, is_move};
use crate::{Result, Symmetry};

/// The most squares that a set holds.
pub(crate) const MAX_SQUARES: usize = 128;

/// All that the rest of a tour depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    /// Where the knight stands.
    pub square: u8,
    /// The squares not yet visited.
    pub free: u128,
    /// The free squares on which the tour may still end.
    pub ends: u128,
}

/// A path, standing for all its images under the symmetries that are used.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path {
    pub position: Position,
    pub start: u8,
    /// The square after that, or the start again if there is none yet.
    pub second: u8,
    /// The number of those images that have the same start.
    pub weight: u8,
    /// The set of `Paths::symmetries` that fix every square of the path. None fixes a move.
    pub symmetries: u8,
}

/// The tree of the paths that may become tours. The node `None` is the empty board.
#[derive(Debug)]
pub(super) struct Paths {
    pub board: Board,
    pub tours: Tours,
    pub prunes: bool,
    /// The square of each bit, row by row. A hole has none.
    pub squares: Vec<Square>,
    pub neighbours: [u128; MAX_SQUARES],
    /// The squares on which row plus column is even, and those on which it is odd.
    pub colours: [u128; 2],
    /// The image of each square, under each symmetry in use other than the identity.
    symmetries: Vec<Vec<u8>>,
}

impl Paths {
    pub fn new(
        region: impl Into<Region>,
        tours: Tours,
        symmetry: Symmetry,
        prunes: bool,
    ) -> Result<Self> {
        let region = region.into();
        let board = region.board();
        region.require(tours)?;
        if region.squares() > MAX_SQUARES as u64 {
            refuse!(
                "the search takes boards of up to {MAX_SQUARES} squares, and the {region} has {}; \
                 choose a smaller board",
                region.squares()
            );
        }
        let squares = Vec::from_iter(board.all().filter(|&square| region.has(square)));
        let (neighbours, colours, symmetries) = ([0; MAX_SQUARES], [0; 2], Vec::new());
        let mut tree = Self { board, tours, prunes, squares, neighbours, colours, symmetries };
        for (index, &(row, column)) in tree.squares.iter().enumerate() {
            tree.colours[usize::from(row % 2 != column % 2)] |= 1 << index;
            for (to, &other) in tree.squares.iter().enumerate() {
                tree.neighbours[index] |= u128::from(is_move((row, column), other)) << to;
            }
        }
        tree.symmetries = tree.useful_symmetries(&region, symmetry);
        Ok(tree)
    }

    pub fn square(&self, index: u8) -> Square {
        self.squares[usize::from(index)]
    }

    /// The bit of a square that is no hole.
    pub fn index(&self, square: Square) -> u8 {
        self.squares.partition_point(|&other| other < square) as u8
    }

    /// The symmetries that map the tours in question to one another. With the identity they are a
    /// group. Loops have none, since they are pinned to their first square and a direction.
    fn useful_symmetries(&self, region: &Region, symmetry: Symmetry) -> Vec<Vec<u8>> {
        let (rows, columns) = (self.board.rows(), self.board.columns());
        // The bits flip the columns, flip the rows and transpose. Reflections come first.
        let image = |code: u8, (row, column): Square| {
            let column = if code & 1 == 0 { column } else { columns - 1 - column };
            let row = if code & 2 == 0 { row } else { rows - 1 - row };
            if code & 4 == 0 { (row, column) } else { (column, row) }
        };
        let (codes, most) = match symmetry {
            Symmetry::Full => (&[1, 2, 4, 7, 3, 5, 6][..], 7),
            Symmetry::Mirror => (&[1, 2, 4, 7][..], 1),
            Symmetry::None => return Vec::new(),
        };
        let applies = |&&code: &&u8| {
            (code & 4 == 0 || rows == columns)
                && self.tours != Tours::Closed
                && self.tours.ends().all(|end| image(code, end) == end)
                && self.squares.iter().all(|&square| region.has(image(code, square)))
        };
        let table =
            |&code: &u8| self.squares.iter().map(|&at| self.index(image(code, at))).collect();
        codes.iter().filter(applies).take(most).map(table).collect()
    }

    pub fn all(&self) -> u128 {
        self.colours[0] | self.colours[1]
    }

    /// The squares from which a loop may come back to its start, after leaving by way of `second`. It
    /// comes back from a later one, which picks one of its directions.
    pub fn returns(&self, Path { start, second, .. }: Path) -> u128 {
        let near = self.neighbours[usize::from(start)];
        if second == start { near.rest() } else { near >> second >> 1 << second << 1 }
    }

    /// Whether the walk knows all the rules below a path. It knows neither symmetries nor the direction
    /// of a loop whose start has more than two moves. Both end with the first move.
    pub fn is_walkable(&self, path: Path) -> bool {
        let is_undirected = self.tours == Tours::Closed
            && path.second == path.start
            && self.returns(path).several();
        path.symmetries == 0 && !is_undirected || !path.position.free.any()
    }

    fn all_symmetries(&self) -> u8 {
        (1 << self.symmetries.len()) - 1
    }

    /// The images of `square` under a set of symmetries, and those of them that fix it.
    fn orbit(&self, square: u8, symmetries: u8) -> (u128, u8) {
        let (mut images, mut fixing) = (1 << square, 0);
        for symmetry in u64::from(symmetries).squares() {
            let image = self.symmetries[usize::from(symmetry)][usize::from(square)];
            images |= 1 << image;
            fixing |= u8::from(image == square) << symmetry;
        }
        (images, fixing)
    }

    /// A set after a half turn of the board and its holes, which reverses the order of the squares.
    fn turned_set(&self, set: u128) -> u128 {
        set.reverse_bits() >> (MAX_SQUARES - self.squares.len())
    }

    /// The position after that turn.
    pub fn turned(&self, Position { square, free, ends }: Position) -> Position {
        let [free, ends] = [free, ends].map(|set| self.turned_set(set));
        Position { square: self.squares.len() as u8 - 1 - square, free, ends }
    }

    /// The neighbours after that turn.
    pub fn turned_neighbours(&self) -> [u128; MAX_SQUARES] {
        let mut neighbours = self.neighbours.map(|set| self.turned_set(set));
        neighbours[..self.squares.len()].reverse();
        neighbours
    }

    /// The starts that a path from `start` stands for.
    pub fn starts_like(&self, start: u8) -> u128 {
        self.orbit(start, self.all_symmetries()).0
    }

    /// The path of one square.
    pub fn begin(&self, start: u8) -> Path {
        let free = self.all() ^ (1 << start);
        let symmetries = self.orbit(start, self.all_symmetries()).1;
        let position = Position { square: start, free, ends: free };
        let path = Path { position, start, second: start, weight: 1, symmetries };
        let mut ends = match self.tours.end() {
            Some(end) => free & 1 << self.index(end),
            None if self.tours == Tours::Closed => self.returns(path),
            None => free,
        };
        if self.prunes {
            let colour = usize::from(self.colours[1] >> start & 1 == 1);
            let (same, other) = (self.colours[colour] & free, self.colours[1 - colour]);
            // Colours alternate, beginning with the other one.
            ends &= match other.len().checked_sub(same.len()) {
                Some(0) => same,
                Some(1) => other,
                _ => 0,
            };
        }
        Path { position: Position { ends, ..position }, ..path }
    }

    /// The paths of one square, one of each orbit. They are the root, or else its children.
    pub fn beginnings(&self) -> impl Iterator<Item = Path> {
        let starts = match self.tours.start() {
            Some(start) => 1 << self.index(start),
            // One square alone is no loop.
            None if self.tours == Tours::Closed => {
                u128::from(self.all().several()) << self.all().first()
            }
            None => self.all(),
        };
        let is_first = |&start: &u8| self.starts_like(start).first() == start;
        starts.squares().filter(is_first).map(|start| self.begin(start))
    }

    fn view(&self, Position { square, free, ends }: Position) -> View<u128> {
        let near = self.neighbours[usize::from(square)] & free;
        let mut view = View { free, ends, near, tight: 0, cut_off: 0 };
        for square in near.squares().filter(|_| self.prunes) {
            let exits = self.neighbours[usize::from(square)] & free;
            view.tight |= u128::from(!exits.several()) << square;
            view.cut_off |= u128::from(!exits.any()) << square;
        }
        view
    }
}

impl Tree for Paths {
    type Node = Option<Path>;

    const MAX_UNITS: usize = 1 << 20;
    const MAX_EXPANDED: usize = 1 << 22;

    fn root(&self) -> Option<Path> {
        if matches!(self.tours, Tours::Open | Tours::To(_)) {
            None
        } else {
            self.beginnings().next()
        }
    }

    fn expand(&self, node: &Option<Path>, children: &mut Vec<Option<Path>>) -> Expansion {
        let Some(path) = *node else {
            children.extend(self.beginnings().map(Some));
            return Expansion::Branch { pruned: 0 };
        };
        if !path.position.free.any() {
            return Expansion::Leaf;
        }
        let view = self.view(path.position);
        let moves = view.moves();
        for square in moves.squares() {
            let (images, symmetries) = self.orbit(square, path.symmetries);
            if images.first() == square {
                let mut ends = ends_after(view.ends, view.tight, 1 << square);
                let second = if path.second == path.start { square } else { path.second };
                if self.tours == Tours::Closed && !self.is_walkable(path) {
                    ends &= self.returns(Path { second, ..path });
                }
                let position = Position { square, free: view.free ^ (1 << square), ends };
                let weight = path.weight * images.len() as u8;
                children.push(Some(Path { position, second, weight, symmetries, ..path }));
            }
        }
        Expansion::Branch { pruned: (view.near ^ moves).len().into() }
    }
}
