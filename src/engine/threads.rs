//! Starting threads, and sharing values between them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::memory::has_room_for_a_thread;
use crate::{Error, Result};

/// Starts `threads` threads.
pub(super) fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let mut is_capped = true;
    let start = |thread: rayon::ThreadBuilder| {
        match is_capped.then(has_room_for_a_thread).flatten() {
            Some(false) => return Err(std::io::ErrorKind::OutOfMemory.into()),
            room => is_capped = room.is_some(),
        }
        std::thread::Builder::new().spawn(|| thread.run()).map(drop)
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
pub(crate) fn hold<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
