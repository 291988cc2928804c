//! The core time of a large queens count by class and phase, and a comparison of the back ends.
//!
//! ```text
//! cargo bench --bench classes -- 12 24 26         12 samples of each class, for n = 24 and 26
//! cargo bench --bench classes -- avx2 12 24       the same with one instruction set
//! cargo bench --bench classes -- check 8 31 32    a task of each class with a lead of up to 8 queens
//! ```

use everyway::queens::sample::{ClassTime, class_times, small_tasks};
use everyway::{Isa, Result};

fn time(n: u32, isa: Isa, samples: u32) -> Result<()> {
    let classes = class_times(n, isa, samples)?;
    let all = ClassTime {
        phases: std::array::from_fn(|at| classes.values().map(|class| class.phases[at]).sum()),
        longest: [0, 1].map(|at| classes.values().map(|c| c.longest[at]).fold(0.0, f64::max)),
    };
    let rows = classes.iter().map(|([first, second], &time)| (format!("{first} + {second}"), time));
    for (class, ClassTime { phases, longest: [piece, task] }) in rows.chain([("all".into(), all)]) {
        let seconds: f64 = phases.iter().sum();
        let shares = phases.map(|part| format!("{:.0}%", 100.0 * part / seconds)).join(" | ");
        println!("| {n} | {class} | {seconds:.2e} | {shares} | {piece:.0} | {task:.1} |");
    }
    Ok(())
}

fn check(n: u32, lead: u32) -> Result<()> {
    let all = Isa::available().map(|isa| small_tasks(n, isa, lead)).collect::<Result<Vec<_>>>()?;
    assert!(all.iter().all(|units| *units == all[0]), "n = {n}: back ends differ");
    let (isas, units, sum) = (all.len(), all[0].len(), all[0].iter().sum::<u128>());
    println!("n = {n}: {isas} back ends agree on {units} units of sum {sum}");
    Ok(())
}

fn main() -> Result<()> {
    let (mut numbers, mut isa, mut is_check) = (Vec::new(), Isa::best(), false);
    for word in std::env::args().skip(1).filter(|word| word != "--bench") {
        match (word.parse::<u32>(), Isa::available().find(|isa| isa.name() == word)) {
            (Ok(number), _) if (1..=32).contains(&number) => numbers.push(number),
            (_, Some(named)) => isa = named,
            _ if word == "check" => is_check = true,
            // A filter that is meant for the other benchmarks.
            _ => return Ok(()),
        }
    }
    let (&first, sizes) = numbers.split_first().unwrap_or((&6, &[22, 24]));
    if is_check {
        return sizes.iter().try_for_each(|&n| check(n, first));
    }
    let phases = "trees | listing | lighter | heavier | products";
    println!("| n | queens | core-seconds with {isa} | {phases} | longest piece | task |");
    println!("{}|", "|---".repeat(10));
    sizes.iter().try_for_each(|&n| time(n, isa, first))
}
