//! `query_member_evidence`: how one member's bound comes about.

use serde_json::json;
use sharpsight_complexity::analyze_member;
use sharpsight_complexity::snapshot::{Member, Step};
use sharpsight_frameworks::select;

use super::{analyses, analyze_project, parts};
use crate::answer::{Entry, List, Origin, Output, Report, Row};
use crate::error::ToolError;
use crate::peers::Preset;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_ID_CHARS: usize = 2_048;

pub const TOOL: Tool = Tool {
    name: "query_member_evidence",
    title: "Complexity of a member",
    description: "One member's Big-O with its variables, assumptions and each loop and call \
                  behind it, which grep cannot cost; and its metrics.",
    core: false,
    effects: Effects::READS,
    arguments: &[
        &[
            Argument::new("stableId", Kind::Text, "An id, or any symbol").required(),
            Argument::new("analysisId", Kind::Text, "Reads that analysis, not the files"),
            analyze_project::PATH.unlisted(),
        ],
        shared::ANSWER,
    ],
    fields: &[("stableId", "string"), ("found", "boolean"), ("source", "string")],
    run: |call| run(call).map_err(analyses::without_paths),
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let written = call.arguments.text("stableId").unwrap_or_default().trim();
    if written.chars().count() > MAX_ID_CHARS {
        return Err(ToolError::invalid_argument(
            format!("`stableId` has more than {MAX_ID_CHARS} characters"),
            "Take it from analyze_project.",
        ));
    }
    let is_peer = call.preset() == Some(Preset::Complexity);
    let (analysis, source) = match call.arguments.text("analysisId") {
        Some(id) => (analyses::kept(id)?, "cachedSnapshot"),
        None if is_peer || written.starts_with("M:") => (analyses::fresh(call)?.analysis, "fresh"),
        None => return of_symbol(call, written),
    };
    let snapshot = &analysis.snapshot;
    let member = snapshot.members().find(|member| member.stable_id == written);
    if is_peer {
        return Ok(Output::of_json(json!({
            "schemaVersion": "complexity-member-evidence/1.0",
            "stableId": written,
            "found": member.is_some(),
            "member": member,
            "analysisId": analysis.id,
            "source": source,
        })));
    }
    let member = member.or_else(|| snapshot.members().find(|it| it.account.name == written));
    let mut report = describe(member, written, source);
    report.set("analysisId", analysis.id.as_str());
    if member.is_none() {
        parts::note_not_loaded(&mut report, &snapshot.not_loaded);
    }
    call.answer_without_solution(report, analysis.version())
}

/// Answers for a selector, without analyzing the whole solution.
fn of_symbol(call: &Call, written: &str) -> Result<Output, ToolError> {
    let (opened, _) = analyses::open_for(call)?;
    let entity = super::parts::named(select(&opened.snapshot, written, None, call.control)?)?;
    let places: Vec<_> = entity.locations().iter().map(|at| (at.file, at.line)).collect();
    let id = entity.id().unwrap_or_default();
    let member = analyze_member(&opened.snapshot, &id, &places, call.control)?;
    call.answer(&opened, describe(member.as_ref(), written, "fresh"))
}

fn describe<'a>(member: Option<&'a Member>, written: &str, source: &str) -> Report<'a> {
    let mut report = Report::default();
    report.set("stableId", member.map_or(written, |member| &member.stable_id));
    report.set("found", member.is_some());
    report.set("source", source);
    let Some(member) = member else {
        report.head.push(format!("{written} is no member with code in the analysis"));
        return report;
    };
    report.head.extend(analyze_project::described(member, true).text.lines().map(str::to_owned));
    report.head.push(metrics_line(member));
    if let Some(whole) = member.whole() {
        let assumptions = whole.estimate.assumptions.iter();
        report.notes.extend(assumptions.map(|it| format!("assumes {}", it.description)));
    }

    // The first step stands for the whole member, and stays with it. The others are paged.
    let mut unpaged = member.clone();
    if let Some(evidence) = &mut unpaged.evidence {
        evidence.steps.truncate(1);
    }
    report.set("member", json!(unpaged));
    let steps = member.evidence.iter().flat_map(|evidence| &evidence.steps).skip(1);
    let entries = steps.map(|step| Entry::new(Origin::default(), move || row(member, step)));
    report.lists.push(List::new("steps", ("step", "steps"), entries));
    report
}

/// `cyclomatic 3, nesting 2, lines 9, statements 5, tokens 61`
fn metrics_line(member: &Member) -> String {
    let metrics = [
        ("cyclomatic", &member.cyclomatic_complexity),
        ("nesting", &member.maximum_nesting_depth),
        ("lines", &member.nloc),
        ("statements", &member.statement_count),
        ("tokens", &member.token_count),
    ];
    let known =
        metrics.iter().filter_map(|(name, metric)| Some(format!("{name} {}", metric.value?)));
    known.collect::<Vec<_>>().join(", ")
}

fn row(member: &Member, step: &Step) -> Row {
    let indentation = "  ".repeat(step.depth - 1);
    let bound = step.estimate.value.as_deref().unwrap_or("Unknown");
    let mut text = format!("{indentation}{} {}: {bound}", step.line, step.operation);
    // The head has explained the variables of the whole member's bound already.
    for dimension in &step.dimensions {
        if member.whole().is_none_or(|whole| !whole.dimensions.contains(dimension)) {
            text += &format!(", {dimension}");
        }
    }
    Row { headings: Vec::new(), text, json: parts::joined(json!(step), json!({"Line": step.line})) }
}
