//! `everyway bench`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Run, answer, assert_fails, available_isas, command, finish, records};

/// One timed run of each cell, and time to spare on any machine.
const ONCE: &str = "--repeats 1 --warm-up 0 --budget 1h";

const SUDOKUS: &str = "\
8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..
123456789456789123789123456231564897564897231897231564...........................
";

/// The fields of each cell, parted by spaces, with `-` for one that is absent.
fn fields(cells: &[Value], names: &str) -> Vec<String> {
    let text = |value: &Value| match value {
        Value::Null => "-".into(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let line = |cell: &Value| Vec::from_iter(names.split(' ').map(|name| text(&cell[name])));
    cells.iter().map(|cell| line(cell).join(" ")).collect()
}

fn sweep(arguments: &str, names: &str) -> Vec<String> {
    fields(&records(&format!("bench {arguments} {ONCE}")), names)
}

/// Runs in `directory`, with more arguments that may hold spaces, and writes the files `t.*` there.
fn run_in(directory: &Path, arguments: &str, more: &[&str]) -> (Run, Vec<Value>) {
    let run =
        finish(command(&format!("bench {arguments} --out t")).args(more).current_dir(directory));
    let cells = saved(directory)["cells"].as_array().unwrap_or_else(|| panic!("{run:?}")).clone();
    (run, cells)
}

fn saved(directory: &Path) -> Value {
    let text = fs::read_to_string(directory.join("t.json"));
    text.map_or(Value::Null, |text| serde_json::from_str(&text).unwrap())
}

#[test]
fn compare_opens_the_stored_runs_and_fails_on_a_lost_time() {
    const RUN: &str = "tests/fixtures/bench-0.1/run.json";
    let both = records(&format!("bench compare {RUN} tests/fixtures/bench-0.1/cells.jsonl"));
    assert_eq!(fields(&both, "size method"), ["6 bitboard", "6 brute", "8 bitboard", "8 brute"]);
    assert!(both.iter().all(|cell| cell["ratio"].is_number()), "{both:?}");

    let edited = tempfile::NamedTempFile::new().unwrap();
    for (from, to, change, status) in [
        ("\"ok\"", "\"ok\"", "within spread", 0),
        ("\"ok\"", "\"cut off\"", "lost its time", 1),
        ("\"clock\":\"count\"", "\"clock\":\"process\"", "other clock", 0),
        ("\"size\":\"6\"", "\"size\":\"7\"", "only in old", 0),
    ] {
        fs::write(&edited, fs::read_to_string(RUN).unwrap().replacen(from, to, 1)).unwrap();
        let run =
            finish(command(&format!("bench compare --fail-above 2 {RUN}")).arg(edited.path()));
        assert_eq!(run.status, Some(status), "{run:?}");
        assert!(run.stdout.lines().nth(2).unwrap().contains(change), "{run:?}");
    }
}

#[test]
fn the_pruning_preset_gives_the_savings() {
    let table = answer(&format!("bench pruning {ONCE}")).replace(' ', "");
    for row in [
        "|n|n!|nodes|saving|solutions|",
        "|4|24|17|1.4|2|",
        "|6|720|153|4.7|4|",
        "|8|40320|2057|19.6|92|",
        "|10|3628800|35539|102.1|724|",
        "|12|479001600|856189|559.5|14200|",
    ] {
        assert!(table.contains(row), "{row}: {table}");
    }
}

#[test]
fn a_preset_marks_what_its_budget_cannot_hold() {
    for preset in ["symmetry", "pruning", "methods", "threads"] {
        let cells = records(&format!("bench {preset} --budget 0.001ms"));
        assert!(cells.len() > 10, "{preset}");
        assert!(
            fields(&cells, "status seconds").iter().all(|cell| cell == "skipped -"),
            "{preset}"
        );
    }
}

#[test]
fn an_axis_that_a_method_ignores_adds_no_cells() {
    let found = sweep(
        "queens 6 --method bitboard,brute,bitboard --symmetry full,none --isa all -j 2,1 --nodes",
        "method symmetry isa threads count checked",
    );
    let expected = ["bitboard full - 1", "bitboard full - 2", "bitboard none - 1"];
    let expected = expected.into_iter().chain(["bitboard none - 2", "brute - - 1", "brute - - 2"]);
    assert_eq!(found, Vec::from_iter(expected.map(|cell| format!("{cell} 4 published"))));
    assert_eq!(sweep("queens 8 --method colour --isa all", "isa"), available_isas());
}

#[test]
fn every_puzzle_is_swept_and_checked() {
    for (arguments, cells, each) in [
        ("knight 5x4 --start 0,0 --method all --prune all", 3, "32 frontier = search"),
        ("knight 6x5 --closed", 1, "8 published"),
        ("knight 5x5 --symmetry all", 3, "1728 published"),
        ("sudoku --method all", 2, "200 bitboard = dlx"),
        ("rotating examples/rotating.txt --method all", 2, "1 bitboard = dlx"),
        ("rotating", 1, "100 bitboard = dlx"),
        ("cover examples/timetable.dlx --method all --nodes", 3, "COVERS bitset = dlx"),
    ] {
        let each = each.replace("COVERS", answer("cover examples/timetable.dlx").trim());
        assert_eq!(sweep(arguments, "count checked"), vec![each; cells], "{arguments}");
    }
    assert_eq!(sweep("cover", "count"), ["300", "35584", "216288"]);
}

#[test]
fn hopeless_and_refused_cells_are_marked_in_every_format() {
    let directory = tempfile::tempdir().unwrap();
    let arguments = "queens 6,24,25 --method bitboard,brute --repeats 3 --run-limit 2s";
    let (run, cells) = run_in(directory.path(), arguments, &[]);
    assert_eq!(run.status, Some(0), "{run:?}");
    assert_eq!(
        fields(&cells, "status count"),
        ["ok 4", "ok 4", "cut off -", "refused -", "skipped -", "refused -"]
    );
    let mut samples: Vec<f64> = serde_json::from_value(cells[0]["samples"].clone()).unwrap();
    samples.sort_by(f64::total_cmp);
    assert_eq!((samples.len(), &cells[0]["seconds"]), (3, &samples[1].into()));
    let read = |name| fs::read_to_string(directory.path().join(name)).unwrap();
    for text in [run.stdout, read("t.md"), read("t.csv")] {
        let info = &records("info")[0];
        let facts = ["version", "build", "target"].map(|name| info[name].as_str().unwrap());
        for word in ["cut off", "refused", "skipped", arguments].into_iter().chain(facts) {
            assert!(text.contains(word), "{word}: {text}");
        }
    }
    assert!(read("t-time.svg").contains("bitboard (cut off at 24)"));
}

#[test]
fn bad_arguments_are_refused_before_any_run() {
    for (arguments, reason) in [
        ("queens 8 --method dlx", "give colour, bitboard"),
        ("queens 0..4000000000", "at most 64"),
        ("queens 8 --threads 0", "--threads cannot be"),
        ("queens 8 --repeats 0", "--repeats"),
        ("queens 8 --isa neon,avx2", "this CPU lacks"),
        ("queens 8 --peer true", "NAME=COMMAND"),
        ("queens 8 --peer a=x --peer a=y", "taken"),
        ("queens 8 --peer a={file}", "queens has {n}"),
        ("queens 8 --count-after a=x", "names no peer"),
        ("queens 8 --out tables/", "add a name"),
        ("sudoku --peer a='cat<{file}'", "inside a script"),
        ("sudoku absent.txt", "not a file"),
        ("knight 5", "such as 5x6"),
    ] {
        assert_fails(&format!("bench {arguments}"), 2, reason);
    }
    assert_fails("bench queens 27 --out Cargo.toml/t", 3, "cannot create Cargo.toml");
    let run = finish(&mut command("bench sudoku rustfmt.toml"));
    assert!(run.status == Some(2) && run.stderr.contains("holds no puzzle"), "{run:?}");
}

#[test]
fn the_help_shows_the_placeholder() {
    let help = answer("bench queens --help");
    assert!(help.contains("in which {n}, ") && help.contains("./queens {n}'"), "{help}");
}

#[cfg(unix)]
mod peers {
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    use super::*;

    /// Starts a child that holds the pipe `held` open for five minutes, and waits for it.
    const HANGING: &str = "slow=sh -c 'test {n} = 4 && echo 2 && exit; sleep 300 >held & wait'";

    /// A directory with that pipe.
    fn with_pipe() -> tempfile::TempDir {
        let directory = tempfile::tempdir().unwrap();
        assert!(
            Command::new("mkfifo").arg(directory.path().join("held")).status().unwrap().success()
        );
        directory
    }

    /// Waits for the child to start, calls `end`, and waits for the child to be gone.
    fn assert_child_dies(directory: &Path, end: impl FnOnce()) {
        let (path, (sender, receiver)) = (directory.join("held"), std::sync::mpsc::channel());
        // Opening blocks for ever if the child never starts.
        std::thread::spawn(move || sender.send(fs::File::open(path).unwrap()));
        let pipe = receiver.recv_timeout(Duration::from_secs(120)).unwrap();
        let started = Instant::now();
        end();
        std::io::read_to_string(pipe).unwrap();
        assert!(started.elapsed() < Duration::from_secs(250), "the child slept to its end");
    }

    #[test]
    fn a_wrong_or_failing_peer_gets_no_time() {
        let directory = tempfile::tempdir().unwrap();
        let peers = [
            "--peer=right=echo 92 solutions for n={n} in 3 ms",
            "--peer=marked=echo found: 92 after 2057 nodes",
            "--count-after=marked=found",
            "--peer=wrong=echo 92 or 93",
            "--peer=fickle=sh -c 'echo . >>runs; test $(wc -l <runs) -lt 3 && echo 92 || echo 91'",
            "--peer=silent=true",
            "--peer=broken=sh -c 'echo 92; exit 2'",
            "--peer=absent=./absent",
        ];
        let (run, cells) = run_in(directory.path(), "queens 8 --repeats 2", &peers);
        assert_eq!(run.status, Some(1), "{run:?}");
        assert_eq!(
            fields(&cells, "status"),
            ["ok", "ok", "ok", "wrong", "wrong", "wrong", "failed", "failed"]
        );
        for cell in &cells {
            let is_timed = cell["status"] == "ok";
            assert_eq!([cell["seconds"].is_number(), cell["ratio"].is_number()], [is_timed; 2]);
            assert_eq!(cell["clock"], "process");
        }
        assert!(run.stdout.contains("it gave 93, not 92"), "{run:?}");
    }

    #[test]
    fn an_ignored_sigchld_loses_no_run() {
        let mut bench = command(&format!("bench queens 8 --format json {ONCE}"));
        let run = finish(crate::support::ignoring_children(&mut bench));
        assert_eq!(run.status, Some(0), "{run:?}");
        assert_eq!(
            fields(&[serde_json::from_str(&run.stdout).unwrap()], "status count"),
            ["ok 92"]
        );
    }

    #[test]
    fn cells_take_turns_and_placeholders_are_filled() {
        let directory = tempfile::tempdir().unwrap();
        let peers = [
            "--peer=a=sh -c 'echo a {rows}x{columns} >>log; echo 16'",
            "--peer=b=sh -c 'echo b {threads} >>log; echo 16'",
        ];
        let (run, _) = run_in(directory.path(), "knight 3x4 --repeats 1 -j 1,2", &peers);
        assert_eq!(run.status, Some(0), "{run:?}");
        let log = fs::read_to_string(directory.path().join("log")).unwrap();
        assert_eq!(log, "a 3x4\nb 1\nb 2\n".repeat(2));
        let plot = fs::read_to_string(directory.path().join("t-speed-up.svg")).unwrap();
        assert!(plot.contains("b, board = 3x4"));
    }

    #[test]
    fn a_hanging_peer_is_killed_with_its_children() {
        let directory = with_pipe();
        std::thread::scope(|scope| {
            scope.spawn(|| assert_child_dies(directory.path(), || ()));
            let (run, cells) =
                run_in(directory.path(), "queens 4..6 --run-limit 2s", &["--peer", HANGING]);
            assert_eq!(run.status, Some(0), "{run:?}");
            assert_eq!(fields(&cells, "status"), ["ok", "ok", "ok", "cut off", "ok", "skipped"]);
        });
    }

    #[test]
    fn ctrl_c_keeps_what_was_measured() {
        let (directory, scratch) = (with_pipe(), tempfile::tempdir().unwrap());
        let mut bench = command("bench queens 4..6 --budget 1h --out t");
        bench.args(["--peer", HANGING]).current_dir(&directory).env("TMPDIR", scratch.path());
        let mut child = bench.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        assert_child_dies(directory.path(), || {
            assert_eq!(saved(directory.path())["complete"], false);
            crate::support::signal(&child, "INT");
        });
        assert_eq!(std::os::unix::process::ExitStatusExt::signal(&child.wait().unwrap()), Some(2));
        let file = saved(directory.path());
        let cells = fields(file["cells"].as_array().unwrap(), "status count");
        assert_eq!(cells[..2], ["ok 2"; 2]);
        assert_eq!(cells[2..], ["not run -"; 4]);
        let read = |name| fs::read_to_string(directory.path().join(name)).unwrap();
        assert!(read("t.md").contains("not complete") && read("t.csv").contains(",ok,"));
        assert_eq!(fs::read_dir(&scratch).unwrap().count(), 0);
    }

    #[test]
    fn names_stay_text_and_each_puzzle_of_a_file_is_checked() {
        let directory = tempfile::tempdir().unwrap();
        let name = "-<i>|$(touch x) '{threads}',\n.txt";
        for file in [name, "plain"] {
            fs::write(directory.path().join(file), SUDOKUS).unwrap();
        }
        let everyway = env!("CARGO_BIN_EXE_everyway");
        let more = [
            &format!("--peer=@<script>|[a](b)\u{1}='{everyway}' sudoku count {{file}}"),
            &format!("--peer=piped='{everyway}' sudoku count"),
            r"--peer=swapped=printf '1728\n1\n'",
            "--",
            name,
            "plain",
        ];
        let (run, cells) = run_in(directory.path(), &format!("sudoku {ONCE}"), &more);
        assert_eq!(run.status, Some(1), "{run:?}");
        assert_eq!(
            fields(&cells, "status count")[..4],
            ["ok 1729", "ok 1729", "ok 1729", "wrong -"]
        );
        assert_eq!(cells[0]["size"], name);
        assert!(!directory.path().join("x").exists());
        let read = |name| fs::read_to_string(directory.path().join(name)).unwrap();
        let table = read("t.md").split_once("## ").unwrap().1.to_string();
        assert!(table.contains(r"@&lt;script>\|\[a\](b)") && !table.contains('<'), "{table}");
        assert!(read("t.csv").contains(",'@<script>") && read("t.csv").contains(",\"'-<i>"));
        let plot = read("t-time.svg");
        assert!(
            plot.contains("&lt;script&gt;") && !plot.contains("<i>") && !plot.contains('\u{1}')
        );
    }
}
