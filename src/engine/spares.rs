//! Memory that a run has dropped, and keeps for its next large buffers. The system clears each page that it
//! hands out, which can take a seventh of a count's time.

use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use memmap2::MmapMut;

use super::threads::hold;

/// Smaller regions are not worth keeping. Only Linux is known to take a part of one back at once.
const LEAST: usize = if cfg!(target_os = "linux") { 1 << 22 } else { usize::MAX };

/// Addresses from the system, of which only the first `used` bytes take memory.
#[derive(Debug)]
pub(super) struct Region {
    pub map: MmapMut,
    used: usize,
}

impl Region {
    /// At least `length` bytes, all zero. A large one has room to serve a somewhat larger buffer later.
    pub fn new(used: usize, length: usize) -> io::Result<Self> {
        let length = length.saturating_add(if used >= LEAST { length / 4 } else { 0 });
        let mut region = Self { map: MmapMut::map_anon(length.max(1))?, used: 0 };
        region.resize(used)?;
        Ok(region)
    }

    /// Has it take memory for so many bytes from now on.
    fn resize(&mut self, used: usize) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if used < self.used {
            // That is a multiple of any size of page.
            let kept = used.next_multiple_of(1 << 16).min(self.used);
            let advice = memmap2::UncheckedAdvice::DontNeed;
            // SAFETY: it turns these bytes to zero, and nothing borrows them, since `self` is borrowed.
            unsafe { self.map.unchecked_advise_range(advice, kept, self.used - kept)? };
        } else if used >= 1 << 20 {
            // It is only a hint, which a system without huge pages refuses.
            let _ = self.map.advise_range(memmap2::Advice::HugePage, 0, used);
        }
        self.used = used;
        Ok(())
    }
}

/// The regions that are kept, the oldest first.
#[derive(Debug, Default)]
pub(super) struct Spares {
    regions: Mutex<Vec<Region>>,
    /// The memory that they take.
    bytes: AtomicUsize,
}

impl Spares {
    fn change<T>(&self, change: impl FnOnce(&mut Vec<Region>) -> T) -> T {
        let mut regions = hold(&self.regions);
        let result = change(&mut regions);
        self.bytes.store(regions.iter().map(|region| region.used).sum(), Relaxed);
        result
    }

    pub fn keep(&self, region: Region) {
        if region.used >= LEAST {
            self.change(|regions| regions.push(region));
        }
    }

    /// The region that is nearest to so many bytes, unless most of it would be wasted.
    pub fn take(&self, bytes: usize) -> Option<Region> {
        let mut region = self.change(|regions| {
            let suits =
                |&at: &usize| regions[at].map.len() >= bytes && regions[at].used / 2 <= bytes;
            let suitable = (0..regions.len()).filter(suits);
            suitable.min_by_key(|&at| regions[at].used.abs_diff(bytes)).map(|at| regions.remove(at))
        })?;
        region.resize(bytes).ok().map(|()| region)
    }

    /// Gives memory back to the system, until they take no more than `room`.
    pub fn shrink_to(&self, room: usize) {
        if self.bytes.load(Relaxed) <= room {
            return;
        }
        self.change(|regions| {
            let all: usize = regions.iter().map(|region| region.used).sum();
            let mut excess = all.saturating_sub(room);
            regions.retain_mut(|region| {
                let (used, cut) = (region.used, excess.min(region.used));
                let is_kept = cut == 0 || used - cut >= LEAST && region.resize(used - cut).is_ok();
                excess = excess.saturating_sub(if is_kept { cut } else { used });
                is_kept
            });
        });
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_region_is_reused_if_it_suits_and_gives_back_what_there_is_no_room_for() {
        let spares = Spares::default();
        for (bytes, mark) in [(4 * LEAST, 1), (8 * LEAST, 2)] {
            let mut region = Region::new(bytes, bytes).unwrap();
            region.map[..bytes].fill(mark);
            spares.keep(region);
        }
        assert!(spares.take(LEAST).is_none() && spares.take(11 * LEAST).is_none());
        spares.shrink_to(10 * LEAST);
        assert_eq!(spares.bytes.load(Relaxed), 10 * LEAST);
        let cut = spares.take(3 * LEAST).unwrap();
        assert_eq!([cut.map[2 * LEAST - 1], cut.map[2 * LEAST]], [1, 0]);
        let smaller = spares.take(5 * LEAST).unwrap();
        assert_eq!([smaller.map[5 * LEAST - 1], smaller.map[5 * LEAST]], [2, 0]);
        spares.keep(smaller);
        spares.shrink_to(LEAST - 1);
        assert!(hold(&spares.regions).is_empty());
    }
}
