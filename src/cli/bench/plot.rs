//! SVG plots: time, its ratio and nodes against size on a log scale, and speed-up against threads.

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::{RangedCoordf64, RangedCoordi32};
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::process::Mark;
use super::puzzle::Puzzle;
use super::sweep::{Cell, Row, Sweep, Variant};
use crate::Error;
use crate::cli::markdown::printable;

const FONT: &str = "sans-serif";
const CHART: (u32, u32) = (660, 440);
const LEGEND_LINE: i32 = 20;
const Y_NAMES: [&str; 4] =
    ["median time (log scale)", "speed-up", "ratio of times (log scale)", "nodes (log scale)"];

/// Okabe and Ito's colours, which the colour-blind can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const GREY: RGBColor = RGBColor(170, 170, 170);

/// The range of the upright axis. One type serves both kinds, so the chart is compiled once.
enum Scale {
    Linear(RangedCoordf64),
    Log(LogCoord<f64>),
}

impl Ranged for Scale {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        match self {
            Self::Linear(range) => range.map(value, pixels),
            Self::Log(range) => range.map(value, pixels),
        }
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        match self {
            Self::Linear(range) => range.key_points(hint),
            Self::Log(range) => range.key_points(hint),
        }
    }

    fn range(&self) -> std::ops::Range<f64> {
        match self {
            Self::Linear(range) => range.range(),
            Self::Log(range) => range.range(),
        }
    }
}

/// The lengths of a dash and of the gap after it, for all lines but the first.
const DASHES: [Option<(u32, u32)>; 5] =
    [None, Some((9, 5)), Some((3, 4)), Some((16, 6)), Some((6, 9))];

/// A value, and the least and the most that the runs allow.
type Spread = [f64; 3];

struct Line {
    label: String,
    points: Vec<(i32, Spread)>,
}

struct Figure<'a> {
    title: &'a str,
    x_name: &'a str,
    y_name: &'a str,
    x_range: (i32, i32),
    x_label: &'a dyn Fn(&i32) -> String,
    y_label: &'a dyn Fn(&f64) -> String,
    lines: Vec<Line>,
    /// A grey line to compare with.
    guide: Option<Line>,
}

/// Whether a file that begins with `head` is one of these plots.
pub fn is_head(head: &str) -> bool {
    let has_axis = |name| head.contains(&format!(">\n{name}\n</text>"));
    head.starts_with(&format!("<svg width=\"{}\" ", CHART.0)) && Y_NAMES.into_iter().any(has_axis)
}

/// There is a plot if there are several sizes. It is empty until one is timed.
pub fn times(sweep: &Sweep) -> crate::Result<Option<String>> {
    let y_label = |seconds: &f64| match *seconds {
        0.99.. => format!("{seconds:.0} s"),
        0.000_99.. => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{:.0} µs", seconds * 1e6),
    };
    by_size(sweep, Y_NAMES[0], &y_label, &|row, index| seconds(&row.cells[index]))
}

fn seconds(cell: &Cell) -> Option<Spread> {
    let (least, most) = cell.extremes()?;
    Some([cell.median()?, least, most].map(|seconds| seconds.max(1e-6)))
}

/// There is a plot if more than threads vary.
pub fn ratios(sweep: &Sweep) -> crate::Result<Option<String>> {
    if sweep.variants.iter().all(|own| own.is_like(&sweep.variants[0])) {
        return Ok(None);
    }
    let y_label =
        |ratio: &f64| format!("{ratio:.3}").trim_end_matches('0').trim_end_matches('.').into();
    by_size(sweep, Y_NAMES[2], &y_label, &|row, index| {
        let base = sweep.base(index)?;
        let [median, least, most] = seconds(&row.cells[index])?;
        let other = seconds(&row.cells[base])?;
        let ratios = [median / other[0], least / other[2], most / other[1]];
        Some(if base == index { [1.0; 3] } else { ratios })
    })
}

/// There is a plot if a method counts nodes.
pub fn nodes(sweep: &Sweep) -> crate::Result<Option<String>> {
    if sweep.rows.iter().flat_map(|row| &row.cells).all(|cell| cell.nodes.is_none()) {
        return Ok(None);
    }
    by_size(sweep, Y_NAMES[3], &|nodes| format!("{nodes:.0e}"), &|row, index| {
        Some([row.cells[index].nodes?.max(1) as f64; 3])
    })
}

fn by_size(
    sweep: &Sweep,
    y_name: &str,
    y_label: &dyn Fn(&f64) -> String,
    value: &dyn Fn(&Row, usize) -> Option<Spread>,
) -> crate::Result<Option<String>> {
    if sweep.rows.len() < 2 {
        return Ok(None);
    }
    // Boards and files have no natural scale, and stand at equal steps.
    let is_queens = matches!(sweep.puzzle, Puzzle::Queens(_));
    let x = |row: usize| if is_queens { sweep.rows[row].problem.size() as i32 } else { row as i32 };
    let line = |(index, variant): (usize, &Variant)| {
        let cells = || sweep.rows.iter().map(|row| &row.cells[index]).enumerate();
        let points =
            sweep.rows.iter().enumerate().filter_map(|(at, row)| Some((x(at), value(row, index)?)));
        let mut label = sweep.describe(variant);
        let worst = cells().find(|(_, cell)| cell.has(Mark::Wrong));
        if let Some((row, cell)) = worst.or_else(|| cells().find(|(_, cell)| cell.mark.is_some())) {
            label += &format!(" ({} at {})", cell.status(), sweep.rows[row].problem.label);
        }
        Line { label, points: points.collect() }
    };
    let lines = Vec::from_iter(sweep.variants.iter().enumerate().map(line));
    let decades =
        || lines.iter().flat_map(|line| &line.points).flat_map(|point| point.1.map(f64::log10));
    let low = decades().reduce(f64::min).unwrap_or(-3.0).floor();
    let high = decades().fold(low + 1.0, f64::max).ceil();
    let x_label = |at: &i32| match sweep.rows.get(*at as usize) {
        Some(row) if !is_queens => printable(&row.problem.label),
        _ => at.to_string(),
    };
    let figure = Figure {
        title: &sweep.title,
        x_name: sweep.puzzle.size_name(),
        y_name,
        x_range: (x(0), x(sweep.rows.len() - 1)),
        x_label: &x_label,
        y_label,
        lines,
        guide: None,
    };
    // A little wider, or rounding loses the label at an end.
    let range = 0.95 * 10f64.powf(low)..1.05 * 10f64.powf(high);
    figure.svg(Scale::Log(range.log_scale().into())).map(Some)
}

/// There is a plot if threads vary. Each variant is shown at the last size that has a speed-up.
pub fn speed_ups(sweep: &Sweep) -> crate::Result<Option<String>> {
    let threads = || sweep.variants.iter().filter_map(|variant| variant.threads);
    let Some((fewest, most)) = threads().min().zip(threads().max()).filter(|(a, b)| a < b) else {
        return Ok(None);
    };
    let line = |first: &Variant| {
        let at_size = |row| {
            let alike = sweep.variants.iter().enumerate().filter(|(_, own)| own.is_like(first));
            let point = |(at, own): (usize, &Variant)| {
                let speed_up = sweep.speed_up(row, at)?;
                let [median, least, most] = seconds(&row.cells[at])?;
                Some((
                    own.threads? as i32,
                    [median, most, least].map(|time| speed_up * median / time),
                ))
            };
            (row, Vec::from_iter(alike.filter_map(point)))
        };
        let name = sweep.describe(&Variant { threads: None, ..first.clone() });
        match sweep.rows.iter().rev().map(at_size).find(|(_, points)| points.len() > 1) {
            Some((row, points)) => {
                let size = sweep.puzzle.size_name();
                Line { label: format!("{name}, {size} = {}", row.problem.label), points }
            }
            None => Line { label: format!("{name} (not measured)"), points: Vec::new() },
        }
    };
    let firsts = sweep.variants.iter().filter(|variant| variant.threads == Some(fewest));
    let (lines, ideal) = (Vec::from_iter(firsts.map(line)), most as f64 / fewest as f64);
    let top =
        lines.iter().flat_map(|line| &line.points).map(|point| point.1[2]).fold(ideal, f64::max);
    let (fewest, most) = (fewest as i32, most as i32);
    let figure = Figure {
        title: &sweep.title,
        x_name: "threads",
        y_name: Y_NAMES[1],
        x_range: (fewest, most),
        x_label: &i32::to_string,
        y_label: &|speed_up| format!("{speed_up:.1}"),
        lines,
        guide: Some(Line {
            label: "ideal".into(),
            points: vec![(fewest, [1.0; 3]), (most, [ideal; 3])],
        }),
    };
    figure.svg(Scale::Linear((0.0..top * 1.05).into())).map(Some)
}

impl Figure<'_> {
    fn svg(&self, y_range: Scale) -> crate::Result<String> {
        let mut text = String::new();
        self.draw(&mut text, y_range)
            .map_err(|error| Error::io("draw a plot", std::io::Error::other(error)))?;
        Ok(text)
    }

    /// The legend stands below the chart, where it hides no point however long it is.
    fn draw(&self, text: &mut String, y_range: Scale) -> DrawResult<(), SVGBackend<'_>> {
        let mut lines = Vec::from_iter(self.guide.iter().map(|line| (line, GREY, None)));
        for (index, line) in self.lines.iter().enumerate() {
            lines.push((line, COLOURS[index % COLOURS.len()], Some(index)));
        }
        let height = CHART.1 + LEGEND_LINE as u32 * (lines.len() as u32 + 1);
        let page = SVGBackend::with_string(text, (CHART.0, height)).into_drawing_area();
        page.fill(&WHITE)?;
        let (above, below) = page.split_vertically(CHART.1);
        let (first, last) = self.x_range;
        let mut chart = ChartBuilder::on(&above)
            .caption(self.title, (FONT, 22))
            .margin(10)
            .margin_right(50)
            .x_label_area_size(45)
            .y_label_area_size(80)
            .build_cartesian_2d(RangedCoordi32::from(first..last), y_range)?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(RGBColor(225, 225, 225))
            .label_style((FONT, 16))
            .x_labels(17)
            .x_desc(self.x_name)
            .y_desc(self.y_name)
            .x_label_formatter(self.x_label)
            .y_label_formatter(self.y_label)
            .draw()?;
        for (place, (line, colour, index)) in (0..).zip(lines) {
            let y = LEGEND_LINE * place + 10;
            below.draw(&Text::new(printable(&line.label), (143, y - 6), (FONT, 16)))?;
            let places = Vec::from_iter(
                line.points.iter().map(|&(x, spread)| spread.map(|y| chart.backend_coord(&(x, y)))),
            );
            let key = [90, 112, 135].map(|x| (x, CHART.1 as i32 + y));
            let pen = colour.stroke_width(2);
            for path in [Vec::from_iter(places.iter().map(|place| place[0])), vec![key[0], key[2]]]
            {
                match DASHES[index.unwrap_or(0) % DASHES.len()] {
                    None => page.draw(&PathElement::new(path, pen))?,
                    Some((dash, gap)) => {
                        page.draw(&DashedPathElement::new(path, dash, gap, pen))?
                    }
                }
            }
            for [at @ (x, y), low, high] in places.into_iter().chain([[key[1]; 3]]) {
                if low != high {
                    let cap = |y| [(x - 4, y), (x + 4, y)];
                    let bar = [cap(low.1), [low, high], cap(high.1)].concat();
                    page.draw(&PathElement::new(bar, colour.stroke_width(1)))?;
                }
                let solid = colour.filled();
                let square = [(x - 4, y - 4), (x + 4, y + 4)];
                let diamond = [(x - 6, y), (x, y - 6), (x + 6, y), (x, y + 6)];
                match index.map(|index| index % 6) {
                    None => {}
                    Some(0) => page.draw(&Circle::new(at, 4, solid))?,
                    Some(1) => page.draw(&TriangleMarker::new(at, 6, solid))?,
                    Some(2) => page.draw(&Rectangle::new(square, solid))?,
                    Some(3) => page.draw(&Polygon::new(diamond, solid))?,
                    Some(4) => page.draw(&Cross::new(at, 4, pen))?,
                    Some(_) => page.draw(&Circle::new(at, 5, pen))?,
                }
            }
        }
        page.present()
    }
}
