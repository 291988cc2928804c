//! How often an estimate's interval holds the exact count: `cargo bench --bench coverage -- SEEDS SAMPLES`.
//!
//! A third argument keeps only the cases whose names hold it.

use everyway::engine::{Job, Runner};
use everyway::knight::Tours;
use everyway::sudoku::rotating;
use everyway::{Result, cover, knight, queens, sudoku};

/// The domino tilings of a square board.
fn dominoes(side: usize) -> Result<cover::Matrix> {
    let mut matrix = cover::Matrix::new(side * side, 0)?;
    for (line, at) in (0..side).flat_map(|line| (1..side).map(move |at| (line, at))) {
        matrix.add_option([line * side + at - 1, line * side + at])?;
        matrix.add_option([(at - 1) * side + line, at * side + line])?;
    }
    Ok(matrix)
}

fn cases(runner: &Runner) -> Result<Vec<(&'static str, Job, f64)>> {
    let counted = |name, job: Job| -> Result<_> {
        let count = job.run(runner)?.answer.pop().unwrap_or_default();
        Ok((name, job, count.to_string().parse().unwrap_or_default()))
    };
    let tours =
        |rows, columns, tours| knight::Count::new(knight::Board::new(rows, columns)?, tours).job();
    let sparse =
        "...........................8...6...34..8.3..17...2...6.6....28....419..5....8..79";
    let boxes =
        ".....5..8 ....74..6 ..7.5..9. 6...8.23. .......7. .89....6. 1.89..... 2..85..3. .........";
    let backtracking = queens::Count::new(20).method(queens::Method::Bitboard);
    // The counts that are given are from OEIS A000170, A193054, A001230, A165134 and A004003.
    Ok(vec![
        ("queens 17", queens::Count::new(17).job()?, 95_815_104.0),
        ("queens 20 bitboard", backtracking.job()?, 39_029_188_884.0),
        ("knight 7 8 closed", tours(7, 8, Tours::Closed)?, 34_524_432_316.0),
        ("knight 8 8 closed", tours(8, 8, Tours::Closed)?, 13_267_364_410_532.0),
        ("knight 7 7 open", tours(7, 7, Tours::Open)?, 165_575_218_320.0),
        counted("sudoku", sudoku::Count::new(sparse.parse()?).job()?)?,
        counted("rotating", rotating::Search::new().job(&boxes.parse()?)?)?,
        ("cover dominoes 8", cover::Search::new(&dominoes(8)?).job(runner)?, 12_988_816.0),
    ])
}

fn main() -> Result<()> {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    let number = |at: usize, usual| words.get(at).map_or(Ok(usual), |word| word.parse::<u64>());
    // Anything else is a filter that is meant for the other benchmarks.
    let (Ok(seeds), Ok(samples)) = (number(0, 200), number(1, 40)) else { return Ok(()) };
    let runner = Runner::new();
    println!(
        "| case | samples | intervals that hold the count | median of high over low |\n|---|---|---|---|"
    );
    for (name, job, count) in cases(&runner)? {
        if words.get(2).is_none_or(|wanted| name.contains(wanted)) {
            let estimates =
                (1..=seeds).map(|seed| Ok(job.estimate_from(&runner, seed, samples)?.count));
            let found = estimates.collect::<Result<Vec<_>>>()?;
            let held = found.iter().filter(|own| (own.low..=own.high).contains(&count)).count();
            let mut widths = Vec::from_iter(found.iter().map(|own| own.high / own.low));
            widths.sort_by(f64::total_cmp);
            println!(
                "| {name} | {samples} | {held} of {seeds} | {:.2} |",
                widths[widths.len() / 2]
            );
        }
    }
    Ok(())
}
