//! Values that add exactly, in any order.

use crate::{BigUint, Error, Result};

/// A count, or several, that adds in any order and can be saved as text.
pub trait Tally: Clone + Send + Sized {
    /// Whether its text is decimal numbers with commas between them, and it adds as they do.
    #[doc(hidden)]
    const IS_DECIMAL: bool = false;

    /// The sum of nothing.
    fn zero() -> Self;

    /// Adds `other`, or fails with [`Error::Overflow`].
    fn accumulate(&mut self, other: &Self) -> Result<()>;

    /// The exact value, without white space.
    fn to_text(&self) -> String;

    /// Reads what [`Tally::to_text`] wrote.
    fn from_text(text: &str) -> Option<Self>;

    /// The rough size of the value, for estimates.
    fn approximate(&self) -> f64;
}

impl Tally for u128 {
    const IS_DECIMAL: bool = true;

    fn zero() -> Self {
        0
    }

    fn accumulate(&mut self, other: &Self) -> Result<()> {
        let Some(sum) = self.checked_add(*other) else { return Err(Error::Overflow) };
        *self = sum;
        Ok(())
    }

    fn to_text(&self) -> String {
        self.to_string()
    }

    fn from_text(text: &str) -> Option<Self> {
        // `parse` alone would also take a leading plus sign.
        text.parse().ok().filter(|_| !text.starts_with('+'))
    }

    fn approximate(&self) -> f64 {
        *self as f64
    }
}

impl Tally for BigUint {
    const IS_DECIMAL: bool = true;

    fn zero() -> Self {
        Self::ZERO
    }

    fn accumulate(&mut self, other: &Self) -> Result<()> {
        *self += other;
        Ok(())
    }

    fn to_text(&self) -> String {
        self.to_string()
    }

    fn from_text(text: &str) -> Option<Self> {
        text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()))
    }

    fn approximate(&self) -> f64 {
        self.iter_u32_digits().rev().fold(0.0, |high, low| high * 2_f64.powi(32) + f64::from(low))
    }
}

macro_rules! list {
    ($count:ty) => {
        /// Several counts side by side. Entries that are missing at the end are zero.
        impl Tally for Vec<$count> {
            const IS_DECIMAL: bool = true;

            fn zero() -> Self {
                Vec::new()
            }

            fn accumulate(&mut self, other: &Self) -> Result<()> {
                self.resize(self.len().max(other.len()), Tally::zero());
                self.iter_mut().zip(other).try_for_each(|(sum, term)| sum.accumulate(term))
            }

            fn to_text(&self) -> String {
                if self.is_empty() {
                    return "0".into();
                }
                self.iter().map(Tally::to_text).collect::<Vec<_>>().join(",")
            }

            fn from_text(text: &str) -> Option<Self> {
                text.split(',').map(Tally::from_text).collect()
            }

            fn approximate(&self) -> f64 {
                self.iter().map(Tally::approximate).sum()
            }
        }
    };
}

list!(u128);
list!(BigUint);
