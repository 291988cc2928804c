//! The lines of a checkpoint, which `docs/checkpoints.md` specifies.
//!
//! Every line ends in a checksum. Those of the header form a chain, and each later line's goes on
//! from the end of that chain: it stands alone, yet fits no file with another header.

use std::fmt::{Display, Write};
use std::path::Path;

use super::provenance::Run;
use crate::engine::{Plan, Shards};
use crate::error::refuse;

/// What every checkpoint starts with, before its version.
pub(super) const MAGIC: &str = "everyway checkpoint ";

/// The `result` which says that the answer is just the sum of the pieces.
pub(super) const PLAIN_SUM: &str = "sum-of-pieces";

/// The versions that are read, of which the last is written. Each allows the lines of those before.
const VERSIONS: [&str; 2] = ["1", "2"];

/// Whether a file that begins with `text` is meant to be a checkpoint.
pub(super) fn is_checkpoint(text: &str) -> bool {
    text.trim_start().starts_with(MAGIC)
}

/// Whether `text` is a checkpoint that was cut short within its header, or before it.
pub(super) fn is_stub(text: &str) -> bool {
    let Some((whole_lines, _)) = text.trim_start().rsplit_once('\n') else {
        return VERSIONS.iter().any(|version| format!("{MAGIC}{version}").starts_with(text.trim()));
    };
    let mut lines = whole_lines.split('\n').map(str::trim).filter(|line| !line.is_empty());
    let version = lines.next().and_then(|line| line.strip_prefix(MAGIC));
    version.is_some_and(|version| VERSIONS.contains(&version))
        && lines.all(|line| line.starts_with("problem ") || line.starts_with("plan "))
}

/// What a file is the checkpoint of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    /// Text from which the problem can be built again.
    pub problem: String,
    pub plan: Plan,
    pub shards: Shards,
}

impl Header {
    /// The first lines of a file, and the seal of all later ones.
    pub(super) fn to_text(&self) -> (String, Seal) {
        self.in_version(VERSIONS[VERSIONS.len() - 1])
    }

    fn in_version(&self, format: &str) -> (String, Seal) {
        let Plan { name, version, pieces } = &self.plan;
        let mut text = format!("{MAGIC}{format}\n");
        let mut seal = Seal::first(format);
        for line in self.problem.split('\n') {
            seal = seal.write(&mut text, format_args!("problem {line}"));
        }
        seal = seal.write(&mut text, format_args!("plan {name} version {version} pieces {pieces}"));
        seal = seal.write(&mut text, format_args!("shard {}", self.shards));
        (text, seal)
    }

    /// Takes the header off a file's numbered lines, or says what is wrong with the file.
    pub(super) fn read<'a>(
        lines: &mut impl Iterator<Item = (usize, &'a str)>,
    ) -> Result<(Self, Seal), String> {
        let format = match lines.next().and_then(|(_, line)| line.strip_prefix(MAGIC)) {
            Some(format) if VERSIONS.contains(&format) => format,
            Some(version) if version.parse::<u32>().is_ok() => {
                return Err(format!(
                    "has format version {version}, which is later than this program; upgrade it"
                ));
            }
            _ => return Err("is not an everyway checkpoint".into()),
        };
        let mut seal = Seal::first(format);
        let mut problem = Vec::new();
        let mut plan = None;
        for (number, line) in lines {
            let damaged = || format!("is damaged in its header, at line {number}");
            let content = seal.open(line).ok_or_else(damaged)?;
            seal = seal.after(content);
            match content.split_once(' ').ok_or_else(damaged)? {
                ("problem", text) => problem.push(text),
                ("plan", text) => plan = read_plan(text),
                ("shard", text) => {
                    let (plan, shards) = plan.zip(text.parse().ok()).ok_or_else(damaged)?;
                    let header = Self { problem: problem.join("\n"), plan, shards };
                    // A resumed run writes the header afresh, and the saved lines must still fit it.
                    let is_as_written =
                        header.in_version(format).1.0.finalize() == seal.0.clone().finalize();
                    return if is_as_written { Ok((header, seal)) } else { Err(damaged()) };
                }
                _ => return Err(damaged()),
            }
        }
        Err("is damaged: it ends within its header".into())
    }

    /// How this header's problem or plan differs from that of `wanted`, if it does.
    pub fn difference(&self, wanted: &Self) -> Option<String> {
        if self.problem != wanted.problem {
            let (found, wanted) = (self.title(), wanted.title());
            return Some(if found == wanted {
                format!("is from another problem: `{found}` with other input")
            } else {
                format!("is from another problem: `{found}`, not `{wanted}`")
            });
        }
        let words = |plan: &Plan| {
            format!("{} with {} pieces", plan.to_string().escape_debug(), plan.pieces)
        };
        (self.plan != wanted.plan).then(|| {
            let (found, wanted) = (words(&self.plan), words(&wanted.plan));
            format!("is from another plan: {found}, not {wanted}; another version wrote it")
        })
    }

    /// Fails unless it is of this problem and plan. It is that of the file at `path`.
    pub fn require(&self, path: &Path, problem: &str, plan: Plan) -> crate::Result<()> {
        match self.difference(&Self { problem: problem.into(), plan, shards: self.shards.clone() })
        {
            Some(why) => refuse!("{} {why}", path.display()),
            None => Ok(()),
        }
    }

    /// The start of the problem's text, fit to be shown.
    pub fn title(&self) -> String {
        self.problem.chars().take_while(|letter| !letter.is_control()).take(200).collect()
    }
}

fn read_plan(text: &str) -> Option<Plan> {
    let (text, pieces) = text.rsplit_once(" pieces ")?;
    let (name, version) = text.rsplit_once(" version ")?;
    Some(Plan::new(name, version.parse().ok()?, pieces.parse().ok()?))
}

/// The CRC-32 of the text from which a line's checksum goes on.
#[derive(Clone, Debug)]
pub(super) struct Seal(crc32fast::Hasher);

impl Seal {
    fn first(format: &str) -> Self {
        Self(crc32fast::Hasher::new()).after(MAGIC).after(format)
    }

    fn after(&self, content: &str) -> Self {
        let mut hasher = self.0.clone();
        hasher.update(content.as_bytes());
        Self(hasher)
    }

    /// Appends a line with its checksum, and returns the seal that follows from it.
    pub fn write(&self, text: &mut String, content: impl Display) -> Self {
        let start = text.len();
        // Writing to a string cannot fail.
        let _ = write!(text, "{content}");
        let next = self.after(&text[start..]);
        let _ = writeln!(text, " {:08x}", next.0.clone().finalize());
        next
    }

    /// A line without its checksum, if that is right.
    pub fn open<'a>(&self, line: &'a str) -> Option<&'a str> {
        let (content, checksum) = line.rsplit_once(' ').filter(|(_, digits)| digits.len() == 8)?;
        (u32::from_str_radix(checksum, 16) == Ok(self.after(content).0.finalize()))
            .then_some(content)
    }
}

/// About the bytes of a finished file, for so many pieces of so many units, with this count and core time.
pub(crate) fn typical_bytes(pieces: u64, units: u64, count: f64, seconds: f64) -> u64 {
    /// Those of the header, and of the lines of a run that are no piece's.
    const FRAME: u64 = 400;
    let each = |all: f64| all / pieces.max(1) as f64;
    let [sum, unit_sum] =
        [1, units.max(1)].map(|parts| format!("{:.0}", each(count) / parts as f64));
    let line = Line::Piece {
        piece: pieces / 2,
        sum: &sum,
        unit: units / 2,
        unit_sum: &unit_sum,
        millis: each(seconds * 1e3) as u64,
        origin: Some((1, each(seconds * 1e6) as u64)),
    };
    let mut text = String::new();
    Seal::first("").write(&mut text, line);
    pieces.saturating_mul(text.len() as u64).saturating_add(FRAME)
}

/// A line after the header. `millis` is the wall-clock time that no line before accounts for.
pub(super) enum Line<'a> {
    /// A run began.
    Start(Run),
    /// A piece was finished. Version 1 has no `origin`: its run, and its processor microseconds.
    Piece {
        piece: u64,
        sum: &'a str,
        unit: u64,
        unit_sum: &'a str,
        millis: u64,
        origin: Option<(u32, u64)>,
    },
    /// A run ended in good order.
    Stop { millis: u64 },
    /// [`PLAIN_SUM`], or for people what the finished run printed. Sums come from the pieces alone.
    Result(&'a str),
}

impl<'a> Line<'a> {
    pub fn read(content: &'a str) -> Option<Self> {
        let mut words = content.split(' ');
        let line = match words.next()? {
            "start" => Self::Start(Run::read(&Vec::from_iter(&mut words).join(" "))?),
            "stop" => Self::Stop { millis: words.next()?.parse().ok()? },
            "result" => Self::Result(words.next()?),
            piece => Self::Piece {
                piece: piece.parse().ok()?,
                sum: words.next()?,
                unit: words.next()?.parse().ok()?,
                unit_sum: words.next()?,
                millis: words.next().map_or(Ok(0), str::parse).ok()?,
                origin: match words.next() {
                    Some(run) => Some((
                        run.parse().ok().filter(|&run| run < u32::MAX)?,
                        words.next()?.parse().ok()?,
                    )),
                    None => None,
                },
            },
        };
        // Sums are shown in messages.
        (words.next().is_none() && !content.contains(char::is_control)).then_some(line)
    }
}

impl Display for Line<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Start(run) => write!(formatter, "start {run}"),
            Self::Piece { piece, sum, unit, unit_sum, millis, origin } => {
                write!(formatter, "{piece} {sum} {unit} {unit_sum} {millis}")?;
                origin.map_or(Ok(()), |(run, micros)| write!(formatter, " {run} {micros}"))
            }
            Self::Stop { millis } => write!(formatter, "stop {millis}"),
            Self::Result(answer) => write!(formatter, "result {answer}"),
        }
    }
}
