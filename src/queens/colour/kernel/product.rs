//! Multiplies the counts of one colour by those of the other.
//!
//! ```text
//! unit = row's weight * sum over the table's cells of  column's weight * count 0 * count 1
//! ```
//!
//! A count that is [`FULL`] is first recounted by the plain join, in 64 bits.

use std::sync::OnceLock;

use super::plain::Plain;
use super::table::{FULL, MAX_LINE, Table};
use crate::engine::Context;
use crate::queens::colour::cells::{BoxNumber, Cells, Task, WeightedSet};
use crate::simd::{Simd, WithSimd, vectorised};
use crate::{Isa, Result};

/// The weighted sum of so many cells of a table, unless one is full.
type QuickSum = Box<dyn Fn(&Table, &[u8], usize) -> Option<u128> + Send + Sync>;

struct NewQuickSum;

impl WithSimd for NewQuickSum {
    type Output = QuickSum;

    fn call<S: Simd>(self, simd: S) -> QuickSum {
        Box::new(move |table, weights, cells| vectorised!(simd, quick_sum(table, weights, cells)))
    }
}

pub struct Product {
    quick_sum: QuickSum,
    box_number: Option<BoxNumber>,
    /// Those of the box's columns, and then a line to spare. Where it meets padding, any weight will do.
    weights: Vec<u8>,
    /// The box's columns, once a count has been full.
    columns: OnceLock<Vec<WeightedSet>>,
}

impl Product {
    pub fn new(isa: Isa) -> Result<Self> {
        let quick_sum = isa.run(NewQuickSum)?;
        Ok(Self { quick_sum, box_number: None, weights: Vec::new(), columns: OnceLock::new() })
    }

    /// Makes ready for the tables of a piece.
    pub fn prepare(&mut self, piece: &dyn Cells) {
        if self.box_number != Some(piece.box_number()) {
            self.box_number = Some(piece.box_number());
            self.weights = piece.weights();
            self.weights.extend([0; MAX_LINE]);
            self.columns = OnceLock::new();
        }
    }

    /// The sum of a table's unit.
    pub fn of(&self, task: &Task, table: &Table, context: &Context) -> Result<u128> {
        let row = task.rows[table.row];
        let strip = task.shape.strip_columns(table.strip);
        if let Some(sum) = (self.quick_sum)(table, &self.weights[strip.start..], strip.len()) {
            return Ok(sum * u128::from(row.weight));
        }
        let columns = self.columns.get_or_init(|| task.piece.columns());
        let mut plain = Plain::new(task.board, context);
        let mut sum = 0;
        for (cell, column) in columns[strip].iter().enumerate() {
            let counts = table.cell(cell);
            let mut product = u128::from(row.weight * column.weight);
            for (colour, count) in counts.into_iter().enumerate() {
                product *= u128::from(match count {
                    FULL if !counts.contains(&0) => {
                        plain.count(colour, row.halves, column.halves)?
                    }
                    count => count.into(),
                });
            }
            sum += product;
        }
        Ok(sum)
    }
}

#[inline(always)]
fn quick_sum(table: &Table, weights: &[u8], cells: usize) -> Option<u128> {
    let Table { counts, strides, width, padded, .. } = *table;
    assert!(padded <= MAX_LINE);
    let mut sum = 0;
    for line in 0..cells.div_ceil(width) {
        let padded = padded.min(counts[0].len() - line * strides[0]);
        let first = &counts[0][line * strides[0]..][..padded];
        let second = &counts[1][line * strides[1]..][..padded];
        let weights = &weights[line * width..][..padded];
        sum += match narrow_sum(first, second, weights) {
            Some(sum) => u128::from(sum),
            None => u128::from(wide_sum(first, second, weights)?),
        };
    }
    Some(sum)
}

/// The sum of a line, if every count is below 2^10. A weighted count then fits a signed short, which CPUs
/// multiply and add in one instruction. There are at most 2^10 terms below 2^22, so the sum fits 32 bits.
#[inline(always)]
fn narrow_sum(first: &[u16], second: &[u16], weights: &[u8]) -> Option<u32> {
    let mut sum = 0_i32;
    let mut bits = 0;
    for ((&first, &second), &weight) in first.iter().zip(second).zip(weights) {
        bits |= first | second;
        let weighted = first.wrapping_mul(weight.into()) as i16;
        sum = sum.wrapping_add(i32::from(weighted).wrapping_mul((second as i16).into()));
    }
    (bits < 1 << 10).then_some(sum as u32)
}

/// The sum of a line, if no count is full. A term is below 2^34, so the sum fits 64 bits.
#[inline(always)]
fn wide_sum(first: &[u16], second: &[u16], weights: &[u8]) -> Option<u64> {
    let mut sum = 0_u64;
    let mut highest = 0;
    for ((&first, &second), &weight) in first.iter().zip(second).zip(weights) {
        highest = highest.max(first).max(second);
        let weighted = u32::from(first).wrapping_mul(u32::from(weight));
        sum = sum.wrapping_add(u64::from(weighted).wrapping_mul(u64::from(second)));
    }
    (highest < FULL).then_some(sum)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_of_the_largest_counts_does_not_wrap() {
        const CELLS: usize = 32 * MAX_LINE;
        for isa in Isa::available() {
            let sum = |first: u16, second: u16| {
                let counts = [&[first; CELLS][..], &[second; CELLS]];
                let width = MAX_LINE;
                let table =
                    Table { row: 0, strip: 0, counts, strides: [width; 2], width, padded: width };
                isa.run(NewQuickSum).unwrap()(&table, &[4; CELLS], CELLS)
            };
            for count in [1023, 1024, 8191, 8192, 32768, FULL - 1] {
                let weighted = 4 * CELLS as u128 * u128::from(count);
                assert_eq!(sum(count, count), Some(weighted * u128::from(count)));
                assert_eq!([sum(1, count), sum(count, 1)], [Some(weighted); 2]);
                assert_eq!([sum(FULL, count), sum(count, FULL)], [None; 2]);
            }
        }
    }
}
