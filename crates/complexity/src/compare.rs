//! Compares the bounds of two snapshots.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::snapshot::{Evidence, Location, Member, Snapshot, Step};

pub const OTHER_ANALYZER: &str = "another analyzer made the baseline, so make that again";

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
            ([old], [new]) if have_same_options => match classify(old, new) {
                (change @ (Classification::Regression | Classification::Improvement), _)
                    if baseline.analyzer != current.analyzer
                        && !is_due_to_edit(change, old, new) =>
                {
                    (Classification::Incomparable, OTHER_ANALYZER)
                }
                verdict => verdict,
            },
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

/// Whether the code shows a cause for a change of bound between two analyzers. It has more loops and
/// branches on its costlier side, or it has other tokens and another operation there.
fn is_due_to_edit(change: Classification, old: &Member, new: &Member) -> bool {
    let (cheap, costly) =
        if change == Classification::Regression { (old, new) } else { (new, old) };
    let is_among = |step: &Step| steps(cheap).any(|other| other.operation == step.operation);
    costly.cognitive_complexity.value > cheap.cognitive_complexity.value
        || costly.token_count != cheap.token_count && !steps(costly).all(is_among)
}

fn steps(member: &Member) -> impl Iterator<Item = &Step> {
    member.evidence.iter().flat_map(|evidence| &evidence.steps)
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
