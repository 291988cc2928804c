//! Numbers as slices of 64-bit digits, the lowest first.

use crate::BigUint;

pub(super) fn number(digits: &[u64]) -> BigUint {
    BigUint::new(digits.iter().flat_map(|&digit| [digit as u32, (digit >> 32) as u32]).collect())
}

#[inline(always)]
pub(super) fn is_zero(digits: &[u64]) -> bool {
    digits.iter().fold(0, |all, digit| all | digit) == 0
}

/// Adds a `term` that is no longer, and returns the carry.
#[inline(always)]
pub(super) fn add(sum: &mut [u64], term: &[u64]) -> bool {
    let mut carry = false;
    for (at, digit) in sum.iter_mut().enumerate() {
        (*digit, carry) = digit.carrying_add(term.get(at).copied().unwrap_or(0), carry);
    }
    carry
}

/// Takes away a `term` that is no longer and no greater.
#[inline(always)]
pub(super) fn subtract(rest: &mut [u64], term: &[u64]) {
    let mut borrow = false;
    for (at, digit) in rest.iter_mut().enumerate() {
        (*digit, borrow) = digit.borrowing_sub(term.get(at).copied().unwrap_or(0), borrow);
    }
}

/// For numbers of one length.
#[inline(always)]
pub(super) fn is_less(left: &[u64], right: &[u64]) -> bool {
    left.iter().rev().lt(right.iter().rev())
}

/// Adds a product to a sum whose `columns` have not been carried. It has as many as the factors have digits, and
/// each grows by less than 2^64 times that many.
#[inline(always)]
pub(super) fn add_product(columns: &mut [u128], left: &[u64], right: &[u64]) {
    for (at, &factor) in left.iter().enumerate() {
        let (columns, mut carry) = (&mut columns[at..][..=right.len()], 0);
        for (column, &digit) in columns.iter_mut().zip(right) {
            let low;
            (low, carry) = factor.carrying_mul(digit, carry);
            // Memory holds fewer than 2^64 digits, so no column gets that many terms.
            *column = column.wrapping_add(low.into());
        }
        columns[right.len()] = columns[right.len()].wrapping_add(carry.into());
    }
}

/// The value of such a sum.
pub(super) fn carried(columns: &[u128]) -> BigUint {
    columns.iter().rev().fold(BigUint::ZERO, |high, &column| (high << 64) + column)
}

#[test]
fn they_agree_with_big_integers() {
    let mut random = crate::engine::Random::new(3);
    for round in 0..500 {
        let mut digit = || [0, u64::MAX, random.word()][random.below(3) as usize];
        let [left, right] =
            [2 + round % 4, 1 + round % 2].map(|n| Vec::from_iter((0..n).map(|_| digit())));
        let mut columns = vec![0; left.len() + right.len()];
        (0..3).for_each(|_| add_product(&mut columns, &left, &right));
        assert_eq!(carried(&columns), number(&left) * number(&right) * 3_u8);
        let (mut sum, before) = ([&left[..], &[0]].concat(), [&left[..], &[0]].concat());
        assert!(!add(&mut sum, &right) && number(&sum) == number(&left) + number(&right));
        assert_eq!(is_less(&before, &sum), number(&right) > BigUint::ZERO);
        assert_eq!(add(&mut left.clone(), &right), sum[left.len()] > 0);
        subtract(&mut sum, &right);
        assert_eq!(sum, before);
    }
}
