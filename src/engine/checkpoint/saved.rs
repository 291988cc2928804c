//! A checkpoint as it is read back: the lines that can be trusted, and the places of the others.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::format::{Header, Line, MAGIC, PLAIN_SUM, Seal};
use super::provenance::Run;
use super::renamed;
use crate::engine::erased::AnyProblem;
use crate::engine::progress::{Earlier, total_cost};
use crate::engine::shard::Hand;
use crate::error::refuse;
use crate::{Error, Result};

/// A finished piece. The ranges are places in the file's text.
pub(crate) struct Entry {
    pub piece: u64,
    pub(super) sum: Range<usize>,
    pub(super) unit: u64,
    unit_sum: Range<usize>,
    pub(super) run: u32,
    /// The `start` lines before it, which alone tell the runs of version 1 apart.
    pub(super) starts_before: usize,
    /// The milliseconds and the microseconds of its line.
    pub(super) times: [u64; 2],
    /// Its processor time. Version 1 knows only its runs' threads times their wall-clock time, of which
    /// each piece gets an equal part.
    pub seconds: f64,
}

/// A saved piece, with its file.
pub(super) type Held<'a> = (&'a Saved, &'a Entry);

/// The sum of saved pieces of `problem`.
pub(super) fn add_up(problem: &dyn AnyProblem, held: &[Held]) -> Result<String> {
    let mut sums = held.iter().map(|(file, entry)| file.sum_of(entry));
    problem.add(&mut sums)?.ok_or_else(|| {
        let (file, Entry { piece, .. }) = held[held.len() - sums.len() - 1];
        let path = file.path.display();
        Error::Invalid(format!("{path}: the sum of piece {piece} is not a valid count"))
    })
}

/// The contents of a checkpoint.
pub(crate) struct Saved {
    pub path: PathBuf,
    pub header: Header,
    /// Pieces of the header's shard, each once, in rising order.
    pub entries: Vec<Entry>,
    /// The numbers of the lines that cannot be trusted. A torn last line is not among them.
    pub(super) damaged: Vec<usize>,
    /// Wall-clock time of all runs.
    pub spent: Duration,
    pub runs: Vec<Run>,
    /// Whether it says that the answer is just the sum of the pieces.
    pub is_plain_sum: bool,
    /// Stands for the runs that are not described.
    unknown: Run,
    pub(super) text: String,
    /// The sound lines after the header, in the file's order.
    sound: Vec<Range<usize>>,
}

impl Saved {
    /// Reads a file, which may be in use.
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path).map_err(|error| Error::file("read", path, error))?;
        Self::parse(path, text)
    }

    pub(super) fn parse(path: &Path, text: String) -> Result<Self> {
        if numbered_lines(&text).next().is_some_and(|(_, line)| line.contains('\0')) {
            refuse!(
                "{} is not an everyway checkpoint: it begins with a line that holds a NUL, as UTF-16 \
                 without a byte order mark does; if it is one, save it as UTF-8",
                path.display()
            );
        }
        let (header, seal) = Header::read(&mut numbered_lines(&text))
            .map_err(|cause| Error::Invalid(format!("{} {cause}", path.display())))?;
        let mut saved = Self {
            path: path.into(),
            header: renamed::up_to_date(header),
            entries: Vec::new(),
            damaged: Vec::new(),
            spent: Duration::ZERO,
            runs: Vec::new(),
            is_plain_sum: false,
            unknown: Run::unknown(1),
            text: String::new(),
            sound: Vec::new(),
        };
        saved.read_body(&text, &seal);
        saved.text = text;
        saved.drop_repeats()?;
        Ok(saved)
    }

    fn read_body(&mut self, text: &str, seal: &Seal) {
        let place = |part: &str| {
            let start = part.as_ptr().addr() - text.as_ptr().addr();
            start..start + part.len()
        };
        let mut lines = numbered_lines(text);
        // Only to get past it: the caller has read it.
        let _ = Header::read(&mut lines);
        let hand = self.hand();
        let mut untimed_seconds = 0.0;
        for (number, line) in lines {
            let millis = match seal.open(line).and_then(Line::read) {
                Some(Line::Piece { piece, sum, unit, unit_sum, millis, origin })
                    if hand.round(piece).is_some() =>
                {
                    let (sum, unit_sum) = (place(sum), place(unit_sum));
                    let (run, micros) = origin.unwrap_or_default();
                    self.entries.push(Entry {
                        piece,
                        sum,
                        unit,
                        unit_sum,
                        run,
                        starts_before: self.runs.len(),
                        times: [millis, micros],
                        seconds: micros as f64 / 1e6,
                    });
                    millis
                }
                Some(Line::Start(run)) => {
                    self.runs.push(run);
                    0
                }
                Some(Line::Stop { millis }) => millis,
                Some(Line::Result(result)) => {
                    self.is_plain_sum |= result == PLAIN_SUM;
                    0
                }
                // A line without an end is a write that was cut short.
                None if !text[place(line).end..].contains('\n') => continue,
                _ => {
                    self.damaged.push(number);
                    continue;
                }
            };
            self.spent = self.spent.saturating_add(Duration::from_millis(millis));
            if let Some(Run { number: 0, threads, .. }) = self.runs.last() {
                untimed_seconds += millis as f64 / 1e3 * *threads as f64;
            }
            self.sound.push(place(line));
        }
        let untimed = Vec::from_iter(self.entries.iter_mut().filter(|entry| entry.run == 0));
        let seconds = untimed_seconds / untimed.len() as f64;
        untimed.into_iter().for_each(|entry| entry.seconds = seconds);
    }

    /// Counts a repeated piece once. Two sums for one piece mean that a computation went wrong.
    fn drop_repeats(&mut self) -> Result<()> {
        self.entries.sort_by_key(|entry| entry.piece);
        let sum = |entry: &Entry| &self.text[entry.sum.clone()];
        let disagree =
            |pair: &&[Entry]| pair[0].piece == pair[1].piece && sum(&pair[0]) != sum(&pair[1]);
        if let Some([first, second]) = self.entries.windows(2).find(disagree) {
            refuse!(
                "{} gives piece {} two sums, {} and {}; delete both lines to compute it again",
                self.path.display(),
                first.piece,
                sum(first),
                sum(second)
            );
        }
        self.entries.dedup_by_key(|entry| entry.piece);
        Ok(())
    }

    pub fn sum_of(&self, entry: &Entry) -> &str {
        &self.text[entry.sum.clone()]
    }

    /// The value of its saved unit.
    pub fn unit_of(&self, entry: &Entry) -> &str {
        &self.text[entry.unit_sum.clone()]
    }

    pub fn run_of(&self, entry: &Entry) -> &Run {
        self.runs.iter().rfind(|run| run.number == entry.run).unwrap_or(&self.unknown)
    }

    /// Whether a piece took the second route. That is not known if the line of its run is lost.
    pub(super) fn took_second_route(&self, entry: &Entry) -> Option<bool> {
        // Version 1 had the first route only.
        if entry.run == 0 { Some(false) } else { self.run_of(entry).is_second_route() }
    }

    /// Whether the file goes on by the second route, as it does once any run has taken that. It has
    /// no route until a run records one, or it is finished.
    pub fn is_second_route(&self) -> Option<bool> {
        let recorded = self.runs.iter().filter_map(Run::is_second_route).max();
        recorded.or(self.is_finished().then_some(false))
    }

    /// Whether it has pieces of a route that is no longer on record.
    pub(super) fn has_lost_route(&self) -> bool {
        self.entries.iter().any(|entry| self.took_second_route(entry).is_none())
    }

    /// The highest number of a run, even of one whose own line is lost.
    pub(super) fn last_run(&self) -> u32 {
        let of_pieces = self.entries.iter().map(|entry| entry.run);
        of_pieces.chain(self.runs.iter().map(|run| run.number)).max().unwrap_or(0)
    }

    /// The processor time of the saved pieces.
    pub fn core_seconds(&self) -> f64 {
        self.entries.iter().fold(0.0, |sum, entry| sum + entry.seconds)
    }

    /// The pieces that the file holds when it is finished.
    pub fn hand(&self) -> Hand {
        self.header.shard.of(self.header.plan.pieces)
    }

    /// Whether it has every piece of its shard, and no damage.
    pub fn is_finished(&self) -> bool {
        self.damaged.is_empty() && self.entries.len() as u64 == self.hand().len
    }

    /// Names the damaged lines, if there are any.
    pub fn damage(&self) -> Option<String> {
        let path = self.path.display();
        let first = self.damaged.first()?;
        Some(match self.damaged.len() - 1 {
            0 => format!("{path} is damaged at line {first}"),
            more => format!("{path} is damaged at line {first} and {more} more"),
        })
    }

    pub(super) fn held(&self) -> impl Iterator<Item = Held<'_>> {
        self.entries.iter().map(move |entry| (self, entry))
    }

    /// What the saved pieces cost, and the time that they took.
    pub fn earlier(&self, problem: &dyn AnyProblem) -> Earlier {
        let cost = |at: u64| problem.cost(self.entries[at as usize].piece);
        let cost = total_cost(self.entries.len() as u64, &cost);
        Earlier { cost, elapsed: self.spent, core_seconds: self.core_seconds() }
    }

    /// The file in the latest version, with the sound lines that are `wanted`.
    pub(super) fn rewritten(&self, wanted: impl Fn(&Line) -> bool) -> String {
        let (mut text, seal) = self.header.to_text();
        let contents =
            self.sound.iter().filter_map(|line| self.text[line.clone()].rsplit_once(' '));
        for (content, _) in contents {
            if Line::read(content).is_some_and(|line| wanted(&line)) {
                seal.write(&mut text, content);
            }
        }
        text
    }

    /// The text with which a resumed run starts.
    pub fn repaired(&self) -> String {
        self.rewritten(|_| true)
    }
}

/// The lines that are not blank, numbered from 1, without the white space that editors add.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.split('\n').map(str::trim)).filter(|(_, line)| !line.is_empty())
}

pub(super) fn read_text(path: &Path) -> io::Result<String> {
    decode(File::open(path)?)
}

/// The text of a checkpoint, or only the start of any other file, which may be huge. A bad byte becomes
/// a letter that fails the checksum.
pub(super) fn decode(source: impl Read) -> io::Result<String> {
    let mut text =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    let mut bytes = Vec::new();
    text.by_ref().take(1024).read_to_end(&mut bytes)?;
    if String::from_utf8_lossy(&bytes).trim_start().starts_with(MAGIC) {
        text.read_to_end(&mut bytes)?;
    }
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()))
}
