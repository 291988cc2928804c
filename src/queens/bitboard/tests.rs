use std::time::Duration;

use proptest::prelude::*;

use super::search::whole_row;
use super::*;
use crate::engine::{Outcome, Plan, Problem, Runner};
use crate::published::QUEENS;
use crate::queens::brute::Brute;

fn measure(n: u32, symmetry: Symmetry, depth: Option<u32>, threads: usize) -> Outcome<u128> {
    Runner::new().threads(threads).run(&Bitboard::plan(n, symmetry, depth, true).unwrap()).unwrap()
}

#[test]
fn totals_are_the_published_ones() {
    for (n, total) in (0..=13).zip(QUEENS) {
        for symmetry in Symmetry::ALL {
            let outcome = Runner::new().run(&Bitboard::plan(n, symmetry, None, false).unwrap());
            let outcome = outcome.unwrap();
            assert_eq!((outcome.answer, outcome.work), (total, None), "n = {n}, {symmetry}");
        }
    }
}

#[test]
fn every_depth_agrees_with_brute_force_and_does_the_same_work() {
    for n in 0..=9 {
        let total = Runner::new().run(&Brute::new(n).unwrap()).unwrap().answer;
        for symmetry in Symmetry::ALL {
            let work = measure(n, symmetry, None, 1).work;
            assert!(work.is_some());
            for depth in (0..=n + 1).chain([u32::MAX]) {
                let outcome = measure(n, symmetry, Some(depth), 1 + depth as usize % 3);
                assert_eq!((outcome.answer, outcome.work), (total, work), "{n} {symmetry} {depth}");
            }
        }
    }
}

#[test]
fn the_plain_tree_has_its_known_size() {
    for (n, nodes) in [(4, 17), (6, 153), (8, 2057), (10, 35_539), (12, 856_189)] {
        // Each incomplete node has n squares, and each that is not attacked is a node.
        let pruned = (nodes - QUEENS[n as usize]) * u128::from(n) - (nodes - 1);
        for depth in [None, Some(0), Some(3), Some(n)] {
            assert_eq!(measure(n, Symmetry::None, depth, 2).work, Some(Work { nodes, pruned }));
        }
    }
    assert_eq!(measure(4, Symmetry::None, None, 1).work.unwrap().pruned, 44);
}

#[test]
fn the_largest_board_can_be_stopped_inside_a_unit() {
    for symmetry in Symmetry::ALL {
        for depth in [None, Some(0)] {
            let problem = Bitboard::plan(Bitboard::MAX_N, symmetry, depth, false).unwrap();
            let stopped = Runner::new().time_limit(Duration::from_millis(20)).run(&problem);
            assert!(matches!(stopped, Err(Error::TimeLimit(_))), "{stopped:?}");
        }
    }
}

#[test]
fn limits_are_refused() {
    for (n, depth) in [(33, None), (u32::MAX, None), (20, Some(12))] {
        let refusal = Bitboard::plan(n, Symmetry::None, depth, false);
        assert!(matches!(refusal, Err(Error::Invalid(_))));
    }
}

#[test]
fn the_plan_names_symmetry_and_depth() {
    let plan = |n, depth| Bitboard::plan(n, Symmetry::Mirror, depth, false).unwrap().plan();
    assert_eq!(plan(8, Some(1)), Plan::new("queens-bitboard-mirror-depth-1", 1, 4));
    assert_eq!(plan(8, None).pieces, 1);
    assert_eq!(plan(18, None).pieces, 1 << 16);
}

/// Lists the solutions that a search reports.
#[derive(Default)]
struct Lister {
    columns: Vec<u32>,
    solutions: Vec<Vec<u32>>,
}

impl Observer for Lister {
    fn place(&mut self, row: usize, column: u32) {
        self.columns.truncate(row);
        self.columns.push(column);
    }

    fn solution(&mut self) {
        self.solutions.push(self.columns.clone());
    }
}

/// The solutions within `allowed`, from a search that is paused every `steps` steps.
fn list(allowed: &[u64], steps: u32) -> Vec<Vec<u32>> {
    let (mut search, mut lister) = (Search::new(Reach::default()), Lister::default());
    let empty = Placement::empty(allowed.len() as u32);
    let mut found = search.start(empty, allowed.iter().copied(), &mut lister);
    while !search.is_finished() {
        found += search.advance(steps, &mut lister);
    }
    assert_eq!(found as usize, lister.solutions.len());
    assert_eq!(search.advance(steps, &mut lister), 0, "a finished search stays finished");
    assert!(search.is_finished());
    lister.solutions
}

/// The same list, by comparing coordinates.
fn list_plainly(allowed: &[u64]) -> Vec<Vec<u32>> {
    let mut placements = vec![Vec::<u32>::new()];
    for (row, mask) in (0..).zip(allowed) {
        let extend = |above: Vec<u32>| {
            (0..allowed.len() as u32).filter_map(move |column| {
                let apart = |(r, &c): (u32, &u32)| c != column && c.abs_diff(column) != row - r;
                (mask >> column & 1 == 1 && (0..).zip(&above).all(apart))
                    .then(|| [&above[..], &[column]].concat())
            })
        };
        placements = placements.into_iter().flat_map(extend).collect();
    }
    placements
}

#[test]
fn the_search_uses_the_whole_word() {
    // Odd columns and then even ones solve every side that is 4 modulo 6.
    let solution: Vec<u32> = (1..64).step_by(2).chain((0..64).step_by(2)).collect();
    let allowed: Vec<u64> = solution.iter().map(|column| 1 << column | 1 << 63 | 1).collect();
    let solutions = list(&allowed, 1000);
    assert!(solutions.contains(&solution));
    assert_eq!(solutions, list_plainly(&allowed));
    assert_eq!([0, 1, 64].map(whole_row), [0, 1, u64::MAX]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(1))]

    #[test]
    fn a_paused_search_of_a_blocked_board_lists_its_solutions_in_order(
        allowed in proptest::collection::vec(any::<[u64; 2]>().prop_map(|[a, b]| a | b), 0..10),
        steps in 1..50_u32,
    ) {
        prop_assert_eq!(list(&allowed, steps), list_plainly(&allowed));
    }
}
