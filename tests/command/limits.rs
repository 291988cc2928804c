//! The limits on size, as `docs/commands.md` gives them. Only Linux enforces the cap on memory.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::checkpoints::Folder;
use crate::support::{Run, command, finish};

/// Runs a line of shell with 1 GiB of address space. In it, `everyway` is the command.
fn capped(line: &str) -> Run {
    // The cap on processor time turns a refusal that comes late, or never, into a failure.
    let script = format!("ulimit -v 1048576 -t 60; everyway() {{ \"$0\" \"$@\"; }}; {line}");
    let folder = tempfile::tempdir().unwrap();
    let mut shell = Command::new("bash");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_everyway")]).stdin(Stdio::null());
    // With glibc a thread's own heap takes 64 MiB of the cap, so the number of cores would matter.
    finish(shell.env("MALLOC_ARENA_MAX", "2").current_dir(&folder))
}

#[track_caller]
fn assert_refused(line: &str, status: i32, reason: &str) {
    let run = capped(line);
    assert!(run.status == Some(status) && run.stderr.contains(reason), "{line}: {run:?}");
    assert!(["", "error\n"].contains(&run.stdout.as_str()), "{line}: {run:?}");
}

#[test]
fn arguments_past_a_limit_are_refused() {
    for (arguments, limit) in [
        ("queens 33", "up to 32"),
        ("queens 0..4294967295", "up to 32"),
        ("queens 4294967296", "far too large"),
        ("queens 33 --method bitboard", "0 to 32"),
        ("queens 14 --method brute", "up to 13"),
        ("queens 66 --place 0,0", "at most 64"),
        ("queens 4294967295 --place 0,0 --unique", "at most 64"),
        ("queens 65 --place 32,32 --unique", "0 to 64"),
        ("queens list 65", "0 to 64"),
        ("queens list 4294967295 --place 0,0", "at most 64"),
        ("queens trace 33", "0 to 32"),
        ("queens trace 8 --html page --max-steps 1000001", "at most 1000000 steps"),
        ("queens solve 100000001", "0 to 100000000"),
        ("queens solve 20001 --place 0,0", "n = 20000"),
        ("queens solve 10001 --format board", "up to 10000"),
        ("queens solve 1001 --format svg", "at most 1000000 squares"),
        ("queens 8 -j 4097", "1 to 4096"),
        ("queens 8 --shard 1/18446744073709551616", "below 2^64"),
        ("knight 4294967296 1", "far too large"),
        ("knight 1048577 1 --each-start", "1048576"),
        ("knight 12 11 --method search", "128 squares"),
        ("knight 4294967295 4294967295 --estimate", "128 squares"),
        ("knight list 12 11", "128 squares"),
        ("knight trace 12 11", "128 squares"),
        ("knight 10 10", "9 by 10000"),
        ("knight 3 10001", "9 by 10000"),
        ("knight 4294967295 4294967295", "9 by 10000"),
        ("knight judge <<< '1 4294967295 3 0 0'", "9 by 10000"),
        ("knight 10 10 --method frontier", "9 by 10000"),
        ("knight 3 10001 --method frontier", "9 by 10000"),
        ("knight solve 5001 5000", "at most 25000000"),
        ("knight check 5001 5000", "at most 25000000"),
        ("knight solve 1001 1000 --format svg", "at most 1000000 squares"),
        ("rotating generate --seed 1 --clues 82", "81 cells"),
    ] {
        assert_refused(&format!("everyway {arguments}"), 2, limit);
    }
}

#[test]
fn a_split_that_is_too_deep_is_refused() {
    for (line, units) in [
        ("everyway queens 20 --method bitboard", 1 << 21),
        ("everyway queens 30 --place 0,0 --method tight", 1 << 20),
        ("everyway knight 7 7 --method search", 1 << 20),
        ("printf '%081d' 0 | everyway sudoku count", 1 << 20),
        ("{ echo a b; yes a | head -800; yes b | head -800; } | everyway cover", 1 << 19),
    ] {
        assert_refused(&format!("{line} --split-depth 4294967295"), 2, &format!("{units} units"));
    }
}

#[test]
fn work_that_cannot_be_done_here_is_not_begun() {
    // Each thread asks for a stack of most of the cap.
    assert_refused("RUST_MIN_STACK=900000000 everyway queens list 8 -j 4", 3, "threads");
    assert_refused("everyway knight 8 40 -j 2", 3, "out of reach");
}

#[test]
fn endless_and_giant_inputs_are_refused() {
    for arguments in [
        "sudoku solve",
        "sudoku count",
        "sudoku check",
        "rotating count",
        "rotating solve",
        "cover",
        "knight judge -j 2",
        "knight check 8 8",
        "queens --from",
    ] {
        let threads = if arguments.starts_with(['s', 'r']) { "-j 2" } else { "" };
        assert_refused(&format!("everyway {arguments} /dev/zero {threads}"), 2, "16777216 bytes");
    }
    for (line, reason) in [
        ("everyway merge /dev/zero", "not an everyway checkpoint"),
        ("yes | everyway queens --from -", "1048576 lines"),
        ("yes $(printf '%0999d' 0) | everyway queens --from -", "16777216 bytes"),
        ("echo 'n=4294967295 diags=[[4294967294,1]]' | everyway queens --unique --from -", "64"),
        ("printf '%081d' 0 >boxes; yes { | everyway rotating check boxes", "1048576 bytes"),
        (
            "{ seq -s ' ' 99999; seq 99999; } | everyway cover --method bitset",
            "tables of at most 1",
        ),
    ] {
        assert_refused(line, 2, reason);
    }
}

#[test]
fn the_largest_arguments_fit() {
    for (arguments, bytes) in [
        ("queens solve 100000000 | head -c 9", "9"),
        ("queens solve 10000 --format board | head -c 9", "9"),
        ("knight solve 5000 5000 | head -c 9", "9"),
        ("knight 1048576 1 --each-start", "2097152"),
        ("queens 32 --shard 18446744073709551615/18446744073709551615", "2"),
    ] {
        let run = capped(&format!("set -o pipefail; everyway {arguments} | wc -c"));
        assert_eq!((run.status, run.stdout.trim()), (Some(0), bytes), "{arguments}: {run:?}");
    }
}

#[test]
fn running_out_of_memory_is_no_abort() {
    for line in [
        "everyway queens check /dev/zero",
        "{ echo everyway checkpoint 1; cat /dev/zero; } | everyway merge /dev/stdin",
        "ulimit -v 200000; everyway knight solve 5000 5000",
    ] {
        assert_refused(line, 3, "error: out of memory");
    }
    assert_refused("ulimit -v 60000; everyway queens 30 -j 1", 3, "MiB of memory, but only");
}

#[test]
fn a_limit_on_data_bounds_the_default_memory() {
    assert_refused("ulimit -d 60000; everyway knight 8 9", 3, "however it is sliced");
    // A thread's links take 31 MiB, so no more than one or two fit.
    let big = "{ echo a b '|' {c..z}; yes a | head -8; yes b | head -8; yes \"b $(echo {c..z})\" | head -40000; }";
    for (line, output) in [
        (
            format!("ulimit -d 100000; {big} | everyway cover --method dlx --split-depth 1 -j 4"),
            "320064",
        ),
        ("ulimit -d 20000; everyway queens list 8 -j 2 | wc -l".into(), "92"),
    ] {
        let run = capped(&line);
        assert_eq!(run.stdout.trim(), output, "{line}: {run:?}");
    }
}

#[test]
fn far_more_threads_than_cores_take_no_more_room() {
    for (line, output) in [
        ("everyway queens list 8 -j 4096 | wc -l", "92"),
        ("everyway knight 6 8 --closed -j 4096", "55488142"),
    ] {
        // One core, so that the machine's own number does not matter.
        let pin = r"taskset -pc $(taskset -pc $$ | grep -o '[0-9]*$') $$ >/dev/null";
        assert_eq!(capped(&format!("{pin}; {line}")).stdout.trim(), output, "{line}");
    }
}

/// Runs a command to its end, and returns its output and its peak memory in MiB.
fn output_and_peak(folder: &Folder, arguments: &str) -> (String, u64) {
    let output = std::fs::File::create(folder.path("output")).unwrap();
    let mut child = folder.command(arguments).stdout(output).spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak = line.map_or(peak, |line| line.trim_end_matches("kB").trim().parse().unwrap());
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert!(child.wait().unwrap().success(), "{arguments}");
    (std::fs::read_to_string(folder.path("output")).unwrap(), peak >> 10)
}

#[test]
fn items_with_very_many_options_stay_within_memory() {
    let folder = Folder::new();
    let options = |count| "a\n".repeat(count) + &"b\n".repeat(count);
    folder.write("wide", format!("a b\n{}", options(100_000)));
    folder.write("several", format!("0:900|a b\n{}", options(20_000)));
    // A state of the memo has 64 words, and 2,048 states have 128 successors each.
    let names = String::from_iter((0..2048).map(|item| format!(" s{item}")));
    let firsts = String::from_iter((0..2048).map(|item| format!("a s{item}\n")));
    let seconds = names.split_whitespace().collect::<Vec<_>>();
    let seconds = String::from_iter(seconds.chunks(16).map(|all| format!("b {}\n", all.join(" "))));
    folder.write("open", format!("a b |{names}\n{firsts}{seconds}"));
    for (arguments, memory, answer) in [
        ("wide --method dlx --shard 1/65536", 40, "100000\n"),
        ("wide --method memo", 60, "10000000000\n"),
        ("list wide --limit 1", 30, "a | b\n"),
        ("solve several", 20, &("a | ".repeat(900) + "b\n")),
        ("open --method memo", 20, "260096\n"),
    ] {
        let (output, peak) =
            output_and_peak(&folder, &format!("cover {arguments} --memory {memory}M"));
        // The program is not counted.
        assert!(output == answer && peak <= memory + 20, "{arguments}: {peak} MiB, {output}");
    }
}

#[test]
fn dancing_links_use_fewer_threads_to_stay_within_memory() {
    // Two items with 8 options each, and a million entries that clash with all of those of `a`.
    let letters = "c d e f g h i j k l m n o p q r s t u v w x y z";
    let (real, ballast) = (format!("a {letters}\n"), format!("b {letters}\n"));
    let text = format!("a b | {letters}\n{}{}", real.repeat(8), "b\n".repeat(8));
    let folder = Folder::new();
    std::fs::write(folder.path("big"), text + &ballast.repeat(40_000)).unwrap();
    // A thread's links take 31 MiB, and the matrix 8 MiB. The program is not counted.
    for (verb, lines) in [("count", 1), ("count --limit 99", 1), ("list", 64), ("solve", 1)] {
        let command = format!("cover {verb} big --method dlx --split-depth 1 -j 64 --memory 50M");
        let (output, peak) = output_and_peak(&folder, &command);
        assert!(output.lines().count() == lines && peak <= 66, "{verb}: {peak} MiB, {output}");
        assert!(!verb.starts_with("count") || output == "64\n", "{verb}: {output}");
    }
    folder.assert_fails("cover big --method dlx --memory 30M", 3, "raise --memory");
}

/// The peak memory in KiB after `count` answers, and after ten times as many, in one run.
fn peaks(arguments: &str, head: &str, count: usize, line: impl Fn(usize) -> String) -> [u64; 2] {
    let mut child = command(arguments)
        .stderr(Stdio::null())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, id) = (child.stdin.take().unwrap(), child.id());
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    input.write_all(head.as_bytes()).unwrap();
    let peaks = [0..count, count..10 * count].map(|numbers| {
        let text = String::from_iter(numbers.clone().map(&line));
        std::thread::scope(|scope| {
            scope.spawn(|| input.write_all(text.as_bytes()).unwrap());
            assert_eq!(answers.by_ref().take(numbers.len()).count(), numbers.len(), "{arguments}");
        });
        let status = std::fs::read_to_string(format!("/proc/{id}/status")).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim_end_matches("kB").trim().parse().unwrap()
    });
    drop(input);
    child.wait().unwrap();
    peaks
}

#[test]
fn ten_times_the_input_takes_no_more_memory() {
    let (puzzle, solution) = include_str!("../fixtures/seeds/sudoku/table")
        .lines()
        .nth(1)
        .and_then(|row| row.split_once(','))
        .unwrap();
    let boxes = include_str!("../fixtures/seeds/boxes/words").trim();
    let assert_flat = |arguments: &str, [small, large]: [u64; 2]| {
        assert!(large < small + 1024, "{arguments}: {small} KiB, then {large}");
    };
    for (arguments, count, line) in [
        ("sudoku solve -j 1", 5000, puzzle),
        ("sudoku count -j 1", 5000, puzzle),
        ("sudoku check -j 1", 5000, solution),
        ("rotating count -j 1", 1000, boxes),
        ("queens check", 10_000, "1,3,0,2"),
        ("knight check 1 1", 10_000, "0,0"),
    ] {
        assert_flat(arguments, peaks(arguments, "", count, |_| format!("{line}\n")));
    }
    // No case repeats, so the judge must not keep them all.
    let case = |number| format!("2 {} 0 0\n", number + 1);
    assert_flat("knight judge", peaks("knight judge", "50001\n", 5000, case));
}
