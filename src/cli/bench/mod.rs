//! `everyway bench`.
//!
//! `axes` or `presets` make the tables of `sweep`. `measure` fills them, running every cell as a
//! `process` and comparing its answer with that of `check`. `report` writes them.

mod axes;
mod check;
pub(crate) mod compare;
mod inputs;
mod latex;
mod markdown;
mod measure;
mod peer;
mod plot;
mod presets;
mod process;
mod puzzle;
mod report;
mod sweep;

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand, value_parser};

use super::destination::ForceFlag;
use super::flags::formats;
use super::queens::rules::RuleFlags;
use super::record::Format;
use super::signals;
use super::status::{Status, note};
use super::values::{self, Span};
use crate::Result;
use crate::input::square::Spot;
use crate::knight::Tours;
use axes::Axes;
use inputs::Scratch;
use process::Launcher;
use puzzle::{Problem, Puzzle};
use report::Report;
use sweep::{Schedule, Sweep};

// clap takes `{n}` for a line break. A code that resets the style, and so shows nothing, hides it.
const EXAMPLES: &str = "\
Examples:
  everyway bench symmetry --out tables/symmetry     Markdown, CSV, JSON and plots, in a minute
  everyway bench queens 10..16 --method colour,bitboard --symmetry all
  everyway bench queens 18 --threads all --isa all
  everyway bench queens 14..17 --peer 'mine=./queens {\x1b[0mn}'
  everyway bench knight 5x5 5x6 --start 0,0 --method search --prune on,off --nodes
  everyway bench sudoku puzzles.txt --method all --peer 'mine=./count {file}'";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    subject: Subject,
    #[command(flatten)]
    pace: Pace,
    /// Also write NAME.md, NAME.tex, NAME.csv, NAME.json and plots NAME-*.svg, as the runs go
    #[arg(long, value_name = "DIR/NAME", global = true, help_heading = "Output")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    /// A Markdown table, one JSON object a cell, or CSV with a header
    #[arg(long, default_value = "text", value_parser = formats(&[], None), ignore_case = true, global = true)]
    #[arg(help_heading = "Output")]
    format: Format,
}

// How often and how long to run.
#[derive(Args)]
#[command(next_help_heading = "Timing")]
struct Pace {
    /// Timed runs of each cell
    #[arg(long, value_name = "K", default_value_t = 5, global = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=1000), allow_negative_numbers = true)]
    repeats: u32,
    /// Runs of each cell before those, which are checked but not timed
    #[arg(long, value_name = "K", default_value_t = 1, global = true)]
    #[arg(value_parser = value_parser!(u32).range(0..=1000), allow_negative_numbers = true)]
    warm_up: u32,
    /// Time for everything; what does not fit is marked [default: 1m for a preset, otherwise 10m]
    #[arg(long, value_name = "TIME", global = true, alias = "time-limit")]
    #[arg(value_parser = values::duration, allow_hyphen_values = true)]
    budget: Option<Duration>,
    /// Cut off a run after this long, and skip one that would pass it [default: a tenth of the budget]
    #[arg(long, value_name = "TIME", global = true)]
    #[arg(value_parser = values::duration, allow_hyphen_values = true)]
    run_limit: Option<Duration>,
}

#[derive(Subcommand)]
enum Subject {
    /// Preset: queens with no, mirror and full symmetry; knight and rotating sudoku with and without
    #[command(after_help = EXAMPLES)]
    Symmetry,
    /// Preset: the nodes of backtracking against n!, and the knight's search with and without pruning
    #[command(after_help = EXAMPLES)]
    Pruning,
    /// Preset: the methods of each puzzle, and the instruction sets
    #[command(after_help = EXAMPLES)]
    Methods,
    /// Preset: speed-up from one thread to every core
    #[command(after_help = EXAMPLES)]
    Threads,
    /// Sweep N-Queens; methods: auto, colour, bitboard, tight, brute
    #[command(after_help = EXAMPLES)]
    Queens {
        /// Sides and inclusive ranges of them
        #[arg(value_name = "N", default_value = "8..16", value_delimiter = ',')]
        #[arg(value_parser = values::span, allow_negative_numbers = true)]
        sides: Vec<Span>,
        #[command(flatten)]
        rules: RuleFlags,
        #[command(flatten)]
        axes: Axes,
    },
    /// Sweep knight's tours; methods: auto, search, frontier
    #[command(after_help = EXAMPLES)]
    Knight {
        /// Boards, such as 5x6 or 3x10..20
        #[arg(value_name = "ROWSxCOLS", default_value = "5x5,5x6,6x6", value_delimiter = ',')]
        #[arg(value_parser = axes::boards)]
        boards: Vec<axes::Boards>,
        /// Count the tours from this square [default: from every square]
        #[arg(long, value_name = "ROW,COLUMN", value_parser = values::square)]
        start: Option<Spot>,
        /// Count closed tours
        #[arg(long, conflicts_with = "start")]
        closed: bool,
        #[command(flatten)]
        axes: Axes,
    },
    /// Sweep the paths of graphs; methods: auto, search, frontier
    #[command(after_help = EXAMPLES)]
    Graph {
        /// Edge lists, DIMACS or graph6
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Count cycles
        #[arg(long)]
        closed: bool,
        /// They need not visit every vertex
        #[arg(long)]
        simple: bool,
        #[command(flatten)]
        axes: Axes,
    },
    /// Sweep files of sudokus; methods: bitboard, dlx
    #[command(after_help = EXAMPLES)]
    Sudoku {
        /// Files of puzzles [default: generated ones]
        files: Vec<PathBuf>,
        /// Stop each count at K
        #[arg(long, value_name = "K", allow_negative_numbers = true)]
        limit: Option<u64>,
        #[command(flatten)]
        axes: Axes,
    },
    /// Sweep files of rotating sudokus; methods: bitboard, dlx
    #[command(after_help = EXAMPLES)]
    Rotating {
        /// Files of puzzles [default: generated ones]
        files: Vec<PathBuf>,
        /// The digits inside each moved box make a quarter turn with it
        #[arg(long)]
        spin: bool,
        #[command(flatten)]
        axes: Axes,
    },
    /// Sweep exact cover problems; methods: auto, bitset, dlx, memo
    #[command(after_help = EXAMPLES)]
    Cover {
        /// Problems in Knuth's DLX text format [default: generated ones]
        files: Vec<PathBuf>,
        #[command(flatten)]
        axes: Axes,
    },
    /// Compare the times of two runs, cell by cell
    #[command(after_help = compare::EXAMPLES)]
    Compare(compare::Arguments),
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        if let Subject::Compare(arguments) = &self.subject {
            return arguments.run(self.format);
        }
        // Throughout, so that a signal leaves no child running and no scratch file behind.
        signals::cancelling(|cancel| {
            let scratch = Scratch::new()?;
            let mut sweeps = self.subject.sweeps(&scratch)?;
            let Pace { repeats, warm_up, budget, run_limit } = self.pace;
            let budget = budget.unwrap_or(self.subject.budget());
            let schedule =
                Schedule { repeats, warm_up, budget, run_limit: run_limit.unwrap_or(budget / 10) };
            let mut report = Report::open(self.out.as_deref(), self.force, schedule, &sweeps)?;
            if cfg!(debug_assertions) {
                note("warning: this is a debug build, whose times mislead; build with --release");
            }
            let launcher = Launcher::new(&scratch, cancel)?;
            let result = measure::fill(&mut sweeps, schedule, &launcher, &mut report);
            let saved = report.close(&sweeps, result.is_ok());
            let printed = report.print(&sweeps, self.format);
            match sweep::status(&sweeps) {
                Status::Done => result.and(saved).and(printed).map(|()| Status::Done),
                failed => saved.and_then(|()| failed.despite(result.and(printed))),
            }
        })
    }
}

impl Subject {
    fn budget(&self) -> Duration {
        let is_preset =
            matches!(self, Self::Symmetry | Self::Pruning | Self::Methods | Self::Threads);
        Duration::from_secs(if is_preset { 60 } else { 600 })
    }

    fn sweeps(&self, scratch: &Scratch) -> Result<Vec<Sweep>> {
        let read = |puzzle, files: &[PathBuf]| match (puzzle, files) {
            (Puzzle::Sudoku { .. }, []) => Ok(vec![scratch.sudokus(200)?]),
            (Puzzle::Rotating { .. }, []) => Ok(vec![scratch.rotating(100)?]),
            (_, []) => scratch.langford(),
            _ => files.iter().map(|file| Problem::file(file)).collect(),
        };
        let (puzzle, problems, axes) = match self {
            Self::Compare(_) => return Ok(Vec::new()),
            Self::Symmetry => return presets::symmetry(scratch),
            Self::Pruning => return presets::pruning(),
            Self::Methods => return presets::methods(scratch),
            Self::Threads => return presets::threads(scratch),
            Self::Queens { sides, rules, axes } => {
                let sides = sides.iter().flat_map(|span| span.values.clone());
                (Puzzle::Queens(rules.rules()?), Problem::queens(sides, rules.rules()?)?, axes)
            }
            Self::Knight { boards, start, closed, axes } => {
                let boards = &Vec::from_iter(boards.iter().flat_map(|boards| boards.0.clone()));
                let start = start.map(|spot| puzzle::common_start(spot, boards)).transpose()?;
                let tours =
                    if *closed { Tours::Closed } else { start.map_or(Tours::Open, Tours::From) };
                (Puzzle::Knight(tours), Problem::knight(boards, tours)?, axes)
            }
            Self::Graph { files, closed, simple, axes } => {
                let puzzle = Puzzle::Graph { closed: *closed, simple: *simple };
                (puzzle, read(puzzle, files)?, axes)
            }
            Self::Sudoku { files, limit, axes } => {
                let puzzle = Puzzle::Sudoku { limit: *limit };
                (puzzle, read(puzzle, files)?, axes)
            }
            Self::Rotating { files, spin, axes } => {
                let puzzle = Puzzle::Rotating { spin: *spin };
                (puzzle, read(puzzle, files)?, axes)
            }
            Self::Cover { files, axes } => (Puzzle::Cover, read(Puzzle::Cover, files)?, axes),
        };
        Ok(vec![axes.sweep(puzzle, problems)?])
    }
}
