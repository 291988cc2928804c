//! The right answer to a problem, which is settled before anything is timed.

use std::time::Duration;

use super::process::{Launcher, Mark, Marked};
use super::puzzle::{Problem, Puzzle};
use crate::{BigUint, Result};

pub struct Expected {
    /// As `count` prints it: a line for each puzzle, which ends in its count.
    answer: String,
    /// The sum of those counts.
    pub total: String,
    /// Why it is believed.
    pub source: String,
}

impl Expected {
    /// The published count, or else the answer on which two ways to count agree. Otherwise the mark
    /// for all the problem's cells. `limit` gives the time for the next run.
    pub fn settle(
        puzzle: Puzzle,
        problem: &Problem,
        launcher: &Launcher,
        limit: impl Fn() -> Duration,
    ) -> Result<Marked<Self>> {
        if let Some(count) = problem.published {
            return Ok(Ok(Self::new(count.to_string(), "published".into())));
        }
        let (mut first, mut refusal, mut was_cut_off) = (None, None, false);
        for &witness in puzzle.witnesses(problem) {
            let flags = ["--method"].into_iter().chain(witness.split(' ')).map(String::from);
            match (launcher.count(puzzle, problem, flags, limit())?, &first) {
                (Ok(run), _) if run.output.trim().is_empty() => {
                    return Ok(Err((Mark::Refused, "the file holds no puzzle".into())));
                }
                (Ok(run), None) => first = Some((witness, run.output)),
                (Ok(run), Some((other, answer))) => {
                    let expected = Self::new(answer.clone(), format!("{other} = {witness}"));
                    let Some(fault) = expected.fault(&run.output) else { return Ok(Ok(expected)) };
                    let reason = format!("{witness} and {other} disagree: {fault}");
                    return Ok(Err((Mark::Wrong, reason)));
                }
                (Err((Mark::CutOff, _)), _) => was_cut_off = true,
                (Err(mark @ (Mark::Refused, _)), _) => refusal = Some(mark),
                (Err(mark), _) => return Ok(Err(mark)),
            }
        }
        let unchecked = "no two ways to count ended in time, so no answer could be checked";
        Ok(Err(refusal.filter(|_| !was_cut_off).unwrap_or((Mark::Skipped, unchecked.into()))))
    }

    fn new(answer: String, source: String) -> Self {
        let total: BigUint =
            counts(&answer).filter_map(|count| count.parse::<BigUint>().ok()).sum();
        Self { total: total.to_string(), answer, source }
    }

    pub fn puzzles(&self) -> usize {
        self.answer.lines().count()
    }

    /// What is wrong with an answer of ours, if anything.
    pub fn fault(&self, answer: &str) -> Option<String> {
        difference(&Vec::from_iter(answer.lines()), &Vec::from_iter(self.answer.lines()))
    }

    /// What is wrong with the counts of a peer, if anything.
    pub fn fault_in_counts(&self, found: &[String]) -> Option<String> {
        let found = Vec::from_iter(found.iter().map(String::as_str));
        difference(&found, &Vec::from_iter(counts(&self.answer)))
    }
}

fn counts(answer: &str) -> impl Iterator<Item = &str> {
    answer.lines().filter_map(|line| line.rsplit('\t').next())
}

fn difference(found: &[&str], expected: &[&str]) -> Option<String> {
    if found.len() != expected.len() {
        return Some(format!("it gave {} counts, not {}", found.len(), expected.len()));
    }
    let at = found.iter().zip(expected).position(|(found, expected)| found != expected)?;
    let place = if expected.len() > 1 { format!(" for puzzle {}", at + 1) } else { String::new() };
    Some(format!("it gave {:.100}{place}, not {}", found[at], expected[at]))
}
