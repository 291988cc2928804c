//! Single joins: in slices on the largest boards, and with their counters at their limits.

use super::super::plain::Plain;
use super::super::table::LIMITS;
use super::geometry::{Geometry, KEY, Role, Sample, Sets};
use super::join::Join;
use super::sorted::Sorted;
use super::sweep::Sweeper;
use super::tree::Tree;
use super::*;
use crate::engine::Runner;
use crate::queens::colour::board::Board;
use crate::queens::colour::cells::Halves;
use crate::simd::{Simd, WithSimd};

/// A join of random halves, with about so many placements on each quarter.
fn random_join(board: Board, queens: u32, placements: usize, random: &mut Random) -> Join {
    let geometry = Geometry::new(board, 0);
    let sets = [(Role::Outer, queens.div_ceil(2)), (Role::Inner, queens / 2)].map(|(role, own)| {
        let side = (board.n + 1 - role as u32) / 2;
        let mut all = Vec::from_iter((0..1_u32 << side).filter(|half| half.count_ones() == own));
        random.shuffle(&mut all);
        let mut sets = Sets { role, rows: all[..3].to_vec(), columns: Vec::new() };
        let columns = (placements / geometry.typical(&sets) / 3).clamp(1, 23 + 20 * role as usize);
        sets.columns = all[3..3 + columns].to_vec();
        sets
    });
    Join { geometry, is_bisected: Join::suits_bisecting(board.n, queens), sets, phase: "pairs" }
}

#[test]
fn every_back_end_equals_the_plain_join_with_any_memory() {
    let mut random = Random::new(24);
    let (mut has_sliced, mut has_switched) = ([false; 2], false);
    let boards =
        [(24, 14), (25, 16), (27, 15), (28, 18), (29, 16), (30, 18), (31, 17), (32, 16), (32, 20)];
    for (n, queens) in boards {
        let board = Board::new(n).unwrap();
        let mut join = random_join(board, queens, 50_000, &mut random);
        // This one is sparse, and is left to find that out.
        join.is_bisected &= n != 25;
        let mut tables = Vec::new();
        let (mut stages, mut is_bisected) = (Vec::new(), Vec::new());
        // The best back end takes each size of memory, and the others one each, which changes with the board.
        let rooms = [1 << 30, 600_000, 0];
        let others = Isa::available().skip(1).zip(rooms.into_iter().cycle().skip(n as usize));
        for (isa, room) in rooms.map(|room| (Isa::best(), room)).into_iter().chain(others) {
            let runner = Runner::new().threads(1 + tables.len() % 2).second_route(room == 600_000);
            let fill = |team: &Team| {
                let crew = &Crew::new(team, None);
                let table =
                    isa.run(Joining { join: &join, room, threads: team.threads(), crew })??;
                let count = |name| crew.phases().iter().filter(|stage| stage.0 == name).count();
                stages.push(count("pairs"));
                is_bisected.push(count("trees") == 0);
                Ok(table.to_vec())
            };
            tables.push(runner.in_stages(fill).unwrap().answer);
        }
        has_sliced[usize::from(is_bisected[1])] |= stages[0] == 1 && stages[1] > 1;
        has_switched |= is_bisected[0] && !join.is_bisected;
        assert!(tables.iter().all(|table| *table == tables[0]), "{n} {queens}");

        // The highest count, and random ones.
        let context = Context::default();
        let mut plain = Plain::new(&board, &context);
        let highest = (0..join.cells()).max_by_key(|&cell| tables[0][cell]).unwrap();
        let drawn = (0..(1 << 27) / typical_pairs(n, queens).max(1 << 21))
            .map(|_| random.below(join.cells() as u64) as usize);
        for cell in drawn.chain([highest]) {
            let [outer, inner] = &join.sets;
            let [(rows, columns), (inner_rows, inner_columns)] =
                [(outer, cell / inner.len()), (inner, cell % inner.len())].map(|(sets, number)| {
                    (
                        sets.rows[number / sets.columns.len()],
                        sets.columns[number % sets.columns.len()],
                    )
                });
            let rows = Halves { outer: rows, inner: inner_rows, is_swapped: false };
            let columns = Halves { outer: columns, inner: inner_columns, is_swapped: false };
            let expected = plain.count(0, rows, columns).unwrap();
            assert_eq!(u64::from(tables[0][cell]), expected, "{n} {queens} {cell}");
        }
        assert!(tables[0][highest] > 0, "{n} {queens}");
    }
    assert_eq!((has_sliced, has_switched), ([true; 2], true));
}

/// Joins copies of placements that fit each other, twice over. Returns the counts of three outer sets, of
/// which the middle one has a single placement, with one inner set.
struct Copies {
    outer: usize,
    inner: usize,
    is_bisected: bool,
}

impl WithSimd for Copies {
    type Output = [Vec<u16>; 2];

    fn call<S: Simd>(self, simd: S) -> Self::Output {
        let context = Context::default();
        let team = context.team();
        let crew = Crew::new(&team, None);
        let [outer, inner] = [1 | 1 << 47 | 1 << KEY, 1 << 30 | 1 << 32 | 2 << KEY];
        let clashing = [1 | 1 << 33, 1 << 47 | 2, 1 << KEY | 2];
        let records = Sorted::of(&[[&vec![inner; self.inner][..], &clashing].concat()], 2);
        let lanes = [self.outer, 1, self.outer].map(|copies| vec![outer; copies]);
        let sample = Sample { words: vec![outer; 64], sets: 1 };
        let tree = Tree::grow(simd, &records, 2, &sample, &crew).unwrap();
        let mut sweeper = Sweeper::new(simd, KEY, 1).unwrap();
        [(); 2].map(|()| {
            let mut table = vec![0; 3];
            if self.is_bisected {
                let target = keys::Target { table: &mut table, width: 1, others: KEY, hits: 0 };
                keys::join(simd, [&Sorted::of(&lanes, 2), &records], target, "", &crew).unwrap();
            } else {
                lanes.iter().enumerate().for_each(|(lane, words)| sweeper.add(lane, words));
                sweeper.join(&tree, &context).unwrap();
                sweeper.unload(3, &mut table, 1);
            }
            table
        })
    }
}

#[test]
fn a_counter_is_carried_and_a_full_count_stays_full() {
    for (isa, is_bisected) in Isa::available().flat_map(|isa| [(isa, false), (isa, true)]) {
        // The last has more placements than a thread bisects at once.
        for [outer, inner] in LIMITS.into_iter().chain([[1, bisect::LONGEST_LIST + 9]]) {
            let expected = [outer, 1, outer].map(|copies| (copies * inner).min(65535) as u16);
            let counts = isa.run(Copies { outer, inner, is_bisected }).unwrap();
            assert_eq!(counts, [expected; 2], "{isa} {outer} {inner} {is_bisected}");
        }
    }
}
