//! `everyway scripts`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Args;

use super::destination::{ForceFlag, Kind};
use super::status::{Status, note};
use crate::error::refuse;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  everyway scripts runners    then see runners/run-slurm --help and runners/run-parallel --help";

const FILES: [(&str, &str); 8] = [
    ("run-parallel", include_str!("../../scripts/run-parallel")),
    ("run-slurm", include_str!("../../scripts/run-slurm")),
    ("lib/gate.bash", include_str!("../../scripts/lib/gate.bash")),
    ("lib/hosts.bash", include_str!("../../scripts/lib/hosts.bash")),
    ("lib/require-bash.bash", include_str!("../../scripts/lib/require-bash.bash")),
    ("lib/shards.bash", include_str!("../../scripts/lib/shards.bash")),
    ("lib/slurm-task", include_str!("../../scripts/lib/slurm-task")),
    ("lib/trial.bash", include_str!("../../scripts/lib/trial.bash")),
];

/// The second line of each file.
const MARK: &str =
    "# `everyway scripts` wrote this file, and may replace it. Delete this line to keep edits.";

const SCRIPT: Kind = Kind { name: "a script", is_head: |head| head.lines().nth(1) == Some(MARK) };

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The directory for the scripts, which is made if need be
    dir: PathBuf,
    #[command(flatten)]
    force: ForceFlag,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let mut destinations = Vec::new();
        for (name, _) in FILES {
            let path = self.dir.join(name);
            make_directory(path.parent().unwrap_or(&self.dir))?;
            destinations.push(self.force.claim(path, SCRIPT)?);
        }
        for (destination, (name, text)) in destinations.iter().zip(FILES) {
            destination.write(&text.replacen('\n', &format!("\n{MARK}\n"), 1))?;
            if !name.ends_with(".bash") {
                let path = destination.path();
                let action = format!("make {} executable", path.display());
                make_executable(path).map_err(|error| Error::io(action, error))?;
            }
        }
        note(format_args!("wrote run-parallel, run-slurm and lib in {}", self.dir.display()));
        Ok(Status::Done)
    }
}

fn make_directory(path: &Path) -> Result<()> {
    let name = path.display();
    if path.exists() && !path.is_dir() {
        refuse!("{name} is not a directory; choose another DIR");
    }
    fs::create_dir_all(path).map_err(|error| Error::io(format!("make the directory {name}"), error))
}

/// Lets whoever may read a plain file run it.
fn make_executable(path: &Path) -> io::Result<()> {
    let facts = fs::metadata(path)?;
    if facts.is_file() {
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            let mode = facts.permissions().mode();
            fs::set_permissions(path, PermissionsExt::from_mode(mode | (mode & 0o444) >> 2))?;
        }
    }
    Ok(())
}
