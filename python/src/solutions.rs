//! Solutions one after another, and their pictures.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use everyway::Result;
use everyway::engine::{Context, Runner, Sampler};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple, PyType};

use crate::call::{Call, Errand, Running};
use crate::data::Bytes;
use crate::options::Options;

/// Chunks that are at hand are decoded together, up to so many bytes.
const DECODED_BYTES: usize = 1 << 15;

/// Some encoded solutions, and the byte at which each ends.
#[derive(Default)]
pub struct Chunk {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Chunk {
    pub fn of(solutions: impl IntoIterator<Item = Vec<u8>>) -> Self {
        let each =
            solutions.into_iter().map(|bytes| Self { ends: vec![bytes.len() as u32], bytes });
        each.reduce(Self::followed_by).unwrap_or_default()
    }

    fn followed_by(mut self, other: Self) -> Self {
        self.ends.extend(other.ends.into_iter().map(|end| end + self.bytes.len() as u32));
        self.bytes.extend(other.bytes);
        self
    }
}

pub type Sender<'a> = &'a dyn Fn(Chunk) -> Result<()>;

/// The consumer of a library's stream, which sends what that has encoded.
pub fn forward(send: Sender) -> impl FnMut(&[u8], &[usize], &Context) -> Result<ControlFlow<()>> {
    |bytes, ends, _| {
        let ends = ends.iter().map(|&end| end as u32).collect();
        send(Chunk { bytes: bytes.to_vec(), ends }).map(ControlFlow::Continue)
    }
}

/// How many random solutions to draw, and from which seed. `_solutions.py` supplies a missing seed.
#[derive(Clone, Copy)]
pub struct Draws(u64, u64);

impl Draws {
    pub fn new(options: &mut Options) -> PyResult<Self> {
        Ok(Self(options.get("count")?.unwrap_or(1), options.or_default("seed")?))
    }

    /// Counts, and sends them.
    pub fn send<'a, T: 'a>(
        self,
        errand: &Errand,
        sampler: impl FnOnce(&Runner) -> Result<Sampler<'a, T>>,
        encode: &dyn Fn(&T, &mut Vec<u8>),
        send: Sender,
    ) -> Result<()> {
        let runner = &errand.runner.steady();
        sampler(runner)?.stream(self.0, self.1, runner, encode, &mut forward(send))
    }
}

/// Appends numbers as `array("I")` holds them.
pub fn encode(numbers: impl Iterator<Item = u32>, bytes: &mut Vec<u8>) {
    numbers.for_each(|number| bytes.extend_from_slice(&number.to_ne_bytes()));
}

type Draw = Box<dyn Fn(&Bytes) -> Result<Option<String>> + Send + Sync>;

/// Draws the encoded solutions of one problem, which it is told once that has been read.
#[pyclass(frozen, module = "everyway._native")]
#[derive(Clone, Default)]
pub struct Drawer(Arc<OnceLock<Draw>>);

impl Drawer {
    pub fn set(&self, draw: impl Fn(&Bytes) -> Result<Option<String>> + Send + Sync + 'static) {
        self.0.get_or_init(|| Box::new(draw));
    }
}

#[pymethods]
impl Drawer {
    /// The picture as SVG, unless the board is too large for one.
    fn draw(&self, py: Python<'_>, solution: Bytes, options: Options) -> PyResult<Option<Bytes>> {
        let own = self.clone();
        Call::new(options, "")?.run(py, move |_| {
            Ok(own.0.get().map_or(Ok(None), |draw| draw(&solution))?.map(Bytes::from))
        })
    }
}

/// An iterator of solutions, whose threads work a little ahead. Closing or dropping it stops them.
#[pyclass(module = "everyway")]
pub struct Solutions {
    /// The lock only makes it `Sync`.
    running: Option<Mutex<Running<Chunk>>>,
    process: u32,
    /// Makes an iterator of a chunk.
    decode: Py<PyAny>,
    /// A chunk that Python has not yet taken.
    pending: Option<(Bytes, Bytes)>,
    decoded: Option<Py<PyIterator>>,
}

impl Solutions {
    /// Returns once `read` has read the problem, so that bad input is raised at once. `decoder` is called with
    /// the problem's [`Drawer`], and gives what decodes a chunk.
    pub fn start<P>(
        call: Call,
        decoder: &Bound<PyAny>,
        read: impl FnOnce(&Errand, &Drawer) -> Result<P> + Send + 'static,
        list: impl FnOnce(P, &Errand, Sender) -> Result<()> + Send + 'static,
    ) -> PyResult<Self> {
        let (py, drawer) = (decoder.py(), Drawer::default());
        let decode = decoder.call1((drawer.clone(),))?.unbind();
        let running = call.start(py, move |errand, send| {
            let problem = read(errand, &drawer)?;
            send(Chunk::default())?;
            list(problem, errand, send)
        })?;
        let (running, process) = (Some(Mutex::new(running)), std::process::id());
        let mut solutions = Self { running, process, decode, pending: None, decoded: None };
        solutions.fetch(py).map(|_| solutions)
    }

    /// Decodes the next chunk, if there is one. Whatever interrupts it, no solution is lost.
    fn fetch(&mut self, py: Python<'_>) -> PyResult<bool> {
        let Some(running) = &mut self.running else { return Ok(false) };
        if self.process != std::process::id() {
            return Err(PyRuntimeError::new_err(
                "this iterator was made before a fork, and its threads stayed in the parent; make another",
            ));
        }
        let running = running.get_mut().unwrap_or_else(PoisonError::into_inner);
        running.attend(py)?;
        if self.pending.is_none()
            && let Some(mut chunk) = running.next(py)?
        {
            while let Some(more) =
                running.at_hand(|more| chunk.bytes.len() + more.bytes.len() < DECODED_BYTES)
            {
                chunk = chunk.followed_by(more);
            }
            self.pending = Some((chunk.bytes.into(), Bytes::of_numbers(chunk.ends)));
        }
        let Some(pending) = &self.pending else {
            let closed = running.close_bar(py, true);
            self.running = None;
            return closed.map(|()| false);
        };
        let decoded = self.decode.bind(py).call1(pending.clone())?;
        (self.decoded, self.pending) = (Some(decoded.try_iter()?.unbind()), None);
        Ok(true)
    }
}

#[pymethods]
impl Solutions {
    fn __iter__(own: PyRef<'_, Self>) -> PyRef<'_, Self> {
        own
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        loop {
            if let Some(solution) =
                self.decoded.as_ref().and_then(|own| own.bind(py).clone().next())
            {
                return solution.map(Some);
            } else if !self.fetch(py)? {
                return Ok(None);
            }
        }
    }

    /// Stops the threads, and ends the iterator.
    fn close(&mut self, py: Python<'_>) {
        self.decoded = None;
        match self.running.take() {
            Some(running) if self.process == std::process::id() => {
                running.into_inner().unwrap_or_else(PoisonError::into_inner).stop(py);
            }
            // A thread of the parent may have held the channel's lock.
            running => std::mem::forget(running),
        }
    }

    fn __enter__(own: PyRef<'_, Self>) -> PyRef<'_, Self> {
        own
    }

    #[pyo3(signature = (*_details))]
    fn __exit__(&mut self, py: Python<'_>, _details: &Bound<'_, PyTuple>) {
        self.close(py);
    }

    #[classmethod]
    #[pyo3(signature = (item, /))]
    fn __class_getitem__<'py>(
        class: &Bound<'py, PyType>,
        item: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        class.py().import("types")?.call_method1("GenericAlias", (class, item))
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        Python::try_attach(|py| {
            // It may be dropped while an exception is on its way.
            let raised = PyErr::take(py);
            self.close(py);
            raised.into_iter().for_each(|error| error.restore(py));
        });
    }
}
