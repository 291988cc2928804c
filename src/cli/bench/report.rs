//! The tables as Markdown, LaTeX, CSV, JSON and plots: in files as they fill, and at last on standard output.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf, is_separator};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use serde_json::Value;

use super::markdown::{self, time};
use super::sweep::{Row, Schedule, Sweep};
use super::{latex, plot};
use crate::cli::destination::{Destination, ForceFlag, Kind};
use crate::cli::info;
use crate::cli::markdown::{escaped, printable};
use crate::cli::record::{Format, Record, RecordWriter};
use crate::cli::status::note;
use crate::error::refuse;
use crate::render::format::{Csv, Encoder, Json};
use crate::{Error, Result};

/// The files are at most this much older than the last run that ended.
const STALENESS: Duration = Duration::from_millis(250);

const MARKDOWN: Kind = Kind {
    name: "a report",
    is_head: |head| head.starts_with("# Benchmark\n\n    everyway bench"),
};
const CSV: Kind =
    Kind { name: "a table", is_head: |head| head.starts_with("table,puzzle,question,size,n,") };
const JSON: Kind =
    Kind { name: "a table", is_head: |head| head.starts_with("{\"command\":\"everyway bench") };
const LATEX: Kind = Kind { name: "a table", is_head: |head| head.starts_with("% everyway bench") };
const PLOT: Kind = Kind { name: "a plot", is_head: plot::is_head };

pub struct Report {
    /// What the names of the files begin with.
    stem: Option<PathBuf>,
    force: ForceFlag,
    schedule: Schedule,
    machine: Record,
    command: String,
    is_complete: bool,
    saved_at: Instant,
}

impl Report {
    /// Writes the empty tables, so that a path that cannot be written costs no work.
    pub fn open(
        stem: Option<&Path>,
        force: ForceFlag,
        schedule: Schedule,
        sweeps: &[Sweep],
    ) -> Result<Self> {
        if let Some(stem) = stem {
            let name = stem.display().to_string();
            if stem.file_name().is_none() || name.trim_end_matches('.').ends_with(is_separator) {
                refuse!(
                    "--out {name} is a directory; add a name for the files, as in tables/queens"
                );
            }
            let directory = stem.parent().unwrap_or(Path::new(""));
            fs::create_dir_all(directory)
                .map_err(|error| Error::file("create", directory, error))?;
        }
        let quote = |word: std::ffi::OsString| {
            let word = word.to_string_lossy();
            let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,/=".contains(c));
            let quoted = shlex::try_quote(&word).ok().filter(|_| !is_plain || word.is_empty());
            quoted.as_ref().unwrap_or(&word).to_string()
        };
        let words = Vec::from_iter(
            crate::machine::WORDS.get().into_iter().flatten().skip(1).cloned().map(quote),
        );
        let now = humantime::format_rfc3339_seconds(SystemTime::now().max(UNIX_EPOCH)).to_string();
        let mut report = Self {
            stem: stem.map(Into::into),
            force,
            schedule,
            machine: info::machine("best_isa").with("date", &now[..10]),
            command: format!("everyway {}", words.join(" ")),
            is_complete: false,
            saved_at: Instant::now(),
        };
        report.save(sweeps).map(|()| report)
    }

    /// Brings the files up to date, unless they nearly are.
    pub fn refresh(&mut self, sweeps: &[Sweep]) -> Result<()> {
        if self.saved_at.elapsed() < STALENESS { Ok(()) } else { self.save(sweeps) }
    }

    pub fn close(&mut self, sweeps: &[Sweep], is_complete: bool) -> Result<()> {
        self.is_complete = is_complete;
        self.save(sweeps)?;
        if let Some(stem) = self.stem.as_ref().filter(|_| !is_complete) {
            note(format_args!(
                "note: what was measured is in {}.md, .csv and .json",
                stem.display()
            ));
        }
        Ok(())
    }

    pub fn print(&self, sweeps: &[Sweep], format: Format) -> Result<()> {
        let text = self.markdown(sweeps, &[]);
        RecordWriter::new(format).write_several(self.records(sweeps), text.trim_end())
    }

    fn save(&mut self, sweeps: &[Sweep]) -> Result<()> {
        let Some(stem) = &self.stem else { return Ok(()) };
        let claim = |ending: &str, kind| -> Result<Destination> {
            let mut name = stem.as_os_str().to_owned();
            name.push(ending);
            self.force.claim(name.into(), kind)
        };
        // Every file is claimed before any is written.
        let (mut files, mut links) = (Vec::new(), Vec::new());
        for sweep in sweeps {
            let table = if sweeps.len() > 1 { format!("-{}", sweep.name) } else { String::new() };
            let mut own = String::new();
            for (kind, picture) in [
                ("time", plot::times(sweep)?),
                ("ratio", plot::ratios(sweep)?),
                ("nodes", plot::nodes(sweep)?),
                ("speed-up", plot::speed_ups(sweep)?),
            ] {
                let Some(picture) = picture else { continue };
                let file = claim(&format!("{table}-{kind}.svg"), PLOT)?;
                own += &format!("\n![{kind}]({})\n", link(file.path()));
                files.push((file, picture));
            }
            links.push(own);
        }
        files.push((claim(".md", MARKDOWN)?, self.markdown(sweeps, &links)));
        files.push((claim(".tex", LATEX)?, self.latex(sweeps)));
        let records = Vec::from_iter(self.records(sweeps));
        let header = records.first().map(|first| Csv.header(first));
        let lines = header.into_iter().chain(records.iter().map(|record| Csv.line(record)));
        files.push((claim(".csv", CSV)?, lines.collect()));
        files.push((claim(".json", JSON)?, self.json(sweeps)));
        files.iter().try_for_each(|(file, text)| file.write(text))?;
        self.saved_at = Instant::now();
        Ok(())
    }

    fn markdown(&self, sweeps: &[Sweep], links: &[String]) -> String {
        let Schedule { repeats, warm_up, budget, run_limit } = self.schedule;
        let facts = self.machine.entries().filter(|(name, _)| *name != "available");
        let facts =
            Vec::from_iter(facts.map(|(name, value)| format!("{name}: {}", escaped(&value))));
        // An indented block is code, whatever it holds.
        let mut text = format!(
            "# Benchmark\n\n    {}\n\n\
             - {}\n\
             - timed runs: {repeats}, warm-up runs: {warm_up}, budget: {}, limit on a run: {}\n\
             - Cells of one size take turns, and every answer is checked. The spread is the slowest run\n  \
               less the fastest, over the median. A ratio is to the first line of that size and threads.\n",
            printable(&self.command),
            facts.join(", "),
            time(budget.as_secs_f64()),
            time(run_limit.as_secs_f64()),
        );
        if cfg!(debug_assertions) {
            text += "- **This is a debug build, whose times mislead.**\n";
        }
        if !self.is_complete {
            text += "- **The run is not complete.**\n";
        }
        for (index, sweep) in sweeps.iter().enumerate() {
            text += &format!("\n{}", markdown::table(sweep, repeats));
            text.extend(links.get(index).cloned());
        }
        text
    }

    /// Tables for `\input`.
    fn latex(&self, sweeps: &[Sweep]) -> String {
        let facts = HashMap::<_, _>::from_iter(self.machine.entries());
        let [cpu, physical, logical, commit, compiler, date] =
            ["cpu", "physical_cores", "cores", "commit", "compiler", "date"]
                .map(|name| &facts[name]);
        let machine = format!(
            "{cpu} with {physical} physical and {logical} logical cores; commit {commit}, {compiler}, {date}"
        );
        let mut text =
            format!("% {}\n% It needs \\usepackage{{booktabs}}.\n", printable(&self.command));
        for sweep in sweeps {
            text += &format!("\n{}", latex::table(sweep, self.schedule.repeats, &machine));
        }
        text
    }

    /// One object, with a line for each cell.
    fn json(&self, sweeps: &[Sweep]) -> String {
        let Schedule { repeats, warm_up, budget, run_limit } = self.schedule;
        let run = Record::default()
            .with("repeats", repeats)
            .with("warm_up", warm_up)
            .with("budget_seconds", budget.as_secs_f64())
            .with("run_limit_seconds", run_limit.as_secs_f64())
            .with("complete", self.is_complete);
        let [head, tail] = Json.around(&self.context().followed_by(run), "cells");
        let cells =
            Vec::from_iter(cells(sweeps).map(|cell| Json.line(&cell).trim_end().to_string()));
        format!("{head}\n{}\n{tail}", cells.join(",\n"))
    }

    fn context(&self) -> Record {
        Record::default().with("command", self.command.as_str()).followed_by(self.machine.clone())
    }

    /// Records that stand by themselves.
    fn records(&self, sweeps: &[Sweep]) -> impl Iterator<Item = Record> {
        cells(sweeps).map(|cell| cell.followed_by(self.context()))
    }
}

fn cells(sweeps: &[Sweep]) -> impl Iterator<Item = Record> {
    let rows = sweeps.iter().flat_map(|sweep| sweep.rows.iter().map(move |row| (sweep, row)));
    rows.flat_map(|(sweep, row)| (0..row.cells.len()).map(move |at| record(sweep, row, at)))
}

fn record(sweep: &Sweep, row: &Row, index: usize) -> Record {
    let (variant, cell) = (&sweep.variants[index], &row.cells[index]);
    let expected = cell.median().and(row.expected.as_ref());
    let (factorial, saving) = sweep.saving(row, cell);
    let [program, ..] = variant.settings();
    let question = sweep.puzzle.flags().join(" ").replace("--", "");
    let rounded = |value: f64| (value * 1e6).round() / 1e6;
    let n = if let [n] = row.problem.sides[..] { Some(n) } else { None };
    let puzzles = expected.filter(|_| sweep.puzzle.is_batch()).map(|own| own.puzzles());
    Record::default()
        .with("table", sweep.name)
        .with("puzzle", sweep.puzzle.name())
        .with_optional("question", Some(question).filter(|question| !question.is_empty()))
        .with("size", row.problem.label.as_str())
        .with_optional("n", n)
        .with_optional("program", program)
        .with_optional("method", variant.method)
        .with_optional("symmetry", variant.symmetry.map(|symmetry| symmetry.name()))
        .with_optional("isa", variant.isa.map(|isa| isa.name()))
        .with_optional("prune", variant.prune)
        .with_optional("threads", variant.threads)
        .with("status", cell.status())
        .with_optional("reason", cell.mark.as_ref().map(|(_, reason)| reason.as_str()))
        .with_optional("count", expected.map(|expected| expected.total.as_str()))
        .with_optional("puzzles", puzzles)
        .with_optional("checked", expected.map(|expected| expected.source.as_str()))
        .with("clock", if sweep.is_whole_process { "process" } else { "count" })
        .with_optional("seconds", cell.median().map(rounded))
        .with_optional("seconds_min", cell.extremes().map(|(least, _)| rounded(least)))
        .with_optional("seconds_max", cell.extremes().map(|(_, most)| rounded(most)))
        .with_optional("spread", cell.spread().map(rounded))
        .with("samples", Value::from_iter(cell.seconds.iter().copied().map(rounded)))
        .with_optional("ratio", sweep.ratio(row, index).map(rounded))
        .with_optional("speed_up", sweep.speed_up(row, index).map(rounded))
        .with_optional("nodes", cell.nodes.map(|nodes| nodes.to_string()))
        .with_optional("factorial", factorial.map(|factorial| factorial.to_string()))
        .with_optional("saving", saving.map(|saving| (saving * 10.0).round() / 10.0))
}

/// The address of a file from its own directory.
fn link(path: &Path) -> String {
    let encode = |&byte: &u8| match byte {
        b'-' | b'.' | b'_' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.file_name().unwrap_or_default().as_encoded_bytes().iter().map(encode).collect()
}
