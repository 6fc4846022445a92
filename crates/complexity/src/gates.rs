//! Limits that a snapshot is held to.

use crate::growth::Factor;
use crate::snapshot::{GateResult, Location, Member, Metric, Snapshot};

type Reading = fn(&Member) -> &Metric;

/// The metrics of a member, by the names that their flags have after `--max-`.
pub const METRIC_GATES: [(&str, Reading); 7] = [
    ("cyclomatic-complexity", |it| &it.cyclomatic_complexity),
    ("cognitive-complexity", |it| &it.cognitive_complexity),
    ("nesting-depth", |it| &it.maximum_nesting_depth),
    ("method-nloc", |it| &it.nloc),
    ("statement-count", |it| &it.statement_count),
    ("token-count", |it| &it.token_count),
    ("parameters", |it| &it.parameter_count),
];

/// The names of each class of growth, and the steepest bound that is in it.
const CLASSES: [(&[&str], &str); 8] = [
    (&["constant"], "O(1)"),
    (&["log_n"], "O(log n)"),
    (&["linear", "n"], "O(n)"),
    (&["n_log_n"], "O(n log n)"),
    (&["quadratic", "n2"], "O(n²)"),
    (&["cubic", "n3"], "O(n³)"),
    (&["exponential"], "O(1000^n)"),
    (&["factorial"], "O(n^9 · n!)"),
];

/// What a gate's result has for its actual value when no member is over the limit, but some were
/// never seen.
pub(crate) const NOT_ALL_SEEN: &str = "code that did not load";

pub enum Gate {
    /// The name of a class of growth. A member with no bound passes.
    Complexity(String),
    /// A row of [`METRIC_GATES`], and its limit.
    Member(&'static str, Reading, f64),
    DuplicateRate(f64),
    DuplicateTokens(f64),
}

/// What a gate has found in a member, or in the whole.
struct Verdict {
    subject: String,
    actual: String,
    location: Option<Location>,
}

impl Verdict {
    fn on_member(member: &Member, actual: String) -> Self {
        Self { subject: member.stable_id.clone(), actual, location: Some(member.location.clone()) }
    }

    fn on_whole(snapshot: &Snapshot, actual: String) -> Self {
        Self { subject: snapshot.entry_point.clone(), actual, location: None }
    }
}

impl Gate {
    pub fn classes() -> impl Iterator<Item = &'static str> {
        CLASSES.iter().flat_map(|(names, _)| names.iter().copied())
    }

    fn metric(&self) -> &'static str {
        match self {
            Self::Complexity(_) => "complexity",
            Self::Member(name, ..) => name,
            Self::DuplicateRate(_) => "duplicate-rate",
            Self::DuplicateTokens(_) => "duplicate-tokens",
        }
    }

    fn threshold(&self) -> String {
        match self {
            Self::Complexity(class) => class.clone(),
            Self::Member(.., most) | Self::DuplicateRate(most) | Self::DuplicateTokens(most) => {
                most.to_string()
            }
        }
    }

    fn failures(&self, snapshot: &Snapshot) -> Vec<Verdict> {
        let mut failures = Vec::new();
        let mut limit_whole = |value: f64, most: f64| {
            if value > most {
                failures.push(Verdict::on_whole(snapshot, value.to_string()));
            }
        };
        match *self {
            Self::DuplicateRate(most) => {
                limit_whole(snapshot.duplicates.duplicate_rate.value.unwrap_or(0.0), most);
            }
            Self::DuplicateTokens(most) => {
                limit_whole(snapshot.duplicates.duplicate_token_count as f64, most);
            }
            Self::Complexity(ref class) => {
                let row = CLASSES.iter().find(|(names, _)| names.contains(&class.as_str()));
                let most = row.and_then(|(_, steepest)| Factor::parse(steepest));
                for member in snapshot.members() {
                    if let Some(bound) = &member.big_o.value
                        && member.growth() > most
                    {
                        failures.push(Verdict::on_member(member, bound.clone()));
                    }
                }
            }
            Self::Member(_, read, most) => {
                for member in snapshot.members() {
                    if let Some(value) = read(member).value
                        && value > most
                    {
                        failures.push(Verdict::on_member(member, value.to_string()));
                    }
                }
            }
        }
        failures
    }
}

/// Records each failure, or else one result for the whole, which is a pass only if everything
/// loaded.
pub fn apply_gates(snapshot: &mut Snapshot, gates: &[Gate]) {
    for gate in gates {
        let mut verdicts = gate.failures(snapshot);
        let passed = verdicts.is_empty() && snapshot.not_loaded.is_empty();
        if verdicts.is_empty() {
            let actual = if passed { "within the limit" } else { NOT_ALL_SEEN };
            verdicts.push(Verdict::on_whole(snapshot, actual.to_owned()));
        }
        for Verdict { subject, actual, location } in verdicts {
            snapshot.quality_gates.push(GateResult {
                metric: gate.metric().to_owned(),
                subject,
                threshold: gate.threshold(),
                actual,
                passed,
                location,
            });
        }
    }
}
