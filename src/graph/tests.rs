//! Both methods against brute force, under every setting.

use std::collections::BTreeSet;

use super::*;
use crate::engine::sampler_tests::assert_uniform;
use crate::engine::{Job, Problem, Random, Runner, Selection, Shard};
use crate::testing::{assert_recomputed, visited};
use crate::{BigUint, Isa, Solutions, Symmetry};

fn on(rows: u32, columns: u32, piece: &str) -> Paths {
    Paths::new(Graph::of_board(&Board::new(rows, columns, piece.parse().unwrap())).unwrap())
}

/// The rotations and reflections of the graph's board that keep its edges, found from its squares alone.
fn motions(graph: &Graph) -> Vec<Vec<Vertex>> {
    let (board, squares) = graph.board().zip(graph.squares()).unwrap();
    let (low, right) = (i64::from(board.rows) - 1, i64::from(board.columns) - 1);
    let centred = Vec::from_iter(
        squares.iter().map(|at| (2 * i64::from(at.0) - low, 2 * i64::from(at.1) - right)),
    );
    let motion = |code: i64| {
        let moved = |&(y, x): &(i64, i64)| {
            let (y, x) = (y * (1 - (code & 2)), x * (1 - 2 * (code & 1)));
            centred
                .iter()
                .position(|&it| it == if code < 4 { (y, x) } else { (x, y) })
                .map(|it| it as Vertex)
        };
        let images: Vec<_> = centred.iter().map(moved).collect::<Option<_>>()?;
        graph
            .edges()
            .all(|(a, b)| graph.has_edge(images[a as usize], images[b as usize]))
            .then_some(images)
    };
    (0..if low == right { 8 } else { 4 }).filter_map(motion).collect()
}

/// The first of each class of solutions, among all the walks that repeat no vertex.
fn brute(paths: &Paths) -> Vec<Vec<Vertex>> {
    let graph = paths.graph();
    let (mut pending, mut found) =
        (Vec::from_iter(graph.all().map(|it| vec![it])), BTreeSet::new());
    while let Some(walk) = pending.pop() {
        let (first, last, edges) =
            (walk[0], walk[walk.len() - 1], walk.len() - usize::from(!paths.is_closed));
        let next = graph.neighbours(last).iter().filter(|next| !walk.contains(next));
        pending.extend(next.map(|&next| [&walk[..], &[next]].concat()));
        if (if paths.is_simple { edges > 0 } else { walk.len() == graph.vertices() })
            && (!paths.is_closed || edges > 2 && graph.has_edge(last, first))
            && paths.start.is_none_or(|start| start == first)
            && paths.end.is_none_or(|end| end == last)
            && paths.max_length.is_none_or(|most| edges <= most as usize)
        {
            found.insert(walk);
        }
    }
    let ends = Vec::from_iter(paths.ends().filter(|_| paths.is_simple || !paths.is_closed));
    let mut group = if paths.is_unique { motions(graph) } else { vec![graph.all().collect()] };
    group.retain(|images| ends.iter().all(|&end| ends.contains(&images[end as usize])));
    let is_first = |walk: &&Vec<Vertex>| {
        group.iter().all(|images| {
            let mut image = Vec::from_iter(walk.iter().map(|&it| images[it as usize]));
            (0..if paths.is_closed { 2 * walk.len() } else { 1 + usize::from(paths.is_undirected) })
                .all(|turn| {
                    match paths.is_closed && turn != walk.len() {
                        true => image.rotate_left(1),
                        false if turn > 0 => image.reverse(),
                        false => {}
                    }
                    image >= **walk || !found.contains(&image)
                })
        })
    };
    found.iter().filter(is_first).cloned().collect()
}

fn random_graph(random: &mut Random) -> Graph {
    let vertices = 1 + random.below(10);
    let edges = random.below(if vertices < 8 { 4 * vertices } else { 5 * vertices / 2 } + 1);
    // Now and then, one vertex has more edges than the walk counts.
    let hub = Vec::from_iter(
        (0..vertices as Vertex).map(|other| (0, other)).filter(|_| edges.is_multiple_of(5)),
    );
    let mut vertex = || random.below(vertices) as Vertex;
    Graph::new(vertices as usize, (0..edges).map(|_| (vertex(), vertex())).chain(hub)).unwrap()
}

fn random_board(random: &mut Random) -> Graph {
    let (rows, columns, piece) = [
        (1, 4, "wazir+0,2"),
        (2, 2, "king"),
        (2, 4, "king"),
        (3, 3, "king"),
        (3, 3, "wazir"),
        (3, 4, "wazir"),
        (4, 4, "wazir"),
        (4, 4, "knight"),
        (4, 3, "knight+0,2"),
        (3, 3, "knight+ferz"),
    ][random.below(10) as usize];
    let [down, across] =
        [0, 1].map(|_| rows * columns < 10 && random.below(4) == 0 && piece != "king");
    let mut board = Board::new(rows, columns, piece.parse().unwrap()).wrap(down, across);
    let (row, column) = (random.below(rows.into()) as u32, random.below(columns.into()) as u32);
    let holes =
        [(row, column), (rows - 1 - row, columns - 1 - column), (row, columns - 1 - column)];
    for &hole in &holes[..random.below(7).saturating_sub(3) as usize] {
        board = board.block(hole);
    }
    Graph::of_board(&board).unwrap()
}

fn random_paths(random: &mut Random) -> Paths {
    loop {
        let graph = if random.below(2) == 0 { random_graph(random) } else { random_board(random) };
        let last = graph.vertices() as u64 - 1;
        let start = random.below(last + 1);
        let end = if random.below(2) == 0 { last - start } else { random.below(last + 1) };
        let [start, end, max_length] = [start, end, random.below(last + 3)]
            .map(|it| (random.below(3) == 0).then_some(it as u32));
        let [is_closed, is_simple, is_undirected, is_unique] = [0; 4].map(|_| random.below(2) == 0);
        let paths = Paths {
            graph: graph.into(),
            is_closed,
            is_simple,
            start,
            end,
            max_length,
            is_undirected,
            is_unique,
        };
        if paths.require().is_ok() {
            return paths;
        }
    }
}

#[test]
fn random_questions_agree_with_brute_force() {
    let (mut random, mut nonzero) = (Random::new(28), 0);
    for round in 0..2500 {
        let paths = random_paths(&mut random);
        let (expected, runner) =
            (brute(&paths), Runner::new().threads(1 + usize::from(round % 50 == 0)));
        nonzero += usize::from(!expected.is_empty());
        let list = (0..round as u32 % 4).fold(List::new(paths.clone()), List::split_depth);
        assert_eq!(visited(|keep| list.for_each(&runner, keep)), expected, "{paths:?}");
        let found = paths.solve(&runner).unwrap();
        assert_eq!(found.is_some(), !expected.is_empty(), "{paths:?}");
        for path in found.iter().chain(expected.iter().take(20)) {
            assert_eq!(paths.check(path).unwrap(), None, "{paths:?}");
        }
        for method in [Method::Auto, Method::Search, Method::Frontier] {
            let count = Count::new(paths.clone()).method(method).symmetry(Symmetry::ALL[round % 3]);
            let count = count.prune(round % 7 > 0).isa(if round % 5 == 0 {
                Isa::Portable
            } else {
                Isa::best()
            });
            let answer = count.run(&runner.clone().second_route(round % 11 < 4)).unwrap().answer;
            assert_eq!(answer, expected.len().into(), "{method} {round} {paths:?}");
        }
    }
    assert!(nonzero > 1200, "{nonzero}");
}

#[test]
fn samples_of_random_questions_are_uniform_by_either_method() {
    let (mut random, mut drawn) = (Random::new(29), 0);
    for case in 0..400 {
        let paths = random_paths(&mut random);
        let all = visited(|keep| List::new(paths.clone()).for_each(&Runner::new(), keep));
        if all.len() > 300 {
            continue;
        }
        for method in [Method::Search, Method::Frontier] {
            let count = Count::new(paths.clone()).method(method).symmetry(Symmetry::ALL[case % 3]);
            assert_uniform(&count.sampler(&Runner::new()).unwrap(), &all, &count);
        }
        drawn += usize::from(all.len() > 3);
    }
    assert!(drawn > 50, "{drawn}");
}

#[test]
fn samples_of_wide_and_long_sweeps_are_solutions() {
    let runner = Runner::new();
    for paths in [
        on(11, 12, "wazir"),
        on(4, 300, "wazir").closed(true),
        on(6, 6, "king").simple(true).max_length(20),
    ] {
        let sample = paths.sample(30, 1, &runner).unwrap();
        assert!(sample.iter().all(|path| paths.check(path).unwrap().is_none()));
        assert_eq!(BTreeSet::from_iter(sample).len(), 30);
    }
}

#[test]
fn check_passes_only_solutions() {
    let mut random = Random::new(5);
    for _ in 0..300 {
        let paths = random_paths(&mut random).undirected(false).unique(false);
        let solutions = brute(&paths);
        for walk in
            brute(&Paths::new(paths.graph.clone()).simple(true).undirected(true)).iter().step_by(7)
        {
            let turns = if paths.is_closed { walk.len() } else { 1 };
            let is_solution = (0..turns).any(|turn| {
                let turned = [&walk[turn..], &walk[..turn]].concat();
                let reversed = Vec::from_iter(turned.iter().rev().copied());
                solutions.binary_search(&turned).is_ok()
                    || paths.is_closed && solutions.binary_search(&reversed).is_ok()
            });
            assert_eq!(paths.check(walk).unwrap().is_none(), is_solution, "{walk:?} {paths:?}");
        }
    }
}

#[test]
fn shards_of_random_questions_merge_and_both_other_routes_confirm_them() {
    let (mut random, folder) = (Random::new(3), tempfile::tempdir().unwrap());
    for round in 0..240 {
        let (paths, runner) = (random_paths(&mut random), Runner::new().threads(1));
        let job = Count::new(paths.clone())
            .method([Method::Frontier, Method::Search, Method::Frontier][round % 3])
            .job()
            .unwrap();
        let files = [1, 2].map(|index| folder.path().join(format!("{round}-{index}")));
        for (index, file) in (1..).zip(&files) {
            job.run_shard(&runner, Shard::new(index, 2).unwrap(), Some(&job.checkpoint(file)))
                .unwrap();
        }
        let job = Job::of_checkpoints(&files).unwrap();
        assert_eq!(job.merge(&files).unwrap(), [brute(&paths).len().into()], "{paths:?}");
        let found = job.verify(&files, &runner, &Selection::default()).unwrap();
        assert!(found.is_sound() && found.units > 0, "{found:?} {paths:?}");
    }
}

#[test]
fn the_plain_search_gives_every_unit_the_same_tally() {
    let mut random = Random::new(4);
    for round in 0..300 {
        let paths = random_paths(&mut random);
        let options = search::Options { split_depth: Some(round % 4), ..Default::default() };
        let search = search::Search::<u64>::plan("graph", &paths, false, options).unwrap();
        assert_recomputed(&search, 0..search.plan().pieces, &paths);
    }
}

#[test]
fn boards_give_the_published_counts() {
    let corners = |side: u32, piece| on(side, side, piece).start(0).end(side * side - 1);
    let torus = Board::new(6, 6, "wazir".parse().unwrap()).wrap(true, true);
    for (paths, sequence, count) in [
        (on(14, 14, "wazir").closed(true), "A003763", "56126499620491437281263608"),
        (on(12, 12, "wazir").closed(true).unique(true), "A209077", "134528361351329451"),
        (on(9, 9, "wazir").undirected(true).unique(true), "A265914", "93177169027"),
        (on(10, 10, "wazir").closed(true).simple(true), "A140517", "27359264067916806101"),
        (corners(11, "wazir").simple(true), "A007764", "1568758030464750013214100"),
        (corners(11, "wazir"), "A001184", "1445778936756068"),
        (corners(7, "king").simple(true), "A140518", "10621309947362277575"),
        (on(6, 6, "knight").closed(true).unique(true), "Knuth", "1245"),
        (Paths::new(Graph::of_board(&torus).unwrap()).closed(true), "A222199", "3273360"),
    ] {
        assert_eq!(paths.count(&Runner::new()).unwrap().to_string(), count, "{sequence}");
    }
    // The shortest paths across a grid are a binomial coefficient.
    let shortest = corners(12, "wazir").simple(true).max_length(23);
    assert_eq!(
        Count::new(shortest).method(Method::Frontier).run(&Runner::new()).unwrap().answer,
        705_432_u32.into()
    );
}

/// A ring of so many vertices, in which each also has an edge to the one so far ahead.
fn circulant(vertices: u32, ahead: u32) -> Graph {
    let edges = (0..vertices).flat_map(|at| [1, ahead].map(|step| (at, (at + step) % vertices)));
    Graph::new(vertices as usize, edges).unwrap()
}

#[test]
fn the_methods_agree_on_every_size_of_set() {
    for vertices in [64, 65, 128, 129, 512, 513] {
        let ring = Paths::new(circulant(vertices, 2));
        let ladder = on(2, vertices / 2, "wazir");
        for paths in [
            ring.clone().simple(true).closed(true).max_length(9),
            ladder.clone().closed(true),
            ladder.start(0).end(1),
        ] {
            let by = |method| {
                Count::new(paths.clone()).method(method).run(&Runner::new()).unwrap().answer
            };
            assert_eq!(by(Method::Search), by(Method::Frontier), "{vertices}");
            assert_ne!(by(Method::Auto), BigUint::ZERO);
        }
        let cycles = ring.closed(true);
        assert_eq!(cycles.check(&cycles.solve(&Runner::new()).unwrap().unwrap()).unwrap(), None);
    }
}

#[test]
fn the_widest_patterns_are_counted() {
    // Two rings of spokes, swept across all the spokes at once: each is a path end. The rings must pair them differently.
    for spokes in [18, 26, 28] {
        let edges = (0..spokes).flat_map(|at| {
            let [near, far] = [0, 2 * spokes].map(|ring| (ring + at, ring + (at + 1) % spokes));
            [near, far, (at, spokes + at), (spokes + at, 2 * spokes + at)]
        });
        let paths = Paths::new(Graph::new(3 * spokes as usize, edges).unwrap()).closed(true);
        let network = sweep::Network::of(&paths);
        let mut course =
            sweep::Course::along(&network, paths.graph.all().collect(), spokes as usize);
        course.piece_digits = 3;
        let cost = sweep::Cost { core_seconds: 1.0, bytes: 1.0, least_bytes: 1.0, sure_bytes: 0.0 };
        let sweep = sweep::Sweep::new("test".into(), network, course, cost, Isa::best());
        assert_eq!(Runner::new().run(&sweep).unwrap().answer, [2_u32.into()]);
    }
}

#[test]
fn a_shuffled_lattice_is_no_wider_than_its_rows() {
    for (rows, columns, piece, width) in
        [(14, 14, "wazir", 14), (9, 20, "wazir", 9), (10, 10, "king", 11), (6, 12, "knight", 13)]
    {
        let graph = on(rows, columns, piece).graph;
        let mut names = Vec::from_iter(graph.all());
        Random::new(1).shuffle(&mut names);
        let edges = graph.edges().map(|(a, b)| (names[a as usize], names[b as usize]));
        let shuffled = Paths::new(Graph::new(names.len(), edges).unwrap()).closed(true);
        assert!(count::layout(&shuffled).unwrap().width <= width, "{piece}");
    }
}

#[test]
fn thin_slices_give_the_same_count() {
    for (paths, limit) in [
        (on(6, 7, "knight").start(0), 3 << 20),
        (on(6, 6, "knight").simple(true).closed(true).max_length(20), 12 << 20),
    ] {
        let count = Count::new(paths).method(Method::Frontier);
        let [ample, thin] = [Runner::new(), Runner::new().memory_limit(limit)]
            .map(|it| count.run(&it).unwrap().answer);
        assert_eq!(ample, thin);
    }
}

#[test]
fn an_estimate_holds_the_count() {
    for paths in [
        on(12, 12, "wazir").closed(true).unique(true),
        on(7, 7, "king").simple(true).max_length(20).start(3),
    ] {
        let (job, runner) =
            (Count::new(paths).method(Method::Frontier).job().unwrap(), Runner::new());
        let exact = crate::engine::Tally::approximate(&job.run(&runner).unwrap().answer);
        let guess = job.estimate_from(&runner, 0, 16).unwrap().count.value;
        assert!((0.7..1.4).contains(&(guess / exact)), "{guess} {exact}");
    }
}

#[test]
fn rotations_find_most_solutions_of_every_kind() {
    let (mut random, mut solved) = (Random::new(6), [0, 0]);
    for _ in 0..2000 {
        let paths = random_paths(&mut random).simple(false).undirected(false).unique(false);
        let found = rotations::attempt(&paths, 10_000, &mut random, &Default::default()).unwrap();
        let all = brute(&paths);
        assert!(found.iter().all(|path| all.contains(path)), "{found:?} {paths:?}");
        solved =
            [solved[0] + usize::from(found.is_some()), solved[1] + usize::from(!all.is_empty())];
    }
    assert!(10 * solved[0] > 8 * solved[1] && solved[1] > 400, "{solved:?}");
}

#[test]
fn large_sparse_graphs_are_solved() {
    let grid = on(70, 70, "wazir").closed(true);
    assert_eq!(grid.check(&grid.solve(&Runner::new()).unwrap().unwrap()).unwrap(), None);
    // A ring with a random matching across it, whose vertices come in a random order.
    for vertices in [600, 1200] {
        let [mut ring, mut matching] = [0; 2].map(|_| Vec::from_iter(0..vertices));
        Random::new(1).shuffle(&mut ring);
        Random::new(2).shuffle(&mut matching);
        ring.push(ring[0]);
        let edges = ring.windows(2).chain(matching.chunks(2)).map(|pair| (pair[0], pair[1]));
        let cycles = Paths::new(Graph::new(vertices as usize, edges).unwrap()).closed(true);
        assert_eq!(cycles.check(&cycles.solve(&Runner::new()).unwrap().unwrap()).unwrap(), None);
    }
}
