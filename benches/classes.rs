//! The core time of a queens count by class and phase, from a seeded sample.
//!
//! ```text
//! cargo bench --bench classes -- 12 24 26                    12 samples of each class, for n = 24 and 26
//! cargo bench --bench classes -- avx2 12 24                  the same with one instruction set
//! cargo bench --bench classes -- colour-tiles-full.v1 12 24  the same under one plan
//! ```

use everyway::queens::benchmark::{ClassTime, class_times};
use everyway::{Isa, Result};

fn print(n: u32, class: &str, time: &ClassTime) {
    let seconds: f64 = time.phases.values().sum();
    let share = |(phase, part)| format!("{phase} {:.0}%", 100.0 * part / seconds);
    let shares = Vec::from_iter(time.phases.iter().map(share)).join(", ");
    let ClassTime { longest_piece, longest_task, .. } = time;
    println!(
        "| {n} | {class} | {seconds:.2e} | {shares} | {longest_piece:.0} | {longest_task:.1} |"
    );
}

fn main() -> Result<()> {
    let mut numbers = Vec::new();
    let mut isa = Isa::best();
    let mut plan = None;
    for word in std::env::args().skip(1).filter(|word| word != "--bench") {
        match (word.parse::<u32>(), Isa::available().find(|isa| isa.name() == word)) {
            (Ok(number), _) if number > 0 => numbers.push(number),
            (_, Some(named)) => isa = named,
            _ if word.starts_with("colour-") => plan = Some(word),
            // A filter that is meant for the other benchmarks.
            _ => return Ok(()),
        }
    }
    let (&samples, sizes) = numbers.split_first().unwrap_or((&6, &[20, 22, 24]));
    println!("| n | queens | core-seconds with {isa} | phases | longest piece | task |");
    println!("{}|", "|---".repeat(6));
    for &n in sizes {
        let mut all = ClassTime::default();
        for ([first, second], time) in class_times(n, plan.as_deref(), isa, samples)? {
            print(n, &format!("{first} + {second}"), &time);
            for (phase, seconds) in time.phases {
                *all.phases.entry(phase).or_default() += seconds;
            }
            all.longest_piece = all.longest_piece.max(time.longest_piece);
            all.longest_task = all.longest_task.max(time.longest_task);
        }
        print(n, "all", &all);
    }
    Ok(())
}
