//! The two sudoku solvers, side by side.
//!
//! Every run is checked against the count by dancing links, so a wrong answer is never timed.

use criterion::{Criterion, criterion_group, criterion_main};
use everyway::Isa;
use everyway::engine::Runner;
use everyway::sudoku::{Count, Grid, Method};
use support::Group;

mod support;

/// By Arto Inkala, 2012.
const HARD: &str =
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";

/// The same without its first two clues.
fn sparse() -> Grid {
    HARD.replacen('8', ".", 1).replacen('3', ".", 1).parse().unwrap()
}

fn methods(criterion: &mut Criterion) {
    let (mut group, runner) = (Group::new(criterion, "method"), Runner::new().threads(1));
    for (name, puzzle) in [("hard", HARD.parse().unwrap()), ("sparse", sparse())] {
        let count = Count::new(puzzle).split_depth(0);
        let run = |count: &Count| count.run(&runner).unwrap().answer;
        let by_links = count.clone().method(Method::Dlx);
        let expected = run(&by_links);
        group.check(&format!("{name}/dlx"), expected, || run(&by_links));
        for isa in Isa::available() {
            let count = count.clone().isa(isa);
            group.check(&format!("{name}/bitboard-{isa}"), expected, || run(&count));
        }
    }
}

fn threads(criterion: &mut Criterion) {
    let (mut group, count) = (Group::new(criterion, "threads"), Count::new(sparse()));
    let expected = count.clone().method(Method::Dlx).run(&Runner::new()).unwrap().answer;
    for threads in support::thread_counts() {
        let runner = Runner::new().threads(threads);
        group.check(&threads.to_string(), expected, || count.run(&runner).unwrap().answer);
    }
}

criterion_group!(benches, methods, threads);
criterion_main!(benches);
