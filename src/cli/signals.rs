//! SIGINT and SIGTERM, and SIGUSR1, which asks a run for its progress.
//!
//! During a run the first two cancel it, so that it ends in good order. At other times, as when reading or
//! writing blocks, they end the process at once. The exit status is the same.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::status::Status;
use crate::engine::Cancel;
use crate::{Error, Result};

const HANDLED: [(c_int, Status); 2] =
    [(SIGINT, Status::Interrupted), (SIGTERM, Status::Terminated)];

/// The flags that the signal handlers read and set.
#[derive(Default)]
pub struct Signals {
    cancel: Cancel,
    last_signal: Arc<AtomicUsize>,
    exit_at_once: Arc<AtomicBool>,
    /// Set by SIGUSR1, and cleared by whoever answers.
    pub wants_progress: Arc<AtomicBool>,
}

impl Signals {
    /// Installs the handlers.
    pub fn install(&self) -> Result<()> {
        self.exit_at_once.store(true, SeqCst);
        for (signal, status) in HANDLED {
            // They run in this order: whoever sees the token set finds the signal stored, and a
            // signal that comes as a run ends is seen either by the run or by the last of them.
            flag::register_usize(signal, Arc::clone(&self.last_signal), signal as usize)
                .and_then(|_| flag::register(signal, Arc::clone(&self.cancel.0)))
                .and_then(|_| {
                    let condition = Arc::clone(&self.exit_at_once);
                    flag::register_conditional_shutdown(signal, status as i32, condition)
                })
                .map_err(|error| Error::io("handle signals", error))?;
        }
        #[cfg(unix)]
        {
            // SIGXFSZ is caught only so that a limit on file size fails a write, as a full disk does.
            use signal_hook::consts::{SIGUSR1, SIGXFSZ};
            flag::register(SIGUSR1, Arc::clone(&self.wants_progress))
                .and_then(|_| flag::register(SIGXFSZ, Arc::default()))
                .map_err(|error| Error::io("handle signals", error))?;
        }
        Ok(())
    }

    /// Calls `run`, which must watch the token that it is given.
    pub fn cancelling<T>(&self, run: impl FnOnce(Cancel) -> Result<T>) -> Result<T> {
        self.exit_at_once.store(false, SeqCst);
        let result = run(self.cancel.clone());
        self.exit_at_once.store(true, SeqCst);
        if result.is_ok() && self.cancel.is_cancelled() { Err(Error::Cancelled) } else { result }
    }

    /// The exit status for the signal that came, if one did.
    pub fn status(&self) -> Option<Status> {
        let last = self.last_signal.load(SeqCst);
        HANDLED.into_iter().find(|&(signal, _)| signal as usize == last).map(|(_, status)| status)
    }
}
