//! Methods, symmetries, instruction sets and threads, side by side.
//!
//! Every run is checked against a published count, so a wrong answer is never timed.
//! `cargo bench --bench queens -- isa` runs one group.

use criterion::{Criterion, criterion_group, criterion_main};
use everyway::Isa;
use everyway::Symmetry;
use everyway::engine::Runner;
use everyway::queens::{Count, Method};
use support::Group;

mod support;

/// Solutions for n = 8 to 18: OEIS A000170.
const TOTALS: [u128; 11] =
    [92, 352, 724, 2_680, 14_200, 73_712, 365_596, 2_279_184, 14_772_512, 95_815_104, 666_090_624];

fn total(n: u32) -> u128 {
    TOTALS[n as usize - 8]
}

impl Group<'_> {
    fn time(&mut self, name: &str, count: &Count, threads: usize, expected: u128) {
        let runner = Runner::new().threads(threads);
        self.check(name, expected, || count.run(&runner).unwrap().answer);
    }
}

/// Where each method overtakes the last.
fn methods(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "method");
    for (method, largest) in [(Method::Brute, 10), (Method::Bitboard, 14), (Method::Colour, 18)] {
        for n in (8..=largest).step_by(2) {
            group.time(&format!("{method}/{n}"), &Count::new(n).method(method), 1, total(n));
        }
    }
}

fn symmetries(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "symmetry");
    for (method, n) in [(Method::Bitboard, 14), (Method::Colour, 16)] {
        for symmetry in Symmetry::ALL {
            let count = Count::new(n).method(method).symmetry(symmetry);
            group.time(&format!("{method}/{n}/{symmetry}"), &count, 1, total(n));
        }
    }
}

fn instruction_sets(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "isa");
    for isa in Isa::available() {
        group.time(isa.name(), &Count::new(17).method(Method::Colour).isa(isa), 1, total(17));
    }
}

fn threads(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "threads");
    for threads in support::thread_counts() {
        group.time(&threads.to_string(), &Count::new(18), threads, total(18));
    }
}

/// What the number of classes (OEIS A002562) and the work counters add to a total.
fn extras(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "extras");
    group.time("total/17", &Count::new(17), 1, total(17));
    group.time("unique/17", &Count::new(17).unique(true), 1, 11_977_939);
    let bitboard = Count::new(14).method(Method::Bitboard);
    group.time("bitboard/14", &bitboard, 1, total(14));
    group.time("stats/14", &bitboard.stats(true), 1, total(14));
}

criterion_group!(benches, methods, symmetries, instruction_sets, threads, extras);
criterion_main!(benches);
