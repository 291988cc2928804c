//! The layers of a sweep, from the last back to the first.
//!
//! As many are kept as fit, at even steps, and those between them are made again on the way back.

use std::ops::Range;

use crate::Result;
use crate::engine::Team;

impl Team {
    /// The room for trails. Retracing may take as much again, and fresh memory costs about what remaking layers does.
    pub(crate) fn trail_bytes(&self) -> usize {
        (self.free_bytes() / 5).min(1 << 30) as usize
    }
}

/// A sweep whose layers can be made again.
pub(crate) trait Layers {
    type Layer: Clone;

    /// The layer after the step of this number.
    fn next(&self, step: usize, layer: Self::Layer) -> Result<Self::Layer>;

    fn bytes(&self, layer: &Self::Layer) -> usize;
}

/// Some of the layers before the steps of a sweep.
#[derive(Clone)]
pub(crate) struct Trail<L> {
    /// Each with the number of its step, and its bytes.
    kept: Vec<(usize, L, usize)>,
    /// Those that it has been shown, and the end of all that it may be.
    steps: Range<usize>,
    last: usize,
    stride: usize,
    bytes: usize,
    room: usize,
}

impl<L: Clone> Trail<L> {
    /// For these steps. It keeps about `room` bytes, but at least the first layer and one near the middle.
    pub fn new(Range { start, end }: Range<usize>, room: usize) -> Self {
        Self { kept: Vec::new(), steps: start..start, last: end, stride: 1, bytes: 0, room }
    }

    /// Shows it the layer before its next step.
    pub fn push(&mut self, layer: L, bytes: usize) {
        let Range { start, end: step } = self.steps;
        self.steps.end += 1;
        if (step - start).is_multiple_of(self.stride) {
            self.bytes += bytes;
            self.kept.push((step, layer, bytes));
        }
        while self.bytes > self.room && 3 * self.stride <= self.last - start {
            self.stride *= 2;
            self.kept.retain(|kept| (kept.0 - start).is_multiple_of(self.stride));
            self.bytes = self.kept.iter().map(|kept| kept.2).sum();
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Takes these steps, and gives the layer after them too.
    pub fn lay(
        sweep: &impl Layers<Layer = L>,
        steps: Range<usize>,
        mut layer: L,
        room: usize,
    ) -> Result<(Self, L)> {
        let mut trail = Self::new(steps.clone(), room);
        for step in steps {
            trail.push(layer.clone(), sweep.bytes(&layer));
            layer = sweep.next(step, layer)?;
        }
        Ok((trail, layer))
    }

    /// Shows `visit` the number of each step and the layer before it, from the last step to the first.
    pub fn retrace(
        mut self,
        sweep: &impl Layers<Layer = L>,
        visit: &mut dyn FnMut(usize, &L) -> Result<()>,
    ) -> Result<()> {
        while let Some((step, layer, bytes)) = self.kept.pop() {
            self.bytes -= bytes;
            let last = std::mem::replace(&mut self.steps.end, step) - 1;
            let room = self.room.saturating_sub(self.bytes).max(self.room / 2);
            let (before, layer) = Self::lay(sweep, step..last, layer, room)?;
            visit(last, &layer)?;
            drop(layer);
            before.retrace(sweep, visit)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::rc::Rc;

    use super::*;

    /// Each layer has its number, and a share in a count of those that exist.
    struct Counting(Cell<usize>);

    impl Layers for Counting {
        type Layer = (usize, Rc<()>);

        fn next(&self, step: usize, layer: Self::Layer) -> Result<Self::Layer> {
            assert_eq!(step, layer.0);
            self.0.set(self.0.get() + 1);
            Ok((step + 1, layer.1))
        }

        fn bytes(&self, _: &Self::Layer) -> usize {
            1
        }
    }

    #[test]
    fn every_layer_comes_back_once_in_little_memory_and_time() {
        for (steps, room) in
            (0..20).chain([1000]).flat_map(|steps| [0, 3, 70, 1000].map(|room| (steps, room)))
        {
            let (sweep, all) = (Counting(0.into()), Rc::new(()));
            let (trail, last) = Trail::lay(&sweep, 0..steps, (0, Rc::clone(&all)), room).unwrap();
            assert_eq!(last.0, steps);
            let mut seen = Vec::new();
            let mut visit = |step: usize, layer: &(usize, Rc<()>)| {
                assert!(layer.0 == step && Rc::strong_count(&all) <= 2 * room + 25);
                seen.push(step);
                Ok(())
            };
            trail.retrace(&sweep, &mut visit).unwrap();
            assert!(seen.into_iter().eq((0..steps).rev()));
            let passes =
                [(1000, 1), (70, 2), (0, 12)].into_iter().find(|own| room >= own.0).unwrap().1;
            assert!(sweep.0.get() <= passes * steps, "{steps} {room}: {}", sweep.0.get());
        }
    }
}
