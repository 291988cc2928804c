//! Inputs that fuzzing found, and a little fuzzing on every run of the tests.

use std::fs;
use std::path::Path;

use everyway::fuzzing::{PARSERS, resealed};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::{Run, command, fed, finish};

/// The files that fuzzing starts from.
fn seeds(parser: &str) -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/seeds").join(parser);
    let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()));
    paths.sort();
    paths.into_iter().map(|path| fs::read(path).unwrap()).collect()
}

fn seed(name: &str) -> String {
    fs::read_to_string(format!("{}/tests/fixtures/seeds/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn every_parser_withstands_edits_to_its_seeds() {
    let words = "\n|\r|\t| |,|\"|[|]|{|#|-|.|0|9|é|\u{FEFF}|\u{1B}|4294967295|18446744073709551616";
    let insertion = prop_oneof![
        select(Vec::from_iter(words.split('|').map(Vec::from))),
        prop::collection::vec(any::<u8>(), 0..2)
    ];
    let edits = prop::collection::vec((any::<Index>(), 0..4_usize, insertion), 1..4);
    for parser in PARSERS {
        let seeds = seeds(parser.name);
        assert!(seeds.iter().all(|seed| (parser.feed)(seed)), "a seed of {} is bad", parser.name);
        let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
        let config = Config { cases: 500, rng_seed, failure_persistence, ..Config::default() };
        let edited = (select(seeds), &edits).prop_map(|(mut bytes, edits)| {
            for (place, removed, inserted) in edits {
                let start = place.index(bytes.len() + 1);
                bytes.splice(start..bytes.len().min(start + removed), inserted);
            }
            bytes
        });
        let result = TestRunner::new(config).run(&edited, |bytes| {
            (parser.feed)(&bytes);
            Ok(())
        });
        assert!(result.is_ok(), "{}: {result:?}", parser.name);
    }
}

#[test]
fn a_spreadsheets_error_is_no_comment() {
    for (arguments, sample) in [
        ("knight check 3 4", "tours/text"),
        ("queens check", "placements/columns"),
        ("rotating count", "boxes/words"),
        ("sudoku count", "sudoku/lines"),
    ] {
        let run = fed(arguments, format!("#N/A\n{}", seed(sample)));
        assert_eq!((run.status, run.stdout.lines().next()), (Some(2), Some("error")), "{run:?}");
        assert_eq!(fed(arguments, format!("#1 fine!\n{}", seed(sample))).status, Some(0));
    }
}

#[test]
fn a_bad_cell_of_a_sudoku_table_is_named() {
    for cell in ["n/a", "#DIV/0!"] {
        let run = fed("sudoku count", seed("sudoku/cells").replacen('9', cell, 1));
        assert!(run.stderr.contains(&format!("line 1: `{cell}` is no cell")), "{run:?}");
    }
}

/// Merges a sound checkpoint after one replacement, with its checksums put right.
fn merge_edited(from: &str, to: &str) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, resealed(seed("checkpoint/whole").replacen(from, to, 1).as_bytes())).unwrap();
    finish(command("merge").arg(file.path()))
}

#[test]
fn a_header_that_a_resumed_run_would_spell_otherwise_is_refused() {
    assert_eq!(merge_edited("shard 1/1", "shard 1/1").stdout, "304\n");
    for (from, to) in [("shard 1/1", "shard 01/1"), ("plan ", "plan old\nplan ")] {
        let run = merge_edited(from, to);
        assert!(run.status == Some(2) && run.stderr.contains("damaged in its header"), "{run:?}");
    }
}

#[test]
fn a_checkpoint_cannot_drive_the_terminal() {
    for (from, to) in [("plan ", "plan \u{1B}"), ("\nstop", "\n0 \u{1B} 0 0\nstop")] {
        let run = merge_edited(from, to);
        assert!(run.status != Some(0) && !run.stderr.contains('\u{1B}'), "{run:?}");
    }
}

#[test]
fn a_word_that_only_begins_with_many_digits_is_no_number() {
    let run = fed("knight judge", "22222220222\u{19}22-");
    assert!(run.stderr.contains("expected a whole number") && !run.stderr.contains('\u{19}'));
}
