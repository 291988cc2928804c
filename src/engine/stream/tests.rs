use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::AtomicU64;

use super::*;
use crate::engine::{Cancel, Work};

const THREADS: [usize; 3] = [1, 2, 5];

fn numbers(end: u64) -> impl FnMut(&Context) -> Result<Option<u64>> + Send {
    let mut numbers = 0..end;
    move |_| Ok(numbers.next())
}

fn echo(task: u64, (): &mut (), sink: &mut Sink<'_, u64>) -> Result<()> {
    sink.emit(task)
}

#[test]
fn output_keeps_the_order_of_the_tasks_and_work_adds_up() {
    // Some tasks emit nothing, and some more than a channel holds.
    let output = |task: u64| (0..task * 37 % 11 * 40).map(move |chunk| (task, chunk));
    for threads in THREADS {
        let mut seen = Vec::new();
        let work = |task, (): &mut (), sink: &mut Sink<'_, _>| {
            sink.context().record(Work { nodes: 2, pruned: 1 });
            sink.advance(0.01);
            output(task).try_for_each(|chunk| sink.emit(chunk))
        };
        let keep = |chunk, _: &Context| {
            seen.push(chunk);
            Ok(Continue(()))
        };
        let outcome = Runner::new().threads(threads).stream(numbers(100), || (), work, keep);
        let Outcome { answer, work, units, .. } = outcome.unwrap();
        assert_eq!(seen, (0..100).flat_map(output).collect::<Vec<_>>());
        assert_eq!(work, Some(Work { nodes: 200, pruned: 100 }));
        assert_eq!((answer, units), (Continue(()), 100));
    }
}

#[test]
fn an_error_comes_after_all_earlier_output() {
    let fail_at = |bad, task| if task == bad { Err(Error::Overflow) } else { Ok(task) };
    for (threads, (bad_task, bad_work)) in
        THREADS.into_iter().flat_map(|threads| [(threads, (30, 99)), (threads, (99, 30))])
    {
        let mut feed = Feed::new((0..90).map(move |task| fail_at(bad_task, task))).unwrap();
        let mut seen = Vec::new();
        let result = Runner::new().threads(threads).stream(
            |context| feed.next(context),
            || (),
            |task, (), sink| sink.emit(fail_at(bad_work, task)?),
            |chunk, _| {
                seen.push(chunk);
                Ok(Continue(()))
            },
        );
        assert!(matches!(result, Err(Error::Overflow)));
        assert_eq!(seen, (0..30).collect::<Vec<_>>());
    }
}

#[test]
fn endless_work_stays_a_bounded_way_ahead_of_a_slow_consumer() {
    for threads in THREADS {
        let made = AtomicU64::new(0);
        let work = |_, (): &mut (), sink: &mut Sink<'_, ()>| loop {
            made.fetch_add(1, Relaxed);
            sink.emit(())?;
        };
        let dawdle = |(), _: &Context| {
            std::thread::sleep(PATIENCE);
            Ok(Break(()))
        };
        let outcome = Runner::new().threads(threads).stream(numbers(99), || (), work, dawdle);
        assert_eq!(outcome.unwrap().answer, Break(()));
        assert!(made.into_inner() as usize <= threads * (LEAD + 2));
    }
}

#[test]
fn waiting_output_keeps_to_its_part_of_a_memory_limit() {
    // An eighth of the limit is 32 places, so each of four workers has 7 and the chunk that it makes.
    for (limit, bytes, most) in [(16 << 20, 0, 33), (16 << 20, 1 << 20, 5), (1 << 20, 0, 1)] {
        let made = AtomicU64::new(0);
        let work = |_, (): &mut (), sink: &mut Sink<'_, ()>| loop {
            made.fetch_add(1, Relaxed);
            sink.emit_large((), bytes)?;
        };
        let mut ahead = 0;
        let dawdle = |(), _: &Context| {
            std::thread::sleep(5 * PATIENCE);
            ahead = made.load(Relaxed);
            Ok(Break(()))
        };
        let runner = Runner::new().threads(4).memory_limit(limit);
        runner.stream(numbers(99), || (), work, dawdle).unwrap();
        assert!(ahead <= most, "{ahead} chunks of {bytes} bytes within {limit}");
    }
}

#[test]
fn results_arrive_and_cancelling_works_while_the_input_is_silent() {
    for threads in THREADS {
        let (typist, lines) = unbounded();
        let (mut feed, cancel) = (Feed::new(lines.into_iter().map(Ok)).unwrap(), Cancel::new());
        typist.send(0).unwrap();
        let runner = Runner::new().threads(threads).cancel(cancel.clone());
        // Each task is typed only when the answer before it has been seen.
        let answer = |task, _: &Context| {
            match task {
                0..5 => typist.send(task + 1).unwrap(),
                _ => cancel.cancel(),
            }
            Ok(Continue(()))
        };
        let result = runner.stream(|context| feed.next(context), || (), echo, answer);
        assert!(matches!(result, Err(Error::Cancelled)));
    }
}

#[test]
fn a_time_limit_and_a_failing_consumer_stop_an_endless_stream() {
    for threads in THREADS {
        let runner = Runner::new().threads(threads);
        let failed = runner.stream(numbers(u64::MAX), || (), echo, |_, _| Err(Error::Overflow));
        assert!(matches!(failed, Err(Error::Overflow)));
        let runner = runner.time_limit(PATIENCE);
        let late = runner.stream(numbers(u64::MAX), || (), echo, |_, _| Ok(Continue(())));
        assert!(matches!(late, Err(Error::TimeLimit(_))));
    }
}

#[test]
#[should_panic = "task 3"]
fn a_panic_in_a_worker_reaches_the_caller() {
    let work = |task, (): &mut (), sink: &mut Sink<'_, u64>| {
        assert!(task != 3, "task 3");
        sink.emit(task)
    };
    let _ =
        Runner::new().threads(3).stream(numbers(u64::MAX), || (), work, |_, _| Ok(Continue(())));
}
