//! Queens as the rest of the crate sees every puzzle: a job, its questions and a self-test.

use std::ops::ControlFlow;

use super::brute::Permutations;
use super::count::Counter;
use super::solving::{Images, Solving};
use super::squares::{self, EachSquare};
use super::{Board, Count, Diagonal, List, Method, Piece, Rules, Turn, colour, reader};
use crate::engine::{
    About, Context, Definition, Job, Outcome, Problem, Runner, Sampler, Shape, TreeSearch,
};
use crate::error::refuse;
use crate::input::Input;
use crate::methods::{Methods, Setting};
use crate::published::{QUEENS, UNIQUE_QUEENS};
use crate::record::Record;
use crate::selftest::{Check, compare, sequence};
use crate::{BigUint, Error, Isa, Result, Solutions, Symmetry};

impl Count {
    /// The count as a job, which can be estimated, saved and sharded.
    pub fn job(&self) -> Result<Job> {
        Ok(self.job_of(self.problem()?, false).knowing(self.known()))
    }

    /// The solutions that have a queen on each square, row by row. The side is from 1 to 128, and the count not
    /// [unique](Count::unique).
    ///
    /// ```
    /// use everyway::engine::Runner;
    /// use everyway::queens::Count;
    ///
    /// let table = Count::new(8).each_square(&Runner::new())?.answer;
    /// assert_eq!(table[..8], [4, 8, 16, 18, 18, 16, 8, 4]);
    /// # Ok::<(), everyway::Error>(())
    /// ```
    pub fn each_square(&self, runner: &Runner) -> Result<Outcome<Vec<u128>>> {
        let narrow = |count: BigUint| u128::try_from(count).map_err(|_| Error::Overflow);
        self.each_square_job()?
            .run(runner)?
            .try_map(|table| table.into_iter().map(narrow).collect())
    }

    /// The same as a job.
    pub fn each_square_job(&self) -> Result<Job> {
        let n = self.board.side();
        if self.unique {
            refuse!(
                "a class of solutions has no squares of its own; leave out --unique or --each-square"
            );
        } else if !(1..=squares::MAX_N).contains(&n) {
            refuse!(
                "--each-square takes n from 1 to {}, not {n}; choose another side",
                squares::MAX_N
            );
        }
        match self.counter(true)? {
            Counter::Colour(split) => self.table_job(colour::Tables(split)),
            Counter::Bitboard(search) => self.tree_table_job(search.into_tree()),
            Counter::Tight(search) => self.tree_table_job(search.into_tree()),
            Counter::Orbits(search) => self.tree_table_job(search.into_tree()),
            Counter::Brute(brute) => self.tree_table_job(Permutations(brute)),
        }
    }

    fn tree_table_job(&self, tree: impl Solving<Node: Send> + Send + 'static) -> Result<Job> {
        let tables = squares::Tables { tree, n: self.board.side() as usize };
        let name = format!("queens-squares-{}", self.chosen_method());
        self.table_job(TreeSearch::split(&name, tables, self.split_depth, &Context::default())?)
    }

    fn table_job(&self, tables: impl Problem<Tally = Vec<u128>> + Send + 'static) -> Result<Job> {
        self.require_plan(&tables.plan().to_string())?;
        let (board, n) = (&self.board, self.board.side());
        let symmetry = if board.rules().obstacle(n).is_some() {
            Symmetry::None
        } else {
            self.chosen_symmetry()
        };
        let problem = EachSquare {
            tables,
            n: n as usize,
            images: Images::new(board, symmetry),
            known: self.known(),
        };
        Ok(self.job_of(problem, true))
    }

    fn job_of(&self, problem: impl Problem + Send + 'static, is_table: bool) -> Job {
        let board = &self.board;
        let n = self.board.side();
        let (method, symmetry) = (self.chosen_method(), self.chosen_symmetry());
        let mut question = Definition::new(format!("queens {n}"));
        let mut parameters = Record::default().with("puzzle", "queens").with("n", n);
        for (flag, value) in board.rules().flags() {
            question = question.switch(flag, value.is_none()).with(flag, value);
            parameters = parameters.with(flag, value.map_or(true.into(), serde_json::Value::from));
        }
        let question = question.switch("each-square", is_table);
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
        let shape = if is_table { Shape::Table("square", n as usize) } else { Shape::Count };
        let about = About { shape, ..About::new(label, parameters, settings) };
        let isa = self.chosen_isa().unwrap_or(Isa::Portable);
        Job::new(definition, about, isa, problem)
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
    let count = definition.value("split-depth").into_iter().fold(count, Count::split_depth);
    Some(if definition.has("each-square") { count.each_square_job() } else { count.job() })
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

    fn sampler(&self, runner: &Runner) -> Result<Sampler<'_, Vec<u32>>> {
        Count::new(self.clone()).sampler(runner)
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
