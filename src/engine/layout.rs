//! What scheduling knows of a problem.

use super::{Plan, Problem};

/// The methods of a [`Problem`] that name neither its tally nor its scratch. Code that takes a
/// `&dyn Layout` is compiled once for all problems.
pub(crate) trait Layout: Sync {
    fn plan(&self) -> Plan;
    fn is_tiny(&self) -> bool;
    fn is_staged(&self) -> bool;
    /// As [`Staged::seconds`](super::Staged::seconds).
    fn staged_seconds(&self) -> Option<f64>;
    /// As [`Staged::is_indivisible`](super::Staged::is_indivisible).
    fn is_indivisible(&self) -> bool;
    /// The memory that a team wants, if teams compute its pieces.
    fn wanted_team_bytes(&self) -> Option<u64>;
    fn units(&self, piece: u64) -> u64;
    fn shares_pieces(&self) -> bool;
    fn parts(&self, piece: u64) -> u64;
    fn cost(&self, piece: u64) -> f64;
    fn shared_bytes(&self) -> u64;
}

macro_rules! forward {
    ($($method:ident($($argument:ident)?) -> $output:ty;)*) => {
        $(fn $method(&self $(, $argument: u64)?) -> $output {
            Problem::$method(self $(, $argument)?)
        })*
    };
}

impl<P: Problem> Layout for P {
    forward! {
        plan() -> Plan;
        is_tiny() -> bool;
        units(piece) -> u64;
        shares_pieces() -> bool;
        cost(piece) -> f64;
        shared_bytes() -> u64;
    }

    fn is_staged(&self) -> bool {
        self.staged().is_some()
    }

    fn staged_seconds(&self) -> Option<f64> {
        self.staged()?.seconds()
    }

    fn is_indivisible(&self) -> bool {
        self.staged().is_some_and(|staged| staged.is_indivisible())
    }

    fn wanted_team_bytes(&self) -> Option<u64> {
        self.teamwork().map(|teamwork| teamwork.wanted_bytes())
    }

    fn parts(&self, piece: u64) -> u64 {
        if Problem::shares_pieces(self) { Problem::parts(self, piece).max(1) } else { 1 }
    }
}
