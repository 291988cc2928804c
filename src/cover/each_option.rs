//! The covers that hold each option.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::solver::Seen;
use super::solvers::Solvers;
use super::tree::Cursor;
use super::{Method, Search};
use crate::engine::{Outcome, Runner, Sink, hold};
use crate::{BigUint, Result};

impl Search<'_> {
    /// For each option, the number of covers that hold it. The memo must hold whole layers for that.
    ///
    /// ```
    /// use everyway::cover::{Document, Search};
    /// use everyway::engine::Runner;
    ///
    /// let document: Document = "a b c\na\nb\nc\na b\nb c".parse()?;
    /// let counts = Search::of(&document).each_option(&Runner::new())?.answer;
    /// assert_eq!(counts, [2_u8, 1, 2, 1, 1].map(Into::into));
    /// # Ok::<(), everyway::Error>(())
    /// ```
    pub fn each_option(&self, runner: &Runner) -> Result<Outcome<Vec<BigUint>>> {
        self.each_option_by(runner).map(|(outcome, _)| outcome)
    }

    /// The same, with the method that gave it.
    pub(crate) fn each_option_by(
        &self,
        runner: &Runner,
    ) -> Result<(Outcome<Vec<BigUint>>, Method)> {
        let (solvers, runner) = (self.solvers()?, &runner.steady());
        solvers.require_room(runner)?;
        let merged = runner.in_stages(|team| {
            self.swept(&solvers, team)?.map(|swept| swept.each_option(team)).transpose()
        })?;
        if merged.answer.is_some() {
            return Ok((merged.try_map(|counts| Ok(counts.unwrap_or_default()))?, Method::Memo));
        }
        let mut searched = solvers.each_option(self.split_depth, runner)?;
        searched.elapsed += merged.elapsed;
        Ok((searched, solvers.method()))
    }
}

impl Solvers<'_> {
    /// Visits every cover.
    fn each_option(
        &self,
        split_depth: Option<u32>,
        runner: &Runner,
    ) -> Result<Outcome<Vec<BigUint>>> {
        // A task takes any counts that no other is adding to.
        let (options, idle) = (self.matrix().options(), Mutex::new(Vec::new()));
        let work = |node: &[u32], cursor: &mut Cursor, sink: &mut Sink<()>| {
            let own = hold(&idle).pop();
            let mut counts = own.unwrap_or_else(|| vec![0_u64; options]);
            let ended = cursor.search(node, sink.context(), &mut |seen| {
                if let Seen::Cover(cover) = seen {
                    cover.iter().for_each(|&option| counts[option] += 1);
                }
                ControlFlow::Continue(())
            });
            hold(&idle).push(counts);
            ended
        };
        let tasks = self.tasks(split_depth, runner)?;
        tasks.stream(false, work, |(), _| Ok(ControlFlow::Continue(())))?.try_map(|()| {
            let all = hold(&idle);
            Ok((0..options).map(|option| all.iter().map(|counts| counts[option]).sum()).collect())
        })
    }
}
