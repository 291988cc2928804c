//! The two ways to count knight's tours, and their settings, side by side.
//!
//! Every run is checked against a published count, so a wrong answer is never timed.
//! `cargo bench --bench knight -- method` runs one group.

use criterion::{Criterion, criterion_group, criterion_main};
use everyway::engine::Runner;
use everyway::knight::{Board, Count, Method, Tours};
use everyway::{BigUint, Isa, Symmetry};
use support::Group;

mod support;

/// Rows, columns, the kind of tour, and how many there are.
type Case = (u32, u32, Tours, u64);

// OEIS A165134 and A306282.
const OPEN_4X5: Case = (4, 5, Tours::Open, 164);
const OPEN_5X5: Case = (5, 5, Tours::Open, 1_728);
const OPEN_5X6: Case = (5, 6, Tours::Open, 37_568);
const OPEN_6X6: Case = (6, 6, Tours::Open, 6_637_920);

// OEIS A175881 and A193054.
const CLOSED_5X6: Case = (5, 6, Tours::Closed, 8);
const CLOSED_6X6: Case = (6, 6, Tours::Closed, 9_862);
const CLOSED_7X8: Case = (7, 8, Tours::Closed, 34_524_432_316);

fn time(
    group: &mut Group,
    name: &str,
    case: Case,
    threads: usize,
    settings: impl Fn(Count) -> Count,
) {
    let (rows, columns, tours, expected) = case;
    let count = settings(Count::new(Board::new(rows, columns).unwrap(), tours));
    let runner = Runner::new().threads(threads);
    let name = format!("{rows}x{columns}-{tours:?}/{name}").to_lowercase();
    group.check(&name, BigUint::from(expected), || count.run(&runner).unwrap().answer);
}

/// Where the sweep overtakes the search.
fn methods(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "method");
    for case in [OPEN_4X5, OPEN_5X5, OPEN_5X6, OPEN_6X6, CLOSED_5X6, CLOSED_6X6] {
        for method in [Method::Search, Method::Frontier] {
            time(&mut group, method.name(), case, 1, |count| count.method(method));
        }
    }
}

fn pruning(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "prune");
    for (name, prune) in [("on", true), ("off", false)] {
        time(&mut group, name, OPEN_5X5, 1, |count| count.method(Method::Search).prune(prune));
    }
}

fn symmetries(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "symmetry");
    for (method, case) in [(Method::Search, OPEN_5X6), (Method::Frontier, OPEN_6X6)] {
        for symmetry in Symmetry::ALL {
            let name = format!("{method}/{symmetry}");
            time(&mut group, &name, case, 1, |count| count.method(method).symmetry(symmetry));
        }
    }
}

fn instruction_sets(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "isa");
    for isa in Isa::available() {
        time(&mut group, isa.name(), CLOSED_7X8, 1, |count| count.isa(isa));
    }
}

fn threads(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "threads");
    for (method, case) in [(Method::Search, OPEN_6X6), (Method::Frontier, CLOSED_7X8)] {
        for threads in support::thread_counts() {
            let name = format!("{method}/{threads}");
            time(&mut group, &name, case, threads, |count| count.method(method));
        }
    }
}

/// What the whole table of starts costs beside their total.
fn each_start(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "each-start");
    time(&mut group, "total", OPEN_6X6, 1, |count| count);
    let (rows, columns, tours, total) = OPEN_6X6;
    let count = Count::new(Board::new(rows, columns).unwrap(), tours);
    let runner = Runner::new().threads(1);
    group.check("6x6-open/table", BigUint::from(total), || {
        count.each_start(&runner).unwrap().answer.into_iter().sum()
    });
}

criterion_group!(benches, methods, pruning, symmetries, instruction_sets, threads, each_start);
criterion_main!(benches);
