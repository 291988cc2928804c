//! The flags that ask for another sequence of the queens.

use clap::Args;

use crate::Result;
use crate::queens::Rules;

#[derive(Args)]
pub struct RuleFlags {
    /// Only the solutions that this turn leaves unchanged
    #[arg(long, value_name = "TURN", value_parser = ["half-turn", "quarter-turn"], help_heading = "Board")]
    invariant: Option<String>,
    /// Let the diagonals wrap round the edges
    #[arg(long, help_heading = "Board")]
    toroidal: bool,
    /// A superqueen also moves as a knight
    #[arg(long, default_value = "queen", value_parser = ["queen", "superqueen"], help_heading = "Board")]
    piece: String,
}

impl RuleFlags {
    pub fn rules(&self) -> Result<Rules> {
        Rules::named(&self.piece, self.toroidal, self.invariant.as_deref())
    }
}
