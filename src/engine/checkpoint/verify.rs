//! Computing saved sums again, through [`Problem::recompute`].

use std::sync::{Mutex, PoisonError};

use super::saved::{Entry, Saved};
use super::survey::Survey;
use crate::engine::ledger::Ledger;
use crate::engine::{Context, Plan, Problem, Random, Runner, Tally};
use crate::{Error, Result};

/// Which saved pieces to check, and how much of each.
pub(crate) struct Selection {
    /// How many pieces to draw, if none are named.
    pub sample: u64,
    pub seed: u64,
    pub named: Vec<u64>,
    /// Every unit of a piece, against the piece's sum, and not only the saved unit.
    pub whole: bool,
}

/// What was checked, and what was wrong.
pub(crate) struct Findings {
    pub pieces: usize,
    pub units: u64,
    /// Each piece that differs, and a sentence about it.
    pub differences: Vec<(u64, String)>,
}

/// One saved piece under test.
struct Check<'a, T> {
    file: &'a Saved,
    entry: &'a Entry,
    /// The numbers, within the audit, of this check's first unit and of the one after its last.
    start: u64,
    end: u64,
    /// The sum of the recomputed units, and the value of the saved one among them.
    found: Mutex<(T, Option<T>)>,
}

/// The checks as a problem with a piece for each unit, so that threads share even a single check.
struct Audit<'a, P: Problem> {
    problem: &'a P,
    checks: Vec<Check<'a, P::Tally>>,
    whole: bool,
}

impl Survey {
    /// Checks saved pieces of `problem` by its second route.
    pub fn verify<P: Problem>(
        &self,
        problem: &P,
        runner: &Runner,
        selection: &Selection,
    ) -> Result<Findings> {
        let mut audit = Audit { problem, checks: Vec::new(), whole: selection.whole };
        let mut end = 0;
        for (file, entry) in self.select(selection)? {
            let (start, units) = (end, problem.units(entry.piece));
            end += if selection.whole { units } else { u64::from(entry.unit < units) };
            let found = Mutex::new((P::Tally::zero(), None));
            audit.checks.push(Check { file, entry, start, end, found });
        }
        runner.sum(&audit, &audit)?;
        let differences = audit.checks.iter().filter_map(|check| audit.difference(check)).collect();
        Ok(Findings { pieces: audit.checks.len(), units: end, differences })
    }

    fn select(&self, selection: &Selection) -> Result<Vec<(&Saved, &Entry)>> {
        let Selection { sample, seed, named, .. } = selection;
        let (key, mut chosen) = (Random::new(*seed).word(), Vec::new());
        for file in &self.files {
            let is_wanted = |entry: &&Entry| named.is_empty() || named.contains(&entry.piece);
            let wanted = file.entries.iter().filter(is_wanted);
            let lot = |entry: &Entry| Random::new(key ^ entry.piece).word();
            let mut drawn = Vec::from_iter(wanted.map(|entry| (lot(entry), file, entry)));
            drawn.sort_unstable_by_key(|&(lot, ..)| lot);
            // Files take turns, since a faulty machine spoils its own files only.
            chosen.extend((0u64..).zip(drawn));
        }
        let is_saved = |piece: &&u64| chosen.iter().any(|(_, (.., entry))| entry.piece == **piece);
        if let Some(piece) = named.iter().find(|piece| !is_saved(piece)) {
            return Err(Error::Invalid(format!("none of the files has saved piece {piece}")));
        }
        if named.is_empty() {
            chosen.sort_unstable_by_key(|&(turn, (lot, ..))| (turn, lot));
            chosen.truncate(usize::try_from(*sample).unwrap_or(usize::MAX));
        }
        chosen.sort_by_key(|(_, (.., entry))| entry.piece);
        Ok(chosen.into_iter().map(|(_, (_, file, entry))| (file, entry)).collect())
    }
}

impl<'a, P: Problem> Audit<'a, P> {
    /// The check that a piece of the audit belongs to, and its unit of the saved piece.
    fn locate(&self, number: u64) -> (&Check<'a, P::Tally>, u64) {
        let check = &self.checks[self.checks.partition_point(|check| check.end <= number)];
        (check, if self.whole { number - check.start } else { check.entry.unit })
    }

    fn difference(&self, check: &Check<P::Tally>) -> Option<(u64, String)> {
        let Entry { piece, sum, unit, unit_sum } = check.entry;
        let (total, witness) = &*check.found.lock().unwrap_or_else(PoisonError::into_inner);
        let (sum, unit_sum) = (&check.file.text[sum.clone()], &check.file.text[unit_sum.clone()]);
        let is_empty = self.problem.units(*piece) == 0;
        let cause = match witness.as_ref().map(Tally::to_text) {
            _ if (self.whole || is_empty) && total.to_text() != sum => {
                format!("its sum was saved as {sum}, but is {}", total.to_text())
            }
            Some(found) if found != unit_sum => {
                format!("its unit {unit} was saved as {unit_sum}, but is {found}")
            }
            None if !is_empty => format!("it has no unit {unit}"),
            _ => return None,
        };
        Some((*piece, format!("{}: piece {piece} differs: {cause}", check.file.path.display())))
    }
}

impl<P: Problem> Problem for Audit<'_, P> {
    type Tally = P::Tally;
    type Scratch = ();

    fn plan(&self) -> Plan {
        Plan::new("audit", 1, self.len())
    }

    fn cost(&self, number: u64) -> f64 {
        let piece = self.locate(number).0.entry.piece;
        self.problem.cost(piece) / self.problem.units(piece) as f64
    }

    fn shared_bytes(&self) -> u64 {
        self.problem.shared_bytes()
    }

    fn scratch(&self) {}

    fn unit(&self, number: u64, _: u64, _: &mut (), context: &Context) -> Result<P::Tally> {
        let (check, unit) = self.locate(number);
        let value = context.releasing(|| self.problem.recompute(check.entry.piece, unit, context));
        value.unwrap_or_else(|| {
            Err(Error::Invalid("this method has no second route; count by another method".into()))
        })
    }
}

impl<P: Problem> Ledger<P::Tally> for Audit<'_, P> {
    fn len(&self) -> u64 {
        self.checks.last().map_or(0, |check| check.end)
    }

    fn piece(&self, position: u64) -> u64 {
        position
    }

    fn settle(&self, number: u64, tally: &P::Tally) -> Result<()> {
        let (check, unit) = self.locate(number);
        let mut found = check.found.lock().unwrap_or_else(PoisonError::into_inner);
        if unit == check.entry.unit {
            found.1 = Some(tally.clone());
        }
        found.0.accumulate(tally)
    }
}
