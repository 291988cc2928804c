//! Ends the command with status 3 and a message, instead of an abort, if the system refuses memory.
//!
//! Only the executable and the Python module install it, so the library leaves its users' allocator alone.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::status::claim_failure_line;

const MESSAGE: &str = "out of memory; allow more, use fewer threads or give a smaller problem";

/// The system's allocator, and what to do when that refuses: it is given a way to ask again, and must not unwind.
pub struct Allocator(pub fn(&dyn Fn() -> *mut u8) -> *mut u8);

// SAFETY: every call goes to `System` unchanged, and one that failed has changed nothing and may be repeated.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.granted(move || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        self.granted(move || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        self.granted(move || unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

impl Allocator {
    #[inline]
    fn granted(&self, ask: impl Fn() -> *mut u8) -> *mut u8 {
        let block = ask();
        if block.is_null() { self.0(&ask) } else { block }
    }
}

/// Neither allocates nor takes a lock, since this thread or another may hold any.
#[cold]
pub fn give_up() -> ! {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    // Threads run out together, and one message is enough.
    while IS_ENDING.swap(true, Relaxed) {
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
    let say = |parts: [&str; 3]| {
        let parts = parts.map(|part| std::io::IoSlice::new(part.as_bytes()));
        let _ = rustix::io::writev(std::io::stderr(), &parts);
    };
    say(["error: ", MESSAGE, "\n"]);
    if claim_failure_line() {
        say([r#"{"kind":"memory","message":""#, MESSAGE, "\"}\n"]);
    }
    signal_hook::low_level::exit(3)
}
