//! `compare_snapshots`: the members whose bound has changed between two analyses.

use std::borrow::Cow;

use serde_json::json;
use sharpsight_complexity::snapshot::Snapshot;
use sharpsight_complexity::{Classification, Comparison, Finding, compare};

use super::{analyses, files, parts};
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
    let written = ["baselinePath", "currentPath"]
        .map(|name| (name, call.arguments.text(name).unwrap_or_default()));
    let kept = written
        .iter()
        .map(|(_, it)| it.starts_with("sha256:").then(|| analyses::kept(it)).transpose())
        .collect::<Result<Vec<_>, _>>()?;
    let side = |at: usize| -> Result<Cow<Snapshot>, ToolError> {
        let (name, written) = written[at];
        let Some(analysis) = &kept[at] else {
            let folder = call.path_base().map(std::path::Path::to_owned).or_else(|| {
                Some(
                    call.workspaces()
                        .readings(call.arguments.text("solution"), written, call.control)
                        .ok()?
                        .0,
                )
            });
            let folder = folder.as_deref().unwrap_or(call.workspaces().start());
            let file = sharpsight_vfs::path::join(folder, written.trim());
            let inside = call.workspaces().check_inside(
                call.arguments.text("solution"),
                &file,
                call.control,
            );
            inside.map_err(|_| analyses::outside(name))?;
            return analyses::read(call.workspaces(), folder, written, name).map(Cow::Owned);
        };
        Ok(Cow::Borrowed(&analysis.snapshot))
    };
    let (baseline, current) = (side(0)?, side(1)?);
    let comparison = compare(&baseline, &current);
    if call.preset() == Some(Preset::Complexity) {
        return Ok(Output::of_json(
            json!({"schemaVersion": "complexity-mcp-comparison/1.0", "comparison": comparison}),
        ));
    }
    let (counts, changed) = (counts(&comparison), changes(&comparison));
    let mut report = Report { head: vec![counts_line(&comparison)], ..Report::default() };
    report.set(
        "counts",
        counts
            .into_iter()
            .map(|(name, count)| (name, json!(count)))
            .collect::<serde_json::Map<_, _>>(),
    );
    report.lists.push(List::new(
        "findings",
        ("changed bound", "changed bounds"),
        changed.iter().map(|it| entry(it)),
    ));
    analyses::note_not_loaded(&mut report, &comparison.not_loaded);
    call.answer_without_solution(report, &files::version(changed.iter().map(|it| it.stable_id)))
}

fn name(classification: Classification) -> String {
    format!("{classification:?}").to_lowercase()
}

fn counts(comparison: &Comparison) -> Vec<(String, usize)> {
    let mut all: Vec<_> = comparison.findings.iter().map(|it| it.classification).collect();
    all.sort();
    all.chunk_by(|a, b| a == b).map(|run| (name(run[0]), run.len())).collect()
}

pub fn counts_line(comparison: &Comparison) -> String {
    let counts: Vec<_> =
        counts(comparison).iter().map(|(name, count)| format!("{name} {count}")).collect();
    if counts.is_empty() { "no members".to_owned() } else { counts.join(", ") }
}

/// Whether [`counts_line`] could have made a line.
pub fn is_counts_line(line: &str) -> bool {
    let is_count = |part: &str| {
        part.split_once(' ').is_some_and(|(word, count)| {
            Classification::ALL.into_iter().any(|known| name(known) == word)
                && count.parse::<usize>().is_ok()
        })
    };
    line == "no members" || line.split(", ").all(is_count)
}

/// Regressions first.
pub fn changes<'a>(comparison: &'a Comparison) -> Vec<&'a Finding<'a>> {
    let mut changed: Vec<_> = comparison
        .findings
        .iter()
        .filter(|it| it.classification <= Classification::Incomparable && it.before != it.after)
        .collect();
    changed.sort_by_key(|it| it.classification);
    changed
}

pub fn row(it: &Finding) -> Row {
    let text = parts::columns([
        Some(format!("{}:{}", it.location.file_path, it.location.start_line)),
        Some(it.member.display_name.clone()),
        Some(format!("{}: {}", name(it.classification), it.change())),
        Some(it.member.explanation()).filter(|it| !it.is_empty()),
    ]);
    let json = json!({"stableId": it.stable_id, "classification": it.classification, "reason": it.reason, "before": it.before, "after": it.after, "cause": it.member.account.cause, "file": it.location.file_path, "line": it.location.start_line});
    Row { headings: Vec::new(), text, json: parts::sparse(json) }
}

pub fn entry<'a>(finding: &'a Finding) -> Entry<'a> {
    Entry::new(
        Origin {
            file: &finding.location.file_path,
            in_test: finding.member.account.in_test,
            ..Origin::default()
        },
        move || row(finding),
    )
}
