//! Visits every solution, by a depth-first search on sets of bits.
//!
//! `rules` says which moves are worth trying. `tree` applies them and a board's symmetries to the
//! first moves, which the engine's `Frontier` turns into units, and `walk` searches below a unit.
//! `count` adds those up, `sample` draws from them, and `list` observes that same walk. Paths that need not visit every vertex stay in the tree.

mod any;
mod bits;
mod count;
mod list;
mod outlook;
pub(crate) mod plain;
mod rules;
mod sample;
mod tree;
mod walk;

pub(crate) use any::Attempts;
pub(crate) use bits::{Bits, MOST_SEARCHED, Words, with_bits};
pub(crate) use count::{Options, Search, ends_within, size};
pub(crate) use list::Listing;
pub(crate) use rules::View;
pub(crate) use sample::sampler;
pub(crate) use tree::{PathTree, Position};
pub(crate) use walk::{Observer, Walk};
