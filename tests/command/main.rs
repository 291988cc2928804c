//! The `everyway` command, run as its users run it.
#![cfg(feature = "cli")]

mod estimate;
mod checkpoints;
#[cfg(unix)]
mod mishaps;
mod queens;
#[cfg(unix)]
mod stopping;
mod support;
mod tools;
