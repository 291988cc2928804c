//! The files that paths name, and the names of those of a range.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::lease::is_sidecar;
use crate::{Error, Result};

const SIDE: &str = "side-";

/// The path itself, or if it is a directory each file at any depth of it, by name. Links to further
/// directories are not followed, and the files that stand beside a checkpoint are left out.
pub(crate) fn files_at(path: &Path) -> impl Iterator<Item = Result<PathBuf>> {
    let walk = path.is_dir().then(|| WalkDir::new(path).sort_by_file_name());
    let itself = walk.is_none().then(|| Ok(path.to_owned()));
    let inside = walk.into_iter().flatten().filter_map(move |entry| match entry {
        Ok(entry) => entry.path().is_file().then(|| Ok(entry.into_path())),
        Err(error) => {
            let place = error.path().unwrap_or(path).to_owned();
            Some(Err(Error::file("read", &place, error.into())))
        }
    });
    itself.into_iter().chain(inside).filter(|file| !file.as_deref().is_ok_and(is_sidecar))
}

/// The checkpoint of one board of a range, which keeps them in a `directory`.
pub(crate) fn file_of_side(directory: &Path, side: u32) -> PathBuf {
    directory.join(format!("{SIDE}{side}"))
}

/// The side that such a file is named for.
pub(super) fn side_of(file: &Path) -> Option<u32> {
    file.file_name()?.to_str()?.strip_prefix(SIDE)?.parse().ok()
}
