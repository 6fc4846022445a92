//! `analyze_project`: the members that cost most, with their causes.

use serde_json::{Value, json};
use sharpsight_complexity::snapshot::{Member, Snapshot};

use super::analyses::{self, Analysis};
use super::outputs::Destination;
use super::parts;
use crate::answer::{Entry, List, Origin, Output, Report, Row, clip};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const RANKED: usize = 20;
const SUMMARY_MEMBERS: usize = 100;
const MAX_EXPLANATION_BYTES: usize = 400;

pub const PATH: Argument =
    Argument::new("path", Kind::Text, "A project or solution; default: the solution");

pub const TOOL: Tool = Tool {
    name: "analyze_project",
    title: "Analyze complexity",
    description: "Ranks members by Big-O and cognitive complexity, each with its cause, such as \
                  List.Contains inside a loop, across calls that grep cannot follow.",
    core: false,
    effects: Effects { read_only: false, ..Effects::READS },
    arguments: &[
        &[
            PATH,
            Argument::new(
                "responseMode",
                Kind::OneOf(&["ranking", "summary", "full"]),
                "Default ranking; the others are JSON",
            )
            .unlisted(),
            Argument::new(
                "maxMembers",
                Kind::Integer { min: 1, max: 500, default: None },
                "Default 20; in a summary 100",
            ),
            Argument::new("output", Kind::Text, "Writes the snapshot there").writes(),
        ],
        shared::FILTERS,
        shared::ANSWER,
    ],
    fields: &[("analysisId", "string"), ("totalMemberCount", "integer")],
    run: |call| run(call).map_err(analyses::without_paths),
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let (mode, most) = mode_and_most(call);
    if mode == "full" && most.is_some() {
        return Err(ToolError::invalid_argument(
            "`maxMembers` does not go with responseMode full",
            "Use responseMode summary.",
        ));
    }
    let (base, snapshot) = analyses::fresh(call)?;
    let (analysis, text, is_kept) = analyses::keep(call, snapshot);
    let destination = |output| Destination::of(call, &base, output, analyses::is_snapshot);
    let destination = call.arguments.text("output").map(destination).transpose()?;
    let answer = answer(call, &analysis, is_kept, destination.as_ref())?;
    if let Some(destination) = destination {
        destination.write(call, &text)?;
    }
    Ok(answer)
}

fn mode_and_most<'c>(call: &'c Call) -> (&'c str, Option<usize>) {
    (call.arguments.text("responseMode").unwrap_or("ranking"), call.arguments.integer("maxMembers"))
}

fn answer(
    call: &Call,
    analysis: &Analysis,
    is_kept: bool,
    written: Option<&Destination>,
) -> Result<Output, ToolError> {
    let (mode, most) = mode_and_most(call);
    let (snapshot, total) = (&analysis.snapshot, analysis.snapshot.members().count());
    if mode == "ranking" {
        let mut report = ranking(snapshot, most.unwrap_or(RANKED));
        report.notes.push(format!("analysisId {}", analysis.id));
        report.notes.extend(written.map(|file| format!("wrote {}", file.name)));
        report.set("analysisId", analysis.id.as_str());
        return call.answer_without_solution(report, &analysis.id["sha256:".len()..][..12]);
    }
    let returned = if mode == "full" { total } else { total.min(most.unwrap_or(SUMMARY_MEMBERS)) };
    let mut answer = json!({
        "schemaVersion": "complexity-mcp-analysis/1.0", "analysisId": analysis.id, "responseMode": mode, "reusable": is_kept, "isTruncated": returned < total,
        "totalMemberCount": total, "returnedMemberCount": returned,
        "report": (mode == "full").then_some(snapshot), "summary": (mode != "full").then(|| summary(snapshot, returned)),
    });
    if mode == "summary" && !snapshot.not_loaded.is_empty() {
        answer["summary"]["notLoaded"] = json!(snapshot.not_loaded);
    }
    let answer = Output::of_json(answer);
    if call.paging().fits(&answer) {
        Ok(answer)
    } else {
        Err(ToolError::new(
            "answer_too_large",
            format!("that answer has {} bytes", answer.text.len()),
            "Use fewer `maxMembers`, or the default ranking with `output`.",
        ))
    }
}

fn summary(snapshot: &Snapshot, returned: usize) -> Value {
    let member = |it: &Member| json!({"stableId": it.stable_id, "displayName": it.display_name, "kind": it.kind, "complexityStatus": it.big_o.status, "complexity": it.big_o.value});
    let total = snapshot.members().count();
    json!({
        "reportSchemaVersion": snapshot.schema_version, "projectCount": snapshot.projects.len(), "fileCount": snapshot.projects.iter().map(|it| it.files.len()).sum::<usize>(),
        "totalMemberCount": total, "unknownMemberCount": snapshot.members().filter(|it| it.big_o.is_unknown).count(), "isTruncated": returned < total,
        "members": snapshot.members().take(returned).map(member).collect::<Value>(),
    })
}

/// How many of the methods that have a body got a bound.
pub fn coverage(snapshot: &Snapshot) -> String {
    let methods: Vec<_> = snapshot
        .members()
        .filter(|it| it.kind == "OrdinaryMethod" && it.nloc.value.is_some())
        .collect();
    let count = |test: fn(&Member) -> bool| methods.iter().filter(|it| test(it)).count();
    let assumed = count(|it| {
        !it.big_o.is_unknown && it.whole().is_some_and(|step| !step.estimate.assumptions.is_empty())
    });
    let (bounded, loops, bounded_loops) = (
        count(|it| !it.big_o.is_unknown),
        count(|it| it.account.has_loop),
        count(|it| it.account.has_loop && !it.big_o.is_unknown),
    );
    format!(
        "{bounded} of {} methods have a bound ({assumed} under an assumption), and \
         {bounded_loops} of the {loops} with a loop",
        methods.len()
    )
}

fn ranking(snapshot: &Snapshot, most: usize) -> Report<'_> {
    let members = snapshot.ranking();
    let mut report = Report { head: vec![coverage(snapshot)], ..Report::default() };
    report.set("totalMemberCount", members.len());
    analyses::note_not_loaded(&mut report, &snapshot.not_loaded);
    let entries = members.into_iter().map(|(project, it)| {
        Entry::new(
            Origin {
                project: &project.name,
                file: &it.location.file_path,
                in_test: it.account.in_test,
                ..Origin::default()
            },
            move || row(it),
        )
    });
    let mut list = List::new("members", ("member", "members"), entries);
    list.limit_to(most);
    report.lists.push(list);
    report
}

pub fn row(member: &Member) -> Row {
    let (at, cognitive) = (&member.location, member.cognitive_complexity.value.unwrap_or(0.0));
    let head = format!(
        "{}  {}  {}:{}  cognitive {cognitive}",
        member.verdict(),
        member.account.name,
        at.file_path,
        at.start_line
    );
    let explanation = member.explanation();
    let text = if explanation.is_empty() {
        head
    } else {
        format!("{head}\n  {}", clip(&explanation, MAX_EXPLANATION_BYTES))
    };
    let json = json!({"stableId": member.stable_id, "complexity": member.big_o.value, "cause": member.account.cause, "variables": member.whole().map(|it| &it.dimensions),
        "file": at.file_path, "line": at.start_line, "cognitiveComplexity": cognitive as u64});
    Row { headings: Vec::new(), text, json: parts::sparse(json) }
}
