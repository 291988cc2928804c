//! `everyway info`.

use clap::Args;

use super::flags::FormatFlag;
use super::record::{Record, RecordWriter};
use super::status::Status;
use crate::Result;
use crate::engine::Runner;
use crate::simd::Isa;

const EXAMPLES: &str = "\
Examples:
  everyway info
  everyway info --format json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    output: FormatFlag,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let record = machine("isa");
        let lines: Vec<_> =
            record.entries().map(|(name, value)| format!("{name:<14} {value}")).collect();
        RecordWriter::new(self.output.format).write(&record, lines.join("\n"))?;
        Ok(Status::Done)
    }
}

/// This build and this CPU. `isa_field` names the field of the instruction set that is chosen.
pub fn machine(isa_field: &'static str) -> Record {
    Record::default()
        .with("version", env!("CARGO_PKG_VERSION"))
        .with("build", if cfg!(debug_assertions) { "debug" } else { "release" })
        .with("target", format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS))
        .with("cpu", cpu_name().unwrap_or_else(|| "unknown".into()))
        .with(isa_field, Isa::best().name())
        .with("available", Isa::available().map(Isa::name).collect::<Vec<_>>())
        .with("cores", Runner::usable_cores())
        .with("physical_cores", num_cpus::get_physical())
}

/// What the operating system calls the CPU.
fn cpu_name() -> Option<String> {
    let name = match std::env::consts::OS {
        "windows" => std::env::var("PROCESSOR_IDENTIFIER").ok()?,
        "macos" => {
            let mut sysctl = std::process::Command::new("/usr/sbin/sysctl");
            String::from_utf8(sysctl.args(["-n", "machdep.cpu.brand_string"]).output().ok()?.stdout)
                .ok()?
        }
        _ => {
            let table = std::fs::read_to_string("/proc/cpuinfo").ok()?;
            table.lines().find(|line| line.starts_with("model name"))?.split_once(':')?.1.into()
        }
    };
    Some(name.trim().to_string()).filter(|name| !name.is_empty())
}
