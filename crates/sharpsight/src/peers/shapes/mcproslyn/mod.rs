//! mcpRoslyn's answers.

pub mod results;

use serde_json::{Value, json};

use crate::answer::Format;
use crate::peers::Shaping;

/// Our code, and theirs. Any other is ours in capitals.
const CODES: &[(&str, &str)] = &[
    ("file_not_found", "FILE_NOT_IN_WORKSPACE"),
    ("invalid_symbol", "SYMBOL_NOT_FOUND"),
    ("ambiguous_symbol", "AMBIGUOUS_SYMBOL_ID"),
];

pub fn envelope(shaping: &Shaping, result: Value) -> Value {
    let mut answer = json!({"summary": shaping.summary});
    if let Some(gaps) = result.get("notLoaded") {
        answer["warnings"] = gaps.clone();
    }
    if Format::named(shaping.call.arguments.text("format")) != Format::Summary {
        answer["result"] = result;
    }
    answer
}

pub fn failure(mut error: Value) -> Value {
    let ours = error["code"].as_str().unwrap_or_default();
    let theirs =
        CODES.iter().find(|(code, _)| *code == ours).map(|(_, theirs)| (*theirs).to_owned());
    let no_solution = super::is_load_failure(ours).then(|| "WORKSPACE_NOT_LOADED".to_owned());
    error["code"] = theirs.or(no_solution).unwrap_or_else(|| ours.to_uppercase()).into();
    json!({"error": error})
}
