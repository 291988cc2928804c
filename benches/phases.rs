//! Times the kernel of the tile plans on a fixed sample of batches, by phase and by class, and checks its sums.
//!
//! ```text
//! cargo bench --bench phases                     n = 20, 22, 24, 26 and 28
//! cargo bench --bench phases -- avx2 23 24       one instruction set, on these boards
//! cargo bench --bench phases -- check 24 30      every instruction set, and the plain join to n = 24
//! ```

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use everyway::queens::sample::{PHASES, Sample, Tracker};
use everyway::{Isa, Result};

/// The sum of each default sample, on which all back ends agree.
const SUMS: [(u32, u128); 5] = [
    (20, 1_735_969_716),
    (22, 20_864_199_960),
    (24, 128_155_062_006),
    (26, 147_982_641_260),
    (28, 670_129_740_848),
];

/// The largest n at which a unit is quick enough by the plain join.
const PLAIN_UP_TO: u32 = 24;

fn sample(n: u32, isa: Isa) -> Result<Sample> {
    let per_class = match n {
        ..=22 => 40,
        23..=24 => 12,
        25..=26 => 4,
        27..=28 => 2,
        _ => 1,
    };
    Sample::new(n, isa, per_class)
}

/// Runs `work`, which returns its seconds, and shares those out by where another thread found it.
fn by_phase(tracker: &Tracker, work: impl FnOnce() -> Result<f64>) -> Result<[f64; PHASES.len()]> {
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            let mut seen = [0.0; PHASES.len()];
            loop {
                seen[tracker.phase()] += 1.0;
                std::thread::sleep(Duration::from_micros(20));
                if is_done.load(Relaxed) {
                    return seen;
                }
            }
        });
        let seconds = work();
        is_done.store(true, Relaxed);
        let (seconds, seen) = (seconds?, watcher.join().expect("the watcher does not panic"));
        Ok(seen.map(|times| seconds * times / seen.iter().sum::<f64>()))
    })
}

fn time(n: u32, isa: Isa) -> Result<()> {
    let mut sample = sample(n, isa)?;
    let (tracker, mut sum) = (sample.tracker(), 0);
    let mut rows = BTreeMap::<String, [f64; PHASES.len()]>::new();
    for draw in sample.draws.clone() {
        let preparing = by_phase(&tracker, || sample.prepare(draw))?;
        let running = by_phase(&tracker, || sample.run(draw))?;
        sum += sample.sums.iter().sum::<u128>();
        for name in [format!("{:2} + {:2}", draw.queens[0], draw.queens[1]), "all".into()] {
            for (phase, seconds) in rows.entry(name).or_default().iter_mut().enumerate() {
                *seconds += draw.weight * (preparing[phase] + running[phase]);
            }
        }
    }
    let expected = SUMS.iter().find(|known| known.0 == n).map(|known| known.1);
    assert!(expected.is_none_or(|expected| expected == sum), "n = {n}: wrong sum {sum}");
    for (class, phases) in rows {
        let seconds: f64 = phases.iter().sum();
        let shares = phases.map(|part| format!("{:.0}%", 100.0 * part / seconds)).join(" | ");
        println!("| {n} | {class} | {seconds:.3e} | {shares} |");
    }
    Ok(())
}

fn check(n: u32) -> Result<()> {
    let mut samples = Isa::available().map(|isa| sample(n, isa)).collect::<Result<Vec<_>>>()?;
    let (mut sum, mut units, mut plain, mut class) = (0, 0, 0, None);
    for draw in samples[0].draws.clone() {
        samples.iter_mut().try_for_each(|sample| sample.run(draw).map(drop))?;
        let sums = &samples[0].sums;
        assert!(samples.iter().all(|sample| sample.sums == *sums), "n = {n}: back ends differ");
        (sum, units) = (sum + sums.iter().sum::<u128>(), units + sums.len());
        if let Some(unit) = sums.iter().position(|&sum| sum > 0)
            && n <= PLAIN_UP_TO
            && class.replace(draw.queens) != Some(draw.queens)
        {
            assert_eq!(
                samples[0].plain(draw, unit)?,
                sums[unit],
                "n = {n}: the plain join differs"
            );
            plain += 1;
        }
    }
    let isas = samples.len();
    println!(
        "n = {n}: {isas} back ends agree on {units} units of sum {sum}, the plain join on {plain}"
    );
    Ok(())
}

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let (mut sizes, mut isa, mut mode) = (Vec::new(), Isa::best(), "time");
    for word in &words {
        match (word.parse(), Isa::available().find(|isa| isa.name() == word)) {
            (Ok(n), _) => sizes.push(n),
            (_, Some(named)) => isa = named,
            _ if word == "check" => mode = word,
            // A filter that is meant for the other benchmarks.
            _ => return Ok(()),
        }
    }
    if sizes.is_empty() {
        sizes.extend(SUMS.map(|known| known.0));
    }
    if mode == "check" {
        return sizes.into_iter().try_for_each(check);
    }
    println!("Core-seconds of the whole count with {isa}, from a sample.\n");
    println!("| n | black + white | seconds | {} |", PHASES.join(" | "));
    println!("{}|", "|---".repeat(3 + PHASES.len()));
    sizes.into_iter().try_for_each(|n| time(n, isa))
}
