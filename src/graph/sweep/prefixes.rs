//! The first rows of a sweep, kept for the next board of a range, which has the same and one more.

use std::sync::{Arc, Mutex};

use super::layer::Layer;
use super::pattern::Format;
use super::step::Step;
use crate::engine::Team;
use crate::{Isa, Result};

/// The two halves may differ, and so may those of odd and even lengths.
const MOST_PREFIXES: usize = 4;

/// Some steps, and all the states after them.
type Prefix = (Vec<Step>, Layer);

/// Clones share the prefixes.
#[derive(Clone, Default)]
pub(crate) struct Prefixes(Arc<Mutex<Vec<Prefix>>>);

impl std::fmt::Debug for Prefixes {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Prefixes")
    }
}

impl Prefixes {
    /// The layer after `steps`, grown from the longest prefix that begins them.
    pub(super) fn grow(
        &self,
        format: &Format,
        steps: &[Step],
        isa: Isa,
        team: &Team,
    ) -> Result<Layer> {
        let mut prefixes = self.0.lock().expect("nothing panics under this lock");
        let fitting = (0..prefixes.len()).filter(|&at| steps.starts_with(&prefixes[at].0));
        let (mut done, mut layer) = match fitting.max_by_key(|&at| prefixes[at].0.len()) {
            Some(at) => prefixes.remove(at),
            None => (Vec::new(), Layer::first(format, 1, team)?),
        };
        for step in &steps[done.len()..] {
            let patterns = Arc::clone(&layer.patterns).spread(step, None, isa, 0.0, team)?;
            layer = layer.next(step, &(0..0), patterns, isa, 0.0, team)?;
            done.push(step.clone());
        }
        prefixes.insert(0, (done, layer.clone()));
        prefixes.truncate(MOST_PREFIXES);
        Ok(layer)
    }

    pub fn bytes(&self) -> usize {
        self.0.lock().expect("nothing panics under this lock").iter().map(|at| at.1.bytes()).sum()
    }

    pub(super) fn clear(&self) {
        self.0.lock().expect("nothing panics under this lock").clear();
    }
}
