//! Under any flags of any puzzle, a checkpoint reads back as the job and the plan that wrote it.

use everyway::engine::Job;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use crate::checkpoints::Folder;
use crate::support::finish;

const SYMMETRY: &[&str] = &["", "--symmetry none", "--symmetry mirror", "--symmetry full"];
const DEPTH: &[&str] = &["", "", "--split-depth 0", "--split-depth 2"];

/// One of each group of flags, and of those that every count has.
fn flags(groups: &[&'static [&'static str]]) -> impl Strategy<Value = String> + use<> {
    let common: [&[&str]; 3] =
        [&["", "", "--stats"], &["", "--second-route"], &["", "", "--shard 2/3"]];
    let choices = Vec::from_iter(groups.iter().chain(&common).map(|&group| select(group)));
    choices.prop_map(|chosen| chosen.join(" "))
}

/// Some images of a square under `flag`, so that boards keep each group of symmetries.
fn squares(flag: &'static str, rows: u32, columns: u32) -> impl Strategy<Value = String> {
    let images: &[&[usize]] =
        &[&[], &[], &[0], &[0, 1], &[0, 2], &[0, 3], &[0, 3, 5, 6], &[0, 1, 2, 3, 4, 5, 6, 7]];
    (0..rows, 0..columns, select(images)).prop_map(move |(row, column, images)| {
        let image = |motion: &usize| {
            let is_transposed = motion & 4 != 0 && rows == columns;
            let (row, column) = if is_transposed { (column, row) } else { (row, column) };
            let row = if motion & 2 == 0 { row } else { rows - 1 - row };
            let column = if motion & 1 == 0 { column } else { columns - 1 - column };
            format!(" {flag} {row},{column}")
        };
        images.iter().map(image).collect()
    })
}

/// A command, and the text of the file `input`.
type Case = (String, String);

fn queens() -> impl Strategy<Value = Case> {
    const UNIQUE: &[&str] = &["", "--unique"];
    let method = &["", "--method bitboard"];
    let piece = &["", "", "--toroidal", "--piece superqueen"];
    let turn = &["", "--invariant half-turn", "--invariant quarter-turn"];
    let variant = flags(&[method, piece, turn, UNIQUE, SYMMETRY, DEPTH]);
    let method = &["", "--method colour", "--method tight", "--method bitboard"];
    let usual = flags(&[method, UNIQUE, SYMMETRY, DEPTH]);
    let cases = prop_oneof![
        6 => (1..=9_u32, variant),
        3 => (1..=12_u32, usual),
        1 => (1..=6_u32, flags(&[&["--method brute"], UNIQUE, SYMMETRY, DEPTH])),
    ];
    cases.prop_flat_map(|(n, flags)| {
        let placed = prop_oneof![3 => Just(String::new()), 1 => squares("--place", n, n)];
        let board = select(vec![n.to_string(), n.to_string(), "--from input".into()]);
        (board, squares("--block", n, n), placed).prop_map(move |(board, blocked, placed)| {
            let diagonals = format!("n = {n}\ndiags = [[{}, 0]]", n - 1);
            (format!("queens {board}{blocked}{placed} {flags}"), diagonals)
        })
    })
}

fn knight() -> impl Strategy<Value = Case> {
    let tours = &[
        "",
        "--closed",
        "--closed --start 0,0",
        "--start 0,1",
        "--end 1,0",
        "--start 0,0 --end 1,1",
        "--each-start",
        "--each-start --end 0,0",
    ];
    let method = &["", "--method search", "--method frontier"];
    (2..=5_u32, 2..=4_u32).prop_flat_map(move |(rows, columns)| {
        let flags = flags(&[tours, method, &["", "--no-prune"], SYMMETRY, DEPTH]);
        (squares("--block", rows, columns), flags).prop_map(move |(holes, flags)| {
            (format!("knight {rows} {columns}{holes} {flags}"), String::new())
        })
    })
}

fn sudoku() -> impl Strategy<Value = Case> {
    let grids = select(
        &[
            ("", include_str!("../fixtures/version-1/inputs/sudoku")),
            ("", "1..............."),
            ("--boxes 2x3", "123456456123231564.................."),
            ("--boxes 3x2", "123456345612561234.................."),
        ][..],
    );
    let flags = flags(&[&["", "--method bitboard", "--method dlx"], DEPTH]);
    (grids, flags)
        .prop_map(|((boxes, grid), flags)| (format!("sudoku input {boxes} {flags}"), grid.into()))
}

fn rotating() -> impl Strategy<Value = Case> {
    let method = &["", "--method bitboard", "--method dlx"];
    // These counts are long, and a file needs no piece to be read back.
    let shard = "--shard 9999999/9999999";
    flags(&[method, &["", "--spin"], SYMMETRY]).prop_map(move |flags| {
        let command = format!("rotating input {} {shard}", flags.replace("--shard 2/3", ""));
        (command, include_str!("../fixtures/version-1/inputs/boxes").into())
    })
}

fn cover() -> impl Strategy<Value = Case> {
    let items = select(&["a b c | x", "a 2|b c | x", "0:2|a b c | x"][..]);
    let options = &["a", "b", "c x", "a b", "b c x:1", "a c x:2", "a x:1", "x", "a b c"][..];
    let method = &["", "--method dlx", "--method bitset", "--method memo"];
    (items, subsequence(options, 0..=9), flags(&[method, DEPTH])).prop_map(
        |(items, options, flags)| {
            (format!("cover input {flags}"), format!("{items}\n{}", options.join("\n")))
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 300,
        // Some flags refuse each other, but most must count.
        max_global_rejects: 40,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_checkpoint_reads_back_as_the_same_job_and_plan(
        (command, input) in prop_oneof![10 => queens(), 4 => knight(), 2 => sudoku(), 1 => rotating(), 3 => cover()]
    ) {
        let folder = Folder::new();
        folder.write("input", input);
        let run = finish(&mut folder.command(&format!("{command} --checkpoint saved")));
        prop_assume!(run.status != Some(2), "{}", run.stderr);
        prop_assert_eq!(run.status, Some(0), "{}", run.stderr);

        let files = [folder.path("saved")];
        let job = Job::of_checkpoints(&files)?;
        let plan = job.plan();
        let line = format!("\nplan {} version {} pieces {} ", plan.name, plan.version, plan.pieces);
        prop_assert!(folder.read("saved").contains(&line));
        prop_assert_eq!(Job::read(job.definition())?.plan(), plan);
        if !command.contains("--shard") {
            let merged = Vec::from_iter(job.merge(&files)?.iter().map(ToString::to_string));
            prop_assert_eq!(merged, Vec::from_iter(run.stdout.split_whitespace()));
        }
    }
}
