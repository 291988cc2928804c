//! Solutions as tuples, by the million.
//!
//! PyO3's own constructors panic if Python has no memory left, where `MemoryError` is wanted.

use std::collections::hash_map::Entry;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple, PyType};
use rustc_hash::FxHashMap;

use crate::data::Bytes;

type Object<'py> = Bound<'py, PyAny>;

/// The solutions of a chunk, as tuples of numbers or of pairs of them. `kind` is `tuple`, or a subclass without
/// attributes of its instances.
#[pyfunction]
pub fn tuples<'py>(
    data: Bytes,
    ends: Bytes,
    kind: &Bound<'py, PyType>,
    are_pairs: bool,
) -> PyResult<Object<'py>> {
    let py = kind.py();
    let (all, is_plain) = (py.get_type::<PyList>().call0()?, kind.is(py.get_type::<PyTuple>()));
    let mut pairs = FxHashMap::default();
    // The tours of a listing share their squares. Those of one large tour never repeat.
    let mut pair = |pair: &[[u8; 4]; 2]| {
        let new = || tuple(py, pair.iter().map(|half| number(py, half)));
        match pairs.len() < 1 << 8 {
            false => new(),
            true => match pairs.entry(pair.map(u32::from_ne_bytes)) {
                Entry::Occupied(known) => Ok(Object::clone(known.get())),
                Entry::Vacant(place) => Ok(place.insert(new()?).clone()),
            },
        }
    };
    let (words, mut start) = (data.as_ref().as_chunks().0, 0);
    for end in ends.numbers() {
        let own = &words[std::mem::replace(&mut start, end as usize / 4)..start];
        let mut solution = match are_pairs {
            true => tuple(py, own.as_chunks().0.iter().map(&mut pair))?,
            false => tuple(py, own.iter().map(|word| number(py, word)))?,
        };
        if !is_plain {
            solution = untracked(kind.call1((solution,))?);
        }
        all.cast::<PyList>()?.append(solution)?;
    }
    Ok(all)
}

fn number<'py>(py: Python<'py>, word: &[u8; 4]) -> PyResult<Object<'py>> {
    // SAFETY: the call returns a new reference, or null with an exception set.
    unsafe {
        Bound::from_owned_ptr_or_err(py, ffi::PyLong_FromSize_t(u32::from_ne_bytes(*word) as usize))
    }
}

fn tuple<'py>(
    py: Python<'py>,
    items: impl ExactSizeIterator<Item = PyResult<Object<'py>>>,
) -> PyResult<Object<'py>> {
    // SAFETY: as above. A tuple that is dropped may have empty places.
    let tuple =
        untracked(unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyTuple_New(items.len() as _))? });
    for (place, item) in (0..).zip(items) {
        if place % (1 << 16) == (1 << 16) - 1 {
            py.check_signals()?;
        }
        // SAFETY: nothing else has the tuple yet, it has this place, and it takes over the reference.
        unsafe { ffi::PyTuple_SetItem(tuple.as_ptr(), place, item?.into_ptr()) };
    }
    Ok(tuple)
}

/// Takes a tuple that can be in no cycle from the garbage collector, which would take longer over a list of them
/// than the search does.
fn untracked(tuple: Object<'_>) -> Object<'_> {
    if tuple.is_instance_of::<PyTuple>() {
        // SAFETY: every tuple has the collector's header, and it need not be tracked now.
        unsafe { ffi::PyObject_GC_UnTrack(tuple.as_ptr().cast()) };
    }
    tuple
}
