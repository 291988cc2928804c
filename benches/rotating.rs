//! Rotating sudoku: the two methods side by side, and the search for the fewest turns.
//!
//! Every run is checked against a known answer, so a wrong one is never timed.

use criterion::{Criterion, criterion_group, criterion_main};
use everyway::engine::Runner;
use everyway::sudoku::Method;
use everyway::sudoku::rotating::{self, Puzzle, Search};
use support::Group;

mod support;

/// With spin it is 14 turns from a solution clockwise, and 10 both ways.
const FAR: &str =
    "6..53.... .6.4...7. 6.7....48 .83.5.46. ....68... 46...79.. .5...42.. .9...857. 42.379.85";

fn counts(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "count");
    let puzzles = Vec::from_iter((0..16).map(|seed| rotating::generate(seed, 30).unwrap()));
    for method in [Method::Bitboard, Method::Dlx] {
        for threads in support::thread_counts() {
            let (search, runner) = (Search::new().method(method), Runner::new().threads(threads));
            let count = |puzzle| search.count(puzzle, &runner).unwrap().answer.solutions;
            let name = format!("{}/{threads}-threads", method.name());
            group.check(&name, 16, || puzzles.iter().map(count).sum());
        }
    }
}

fn turns(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "solve-spin");
    let (puzzle, runner): (Puzzle, _) = (FAR.parse().unwrap(), Runner::new().threads(1));
    for (name, both_ways, fewest) in [("clockwise", false, 14), ("both-ways", true, 10)] {
        let search = Search::new().spin(true).both_ways(both_ways);
        group.check(name, fewest, || search.solve(&puzzle, &runner).unwrap().unwrap().turns.len());
    }
}

criterion_group!(benches, counts, turns);
criterion_main!(benches);
