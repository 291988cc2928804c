//! From ranks back to their covers.
//!
//! A *walker* has a state and a rank among the ways to reach it, which picks one of the arcs that lead there.

use super::digits;
use super::layer::Layer;
use super::program::Step;
use super::table::{Found, Table, arcs};
use crate::engine::{Team, lost};
use crate::{BigUint, Result};

/// For each walker: its key, its rank of `width` digits, and the options that it has met.
pub(super) struct Walkers {
    keys: Vec<u64>,
    ranks: Vec<u64>,
    width: usize,
    pub covers: Vec<Vec<usize>>,
}

impl Walkers {
    /// After the last step, where the only key is of so many zero `words` and there are so many `covers`.
    pub fn new(ranks: &[BigUint], covers: &BigUint, words: usize) -> Self {
        // A layer may have a digit to spare.
        let width = covers.iter_u64_digits().len() + 1;
        let padded = ranks
            .iter()
            .flat_map(|rank| rank.iter_u64_digits().chain(std::iter::repeat(0)).take(width));
        let (keys, covers) = (vec![0; words * ranks.len()], vec![Vec::new(); ranks.len()]);
        Self { keys, ranks: padded.collect(), width, covers }
    }

    /// Takes them to the `layer` before a step.
    pub fn step_back(&mut self, layer: &Layer, step: &Step, share: f64, team: &Team) -> Result<()> {
        match layer.words {
            1 => self.step_back_with(1, layer, step, share, team),
            words => self.step_back_with(words, layer, step, share, team),
        }
    }

    /// It is compiled anew for keys of one of its `words`.
    #[inline(always)]
    fn step_back_with(
        &mut self,
        words: usize,
        layer: &Layer,
        step: &Step,
        share: f64,
        team: &Team,
    ) -> Result<()> {
        // The states of the walkers are numbered from 1.
        let (mut table, mut numbered) =
            (Table::new(4 * self.covers.len(), words + 1, &team.context())?, 0);
        let number = |key: &[u64]| {
            let own = &mut table.entry(key, 1)[0];
            if *own == 0 {
                numbered += 1;
                *own = numbered;
            }
            *own as usize
        };
        let numbers = Vec::from_iter(self.keys.chunks_exact(words).map(number));
        let parts = layer.parts();
        let found = team.map(parts.len(), share, |part, found: &mut Found, context| {
            let (states, mut leading) = (parts[part], Vec::new());
            let mut visit = |state: usize, choice, key: &[u64]| {
                if let Some(number) = table.get(key, 1) {
                    let state = &states[state * layer.size()..][..layer.size()];
                    leading.push((number[0] as usize, state, choice));
                }
            };
            match words {
                1 => arcs((layer, 1, states), step, found, context, |_| 0, &mut visit)?,
                _ => arcs((layer, words, states), step, found, context, |_| 0, &mut visit)?,
            }
            Ok((context.hold((leading.len() * (80 + 8 * self.width)) as u64)?, leading))
        })?;
        // How a layer is cut into parts depends on the memory, and so must not decide the order.
        let mut leading = Vec::from_iter(found.iter().flat_map(|found| &found.1).copied());
        leading.sort_unstable();
        // For each arc, the ways through those before it that lead to the same state.
        let (width, mut starts) = (self.width, vec![0_usize; numbered as usize + 2]);
        let mut befores = vec![0; leading.len() * width];
        for (at, pair) in leading.windows(2).enumerate().filter(|(_, pair)| pair[0].0 == pair[1].0)
        {
            let (before, next) = befores[at * width..][..2 * width].split_at_mut(width);
            next.copy_from_slice(before);
            digits::add(next, &pair[0].1[words..]);
        }
        leading.iter().for_each(|arc| starts[arc.0 + 1] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let walkers = self.keys.chunks_exact_mut(words).zip(self.ranks.chunks_exact_mut(width));
        for ((key, rank), (number, cover)) in walkers.zip(numbers.into_iter().zip(&mut self.covers))
        {
            let (mut arc, mut end) = (starts[number], starts[number + 1]);
            if arc == end {
                return Err(lost());
            }
            while end - arc > 1 {
                let middle = arc.midpoint(end);
                *if digits::is_less(rank, &befores[middle * width..][..width]) {
                    &mut end
                } else {
                    &mut arc
                } = middle;
            }
            digits::subtract(rank, &befores[arc * width..][..width]);
            let (_, state, choice) = leading[arc];
            key.copy_from_slice(&state[..words]);
            cover.extend(choice.checked_sub(1).map(|place| step.options[place] as usize));
        }
        Ok(())
    }
}
