//! Knight's tours: paths of knight's moves that visit every square of a board exactly once.
//!
//! [`count()`] gives the number of tours, and [`Count`] does so with settings. [`List`] visits them,
//! [`solve()`] builds one of any size, [`check()`] verifies one, and [`Trace`] shows the search. All but the
//! last also take a [`Region`], which is a board with holes.
//!
//! ```
//! use everyway::knight::{self, Board, Tours};
//!
//! assert_eq!(knight::count(5, 4, Tours::From((0, 0)))?.to_string(), "32");
//!
//! let board = Board::new(100, 100)?;
//! let tour = knight::solve(board, Tours::Closed)?.expect("this board has closed tours");
//! assert_eq!(knight::check(board, Tours::Closed, &tour)?, None);
//! # Ok::<(), everyway::Error>(())
//! ```

mod board;
pub(crate) mod cases;
mod check;
pub(crate) mod choice;
mod construct;
mod count;
pub(crate) mod drawing;
mod job;
mod question;
pub(crate) mod reader;
mod region;
mod sample;
mod search;
mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod theory;
mod trace;

pub use crate::graph::Method;
#[doc(hidden)]
pub use crate::graph::Purpose;
pub use board::{Board, Square, Tours};
pub use check::{Flaw, check, check_loop};
pub use construct::solve;
pub(crate) use count::Route;
pub use count::{Count, count};
pub(crate) use job::{checks, read_job};
#[doc(hidden)]
pub use question::{Marks, Question};
pub use region::Region;
pub(crate) use region::require_size;
pub use search::List;
pub use theory::Obstacle;
pub use trace::{DeadEnd, Pruning, Step, Trace};

/// Reads tours of `board`, as lists of squares or numbered boards, for [`check()`]. An error names
/// its line.
pub fn read(
    source: impl std::io::Read + Send + 'static,
    board: impl Into<Region>,
) -> crate::Result<Vec<Vec<Square>>> {
    use crate::input::solutions::Fault::{Unreadable, Wrong};

    let region = board.into();
    require_size(&region)?;
    let mut tours = Vec::new();
    reader::read(crate::input::Input::new("the input", source), &region, |line, tour| {
        tour.map(|tour| tours.push(tour)).map_err(|(Wrong(fault) | Unreadable(fault))| {
            crate::Error::Invalid(format!("the input, line {line}: {fault}"))
        })
    })?;
    Ok(tours)
}
