//! The flags that several commands share.
//!
//! No group of flags has a doc comment, since clap would show it as the summary of the command.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, Args};

use super::bar::ShowProgress;
use super::record::Format;
use super::status::note;
use super::values;
use crate::engine::{Runner, Shards, fresh_seed};
use crate::graph::{Method, Purpose, Settings};
use crate::methods::Methods;
use crate::render::format::ENCODERS;
use crate::simd::Isa;
use crate::{Result, Symmetry};

// For every command that runs on the engine.
#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunFlags {
    /// Threads to use [default: the cores this process may use]
    #[arg(short = 'j', long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true)]
    pub threads: Option<usize>,
    /// Stop with status 3 after this long in all, such as 90s or 1h30m
    #[arg(long, value_name = "TIME", value_parser = values::duration, allow_hyphen_values = true)]
    time_limit: Option<Duration>,
    /// Keep the method's tables within this, such as 8G; status 3 if one thread needs more
    #[arg(long, value_name = "SIZE", value_parser = values::size, allow_hyphen_values = true)]
    memory: Option<u64>,
    /// Show progress on standard error; auto: on a terminal, after the first second
    #[arg(long, value_name = "WHEN", value_enum, default_value_t)]
    pub progress: ShowProgress,
}

impl RunFlags {
    /// A runner with these settings, whose time limit starts now.
    pub fn runner(&self) -> Runner {
        let mut runner = Runner::new();
        if let Some(threads) = self.threads {
            runner = runner.threads(threads);
        }
        if let Some(limit) = self.time_limit {
            runner = runner.time_limit(limit);
        }
        if let Some(bytes) = self.memory {
            super::heap::suit(bytes);
            runner = runner.memory_limit(bytes);
        }
        runner
    }
}

/// The `--time-limit` of a parsed command line, which covers the whole command.
pub fn time_limit(matches: &ArgMatches) -> Option<Duration> {
    match matches.subcommand() {
        Some((_, inner)) => time_limit(inner),
        None => matches.try_get_one("time_limit").ok()?.copied(),
    }
}

/// Defines an enum of subcommands, whose `run` is that of the one that was chosen. After `with` comes a
/// further argument for it.
macro_rules! subcommands {
    ($(#[$($outer:tt)*])* $visibility:vis enum $name:ident {
        $($(#[$($inner:tt)*])* $variant:ident($arguments:ty) $(with $more:expr)?,)*
    }) => {
        #[derive(clap::Subcommand)]
        #[command(defer = true)]
        $(#[$($outer)*])*
        $visibility enum $name {
            $($(#[$($inner)*])* $variant($arguments),)*
        }

        impl $name {
            pub fn run(&self) -> $crate::Result<$crate::cli::status::Status> {
                match self {
                    $(Self::$variant(arguments) => arguments.run($($more)?),)*
                }
            }
        }
    };
}
pub(crate) use subcommands;

/// Puts `count` after the name of a puzzle that is followed by no verb.
pub fn with_default_verb(command: &clap::Command, mut words: Vec<OsString>) -> Vec<OsString> {
    let Some(puzzle) = words.get(1).and_then(|word| command.find_subcommand(word)) else {
        return words;
    };
    let is_verb = |word: &OsString| puzzle.find_subcommand(word).is_some();
    let next = words.get(2).map(|word| word.to_string_lossy()).unwrap_or_default();
    let has_verb = match &*next {
        "help" | "-h" | "--help" => true,
        // Flags before a verb are a mistake, which clap explains best if the words stay as they are.
        flag if flag.starts_with('-') => words[2..].iter().any(is_verb),
        _ => words.get(2).is_some_and(is_verb),
    };
    if !has_verb && puzzle.find_subcommand("count").is_some() {
        words.insert(2, "count".into());
    }
    words
}

// For every command that prints records.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct FormatFlag {
    /// How to print the answer
    #[arg(long, default_value = "text", value_parser = formats(&[], None), ignore_case = true)]
    pub format: Format,
}

/// Reads `--format`: text, which may have another name too, the formats of records, or one of `more`.
pub fn formats(
    more: &[Format],
    alias: Option<&'static str>,
) -> impl TypedValueParser<Value = Format> + use<> {
    let all = [&[Format::Text], &ENCODERS.map(Format::Records)[..], more].concat();
    one_of(
        all.into_iter()
            .map(|format| {
                let (name, help) = format.words();
                let alias = alias.filter(|_| matches!(format, Format::Text));
                (PossibleValue::new(name).help(help).aliases(alias), format)
            })
            .collect(),
    )
}

/// Lets the `--format` of a count that has a varying side be `bfile` too.
pub fn with_bfile(format: clap::Arg) -> clap::Arg {
    format.value_parser(formats(&[Format::Bfile], None))
}

/// The same for a count that may also be a table of a board, which `svg` draws.
pub fn with_bfile_and_svg(format: clap::Arg) -> clap::Arg {
    format.value_parser(formats(&[Format::Bfile, Format::Svg], None))
}

/// Reads one of the names in a table of methods.
pub fn named<M: Methods>() -> impl TypedValueParser<Value = M> {
    let value = |names: &'static [&str]| PossibleValue::new(names[0]).aliases(&names[1..]);
    one_of(M::TABLE.iter().map(|row| (value(row.names), row.method)).collect())
}

fn one_of<T: Copy + Send + Sync + 'static>(
    values: Vec<(PossibleValue, T)>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().map(|value| value.0.clone())).map(move |name| {
        values.iter().find(|value| value.0.matches(&name, true)).expect("clap knows the name").1
    })
}

// For every `count`.
#[derive(Args)]
pub struct CountFlags {
    #[command(flatten)]
    pub output: FormatFlag,
    /// Report the work done: on standard error, and as fields in JSON and CSV
    #[arg(long, help_heading = "Output")]
    pub stats: bool,
    /// Do not count: sample for some seconds, and estimate the count, its core time and its memory
    #[arg(long, help_heading = "Long runs", conflicts_with_all = ["checkpoint", "shard", "except"])]
    pub estimate: bool,
    /// Estimate from K samples, however long they take; four times as many halve the intervals
    #[arg(
        long,
        value_name = "K",
        help_heading = "Long runs",
        requires = "estimate",
        allow_negative_numbers = true
    )]
    pub samples: Option<u64>,
    /// Save to this file as the count goes, or a range to this directory; the same command resumes
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    pub checkpoint: Option<PathBuf>,
    /// Count only part I of N, or several as in 3,7-9/60, and print the sum; `everyway merge` adds up their checkpoints
    #[arg(long, value_name = "I/N", help_heading = "Long runs", allow_hyphen_values = true)]
    pub shard: Option<Shards>,
    /// Leave out the pieces that these checkpoints or directories hold, and print the sum of the others
    #[arg(long, value_name = "PATH", num_args = 1.., help_heading = "Long runs")]
    pub except: Vec<PathBuf>,
    /// Compute the same pieces by other choices, for `everyway verify --against`
    #[arg(long, help_heading = "Long runs", requires = "checkpoint")]
    pub second_route: bool,
    #[command(flatten)]
    pub run: RunFlags,
}

impl CountFlags {
    /// Whether pieces are saved or shared out.
    pub fn is_saving(&self) -> bool {
        self.checkpoint.is_some() || self.shard.is_some() || !self.except.is_empty()
    }

    /// What the count's job is made for.
    pub fn purpose(&self) -> Purpose {
        match self.estimate {
            true => Purpose::Plan,
            false if self.is_saving() => Purpose::Save,
            false => Purpose::Count,
        }
    }
}

// For every `sample`.
#[derive(Args)]
pub struct SampleFlags {
    /// Draw this many; the same solution may come twice
    #[arg(long, value_name = "K", default_value_t = 1, allow_negative_numbers = true)]
    #[arg(help_heading = "Output")]
    pub count: u64,
    /// Draw from this seed, which gives the same solutions on any number of threads [default: a fresh one]
    #[arg(long, value_name = "S", allow_negative_numbers = true, help_heading = "Output")]
    seed: Option<u64>,
}

impl SampleFlags {
    /// A fresh one is told, so that the sample can be drawn again.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| {
            let seed = fresh_seed();
            note(format_args!("note: --seed {seed} draws the same again"));
            seed
        })
    }
}

// For every tree search.
#[derive(Args)]
#[command(next_help_heading = "Method")]
pub struct SearchFlags {
    /// Symmetries that save work: all, one reflection or none
    #[arg(long, default_value_t, value_parser = named::<Symmetry>())]
    pub symmetry: Symmetry,
    /// Rows or moves that a tree search expands into units of work [default: automatic]
    #[arg(long, value_name = "K", value_parser = values::number, allow_negative_numbers = true)]
    pub split_depth: Option<u32>,
}

// How to count paths, of a graph or of the knight.
#[derive(Args)]
#[command(next_help_heading = "Method")]
pub struct PathMethodFlags {
    /// How to count; the answer never depends on it. auto is the fastest for the problem
    #[arg(long, default_value_t, value_parser = named::<Method>())]
    method: Method,
    /// Search without leaving hopeless paths early, for comparison
    #[arg(long)]
    no_prune: bool,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    pub isa: IsaFlag,
}

impl PathMethodFlags {
    pub fn settings(&self, count_work: bool) -> Result<Settings> {
        let SearchFlags { symmetry, split_depth } = self.search;
        Ok(Settings::new(
            self.method,
            self.isa.require()?,
            (symmetry, !self.no_prune, split_depth, count_work),
        ))
    }

    /// Notes what a user may not expect of the sweep.
    pub fn tell_of_sweep(&self, is_estimate: bool) {
        if self.no_prune || self.search.split_depth.is_some() {
            note(
                "note: --no-prune and --split-depth are for --method search; frontier ignores them",
            );
        }
        if is_estimate {
            note(
                "note: the time and the memory are those of the frontier sweep, by a model; the count is from a sample",
            );
        }
    }
}

// Which paths count as one.
#[derive(Args)]
pub struct ClassFlags {
    /// Count a path and its reverse as one
    #[arg(long)]
    pub undirected: bool,
    /// Count as one the paths that a rotation or reflection of the board takes to one another
    #[arg(long)]
    pub unique: bool,
}

// For every method with vector code.
#[derive(Args)]
#[command(next_help_heading = "Method")]
pub struct IsaFlag {
    /// Instruction set for vector code
    #[arg(long, default_value = "auto", value_parser = isa_parser())]
    isa: Isa,
}

impl IsaFlag {
    /// The instruction set to use, unless the CPU lacks it.
    pub fn require(&self) -> Result<Isa> {
        self.isa.require()
    }
}

fn isa_parser() -> impl TypedValueParser<Value = Isa> {
    let all = [("auto", Isa::best())].into_iter().chain(Isa::ALL.map(|isa| (isa.name(), isa)));
    one_of(all.map(|(name, isa)| (name.into(), isa)).collect())
}
