//! The backtracking search, a step at a time.

/// One step of the search. A square is a row and a column, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// A queen goes on this square of the next row.
    Place((u32, u32)),
    /// This square of the next row is attacked by a queen above it.
    Conflict((u32, u32)),
    /// This square is not attacked from above, but the board's constraints rule it out.
    Blocked((u32, u32)),
    /// This square is open, but a mirror image stands for the solutions that use it.
    Skip((u32, u32)),
    /// The queens on the board are a solution.
    Solution,
    /// The last queen is taken back from this square.
    Undo((u32, u32)),
}
