//! How much work a lot should be.
//!
//! A long lot loses much with its worker, and keeps the others waiting at the end. A short one spends its
//! time on the journey, and on preparing what neighbouring pieces share.

/// The seconds of a lot are about this share of the whole run's, within these bounds.
const SHARE: f64 = 0.01;
const SECONDS: [f64; 2] = [5.0, 600.0];

/// Lots shrink towards the end, down to so many seconds.
const LEAST_SECONDS: f64 = 0.2;

/// No lot is more than so many times the work that has been timed.
const GROWTH: f64 = 8.0;

/// The threads of a worker, and those of all workers together.
#[derive(Clone, Copy)]
pub(super) struct Threads {
    pub own: u64,
    pub all: u64,
}

impl Threads {
    pub fn share(self) -> f64 {
        self.own as f64 / self.all as f64
    }
}

/// Work is in the problem's costs.
#[derive(Default)]
pub(super) struct Pace {
    pub whole: f64,
    /// What is not yet dealt.
    pub left: f64,
    /// What has been computed, and the core-seconds that it took.
    pub timed: f64,
    pub core_seconds: f64,
}

impl Pace {
    /// The work of the next lot. It is 0 until some has been timed.
    pub fn next(&self, threads: Threads) -> f64 {
        let of_a_core_second = self.timed / self.core_seconds.max(1e-6);
        let of_a_second = of_a_core_second * threads.own as f64;
        let [shortest, longest] = SECONDS.map(|seconds| seconds * of_a_second);
        let usual = (SHARE * self.whole * threads.share()).max(shortest).min(longest);
        let at_the_end = (self.left * threads.share() / 2.0).max(LEAST_SECONDS * of_a_second);
        usual.min(at_the_end).min(GROWTH * self.timed)
    }

    /// The same where pieces share most of their work. A lot is then a worker's whole share, unless a
    /// model of the problem's `core_seconds` makes that too long.
    pub fn next_staged(&self, threads: Threads, core_seconds: Option<f64>) -> f64 {
        let longest = core_seconds.map_or(1.0, |all| SECONDS[1] * threads.own as f64 / all);
        self.whole * threads.share().min(longest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds of a lot for one of ten workers with four threads, if a cost of 1 is a core-second.
    fn seconds(whole: f64, left: f64, timed: f64) -> f64 {
        Pace { whole, left, timed, core_seconds: timed }.next(Threads { own: 4, all: 40 }) / 4.0
    }

    #[test]
    fn lots_grow_to_a_share_of_the_run_and_shrink_at_its_end() {
        assert_eq!(seconds(4e5, 4e5, 0.0), 0.0);
        assert_eq!(seconds(4e5, 4e5, 1.0), 2.0);
        assert_eq!([4e3, 4e5, 4e7].map(|whole| seconds(whole, whole, 1e4)), [5.0, 100.0, 600.0]);
        assert_eq!([800.0, 1.0].map(|left| seconds(4e5, left, 1e4)), [10.0, LEAST_SECONDS]);
    }

    #[test]
    fn pieces_that_share_their_work_go_out_together() {
        let (pace, threads) = (Pace { whole: 1.0, ..Pace::default() }, Threads { own: 1, all: 4 });
        let lots = [None, Some(60.0), Some(6e4)].map(|all| pace.next_staged(threads, all));
        assert_eq!(lots, [0.25, 0.25, 0.01]);
    }
}
