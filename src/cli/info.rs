//! `everyway info`.

use clap::Args;

use super::flags::FormatFlag;
use super::record::{Record, RecordWriter};
use super::status::Status;
use crate::engine::Runner;
use crate::simd::Isa;
use crate::{Result, machine};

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
        .with("version", machine::VERSION)
        .with("build", if cfg!(debug_assertions) { "debug" } else { "release" })
        .with("target", format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS))
        .with("cpu", machine::cpu())
        .with(isa_field, Isa::best().name())
        .with("available", Isa::available().map(Isa::name).collect::<Vec<_>>())
        .with("cores", Runner::usable_cores())
        .with("physical_cores", num_cpus::get_physical())
        .with("commit", machine::commit())
        .with("compiler", machine::COMPILER)
}
