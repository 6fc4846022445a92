//! Findings as SARIF 2.1.0.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::gates::NOT_ALL_SEEN;
use crate::growth::Factor;
use crate::snapshot::{Location, Snapshot};
use crate::{Classification, Comparison, to_json};

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A viewer reads brackets as a link, and braces as a placeholder.
fn plain(message: &str) -> Value {
    json!({"text": message.replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")})
}

fn result(rule: &str, level: &str, message: &str, at: Option<&Location>) -> Value {
    let place = |at: &Location| {
        let region = json!({"startLine": at.start_line.max(1), "startColumn": at.start_column.max(1), "endLine": at.end_line.max(1), "endColumn": at.end_column.max(1)});
        json!({"physicalLocation": {"artifactLocation": {"uri": utf8_percent_encode(&at.file_path, IN_PATH).to_string()}, "region": region}})
    };
    json!({"ruleId": rule, "level": level, "message": plain(message), "locations": at.into_iter().map(place).collect::<Value>()})
}

/// SARIF has what did not load as a fault of the run, and not as a result.
fn log(results: Vec<Value>, not_loaded: &[String]) -> String {
    let rules: BTreeSet<_> = results.iter().filter_map(|it| it["ruleId"].as_str()).collect();
    let driver = json!({"name": "sharpsight", "version": env!("CARGO_PKG_VERSION"), "rules": rules.iter().map(|id| json!({"id": id})).collect::<Value>()});
    let mut run =
        json!({"tool": {"driver": driver}, "columnKind": "utf16CodeUnits", "results": results});
    if !not_loaded.is_empty() {
        let faults: Value = not_loaded
            .iter()
            .map(|cause| json!({"level": "error", "message": plain(cause)}))
            .collect();
        run["invocations"] =
            json!([{"executionSuccessful": false, "toolExecutionNotifications": faults}]);
    }
    to_json(
        &json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}),
    )
}

/// Failed gates, members that are quadratic or worse, and duplicates.
pub fn of_snapshot(snapshot: &Snapshot) -> String {
    let gates = snapshot.quality_gates.iter().filter(|it| !it.passed && it.actual != NOT_ALL_SEEN);
    let gates = gates.map(|it| {
        result(
            &format!("max-{}", it.metric),
            "error",
            &format!("{} has {}, above {}", it.subject, it.actual, it.threshold),
            it.location.as_ref(),
        )
    });
    let steep = snapshot.members().filter(|it| it.growth() >= Some(Factor::power(2.0)));
    let steep = steep.map(|it| {
        result(
            "growth",
            "note",
            &format!("{} is {}: {}", it.display_name, it.verdict(), it.explanation()),
            Some(&it.location),
        )
    });
    let clones = snapshot.duplicates.clone_groups.iter().flat_map(|group| {
        group.occurrences.iter().map(|it| {
            result(
                "duplicate",
                "note",
                &format!(
                    "{}: {} tokens, {} times",
                    group.id, group.normalized_token_count, group.occurrence_count
                ),
                Some(&it.location),
            )
        })
    });
    log(gates.chain(steep).chain(clones).collect(), &snapshot.not_loaded)
}

pub fn of_comparison(comparison: &Comparison) -> String {
    let changed =
        comparison.findings.iter().filter(|it| it.classification <= Classification::Improvement);
    let rule = |it| if it == Classification::Regression { "regression" } else { "improvement" };
    let results = changed.map(|it| {
        result(
            rule(it.classification),
            it.severity,
            &format!("{}: {}", it.stable_id, it.change()),
            Some(it.location),
        )
    });
    log(results.collect(), &comparison.not_loaded)
}
