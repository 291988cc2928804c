//! Two runs of one plan, compared piece by piece.

use std::collections::HashMap;

use super::survey::Survey;
use super::verify::{Findings, Held};
use crate::{Error, Result};

impl Survey {
    /// Fails if a file is in both sets, since it would only be compared with itself.
    pub fn require_apart(&self, other: &Self) -> Result<()> {
        let is_shared = |path| {
            other
                .files
                .iter()
                .any(|file| same_file::is_same_file(path, &file.path).unwrap_or(false))
        };
        match self.files.iter().map(|file| &file.path).find(|&path| is_shared(path)) {
            None => Ok(()),
            Some(path) => Err(Error::Invalid(format!(
                "{} is named for both runs; count again into other files, and name those",
                path.display()
            ))),
        }
    }

    /// Compares the pieces that both sets hold, which are of one problem and plan. Also says how many
    /// of them took different routes.
    pub fn compare(&self, other: &Self) -> (Findings, u64) {
        let mut theirs = HashMap::<u64, Vec<Held>>::new();
        other.held().for_each(|held| theirs.entry(held.1.piece).or_default().push(held));
        let shared = Vec::from_iter(self.held().filter(|held| theirs.contains_key(&held.1.piece)));
        let (mut found, mut crossed) = (Findings::of(self, &shared), 0);
        found.faults.extend(other.bad_files());
        if shared.is_empty() && found.saved > 0 {
            found.faults.push("the two runs have no piece in common yet".into());
        }
        let route = |(file, entry): Held| file.run_of(entry).is_second_route();
        let values = |(file, entry): Held| {
            format!("{} (unit {} is {})", file.sum_of(entry), entry.unit, file.unit_of(entry))
        };
        let words = |held @ (file, entry): Held| {
            let (path, host) = (file.path.display(), file.run_of(entry).host());
            format!("{} in {path}, by host {host}", values(held))
        };
        for ours in shared {
            let (piece, others) = (ours.1.piece, &theirs[&ours.1.piece]);
            crossed += u64::from(others.iter().any(|&held| route(held) != route(ours)));
            if let Some(&wrong) = others.iter().find(|&&held| values(held) != values(ours)) {
                let sentence = format!("piece {piece} differs: {}; {}", words(ours), words(wrong));
                found.differences.insert(piece, sentence);
            }
        }
        (found, crossed)
    }
}
