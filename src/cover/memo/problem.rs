//! The memo as a problem for the engine.

use super::layer::{self, Layer};
use super::program::Program;
use super::sweep::Sweep;
use super::{COUNTERS, Memo, plain};
use crate::engine::{Context, Finished, Plan, Probe, Problem, Random, Staged, Team, Work};
use crate::{BigUint, Error, Result};

/// The most states of a layer that a probe keeps.
const PROBED: usize = 1 << 11;

impl Staged<BigUint> for Memo {
    fn run(
        &self,
        pieces: &[u64],
        team: &Team,
        finish: &mut dyn FnMut(Finished<BigUint>) -> Result<()>,
    ) -> Result<()> {
        let context = team.context();
        let program =
            Program::new(&self.matrix, &self.schedule, context.is_second_route(), &context)?;
        let mut cut = Layer::first(program.words, &context)?;
        while !self.is_cut_at(cut.step, cut.len()) {
            cut = cut.next(&program, cut.outlook(&program), 0.0, team)?;
        }
        let is_open = |item: &u32| {
            self.schedule.spans[*item as usize]
                .is_some_and(|[first, last]| (first + 1..=last).contains(&cut.step))
        };
        let open = Vec::from_iter((0..self.matrix.primary_items() as u32).filter(is_open));
        // Pieces that are not saved need no counters of their own.
        for own in pieces.chunks(if team.is_saving { COUNTERS } else { usize::MAX }) {
            let counters = if team.is_saving { own.len() } else { 1 };
            let began = team.time();
            let counter = |key: &[u64]| {
                let piece = self.piece_of(
                    open.iter().map(|&item| (item, program.fields[item as usize].of(key))),
                );
                own.iter()
                    .position(|&other| other == piece)
                    .filter(|_| !self.is_impossible)
                    .map(|counter| counter % counters)
            };
            let share = own.len() as f64 / pieces.len() as f64;
            let mut sweep =
                Sweep::new(&program, cut.dealt(counters, counter, &context)?, share, team);
            let mut totals = loop {
                if let Some(totals) = sweep.step(&program, team)? {
                    break totals;
                }
            };
            totals.resize(own.len(), BigUint::ZERO);
            team.record(Work::new(sweep.states, 0));
            let time = (team.time() - began) / own.len() as u32;
            for (&piece, tally) in own.iter().zip(totals) {
                finish(Finished { piece, witness: (0, tally.clone()), tally, time })?;
            }
        }
        Ok(())
    }

    fn is_indivisible(&self) -> bool {
        self.pieces == COUNTERS as u64
    }
}

impl Problem for Memo {
    type Tally = BigUint;
    type Scratch = ();

    fn plan(&self) -> Plan {
        Plan::new("cover-memo", 1, self.pieces)
    }

    fn staged(&self) -> Option<&dyn Staged<BigUint>> {
        Some(self)
    }

    fn shares_pieces(&self) -> bool {
        true
    }

    fn shared_bytes(&self) -> u64 {
        self.input_bytes + self.schedule.bytes()
    }

    fn scratch(&self) {}

    fn unit(&self, piece: u64, _: u64, (): &mut (), context: &Context) -> Result<BigUint> {
        plain::piece(self, piece, context)
    }

    fn recompute(&self, piece: u64, _: u64, context: &Context) -> Option<Result<BigUint>> {
        Some(plain::piece(self, piece, context))
            .filter(|found| !matches!(found, Err(Error::Memory { .. })))
    }

    fn probe(&self, _: u64, seed: u64, own: &mut (), context: &Context) -> Result<Probe> {
        let whole = self.probe_whole(seed, own, context).expect("it has one")?;
        Ok(whole.times(1.0 / self.pieces as f64))
    }

    /// A sweep that drops each state of a large layer with a chance of one half. It sees few merges, so its
    /// time is nearer an upper bound.
    fn probe_whole(&self, seed: u64, (): &mut (), context: &Context) -> Option<Result<Probe>> {
        let program = match Program::new(&self.matrix, &self.schedule, false, context) {
            Ok(program) => program,
            Err(error) => return Some(Err(error)),
        };
        let team = context.team();
        let mut random = Random::new(seed);
        let mut states = 0.0;
        let mut made = 1.0;
        let probe = Probe::measure(|| {
            let mut layer = Layer::first(program.words, context)?.dealt(1, |_| Some(0), context)?;
            let mut weight = 1.0;
            let mut total = [BigUint::ZERO];
            for width in &self.schedule.widths {
                layer = layer.next(&program, layer.outlook(&program), 0.0, &team)?;
                made += layer.len() as f64;
                // About a quarter of the keys that fit a wide boundary can occur.
                states +=
                    (weight * layer.len() as f64).min((width - 2.0).exp2().max(layer.len() as f64));
                while layer.len() > PROBED {
                    let seed = random.word();
                    layer.take_out(|key| layer::hash(key, seed) >> 63 == 1, context)?;
                    weight *= 2.0;
                }
            }
            layer.add_to(&mut total);
            Ok(if self.is_impossible || layer.len() == 0 {
                0.0
            } else {
                weight * crate::engine::Tally::approximate(&total[0])
            })
        });
        Some(
            probe.map(|probe| Probe { seconds: probe.seconds * (states / made).max(1.0), ..probe }),
        )
    }
}
