//! How often, and for how long, cells are run.

use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Schedule {
    pub repeats: u32,
    pub warm_up: u32,
    pub budget: Duration,
    pub run_limit: Duration,
}
