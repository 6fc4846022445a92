//! JSON as the snapshot format has it: two-space indent, a final newline, and nothing but plain
//! ASCII.

use std::fmt::Write;

use serde::{Serialize, Serializer};

pub fn to_json(value: &impl Serialize) -> String {
    let text = serde_json::to_string_pretty(value).expect("the formats have only string keys");
    let mut escaped = String::with_capacity(text.len() + 1024);
    let mut copied = 0;
    for (at, special) in text.match_indices(|c: char| !c.is_ascii() || c == '<' || c == '>') {
        escaped += &text[copied..at];
        for unit in special.encode_utf16() {
            _ = write!(escaped, "\\u{unit:04X}");
        }
        copied = at + special.len();
    }
    escaped + &text[copied..] + "\n"
}

/// A whole number has no `.0`.
pub(crate) fn number<S: Serializer>(value: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) if value.fract() == 0.0 && value.abs() < 1e15 => {
            serializer.serialize_i64(*value as i64)
        }
        value => value.serialize(serializer),
    }
}
