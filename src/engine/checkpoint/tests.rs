use std::fs;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

use super::format::Line;
use super::*;
use crate::engine::ledger::Witness;
use crate::engine::numbers::Numbers;
use crate::engine::shard::index_of;
use crate::engine::tests::Toy;
use crate::engine::{Context, Work};

const TEXT: &str = "toy\n  a second line, with spaces \r\n\nshard 1/2";

/// A problem whose answer is twice the sum of its units.
fn toy_with(
    pieces: u64,
    before_unit: impl Fn(u64, &Context) -> Result<()> + Sync,
) -> impl Problem<Tally = u128> {
    let unit = move |piece: u64, unit: u64, context: &Context| {
        before_unit(piece, context)?;
        context.record(Work { nodes: 1, pruned: 0 });
        Ok(u128::from(1000 * piece + unit))
    };
    Toy { pieces, factor: 2, unit }
}

fn toy(pieces: u64) -> impl Problem<Tally = u128> {
    toy_with(pieces, |_, _| Ok(()))
}

/// The same problem, which is cancelled at `piece`.
fn stopping_at(piece: u64, pieces: u64) -> impl Problem<Tally = u128> {
    toy_with(pieces, move |at, _| if at < piece { Ok(()) } else { Err(Error::Cancelled) })
}

fn one_thread() -> Runner {
    Runner::new().threads(1)
}

fn answer(pieces: u64) -> u128 {
    one_thread().run(&toy(pieces)).unwrap().answer
}

/// A checkpoint in a folder of its own, which lasts as long as the first value.
fn fresh() -> (tempfile::TempDir, Checkpoint) {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = Checkpoint::new(folder.path().join("saved"), TEXT);
    (folder, checkpoint)
}

#[test]
fn a_resumed_run_computes_only_what_is_not_saved() {
    let (folder, checkpoint) = fresh();
    assert!(one_thread().run_saving(&stopping_at(21, 40), &checkpoint).is_err());
    let first = AtomicU64::new(u64::MAX);
    let before_unit = |piece, _: &Context| {
        first.fetch_min(piece, SeqCst);
        Ok(())
    };
    let runner = Runner::new().threads(3);
    let outcome = runner.run_saving(&toy_with(40, before_unit), &checkpoint).unwrap();
    assert_eq!((outcome.answer, outcome.units, outcome.work), (answer(40), 60, None));
    assert_eq!(first.into_inner(), 21);
    assert_eq!(runner.run_saving(&stopping_at(0, 40), &checkpoint).unwrap().answer, answer(40));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_file_of_the_second_route_is_computed_by_it_whatever_the_runner_says() {
    let (_folder, checkpoint) = fresh();
    assert!(one_thread().second_route(true).run_saving(&stopping_at(0, 9), &checkpoint).is_err());
    let before_unit = |_, context: &Context| {
        assert!(context.is_second_route());
        Ok(())
    };
    let outcome = one_thread().run_saving(&toy_with(9, before_unit), &checkpoint).unwrap();
    assert_eq!(outcome.answer, answer(9));
}

#[test]
fn every_truncation_and_changed_byte_gives_the_total_or_a_refusal() {
    let (_folder, checkpoint) = fresh();
    one_thread().run_saving(&toy(6), &checkpoint).unwrap();
    let (path, good) = (&checkpoint.path, fs::read(&checkpoint.path).unwrap());
    let original = Saved::read(path).unwrap();
    let header = original.header.to_text().0.len();
    let sum = |saved: &Saved| add_up(&toy(6), saved.held()).unwrap();
    let total = sum(&original);
    let resume = |bytes: &[u8]| {
        fs::write(path, bytes).unwrap();
        assert!(merge(&toy(6), TEXT, &[path]).ok().is_none_or(|merged| merged == answer(6)));
        let outcome = one_thread().run_saving(&toy(6), &checkpoint);
        match &outcome {
            Ok(outcome) => assert_eq!(outcome.answer, merge(&toy(6), TEXT, &[path]).unwrap()),
            Err(_) => assert_eq!(fs::read(path).unwrap(), bytes),
        }
        outcome.ok().inspect(|outcome| assert_eq!(outcome.answer, answer(6))).is_some()
    };
    for at in 0..good.len() {
        assert!(resume(&good[..at]) || at < header, "cut at {at}");
        if let Ok(saved) = Saved::parse(path, saved::decode(&good[..at]).unwrap()) {
            let lines = good[..at + 1].split_inclusive(|&byte| byte == b'\n');
            let whole = lines.filter(|line| line[0].is_ascii_digit() && line.ends_with(b"\n"));
            assert_eq!((saved.entries.len(), saved.damage()), (whole.count(), None), "cut at {at}");
        }
        let mut bytes = good.clone();
        bytes[at] ^= 1;
        assert!(resume(&bytes) || at < header, "changed at {at}");
        for value in 0..=u8::MAX {
            bytes[at] = value;
            let Ok(saved) = Saved::parse(path, saved::decode(&bytes[..]).unwrap()) else {
                continue;
            };
            assert_eq!(saved.header, original.header);
            assert!(saved.entries.len() == 6 || saved.damage().is_some(), "{value} at {at}");
            assert!(saved.entries.len() < 6 || sum(&saved) == total);
        }
    }
}

#[test]
fn lines_are_counted_once_and_only_in_their_own_file() {
    let (_folder, checkpoint) = fresh();
    one_thread().run_saving(&toy(6), &checkpoint).unwrap();
    let saved = Saved::read(&checkpoint.path).unwrap();
    let with_line = |header: &Header, piece, sum| {
        let mut text = saved.text.clone();
        let line = Line::Piece { piece, sum, unit: 0, unit_sum: sum, millis: 0, origin: None };
        header.to_text().1.write(&mut text, line);
        fs::write(&checkpoint.path, text).unwrap();
        merge(&toy(6), TEXT, &[&checkpoint.path]).map_err(|error| error.to_string())
    };
    assert_eq!(with_line(&saved.header, 1, "1000"), Ok(answer(6)));
    assert!(with_line(&saved.header, 1, "1001").unwrap_err().contains("two sums"));
    assert!(with_line(&saved.header, 6, "1").unwrap_err().contains("damaged"));
    let other = Header { problem: "another".into(), ..saved.header.clone() };
    assert!(with_line(&other, 1, "1000").unwrap_err().contains("damaged"));
}

#[test]
fn shards_of_different_counts_merge_only_if_they_cover_each_piece() {
    let (folder, _) = fresh();
    let file = |(index, count)| folder.path().join(format!("{index}-of-{count}"));
    let shards = [(1, 2), (2, 2), (1, 3), (2, 3), (3, 3)];
    for (index, count) in shards {
        let checkpoint = Checkpoint::new(file((index, count)), TEXT);
        let shard = Shard::new(index, count).unwrap();
        one_thread().run_shard(&toy(2), shard, Some(&checkpoint)).unwrap();
    }
    let mut mixed_covers = 0;
    for subset in 1..32 {
        let chosen = Vec::from_iter((0..5).filter(|at| subset >> at & 1 == 1).map(|at| shards[at]));
        let shard = |&(index, count)| Shards::from(Shard::new(index, count).unwrap());
        let covers = [0, 1].iter().all(|&piece| chosen.iter().any(|at| shard(at).is_dealt(piece)));
        let is_mixed = chosen.iter().any(|shard| shard.1 != chosen[0].1);
        mixed_covers += u32::from(is_mixed && covers);
        let merged = merge(&toy(2), TEXT, &Vec::from_iter(chosen.iter().copied().map(file)));
        assert_eq!(merged.ok(), covers.then(|| answer(2)), "{chosen:?}");
    }
    assert!(mixed_covers > 0);
    let halves = [file((1, 2)), file((2, 2))];
    assert!(merge(&toy(3), TEXT, &halves).unwrap_err().to_string().contains("another plan"));
}

#[test]
fn the_missing_shards_of_any_number_are_those_of_the_missing_pieces() {
    let (_folder, checkpoint) = fresh();
    one_thread().run_shard(&toy(9), Shard::new(2, 3).unwrap(), Some(&checkpoint)).unwrap();
    let survey = Survey::read(&[&checkpoint.path]).unwrap();
    let missing = Vec::from_iter((0..9).filter(|&piece| survey.piece(piece).is_none()));
    for count in (1..30).chain([u64::MAX]) {
        let expected = Numbers::of(missing.iter().map(|&piece| [index_of(piece, count); 2]));
        assert_eq!(survey.missing(&Shards::range([1, count], count)), expected, "{count}");
    }
    for machines in 1..9 {
        let lots = survey.deal(machines, &|_| 1.0);
        let longest = lots.iter().map(|lot| (lot.share * missing.len() as f64).round() as usize);
        assert_eq!(longest.max(), Some(missing.len().div_ceil(machines as usize)));
        assert!(lots.len() <= machines as usize);
        let dealt = |piece| lots.iter().filter(|lot| lot.shards.is_dealt(piece)).count();
        assert!((0..9).all(|piece| dealt(piece) == 1), "{machines}");
    }
}

#[test]
fn the_witness_is_the_first_value_other_than_zero_from_the_seeded_unit() {
    for (piece, nonzero) in (0..20).flat_map(|piece| (0..32).map(move |bits| (piece, bits))) {
        let choose = |bits: u128| {
            let mut witness = Witness::new(piece, 5);
            (0..5).for_each(|unit| witness.offer(unit, &(bits & (1 << unit))));
            witness.chosen()
        };
        let seeded = choose(31).0;
        let mut round = (seeded..5).chain(0..seeded);
        let unit = round.find(|unit| nonzero >> unit & 1 == 1).unwrap_or(seeded);
        assert_eq!(choose(nonzero), (unit, nonzero & (1 << unit)));
    }
}

#[test]
fn progress_goes_on_from_the_earlier_runs() {
    let (_folder, checkpoint) = fresh();
    let header = Header { problem: TEXT.into(), plan: toy(2).plan(), shards: Shard::WHOLE.into() };
    let (mut text, seal) = header.to_text();
    seal.write(&mut text, "start 4");
    seal.write(
        &mut text,
        Line::Piece { piece: 0, sum: "0", unit: 0, unit_sum: "0", millis: 50_000, origin: None },
    );
    fs::write(&checkpoint.path, text).unwrap();
    let first = Arc::new(Mutex::new(None));
    let slot = Arc::clone(&first);
    let runner = one_thread().on_progress(move |progress| {
        slot.lock().unwrap().get_or_insert(*progress);
    });
    let before_unit = |_, context: &Context| {
        while first.lock().unwrap().is_none() {
            context.poll()?;
        }
        Ok(())
    };
    let outcome = runner.run_saving(&toy_with(2, before_unit), &checkpoint).unwrap();
    let progress = first.lock().unwrap().unwrap();
    // Half took four threads 50 s, so the other half takes one thread 200 s.
    assert_eq!((progress.fraction, progress.remaining), (0.5, Some(Duration::from_secs(200))));
    assert!(progress.elapsed.as_secs() >= 50 && outcome.elapsed >= progress.elapsed);
    assert!(Saved::read(&checkpoint.path).unwrap().spent() > Duration::from_secs(50));
}

#[test]
fn an_owner_on_another_machine_keeps_the_file_until_it_falls_silent() {
    let (folder, checkpoint) = fresh();
    let lock = folder.path().join(".saved.everyway-lock");
    let beat = |count: u64| {
        let next = folder.path().join("next");
        fs::write(&next, format!("elsewhere 00000000000000ab process 7 on far\n{count}\n"))
            .unwrap();
        fs::rename(next, &lock).unwrap();
    };
    beat(0);
    let refused = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| (1..).take_while(|_| !refused.load(SeqCst)).for_each(beat));
        let outcome = one_thread().run_saving(&toy(6), &checkpoint);
        refused.store(true, SeqCst);
        assert!(outcome.unwrap_err().to_string().contains("in use by process 7 on far"));
    });

    // The dead node's lock is never lifted, and its draft is still there.
    let held = fs::File::open(&lock).unwrap();
    #[cfg(unix)]
    held.lock().unwrap();
    fs::write(folder.path().join(".saved.00000000000000ab.everyway-new"), "every").unwrap();
    let impatient = Checkpoint { silence: Duration::from_millis(100), ..checkpoint };
    assert_eq!(one_thread().run_saving(&toy(6), &impatient).unwrap().answer, answer(6));
    drop(held);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn an_owner_that_was_replaced_stops_and_spoils_nothing() {
    let (folder, checkpoint) = fresh();
    let before_unit = |piece, context: &Context| {
        if piece == 3 {
            // What a taker on another machine does once this owner seems dead.
            fs::remove_file(folder.path().join(".saved.everyway-lock")).unwrap();
            one_thread().run_saving(&toy(6), &checkpoint).unwrap();
            loop {
                context.poll()?;
            }
        }
        Ok(())
    };
    let runner = one_thread().time_limit(Duration::from_secs(60));
    let error = runner.run_saving(&toy_with(6, before_unit), &checkpoint).unwrap_err();
    assert!(error.to_string().contains("another pro"), "{error}");
    assert_eq!(merge(&toy(6), TEXT, &[&checkpoint.path]).unwrap(), answer(6));
}
