//! A command's fields depend on its flags alone.

use crate::support::fed;

const HARD: &str =
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..\n";

#[test]
fn one_puzzle_has_the_fields_of_many_and_stats_only_adds_to_them() {
    let boxes = std::fs::read_to_string("examples/rotating.txt").unwrap();
    let sparse = HARD.replacen('8', ".", 1).replacen('3', ".", 1);
    for (verb, puzzle) in [("sudoku", HARD), ("sudoku", &sparse), ("rotating", &boxes)] {
        let fields = |flags: &str, copies| {
            let run = |format| {
                fed(&format!("{verb} count {flags} --format {format}"), puzzle.repeat(copies))
            };
            let json = run("json").stdout;
            let record: serde_json::Value =
                serde_json::from_str(json.lines().next().unwrap()).unwrap();
            assert_eq!(record["method"], "bitboard");
            let names = Vec::from_iter(record.as_object().unwrap().keys().cloned());
            (run("csv").stdout.lines().next().unwrap().to_string(), names)
        };
        let (plain, stats) = (fields("", 1), fields("--stats", 1));
        assert_eq!((&plain, &stats), (&fields("", 2), &fields("--stats", 2)), "{verb}");
        assert_eq!(stats.0, plain.0.clone() + ",nodes,pruned,units");
        assert!(plain.0.starts_with("puzzle,line,") && plain.0.contains(",error"), "{plain:?}");
    }
}
