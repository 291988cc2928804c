//! Keeps the memory that has been freed from counting against `--memory`.

/// Left alone, glibc keeps freed blocks of up to 32 MiB, and twice that at the top of a heap. That would be
/// much of a small budget, so there it keeps less, and gives back what is free by now.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn suit(budget: u64) {
    let largest_kept = (budget / 32).max(4 << 20);
    if largest_kept < 32 << 20 {
        // SAFETY: these calls take the allocator's locks, and touch no block that is in use.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, largest_kept as i32);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * largest_kept as i32);
            libc::malloc_trim(0);
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn suit(_: u64) {}
