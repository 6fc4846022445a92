//! `compare_snapshots`: the members whose bound has changed between two analyses.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Map, json};
use sharpsight_complexity::snapshot::Snapshot;
use sharpsight_complexity::{Classification, Comparison, Finding, compare};
use sharpsight_vfs::path;

use super::analyses::{self, Analysis};
use super::{files, parts};
use crate::answer::{Entry, List, Origin, Output, Report, Row};
use crate::error::ToolError;
use crate::peers::Preset;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "compare_snapshots",
    title: "Compare complexity",
    description: "Big-O regressions and improvements between two analyses, such as O(n) becoming \
                  O(n · m), which no diff or grep shows.",
    core: false,
    effects: Effects::READS,
    arguments: &[
        &[
            Argument::new("baselinePath", Kind::Text, "A snapshot file or an analysisId")
                .required(),
            Argument::new("currentPath", Kind::Text, "The same").required(),
        ],
        shared::ANSWER,
    ],
    fields: &[("findings", "array"), ("counts", "object")],
    run: |call| run(call).map_err(analyses::without_paths),
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let baseline = Side::of(call, "baselinePath")?;
    let current = Side::of(call, "currentPath")?;
    let comparison = compare(baseline.snapshot(), current.snapshot());
    if call.preset() == Some(Preset::Complexity) {
        return Ok(Output::of_json(json!({
            "schemaVersion": "complexity-mcp-comparison/1.0",
            "comparison": comparison,
        })));
    }
    let mut report = Report { head: vec![counts_line(&comparison)], ..Report::default() };
    let counts = counts(&comparison).into_iter();
    let counts: Map<_, _> = counts.map(|(sort, count)| (name(sort), json!(count))).collect();
    report.set("counts", counts);
    let changes = comparison.changes();
    let entries = changes.iter().map(|finding| entry(finding));
    report.lists.push(List::new("findings", ("changed bound", "changed bounds"), entries));
    parts::note_not_loaded(&mut report, &comparison.not_loaded);
    call.answer_without_solution(report, &files::version(changes.iter().map(|it| it.stable_id)))
}

/// One of the two snapshots that are compared.
enum Side {
    Kept(Arc<Analysis>),
    Read(Box<Snapshot>),
}

impl Side {
    /// Finds the analysis, or reads the file, that an argument names.
    fn of(call: &Call, argument: &str) -> Result<Self, ToolError> {
        let written = call.arguments.text(argument).unwrap_or_default();
        if written.starts_with(analyses::ID_PREFIX) {
            return Ok(Self::Kept(analyses::kept(written)?));
        }
        let workspaces = call.workspaces();
        let folder = base_folder(call, written);
        let file = path::join(&folder, written.trim());
        workspaces
            .check_inside(call.arguments.text("solution"), &file, call.control)
            .map_err(|_| analyses::outside(argument))?;
        Ok(Self::Read(Box::new(analyses::read(workspaces, &folder, written, argument)?)))
    }

    fn snapshot(&self) -> &Snapshot {
        match self {
            Self::Kept(analysis) => &analysis.snapshot,
            Self::Read(snapshot) => snapshot,
        }
    }
}

/// The folder that a relative path starts from: the preset's, the solution's, or the server's.
fn base_folder(call: &Call, written: &str) -> PathBuf {
    if let Some(base) = call.path_base() {
        return base.to_owned();
    }
    match call.workspaces().candidate_paths(call.arguments.text("solution"), written, call.control)
    {
        Ok((folder, _)) => folder,
        Err(_) => call.workspaces().start().to_owned(),
    }
}

fn name(classification: Classification) -> String {
    format!("{classification:?}").to_lowercase()
}

fn counts(comparison: &Comparison) -> BTreeMap<Classification, usize> {
    let mut counts = BTreeMap::new();
    for finding in &comparison.findings {
        *counts.entry(finding.classification).or_default() += 1;
    }
    counts
}

/// `regression 1, unchanged 12`
pub fn counts_line(comparison: &Comparison) -> String {
    let counts = counts(comparison).into_iter();
    let counts: Vec<_> = counts.map(|(sort, count)| format!("{} {count}", name(sort))).collect();
    if counts.is_empty() { "no members".to_owned() } else { counts.join(", ") }
}

/// Whether [`counts_line`] could have made a line.
pub fn is_counts_line(line: &str) -> bool {
    let is_count = |part: &str| {
        let Some((word, count)) = part.split_once(' ') else { return false };
        Classification::ALL.into_iter().any(|known| name(known) == word)
            && count.parse::<usize>().is_ok()
    };
    line == "no members" || line.split(", ").all(is_count)
}

pub fn entry<'a>(finding: &'a Finding) -> Entry<'a> {
    let origin = Origin {
        file: &finding.location.file_path,
        in_test: finding.member.account.in_test,
        ..Origin::default()
    };
    Entry::new(origin, move || row(finding))
}

pub fn row(finding: &Finding) -> Row {
    let (file, line) = (&finding.location.file_path, finding.location.start_line);
    let mut columns = vec![
        format!("{file}:{line}"),
        finding.member.display_name.clone(),
        format!("{}: {}", name(finding.classification), finding.change()),
    ];
    let explanation = finding.member.explanation();
    if finding.needs_new_baseline() {
        columns.push(finding.reason.to_owned());
    } else if !explanation.is_empty() {
        columns.push(explanation);
    }
    let json = json!({
        "stableId": finding.stable_id,
        "classification": finding.classification,
        "reason": finding.reason,
        "before": finding.before,
        "after": finding.after,
        "cause": finding.member.account.cause,
        "file": file,
        "line": line,
    });
    Row { headings: Vec::new(), text: columns.join(parts::GAP), json: parts::sparse(json) }
}
