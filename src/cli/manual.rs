//! `everyway completions` and `everyway man`.

use std::io::Write;

use clap::{Args, Command};

use super::record::output_error;
use super::status::Status;
use crate::Result;

#[derive(Args)]
#[command(after_help = "Examples:\n  everyway completions bash")]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(&self, mut command: Command) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "everyway", &mut script);
        std::io::stdout().write_all(&script).map(|()| Status::Done).map_err(output_error)
    }
}

#[derive(Args)]
#[command(after_help = "Examples:\n  everyway man | man -l -")]
pub struct Man {}

impl Man {
    pub fn run(&self, command: Command) -> Result<Status> {
        let page = clap_mangen::Man::new(command);
        page.render(&mut std::io::stdout()).map(|()| Status::Done).map_err(output_error)
    }
}
