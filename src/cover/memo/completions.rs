//! The ways to go on from each state: its *completions*.
//!
//! The covers that take an arc are the ways to reach its start, times the completions of its end.

use std::sync::Mutex;

use super::digits;
use super::layer::{Layer, target};
use super::program::Step;
use super::table::{Found, Table, arcs};
use crate::engine::{Context, Reserved, Team, hold};
use crate::{BigUint, Error, Result};

/// Those of the states of a layer that have any, with a table for each of its targets.
pub(super) struct Completions {
    tables: Vec<Table>,
    digits: usize,
    /// Whether a top digit has reached 2^32.
    is_near_full: bool,
}

/// For each option of a step, the uncarried sum of its covers.
type Sums = (Vec<u128>, Reserved);

impl Completions {
    /// After the last step, where the only key is `closed`.
    pub fn last(closed: &[u64], team: &Team) -> Result<Self> {
        let mut table = Table::new(1, closed.len() + 1, &team.context())?;
        table.entry(closed, 1)[0] = 1;
        Ok(Self { tables: vec![table], digits: 1, is_near_full: false })
    }

    pub fn of(&self, key: &[u64]) -> Option<BigUint> {
        self.tables[target(key, self.tables.len())].get(key, self.digits).map(digits::number)
    }

    /// Those of the `layer` before a step, whose options get their `counts`.
    pub fn before(
        &self,
        layer: &Layer,
        step: &Step,
        counts: &mut [BigUint],
        share: f64,
        team: &Team,
    ) -> Result<Self> {
        let (parts, digits) = (layer.parts(), self.digits + usize::from(self.is_near_full));
        let (columns, idle) = (layer.digits + self.digits, Mutex::new(Vec::<Sums>::new()));
        let made = team.map(parts.len(), share, |part, scratch, context| {
            let length = columns * step.options.len();
            let own = hold(&idle).pop();
            let mut sums = match own {
                Some(sums) => sums,
                None => context.hold(16 * length as u64).map(|memory| (vec![0; length], memory))?,
            };
            let back = Back {
                later: self,
                layer,
                states: parts[part],
                step,
                sums: &mut sums.0,
                scratch,
                context,
            };
            let made = match (layer.words, layer.digits, self.digits, digits) {
                (1, 1, 1, 1) => back.run(1, 1, [1, 1]),
                (1, 1, 2, 2) => back.run(1, 1, [2, 2]),
                (1, 2, 1, 1) => back.run(1, 2, [1, 1]),
                (1, 2, 2, 2) => back.run(1, 2, [2, 2]),
                (1, 3, 1, 1) => back.run(1, 3, [1, 1]),
                (1, 1, 3, 3) => back.run(1, 1, [3, 3]),
                (1, ways, from, to) => back.run(1, ways, [from, to]),
                (words, ways, from, to) => back.run(words, ways, [from, to]),
            };
            hold(&idle).push(sums);
            made
        })?;
        for (sums, _) in hold(&idle).iter() {
            for (&option, sum) in step.options.iter().zip(sums.chunks(columns)) {
                counts[option as usize] += digits::carried(sum);
            }
        }
        let is_near_full = made.iter().any(|made| made.1);
        let mut tables = Vec::from_iter((0..layer.targets).map(|_| Table::default()));
        for (states, (table, _)) in parts.into_iter().zip(made) {
            tables[target(&states[..layer.words], layer.targets)] = table;
        }
        Ok(Self { tables, digits, is_near_full })
    }
}

/// The completions of the `states` of one part.
struct Back<'a> {
    later: &'a Completions,
    layer: &'a Layer,
    states: &'a [u64],
    step: &'a Step,
    sums: &'a mut [u128],
    /// The successors, and the completions in the order of the states.
    scratch: &'a mut [Found; 2],
    context: &'a Context,
}

impl Back<'_> {
    /// Their table, and whether a top digit has reached 2^32. A state has so many `words` and digits of `ways`, and
    /// completions have so many `digits` in the later layer and in this. It is compiled anew for the usual sizes.
    #[inline(always)]
    fn run(self, words: usize, ways: usize, [from, digits]: [usize; 2]) -> Result<(Table, bool)> {
        let Self { later, layer, states, step, sums, scratch: [found, (own, memory)], context } =
            self;
        let (size, columns) = (words + ways, ways + from);
        // A task that is refused memory is done again, and so must have added nothing.
        let mut table = Table::new(states.len() / size, words + digits, context)?;
        context.hold_at_least(memory, 8 * states.len() / size * digits)?;
        own.clear();
        own.resize(states.len() / size * digits, 0);
        let mut has_overflowed = false;
        let table_of = |key: &[u64]| &later.tables[target(key, later.tables.len())];
        arcs(
            (layer, words, states),
            step,
            found,
            context,
            #[inline(always)]
            |key| table_of(key).touch(key, from),
            #[inline(always)]
            |state, choice, key| {
                let Some(after) = table_of(key).get(key, from) else { return };
                has_overflowed |= digits::add(&mut own[state * digits..][..digits], after);
                if let Some(place) = choice.checked_sub(1) {
                    let before = &states[state * size + words..][..ways];
                    digits::add_product(&mut sums[place * columns..][..columns], before, after);
                }
            },
        )?;
        let mut tops = 0;
        for (state, own) in states.chunks_exact(size).zip(own.chunks_exact(digits)) {
            if !digits::is_zero(own) {
                table.entry(&state[..words], digits).copy_from_slice(own);
                tops |= own[digits - 1];
            }
        }
        if has_overflowed { Err(Error::Overflow) } else { Ok((table, tops >> 32 != 0)) }
    }
}
