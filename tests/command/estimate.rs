//! `--estimate`.

use crate::support::{answer, assert_fails, records};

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

#[test]
fn samples_are_taken_as_asked_and_more_narrow_the_interval() {
    let [few, many] = [5, 400].map(|samples| {
        let record = records(&format!("queens 16 --estimate --samples {samples}")).remove(0);
        assert_eq!(record["samples"], samples);
        record["count_estimate_high"].as_f64().unwrap()
            / record["count_estimate_low"].as_f64().unwrap()
    });
    assert!(many < few && many < 1.5, "{few} {many}");
    assert_fails("queens 16 --samples 9", 2, "--estimate");
    assert_fails("queens 16 --estimate --samples 1", 2, "choose 2 to");
    assert_fails("queens 16 --estimate --samples -3", 2, "--samples");
}

#[test]
fn an_estimate_gives_the_memory_within_the_limit_and_the_size_of_the_checkpoint() {
    let estimate =
        |flags: &str| records(&format!("queens {flags} --estimate --samples 4")).remove(0);
    let bytes = |flags: &str| estimate(flags)["memory_bytes"].as_u64().unwrap();
    assert!(bytes("16 -j 1") < 30 << 20);
    assert!((30 << 20..=120 << 20).contains(&bytes("22 --memory 120M")));
    assert!(estimate("12 --method bitboard")["memory_bytes"].is_null());

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved");
    answer(&format!("queens 16 --checkpoint {}", file.display()));
    let size = std::fs::metadata(file).unwrap().len() as f64;
    let guess = estimate("16")["checkpoint_bytes"].as_f64().unwrap();
    assert!((guess / size - 1.0).abs() < 0.3, "{guess} {size}");
}
