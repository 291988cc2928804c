//! `info`, `selftest` and help.

use crate::support::{answer, assert_fails, available_isas, records};

#[test]
fn info_describes_this_machine() {
    let record = &records("info")[0];
    assert_eq!(record["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(record["cores"], std::thread::available_parallelism().unwrap().get());
    assert_eq!(record["cores"], records("queens 12")[0]["threads"]);
    assert_eq!(record["physical_cores"], num_cpus::get_physical());
    assert_eq!(record["isa"], records("queens 12 --method colour")[0]["isa"]);
    assert!(answer("info").contains("portable"));
}

#[test]
fn selftest_passes_and_covers_every_method_and_instruction_set() {
    let report = answer("selftest");
    assert!(report.lines().all(|line| line.starts_with("ok ")), "{report}");
    let methods = ["brute", "bitboard", "colour", "unique", "search", "frontier"].map(String::from);
    for name in methods.into_iter().chain(available_isas()) {
        assert!(report.split_whitespace().any(|word| word == name), "{name}: {report}");
    }
}

#[test]
fn help_shows_examples() {
    for arguments in
        ["--help", "help", "queens -h", "queens count --help", "queens 8 -h", "info -h"]
    {
        assert!(answer(arguments).contains("Examples:"), "{arguments}");
    }
    assert!(answer("queens --help").contains("--unique"));
    assert_eq!(answer("-V"), format!("everyway {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_missing_or_unknown_command_is_status_2() {
    assert_fails("", 2, "Usage");
    assert_fails("quens 8", 2, "queens");
}
