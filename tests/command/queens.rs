//! `everyway queens count`.

use crate::support::{answer, assert_fails, available_isas, records, run};

/// Solutions from n = 0: sequence A000170 of the OEIS.
const TOTAL: [u64; 18] = [
    1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104,
];

/// Solutions up to symmetry from n = 0: sequence A002562.
const UNIQUE: [u64; 17] =
    [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955];

const SYMMETRIES: [&str; 3] = ["full", "mirror", "none"];

#[track_caller]
fn assert_counts(published: &[u64], flags: &str) {
    let table: String =
        published.iter().enumerate().map(|(n, count)| format!("{n}\t{count}\n")).collect();
    assert_eq!(answer(&format!("queens 0..{} {flags}", published.len() - 1)), table, "{flags}");
}

#[test]
fn a_count_is_the_only_output() {
    for arguments in ["queens 8", "queens count 8", "queens -j 2 8", "queens 8 --method color"] {
        let run = run(arguments);
        assert_eq!((run.status, &*run.stdout, &*run.stderr), (Some(0), "92\n", ""), "{arguments}");
    }
    assert_eq!(answer("queens 8..8"), "8\t92\n");
}

#[test]
fn the_defaults_give_the_published_counts() {
    assert_counts(&TOTAL, "");
    assert_counts(&UNIQUE, "--unique");
}

#[test]
fn methods_symmetries_and_threads_agree() {
    for (method, largest) in [("brute", 8), ("bitboard", 11), ("colour", 12)] {
        for symmetry in SYMMETRIES {
            for threads in [1, 2, 5] {
                let flags = format!("--method {method} --symmetry {symmetry} -j {threads}");
                assert_counts(&TOTAL[..=largest], &flags);
                assert_counts(&UNIQUE[..=largest], &format!("{flags} --unique"));
            }
        }
    }
}

#[test]
fn back_ends_agree() {
    for isa in available_isas() {
        for symmetry in SYMMETRIES {
            assert_counts(
                &TOTAL[..=14],
                &format!("--method colour --isa {isa} --symmetry {symmetry}"),
            );
        }
        assert_eq!(records(&format!("queens 12 --method colour --isa {isa}"))[0]["isa"], *isa);
    }
}

#[test]
fn split_depths_agree() {
    for symmetry in SYMMETRIES {
        for depth in [0, 1, 2, 3, 5, 9, 10, 1000] {
            let flags =
                format!("--method bitboard --symmetry {symmetry} --split-depth {depth} -j 3");
            assert_counts(&TOTAL[..=10], &flags);
        }
    }
    assert!(run("queens 8 --method brute --split-depth 2").stderr.contains("ignores it"));
}

#[test]
fn work_counters_depend_on_neither_threads_nor_split_depth() {
    for flags in ["-j 1", "-j 3", "-j 2 --split-depth 0", "-j 2 --split-depth 5"] {
        let records =
            records(&format!("queens 4..12 --method bitboard --symmetry none --stats {flags}"));
        let nodes: Vec<_> = records.iter().step_by(2).map(|record| &record["nodes"]).collect();
        assert_eq!(nodes, ["17", "153", "2057", "35539", "856189"], "{flags}");
        assert_eq!(records[0]["pruned"], "44", "{flags}");
    }
}

#[test]
fn statistics_go_to_standard_error() {
    let run = run("queens 4 --method bitboard --symmetry none --stats --split-depth 1");
    assert_eq!(run.stdout, "2\n");
    assert!(run.stderr.contains("nodes 17, pruned 44, units 4"), "{run:?}");
}

#[test]
fn json_has_counts_as_strings() {
    let line = answer("queens 8 --format json -j 3");
    let start = r#"{"puzzle":"queens","n":8,"count":"92","method":"bitboard","symmetry":"full","threads":3,"seconds":"#;
    assert!(line.starts_with(start), "{line}");
    let record = &records("queens 8 --unique --method brute")[0];
    assert_eq!((&record["unique"], &record["symmetry"]), (&true.into(), &"none".into()));
    assert!(record["seconds"].is_f64());
}

#[test]
fn csv_keeps_its_columns_when_the_method_changes() {
    let table = answer("queens 8..14 --format csv --stats");
    let rows: Vec<Vec<_>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(
        rows[0].join(","),
        "puzzle,n,count,method,symmetry,isa,threads,seconds,nodes,pruned,units"
    );
    assert_eq!(rows[1][..4], ["queens", "8", "92", "bitboard"]);
    assert_eq!(rows[7][..4], ["queens", "14", "365596", "colour"]);
    assert!(rows.iter().all(|row| row.len() == rows[0].len()));
}

#[test]
fn bad_arguments_are_refused_before_any_work() {
    for (arguments, reason) in [
        ("", "<N>"),
        ("-1", "0 or more"),
        ("eight", "whole number"),
        ("8.5", "whole number"),
        ("99999999999999999999", "too large"),
        ("33", "32"),
        ("4294967295 --unique", "32"),
        ("4..33", "32"),
        ("9..4", "4..9"),
        ("14 --method brute", "13"),
        ("4..14 --method brute", "13"),
        ("4..30 --method bitboard --split-depth 12", "depth"),
        ("8 --split-depth -1", "0 or more"),
        ("-j 2 count 8", "'-j'"),
        ("8 -j 0", "1 to"),
        ("8 -j -2", "1 to"),
        ("8 -j 100000", "1 to"),
        ("8 --method magic", "bitboard"),
        ("8 --isa sse", "portable"),
        ("8 --time-limit soon", "90s"),
        ("8 --time-limit -1s", "90s"),
        ("8 --memory lots", "8G"),
    ] {
        assert_fails(&format!("queens {arguments}"), 2, reason);
    }
}

#[test]
fn an_instruction_set_that_the_cpu_lacks_is_refused() {
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    for n in [4, 14] {
        assert_fails(&format!("queens {n} --isa {foreign}"), 2, foreign);
    }
}
