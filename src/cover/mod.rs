//! Exact cover, with secondary items and colours.

mod links;
mod matrix;

pub use links::Links;
pub use matrix::Matrix;
