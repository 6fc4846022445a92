//! ComplexityAnalysis's tools.

use crate::peers::alias::{Alias, same};

pub const TOOLS: &[Alias] = &[
    Alias::namesake(
        "analyze_project",
        &[&[same("path"), same("responseMode").or("full"), same("maxMembers")]],
    ),
    Alias::namesake(
        "query_member_evidence",
        &[&[same("path"), same("stableId"), same("analysisId")]],
    ),
    Alias::namesake("compare_snapshots", &[&[same("baselinePath"), same("currentPath")]]),
];
