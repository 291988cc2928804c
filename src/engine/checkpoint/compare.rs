//! Two runs of one plan, compared piece by piece. Only another computation confirms a piece: a copy of
//! its line does not.

use std::collections::HashMap;
use std::sync::Arc;

use super::findings::Findings;
use super::saved::Saved;
use super::survey::Survey;
use super::union::{Piece, Union};
use crate::Result;
use crate::error::refuse;

impl Survey {
    /// Fails if a file is in both sets, since it would only be compared with itself.
    pub fn require_apart(&self, other: &Self) -> Result<()> {
        let mut alike = HashMap::<_, Vec<_>>::new();
        let key = |file: &Saved| (file.header.shards.clone(), file.runs.first().cloned());
        other.files.iter().for_each(|file| alike.entry(key(file)).or_default().push(&file.path));
        for file in &self.files {
            let mut others = alike.get(&key(file)).into_iter().flatten();
            if others.any(|other| same_file::is_same_file(&file.path, other).unwrap_or(false)) {
                let path = file.path.display();
                refuse!(
                    "{path} is named for both runs; count again into other files, and name those"
                );
            }
        }
        Ok(())
    }

    /// Compares each of these pieces with the other set's, which is of the same problem and plan.
    pub fn compare(&self, other: &Self, cost: &dyn Fn(u64) -> f64) -> Findings {
        let both = Union::new(self.files.iter().chain(&other.files).map(Arc::clone).collect());
        let ours = both.pieces().filter(|piece| piece.file() < self.files.len());
        let compared = ours.filter(|piece| piece.is_repeated());
        let mut found = Findings::of(self, compared.clone().map(Piece::number).collect(), cost);
        found.differences.extend(compared.clone().filter_map(Piece::dispute));
        found.by_two_routes = compared.filter(|piece| piece.took_both_routes()).count() as u64;
        found.unconfirmed = found.saved - found.sums;
        found.faults.extend(other.bad_files());
        if found.sums == 0 && found.saved > 0 {
            found.faults.push(match self.numbers().any(|piece| other.piece(piece).is_some()) {
                true => "the two runs cannot be told from copies of one".into(),
                false => "the two runs have no piece in common yet".into(),
            });
        }
        found
    }

    /// Whether all of these pieces took one route, and all of the other set's the other.
    pub fn took_other_route_than(&self, other: &Self) -> bool {
        let all_took =
            |survey: &Self, is_second| survey.pieces().all(|piece| piece.took_route(is_second));
        [false, true].into_iter().any(|route| all_took(self, route) && all_took(other, !route))
    }
}
