//! The trees that a count's threads share. A tree lives as long as a thread's task needs it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;

use super::board::{Board, Sets};
use super::tree::Tree;
use crate::Result;
use crate::engine::{Context, Reserved};

/// A tree that may be yet to grow.
#[derive(Default)]
pub(super) struct Plot {
    tree: OnceLock<(Tree, Reserved)>,
    grower: Mutex<()>,
}

impl Plot {
    /// The tree, grown now if need be. `None` while another thread is growing it.
    pub fn try_tree(
        &self,
        grow: impl FnOnce() -> Result<(Tree, Reserved)>,
    ) -> Result<Option<&Tree>> {
        if self.tree.get().is_none()
            && let Ok(_turn) = self.grower.try_lock()
            && self.tree.get().is_none()
        {
            let grown = grow()?;
            self.tree.get_or_init(|| grown);
        }
        Ok(self.tree.get().map(|(tree, _)| tree))
    }

    /// The same, but it waits.
    pub fn tree(
        &self,
        mut grow: impl FnMut() -> Result<(Tree, Reserved)>,
        context: &Context,
    ) -> Result<&Tree> {
        loop {
            if let Some(tree) = self.try_tree(&mut grow)? {
                return Ok(tree);
            }
            context.poll()?;
            std::thread::sleep(Duration::from_micros(200));
        }
    }
}

#[derive(Default)]
pub(super) struct Forest(Mutex<HashMap<(Board, Sets), Weak<Plot>>>);

impl Forest {
    /// The plot of the records on these sets.
    pub fn plot(&self, board: &Board, sets: &Sets) -> Arc<Plot> {
        let mut plots = self.0.lock().expect("nothing panics under this lock");
        let key = (*board, sets.clone());
        plots.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let plot = Arc::default();
            plots.retain(|_, plot| plot.strong_count() > 0);
            plots.insert(key, Arc::downgrade(&plot));
            plot
        })
    }
}
