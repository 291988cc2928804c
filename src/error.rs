//! The one error type of the crate.

use std::path::Path;
use std::time::Duration;

use crate::words::size;

/// Why a question was refused, or its answer not reached.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The arguments or the input are wrong. The text names the cause and the remedy.
    #[error("{0}")]
    Invalid(String),
    /// A sum no longer fits its type.
    #[error("the count is too large for its counter")]
    Overflow,
    /// The run's [`Cancel`](crate::engine::Cancel) token was set.
    #[error("cancelled before the answer was complete")]
    Cancelled,
    /// The run took longer than it was allowed.
    #[error("the time limit of {0:?} ran out before the answer was complete")]
    TimeLimit(Duration),
    /// The run needs more memory than it was allowed.
    #[error("this needs {} {} of memory, but only {} may be used", if size(*.needed as f64) == size(*.limit as f64) { "more than" } else { "about" }, size(*.needed as f64), size(*.limit as f64))]
    #[non_exhaustive]
    Memory {
        /// Roughly the bytes that the run would hold.
        needed: u64,
        /// Bytes that it may hold.
        limit: u64,
    },
    /// No method can finish this problem here, so none was started. The text says what it would take.
    #[error("{0}")]
    OutOfReach(String),
    /// The operating system refused something.
    #[error("cannot {action}: {source}")]
    Io {
        /// What was tried, such as "write to standard output".
        action: String,
        /// What the system said.
        source: std::io::Error,
    },
    /// A result failed a check that mathematics guarantees, so it is withheld.
    #[error("{0}; this is a bug or a hardware fault")]
    Inconsistent(String),
}

impl Error {
    /// A name for the sort of error, which later releases keep: `bad_input`, `overflow`, `cancelled`,
    /// `time_limit`, `memory`, `out_of_reach`, `io` or `inconsistent`. They may add others.
    ///
    /// ```
    /// assert_eq!(everyway::queens::count(1000).unwrap_err().kind(), "bad_input");
    /// ```
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Invalid(_) => "bad_input",
            Self::Overflow => "overflow",
            Self::Cancelled => "cancelled",
            Self::TimeLimit(_) => "time_limit",
            Self::Memory { .. } => "memory",
            Self::OutOfReach(_) => "out_of_reach",
            Self::Io { .. } => "io",
            Self::Inconsistent(_) => "inconsistent",
        }
    }

    /// An [`Error::Io`] that reads "cannot `action`: `source`".
    pub(crate) fn io(action: impl Into<String>, source: std::io::Error) -> Self {
        Self::Io { action: action.into(), source }
    }

    /// The same for an action on a file, whose path follows it.
    pub(crate) fn file(action: &str, path: &Path, source: std::io::Error) -> Self {
        Self::io(format!("{action} {}", path.display()), source)
    }
}

/// Returns an [`Error::Invalid`] with this formatted text.
macro_rules! refuse {
    ($($text:tt)*) => {
        return Err($crate::Error::Invalid(format!($($text)*)))
    };
}
pub(crate) use refuse;

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;
