//! `--estimate`.

use crate::support::{answer, records};

#[test]
fn an_estimate_has_intervals_and_no_count() {
    let record = &records("queens 13 --estimate -j 1")[0];
    let field = |name: &str| record[name].as_f64().unwrap();
    assert!(record.get("count").is_none());
    assert!((field("count_estimate") / 73712.0 - 1.0).abs() < 0.1, "{record}");
    for name in ["count_estimate", "core_seconds"] {
        let [low, value, high] = ["_low", "", "_high"].map(|end| field(&format!("{name}{end}")));
        assert!(0.0 < low && low <= value && value <= high, "{record}");
    }
}

#[test]
fn an_estimate_in_text_cannot_be_taken_for_a_count() {
    assert!(answer("queens 8 --estimate -j 1").starts_with("estimate: about 9."));
    assert!(answer("queens 3 --estimate -j 1").starts_with("estimate: no solution in the sample"));
}

#[test]
fn an_estimate_says_how_far_the_work_divides_and_survives_the_time_limit() {
    let arguments = "queens 24 --method bitboard --estimate --time-limit 2500ms --format json";
    let run = crate::support::run(arguments);
    assert!(run.status == Some(0) && run.stderr.contains("time limit left"), "{run:?}");
    let record: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let [shards, cores, pieces] =
        ["most_shards", "most_cores", "pieces"].map(|name| record[name].as_u64().unwrap());
    assert!(100 < shards && shards <= cores && cores <= pieces && pieces == 65_536, "{record}");
}
