//! What this program is, and what it runs on.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;

use once_cell::race::OnceBox;

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
pub(crate) const COMPILER: &str = env!("EVERYWAY_COMPILER");

/// What stands for a fact that is not known.
pub(crate) const UNKNOWN: &str = "unknown";

/// The commit of the checkout from which the command was built. Only its `main`, or the Python module, knows that.
pub(crate) static CHECKOUT: OnceLock<&str> = OnceLock::new();

/// That commit, or else the one that the package names, or `unknown`.
pub(crate) fn commit() -> &'static str {
    CHECKOUT.get().unwrap_or(&env!("EVERYWAY_PACKAGE_COMMIT"))
}

/// The words of the command line, from the name of the program on.
pub(crate) static WORDS: OnceLock<Vec<OsString>> = OnceLock::new();

/// The script that starts the command, if it runs inside an interpreter.
pub(crate) static SCRIPT: OnceLock<PathBuf> = OnceLock::new();

/// The file that starts the command again.
pub(crate) fn program() -> std::io::Result<PathBuf> {
    SCRIPT.get().cloned().map_or_else(std::env::current_exe, Ok)
}

/// The name of this host as one word. `EVERYWAY_HOST` replaces it, as a container may need.
pub(crate) fn host() -> String {
    let name = std::env::var_os("EVERYWAY_HOST").unwrap_or_else(gethostname::gethostname);
    tidy(&name.to_string_lossy(), "_")
}

/// What the operating system calls the CPU.
pub(crate) fn cpu() -> String {
    tidy(&cpu_name().unwrap_or_default(), " ")
}

fn tidy(text: &str, joint: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    if words.is_empty() { UNKNOWN.into() } else { words.join(joint) }
}

fn cpu_name() -> Option<String> {
    match std::env::consts::OS {
        "windows" => std::env::var("PROCESSOR_IDENTIFIER").ok(),
        "macos" => {
            let mut sysctl = std::process::Command::new("/usr/sbin/sysctl");
            String::from_utf8(sysctl.args(["-n", "machdep.cpu.brand_string"]).output().ok()?.stdout)
                .ok()
        }
        _ => {
            // The first processor's lines are enough, and the whole table is slow to make.
            let table = std::io::BufReader::new(std::fs::File::open("/proc/cpuinfo").ok()?);
            let lines = std::io::BufRead::lines(table).map_while(Result::ok);
            let first = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
            let fields = first.iter().filter_map(|line| line.split_once(':'));
            let field = |name| Some(fields.clone().find(|field| field.0.trim() == name)?.1.trim());
            // A virtual machine may hide the model's number.
            match (field("model name")?, field("cpu family").zip(field("model"))) {
                (name, Some((family, model)))
                    if !name.contains(|letter: char| letter.is_ascii_digit()) =>
                {
                    Some(format!("{name} (family {family}, model {model})"))
                }
                (name, _) => Some(name.into()),
            }
        }
    }
}

/// Processor time of this thread, which neither other programs nor waiting inflate.
#[cfg(unix)]
pub(crate) fn thread_time() -> std::time::Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    time.try_into().unwrap_or_default()
}

/// Elsewhere the wall clock stands in for it.
#[cfg(not(unix))]
pub(crate) fn thread_time() -> std::time::Duration {
    use std::time::Instant;
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed()
}

/// The bytes of the third-level cache for each of the processors that share it. Only Linux says.
pub(crate) fn cache_share() -> Option<usize> {
    static SHARE: OnceBox<Option<usize>> = OnceBox::new();
    let read =
        |name| std::fs::read_to_string(format!("/sys/devices/system/cpu/cpu0/cache/index3/{name}"));
    let find = || share_of(&read("size").ok()?, &read("shared_cpu_map").ok()?);
    *SHARE.get_or_init(|| Box::new(find()))
}

/// From a size in KiB, and a hexadecimal mask of the processors.
fn share_of(size: &str, mask: &str) -> Option<usize> {
    let bytes = size.trim().strip_suffix('K')?.parse::<usize>().ok()?.checked_mul(1024)?;
    let sharers: u32 =
        mask.chars().filter_map(|digit| digit.to_digit(16)).map(u32::count_ones).sum();
    bytes.checked_div(sharers as usize)
}

#[test]
fn a_cache_is_shared_by_the_processors_of_its_mask() {
    assert_eq!(share_of("32768K\n", "000000ff,00000000,000000ff\n"), Some(2 << 20));
    assert_eq!([share_of("32768K", "0"), share_of("", "3")], [None; 2]);
}
