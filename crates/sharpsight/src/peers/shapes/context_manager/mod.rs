//! ContextManager's answers.

use serde_json::{Map, Value};

/// Our code, and theirs.
const CODES: &[(&str, &str)] = &[
    ("file_unreadable", "read_failed"),
    ("symbol_not_found", "node_not_found"),
    ("invalid_symbol", "node_not_found"),
    ("invalid_pattern", "invalid_query"),
    ("cancelled", "scan_cancelled"),
];

pub fn failure(mut error: Value, written: &Map<String, Value>) -> Value {
    let ours = error["code"].as_str().unwrap_or_default();
    let theirs = CODES.iter().find(|(code, _)| *code == ours).map(|&(_, theirs)| theirs);
    if let Some(code) = theirs.or(super::is_load_failure(ours).then_some("invalid_solution_path")) {
        error["code"] = code.into();
    }
    error["filePath"] = ["filePath", "solutionPath"].iter().find_map(|name| written.get(*name)).cloned().into();
    error
}
