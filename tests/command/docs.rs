//! The examples of the README, of every page under `docs` and of every `--help`.
//!
//! `docs/architecture.md` says what is asked of each kind.

use std::collections::HashSet;
use std::fs::{self, File};
use std::os::unix::{fs::symlink, process::CommandExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use snapbox::IntoData;
use tempfile::TempDir;

const EVERYWAY: &str = env!("CARGO_BIN_EXE_everyway");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);
const MOMENT: Duration = Duration::from_millis(300);

/// Parts of the examples of `--help` that take too long, and what must succeed in their place.
const SHORTENED: [(&str, &str); 7] = [
    ("everyway bench ", "everyway bench --budget 500ms "),
    ("knight 8 8 --closed", "knight 6 6 --closed"),
    ("queens 4..18", "queens 4..12"),
    ("queens 18", "queens 12"),
    ("queens 20", "queens 12"),
    ("queens 22", "queens 12"),
    ("queens list 32", "queens list 20"),
];

/// Programs that examples use and that a machine may lack. `.ci/run` installs them.
const OPTIONAL: [(&str, &str); 2] = [("jq ", "jq"), ("| man", "man")];

/// An empty directory, but for the checkout's `examples` and `scripts`.
struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        for name in ["examples", "scripts"] {
            symlink(Path::new(ROOT).join(name), folder.path().join(name)).unwrap();
        }
        Self(folder)
    }

    /// The status, unless the time ran out, and both output streams.
    fn run(&self, script: &str, time: Duration) -> (Option<i32>, String) {
        let log = self.0.path().join(".output");
        let output = File::create(&log).unwrap();
        let programs = Path::new(EVERYWAY).parent().unwrap().display();
        let mut shell = Command::new("bash")
            .args(["-o", "pipefail", "-c", script])
            .current_dir(self.0.path())
            .env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()))
            .env("EVERYWAY", EVERYWAY)
            .env("TMPDIR", self.0.path())
            .stdin(Stdio::null())
            .stdout(output.try_clone().unwrap())
            .stderr(output)
            .process_group(0)
            .spawn()
            .unwrap();
        let start = Instant::now();
        let status = loop {
            if let Some(status) = shell.try_wait().unwrap() {
                break Some(status.code().unwrap_or(-1));
            } else if start.elapsed() > time {
                kill_process_group(Pid::from_child(&shell), Signal::TERM).ok();
                break None;
            }
            std::thread::sleep(Duration::from_millis(2));
        };
        shell.wait().unwrap();
        (status, String::from_utf8_lossy(&fs::read(log).unwrap()).into())
    }

    fn can_run(&self, script: &str) -> bool {
        let mut needed = OPTIONAL.iter().filter(|(sign, _)| script.contains(sign));
        needed.all(|(_, name)| self.run(&format!("command -v {name}"), PATIENCE).0 == Some(0))
    }

    /// What is wrong with a line of examples in `--help`, which must end within `time`.
    fn fault(&self, line: &str, time: Duration) -> Option<String> {
        let (example, remark) = line.split_once("  ").unwrap_or((line, ""));
        let long = SHORTENED.iter().filter(|_| !example.contains("bench compare"));
        let short = long.fold(example.to_string(), |text, (a, b)| text.replace(a, b));
        if short != example {
            // As it is written, it must at least get going.
            let (status, output) = Self::new().run(example, MOMENT);
            if let Some(status) = status.filter(|&status| status != 0) {
                return Some(format!("{line}\nstatus {status}: {output}"));
            }
        }
        // An estimate takes as long on one thread, and leaves the other cores to other tests.
        let (status, output) = self.run(&short.replace("--estimate", "--estimate -j 1"), time);
        let claim = remark.trim().split([' ', ',']).next().unwrap();
        let is_count = |text: &str| text.parse::<u128>().is_ok();
        let states_count = short == example
            && is_count(claim)
            && is_count(output.trim())
            && !remark.contains(" or ");
        let works = (status == Some(0) || status == Some(1) && claim == "none")
            && (!states_count || claim == output.trim());
        (!works).then(|| format!("{line}\n`{short}` has status {status:?}: {output}"))
    }

    fn difference(&self, command: &str, expected: &str) -> Option<String> {
        let (_, found) = self.run(command, PATIENCE);
        let assert = snapbox::Assert::new().normalize_paths(false);
        let fault = assert.try_eq(None, found.into_data(), expected.into_data()).err()?;
        Some(format!("$ {command}\n{fault}"))
    }
}

/// What the command line has against the commands of `line`, without running them.
fn complaint(line: &str) -> Option<String> {
    let Some(words) = shlex::split(line) else { return Some(format!("{line}\nbad quoting")) };
    let commands = words.split(|word| ["|", "<", ">", "&", "&&"].contains(&&**word));
    let mut commands =
        commands.filter(|words| words.first().is_some_and(|word| word == "everyway"));
    let reason =
        commands.find_map(|words| everyway::cli::complaint(words.iter().map(Into::into).collect()));
    Some(format!("{line}\n{}", reason?))
}

/// The command and output of a row such as ``| `everyway queens 8` | `92`: a remark |``.
fn table_example(row: &str) -> Option<(&str, &str)> {
    let (command, rest) = row.strip_prefix("| `")?.split_once("` | `")?;
    let (output, after) = rest.split_once('`')?;
    let is_literal = !command.contains(|sign: char| sign.is_uppercase() || "[`|".contains(sign));
    let is_whole = after.starts_with([':', ',']) || after.starts_with(" |");
    (command.starts_with("everyway ") && is_literal && is_whole).then_some((command, output))
}

/// For each example of a page, what is wrong with it, if anything.
fn try_page(page: &str) -> Vec<Option<String>> {
    let (sandbox, mut verdicts) = (Sandbox::new(), Vec::new());
    for (part, is_block) in page.split("\n```").zip([false, true].into_iter().cycle()) {
        let (language, text) = part.split_once('\n').unwrap_or_default();
        match language {
            _ if !is_block => {
                for (command, output) in text.lines().filter_map(table_example) {
                    verdicts.push(sandbox.difference(command, &format!("{output}\n")));
                }
            }
            "sh" => {
                let text = text.replace("\\\n", " ");
                let commands = text.lines().filter(|line| line.starts_with("everyway "));
                verdicts.extend(commands.map(complaint));
            }
            "console" if !sandbox.can_run(text) => eprintln!("a program is missing for:\n{text}"),
            "console" => {
                for example in format!("\n{text}").split("\n$ ").skip(1) {
                    let example = format!("{}\n", example.replace("\\\n", " "));
                    let (command, output) = example.split_once('\n').unwrap();
                    verdicts.push(sandbox.difference(command, output));
                }
            }
            _ => {}
        }
    }
    verdicts
}

#[track_caller]
fn assert_all_work(verdicts: Vec<Option<String>>, at_least: usize) {
    assert!(verdicts.len() >= at_least, "only {} examples were found", verdicts.len());
    let faults: Vec<_> = verdicts.into_iter().flatten().collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn the_examples_of_the_pages_work() {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let mut pages: Vec<PathBuf> = docs.map(|entry| entry.unwrap().path()).collect();
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.push(Path::new(ROOT).join("README.md"));
    let verdicts = pages.iter().flat_map(|path| {
        let verdicts = try_page(&fs::read_to_string(path).unwrap()).into_iter();
        verdicts.map(|fault| Some(format!("{}: {}", path.display(), fault?)))
    });
    assert_all_work(verdicts.collect(), 50);
}

#[test]
fn wrong_examples_are_noticed() {
    let page = "\n| `everyway queens 8` | `93` |\n```console\n$ everyway queens 8\n91\n```\n\
                \n```sh\neveryway queens 8 --uniqeu\neveryway queens 8 -j 0\n```\n";
    assert_eq!(try_page(page).iter().flatten().count(), 4);
}

#[test]
fn flags_that_conflict_or_are_missing_are_noticed() {
    assert_eq!(complaint("everyway bench knight --closed > table"), None);
    for (line, reason) in [
        ("everyway bench knight --closed --start 0,0", "cannot be used with"),
        ("everyway queens list 8 | everyway merge", "required"),
    ] {
        assert!(complaint(line).is_some_and(|found| found.contains(reason)), "{line}");
    }
}

#[test]
fn an_example_that_does_not_end_or_fails_late_is_noticed() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.fault("everyway queens 8  92", PATIENCE), None);
    assert!(sandbox.fault("everyway queens 8  93", PATIENCE).is_some());
    assert!(sandbox.fault("everyway queens 23 -j 1", MOMENT).unwrap().contains("status None"));
    let late = sandbox.fault("everyway queens 23 -j 1 --time-limit 600ms", PATIENCE);
    assert!(late.unwrap().contains("status Some(3)"));
}

/// Makes the files that the examples of a command name.
fn inputs(command: &str) -> &'static str {
    match command.split(' ').nth(1).unwrap_or_default() {
        "queens" => "everyway queens list 6 > solutions.txt",
        "knight" => "echo 1 5 4 0 0 > cases.txt; everyway knight solve 8 8 --closed > tour.txt",
        "bench" if command.contains("compare") => {
            "everyway bench queens 6 --repeats 2 --out old 2>&1; cp old.json new.json"
        }
        "sudoku" | "bench" => {
            "cp examples/sudoku.txt puzzles.txt; cp puzzles.txt puzzle.txt; cp puzzle.txt sparse.txt
             everyway sudoku solve puzzles.txt | tee grids.txt > answers.txt"
        }
        "rotating" => {
            "cp examples/rotating.txt puzzles.txt; cp puzzles.txt puzzle.txt
             everyway rotating solve puzzle.txt > answer.txt"
        }
        "graph" => "cp examples/petersen.txt edges.txt; echo a c >> edges.txt",
        "batch" => "echo queens 8 > jobs.txt",
        "cover" => "cp examples/timetable.dlx problem.dlx; cp problem.dlx big.dlx",
        "status" | "finish" | "verify" | "repair" => {
            "mkdir run again; export EVERYWAY_HOST=node7; for run in run again; do
             everyway queens 10 --method bitboard --split-depth 2 --checkpoint $run/1; done"
        }
        _ => "",
    }
}

/// Tries the examples of `command` and of all that are below it.
fn try_help(command: &str, seen: &mut HashSet<String>, verdicts: &mut Vec<Option<String>>) {
    let sandbox = Sandbox::new();
    let (_, help) = sandbox.run(&format!("{command} --help"), PATIENCE);
    assert_eq!(sandbox.run(inputs(command), PATIENCE).0, Some(0), "{command}");
    let (flags, examples) = help.rsplit_once("Examples:\n").expect(command);
    for line in examples.lines().take_while(|line| !line.is_empty()).map(str::trim) {
        let example = line.split("  ").next().unwrap();
        // An example is tried once, unless its remark states a count.
        let states_count = line[example.len()..].trim().starts_with(|c: char| c.is_ascii_digit());
        if !seen.insert(if states_count { line } else { example }.into()) {
            continue;
        }
        // A peer is the user's own program.
        if example.contains("--peer") {
            verdicts.push(complaint(example));
        } else if example.contains("everyway ") && sandbox.can_run(example) {
            verdicts.push(sandbox.fault(line, PATIENCE));
        }
    }
    let listed = flags.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.map_while(|line| line.split_whitespace().next());
    let spelt_out = flags.lines().filter_map(|line| line.strip_prefix(command)?.strip_suffix(':'));
    for name in listed.chain(spelt_out.map(str::trim)).filter(|name| *name != "help") {
        try_help(&format!("{command} {name}"), seen, verdicts);
    }
}

#[test]
fn the_examples_of_the_help_work() {
    let mut verdicts = Vec::new();
    try_help("everyway", &mut HashSet::new(), &mut verdicts);
    assert_all_work(verdicts, 80);
}
