//! Limits that a snapshot is held to.

use crate::growth::Factor;
use crate::snapshot::{GateResult, Member, Metric, Snapshot};

type Reading = fn(&Member) -> &Metric;

/// By the names that their flags have after `--max-`.
pub const METRIC_GATES: [(&str, Reading); 7] = [
    ("cyclomatic-complexity", |it| &it.cyclomatic_complexity),
    ("cognitive-complexity", |it| &it.cognitive_complexity),
    ("nesting-depth", |it| &it.maximum_nesting_depth),
    ("method-nloc", |it| &it.nloc),
    ("statement-count", |it| &it.statement_count),
    ("token-count", |it| &it.token_count),
    ("parameters", |it| &it.parameter_count),
];

const CLASSES: [(&str, &str); 8] = [
    ("constant", "O(1)"),
    ("log_n", "O(log n)"),
    ("linear n", "O(n)"),
    ("n_log_n", "O(n log n)"),
    ("quadratic n2", "O(n²)"),
    ("cubic n3", "O(n³)"),
    ("exponential", "O(1000^n)"),
    ("factorial", "O(n^9 · n!)"),
];

pub enum Gate {
    /// With the class's name. A member with no bound passes.
    Complexity(String),
    Member(&'static str, Reading, f64),
    DuplicateRate(f64),
    DuplicateTokens(f64),
}

impl Gate {
    pub fn classes() -> impl Iterator<Item = &'static str> {
        CLASSES.iter().flat_map(|(names, _)| names.split(' '))
    }
}

/// What a gate's result has for its actual value when no member is over the limit, but some were
/// never seen.
pub(crate) const NOT_ALL_SEEN: &str = "code that did not load";

/// Records each failure, or else one result for the whole, which is a pass only if everything
/// loaded.
pub fn apply_gates(snapshot: &mut Snapshot, gates: &[Gate]) {
    for gate in gates {
        let of_members = |excess: &dyn Fn(&Member) -> Option<String>| {
            snapshot
                .members()
                .filter_map(|it| {
                    Some((it.stable_id.clone(), excess(it)?, Some(it.location.clone())))
                })
                .collect()
        };
        let of_whole = |value: f64, most: f64| {
            Vec::from_iter(
                (value > most).then(|| (snapshot.entry_point.clone(), value.to_string(), None)),
            )
        };
        let (metric, threshold, failures): (_, _, Vec<_>) = match gate {
            Gate::Complexity(class) => {
                let most = CLASSES
                    .iter()
                    .find(|(names, _)| names.split(' ').any(|it| it == class))
                    .and_then(|it| Factor::parse(it.1));
                (
                    "complexity",
                    class.clone(),
                    of_members(&|it| it.big_o.value.clone().filter(|_| it.growth() > most)),
                )
            }
            Gate::Member(name, read, most) => (
                *name,
                most.to_string(),
                of_members(&|it| {
                    read(it).value.filter(|value| value > most).map(|it| it.to_string())
                }),
            ),
            Gate::DuplicateRate(most) => (
                "duplicate-rate",
                most.to_string(),
                of_whole(snapshot.duplicates.duplicate_rate.value.unwrap_or(0.0), *most),
            ),
            Gate::DuplicateTokens(most) => (
                "duplicate-tokens",
                most.to_string(),
                of_whole(snapshot.duplicates.duplicate_token_count as f64, *most),
            ),
        };
        let passed = failures.is_empty() && snapshot.not_loaded.is_empty();
        let mut results = failures;
        if results.is_empty() {
            let actual = if passed { "within the limit" } else { NOT_ALL_SEEN };
            results.push((snapshot.entry_point.clone(), actual.to_owned(), None));
        }
        snapshot.quality_gates.extend(results.into_iter().map(|(subject, actual, location)| {
            GateResult {
                metric: metric.to_owned(),
                subject,
                threshold: threshold.clone(),
                actual,
                passed,
                location,
            }
        }));
    }
}
