use super::*;
use crate::engine::Random;
use crate::published::HARD_SUDOKU as HARD;

/// From Peter Norvig's essay "Solving Every Sudoku Puzzle": grids with many solutions and with none,
/// on which a search that looks only at cells takes minutes.
const TRAPS: [(&str, bool); 2] = [
    (".....6....59.....82....8....45........3........6..3.54...325..6..................", true),
    (".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........", false),
];

fn solvers() -> impl Iterator<Item = Solver> {
    Isa::available()
        .map(|isa| Solver::new(Method::Auto, isa))
        .chain([Solver::new(Method::Dlx, Isa::Portable)])
}

/// The solutions, by trying every digit in an empty cell that has the fewest candidates.
fn plain_list(grid: Grid, found: &mut Vec<Grid>) {
    if grid.clash().is_some() {
        return;
    }
    let (empty, candidates) = ((0..81).filter(|&cell| grid.0[cell] == 0), grid.candidates());
    match empty.min_by_key(|&cell| candidates[cell].count_ones()) {
        Some(cell) => (1..10).for_each(|digit| plain_list(grid.with(cell, digit), found)),
        None => found.push(grid),
    }
}

#[test]
fn samples_are_uniform_from_a_list_a_tree_and_a_cover() {
    use crate::engine::sampler_tests::assert_uniform;

    let (runner, mut sizes) = (Runner::new(), Vec::new());
    for cell in [0, 11, 19] {
        let (mut puzzle, mut all) = (solve(&HARD.parse().unwrap()).unwrap().grid, Vec::new());
        puzzle.0[cell..cell + 27].fill(0);
        puzzle.0[60..70].fill(0);
        plain_list(puzzle, &mut all);
        let all = Vec::from_iter(all.iter().map(|grid| grid.0.to_vec()));
        for method in [Method::Auto, Method::Dlx] {
            let count = Count::new(puzzle).method(method);
            for count in [count.clone(), count.clone().split_depth(0), count.split_depth(4)] {
                let sampler = count.sampler(&runner).unwrap().map(|grid| grid.0.to_vec());
                assert_uniform(&sampler, &all, count);
            }
        }
        let sized = sized::Puzzle::from(&puzzle);
        let sampler = crate::Solutions::sampler(&sized, &runner).unwrap();
        assert_uniform(&sampler.map(|grid| grid.cells()), &all, puzzle);
        sizes.push(all.len());
    }
    assert!(sizes.iter().sum::<usize>() > 100, "{sizes:?}");
    let clashing: Grid = format!("11{}", ".".repeat(79)).parse().unwrap();
    assert!(Count::new(clashing).split_depth(2).sampler(&runner).unwrap().is_empty());
}

#[test]
fn every_solver_agrees_with_plain_backtracking() {
    let (full, mut random) = (solve(&HARD.parse().unwrap()).unwrap().grid, Random::new(5));
    let (context, mut solvers, mut kinds) = (Context::default(), Vec::from_iter(solvers()), [0; 3]);
    for round in 0..150 {
        let mut puzzle = Grid(full.0.map(|digit| if random.below(100) < 45 { digit } else { 0 }));
        if round % 3 == 0 {
            puzzle.0[random.below(81) as usize] = random.below(10) as u8;
        }
        let mut expected = Vec::new();
        plain_list(puzzle, &mut expected);
        expected.sort();
        kinds[expected.len().min(2)] += 1;
        let least = expected.first().map(|&grid| Solution { grid, is_unique: expected.len() == 1 });
        assert!(expected.iter().all(|grid| check(grid, Some(&puzzle)).is_none()));
        for solver in &mut solvers {
            assert_eq!(solver.first(&puzzle, u64::MAX), expected, "{puzzle}");
            assert_eq!(solver.first(&puzzle, 3), expected[..expected.len().min(3)]);
            assert_eq!(solver.solve(&puzzle, &context).unwrap(), least, "{puzzle}");
        }
        let count = Count::new(puzzle).split_depth(round % 60);
        assert_eq!(count.run(&Runner::new().threads(1)).unwrap().answer, expected.len() as u128);
    }
    assert!(kinds.iter().all(|&puzzles| puzzles > 3), "{kinds:?}");
}

#[test]
fn sparse_grids_are_settled() {
    for mut solver in solvers() {
        for (text, is_solvable) in TRAPS.into_iter().chain([(&*".".repeat(81), true)]) {
            let puzzle = text.parse().unwrap();
            let found = solver.solve(&puzzle, &Context::default()).unwrap();
            assert_eq!(
                found.map(|found| check(&found.grid, Some(&puzzle))),
                is_solvable.then_some(None)
            );
            assert_eq!(found.map(|found| found.grid), solver.first(&puzzle, 1).pop());
        }
    }
}

#[test]
fn flaws_name_their_cells() {
    let puzzle: Grid = HARD.parse().unwrap();
    let full = solve(&puzzle).unwrap().grid;
    let flaw = |grid: Grid| check(&grid, Some(&puzzle)).unwrap().to_string();
    assert_eq!(flaw(puzzle), "cell 0,1 is empty");
    assert_eq!(flaw(full.with(0, 7)), "cell 0,0 holds 7, but the clue is 8");
    assert_eq!(flaw(full.with(1, 8)), "cells 0,0 and 0,1 share a row and both hold 8");
    assert!(Grid::new([10; 81]).is_err());
}
