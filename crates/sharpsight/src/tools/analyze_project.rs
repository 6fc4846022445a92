//! `analyze_project`: the members that cost most, with their causes.

use serde_json::{Value, json};
use sharpsight_complexity::Coverage;
use sharpsight_complexity::snapshot::{Lead, Member, Snapshot};

use super::analyses::{self, Analysis};
use super::outputs::Destination;
use super::parts;
use crate::answer::{Entry, List, Origin, Output, Report, Row, clip};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_LEADS: usize = 2;
const MAX_MORE_LINES: usize = 8;
const RANKED: usize = 20;
const SUMMARY_MEMBERS: usize = 100;
const MAX_EXPLANATION_BYTES: usize = 400;

pub const PATH: Argument =
    Argument::new("path", Kind::Text, "A project or solution; default: the solution");

pub const TOOL: Tool = Tool {
    name: "analyze_project",
    title: "Analyze complexity",
    description: "Ranks members by the cost that they make, with Big-O and the mend, such as a \
                  query or List.Contains in a loop, across calls that grep cannot follow.",
    core: false,
    effects: Effects { read_only: false, ..Effects::READS },
    arguments: &[
        &[
            PATH,
            Argument::new(
                "responseMode",
                Kind::OneOf(&["ranking", "summary", "full"]),
                "ranking is text; the others are JSON",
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

/// The form of the answer. A number is the most members that it lists.
#[derive(Clone, Copy)]
enum Mode {
    Ranking(usize),
    Summary(usize),
    Full,
}

impl Mode {
    fn of(call: &Call) -> Result<Self, ToolError> {
        match (call.arguments.text("responseMode"), call.arguments.integer("maxMembers")) {
            (Some("full"), Some(_)) => Err(ToolError::invalid_argument(
                "`maxMembers` does not go with responseMode full",
                "Use responseMode summary.",
            )),
            (Some("full"), None) => Ok(Self::Full),
            (Some("summary"), most) => Ok(Self::Summary(most.unwrap_or(SUMMARY_MEMBERS))),
            (_, most) => Ok(Self::Ranking(most.unwrap_or(RANKED))),
        }
    }
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let mode = Mode::of(call)?;
    let fresh = analyses::fresh(call)?;
    let analysis = &*fresh.analysis;
    let destination = match call.arguments.text("output") {
        Some(output) => Some(Destination::of(call, &fresh.base, output, analyses::is_snapshot)?),
        None => None,
    };
    let answer = match mode {
        Mode::Ranking(most) => {
            let mut report = ranking(analysis, most);
            if let Some(destination) = &destination {
                report.notes.push(format!("wrote {}", destination.name));
            }
            call.answer_without_solution(report, analysis.version())?
        }
        Mode::Summary(most) => unpaged(call, summary(analysis, most))?,
        Mode::Full => unpaged(call, full(analysis))?,
    };
    // The write comes last, so that a call which fails has written nothing.
    if let Some(destination) = destination {
        destination.write(call, &sharpsight_complexity::to_json(&analysis.snapshot))?;
    }
    Ok(answer)
}

fn unpaged(call: &Call, json: Value) -> Result<Output, ToolError> {
    let answer = Output::of_json(json);
    if !call.paging().fits(&answer) {
        return Err(ToolError::new(
            "answer_too_large",
            format!("that answer has {} bytes", answer.text.len()),
            "Use fewer `maxMembers`, or the default ranking with `output`.",
        ));
    }
    Ok(answer)
}

/// What the two JSON answers have in common. Each fills in one of the last two fields.
fn envelope(analysis: &Analysis, mode: &str, most: usize) -> Value {
    let total = analysis.snapshot.members().count();
    json!({
        "schemaVersion": "complexity-mcp-analysis/1.0",
        "analysisId": analysis.id,
        "responseMode": mode,
        "reusable": analysis.is_kept,
        "isTruncated": most < total,
        "totalMemberCount": total,
        "returnedMemberCount": total.min(most),
        "report": null,
        "summary": null,
    })
}

fn full(analysis: &Analysis) -> Value {
    let mut answer = envelope(analysis, "full", usize::MAX);
    answer["report"] = json!(analysis.snapshot);
    answer
}

fn summary(analysis: &Analysis, most: usize) -> Value {
    let snapshot = &analysis.snapshot;
    let member_json = |member: &Member| {
        json!({
            "stableId": member.stable_id,
            "displayName": member.display_name,
            "kind": member.kind,
            "complexityStatus": member.big_o.status,
            "complexity": member.big_o.value,
        })
    };
    let total = snapshot.members().count();
    let mut answer = envelope(analysis, "summary", most);
    answer["summary"] = json!({
        "reportSchemaVersion": snapshot.schema_version,
        "projectCount": snapshot.projects.len(),
        "fileCount": snapshot.projects.iter().map(|project| project.files.len()).sum::<usize>(),
        "totalMemberCount": total,
        "unknownMemberCount": snapshot.members().filter(|member| member.big_o.is_unknown).count(),
        "isTruncated": most < total,
        "members": snapshot.members().take(most).map(member_json).collect::<Value>(),
    });
    if !snapshot.not_loaded.is_empty() {
        answer["summary"]["notLoaded"] = json!(snapshot.not_loaded);
    }
    answer
}

/// Says how many of the methods that have a body got a bound.
pub fn coverage(snapshot: &Snapshot) -> String {
    let Coverage { methods, bounded, assumed, with_loop, bounded_with_loop } =
        Coverage::of(snapshot);
    format!(
        "{bounded} of {methods} methods have a bound ({assumed} under an assumption), and \
         {bounded_with_loop} of the {with_loop} with a loop"
    )
}

fn ranking(analysis: &Analysis, most: usize) -> Report<'_> {
    let snapshot = &analysis.snapshot;
    let members = snapshot.ranking();
    let mut report = Report { head: vec![coverage(snapshot)], ..Report::default() };
    report.set("totalMemberCount", members.len());
    parts::note_not_loaded(&mut report, &snapshot.not_loaded);
    report.notes.push(format!("analysisId {}", analysis.id));
    report.set("analysisId", analysis.id.as_str());
    let entries = members.into_iter().map(|(project, member)| {
        let origin = Origin {
            project: &project.name,
            file: &member.location.file_path,
            in_test: member.account.in_test,
            ..Origin::default()
        };
        Entry::new(origin, move || row(member))
    });
    let mut list = List::new("members", ("member", "members"), entries);
    list.limit_to(most);
    report.lists.push(list);
    report
}

/// A member in a ranking. Its leads, if it has any, say more than the cause of its bound does.
pub fn row(member: &Member) -> Row {
    described(member, member.account.leads.is_empty())
}

pub fn described(member: &Member, explains: bool) -> Row {
    let (file, line) = (&member.location.file_path, member.location.start_line);
    let cognitive = member.cognitive_complexity.value.unwrap_or(0.0);
    let name = &member.account.name;
    let mut text = format!("{}  {name}  {file}:{line}  cognitive {cognitive}", member.verdict());
    let leads = &member.account.leads;
    for (position, Lead { line, finding, mend, .. }) in leads.iter().take(MAX_LEADS).enumerate() {
        text += &format!("\n  line {line}: {finding}");
        if position == 0 || leads[position - 1].mend != *mend {
            text += &format!("; {mend}");
        }
    }
    if leads.len() > MAX_LEADS {
        let mut lines: Vec<_> = leads[MAX_LEADS..].iter().map(|it| it.line).collect();
        lines.sort_unstable();
        let lines: Vec<_> = lines.iter().map(u32::to_string).collect();
        text += &format!("\n  more at line {}", parts::some_of(&lines, MAX_MORE_LINES));
    }
    let explanation = member.explanation();
    if explains && !explanation.is_empty() {
        text += &format!("\n  {}", clip(&explanation, MAX_EXPLANATION_BYTES));
    }
    let json = json!({
        "stableId": member.stable_id,
        "complexity": member.big_o.value,
        "leads": (!leads.is_empty()).then_some(leads),
        "cause": member.account.cause,
        "variables": member.whole().map(|step| &step.dimensions),
        "file": file,
        "line": line,
        "cognitiveComplexity": cognitive as u64,
    });
    Row { headings: Vec::new(), text, json: parts::sparse(json) }
}
