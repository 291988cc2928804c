//! Finding out whether an input holds one puzzle alone, which may then have all the threads.
//!
//! On a pipe that depends on timing, so nothing that is printed may depend on it but times.

use std::sync::mpsc;
use std::time::Duration;

use super::each::Entry;
use crate::{Error, Result};

/// How long an open input may be silent after one puzzle, before it is taken to hold more.
const SILENCE: Duration = Duration::from_millis(200);

/// The puzzles of an input, of which there is at least one.
pub struct Opening<P> {
    pub name: String,
    /// The puzzle and its line, if it is known to be the only one.
    pub only: Option<(u64, P)>,
    pub entries: Box<dyn Iterator<Item = Entry<P>> + Send>,
}

impl<P: Clone + Send + 'static> Opening<P> {
    /// Only if `is_patient` does a first puzzle wait long for what follows it. `nothing` is the error
    /// for an input without one.
    pub fn read(
        name: String,
        mut entries: impl Iterator<Item = Entry<P>> + Send + 'static,
        is_patient: bool,
        nothing: fn(&str) -> Error,
    ) -> Result<Self> {
        let first = entries.next().ok_or_else(|| nothing(&name))?;
        let (sender, receiver) = mpsc::channel();
        let look_ahead = move || drop(sender.send((entries.next(), entries)));
        if is_patient {
            look_ahead();
        } else {
            let thread = std::thread::Builder::new().spawn(look_ahead);
            thread.map_err(|error| Error::io("start a thread", error))?;
        }
        let ahead = receiver.recv_timeout(SILENCE).ok();
        let is_alone = matches!(ahead, Some((None, _)));
        let only =
            first.1.as_ref().ok().filter(|_| is_alone).map(|puzzle| (first.0, puzzle.clone()));
        let rest = ahead.into_iter().chain(receiver);
        let rest = rest.flat_map(|(second, entries)| second.into_iter().chain(entries));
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
