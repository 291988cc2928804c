//! What the files of a run cover, and their sum if that is every piece.

use std::collections::BTreeMap;
use std::ops::Deref;

use super::format::Header;
use super::saved::{Saved, add_up};
use super::union::{Piece, Union};
use crate::engine::erased::AnyProblem;
use crate::engine::numbers::Numbers;
use crate::engine::shard::index_of;
use crate::engine::{Plan, Shards};
use crate::error::refuse;
use crate::words::counted;
use crate::{Error, Result};

/// Of more files or pieces than this that have the same fault, only the first are named.
const NAMED: usize = 100;

/// A run: the pieces that any of some checkpoints hold.
pub(crate) struct Survey {
    /// Of the files of one problem and plan, in the order of their shards. There is at least one.
    union: Union,
    /// Why each other file was set aside.
    strays: Vec<String>,
}

impl Deref for Survey {
    type Target = Union;

    fn deref(&self) -> &Union {
        &self.union
    }
}

impl Survey {
    pub(super) fn new(union: Union, strays: Vec<String>) -> Self {
        Self { union, strays }
    }

    /// The header of the first file, whose problem and plan all share.
    pub fn header(&self) -> &Header {
        &self.files[0].header
    }

    /// Fails unless the files are of this problem and plan.
    pub fn require(&self, problem: &str, plan: Plan) -> Result<()> {
        self.header().require(&self.files[0].path, problem, plan)
    }

    /// All the shards, if all files have the same N in their `I/N`.
    pub fn shards(&self) -> Option<Shards> {
        let count = self.header().shards.count();
        let is_common = self.files.iter().all(|file| file.header.shards.count() == count);
        is_common.then(|| Shards::range([1, count], count))
    }

    /// Those of some `shards` that have a piece which no file holds, or a damaged file.
    pub fn missing(&self, shards: &Shards) -> Numbers {
        let count = shards.count();
        let files = self.files.iter().filter(|file| file.header.shards.count() == count);
        let damaged = files.filter(|file| !file.damaged.is_empty());
        let damaged = Numbers::of(damaged.flat_map(|file| file.header.shards.indices.ranges()));
        shards.indices.without(&self.covered(count).without(&damaged))
    }

    /// The shards of `count` whose pieces are all saved.
    fn covered(&self, count: u64) -> Numbers {
        let pieces = self.header().plan.pieces;
        let mut saved = rustc_hash::FxHashMap::<u64, u64>::default();
        self.numbers().for_each(|piece| *saved.entry(index_of(piece, count)).or_default() += 1);
        saved.retain(|&index, saved| Shards::range([index; 2], count).of(pieces).len == *saved);
        // If the first round is not finished, those that it has not reached are empty.
        let empty =
            match (pieces < count).then(|| [pieces, count - 1].map(|at| index_of(at, count))) {
                Some([first, last]) if first > last => vec![[first, count], [1, last]],
                range => Vec::from_iter(range),
            };
        Numbers::of(saved.into_keys().map(|index| [index; 2]).chain(empty))
    }

    /// Whether the files are of a run by the second route.
    pub(super) fn is_second_route(&self) -> bool {
        self.files.iter().filter_map(|file| file.is_second_route()).min() == Some(true)
    }

    /// Names the files of the first route, if others take the second.
    pub fn mixed_routes(&self) -> Option<String> {
        let taking = |is_second| {
            self.files.iter().filter(move |file| file.is_second_route() == Some(is_second))
        };
        let first = taking(false).next().filter(|_| taking(true).next().is_some())?;
        let files = match taking(false).count() - 1 {
            0 => format!("{} takes", first.path.display()),
            more => format!("{} and {more} more take", first.path.display()),
        };
        Some(format!("{files} the first route, and other files the second"))
    }

    /// Fails if a file is unreadable or of another run, since that may be the one that was meant.
    pub(super) fn require_no_strays(&self) -> Result<()> {
        if !self.strays.is_empty() {
            refuse!("{}\nname only checkpoints of this count", self.strays.join("\n"));
        }
        Ok(())
    }

    /// What is wrong with each file that is unreadable, foreign or damaged.
    pub fn bad_files(&self) -> Vec<String> {
        let damage = self.files.iter().filter_map(|file| file.damage());
        let damage = damage.map(|damage| format!("{damage}; run its command again to repair it"));
        self.strays.iter().cloned().chain(damage).collect()
    }

    /// Each piece whose computations differ, with a sentence that names their hosts.
    pub(super) fn disputes(&self) -> BTreeMap<u64, String> {
        self.pieces().filter_map(Piece::dispute).collect()
    }

    /// What is wrong with the files, beyond being unfinished.
    pub fn faults(&self) -> Vec<String> {
        let mut disputes = some_of(self.disputes().into_values(), "pieces differ");
        if !disputes.is_empty() {
            disputes.push("`everyway repair` drops what differs, to be counted again".into());
        }
        [self.bad_files(), disputes].concat()
    }

    /// Whether a file says that the answer is just the sum of the pieces.
    pub fn is_plain_sum(&self) -> bool {
        self.files.iter().any(|file| file.is_plain_sum)
    }

    /// The work that no file holds.
    pub fn shortfalls(&self) -> Vec<String> {
        let (saved, pieces) = (self.numbers().count() as u64, self.header().plan.pieces);
        let Some(shards) = self.shards().filter(|_| saved < pieces) else {
            let first = self.numbers().zip(0..).take_while(|(piece, at)| piece == at).count();
            let missing = counted(pieces - saved, "piece");
            let sentence = format!("missing {missing} of {pieces}, of which the first is {first}");
            return Vec::from_iter((saved < pieces).then_some(sentence));
        };
        let missing = shards.indices.without(&self.covered(shards.count()));
        let is_unfinished =
            |file: &&Saved| file.header.shards.indices.ranges().any(|range| missing.meets(range));
        let unfinished = self.files.iter().map(|file| &**file).filter(is_unfinished).map(|file| {
            let (path, shards) = (file.path.display(), &file.header.shards);
            let (done, all) = (file.entries.len(), file.dealt());
            format!("{path} (shard {shards}) is unfinished: {done} of {all} pieces")
        });
        let mut found = some_of(unfinished, "files are unfinished");
        let begun = self.files.iter().flat_map(|file| file.header.shards.indices.ranges());
        let absent = missing.without(&Numbers::of(begun));
        if !absent.is_empty() {
            found.push(format!("missing shards of {}: {absent}", shards.count()));
        }
        found
    }

    /// The sum of all pieces, or else [`Error::Invalid`] with a line for all that stands in its way.
    pub fn sum(&self, problem: &dyn AnyProblem) -> Result<String> {
        let faults = [self.faults(), self.shortfalls()].concat();
        if !faults.is_empty() {
            return Err(Error::Invalid(faults.join("\n")));
        }
        // The definition of a cover, which owes nothing to the rule of shards.
        if !self.numbers().eq(0..problem.plan().pieces) {
            return Err(Error::Inconsistent("the files do not hold every piece".into()));
        }
        add_up(problem, self.pieces().map(Piece::first))
    }
}

/// The first few sentences, and one that says of how many more this is the `fault`.
fn some_of(mut sentences: impl Iterator<Item = String>, fault: &str) -> Vec<String> {
    let mut named = Vec::from_iter(sentences.by_ref().take(NAMED));
    let more = sentences.count();
    named.extend((more > 0).then(|| format!("{more} more {fault}")));
    named
}
