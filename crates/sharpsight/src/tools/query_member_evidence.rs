//! `query_member_evidence`: how one member's bound comes about.

use serde_json::json;
use sharpsight_complexity::snapshot::{Member, Snapshot, Step};
use sharpsight_complexity::{Options, analyze};

use super::{analyses, analyze_project};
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
        None if is_peer || written.starts_with("M:") => {
            (analyses::keep(call, analyses::fresh(call)?.1).0, "fresh")
        }
        None => return of_symbol(call, written),
    };
    let member = analysis.snapshot.members().find(|it| it.stable_id == written);
    if is_peer {
        return Ok(Output::of_json(
            json!({"schemaVersion": "complexity-member-evidence/1.0", "stableId": written, "found": member.is_some(), "member": member, "analysisId": analysis.id, "source": source}),
        ));
    }
    let mut report = describe(
        member.or_else(|| analysis.snapshot.members().find(|it| it.account.name == written)),
        written,
        source,
    );
    report.set("analysisId", analysis.id.as_str());
    if report.fields["found"] == false {
        analyses::note_not_loaded(&mut report, &analysis.snapshot.not_loaded);
    }
    call.answer_without_solution(report, &analysis.id["sha256:".len()..][..12])
}

/// Only its file, and what that calls, is analyzed.
fn of_symbol(call: &Call, written: &str) -> Result<Output, ToolError> {
    let (opened, _) = analyses::open(
        call.workspaces(),
        call.arguments.text("path"),
        call.arguments.text("solution"),
        call.control,
    )?;
    let entity = sharpsight_navigation::select(&opened.snapshot, written, None, call.control)?;
    let places: Vec<_> = entity.locations().iter().map(|at| (at.file, at.line)).collect();
    let keeps = |file: &sharpsight_workspace::SourceFile| {
        places.iter().any(|it| it.0 == file.relative_path)
    };
    let snapshot: Snapshot = analyze(
        &opened.snapshot,
        &Options { keeps: &keeps, ..Options::new(&opened.snapshot.solution().directory) },
        call.control,
    )?;
    let id = entity.id().unwrap_or_default();
    let getter = id
        .strip_prefix("P:")
        .and_then(|it| it.split('(').next()?.rsplit_once('.'))
        .map(|(owner, name)| format!("M:{owner}.get_{name}"));
    let is_it = |it: &&Member| {
        it.stable_id == id
            || it.stable_id.split('(').next() == getter.as_deref()
            || it.kind == "LocalFunction"
                && !id.starts_with("M:")
                && places.contains(&(&it.location.file_path, it.location.start_line))
    };
    call.answer(
        &opened,
        describe(
            snapshot.members().filter(is_it).min_by_key(|it| it.nloc.value.is_none()),
            written,
            "fresh",
        ),
    )
}

fn describe<'a>(member: Option<&'a Member>, written: &str, source: &str) -> Report<'a> {
    let mut report = Report::default();
    report.set("stableId", member.map_or(written, |it| &it.stable_id));
    report.set("found", member.is_some());
    report.set("source", source);
    let Some(member) = member else {
        return Report {
            head: vec![format!("{written} is no member with code in the analysis")],
            ..report
        };
    };
    report.head.extend(analyze_project::row(member).text.lines().map(str::to_owned));
    let metrics = [
        ("cyclomatic", &member.cyclomatic_complexity),
        ("nesting", &member.maximum_nesting_depth),
        ("lines", &member.nloc),
        ("statements", &member.statement_count),
        ("tokens", &member.token_count),
    ];
    report.head.push(
        metrics
            .iter()
            .filter_map(|(name, it)| Some(format!("{name} {}", it.value?)))
            .collect::<Vec<_>>()
            .join(", "),
    );
    report.notes.extend(
        member
            .whole()
            .iter()
            .flat_map(|it| &it.estimate.assumptions)
            .map(|it| format!("assumes {}", it.description)),
    );
    let steps = member.evidence.as_ref().map_or(&[][..], |it| &it.steps[1..]);
    let whole = member.evidence.as_ref().map(|it| sharpsight_complexity::snapshot::Evidence {
        steps: it.steps[..1].to_vec(),
        ..it.clone()
    });
    report.set("member", json!(Member { evidence: whole, ..member.clone() }));
    let row = |step: &Step| {
        let fresh: Vec<_> = step
            .dimensions
            .iter()
            .filter(|it| member.whole().is_none_or(|whole| !whole.dimensions.contains(it)))
            .map(|it| format!(", {it}"))
            .collect();
        let text = format!(
            "{}{} {}: {}{}",
            "  ".repeat(step.depth - 1),
            step.line,
            step.operation,
            step.estimate.value.as_deref().unwrap_or("Unknown"),
            fresh.concat()
        );
        Row {
            headings: Vec::new(),
            text,
            json: super::parts::joined(json!(step), json!({"Line": step.line})),
        }
    };
    report.lists.push(List::new(
        "steps",
        ("step", "steps"),
        steps.iter().map(|step| Entry::new(Origin::default(), move || row(step))),
    ));
    report
}
