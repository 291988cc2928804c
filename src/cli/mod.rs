//! The command line: the only code that touches the terminal. It is no part of the library's API.
//!
//! Each puzzle has a module, and each tool a file and a variant of `Command`.
//! What they share is in `flags`
//! (arguments), `driver` (running a problem), `record` (printing) and `status` (ending).

#[cfg(unix)]
pub mod allocator;
mod bar;
mod batch;
pub(crate) mod bench;
mod counter;
mod cover;
mod destination;
mod driver;
mod each;
pub(crate) mod estimate;
mod finish;
mod flags;
mod graph;
mod heap;
mod hosts;
mod info;
mod knight;
mod lines;
mod listing;
mod manual;
mod markdown;
pub(crate) mod merge;
mod opening;
pub(crate) mod overview;
mod page;
mod pipe;
mod queens;
mod record;
mod repair;
mod report;
mod rotating;
mod runs;
mod scripts;
mod selftest;
mod sides;
mod signals;
mod status;
mod sudoku;
pub(crate) mod values;
mod verdicts;
pub(crate) mod verify;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::LazyLock;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::{Result, machine};
use flags::{subcommands, with_default_verb};
use status::Status;

const EXAMPLES: &str = "\
Examples:
  everyway queens 8          the 92 solutions of the eight queens puzzle
  everyway queens 4..18      a table of counts
  everyway knight 5 5        the 1728 knight's tours of the 5x5 board
  everyway selftest          check this build on this CPU";

static LONG_VERSION: LazyLock<String> = LazyLock::new(|| {
    format!("{}\ncommit {}\n{}", machine::VERSION, machine::commit(), machine::COMPILER)
});

/// Counts, lists and solves combinatorial puzzles exactly, on every core
#[derive(Parser)]
#[command(name = "everyway", version, long_version = &**LONG_VERSION, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

macro_rules! puzzle_commands {
    ($($variant:ident $puzzle:ident),*) => {
        subcommands! {
            enum Puzzle {
                $(#[command(subcommand, about = $puzzle::ABOUT, after_help = $puzzle::EXAMPLES)]
                $variant($puzzle::Verb),)*
            }
        }
    };
}
crate::puzzles::with_puzzles!(puzzle_commands);

subcommands! {
    enum Command {
        #[command(flatten)]
        Puzzle(Puzzle),
        /// Print the total of checkpoints that between them hold every piece
        Merge(merge::Arguments),
        /// Show what checkpoints hold, what is missing, and the time spent and left
        Status(overview::Arguments),
        /// Count the pieces that checkpoints lack, of the problem that they hold
        Finish(finish::Arguments),
        /// Recount the sums that checkpoints hold by another route, or compare two runs
        Verify(verify::Arguments),
        /// Drop from checkpoints the pieces that differ, or all that one host computed
        Repair(repair::Arguments),
        /// Run a file of commands, and keep a JSON record of each
        Batch(batch::Arguments) with Arguments::command(),
        /// Write the scripts that run shards under Slurm and GNU parallel
        Scripts(scripts::Arguments),
        /// Time methods, symmetries, threads and other programs, as tables and plots
        Bench(bench::Arguments),
        /// Show the version, the CPU, the instruction set chosen and the usable cores
        Info(info::Arguments),
        /// Check every method and instruction set against published values
        Selftest(selftest::Arguments),
        /// Print a script that completes commands and flags in a shell
        Completions(manual::Completions) with Arguments::command(),
        /// Print the manual page
        Man(manual::Man) with Arguments::command(),
    }
}

/// Runs the command that this process was given. `commit` is that of its checkout, if it has one.
pub fn main(commit: Option<&'static str>) -> ExitCode {
    set_commit(commit);
    run(std::env::args_os().collect()).into()
}

/// The same inside an interpreter, whose process it takes over. `script` starts it again.
pub fn main_of_script(script: PathBuf, words: Vec<OsString>) -> u8 {
    let _ = machine::SCRIPT.set(script);
    let status = run(words);
    // Only a Rust program's end does this by itself.
    let _ = std::io::Write::flush(&mut std::io::stdout());
    status as u8
}

/// Has checkpoints and reports name this commit of the checkout.
pub fn set_commit(commit: Option<&'static str>) {
    commit.inspect(|commit| _ = machine::CHECKOUT.set(commit));
}

fn run(words: Vec<OsString>) -> Status {
    let words = machine::WORDS.get_or_init(|| words).clone();
    // Describing every flag to clap would be a good part of a short run, so verbs defer theirs.
    let mut command = Arguments::command();
    let words = with_default_verb(&command, words);
    status::note_request_for_json(&words);
    let matches = command.try_get_matches_from_mut(words);
    let parsed = matches.and_then(|mut found| {
        let time_limit = flags::time_limit(&found);
        Ok((Arguments::from_arg_matches_mut(&mut found)?, time_limit))
    });
    let result = match parsed {
        Ok((arguments, time_limit)) => {
            signals::install(time_limit).and_then(|()| arguments.command.run())
        }
        Err(message) => print_usage(&message),
    };
    // The process is about to end, and need not free it piece by piece.
    std::mem::forget(command);
    let status = result.unwrap_or_else(|error| status::report(&error));
    status::tell_status(status);
    signals::die_if_signalled();
    status
}

/// What clap has against a command line, which is not run. It serves the tests of the docs.
pub fn complaint(words: Vec<OsString>) -> Option<String> {
    let error = Arguments::try_parse_from(with_default_verb(&Arguments::command(), words)).err()?;
    error.use_stderr().then(|| error.to_string())
}

/// Prints clap's help, version or complaint.
fn print_usage(message: &clap::Error) -> Result<Status> {
    let printed = message.print();
    if message.use_stderr() {
        let text = message.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default();
        status::tell("bad_input", cause.trim_start_matches("error: ").trim_end());
        return Ok(Status::BadInput);
    }
    printed.map(|()| Status::Done).map_err(record::output_error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_well_formed_and_has_examples() {
        fn check(command: &clap::Command) {
            let (name, mut built) = (command.get_name(), command.clone());
            built.build();
            let help = built.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains("Examples:\n  everyway "), "{name}");
            assert!(
                built.get_about().is_some() && built.get_about() == command.get_about(),
                "{name}"
            );
            let parent = if command.has_subcommands() { command } else { &built };
            parent.get_subcommands().filter(|verb| verb.get_name() != "help").for_each(check);
        }
        Arguments::command().debug_assert();
        check(&Arguments::command());
    }
}
