//! Starting threads, and sharing values between them.

use std::cell::OnceCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::memory::has_room_for_a_thread;
use crate::{Error, Result};

/// What a thread calls if the system refuses it memory. It must not allocate.
pub type Alarm = Arc<dyn Fn() + Send + Sync>;

thread_local!(static ALARM: OnceCell<Alarm> = const { OnceCell::new() });

/// Runs `work` on a thread of its own. That thread, and all that its runs start, have this alarm.
pub fn spawn_with_alarm(alarm: Alarm, work: impl FnOnce() + Send + 'static) -> Result<()> {
    /// That of a program's first thread.
    const STACK_BYTES: usize = 8 << 20;
    let started = match has_room_for_a_thread() {
        Some(false) => Err(std::io::ErrorKind::OutOfMemory.into()),
        _ => std::thread::Builder::new().stack_size(STACK_BYTES).spawn(with(Some(alarm), work)),
    };
    started.map(drop).map_err(|error| Error::io("start a thread", error))
}

/// The alarm of this thread. An allocator may ask for it.
pub fn alarm() -> Option<Alarm> {
    ALARM.try_with(|alarm| alarm.get().cloned()).ok().flatten()
}

/// `work`, for a new thread that is to have the alarm of this one.
pub(super) fn inheriting(work: impl FnOnce() + Send) -> impl FnOnce() + Send {
    with(alarm(), work)
}

fn with(alarm: Option<Alarm>, work: impl FnOnce() + Send) -> impl FnOnce() + Send {
    || {
        alarm.into_iter().for_each(|alarm| ALARM.with(|own| drop(own.set(alarm))));
        work()
    }
}

/// Starts `threads` threads.
pub(super) fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let mut is_capped = true;
    let start = |thread: rayon::ThreadBuilder| {
        match is_capped.then(has_room_for_a_thread).flatten() {
            Some(false) => return Err(std::io::ErrorKind::OutOfMemory.into()),
            room => is_capped = room.is_some(),
        }
        std::thread::Builder::new().spawn(inheriting(|| thread.run())).map(drop)
    };
    rayon::ThreadPoolBuilder::new().num_threads(threads).spawn_handler(start).build().map_err(
        |error| Error::io(format!("start {threads} threads"), std::io::Error::other(error)),
    )
}

/// Runs `task` once on each thread of `pool`.
pub(super) fn broadcast(pool: &rayon::ThreadPool, task: &(dyn Fn() + Sync)) {
    pool.broadcast(|_| task());
}

/// Locks `mutex`, even after a panic under it, which ends the run anyway.
pub fn hold<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
