//! Both methods against published counts on grids.

use super::{Board, Count, Graph, Method, Paths};
use crate::Error;
use crate::published::GRIDS;
use crate::selftest::{Check, compare};

pub(crate) fn checks() -> Vec<Check> {
    Check::each("graph", |method, symmetry, isa, runner| {
        let largest = if method == Method::Search { 4 } else { 8 };
        let cases =
            GRIDS.into_iter().filter(|case| case.0 <= largest).flat_map(|(side, counts)| {
                (0..).zip(counts).map(move |(kind, count)| {
                    (format!("the {side}x{side} grid"), (side, kind), count)
                })
            });
        compare(cases, |(side, kind)| {
            let paths = Paths::new(Graph::of_board(&Board::new(side, side, "wazir".parse()?))?);
            let paths = match kind {
                0 => paths.closed(true),
                1 => paths.undirected(true).unique(true),
                _ => paths.simple(true).start(0).end(side * side - 1),
            };
            let count = Count::new(paths).method(method).symmetry(symmetry).isa(isa);
            count.run(runner)?.answer.try_into().map_err(|_| Error::Overflow)
        })
    })
}
