//! The text around the solutions of one board, for puzzles whose solutions are long lists.

use serde_json::Value;

use super::format::Format;
use crate::record::Record;

/// Appends a run of the items of one solution.
pub type Body<T> = Box<dyn Fn(&[T], &mut Vec<u8>) + Sync>;

/// The text around a list of solutions.
#[derive(Default)]
pub struct Frame {
    pub opening: String,
    /// Before every solution but the first.
    pub separator: &'static str,
    pub closing: &'static str,
}

pub struct Layout<T> {
    pub frame: Frame,
    /// Before and after the items of one solution.
    pub around: [String; 2],
    pub body: Body<T>,
    /// Between two runs of its items, if the body can take them in runs.
    pub joint: Option<&'static str>,
    /// What stands after the opening if there is no solution.
    pub none: String,
}

impl<T> Layout<T> {
    /// A line for each solution, which is the field `field` after those of `record`.
    pub fn new(format: Format, record: Record, field: &'static str, body: Body<T>) -> Self {
        let (encoder, unsolved) = (format.encoder(), record.clone().with(field, Value::Null));
        Self {
            frame: Frame { opening: format.header(&unsolved), ..Frame::default() },
            around: encoder.map_or(["".into(), "\n".into()], |own| own.around(&record, field)),
            body,
            joint: None,
            none: encoder.map_or("none\n".into(), |encoder| encoder.line(&unsolved)),
        }
    }

    /// The same for a body that ends its own lines, with a blank line between solutions.
    pub fn drawn(self) -> Self {
        Self { frame: Frame { separator: "\n", ..self.frame }, around: Default::default(), ..self }
    }

    /// Appends the separator and a whole solution.
    pub fn solution(&self, items: &[T], text: &mut Vec<u8>) {
        text.extend_from_slice(self.frame.separator.as_bytes());
        text.extend_from_slice(self.around[0].as_bytes());
        (self.body)(items, text);
        text.extend_from_slice(self.around[1].as_bytes());
    }
}
