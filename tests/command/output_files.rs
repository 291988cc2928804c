//! No command replaces a file that it did not write.

use std::fs;
use std::path::Path;

use crate::support::{Run, command, finish};

const BENCH: &str = "bench queens 4..5 --repeats 1 --warm-up 0 --threads 1,2 --out out";

fn run_in(folder: &Path, arguments: &str) -> Run {
    finish(command(arguments).current_dir(folder))
}

#[test]
fn a_strange_file_is_refused_before_any_is_written_unless_forced() {
    let bench = ["out.md", "out.csv", "out.json", "out-time.svg", "out-speed-up.svg"];
    let pages = ["queens trace 4 --html out", "knight trace 3 4 --html out"];
    for (arguments, name) in
        bench.map(|name| (BENCH, name)).into_iter().chain(pages.map(|page| (page, "out")))
    {
        let folder = tempfile::tempdir().unwrap();
        let (path, mine) = (folder.path().join(name), "# Benchmark\n\nMy own notes.\n");
        fs::write(&path, mine).unwrap();
        let run = run_in(folder.path(), arguments);
        assert_eq!((run.status, &*run.stdout), (Some(2), ""), "{name}: {run:?}");
        assert!(run.stderr.contains(name) && run.stderr.contains("--force"), "{run:?}");
        assert_eq!(fs::read_to_string(&path).unwrap(), mine);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

        assert_eq!(run_in(folder.path(), &format!("{arguments} --force")).status, Some(0));
        assert_ne!(fs::read_to_string(&path).unwrap(), mine);
        // Now it is ours, and so is an empty one.
        assert_eq!(run_in(folder.path(), arguments).status, Some(0), "{name}");
        fs::write(&path, "").unwrap();
        assert_eq!(run_in(folder.path(), arguments).status, Some(0), "{name}");
    }
}

#[test]
fn a_page_replaces_neither_a_checkpoint_nor_its_standard_input() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "queens 8 --checkpoint saved");
    assert_eq!(run_in(folder.path(), "queens trace 4 --html saved").status, Some(2));
    assert_eq!(run_in(folder.path(), "merge saved").stdout, "92\n");

    let input = folder.path().join("puzzle");
    fs::copy("examples/rotating.txt", &input).unwrap();
    let mut solve = command("rotating solve --html");
    assert_eq!(finish(solve.arg(&input).stdin(fs::File::open(&input).unwrap())).status, Some(2));
    assert_eq!(fs::read(input).unwrap(), fs::read("examples/rotating.txt").unwrap());
}

#[test]
#[cfg(unix)]
fn a_failed_write_keeps_the_old_page_and_a_link_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let (page, link) = (folder.path().join("page"), folder.path().join("link"));
    std::os::unix::fs::symlink("page", &link).unwrap();
    assert_eq!(run_in(folder.path(), "queens trace 4 --html link").status, Some(0));
    let old = fs::read(&page).unwrap();
    assert!(link.is_symlink() && old.starts_with(b"<!doctype"));

    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -f 4; exec \"$0\" queens trace 6 --html link"]);
    let run = finish(limited.arg(env!("CARGO_BIN_EXE_everyway")).current_dir(&folder));
    assert!(run.status == Some(3) && run.stderr.contains("cannot write link"), "{run:?}");
    assert_eq!((fs::read(page).unwrap(), fs::read_dir(&folder).unwrap().count()), (old, 2));
}
