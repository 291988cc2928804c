//! Uniform random tours.

use std::collections::HashMap;

use super::count::Route;
use super::sweep::Strip;
use super::{Count, Square, search};
use crate::engine::{Runner, Sampler};
use crate::graph::{Paths, Vertex};
use crate::{Result, Symmetry};

impl Count {
    /// Counts the tours, to draw random ones as a [`List`](super::List) gives them. Where several count as one, every such
    /// class is as likely as any other, and comes as its first tour.
    pub fn sampler(&self, runner: &Runner) -> Result<Sampler<'static, Vec<Square>>> {
        let Self { ref region, tours, is_undirected, is_unique, .. } = *self;
        let (options, route) = (self.settings.options, self.route(runner, false)?);
        let (paths, directed) = match route {
            Route::Theory(_) => return Ok(Sampler::empty()),
            Route::Search => {
                let paths = search::paths(region, tours)?;
                let directed = paths.by_search(options, runner)?;
                (paths, directed)
            }
            Route::Sweep => {
                let (sweep, paths) = (self.sweep(false)?, region.paths(tours)?);
                let strip =
                    Strip::new(region, tours).filter(|_| options.symmetry != Symmetry::None);
                let symmetries = strip.map(|strip| symmetries(&strip, search::squares(&paths)));
                let directed = paths.by_sweep(sweep, symmetries.unwrap_or_default(), runner)?;
                (paths, directed)
            }
        };
        let paths = Paths { is_undirected, is_unique, ..paths };
        let classes = paths.classes_of(directed);
        Ok(classes.map(move |tour| {
            tour.into_iter().map(|vertex| search::squares(&paths)[vertex as usize]).collect()
        }))
    }
}

/// Those of a strip but the identity, as the image of each vertex. Where holes crop the board, they are not the board's.
fn symmetries(strip: &Strip, squares: &[Square]) -> Vec<Vec<Vertex>> {
    let places = Vec::from_iter(squares.iter().map(|&square| strip.place(square)));
    let vertices = HashMap::<_, Vertex>::from_iter(places.iter().copied().zip(0..));
    let images =
        |code: u8| places.iter().map(|&place| vertices[&strip.image(code, place)]).collect();
    (1..8).filter(|&code| strip.keeps(code)).map(images).collect()
}

#[cfg(test)]
mod tests {
    use super::super::tests::search::board;
    use super::super::{Method, Region, Tours, check};
    use super::*;
    use crate::engine::sampler_tests::assert_uniform;
    use crate::testing::visited;
    use crate::{Isa, graph};

    #[test]
    fn every_method_and_symmetry_is_uniform_on_tours_and_on_classes() {
        let holed = |rows, columns, holes: &[Square]| {
            holes
                .iter()
                .try_fold(Region::from(board(rows, columns)), |region, &hole| region.block(hole))
                .unwrap()
        };
        let cases = [
            (holed(1, 1, &[]), Tours::Open),
            (holed(3, 4, &[]), Tours::Open),
            (holed(4, 4, &[]), Tours::Open),
            (holed(5, 4, &[]), Tours::Open),
            (holed(3, 8, &[]), Tours::To((1, 0))),
            (holed(3, 12, &[]), Tours::Closed),
            (holed(5, 6, &[]), Tours::Closed),
            // From a corner, the sweep saves by a diagonal. From the middle of a side, it does by a mirror.
            (holed(5, 5, &[]), Tours::From((0, 0))),
            (holed(5, 5, &[]), Tours::From((0, 2))),
            (holed(5, 5, &[]), Tours::open(Some((0, 0)), Some((4, 4)))),
            (holed(4, 5, &[]), Tours::open(Some((0, 0)), Some((3, 0)))),
            // What the holes leave has symmetries that the board has not.
            (holed(4, 10, &Vec::from_iter((0..10).map(|column| (0, column)))), Tours::Closed),
            (holed(5, 5, &[(2, 2)]), Tours::Closed),
        ];
        for (region, tours) in cases {
            for (at, symmetry) in Symmetry::ALL.into_iter().enumerate() {
                let (is_undirected, is_unique) = (at == 1, at == 1);
                let paths = Paths { is_undirected, is_unique, ..region.paths(tours).unwrap() };
                let all =
                    visited(|keep| graph::List::new(paths.clone()).for_each(&Runner::new(), keep));
                let squares = |tour: Vec<Vertex>| {
                    tour.into_iter().map(|it| search::squares(&paths)[it as usize]).collect()
                };
                let all: Vec<Vec<Square>> = all.into_iter().map(squares).collect();
                for method in [Method::Search, Method::Frontier] {
                    let count = Count::new(&region, tours).method(method).symmetry(symmetry);
                    let count = count.undirected(is_undirected).unique(is_unique);
                    assert_uniform(&count.sampler(&Runner::new()).unwrap(), &all, &count);
                }
            }
        }
    }

    #[test]
    fn a_sample_of_the_sweep_depends_neither_on_memory_nor_on_the_instruction_set() {
        for (board, tours) in [
            (board(6, 8), Tours::Closed),
            (board(5, 8), Tours::Open),
            (board(3, 200), Tours::Closed),
        ] {
            let sample = |isa: Isa, runner: Runner| {
                Count::new(board, tours)
                    .isa(isa)
                    .sampler(&runner)
                    .unwrap()
                    .sample(200, 3, &runner)
                    .unwrap()
            };
            let expected = sample(Isa::best(), Runner::new().threads(2));
            assert!(expected.iter().all(|tour| check(board, tours, tour).unwrap().is_none()));
            assert!(expected.iter().collect::<std::collections::HashSet<_>>().len() > 195);
            assert_eq!(
                sample(Isa::Portable, Runner::new().threads(1).memory_limit(3 << 20)),
                expected,
                "{board}"
            );
        }
    }
}
