use super::puzzle::Symbols;
use super::*;
use crate::Solutions;
use crate::engine::{Random, Runner};
use crate::sudoku::{self, Grid};
use crate::testing::visited;

fn boxes(text: &str) -> Boxes {
    text.parse().unwrap()
}

fn all(puzzle: &Puzzle) -> Vec<String> {
    let found = visited(|keep| puzzle.list(&Runner::new(), keep));
    found.iter().for_each(|grid: &Puzzle| assert_eq!(grid.flaw(Some(puzzle)), None));
    found.iter().map(Puzzle::to_string).collect()
}

#[test]
fn the_empty_small_grid_lists_its_288_solutions_in_order() {
    let found = all(&Puzzle::new(boxes("2x2"), &[0; 16]).unwrap());
    assert!(found.len() == 288 && found.is_sorted_by(|a, b| a < b));
}

#[test]
fn generated_puzzles_have_one_solution_and_their_clues() {
    for (shape, clues) in
        [("2x2", None), ("3x2", Some(12)), ("3x3", Some(26)), ("3x4", None), ("4x4", Some(150))]
    {
        let puzzle = generate(boxes(shape), 7, clues, &Runner::new()).unwrap();
        assert!(
            all(&puzzle).len() == 1 && clues.is_none_or(|clues| clues == puzzle.clues()),
            "{shape}"
        );
        assert_eq!(Puzzle::read(&puzzle.to_string(), Some(boxes(shape))).unwrap(), puzzle);
    }
}

#[test]
fn nine_by_nine_agrees_with_the_bitboard_solver() {
    for seed in 0..12 {
        let mut cells = generate(boxes("3x3"), seed, Some(28), &Runner::new()).unwrap().cells();
        let mut random = Random::new(seed);
        (0..9).for_each(|_| cells[random.below(81) as usize] = 0);
        let grid = Grid::new(cells.clone().try_into().unwrap()).unwrap();
        let expected = Vec::from_iter(sudoku::list(&grid, u64::MAX).iter().map(Grid::to_string));
        assert_eq!(all(&Puzzle::new(boxes("3x3"), &cells).unwrap()), expected);
    }
}

#[test]
fn every_spelling_reads_alike() {
    let expected =
        Puzzle::new(boxes("2x2"), &[1, 0, 0, 4, 0, 0, 1, 0, 0, 0, 0, 0, 0, 3, 0, 0]).unwrap();
    for text in [
        "1..4..1......3..",
        "Easy\n1004\n0010\n\n0000\n0300",
        "# one\n1 . | . 4\n. . | 1 .\n----+----\n. . | . .\n. 3 | . .",
        "1,,,4\n,,1,\n,,,\n,3,,",
        "[[1, 0, 0, 4],\n [0, 0, 1, 0],\n [0, 0, 0, 0],\n [0, 3, 0, 0]]",
        "Puzzle 7: 1..4..1......3..",
    ] {
        assert_eq!(text.parse::<Puzzle>().unwrap(), expected, "{text}");
    }
    let large = generate(boxes("4x4"), 1, Some(200), &Runner::new()).unwrap();
    for (first, are_numbers) in [(0, false), (10, false), (1, true), (0, true)] {
        let other = Puzzle { symbols: Symbols { first, are_numbers }, ..large.clone() };
        let row = |row: usize| {
            Vec::from_iter((0..16).map(|column| other.shown(16 * row + column))).join(" ")
        };
        for text in [other.to_string(), Vec::from_iter((0..16).map(row)).join("\n")] {
            assert_eq!(text.parse::<Puzzle>().unwrap(), other, "{text}");
        }
    }
    assert_eq!("12|..|..\n".repeat(6).parse::<Puzzle>().unwrap().boxes(), boxes("3x2"));
}

#[test]
fn faults_name_their_line_and_doubts_their_remedy() {
    for (text, fault) in [
        (String::from("1..4\n..1.\n...."), "hold 3 rows of 4"),
        ("1..4\n..1.\n...\n.3..".into(), "line 3"),
        ("1..4\n..7.\n....\n.3..".into(), "`7` is no cell of a 4x4 grid"),
        ("1...............\n".repeat(16), "--boxes"),
        ("2".repeat(729), "pencil mark 1 "),
    ] {
        let message = text.parse::<Puzzle>().unwrap_err().to_string();
        assert!(message.contains(fault), "{text}: {message}");
    }
}

#[test]
fn large_grids_with_two_fifths_of_their_clues_are_solved() {
    let (runner, shape) = (Runner::new(), boxes("5x5"));
    let full = generate(shape, 1, Some(625), &runner).unwrap().cells();
    let mut random = crate::engine::Random::new(1);
    for _ in 0..8 {
        let clues =
            Vec::from_iter(full.iter().map(|&clue| if random.below(100) < 43 { clue } else { 0 }));
        let solved = Puzzle::new(shape, &clues).unwrap().solve(&runner).unwrap().unwrap().cells();
        assert!(
            clues.iter().zip(&solved).all(|(&clue, &cell)| cell > 0 && [0, cell].contains(&clue))
        );
        let mut placed = std::collections::HashSet::new();
        for (cell, symbol) in solved.into_iter().enumerate() {
            assert!(
                shape
                    .houses(cell)
                    .into_iter()
                    .enumerate()
                    .all(|house| placed.insert((house, symbol)))
            );
        }
    }
}

#[test]
fn learning_leaves_out_clues_that_the_search_cannot() {
    let (runner, shape) = (Runner::new(), boxes("5x5"));
    let fewer = generate(shape, 1, None, &runner).unwrap().clues() - 3;
    let puzzle = generate(shape, 1, Some(fewer), &runner).unwrap();
    assert_eq!(puzzle.clues(), fewer);
    assert_eq!(puzzle.count_up_to(Some(2), &runner.context().unwrap()).unwrap(), 1);
}
