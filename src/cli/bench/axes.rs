//! The flags that say what a sweep varies, and the table that they make.

use clap::Args;

use super::peer::Peer;
use super::puzzle::{Problem, Puzzle};
use super::sweep::{Cell, Row, Sweep, Variant};
use crate::cli::status::note;
use crate::cli::values;
use crate::engine::Runner;
use crate::error::refuse;
use crate::methods::Setting;
use crate::{Isa, Result, Symmetry};

/// The most cells of a sweep.
const MOST_CELLS: usize = 2000;

/// `{n}` is hidden from clap as in the examples.
const PEER_HELP: &str = "Time and check another program too; may repeat. No shell reads COMMAND, \
                         in which {\x1b[0mn}, {rows}, {columns}, {file} and {threads} are filled in";

// Each list is parted by commas. An empty one means the usual value.
#[derive(Args, Default)]
#[command(next_help_heading = "What to sweep (lists with commas, or all)")]
pub struct Axes {
    /// Methods of the puzzle [default: the fastest]
    #[arg(long, value_name = "LIST", alias = "methods")]
    pub method: Vec<String>,
    /// Of full, mirror and none [default: full]
    #[arg(long, value_name = "LIST")]
    pub symmetry: Vec<String>,
    /// Numbers and ranges of threads; all doubles from 1 up to the cores [default: 1]
    #[arg(short = 'j', long, value_name = "LIST", allow_negative_numbers = true)]
    pub threads: Vec<String>,
    /// Instruction sets; all is those that this CPU has [default: auto]
    #[arg(long, value_name = "LIST")]
    pub isa: Vec<String>,
    /// Of on and off: whether the knight's search leaves hopeless paths early [default: on]
    #[arg(long, value_name = "LIST")]
    pub prune: Vec<String>,
    /// Also count the nodes of tree searches, in a run that is not timed
    #[arg(long, alias = "stats", help_heading = "Output")]
    pub nodes: bool,
    /// Time everyway from its start to its exit, as is always done beside a peer
    #[arg(long, help_heading = "Timing")]
    pub whole_process: bool,
    #[arg(help = PEER_HELP)]
    #[arg(long, value_name = "NAME=COMMAND", help_heading = "Peers", allow_hyphen_values = true)]
    pub peer: Vec<String>,
    /// That peer's count is the first number after TEXT [default: its last whole number that is
    /// no time and no side of the board]
    #[arg(long, value_name = "NAME=TEXT", help_heading = "Peers", allow_hyphen_values = true)]
    pub count_after: Vec<String>,
}

impl Axes {
    pub fn sweep(&self, puzzle: Puzzle, problems: Vec<Problem>) -> Result<Sweep> {
        let variants = self.variants(puzzle)?;
        let cells = variants.len().saturating_mul(problems.len());
        if cells > MOST_CELLS {
            refuse!("this sweep has {cells} cells, and the most is {MOST_CELLS}; shorten a list");
        }
        let row =
            |problem| Row { problem, expected: None, cells: vec![Cell::default(); variants.len()] };
        Ok(Sweep {
            name: puzzle.name(),
            title: puzzle.title(),
            puzzle,
            rows: problems.into_iter().map(row).collect(),
            variants,
            counts_nodes: self.nodes,
            shows_saving: false,
            // The records of a file's puzzles have a time each, but none for the whole.
            is_whole_process: self.whole_process || !self.peer.is_empty() || puzzle.is_batch(),
        })
    }

    /// Ours, and then the peers. Those that differ only in threads follow each other.
    fn variants(&self, puzzle: Puzzle) -> Result<Vec<Variant>> {
        let methods = Vec::from_iter(puzzle.methods()[1..].iter().map(|row| (row.0, row.0)));
        let methods = choose("method", &self.method, &methods, ("auto", puzzle.default_method()))?;
        let symmetries = Symmetry::ALL.map(|symmetry| (symmetry.name(), symmetry));
        let symmetries = choose("symmetry", &self.symmetry, &symmetries, ("full", Symmetry::Full))?;
        let is_named = |isa: &Isa| words(&self.isa).any(|word| word == isa.name());
        Isa::ALL.into_iter().filter(is_named).try_for_each(|isa| isa.require().map(drop))?;
        let isas = Vec::from_iter(Isa::available().map(|isa| (isa.name(), isa)));
        let isas = choose("isa", &self.isa, &isas, ("auto", Isa::best()))?;
        let prunings = choose("prune", &self.prune, &[("on", true), ("off", false)], ("on", true))?;
        let threads = self.thread_counts()?;
        self.note_idle_flags(|setting| methods.iter().any(|method| puzzle.heeds(method, setting)));

        let mut kinds = Vec::new();
        for method in methods {
            let heeds = |setting| puzzle.heeds(method, setting);
            let ours = Variant { method: Some(method), ..Variant::default() };
            for symmetry in heeded(&symmetries, heeds(Setting::Symmetry)) {
                for isa in heeded(&isas, heeds(Setting::Isa)) {
                    for prune in heeded(&prunings, heeds(Setting::Prune)) {
                        kinds.push(Variant { symmetry, isa, prune, ..ours.clone() });
                    }
                }
            }
        }
        let peers = Peer::read_all(&self.peer, &self.count_after, puzzle)?.into_iter();
        kinds.extend(peers.map(|peer| Variant { peer: Some(peer.into()), ..Variant::default() }));
        let with_threads = |kind: Variant| {
            let counts = heeded(&threads, kind.peer.as_deref().is_none_or(Peer::takes_threads));
            counts.into_iter().map(move |threads| Variant { threads, ..kind.clone() })
        };
        Ok(kinds.into_iter().flat_map(with_threads).collect())
    }

    /// In increasing order.
    fn thread_counts(&self) -> Result<Vec<usize>> {
        let (cores, most) = (Runner::usable_cores(), Runner::MAX_THREADS);
        let mut counts = Vec::new();
        for word in words(&self.threads) {
            let span = values::span(word).map(|span| span.values.into_inner());
            match span.map(|(first, last)| (first as usize, last as usize)) {
                Ok((first, last)) if first >= 1 && last <= most => counts.extend(first..=last),
                _ if word == "all" => {
                    counts.extend((0..).map(|power| 1 << power).take_while(|&count| count < cores));
                    counts.push(cores);
                }
                _ => refuse!(
                    "--threads cannot be {word:?}; give numbers or ranges from 1 to {most}, or all"
                ),
            }
        }
        counts.sort_unstable();
        counts.dedup();
        if counts.last().is_some_and(|&count| count > cores) {
            note(format_args!(
                "note: expect no speed-up beyond the usable cores, which are {cores}"
            ));
        }
        Ok(if counts.is_empty() { vec![1] } else { counts })
    }

    fn note_idle_flags(&self, is_heeded: impl Fn(Setting) -> bool) {
        let flags = [
            ("symmetry", !self.symmetry.is_empty(), is_heeded(Setting::Symmetry)),
            ("isa", !self.isa.is_empty(), is_heeded(Setting::Isa)),
            ("prune", !self.prune.is_empty(), is_heeded(Setting::Prune)),
            ("nodes", self.nodes, is_heeded(Setting::Stats)),
        ];
        for (flag, ..) in flags.into_iter().filter(|&(_, is_given, is_used)| is_given && !is_used) {
            note(format_args!("note: --{flag} makes no difference to the methods chosen"));
        }
    }
}

fn words(lists: &[String]) -> impl Iterator<Item = &str> {
    lists.iter().flat_map(|list| list.split(',')).map(str::trim)
}

/// The values that a flag names, each once, or else the usual one.
fn choose<T: Copy + PartialEq>(
    flag: &str,
    lists: &[String],
    all: &[(&str, T)],
    usual: (&str, T),
) -> Result<Vec<T>> {
    let mut chosen = Vec::new();
    for word in words(lists).map(|word| if word == "color" { "colour" } else { word }) {
        let named = all.iter().filter(|(name, _)| word == "all" || word == *name);
        let values = Vec::from_iter(named.chain((word == usual.0).then_some(&usual)));
        if values.is_empty() {
            let names = Vec::from_iter(all.iter().map(|(name, _)| *name)).join(", ");
            refuse!("--{flag} cannot be {word:?}; give {names} or all");
        }
        for &(_, value) in values {
            if !chosen.contains(&value) {
                chosen.push(value);
            }
        }
    }
    Ok(if chosen.is_empty() { vec![usual.1] } else { chosen })
}

/// An axis that is ignored has one value, so that no cell is there twice.
fn heeded<T: Copy>(values: &[T], is_heeded: bool) -> Vec<Option<T>> {
    if is_heeded { values.iter().copied().map(Some).collect() } else { vec![None] }
}

/// Reads `5x6`.
pub fn boards(text: &str) -> std::result::Result<Boards, String> {
    let sides = text.split_once(['x', 'X']).map(|(rows, columns)| [rows, columns]);
    match sides.map(|sides| sides.map(|side| values::span(side).map(|span| span.values))) {
        Some([Ok(rows), Ok(columns)])
            if rows.clone().count().saturating_mul(columns.clone().count()) <= 1000 =>
        {
            let of_row = |row| columns.clone().map(move |column| (row, column));
            Ok(Boards(rows.flat_map(of_row).collect()))
        }
        _ => Err(
            "expected rows and columns in one word, such as 5x6 or 3x10..20, for up to 1000 boards"
                .into(),
        ),
    }
}

#[derive(Clone)]
pub struct Boards(pub Vec<(u32, u32)>);
