//! One join, by whichever way suits it, in as few slices as the memory allows.
//!
//! ```text
//! by a sample of each quarter, choose the way and rank the diagonals
//! for each slice, which is some outer sets with some inner ones:
//!     tree join:       sort the inner placements by key, and grow their tree;
//!                      each thread takes groups of outer sets down it
//!     bisecting join:  sort both quarters' placements by key;
//!                      each thread takes the lists that some splits by the key leave
//! ```
//!
//! The choices here are tuning: they may depend on the CPU and the memory, and never change a count.

use std::ops::Range;

use super::crew::{Crew, Stage, stretches};
use super::geometry::{Geometry, Sample, Sets};
use super::hits::Hits;
use super::packing::{MAX_LANES, lanes};
use super::sorted::{Census, MOST_SETS};
use super::sweep::Sweeper;
use super::tree::Tree;
use super::{bisect, keys};
use crate::Result;
use crate::engine::{Context, Pages, hold};
use crate::machine::cache_share;
use crate::queens::colour::board::listing::Lister;
use crate::simd::{Simd, WithSimd, vectorised};

/// About the placements of a key: in a tree, and in the lists of a bisecting join.
const KEY_PLACEMENTS: [usize; 2] = [1 << 15, 1 << 13];

/// About the bytes of an inner placement while its tree grows, and of a placement that is bisected.
const PLACEMENT_BYTES: [usize; 2] = [22, 8];

/// Lists are not made shorter than this to save memory.
const SHORTEST_LIST: usize = 1 << 14;

/// The records that the groups of a task meet: so many are worth a task, and so many repay its listing.
const TASK_RECORDS: [usize; 2] = [1 << 16, 1 << 21];

/// Bisecting wins if the share of pairs that fit is below this over the cube root of a cell's pairs: with
/// the widest vectors, and with others. It is fitted to joins of n = 23 to 29.
const SPARSE: [f64; 2] = [2.0e-3, 3.2e-3];

/// The placements of each quarter from which that share is judged.
const TRIED: usize = 3000;

/// The tasks of a tree join that a probe does.
const PROBED_TASKS: usize = 6;

/// Every outer set with every inner set. Its table has a line for each outer set, with a count for each
/// inner one.
pub struct Join {
    pub geometry: Geometry,
    /// If not, its memory is planned for a tree, but it is bisected all the same if a sample is sparse.
    pub is_bisected: bool,
    /// The outer ones, and the inner.
    pub sets: [Sets; 2],
    /// The name under which the time of testing its pairs is reported.
    pub phase: &'static str,
}

/// The numbers of some outer sets, and of some inner ones.
type Slice = [Range<usize>; 2];

impl Join {
    /// Whether so few of a colour's pairs fit that bisecting wins in all of its joins.
    pub fn suits_bisecting(n: u32, queens: u32) -> bool {
        2 * queens >= n + 6
    }

    pub fn cells(&self) -> usize {
        self.sets[0].len() * self.sets[1].len()
    }

    /// About the bytes of the lists of a slice that has so many placements on each quarter.
    fn list_bytes([outer, inner]: [usize; 2], is_bisected: bool) -> usize {
        let listed = if is_bisected { outer + inner } else { inner };
        listed * PLACEMENT_BYTES[usize::from(is_bisected)]
    }

    /// About the bytes that it takes in one slice, beside its table and [`Join::thread_bytes`].
    pub fn wanted_bytes(&self, threads: usize) -> usize {
        // The typical number is about a quarter too low.
        let lists = self.sets.each_ref().map(|sets| sets.len() * self.geometry.typical(sets));
        let hits = if self.is_bisected { threads * Hits::wanted_bytes(self.cells()) } else { 0 };
        Self::list_bytes(lists, self.is_bisected) / 3 * 4 + hits
    }

    /// About the bytes that each thread takes, however it is sliced.
    pub fn thread_bytes(&self) -> usize {
        let [outer, inner] = self.sets.each_ref().map(|sets| self.geometry.typical(sets));
        let lister = self.sets.iter().map(|sets| self.geometry.lister_bytes(sets)).max();
        let own = |is_bisected| match is_bisected {
            true => bisect::bytes(outer * self.sets[0].len() + inner * self.sets[1].len()),
            false => super::sweep::bytes(self.sets[1].len().min(MOST_SETS), MAX_LANES * outer),
        };
        own(self.is_bisected).max(own(true)) + lister.unwrap_or(0)
    }
}

/// Fills the table of a join, with `room` bytes for its lists.
pub struct Joining<'a> {
    pub join: &'a Join,
    pub room: usize,
    /// The threads that have a share of that, of which a probe is one.
    pub threads: usize,
    pub crew: &'a Crew<'a>,
}

impl WithSimd for Joining<'_> {
    type Output = Result<Pages<u16>>;

    fn call<S: Simd>(self, simd: S) -> Self::Output {
        let Self { join, crew, .. } = self;
        let context = crew.team.context();
        let [outer, inner] =
            join.sets.each_ref().map(|of| join.geometry.sample(simd, of, &context));
        let samples = [outer?, inner?];
        let is_bisected = join.is_bisected || vectorised!(simd, is_sparse::<S>(&samples));
        // The tree join writes every count, but a probe of it only some.
        let mut table = match crew.is_probe() && !is_bisected {
            true => Pages::zeros(join.cells(), join.cells(), &context)?,
            false => Pages::new(join.cells(), &context)?,
        };
        if is_bisected {
            let parts = Vec::from_iter(table.chunks_mut(1 << 22).map(std::sync::Mutex::new));
            let clear = |part: usize, (): &mut (), _: &Context| {
                hold(&parts[part]).fill(0);
                Ok(())
            };
            crew.stage(Stage::whole("products", parts.len()), |_| Ok(()), clear)?;
        }
        let slicing = Slicing { joining: self, is_bisected, samples };
        let slices = slicing.slices::<S>();
        crew.each(slices.len(), &mut |at| slicing.slice(simd, &slices[at], &mut table))?;
        Ok(table)
    }
}

/// Whether so few of the samples' pairs fit that bisecting wins.
#[inline(always)]
fn is_sparse<S: Simd>(samples: &[Sample; 2]) -> bool {
    let [outer, inner] = samples.each_ref().map(|of| &of.words[..of.words.len().min(TRIED)]);
    let mut fitting = 1_u64;
    for outer in outer {
        for inner in inner {
            fitting = fitting.wrapping_add(u64::from(outer & inner == 0));
        }
    }
    let share = fitting as f64 / (1 + outer.len() * inner.len()) as f64;
    let cell: f64 = samples.iter().map(|of| of.words.len() as f64 / of.sets as f64).product();
    share * cell.max(1.0).cbrt() < SPARSE[usize::from(S::BYTES < 64)]
}

/// A join whose way is chosen.
struct Slicing<'a> {
    joining: Joining<'a>,
    is_bisected: bool,
    /// Of the outer quarter, and of the inner one.
    samples: [Sample; 2],
}

impl Slicing<'_> {
    /// The bytes for lists. The bisecting join leaves some for its hits.
    fn list_room(&self) -> usize {
        let Joining { join, room, threads, .. } = self.joining;
        let hits = (threads * Hits::wanted_bytes(join.cells())).min(room / 4);
        room - if self.is_bisected { hits } else { 0 }
    }

    /// The bytes for each thread's hits, beside lists of so many.
    fn hit_room(&self, lists: usize) -> usize {
        let Joining { join, room, threads, .. } = self.joining;
        // One that was planned as a tree join takes about as much as that would.
        let most = if join.is_bisected { room } else { join.wanted_bytes(threads) / 2 };
        room.saturating_sub(lists).min(most) / threads
    }

    /// The fewest equal slices that should fit.
    fn slices<S: Simd>(&self) -> Vec<Slice> {
        let Self { joining: Joining { join, .. }, is_bisected, ref samples } = *self;
        let sets = join.sets.each_ref().map(Sets::len);
        let mut parts = sets.map(|sets| sets.div_ceil(MOST_SETS));
        if !is_bisected {
            // A sweep touches a counter for each record. If those of all threads overflowed the cache,
            // each core of a server would move ten times as much to and from memory.
            let cached = cache_share().map_or(MOST_SETS, |bytes| bytes / 2 * 3 / lanes::<S>());
            parts = [1, sets[1].div_ceil(cached.clamp(MOST_SETS / 4, MOST_SETS))];
        }
        loop {
            let lists = [0, 1].map(|side| samples[side].placements(sets[side]) / parts[side]);
            let side = usize::from(!is_bisected || lists[1] > lists[0]);
            let is_short = parts[side] == sets[side] || lists[side] <= SHORTEST_LIST;
            if is_short || Join::list_bytes(lists, is_bisected) <= self.list_room() {
                break;
            }
            parts[side] += 1;
        }
        let cut = |side: usize| {
            let bound = move |part: usize| part * sets[side] / parts[side];
            (0..parts[side]).map(move |part| bound(part)..bound(part + 1))
        };
        cut(0).flat_map(|outer| cut(1).map(move |inner| [outer.clone(), inner])).collect()
    }

    /// Counts a slice, in halves if it has more placements than its sample promised.
    fn slice<S: Simd>(&self, simd: S, slice: &Slice, table: &mut [u16]) -> Result<()> {
        let Self { joining: Joining { join, crew, room, .. }, is_bisected, ref samples } = *self;
        let context = crew.team.context();
        let lists = [0, 1].map(|side| samples[side].placements(slice[side].len()));
        let listed = if is_bisected { (lists[0] + lists[1]) / 2 } else { lists[1] };
        let keys = listed / KEY_PLACEMENTS[usize::from(is_bisected)];
        let geometry = join.geometry.ranked(samples, (keys | 1).ilog2(), is_bisected, &context);
        let count = |side: usize| {
            Census::take(simd, &geometry, (&join.sets[side], slice[side].clone()), crew)
        };
        let inner = count(1)?;
        let outer = is_bisected.then(|| count(0)).transpose()?;
        let queens = join.sets[1].queens();
        let tree = || Tree::bytes(&inner.counts, queens);
        let bytes = inner.bytes() + outer.as_ref().map_or_else(tree, Census::bytes);
        let fits = if is_bisected { room - room / 8 } else { room };
        let lists = [outer.as_ref().map_or(0, Census::placements), inner.placements()];
        let longer = usize::from(lists[1] >= lists[0]);
        if bytes > fits && slice[longer].len() > 1 && lists[longer] > SHORTEST_LIST {
            drop((inner, outer));
            let Range { start, end } = slice[longer];
            let bounds = [start, start.midpoint(end), end];
            return crew.each(2, &mut |half| {
                let mut slice = slice.clone();
                slice[longer] = bounds[half]..bounds[half + 1];
                self.slice(simd, &slice, table)
            });
        }

        let width = join.sets[1].len();
        let table = &mut table[slice[0].start * width..slice[0].end * width][slice[1].start..];
        let inner = inner.sort(simd, crew)?;
        if let Some(outer) = outer {
            let sorted = [&outer.sort(simd, crew)?, &inner];
            let hits = self.hit_room(bytes);
            let target = keys::Target { table, width, others: geometry.others(), hits };
            return keys::join(simd, sorted, target, join.phase, crew);
        }
        let sample = geometry.sample(simd, &join.sets[0], &context)?;
        let tree = Tree::grow(simd, &inner, queens, &sample, crew)?;
        drop(inner);
        crew.within(1.0, tree.weight, || {
            self.sweep(simd, &geometry, &tree, [lists[1], slice[1].len()], table)
        })
    }

    /// Takes every outer set down a tree of so many records and sets, whose counts begin the `table`.
    fn sweep<S: Simd>(
        &self,
        simd: S,
        geometry: &Geometry,
        tree: &Tree,
        [records, inner]: [usize; 2],
        table: &mut [u16],
    ) -> Result<()> {
        let Joining { join, crew, .. } = self.joining;
        let [outer, width] = join.sets.each_ref().map(Sets::len);
        let most_groups = outer / lanes::<S>() / (16 * crew.team.threads());
        let [least, enough] = TASK_RECORDS.map(|all| all.div_ceil(records.max(1)));
        let size = lanes::<S>() * enough.min(most_groups).max(least);
        let tasks = outer.div_ceil(size);
        let length = table.len();
        let lengths = (0..tasks).map(|task| (size * width).min(length - task * size * width));
        let tables = stretches(table, lengths);
        let stage = Stage { phase: join.phase, tasks, probed: PROBED_TASKS, is_main: true };
        let new =
            |_: &Context| Ok((Lister::default(), Sweeper::new(simd, geometry.others(), inner)?));
        crew.stage(stage, new, |task, (lister, sweeper), context| {
            let table = &mut **hold(&tables[task]);
            let Range { start, end } = task * size..outer.min((task + 1) * size);
            let mut add = |set: usize, words: &[u64]| {
                let lane = set % lanes::<S>();
                sweeper.add(lane, words);
                if lane + 1 == lanes::<S>() || set + 1 == end {
                    sweeper.join(tree, context)?;
                    sweeper.unload(lane + 1, &mut table[(set - lane - start) * width..], width);
                }
                Ok(())
            };
            geometry.list(simd, (&join.sets[0], start..end), lister, context, &mut add)
        })?;
        Ok(())
    }
}
