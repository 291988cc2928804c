//! The two middle rows, which the halves of the board share.
//!
//! A *meeting* is a last pattern of the near half. Its *number* has its degrees as digits in base 3:
//! those of the two middle rows, and then the hub's. A digit of one half's middle row thins the other
//! half, so the rows take turns if the halves are equally long, and otherwise the far row comes first. Numbers, weights and the
//! owners of the moves between those rows belong to the plan: they decide what each saved sum means.

use super::step::{HUB, SQUARES};
use super::strip::Strip;
use crate::Symmetry;

/// The shortest strip that has two halves.
pub(super) const MIN_LENGTH: u32 = 4;

/// A number's digits in base 3, with two bits for each.
pub(super) fn spread_out(number: u32) -> u64 {
    const FIVE_DIGITS: [u16; 243] = {
        let mut table = [0; 243];
        let mut number = 1;
        while number < 243 {
            table[number] = table[number / 3] << 2 | (number % 3) as u16;
            number += 1;
        }
        table
    };
    let five =
        |at: u32| u64::from(FIVE_DIGITS[(number / 243_u32.pow(at) % 243) as usize]) << (10 * at);
    five(0) | five(1) | five(2) | five(3)
}

/// The bits that stay in each step of [`spaced`], and last those that it begins with.
const SPACINGS: [u64; 5] = [
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0xffff_ffff,
];

/// Digits of two bits, with a gap of two after each.
fn spaced(digits: u64) -> u64 {
    (0..4).rev().fold(digits, |digits, step| (digits | digits << (2 << step)) & SPACINGS[step])
}

/// The inverse of that, whatever is in the gaps.
fn closed_up(digits: u64) -> u64 {
    (0..4).fold(digits & SPACINGS[0], |digits, step| {
        (digits | digits >> (2 << step)) & SPACINGS[step + 1]
    })
}

/// All about the middle of a strip that does not depend on the route.
#[derive(Clone, Copy)]
pub(super) struct Middle {
    pub width: u32,
    /// The near half's middle row. That of the far half is the next.
    pub row: u32,
    is_even: bool,
    /// Whether the halves are alike, so that one sweep serves both.
    pub is_shared: bool,
    /// Whether a meeting stands for its image in the long axis, and for that in the short axis.
    pub mirrors: bool,
    flips: bool,
    /// The pattern of both halves together.
    full: u64,
}

impl Middle {
    pub fn new(strip: &Strip, symmetry: Symmetry, is_table: bool) -> Self {
        let width = strip.width;
        let row = (strip.length - 1) / 2;
        let is_even = strip.length.is_multiple_of(2);
        let is_shared = is_even && symmetry == Symmetry::Full && strip.keeps(2);
        // A shared half of odd width takes one of two moves that are each other's mirror image.
        let mirrors =
            symmetry != Symmetry::None && strip.keeps(1) && !(is_shared && width % 2 == 1);
        let slots = (0..2 * width).filter(|slot| strip.has((row + slot / width, slot % width)));
        let full = slots.chain(strip.has_hub.then_some(HUB)).map(|slot| 2 << (2 * slot)).sum();
        Self { width, row, is_even, is_shared, mirrors, flips: is_shared && !is_table, full }
    }

    /// Who chooses the move from a column of the near middle row to one of the far middle row? The
    /// far half if it is the shorter. Otherwise the half whose square is nearer the edge.
    pub fn is_near_move(&self, near: u32, far: u32) -> bool {
        let depth = |column: u32| column.min(self.width - 1 - column);
        let tie = self.is_shared && near < far;
        self.is_even && (depth(near) < depth(far) || (depth(near) == depth(far) && tie))
    }

    fn exchange_rows(&self, pattern: u64) -> u64 {
        let bits = 2 * self.width;
        let row = (1 << (2 * self.width)) - 1;
        pattern & !SQUARES | (pattern & row) << bits | pattern >> bits & row
    }

    /// The far half's pattern that completes a meeting.
    pub fn partner(&self, meeting: u64) -> u64 {
        self.exchange_rows(self.full - meeting)
    }

    /// A last pattern of either half, with its columns in reverse.
    pub fn mirrored(&self, pattern: u64) -> u64 {
        const ONES: u64 = 0x5555_5555_5555_5555;
        let reversed = (pattern & SQUARES).reverse_bits() >> (64 - 4 * self.width);
        self.exchange_rows(pattern & !SQUARES | (reversed & ONES) << 1 | reversed >> 1 & ONES)
    }

    /// The digits of a number.
    pub fn digits(&self) -> u32 {
        2 * self.width + 1
    }

    /// A value that orders meetings as their numbers do.
    fn order(&self, meeting: u64) -> u64 {
        let rows = self.mirrored(meeting) & SQUARES;
        let bits = 2 * self.width;
        let rows = if self.is_even {
            spaced(rows >> bits) << 2 | spaced(rows & ((1 << bits) - 1))
        } else {
            rows
        };
        rows << 2 | meeting >> (2 * HUB)
    }

    pub fn number(&self, meeting: u64) -> u32 {
        // 3^19 is below 2^31.
        let digits = |byte: u8| {
            u32::from((byte & 3) + 3 * (byte >> 2 & 3) + 9 * (byte >> 4 & 3) + 27 * (byte >> 6))
        };
        self.order(meeting).to_be_bytes()[3..]
            .iter()
            .fold(0, |high, &byte| 81 * high + digits(byte))
    }

    pub fn meeting(&self, number: u32) -> u64 {
        let order = spread_out(number);
        let rows = if self.is_even {
            closed_up(order >> 4) << (2 * self.width) | closed_up(order >> 2)
        } else {
            order >> 2
        };
        self.mirrored(rows | (order & 3) << (2 * HUB))
    }

    /// How many meetings this one stands for: 0 if another stands for it, or if it cannot be.
    pub fn weight(&self, meeting: u64) -> u32 {
        if meeting & !(self.full | self.full >> 1) != 0 {
            return 0;
        }
        let mirrored = if self.mirrors { self.mirrored(meeting) } else { meeting };
        let flip = |meeting| if self.flips { self.partner(meeting) } else { meeting };
        let images = [meeting, mirrored, flip(meeting), flip(mirrored)];
        if images.iter().any(|&image| self.order(image) < self.order(meeting)) {
            return 0;
        }
        4 / images.iter().filter(|&&image| image == meeting).count() as u32
    }
}
