//! However a count is dealt into files, it has its total if they hold every piece, and otherwise none.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use everyway::Error;
use everyway::engine::{Runner, Standing};
use everyway::queens::{Count, Method};
use proptest::prelude::*;
use proptest::sample::Index;

#[derive(Clone, Debug)]
enum Step {
    /// Counts some shards of so many, by a route, without the pieces of some earlier files.
    Count {
        shards: Vec<Index>,
        of: usize,
        is_second_route: bool,
        except: Vec<Index>,
    },
    Copy(Index),
    /// Cuts a file short at any byte, perhaps after a copy of it is made.
    Truncate {
        file: Index,
        length: Index,
        is_copy: bool,
    },
}

fn step() -> impl Strategy<Value = Step> {
    let indices = |sizes| prop::collection::vec(any::<Index>(), sizes);
    let count = (indices(1..5), 1..6_usize, any::<bool>(), indices(0..3));
    prop_oneof![
        3 => count.prop_map(|(shards, of, is_second_route, except)| {
            Step::Count { shards, of, is_second_route, except }
        }),
        1 => any::<Index>().prop_map(Step::Copy),
        3 => any::<(Index, Index, bool)>()
            .prop_map(|(file, length, is_copy)| Step::Truncate { file, length, is_copy }),
    ]
}

/// The pieces whose lines are whole, by the documented format alone.
fn pieces(file: &Path) -> BTreeSet<u64> {
    let piece = |line: &str| match Vec::from_iter(line.split(' '))[..] {
        [piece, _, _, _, _, _, _, checksum] if checksum.len() == 8 => piece.parse().ok(),
        _ => None,
    };
    fs::read_to_string(file).unwrap().lines().filter_map(piece).collect()
}

#[test]
fn the_total_is_right_whenever_the_files_cover_the_plan_and_otherwise_there_is_none() {
    let job = Count::new(8).method(Method::Tight).split_depth(2).job().unwrap();
    let config = ProptestConfig {
        cases: 200,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let outcomes = std::cell::Cell::new([0; 2]);
    proptest!(config, |(steps in prop::collection::vec(step(), 1..9))| {
        let folder = tempfile::tempdir().unwrap();
        let mut files = vec![folder.path().join("empty")];
        fs::write(&files[0], "").unwrap();
        for (name, step) in steps.into_iter().enumerate() {
            let new = folder.path().join(name.to_string());
            match step {
                Step::Count { shards, of, is_second_route, except } => {
                    let list = Vec::from_iter(shards.iter().map(|at| (1 + at.index(of)).to_string()));
                    let shards = format!("{}/{of}", list.join(",")).parse().unwrap();
                    let except = Vec::from_iter(except.iter().map(|at| at.get(&files).clone()));
                    let runner = Runner::new().threads(1).second_route(is_second_route);
                    job.run_shards(&runner, &shards, &except, Some(&job.checkpoint(&new))).unwrap();
                    prop_assert!(except.iter().all(|file| pieces(file).is_disjoint(&pieces(&new))));
                }
                Step::Copy(file) => drop(fs::copy(file.get(&files), &new).unwrap()),
                Step::Truncate { file, length, is_copy } => {
                    let (file, bytes) = (file.get(&files), fs::read(file.get(&files)).unwrap());
                    fs::write(&new, if is_copy { &bytes[..] } else { &[] }).unwrap();
                    fs::write(file, &bytes[..length.index(bytes.len() + 1)]).unwrap();
                }
            }
            files.push(new);
        }
        let held = BTreeSet::from_iter(files.iter().flat_map(|file| pieces(file)));
        let covers = held.len() as u64 == job.plan().pieces;
        for paths in [&files[..], &[folder.path().to_owned()]] {
            match job.merge(paths) {
                Ok(total) => prop_assert!(covers && total == [92_u32.into()]),
                Err(error) => prop_assert!(!covers && matches!(error, Error::Invalid(_)), "{error}"),
            }
            let standing = Standing::of_checkpoints(paths).ok();
            let done = standing.map_or(0, |standing| standing.pieces_done);
            prop_assert_eq!(done, held.len() as u64);
        }
        outcomes.update(|[none, some]| if covers { [none, some + 1] } else { [none + 1, some] });
    });
    assert!(outcomes.get().iter().all(|&cases| cases >= 40), "{outcomes:?}");
}
