//! A count for each square of a board, as a heat map with a legend.

use super::svg::{INK, document};
use crate::BigUint;
use crate::engine::Tally;

/// The colours of the least count that is not zero, of the middle and of the greatest. They grow darker, so the
/// map reads in grey too.
const SCALE: [[f64; 3]; 3] = [[255.0, 243.0, 196.0], [240.0, 134.0, 62.0], [110.0, 22.0, 58.0]];

/// That of a count of zero.
const NOTHING: &str = "#d5d9e0";

/// That of the greatest count if it is over so many times the next, as where a queen is placed. On the scale, it
/// would leave all others one colour.
const APART: (&str, u8) = ("#1d3f8f", 4);

/// A square shows its count if the board has at most so many columns, and every count at most so many digits.
const NUMBERED: [usize; 2] = [20, 7];

/// The legend is at least so many squares wide, and wider for long counts.
const LEGEND_SQUARES: usize = 6;

fn colour(heat: f64) -> String {
    let (from, part) = if heat < 0.5 { (0, 2.0 * heat) } else { (1, 2.0 * heat - 1.0) };
    let [red, green, blue] = [0, 1, 2]
        .map(|at| (SCALE[from][at] + part * (SCALE[from + 1][at] - SCALE[from][at])).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A count in full, or if that is long, to four digits.
fn short(count: &BigUint) -> String {
    match count.to_string() {
        digits if digits.len() > 15 => {
            format!("{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1)
        }
        digits => digits,
    }
}

/// The picture of `counts`, row by row, on a board of this `width`. Each square has its exact count as its title.
pub fn map(label: &str, width: usize, counts: &[BigUint]) -> String {
    let used = || counts.iter().filter(|&count| *count != BigUint::ZERO);
    let (least, top) =
        (used().min().unwrap_or(&BigUint::ZERO), used().max().unwrap_or(&BigUint::ZERO));
    let most = used()
        .filter(|&count| count < top)
        .max()
        .filter(|&next| next * APART.1 < *top)
        .unwrap_or(top);
    let heat = |count: &BigUint| match count {
        _ if count > most => 1.0,
        _ if least == most => 0.5,
        _ => ((count - least) * 1000_u32 / (most - least)).approximate() / 1000.0,
    };
    let (rows, columns) =
        (counts.len().div_ceil(width), width.max(LEGEND_SQUARES + short(top).len() / 3));
    let digits = top.to_string().len();
    let size = (14.0 / digits as f64).min(3.6);
    // The legend grows with a large board, which is shown smaller.
    let zoom = (columns / 12).clamp(1, rows.max(1));
    let height = rows + 2 * zoom;
    let mut body = format!(
        r#"<rect x="-1" y="-1" width="{}" height="{}" fill="white"/>"#,
        10 * columns + 2,
        10 * height + 2
    );
    for (at, count) in counts.iter().enumerate() {
        let (row, column, is_zero) = (at / width, at % width, *count == BigUint::ZERO);
        let (x, y) = (10 * column + 5 * (columns - width), 10 * row);
        let fill = match is_zero {
            true => NOTHING.into(),
            false if count > most => APART.0.into(),
            false => colour(heat(count)),
        };
        body += &format!(
            r#"<rect x="{x}" y="{y}" width="10" height="10" fill="{fill}" stroke="white" stroke-width=".3"><title>{row},{column}: {count}</title></rect>"#
        );
        if width <= NUMBERED[0] && digits <= NUMBERED[1] {
            let ink = if !is_zero && heat(count) > 0.62 { "white" } else { INK };
            let (x, y) = (x + 5, y as f64 + 5.0 + 0.35 * size);
            body += &format!(
                r#"<text x="{x}" y="{y:.2}" font-size="{size:.2}" fill="{ink}">{count}</text>"#
            );
        }
    }
    let has_zero = used().count() < counts.len();
    let legend = legend(
        10 * columns / zoom,
        has_zero,
        (*most != BigUint::ZERO).then_some([least, most, top]),
    );
    body += &format!(
        r#"<g transform="translate(0 {}) scale({zoom})" font-size="3">{legend}"#,
        10 * rows
    );
    body += &format!(r#"<text x="{}" y="18">{label}</text></g>"#, 5 * columns / zoom);
    let mut text = Vec::new();
    document(label, height as u32, columns as u32, &body, &mut text);
    String::from_utf8_lossy(&text).into_owned()
}

/// The colour of zero if it occurs, the scale between the first two `ends`, and the third if it stands apart, in
/// this `width`.
fn legend(width: usize, has_zero: bool, ends: Option<[&BigUint; 3]>) -> String {
    let mut text = String::new();
    if has_zero {
        text += &format!(
            r#"<rect y="4" width="6" height="4" fill="{NOTHING}"/><text x="3" y="12">0</text>"#
        );
    }
    let Some([least, most, top]) = ends else { return text };
    // A digit is about 2 wide.
    let right =
        width.saturating_sub(if top > most { (2 * short(top).len()).max(6) + 3 } else { 0 });
    if top > most {
        let (x, fill, top) = (right + 3, APART.0, short(top));
        text += &format!(
            r#"<rect x="{x}" y="4" width="{}" height="4" fill="{fill}"/><text x="{width}" y="12" text-anchor="end">{top}</text>"#,
            width.saturating_sub(x)
        );
    }
    let left = if has_zero { 9 } else { 0 };
    let stop = |heat: f64| {
        format!(
            r#"<stop offset="{heat}" stop-color="{}"/>"#,
            colour(if least == most { 0.5 } else { heat })
        )
    };
    let (stops, length, [least, most]) =
        ([0.0, 0.5, 1.0].map(stop).concat(), right.saturating_sub(left), [least, most].map(short));
    text + &format!(
        r#"<linearGradient id="heat">{stops}</linearGradient><rect x="{left}" y="4" width="{length}" height="4" fill="url(#heat)"/><text x="{left}" y="12" text-anchor="start">{least}</text><text x="{right}" y="12" text-anchor="end">{most}</text>"#
    )
}
