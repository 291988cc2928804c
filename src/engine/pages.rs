//! Large buffers that come straight from the system, or from those that the run has dropped.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::spares::Region;
use super::{Context, Reserved};
use crate::{Error, Result};

/// Items that are part of the run's memory budget while they live.
///
/// An allocator would keep some of what is freed, and so take a run past its limit. It would also use
/// small pages, which are several times as slow to get and to look up.
pub(crate) struct Pages<T> {
    /// There is one until this is dropped.
    region: Option<Region>,
    bytes: usize,
    held: Reserved,
    item: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    /// So many zeros, of which only the first few are ever `used`. The others take no memory.
    pub fn zeros(used: usize, length: usize, context: &Context) -> Result<Self> {
        Self::of(None, used * size_of::<T>(), length * size_of::<T>(), context)
    }

    /// So many items, which may be anything at first.
    pub fn new(length: usize, context: &Context) -> Result<Self> {
        let bytes = length * size_of::<T>();
        let mut pages = Self::of(context.shared.spares.take(bytes), bytes, bytes, context)?;
        if cfg!(test) {
            cast_slice_mut(&mut pages).fill(0x5a_u8);
        }
        Ok(pages)
    }

    fn of(spare: Option<Region>, used: usize, bytes: usize, context: &Context) -> Result<Self> {
        let held = context.hold(used as u64)?;
        let failed = |error| Error::io(format!("get {bytes} bytes of memory"), error);
        let fresh = || {
            // Spare addresses count against `ulimit -v`.
            Region::new(used, bytes).or_else(|_| {
                context.shared.spares.shrink_to(0);
                Region::new(used, bytes)
            })
        };
        let region = Some(spare.map_or_else(fresh, Ok).map_err(failed)?);
        Ok(Self { region, bytes, held, item: PhantomData })
    }
}

impl<T> Drop for Pages<T> {
    fn drop(&mut self) {
        self.region.take().into_iter().for_each(|region| self.held.shared.spares.keep(region));
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.region.as_ref().map_or(&[], |region| cast_slice(&region.map[..self.bytes]))
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        self.region.as_mut().map_or(&mut [], |region| cast_slice_mut(&mut region.map[..self.bytes]))
    }
}
