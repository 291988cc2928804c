//! What ends a command from outside: signals and the time limit. Also SIGUSR1, which asks a run for
//! its progress.
//!
//! During a run they cancel it, so that it saves and ends in good order. At other times, as when
//! reading or writing blocks, they end the process at once. After a signal the process dies by that
//! signal, since a shell takes any exit to mean that the loop around the command should go on.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

use super::status;
use crate::engine::Cancel;
use crate::{Error, Result};

#[cfg(unix)]
const ENDING: [c_int; 3] = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const ENDING: [c_int; 2] = [SIGINT, SIGTERM];

/// A SIGINT this soon after the first is the same one: `timeout` signals its child and then its group.
const ECHO: Duration = Duration::from_millis(20);

/// How long a command that is past its time limit has for printing, after a run.
const GRACE: Duration = Duration::from_millis(200);

static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::new);

/// The last signal of [`ENDING`] that came, or 0.
static SIGNAL: AtomicUsize = AtomicUsize::new(0);

/// Counts the starts and the ends of runs, and so is odd during one.
static PHASE: AtomicU64 = AtomicU64::new(0);

/// Set by SIGUSR1, and cleared by whoever answers.
pub static WANTS_PROGRESS: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Installs the handlers, and starts the clock of the time limit.
pub fn install(time_limit: Option<Duration>) -> Result<()> {
    handle().map_err(|error| Error::io("handle signals", error))?;
    #[cfg(unix)]
    crate::launcher::follow_parent().map_err(|error| Error::io("watch the parent", error))?;
    let Some(limit) = time_limit else { return Ok(()) };
    let timer = std::thread::Builder::new().spawn(move || expire_after(limit));
    timer.map(drop).map_err(|error| Error::io("start a thread for the time limit", error))
}

fn handle() -> io::Result<()> {
    let started = Instant::now();
    for signal in ENDING.into_iter().filter(|&signal| !is_ignored(signal)) {
        let (cancel, first) = (CANCEL.clone(), AtomicU64::new(u64::MAX));
        let action = move || {
            let now = started.elapsed().as_millis() as u64;
            let is_second = now.saturating_sub(first.fetch_min(now, SeqCst))
                >= ECHO.as_millis() as u64
                && signal == SIGINT;
            // In this order: whoever sees the token set finds the signal stored, and a signal
            // that comes as a run ends is seen either by the run or by the test below.
            SIGNAL.store(signal as usize, SeqCst);
            cancel.cancel();
            if is_second || PHASE.load(SeqCst).is_multiple_of(2) {
                die_if_signalled();
            }
        };
        // SAFETY: the action uses atomics, the clock and `raise`, which a handler may all use.
        unsafe { low_level::register(signal, action) }?;
    }
    #[cfg(unix)]
    {
        // SIGXFSZ is caught only so that a limit on file size fails a write, as a full disk does.
        use signal_hook::consts::{SIGUSR1, SIGXFSZ};
        signal_hook::flag::register(SIGUSR1, Arc::clone(&WANTS_PROGRESS))?;
        signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    }
    Ok(())
}

fn expire_after(limit: Duration) {
    std::thread::sleep(limit);
    CANCEL.expire(limit);
    loop {
        let before = PHASE.load(SeqCst);
        std::thread::sleep(GRACE);
        if before.is_multiple_of(2) && PHASE.load(SeqCst) == before {
            low_level::exit(status::report(&Error::TimeLimit(limit)) as c_int);
        }
    }
}

/// Calls `run`, which must watch the token that it is given.
pub fn cancelling<T>(run: impl FnOnce(Cancel) -> Result<T>) -> Result<T> {
    PHASE.fetch_add(1, SeqCst);
    let result = run(CANCEL.clone());
    PHASE.fetch_add(1, SeqCst);
    if result.is_ok() && is_signalled() { Err(Error::Cancelled) } else { result }
}

/// Whether a signal has asked the process to end.
pub fn is_signalled() -> bool {
    SIGNAL.load(SeqCst) != 0
}

/// Ends the process by that signal.
pub fn die_if_signalled() {
    if is_signalled() {
        // It fails only for a signal that it does not know.
        let _ = low_level::emulate_default_handler(SIGNAL.load(SeqCst) as c_int);
    }
}

/// Whether the parent chose that `signal` should pass this process by, as `nohup` does.
#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zero is a value of every field, and with no new action the call only reads the old.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}
