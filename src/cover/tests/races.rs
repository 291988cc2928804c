//! Problems on which one method alone would never end.

use super::*;
use crate::BigUint;
use crate::engine::Random;

/// Walks through a random layered graph, and their number. Most paths of the search die early, so its probes miss
/// the tree.
fn walks(steps: usize, seed: u64) -> (Matrix, BigUint) {
    let (mut matrix, mut random) = (Matrix::new(steps, steps + 1).unwrap(), Random::new(seed));
    let mut ways = vec![BigUint::from(1_u8); 5];
    for step in 0..steps {
        let mut next = vec![BigUint::ZERO; 5];
        for (from, to) in (0..25).map(|edge| (edge / 5, edge % 5)).filter(|_| random.below(5) < 2) {
            let ends = [(steps + step, Some(from)), (steps + step + 1, Some(to))];
            matrix.add_coloured_option(ends.into_iter().chain([(step, None)])).unwrap();
            next[to as usize] += &ways[from as usize];
        }
        ways = next;
    }
    (matrix, ways.into_iter().sum())
}

/// Free choices, which the search makes first, and then a knot that only the last option of the first choice lets
/// come out. The choices share so many items that the memo is lost too. Without `has_way_out` nothing does.
fn trap(has_way_out: bool) -> Matrix {
    const CHOICES: usize = 60;
    let (knot, key) = (CHOICES, CHOICES + 3);
    let mut matrix = Matrix::new(CHOICES + 3, 1 + CHOICES * CHOICES).unwrap();
    for (choice, side) in (0..2 * CHOICES).map(|option| (option / 2, option % 2)) {
        let pair = |other: usize| key + 1 + choice.min(other) * CHOICES + choice.max(other);
        let shared = (0..CHOICES).filter(|_| side == 0).map(|other| (pair(other), Some(0)));
        let lock = (choice == 0 && (side == 0 || !has_way_out)).then_some((key, None));
        matrix.add_coloured_option(shared.chain(lock).chain([(choice, None)])).unwrap();
    }
    for first in [0, 0, 1, 1, 2, 2] {
        matrix.add_option([knot + first, knot + (first + 1) % 3]).unwrap();
    }
    matrix.add_option([knot, key]).unwrap();
    matrix
}

#[test]
fn auto_counts_what_probes_miss_with_or_without_a_job() {
    for seed in 0..30 {
        let ((matrix, count), runner) =
            (walks(70, seed), Runner::new().threads(1 + seed as usize % 3));
        let search = Search::new(&matrix);
        assert_eq!(search.count_all(&runner).unwrap().answer, count);
        assert_eq!(search.job(&runner).unwrap().run(&runner).unwrap().answer, [count]);
    }
}

#[test]
fn the_choice_for_a_job_is_the_same_on_any_threads_and_instruction_set() {
    for matrix in [dominoes(4, 4), dominoes(6, 6), dominoes(6, 7), dominoes(10, 10), walks(16, 1).0]
    {
        let plan = |isa, threads| {
            Search::new(&matrix).isa(isa).job(&Runner::new().threads(threads)).unwrap().plan()
        };
        let first = plan(Isa::Portable, 1);
        Isa::available().for_each(|isa| assert_eq!(plan(isa, 3), first));
    }
}

#[test]
fn a_lost_search_gets_one_cover_whatever_the_settings() {
    let matrix = trap(true);
    let cover = Search::new(&matrix).solve(&Runner::new().threads(1)).unwrap().unwrap();
    assert!(check(&matrix, &cover).is_none());
    for (method, threads) in [(Method::Dlx, 1), (Method::Bitset, 2), (Method::Auto, 5)] {
        let (search, runner) =
            (Search::new(&matrix).method(method), Runner::new().threads(threads));
        let search = search.split_depth(3);
        assert_eq!(search.solve(&runner).unwrap().as_ref(), Some(&cover));
        assert_eq!(search.count_up_to(9, &runner).unwrap().answer, 9);
    }
}

#[test]
fn a_problem_without_a_cover_is_refuted_by_either_rival() {
    // The first is for the learner, and the second for the memo.
    for matrix in [trap(false), dominoes(9, 31)] {
        assert_eq!(Search::new(&matrix).solve(&Runner::new()).unwrap(), None);
        assert_eq!(Search::new(&matrix).count_up_to(2, &Runner::new()).unwrap().answer, 0);
    }
}

#[test]
fn a_limit_beyond_the_search_is_reached_by_the_memo() {
    let matrix = dominoes(10, 10);
    let count = |limit| Search::new(&matrix).count_up_to(limit, &Runner::new()).unwrap().answer;
    assert_eq!([count(1 << 37), count(1 << 38)], [1 << 37, 258_584_046_368]);
}

#[test]
fn an_estimate_says_when_shards_cannot_help() {
    let runner = Runner::new();
    let estimate = |method| {
        let job = Search::new(&dominoes(6, 6)).method(method).job(&runner).unwrap();
        job.estimate_from(&runner, 0, 2).unwrap().shards_repeat_work
    };
    assert!(estimate(Method::Memo) && !estimate(Method::Dlx));
}
