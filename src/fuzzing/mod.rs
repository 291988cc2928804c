//! What must hold of each parser on any bytes, for `fuzz/` and the tests. It is no part of the API.

mod batch;
mod boards;
#[cfg(test)]
mod decorated;
mod graphs;
mod grids;
mod support;

use std::time::Duration;

use crate::cli::values;
use crate::engine::{Job, Shard, Shards, Survey};

/// A parser under test.
#[derive(Clone, Copy)]
pub struct Parser {
    /// Also the name of its folder in `tests/fixtures/seeds`.
    pub name: &'static str,
    /// Panics on a fault of the parser, and otherwise says whether it read anything.
    pub feed: fn(&[u8]) -> bool,
}

/// Every parser.
pub const PARSERS: [Parser; 18] = [
    Parser { name: "answers", feed: grids::answers },
    Parser { name: "boxes", feed: grids::boxes },
    Parser { name: "checkpoint", feed: checkpoint },
    Parser { name: "csplib", feed: boards::board },
    Parser { name: "dlx", feed: grids::dlx },
    Parser { name: "drawing", feed: boards::board },
    Parser { name: "flags", feed: flags },
    Parser { name: "graphs", feed: graphs::graphs },
    Parser { name: "holes", feed: boards::holes },
    Parser { name: "jobs", feed: batch::jobs },
    Parser { name: "judge", feed: boards::judge },
    Parser { name: "paths", feed: graphs::paths },
    Parser { name: "placements", feed: boards::placements },
    Parser { name: "problem", feed: problem },
    Parser { name: "results", feed: batch::results },
    Parser { name: "sized", feed: grids::grids },
    Parser { name: "sudoku", feed: grids::grids },
    Parser { name: "tours", feed: boards::tours },
];

fn flags(bytes: &[u8]) -> bool {
    type Reader<'a> = &'a dyn Fn(&str) -> Option<String>;
    let text = String::from_utf8_lossy(bytes);
    let shown = |time: Duration| format!("{}s", time.as_secs_f64().ceil().min(1e15));
    // Each reads one kind of value, and gives its plainest spelling.
    let readers: [Reader; 7] = [
        &|text| Some(values::number(text).ok()?.to_string()),
        &|text| Some(format!("{:?}", values::span(text).ok()?.values)),
        &|text| Some(values::square(text).ok()?.to_string()),
        &|text| Some(text.parse::<crate::graph::Piece>().ok()?.to_string()),
        &|text| Some(values::threads(text).ok()?.to_string()),
        &|text| values::duration(text).ok().map(shown),
        &|text| Some(values::size(text).ok()?.to_string()),
    ];
    let plain = readers.map(|read| read(&text).inspect(|v| assert_eq!(read(v).as_ref(), Some(v))));
    let shard = text.parse::<Shard>();
    shard.iter().for_each(|shard| assert_eq!(shard.to_string().parse::<Shard>().unwrap(), *shard));
    let shards = text.parse::<Shards>();
    assert!(shard.is_err() || shard.ok().map(Shards::from).as_ref() == shards.as_ref().ok());
    for shards in shards.iter() {
        assert_eq!(shards.to_string().parse::<Shards>().unwrap(), *shards);
        assert!([0, 7, u64::MAX].into_iter().all(|pieces| shards.of(pieces).len <= pieces));
    }
    shards.is_ok() || plain.iter().any(Option::is_some)
}

/// The text with the checksums that `docs/checkpoints.md` specifies, in place of any that it has.
pub fn resealed(bytes: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.lines();
    let mut header = lines.next().unwrap_or_default().to_string();
    let (mut sealed, mut is_in_header) = (format!("{header}\n"), true);
    for line in lines {
        let old = line.rsplit_once(' ').filter(|(_, checksum)| checksum.len() == 8);
        let content = old.map_or(line, |(content, _)| content);
        let covered = format!("{header}{content}");
        sealed += &format!("{content} {:08x}\n", crc32fast::hash(covered.as_bytes()));
        if is_in_header {
            (header, is_in_header) = (covered, !content.starts_with("shard "));
        }
    }
    sealed.into()
}

fn checkpoint(bytes: &[u8]) -> bool {
    let surveys = [bytes.to_vec(), resealed(bytes)].map(Survey::of_bytes);
    for survey in surveys.iter().flatten() {
        let saved = &survey.files[0];
        let pieces = Vec::from_iter(survey.numbers());
        assert!(pieces.is_sorted_by(|a, b| a < b) && pieces.len() as u64 <= saved.dealt());
        let is_whole = survey.shortfalls().is_empty() && survey.bad_files().is_empty();
        assert!(!is_whole || pieces.len() as u64 == saved.header.plan.pieces);
        let again = Survey::of_bytes(saved.repaired().into()).unwrap();
        let sum = |survey: &Survey| {
            let file = &survey.files[0];
            Vec::from_iter(file.entries.iter().map(|entry| file.sum_of(entry).to_owned()))
        };
        assert_eq!((again.header(), again.numbers().collect()), (survey.header(), pieces));
        assert_eq!((again.files[0].damage(), sum(&again)), (None, sum(survey)));
    }
    surveys[1].is_ok()
}

fn problem(bytes: &[u8]) -> bool {
    let result = Survey::of_bytes(resealed(bytes)).and_then(|survey| {
        // All that `merge` and `status` ask of it.
        let job = Job::to_add_up(&survey)?;
        for piece in survey.numbers() {
            assert!(piece < job.plan().pieces && job.problem.cost(piece) >= 0.0);
        }
        job.total(&survey)
    });
    if let Err(error) = &result {
        error.to_string().lines().for_each(|line| assert!(!line.contains(char::is_control)));
    }
    result.is_ok()
}
