//! Uniform random solutions, by any method.

use super::brute::Permutations;
use super::count::{Count, Counter};
use super::list::is_least;
use super::solving::{Images, Solving};
use crate::engine::{Runner, Sampler, TreeSearch};
use crate::{Error, Result};

impl Count {
    /// Counts the solutions, to draw random ones: each as the column of every row's queen. If the count is
    /// [unique](Count::unique), every class is as likely as any other, and comes as its least solution.
    pub fn sampler(&self, runner: &Runner) -> Result<Sampler<'static, Vec<u32>>> {
        let (board, n) = (&self.board, self.board.side());
        if board.rules().obstacle(n).is_some() {
            return Ok(Sampler::empty());
        }
        let counted = match self.counter(false)? {
            Counter::Colour(split) => split.sampler(runner)?,
            Counter::Bitboard(search) => leaves(search, n, runner)?,
            Counter::Tight(search) => leaves(search, n, runner)?,
            Counter::Orbits(search) => leaves(search, n, runner)?,
            Counter::Brute(brute) => leaves(Permutations::plan(brute)?, n, runner)?,
        };
        self.clone().unique(false).known().check(counted.ranks()).map_err(Error::Inconsistent)?;
        let images = Images::new(board, self.chosen_symmetry());
        let all = counted
            .spread(images.len(), move |columns, number| images.of_solution(number, &columns));
        let motions = if self.unique { board.kept_symmetries() } else { Vec::new() };
        Ok(all.keeping(motions.len().max(1), move |columns| is_least(columns, &motions)))
    }
}

fn leaves<S: Solving + 'static>(
    search: TreeSearch<S>,
    n: u32,
    runner: &Runner,
) -> Result<Sampler<'static, Vec<u32>>> {
    Sampler::of_tree(search, 4 * n as usize, runner, |tree: &S, leaf, _, _| {
        Ok(leaf.ranks.iter().map(|&rank| tree.solution(&leaf.part, rank)).collect())
    })
}

#[cfg(test)]
pub(super) mod tests {
    use super::super::symmetric::Orbits;
    use super::super::{Board, List, Method, Piece, Turn};
    use super::*;
    use crate::Symmetry;
    use crate::engine::sampler_tests::{assert_uniform, is_exact, passes_chi_square};
    use crate::testing::visited;

    pub fn listed(board: &Board, unique: bool) -> Vec<Vec<u32>> {
        visited(|keep| List::new(board.clone()).unique(unique).for_each(&Runner::new(), keep))
    }

    /// Every method and symmetry on small boards, with each kind of constraint and of rules.
    pub fn counts() -> Vec<Count> {
        let blocking = |n, squares: &[(u32, u32)]| {
            squares.iter().fold(Board::new(n), |board, &(r, c)| board.block(r, c).unwrap())
        };
        let mut boards = Vec::from_iter([0, 1, 3, 4, 5, 6, 7, 8, 9].map(Board::new));
        boards.extend([
            Board::new(9).place(4, 4).unwrap(),
            Board::new(9).place(1, 2).unwrap(),
            // A queen that leaves more symmetry than the blocked square beside it, and each single reflection.
            blocking(9, &[(4, 5)]).place(4, 4).unwrap(),
            blocking(8, &[(1, 2), (1, 5)]),
            blocking(8, &[(2, 1), (5, 1)]),
            blocking(8, &[(2, 1), (1, 2)]),
        ]);
        let mut counts = Vec::new();
        for (board, symmetry) in boards.iter().flat_map(|b| Symmetry::ALL.map(|own| (b, own))) {
            let count = Count::new(board.clone()).symmetry(symmetry);
            counts.extend([Method::Colour, Method::Bitboard].map(|own| count.clone().method(own)));
            counts.push(count.clone().method(Method::Bitboard).split_depth(2));
            if symmetry == Symmetry::Full {
                counts.push(count.clone().method(Method::Tight).split_depth(1));
                counts.extend((board.side() < 9).then(|| count.method(Method::Brute)));
            }
        }
        let under_rules = [
            Board::new(11).piece(Piece::Toroidal),
            blocking(7, &[(0, 3)]).piece(Piece::Toroidal),
            Board::new(11).piece(Piece::Superqueen),
            Board::new(12).invariant(Turn::Half),
            blocking(11, &[(0, 3)]).invariant(Turn::Half),
            Board::new(16).invariant(Turn::Quarter),
            Board::new(13).piece(Piece::Toroidal).invariant(Turn::Quarter),
            Board::new(6).invariant(Turn::Quarter),
        ];
        let each = |board: Board| Symmetry::ALL.map(|own| Count::new(board.clone()).symmetry(own));
        counts.into_iter().chain(under_rules.into_iter().flat_map(each)).collect()
    }

    #[test]
    fn every_method_and_symmetry_is_uniform_on_solutions_and_on_classes() {
        for (count, at) in counts().into_iter().zip(0..) {
            for unique in [false].into_iter().chain((at % 4 == 0).then_some(true)) {
                let sampler = count.clone().unique(unique).sampler(&Runner::new()).unwrap();
                assert_uniform(&sampler, &listed(&count.board, unique), (&count, unique));
            }
        }
    }

    #[test]
    fn the_plans_with_large_pieces_are_uniform_too() {
        let plans = ["colour-rings.v2", "colour-rings.v1", "colour-trees-full.v2"];
        for (n, plan) in
            [8, 10].into_iter().flat_map(|n| plans.map(|plan| (n, plan))).chain([(9, plans[2])])
        {
            let sampler = Count::new(n).plan(plan).sampler(&Runner::new()).unwrap();
            assert_uniform(&sampler, &listed(&n.into(), false), (n, plan));
        }
        let sampler = Count::new(12).plan(plans[0]).sampler(&Runner::new()).unwrap();
        assert!(is_exact(&sampler, &listed(&12.into(), false)));
    }

    #[test]
    fn folded_orbits_are_uniform_where_some_have_lost_their_mirror_image() {
        for board in [Board::new(17), Board::new(20).block(0, 5).unwrap().block(8, 2).unwrap()] {
            let board = board.invariant(Turn::Quarter);
            let search = Orbits::folded(&board).plan("folded").unwrap();
            assert_uniform(
                &leaves(search, board.side(), &Runner::new()).unwrap(),
                &listed(&board, false),
                &board,
            );
        }
    }

    #[test]
    fn the_checks_notice_a_symmetry_whose_weights_are_not_spread() {
        let (count, runner) = (Count::new(9).method(Method::Bitboard), Runner::new());
        let Counter::Bitboard(search) = count.counter(false).unwrap() else { unreachable!() };
        let images = Images::new(&count.board, Symmetry::Full);
        // The identity comes twice as often as any other symmetry.
        let wrong = leaves(search, 9, &runner).unwrap();
        let wrong =
            wrong.spread(9, move |columns, number| images.of_solution(number % 8, &columns));
        let all = listed(&count.board, false);
        assert!(!is_exact(&wrong, &all) && !passes_chi_square(&wrong, &all));
    }
}
