//! Multiplies the black cells by the white ones.
//!
//! Cells are shorts whose additions stop at 65,535, so none can wrap. A row that has such a cell is
//! reported, and the kernel recounts those cells in 64 bits.

use bytemuck::{Zeroable, cast_slice};

use super::plan::STRIP;
use crate::simd::{Segment, Simd, transpose};

/// A cell with this value may really be larger.
pub(super) const FULL: u16 = u16::MAX;

/// The sum of `black * white * weight` over a row, unless a cell is [`FULL`]. A row has at most
/// 2^10 cells, and a weight is at most 4.
#[inline(always)]
pub(super) fn row_sum(black: &[u16], white: &[u16], weights: &[u8]) -> Option<u64> {
    match narrow_sum(black, white, weights) {
        Some(sum) => Some(sum.into()),
        None => wide_sum(black, white, weights),
    }
}

/// The sum, if every cell is below 2^10. A weighted cell then fits a signed short, which CPUs
/// multiply and add in one instruction. A term is below 2^22, so the sum fits 32 bits.
#[inline(always)]
fn narrow_sum(black: &[u16], white: &[u16], weights: &[u8]) -> Option<u32> {
    let (mut sum, mut bits) = (0_i32, 0);
    for ((&black, &white), &weight) in black.iter().zip(white).zip(weights) {
        bits |= black | white;
        let weighted = black.wrapping_mul(weight.into()) as i16;
        sum = sum.wrapping_add(i32::from(weighted).wrapping_mul((white as i16).into()));
    }
    (bits < 1 << 10).then_some(sum as u32)
}

/// The sum of any cells below [`FULL`]. A term is below 2^34, so the sum fits 64 bits.
#[inline(always)]
fn wide_sum(black: &[u16], white: &[u16], weights: &[u8]) -> Option<u64> {
    let (mut sum, mut highest) = (0_u64, 0);
    for ((&black, &white), &weight) in black.iter().zip(white).zip(weights) {
        highest = highest.max(black).max(white);
        let weighted = u32::from(black).wrapping_mul(u32::from(weight));
        sum = sum.wrapping_add(u64::from(weighted).wrapping_mul(u64::from(white)));
    }
    (highest < FULL).then_some(sum)
}

/// Copies one strip of the columns of `matrix`, whose rows have `stride` shorts, into the rows of
/// `turned`. A row of `turned` is as long as `matrix` is high.
#[inline(always)]
pub(super) fn turn_strip<S: Simd>(
    simd: S,
    matrix: &[S::Vector],
    stride: usize,
    strip: usize,
    turned: &mut [S::Vector],
) {
    let (segments, stride): (&[Segment], _) = (cast_slice(matrix), stride / 8);
    let vectors = turned.len() / STRIP;
    for (vector, band) in segments.chunks_exact(stride * S::BYTES / 2).enumerate() {
        for eighth in 0..STRIP / 8 {
            let band = &band[strip * STRIP / 8 + eighth..];
            let mut rows = [S::Vector::zeroed(); 8];
            for (row, to) in rows.iter_mut().enumerate() {
                *to = simd.gather(|i| band[(8 * i + row).wrapping_mul(stride)]);
            }
            let columns = transpose(
                rows,
                #[inline(always)]
                |a, b| simd.zip_shorts(a, b),
            );
            for (column, cells) in columns.into_iter().enumerate() {
                turned[(8 * eighth + column) * vectors + vector] = cells;
            }
        }
    }
}
