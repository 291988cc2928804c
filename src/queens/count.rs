//! The choice of a method, and the count of solutions up to symmetry.

use std::sync::OnceLock;

use super::bitboard::Bitboard;
use super::board::Motion;
use super::brute::Brute;
use super::colour::{self, ColourSplit};
use super::symmetric::{self, Orbits};
use super::tight::{Remainder, Tight};
use super::{Board, Piece, Turn};
use crate::engine::{Combination, Outcome, Part, Problem, Runner, Tree, TreeSearch};
use crate::error::refuse;
use crate::methods::{methods, setters};
use crate::published::{self, Known};
use crate::simd::Isa;
use crate::{Error, Result, Symmetry};

/// The smallest board on which the colour split may repay its setting up. On a plain one it needs a row more.
const COLOUR_FROM: u32 = 11;

/// The colour split's time on that board, in nodes of the tight search, and its factor a row.
const COLOUR_NODES: f64 = 800.0;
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
    /// The plan that the colour split is to have, if it suits the count.
    colour_plan: Option<colour::Plan>,
    /// The name of a plan that the count must have.
    required_plan: Option<String>,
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
        Self {
            board: board.into(),
            method: Method::Auto,
            fastest: OnceLock::new(),
            symmetry: Symmetry::Full,
            isa: None,
            unique: false,
            split_depth: None,
            stats: false,
            colour_plan: None,
            required_plan: None,
        }
    }

    setters! {
        /// Counts by this method.
        method(method: Method) => method;
        /// Saves work by these symmetries, as far as the constraints keep them. Brute force and the
        /// tight search use none.
        symmetry(symmetry: Symmetry) => symmetry;
        /// Runs the colour split on this instruction set instead of the best. The CPU must have it.
        isa(isa: Isa) => isa;
        /// Counts solutions that differ by a rotation or a reflection as one. On a constrained board,
        /// only those rotations and reflections count that keep the constraints.
        unique(unique: bool) => unique;
        /// Makes one unit of the bitboard or tight search from each placement of this many queens.
        split_depth(rows: u32) => split_depth;
        /// Measures the bitboard or tight search in [`Outcome::work`], which slows it somewhat.
        stats(stats: bool) => stats;
    }

    /// Cuts the work as this [`Plan`](crate::engine::Plan) does, such as `colour-tiles-full.v1`. A plan of
    /// the colour split also selects that method under [`Method::Auto`]. For a [unique](Count::unique) count it
    /// may be the plan of the whole or of one of its terms.
    ///
    /// The count fails with [`Error::Invalid`] if it cannot have the plan.
    pub fn plan(self, plan: impl ToString) -> Self {
        let name = plan.to_string();
        Self { required_plan: Some(name.clone()), ..self.resuming(&name) }
    }

    /// The same for the plan of a checkpoint. One that the count cannot have changes nothing, since opening
    /// the checkpoint reports that.
    pub fn resuming(self, plan: &str) -> Self {
        let is_tight = terms(plan).any(|term| term.contains("tight")) && !self.board.is_plain();
        let fastest = if is_tight { Method::Tight.into() } else { self.fastest };
        Self { colour_plan: terms(plan).find_map(colour::Plan::named), fastest, ..self }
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
        let n = self.board.side();
        let rules = self.board.rules();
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
            Method::Auto
                if self.colour_plan.is_some()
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
            _ if self.board.is_plain() => self.symmetry,
            Method::Colour => {
                self.colour_board().map_or(self.symmetry, |board| board.symmetry(self.symmetry))
            }
            _ if self.board.side() > colour::MAX_N => self.symmetry,
            _ => self.board.usable_symmetry(self.symmetry),
        }
    }

    fn colour_board(&self) -> Result<colour::Board> {
        let plain = colour::Board::new(self.board.side())?;
        let allowed = |row| self.board.allowed(row) as u32;
        Ok(if self.board.is_plain() { plain } else { plain.within(allowed) })
    }

    /// The instruction set that the method will use, if it uses vectors.
    pub(crate) fn chosen_isa(&self) -> Option<Isa> {
        (self.chosen_method() == Method::Colour).then(|| self.isa.unwrap_or_else(Isa::best))
    }

    /// The whole count as one problem for the engine.
    pub(crate) fn problem(&self) -> Result<Combination> {
        let total = self.total()?;
        let board = &self.board;
        let n = board.side();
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
        self.require_plan(&problem.plan().to_string())?;
        Ok(problem.tiny(n <= TINY_UP_TO && self.method != Method::Brute))
    }

    /// Fails if the count must have another plan than its `own`.
    pub(super) fn require_plan(&self, own: &str) -> Result<()> {
        match &self.required_plan {
            Some(required) if own != required && !terms(own).any(|term| term == required) => {
                refuse!(
                    "{required:?} is no plan of this count, which would have {own}; give the plan that \
                 `everyway status` shows, with the method and the symmetry of that run"
                )
            }
            _ => Ok(()),
        }
    }

    /// What counts all the solutions, as a term.
    fn total(&self) -> Result<Part> {
        Ok(match self.counter(false)? {
            Counter::Colour(split) => Part::new(split),
            Counter::Bitboard(search) => Part::new(search),
            Counter::Tight(search) => Part::new(search),
            Counter::Orbits(search) => Part::new(search),
            Counter::Brute(brute) => Part::new(brute),
        })
    }

    /// What counts all the solutions. If it `needs_grids`, the colour split has a tile plan.
    pub(super) fn counter(&self, needs_grids: bool) -> Result<Counter> {
        let Self { ref board, split_depth, stats, .. } = *self;
        // The plan follows from the settings that a job's definition states.
        let symmetry = self.chosen_symmetry();
        let isa = self.isa.map_or_else(|| Ok(Isa::best()), Isa::require)?;
        let rules = board.rules();
        let method = self.chosen_method();
        if !rules.are_usual() && method != Method::Bitboard {
            refuse!(
                "the {method} method counts only plain queens on a flat board; choose bitboard or auto"
            );
        }
        if let Some(turn) = rules.invariant.filter(|_| rules.obstacle(board.side()).is_none()) {
            return symmetric::plan(board, turn, symmetry != Symmetry::None).map(Counter::Orbits);
        }
        Ok(match method {
            Method::Colour => {
                let board = self.colour_board()?;
                let asked = if needs_grids {
                    Some(colour::Plan::Tiles(symmetry))
                } else {
                    self.colour_plan
                };
                let asked = asked.filter(|plan| plan.suits(&board, symmetry));
                let plan = asked.unwrap_or_else(|| colour::Plan::fastest(&board, symmetry));
                Counter::Colour(ColourSplit::new(board, plan, isa)?)
            }
            Method::Tight => Counter::Tight(Tight::plan(board, split_depth, stats)?),
            Method::Brute => Counter::Brute(Brute::new(board.clone())?),
            Method::Bitboard | Method::Auto => {
                Counter::Bitboard(Bitboard::plan(board.clone(), symmetry, split_depth, stats)?)
            }
        })
    }
}

/// The problem of a method.
#[expect(clippy::large_enum_variant, reason = "a count has one")]
pub(super) enum Counter {
    Colour(ColourSplit),
    Bitboard(TreeSearch<Bitboard>),
    Tight(TreeSearch<Tight>),
    Orbits(TreeSearch<Orbits>),
    Brute(Brute),
}

/// The plans of the terms of a [`Combination`], or else the plan itself.
fn terms(plan: &str) -> impl Iterator<Item = &str> {
    plan.split(['*', '+', ')']).filter(|term| term.starts_with(char::is_alphabetic))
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
    let [tight, loose] = [board, &Board::new(n)].map(nodes);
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
    use crate::engine::Context;

    #[test]
    fn auto_resumes_a_tight_search_where_it_would_begin_the_colour_split() {
        let count = || Count::new(Board::new(18).place(2, 4).unwrap().place(15, 14).unwrap());
        let saved = count().method(Method::Tight).problem().unwrap().plan();
        assert_eq!(count().chosen_method(), Method::Colour);
        assert_eq!(count().resuming(&saved.to_string()).problem().unwrap().plan(), saved);
    }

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

        for (checked, right) in [
            (Count::new(13).method(Method::Bitboard), 73_712_u32),
            (Count::new(15).plan("colour-tiles-full.v1"), 2_279_184),
            (Count::new(15).plan("colour-trees-full.v1"), 2_279_184),
            (Count::new(16).plan("colour-rings.v1"), 14_772_512),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join("saved");
            let runner = Runner::new().threads(1);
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
                "{checked:?}"
            );
        }
    }

    #[test]
    fn a_plan_is_selected_by_its_name_or_refused() {
        let plan =
            |count: Count, name: &str| count.plan(name).job().map(|job| job.plan().to_string());
        for n in [0, 7, 8, 22, 23] {
            for symmetry in Symmetry::ALL {
                for name in colour::Plan::all().map(|plan| plan.with_pieces(0).to_string()) {
                    let has_rings = n > 0 && n % 2 == 0 && symmetry == Symmetry::Full;
                    let suits =
                        name.contains(symmetry.name()) || name.contains("rings") && has_rings;
                    let found = plan(Count::new(n).symmetry(symmetry), &name);
                    assert_eq!(found.ok(), suits.then_some(name), "{n} {symmetry}");
                }
            }
        }
        let whole = plan(Count::new(12).unique(true), "colour-trees-full.v1").unwrap();
        assert_eq!(plan(Count::new(12).unique(true), &whole).unwrap(), whole);
        for name in ["", "other", "colour-rings", "colour-rings.v3", "1*colour-rings.v1", &whole] {
            let refused = Count::new(12).plan(name).run(&Runner::new());
            assert!(matches!(refused, Err(Error::Invalid(_))), "{name}");
        }
        assert!(plan(Count::new(12).method(Method::Bitboard), "colour-rings.v1").is_err());
        assert!(plan(Count::new(Board::new(12).block(0, 1).unwrap()), "colour-rings.v1").is_err());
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
