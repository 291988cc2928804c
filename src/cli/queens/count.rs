//! `everyway queens count`.

use clap::{Args, Command, FromArgMatches, ValueEnum};

use super::board::{self, BoardArguments};
use crate::Result;
use crate::cli::driver::{Counter, Question};
use crate::cli::flags::{CountFlags, IsaFlag, SearchFlags};
use crate::cli::record::Record;
use crate::cli::signals::Signals;
use crate::cli::status::{Status, note};
use crate::engine::Problem;
use crate::queens::{Board, Count, Method};
use crate::simd::Isa;

/// The count that the words of a checkpoint's command ask for, if they ask for one.
///
/// The lines of `text` after that command hold the board's constraints.
pub fn rebuild(words: &[&str], text: &str) -> Option<Result<(Question, impl Problem + use<>)>> {
    let matches = CountArguments::augment_args(Command::new("queens")).try_get_matches_from(words);
    let arguments = CountArguments::from_arg_matches(&matches.ok()?).ok()?;
    let board = match text.split_once('\n') {
        Some((_, saved)) => board::restored(saved).ok()?,
        None if arguments.board.has_file() => return None,
        None => arguments.board.board().ok()?,
    };
    let count = arguments.count(&board, Isa::best());
    Some(count.problem().map(|problem| (arguments.question(&board, &count), problem)))
}

#[derive(Args)]
pub struct CountArguments {
    /// Count solutions that differ by a rotation or a reflection as one; on a constrained board, by
    /// one that keeps the constraints
    #[arg(long)]
    unique: bool,
    /// How to count; the answer never depends on it. auto is the fastest for the board
    #[arg(long, value_enum, default_value_t, help_heading = "Method")]
    method: MethodName,
    #[command(flatten)]
    board: BoardArguments,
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
        let range = self.board.range().filter(|_| !self.board.has_file());
        let last = match &range {
            Some(range) => self.board.constrain(Board::new(*range.end()))?,
            None => self.board.board()?,
        };
        let largest = self.count(&last, isa);
        if range.is_some() {
            self.flags.allow_several("a range")?;
            // Every limit is an upper one, so the largest board speaks for the range.
            largest.problem()?;
        }
        if self.search.split_depth.is_some() && !splits(largest.chosen_method()) {
            let method = largest.chosen_method();
            note(format_args!(
                "note: --split-depth is for --method bitboard or tight; {method} ignores it"
            ));
        }
        if self.unique && !last.is_plain() && range.is_none() {
            let kept = last.kept_symmetries().len();
            note(format_args!(
                "note: --unique uses the {kept} of 8 symmetries that keep the constraints"
            ));
        }
        for n in range.map_or(0..0, |range| *range.start()..*range.end()) {
            let board = self.board.constrain(Board::new(n))?;
            let count = self.count(&board, isa);
            counter.count(self.question(&board, &count), || count.problem())?;
        }
        counter.count(self.question(&last, &largest), || largest.problem())?;
        Ok(Status::Done)
    }

    fn count(&self, board: &Board, isa: Isa) -> Count {
        let count = Count::new(board.clone())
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
    fn definition(&self, board: &Board, count: &Count) -> String {
        let n = board.side();
        let (method, symmetry) = (count.chosen_method(), count.chosen_symmetry());
        let unique = if self.unique { " --unique" } else { "" };
        let command = format!("queens {n}{unique} --method {method} --symmetry {symmetry}");
        let command = match self.search.split_depth {
            Some(rows) if splits(method) => format!("{command} --split-depth {rows}"),
            _ => command,
        };
        if board.is_plain() { command } else { format!("{command}\n{}", board::saved(board)) }
    }

    fn question(&self, board: &Board, count: &Count) -> Question {
        let n = board.side();
        let some = |number: usize| (number > 0).then_some(number);
        let mut parameters = Record::default().with("puzzle", "queens").with("n", n);
        if !board.is_plain() {
            parameters = parameters
                .with_optional("placed", some(board.placed().len()))
                .with_optional("blocked", some(board.blocked().len()))
                .with_optional("blocked_diagonals", some(board.blocked_diagonals().len()));
        }
        Question {
            label: format!("queens {n}"),
            definition: self.definition(board, count),
            parameters: if self.unique { parameters.with("unique", true) } else { parameters },
            settings: Record::default()
                .with("method", count.chosen_method().name())
                .with("symmetry", count.chosen_symmetry().name())
                .with_optional("isa", count.chosen_isa().map(Isa::name)),
            text_prefix: if self.board.range().is_some() {
                format!("{n}\t")
            } else {
                String::new()
            },
            table_columns: None,
        }
    }
}

/// Whether the method is a tree search, which `--split-depth` cuts.
fn splits(method: Method) -> bool {
    matches!(method, Method::Bitboard | Method::Tight)
}

/// The values of `--method`. It is a type of its own so that the library's API owes nothing to clap.
#[derive(Clone, Copy, Default, ValueEnum)]
enum MethodName {
    #[default]
    Auto,
    #[value(alias = "color")]
    Colour,
    Bitboard,
    Tight,
    Brute,
}

impl From<MethodName> for Method {
    fn from(name: MethodName) -> Self {
        match name {
            MethodName::Auto => Self::Auto,
            MethodName::Colour => Self::Colour,
            MethodName::Bitboard => Self::Bitboard,
            MethodName::Tight => Self::Tight,
            MethodName::Brute => Self::Brute,
        }
    }
}
