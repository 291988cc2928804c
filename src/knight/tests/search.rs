use std::ops::RangeInclusive;

use crate::engine::{Context, Problem, Runner, TreeSearch, Work};
use crate::graph::search::{Options, Search, plain};
use crate::knight::{Board, Region, Square, Tours, search};
use crate::testing::assert_recomputed;
use crate::{Result, Symmetry};

pub fn board(rows: u32, columns: u32) -> Board {
    Board::new(rows, columns).unwrap()
}

pub fn boards(
    rows: RangeInclusive<u32>,
    columns: RangeInclusive<u32>,
) -> impl Iterator<Item = Board> {
    rows.flat_map(move |rows| columns.clone().map(move |columns| board(rows, columns)))
}

fn plan(
    board: impl Into<Region>,
    tours: Tours,
    is_table: bool,
) -> Result<TreeSearch<Search<u128>>> {
    plan_by(&board.into(), tours, is_table, Options::default())
}

fn plan_by(
    region: &Region,
    tours: Tours,
    is_table: bool,
    options: Options,
) -> Result<TreeSearch<Search<u128>>> {
    Search::plan("knight", &search::paths(region, tours)?, is_table, options)
}

/// The paths from a square through all of `free` to one of `ends`, by the search's plain twin.
pub fn plainly(board: Board, from: Square, free: &[Square], ends: &[Square]) -> u128 {
    let paths = Region::from(board).paths(Tours::Open).unwrap();
    let all =
        |squares: &[Square]| Vec::from_iter(squares.iter().filter_map(|&at| paths.graph.at(at)));
    plain::count(&paths.graph, all(&[from])[0], &all(free), &all(ends), &Context::default())
        .unwrap()
}

pub fn run(board: Board, tours: Tours, options: Options, threads: usize) -> (u128, Option<Work>) {
    let search = plan_by(&board.into(), tours, false, options).unwrap();
    let outcome = Runner::new().threads(threads).run(&search).unwrap();
    (outcome.answer[0], outcome.work)
}

/// The tours without a given end, by plain backtracking, which knows no theory.
pub fn count_plainly(board: Board, tours: Tours) -> u128 {
    let all = Vec::from_iter(board.all());
    let from = |start, ends: &[Square]| {
        let free = Vec::from_iter(board.all().filter(|&square| square != start));
        plainly(board, start, &free, ends)
    };
    match tours {
        Tours::From(start) => from(start, &all),
        // Every loop takes both moves of the corner.
        Tours::Closed => from((0, 0), &[(2, 1)]),
        _ => board.all().map(|start| from(start, &all)).sum(),
    }
}

#[test]
fn counts_are_the_published_ones() {
    // OEIS A165134, A001230, A070030 and A175855.
    let count = |rows, columns, tours| run(board(rows, columns), tours, Options::default(), 2).0;
    assert_eq!(count(1, 1, Tours::Open), 1);
    assert_eq!(count(5, 5, Tours::Open), 1728);
    assert_eq!(count(6, 6, Tours::Open), 6_637_920);
    assert_eq!(count(6, 6, Tours::Closed), 9862);
    assert_eq!(count(3, 10, Tours::Closed), 16);
    assert_eq!(count(14, 3, Tours::Closed), 1536);
    assert_eq!(count(5, 6, Tours::Closed), 8);
    assert_eq!(count(5, 8, Tours::Closed), 44_202);
}

#[test]
fn every_start_of_every_small_board_agrees_with_the_plain_twin() {
    for board in boards(1..=8, 1..=8).filter(|board| board.squares() <= 25) {
        let expected = Vec::from_iter(board.all().map(|at| count_plainly(board, Tours::From(at))));
        for (symmetry, prune) in Symmetry::ALL.into_iter().flat_map(|s| [(s, true), (s, false)]) {
            if !prune && board.squares() > 21 {
                continue;
            }
            let options = Options { symmetry, prune, ..Options::default() };
            let count = |tours| run(board, tours, options, 1).0;
            let found: Vec<_> = board.all().map(|at| count(Tours::From(at))).collect();
            assert_eq!(found, expected, "{board} {options:?}");
            let table = plan_by(&board.into(), Tours::Open, true, options).unwrap();
            let each = Runner::new().run(&table).unwrap();
            assert_eq!(each.answer, expected, "{board} {options:?}");
            assert_eq!(count(Tours::Open), expected.iter().sum(), "{board} {options:?}");
            assert_eq!(count(Tours::Closed), 0, "{board} {options:?}");
        }
    }
}

#[test]
fn answer_and_work_depend_on_neither_threads_nor_split_depth() {
    for (board, tours, prune, expected) in [
        (board(1, 1), Tours::Open, true, 1),
        (board(5, 5), Tours::Open, true, 1728),
        (board(5, 5), Tours::From((2, 2)), true, 64),
        (board(5, 5), Tours::From((0, 1)), true, 0),
        (board(5, 4), Tours::From((0, 0)), false, 32),
        (board(6, 5), Tours::Closed, true, 8),
        (board(3, 10), Tours::Closed, false, 16),
    ] {
        for symmetry in Symmetry::ALL {
            let options = |split_depth| Options { symmetry, prune, split_depth, count_work: true };
            let whole = run(board, tours, options(Some(0)), 1);
            assert!(whole.0 == expected && whole.1.is_some(), "{board} {tours:?}");
            for (depth, threads) in [(None, 2), (Some(1), 1), (Some(2), 3), (Some(40), 2)] {
                assert_eq!(run(board, tours, options(depth), threads), whole, "{board} {depth:?}");
            }
        }
    }
}

#[test]
fn pruning_and_symmetry_save_work() {
    let nodes = |symmetry, prune| {
        let options = Options { symmetry, prune, split_depth: None, count_work: true };
        run(board(5, 5), Tours::From((2, 2)), options, 1).1.unwrap().nodes
    };
    let unreduced = nodes(Symmetry::None, true);
    assert_eq!((nodes(Symmetry::Full, true) - 1) * 8, unreduced - 1);
    assert_eq!((nodes(Symmetry::Mirror, true) - 1) * 2, unreduced - 1);
    assert!(unreduced * 100 < nodes(Symmetry::None, false));
}

#[test]
fn every_unit_is_recomputed_to_the_same_tally() {
    for (board, tours, is_table) in [
        (board(3, 10), Tours::Closed, false),
        (board(5, 5), Tours::From((0, 0)), false),
        (board(4, 5), Tours::Open, true),
    ] {
        for split_depth in [0, 1, 4, 30].map(Some) {
            let options = Options { split_depth, ..Options::default() };
            let search = plan_by(&board.into(), tours, is_table, options).unwrap();
            assert_recomputed(&search, 0..search.plan().pieces, (board, options));
        }
    }
}

#[test]
fn boards_of_up_to_128_squares_are_taken_and_larger_ones_refused() {
    assert_eq!(run(board(2, 64), Tours::Open, Options::default(), 1).0, 0);
    assert!(plan(board(16, 8), Tours::From((15, 7)), false).is_ok());
    let refusal = plan(board(3, 43), Tours::Open, false).err().unwrap();
    assert!(refusal.to_string().contains("up to 128 squares"), "{refusal}");
    assert!(plan(board(3, 4), Tours::From((3, 0)), false).is_err());
}

/// The `inner` board at `corner` of the `outer` one, of which all else is holes.
fn inside(inner: Board, outer: Board, corner: Square) -> Region {
    let is_inside = |&(row, column): &Square| {
        (corner.0..corner.0 + inner.rows()).contains(&row)
            && (corner.1..corner.1 + inner.columns()).contains(&column)
    };
    outer.all().filter(|at| !is_inside(at)).try_fold(outer.into(), Region::block).unwrap()
}

#[test]
fn holes_do_not_count_towards_the_limit() {
    let largest = inside(board(2, 64), board(5, 70), (3, 6));
    assert_eq!(
        Runner::new().run(&plan(largest, Tours::Closed, false).unwrap()).unwrap().answer,
        [0]
    );
    let refusal =
        plan(inside(board(3, 43), board(5, 70), (1, 1)), Tours::Closed, false).err().unwrap();
    assert!(refusal.to_string().contains("221 holes has 129"), "{refusal}");

    let (inner, outer) = (board(4, 5), board(14, 15));
    for (corner, is_second_route) in [((0, 0), true), ((5, 5), false), ((10, 9), true)] {
        let region = inside(inner, outer, corner);
        let search = plan(&region, Tours::Open, true).unwrap();
        let table = Runner::new().second_route(is_second_route).run(&search).unwrap().answer;
        let expected = outer.all().map(|at| match region.has(at) {
            true => count_plainly(inner, Tours::From((at.0 - corner.0, at.1 - corner.1))),
            false => 0,
        });
        assert_eq!(table, Vec::from_iter(expected), "{corner:?}");
    }
}
