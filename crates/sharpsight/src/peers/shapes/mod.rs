//! Answers and errors with the fields that each server's manual documents.

pub mod context_manager;
pub mod dotsight;
pub mod mcproslyn;

use serde_json::Value;

/// Gives fields new names, in place.
fn rename(mut object: Value, names: &[(&str, &str)]) -> Value {
    if let Value::Object(fields) = &mut object {
        let new_name =
            |old: String| names.iter().find(|(from, _)| *from == old).map_or(old, |(_, to)| (*to).to_owned());
        *fields = std::mem::take(fields).into_iter().map(|(name, value)| (new_name(name), value)).collect();
    }
    object
}

/// Whether one of our codes says that no solution could be loaded.
fn is_load_failure(code: &str) -> bool {
    code.contains("solution")
}
