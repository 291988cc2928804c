//! `everyway queens count`.

use clap::{Args, Command, FromArgMatches, ValueEnum};

use crate::Result;
use crate::cli::driver::{Counter, Question};
use crate::cli::flags::{CountFlags, IsaFlag, SearchFlags};
use crate::cli::record::Record;
use crate::cli::signals::Signals;
use crate::cli::status::{Status, note};
use crate::cli::values::{self, Span};
use crate::engine::Problem;
use crate::queens::{Count, Method};
use crate::simd::Isa;

/// The count that the words of a checkpoint's command ask for, if they ask for one.
pub fn rebuild(words: &[&str]) -> Option<Result<(Question, impl Problem + use<>)>> {
    let matches = CountArguments::augment_args(Command::new("queens")).try_get_matches_from(words);
    let arguments = CountArguments::from_arg_matches(&matches.ok()?).ok()?;
    let n = *arguments.n.values.end();
    let count = arguments.count(n, Isa::best());
    Some(count.problem().map(|problem| (arguments.question(n, &count), problem)))
}

#[derive(Args)]
pub struct CountArguments {
    /// The side of the board, 0 to 32, or an inclusive range such as 4..18
    #[arg(value_parser = values::span, allow_negative_numbers = true)]
    n: Span,
    /// Count solutions that differ by a rotation or a reflection as one
    #[arg(long)]
    unique: bool,
    /// How to count; the answer never depends on it. auto is the fastest for the board
    #[arg(long, value_enum, default_value_t, help_heading = "Method")]
    method: MethodName,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    isa: IsaFlag,
    #[command(flatten)]
    flags: CountFlags,
}

impl CountArguments {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let mut counter = Counter::new(&self.flags, signals);
        let isa = self.isa.require()?;
        let largest = self.count(*self.n.values.end(), isa);
        if self.n.is_range {
            self.flags.allow_several("a range")?;
            // Every limit is an upper one, so the largest board speaks for the range.
            largest.problem()?;
        }
        if self.search.split_depth.is_some() && largest.chosen_method() != Method::Bitboard {
            let method = largest.chosen_method();
            note(format_args!("note: --split-depth is for --method bitboard; {method} ignores it"));
        }
        for n in self.n.values.clone() {
            let count = self.count(n, isa);
            counter.count(self.question(n, &count), || count.problem())?;
        }
        Ok(Status::Done)
    }

    fn count(&self, n: u32, isa: Isa) -> Count {
        let count = Count::new(n)
            .method(self.method.into())
            .symmetry(self.search.symmetry.into())
            .isa(isa)
            .unique(self.unique)
            .stats(self.flags.stats);
        match self.search.split_depth {
            Some(rows) => count.split_depth(rows),
            None => count,
        }
    }

    /// The command for this count, with what shapes its plan and nothing else.
    fn definition(&self, n: u32, count: &Count) -> String {
        let (method, symmetry) = (count.chosen_method(), count.chosen_symmetry());
        let unique = if self.unique { " --unique" } else { "" };
        let command = format!("queens {n}{unique} --method {method} --symmetry {symmetry}");
        match self.search.split_depth {
            Some(rows) if method == Method::Bitboard => format!("{command} --split-depth {rows}"),
            _ => command,
        }
    }

    fn question(&self, n: u32, count: &Count) -> Question {
        let parameters = Record::default().with("puzzle", "queens").with("n", n);
        Question {
            label: format!("queens {n}"),
            definition: self.definition(n, count),
            parameters: if self.unique { parameters.with("unique", true) } else { parameters },
            settings: Record::default()
                .with("method", count.chosen_method().name())
                .with("symmetry", count.chosen_symmetry().name())
                .with_optional("isa", count.chosen_isa().map(Isa::name)),
            text_prefix: if self.n.is_range { format!("{n}\t") } else { String::new() },
            table_columns: None,
        }
    }
}

/// The values of `--method`. It is a type of its own so that the library's API owes nothing to clap.
#[derive(Clone, Copy, Default, ValueEnum)]
enum MethodName {
    #[default]
    Auto,
    #[value(alias = "color")]
    Colour,
    Bitboard,
    Brute,
}

impl From<MethodName> for Method {
    fn from(name: MethodName) -> Self {
        match name {
            MethodName::Auto => Self::Auto,
            MethodName::Colour => Self::Colour,
            MethodName::Bitboard => Self::Bitboard,
            MethodName::Brute => Self::Brute,
        }
    }
}
