//! Reads all the checkpoints that some paths name, and sorts them into runs.

use std::collections::{BTreeMap, HashMap};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::format::{Header, is_checkpoint, is_stub};
use super::paths::{files_at, side_of};
use super::saved::{Saved, read_text};
use super::survey::Survey;
use super::union::Union;
use crate::{Error, Result};

/// Checkpoints of any problems.
#[derive(Default)]
pub(crate) struct Pile {
    files: Vec<Saved>,
    /// Why each file that should be a checkpoint was set aside.
    strays: Vec<String>,
    /// The files that were cut short before their first piece.
    stubs: Vec<PathBuf>,
    /// The files in directories that are no checkpoints.
    others: Vec<PathBuf>,
    has_directory: bool,
}

impl Pile {
    /// Each path is a checkpoint, which may be in use, or a directory.
    pub fn read(paths: &[impl AsRef<Path>]) -> Self {
        let mut pile = Self::default();
        paths.iter().for_each(|path| pile.add(path.as_ref()));
        pile
    }

    fn add(&mut self, path: &Path) {
        let is_directory = path.is_dir();
        self.has_directory |= is_directory;
        for file in files_at(path) {
            let added = file.and_then(|file| self.add_file(file, is_directory));
            self.strays.extend(added.err().map(|error| error.to_string()));
        }
    }

    fn add_file(&mut self, path: PathBuf, is_in_directory: bool) -> Result<()> {
        match read_text(&path) {
            // A transfer has just given it its final name.
            Err(error) if is_in_directory && error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(Error::file("read", &path, error)),
            Ok(text) if is_in_directory && !is_checkpoint(&text) => self.others.push(path),
            Ok(text) if is_stub(&text) => self.stubs.push(path),
            Ok(text) => self.files.push(Saved::parse(&path, text)?),
        }
        Ok(())
    }

    /// A sentence for each kind of file that is passed over without harm.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let kinds = [(&self.stubs, "cut short before any piece"), (&self.others, "no checkpoint")];
        kinds.into_iter().filter_map(|(files, kind)| {
            let first = files.first()?.display();
            Some(match files.len() - 1 {
                0 => format!("{first} is passed over, since it is {kind}"),
                more => format!("{first} and {more} more are passed over, since each is {kind}"),
            })
        })
    }

    /// Whether it has no checkpoint, and nothing is wrong with that.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.strays.is_empty()
    }

    /// The run of the problem and the plan that most files have. There must be a file.
    pub fn into_run(self) -> Result<Survey> {
        let Self { mut files, mut strays, .. } = self;
        let Some(common) = commonest(&files) else {
            strays.push("no checkpoint was read; name files that --checkpoint wrote".into());
            return Err(Error::Invalid(strays.join("\n")));
        };
        files.retain(|file| {
            let Some(why) = file.header.difference(&common) else { return true };
            let remedy = |flag| format!("; count its shard again in a new file, with {flag}");
            let remedy = flag_for(&common, &file.header).map(remedy).unwrap_or_default();
            strays.push(format!("{} {why}{remedy}", file.path.display()));
            false
        });
        files.sort_by(|a, b| a.header.shards.cmp(&b.header.shards));
        Ok(Survey::new(Union::new(files.into_iter().map(Arc::new).collect()), strays))
    }

    /// That run, or if the files are those of a range, the run of each side.
    pub fn into_runs(self) -> Result<Vec<(Option<u32>, Survey)>> {
        let side = |file: &Saved| {
            let mut sides = file.header.problem.split([' ', '\n']).skip(1).take(2);
            side_of(&file.path).filter(|side| sides.any(|word| word == side.to_string()))
        };
        let sides: Option<Vec<u32>> = self.files.iter().map(side).collect();
        let is_range = |sides: &Vec<u32>| match &sides[..] {
            [first, rest @ ..] => self.has_directory || rest.iter().any(|side| side != first),
            [] => false,
        };
        let Some(sides) = sides.filter(is_range) else { return Ok(vec![(None, self.into_run()?)]) };
        let mut piles = BTreeMap::<u32, Self>::new();
        for (file, side) in self.files.into_iter().zip(sides) {
            piles.entry(side).or_default().files.push(file);
        }
        // A file that cannot be read may be of any side, and counts against the last.
        piles.last_entry().expect("there is a file").into_mut().strays = self.strays;
        piles.into_iter().map(|(side, pile)| Ok((Some(side), pile.into_run()?))).collect()
    }
}

impl Survey {
    /// The run that these checkpoints and directories hold.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self> {
        Pile::read(paths).into_run()
    }

    /// One file, from its bytes.
    pub fn of_bytes(bytes: Vec<u8>) -> Result<Self> {
        let path = Path::new("the checkpoint");
        let text = super::saved::decode(&bytes[..]).map_err(|e| Error::file("read", path, e))?;
        Pile { files: vec![Saved::parse(path, text)?], ..Pile::default() }.into_run()
    }
}

/// The flag that would give the problem of `stray` the plan of `common`. Queens have a choice of plans,
/// and `auto` may differ from the method of a saved search.
fn flag_for(common: &Header, stray: &Header) -> Option<String> {
    if stray.problem == common.problem && common.problem.starts_with("queens ") {
        return Some(format!("--plan '{}'", common.plan.to_string().escape_debug()));
    }
    let [ours, theirs] = [common, stray].map(|header| header.problem.split(" --method").next());
    match Vec::from_iter(common.plan.name.split('-'))[..] {
        ["knight", "search", ..] if ours == theirs => Some("--method search".into()),
        ["cover", "depth", ..] if stray.plan.name == "cover-memo" => Some("--method dlx".into()),
        _ => None,
    }
}

/// The header of the first file whose problem and plan no other outnumbers.
fn commonest(files: &[Saved]) -> Option<Header> {
    fn key(file: &Saved) -> (&str, &str, u32, u64) {
        let Header { problem, plan, .. } = &file.header;
        (problem, &plan.name, plan.version, plan.pieces)
    }
    let mut votes = HashMap::<_, usize>::new();
    files.iter().for_each(|file| *votes.entry(key(file)).or_default() += 1);
    files.iter().rev().max_by_key(|file| votes[&key(file)]).map(|file| file.header.clone())
}
