//! Forms teams of threads, each of which computes one piece at a time.
//!
//! Threads that share a piece share its memory too, and more memory makes it faster. Small teams wait
//! less at the end of each stage. So teams are as small as leaves each the memory that pays.

/// The threads of a team if memory is plentiful, and if it is short.
pub(super) const TEAM_THREADS: [usize; 2] = [8, 32];

/// A thread joins in only if there is so much memory for it, or its own buffers would crowd out the rest.
const THREAD_BYTES: u64 = 128 << 20;

/// How the threads and the memory of a run are dealt out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Teams {
    pub count: usize,
    /// Those of all teams together.
    pub threads: usize,
    /// Those of each.
    pub bytes: u64,
}

impl Teams {
    /// For so many `pieces`, each of which is fastest with the `wanted` bytes.
    pub fn form(threads: usize, budget: u64, wanted: u64, pieces: u64) -> Self {
        let threads = (budget / THREAD_BYTES).clamp(1, threads as u64) as usize;
        let [most, fewest] = TEAM_THREADS.map(|size| threads.div_ceil(size) as u64);
        let count = (budget / wanted.max(1)).clamp(fewest, most).min(pieces).max(1);
        Self { count: count as usize, threads, bytes: budget / count }
    }

    /// The threads of the team that has this number. The first is the largest.
    pub fn size(&self, number: usize) -> usize {
        (self.threads + self.count - 1 - number) / self.count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GIB: u64 = 1 << 30;

    #[test]
    fn a_server_gives_every_thread_work_and_every_team_the_memory_that_pays() {
        let teams = Teams::form(200, 400 * GIB, 10 * GIB, 500_000);
        assert_eq!(teams, Teams { count: 25, threads: 200, bytes: 16 * GIB });
        // With less memory teams grow, but not without end.
        assert_eq!(Teams::form(200, 100 * GIB, 10 * GIB, 500_000).count, 10);
        assert_eq!(Teams::form(200, 28 * GIB, 10 * GIB, 500_000).count, 7);
        assert_eq!(Teams::form(200, 400 * GIB, 10 * GIB, 3).count, 3);
        assert_eq!(Teams::form(2, 400 * GIB, 10 * GIB, 100).count, 1);
    }

    #[test]
    fn teams_share_out_just_the_threads_and_no_more_than_the_memory() {
        for (threads, budget) in
            (1..300).flat_map(|t| [0, GIB / 3, 7 * GIB, 900 * GIB].map(|b| (t, b)))
        {
            for pieces in [0, 1, 5, 1000] {
                let teams = Teams::form(threads, budget, 2 * GIB, pieces);
                let sizes = Vec::from_iter((0..teams.count).map(|number| teams.size(number)));
                assert_eq!(sizes.iter().sum::<usize>(), teams.threads);
                assert!(sizes.iter().all(|&size| size >= 1 && size + 1 >= sizes[0]));
                assert!(teams.threads == threads || budget < threads as u64 * THREAD_BYTES);
                assert!(teams.bytes * teams.count as u64 <= budget);
            }
        }
    }
}
