//! The choice of a method, and the count of solutions up to symmetry.

use std::sync::OnceLock;

use super::bitboard::Bitboard;
use super::board::Motion;
use super::brute::Brute;
use super::colour::{self, ColourSplit};
use super::symmetric;
use super::tight::{Remainder, Tight};
use super::{Board, Piece, Turn};
use crate::engine::{Combination, Outcome, Part, Runner, Tree};
use crate::methods::methods;
use crate::published::{self, Known};
use crate::simd::Isa;
use crate::{Error, Result, Symmetry};

/// The smallest board on which the colour split may repay its setting up. On a plain one it needs a row more.
const COLOUR_FROM: u32 = 11;

/// The colour split's time on that board, in nodes of the tight search, and its factor a row.
const COLOUR_NODES: f64 = 2000.0;
const COLOUR_GROWTH: f64 = 4.5;

/// The largest board that a method other than brute force counts before threads could start.
const TINY_UP_TO: u32 = 11;

/// A way to count. The answer never depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The fastest for the board.
    #[default]
    Auto,
    /// The colour split, which counts solutions without visiting each.
    Colour,
    /// Backtracking row by row.
    Bitboard,
    /// Backtracking on the row or column with the fewest open squares: for constrained boards.
    Tight,
    /// Every permutation, checked: the oracle for small boards.
    Brute,
}

methods!(Method {
    Auto ["auto"] heeds [Symmetry, Isa, SplitDepth, Stats],
    Colour ["colour", "color"] heeds [Symmetry, Isa],
    Bitboard ["bitboard"] heeds [Symmetry, SplitDepth, Stats],
    Tight ["tight"] heeds [SplitDepth, Stats],
    Brute ["brute"] heeds [],
});

/// The number of solutions on an `n` by `n` board, by the fastest method on every core.
///
/// ```
/// assert_eq!(everyway::queens::count(8)?, 92);
/// # Ok::<(), everyway::Error>(())
/// ```
pub fn count(n: u32) -> Result<u128> {
    Ok(Count::new(n).run(&Runner::new())?.answer)
}

/// A count with its settings.
///
/// ```
/// use everyway::engine::Runner;
/// use everyway::queens::{Count, Method};
///
/// let count = Count::new(12).unique(true).method(Method::Bitboard);
/// assert_eq!(count.run(&Runner::new().threads(2))?.answer, 1787);
/// # Ok::<(), everyway::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Count {
    pub(super) board: Board,
    method: Method,
    /// What [`Method::Auto`] means for the board, once that has been asked.
    fastest: OnceLock<Method>,
    symmetry: Symmetry,
    isa: Option<Isa>,
    pub(super) unique: bool,
    pub(super) split_depth: Option<u32>,
    stats: bool,
    plan: String,
}

impl Count {
    /// All solutions of a [`Board`], or of the plain board of a side. The empty board has one.
    ///
    /// ```
    /// use everyway::engine::Runner;
    /// use everyway::queens::{Board, Count};
    ///
    /// let board = Board::new(8).place(3, 3)?.place(4, 1)?;
    /// assert_eq!(Count::new(board).run(&Runner::new())?.answer, 2);
    /// # Ok::<(), everyway::Error>(())
    /// ```
    pub fn new(board: impl Into<Board>) -> Self {
        let (board, method, symmetry) = (board.into(), Method::Auto, Symmetry::Full);
        Self {
            board,
            method,
            fastest: OnceLock::new(),
            symmetry,
            isa: None,
            unique: false,
            split_depth: None,
            stats: false,
            plan: String::new(),
        }
    }

    /// Counts by this method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Saves work by these symmetries, as far as the constraints keep them. Brute force and the
    /// tight search use none.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Runs the colour split on this instruction set instead of the best. The CPU must have it.
    pub fn isa(self, isa: Isa) -> Self {
        Self { isa: Some(isa), ..self }
    }

    /// Counts solutions that differ by a rotation or a reflection as one. On a constrained board,
    /// only those rotations and reflections count that keep the constraints.
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Makes one unit of the bitboard or tight search from each placement of this many queens.
    pub fn split_depth(self, rows: u32) -> Self {
        Self { split_depth: Some(rows), ..self }
    }

    /// Has the colour split cut its work as this [`Plan`](crate::engine::Plan) does, such as
    /// `colour-tiles-full.v1`, to go on with a run that has it, under [`Method::Auto`] too. Any other plan changes nothing.
    pub fn plan(self, plan: impl ToString) -> Self {
        Self { plan: plan.to_string(), ..self }
    }

    /// Measures the bitboard or tight search in [`Outcome::work`], which slows it somewhat.
    pub fn stats(self, stats: bool) -> Self {
        Self { stats, ..self }
    }

    /// Counts. A board that is too large for the method is refused before any work. An answer that
    /// contradicts a published value is withheld, as [`Error::Inconsistent`].
    pub fn run(&self, runner: &Runner) -> Result<Outcome<u128>> {
        let outcome = self.run_unchecked(runner)?;
        self.known().check(&outcome.answer.into()).map_err(Error::Inconsistent)?;
        Ok(outcome)
    }

    pub(super) fn run_unchecked(&self, runner: &Runner) -> Result<Outcome<u128>> {
        runner.run(&self.problem()?)?.try_map(|answer| Ok(answer[0]))
    }

    /// What is published about the answer.
    pub(super) fn known(&self) -> Known {
        let (n, rules) = (self.board.side(), self.board.rules());
        let sequence: &[u128] = match (rules.piece, rules.invariant, self.unique) {
            _ if !self.board.is_plain() => &[],
            (Piece::Queen, None, unique) => return Known::queens(n, unique),
            (Piece::Queen, Some(Turn::Half), false) => &published::HALF_TURN,
            (Piece::Queen, Some(Turn::Quarter), false) => &published::QUARTER_TURN,
            (Piece::Toroidal, None, false) => &published::TOROIDAL,
            (Piece::Superqueen, None, false) => &published::SUPERQUEENS,
            (Piece::Superqueen, None, true) => &published::UNIQUE_SUPERQUEENS,
            _ => &[],
        };
        Known { count: sequence.get(n as usize).copied(), ..Known::default() }
    }

    /// The method that will run, which is never [`Method::Auto`].
    pub(crate) fn chosen_method(&self) -> Method {
        match self.method {
            // A run that the colour split began goes on by it.
            Method::Auto
                if self.plan.contains("colour-")
                    && self.board.rules().are_usual()
                    && self.board.side() <= colour::MAX_N =>
            {
                Method::Colour
            }
            Method::Auto => *self.fastest.get_or_init(|| fastest(&self.board)),
            method => method,
        }
    }

    /// The symmetries that the method will use.
    pub(crate) fn chosen_symmetry(&self) -> Symmetry {
        match self.chosen_method() {
            Method::Brute | Method::Tight => Symmetry::None,
            _ if self.board.rules().invariant.is_some() && self.symmetry == Symmetry::Full => {
                self.board.usable_symmetry(Symmetry::Mirror)
            }
            _ if self.board.is_plain() || self.board.side() > colour::MAX_N => self.symmetry,
            Method::Colour => ColourSplit::with_allowed(&self.masks(), self.symmetry, Isa::best())
                .map_or(self.symmetry, |split| split.symmetry()),
            _ => self.board.usable_symmetry(self.symmetry),
        }
    }

    /// The allowed squares of each row. The side must be at most 32.
    fn masks(&self) -> Vec<u32> {
        (0..self.board.side()).map(|row| self.board.allowed(row) as u32).collect()
    }

    /// The instruction set that the method will use, if it uses vectors.
    pub(crate) fn chosen_isa(&self) -> Option<Isa> {
        (self.chosen_method() == Method::Colour).then(|| self.isa.unwrap_or_else(Isa::best))
    }

    /// The whole count as one problem for the engine.
    pub(crate) fn problem(&self) -> Result<Combination> {
        let total = self.total()?;
        let (board, n) = (&self.board, self.board.side());
        let has_classes = self.unique && n > 1 && board.rules().obstacle(n).is_none();
        let kept = if has_classes { board.kept_symmetries() } else { Vec::new() };
        let problem = if kept.contains(&Motion::HALF_TURN) {
            // Burnside's lemma: the classes number the mean, over the kept symmetries, of the
            // solutions that each fixes. For n > 1 no reflection fixes any, and the two quarter
            // turns fix the same ones.
            let mut parts = match board.rules().invariant {
                // The half turn fixes all of these.
                Some(_) => vec![total.share_of_time(1.0).times(2)],
                None => {
                    let half_turn = Part::new(symmetric::plan(board, Turn::Half, true)?);
                    vec![total.share_of_time(0.98), half_turn.share_of_time(0.02)]
                }
            };
            if kept.contains(&Motion::QUARTER_TURN) {
                let quarter_turn = Part::new(symmetric::plan(board, Turn::Quarter, true)?);
                parts.push(quarter_turn.share_of_time(0.0).times(2));
            }
            Combination::new(parts, kept.len() as u128)
        } else {
            Combination::new(vec![total], kept.len().max(1) as u128)
        };
        Ok(problem.tiny(n <= TINY_UP_TO && self.method != Method::Brute))
    }

    fn total(&self) -> Result<Part> {
        let Self { ref board, split_depth, stats, .. } = *self;
        // The plan follows from the settings that a job's definition states.
        let (n, symmetry) = (board.side(), self.chosen_symmetry());
        let isa = self.isa.map_or_else(|| Ok(Isa::best()), Isa::require)?;
        let (rules, method) = (board.rules(), self.chosen_method());
        if !rules.are_usual() && method != Method::Bitboard {
            return Err(Error::Invalid(format!(
                "the {method} method counts only plain queens on a flat board; choose bitboard or auto"
            )));
        }
        if rules.obstacle(n).is_some() {
            return Ok(Part::new(Bitboard::plan_nothing(board, symmetry, split_depth, stats)?));
        } else if let Some(turn) = rules.invariant {
            return Ok(Part::new(symmetric::plan(board, turn, symmetry != Symmetry::None)?));
        }
        Ok(match method {
            Method::Colour if board.is_plain() || n > colour::MAX_N => {
                ColourSplit::new(n, symmetry, isa)?.under(&self.plan)
            }
            Method::Colour => {
                ColourSplit::with_allowed(&self.masks(), symmetry, isa)?.under(&self.plan)
            }
            Method::Tight => Part::new(Tight::plan(board, split_depth, stats)?),
            Method::Brute => Part::new(Brute::new(board.clone())?),
            Method::Bitboard | Method::Auto => {
                Part::new(Bitboard::plan(board.clone(), symmetry, split_depth, stats)?)
            }
        })
    }
}

/// The method that should be quickest. The choice depends on the board alone.
fn fastest(board: &Board) -> Method {
    let n = board.side();
    if n < COLOUR_FROM || !board.rules().are_usual() {
        return Method::Bitboard;
    }
    if board.is_plain() {
        return if n == COLOUR_FROM { Method::Bitboard } else { Method::Colour };
    }
    if n > colour::MAX_N {
        return Method::Tight;
    }
    let nodes = |board: &Board| Remainder::new(board).map_or(0.0, |r| r.estimate(&r.root()).0);
    // The colour split's time, in nodes of the tight search, from timings. Constraints shorten it
    // far less than they do the tree: by about the eighth root.
    let plain = (COLOUR_FROM..n).fold(COLOUR_NODES, |nodes, _| nodes * COLOUR_GROWTH);
    let (tight, loose) = (nodes(board), nodes(&Board::new(n)));
    if tight > plain * (tight / loose).sqrt().sqrt().sqrt() {
        Method::Colour
    } else {
        Method::Tight
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::engine::{Context, Problem};

    #[test]
    fn the_plain_route_agrees_on_every_unit() {
        let context = Context::default();
        for n in [0, 1, 4, 5, 8, 9, 12, 13] {
            let methods = [Method::Colour, Method::Bitboard, Method::Brute];
            for method in methods.into_iter().filter(|&method| n < 10 || method != Method::Brute) {
                for (symmetry, depth) in Symmetry::ALL.into_iter().zip([0, 2, 3]) {
                    let count = Count::new(n).method(method).symmetry(symmetry).split_depth(depth);
                    let problem = count.unique(true).problem().unwrap();
                    let (pieces, mut scratch) = (problem.plan().pieces, problem.scratch());
                    for piece in (0..pieces).rev().take(60) {
                        for unit in 0..problem.units(piece) {
                            let fast = problem.unit(piece, unit, &mut scratch, &context).unwrap();
                            let plain = problem.recompute(piece, unit, &context).unwrap().unwrap();
                            assert_eq!(fast, plain, "{n} {method} {symmetry} {piece} {unit}");
                        }
                    }
                }
            }
        }
    }

    #[test]
    fn the_second_route_catches_a_kernel_that_miscounts_one_case_in_a_thousand() {
        use crate::engine::{Selection, Shard, fault};

        for (n, method, right) in
            [(13, Method::Bitboard, 73_712_u32), (15, Method::Colour, 2_279_184)]
        {
            let (folder, runner) = (tempfile::tempdir().unwrap(), Runner::new().threads(1));
            let (checked, file) = (Count::new(n).method(method), folder.path().join("saved"));
            let job = checked.job().unwrap().knowing(Known::default());
            fault::IS_ON.set(true);
            assert!(matches!(checked.run(&runner), Err(Error::Inconsistent(_))));
            assert!(matches!(checked.job().unwrap().run(&runner), Err(Error::Inconsistent(_))));
            let count = || job.run_shard(&runner, Shard::WHOLE, None).unwrap().answer;
            let wrong =
                job.run_shard(&runner, Shard::WHOLE, Some(&job.checkpoint(&file))).unwrap().answer;
            assert!(wrong != [right.into()] && wrong == count(), "counting again finds nothing");
            let found = job.verify(&[file], &runner, &Selection::default()).unwrap();
            fault::IS_ON.set(false);
            assert!(
                found.differences.values().any(|words| words.contains("the recount gives")),
                "{method}"
            );
        }
    }

    #[test]
    fn every_published_sequence_checks_its_own_count() {
        let variants = |n| {
            let board = Board::new(n);
            [
                Count::new(board.clone().invariant(Turn::Half)),
                Count::new(board.clone().invariant(Turn::Quarter)),
                Count::new(board.clone().piece(Piece::Toroidal)),
                Count::new(board.clone().piece(Piece::Superqueen)),
                Count::new(board.piece(Piece::Superqueen)).unique(true),
            ]
        };
        for count in (0..=13).flat_map(variants) {
            let answer = count.run_unchecked(&Runner::new().threads(1)).unwrap().answer;
            assert_eq!(count.known().count, Some(answer), "{count:?}");
        }
    }

    #[test]
    fn estimates_come_near_the_published_counts() {
        // OEIS A000170 and A002562. A duration of zero makes the number of samples fixed.
        for (count, published) in [
            (Count::new(18), 666_090_624.0),
            (Count::new(17).unique(true), 11_977_939.0),
            (Count::new(24).method(Method::Bitboard), 227_514_171_973_736.0),
        ] {
            let runner = Runner::new().threads(1);
            let estimate = runner.estimate_within(&count.problem().unwrap(), Duration::ZERO);
            let found = estimate.unwrap().count;
            assert!(found.low < published && published < found.high, "{found:?}");
            assert!(found.high < 4.0 * found.low, "{found:?}");
        }
    }
}
