//! Puts an [`Addition`] into a JSON file. All else in it stays, comments and layout too.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use super::NAME;
use super::additions::{Addition, Mode};
use super::launch::is_plain_subcommand;
use crate::hook_formats::CLIENTS;

pub fn parse_json(text: &str) -> Result<CstRootNode, String> {
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    CstRootNode::parse(text, &options).map_err(|error| format!("it is not valid JSON: {error}"))
}

pub fn merge(text: &str, addition: &Addition) -> Result<String, String> {
    let Addition { keys, value, mode, .. } = addition;
    let root = parse_json(text)?;
    let mut object = root.object_value_or_create().ok_or("it holds no JSON object")?;
    let Some((&key, outer)) = keys.split_last() else { return Ok(text.to_owned()) };
    for &key in outer {
        // OpenCode's `"lsp": true` turns on its own servers, as any object does.
        if let Some(switch) =
            object.get(key).filter(|it| it.value().is_some_and(|it| is_same(&it, &true.into())))
        {
            switch.set_value(CstInputValue::Object(Vec::new()));
        }
        object =
            object.object_value_or_create(key).ok_or(format!("its `{key}` is not an object"))?;
    }
    match (mode, object.get(key)) {
        (Mode::Hook, _) => {
            let list =
                object.array_value_or_create(key).ok_or(format!("its `{key}` is not a list"))?;
            let wanted = value["hooks"].get(0).unwrap_or(value);
            match list.elements().iter().flat_map(hooks_in).find(mentions_our_hook) {
                Some(hook) if is_as_setup_wrote(&hook, wanted) => update(&hook, wanted),
                Some(_) => {}
                None => drop(list.append(input(value))),
            }
        }
        (_, None) => drop(object.append(key, input(value))),
        (Mode::Set, Some(field)) => match field.object_value() {
            Some(entry) => update(&entry, value),
            None => field.set_value(input(value)),
        },
        _ => {}
    }
    Ok(root.to_string())
}

fn is_same(node: &CstNode, value: &Value) -> bool {
    node.to_serde_value().as_ref() == Some(value)
}

/// Sets what says how our program is run, and adds the fields that are missing. The user's own stay.
fn update(entry: &CstObject, wanted: &Value) {
    for (key, value) in wanted.as_object().into_iter().flatten() {
        let is_ours = ["command", "args", "input"].contains(&key.as_str());
        match entry.get(key) {
            None => drop(entry.append(key, input(value))),
            Some(field) if is_ours && !field.value().is_some_and(|it| is_same(&it, value)) => {
                field.set_value(input(value));
            }
            Some(_) => {}
        }
    }
}

/// An entry of a list of hooks is a hook, or a group of them.
fn hooks_in(entry: &CstNode) -> Vec<CstObject> {
    let Some(entry) = entry.as_object() else { return Vec::new() };
    match entry.array_value("hooks") {
        Some(group) => group.elements().iter().filter_map(CstNode::as_object).collect(),
        None => vec![entry],
    }
}

fn mentions_our_hook(hook: &CstObject) -> bool {
    let hook = hook.to_serde_value().unwrap_or_default();
    let command = hook["command"].as_str().unwrap_or_default();
    command.contains(NAME)
        && CLIENTS.iter().any(|client| command.contains(&format!(" hook {client}")))
        || hook["server"] == NAME && hook["tool"] == "hook"
}

/// Whether a hook is of the wanted sort, and has no command that its user has added to.
fn is_as_setup_wrote(hook: &CstObject, wanted: &Value) -> bool {
    let hook = hook.to_serde_value().unwrap_or_default();
    match (hook["command"].as_str(), wanted.get("command")) {
        (Some(command), Some(_)) => {
            shlex::split(command).is_some_and(|words| is_plain_subcommand(&words))
        }
        (own, other) => own.is_none() && other.is_none(),
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(value) => CstInputValue::Number(value.to_string()),
        Value::String(value) => CstInputValue::String(value.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(key, value)| (key.clone(), input(value))).collect(),
        ),
    }
}
