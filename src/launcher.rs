//! Runs a process for `batch` or `bench`: against the clock, and for no longer than the command lives.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Is set for every process that is launched here, and so for all that such a process starts.
#[cfg(unix)]
const LAUNCHED_VARIABLE: &str = "EVERYWAY_LAUNCHED";

/// The time between two looks at whether a process should go on.
#[cfg(unix)]
const GLANCE: Duration = Duration::from_millis(20);

/// How a process is stopped. Windows can only kill it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// By SIGTERM, and SIGKILL if it takes too long to save its checkpoint. It stays in our process
    /// group, so Ctrl-Z suspends it too.
    Gently,
    /// By SIGKILL, with a process group of its own. The group is killed even if it ends by itself.
    WithItsGroup,
}

/// A call that may block, on a thread that need never be joined.
pub struct Background<T> {
    thread: JoinHandle<T>,
    /// The thread holds the other end. Each type of message would be a channel of its own to compile.
    running: Receiver<()>,
}

impl<T: Send + 'static> Background<T> {
    pub fn start(call: impl FnOnce() -> T + Send + 'static) -> io::Result<Self> {
        let (sender, running) = mpsc::channel();
        let thread = std::thread::Builder::new().spawn(move || {
            let _held = sender;
            call()
        })?;
        Ok(Self { thread, running })
    }

    pub fn ends_within(&self, time: Duration) -> bool {
        self.running.recv_timeout(time) != Err(RecvTimeoutError::Timeout)
    }

    pub fn join(self) -> T {
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// A process that has been started.
pub struct Process {
    child: Child,
    started: Instant,
    #[cfg_attr(not(unix), expect(dead_code))]
    stop: Stop,
}

pub struct Ending {
    pub status: ExitStatus,
    /// Wall-clock time from its start.
    pub time: Duration,
    /// Whether it was told to end.
    pub was_stopped: bool,
}

impl Process {
    /// On Linux the kernel kills the process when the calling thread ends, however that comes about.
    /// So the same thread must [`wait`](Self::wait).
    pub fn start(mut command: Command, stop: Stop) -> io::Result<Self> {
        #[cfg(unix)]
        {
            // If SIGCHLD was inherited as ignored, the kernel would throw the exit status away.
            // SAFETY: this installs no handler, and nothing else in the program handles that signal.
            unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
            command.env(LAUNCHED_VARIABLE, "1");
            if stop == Stop::WithItsGroup {
                std::os::unix::process::CommandExt::process_group(&mut command, 0);
            }
        }
        #[cfg(target_os = "linux")]
        tie_to_this_thread(&mut command);
        let started = Instant::now();
        Ok(Self { child: command.spawn()?, started, stop })
    }

    /// Waits for its end. It is stopped after `limit`, or as soon as it is no longer wanted.
    pub fn wait(mut self, limit: Duration, is_wanted: &dyn Fn() -> bool) -> io::Result<Ending> {
        let watched = self.watch(limit, is_wanted);
        // These fail only if there is nothing left to kill.
        #[cfg(unix)]
        if self.stop == Stop::WithItsGroup {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        let _ = self.child.kill();
        let status = self.child.wait()?;
        let (time, was_stopped) = watched?;
        Ok(Ending { status, time, was_stopped })
    }

    /// Returns once the process has ended or is to be killed, with its time and whether it was stopped.
    #[cfg(unix)]
    fn watch(
        &mut self,
        limit: Duration,
        is_wanted: &dyn Fn() -> bool,
    ) -> io::Result<(Duration, bool)> {
        use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};

        /// The time between SIGTERM and SIGKILL.
        const GRACE: Duration = Duration::from_secs(30);

        let (pid, started) = (Pid::from_child(&self.child), self.started);
        // The child is not reaped here, so neither its number nor its group's can pass to a stranger.
        let ending = Background::start(move || {
            let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            let waited = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(pid), options));
            waited.map(|_| started.elapsed())
        })?;
        loop {
            let left = limit.saturating_sub(started.elapsed());
            if ending.ends_within(left.min(GLANCE)) {
                return Ok((ending.join()?, false));
            }
            if left <= GLANCE || !is_wanted() {
                break;
            }
        }
        if self.stop == Stop::Gently {
            kill_process(pid, Signal::TERM)?;
            ending.ends_within(GRACE);
        }
        Ok((started.elapsed(), true))
    }

    /// Elsewhere times are good to a millisecond.
    #[cfg(not(unix))]
    fn watch(
        &mut self,
        limit: Duration,
        is_wanted: &dyn Fn() -> bool,
    ) -> io::Result<(Duration, bool)> {
        while self.child.try_wait()?.is_none() {
            if self.started.elapsed() >= limit || !is_wanted() {
                return Ok((self.started.elapsed(), true));
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok((self.started.elapsed(), false))
    }
}

#[cfg(target_os = "linux")]
fn tie_to_this_thread(command: &mut Command) {
    use rustix::process::{Signal, getpid, getppid, set_parent_process_death_signal};

    let parent = getpid();
    let tie = move || {
        set_parent_process_death_signal(Some(Signal::KILL))?;
        // The parent may have died just before that.
        if getppid() == Some(parent) { Ok(()) } else { Err(rustix::io::Errno::SRCH.into()) }
    };
    // SAFETY: between fork and exec, `tie` makes two system calls and does not allocate.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, tie) };
}

/// Has a launched command end by SIGTERM when its parent dies, where the kernel does not see to that: behind
/// a wrapper, such as a script or `time`, and on other systems than Linux.
#[cfg(unix)]
pub fn follow_parent() -> io::Result<()> {
    use rustix::process::{Signal, getpid, getppid, kill_process};

    if std::env::var_os(LAUNCHED_VARIABLE).is_none() {
        return Ok(());
    }
    #[cfg(target_os = "linux")]
    if rustix::process::parent_process_death_signal()?.is_some() {
        return Ok(());
    }
    let parent = getppid();
    let follow = move || {
        while getppid() == parent {
            std::thread::sleep(GLANCE);
        }
        kill_process(getpid(), Signal::TERM)
    };
    std::thread::Builder::new().spawn(follow).map(drop)
}
