//! Long output on standard output, which a signal or a time limit stops between two lines.

use std::io::{self, Write};

use super::pipe;
use super::record::output_error;
use crate::Result;
use crate::engine::Context;

/// The bytes that a pipe with any room takes without blocking.
const PIPE_ROOM: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };

/// Prints runs of whole lines at once.
pub struct LineOutput {
    is_piped: bool,
}

impl LineOutput {
    pub fn new() -> Self {
        Self { is_piped: pipe::is_output_piped() }
    }

    /// Prints `lines`, and polls while the reader is behind.
    pub fn write(&self, mut lines: &[u8], context: &Context) -> Result<()> {
        while !lines.is_empty() {
            let mut length = lines.len();
            if self.is_piped {
                while !pipe::wait_for_room() {
                    context.poll()?;
                }
                let fitting = &lines[..length.min(PIPE_ROOM)];
                let is_end = |&byte: &u8| byte == b'\n';
                let end =
                    fitting.iter().rposition(is_end).or_else(|| lines.iter().position(is_end));
                length = end.map_or(length, |end| end + 1);
            }
            let (now, later) = lines.split_at(length);
            io::stdout()
                .write_all(now)
                .and_then(|()| io::stdout().flush())
                .map_err(output_error)?;
            lines = later;
        }
        Ok(())
    }
}
