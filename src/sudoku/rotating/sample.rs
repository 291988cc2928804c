//! Uniform random solutions, from a tree of the arrangements and then of their cells.

use super::classes::{Candidates, Prefix};
use super::count::sum;
use super::{Puzzle, Search, State};
use crate::Result;
use crate::engine::{Context, Runner, Sampler, Subtrees, TreeSearch, Work, lost};
use crate::sudoku::{Grid, Solver};

struct Arrangements(Search, Candidates);

#[derive(Clone)]
enum Node {
    Boxes(Prefix),
    Cells(State, Grid),
}

impl Subtrees for Arrangements {
    type Node = Node;
    type Tally = u128;
    type Scratch = Solver;

    fn root(&self) -> Node {
        Node::Boxes(Prefix::EMPTY)
    }

    fn scratch(&self) -> Solver {
        self.0.solver()
    }

    /// Only a node that has solutions is expanded below the pieces, so no clues clash.
    fn expand(
        &self,
        node: &Node,
        children: &mut Vec<Node>,
        _: &mut Solver,
        _: &Context,
    ) -> Result<Option<Work>> {
        match *node {
            Node::Boxes(prefix) if prefix.is_empty() => {
                children.extend(self.1.pieces().into_iter().map(Node::Boxes))
            }
            Node::Boxes(prefix) => self.1.try_each(prefix, |state| {
                children.push(Node::Cells(state, Grid(self.1.tiles.grid(state))));
                Ok(())
            })?,
            Node::Cells(state, grid) => {
                let Some((cell, digits)) = grid.tightest() else { return Ok(None) };
                children.extend(digits.map(|digit| Node::Cells(state, grid.with(cell, digit))));
            }
        }
        Ok(Some(Work::default()))
    }

    fn count(&self, node: &Node, solver: &mut Solver, context: &Context) -> Result<u128> {
        match node {
            Node::Boxes(prefix) => Ok(sum(&self.1, *prefix, None, solver, context)?.solutions),
            Node::Cells(_, grid) => solver.count(&grid.0, None, context).map(u128::from),
        }
    }

    fn count_plainly(&self, node: &Node, context: &Context) -> Result<u128> {
        self.count(node, &mut self.0.method(self.0.method.other()).solver(), context)
    }
}

impl Search {
    /// Counts the solutions that [`Search::for_each`] visits, to draw uniform random ones.
    pub fn sampler(
        &self,
        puzzle: &Puzzle,
        runner: &Runner,
    ) -> Result<Sampler<'static, (State, Grid)>> {
        self.isa.require()?;
        let tree = Arrangements(*self, self.listed(puzzle));
        let search = TreeSearch::split("arrangements", tree, Some(1), &runner.context()?)?;
        Sampler::of_tree(search, 0, runner, |_: &Arrangements, leaf, _, _| match leaf.part {
            Node::Cells(state, grid) => Ok(vec![(state, grid); leaf.ranks.len()]),
            Node::Boxes(_) => Err(lost()),
        })
    }
}

#[test]
fn every_method_is_uniform_with_spin_and_without() {
    use crate::engine::sampler_tests::assert_uniform;
    use crate::sudoku::Method;

    let boxes =
        ".2...1.7. ...7...9. 7.6...54. 5.3.9.4.. 6.83....9 .6..81... .8....25. 9..61...7 ...54..6.";
    let (puzzle, runner): (Puzzle, _) = (boxes.parse().unwrap(), Runner::new());
    let key = |(state, grid): (State, Grid)| (state.0, grid.0);
    for search in [Search::new(), Search::new().method(Method::Dlx), Search::new().spin(true)] {
        let all = crate::testing::visited(|keep| {
            search.for_each(&puzzle, &runner, |state, grid| keep(&key((state, *grid))))
        });
        assert!(all.len() > 10);
        assert_uniform(&search.sampler(&puzzle, &runner).unwrap().map(key), &all, search);
    }
}
