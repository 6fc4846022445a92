//! mcpRoslyn's answers: the envelope and the errors here, and the results in the modules.

pub mod navigation;
pub mod pages;
pub mod search;
pub mod solution;
pub mod subject;
mod symbols;
pub mod test_map;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sharpsight_navigation::Blindness;

use crate::answer::Format;
use crate::peers::Shaping;
use crate::server::Call;
use crate::tools::parts;

const MAX_WARNINGS: usize = 8;
const MAX_NAMED_SITES: usize = 5;

/// Our code, and theirs. Any other is ours in capitals.
const CODES: &[(&str, &str)] = &[
    ("file_not_found", "FILE_NOT_IN_WORKSPACE"),
    ("not_a_cs_file", "FILE_NOT_IN_WORKSPACE"),
    ("invalid_symbol", "SYMBOL_NOT_FOUND"),
    ("wrong_symbol_kind", "SYMBOL_NOT_FOUND"),
    ("ambiguous_symbol", "AMBIGUOUS_SYMBOL_ID"),
];

/// A whole answer. Its `warnings` say why the result may lack something.
fn reply(call: &Call, summary: &str, result: impl Serialize, warnings: &[String]) -> Value {
    let mut answer = json!({"summary": summary});
    if !warnings.is_empty() {
        answer["warnings"] = json!(parts::capped_gaps(warnings, MAX_WARNINGS));
    }
    if Format::named(call.arguments.text("format")) != Format::Summary {
        answer["result"] = json!(result);
    }
    answer
}

fn max_results(call: &Call) -> usize {
    call.arguments.integer("maxResults").unwrap_or(usize::MAX)
}

/// One sentence for each reason why a search may have missed something.
fn doubts(blindness: &Blindness) -> Vec<String> {
    let mut doubts = blindness.gaps.clone();
    for sites in blindness.sites.chunk_by(|a, b| a.cause == b.cause) {
        let (_, meaning, fix) = sites[0].cause.describe();
        let places: Vec<_> = sites.iter().map(|site| site.location.to_string()).collect();
        let places = parts::some_of(&places, MAX_NAMED_SITES);
        doubts.push(format!("{} unresolved, {meaning}: {places}; {fix}", sites.len()));
    }
    doubts
}

/// The envelope around one of the results of [`pages`].
pub fn wrap_page(shaping: &Shaping, result: Value) -> Value {
    let texts = |field: &str| Vec::<String>::deserialize(&result[field]).unwrap_or_default();
    let gaps = [texts("notLoaded"), texts("loadFailures")].concat();
    reply(shaping.call, shaping.summary, result, &gaps)
}

pub fn failure(mut error: Value) -> Value {
    let ours = error["code"].as_str().unwrap_or_default();
    let lacks_symbol = ours == "missing_argument"
        && error["message"]
            .as_str()
            .is_some_and(|it| it.contains("`symbolId`") || it.starts_with("no symbol"));
    let theirs = match CODES.iter().find(|(code, _)| *code == ours) {
        Some((_, theirs)) => (*theirs).to_owned(),
        None if lacks_symbol => "POSITION_INVALID".to_owned(),
        None if super::is_load_failure(ours) => "WORKSPACE_NOT_LOADED".to_owned(),
        None => ours.to_uppercase(),
    };
    error["code"] = theirs.into();
    json!({"error": error})
}
