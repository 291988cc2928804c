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

/// The number of covers that hold `choices`, which do not clash.
pub(super) fn count(matrix: &Matrix, choices: &[u32], context: &Context) -> Result<u128> {
    let mut root = State {
        options: (0..matrix.options()).collect(),
        items: (0..matrix.primary_items() as u32).collect(),
    };
    for &option in choices {
        root = root.after(matrix, option as usize);
    }
    let (mut pending, mut found) = (vec![root], 0);
    while let Some(state) = pending.pop() {
        context.poll()?;
        let mut lengths = vec![0_u32; matrix.items()];
        for entry in state.options.iter().flat_map(|&option| matrix.usable(option)) {
            lengths[entry.item as usize] += 1;
        }
        let Some(&item) = state.items.iter().min_by_key(|&&item| lengths[item as usize]) else {
            found += 1;
            continue;
        };
        for &option in &state.options {
            if matrix.usable(option).iter().any(|entry| entry.item == item) {
                pending.push(state.after(matrix, option));
            }
        }
    }
    Ok(found)
}
