//! The large kernel's counters at their limits.

use super::super::table::LIMITS;
use super::geometry::{Geometry, Sets};
use super::tree::{Record, Sample, Tree};
use super::*;
use crate::Isa;
use crate::queens::colour::board::Board;
use crate::simd::{MAX_BYTES, WithSimd};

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
        let join = Join {
            geometry: Geometry::new(Board::new(32).unwrap(), 0, false),
            longest: self.is_bisected.then_some(LONGEST_LIST),
            outer: Sets { rows: vec![1], columns: vec![1, 2, 4] },
            inner: Sets { rows: vec![1], columns: vec![1] },
            start: MAX_BYTES,
            width: 3,
        };
        let [outer, inner, clashing] = [1 | 1 << 62, 1 << 30 | 1 << 32, 1 | 1 << 33];
        let mut records = vec![Record { diagonals: inner, set: 0 }; self.inner];
        records.push(Record { diagonals: clashing, set: 0 });
        let sample = Sample { words: vec![outer; 64], scale: 1.0 };
        let tree = Tree::grow(records, &sample, self.is_bisected, &context).unwrap();
        let mut joiner = Joiner::new(simd);
        [(); 2].map(|()| {
            let mut matrix = [0; 3 * MAX_BYTES];
            for (set, copies) in [self.outer, 1, self.outer].into_iter().enumerate() {
                joiner.add(&join, 0..set + 1, &vec![outer; copies]);
            }
            joiner.count(&join, 0..3, &tree, &join.inner_places(), &mut matrix, &context).unwrap();
            matrix[MAX_BYTES..][..3].to_vec()
        })
    }
}

#[test]
fn a_counter_is_carried_and_a_full_count_stays_full() {
    for (isa, is_bisected) in Isa::available().flat_map(|isa| [(isa, false), (isa, true)]) {
        for [outer, inner] in LIMITS {
            let expected = [outer, 1, outer].map(|copies| (copies * inner).min(65535) as u16);
            let counts = isa.run(Copies { outer, inner, is_bisected }).unwrap();
            assert_eq!(counts, [expected; 2], "{isa} {outer} {inner} {is_bisected}");
        }
    }
}
