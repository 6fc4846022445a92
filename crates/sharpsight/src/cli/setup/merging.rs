//! Puts an [`Addition`] into a JSON file. All else in it stays, comments and layout too.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstRootNode};
use serde_json::Value;

use super::NAME;
use super::additions::{Addition, Mode};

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
            let (same, outdated): (Vec<_>, Vec<_>) =
                list.elements().into_iter().filter(is_our_hook).partition(|it| is_same(it, value));
            outdated.into_iter().for_each(CstNode::remove);
            if same.is_empty() {
                list.append(input(value));
            }
        }
        (_, None) => drop(object.append(key, input(value))),
        (Mode::Set, Some(field)) if !field.value().is_some_and(|it| is_same(&it, value)) => {
            field.set_value(input(value));
        }
        _ => {}
    }
    Ok(root.to_string())
}

fn is_same(node: &CstNode, value: &Value) -> bool {
    node.to_serde_value().as_ref() == Some(value)
}

/// Whether an entry of a list of hooks runs our hook, and nothing of the user's.
fn is_our_hook(entry: &CstNode) -> bool {
    let runs_ours = |hook: &Value| {
        let command = hook["command"].as_str().unwrap_or_default();
        let words: Vec<_> = command.split_whitespace().rev().collect();
        let is_command = command.contains(NAME)
            && words.get(1) == Some(&"hook")
            && !command.contains(['&', ';', '|']);
        is_command || hook["server"] == NAME && hook["tool"] == "hook"
    };
    entry.to_serde_value().is_some_and(|entry| match entry["hooks"].as_array() {
        Some(hooks) => !hooks.is_empty() && hooks.iter().all(runs_ours),
        None => runs_ours(&entry),
    })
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
