//! An answer as named values, which any format can write.

use std::borrow::Cow;

use serde_json::Value;

/// Named values in a fixed order. All records of one command have the same names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record(pub Vec<(&'static str, Option<Value>)>);

impl Record {
    /// These fields, without values.
    pub fn blank(names: &[&'static str]) -> Self {
        Self(names.iter().map(|&name| (name, None)).collect())
    }

    /// Adds a field.
    pub fn with(self, name: &'static str, value: impl Into<Value>) -> Self {
        self.with_optional(name, Some(value))
    }

    /// Adds a field that JSON leaves out, and CSV leaves empty, if it has no value.
    pub fn with_optional(mut self, name: &'static str, value: Option<impl Into<Value>>) -> Self {
        self.0.push((name, value.map(Into::into)));
        self
    }

    /// Adds the fields of another record.
    pub fn followed_by(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// The same, but a field that this record has already keeps its place.
    pub fn filled_from(mut self, other: Self) -> Self {
        for (name, value) in other.0 {
            match self.0.iter_mut().find(|field| field.0 == name) {
                Some(field) => field.1 = value,
                None => self.0.push((name, value)),
            }
        }
        self
    }

    /// The names and plain text of the fields that have a value.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, String)> {
        self.0.iter().filter_map(|(name, value)| Some((*name, plain(value.as_ref()?).into())))
    }
}

/// A value as plain text, with spaces between the items of a list.
pub(crate) fn plain(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" ").into(),
        other => other.to_string().into(),
    }
}
