//! What the numbers of an answer mean, and the fields that stand around them.

use serde_json::Value;

use super::{Plan, Shards, Tally};
use crate::BigUint;
use crate::record::{Record, plain};

/// A value in one of a [job's records](super::Job::records).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// A switch, such as `closed`.
    Flag(bool),
    /// A count or a size.
    Number(BigUint),
    /// A name, or a puzzle as text.
    Text(String),
    /// A square as its row and column, or the terms of a shard's sum.
    List(Vec<Field>),
}

impl Field {
    fn of(value: &Value) -> Self {
        match (value, value.as_u64()) {
            (_, Some(number)) => Self::Number(number.into()),
            (&Value::Bool(flag), _) => Self::Flag(flag),
            (Value::Array(items), _) => Self::List(items.iter().map(Self::of).collect()),
            _ => Self::Text(plain(value).into()),
        }
    }

    /// A record holds counts as text, since JSON's numbers are too short.
    fn of_counts(value: &Value) -> Option<Self> {
        let counts: Vec<BigUint> = Tally::from_text(value.as_str()?)?;
        let mut terms = Vec::from_iter(counts.into_iter().map(Self::Number));
        if terms.len() == 1 { terms.pop() } else { Some(Self::List(terms)) }
    }
}

/// What is printed around an answer.
#[derive(Clone)]
pub(crate) struct About {
    /// Names the count beside its progress and statistics, such as "queens 18".
    pub label: String,
    /// The fields before the answer: `puzzle`, then the problem's parameters.
    pub parameters: Record,
    /// The fields after it: how it is counted.
    pub settings: Record,
    pub shape: Shape,
}

/// What the numbers of an answer are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// One count.
    Count,
    /// A number of this name, and then the count.
    Pair(&'static str),
    /// A count for each square of a board of this width. The field that names a square comes first.
    Table(&'static str, usize),
    /// The sum of the pieces of another program's problem, which may not be its answer.
    Sum,
}

impl About {
    pub fn new(label: String, parameters: Record, settings: Record) -> Self {
        Self { label, parameters, settings, shape: Shape::Count }
    }

    /// The fields before the count, where there is no answer.
    pub fn blank(&self) -> Record {
        let Shape::Pair(name) = self.shape else { return self.parameters.clone() };
        self.parameters.clone().followed_by(Record::blank(&[name]))
    }

    /// The same around the sum of some shards, which may leave out some of their pieces.
    pub fn of_shards(mut self, shards: &Shards, plan: &Plan, left_out: Option<u64>) -> Self {
        // Only the problem's last step makes a table of the sums.
        if (shards.count() > 1 || left_out.is_some()) && matches!(self.shape, Shape::Table(..)) {
            self.shape = Shape::Count;
        }
        self.settings = (self.settings)
            .with("shard", shards.to_string())
            .with("plan", plan.to_string())
            .with("partial", true)
            .with_optional("empty", (shards.of(plan.pieces).len == 0).then_some(true));
        if let Some(pieces) = left_out {
            self.settings = self.settings.with("pieces_excepted", pieces.to_string());
        }
        self
    }

    /// The parameters and the numbers of an answer: one record, or for a table one for each square.
    pub fn records(&self, counts: &[BigUint]) -> Vec<Record> {
        let with = |name, value: Value| self.parameters.clone().with(name, value);
        match (self.shape, counts) {
            (Shape::Pair(name), [first, count]) => {
                vec![with(name, first.to_text().into()).with("count", count.to_text())]
            }
            (Shape::Table(name, width), _) => {
                let start = |square: usize| with(name, [square / width, square % width].into());
                (0..)
                    .zip(counts)
                    .map(|(at, count)| start(at).with("count", count.to_text()))
                    .collect()
            }
            (Shape::Sum, _) => vec![with("sum", counts.to_vec().to_text().into())],
            _ => vec![with("count", counts.to_vec().to_text().into())],
        }
    }

    /// The fields of one of those records that have a value, and then the settings.
    pub(super) fn fields(&self, record: Record) -> Vec<(&'static str, Field)> {
        let field = |(name, value): (_, Option<Value>)| {
            let value = value?;
            let is_count = name == "count" || self.shape == Shape::Pair(name);
            let counts = is_count.then(|| Field::of_counts(&value)).flatten();
            Some((name, counts.unwrap_or_else(|| Field::of(&value))))
        };
        record.followed_by(self.settings.clone()).0.into_iter().filter_map(field).collect()
    }
}
