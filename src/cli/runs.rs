//! The checkpoints that a command is given: one run, or the runs of a range.

use std::path::PathBuf;

use super::status::note;
use crate::Result;
use crate::engine::{Pile, Survey};
use crate::error::refuse;

/// Reads checkpoints and directories, and says what is passed over.
pub fn pile(paths: &[PathBuf]) -> Pile {
    let pile = Pile::read(paths);
    pile.remarks().for_each(|remark| note(format_args!("note: {remark}")));
    pile
}

/// The run that they hold, or for a range each side with its run.
pub fn read(paths: &[PathBuf]) -> Result<Vec<(Option<u32>, Survey)>> {
    pile(paths).into_runs()
}

/// The one run that they hold. `asker` is the command or the flag that takes no range.
pub fn read_one(paths: &[PathBuf], asker: &str) -> Result<Survey> {
    match read(paths)?.pop().expect("there is a run") {
        (None, survey) => Ok(survey),
        (Some(_), survey) => refuse!(
            "{asker} takes one board, and these are the files of a range; name those of one, such as {}",
            survey.files[0].path.display()
        ),
    }
}
