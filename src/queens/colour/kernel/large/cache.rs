//! The trees that a count's threads share. A tree lives as long as some thread keeps it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;

use super::geometry::{Geometry, Sets};
use super::tree::Tree;
use crate::Result;
use crate::engine::{Context, Reserved};

/// Grows a tree, and reserves its memory.
type Grow<'a> = &'a mut dyn FnMut() -> Result<(Tree, Reserved)>;

/// A tree that may be yet to grow.
#[derive(Default)]
pub struct SharedTree {
    tree: OnceLock<(Tree, Reserved)>,
    growing: Mutex<()>,
}

impl SharedTree {
    /// The tree, grown now if need be. `None` while another thread is growing it.
    pub fn try_get(&self, grow: Grow) -> Result<Option<&Tree>> {
        if self.tree.get().is_none()
            && let Ok(_turn) = self.growing.try_lock()
            && self.tree.get().is_none()
        {
            let grown = grow()?;
            self.tree.get_or_init(|| grown);
        }
        Ok(self.tree.get().map(|(tree, _)| tree))
    }

    /// The same, but it waits.
    pub fn get(&self, grow: Grow, context: &Context) -> Result<&Tree> {
        loop {
            if let Some(tree) = self.try_get(grow)? {
                return Ok(tree);
            }
            context.poll()?;
            std::thread::sleep(Duration::from_micros(200));
        }
    }
}

pub struct TreeCache {
    trees: Mutex<HashMap<(Geometry, Sets), Weak<SharedTree>>>,
    /// The most bytes of trees that a thread keeps from task to task.
    pub most_kept: u64,
}

impl Default for TreeCache {
    /// It holds a process to about 4 GiB.
    fn default() -> Self {
        Self::new(5 << 29)
    }
}

impl TreeCache {
    pub fn new(most_kept: u64) -> Self {
        Self { trees: Mutex::default(), most_kept }
    }

    /// The tree of the inner placements on these sets.
    pub fn get(&self, geometry: &Geometry, sets: &Sets) -> Arc<SharedTree> {
        let mut trees = self.trees.lock().expect("nothing panics under this lock");
        let key = (*geometry, sets.clone());
        trees.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let tree = Arc::default();
            trees.retain(|_, tree| tree.strong_count() > 0);
            trees.insert(key, Arc::downgrade(&tree));
            tree
        })
    }

    /// How many trees are kept.
    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.trees.lock().unwrap().values().filter(|tree| tree.strong_count() > 0).count()
    }
}
