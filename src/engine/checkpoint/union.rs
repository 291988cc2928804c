//! The pieces that any of some files hold, each with its computations. A copy of a line is none.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::saved::{Held, Saved};

/// A line is compared with so many computations of its piece at most, to see whether it is a copy.
const COMPARED: usize = 16;

/// A piece's line, by the numbers of its file and of its entry there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    piece: u64,
    file: u32,
    entry: u32,
}

impl Place {
    fn held(self, files: &[Arc<Saved>]) -> Held<'_> {
        let file = &*files[self.file as usize];
        (file, &file.entries[self.entry as usize])
    }

    /// What is the same for the pieces of one run in one file.
    fn run(self, files: &[Arc<Saved>]) -> [u32; 3] {
        let entry = self.held(files).1;
        [self.file, entry.run, entry.starts_before]
    }
}

pub(crate) struct Union {
    pub files: Vec<Arc<Saved>>,
    /// The computations, by piece and then by file.
    places: Vec<Place>,
}

/// A saved piece.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    files: &'a [Arc<Saved>],
    /// Never empty.
    places: &'a [Place],
}

impl Union {
    /// The files must be of one problem and plan.
    pub fn new(files: Vec<Arc<Saved>>) -> Self {
        let mut lines = Vec::with_capacity(files.iter().map(|file| file.entries.len()).sum());
        for (saved, file) in files.iter().zip(0..) {
            let pieces = saved.entries.iter().map(|entry| entry.piece);
            lines.extend(pieces.zip(0..).map(|(piece, entry)| Place { piece, file, entry }));
        }
        lines.sort_unstable();
        let by_piece = || lines.chunk_by(|a, b| a.piece == b.piece);
        let runs = |pair: [Place; 2]| pair.map(|place| place.run(&files));
        let may_be_one = |pair: [Place; 2]| may_be_one_run(pair.map(|place| place.held(&files)));
        let times = |place: Place| place.held(&files).1.times;

        // Two runs that would pass for one are two if any piece took them different times.
        let pairs = by_piece().flat_map(|lines| lines[1..].iter().map(|&line| [lines[0], line]));
        let pairs = pairs.filter(|&[a, b]| times(a) != times(b) && may_be_one([a, b]));
        let told_apart = FxHashSet::from_iter(pairs.map(runs));
        let is_copy = |a: Place, b: Place| {
            let [ours, theirs] = [a, b].map(|place| place.held(&files));
            (times(a), ours.0.values_of(ours.1)) == (times(b), theirs.0.values_of(theirs.1))
                && may_be_one([a, b])
                && !told_apart.contains(&runs([a, b]))
        };
        let mut places: Vec<Place> = Vec::with_capacity(by_piece().count());
        for lines in by_piece() {
            let first = places.len();
            for &line in lines {
                if !places[first..].iter().take(COMPARED).any(|&kept| is_copy(kept, line)) {
                    places.push(line);
                }
            }
        }
        Self { files, places }
    }

    /// In rising order.
    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> + Clone {
        let by_piece = self.places.chunk_by(|a, b| a.piece == b.piece);
        by_piece.map(|places| Piece { files: &self.files, places })
    }

    pub fn numbers(&self) -> impl Iterator<Item = u64> + Clone {
        self.pieces().map(Piece::number)
    }

    pub fn piece(&self, number: u64) -> Option<Piece<'_>> {
        let rest = &self.places[self.places.partition_point(|place| place.piece < number)..];
        let places = &rest[..rest.partition_point(|place| place.piece == number)];
        (!places.is_empty()).then_some(Piece { files: &self.files, places })
    }

    /// The computations of all pieces.
    pub(super) fn computations(&self) -> impl Iterator<Item = Held<'_>> {
        self.places.iter().map(|place| place.held(&self.files))
    }
}

/// Whether nothing that the files say of two pieces' runs tells them apart.
fn may_be_one_run([ours, theirs]: [Held; 2]) -> bool {
    let [our_run, their_run] = [ours, theirs].map(|(file, entry)| file.run_of(entry));
    let is_undescribed = our_run.number == 0 || their_run.number == 0;
    // A line fits no file of other shards.
    ours.1.run == theirs.1.run
        && (is_undescribed || our_run == their_run)
        && ours.0.header.shards == theirs.0.header.shards
}

impl<'a> Piece<'a> {
    pub fn number(self) -> u64 {
        self.places[0].piece
    }

    /// The number of the first file that holds it.
    pub(super) fn file(self) -> usize {
        self.places[0].file as usize
    }

    /// Its line there.
    pub(super) fn first(self) -> Held<'a> {
        self.places[0].held(self.files)
    }

    pub fn sum(self) -> &'a str {
        let (file, entry) = self.first();
        file.sum_of(entry)
    }

    /// The processor time of one computation.
    pub fn seconds(self) -> f64 {
        self.first().1.seconds
    }

    pub(super) fn computations(self) -> impl Iterator<Item = Held<'a>> {
        self.places.iter().map(move |place| place.held(self.files))
    }

    /// Whether it was computed more than once.
    pub fn is_repeated(self) -> bool {
        self.places.len() > 1
    }

    /// Whether it was, and always with the same result.
    pub fn is_confirmed(self) -> bool {
        self.is_repeated() && self.dissent().is_none()
    }

    pub(super) fn took_route(self, is_second: bool) -> bool {
        self.computations().any(|(file, entry)| file.took_second_route(entry) == Some(is_second))
    }

    pub fn took_both_routes(self) -> bool {
        self.is_repeated() && self.took_route(false) && self.took_route(true)
    }

    /// A computation that differs from the first.
    pub(super) fn dissent(self) -> Option<Held<'a>> {
        let values = |(file, entry): Held<'a>| file.values_of(entry);
        self.computations().skip(1).find(|&held| values(held) != values(self.first()))
    }

    /// Its number and a sentence on how its computations differ, if they do.
    pub(super) fn dispute(self) -> Option<(u64, String)> {
        let words = |(file, entry): Held| {
            let (sum, unit, value) = file.result_of(entry);
            let (path, host) = (file.path.display(), file.run_of(entry).host());
            format!("{sum} (unit {unit} is {value}) in {path}, by host {host}")
        };
        self.dissent()?;
        let all = Vec::from_iter(self.computations().map(words)).join("; ");
        Some((self.number(), format!("piece {} differs: {all}", self.number())))
    }
}
