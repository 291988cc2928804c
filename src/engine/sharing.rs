//! Pieces whose parts are computed by several threads, so that no long piece keeps the others idle.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::ledger::{Ledger, Witness};
use super::{Context, Problem, Tally};
use crate::Result;
use crate::machine::thread_time;

/// The sum of some units of a piece.
pub(super) struct Sum<T> {
    pub tally: T,
    pub witness: Witness<T>,
    /// Its processor time, if it is to be saved.
    pub time: Duration,
}

impl<T: Tally> Sum<T> {
    /// Computes one of the equal `parts` of a piece's units.
    #[inline]
    pub fn of<P: Problem<Tally = T>, L: Ledger<T>>(
        problem: &P,
        (piece, part, parts): (u64, u64, u64),
        scratch: &mut Option<P::Scratch>,
        context: &Context,
    ) -> Result<Self> {
        let (units, cost) = (problem.units(piece), problem.cost(piece));
        let (mut tally, mut witness) = (T::zero(), Witness::new(piece, units));
        let started = L::SAVES.then(thread_time);
        if units == 0 {
            context.poll()?;
            context.advance(0, cost / parts as f64);
        }
        let bound = |part: u64| (u128::from(units) * u128::from(part) / u128::from(parts)) as u64;
        for unit in if parts == 1 { 0..units } else { bound(part)..bound(part + 1) } {
            context.poll()?;
            let scratch = scratch.get_or_insert_with(|| problem.scratch());
            let value = problem.unit(piece, unit, scratch, context)?;
            tally.accumulate(&value)?;
            if L::SAVES {
                witness.offer(unit, value);
            }
            context.advance(1, cost / units as f64);
        }
        Ok(Self {
            tally,
            witness,
            time: started.map_or(Duration::ZERO, |started| thread_time() - started),
        })
    }

    /// Tells the ledger of a finished piece, and adds it to `total`.
    #[inline]
    pub fn settle<L: Ledger<T>>(self, piece: u64, ledger: &L, total: &mut T) -> Result<()> {
        total.accumulate(&self.tally)?;
        if L::SAVES {
            ledger.save(piece, &self.tally, self.witness, self.time);
        }
        Ok(())
    }
}

/// A piece that is under way.
struct Open<T> {
    piece: u64,
    parts: u64,
    /// The parts that are finished, and their sum.
    done: Mutex<(u64, Option<Sum<T>>)>,
}

/// Hands out the parts of a ledger's pieces, in order.
pub(super) struct Parts<T>(Mutex<Waiting<T>>);

struct Waiting<T> {
    /// The position of the next piece to open.
    position: u64,
    parts: VecDeque<(Arc<Open<T>>, u64)>,
}

fn hold<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("nothing panics under this lock")
}

impl<T: Tally> Parts<T> {
    pub fn new() -> Self {
        Self(Mutex::new(Waiting { position: 0, parts: VecDeque::new() }))
    }

    /// Whether a thread has handed a part back, which no other has taken.
    pub fn has_returned(&self) -> bool {
        !hold(&self.0).parts.is_empty()
    }

    fn take(&self, problem: &impl Problem, ledger: &impl Ledger<T>) -> Option<(Arc<Open<T>>, u64)> {
        let mut waiting = hold(&self.0);
        if waiting.parts.is_empty() && waiting.position < ledger.len() {
            let piece = ledger.piece(waiting.position);
            let open = Arc::new(Open {
                piece,
                parts: problem.parts(piece).max(1),
                done: Mutex::new((0, None)),
            });
            waiting.parts.extend((0..open.parts).map(|part| (Arc::clone(&open), part)));
            waiting.position += 1;
        }
        waiting.parts.pop_front()
    }

    /// Computes parts until none is left, and adds each piece that it finishes to `total`. Breaks if this
    /// thread gives way, and has put its part back.
    pub fn drain<P: Problem<Tally = T>, L: Ledger<T>>(
        &self,
        problem: &P,
        ledger: &L,
        total: &mut T,
        context: &Context,
    ) -> Result<ControlFlow<()>> {
        let mut scratch = None;
        context.poll()?;
        while let Some((open, part)) = self.take(problem, ledger) {
            let run =
                || Sum::of::<P, L>(problem, (open.piece, part, open.parts), &mut scratch, context);
            let mut sum = match context.attempt(run) {
                Err(error) if context.gives_way_at(&error) => {
                    hold(&self.0).parts.push_front((open, part));
                    return Ok(ControlFlow::Break(()));
                }
                sum => sum?,
            };
            let (done, others) = &mut *hold(&open.done);
            if let Some(others) = others.take() {
                sum.tally.accumulate(&others.tally)?;
                sum.witness.absorb(others.witness);
                sum.time += others.time;
            }
            *done += 1;
            if *done == open.parts {
                sum.settle(open.piece, ledger, total)?;
            } else {
                *others = Some(sum);
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
