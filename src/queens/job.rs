//! Queens as the rest of the crate sees every puzzle: a job, three questions and a self-test.

use std::ops::ControlFlow;

use super::{Board, Count, Diagonal, List, Method, Piece, Rules, Turn, reader};
use crate::engine::{About, Definition, Job, Runner};
use crate::input::Input;
use crate::methods::{Methods, Setting};
use crate::published::{QUEENS, UNIQUE_QUEENS};
use crate::record::Record;
use crate::selftest::{Check, compare, sequence};
use crate::{BigUint, Isa, Result, Solutions, Symmetry};

impl Count {
    /// The count as a job, which can be estimated, saved and sharded.
    pub fn job(&self) -> Result<Job> {
        let board = &self.board;
        let n = self.board.side();
        let problem = self.problem()?;
        let (method, symmetry) = (self.chosen_method(), self.chosen_symmetry());
        let mut question = Definition::new(format!("queens {n}"));
        let mut parameters = Record::default().with("puzzle", "queens").with("n", n);
        for (flag, value) in board.rules().flags() {
            question = question.switch(flag, value.is_none()).with(flag, value);
            parameters = parameters.with(flag, value.map_or(true.into(), serde_json::Value::from));
        }
        let label = question.text.clone();
        let mut definition = question
            .switch("unique", self.unique)
            .with("method", Some(method))
            .with("symmetry", Some(symmetry))
            .with("split-depth", self.split_depth.filter(|_| method.heeds(Setting::SplitDepth)));
        if !board.is_plain() {
            let some = |number: usize| (number > 0).then_some(number);
            definition = definition.with_input(parameter_file(board));
            parameters = parameters
                .with_optional("placed", some(board.placed().len()))
                .with_optional("blocked", some(board.blocked().len()))
                .with_optional("blocked_diagonals", some(board.blocked_diagonals().len()));
        }
        let parameters = if self.unique { parameters.with("unique", true) } else { parameters };
        let settings = Record::default()
            .with("method", method.name())
            .with("symmetry", symmetry.name())
            .with_optional("isa", self.chosen_isa().map(Isa::name));
        let about = About::new(label, parameters, settings);
        let isa = self.chosen_isa().unwrap_or(Isa::Portable);
        Ok(Job::new(definition, about, isa, problem).knowing(self.known()))
    }
}

/// The constraints, in the same words however they were given.
fn parameter_file(board: &Board) -> String {
    let pair = |(a, b): (u32, u32)| format!("[{a},{b}]");
    let diagonals = board.blocked_diagonals().map(|diagonal| match diagonal {
        Diagonal::Rising(number) => format!("[{number},1]"),
        Diagonal::Falling(number) => format!("[{number},0]"),
    });
    let lists = [
        Vec::from_iter(board.placed().map(pair)),
        board.blocked().map(|(row, column)| pair((row + 1, column + 1))).collect(),
        diagonals.collect(),
    ];
    let [init, blocks, diags] = lists.map(|list| list.join(","));
    format!("n = {}\ninit = [{init}]\nblocks = [{blocks}]\ndiags = [{diags}]", board.side())
}

/// The job that a definition of [`Count::job`] describes.
pub(crate) fn read_job(definition: &Definition) -> Option<Result<Job>> {
    let board = match definition.input() {
        Some(text) => reader::read(Input::of_text(text), None).ok()?.0,
        None => Board::new(definition.argument(0)?),
    };
    let pieces = [("piece", Piece::Superqueen), ("toroidal", Piece::Toroidal)];
    let piece = pieces.into_iter().find(|(flag, _)| definition.has(flag)).map(|(_, piece)| piece);
    let rules = Rules {
        piece: piece.unwrap_or_default(),
        invariant: definition.word("invariant").and_then(Turn::named),
    };
    let count = Count::new(board.under(rules))
        .isa(definition.isa)
        .resuming(&definition.plan)
        .unique(definition.has("unique"))
        .method(Method::named(definition.word("method")?)?)
        .symmetry(Symmetry::named(definition.word("symmetry")?)?);
    Some(definition.value("split-depth").into_iter().fold(count, Count::split_depth).job())
}

/// A solution is the column of each row's queen.
impl Solutions for Board {
    type Solution = [u32];

    fn count(&self, runner: &Runner) -> Result<BigUint> {
        Ok(Count::new(self.clone()).run(runner)?.answer.into())
    }

    fn list(&self, runner: &Runner, visit: impl FnMut(&[u32]) -> ControlFlow<()>) -> Result<u64> {
        List::new(self.clone()).for_each(runner, visit)
    }

    fn solve(&self, runner: &Runner) -> Result<Option<Vec<u32>>> {
        super::solve(self, runner)
    }
}

pub(crate) fn checks() -> Vec<Check> {
    let mut checks = Check::each("queens", |method, symmetry, isa, runner| {
        let largest = match method {
            Method::Colour if symmetry == Symmetry::Full => 16,
            Method::Colour => 14,
            Method::Bitboard => 13,
            _ => 9,
        };
        compare(sequence(&QUEENS[..=largest]), |n| {
            Ok(Count::new(n)
                .method(method)
                .symmetry(symmetry)
                .isa(isa)
                .run_unchecked(runner)?
                .answer)
        })
    });
    checks.push(Check::new("queens unique", |runner| {
        compare(sequence(&UNIQUE_QUEENS), |n| {
            Ok(Count::new(n).unique(true).run_unchecked(runner)?.answer)
        })
    }));
    checks
}
