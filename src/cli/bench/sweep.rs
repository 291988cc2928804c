//! A table: problems, the variants that are run on each, and what became of every cell.

use std::rc::Rc;
use std::time::Duration;

use super::check::Expected;
use super::peer::Peer;
use super::process::Mark;
use super::puzzle::{Problem, Puzzle};
use crate::cli::status::Status;
use crate::{Isa, Symmetry};

/// How often, and for how long, cells are run.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub repeats: u32,
    pub warm_up: u32,
    pub budget: Duration,
    pub run_limit: Duration,
}

/// One way to count. A setting that makes no difference to it is `None`.
#[derive(Clone, Default, PartialEq)]
pub struct Variant {
    pub peer: Option<Rc<Peer>>,
    pub method: Option<&'static str>,
    pub symmetry: Option<Symmetry>,
    pub isa: Option<Isa>,
    pub prune: Option<bool>,
    pub threads: Option<usize>,
}

impl Variant {
    /// The names of its settings.
    pub const SETTINGS: [&str; 6] = ["program", "method", "symmetry", "isa", "prune", "threads"];

    /// Their values.
    pub fn settings(&self) -> [Option<String>; 6] {
        [
            Some(self.peer.as_ref().map_or("everyway".into(), |peer| peer.name.clone())),
            self.method.map(Into::into),
            self.symmetry.map(|symmetry| symmetry.name().into()),
            self.isa.map(|isa| isa.name().into()),
            self.prune.map(|prune| if prune { "on" } else { "off" }.into()),
            self.threads.map(|threads| threads.to_string()),
        ]
    }

    /// The flags of `count` that choose it.
    pub fn flags(&self) -> impl Iterator<Item = String> {
        let flags = [
            self.method.map(|method| format!("--method={method}")),
            self.symmetry.map(|symmetry| format!("--symmetry={symmetry}")),
            self.isa.map(|isa| format!("--isa={isa}")),
            (self.prune == Some(false)).then(|| "--no-prune".into()),
            self.threads.map(|threads| format!("--threads={threads}")),
        ];
        flags.into_iter().flatten()
    }

    /// Whether the two differ in threads at most.
    pub fn is_like(&self, other: &Self) -> bool {
        Self { threads: other.threads, ..self.clone() } == *other
    }
}

#[derive(Clone, Default)]
pub struct Cell {
    /// Of the timed runs, in their order. Each gave the right answer.
    pub seconds: Vec<f64>,
    /// The shortest life of its process, warm-up included.
    pub cost: Option<f64>,
    pub nodes: Option<u128>,
    /// With the reason in words.
    pub mark: Option<(Mark, String)>,
}

impl Cell {
    /// Takes away its times.
    pub fn set_mark(&mut self, mark: Mark, reason: impl Into<String>) {
        *self = Self { mark: Some((mark, reason.into())), ..Self::default() };
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.mark.as_ref().is_some_and(|own| own.0 == mark)
    }

    pub fn status(&self) -> &'static str {
        match self.mark.as_ref().map(|own| own.0) {
            None if self.seconds.is_empty() => "not run",
            None => "ok",
            Some(Mark::Skipped) => "skipped",
            Some(Mark::CutOff) => "cut off",
            Some(Mark::Refused) => "refused",
            Some(Mark::Failed) => "failed",
            Some(Mark::Wrong) => "wrong",
        }
    }

    pub fn median(&self) -> Option<f64> {
        let mut sorted = self.seconds.clone();
        sorted.sort_unstable_by(f64::total_cmp);
        let upper = sorted.get(sorted.len() / 2)?;
        Some((sorted[(sorted.len() - 1) / 2] + upper) / 2.0)
    }

    /// The fastest and the slowest run.
    pub fn extremes(&self) -> Option<(f64, f64)> {
        let times = || self.seconds.iter().copied();
        times().reduce(f64::min).zip(times().reduce(f64::max))
    }

    /// The distance between those, as a share of the median. One run has none.
    pub fn spread(&self) -> Option<f64> {
        let (least, most) = self.extremes().filter(|_| self.seconds.len() > 1)?;
        quotient(Some(most - least), self.median())
    }
}

/// A problem, and a cell for each variant.
pub struct Row {
    pub problem: Problem,
    pub expected: Option<Expected>,
    pub cells: Vec<Cell>,
}

pub struct Sweep {
    /// Tells it from the other tables of a preset, in records and in the names of plots.
    pub name: &'static str,
    pub title: String,
    pub puzzle: Puzzle,
    pub variants: Vec<Variant>,
    pub rows: Vec<Row>,
    pub counts_nodes: bool,
    /// Whether the nodes are set against n!.
    pub shows_saving: bool,
    /// Whether a time is the life of a process, rather than the `seconds` that it reports.
    pub is_whole_process: bool,
}

impl Sweep {
    /// Which of the settings differ between the variants.
    pub fn varying(&self) -> [bool; 6] {
        std::array::from_fn(|setting| {
            let mut values = self.variants.iter().filter_map(|own| own.settings()[setting].take());
            values.next().is_some_and(|first| values.any(|value| value != first))
        })
    }

    /// Words that tell a variant from the others.
    pub fn describe(&self, variant: &Variant) -> String {
        let settings = Variant::SETTINGS.into_iter().zip(variant.settings()).zip(self.varying());
        let words = settings.filter_map(|((name, value), varies)| match (name, value?) {
            _ if !varies => None,
            ("program" | "method" | "isa", value) => Some(value),
            (name, value) => Some(format!("{name} {value}")),
        });
        let words = Vec::from_iter(words).join(", ");
        if words.is_empty() { variant.method.unwrap_or_default().into() } else { words }
    }

    /// The first variant that has as many threads as this one.
    pub fn base(&self, index: usize) -> Option<usize> {
        let threads = self.variants[index].threads;
        self.variants.iter().position(|own| threads.is_none() || own.threads == threads)
    }

    /// A cell's time over that of its [`Sweep::base`], if anything else varies.
    pub fn ratio(&self, row: &Row, index: usize) -> Option<f64> {
        let base = self.base(index)?;
        let has_rivals = self.variants.iter().any(|own| !own.is_like(&self.variants[0]));
        quotient(row.cells[index].median(), row.cells[base].median()).filter(|_| has_rivals)
    }

    /// The time of the same variant with the fewest threads over a cell's, if threads vary.
    pub fn speed_up(&self, row: &Row, index: usize) -> Option<f64> {
        let variant = &self.variants[index];
        let mut alike = (0..self.variants.len()).filter(|&at| self.variants[at].is_like(variant));
        let (base, _) = alike.next().zip(alike.next())?;
        quotient(row.cells[base].median(), row.cells[index].median())
    }

    /// n!, and how many times as large as the nodes it is.
    pub fn saving(&self, row: &Row, cell: &Cell) -> (Option<u128>, Option<f64>) {
        let sides = self.shows_saving.then(|| 1..=u128::from(row.problem.size()));
        let factorial = sides.and_then(|mut sides| sides.try_fold(1, u128::checked_mul));
        (factorial, quotient(factorial.map(|all| all as f64), cell.nodes.map(|nodes| nodes as f64)))
    }
}

pub fn quotient(above: Option<f64>, below: Option<f64>) -> Option<f64> {
    Some(above? / below?).filter(|value| value.is_finite())
}

/// The exit status for finished tables. A skipped cell is a result, and so is a method's refusal.
pub fn status(sweeps: &[Sweep]) -> Status {
    let of_row = |row: &Row| {
        if row.cells.iter().any(|cell| cell.has(Mark::Wrong) || cell.has(Mark::Failed)) {
            Status::Negative
        } else if row.problem.file.is_some() && row.cells.iter().all(|cell| cell.has(Mark::Refused))
        {
            Status::BadInput
        } else {
            Status::Done
        }
    };
    sweeps.iter().flat_map(|sweep| &sweep.rows).map(of_row).max().unwrap_or(Status::Done)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn median_and_spread() {
        let cell = |seconds: &[f64]| Cell { seconds: seconds.into(), ..Cell::default() };
        let figures = |seconds| (cell(seconds).median(), cell(seconds).spread());
        assert_eq!(figures(&[]), (None, None));
        assert_eq!(figures(&[3.0]), (Some(3.0), None));
        assert_eq!(figures(&[9.0, 1.0, 2.0]), (Some(2.0), Some(4.0)));
        assert_eq!(figures(&[5.0, 1.0, 3.0, 9.0]), (Some(4.0), Some(2.0)));
        assert_eq!(figures(&[0.0, 0.0]), (Some(0.0), None));
    }
}
