//! Symmetry, as weighted cases that each keep the queens to some squares.
//!
//! The weighted counts of the cases add up to the number of solutions, so the search needs no
//! test of its own for symmetry.

use std::cmp::Reverse;

use super::search::whole_row;
use crate::Symmetry;
use crate::queens::{Board, Piece, plain};

/// A set of solutions that stands for `weight` sets of the same size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub(crate) weight: u8,
    rule: Rule,
}

#[derive(Clone, Copy, Debug)]
enum Rule {
    Anywhere,
    /// The first queen is left of the middle.
    LeftHalf,
    /// The first queen is in the middle column, so the second is not, and that one is left of it.
    MiddleThenLeftHalf,
    Border(Border),
    /// On a torus: the first queen is in the corner, and the second left of the middle.
    Corner,
}

impl Case {
    /// The cases that cover a board exactly once, by as much of `symmetry` as it keeps.
    pub(crate) fn of(board: &Board, symmetry: Symmetry) -> Vec<Self> {
        let n = board.side();
        let doubled = |rule| Self { weight: 2, rule };
        // Below side 2 the only solution is its own image.
        match if n < 2 { Symmetry::None } else { board.usable_symmetry(symmetry) } {
            Symmetry::None => vec![Self { weight: 1, rule: Rule::Anywhere }],
            // A torus can be shifted until its first queen is in the corner, and mirrored about that column.
            Symmetry::Full if board.rules().piece == Piece::Toroidal && board.is_plain() => {
                vec![Self { weight: 2 * n as u8, rule: Rule::Corner }]
            }
            Symmetry::Full => {
                let last = u8::try_from(n - 1).expect("a row fits a word");
                Border::candidates(last).into_iter().filter_map(|it| it.as_case(last)).collect()
            }
            Symmetry::Mirror if n.is_multiple_of(2) => vec![doubled(Rule::LeftHalf)],
            Symmetry::Mirror => vec![doubled(Rule::LeftHalf), doubled(Rule::MiddleThenLeftHalf)],
        }
    }

    /// The queens of the top, bottom, left and right edges, if this case fixes them.
    pub(crate) fn edges(self, n: u32) -> Option<[(u32, u32); 4]> {
        let Rule::Border(border) = self.rule else { return None };
        Some(border.queens((n - 1) as u8).map(|(row, column)| (row.into(), column.into())))
    }

    /// The squares of `row` on which this case allows a queen.
    pub(crate) fn allowed(self, n: u32, row: u32) -> u64 {
        match (self.rule, row) {
            (Rule::LeftHalf, 0) | (Rule::MiddleThenLeftHalf, 1) => whole_row(n / 2),
            (Rule::MiddleThenLeftHalf, 0) => 1 << (n / 2),
            (Rule::Corner, 0) => 1,
            (Rule::Corner, 1) => whole_row(n / 2 + 1),
            (Rule::Border(border), _) => border.allowed(n, row),
            _ => whole_row(n),
        }
    }
}

/// Where the queens of the four edges stand: columns for `top` and `bottom`, rows for `left` and
/// `right`. A queen in a corner serves two edges.
///
/// A symmetry of the board maps the solutions with one border onto those with another, so one
/// border of each orbit is enough. Its queens also rule out squares long before their rows come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Border {
    top: u8,
    bottom: u8,
    left: u8,
    right: u8,
}

impl Border {
    /// Legal borders in increasing order, among them the chosen member of every orbit.
    ///
    /// That member has its top queen in the left half, or its mirror image would be less. Its side
    /// queens stand at least as low as those of its images.
    fn candidates(last: u8) -> Vec<Self> {
        let wide = |(row, column): (u8, u8)| (row.into(), column.into());
        let spares = |a, b| a == b || !plain::attack(wide(a), wide(b));
        let mut borders = Vec::new();
        for (top, bottom) in (0..=last / 2).flat_map(|a| (0..=last).map(move |b| (a, b))) {
            let ends = [(0, top), (last, bottom)];
            let fits = |queen| ends.iter().all(|&end| spares(end, queen));
            if !fits(ends[0]) {
                continue;
            }
            let least = (top + bottom).max(2 * last - top - bottom);
            for left in (0..=last).filter(|&left| fits((left, 0))) {
                let rights = (least.saturating_sub(left)..=last)
                    .filter(|&right| fits((right, last)) && spares((left, 0), (right, last)));
                borders.extend(rights.map(|right| Self { top, bottom, left, right }));
            }
        }
        borders
    }

    /// The case of this border, if it is the chosen member of its orbit.
    fn as_case(self, last: u8) -> Option<Case> {
        let images = self.images(last);
        images.iter().all(|image| self.rank() <= image.rank()).then(|| {
            let fixing: u8 = images.iter().map(|&image| u8::from(image == self)).sum();
            Case { weight: 8 / fixing, rule: Rule::Border(self) }
        })
    }

    /// Orders an orbit. The search is quickest where the side queens stand low, since it then spends
    /// no steps on their rows until few branches are left.
    fn rank(self) -> (Reverse<u8>, Self) {
        (Reverse(self.left + self.right), self)
    }

    fn images(self, last: u8) -> [Self; 8] {
        let mirror = |Self { top, bottom, left, right }| Self {
            top: last - top,
            bottom: last - bottom,
            left: right,
            right: left,
        };
        let transpose = |Self { top, bottom, left, right }| Self {
            top: left,
            bottom: right,
            left: top,
            right: bottom,
        };
        // Two reflections at 45 degrees, applied in turn, pass through all eight symmetries.
        let mut images = [self; 8];
        for i in 1..8 {
            images[i] = if i % 2 == 1 { mirror(images[i - 1]) } else { transpose(images[i - 1]) };
        }
        images
    }

    /// The queens, as row and column.
    fn queens(self, last: u8) -> [(u8, u8); 4] {
        [(0, self.top), (last, self.bottom), (self.left, 0), (self.right, last)]
    }

    /// The border's own queen if it has one in `row`, and otherwise what it leaves unattacked.
    fn allowed(self, n: u32, row: u32) -> u64 {
        let mut allowed = whole_row(n);
        for (queen_row, column) in self.queens((n - 1) as u8) {
            let (queen, distance) = (1_u64 << column, row.abs_diff(queen_row.into()));
            if distance == 0 {
                return queen;
            }
            allowed &= !(queen | queen << distance | queen >> distance);
        }
        allowed
    }
}
