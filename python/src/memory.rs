//! Keeps a refused allocation from aborting the interpreter.
//!
//! An allocator may not unwind. So a working thread that is refused stops its call, gives up a reserve so that
//! the call can end, and waits until it is served. The caller gets `MemoryError` whether it ends or not.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::SeqCst};
use std::time::Duration;

use everyway::cli::allocator::{Allocator, give_up};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator(refused);

static IS_COMMAND: AtomicBool = AtomicBool::new(false);

/// For working threads, and for Python's own, which cannot wait and ask for little.
static OF_WORKERS: Reserve = Reserve::new(16 << 20);
static OF_CALLERS: Reserve = Reserve::new(1 << 20);

/// A block that is never touched, and so takes only addresses.
struct Reserve(AtomicPtr<u8>, Layout);

impl Reserve {
    const fn new(bytes: usize) -> Self {
        let Ok(layout) = Layout::from_size_align(bytes, 1) else { panic!() };
        Self(AtomicPtr::new(null_mut()), layout)
    }

    /// Whether it is there afterwards.
    fn fill(&self) -> bool {
        if self.0.load(SeqCst).is_null() {
            // SAFETY: the layout is not empty.
            self.replace(unsafe { System.alloc(self.1) });
        }
        !self.0.load(SeqCst).is_null()
    }

    fn replace(&self, block: *mut u8) {
        let old = self.0.swap(block, SeqCst);
        if !old.is_null() {
            // SAFETY: `fill` got it with this layout, and the swap has given it to this thread alone.
            unsafe { System.dealloc(old, self.1) }
        }
    }
}

/// Sets the reserves aside for a call from this thread.
pub fn prepare() -> PyResult<()> {
    if !OF_CALLERS.fill() {
        return Err(PyMemoryError::new_err(()));
    }
    // A thread's first look at its alarm allocates.
    everyway::engine::alarm();
    OF_WORKERS.fill();
    Ok(())
}

/// Has the process end as the command's executable does.
pub fn end_process_if_refused() {
    IS_COMMAND.store(true, SeqCst);
}

fn refused(ask: &dyn Fn() -> *mut u8) -> *mut u8 {
    if IS_COMMAND.load(SeqCst) {
        give_up();
    }
    let Some(alarm) = everyway::engine::alarm() else {
        OF_CALLERS.replace(null_mut());
        return ask();
    };
    alarm();
    OF_WORKERS.replace(null_mut());
    let mut pause = Duration::from_millis(1);
    loop {
        match ask() {
            block if block.is_null() => std::thread::sleep(pause),
            block => return block,
        }
        pause = Duration::from_secs(10).min(2 * pause);
    }
}
