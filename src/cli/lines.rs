//! Long output on standard output, which a signal or a time limit stops between two lines.

use std::sync::LazyLock;

use super::pipe;
use super::record::print;
use crate::Result;
use crate::engine::Context;

/// The bytes that a pipe with any room takes without blocking.
const PIPE_ROOM: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };

static IS_PIPED: LazyLock<bool> = LazyLock::new(pipe::is_output_piped);

/// Prints a run of whole lines at once, and polls while the reader is behind.
pub fn print_lines(mut lines: &[u8], context: &Context) -> Result<()> {
    while !lines.is_empty() {
        let mut length = lines.len();
        if *IS_PIPED {
            while !pipe::wait_for_room() {
                context.poll()?;
            }
            let fitting = &lines[..length.min(PIPE_ROOM)];
            let is_end = |&byte: &u8| byte == b'\n';
            let end = fitting.iter().rposition(is_end).or_else(|| lines.iter().position(is_end));
            length = end.map_or(length, |end| end + 1);
        }
        print(&lines[..length])?;
        lines = &lines[length..];
    }
    Ok(())
}
