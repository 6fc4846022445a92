//! A tool's listing for MCP. Schemas are flat, with one type a field: clients reject anything richer.

use serde_json::{Map, Value, json};

use super::{Argument, Kind, Tool};

/// The tool's entry in `tools/list`.
pub fn listing(tool: &Tool, structured: bool) -> Value {
    let mut listing = json!({
        "name": tool.name,
        "title": tool.title,
        "description": tool.description,
        "inputSchema": input(tool),
        "annotations": {
            "readOnlyHint": tool.effects.read_only,
            "destructiveHint": tool.effects.destructive,
            "idempotentHint": tool.effects.idempotent,
            "openWorldHint": tool.effects.open_world,
        },
    });
    if structured {
        listing["outputSchema"] = output(tool);
    }
    listing
}

fn input(tool: &Tool) -> Value {
    let properties: Map<_, _> =
        tool.all_arguments().map(|argument| (argument.name.into(), property(argument))).collect();
    let required: Vec<_> =
        tool.all_arguments().filter(|argument| argument.required).map(|argument| argument.name).collect();
    let mut schema = json!({"type": "object", "properties": properties});
    if !required.is_empty() {
        schema["required"] = json!(required);
    }
    schema
}

fn property(argument: &Argument) -> Value {
    let mut property = match argument.kind {
        Kind::Text | Kind::Place => json!({"type": "string"}),
        Kind::Places => json!({"type": "array", "items": {"type": "string"}}),
        Kind::Switch { .. } => json!({"type": "boolean"}),
        Kind::Integer { max: u64::MAX, .. } => json!({"type": "integer"}),
        Kind::Integer { min, max, .. } => json!({"type": "integer", "minimum": min, "maximum": max}),
        Kind::OneOf(choices) => json!({"type": "string", "enum": choices}),
        Kind::SomeOf(choices) => json!({"type": "array", "items": {"type": "string", "enum": choices}}),
        Kind::Objects(fields) => {
            let bare = |field: &Argument| (field.name.into(), property(&Argument { description: "", ..*field }));
            let properties: Map<_, _> = fields.iter().map(bare).collect();
            json!({"type": "array", "items": {"type": "object", "properties": properties}})
        }
    };
    if let Some(default) = argument.default() {
        property["default"] = default;
    }
    if !argument.description.is_empty() {
        property["description"] = json!(argument.description);
    }
    property
}

/// No field is required, so that a summary and an error also conform. `next` is an object or null, which a flat
/// schema cannot say, so it is left open.
fn output(tool: &Tool) -> Value {
    let property = |json_type: &str| match json_type {
        "array" => json!({"type": "array", "items": {"type": "object"}}),
        _ => json!({"type": json_type}),
    };
    let properties: Map<_, _> =
        tool.fields.iter().map(|&(name, json_type)| (name.into(), property(json_type))).collect();
    json!({"type": "object", "properties": properties})
}
