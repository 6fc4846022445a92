//! Compares the bounds of two snapshots.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::snapshot::{Evidence, Location, Member, Snapshot, Step};

const OTHER_ANALYZER: &str = "another analyzer made the baseline; make the baseline again";
const UNDECIDED: &str = "the edit or another analyzer raised it; make the baseline again";

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Comparison<'a> {
    pub schema_version: &'static str,
    pub baseline_schema_version: &'a str,
    pub current_schema_version: &'a str,
    /// These are in order of id.
    pub findings: Vec<Finding<'a>>,
    /// What did not load when either snapshot was made. Its members seem added or removed, and are
    /// not compared.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_loaded: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Finding<'a> {
    pub stable_id: &'a str,
    pub classification: Classification,
    pub severity: &'static str,
    pub reason: &'static str,
    pub before: Option<&'a str>,
    pub after: Option<&'a str>,
    pub location: &'a Location,
    pub evidence: Option<&'a Evidence>,
    /// The member as it is now, or as it was if it is removed.
    #[serde(skip)]
    pub member: &'a Member,
}

/// The variants are in the order in which they matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Classification {
    Regression,
    Improvement,
    Incomparable,
    Ambiguous,
    Added,
    Removed,
    Equivalent,
}

impl Classification {
    pub const ALL: [Self; 7] = [
        Self::Regression,
        Self::Improvement,
        Self::Incomparable,
        Self::Ambiguous,
        Self::Added,
        Self::Removed,
        Self::Equivalent,
    ];
}

impl Comparison<'_> {
    pub fn regressions(&self) -> impl Iterator<Item = &Finding<'_>> {
        self.findings.iter().filter(|it| it.classification == Classification::Regression)
    }
}

impl Finding<'_> {
    /// Whether it cannot be compared because the baseline is from another analyzer.
    pub fn needs_new_baseline(&self) -> bool {
        [OTHER_ANALYZER, UNDECIDED].contains(&self.reason)
    }

    /// Whether it may be a regression all the same, so that a gate cannot vouch for it.
    pub fn is_undecided(&self) -> bool {
        self.reason == UNDECIDED
    }

    /// `O(n) -> O(n · m)`
    pub fn change(&self) -> String {
        format!("{} -> {}", self.before.unwrap_or("Unknown"), self.after.unwrap_or("Unknown"))
    }
}

/// The members that have one id. Each side has one, unless it lacks the id or repeats it.
#[derive(Default)]
struct Sides<'a> {
    old: Vec<&'a Member>,
    new: Vec<&'a Member>,
}

impl<'a> Sides<'a> {
    fn finding(&self, baseline: &Snapshot, current: &Snapshot) -> Option<Finding<'a>> {
        let have_same_options = baseline.configuration == current.configuration;
        let (classification, reason) = match (&self.old[..], &self.new[..]) {
            ([], [_]) => (Classification::Added, "it is not in the baseline"),
            ([_], []) => (Classification::Removed, "it is only in the baseline"),
            ([old], [new]) if have_same_options && baseline.analyzer == current.analyzer => {
                classify(old, new)
            }
            ([old], [new]) if have_same_options => classify_across_analyzers(old, new),
            ([_], [_]) => {
                (Classification::Incomparable, "the snapshots were made with different options")
            }
            _ => (Classification::Ambiguous, "several members have this id"),
        };
        let (old, new) = (self.old.first().copied(), self.new.first().copied());
        let member = new.or(old)?;
        Some(Finding {
            stable_id: &member.stable_id,
            classification,
            severity: if classification == Classification::Regression { "warning" } else { "note" },
            reason,
            before: old.and_then(|old| old.big_o.value.as_deref()),
            after: new.and_then(|new| new.big_o.value.as_deref()),
            location: &member.location,
            evidence: member.evidence.as_ref(),
            member,
        })
    }
}

pub fn compare<'a>(baseline: &'a Snapshot, current: &'a Snapshot) -> Comparison<'a> {
    let mut by_id = BTreeMap::<&str, Sides>::new();
    for member in baseline.members() {
        by_id.entry(&member.stable_id).or_default().old.push(member);
    }
    for member in current.members() {
        by_id.entry(&member.stable_id).or_default().new.push(member);
    }
    let findings = by_id.values().filter_map(|sides| sides.finding(baseline, current)).collect();
    let in_current =
        current.not_loaded.iter().map(|cause| format!("in the current snapshot, {cause}"));
    let in_baseline = baseline.not_loaded.iter().map(|cause| format!("in the baseline, {cause}"));
    Comparison {
        schema_version: "complexity-comparison/1.0",
        baseline_schema_version: &baseline.schema_version,
        current_schema_version: &current.schema_version,
        findings,
        not_loaded: in_current.chain(in_baseline).collect(),
    }
}

/// Two analyzers may give the same code different bounds. So a change counts only if the member was
/// edited, and has gained or lost a step that both of them note.
fn classify_across_analyzers(old: &Member, new: &Member) -> (Classification, &'static str) {
    let verdict = classify(old, new);
    let (cheap, costly) = match verdict.0 {
        Classification::Regression => (old, new),
        Classification::Improvement => (new, old),
        _ => return verdict,
    };
    if !is_edited(old, new) {
        (Classification::Incomparable, OTHER_ANALYZER)
    } else if !plain_steps(costly).is_subset(&plain_steps(cheap)) {
        verdict
    } else if verdict.0 == Classification::Regression {
        (Classification::Incomparable, UNDECIDED)
    } else {
        (Classification::Incomparable, OTHER_ANALYZER)
    }
}

/// A snapshot has no source, so this goes by the metrics and the length.
fn is_edited(old: &Member, new: &Member) -> bool {
    let line_ends = (new.location.end_line - new.location.start_line) as usize;
    old.token_count != new.token_count
        || old.halstead != new.halstead
        || ![0, line_ends].contains(&old.location.length.abs_diff(new.location.length))
}

/// A member's loops, and its calls of collections and LINQ, each with its depth.
fn plain_steps(member: &Member) -> BTreeSet<(usize, &str)> {
    const TYPES: [&str; 5] = ["List.", "Enumerable.", "Array.", "Queue.", "Stack."];
    let mut found = BTreeSet::new();
    for Step { kind, operation, depth, .. } in member.evidence.iter().flat_map(|it| &it.steps) {
        if kind == "loop" {
            found.insert((*depth, "loop"));
        } else if TYPES.iter().any(|ty| operation.starts_with(ty)) {
            found.insert((*depth, operation.as_str()));
        }
    }
    found
}

fn classify(old: &Member, new: &Member) -> (Classification, &'static str) {
    let guarantee = |member: &Member| member.whole().map(|step| step.estimate.guarantee.clone());
    let (Some(before), Some(after)) = (old.growth(), new.growth()) else {
        return (Classification::Incomparable, "a bound is unknown");
    };
    match after.cmp(&before) {
        Ordering::Greater => {
            (Classification::Regression, "it grows faster when all sizes grow together")
        }
        Ordering::Less => {
            (Classification::Improvement, "it grows slower when all sizes grow together")
        }
        Ordering::Equal if old.big_o.value != new.big_o.value => {
            (Classification::Incomparable, "the bounds depend on different sizes")
        }
        Ordering::Equal if guarantee(old) != guarantee(new) => {
            (Classification::Incomparable, "the guarantees differ")
        }
        Ordering::Equal => (Classification::Equivalent, "the bound is the same"),
    }
}
