//! `everyway completions` and `everyway man`, both made from the definition of the command line.

use std::io;

use clap::builder::Resettable;
use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::roff::{Roff, bold, roman};

use super::record::{output_error, print};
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
    "everyway counts, lists, samples, solves and checks N-Queens, knight's tours, paths of graphs, \
     sudoku, rotating sudoku and exact cover. The default verb of each puzzle is count, and \
     flags come after the verb.",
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
        print(script).map(|()| Status::Done)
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
        let mut root = command.disable_help_subcommand(true).long_about(DESCRIPTION.join("\n\n"));
        root.build();
        print(page(&root).map_err(output_error)?).map(|()| Status::Done)
    }
}

fn page(root: &Command) -> io::Result<String> {
    let man = clap_mangen::Man::new(root.clone()).title("EVERYWAY").date("\"\"");
    let mut head = Vec::new();
    man.render_title(&mut head)?;
    // A flag must not be hyphenated.
    Roff::new().control("nh", []).control("ad", ["l"]).to_writer(&mut head)?;
    man.render_name_section(&mut head)?;
    man.render_synopsis_section(&mut head)?;
    man.render_description_section(&mut head)?;
    let mut page = String::from_utf8_lossy(&head).into_owned() + &examples(root);
    for command in root.get_subcommands() {
        let name = command.get_name();
        page += &Roff::new().control("SH", [name.to_uppercase().as_str()]).to_roff();
        page += &section(command)?;
        for verb in command.get_subcommands() {
            page += &Roff::new().control("SS", [&*format!("{name} {}", verb.get_name())]).to_roff();
            page += &section(verb)?;
        }
    }
    let mut end = Roff::new();
    end.control("SH", ["EXIT STATUS"]);
    end.text([roman("In a file of many puzzles, it is the highest met.")]);
    for (status, meaning) in STATUSES {
        end.control("TP", []).text([bold((status as u8).to_string())]).text([roman(meaning)]);
    }
    end.control("SH", ["SEE ALSO"]);
    end.text([roman("The directory docs of the source has the formats, methods and limits.")]);
    Ok(page + &end.to_roff())
}

/// What would be a command's own page, with paragraphs in place of its headings.
fn section(command: &Command) -> io::Result<String> {
    let (man, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
    man.render_description_section(&mut text)?;
    for alias in command.get_visible_aliases() {
        Roff::new().text([roman(format!("(It is also called {alias}.)"))]).to_writer(&mut text)?;
    }
    man.render_synopsis_section(&mut text)?;
    if !command.has_subcommands() {
        man.render_options_section(&mut text)?;
    }
    let text = String::from_utf8_lossy(&text);
    let lines = text.lines().map(|line| if line.starts_with(".SH ") { ".PP" } else { line });
    Ok(Vec::from_iter(lines).join("\n") + "\n" + &examples(command))
}

/// What `--help` ends with. A remark goes below its example, since a page is narrow.
fn examples(command: &Command) -> String {
    let help = command.get_after_long_help().or(command.get_after_help());
    let mut text = Roff::new();
    text.control("PP", []).control("nf", []);
    for line in help.map(ToString::to_string).unwrap_or_default().lines() {
        match line.trim_start().split_once("  ") {
            Some((example, remark)) if example.contains("everyway ") => {
                text.text([roman(format!("  {example}\n      # {}", remark.trim()))])
            }
            _ => text.text([roman(line)]),
        };
    }
    text.control("fi", []).render()
}
