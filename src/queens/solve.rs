//! One solution of any board.

use super::{Board, MAX_SIDE, Piece, construct, plain, tight};
use crate::Result;
use crate::engine::{Context, Random, Runner};
use crate::error::refuse;

/// The largest side that is searched under other rules than the usual ones.
const MAX_SEARCHED: u32 = 64;

/// The column of each row's queen in one solution, or `None` if it is proved that there is none.
///
/// A plain board is solved by construction. One with constraints is searched on one thread, up to
/// a side of 20,000, and gives the same solution on every run. With another piece or a turn the most
/// is 64, but for a plain torus.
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
    if !board.rules().are_usual() {
        return under_rules(board, &runner.context()?);
    } else if board.is_plain() {
        return runner.context()?.poll().and_then(|()| construct(board.side()));
    }
    tight::restarts::solve(board, &runner.context()?)
}

fn under_rules(board: &Board, context: &Context) -> Result<Option<Vec<u32>>> {
    let (n, rules) = (board.side(), board.rules());
    let is_built = board.is_plain() && rules.piece == Piece::Toroidal && rules.invariant.is_none();
    let most = if is_built { MAX_SIDE } else { MAX_SEARCHED };
    if rules.obstacle(n).is_some() {
        return Ok(None);
    } else if n > most {
        refuse!("n = {n} is too large to solve under these rules; choose n from 0 to {most}");
    } else if is_built {
        return Ok(Some((0..n).map(|row| 2 * row % n).collect()));
    }
    let (open, attack) =
        (Vec::from_iter((0..n).map(|row| board.allowed(row))), |a, b| rules.piece.attacks(n, a, b));
    let mut orbits = Vec::new();
    for square in (0..n * n).map(|square| (square / n, square % n)) {
        let mut orbit =
            rules.invariant.map_or(vec![square], |turn| turn.orbit(n, square).collect());
        orbit.dedup();
        let is_open = orbit.iter().all(|&(row, column)| open[row as usize] >> column & 1 == 1);
        // Each orbit is taken once, from its least square.
        orbits.extend(
            (is_open && orbit[1..].iter().all(|&other| other > square && !attack(square, other)))
                .then_some(orbit),
        );
    }
    // Squares in their order make the search far longer than at random.
    Random::new(0).shuffle(&mut orbits);
    let found = plain::first(
        &Vec::from_iter(0..n),
        &Vec::from_iter(orbits.iter().map(Vec::as_slice)),
        &attack,
        context,
    )?;
    Ok(found.map(|mut queens| {
        queens.sort_unstable();
        queens.into_iter().map(|queen| queen.1).collect()
    }))
}
