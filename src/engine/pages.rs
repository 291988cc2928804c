//! Large buffers that come straight from the system, and go straight back.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use memmap2::MmapMut;

use super::{Context, Reserved};
use crate::{Error, Result};

/// Items that are zero at first, and are part of the run's memory budget while they live.
///
/// An allocator would keep some of what is freed, and so take a run past its limit. It would also use
/// small pages, which are several times as slow to get and to look up.
pub(crate) struct Pages<T> {
    map: MmapMut,
    bytes: usize,
    _held: Reserved,
    item: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub fn new(length: usize, context: &Context) -> Result<Self> {
        Self::using(length, length, context)
    }

    /// So many items, of which only the first few are ever `used`. The others take no memory.
    pub fn using(used: usize, length: usize, context: &Context) -> Result<Self> {
        let bytes = length * size_of::<T>();
        let held = context.hold((used * size_of::<T>()) as u64)?;
        let failed = |error| Error::io(format!("get {bytes} bytes of memory"), error);
        let map = MmapMut::map_anon(bytes.max(1)).map_err(failed)?;
        // It is only a hint, which a system without huge pages refuses.
        #[cfg(target_os = "linux")]
        if held.bytes() >= 1 << 20 {
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Ok(Self { map, bytes, _held: held, item: PhantomData })
    }
}

/// Has the system provide the pages of `items` now, which must still be zero.
pub(crate) fn touch<T: Pod>(items: &mut [T]) {
    items.iter_mut().step_by(4096 / size_of::<T>()).for_each(|item| *item = T::zeroed());
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        cast_slice(&self.map[..self.bytes])
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        cast_slice_mut(&mut self.map[..self.bytes])
    }
}
