//! The plain twin of the memo: a map from the values of the open items to their ways.

use std::collections::{BTreeMap, HashMap};

use super::Memo;
use crate::engine::Context;
use crate::{BigUint, Result};

/// For each open item that an option has taken: how often, and in which colour.
type Values = BTreeMap<u32, (u32, Option<std::num::NonZeroU32>)>;

/// The covers of one piece.
pub(super) fn piece(memo: &Memo, piece: u64, context: &Context) -> Result<BigUint> {
    let (matrix, schedule) = (&*memo.matrix, &memo.schedule);
    let mut states = HashMap::from([(Values::new(), BigUint::from(u8::from(!memo.is_impossible)))]);
    let (mut is_cut, mut memory) = (false, None);
    for step in 0..=schedule.steps.len() {
        if !is_cut && memo.is_cut_at(step, states.len()) {
            states.retain(|values, _| {
                memo.piece_of(values.iter().map(|(&item, value)| (item, value.0.into()))) == piece
            });
            is_cut = true;
        }
        let Some((_, options)) = schedule.steps.get(step) else { break };
        let closes =
            |item: &u32| schedule.spans[*item as usize].is_some_and(|span| span[1] == step);
        let entries = options.iter().flat_map(|&option| matrix.usable(option as usize));
        let closing = Vec::from_iter(entries.map(|entry| entry.item).filter(closes));
        let mut next = HashMap::<Values, BigUint>::new();
        for (values, ways) in &states {
            context.poll()?;
            for taken in
                options.iter().map(|&option| matrix.usable(option as usize)).chain([&[][..]])
            {
                let each = 300 + 24 * (values.len() + taken.len());
                context.hold_at_least(&mut memory, (states.len() + next.len()) * each)?;
                let mut values = values.clone();
                let fits = taken.iter().all(|entry| {
                    let (times, colour) = values.entry(entry.item).or_insert((0, entry.colour));
                    let is_shared = *times > 0 && colour.is_some() && *colour == entry.colour;
                    *times += u32::from(!is_shared);
                    *times <= matrix.bounds(entry.item)[1]
                });
                let is_covered = |item: &u32| {
                    values.get(item).map_or(0, |value| value.0) >= matrix.bounds(*item)[0]
                };
                if fits && closing.iter().all(is_covered) {
                    values.retain(|item, _| !closes(item));
                    *next.entry(values).or_default() += ways;
                }
            }
        }
        states = next;
    }
    Ok(states.into_values().sum())
}
