//! Builds the JSON objects of answers, which leave out the fields that say nothing.

use serde_json::{Map, Value, json};
use sharpsight_navigation::{Entity, Location};

/// The object without its null, false and empty fields.
pub fn sparse(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| {
            !(value.is_null() || value == false || value.as_array().is_some_and(Vec::is_empty))
        });
    }
    object
}

/// A sparse object with the fields of `first`, followed by those of `second`.
pub fn joined(first: Value, second: Value) -> Value {
    let mut all = Map::new();
    for object in [first, second] {
        if let Value::Object(fields) = object {
            all.extend(fields);
        }
    }
    sparse(Value::Object(all))
}

/// A sparse object with the fields of a place, if there is one, followed by `fields`.
pub fn placed<'s>(location: impl Into<Option<Location<'s>>>, fields: Value) -> Value {
    let Some(at) = location.into() else { return sparse(fields) };
    let place = json!({
        "file": at.file,
        "line": at.line,
        "column": at.column,
        "test": at.in_test,
        "generated": at.is_generated,
    });
    joined(place, fields)
}

/// A symbol's names, and where it is declared.
pub fn symbol_json(entity: Entity) -> Value {
    let location = entity.location();
    let names = json!({"id": entity.id(), "name": entity.listed_name(), "kind": entity.kind()});
    let home = json!({"project": location.map(|at| at.project), "assembly": entity.assembly(), "lambda": entity.lambda.is_some()});
    joined(names, placed(location, home))
}
