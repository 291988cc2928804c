//! The memo in a race: it goes on a step at a time, and says what it expects to take.

use std::sync::Arc;

use super::Memo;
use super::layer::Layer;
use super::program::Program;
use super::sweep::Sweep;
use super::swept::Swept;
use crate::cover::Matrix;
use crate::engine::{Problem, Reserved, Team, Trail};
use crate::{BigUint, Error, Result};

/// Whatever it expects, it may take this share of its rival's effort, within so much memory.
const LEAST_SHARE: f64 = 1.0 / 32.0;
const LEAST_BYTES: u64 = 1 << 28;

/// That share grows as the rival outlasts its own estimate, and is 1 at so many times that.
const REFUTED: f64 = 100.0;

/// Half the effort of choosing an order and compiling it, for each entry and for each item. The search has
/// had the other half, to make its tables.
const SETTING_UP: [f64; 2] = [8.0, 500.0];

struct Begun {
    memo: Memo,
    program: Program,
    sweep: Sweep,
    _memory: Reserved,
}

pub(in crate::cover) struct Trial {
    begun: Option<Box<Begun>>,
    /// The rival's estimate of its whole effort.
    pub rivals_estimate: f64,
    setting_up: f64,
    input_bytes: u64,
    most_bytes: u64,
    /// Whether it keeps its layers, for [`Trial::into_swept`].
    pub leaves_trail: bool,
}

impl Trial {
    /// The caller holds `input_bytes`. The trial fails rather than let a step take more than `most_bytes`.
    pub fn new(matrix: &Matrix, input_bytes: u64, most_bytes: u64) -> Self {
        let setting_up =
            SETTING_UP[0] * matrix.entries() as f64 + SETTING_UP[1] * matrix.items() as f64;
        let (begun, rivals_estimate) = (None, f64::INFINITY);
        Self { begun, rivals_estimate, setting_up, input_bytes, most_bytes, leaves_trail: false }
    }

    /// The effort after the next step.
    fn after_a_step(&self) -> f64 {
        self.setting_up
            + self.begun.as_ref().map_or(0.0, |own| own.sweep.spent + own.sweep.next.effort)
    }

    /// The least effort of a rival at which it goes on.
    pub fn threshold(&self) -> f64 {
        let Some(begun) = &self.begun else { return self.setting_up };
        let expected = self.setting_up + begun.sweep.expected(&begun.program);
        let own = self.after_a_step();
        let outlasting =
            (REFUTED * self.rivals_estimate * own).sqrt().clamp(own, own / LEAST_SHARE);
        match begun.sweep.next.bytes < LEAST_BYTES {
            true => expected.min(outlasting),
            false => expected,
        }
    }

    /// Goes on for as long as it should beside a `rival` of this effort, but not beyond the effort `most`.
    /// Returns the count if it ends. After [`Error::Memory`] it has lost.
    pub fn advance(
        &mut self,
        rival: f64,
        most: f64,
        matrix: impl Fn() -> Arc<Matrix>,
        team: &Team,
    ) -> Result<Option<BigUint>> {
        while self.threshold() <= rival && self.after_a_step() <= most {
            let Some(begun) = &mut self.begun else {
                self.begun = Some(self.begin(matrix(), team)?.into());
                continue;
            };
            let Begun { program, sweep, .. } = &mut **begun;
            if sweep.next.bytes > self.most_bytes {
                return Err(Error::Memory { needed: sweep.next.bytes, limit: self.most_bytes });
            }
            if let Some(mut totals) = sweep.step(program, team)? {
                return Ok(totals.pop());
            }
        }
        Ok(None)
    }

    fn begin(&self, matrix: Arc<Matrix>, team: &Team) -> Result<Begun> {
        let context = team.context();
        let memo = Memo::new(matrix, self.input_bytes, &context)?;
        let _memory = team.reserve(memo.shared_bytes() as usize)?;
        let program =
            Program::new(&memo.matrix, &memo.schedule, context.is_second_route(), &context)?;
        let first = Layer::first(program.words, &context)?.dealt(
            1,
            |_| (!memo.is_impossible).then_some(0),
            &context,
        )?;
        // The way back is the longer one.
        let mut sweep =
            Sweep::new(&program, first, if self.leaves_trail { 0.3 } else { 1.0 }, team);
        sweep.trail =
            self.leaves_trail.then(|| Trail::new(0..program.steps.len(), team.trail_bytes()));
        Ok(Begun { sweep, memo, program, _memory })
    }

    /// Whether it has had to halve a layer for want of memory.
    pub fn is_cramped(&self) -> bool {
        self.begun.as_ref().is_some_and(|begun| begun.sweep.has_halved)
    }

    /// The most effort that it can take, if its layers fit.
    pub fn bound(&self) -> f64 {
        self.begun.as_ref().map_or(f64::INFINITY, |begun| begun.sweep.bound(&begun.program))
    }

    /// The states that it has made.
    pub fn states(&self) -> u128 {
        self.begun.as_ref().map_or(0, |begun| begun.sweep.states)
    }

    pub fn into_memo(self) -> Option<Memo> {
        self.begun.map(|begun| begun.memo)
    }

    /// Its layers, if it has left them and has ended with this count.
    pub fn into_swept(self, covers: BigUint) -> Option<Swept> {
        let Begun { memo, program, sweep, .. } = *self.begun?;
        Some(Swept::new(&memo, program, sweep.trail?, covers))
    }
}
