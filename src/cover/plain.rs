//! The plain twin of both methods: Algorithm X on lists, copied at every step.

use super::Matrix;
use crate::Result;
use crate::engine::Context;

/// The options that are still possible, and the primary items that are still to be covered.
struct State {
    options: Vec<usize>,
    items: Vec<u32>,
}

impl State {
    fn bytes(&self) -> u64 {
        (size_of::<Self>() + size_of_val(&self.options[..]) + size_of_val(&self.items[..])) as u64
    }

    /// The options of the item that has the fewest. There are none if all items are covered.
    fn branches(&self, matrix: &Matrix) -> Vec<usize> {
        let mut lengths = vec![0_u32; matrix.items()];
        for entry in self.options.iter().flat_map(|&option| matrix.usable(option)) {
            lengths[entry.item as usize] += 1;
        }
        let item = self.items.iter().min_by_key(|&&item| lengths[item as usize]);
        let holds = |&option: &usize| matrix.usable(option).iter().any(|e| Some(&e.item) == item);
        self.options.iter().copied().filter(holds).collect()
    }

    fn after(&self, matrix: &Matrix, chosen: usize) -> Self {
        let held = matrix.usable(chosen);
        let find = |item| held.binary_search_by_key(&item, |entry| entry.item).ok();
        let fits = |&option: &usize| {
            let mut entries = matrix.usable(option).iter();
            entries.all(|entry| find(entry.item).is_none_or(|at| entry.agrees_with(held[at])))
        };
        Self {
            options: self.options.iter().copied().filter(fits).collect(),
            items: self.items.iter().copied().filter(|&item| find(item).is_none()).collect(),
        }
    }
}

/// The number of covers that hold the options `taken` and any of those `left`, where items have
/// multiplicities. It tries each option with and without.
pub(super) fn count_subsets(
    matrix: &Matrix,
    [taken, left]: [Vec<usize>; 2],
    context: &Context,
) -> Result<u128> {
    let (mut pending, mut found, mut memory) = (vec![(taken, 0)], 0, None);
    while let Some((taken, next)) = pending.pop() {
        context.poll()?;
        let sets = (pending.len() + 2) * (64 + size_of_val(&taken[..]));
        context.hold_at_least(&mut memory, sets + 80 * matrix.items())?;
        let mut held = vec![Vec::new(); matrix.items()];
        taken
            .iter()
            .flat_map(|&option| matrix.usable(option))
            .for_each(|entry| held[entry.item as usize].push(*entry));
        let mut spare = vec![0; matrix.items()];
        left[next..]
            .iter()
            .flat_map(|&option| matrix.usable(option))
            .for_each(|entry| spare[entry.item as usize] += 1);
        let may_do = (0..).zip(held.iter().zip(spare)).all(|(item, (held, spare))| {
            let [least, most] = matrix.bounds(item).map(|bound| bound as usize);
            held.len() + spare >= least
                && (held.len() <= most || held.iter().all(|entry| entry.agrees_with(held[0])))
        });
        match left.get(next).filter(|_| may_do) {
            Some(&option) => {
                pending.extend([([&taken[..], &[option]].concat(), next + 1), (taken, next + 1)])
            }
            None => found += u128::from(may_do),
        }
    }
    Ok(found)
}

/// The number of covers that hold `choices`, which do not clash.
pub(super) fn count(matrix: &Matrix, choices: &[u32], context: &Context) -> Result<u128> {
    let mut root = State {
        options: (0..matrix.options()).collect(),
        items: (0..matrix.primary_items() as u32).collect(),
    };
    for &option in choices {
        root = root.after(matrix, option as usize);
    }
    context.reserve(root.bytes() + 4 * matrix.items() as u64)?;
    // A state that is being split has the options that it has yet to try.
    let (mut pending, mut found) = (vec![(root, None)], 0);
    while let Some((state, untried)) = pending.last_mut() {
        context.poll()?;
        found += u128::from(state.items.is_empty());
        let untried: &mut Vec<usize> = untried.get_or_insert_with(|| state.branches(matrix));
        let child = untried.pop().map(|option| state.after(matrix, option));
        if untried.is_empty() {
            context.release(state.bytes());
            pending.pop();
        }
        if let Some(child) = child {
            context.reserve(child.bytes())?;
            pending.push((child, None));
        }
    }
    Ok(found)
}
