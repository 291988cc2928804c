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
    assert!(answer("queens 8 --estimate").starts_with("estimate: about 9."));
    assert!(answer("queens 3 --estimate").starts_with("estimate: no solution in the sample"));
}
