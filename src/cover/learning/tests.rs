use proptest::prelude::*;

use super::*;
use crate::cover::tests::{cases, dominoes};
use crate::cover::{Search, check};
use crate::engine::Runner;
use crate::testing::{seeded, visited};

/// All that it finds, in order, if it is given more effort so much at a time. And its conflicts.
fn learnt(matrix: &Matrix, turn: u64) -> (Vec<Vec<usize>>, u64) {
    let context = Context::default();
    let (mut learner, mut covers) = (Learner::new(matrix, &context).unwrap(), Vec::new());
    loop {
        match learner.next(learner.effort() + turn, &context).unwrap() {
            Found::Cover(cover) => covers.push(cover),
            Found::NothingYet => {}
            Found::NoMore => return (covers, learner.analysis.conflicts),
        }
    }
}

fn sorted(mut covers: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    covers.sort();
    covers
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, ..seeded(27) })]

    #[test]
    fn it_finds_what_brute_force_does(case in cases(0..5, 12)) {
        prop_assert_eq!(sorted(learnt(&case.matrix(), 1).0), case.covers());
    }

    #[test]
    fn it_finds_what_the_search_does(case in cases(6..12, 36)) {
        let matrix = case.matrix();
        let listed = visited(|keep| Search::new(&matrix).for_each(&Runner::new().threads(1), keep));
        prop_assert_eq!(sorted(learnt(&matrix, 1 << 20).0), sorted(listed));
    }
}

/// The count is from OEIS A000170.
#[test]
fn restarts_and_reductions_lose_no_cover_and_turns_change_nothing() {
    let mut queens = Matrix::new(20, 40).unwrap();
    for (row, column) in (0..100).map(|square| (square / 10, square % 10)) {
        queens.add_option([row, 10 + column, 20 + row + column, 50 + row - column]).unwrap();
    }
    let (covers, conflicts) = learnt(&queens, 1 << 30);
    assert!(conflicts > 2 * REDUCTION[0], "{conflicts}");
    assert!(covers.iter().all(|cover| check(&queens, cover).is_none()));
    assert_eq!(learnt(&queens, 100), (covers.clone(), conflicts));
    assert_eq!(std::collections::BTreeSet::from_iter(&covers).len(), 724);
    assert_eq!(covers.len(), 724);
}

#[test]
fn it_refutes_only_what_has_no_cover_and_only_with_enough_effort() {
    let refutes = |matrix, effort| refutes(&matrix, effort, &Context::default()).unwrap();
    assert!(refutes(dominoes(5, 5), 1 << 30));
    assert!(!refutes(dominoes(5, 5), 10) && !refutes(dominoes(5, 6), 1 << 30));
}

#[test]
fn restarts_follow_lubys_sequence() {
    assert_eq!(Vec::from_iter((1..=15).map(luby)), [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
}
