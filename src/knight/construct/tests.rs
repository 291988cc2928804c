use std::ops::RangeInclusive;

use proptest::prelude::*;

use super::*;
use crate::knight::check;
use crate::knight::tests::search::{board, boards, count_plainly};

fn questions(board: Board) -> impl Iterator<Item = Tours> {
    board.all().map(Tours::From).chain([Tours::Open, Tours::Closed])
}

/// Either theory objects, or the tour passes the check.
#[track_caller]
fn assert_answered(board: Board, tours: Tours) {
    match solve(board, tours).unwrap_or_else(|error| panic!("{board} {tours:?}: {error}")) {
        Ok(tour) => assert_eq!(check(board, tours, &tour).unwrap(), None, "{board} {tours:?}"),
        Err(reason) => assert_eq!(obstacle(&board.into(), tours), Some(reason)),
    }
}

/// The lengths of core that a rule leaves of a side that is at least its shortest.
fn core_lengths(rule: Rule) -> RangeInclusive<u32> {
    // Either the start stops the cutting at both ends, or the shortest length stops it.
    let around_start = 2 * (rule.depth - 1 + rule.margin) + 1;
    rule.shortest..=around_start.max(rule.shortest + rule.depth - 1)
}

#[test]
fn cuts_leave_a_bounded_core_around_the_start() {
    for rule in [3, 4, 5].map(Rule::for_width) {
        for length in rule.shortest..100 {
            for start in 0..length {
                let cut = rule.cut(length, start);
                assert!(core_lengths(rule).contains(&cut.core));
                let first = cut.offset() + rule.margin * cut.before.min(1);
                let end = cut.offset() + cut.core - rule.margin * cut.after.min(1);
                assert!((first..end).contains(&start));
            }
        }
    }
}

/// With the bound above, this proves the construction for every size.
#[test]
fn every_block_that_can_occur_has_its_path() {
    for width in 3..=*core_lengths(Rule::WIDE).end() {
        Block::Strip { size: (width, Rule::for_width(width).depth) }.solve().unwrap();
        for board in boards(width..=width, core_lengths(Rule::for_width(width))) {
            let size = (board.rows(), board.columns());
            if width != 4 && board.squares() % 2 == 0 {
                Block::Loop { size }.solve().unwrap();
                continue;
            }
            // Only the rules that hold at every length may excuse a start.
            let is_possible = |&(row, column): &Square| match width {
                4 => row == 0 || row == 3,
                _ => (row + column) % 2 == 0,
            };
            for start in board.all().filter(is_possible) {
                for is_extended in [false, true] {
                    Block::Path { size, start, is_extended }.solve().unwrap();
                }
            }
        }
    }
}

#[test]
fn theory_agrees_with_plain_backtracking() {
    for board in boards(1..=12, 1..=12).filter(|board| board.squares() <= 24) {
        for tours in questions(board) {
            let exists = count_plainly(board, tours) > 0;
            assert_eq!(obstacle(&board.into(), tours).is_none(), exists, "{board} {tours:?}");
        }
    }
}

#[test]
fn the_block_search_ends_where_there_is_no_path() {
    for (size, start) in [((3, 7), (1, 3)), ((3, 8), (1, 2)), ((4, 4), (0, 0))] {
        assert!(Block::Path { size, start, is_extended: false }.solve().is_err());
    }
}

#[test]
fn every_start_up_to_13_by_13() {
    boards(1..=13, 1..=13)
        .for_each(|board| questions(board).for_each(|tours| assert_answered(board, tours)));
}

#[test]
fn every_board_up_to_30_by_30() {
    for board in boards(1..=30, 1..=30) {
        let middle = (board.rows() / 2, board.columns() / 2);
        let last = (board.rows() - 1, board.columns() - 1);
        for tours in [Tours::Open, Tours::Closed, Tours::From(middle), Tours::From(last)] {
            assert_answered(board, tours);
        }
    }
}

#[test]
#[ignore = "builds some 190,000 tours"]
fn every_start_up_to_30_by_30() {
    boards(1..=30, 1..=30)
        .for_each(|board| questions(board).for_each(|tours| assert_answered(board, tours)));
}

#[test]
fn long_thin_boards() {
    for (short, long) in [(3, 1000), (3, 1001), (3, 1002), (3, 1003), (4, 999), (5, 1001)] {
        for board in [board(short, long), board(long, short)] {
            questions(board).step_by(101).for_each(|tours| assert_answered(board, tours));
            assert_answered(board, Tours::Closed);
        }
    }
}

#[test]
fn limits_are_refused_but_theory_answers_at_any_size() {
    let huge = board(u32::MAX, u32::MAX);
    assert!(matches!(solve(huge, Tours::Open), Err(Error::Invalid(_))));
    assert!(matches!(check(huge, Tours::Open, &[]), Err(Error::Invalid(_))));
    assert_eq!(solve(huge, Tours::From((u32::MAX - 1, 3))).unwrap(), Err(Obstacle::Colour));
    let off_board = solve(board(5, 5), Tours::From((5, 0)));
    assert!(matches!(off_board, Err(Error::Invalid(_))));
}

proptest! {
    #![proptest_config(crate::testing::seeded(4))]

    #[test]
    fn any_start_of_any_board(rows in 3..90u32, columns in 3..90u32, row: u32, column: u32) {
        let start = (row % rows, column % columns);
        assert_answered(board(rows, columns), Tours::From(start));
    }
}
