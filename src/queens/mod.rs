//! N-Queens: place n queens on an n by n board so that no two attack each other.
//!
//! [`count()`] gives the number of solutions, and [`Count`] does so with settings. [`List`] visits
//! them, [`construct()`] builds one of any size, [`check()`] verifies one, and [`Trace`] shows the
//! search. A [`Count`] also draws [random solutions](Count::sampler), and counts those of [each square](Count::each_square).
//!
//! ```
//! use everyway::engine::Runner;
//! use everyway::queens::{self, Board, Count};
//!
//! assert_eq!(queens::count(8)?, 92);
//!
//! let (board, runner) = (Board::new(8).place(0, 0)?, Runner::new());
//! assert_eq!(Count::new(board.clone()).run(&runner)?.answer, 4);
//!
//! let columns = queens::solve(&board, &runner)?.expect("it has four");
//! assert_eq!((columns[0], queens::check(&columns)), (0, None));
//! # Ok::<(), everyway::Error>(())
//! ```

mod bitboard;
mod board;
mod brute;
mod check;
mod colour;
mod construct;
mod count;
mod job;
mod list;
mod outlook;
mod plain;
mod question;
pub(crate) mod reader;
mod rules;
mod sample;
mod solve;
mod solving;
mod squares;
mod symmetric;
mod tight;
mod trace;

pub use board::{Board, Diagonal};
pub use check::{Flaw, check};
#[doc(hidden)]
pub use colour::benchmark;
pub(crate) use construct::MAX_SIDE;
pub use construct::construct;
pub use count::{Count, Method, count};
pub(crate) use job::{checks, read_job};
pub use list::List;
#[doc(hidden)]
pub use rules::Rules;
pub use rules::{Piece, Turn};
pub use solve::solve;
pub use trace::{Counters, Step, Trace};

/// Reads a board, drawn or as a CSPLib parameter file. An error names its line.
pub fn read(source: impl std::io::Read + Send + 'static) -> crate::Result<Board> {
    Ok(reader::read(crate::input::Input::new("the input", source), None)?.0)
}
