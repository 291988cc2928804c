//! The ways to count each colour in given cells. They give the same tables, at different speeds.
//!
//! | module | is |
//! |---|---|
//! | [`table`] | the trait, and the tables that a kernel fills |
//! | [`small`] | the kernel for the grids of small boards |
//! | [`large`] | the kernel for all other cells |
//! | [`plain`] | their plain twin |
//! | [`product`] | what makes a unit's sum of a table |

mod large;
mod plain;
mod product;
mod small;
mod table;

use crate::simd::{Simd, WithSimd};
use crate::{Isa, Result};
pub use large::Large;
pub use plain::Plain;
pub use product::Product;
#[cfg(test)]
pub use table::FULL;
pub use table::{Kernel, Table, Timing};

/// Makes a kernel for each thread of a count.
pub enum Kernels {
    Small(Isa),
    Large(Large),
}

impl Kernels {
    /// All that serve a board of side `n`, whose pieces may be grids, the fastest first.
    pub fn serving(n: u32, has_grids: bool, isa: Isa) -> Vec<Self> {
        let small = (has_grids && n <= small::MAX_N).then_some(Self::Small(isa));
        small.into_iter().chain([Self::Large(Large(isa))]).collect()
    }

    pub fn fastest(n: u32, has_grids: bool, isa: Isa) -> Self {
        Self::serving(n, has_grids, isa).swap_remove(0)
    }

    pub fn isa(&self) -> Isa {
        let (Self::Small(isa) | Self::Large(Large(isa))) = *self;
        isa
    }

    pub fn make(&self) -> Result<Box<dyn Kernel>> {
        self.isa().run(self)
    }
}

impl WithSimd for &Kernels {
    type Output = Box<dyn Kernel>;

    fn call<S: Simd>(self, simd: S) -> Self::Output {
        match self {
            Kernels::Small(_) => Box::new(small::Small::new(simd)),
            Kernels::Large(large) => Box::new(*large),
        }
    }
}
