//! How much memory the process's cgroups leave, in either version of Linux's interface.

use std::fs::{read, read_to_string};
use std::path::{Path, PathBuf};

use once_cell::race::OnceBox;

/// The number after `label` in a file of labelled lines.
pub(super) fn field(path: impl AsRef<Path>, label: &str) -> Option<u64> {
    let text = read_to_string(path).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// What one version calls things.
struct Version {
    /// Files that hold a limit.
    limits: &'static [&'static str],
    /// The lines of `memory.stat` that the kernel cannot give up. Cached files are not among them,
    /// but those in a tmpfs, which count as shared memory, are.
    used: &'static [&'static str],
}

const V1: Version =
    Version { limits: &["memory.limit_in_bytes"], used: &["total_rss ", "total_shmem "] };

/// Above `memory.high` a process is not killed, but it all but stops.
const V2: Version = Version {
    limits: &["memory.max", "memory.high"],
    used: &["anon ", "shmem ", "pagetables ", "kernel_stack ", "slab_unreclaimable "],
};

type Group = (PathBuf, &'static Version);

/// The least room in the process's memory cgroup and those above it.
pub(super) fn room() -> Option<u64> {
    static GROUPS: OnceBox<Vec<Group>> = OnceBox::new();
    let text = |path| String::from_utf8_lossy(&read(path).unwrap_or_default()).into_owned();
    let find = || Box::new(groups(&text("/proc/self/cgroup"), &text("/proc/self/mountinfo")));
    least_room(GROUPS.get_or_init(find))
}

fn least_room(groups: &[Group]) -> Option<u64> {
    let room = |(folder, version): &Group| {
        let limit = version.limits.iter().filter_map(|name| field(folder.join(name), "")).min()?;
        let used = version.used.iter().filter_map(|name| field(folder.join("memory.stat"), name));
        Some(used.fold(limit, u64::saturating_sub))
    };
    groups.iter().filter_map(room).min()
}

/// The folders of the process's memory cgroups and their ancestors, as far as they are mounted.
fn groups(memberships: &str, mounts: &str) -> Vec<Group> {
    let has_memory = |list: &str| list.split(',').any(|name| name == "memory");
    let groups_under = |mount: &str| {
        let (place, system) = mount.split_once(" - ")?;
        let mut paths = place.split(' ').skip(3).map(unescape);
        let (root, point) = (paths.next()?, paths.next()?);
        let (version, is_unified) = match system.split(' ').collect::<Vec<_>>()[..] {
            ["cgroup2", ..] => (&V2, true),
            ["cgroup", _, options] if has_memory(options) => (&V1, false),
            _ => return None,
        };
        let own = memberships.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            (if is_unified { controllers.is_empty() } else { has_memory(controllers) })
                .then_some(Path::new(path))
        })?;
        // A container mounts only its own part of the tree.
        let folders = own.strip_prefix(root).ok()?.ancestors();
        Some(Vec::from_iter(folders.map(|folder| (point.join(folder), version))))
    };
    mounts.lines().filter_map(groups_under).flatten().collect()
}

/// A path as `mountinfo` writes it.
fn unescape(path: &str) -> PathBuf {
    let escapes = [(r"\040", " "), (r"\011", "\t"), (r"\012", "\n"), (r"\134", r"\")];
    escapes.iter().fold(path.to_string(), |path, (code, plain)| path.replace(code, plain)).into()
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs::{create_dir_all, write};

    use super::*;

    /// The room if the part `root` of a tree is mounted as `system`, and holds `files`.
    fn room(membership: &str, root: &str, system: &str, files: &[(&str, &str)]) -> Option<u64> {
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = folder.path().join("any name").join(path);
            create_dir_all(path.parent().unwrap()).unwrap();
            write(path, text).unwrap();
        }
        let point = format!(r"{}/any\040name", folder.path().display());
        let mounts = format!(
            "1 0 8:1 / / rw - ext4 /dev/sda1 rw\n30 1 0:26 {root} {point} rw shared:4 - {system}\n"
        );
        least_room(&groups(membership, &mounts))
    }

    #[test]
    fn the_tightest_limit_above_the_process_counts() {
        let room = |files: &[_]| room("0::/job/step\n", "/", "cgroup2 cgroup2 rw", files);
        let (open, hard) = (("job/step/memory.max", "max\n"), ("job/memory.max", "1000\n"));
        assert_eq!(room(&[open]), None);
        assert_eq!(room(&[open, hard, ("job/memory.stat", "anon 300\nfile 600\n")]), Some(700));
        assert_eq!(room(&[open, hard, ("job/step/memory.high", "400\n")]), Some(400));
        assert_eq!(room(&[hard, ("job/memory.high", "max\n")]), Some(1000));
        let tmpfs = ("job/memory.stat", "anon 100\nfile 800\nshmem_thp 9\nshmem 700\n");
        assert_eq!(room(&[hard, tmpfs]), Some(200));
    }

    #[test]
    fn version_1_is_found_alone_among_others_and_in_a_container() {
        let stat = "total_cache 300\ntotal_rss 100\ntotal_shmem 50\n";
        let files = [("old/memory.limit_in_bytes", "500\n"), ("old/memory.stat", stat)];
        for (membership, root, options, expected) in [
            ("3:cpu:/job\n2:memory:/old\n", "/", "rw,memory", Some(350)),
            ("2:cpu,memory,pids:/old/step\n0::/\n", "/", "rw,cpu,memory,pids", Some(350)),
            ("2:memory:/docker/7/old\n", "/docker/7", "rw,memory", Some(350)),
            ("3:cpu:/old\n2:memory:/old\n", "/", "rw,cpu", None),
        ] {
            let system = format!("cgroup cgroup {options}");
            assert_eq!(room(membership, root, &system, &files), expected, "{membership}");
        }
    }
}
