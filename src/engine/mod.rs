//! Runs any counting problem on every core. It knows no puzzle.
//!
//! A [`Problem`] cuts its work into numbered pieces. A [`Runner`] hands them to threads, adds their
//! [`Tally`]s with overflow checked, and sees to progress, time limits and cancelling. A long
//! count can save a [`Checkpoint`], and be cut into [`Shard`]s that [`merge`] adds up.
//!
//! A [`TreeSearch`] makes a problem of any [`Tree`], and a [`Job`] is one of the built-in counts.
//! A [`Sampler`] draws uniform random solutions of either.
//! A [`Standing`] says what checkpoints hold, whichever program wrote them.
//!
//! ```
//! use everyway::engine::{Context, Plan, Problem, Runner};
//!
//! /// The ways in which three dice show ten: one piece for each face of the first die.
//! struct Dice;
//!
//! impl Problem for Dice {
//!     type Tally = u128;
//!     type Scratch = ();
//!
//!     fn plan(&self) -> Plan {
//!         Plan::new("dice", 1, 6)
//!     }
//!
//!     fn scratch(&self) {}
//!
//!     fn unit(&self, piece: u64, _: u64, _: &mut (), _: &Context) -> everyway::Result<u128> {
//!         let rest = 10 - (piece + 1);
//!         Ok((1..=6).filter(|second| (second + 1..=second + 6).contains(&rest)).count() as u128)
//!     }
//! }
//!
//! assert_eq!(Runner::new().run(&Dice)?.answer, 27);
//! # Ok::<(), everyway::Error>(())
//! ```

mod about;
mod cgroup;
mod checkpoint;
mod combination;
mod context;
mod erased;
mod estimate;
pub(crate) mod fault;
mod frontier;
mod hand;
mod job;
mod layout;
mod ledger;
mod memory;
mod numbers;
mod pages;
mod probe;
mod problem;
mod progress;
mod random;
mod runner;
mod sampler;
mod schedule;
mod search;
mod shard;
mod spares;
mod standing;
mod stream;
mod sum;
mod tally;
mod team;
mod teams;
mod teamwork;
#[cfg(test)]
mod tests;
mod threads;
mod tree;

pub(crate) use about::About;
pub use about::Field;
#[doc(hidden)]
pub use about::Shape;
pub use checkpoint::{Checkpoint, Findings, Selection, merge};
#[doc(hidden)]
pub use checkpoint::{Dealer, Lot};
pub(crate) use checkpoint::{
    Dropped, Except, FACTS, Pile, Survey, Unwanted, Worked, file_of_side, files_at,
};
pub(crate) use combination::{Combination, Part};
pub(crate) use context::Reserved;
pub use context::{Cancel, Context, Work};
pub use estimate::{Estimate, Interval};
pub use frontier::Frontier;
pub use job::Job;
pub(crate) use job::{Comparison, Definition};
pub(crate) use ledger::Finished;
pub(crate) use pages::Pages;
pub use probe::Probe;
pub use problem::{Plan, Problem};
pub use progress::Progress;
pub(crate) use random::{Random, fresh_seed};
pub use runner::{Outcome, Runner};
pub use sampler::Sampler;
#[cfg(test)]
pub(crate) use sampler::tests as sampler_tests;
pub(crate) use sampler::{Hit, Layers, Trail, locate, lost};
pub use search::TreeSearch;
pub use shard::{Shard, Shards};
pub use standing::{Standing, Total};
pub(crate) use stream::{Batch, Consume, Descent, Feed, Sink};
pub use tally::Tally;
pub(crate) use team::{Staged, Team};
pub(crate) use teamwork::{Teamwork, UnitSum};
#[doc(hidden)]
pub use threads::{Alarm, alarm, hold, spawn_with_alarm};
pub use tree::{Expansion, Leaves, Subtrees, Tree};
