//! Patterns and `~` in the words of a job.

use std::path::{Path, PathBuf};

use super::command::Word;

/// The word, with a home directory for a leading `~` or `~USER`.
pub fn path(word: &Word) -> PathBuf {
    let expanded = word.text.strip_prefix('~').filter(|_| word.expands).and_then(|rest| {
        let (user, below) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        Some(super::suffixed(&home(user)?, below))
    });
    expanded.unwrap_or_else(|| word.text.clone().into())
}

fn home(user: &str) -> Option<PathBuf> {
    #[cfg(unix)]
    if !user.is_empty() {
        use uzers::os::unix::UserExt;
        return Some(uzers::get_user_by_name(user)?.home_dir().into());
    }
    std::env::home_dir().filter(|_| user.is_empty())
}

/// The files that the word matches now, in order, or else the word itself.
pub fn arguments(word: &Word) -> Vec<PathBuf> {
    let path = path(word);
    let Some(pattern) = path.to_str().filter(|_| word.expands) else { return vec![path] };
    // As in a shell, `**` is `*`.
    let mut pattern: Vec<char> = pattern.chars().collect();
    pattern.dedup_by(|a, b| (*a, *b) == ('*', '*'));
    let found = glob::glob(&String::from_iter(pattern)).into_iter().flatten().flatten();
    let mut found: Vec<_> = found.filter(|file| !is_hidden(file, &path)).map(no_flag).collect();
    found.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    if found.is_empty() { vec![path] } else { found }
}

/// Whether a wildcard stood for the dot that starts a name.
fn is_hidden(file: &Path, pattern: &Path) -> bool {
    let has_dot = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
    file.iter().rev().zip(pattern.iter().rev()).any(|(name, part)| has_dot(name) && !has_dot(part))
}

/// A file's name must not be taken for a flag.
fn no_flag(file: PathBuf) -> PathBuf {
    let has_dash = file.as_os_str().as_encoded_bytes().starts_with(b"-");
    if has_dash { Path::new(".").join(file) } else { file }
}
