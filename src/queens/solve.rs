//! One solution of any board.

use super::{Board, construct, tight};
use crate::Result;
use crate::engine::Runner;

/// The column of each row's queen in one solution, or `None` if it is proved that there is none.
///
/// A plain board is solved by construction. One with constraints is searched on one thread, up to
/// a side of 20,000, and gives the same solution on every run.
///
/// ```
/// use everyway::engine::Runner;
/// use everyway::queens::{Board, solve};
///
/// let columns = solve(&Board::new(200).place(7, 9)?, &Runner::new())?;
/// assert_eq!(columns.map(|columns| columns[7]), Some(9));
/// assert_eq!(solve(&Board::new(4).place(0, 0)?, &Runner::new())?, None);
/// # Ok::<(), everyway::Error>(())
/// ```
pub fn solve(board: &Board, runner: &Runner) -> Result<Option<Vec<u32>>> {
    if board.is_plain() {
        return runner.context()?.poll().and_then(|()| construct(board.side()));
    }
    tight::restarts::solve(board, &runner.context()?)
}
