//! The order in which options are decided. It belongs to the plan.
//!
//! A *step* takes at most one of some options: all that an item has left, or if the item may be covered
//! more than once, a single one. An item is *open* from the step of its first option to that of its last.

use super::super::Matrix;
use super::order;
use crate::Result;
use crate::engine::Context;

/// What a list takes beside its handle, with the allocator's share.
pub(super) fn heap_bytes<T>(list: &Vec<T>) -> usize {
    if list.capacity() == 0 { 0 } else { (list.capacity() * size_of::<T>() + 16).max(32) }
}

pub(super) struct Schedule {
    /// For each step, its item and its options.
    pub steps: Vec<(u32, Vec<u32>)>,
    /// For each item, its first step and its last, if an option holds it.
    pub spans: Vec<Option<[usize; 2]>>,
    /// The colours that options give each secondary item, in rising order.
    pub colours: Vec<Vec<u32>>,
    /// For each step, the binary logarithm of the most states that there can be after it.
    pub widths: Vec<f64>,
}

impl Schedule {
    /// The most memory that [`Schedule::new`] holds: two schedules, and what makes them.
    pub fn choosing_bytes(matrix: &Matrix) -> u64 {
        /// For each item: its places in four orders, and in the graph and the queue that find them.
        const ORDERING_BYTES: usize = 96;

        // An item that may be covered more than once has a step for each option.
        let steps = if matrix.has_multiplicities() { matrix.options() } else { matrix.deepest() };
        let steps = steps * (size_of::<(u32, Vec<u32>)>() + 32 + size_of::<f64>());
        let options = matrix.options() * size_of::<u32>();
        let spans = matrix.items() * size_of::<Option<[usize; 2]>>();
        let coloured = matrix.coloured_entries();
        let colours = matrix.items() * size_of::<Vec<u32>>()
            + coloured.min(matrix.items()) * 32
            + coloured * size_of::<u32>();
        let schedule = steps + options + spans + colours;
        let making = colours + 2 * options + matrix.items() * ORDERING_BYTES;
        matrix.holders_bytes() + (2 * schedule + making) as u64
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        let Self { steps, spans, colours, widths } = self;
        let inner = steps.iter().map(|step| &step.1).chain(colours).map(heap_bytes);
        let outer = [heap_bytes(steps), heap_bytes(spans), heap_bytes(colours), heap_bytes(widths)];
        inner.chain(outer).sum::<usize>() as u64
    }

    /// The narrowest of a few.
    pub fn new(matrix: &Matrix, context: &Context) -> Result<Self> {
        let holders = matrix.holders();
        let mut colours = vec![Vec::new(); matrix.items()];
        for entry in (0..matrix.options()).flat_map(|option| matrix.usable(option)) {
            colours[entry.item as usize].extend(entry.colour.map(u32::from));
        }
        for colours in &mut colours {
            colours.sort_unstable();
            colours.dedup();
        }
        let orders = order::candidates(matrix, &holders, context)?;
        let all =
            orders.iter().map(|order| Self::in_order(matrix, &holders, order, colours.clone()));
        Ok(all.min_by_key(|schedule| schedule.coarse_bound()).expect("the input has an order"))
    }

    fn in_order(
        matrix: &Matrix,
        holders: &[Vec<u32>],
        order: &[u32],
        colours: Vec<Vec<u32>>,
    ) -> Self {
        let (mut steps, mut is_decided) = (Vec::new(), vec![false; matrix.options()]);
        for &item in order {
            let is_new = |option: &u32| !std::mem::replace(&mut is_decided[*option as usize], true);
            let options = Vec::from_iter(holders[item as usize].iter().copied().filter(is_new));
            let together = if matrix.bounds(item)[1] == 1 { usize::MAX } else { 1 };
            steps.extend(options.chunks(together).map(|options| (item, options.to_vec())));
        }
        let mut spans = vec![None::<[usize; 2]>; matrix.items()];
        for (step, (_, options)) in steps.iter().enumerate() {
            for entry in options.iter().flat_map(|&option| matrix.usable(option as usize)) {
                spans[entry.item as usize].get_or_insert([step; 2])[1] = step;
            }
        }
        let mut schedule = Self { widths: vec![0.0; steps.len()], steps, spans, colours };
        for (item, span) in (0..).zip(&schedule.spans) {
            if let Some([first, last]) = *span {
                // In whole bits, so that every machine adds up the same.
                let bits = f64::from(schedule.bits(matrix, item));
                schedule.widths[first] += bits;
                schedule.widths[last] -= bits;
            }
        }
        (1..schedule.widths.len())
            .for_each(|step| schedule.widths[step] += schedule.widths[step - 1]);
        schedule
    }

    /// The bits of an open item's value: how often it is covered, or for a secondary item 0 if it is
    /// free, 1 if it is taken, and from 2 its colours.
    pub fn bits(&self, matrix: &Matrix, item: u32) -> u32 {
        let most = match (item as usize) < matrix.primary_items() {
            true => matrix.bounds(item)[1],
            false => 1 + self.colours[item as usize].len() as u32,
        };
        most.ilog2() + 1
    }

    /// The binary logarithm of the most states of all steps together, in exact arithmetic.
    pub fn coarse_bound(&self) -> u64 {
        let widest = self.widths.iter().fold(0, |widest, &width| widest.max(width as u64));
        let below = |width: &f64| {
            (1_u128 << 64).checked_shr((widest - *width as u64).min(128) as u32).unwrap_or(0)
        };
        widest + u64::from(self.widths.iter().map(below).sum::<u128>().max(1 << 64).ilog2()) - 64
    }
}
