//! Two runs of one plan, compared piece by piece. Only another computation confirms a piece: a copy of
//! its line does not.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::findings::Findings;
use super::saved::{Held, Saved};
use super::survey::{Survey, values};
use crate::Result;
use crate::error::refuse;

impl Survey {
    /// Fails if a file is in both sets, since it would only be compared with itself.
    pub fn require_apart(&self, other: &Self) -> Result<()> {
        for path in self.files.iter().map(|file| &file.path) {
            let is_same = |file: &Saved| same_file::is_same_file(path, &file.path).unwrap_or(false);
            if other.files.iter().any(is_same) {
                let path = path.display();
                refuse!(
                    "{path} is named for both runs; count again into other files, and name those"
                );
            }
        }
        Ok(())
    }

    /// Compares each of these pieces with the other set's, which is of the same problem and plan.
    pub fn compare(&self, other: &Self, cost: &dyn Fn(u64) -> f64) -> Findings {
        let mut by_piece = HashMap::<u64, Vec<Held>>::new();
        other.entries().for_each(|held| by_piece.entry(held.1.piece).or_default().push(held));
        let theirs = |ours: Held| by_piece.get(&ours.1.piece).into_iter().flatten().copied();

        // Two runs that would pass for one are two if any piece took them different times.
        let pairs = self.entries().flat_map(|ours| theirs(ours).map(move |held| (ours, held)));
        let told_apart: HashSet<_> = pairs
            .filter(|&(ours, held)| may_be_one_run(ours, held) && ours.1.times != held.1.times)
            .map(|(ours, held)| [ours, held].map(run_key))
            .collect();
        let is_copy = |ours, held| {
            may_be_one_run(ours, held) && !told_apart.contains(&[ours, held].map(run_key))
        };

        let mut confirmed = Vec::new();
        let mut by_two_routes = 0;
        let mut differences = BTreeMap::new();
        for ours in self.held() {
            let mut others = theirs(ours).filter(|&held| !is_copy(ours, held)).peekable();
            confirmed.extend(others.peek().map(|_| ours));
            by_two_routes += u64::from(others.any(|held| took_different_routes(ours, held)));
            if let Some(wrong) = theirs(ours).find(|&held| values(held) != values(ours)) {
                let piece = ours.1.piece;
                let sentence = format!("piece {piece} differs: {}; {}", words(ours), words(wrong));
                differences.insert(piece, sentence);
            }
        }

        let mut found = Findings::of(self, &confirmed, cost);
        found.faults.extend(other.bad_files());
        if confirmed.is_empty() && found.saved > 0 {
            found.faults.push(match self.entries().any(|ours| theirs(ours).next().is_some()) {
                true => "the two runs cannot be told from copies of one".into(),
                false => "the two runs have no piece in common yet".into(),
            });
        }
        Findings { by_two_routes, unconfirmed: found.saved - found.sums, differences, ..found }
    }

    /// Whether all of these pieces took one route, and all of the other set's the other.
    pub fn took_other_route_than(&self, other: &Self) -> bool {
        let all_took = |survey: &Self, is_second| {
            survey.entries().all(|(file, entry)| file.took_second_route(entry) == Some(is_second))
        };
        [false, true].into_iter().any(|route| all_took(self, route) && all_took(other, !route))
    }
}

/// What is the same for the pieces of one run in one file.
fn run_key((file, entry): Held) -> (*const Saved, u32, usize) {
    (file, entry.run, entry.starts_before)
}

/// Whether nothing that the files say of two pieces' runs tells them apart.
fn may_be_one_run(ours: Held, theirs: Held) -> bool {
    let [our_run, their_run] = [ours, theirs].map(|(file, entry)| file.run_of(entry));
    let is_undescribed = our_run.number == 0 || their_run.number == 0;
    // A line fits no file of another shard.
    ours.0.header.shard == theirs.0.header.shard
        && ours.1.run == theirs.1.run
        && (is_undescribed || our_run == their_run)
}

fn took_different_routes(ours: Held, theirs: Held) -> bool {
    let routes = [ours, theirs].map(|(file, entry)| file.took_second_route(entry));
    routes.contains(&Some(false)) && routes.contains(&Some(true))
}

fn words(held @ (file, entry): Held) -> String {
    let (sum, unit, value) = values(held);
    let (path, host) = (file.path.display(), file.run_of(entry).host());
    format!("{sum} (unit {unit} is {value}) in {path}, by host {host}")
}
