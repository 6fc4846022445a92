//! Findings as SARIF 2.1.0.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::gates::NOT_ALL_SEEN;
use crate::growth::Factor;
use crate::snapshot::{Location, Snapshot};
use crate::{Classification, Comparison, to_json};

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// Failed gates, members that are quadratic or worse, and duplicates.
pub fn of_snapshot(snapshot: &Snapshot) -> String {
    let mut results = Vec::new();
    for gate in &snapshot.quality_gates {
        if !gate.passed && gate.actual != NOT_ALL_SEEN {
            let rule = format!("max-{}", gate.metric);
            let text = format!("{} has {}, above {}", gate.subject, gate.actual, gate.threshold);
            results.push(result(&rule, "error", &text, gate.location.as_ref()));
        }
    }
    for member in snapshot.members() {
        if member.growth() >= Some(Factor::power(2.0)) {
            let name = &member.display_name;
            let text = format!("{name} is {}: {}", member.verdict(), member.explanation());
            results.push(result("growth", "note", &text, Some(&member.location)));
        }
    }
    for group in &snapshot.duplicates.clone_groups {
        let (tokens, times) = (group.normalized_token_count, group.occurrence_count);
        let text = format!("{}: {tokens} tokens, {times} times", group.id);
        for occurrence in &group.occurrences {
            results.push(result("duplicate", "note", &text, Some(&occurrence.location)));
        }
    }
    log(results, &snapshot.not_loaded)
}

/// Regressions and improvements.
pub fn of_comparison(comparison: &Comparison) -> String {
    let mut results = Vec::new();
    for finding in &comparison.findings {
        let rule = match finding.classification {
            Classification::Regression => "regression",
            Classification::Improvement => "improvement",
            _ => continue,
        };
        let text = format!("{}: {}", finding.stable_id, finding.change());
        results.push(result(rule, finding.severity, &text, Some(finding.location)));
    }
    log(results, &comparison.not_loaded)
}

/// SARIF has what did not load as a fault of the run, and not as a result.
pub fn log(results: Vec<Value>, not_loaded: &[String]) -> String {
    let rules: BTreeSet<_> = results.iter().filter_map(|it| it["ruleId"].as_str()).collect();
    let driver = json!({
        "name": "sharpsight",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.iter().map(|id| json!({"id": id})).collect::<Value>(),
    });
    let mut run =
        json!({"tool": {"driver": driver}, "columnKind": "utf16CodeUnits", "results": results});
    if !not_loaded.is_empty() {
        let fault = |cause: &String| json!({"level": "error", "message": message(cause)});
        let faults: Value = not_loaded.iter().map(fault).collect();
        run["invocations"] =
            json!([{"executionSuccessful": false, "toolExecutionNotifications": faults}]);
    }
    to_json(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }))
}

/// One result for [`log`].
pub fn result(rule: &str, level: &str, text: &str, at: Option<&Location>) -> Value {
    let locations = Vec::from_iter(at.map(location));
    json!({"ruleId": rule, "level": level, "message": message(text), "locations": locations})
}

/// A viewer reads brackets as a link, and braces as a placeholder.
fn message(text: &str) -> Value {
    let without_links = text.replace('[', "\\[").replace(']', "\\]");
    json!({"text": without_links.replace('{', "{{").replace('}', "}}")})
}

fn location(at: &Location) -> Value {
    let uri = utf8_percent_encode(&at.file_path, IN_PATH).to_string();
    let region = json!({
        "startLine": at.start_line.max(1),
        "startColumn": at.start_column.max(1),
        "endLine": at.end_line.max(1),
        "endColumn": at.end_column.max(1),
    });
    json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}})
}
