//! Numbers, ranges, durations and sizes as people type them.

use std::num::IntErrorKind;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::engine::Runner;
use crate::input::square::Spot;

/// One number, or an inclusive range of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub values: RangeInclusive<u32>,
    /// Whether it was typed as a range. Output has one shape for all ranges, even those of one.
    pub is_range: bool,
}

/// Reads a whole number that is not negative.
pub fn number(text: &str) -> Result<u32, String> {
    let text = text.trim();
    text.parse().map_err(|error: std::num::ParseIntError| match error.kind() {
        // An overflow is reported before the rest of the word is looked at.
        IntErrorKind::PosOverflow if text.bytes().all(|byte| byte.is_ascii_digit()) => {
            format!("{text} is far too large")
        }
        _ => "expected a whole number, 0 or more".into(),
    })
}

/// Reads `8`, `4..18` or `4..=18`.
pub fn span(text: &str) -> Result<Span, String> {
    let end =
        |text| number(text).map_err(|cause| format!("{cause} (such as 8, or a range: 4..12)"));
    let Some((first, last)) = text.split_once("..") else {
        return end(text).map(|only| Span { values: only..=only, is_range: false });
    };
    let (first, last) = (end(first)?, end(last.strip_prefix('=').unwrap_or(last))?);
    if first > last {
        return Err(format!("the range runs backwards; write {last}..{first}"));
    }
    Ok(Span { values: first..=last, is_range: true })
}

/// Reads a square: `ROW,COLUMN`, or its name in chess.
pub fn square(text: &str) -> Result<Spot, String> {
    let expected =
        "expected a row and a column that count from 0, such as 0,2, or a name such as b1";
    Spot::parse(text).ok_or_else(|| expected.into())
}

/// Reads a number of threads.
pub fn threads(text: &str) -> Result<usize, String> {
    let most = Runner::MAX_THREADS;
    let threads = text.parse().ok().filter(|threads| (1..=most).contains(threads));
    threads.ok_or_else(|| format!("expected 1 to {most} threads; leave it out to use every core"))
}

/// Splits `1.5h30m` into 1.5, `h` and `30m`.
fn quantity(text: &str) -> Option<(f64, &str, &str)> {
    let is_digit = |letter: char| letter.is_ascii_digit() || letter == '.';
    let (amount, rest) = text.split_at(text.find(|letter| !is_digit(letter)).unwrap_or(text.len()));
    let (unit, rest) = rest.split_at(rest.find(is_digit).unwrap_or(rest.len()));
    Some((amount.parse().ok()?, unit.trim(), rest))
}

/// Reads `90` (seconds), `500ms`, `1.5h` or `1h30m`. The `humantime` crate refuses `90` and `0.001h`,
/// and takes `10M` for ten months.
pub fn duration(text: &str) -> Result<Duration, String> {
    let expected = || "expected a time such as 500ms, 90s, 10m, 1h30m or 2d".to_string();
    let (mut rest, mut seconds) = (text.trim(), None);
    while !rest.is_empty() {
        let (amount, unit, after) = quantity(rest).ok_or_else(expected)?;
        let scale = match unit {
            // After another unit a bare number is unclear: is 1h30 thirty minutes or seconds more?
            "" if seconds.is_none() && after.is_empty() => 1.0,
            "ms" => 0.001,
            "s" | "sec" => 1.0,
            "m" | "min" => 60.0,
            "h" => 3600.0,
            "d" => 86400.0,
            _ => return Err(expected()),
        };
        *seconds.get_or_insert(0.0) += amount * scale;
        rest = after;
    }
    match Duration::try_from_secs_f64(seconds.ok_or_else(expected)?) {
        Ok(Duration::ZERO) => Err("that leaves no time; leave it out to have no limit".into()),
        Ok(duration) => Ok(duration),
        Err(_) => Err("that is too long; leave it out to have no limit".into()),
    }
}

/// Reads `4096` (bytes), `512M` or `1.5GiB`. Every prefix is a power of 1024.
pub fn size(text: &str) -> Result<u64, String> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    // The crate would read `1 2G` as 12G, and its arithmetic overflows on a 21st digit.
    let is_one_number = !text.split_whitespace().skip(1).any(|word| word.contains(is_digit))
        && text.matches(is_digit).count() <= 20;
    match is_one_number.then(|| parse_size::Config::new().with_binary().parse_size(text.trim())) {
        Some(Ok(0)) => Err("that leaves no memory; leave it out to have no limit".into()),
        Some(Ok(bytes)) => Ok(bytes),
        Some(Err(parse_size::Error::PosOverflow)) => {
            Err("that is too large; leave it out to have no limit".into())
        }
        _ => Err("expected a size such as 512M or 8G".into()),
    }
}

/// A share as a percentage. It is rounded down, so that 100% is all of it.
pub fn percent(share: f64) -> f64 {
    let digits = (1.0 - (100.0 * share).log10().floor()).clamp(1.0, 9.0) as i32;
    (100.0 * share * 10_f64.powi(digits)).floor() / 10_f64.powi(digits)
}

/// Words for a time, in its two largest units.
pub fn describe_duration(duration: Duration) -> String {
    const DAY: u64 = 86400;
    const YEAR: u64 = 365 * DAY;
    match duration.as_secs() {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}m {:02}s", seconds / 60, seconds % 60),
        seconds @ ..DAY => format!("{}h {:02}m", seconds / 3600, seconds % 3600 / 60),
        seconds @ ..YEAR => format!("{}d {}h", seconds / DAY, seconds % DAY / 3600),
        seconds => format!("{:.1} years", seconds as f64 / YEAR as f64),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans() {
        assert_eq!(span("8"), Ok(Span { values: 8..=8, is_range: false }));
        assert_eq!(span("8..8"), Ok(Span { values: 8..=8, is_range: true }));
        assert_eq!(span("4..=6"), span("4..6"));
        for text in ["", "-1", "4..", "..4", "6..4", "4...6", "8.0", "4294967296", "é"] {
            assert!(span(text).is_err(), "{text}");
        }
    }

    #[test]
    fn durations() {
        let good = [("90", 90_000), ("0.5s", 500), ("20ms", 20), ("1h 30m", 5_400_000)];
        for (text, milliseconds) in good {
            assert_eq!(duration(text), Ok(Duration::from_millis(milliseconds)), "{text}");
        }
        for text in ["", "0", "-1s", "s", "1h30", "1 2s", "1e9", "inf", "1é", &"9".repeat(400)] {
            assert!(duration(text).is_err(), "{text}");
        }
        let words =
            [59, 61, 3700, 90_000, 63_072_000].map(Duration::from_secs).map(describe_duration);
        assert_eq!(words, ["59s", "1m 01s", "1h 01m", "1d 1h", "2.0 years"]);
    }

    #[test]
    fn sizes() {
        for (text, bytes) in [("100", 100), ("8G", 8 << 30), ("1.5 MiB", 3 << 19), ("2kb", 2048)] {
            assert_eq!(size(text), Ok(bytes), "{text}");
        }
        for text in ["", "0", "-1G", "G", "1G2", "1X", "1 2G", "99999999T", "184467440737095516159"]
        {
            assert!(size(text).is_err(), "{text}");
        }
    }
}
