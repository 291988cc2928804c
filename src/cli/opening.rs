//! Finding out whether an input holds one puzzle alone, which may then have all the threads.
//!
//! On a pipe that depends on timing, so nothing that is printed may depend on it but times.

use std::time::Duration;

use super::each::Entries;
use crate::launcher::Background;
use crate::{Error, Result};

/// How long an open input may be silent after one puzzle, before it is taken to hold more.
const SILENCE: Duration = Duration::from_millis(200);

/// The puzzles of an input, of which there is at least one.
pub struct Opening<P> {
    pub name: String,
    /// The puzzle and its line, if it is known to be the only one.
    pub only: Option<(u64, P)>,
    pub entries: Entries<P>,
}

impl<P: Clone + Send + 'static> Opening<P> {
    /// Only if `is_patient` does a first puzzle wait long for what follows it. `nothing` is the error
    /// for an input without one.
    pub fn read(
        name: String,
        mut entries: Entries<P>,
        is_patient: bool,
        nothing: fn(&str) -> Error,
    ) -> Result<Self> {
        let first = entries.next().ok_or_else(|| nothing(&name))?;
        let mut entries = entries.peekable();
        let (is_alone, rest): (bool, Entries<P>) = if is_patient {
            (entries.peek().is_none(), Box::new(entries))
        } else {
            let ahead = Background::start(move || (entries.peek().is_none(), entries));
            let ahead = ahead.map_err(|error| Error::io("start a thread", error))?;
            if ahead.ends_within(SILENCE) {
                let (is_alone, entries) = ahead.join();
                (is_alone, Box::new(entries))
            } else {
                (false, Box::new(std::iter::once_with(|| ahead.join().1).flatten()))
            }
        };
        let only =
            first.1.as_ref().ok().filter(|_| is_alone).map(|puzzle| (first.0, puzzle.clone()));
        Ok(Self { name, only, entries: Box::new(std::iter::once(first).chain(rest)) })
    }

    /// Fails unless there is one puzzle. `rule` says who needs that, as in "--html plays".
    pub fn require_only(&mut self, rule: &str) -> Result<()> {
        if self.only.is_some() {
            return Ok(());
        }
        self.entries.by_ref().take(2).try_for_each(|(_, puzzle)| puzzle.map(drop))?;
        let name = &self.name;
        Err(Error::Invalid(format!(
            "{rule} one puzzle, and {name} holds several; give each its own file"
        )))
    }
}
