use super::super::ColourSplit;
use super::*;
use crate::engine::Runner;
use crate::published::QUEENS;

const PLAIN: Allowed = [u32::MAX; 32];

/// Cuts that give a small board many tiles, boxes, pieces and tasks.
fn fine(_: u32, _: u32, _: bool) -> Cuts {
    Cuts { tile_rows: 6, columns: 9, task_rows: 3, piece_tasks: 2 }
}

fn total(problem: &impl Problem<Tally = u128>) -> u128 {
    Runner::new().threads(2).run(problem).unwrap().answer
}

#[test]
fn every_symmetry_gives_the_published_counts_however_it_is_cut() {
    for n in 0..=14 {
        for symmetry in Symmetry::ALL {
            for cuts in [Cuts::new, fine] {
                let deep = Deep::cut_by(cuts, n, symmetry, PLAIN, Isa::best());
                assert_eq!(total(&deep), QUEENS[n as usize], "{n} {symmetry}");
            }
        }
    }
}

#[test]
fn every_back_end_gives_the_published_counts_by_both_routes() {
    for isa in Isa::available() {
        for (n, is_second) in [(15, false), (16, true)] {
            let deep = Deep::new(n, Symmetry::Full, PLAIN, isa);
            let runner = Runner::new().second_route(is_second);
            assert_eq!(runner.run(&deep).unwrap().answer, QUEENS[n as usize], "{n} {isa}");
        }
    }
}

#[test]
fn the_plain_join_agrees_on_every_unit() {
    let context = Context::default();
    for n in [1, 4, 7, 8, 10, 11] {
        let deep = Deep::cut_by(fine, n, Symmetry::Full, PLAIN, Isa::best());
        let mut scratch = deep.scratch();
        for piece in 0..deep.plan().pieces {
            for unit in 0..deep.units(piece) {
                let plain = deep.recompute(piece, unit, &context).unwrap().unwrap();
                assert_eq!(
                    deep.unit(piece, unit, &mut scratch, &context).unwrap(),
                    plain,
                    "{n} {piece} {unit}"
                );
            }
        }
    }
}

#[test]
fn every_back_end_agrees_with_the_plain_join_on_large_boards() {
    fn tiny(n: u32, _: u32, _: bool) -> Cuts {
        Cuts { tile_rows: 2, columns: if n == 21 { 8 } else { 2 }, task_rows: 1, piece_tasks: 1 }
    }
    let context = Context::default();
    for n in [20, 21, 22] {
        let deep = |isa| Deep::cut_by(tiny, n, Symmetry::Full, PLAIN, isa);
        let (best, mut random, mut sum) = (deep(Isa::best()), Random::new(n.into()), 0);
        for _ in 0..4 {
            let piece = random.below(best.plan().pieces);
            let unit = random.below(best.units(piece));
            let plain = best.recompute(piece, unit, &context).unwrap().unwrap();
            for deep in Isa::available().map(deep) {
                assert_eq!(
                    deep.unit(piece, unit, &mut deep.scratch(), &context).unwrap(),
                    plain,
                    "{n} {piece} {unit}"
                );
            }
            sum += plain;
        }
        assert!(sum > 0, "{n}");
    }
}

#[test]
fn constrained_boards_count_as_by_the_other_joins() {
    let mut random = Random::new(14);
    for n in (5..=14).flat_map(|n| [n; 3]) {
        let mut allowed = vec![(1_u32 << n) - 1; n];
        let is_mirrored = random.below(2) == 0;
        for _ in 0..n / 2 {
            let [row, column] = [(); 2].map(|()| random.below(n as u64) as usize);
            allowed[row] &= !(1 << column);
            allowed[if is_mirrored { n - 1 - row } else { row }] &= !(1 << column);
        }
        let tiles = ColourSplit::with_allowed(&allowed, Symmetry::Full, Isa::best()).unwrap();
        let deep =
            Deep::cut_by(fine, n as u32, tiles.symmetry(), tiles.layout.allowed, Isa::best());
        assert_eq!(total(&deep), total(&tiles), "{allowed:?}");
    }
}

#[test]
fn less_memory_gives_the_same_sums() {
    let deep = Deep::new(18, Symmetry::Full, PLAIN, Isa::best());
    // The fixed buffers grow with the vectors.
    let limit = if Isa::best().name().starts_with("avx512") { 25 } else { 18 };
    let runner = Runner::new().threads(1).memory_limit(limit << 20);
    assert_eq!(runner.run(&deep).unwrap().answer, QUEENS[18]);
}

#[test]
fn the_plans_keep_their_pieces_and_fit_their_counters() {
    let mut pieces = Vec::new();
    for n in 21..=32 {
        let deep = Deep::new(n, Symmetry::Full, PLAIN, Isa::best());
        pieces.push(deep.plan().pieces);
        for (queens, has_rings) in
            (n / 2..=26.min(n)).flat_map(|queens| [(queens, false), (queens, true)])
        {
            // A run of orbits may be one longer than was asked for.
            let (cuts, orbit) =
                (Cuts::new(n, queens, has_rings), if has_rings { 2 * n as usize } else { 0 });
            let [rows, columns] = [cuts.tile_rows, cuts.columns].map(|sets| sets + orbit);
            assert!(rows * columns <= tree::MOST_SETS, "{n} {queens}");
        }
    }
    let known = [
        36, 48, 154, 230, 1434, 2060, 60_464, 81_403, 1_805_408, 2_577_999, 60_685_051, 66_184_019,
    ];
    assert_eq!(pieces, known);
}
