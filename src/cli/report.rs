//! The page of Markdown that `merge --report` writes for a referee.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use super::destination::Kind;
use super::finish::words;
use super::hosts::to_the_second;
use super::markdown::{Column, code, escaped, grid};
use super::values::percent;
use crate::engine::{Job, Shape, Standing, Survey, Tally, Worked};
use crate::words::{core_time, counted};
use crate::{BigUint, Result, machine};

const TITLE: &str = "# A count by everyway: ";

pub const KIND: Kind = Kind { name: "a report", is_head: |head| head.starts_with(TITLE) };

/// A table names so many hosts or builds at most: those that did most.
const ROWS: usize = 30;

/// More paths than this are not spelt out in a command.
const PATHS: usize = 4;

/// The SHA-256 of a line `PIECE SUM` for each piece, in rising order.
pub fn digest(survey: &Survey) -> String {
    let (mut hasher, mut line) = (Sha256::new(), String::new());
    for piece in survey.pieces() {
        line.clear();
        // Writing to a string cannot fail.
        let _ = writeln!(line, "{} {}", piece.number(), piece.sum());
        hasher.update(&line);
    }
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A total, and where it comes from.
pub struct Merged<'a> {
    pub paths: &'a [PathBuf],
    pub survey: &'a Survey,
    pub job: &'a Job,
    pub standing: &'a Standing,
    pub counts: &'a [BigUint],
    /// The checks on the total that passed.
    pub passed: &'a [String],
    pub digest: &'a str,
}

impl Merged<'_> {
    pub fn page(&self) -> Result<String> {
        let Self { survey, job, standing, .. } = *self;
        let hosts = survey.hosts();
        let dates = BTreeSet::from_iter(hosts.values().flat_map(|host| &host.facts[0]));
        let [first, last] = [dates.first(), dates.last()]
            .map(|date| escaped(&to_the_second(date.map_or(machine::UNKNOWN, |date| date))));
        let total = match job.about.shape {
            Shape::Sum => "sum of the pieces, which may not be the answer",
            _ => "total",
        };
        let facts = [
            (total, format!("**{}**", self.counts.to_vec().to_text().replace(',', ", "))),
            ("plan", escaped(&standing.plan.to_string())),
            (
                "pieces",
                format!("{}, in {}", standing.plan.pieces, counted(survey.files.len(), "file")),
            ),
            ("core time", core_time(standing.core_seconds)),
            ("runs begun", format!("{first} to {last}")),
            ("computed twice", counted(standing.pieces_confirmed, "piece")),
            (
                "confirmed by a second route",
                format!(
                    "{}, {}% of the work",
                    counted(standing.pieces_by_two_routes, "piece"),
                    percent(standing.fraction_by_two_routes)
                ),
            ),
            ("digest of the sums", format!("`{}`", self.digest)),
            (
                "merged by",
                escaped(&format!("everyway {}, commit {}", machine::VERSION, machine::commit())),
            ),
        ];
        let facts = String::from_iter(facts.map(|(name, value)| format!("- {name}: {value}\n")));
        let hosts = hosts.into_iter().map(|(name, host)| {
            let [cpus, routes] = [6, 1].map(|at| Vec::from_iter(host.facts[at].iter().copied()));
            ([name.into(), cpus.join(", "), routes.join(", ")], host)
        });
        let builds = survey.builds().into_iter().map(|(build, work)| (build.map(Into::into), work));
        Ok(format!(
            "{TITLE}{}\n\n{facts}\n## Problem\n\n{}\n## Checks that passed\n\n{}\n## Builds\n\n{}\n\
             ## Hosts\n\n{}\n## To check it yourself\n\n{}",
            escaped(job.label()),
            code(job.definition()),
            self.checks(),
            table(["version", "commit", "instruction set"], builds.collect()),
            table(["host", "CPU", "route"], hosts.collect()),
            self.instructions()?
        ))
    }

    fn checks(&self) -> String {
        let Standing { plan, pieces_confirmed, pieces_by_two_routes, .. } = self.standing;
        let mut checks = vec![
            "every line that was added has a sound checksum, and no file is damaged".to_string(),
            "every file is of this problem and plan".into(),
            "every piece of the plan is there, and was added once".into(),
        ];
        if *pieces_confirmed > 0 {
            checks.push("all computations of a piece agree".into());
        }
        if *pieces_by_two_routes == plan.pieces {
            checks.push("two routes computed every piece of the plan".into());
        }
        checks.iter().chain(self.passed).map(|check| format!("- {}\n", escaped(check))).collect()
    }

    fn instructions(&self) -> Result<String> {
        let digest =
            "The digest is the SHA-256 of a line `PIECE SUM` for each piece, in rising order.\n";
        if self.job.is_foreign {
            return Ok(format!("Only the program that wrote the files computes a piece. {digest}"));
        }
        let (files, place) = match self.paths.len() {
            ..=PATHS => (words(self.paths)?, ""),
            _ => ("DIR".into(), " DIR is a directory of the checkpoints."),
        };
        Ok(format!(
            "This computes piece P again by another route, and compares it with the saved sum. P is \
             from 0 to {}.{place}\n\n{}\n{digest}",
            self.standing.plan.pieces.saturating_sub(1),
            code(&format!("everyway verify {files} --piece P"))
        ))
    }
}

/// Three words about a host or a build, and its work.
type Row<'a> = ([String; 3], Worked<'a>);

fn table(headings: [&'static str; 3], mut rows: Vec<Row>) -> String {
    rows.sort_by(|a, b| b.1.core_seconds.total_cmp(&a.1.core_seconds));
    let others = rows.split_off(rows.len().min(ROWS));
    if !others.is_empty() {
        let mut all = Worked::default();
        for (_, worked) in &others {
            all.pieces += worked.pieces;
            all.core_seconds += worked.core_seconds;
        }
        rows.push(([format!("{} more", others.len()), String::new(), String::new()], all));
    }
    let column = |heading, is_number, entry: &dyn Fn(&Row) -> String| Column {
        heading,
        is_number,
        entries: rows.iter().map(entry).collect(),
    };
    let words = [0, 1, 2].map(|at| column(headings[at], false, &|row| escaped(&row.0[at])));
    let pieces = column("pieces", true, &|row| row.1.pieces.to_string());
    let time = column("core time", true, &|row| core_time(row.1.core_seconds));
    grid(&Vec::from_iter(words.into_iter().chain([pieces, time])))
}
