//! The search as a stream of typed steps.

mod reasons;

use std::collections::VecDeque;

use super::search::{self, squares};
use super::{Board, Square, Tours};
use crate::engine::{Tree, Work};
use crate::graph::search::{Bits, Observer, PathTree, Position, View, Walk};
use crate::{Result, Symmetry};
use reasons::Landing;
pub use reasons::{DeadEnd, Pruning};

/// One thing that the search does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// The knight lands on a square.
    Place(Square),
    /// No tour continues the path.
    DeadEnd(DeadEnd),
    /// Some legal moves lead to no tour, and are not tried. [`Trace::pruning`] has them.
    RuleOut,
    /// The path is a tour.
    Solution,
    /// The knight leaves the path's last square again.
    Undo(Square),
}

/// The steps of the search that counts tours, without symmetries, made as they are asked for.
///
/// ```
/// use everyway::knight::{Board, Step, Tours, Trace};
///
/// let trace = Trace::new(Board::new(3, 4)?, Tours::From((0, 0)))?;
/// assert_eq!(trace.filter(|&step| step == Step::Solution).count(), 2);
/// # Ok::<(), everyway::Error>(())
/// ```
#[derive(Debug)]
pub struct Trace {
    walk: Walk<u128>,
    starts: std::vec::IntoIter<Position<u128>>,
    narrator: Narrator,
    work: Work,
}

impl Trace {
    /// The search for such tours, on a board of up to 128 squares.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) if the board is too large or the start is off it.
    pub fn new(board: Board, tours: Tours) -> Result<Self> {
        Self::of(board, tours, true)
    }

    /// The same without pruning: the textbook search. It fails as [`Trace::new`] does.
    pub fn unpruned(board: Board, tours: Tours) -> Result<Self> {
        Self::of(board, tours, false)
    }

    fn of(board: Board, tours: Tours, prunes: bool) -> Result<Self> {
        let tree = PathTree::new(&search::paths(&board.into(), tours)?, Symmetry::None, prunes)?;
        let starts: Vec<_> = tree.beginnings().map(|path| path.position).collect();
        Ok(Self {
            walk: Walk::new(tree.neighbours.clone(), prunes),
            starts: starts.into_iter(),
            work: Work { nodes: tree.root().is_none().into(), pruned: 0 },
            narrator: Narrator { tree, path: Vec::new(), steps: VecDeque::new(), pruning: None },
        })
    }

    /// The moves and the reason of the latest step, if it is a [`Step::RuleOut`] or a [`Step::DeadEnd`].
    pub fn pruning(&self) -> Option<&Pruning> {
        self.narrator.pruning.as_ref().filter(|_| self.narrator.steps.is_empty())
    }

    /// The work of the steps so far.
    pub fn work(&self) -> Work {
        self.work
    }
}

impl Iterator for Trace {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        if self.narrator.steps.is_empty() {
            if self.walk.is_finished() {
                match self.starts.next() {
                    Some(start) => self.walk.start(start),
                    None => self.narrator.finish(),
                }
            }
            self.walk.advance(1, &mut self.narrator);
        }
        let step = self.narrator.steps.pop_front()?;
        if let Step::Place(_) = step {
            self.work.nodes += 1;
        }
        self.work.pruned += self.pruning().map_or(0, |it| it.ruled_out.len() as u128);
        Some(step)
    }
}

/// Turns each move of a walk into steps.
#[derive(Debug)]
struct Narrator {
    tree: PathTree<u128>,
    path: Vec<Square>,
    steps: VecDeque<Step>,
    /// That of the last of the steps.
    pruning: Option<Pruning>,
}

impl Narrator {
    /// Shortens the path to `length`, square by square.
    fn retreat(&mut self, length: usize) {
        self.steps.extend(self.path.drain(length..).rev().map(Step::Undo));
    }

    fn finish(&mut self) {
        self.retreat(0);
        self.pruning = None;
    }
}

impl Observer<u128> for Narrator {
    fn land(&mut self, vertex: usize, left: usize, view: &View<u128>, moves: u128) {
        self.retreat(self.tree.neighbours.len() - 1 - left);
        let square = squares(&self.tree.paths)[vertex];
        self.path.push(square);
        self.steps.push_back(Step::Place(square));
        let landing = Landing { paths: &self.tree.paths, square, view, moves };
        self.pruning =
            (left > 0 && (moves != view.near || !moves.any())).then(|| landing.pruning());
        if left == 0 {
            self.steps.push_back(Step::Solution);
        } else if !moves.any() {
            self.steps.push_back(Step::DeadEnd(landing.dead_end()));
        } else if moves != view.near {
            self.steps.push_back(Step::RuleOut);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::search::Options;
    use crate::knight::tests::search::{board, plainly, run};

    #[test]
    fn steps_replay_to_the_count_and_its_work_and_what_is_left_out_has_no_tour() {
        for (board, tours, prune) in [
            (board(1, 1), Tours::Open, true),
            (board(1, 1), Tours::Closed, true),
            (board(3, 4), Tours::Open, false),
            (board(4, 5), Tours::Open, true),
            (board(5, 5), Tours::From((0, 1)), true),
            (board(3, 10), Tours::Closed, true),
        ] {
            let mut trace = if prune { Trace::new } else { Trace::unpruned }(board, tours).unwrap();
            let (mut path, mut found, all) = (Vec::new(), 0, Vec::from_iter(board.all()));
            let ends = if tours == Tours::Closed { &[(2, 1)] } else { &all[..] };
            let below = |from, free: &[Square]| plainly(board, from, free, ends);
            while let Some(step) = trace.next() {
                let free: Vec<_> = all.iter().copied().filter(|at| !path.contains(at)).collect();
                match step {
                    Step::Place(square) => path.push(square),
                    Step::Undo(square) => assert_eq!(path.pop(), Some(square)),
                    Step::Solution => found += u128::from(free.is_empty()),
                    Step::RuleOut => {
                        let pruning = trace.pruning().unwrap();
                        assert!(!pruning.ruled_out.is_empty());
                        for &next in &pruning.ruled_out {
                            let rest =
                                Vec::from_iter(free.iter().copied().filter(|&at| at != next));
                            assert_eq!(below(next, &rest), 0);
                        }
                        // The reason never gives a square two exits, or none.
                        for exits in pruning.reason.split("leads only to ").skip(1) {
                            let words = Vec::from_iter(exits.split(' '));
                            assert!(words[0].contains(',') && words[1] == "and", "{exits}");
                        }
                    }
                    Step::DeadEnd(_) => assert_eq!(below(path[path.len() - 1], &free), 0),
                }
            }
            let symmetry = Symmetry::None;
            let options = Options { symmetry, prune, split_depth: Some(2), count_work: true };
            assert_eq!(
                ((found, Some(trace.work())), path),
                (run(board, tours, options, 2), Vec::new())
            );
        }
    }
}
