//! The plain twin of the kernel: it lists placements by recursion and tests every pair.

use super::plan::Piece;
use super::quarter::{Colour, Quarter};
use super::sets::{Set, members};
use crate::Result;
use crate::engine::Context;

/// The sum of one unit.
pub(super) fn unit(piece: &Piece, unit: u64, context: &Context) -> Result<u128> {
    let (even_rows, odd_rows, strip) = piece.unit(unit);
    let row_weight = piece.row_weight(even_rows, odd_rows);
    if row_weight == 0 {
        return Ok(0);
    }
    // The colour with fewer queens is the cheaper, and where it gives 0 the other is not needed.
    let mut colours = [Colour::Black, Colour::White];
    colours.sort_by_key(|&colour| piece.queens(colour));
    let on = |parity, columns: Set| -> Result<Vec<Vec<u64>>> {
        let of = |colour| {
            let both = [piece.even_quarter(colour, even_rows), piece.odd_quarter(colour, odd_rows)];
            placements(&both[usize::from(both[0].column_parity != parity)], columns.bits, context)
        };
        colours.into_iter().map(of).collect()
    };
    let on_odd = strip.iter().map(|&odd| on(1, odd)).collect::<Result<Vec<_>>>()?;
    let mut sum = 0;
    for &even in piece.even_columns {
        let on_even = on(0, even)?;
        for (&odd, on_odd) in strip.iter().zip(&on_odd) {
            let mut product = u128::from(row_weight * piece.column_weight(even, odd));
            for (some, others) in on_even.iter().zip(on_odd) {
                if product != 0 {
                    product *= u128::from(fitting_pairs(some, others, context)?);
                }
            }
            sum += product;
        }
    }
    Ok(sum)
}

/// The count of one colour in one cell. Both pairs are the even set, then the odd one.
pub(super) fn cell(
    piece: &Piece,
    colour: Colour,
    rows: [Set; 2],
    columns: [Set; 2],
    context: &Context,
) -> Result<u64> {
    let list = |quarter: Quarter| {
        placements(&quarter, columns[quarter.column_parity as usize].bits, context)
    };
    let even = list(piece.even_quarter(colour, rows[0]))?;
    fitting_pairs(&even, &list(piece.odd_quarter(colour, rows[1]))?, context)
}

/// The diagonals that each placement takes, when black has the half-columns `black_columns`.
pub(super) fn placements(
    quarter: &Quarter,
    black_columns: u32,
    context: &Context,
) -> Result<Vec<u64>> {
    let mut partial = vec![(quarter.columns(black_columns), 0_u64)];
    let mut complete = Vec::new();
    let mut steps = 0_u64;
    while let Some((free, taken)) = partial.pop() {
        if steps.is_multiple_of(1 << 16) {
            context.poll()?;
        }
        steps += 1;
        let Some(left) = free.count_ones().checked_sub(1) else {
            complete.push(taken);
            continue;
        };
        let row = quarter.rows[left as usize];
        for half in members(free & quarter.open(row)) {
            let column = 2 * half + quarter.column_parity;
            let mine = 1 << ((row + column) / 2) | 1 << (32 + (row + 31 - column) / 2);
            if taken & mine == 0 {
                partial.push((free ^ 1 << half, taken | mine));
            }
        }
    }
    Ok(complete)
}

pub(super) fn fitting_pairs(some: &[u64], others: &[u64], context: &Context) -> Result<u64> {
    let mut pairs = 0;
    for some in some.chunks(64) {
        context.poll()?;
        for one in some {
            pairs += others.iter().filter(|&other| one & other == 0).count() as u64;
        }
    }
    Ok(pairs)
}
