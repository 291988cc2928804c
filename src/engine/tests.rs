//! The engine, on problems whose answers need no search.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use proptest::prelude::*;

use super::ledger::Ledger;
use super::progress::total_cost;
use super::teams::Teams;
use super::*;
use crate::{Error, Result};

/// Piece p has `p % 4` units, and a closure computes them. The answer is `factor` times their sum.
pub(super) struct Toy<F> {
    pub pieces: u64,
    pub factor: u128,
    pub unit: F,
}

fn toy<F: Fn(u64, u64, &Context) -> Result<u128> + Sync>(pieces: u64, unit: F) -> Toy<F> {
    Toy { pieces, factor: 1, unit }
}

impl<F: Fn(u64, u64, &Context) -> Result<u128> + Sync> Problem for Toy<F> {
    type Tally = u128;
    /// The unit that this thread ran last.
    type Scratch = (u64, u64);

    fn plan(&self) -> Plan {
        Plan::new("a toy", 3, self.pieces)
    }

    fn units(&self, piece: u64) -> u64 {
        piece % 4
    }

    fn scratch(&self) -> (u64, u64) {
        (0, 0)
    }

    fn unit(&self, piece: u64, unit: u64, last: &mut (u64, u64), run: &Context) -> Result<u128> {
        assert!(unit == 0 || *last == (piece, unit - 1), "a piece runs in order on one thread");
        *last = (piece, unit);
        (self.unit)(piece, unit, run)
    }

    fn finish(&self, total: u128) -> Result<u128> {
        Ok(self.factor * total)
    }
}

fn until_stopped(context: &Context) -> Result<u128> {
    loop {
        context.poll()?;
        std::thread::yield_now();
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_unit_is_counted_once(pieces in 0..300u64, threads in 1..6usize) {
        let value = |piece: u64, unit: u64| u128::from(piece * piece + unit) << 70;
        let problem = toy(pieces, |piece, unit, context| {
            context.record(Work { nodes: 1, pruned: 2 });
            Ok(value(piece, unit))
        });
        let values: Vec<_> =
            (0..pieces).flat_map(|piece| (0..piece % 4).map(move |unit| value(piece, unit))).collect();
        let outcome = Runner::new().threads(threads).run(&problem).unwrap();
        let units = values.len() as u128;
        prop_assert_eq!(outcome.answer, values.iter().sum::<u128>());
        prop_assert_eq!(u128::from(outcome.units), units);
        prop_assert_eq!(outcome.work, (units > 0).then_some(Work { nodes: units, pruned: 2 * units }));
    }

    #[test]
    fn tallies_survive_text(counts in prop::collection::vec(any::<u128>(), 1..4)) {
        prop_assert_eq!(u128::from_text(&counts[0].to_text()), Some(counts[0]));
        prop_assert_eq!(Vec::from_text(&counts.to_text()), Some(counts));
    }
}

#[test]
fn damaged_tallies_are_refused() {
    for text in ["", "+1", "-1", "1,", " 1", "340282366920938463463374607431768211456"] {
        assert_eq!(<Vec<u128>>::from_text(text), None, "{text}");
    }
}

#[test]
fn overflow_is_an_error() {
    let problem = toy(3, |_, unit, _| Ok(if unit == 0 { 1 << 127 } else { 0 }));
    for threads in [1, 3] {
        assert!(matches!(Runner::new().threads(threads).run(&problem), Err(Error::Overflow)));
    }
}

#[test]
fn a_failure_stops_the_other_threads_and_is_the_one_reported() {
    let problem = toy(4, |piece, _, context| match piece {
        3 => Err(Error::Invalid("the cause".into())),
        _ => until_stopped(context),
    });
    assert_eq!(Runner::new().threads(3).run(&problem).unwrap_err().to_string(), "the cause");
}

#[test]
#[should_panic(expected = "in a unit")]
fn a_panic_stops_the_other_threads() {
    let problem =
        toy(3, |piece, _, run| if piece == 2 { panic!("in a unit") } else { until_stopped(run) });
    let _ = Runner::new().threads(2).run(&problem);
}

#[test]
fn endless_runs_can_be_stopped() {
    let endless = toy(u64::MAX, |_, _, context| until_stopped(context));
    for threads in [1, 2] {
        let runner = Runner::new().threads(threads);
        let limited = runner.clone().time_limit(Duration::from_millis(20));
        assert!(matches!(limited.run(&endless), Err(Error::TimeLimit(_))));

        let token = Cancel::new();
        let cancelling = runner.cancel(token.clone()).on_progress(move |_| token.cancel());
        assert!(matches!(cancelling.run(&endless), Err(Error::Cancelled)));
    }
}

#[test]
fn thread_counts_out_of_range_are_refused() {
    for threads in [0, Runner::MAX_THREADS + 1] {
        let result = Runner::new().threads(threads).run(&toy(2, |_, _, _| Ok(1)));
        assert!(matches!(result, Err(Error::Invalid(_))));
    }
}

#[test]
fn one_thread_and_tiny_problems_run_on_the_caller() {
    let caller = std::thread::current().id();
    let strangers = || toy(50, move |_, _, _| Ok((std::thread::current().id() != caller).into()));
    assert_eq!(Runner::new().threads(1).run(&strangers()).unwrap().answer, 0);
    let tiny = Combination::new(vec![Part::new(strangers())], 1).tiny(true);
    assert_eq!(Runner::new().run(&tiny).unwrap().answer, [0]);
}

#[test]
fn the_memory_budget_is_kept() {
    let runner = Runner::new().threads(1).memory_limit(100);
    let hoarding = toy(4, |_, _, context| context.reserve(40).map(|()| 1));
    assert!(matches!(runner.run(&hoarding), Err(Error::Memory { needed: 120, limit: 100 })));
    let returning = toy(4, |_, _, run| run.reserve(100).map(|()| run.release(100)).map(|()| 1));
    assert_eq!(runner.run(&returning).unwrap().answer, 6);
}

#[test]
fn threads_that_find_no_room_leave_their_pieces_to_others() {
    // Two threads are sure to meet in the middle of a piece, where one has to give way.
    let flag = AtomicBool::new(false);
    let problem = toy(400, |piece, unit, context| {
        context.record(Work::new(1, 0));
        if unit == 1 {
            until_one_is_refused(context.reserve(60), &flag, context)?;
            context.release(60);
        }
        Ok(u128::from(piece + unit))
    });
    let runner = Runner::new().threads(4).time_limit(Duration::from_secs(60));
    let outcome = runner.clone().memory_limit(100).run(&problem).unwrap();
    let sum = (0..400).flat_map(|piece| (0..piece % 4).map(move |unit| piece + unit)).sum();
    assert_eq!((outcome.answer, outcome.units, outcome.work), (sum, 600, Some(Work::new(600, 0))));
    let found = runner.memory_limit(59).run(&problem);
    assert!(matches!(found, Err(Error::Memory { needed: 60, limit: 59 })));
}

#[test]
fn a_sample_whose_thread_gives_way_is_drawn_again() {
    let flag = AtomicBool::new(Runner::usable_cores() == 1);
    let problem =
        toy(2, |_, _, context| until_one_is_refused(context.hold(60), &flag, context).map(|_| 1));
    let runner = Runner::new().threads(2).memory_limit(100).time_limit(Duration::from_secs(60));
    let found = runner.estimate_by(&problem, estimate::Sampling::exactly(30, 0).unwrap()).unwrap();
    assert_eq!((found.samples, found.is_cut_short), (30, false));
}

/// Waits until some thread was refused, if this one's `reservation` was not.
fn until_one_is_refused<T>(reservation: Result<T>, flag: &AtomicBool, run: &Context) -> Result<T> {
    let held = reservation.inspect_err(|_| flag.store(true, Relaxed))?;
    while !flag.load(Relaxed) {
        run.poll()?;
    }
    Ok(held)
}

#[test]
fn stages_and_shared_work_take_turns_if_memory_is_short() {
    let runner = Runner::new().threads(4).memory_limit(100).time_limit(Duration::from_secs(60));
    let flag = AtomicBool::new(false);
    let outcome = runner.in_stages(|team| {
        team.map(50, 1.0, |task, own, run| {
            until_one_is_refused(run.hold_at_least(own, 60), &flag, run).map(|()| task)
        })
    });
    assert_eq!(outcome.unwrap().answer, Vec::from_iter(0..50));

    let (flag, refusals) = (AtomicBool::new(false), AtomicU64::new(0));
    let outcome = runner.in_stages(|team| {
        team.map(50, 1.0, |_, (): &mut (), run| {
            let result = run.sharing_memory(|| until_one_is_refused(run.reserve(60), &flag, run));
            result.inspect_err(|_| _ = refusals.fetch_add(1, Relaxed))
        })
    });
    assert_eq!((outcome.unwrap().answer.len(), refusals.into_inner()), (50, 0));
}

#[test]
fn far_more_threads_than_cores_are_not_started() {
    let runner = Runner::new().threads(Runner::MAX_THREADS);
    let most = 4.max(2 * Runner::usable_cores());
    let started = || assert!((2..=most).contains(&rayon::current_num_threads()));
    let problem = toy(9000, |_, _, _| {
        started();
        Ok(1)
    });
    assert_eq!(runner.run(&problem).unwrap().threads, Runner::MAX_THREADS);
    let stage = |_, (): &mut (), _: &Context| {
        started();
        Ok(())
    };
    runner.in_stages(|team| team.map(9000, 1.0, stage)).unwrap();
    let mut tasks = 0..9000;
    let work = |_, (): &mut (), _: &mut Sink<'_, ()>| Ok(());
    runner.stream(|_| Ok(tasks.next()), started, work, |(), _| unreachable!()).unwrap();
}

#[test]
fn progress_never_goes_back() {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&reports);
    let slow = toy(80, |_, _, _| {
        std::thread::sleep(Duration::from_millis(6));
        Ok(1)
    });
    let runner =
        Runner::new().threads(2).on_progress(move |at| sink.lock().unwrap().push(at.fraction));
    runner.run(&slow).unwrap();
    let reports = reports.lock().unwrap();
    assert!(reports.is_sorted() && (0.001..=1.0).contains(reports.last().unwrap()), "{reports:?}");
}

#[test]
fn sampled_cost_sees_through_trends_and_periods() {
    assert_eq!(total_cost(100, &|piece| piece as f64), 4950.0);
    let pieces = 1u64 << 34;
    let sampled = total_cost(pieces, &|piece| if piece % 2 == 0 { piece as f64 } else { 0.0 });
    assert!((sampled / (pieces as f64 / 2.0).powi(2) - 1.0).abs() < 0.03);
}

#[test]
fn a_ledger_chooses_the_pieces_and_hears_of_each() {
    struct Odd(Mutex<Vec<(u64, String)>>);
    impl Ledger for Odd {
        fn len(&self) -> u64 {
            3
        }
        fn piece(&self, position: u64) -> u64 {
            2 * position + 1
        }
        fn save(&self, finished: Finished<String>) {
            self.0.lock().unwrap().push((finished.piece, finished.tally));
        }
    }
    let ledger = Odd(Mutex::default());
    let outcome = Runner::new().threads(1).sum(&toy(9, |piece, _, _| Ok(piece.into())), &ledger);
    assert_eq!(outcome.unwrap().answer, 15);
    assert_eq!(*ledger.0.lock().unwrap(), [(1, "1".into()), (3, "9".into()), (5, "5".into())]);
}

#[test]
fn a_combination_weighs_its_parts_and_checks_the_division() {
    let part = |pieces, value| Part::new(toy(pieces, move |_, _, _| Ok(value)));
    let parts = || vec![part(4, 10), part(0, 1), part(3, 2).times(5), part(1, 1)];
    let exact = Combination::new(parts(), 9);
    assert_eq!(exact.plan().pieces, 8);
    assert_eq!(Runner::new().threads(2).run(&exact).unwrap().answer, [10]);
    assert!(matches!(
        Runner::new().run(&Combination::new(parts(), 7)),
        Err(Error::Inconsistent(_))
    ));
    assert_eq!(Combination::new(vec![part(4, 1)], 1).plan(), Plan::new("a toy", 3, 4));
}

#[test]
fn a_combination_has_the_stages_and_the_tables_of_its_parts() {
    /// Piece p is worth p + 1, which only its stages know.
    struct Stages(u64);
    impl Problem for Stages {
        type Tally = u128;
        type Scratch = ();
        fn plan(&self) -> Plan {
            Plan::new("stages", 1, self.0)
        }
        fn staged(&self) -> Option<&dyn Staged<u128>> {
            Some(self)
        }
        fn shared_bytes(&self) -> u64 {
            60
        }
        fn scratch(&self) {}
        fn unit(&self, _: u64, _: u64, (): &mut (), _: &Context) -> Result<u128> {
            Err(Error::Overflow)
        }
    }
    impl Staged<u128> for Stages {
        fn run(
            &self,
            pieces: &[u64],
            _: &Team,
            finish: &mut dyn FnMut(Finished<u128>) -> Result<()>,
        ) -> Result<()> {
            pieces.iter().try_for_each(|&piece| {
                let tally = u128::from(piece + 1);
                finish(Finished { piece, tally, witness: (0, tally), time: Duration::ZERO })
            })
        }
    }
    let both = Combination::new(vec![Part::new(Stages(3)), Part::new(Stages(4)).times(10)], 1);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved");
    Runner::new().run_saving(&both, &Checkpoint::new(&file, "both")).unwrap();
    assert_eq!(merge(&both, "both", &[file]).unwrap(), [106]);
    let refusal = Runner::new().memory_limit(100).run(&both);
    assert!(matches!(refusal, Err(Error::Memory { needed: 120, .. })));
}

/// Unit u of piece p is p * u. A team computes the even pieces, and may fail in one.
struct Grid {
    failing: Option<u64>,
    team_sizes: Mutex<BTreeSet<usize>>,
}

impl Problem for Grid {
    type Tally = u128;
    type Scratch = ();

    fn plan(&self) -> Plan {
        Plan::new("grid", 1, 200)
    }

    fn units(&self, _: u64) -> u64 {
        10
    }

    fn teamwork(&self) -> Option<&dyn Teamwork<u128>> {
        Some(self)
    }

    fn scratch(&self) {}

    fn unit(&self, piece: u64, unit: u64, (): &mut (), _: &Context) -> Result<u128> {
        if self.failing == Some(piece) { Err(Error::Overflow) } else { Ok((piece * unit).into()) }
    }
}

impl Teamwork<u128> for Grid {
    fn wanted_bytes(&self) -> u64 {
        1 << 30
    }

    fn piece(&self, piece: u64, team: &Team) -> Option<Result<UnitSum<u128>>> {
        self.team_sizes.lock().unwrap().insert(team.threads());
        piece.is_multiple_of(2).then(|| {
            let units = team.map(10, 1.0, |at, own, run| self.unit(piece, at as u64, own, run))?;
            let mut sum = UnitSum::new(piece, 10);
            (0..).zip(&units).try_for_each(|(unit, value)| sum.add(unit, value)).map(|()| sum)
        })
    }
}

#[test]
fn several_teams_count_each_piece_once_and_report_the_first_failure() {
    let mut runner = Runner::new();
    runner.teams = Some(Teams { count: 3, threads: 7, bytes: 1 << 30 });
    let grid = |failing| Grid { failing, team_sizes: Mutex::default() };
    let sound = grid(None);
    let outcome = runner.run(&sound).unwrap();
    assert_eq!((outcome.answer, outcome.units), (19_900 * 45, 2000));
    assert!(sound.team_sizes.lock().unwrap().is_subset(&[2, 3].into()));
    for piece in [0, 51, 100] {
        assert!(matches!(runner.run(&grid(Some(piece))), Err(Error::Overflow)), "{piece}");
    }
}
