//! How much memory the machine, the cgroup and the process's own limit leave. Only Linux says.

use std::fs::read_to_string;
use std::path::Path;

/// The bytes that this process can still take, less a tenth for what no budget counts.
pub(super) fn available() -> u64 {
    let least = [machine(), cgroups(), address_space()].into_iter().flatten().min();
    least.map_or(u64::MAX, |bytes| bytes / 10 * 9)
}

/// The number after `label` in a file of labelled lines.
fn field(path: impl AsRef<Path>, label: &str) -> Option<u64> {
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

fn cgroups() -> Option<u64> {
    cgroup_room(&read_to_string("/proc/self/cgroup").ok()?, Path::new("/sys/fs/cgroup"))
}

/// The least room in the process's memory cgroup and those above it. Cached files do not count as
/// used, since the kernel gives them up.
fn cgroup_room(memberships: &str, mount: &Path) -> Option<u64> {
    let room_in = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let (root, limit, used) = match controllers {
            "" => (mount.to_path_buf(), "memory.max", "anon "),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes", "total_rss "),
            _ => return None,
        };
        let room = |group: &Path| {
            let group = root.join(group);
            let used = field(group.join("memory.stat"), used).unwrap_or(0);
            Some(field(group.join(limit), "")?.saturating_sub(used))
        };
        Path::new(path.trim_start_matches('/')).ancestors().filter_map(room).min()
    };
    memberships.lines().filter_map(room_in).min()
}

#[cfg(test)]
mod tests {
    use std::fs::{create_dir_all, write};

    use super::*;

    #[test]
    fn the_tightest_cgroup_above_the_process_counts() {
        let mount = tempfile::tempdir().unwrap();
        let put = |path: &str, text: &str| {
            let path = mount.path().join(path);
            create_dir_all(path.parent().unwrap()).unwrap();
            write(path, text).unwrap();
        };
        put("job/step/memory.max", "max\n");
        assert_eq!(cgroup_room("0::/job/step\n", mount.path()), None);
        put("job/memory.max", "1000\n");
        put("job/memory.stat", "anon 300\nfile 600\n");
        assert_eq!(cgroup_room("0::/job/step\n", mount.path()), Some(700));
        put("memory/old/memory.limit_in_bytes", "500\n");
        assert_eq!(cgroup_room("3:cpu:/job\n2:memory:/old\n", mount.path()), Some(500));
    }
}
