//! What a check of saved sums has shown, and how much of the problem that is.

use std::collections::BTreeMap;

use super::survey::Survey;
use crate::engine::progress::Portion;

/// What a check covered, and what it found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Findings {
    /// The pieces of the plan.
    pub planned: u64,
    /// The pieces that the files hold.
    pub saved: u64,
    /// The pieces that were chosen.
    pub pieces: u64,
    /// Those whose sums were computed again, or compared with another computation's in the files.
    pub sums: u64,
    /// The share of the whole problem that was so checked, from 0 to 1, by the work that is expected
    /// of each piece.
    pub share: f64,
    /// The pieces that were computed by the first route and by the second.
    pub by_two_routes: u64,
    /// In a comparison, the saved pieces that the other run lacks, or has only as copies.
    pub unconfirmed: u64,
    /// The saved units that the plain route computed again.
    pub units: u64,
    /// The seed, if the pieces were a random sample.
    pub seed: Option<u64>,
    /// The most wrong sums that could have passed: any, or in a random sample 1 time in 20 or more.
    pub could_miss: u64,
    /// Each piece that differs, with a sentence about it.
    pub differences: BTreeMap<u64, String>,
    /// What is wrong with the files as a whole.
    pub faults: Vec<String>,
}

impl Findings {
    /// Whether all that was to be checked was checked, and is right.
    pub fn is_sound(&self) -> bool {
        self.differences.is_empty() && self.faults.is_empty() && self.unconfirmed == 0
    }

    /// Whether the check is sound, and every piece of the plan was computed by two routes.
    pub fn is_complete(&self) -> bool {
        self.is_sound() && [self.saved, self.by_two_routes] == [self.planned; 2]
    }

    /// The findings on these files, of which the sums of the pieces `checked` are looked at.
    pub(super) fn of(survey: &Survey, checked: Vec<u64>, cost: &dyn Fn(u64) -> f64) -> Self {
        let planned = survey.header().plan.pieces;
        let (saved, sums) = (survey.numbers().count() as u64, checked.len() as u64);
        let mut faults = survey.bad_files();
        // Files that should hold work and hold none have passed no check.
        let is_idle = saved == 0 && !survey.files.iter().all(|file| file.is_finished());
        faults.extend(is_idle.then(|| "nothing is saved yet".into()));
        Self {
            planned,
            saved,
            pieces: sums,
            sums,
            share: Portion::of(checked, planned, cost).share,
            could_miss: saved - sums,
            differences: survey.disputes(),
            faults,
            ..Self::default()
        }
    }
}
