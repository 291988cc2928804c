//! Noticing, without writing, that nobody reads standard output any more.
//!
//! `everyway queens 20..27 | head -1` would otherwise learn it only after its next count.

/// Whether standard output is a pipe, and so has a reader that may leave.
#[cfg(unix)]
pub fn is_output_piped() -> bool {
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;

    let output = std::io::stdout().as_fd().try_clone_to_owned().map(std::fs::File::from);
    output.and_then(|file| file.metadata()).is_ok_and(|facts| facts.file_type().is_fifo())
}

/// Whether the reader of that pipe has left.
#[cfg(unix)]
pub fn is_output_closed() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let output = std::io::stdout();
    let mut watched = [PollFd::new(&output, PollFlags::OUT)];
    poll(&mut watched, Some(&Timespec::default())).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

/// Elsewhere the next write finds out.
#[cfg(not(unix))]
pub fn is_output_piped() -> bool {
    false
}

#[cfg(not(unix))]
pub fn is_output_closed() -> bool {
    false
}

/// Waits a moment for that pipe to have room or to close. Returns whether a write can go ahead.
#[cfg(unix)]
pub fn wait_for_room() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let (output, moment) = (std::io::stdout(), Timespec { tv_sec: 0, tv_nsec: 20_000_000 });
    let ready = poll(&mut [PollFd::new(&output, PollFlags::OUT)], Some(&moment));
    !matches!(ready, Ok(0) | Err(rustix::io::Errno::INTR))
}

#[cfg(not(unix))]
pub fn wait_for_room() -> bool {
    true
}
