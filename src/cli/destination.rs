//! Files that a command writes, and the rule that keeps it from destroying any other.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use tempfile::NamedTempFile;

use crate::{Error, Result};

/// The bytes at the start of a file that tell its kind.
const HEAD_BYTES: u64 = 1 << 12;

// For every command that writes files.
#[derive(Args, Clone, Copy)]
pub struct ForceFlag {
    /// Replace a file even if it is not an earlier output of this kind
    #[arg(long, global = true, help_heading = "Output")]
    force: bool,
}

/// A kind of file that we write.
#[derive(Clone, Copy)]
pub struct Kind {
    /// What it is called, such as "a player".
    pub name: &'static str,
    /// Whether a file that begins so is one.
    pub is_head: fn(&str) -> bool,
}

/// A place that holds nothing, an empty file, or an earlier output of the same kind.
pub struct Destination {
    path: PathBuf,
    kind: Kind,
    force: bool,
}

impl ForceFlag {
    /// Checks, before any work, that a file of this kind may and can be written at `path`.
    pub fn claim(self, path: PathBuf, kind: Kind) -> Result<Destination> {
        let destination = Destination { path, kind, force: self.force };
        destination.draft()?;
        Ok(destination)
    }
}

impl Destination {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces the file in one step, so that no reader, signal or full disk meets half of it.
    pub fn write(&self, text: &str) -> Result<()> {
        let written = match self.draft()? {
            Some((mut draft, target)) => draft
                .write_all(text.as_bytes())
                .and_then(|()| draft.as_file().sync_data())
                .and_then(|()| draft.persist(target).map(drop).map_err(io::Error::from)),
            None => fs::write(&self.path, text),
        };
        written.map_err(|error| Error::file("write", &self.path, error))
    }

    /// A new file beside the one that the path leads to, and that one's name. A device or a pipe has
    /// nothing to lose, and gets none.
    fn draft(&self) -> Result<Option<(NamedTempFile, PathBuf)>> {
        let failed = |error| Error::file("write", &self.path, error);
        let mut builder = tempfile::Builder::new();
        let old = match fs::metadata(&self.path) {
            Ok(facts) if !facts.is_file() && !facts.is_dir() => return Ok(None),
            Ok(facts) => {
                self.require_ours()?;
                Some(facts.permissions())
            }
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(failed(error)),
        };
        let mut target = std::path::absolute(&self.path).map_err(failed)?;
        // A link stays a link. `metadata` has shown that the chain ends.
        while let Ok(next) = fs::read_link(&target) {
            target = target.with_file_name("").join(next);
        }
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let draft = builder.prefix(".everyway-").tempfile_in(target.with_file_name(""));
        let draft = draft.map_err(|error| failed(error.kind().into()))?;
        old.map_or(Ok(()), |old| draft.as_file().set_permissions(old)).map_err(failed)?;
        Ok(Some((draft, target)))
    }

    fn require_ours(&self) -> Result<()> {
        let mut head = Vec::new();
        // Opened for writing too, since renaming would get round a file's being read-only.
        let file = File::options().read(true).write(true).open(&self.path);
        file.and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head))
            .map_err(|error| Error::file("write", &self.path, error))?;
        if self.force || head.is_empty() || (self.kind.is_head)(&String::from_utf8_lossy(&head)) {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "{} exists and is not {} that everyway wrote; choose another name, or add --force to \
             replace it",
            self.path.display(),
            self.kind.name
        )))
    }
}
