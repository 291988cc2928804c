//! `--html FILE`: where a player goes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::render::player::MOST_STEPS;
use crate::{Error, Result};

#[derive(Args)]
pub struct HtmlFlag {
    /// Write a player: one web page that needs no network
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
}

impl HtmlFlag {
    /// Opens the file, if one is named, for a page of up to `steps` steps about the file `input`.
    pub fn open(&self, steps: u64, input: Option<&Path>) -> Result<Option<PageFile>> {
        let Some(path) = self.html.clone() else { return Ok(None) };
        let real = |path: &Path| fs::canonicalize(path).ok();
        let fault = if steps > MOST_STEPS {
            format!("a player holds at most {MOST_STEPS} steps; lower --max-steps")
        } else if path == Path::new("-") {
            "--html cannot write to standard output; name a file".into()
        } else if input.and_then(real).is_some_and(|input| Some(input) == real(&path)) {
            format!("--html would overwrite the input {}; name another file", path.display())
        } else {
            let is_new = fs::symlink_metadata(&path).is_err();
            let file = File::options().write(true).create(true).truncate(false).open(&path);
            let file = file.map_err(|error| write_error(&path, error))?;
            return Ok(Some(PageFile { path, file, is_new }));
        };
        Err(Error::Invalid(fault))
    }
}

/// A file that is known to be writable. It keeps what it held until the page is ready.
pub struct PageFile {
    path: PathBuf,
    file: File,
    /// Whether the file was made for a page that it does not hold yet.
    is_new: bool,
}

impl PageFile {
    pub fn write(mut self, page: &str) -> Result<()> {
        let mut replace = || {
            if self.file.metadata()?.is_file() {
                self.file.set_len(0)?;
            }
            self.file.write_all(page.as_bytes())
        };
        replace().map_err(|error| write_error(&self.path, error))?;
        self.is_new = false;
        Ok(())
    }
}

impl Drop for PageFile {
    fn drop(&mut self) {
        if self.is_new {
            // The run is failing already, with a message of its own.
            drop(fs::remove_file(&self.path));
        }
    }
}

fn write_error(path: &Path, error: io::Error) -> Error {
    Error::io(format!("write {}", path.display()), error)
}
