//! Progress on standard error: a bar on a terminal, and lines elsewhere.

use std::sync::Mutex;
use std::time::Duration;

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::status::note;
use super::values::describe_duration;
use crate::engine::Progress;

/// The length of the bar, in steps.
const STEPS: u64 = 10_000;

/// The values of `--progress`.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum ShowProgress {
    #[default]
    Auto,
    Always,
    Never,
}

/// The display of one run's progress.
pub struct Bar {
    label: String,
    /// The bar, if standard error is a terminal that can redraw a line.
    terminal: Option<ProgressBar>,
    /// How far into the run the next report is shown, if any is shown unasked.
    next_shown: Option<Mutex<Duration>>,
}

impl Bar {
    /// A display that has drawn nothing yet.
    pub fn new(show: ShowProgress, label: &str) -> Self {
        let target = ProgressDrawTarget::stderr();
        let delay = match show {
            ShowProgress::Always => Some(Duration::ZERO),
            ShowProgress::Auto if !target.is_hidden() => Some(Duration::from_secs(1)),
            _ => None,
        };
        let terminal = (delay.is_some() && !target.is_hidden()).then(|| {
            let style = ProgressStyle::with_template("{prefix} [{wide_bar}] {msg}");
            let style = style.expect("the template is valid").progress_chars("=> ");
            ProgressBar::with_draw_target(Some(STEPS), target)
                .with_style(style)
                .with_prefix(label.to_string())
        });
        Self { label: label.into(), terminal, next_shown: delay.map(Mutex::new) }
    }

    /// Shows a report, if one is due.
    pub fn show(&self, progress: &Progress) {
        let Some(Ok(mut next_shown)) = self.next_shown.as_ref().map(Mutex::lock) else { return };
        if progress.elapsed < *next_shown {
            return;
        }
        if let Some(bar) = &self.terminal {
            bar.set_message(format!("{:<38}", describe(progress)));
            bar.set_position((progress.fraction * STEPS as f64) as u64);
        } else {
            self.tell(progress);
            // Ever more rarely, so that the log of a month's run stays readable.
            let gap =
                (progress.elapsed / 10).clamp(Duration::from_secs(1), Duration::from_secs(600));
            *next_shown = progress.elapsed + gap;
        }
    }

    /// Writes a report as a line, above the bar.
    pub fn tell(&self, progress: &Progress) {
        let tell = || note(format_args!("{}: {}", self.label, describe(progress).trim_start()));
        self.terminal.as_ref().map_or_else(tell, |bar| bar.suspend(tell));
    }

    /// Clears the bar, or ends the lines. `finished` is the time that a complete run took.
    pub fn close(&self, finished: Option<Duration>) {
        if let Some(bar) = &self.terminal {
            bar.finish_and_clear();
        } else if let Some(time) = finished.filter(|_| self.next_shown.is_some()) {
            note(format_args!("{}: 100.0% in {}", self.label, describe_duration(time)));
        }
    }
}

fn describe(progress: &Progress) -> String {
    // Rounded down and capped: a run that goes on is not at 100%.
    let percent = (progress.fraction * 1000.0).floor().min(999.0) / 10.0;
    let done = format!("{percent:4.1}% in {}", describe_duration(progress.elapsed));
    match progress.remaining {
        Some(left) => {
            let rounded_up = left.saturating_add(Duration::from_millis(999));
            format!("{done}, about {} left", describe_duration(rounded_up))
        }
        None => done,
    }
}
