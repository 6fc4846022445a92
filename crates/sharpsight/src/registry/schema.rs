//! The list of tools for MCP. Schemas are flat, with one type a field: clients reject anything
//! richer.

use serde_json::{Map, Value, json};

use super::{Argument, Effects, Kind, Registry, Tool, Writes, shared};
use crate::peers::{Alias, Answer, Meaning, Parameter};

/// Room for what the protocol puts around the list.
const ENVELOPE_BYTES: usize = 100;

/// The entries of `tools/list`. They name as many of the shared arguments as the list's limit has
/// room for; the server's instructions describe them all.
pub fn list(registry: &Registry, structured: bool) -> Vec<Value> {
    let fits = |left_out: &&[&str]| {
        Value::from(entries(registry, left_out, false)).to_string().len() + ENVELOPE_BYTES
            <= registry.max_list_bytes()
    };
    let mut choices = (0..shared::DISPENSABLE.len()).map(|count| &shared::DISPENSABLE[..count]);
    entries(registry, choices.find(fits).unwrap_or(shared::DISPENSABLE), structured)
}

fn entries(registry: &Registry, left_out: &[&str], structured: bool) -> Vec<Value> {
    let read_only = registry.is_read_only();
    let is_usable = |argument: &Argument| !(read_only && argument.writes == Writes::IfGiven);
    let theirs = registry.listed_aliases().into_iter().map(|(tool, rows)| {
        let description = rows[0].description.unwrap_or(tool.description);
        let mut arguments: Vec<_> = rows.iter().flat_map(|row| arguments_of(row)).collect();
        arguments.retain(|(argument, _)| is_usable(argument));
        for (argument, _) in &mut arguments {
            argument.required &= rows.len() == 1;
        }
        let has_our_fields = matches!(rows[0].answer, Answer::Ours)
            && registry.preset().is_some_and(|it| !it.wraps());
        let fields = rows[0].fields.unwrap_or(if has_our_fields { tool.fields } else { &[] });
        let output = structured.then(|| output(fields));
        entry(rows[0].name, description, tool, read_only, input(&arguments), output)
    });
    let ours = registry.listed_tools().map(|tool| {
        let is_listed = |argument: &&Argument| {
            argument.is_listed
                && !(shared::manual(argument).is_some() && left_out.contains(&argument.name))
        };
        let listed = tool.all_arguments().filter(is_listed).filter(|argument| is_usable(argument));
        let arguments: Vec<_> = listed.map(|argument| (*argument, argument.default())).collect();
        entry(
            tool.name,
            tool.description,
            tool,
            read_only,
            input(&arguments),
            structured.then(|| output(tool.fields)),
        )
    });
    theirs.chain(ours).collect()
}

fn entry(
    name: &str,
    description: &str,
    tool: &Tool,
    read_only: bool,
    input: Value,
    output: Option<Value>,
) -> Value {
    let effects = if read_only { Effects::READS } else { tool.effects };
    let mut entry = json!({
        "name": name,
        "title": tool.title,
        "description": description,
        "inputSchema": input,
        "annotations": {
            "readOnlyHint": effects.read_only,
            "destructiveHint": effects.destructive,
            "idempotentHint": effects.idempotent,
            "openWorldHint": effects.open_world,
        },
    });
    if let Some(output) = output {
        entry["outputSchema"] = output;
    }
    entry
}

/// Another server's arguments, declared as ours are, each with its default.
fn arguments_of(alias: &'static Alias) -> impl Iterator<Item = (Argument, Option<Value>)> {
    alias.parameters().filter_map(move |parameter| {
        let name = parameter.name;
        let argument = match parameter.meaning {
            Meaning::Ours(ours) => {
                let own = alias.target()?.argument(ours)?;
                let stands_for_it =
                    |other: &&Parameter| matches!(other.meaning, Meaning::Ours(it) if it == ours);
                let required =
                    own.required && alias.parameters().filter(stands_for_it).count() == 1;
                Argument {
                    name,
                    required,
                    description: shared::manual(own).unwrap_or(own.description),
                    ..*own
                }
            }
            Meaning::Selects(part) => Argument::new(name, part.kind(), part.description()),
            Meaning::Converted(kind, _) | Meaning::Cosmetic(kind) => Argument::new(name, kind, ""),
        };
        let default = parameter.default.and_then(|text| argument.coerce(&text.into()).ok());
        Some((argument, default.or_else(|| argument.default())))
    })
}

fn input(arguments: &[(Argument, Option<Value>)]) -> Value {
    let with_default = |(argument, default): &(Argument, Option<Value>)| {
        let mut property = property(argument);
        if let Some(default) = default {
            property["default"] = default.clone();
        }
        (argument.name.into(), property)
    };
    let properties: Map<_, _> = arguments.iter().map(with_default).collect();
    let required: Vec<_> = arguments
        .iter()
        .filter(|(it, _)| it.required && it.alternative.is_none())
        .map(|(it, _)| it.name)
        .collect();
    let mut schema = json!({"type": "object", "properties": properties});
    if !required.is_empty() {
        schema["required"] = json!(required);
    }
    schema
}

fn property(argument: &Argument) -> Value {
    let mut property = match argument.kind {
        Kind::Text | Kind::Content | Kind::Place => json!({"type": "string"}),
        Kind::Places => json!({"type": "array", "items": {"type": "string"}}),
        Kind::Switch { .. } => json!({"type": "boolean"}),
        Kind::Integer { max: u64::MAX, .. } => json!({"type": "integer"}),
        Kind::Integer { min, max, .. } => {
            json!({"type": "integer", "minimum": min, "maximum": max})
        }
        Kind::OneOf(choices) => json!({"type": "string", "enum": choices}),
        Kind::SomeOf(choices) => {
            json!({"type": "array", "items": {"type": "string", "enum": choices}})
        }
        Kind::Objects(fields) => {
            let bare = |field: &Argument| {
                (field.name.into(), property(&Argument { description: "", ..*field }))
            };
            let properties: Map<_, _> =
                fields.iter().filter(|field| field.is_listed).map(bare).collect();
            json!({"type": "array", "items": {"type": "object", "properties": properties}})
        }
    };
    if !argument.description.is_empty() {
        property["description"] = json!(argument.description);
    }
    property
}

/// No field is required, so that a summary and an error also conform. `next` is an object or null,
/// which a flat schema cannot say, so it is left open, as are the items of a list.
fn output(fields: &[(&str, &str)]) -> Value {
    // A field with no type named may be null.
    let schema = |ty: &str| if ty.is_empty() { json!({}) } else { json!({"type": ty}) };
    let properties: Map<_, _> =
        fields.iter().map(|&(name, ty)| (name.into(), schema(ty))).collect();
    json!({"type": "object", "properties": properties})
}
