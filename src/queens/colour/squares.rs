//! The solutions that have a queen on each square, by the colour split.
//!
//! A pair of placements of one colour is part of as many solutions as the other colour has pairs in its cell. So
//! a unit, which is one set of rows of a tile plan's piece, goes through the pairs that fit three times:
//!
//! ```text
//! the fuller colour:   count its pairs in each cell
//! the lighter colour:  count its pairs, and give both placements of each the fuller colour's count
//! the fuller colour:   give both placements of each pair the lighter colour's count
//! add what each placement was given to the squares of its queens
//! ```

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::board::Board;
use super::cells::{BoxNumber, Cells, Grid, Halves, WeightedSet};
use super::problem::ColourSplit;
use super::quarter::{Pairs, Placement, Squares};
use crate::bits::indices;
use crate::engine::{Context, Plan, Probe, Problem, Random, Reserved, Tally};
use crate::simd::{Simd, WithSimd, vectorised};
use crate::{Error, Result};

/// The words of placements that are tested together.
const WORDS: usize = 8;

/// About the bytes of a placement, with its slices.
const PLACEMENT_BYTES: usize = 48;

/// A count under a tile plan, whose units are tables.
pub(crate) struct Tables(pub ColourSplit);

/// The placements of one half of rows with each of a box's halves of columns.
struct Quarter {
    squares: Squares,
    placements: Vec<Placement>,
    /// For each of them, its term of the number of a cell.
    terms: Vec<u32>,
    /// For each run of placements and each diagonal, those that avoid it.
    slices: Vec<[[u64; WORDS]; 64]>,
    _held: Reserved,
}

impl Quarter {
    /// Each of the `sets` comes with its term.
    fn new(board: &Board, sets: &[(Squares, usize)], context: &Context) -> Result<Self> {
        let (mut placements, mut terms) = (Vec::new(), Vec::new());
        for &(squares, term) in sets {
            squares.place(board, context, &mut |placement| placements.push(placement))?;
            terms.resize(placements.len(), term as u32);
        }
        let _held = context.hold((PLACEMENT_BYTES * placements.len() + 64 * 8 * WORDS) as u64)?;
        let slice = |run: &[Placement]| {
            let present = |word: usize| {
                u64::MAX.checked_shr(64 - run.len().saturating_sub(64 * word).min(64) as u32)
            };
            let mut slices = [std::array::from_fn(|word| present(word).unwrap_or(0)); 64];
            for (at, placement) in run.iter().enumerate() {
                indices(placement.diagonals)
                    .for_each(|diagonal| slices[diagonal][at / 64] ^= 1 << (at % 64));
            }
            slices
        };
        let slices = placements.chunks(64 * WORDS).map(slice).collect();
        Ok(Self { squares: sets[0].0, placements, terms, slices, _held })
    }
}

/// Shows `visit` the numbers of each two placements that fit, and of their cell.
#[inline(always)]
fn each_pair(
    [one, other]: [&Quarter; 2],
    context: &Context,
    mut visit: impl FnMut(usize, usize, usize),
) -> Result<()> {
    for (run, slices) in other.slices.iter().enumerate() {
        context.poll()?;
        for (at, (placement, term)) in one.placements.iter().zip(&one.terms).enumerate() {
            // No placement stands on the last diagonal, which so has them all.
            let mut fitting = slices[63];
            for diagonal in indices(placement.diagonals) {
                fitting = std::array::from_fn(|word| fitting[word] & slices[diagonal % 64][word]);
            }
            let used =
                fitting.iter().rev().fold(0_u32, |used, &word| used << 1 | u32::from(word != 0));
            for word in indices(used) {
                for lane in
                    indices(fitting[word % WORDS]).map(|bit| (run * WORDS + word) * 64 + bit)
                {
                    visit(at, lane, (term + other.terms[lane]) as usize);
                }
            }
        }
    }
    Ok(())
}

/// What the placements of each quarter of each colour are given, in cells of these weights.
struct Giving<'a> {
    /// The fuller colour comes first.
    colours: [[&'a Quarter; 2]; 2],
    weights: &'a [u8],
    context: &'a Context,
}

impl WithSimd for Giving<'_> {
    type Output = Result<[[Vec<u64>; 2]; 2]>;

    fn call<S: Simd>(self, simd: S) -> Self::Output {
        let Self { colours: [fuller, lighter], weights, context } = self;
        let _held = context.hold(16 * weights.len() as u64)?;
        let mut given =
            self.colours.map(|quarters| quarters.map(|of| vec![0; of.placements.len()]));
        let [mut first, mut second] = [0; 2].map(|_| vec![0_u64; weights.len()]);
        let [[a, b], [c, d]] = &mut given;
        vectorised!(
            simd,
            each_pair(fuller, context, |_, _, cell| first[cell] += u64::from(weights[cell]))
        )?;
        vectorised!(
            simd,
            each_pair(lighter, context, |one, other, cell| {
                second[cell] += u64::from(weights[cell]);
                c[one] += first[cell];
                d[other] += first[cell];
            })
        )?;
        vectorised!(
            simd,
            each_pair(fuller, context, |one, other, cell| {
                a[one] += second[cell];
                b[other] += second[cell];
            })
        )?;
        Ok(given)
    }
}

/// What a thread keeps of its last box.
pub(crate) struct Kept {
    number: BoxNumber,
    grid: Grid,
    weights: Vec<u8>,
    /// By colour and half of rows: the last outer quarters, and all the inner ones.
    quarters: [FxHashMap<(usize, u32), Arc<Quarter>>; 2],
}

impl Kept {
    fn quarter(
        &mut self,
        board: &Board,
        [colour, role]: [usize; 2],
        rows: Halves,
        context: &Context,
    ) -> Result<Arc<Quarter>> {
        let half = [rows.outer, rows.inner][role];
        if let Some(quarter) = self.quarters[role].get(&(colour, half)) {
            return Ok(Arc::clone(quarter));
        }
        let Grid { even_columns: even, odd_columns: odd, .. } = &self.grid;
        let set = |outer, inner, term| {
            (
                Squares::of(board, colour, rows, Halves { outer, inner, is_swapped: false })[role],
                term,
            )
        };
        // The white quarters pair the halves of the rows with those of the columns the other way round.
        let sets = match colour == role {
            true => Vec::from_iter(even.iter().zip(0..).map(|(&half, at)| set(half, odd[0], at))),
            false => Vec::from_iter(
                odd.iter().zip(0..).map(|(&half, at)| set(even[0], half, at * even.len())),
            ),
        };
        self.quarters[role].retain(|key, _| role == 1 || key.1 == half);
        let quarter = Arc::new(Quarter::new(board, &sets, context)?);
        self.quarters[role].insert((colour, half), Arc::clone(&quarter));
        Ok(quarter)
    }
}

impl Tables {
    fn row(piece: &dyn Cells, unit: u64) -> WeightedSet {
        let rows = piece.shape().rows;
        piece.rows(unit as usize / rows).concat()[unit as usize % rows]
    }

    fn add(
        &self,
        table: &mut [u128],
        queens: impl Iterator<Item = (u32, u32)>,
        solutions: u128,
    ) -> Result<()> {
        let n = self.0.board.n;
        queens
            .into_iter()
            .try_for_each(|(row, column)| table[(row * n + column) as usize].accumulate(&solutions))
    }

    fn zeros(&self) -> Vec<u128> {
        vec![0; self.0.board.n.pow(2) as usize]
    }
}

impl Problem for Tables {
    type Tally = Vec<u128>;
    type Scratch = Option<Kept>;

    fn plan(&self) -> Plan {
        let Plan { name, version, pieces } = self.0.plan();
        Plan::new(name.replace("tiles", "squares"), version, pieces)
    }

    fn units(&self, piece: u64) -> u64 {
        let shape = self.0.pieces.piece(piece).shape();
        (shape.tasks * shape.rows) as u64
    }

    fn cost(&self, piece: u64) -> f64 {
        self.0.cost(piece)
    }

    fn scratch(&self) -> Option<Kept> {
        None
    }

    /// A count makes its quarters once for many units, so the unit that is timed finds them made.
    fn probe(
        &self,
        piece: u64,
        seed: u64,
        slot: &mut Option<Kept>,
        context: &Context,
    ) -> Result<Probe> {
        let units = self.units(piece);
        let unit = Random::new(seed).below(units.max(1));
        let mut run = || Ok(self.unit(piece, unit, slot, context)?.approximate());
        if units == 0 {
            Ok(Probe::default())
        } else {
            run().and_then(|_| Ok(Probe::measure(run)?.times(units as f64)))
        }
    }

    fn unit(
        &self,
        piece: u64,
        unit: u64,
        slot: &mut Option<Kept>,
        context: &Context,
    ) -> Result<Vec<u128>> {
        let (board, piece, mut table) = (&self.0.board, self.0.pieces.piece(piece), self.zeros());
        let row = Self::row(&*piece, unit);
        if row.weight == 0 {
            return Ok(table);
        }
        let kept = match slot.take().filter(|kept| kept.number == piece.box_number()) {
            Some(kept) => kept,
            None => Kept {
                number: piece.box_number(),
                grid: piece
                    .grid()
                    .ok_or_else(|| Error::Inconsistent("a tile has no grid".into()))?,
                weights: piece.weights(),
                quarters: Default::default(),
            },
        };
        let kept = slot.insert(kept);
        let queens = piece.shape().queens;
        let fuller = usize::from(queens[1] > queens[0]);
        // The second route exchanges the quarter that is sliced with the other.
        let sliced = usize::from(!context.is_second_route());
        let mut quarters = Vec::new();
        for place in [fuller, 1 - fuller]
            .into_iter()
            .flat_map(|colour| [[colour, 1 - sliced], [colour, sliced]])
        {
            quarters.push(kept.quarter(board, place, row.halves, context)?);
        }
        let colours = [0, 2].map(|first| [&*quarters[first], &*quarters[first + 1]]);
        let given =
            self.0.kernels.isa().run(Giving { colours, weights: &kept.weights, context })??;
        for (quarter, given) in quarters.iter().zip(given.iter().flatten()) {
            for (&placement, &solutions) in
                quarter.placements.iter().zip(given).filter(|own| *own.1 > 0)
            {
                let queens = quarter.squares.queens(board, placement);
                self.add(&mut table, queens, u128::from(solutions) * u128::from(row.weight))?;
            }
        }
        Ok(table)
    }

    fn recompute(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<Vec<u128>>> {
        let (board, piece, mut table) = (&self.0.board, self.0.pieces.piece(piece), self.zeros());
        let row = Self::row(&*piece, unit);
        let add_cell = |column: WeightedSet| {
            let of = |colour| {
                Pairs::of(board, Squares::of(board, colour, row.halves, column.halves), context)
            };
            let colours = [of(0)?, of(1)?];
            for (own, other) in colours.iter().zip(colours.iter().rev()) {
                let solutions = u128::from(row.weight * column.weight) * other.len() as u128;
                (0..own.len())
                    .try_for_each(|pair| self.add(&mut table, own.queens(pair), solutions))?;
            }
            Ok(())
        };
        Some(piece.columns().into_iter().try_for_each(add_cell).map(|()| table))
    }
}
