//! Counting by colour split.
//!
//! Queens on squares of different colour share no diagonal, so a solution is a black placement and
//! a white one that divide the rows and the columns between them:
//!
//! ```text
//! Q(n) = sum over row sets R and column sets S of  B(R, S) * W(not R, not S)
//! ```
//!
//! One (R, S) is a *cell*. The identity is that of peterallenwebb/pnqueens and
//! SergeyChere/colorsplit-nqueens; `docs/colour-split.md` gives an overview.
//!
//! | module | does |
//! |---|---|
//! | [`problem`] | joins a plan and a kernel into one problem for the engine |
//! | [`plan`] | says which cells each piece has, and what they weigh. It knows no kernel. |
//! | [`kernel`] | counts each colour in given cells. It knows no plan. |
//! | [`cells`] | is all that passes from a plan to a kernel |
//! | [`board`] | has the sets of rows and columns, and lists placements on them |
//! | [`quarter`] | lists them plainly, with their queens |
//! | [`sample`], [`squares`] | draw random solutions, and count those of each square |

pub mod benchmark;
mod board;
mod cells;
mod kernel;
mod plan;
mod problem;
mod quarter;
mod sample;
mod squares;
#[cfg(test)]
mod tests;

pub(crate) use board::{Board, MAX_N};
pub(crate) use plan::Plan;
pub(crate) use problem::ColourSplit;
pub(crate) use squares::Tables;
