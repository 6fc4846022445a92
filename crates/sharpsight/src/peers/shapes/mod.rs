//! Answers and errors with the fields that each server's manual documents. Ours stay beside them
//! where they say more.

pub mod context_manager;
pub mod dotsight;
pub mod mcproslyn;
pub mod roslyn_mcp;

use serde_json::Value;
use sharpsight_navigation::{Entity, select};

use super::Shaping;

/// Gives fields new names, in place.
fn rename(mut object: Value, names: &[(&str, &str)]) -> Value {
    if let Value::Object(fields) = &mut object {
        let new_name = |old: String| {
            names.iter().find(|(from, _)| *from == old).map_or(old, |(_, to)| (*to).to_owned())
        };
        *fields = std::mem::take(fields)
            .into_iter()
            .map(|(name, value)| (new_name(name), value))
            .collect();
    }
    object
}

/// Adds the fields of `more`, empty ones too.
fn with(mut object: Value, more: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    object
}

fn take(object: &mut Value, field: &str) -> Value {
    object.as_object_mut().and_then(|fields| fields.shift_remove(field)).unwrap_or_default()
}

/// Removes a list from a page.
fn rows(page: &mut Value, field: &str) -> Vec<Value> {
    if let Value::Array(rows) = take(page, field) { rows } else { Vec::new() }
}

fn is_cut(page: &Value) -> bool {
    !page["next"].is_null()
}

/// The symbol that a row is about.
fn entity_of<'s>(shaping: &Shaping<'s>, row: &Value) -> Option<Entity<'s>> {
    let place = || Some(format!("{}:{}:{}", row["file"].as_str()?, row["line"], row["column"]));
    let written = row["id"].as_str().map(str::to_owned).into_iter().chain(place());
    written.into_iter().find_map(|it| {
        select(shaping.snapshot?, &it, row["project"].as_str(), shaping.call.control).ok()
    })
}

/// Whether one of our codes says that no solution could be loaded.
fn is_load_failure(code: &str) -> bool {
    code.contains("solution")
}
