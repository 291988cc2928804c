//! `everyway completions` and `everyway man`, both made from the definition of the command line.

use std::io::Write;

use clap::builder::{Resettable, StyledStr};
use clap::{Arg, Args, Command};
use clap_complete::Shell;
use roff::{Inline, Roff, bold, italic, roman};

use super::record::output_error;
use super::status::Status;
use crate::Result;

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  everyway completions zsh > _everyway          for a directory of $fpath
  everyway completions fish > everyway.fish     for ~/.config/fish/completions
  source <(everyway completions bash)           for this shell, or as a line of ~/.bashrc";

const MAN_EXAMPLES: &str = "\
Examples:
  everyway man | man -l -      read it
  everyway man > everyway.1    for ~/.local/share/man/man1";

const DESCRIPTION: [&str; 4] = [
    "everyway counts, lists, solves and checks N-Queens, knight's tours, sudoku, rotating sudoku \
     and exact cover. The default verb of each puzzle is count, and flags come after the verb.",
    "Standard output holds the answer and nothing else. Progress, notes and errors go to standard \
     error. An unfinished count is never printed, and no answer depends on the method, the \
     symmetry, the instruction set or the threads.",
    "An input file that is omitted or - is standard input. Rows and columns count from 0, row \
     first. In JSON every count is a decimal string.",
    "SIGINT, SIGTERM and SIGHUP stop a run in good order, with its checkpoint saved. The process \
     then dies by the signal, which a shell shows as status 130, 143 or 129. SIGUSR1 makes a \
     count write its progress on standard error.",
];

const STATUSES: [(Status, &str); 4] = [
    (Status::Done, "Done; a count of 0 is an answer. Also when the reader closes the pipe."),
    (Status::Negative, "solve found no solution, a check failed, or merge has no total."),
    (Status::BadInput, "Bad arguments or input."),
    (Status::Unfinished, "Could not finish: time, memory, reach, I/O, or a check cut short."),
];

/// Flags under these headings of `--help` serve many commands, and are described once.
const COMMON_HEADINGS: [&str; 2] = ["Running", "Long runs"];

#[derive(Args)]
#[command(after_help = COMPLETIONS_EXAMPLES)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(&self, command: Command) -> Result<Status> {
        let mut command = command.mut_subcommands(with_flags_of_count);
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "everyway", &mut script);
        let mut script = String::from_utf8_lossy(&script).into_owned();
        if self.shell == Shell::Zsh {
            // Its script takes the word after a puzzle for the verb, even a size or a file.
            script = script.replace(" (count)\n", " (count|*[0-9./]*)\n");
        }
        print(&script)
    }
}

/// Gives a puzzle the flags of its default verb, which clap knows nothing of.
fn with_flags_of_count(puzzle: Command) -> Command {
    // A verb has no flags until it is built.
    let mut count =
        puzzle.find_subcommand("count").cloned().unwrap_or_default().disable_help_flag(true);
    count.build();
    let flags: Vec<_> = count
        .get_arguments()
        .filter(|argument| !argument.is_positional())
        // Their rules may name arguments that the puzzle does not get.
        .map(|flag| flag.clone().conflicts_with(Resettable::Reset).requires(Resettable::Reset))
        .collect();
    puzzle.args(flags)
}

#[derive(Args)]
#[command(after_help = MAN_EXAMPLES)]
pub struct Man {}

impl Man {
    pub fn run(&self, command: Command) -> Result<Status> {
        let mut command = command.disable_help_subcommand(true);
        command.build();
        print(&page(&command).render())
    }
}

fn print(text: &str) -> Result<Status> {
    let mut output = std::io::stdout();
    output.write_all(text.as_bytes()).and_then(|()| output.flush()).map_err(output_error)?;
    Ok(Status::Done)
}

fn page(root: &Command) -> Roff {
    let mut page = Roff::new();
    let source = concat!("everyway ", env!("CARGO_PKG_VERSION"));
    page.control("TH", ["EVERYWAY", "1", "\"\"", source, "User Commands"]);
    // A flag must not be hyphenated.
    page.control("nh", []).control("ad", ["l"]);
    let about = plain(root.get_about()).to_lowercase();
    page.control("SH", ["NAME"]).text([roman(format!("everyway - {about}"))]);
    page.control("SH", ["SYNOPSIS"]).control("nf", []);
    for form in [" PUZZLE [VERB] ARGUMENTS [FLAGS]", " TOOL [ARGUMENTS] [FLAGS]"] {
        page.text([bold("everyway"), roman(form)]);
    }
    page.text([bold("everyway"), roman(" [PUZZLE [VERB] | TOOL] -h | --help")]);
    page.text([bold("everyway"), roman(" -V | --version")]).control("fi", []);
    page.control("SH", ["DESCRIPTION"]);
    for paragraph in DESCRIPTION {
        page.text([roman(paragraph)]).control("sp", []);
    }
    for command in root.get_subcommands() {
        page.control("TP", ["13"]).text([bold(command.get_name())]);
        page.text([roman(sentence(command.get_about()))]);
    }
    page.control("SH", ["EXAMPLES"]);
    write_examples(&mut page, root);

    let common = common_flags(root);
    page.control("SH", ["COMMON FLAGS"]);
    page.text([roman("Each command below names those that it takes.")]);
    common.iter().for_each(|flag| write_argument(&mut page, flag));
    for command in root.get_subcommands() {
        page.control("SH", [command.get_name().to_uppercase().as_str()]);
        write_command(&mut page, command, root, &common);
    }

    page.control("SH", ["EXIT STATUS"]);
    page.text([roman("In a file of many puzzles, it is the highest met.")]);
    for (status, meaning) in STATUSES {
        page.control("TP", []).text([bold((status as u8).to_string())]).text([roman(meaning)]);
    }
    page.control("SH", ["SEE ALSO"]);
    page.text([roman("The directory docs of the source has the formats, methods and limits.")]);
    page
}

/// The common flags, as the first command with such flags has them.
fn common_flags(root: &Command) -> Vec<&Arg> {
    let is_common = |flag: &&Arg| COMMON_HEADINGS.contains(&flag.get_help_heading().unwrap_or(""));
    let first = root.get_subcommands().find_map(|puzzle| puzzle.find_subcommand("count"));
    first.into_iter().flat_map(Command::get_arguments).filter(is_common).collect()
}

fn write_command(page: &mut Roff, command: &Command, parent: &Command, common: &[&Arg]) {
    page.text([roman(sentence(command.get_long_about().or(command.get_about())))]);
    for alias in command.get_visible_aliases() {
        page.text([roman("It is also called "), bold(alias), roman(".")]);
    }
    // A command with flags of its own hands them down, and they are described only there.
    let is_inherited =
        |flag: &Arg| flag.is_global_set() && parent.get_arguments().any(|a| a == flag);
    let has_inherited = command.get_arguments().any(is_inherited);
    if has_inherited {
        page.text([roman("It takes the flags of "), bold(parent.get_name()), roman(" too.")]);
    }
    let arguments: Vec<_> = command
        .get_arguments()
        .filter(|argument| !argument.is_hide_set() && argument.get_id() != "help")
        .filter(|argument| !is_inherited(argument))
        .collect();
    if !arguments.is_empty() || !command.has_subcommands() {
        let usage = command.clone().flatten_help(false).render_usage().to_string();
        for form in usage.trim_start_matches("Usage:").lines() {
            page.control("PP", []).text([bold(form.trim())]);
        }
        let is_common = |argument: &&Arg| {
            common.iter().any(|flag| flag == argument && flag.get_help() == argument.get_help())
        };
        let (shared, mut own): (Vec<_>, Vec<_>) = arguments.into_iter().partition(is_common);
        own.sort_by_key(|argument| !argument.is_positional());
        own.iter().for_each(|argument| write_argument(page, argument));
        let names: Vec<_> = shared.iter().filter_map(|flag| flag.get_long()).collect();
        if !names.is_empty() {
            page.control("PP", [])
                .text([roman(format!("Common flags: --{}.", names.join(", --")))]);
        }
        if !has_inherited || command.get_after_help() != parent.get_after_help() {
            write_examples(page.control("PP", []), command);
        }
    }
    for verb in command.get_subcommands() {
        page.control("SS", [format!("{} {}", command.get_name(), verb.get_name()).as_str()]);
        write_command(page, verb, command, common);
    }
}

fn write_argument(page: &mut Roff, argument: &Arg) {
    let mut name: Vec<Inline> = Vec::new();
    name.extend(
        argument.get_short().into_iter().flat_map(|s| [bold(format!("-{s}")), roman(", ")]),
    );
    name.extend(argument.get_long().into_iter().flat_map(|l| [bold(format!("--{l}")), roman(" ")]));
    let mut text = sentence(argument.get_long_help().or(argument.get_help()));
    let mut values = Vec::new();
    if argument.get_action().takes_values() {
        name.push(italic(argument.get_value_names().unwrap_or_default().join(" ")));
        values = argument.get_possible_values();
        values.retain(|value| !value.is_hide_set());
        if !values.is_empty() {
            let names: Vec<_> = values.iter().map(|value| value.get_name()).collect();
            text += &format!(" Values: {}.", names.join(", "));
        }
        let defaults: Vec<_> =
            argument.get_default_values().iter().map(|value| value.to_string_lossy()).collect();
        if !defaults.is_empty() {
            text += &format!(" Default: {}.", defaults.join(","));
        }
    }
    page.control("TP", []).text(name).text([roman(text)]);
    for value in values.iter().filter(|value| value.get_help().is_some()) {
        let meaning = roman(format!(": {}", sentence(value.get_help())));
        page.control("br", []).text([bold(value.get_name()), meaning]);
    }
}

/// What `--help` ends with. A remark goes below its example, since a page is narrow.
fn write_examples(page: &mut Roff, command: &Command) {
    page.control("nf", []);
    for line in plain(command.get_after_long_help().or(command.get_after_help())).lines() {
        match line.trim_start().split_once("  ") {
            Some((example, remark)) if example.contains("everyway ") => {
                page.text([roman(format!("  {example}"))]);
                page.text([roman(format!("      # {}", remark.trim()))])
            }
            _ if line == "Examples:" && command.get_version().is_some() => continue,
            _ => page.text([roman(line)]),
        };
    }
    page.control("fi", []);
}

fn plain(text: Option<&StyledStr>) -> String {
    text.map(ToString::to_string).unwrap_or_default()
}

/// clap takes the full stop off a short help text.
fn sentence(text: Option<&StyledStr>) -> String {
    format!("{}.", plain(text).trim_end().trim_end_matches('.'))
}
