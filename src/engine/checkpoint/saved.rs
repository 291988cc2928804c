//! A checkpoint as it is read back: the lines that can be trusted, and the places of the others.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::format::{Header, Line, PLAIN_SUM, Seal, is_checkpoint};
use super::provenance::Run;
use super::renamed;
use crate::engine::erased::AnyProblem;
use crate::engine::progress::{Earlier, total_cost};
use crate::error::refuse;
use crate::{Error, Result};

/// A finished piece.
pub(crate) struct Entry {
    pub piece: u64,
    /// The place of its `SUM UNIT VALUE` in the file's text.
    values: Range<usize>,
    pub(super) run: u32,
    /// The `start` lines before it, which alone tell the runs of version 1 apart.
    pub(super) starts_before: u32,
    /// The milliseconds and the microseconds of its line.
    pub(super) times: [u64; 2],
    /// Its processor time. Version 1 knows only its runs' threads times their wall-clock time, of which
    /// each piece gets an equal part.
    pub seconds: f64,
}

/// A saved piece, with its file.
pub(super) type Held<'a> = (&'a Saved, &'a Entry);

/// The sum of saved pieces of `problem`.
pub(super) fn add_up<'a>(
    problem: &dyn AnyProblem,
    held: impl Iterator<Item = Held<'a>>,
) -> Result<String> {
    let mut last = None;
    let mut sums = held.inspect(|&held| last = Some(held)).map(|(file, entry)| file.sum_of(entry));
    let total = problem.add(&mut sums)?;
    drop(sums);
    total.ok_or_else(|| {
        let (file, Entry { piece, .. }) = last.expect("a sum was refused");
        let path = file.path.display();
        Error::Invalid(format!("{path}: the sum of piece {piece} is not a valid count"))
    })
}

/// The contents of a checkpoint.
pub(crate) struct Saved {
    pub path: PathBuf,
    pub header: Header,
    /// Pieces of the header's shards, each once, in rising order.
    pub entries: Vec<Entry>,
    /// The numbers of the lines that cannot be trusted. A torn last line is not among them.
    pub(super) damaged: Vec<usize>,
    pub runs: Vec<Run>,
    /// The wall-clock time before the first of them, whose `start` line is lost, and then that of each.
    pub(super) run_times: Vec<Duration>,
    /// Whether it says that the answer is just the sum of the pieces.
    pub is_plain_sum: bool,
    /// Stands for the runs that are not described.
    unknown: Run,
    pub(super) text: String,
    /// That of the lines after its header.
    seal: Seal,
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
            runs: Vec::new(),
            run_times: vec![Duration::ZERO],
            is_plain_sum: false,
            unknown: Run::unknown(1),
            text: String::new(),
            seal,
        };
        saved.read_body(&text);
        saved.text = text;
        saved.drop_repeats()?;
        saved.entries.shrink_to_fit();
        saved.text.shrink_to_fit();
        Ok(saved)
    }

    fn read_body(&mut self, text: &str) {
        let place = |part: &str| {
            let start = part.as_ptr().addr() - text.as_ptr().addr();
            start..start + part.len()
        };
        let mut untimed_seconds = 0.0;
        for (number, line) in body(text) {
            let millis = match self.sound(line) {
                Some(Line::Piece { piece, sum, unit_sum, millis, origin, .. }) => {
                    let (run, micros) = origin.unwrap_or_default();
                    self.entries.push(Entry {
                        piece,
                        values: place(sum).start..place(unit_sum).end,
                        run,
                        starts_before: u32::try_from(self.runs.len()).unwrap_or(u32::MAX),
                        times: [millis, micros],
                        seconds: micros as f64 / 1e6,
                    });
                    millis
                }
                Some(Line::Start(run)) => {
                    self.runs.push(run);
                    self.run_times.push(Duration::ZERO);
                    0
                }
                Some(Line::Stop { millis }) => millis,
                Some(Line::Result(result)) => {
                    self.is_plain_sum |= result == PLAIN_SUM;
                    0
                }
                // A line without an end is a write that was cut short.
                None if !text[place(line).end..].contains('\n') => continue,
                None => {
                    self.damaged.push(number);
                    continue;
                }
            };
            let spent = &mut self.run_times[self.runs.len()];
            *spent = spent.saturating_add(Duration::from_millis(millis));
            if let Some(Run { number: 0, threads, .. }) = self.runs.last() {
                untimed_seconds += millis as f64 / 1e3 * *threads as f64;
            }
        }
        let untimed = Vec::from_iter(self.entries.iter_mut().filter(|entry| entry.run == 0));
        let seconds = untimed_seconds / untimed.len() as f64;
        untimed.into_iter().for_each(|entry| entry.seconds = seconds);
    }

    /// What a line after the header says, if it can be trusted.
    fn sound<'a>(&self, line: &'a str) -> Option<Line<'a>> {
        let Header { plan, shards, .. } = &self.header;
        self.seal.open(line).and_then(Line::read).filter(|line| match *line {
            Line::Piece { piece, .. } => piece < plan.pieces && shards.is_dealt(piece),
            _ => true,
        })
    }

    /// Counts a repeated piece once. Two sums for one piece mean that a computation went wrong.
    fn drop_repeats(&mut self) -> Result<()> {
        self.entries.sort_by_key(|entry| entry.piece);
        let sum = |entry: &Entry| self.sum_of(entry);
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

    /// All that two computations of a piece must agree on.
    pub(super) fn values_of(&self, entry: &Entry) -> &str {
        &self.text[entry.values.clone()]
    }

    pub fn sum_of(&self, entry: &Entry) -> &str {
        self.values_of(entry).split(' ').next().unwrap_or_default()
    }

    /// Its sum, its saved unit and that unit's value.
    pub(super) fn result_of(&self, entry: &Entry) -> (&str, u64, &str) {
        let mut words = self.values_of(entry).split(' ');
        let [sum, unit, value] = [(); 3].map(|()| words.next().expect("the line was read"));
        (sum, unit.parse().expect("it was read as a number"), value)
    }

    pub fn run_of(&self, entry: &Entry) -> &Run {
        // It is the last that began before the piece, unless a line is lost.
        let (before, after) = self.runs.split_at(entry.starts_before as usize);
        let mut runs = before.iter().rev().chain(after);
        runs.find(|run| run.number == entry.run).unwrap_or(&self.unknown)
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

    /// The wall-clock time of all runs.
    pub fn spent(&self) -> Duration {
        self.run_times.iter().fold(Duration::ZERO, |sum, &time| sum.saturating_add(time))
    }

    /// How many pieces its shards have.
    pub fn dealt(&self) -> u64 {
        self.header.shards.of(self.header.plan.pieces).len
    }

    /// Whether it has every piece of its shards, and no damage.
    pub fn is_finished(&self) -> bool {
        self.damaged.is_empty() && self.entries.len() as u64 == self.dealt()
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
        Earlier { cost, elapsed: self.spent(), core_seconds: self.core_seconds() }
    }

    /// The file in the latest version, with the sound lines that are `wanted`.
    pub(super) fn rewritten(&self, wanted: impl Fn(&Line) -> bool) -> String {
        let (mut text, seal) = self.header.to_text();
        let lines = body(&self.text).map(|(_, line)| line);
        let kept = lines.filter(|line| self.sound(line).is_some_and(|line| wanted(&line)));
        for (content, _) in kept.filter_map(|line| line.rsplit_once(' ')) {
            seal.write(&mut text, content);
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

/// Those after a header that has been read.
fn body(text: &str) -> impl Iterator<Item = (usize, &str)> {
    numbered_lines(text).skip_while(|(_, line)| !line.starts_with("shard ")).skip(1)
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
    if is_checkpoint(&String::from_utf8_lossy(&bytes)) {
        text.read_to_end(&mut bytes)?;
    }
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()))
}
