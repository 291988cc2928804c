use std::collections::HashSet;

use super::classes::{Candidates, Prefix, Swaps};
use super::*;
use crate::engine::{Context, Random, Runner};
use crate::sudoku::Method;
use crate::{Error, Symmetry};

/// Boxes, solvable classes, solutions, and the fewest turns clockwise and both ways. The values
/// come from a separate program.
const PLAIN: [(&str, u128, u128, usize, usize); 5] = [
    (
        "7.3.5.6.. 1....65.. ......... ...2.37.. ....793.5 8.937.2.. .....4... ..27....9 2.7658..1",
        1,
        1,
        9,
        5,
    ),
    (
        ".85.93... 63...1279 42..65... ...82.... ...81275. 1..3..... 6........ 5.4..62.. .42...1.8",
        1,
        12,
        8,
        5,
    ),
    (
        ".....5..8 ....74..6 ..7.5..9. 6...8.23. .......7. .89....6. 1.89..... 2..85..3. 3.4.1...9",
        9,
        253,
        5,
        3,
    ),
    (
        ".1.92.8.. 3...8495. 8.....3.2 .75...... 819..57.. 62.....5. ......16. 5..6.72.8 .4.1.8...",
        1,
        1,
        0,
        0,
    ),
    (
        ".25...169 ..698.... .825.9.71 531..4.96 9....34.. 9....34.. 6....12.4 ...8..... .......3.",
        2,
        2,
        7,
        4,
    ),
];

/// The same with spin: boxes, solvable states and the fewest turns.
const SPIN: [(&str, u128, usize, usize); 3] = [
    (
        ".7....... ..7...8.1 62...4.97 9.5..7.84 85...6.21 29..46835 4.7....29 ........9 6.24.....",
        36,
        11,
        8,
    ),
    (
        "6..53.... .6.4...7. 6.7....48 .83.5.46. ....68... 46...79.. .5...42.. .9...857. 42.379.85",
        4,
        14,
        10,
    ),
    (
        "..9...8.3 ..4..9.8. 6853.7... ...4....9 83..94..5 74......2 58.6.7..4 ..7...9.. 3645172.8",
        8,
        4,
        4,
    ),
];

const EMPTY: [[u8; 9]; 9] = [[0; 9]; 9];

fn candidates(puzzle: &Puzzle, spin: bool, symmetry: Symmetry, filter: bool) -> Vec<State> {
    let mut states = Vec::new();
    let keep = |state| {
        states.push(state);
        Ok(())
    };
    Candidates::new(puzzle, spin, symmetry, filter).try_each(Prefix::EMPTY, keep).unwrap();
    states
}

/// Plain breadth-first search: every arrangement with its distance, nearest first, and within a
/// distance in the order of their first sequences.
fn by_distance(both_ways: bool) -> Vec<(State, Vec<Turn>)> {
    let mut queue = vec![(State::START, Vec::new())];
    let (mut seen, mut next) = (rustc_hash::FxHashSet::from_iter([State::START]), 0);
    while let Some((state, turns)) = queue.get(next).cloned() {
        for &turn in Turn::allowed(both_ways) {
            if seen.insert(state.after(turn, false)) {
                queue.push((state.after(turn, false), [&turns[..], &[turn]].concat()));
            }
        }
        next += 1;
    }
    queue
}

#[test]
fn turns_move_the_boxes_clockwise() {
    let moved = [0, 1, 2, 3].map(|block| State::START.after(Turn::ALL[block], false).arrangement());
    assert_eq!(moved[0], [3, 0, 2, 4, 1, 5, 6, 7, 8]);
    assert_eq!(moved[1], [0, 4, 1, 3, 5, 2, 6, 7, 8]);
    assert_eq!(moved[2], [0, 1, 2, 6, 3, 5, 7, 4, 8]);
    assert_eq!(moved[3], [0, 1, 2, 3, 7, 4, 6, 8, 5]);
    for turn in Turn::ALL {
        assert_eq!(State::START.after_all(&[turn, turn.inverse()], true), State::START);
        assert_eq!(turn.to_string().parse::<Turn>().unwrap(), turn);
    }
}

#[test]
fn spin_turns_a_block_as_one_piece() {
    let puzzle: Puzzle = PLAIN[0].0.parse().unwrap();
    let before = puzzle.grid(State::START).0;
    let after = puzzle.grid(State::START.after(Turn::ALL[0], true)).0;
    assert!((0..36).all(|at| after[at / 6 * 9 + at % 6] == before[(5 - at % 6) * 9 + at / 6]));
}

#[test]
fn solve_agrees_with_plain_search_which_has_the_known_depths() {
    let (context, mut solver) = (Context::default(), Search::new().solver());
    for (both_ways, farthest_state, farthest_class) in [(false, 15, 9), (true, 11, 7)] {
        let all = by_distance(both_ways);
        assert_eq!((all.len(), all.last().unwrap().1.len()), (362_880, farthest_state));
        let (mut met, mut depths) = (rustc_hash::FxHashSet::default(), Vec::new());
        for (state, turns) in &all {
            if !met.contains(state) {
                met.extend(Swaps::new(Symmetry::Full, false).members(*state));
                depths.push(turns.len());
            }
        }
        assert_eq!((depths.len(), depths.last()), (10_080, Some(&farthest_class)));

        for (boxes, .., clockwise, either) in PLAIN {
            let puzzle: Puzzle = boxes.parse().unwrap();
            let mut solve = |state| solver.solve(&puzzle.grid(state), &context).unwrap();
            let first = all.iter().find_map(|(state, turns)| {
                Some(Answer { grid: solve(*state)?.grid, state: *state, turns: turns.clone() })
            });
            assert_eq!(
                first.as_ref().unwrap().turns.len(),
                if both_ways { either } else { clockwise }
            );
            let search = Search::new().both_ways(both_ways);
            for (search, threads) in
                [(search, 1), (search.method(Method::Dlx), 3), (search.symmetry(Symmetry::None), 2)]
            {
                assert_eq!(search.solve(&puzzle, &Runner::new().threads(threads)).unwrap(), first);
            }
        }
    }
}

#[test]
fn classes_part_the_arrangements() {
    let empty = Puzzle::new(EMPTY).unwrap();
    for symmetry in Symmetry::ALL {
        let swaps = Swaps::new(symmetry, false);
        let classes = candidates(&empty, false, symmetry, true);
        assert_eq!(classes.len() * swaps.class_size(), 362_880);
        let members: HashSet<_> = classes.iter().flat_map(|&state| swaps.members(state)).collect();
        assert_eq!(members.len(), 362_880);
    }
}

#[test]
fn the_filter_drops_exactly_the_grids_that_clash() {
    for (boxes, ..) in PLAIN {
        let puzzle: Puzzle = boxes.parse().unwrap();
        let mut plain = candidates(&puzzle, false, Symmetry::Full, false);
        plain.retain(|&state| puzzle.grid(state).clash().is_none());
        assert_eq!(candidates(&puzzle, false, Symmetry::Full, true), plain);
    }
}

#[test]
fn counts_depend_on_no_setting() {
    for (boxes, classes, solutions, ..) in PLAIN {
        for method in [Method::Auto, Method::Dlx] {
            for symmetry in Symmetry::ALL {
                let search = Search::new().method(method).symmetry(symmetry);
                let totals = search.count(&boxes.parse().unwrap(), &Runner::new()).unwrap().answer;
                assert_eq!(totals, Totals { classes, solutions }, "{search:?}");
            }
        }
    }
}

#[test]
fn spin_has_the_known_counts_and_turns() {
    let runner = Runner::new();
    for (boxes, states, clockwise, either) in SPIN {
        let (puzzle, search) = (boxes.parse().unwrap(), Search::new().spin(true));
        for symmetry in Symmetry::ALL {
            assert_eq!(
                search.symmetry(symmetry).count(&puzzle, &runner).unwrap().answer.classes,
                states
            );
        }
        for (both_ways, fewest) in [(false, clockwise), (true, either)] {
            let answer = search.both_ways(both_ways).solve(&puzzle, &runner).unwrap().unwrap();
            assert_eq!(answer.turns.len(), fewest);
            let Answer { turns, grid, .. } = answer;
            let claim = check::Claim { turns, arrangement: None, orientations: None, grid };
            assert_eq!(claim.flaw(&puzzle, true), None);
        }
    }
}

/// The rule that `classes` states for the reachable states with spin.
fn obeys_the_spin_rule(state: State) -> bool {
    let (labels, quarters) = (state.arrangement(), state.orientations());
    (0..9).all(|at| (labels[at] + quarters[at]) % 2 == at as u8 % 2)
        && quarters.iter().sum::<u8>() % 4 == 0
}

#[test]
fn turns_and_candidates_obey_the_spin_rule() {
    let (mut random, mut state) = (Random::new(1), State::START);
    for _ in 0..1000 {
        state = state.after(Turn::ALL[random.below(8) as usize], true);
        assert!(Swaps::new(Symmetry::Full, true).members(state).all(obeys_the_spin_rule));
    }
    let found = candidates(&SPIN[0].0.parse().unwrap(), true, Symmetry::None, true);
    assert!(!found.is_empty() && found.into_iter().all(obeys_the_spin_rule));
}

#[test]
#[ignore = "visits 93 million states twice"]
fn spin_reaches_every_state_that_obeys_the_rule() {
    // The rule fixes each orientation's low bit, and the last orientation altogether.
    let number = |state: State| {
        let (mut free, mut number) = (0x1FF_u32, 0);
        for (at, tile) in state.0.into_iter().enumerate().take(8) {
            let bit = 1 << (tile / 4);
            number = (number * (9 - at) + (free & (bit - 1)).count_ones() as usize) * 2;
            number += usize::from(tile % 4 / 2);
            free &= !bit;
        }
        number
    };
    for (both_ways, farthest) in [(false, 20), (true, 14)] {
        let mut seen = vec![false; 362_880 << 8];
        seen[number(State::START)] = true;
        let (mut layer, mut layers) = (vec![State::START], 0);
        while !layer.is_empty() {
            assert!(layer.iter().copied().all(obeys_the_spin_rule));
            let turns = Turn::allowed(both_ways);
            let next =
                layer.iter().flat_map(|state| turns.iter().map(|&turn| state.after(turn, true)));
            layer =
                next.filter(|&state| !std::mem::replace(&mut seen[number(state)], true)).collect();
            layers += 1;
        }
        assert_eq!((seen.contains(&false), layers - 1), (false, farthest));
    }
}

#[test]
fn an_empty_puzzle_needs_no_turn_and_a_repeated_digit_has_no_answer() {
    let mut repeated = EMPTY;
    repeated[4][..2].fill(7);
    for spin in [false, true] {
        let solve = |boxes| Search::new().spin(spin).solve(&Puzzle::new(boxes)?, &Runner::new());
        assert_eq!(solve(EMPTY).unwrap().unwrap().turns, []);
        assert_eq!(solve(repeated).unwrap(), None);
    }
}

#[test]
fn the_search_for_turns_keeps_to_the_memory_limit() {
    let runner = Runner::new().memory_limit(1 << 16);
    let result = Search::new().spin(true).solve(&SPIN[0].0.parse().unwrap(), &runner);
    assert!(matches!(result, Err(Error::Memory { .. })));
}

#[test]
fn generated_puzzles_have_one_solution() {
    for (seed, clues) in [(0, 28), (1, 30), (2, 50), (3, 81)] {
        let puzzle = generate(seed, clues).unwrap();
        assert_eq!(puzzle.grid(State::START).clues(), clues);
        let (search, runner) = (Search::new().method(Method::Dlx), Runner::new());
        let totals = search.count(&puzzle, &runner).unwrap().answer;
        assert_eq!(totals, Totals { classes: 1, solutions: 1 });
        assert_ne!(search.solve(&puzzle, &runner).unwrap().unwrap().turns, []);
    }
    assert!([16, 82].iter().all(|&clues| matches!(generate(0, clues), Err(Error::Invalid(_)))));
}
