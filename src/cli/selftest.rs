//! `everyway selftest`: this build, on this CPU, against published values.

use clap::Args;

use super::driver::Driver;
use super::flags::{FormatFlag, RunFlags};
use super::published::{QUEENS, ROTATING, SUDOKUS, TOURS, UNIQUE_QUEENS};
use super::record::{Record, RecordWriter};
use super::signals::Signals;
use super::status::{Status, note};
use crate::Symmetry;
use crate::cover::{self, Matrix};
use crate::engine::Runner;
use crate::knight::{self, Board, Tours};
use crate::queens::{Count, Method};
use crate::simd::Isa;
use crate::sudoku::{self, Verdict};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway selftest          before a long run on a new machine; status 1 if any check fails
  everyway selftest -j 1 --format json";

/// Runs a check, and says what it found wrong, if anything.
type Trial = dyn Fn(&Runner) -> Result<Option<String>>;

/// One line of the report.
struct Check {
    name: String,
    trial: Box<Trial>,
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(&self, signals: &Signals) -> Result<Status> {
        let driver = Driver::new(&self.run, signals);
        let mut writer = RecordWriter::new(self.output.format);
        let checks: Vec<_> = queens_checks()
            .into_iter()
            .chain(knight_checks())
            .chain(cover_checks())
            .chain(sudoku_checks())
            .chain(rotating_checks())
            .collect();
        let mut failures = 0;
        let ended = checks.iter().try_for_each(|Check { name, trial }| {
            let fault = match driver.run(name, trial) {
                Err(error @ (Error::Inconsistent(_) | Error::Overflow)) => Some(error.to_string()),
                result => result?,
            };
            let text = match &fault {
                None => format!("ok      {name}"),
                Some(fault) => format!("FAILED  {name}: {fault}"),
            };
            failures += usize::from(fault.is_some());
            let record = Record::default().with("check", name.as_str()).with("ok", fault.is_none());
            writer.write(&record.with_optional("fault", fault), text)
        });
        if failures > 0 {
            note(format_args!(
                "{failures} of {} checks failed: trust no count from here",
                checks.len()
            ));
            return Status::Negative.despite(ended);
        }
        if ended.is_ok() {
            note(format_args!("all {} checks passed", checks.len()));
        }
        Status::Done.unless_cut_short(ended)
    }
}

fn queens_checks() -> Vec<Check> {
    let mut checks = vec![
        queens_check("brute", &QUEENS[..=9], |count| count.method(Method::Brute)),
        queens_check("unique", &UNIQUE_QUEENS, |count| count.unique(true)),
    ];
    for symmetry in Symmetry::ALL {
        checks.push(queens_check(&format!("bitboard {symmetry}"), &QUEENS[..=13], move |count| {
            count.method(Method::Bitboard).symmetry(symmetry)
        }));
    }
    for isa in Isa::available() {
        for symmetry in Symmetry::ALL {
            let published =
                if symmetry == Symmetry::Full { &QUEENS[..=16] } else { &QUEENS[..=14] };
            checks.push(queens_check(
                &format!("colour {symmetry} {isa}"),
                published,
                move |count| count.method(Method::Colour).symmetry(symmetry).isa(isa),
            ));
        }
    }
    checks
}

/// Compares the counts from n = 0, with the settings that `configure` makes, with `published`.
fn queens_check(
    settings: &str,
    published: &'static [u128],
    configure: impl Fn(Count) -> Count + 'static,
) -> Check {
    let trial = move |runner: &Runner| {
        for (n, &expected) in (0..).zip(published) {
            let found = configure(Count::new(n)).run(runner)?.answer;
            if found != expected {
                return Ok(Some(format!("n = {n} gave {found}, not {expected}")));
            }
        }
        Ok(None)
    };
    Check { name: format!("queens 0..{} {settings}", published.len() - 1), trial: Box::new(trial) }
}

fn knight_checks() -> Vec<Check> {
    use knight::Method::{Frontier, Search};

    let mut checks = vec![knight_check("search unpruned", &TOURS[..4], |count| {
        count.method(Search).prune(false)
    })];
    for symmetry in Symmetry::ALL {
        checks.push(knight_check(&format!("search {symmetry}"), &TOURS[..8], move |count| {
            count.method(Search).symmetry(symmetry)
        }));
    }
    for isa in Isa::available() {
        for symmetry in Symmetry::ALL {
            checks.push(knight_check(
                &format!("frontier {symmetry} {isa}"),
                &TOURS,
                move |count| count.method(Frontier).symmetry(symmetry).isa(isa),
            ));
        }
    }
    checks
}

/// Compares counts of tours, and the sums of tables of starts, with `published`.
fn knight_check(
    settings: &str,
    published: &'static [(u32, u32, Tours, u128)],
    configure: impl Fn(knight::Count) -> knight::Count + 'static,
) -> Check {
    let trial = move |runner: &Runner| {
        for &(rows, columns, tours, expected) in published {
            let board = Board::new(rows, columns)?;
            let count = configure(knight::Count::new(board, tours));
            let mut totals = vec![count.run(runner)?.answer];
            if tours == Tours::Open {
                totals.push(count.each_start(runner)?.answer.into_iter().sum());
            }
            if let Some(found) = totals.into_iter().find(|found| *found != expected.into()) {
                return Ok(Some(format!("the {board} board gave {found}, not {expected}")));
            }
        }
        Ok(None)
    };
    Check { name: format!("knight {settings}"), trial: Box::new(trial) }
}

fn cover_checks() -> Vec<Check> {
    let bitsets = Isa::available().map(|isa| (cover::Method::Bitset, Some(isa)));
    let check = |(method, isa): (cover::Method, Option<Isa>)| {
        let trial = move |runner: &Runner| {
            for (n, &expected) in QUEENS[..=10].iter().enumerate() {
                let matrix = queens_as_cover(n)?;
                let search = cover::Search::new(&matrix).method(method);
                let found = search.isa(isa.unwrap_or(Isa::Portable)).count(runner)?.answer;
                if found != expected {
                    return Ok(Some(format!("{n} queens gave {found}, not {expected}")));
                }
            }
            Ok(None)
        };
        let isa = isa.map(|isa| format!(" {isa}")).unwrap_or_default();
        Check { name: format!("cover {method}{isa}"), trial: Box::new(trial) }
    };
    std::iter::once((cover::Method::Dlx, None)).chain(bitsets).map(check).collect()
}

/// Rows and columns are primary items. A rising diagonal is a secondary item, and a falling one
/// takes the row of its queen as a colour, so that both kinds are checked.
fn queens_as_cover(n: usize) -> Result<Matrix> {
    let mut matrix = Matrix::new(2 * n, 4 * n)?;
    for (row, column) in (0..n).flat_map(|row| (0..n).map(move |column| (row, column))) {
        let plain = [row, n + column, 2 * n + row + column].map(|item| (item, None));
        let falling = (5 * n + row - column, Some(row as u32));
        matrix.add_coloured_option(plain.into_iter().chain([falling]))?;
    }
    Ok(matrix)
}

fn rotating_checks() -> [Check; 2] {
    [sudoku::Method::Bitboard, sudoku::Method::Dlx].map(|method| {
        let trial = move |runner: &Runner| {
            let (boxes, expected) = ROTATING;
            let (puzzle, search) = (boxes.parse()?, sudoku::rotating::Search::new().method(method));
            let totals = search.count(&puzzle, runner)?.answer;
            let turns = |both_ways| -> Result<u128> {
                let answer = search.both_ways(both_ways).solve(&puzzle, runner)?;
                Ok(answer.map_or(0, |answer| answer.turns.len() as u128))
            };
            let found = [totals.classes, totals.solutions, turns(false)?, turns(true)?];
            Ok((found != expected).then(|| format!("it gave {found:?}, not {expected:?}")))
        };
        Check { name: format!("rotating {}", method.name()), trial: Box::new(trial) }
    })
}

fn sudoku_checks() -> impl Iterator<Item = Check> {
    let by_bitboard = Isa::available().map(|isa| (sudoku::Method::Bitboard, isa));
    by_bitboard.chain([(sudoku::Method::Dlx, Isa::Portable)]).map(|(method, isa)| {
        let trial = move |runner: &Runner| {
            for (puzzle, expected) in SUDOKUS {
                let count = sudoku::Count::new(puzzle.parse()?).method(method).isa(isa);
                let found = count.run(runner)?.answer;
                if found != expected {
                    return Ok(Some(format!("{puzzle} gave {found}, not {expected}")));
                }
            }
            if method == sudoku::Method::Dlx { Ok(None) } else { screening_fault(isa) }
        };
        Check { name: format!("sudoku {} {isa}", method.name()), trial: Box::new(trial) }
    })
}

/// Screens enough copies of each puzzle to fill every lane, and names a verdict that is wrong.
fn screening_fault(isa: Isa) -> Result<Option<String>> {
    for (text, expected) in SUDOKUS {
        let puzzle = text.parse()?;
        let is_right = |verdict: &Verdict| match verdict {
            Verdict::Unknown => true,
            Verdict::Impossible => expected == 0,
            Verdict::Unique(grid) => expected == 1 && sudoku::check(grid, Some(&puzzle)).is_none(),
            Verdict::Several => expected > 1,
        };
        if !sudoku::screen(&[puzzle; 32], isa).iter().all(is_right) {
            return Ok(Some(format!("{text} got a wrong answer among other puzzles")));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_count_is_named() {
        let check = queens_check("", &[1, 1, 0, 0, 3], |count| count);
        assert_eq!((check.trial)(&Runner::new()).unwrap().unwrap(), "n = 4 gave 2, not 3");
        let check = knight_check("", &[(3, 4, Tours::Open, 17)], |count| count);
        let fault = (check.trial)(&Runner::new()).unwrap().unwrap();
        assert_eq!(fault, "the 3x4 board gave 16, not 17");
    }
}
