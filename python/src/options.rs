//! Keywords and their values, and the exceptions for those that are wrong.

use std::path::PathBuf;
use std::time::Duration;

use everyway::binding::{self, Form, Layout, Methods, Spot};
use everyway::engine::Shards;
use everyway::graph::Piece;
use everyway::sudoku::sized::Boxes;
use everyway::{Error, Isa, Symmetry, cover, knight, queens, sudoku};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString};

/// The exception of this kind, which is one of [`Error::kind`] or `no_total`.
pub fn failure(kind: &str, message: &str) -> PyErr {
    Python::attach(|py| {
        let make = || py.import("everyway.errors")?.call_method1("_of_kind", (kind, message));
        make().map_or_else(|error| error, PyErr::from_value)
    })
}

pub fn raise(error: Error) -> PyErr {
    failure(error.kind(), &error.to_string())
}

/// The keywords of a call that are not yet taken. One whose value is `None` is as if left out.
#[derive(Clone, FromPyObject)]
pub struct Options<'py>(Bound<'py, PyDict>);

impl<'py> Options<'py> {
    pub fn take(&mut self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        let value = if self.0.is_empty() { None } else { self.0.get_item(name)? };
        value.iter().try_for_each(|_| self.0.del_item(name))?;
        Ok(value.filter(|value| !value.is_none()))
    }

    /// Whether it is given, and not as `False`.
    pub fn has(&self, name: &str) -> PyResult<bool> {
        let is_false = |value: &Bound<PyAny>| matches!(value.extract(), Ok(false));
        Ok(self.0.get_item(name)?.is_some_and(|value| !value.is_none() && !is_false(&value)))
    }

    /// Fails if both are given.
    pub fn require_apart(&self, [one, other]: [&str; 2]) -> PyResult<()> {
        if self.has(one)? && self.has(other)? {
            return Err(failure("bad_input", &format!("{one} excludes {other}; leave one out")));
        }
        Ok(())
    }

    pub fn get<T: Value>(&mut self, name: &str) -> PyResult<Option<T>> {
        self.take(name)?.map(|value| argument(name, &value)).transpose()
    }

    pub fn or_default<T: Value + Default>(&mut self, name: &str) -> PyResult<T> {
        self.get(name).map(Option::unwrap_or_default)
    }

    /// Fails if any keyword is left.
    pub fn finish(self) -> PyResult<()> {
        self.0.iter().next().map_or(Ok(()), |(name, _)| {
            Err(PyTypeError::new_err(format!(
                "unexpected keyword argument '{name}'; help() on the function names those that it takes"
            )))
        })
    }
}

/// Reads the argument of this name.
pub fn argument<T: Value>(name: &str, value: &Bound<PyAny>) -> PyResult<T> {
    T::read(value).map_err(|cause| {
        let shown = || value.py().import("reprlib")?.call_method1("repr", (value,));
        let shown = shown().map_or_else(|_| "this".into(), |shown| shown.to_string());
        failure("bad_input", &format!("{name} cannot be {shown}: {cause}"))
    })
}

type Read<T> = Result<T, String>;

pub trait Value: Sized {
    fn read(value: &Bound<PyAny>) -> Read<Self>;
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl Value for $type {
            fn read(value: &Bound<PyAny>) -> Read<Self> {
                let number = value.extract().ok().filter(|_| !value.is_instance_of::<PyBool>());
                number.ok_or_else(|| format!("expected a whole number, 0 or more and below 2^{}", Self::BITS))
            }
        }
    )*};
}
whole_numbers!(u32, u64);

impl Value for bool {
    fn read(value: &Bound<PyAny>) -> Read<Self> {
        match (value.extract(), u32::read(value)) {
            (Ok(flag), _) => Ok(flag),
            (_, Ok(number @ (0 | 1))) => Ok(number == 1),
            _ => Err("expected True or False".into()),
        }
    }
}

impl Value for String {
    fn read(value: &Bound<PyAny>) -> Read<Self> {
        value.extract().map_err(|_| "expected a string".into())
    }
}

impl Value for PathBuf {
    fn read(value: &Bound<PyAny>) -> Read<Self> {
        let path = value.extract::<Self>().ok().filter(|path| !path.as_os_str().is_empty());
        path.ok_or_else(|| "expected a path".into())
    }
}

/// One value, or an iterable of them.
impl<T: Value> Value for Vec<T> {
    fn read(value: &Bound<PyAny>) -> Read<Self> {
        let (one, items) = match (T::read(value), value.try_iter()) {
            (Err(cause), Ok(items)) if !value.is_instance_of::<PyString>() => (cause, items),
            (one, _) => return one.map(|one| vec![one]),
        };
        let mut all = Vec::new();
        for (place, item) in items.enumerate() {
            let item = item.map_err(|error| error.to_string())?;
            all.try_reserve(1).map_err(|_| "it does not fit in memory")?;
            all.push(T::read(&item).map_err(|_| format!("{one}, but not entry {place}"))?);
        }
        Ok(all)
    }
}

/// Two whole numbers in a sequence.
fn pair<T: Value>(value: &Bound<PyAny>) -> Option<(T, T)> {
    let number = |place: usize| T::read(&value.get_item(place).ok()?).ok();
    (value.len().ok()? == 2).then(|| number(0).zip(number(1)))?
}

/// A string as it is, or a pair with `joint` between its numbers.
fn joined(value: &Bound<PyAny>, joint: char) -> String {
    let of_pair = || pair::<u64>(value).map(|(first, second)| format!("{first}{joint}{second}"));
    String::read(value).ok().or_else(of_pair).unwrap_or_default()
}

impl Value for Spot {
    fn read(value: &Bound<PyAny>) -> Read<Self> {
        let expected = "expected squares such as (0, 2), a row and a column from 0, or \"b1\"";
        Self::parse(&joined(value, ',')).ok_or_else(|| expected.into())
    }
}

impl Value for Piece {
    fn read(value: &Bound<PyAny>) -> Read<Self> {
        joined(value, ',')
            .parse()
            .map_err(|_| "expected a name such as \"king\", or a leap such as (1, 2)".into())
    }
}

impl Value for Shards {
    fn read(value: &Bound<PyAny>) -> Read<Self> {
        joined(value, '/').parse().map_err(|error: Error| error.to_string())
    }
}

impl Value for Boxes {
    fn read(value: &Bound<PyAny>) -> Read<Self> {
        joined(value, 'x').parse().map_err(|error: Error| error.to_string())
    }
}

/// Seconds, a `timedelta`, or the command's words.
impl Value for Duration {
    fn read(value: &Bound<PyAny>) -> Read<Self> {
        let seconds = value.call_method0("total_seconds").unwrap_or_else(|_| value.clone());
        let text = seconds.extract::<f64>().map(|seconds| seconds.to_string());
        binding::duration(&text.or_else(|_| String::read(value)).unwrap_or_default())
    }
}

/// Bytes, or the command's words.
pub struct Size(pub u64);

impl Value for Size {
    fn read(value: &Bound<PyAny>) -> Read<Self> {
        let text = value.extract::<f64>().map(|bytes| bytes.floor().to_string());
        binding::size(&text.or_else(|_| String::read(value)).unwrap_or_default()).map(Self)
    }
}

fn one_of<T>(value: &Bound<PyAny>, find: impl Fn(&str) -> Option<T>, names: Vec<&str>) -> Read<T> {
    let found = String::read(value).ok().and_then(|name| find(&name));
    found.ok_or_else(|| format!("expected one of \"{}\"", names.join("\", \"")))
}

/// `None` stands for `auto`.
pub struct AskedIsa(pub Option<Isa>);

impl Value for AskedIsa {
    fn read(value: &Bound<PyAny>) -> Read<Self> {
        let find = |name: &str| match name {
            "auto" => Some(None),
            _ => Isa::ALL.into_iter().find(|isa| isa.name() == name).map(Some),
        };
        let isa = one_of(value, find, [&["auto"][..], &Isa::ALL.map(Isa::name)].concat())?;
        isa.map(Isa::require).transpose().map(Self).map_err(|error| error.to_string())
    }
}

impl Options<'_> {
    /// The instruction set, if one is asked for. The CPU has it.
    pub fn isa(&mut self) -> PyResult<Option<Isa>> {
        Ok(self.get("isa")?.and_then(|AskedIsa(isa)| isa))
    }
}

macro_rules! named {
    ($($type:ty),*) => {$(
        impl Value for $type {
            fn read(value: &Bound<PyAny>) -> Read<Self> {
                one_of(value, Self::named, Self::TABLE.iter().map(|row| row.names[0]).collect())
            }
        }
    )*};
}
named!(Symmetry, queens::Method, knight::Method, sudoku::Method, cover::Method);
named!(cover::Format, binding::GraphFormat, Form, Layout);
