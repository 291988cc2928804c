//! Patterns and `~` in the words of a job.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::command::{Command, Word};
use super::pattern::Pattern;

/// A command with its words expanded, as the files are at one moment.
pub struct Expanded {
    pub arguments: Vec<OsString>,
    /// The file after `<`.
    pub source: Option<PathBuf>,
}

impl Expanded {
    pub fn new(command: &Command) -> Self {
        let arguments = command.words.iter().flat_map(arguments).collect();
        Self { arguments, source: command.source.as_ref().map(|word| path(word).into()) }
    }
}

/// The word, with a home directory for a leading `~` or `~USER`.
fn path(word: &Word) -> OsString {
    let Some(mut path) = home(word) else { return word.text.clone().into() };
    path.push(word.text.find('/').map_or("", |slash| &word.text[slash..]));
    path
}

/// The directory that the word's first name stands for, if that is a `~` or `~USER`.
fn home(word: &Word) -> Option<OsString> {
    word.pattern.as_ref().filter(|pattern| pattern.starts_with('~'))?;
    let user = word.text[1..].split('/').next()?;
    #[cfg(unix)]
    if !user.is_empty() {
        use uzers::os::unix::UserExt;
        return Some(uzers::get_user_by_name(user)?.home_dir().into());
    }
    std::env::home_dir().filter(|_| user.is_empty()).map(OsString::from)
}

/// The files that the word matches, in the order of their bytes, or else the word itself.
fn arguments(word: &Word) -> Vec<OsString> {
    let Some(pattern) = &word.pattern else { return vec![path(word)] };
    let mut names = pattern.split('/').map(Pattern::new);
    let first = names.next().expect("splitting gives at least one part");
    let mut found = home(word).map_or_else(|| below(OsString::new(), &first), |home| vec![home]);
    for name in names {
        found.iter_mut().for_each(|directory| directory.push("/"));
        found = found.into_iter().flat_map(|directory| below(directory, &name)).collect();
    }
    found.retain(|file| fs::symlink_metadata(file).is_ok());
    found.sort_unstable();
    if found.is_empty() { vec![path(word)] } else { found.into_iter().map(no_flag).collect() }
}

/// The paths that `name` stands for in `directory`, which is empty or ends in a slash.
fn below(directory: OsString, name: &Pattern) -> Vec<OsString> {
    let inside = |name: OsString| OsString::from_iter([directory.clone(), name]);
    if let Some(name) = name.literal() {
        return vec![inside(name.into())];
    }
    let entries = fs::read_dir(Path::new(".").join(&directory)).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name());
    names.filter(|found| name.matches(&found.to_string_lossy())).map(inside).collect()
}

/// A file's name must not be taken for a flag.
fn no_flag(file: OsString) -> OsString {
    let has_dash = file.as_encoded_bytes().starts_with(b"-");
    if has_dash { Path::new(".").join(file).into() } else { file }
}
