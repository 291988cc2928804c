//! The order of the runs, and the budget.
//!
//! Sizes go from small to large, so that each foretells the next. Within a size the variants take
//! turns, so that a change in the machine's speed falls on all alike.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::check::Expected;
use super::markdown::time;
use super::process::{Launcher, Mark, Marked};
use super::report::Report;
use super::sweep::{Row, Schedule, Sweep};
use crate::Result;
use crate::cli::markdown::printable;
use crate::cli::status::note;
use crate::methods::Setting;

/// A process shorter than this is mostly its start, and says nothing of growth.
const TELLING_SECONDS: f64 = 0.02;

/// A forecast applies the last growth at most this often, since it repeats the noise too.
const FURTHEST_FORECAST: f64 = 3.0;

const NO_ROOM: &str = "the budget has no room for it";

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    WarmUp,
    Time,
    Nodes,
}

/// Runs the cells of every table, within the budget.
pub fn fill(
    sweeps: &mut [Sweep],
    schedule: Schedule,
    launcher: &Launcher,
    report: &mut Report,
) -> Result<()> {
    let started = Instant::now();
    for table in 0..sweeps.len() {
        // A table may take two equal shares of what is left, unless that starves the last.
        let (spent, tables_left) = (started.elapsed(), (sweeps.len() - table) as u32);
        let left = schedule.budget.saturating_sub(spent);
        let share_end = spent.saturating_add(left / (tables_left + 1) * 2);
        let mut bench = Bench { schedule, launcher, report, started, share_end };
        (0..sweeps[table].rows.len()).try_for_each(|row| bench.fill_row(sweeps, table, row))?;
    }
    Ok(())
}

struct Bench<'a> {
    schedule: Schedule,
    launcher: &'a Launcher,
    report: &'a mut Report,
    started: Instant,
    /// When the present table's share of the budget ends.
    share_end: Duration,
}

impl Bench<'_> {
    fn time_left(&self) -> Duration {
        self.share_end.saturating_sub(self.started.elapsed())
    }

    fn limit(&self) -> Duration {
        self.schedule.run_limit.min(self.time_left())
    }

    fn fill_row(&mut self, sweeps: &mut [Sweep], table: usize, row: usize) -> Result<()> {
        let Schedule { warm_up, repeats, .. } = self.schedule;
        let sweep = &mut sweeps[table];
        let place =
            printable(&format!("{} {}", sweep.puzzle.name(), sweep.rows[row].problem.label));
        if std::io::stderr().is_terminal() {
            note(format_args!("{:>4}s  {place}", self.started.elapsed().as_secs()));
        }
        self.admit(sweep, row);
        let Row { problem, expected, cells } = &mut sweep.rows[row];
        if cells.iter().all(|cell| cell.mark.is_some()) {
            return Ok(());
        }
        match Expected::settle(sweep.puzzle, problem, self.launcher, || self.limit())? {
            Ok(found) => *expected = Some(found),
            Err((mark, reason)) => {
                note(format_args!("{}: {place}: {}", severity(mark), printable(&reason)));
                cells.iter_mut().for_each(|cell| cell.set_mark(mark, &reason));
                return Ok(());
            }
        }
        let rounds =
            (0..warm_up).map(|_| Purpose::WarmUp).chain((0..repeats).map(|_| Purpose::Time));
        let rounds = rounds.chain(sweep.counts_nodes.then_some(Purpose::Nodes));
        let variants = sweep.variants.len();
        for (round, purpose) in rounds.enumerate() {
            // Each round starts one later, so that no cell is always the first.
            for index in (0..variants).map(|turn| (round + turn) % variants) {
                if let Some((mark, reason)) = self.step(&mut sweeps[table], row, index, purpose)? {
                    let sweep = &mut sweeps[table];
                    let who = sweep.describe(&sweep.variants[index]);
                    let words = printable(&format!("{who}: {reason}"));
                    note(format_args!("{}: {place}, {words}", severity(mark)));
                    sweep.rows[row].cells[index].set_mark(mark, reason);
                }
                self.report.refresh(sweeps)?;
            }
        }
        Ok(())
    }

    /// Marks the cells that are hopeless, and the slowest of those that the budget cannot hold.
    fn admit(&self, sweep: &mut Sweep, row: usize) {
        let (earlier, [Row { problem, cells, .. }, ..]) = sweep.rows.split_at_mut(row) else {
            return;
        };
        let mut forecasts = Vec::new();
        for (index, cell) in cells.iter_mut().enumerate() {
            let smaller =
                || earlier.iter().rev().filter(|row| row.problem.is_smaller_than(problem));
            let was_too_slow = |row: &&Row| {
                row.cells[index].has(Mark::CutOff) || row.cells[index].has(Mark::Skipped)
            };
            let costs =
                smaller().filter_map(|row| Some((row.problem.size(), row.cells[index].cost?)));
            let seconds = forecast(problem.size(), costs);
            if let Some(row) = smaller().rfind(was_too_slow) {
                let (label, status) = (&row.problem.label, row.cells[index].status());
                cell.set_mark(Mark::Skipped, format!("{label} was {status} already"));
            } else if seconds > self.schedule.run_limit.as_secs_f64() {
                cell.set_mark(Mark::Skipped, format!("a run would take about {}", time(seconds)));
            } else {
                forecasts.push((seconds, cell));
            }
        }
        forecasts.sort_by(|a, b| a.0.total_cmp(&b.0));
        let Schedule { warm_up, repeats, .. } = self.schedule;
        let runs = f64::from(warm_up + repeats + u32::from(sweep.counts_nodes));
        let mut room = self.time_left().as_secs_f64();
        for (seconds, cell) in forecasts {
            room -= seconds * runs;
            if room <= 0.0 {
                cell.set_mark(Mark::Skipped, NO_ROOM);
            }
        }
    }

    /// Runs a cell once if it should run, and returns the mark that it earns, if any.
    fn step(
        &self,
        sweep: &mut Sweep,
        row: usize,
        index: usize,
        purpose: Purpose,
    ) -> Result<Option<(Mark, String)>> {
        let (variant, cell) = (&sweep.variants[index], &sweep.rows[row].cells[index]);
        let has_nodes = variant.method.is_some_and(|own| sweep.puzzle.heeds(own, Setting::Stats));
        if cell.mark.is_some() || (purpose == Purpose::Nodes && !has_nodes) {
            return Ok(None);
        }
        // The end of the budget is no fault of a cell, which keeps the times that it has.
        let is_timed = !cell.seconds.is_empty();
        let left = self.time_left();
        if cell.cost.unwrap_or(0.0) >= left.as_secs_f64() {
            return Ok((!is_timed).then(|| (Mark::Skipped, NO_ROOM.into())));
        }
        let may_overrun = purpose == Purpose::Nodes || left < self.schedule.run_limit;
        match self.sample(sweep, row, index, purpose)? {
            Err((Mark::CutOff, _)) if is_timed && may_overrun => Ok(None),
            ending => Ok(ending.err()),
        }
    }

    /// One run, whose figures go into its cell if its answer is right.
    fn sample(
        &self,
        sweep: &mut Sweep,
        row: usize,
        index: usize,
        purpose: Purpose,
    ) -> Result<Marked<()>> {
        let Row { problem, expected, cells } = &mut sweep.rows[row];
        let (variant, cell) = (&sweep.variants[index], &mut cells[index]);
        let expected = expected.as_ref().expect("it is settled before any run");
        let wants_record = !sweep.is_whole_process || purpose == Purpose::Nodes;
        let ending = match &variant.peer {
            Some(peer) => {
                let input = problem.file.as_deref().filter(|_| !peer.takes_file());
                let command = peer.command(problem, variant.threads);
                self.launcher.run(command, input, self.limit(), |_, _| false)?
            }
            None => {
                let flags = variant.flags().chain(wants_record.then(|| "--format=json".into()));
                let flags = flags.chain((purpose == Purpose::Nodes).then(|| "--stats".into()));
                self.launcher.count(sweep.puzzle, problem, flags, self.limit())?
            }
        };
        Ok(ending.and_then(|run| {
            let (mut seconds, mut nodes) = (run.seconds, None);
            let fault = match &variant.peer {
                Some(peer) if sweep.puzzle.is_batch() => {
                    let counts = run.output.lines().filter_map(|line| peer.count(line, &[]));
                    expected.fault_in_counts(&Vec::from_iter(counts))
                }
                Some(peer) => match peer.count(&run.output, &problem.sides) {
                    Some(count) => expected.fault_in_counts(&[count]).map(|fault| {
                        format!("{fault} (if that is not its count, use --count-after)")
                    }),
                    None => Some("it printed no count on standard output".into()),
                },
                None if wants_record => {
                    let record: Value = serde_json::from_str(&run.output).unwrap_or_default();
                    let unreadable = || (Mark::Failed, "its record has no time".into());
                    seconds = record["seconds"].as_f64().ok_or_else(unreadable)?;
                    nodes = record["nodes"].as_str().and_then(|nodes| nodes.parse().ok());
                    expected.fault(record["count"].as_str().unwrap_or_default())
                }
                None => expected.fault(&run.output),
            };
            fault.map_or(Ok(()), |fault| Err((Mark::Wrong, fault)))?;
            cell.cost = Some(cell.cost.map_or(run.seconds, |least| least.min(run.seconds)));
            match purpose {
                Purpose::WarmUp => {}
                Purpose::Time => cell.seconds.push(seconds),
                Purpose::Nodes => cell.nodes = nodes,
            }
            Ok(())
        }))
    }
}

fn severity(mark: Mark) -> &'static str {
    if matches!(mark, Mark::Wrong | Mark::Failed) { "error" } else { "note" }
}

/// The seconds at `size`, from those at smaller sizes, the nearest first. It takes time to be a
/// power of the size, which errs low, so that a cell is rather cut off than wrongly skipped.
fn forecast(size: u64, mut smaller: impl Iterator<Item = (u64, f64)>) -> f64 {
    let Some((near, seconds)) = smaller.next() else { return 0.0 };
    match smaller.find(|&(far, _)| far < near) {
        Some((far, before)) if seconds >= TELLING_SECONDS && seconds > before => {
            let steps = (size as f64 / near as f64).ln() / (near as f64 / far as f64).ln();
            seconds * (seconds / before).powf(steps.min(FURTHEST_FORECAST))
        }
        _ => seconds,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forecasts_follow_growth_and_ignore_noise() {
        let at = |size, smaller: &[(u64, f64)]| forecast(size, smaller.iter().copied());
        assert_eq!(at(16, &[]), 0.0);
        assert_eq!(at(16, &[(15, 2.0)]), 2.0);
        assert!((30.0..36.0).contains(&at(16, &[(15, 6.0), (14, 1.0)])));
        assert_eq!(at(20, &[(5, 0.004), (4, 0.001)]), 0.004);
    }
}
