//! Uniform random solutions.
//!
//! A count is a sum, so each solution has a *rank* below it: the part of the sum that a rank falls in leads to a
//! smaller sum, and at last to one solution. A sample is the solutions of random ranks.
//!
//! | module | has |
//! |---|---|
//! | [`draw`] | the [`Sampler`] |
//! | [`ranks`] | the random integers, and the step from a sum to its parts |
//! | [`sums`] | the way down through the pieces of any problem, and through any tree |
//! | [`trail`] | the way back through the layers of a sweep |

mod draw;
mod ranks;
mod sums;
#[cfg(test)]
pub(crate) mod tests;
mod trail;

pub use draw::Sampler;
pub(crate) use ranks::{Hit, locate, lost};
pub(crate) use trail::{Layers, Trail};
