//! How much memory the machine, the cgroup and the process's own limit leave. Only Linux says.

use std::fs::read_to_string;
use std::path::Path;

/// So little is taken without asking the system what it has left.
pub(super) const TRIFLE: u64 = 8 << 20;

/// The bytes that this process can still take, less a tenth for what no budget counts.
pub(super) fn available() -> u64 {
    let least = [machine(), super::cgroup::room(), address_space()].into_iter().flatten().min();
    least.map_or(u64::MAX, |bytes| bytes / 10 * 9)
}

/// The number after `label` in a file of labelled lines.
pub(super) fn field(path: impl AsRef<Path>, label: &str) -> Option<u64> {
    let text = read_to_string(path).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

fn machine() -> Option<u64> {
    field("/proc/meminfo", "MemAvailable:")?.checked_mul(1024)
}

/// What `ulimit -v` leaves. The allocator maps well more than it is asked for, so this is cut by a third.
pub(super) fn address_space() -> Option<u64> {
    let limit = field("/proc/self/limits", "Max address space")?;
    let used = field("/proc/self/status", "VmSize:")?.checked_mul(1024)?;
    Some(limit.saturating_sub(used) / 3 * 2)
}

/// The threads that leave half of `address_space` to the work. Each maps a stack, and with glibc a heap.
pub(super) fn threads_within(address_space: u64) -> usize {
    const THREAD_BYTES: u64 = (2 + 64) << 20;
    usize::try_from(address_space / 2 / THREAD_BYTES).unwrap_or(usize::MAX)
}
