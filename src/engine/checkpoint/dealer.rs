//! Hands out the missing pieces of a run in lots, and saves the lines that come back.

use std::collections::hash_map::Entry;
use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Checkpoint;
use super::format::{Header, Line, Seal};
use super::journal::Disk;
use super::lot::Lot;
use super::pace::{Pace, Threads};
use super::pile::Pile;
use super::provenance::Run;
use super::saved::Saved;
use super::survey::Survey;
use crate::engine::erased::AnyProblem;
use crate::engine::hand::Hand;
use crate::engine::ledger::Ledger;
use crate::engine::progress::total_cost;
use crate::engine::{Runner, Shard};
use crate::error::refuse;
use crate::{Error, Result};

/// The checkpoints that it writes, for the first route and the second.
const FILES: [&str; 2] = ["first-route", "second-route"];

/// The most pieces of a lot.
const MOST_PIECES: usize = 1 << 16;

/// The one writer of a checkpoint whose pieces other processes compute. Each lot is a run in the file.
pub struct Dealer {
    problem: Arc<dyn AnyProblem + Send>,
    header: Header,
    seal: Seal,
    is_second_route: bool,
    path: PathBuf,
    disk: Disk,
    last_run: u32,
    /// The pieces that were missing at the start, and how many of them are dealt.
    missing: Hand,
    dealt: u64,
    /// A hash of the values of each of them that has come back.
    returned: FxHashMap<u64, u64>,
    pace: Pace,
}

impl Dealer {
    pub(in crate::engine) fn open(
        problem: Arc<dyn AnyProblem + Send>,
        definition: &str,
        directory: &Path,
        runner: &Runner,
    ) -> Result<Self> {
        let is_second_route = runner.is_second_route;
        let shards = Shard::WHOLE.into();
        let header = Header { problem: definition.into(), plan: problem.plan(), shards };
        fs::create_dir_all(directory)
            .map_err(|error| Error::file("make the directory", directory, error))?;
        let own = Checkpoint::new(directory.join(FILES[usize::from(is_second_route)]), definition);
        let (lease, path) = own.lease(runner)?;
        let survey = run_in(directory, &header)?;
        let saved = own.parse(own.text()?, &header, runner)?;

        let pieces = survey.iter().flat_map(|survey| survey.pieces());
        let held = pieces.filter(|piece| piece.took_route(is_second_route));
        let mut pace = Pace::default();
        for piece in held.clone() {
            pace.timed += problem.cost(piece.number());
            pace.core_seconds += piece.seconds();
        }
        // A file has each piece once, even one whose route is no longer on record.
        let in_own = saved.iter().flat_map(Saved::held).map(|(_, entry)| entry.piece);
        let held = held.map(|piece| piece.number()).chain(in_own);
        let missing = header.shards.of_all_but(header.plan.pieces, held);
        pace.left = total_cost(missing.len, &|at| problem.cost(missing.piece(at)));
        pace.whole = pace.timed + pace.left;

        let (text, seal) = header.to_text();
        let disk = Disk::open(&path, lease, &saved.as_ref().map_or(text, Saved::repaired))?;
        let (last_run, returned) = (saved.as_ref().map_or(0, Saved::last_run), Default::default());
        Ok(Self {
            problem,
            header,
            seal,
            is_second_route,
            path,
            disk,
            last_run,
            missing,
            dealt: 0,
            returned,
            pace,
        })
    }

    /// The next lot for a worker that has `own` threads of `all`, unless every piece is dealt.
    pub fn deal(&mut self, own: u64, all: u64) -> Option<Lot> {
        let threads = Threads { own: own.max(1), all: all.max(own).max(1) };
        let left = self.missing.len - self.dealt;
        let wanted = match self.problem.is_staged() {
            true => self.pace.next_staged(threads, self.problem.staged_seconds()),
            false => self.pace.next(threads),
        };
        // Each thread gets a piece, unless that leaves other workers without.
        let fewest = threads.own.min((left as f64 * threads.share()).ceil() as u64) as usize;
        let (mut pieces, mut cost) = (Vec::new(), 0.0);
        for piece in (self.dealt..self.missing.len).map(|at| self.missing.piece(at)) {
            if pieces.len() >= fewest && cost > wanted || pieces.len() == MOST_PIECES {
                break;
            }
            cost += self.problem.cost(piece);
            pieces.push(piece);
        }
        self.dealt += pieces.len() as u64;
        self.pace.left -= cost;
        let (plan, is_second_route) = (self.header.plan.to_string(), self.is_second_route);
        (left > 0).then_some(Lot { plan, pieces, is_second_route })
    }

    /// Saves what some lots have returned, in one write. Call it every second or so, with lots or without, to
    /// keep the lease. A bad lot is an error, once the others are saved.
    pub fn save(&mut self, lots: &[impl AsRef<str>]) -> Result<()> {
        let mut text = String::new();
        let entered = Vec::from_iter(lots.iter().map(|lot| self.enter(lot.as_ref(), &mut text)));
        self.disk.append(&text)?;
        entered.into_iter().collect()
    }

    /// Adds the new pieces of a lot to `text`, as the file's next run.
    fn enter(&mut self, lot: &str, text: &mut String) -> Result<()> {
        let lines = lot.lines().map(|line| self.seal.open(line).and_then(Line::read));
        let mut lines = lines.collect::<Option<Vec<_>>>().unwrap_or_default().into_iter();
        let run = match lines.next() {
            Some(Line::Start(run)) if run.is_second_route() == Some(self.is_second_route) => run,
            _ => refuse!(
                "a worker returned lines that are damaged, or of another count; they are not saved, so repeat the call"
            ),
        };
        let (number, before) = (self.last_run + 1, self.returned.len());
        let (mut own, mut disputed) = (String::new(), None);
        self.seal.write(&mut own, Line::Start(Run { number, ..run }));
        for mut line in lines {
            if let Line::Piece { piece, sum, unit, unit_sum, origin: Some((run, micros)), .. } =
                &mut line
            {
                let values = FxBuildHasher.hash_one((*sum, *unit, *unit_sum));
                match self.returned.entry(*piece) {
                    Entry::Occupied(first) if *first.get() != values => disputed = Some(*piece),
                    Entry::Vacant(place) if self.missing.has(*piece) => {
                        place.insert(values);
                        self.pace.timed += self.problem.cost(*piece);
                        self.pace.core_seconds += *micros as f64 / 1e6;
                        *run = number;
                        self.seal.write(&mut own, line);
                    }
                    _ => {}
                }
            } else if matches!(line, Line::Stop { .. }) {
                self.seal.write(&mut own, line);
            }
        }
        if self.returned.len() > before {
            self.last_run = number;
            text.push_str(&own);
        }
        disputed.map_or(Ok(()), |piece| Err(self.keep_dissent(piece, lot)))
    }

    /// Gives a lot that contradicts another a file of its own, where `merge` and `repair` see it.
    fn keep_dissent(&self, piece: u64, lot: &str) -> Error {
        let path = self.path.with_added_extension(format!("{:016x}", FxBuildHasher.hash_one(lot)));
        match fs::write(&path, self.header.to_text().0 + lot) {
            Ok(()) => Error::Inconsistent(format!(
                "two workers gave piece {piece} different values, which {} and {} hold until `everyway repair` drops them",
                self.path.display(),
                path.display()
            )),
            Err(error) => Error::file("write", &path, error),
        }
    }

    /// The share of the work that is saved.
    pub fn fraction(&self) -> f64 {
        (self.pace.timed / self.pace.whole).min(1.0)
    }
}

/// The checkpoints in `directory`, if it has any. They must all be of this problem and plan.
fn run_in(directory: &Path, header: &Header) -> Result<Option<Survey>> {
    let pile = Some(Pile::read(&[directory])).filter(|pile| !pile.is_empty());
    let Some(survey) = pile.map(Pile::into_run).transpose()? else { return Ok(None) };
    survey.require_no_strays()?;
    survey.require(&header.problem, header.plan.clone()).map(|()| Some(survey))
}
