//! ComplexityAnalysis's tools.

use crate::peers::alias::{Alias, same};

const ANALYSIS: &[(&str, &str)] = &[
    ("schemaVersion", "string"),
    ("analysisId", "string"),
    ("responseMode", "string"),
    ("reusable", "boolean"),
    ("isTruncated", "boolean"),
    ("totalMemberCount", "integer"),
    ("returnedMemberCount", "integer"),
    ("report", ""),
    ("summary", ""),
];

const EVIDENCE: &[(&str, &str)] = &[
    ("schemaVersion", "string"),
    ("stableId", "string"),
    ("found", "boolean"),
    ("member", ""),
    ("analysisId", "string"),
    ("source", "string"),
];

pub const TOOLS: &[Alias] = &[
    Alias::namesake(
        "analyze_project",
        &[&[same("path"), same("responseMode").or("full"), same("maxMembers")]],
    )
    .with_fields(ANALYSIS),
    Alias::namesake(
        "query_member_evidence",
        &[&[same("path"), same("stableId"), same("analysisId")]],
    )
    .with_fields(EVIDENCE),
    Alias::namesake("compare_snapshots", &[&[same("baselinePath"), same("currentPath")]])
        .with_fields(&[("schemaVersion", "string"), ("comparison", "object")]),
];
