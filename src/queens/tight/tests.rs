//! Every method on random constrained boards, against brute force.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::*;
use crate::Symmetry;
use crate::engine::{Problem, Random, Runner};
use crate::queens::{Count, Diagonal, Method, brute};
use crate::testing::assert_recomputed;

/// A board whose blocked squares are closed under up to two random symmetries.
fn random_board(n: u32, random: &mut Random) -> Board {
    let mut below = |bound: u32| random.below(bound.into()) as u32;
    let all = Board::new(n).kept_symmetries();
    let motions: Vec<_> = (0..below(3)).map(|_| all[below(8) as usize]).collect();
    let mut board = Board::new(n);
    for _ in 0..below(1 + n * n / (3 + 9 * motions.len() as u32)) {
        let mut square = (below(n), below(n));
        for _ in 0..40 {
            board = board.block(square.0, square.1).unwrap();
            let motion = motions.get(below(motions.len() as u32) as usize);
            square = motion.map_or(square, |motion| motion.apply(n, square));
        }
    }
    for _ in 0..below(6).saturating_sub(3) {
        let queen = (below(n), below(n));
        let image = motions.first().map_or(queen, |motion| motion.apply(n, queen));
        board = board.place(queen.0, queen.1).unwrap().place(image.0, image.1).unwrap();
    }
    for _ in 0..below(6).saturating_sub(3) {
        let kind = [Diagonal::Rising, Diagonal::Falling][below(2) as usize];
        board = board.block_diagonal(kind(below(2 * n - 1).into())).unwrap();
    }
    board
}

fn obeys(board: &Board, columns: &[u32]) -> bool {
    board.placed().all(|(row, column)| columns[row as usize] == column)
        && (0..).zip(columns).all(|(row, &column)| !board.is_blocked(row, column))
}

fn assert_solves(board: &Board, columns: &[u32]) {
    let full = (0..).zip(columns).fold(board.clone(), |b, (r, &c)| b.place(r, c).unwrap());
    assert_eq!((full.placed().len(), full.clash()), (board.side() as usize, None));
    assert!(obeys(board, columns));
}

fn classes(board: &Board, solutions: &[Vec<u32>]) -> usize {
    let least = |columns: &Vec<u32>| {
        let images = board.kept_symmetries().into_iter().map(|motion| {
            let queens = (0..).zip(columns).map(|(r, &c)| motion.apply(board.side(), (r, c)));
            BTreeSet::from_iter(queens)
        });
        images.min()
    };
    BTreeSet::from_iter(solutions.iter().map(least)).len()
}

fn listed(board: &Board, threads: usize, batch: usize) -> Vec<Vec<u32>> {
    let mut all = Vec::new();
    let ending = list::in_batches(board, &Runner::new().threads(threads), batch, |columns, _| {
        all.push(columns.to_vec());
        Ok(ControlFlow::Continue(()))
    });
    ending.unwrap();
    all
}

#[test]
fn random_boards_agree_with_brute_force() {
    let (mut random, runner) = (Random::new(1), Runner::new().threads(1));
    let (context, mut groups) = (Context::default(), BTreeSet::new());
    for n in 1..=9 {
        let all = BTreeSet::from_iter(brute::solutions(n));
        for round in 0..60 {
            let board = random_board(n, &mut random);
            let expected: Vec<_> = all.iter().filter(|s| obeys(&board, s)).cloned().collect();
            groups.extend((!expected.is_empty()).then(|| board.kept_symmetries().len()));
            let methods = [Method::Colour, Method::Bitboard, Method::Tight, Method::Brute];
            for method in methods.into_iter().take(if n < 8 { 4 } else { 3 }) {
                for symmetry in Symmetry::ALL {
                    let count = Count::new(board.clone()).method(method).symmetry(symmetry);
                    let count = count.split_depth(round % 4);
                    let found = [count.clone(), count.unique(true)]
                        .map(|count| count.run(&runner).unwrap().answer as usize);
                    let wanted = [expected.len(), classes(&board, &expected)];
                    assert_eq!(found, wanted, "{method} {symmetry} {board:?}");
                }
                let count = Count::new(board.clone()).method(method).split_depth(round % 3);
                let problem = count.unique(true).problem().unwrap();
                let pieces = (0..problem.plan().pieces).rev().take(12);
                assert_recomputed(&problem, pieces, (method, &board));
            }
            assert_eq!(listed(&board, 1, 1 << (round % 6)), expected, "{board:?}");
            let solution = restarts::solve(&board, &context).unwrap();
            assert!(solution.map_or(expected.is_empty(), |s| expected.contains(&s)), "{board:?}");
        }
    }
    assert_eq!(Vec::from_iter(groups), [1, 2, 4, 8]);
}

#[test]
fn the_fast_methods_agree_on_larger_boards() {
    let (mut random, runner) = (Random::new(2), Runner::new());
    for n in (0..24).map(|round| 10 + round % 4) {
        let count = Count::new(random_board(n, &mut random)).unique(n % 3 == 0);
        let found = [Method::Bitboard, Method::Colour, Method::Tight, Method::Auto]
            .map(|method| count.clone().method(method).run(&runner).unwrap().answer);
        assert_eq!(found, [found[0]; 4], "{count:?}");
    }
}

#[test]
fn work_and_order_do_not_depend_on_the_split() {
    let board = Board::new(12).block(0, 1).unwrap();
    let count = Count::new(board.clone()).method(Method::Tight).stats(true);
    let [whole, split] = [0, 4].map(|depth| count.clone().split_depth(depth).run(&Runner::new()));
    let (whole, split) = (whole.unwrap(), split.unwrap());
    assert_eq!((whole.answer, whole.work), (split.answer, split.work));
    let all = listed(&board, 2, 1 << 16);
    assert!(all.len() as u128 == whole.answer && all.is_sorted_by(|a, b| a < b));
    assert_eq!(listed(&board, 1, 500), all);
}

#[test]
fn restarts_settle_boards_that_take_many_attempts() {
    let (mut random, mut answers) = (Random::new(3), BTreeSet::new());
    for round in 0..16 {
        let mut board = Board::new(36);
        for _ in 0..1900 + 30 * round {
            board = board.block(random.below(36) as u32, random.below(36) as u32).unwrap();
        }
        let solution = restarts::solve(&board, &Context::default()).unwrap();
        solution.iter().for_each(|columns| assert_solves(&board, columns));
        let count = Count::new(board).run(&Runner::new()).unwrap().answer;
        assert_eq!(solution.is_some(), count > 0);
        answers.insert(count > 0);
    }
    assert_eq!(answers.len(), 2);
}

#[test]
fn large_boards_are_completed_and_counted() {
    let board = Board::new(1000).place(0, 0).unwrap().place(500, 3).unwrap().block(1, 2).unwrap();
    let columns = restarts::solve(&board, &Context::default()).unwrap().unwrap();
    assert_solves(&board, &columns);
    assert!(matches!(Tight::plan(&board, None, false), Err(crate::Error::Invalid(_))));

    let kept = (0..).zip(&columns).filter(|(row, _)| row % 50 != 7);
    let board = kept.fold(board, |board, (row, &column)| board.place(row, column).unwrap());
    let all = listed(&board, 1, 64);
    assert!(all.contains(&columns));
    all.iter().take(9).for_each(|columns| assert_solves(&board, columns));
    assert_eq!(Count::new(board).run(&Runner::new()).unwrap().answer, all.len() as u128);
}
