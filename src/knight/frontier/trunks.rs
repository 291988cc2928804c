//! The first rows of a sweep, kept for the next board of a range, which has the same and one more.

use std::sync::{Arc, Mutex};

use super::layer::Layer;
use super::step::Step;
use crate::engine::Team;
use crate::{Isa, Result};

/// The two halves may differ, and so may those of odd and even lengths.
const MOST_TRUNKS: usize = 4;

/// Some steps, and all the states after them.
type Trunk = (Vec<Step>, Layer);

/// Clones share the trunks.
#[derive(Clone, Default)]
pub(crate) struct Trunks(Arc<Mutex<Vec<Trunk>>>);

impl std::fmt::Debug for Trunks {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Trunks")
    }
}

impl Trunks {
    /// The layer after `steps`, grown from the longest trunk that begins them.
    pub(super) fn grow(&self, steps: &[Step], isa: Isa, team: &Team) -> Result<Layer> {
        let mut trunks = self.0.lock().expect("nothing panics under this lock");
        let fitting = (0..trunks.len()).filter(|&at| steps.starts_with(&trunks[at].0));
        let (mut done, mut layer) = match fitting.max_by_key(|&at| trunks[at].0.len()) {
            Some(at) => trunks.remove(at),
            None => (Vec::new(), Layer::first(1, team)?),
        };
        for step in &steps[done.len()..] {
            let patterns = Arc::clone(&layer.patterns).after(step, isa, 0.0, team)?;
            layer = layer.next((step, &(0..0)), patterns, isa, 0.0, team)?;
            done.push(*step);
        }
        trunks.insert(0, (done, layer.clone()));
        trunks.truncate(MOST_TRUNKS);
        Ok(layer)
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.lock().expect("nothing panics under this lock").iter().map(|at| at.1.bytes()).sum()
    }

    pub(super) fn clear(&self) {
        self.0.lock().expect("nothing panics under this lock").clear();
    }
}
