//! The core time of a queens count by class and phase, from a seeded sample.
//!
//! ```text
//! cargo bench --bench classes -- 12 24 26                    12 probes of each class, for n = 24 and 26
//! cargo bench --bench classes -- whole 3 24                  3 whole pieces of each, on every core
//! cargo bench --bench classes -- 4G 12 28                    within 4 GiB, and not 16
//! cargo bench --bench classes -- avx2 12 24                  with one instruction set
//! cargo bench --bench classes -- colour-tiles-full.v1 12 24  under one plan
//! ```

use everyway::engine::Runner;
use everyway::queens::benchmark::{ClassTime, Sampling, class_times};
use everyway::{Isa, Result};

fn print(n: u32, class: &str, time: &ClassTime) {
    let seconds: f64 = time.phases.values().sum();
    let share = |(phase, part)| format!("{phase} {:.1}%", 100.0 * part / seconds);
    let shares = Vec::from_iter(time.phases.iter().map(share)).join(", ");
    let error = 100.0 * time.variance.sqrt() / seconds;
    let (longest, mebibytes) = (time.longest_piece, time.bytes >> 20);
    println!(
        "| {n} | {class} | {seconds:.2e} | {error:.0}% | {shares} | {longest:.0} | {mebibytes} |"
    );
}

fn main() -> Result<()> {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    let runner = Runner::new().memory_limit(16 << 30);
    let mut sampling =
        Sampling { plan: None, isa: Isa::best(), samples: 6, is_whole: false, runner };
    let mut numbers = Vec::new();
    for word in &words {
        let gibibytes = word.strip_suffix('G').and_then(|digits| digits.parse::<u16>().ok());
        match (word.parse::<u32>(), gibibytes, Isa::available().find(|isa| isa.name() == word)) {
            (Ok(number), ..) if number > 0 => numbers.push(number),
            (_, Some(size), _) => {
                sampling.runner = Runner::new().memory_limit(u64::from(size) << 30)
            }
            (.., Some(isa)) => sampling.isa = isa,
            _ if word == "whole" => sampling.is_whole = true,
            _ if word.starts_with("colour-") => sampling.plan = Some(word),
            // A filter that is meant for the other benchmarks.
            _ => return Ok(()),
        }
    }
    let (&samples, sizes) = numbers.split_first().unwrap_or((&6, &[20, 22, 24]));
    sampling.samples = samples;
    let isa = sampling.isa;
    println!(
        "| n | queens | core-seconds with {isa} | standard error | phases | longest piece | MiB |"
    );
    println!("{}|", "|---".repeat(7));
    for &n in sizes {
        let mut all = ClassTime::default();
        for ([first, second], time) in class_times(n, &sampling)? {
            print(n, &format!("{first} + {second}"), &time);
            for (phase, seconds) in time.phases {
                *all.phases.entry(phase).or_default() += seconds;
            }
            all.variance += time.variance;
            all.longest_piece = all.longest_piece.max(time.longest_piece);
            all.bytes = all.bytes.max(time.bytes);
        }
        print(n, "all", &all);
    }
    Ok(())
}
