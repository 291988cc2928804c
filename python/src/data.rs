//! Values that may be large, on their way in and out.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use everyway::binding::Input;
use everyway::{BigUint, Result};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt, PyString};

use crate::options::failure;

/// A copy of some `bytes`, or of a string in UTF-8.
#[derive(Clone)]
pub struct Bytes(Arc<Vec<u8>>);

impl Bytes {
    /// The bytes of `array("I", numbers)`.
    pub fn of_numbers(numbers: impl IntoIterator<Item = u32>) -> Self {
        Vec::from_iter(numbers.into_iter().flat_map(u32::to_ne_bytes)).into()
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.0.as_chunks().0.iter().copied().map(u32::from_ne_bytes)
    }

    pub fn input(&self) -> Input {
        Input::new("the text", Cursor::new(self.clone())).longest_line(self.0.len())
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(bytes))
    }
}

impl From<String> for Bytes {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

impl FromPyObject<'_, '_> for Bytes {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let text = value.cast::<PyString>().ok();
        let bytes: &[u8] = match &text {
            Some(text) => text.to_str()?.as_bytes(),
            None => value.extract()?,
        };
        let mut copy = Vec::new();
        copy.try_reserve_exact(bytes.len()).map_err(|_| PyMemoryError::new_err(()))?;
        copy.extend_from_slice(bytes);
        Ok(copy.into())
    }
}

impl<'py> IntoPyObject<'py> for Bytes {
    type Target = PyBytes;
    type Output = Bound<'py, PyBytes>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        PyBytes::new_with(py, self.0.len(), |bytes| {
            bytes.copy_from_slice(&self.0);
            Ok(())
        })
    }
}

/// Text as a string or as the bytes of a file, a file by its `Path`, or an open one.
#[derive(Clone)]
pub enum Source {
    Text(Bytes),
    File(PathBuf),
}

impl Source {
    /// `None` for a value of any other type.
    pub fn of(value: &Bound<PyAny>) -> PyResult<Option<Self>> {
        Ok(match value {
            _ if value.is_instance_of::<PyInt>() => None,
            _ if value.is_instance_of::<PyString>() || value.is_instance_of::<PyBytes>() => {
                Some(Self::Text(value.extract()?))
            }
            _ if value.hasattr("read")? => Some(Self::Text(value.call_method0("read")?.extract()?)),
            _ => value.extract().ok().map(Self::File),
        })
    }

    pub fn open(&self) -> Result<Input> {
        match self {
            Self::Text(text) => Ok(text.input()),
            Self::File(path) => Input::open(Some(path)),
        }
    }

    /// Whether it is at hand, and short.
    pub fn is_small(&self) -> bool {
        matches!(self, Self::Text(text) if text.0.len() < 1 << 12)
    }
}

impl FromPyObject<'_, '_> for Source {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Self::of(&value)?.ok_or_else(|| {
            let kind = value.get_type();
            failure("bad_input", &format!("cannot read {kind}; give text, a Path or an open file"))
        })
    }
}

/// A count of any size. It does not pass through decimal text, of which Python reads only 4,300 digits.
pub struct Count(pub BigUint);

impl<'py> IntoPyObject<'py> for Count {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        if let Ok(small) = u64::try_from(&self.0) {
            return Ok(small.into_pyobject(py)?.into_any());
        }
        let bytes = Bytes::from(self.0.to_bytes_le());
        py.get_type::<PyInt>().call_method1("from_bytes", (bytes, "little"))
    }
}
