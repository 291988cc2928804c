//! How much memory the machine, the cgroup and the process's own limits leave. Only Linux says.

use super::cgroup::field;

/// A stream's waiting output may take one part in this many of a memory limit.
pub(super) const OUTPUT_PART: u64 = 8;

/// So little is taken without asking the system what it has left.
pub(super) const TRIFLE: u64 = 8 << 20;

/// The bytes that this process can still take, less a tenth for what no budget counts.
pub(super) fn available() -> u64 {
    let least = [machine(), super::cgroup::room(), mappable()].into_iter().flatten().min();
    least.map_or(u64::MAX, |bytes| bytes / 10 * 9)
}

fn machine() -> Option<u64> {
    field("/proc/meminfo", "MemAvailable:")?.checked_mul(1024)
}

/// A limit of the process on what it maps.
struct Limit {
    /// Its label in `/proc/self/limits`, and that of what counts against it in `/proc/self/status`.
    name: &'static str,
    used: &'static str,
    /// What each thread takes of it.
    thread_bytes: u64,
    /// The room without which no thread starts. One that gets its stack but nothing more aborts the process.
    spare_bytes: u64,
}

/// `ulimit -v` and `ulimit -d`. A thread maps a stack, and with glibc a heap, which is data only as it
/// is used.
const LIMITS: [Limit; 2] = [
    Limit {
        name: "Max address space",
        used: "VmSize:",
        thread_bytes: (2 + 64) << 20,
        spare_bytes: 16 << 20,
    },
    Limit {
        name: "Max data size",
        used: "VmData:",
        thread_bytes: (2 + 1) << 20,
        spare_bytes: 2 << 20,
    },
];

impl Limit {
    /// What it leaves. The allocator maps well more than it is asked for, so this is cut by a third.
    fn room(&self) -> Option<u64> {
        let limit = field("/proc/self/limits", self.name)?;
        let used = field("/proc/self/status", self.used)?.checked_mul(1024)?;
        Some(limit.saturating_sub(used) / 3 * 2)
    }
}

/// What the process's own limits leave, if it has any.
fn mappable() -> Option<u64> {
    LIMITS.iter().filter_map(Limit::room).min()
}

/// Whether they leave room to start a thread, if it has any.
pub(super) fn has_room_for_a_thread() -> Option<bool> {
    LIMITS.iter().filter_map(|limit| Some(limit.room()? >= limit.spare_bytes)).min()
}

/// The threads that leave half of their room to the work.
pub(super) fn most_threads() -> Option<usize> {
    let threads = LIMITS.iter().filter_map(|limit| Some(limit.room()? / 2 / limit.thread_bytes));
    threads.min()?.try_into().ok()
}
