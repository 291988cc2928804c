//! Rough sizes and times, and words of the input, as messages give them.

/// A word of the input as a message shows it: in quotes, short, and with no control characters.
pub(crate) fn quoted(word: &str) -> String {
    let shown: String = word.chars().take(24).collect();
    let rest = if shown.len() < word.len() { "..." } else { "" };
    format!("`{}{rest}`", shown.escape_debug())
}

/// A number with its noun: "1 piece", "2 pieces".
pub(crate) fn counted(number: impl std::fmt::Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// Bytes, in the largest unit of which there is at least one.
pub(crate) fn size(bytes: f64) -> String {
    let units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
    let power = (1..units.len() as i32).filter(|&power| bytes >= 1024f64.powi(power)).count();
    format!("{} {}", rough(bytes / 1024f64.powi(power as i32)), units[power])
}

/// Core time, in the unit that suits it.
pub(crate) fn core_time(seconds: f64) -> String {
    let (unit, length) = time_unit(seconds);
    format!("{} core-{unit}", rough(seconds / length))
}

/// The largest unit of which there are at least two, and its length in seconds.
pub(crate) fn time_unit(seconds: f64) -> (&'static str, f64) {
    let units = [("years", 31_557_600.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
    units.into_iter().find(|unit| seconds >= 2.0 * unit.1).unwrap_or(("seconds", 1.0))
}

/// To two significant digits.
fn rough(value: f64) -> String {
    let scientific = format!("{value:.1e}");
    match scientific.parse::<f64>() {
        Ok(rounded) if rounded < 1e6 => rounded.to_string(),
        _ => scientific,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_suit_the_amount() {
        let sizes = [0.0, 1024.0, 2.5e8, 1e24].map(size);
        assert_eq!(sizes, ["0 bytes", "1 KiB", "240 MiB", "8.9e8 PiB"]);
        let times = [0.0123, 119.0, 7200.0, 1e9].map(core_time);
        assert_eq!(
            times,
            ["0.012 core-seconds", "120 core-seconds", "2 core-hours", "32 core-years"]
        );
    }
}
