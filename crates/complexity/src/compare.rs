//! Compares the bounds of two snapshots.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::snapshot::{Evidence, Location, Member, Snapshot};

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Comparison<'a> {
    pub schema_version: &'static str,
    pub baseline_schema_version: &'a str,
    pub current_schema_version: &'a str,
    /// In order of id.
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
    /// As it is now, or as it was if it is removed.
    #[serde(skip)]
    pub member: &'a Member,
}

/// In the order in which they matter.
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

pub fn compare<'a>(baseline: &'a Snapshot, current: &'a Snapshot) -> Comparison<'a> {
    let mut sides = BTreeMap::<_, [Vec<&Member>; 2]>::new();
    for (side, snapshot) in [baseline, current].into_iter().enumerate() {
        snapshot.members().for_each(|member| {
            sides.entry(member.stable_id.as_str()).or_default()[side].push(member)
        });
    }
    let finding = |(stable_id, [old, new]): (&'a str, [Vec<&'a Member>; 2])| {
        let (classification, reason) = match (&old[..], &new[..]) {
            ([_, _, ..], _) | (_, [_, _, ..]) => {
                (Classification::Ambiguous, "several members have this id")
            }
            ([], _) => (Classification::Added, "it is not in the baseline"),
            (_, []) => (Classification::Removed, "it is only in the baseline"),
            _ if baseline.configuration != current.configuration => {
                (Classification::Incomparable, "the snapshots were made with different options")
            }
            ([old], [new]) => classify(old, new),
        };
        let bound = |side: &[&'a Member]| side.first().and_then(|it| it.big_o.value.as_deref());
        let member = new.first().or(old.first()).copied()?;
        let severity =
            if classification == Classification::Regression { "warning" } else { "note" };
        Some(Finding {
            stable_id,
            classification,
            severity,
            reason,
            before: bound(&old),
            after: bound(&new),
            location: &member.location,
            evidence: member.evidence.as_ref(),
            member,
        })
    };
    let findings = sides.into_iter().filter_map(finding).collect();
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

fn classify(old: &Member, new: &Member) -> (Classification, &'static str) {
    let guarantee = |member: &Member| member.whole().map(|step| step.estimate.guarantee.clone());
    match old.growth().zip(new.growth()).map(|(old, new)| new.cmp(&old)) {
        None => (Classification::Incomparable, "a bound is unknown"),
        Some(Ordering::Greater) => {
            (Classification::Regression, "it grows faster when all sizes grow together")
        }
        Some(Ordering::Less) => {
            (Classification::Improvement, "it grows slower when all sizes grow together")
        }
        _ if old.big_o.value != new.big_o.value => {
            (Classification::Incomparable, "the bounds depend on different sizes")
        }
        _ if guarantee(old) != guarantee(new) => {
            (Classification::Incomparable, "the guarantees differ")
        }
        _ => (Classification::Equivalent, "the bound is the same"),
    }
}
