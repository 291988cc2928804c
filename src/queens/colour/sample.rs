//! From a rank to its solution: through the sums of the pieces, of their units and of their cells, to a pair of
//! placements for each colour.

use std::sync::Mutex;

use super::kernel::{Kernels, Plain};
use super::problem::{ColourSplit, cells_of};
use super::quarter::{Pairs, Squares};
use crate::Result;
use crate::engine::{Context, Hit, Problem, Runner, Sampler, Team, hold, locate, lost};

impl ColourSplit {
    /// Its solutions are as likely as their cells weigh.
    pub fn sampler(self, runner: &Runner) -> Result<Sampler<'static, Vec<u32>>> {
        let bytes = 4 * self.board.n as usize;
        Sampler::of_pieces(self, bytes, runner, |split: &Self, pieces, team| {
            let units = split.units_hit(pieces, team)?;
            let found = team.map(units.len(), 0.5, |at, (): &mut (), context| {
                split.solutions_of(&units[at], context)
            })?;
            Ok(found.into_iter().flatten().collect())
        })
    }

    /// Computes the pieces again, and gives the units that their ranks fall in, each with its piece.
    fn units_hit(&self, pieces: &[Hit<u64>], team: &Team) -> Result<Vec<Hit<[u64; 2]>>> {
        let hits = match self.kernels {
            Kernels::Small(_) => team.map(pieces.len(), 0.5, |at, worker, context| {
                let Hit { part: piece, ref ranks } = pieces[at];
                let sum = |unit| Ok(([piece, unit], self.unit(piece, unit, worker, context)?));
                locate(ranks, (0..self.units(piece)).map(sum))
            })?,
            Kernels::Large(_) => {
                let of_piece = |&Hit { part: piece, ref ranks }: &Hit<u64>| {
                    let _sums = team.reserve(16 * self.units(piece) as usize)?;
                    let sums = Mutex::new(vec![0; self.units(piece) as usize]);
                    team.begin(0.5 / pieces.len() as f64);
                    self.each_unit(piece, team, &|units| {
                        let mut sums = hold(&sums);
                        units.iter().for_each(|&(unit, sum)| sums[unit as usize] = sum);
                        Ok(())
                    })?;
                    locate(
                        ranks,
                        (0..).zip(&*hold(&sums)).map(|(unit, &sum)| Ok(([piece, unit], sum))),
                    )
                };
                let hits = pieces.iter().map(of_piece).collect::<Result<_>>()?;
                team.begin(1.0);
                hits
            }
        };
        Ok(hits.into_iter().flatten().collect())
    }

    /// By the plain join.
    fn solutions_of(&self, unit: &Hit<[u64; 2]>, context: &Context) -> Result<Vec<Vec<u32>>> {
        let (row, columns) =
            cells_of(&*self.pieces.piece(unit.part[0]), unit.part[1]).ok_or_else(lost)?;
        let mut plain = Plain::new(&self.board, context).on(self.kernels.isa());
        let cells = columns.iter().map(|&column| Ok((column, plain.sum(row, &[column])?)));
        let mut solutions = Vec::new();
        for Hit { part: column, ranks } in locate(&unit.ranks, cells)? {
            let [first, second] = [0, 1].map(|colour| {
                Pairs::of(
                    &self.board,
                    Squares::of(&self.board, colour, row.halves, column.halves),
                    context,
                )
            });
            let (first, second) = (first?, second?);
            let pairs = [first.len() as u128, second.len() as u128];
            for rank in ranks {
                let mut columns = vec![0; self.board.n as usize];
                // The rest of the rank says which of the cell's weight it is.
                let numbers = [rank % pairs[0], rank / pairs[0] % pairs[1]];
                for (row, column) in
                    first.queens(numbers[0] as usize).chain(second.queens(numbers[1] as usize))
                {
                    columns[row as usize] = column;
                }
                solutions.push(columns);
            }
        }
        Ok(solutions)
    }
}
