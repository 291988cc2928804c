//! One JSON object a line.

use serde_json::Value;

use super::Encoder;
use crate::record::Record;

pub struct Json;

impl Encoder for Json {
    fn words(&self) -> (&'static str, &'static str) {
        ("json", "One JSON object a line")
    }

    fn line(&self, record: &Record) -> String {
        let present = record.0.iter().filter_map(|(name, value)| Some((*name, value.clone()?)));
        Value::from_iter(present).to_string() + "\n"
    }

    fn has_lists(&self) -> bool {
        true
    }

    fn around(&self, record: &Record, field: &str) -> [String; 2] {
        let line = self.line(record);
        [format!("{},{}:[", &line[..line.len() - 2], Value::from(field)), "]}\n".into()]
    }
}
