//! `get_project_graph`, which pages projects and each one's files apart.

use serde_json::{Value, json};
use sharpsight_analysis::overview;
use sharpsight_analysis::overview::ProjectSummary;
use sharpsight_navigation::{Contract, Scope};
use sharpsight_workspace::Snapshot;

use crate::answer::Origin;
use crate::error::ToolError;
use crate::peers::shapes::with;
use crate::server::Call;
use crate::tools::parts::sparse;

/// For the answer's own fields.
const RESERVE_BYTES: usize = 900;

fn bytes(value: &Value) -> usize {
    value.to_string().len() + 1
}

pub fn project_graph(call: &Call) -> Result<Value, ToolError> {
    let (opened, paging) = (call.open()?, call.paging());
    let snapshot = &*opened.snapshot;
    if call
        .arguments
        .text("expectedSnapshotVersion")
        .is_some_and(|version| version != snapshot.version())
    {
        return Err(ToolError::new(
            "content_changed",
            "the code has changed since the previous page",
            "Start over.",
        ));
    }
    let mut all = overview::projects(&Scope::of_project(snapshot, call.arguments.text("project"))?);
    all.retain(|project| call.filters.keeps(Origin { project: project.name, ..Origin::default() }));
    let offset = call.arguments.integer("offset").unwrap_or(0);
    let wanted =
        all.iter().skip(offset).take(call.arguments.integer("maxResults").unwrap_or(usize::MAX));
    let (mut room, mut projects, mut edges, mut omitted) =
        (paging.bytes() - RESERVE_BYTES, Vec::new(), Vec::new(), Vec::new());
    let (is_brief, mut is_limited) = (call.arguments.switch("summaryOnly"), false);
    if is_brief {
        omitted.extend(["packages", "references", "edges", "files", "outlines"]);
    }
    for project in wanted {
        let mut json = json!({
            "name": project.name,
            "path": project.path,
            "frameworks": project.frameworks,
            "fileCount": project.files.len(),
        });
        let own_edges: Vec<_> =
            project.references.iter().map(|to| json!({"from": project.name, "to": to})).collect();
        let includes_packages = call.cosmetic.get("includePackages").is_none_or(|it| it == true);
        let mut packages = Vec::new();
        if includes_packages {
            for package in &project.packages {
                packages.push(json!({"name": package.name, "version": package.version}));
            }
        }
        let details = json!({"references": project.references, "packages": packages});
        let detail_bytes =
            if is_brief { 0 } else { bytes(&details) + own_edges.iter().map(bytes).sum::<usize>() };
        let fits = bytes(&json) + detail_bytes <= room;
        is_limited |= !fits;
        if !fits && !projects.is_empty() {
            break;
        } else if !fits {
            omitted.extend(["packages", "references", "edges"]);
        } else if !is_brief {
            room -= own_edges.iter().map(bytes).sum::<usize>();
            edges.extend(own_edges);
            json = with(json, details);
        }
        if !is_brief && call.arguments.text("fileFilter").is_some() {
            let files = files(call, snapshot, project, room.saturating_sub(bytes(&json) + 100));
            json = with(json, files);
        }
        room = room.saturating_sub(bytes(&json));
        projects.push(json);
    }
    let next = Some(offset + projects.len()).filter(|&next| next < all.len());
    let has_more_files = projects.iter().any(|it| it["filePage"]["nextFileOffset"].is_u64());
    let answer = json!({
        "solutionPath": snapshot.solution().path,
        "snapshot": {"version": snapshot.version()},
        "totalProjects": all.len(),
        "showingProjects": projects.len(),
        "truncated": next.is_some() || has_more_files,
        "projects": projects,
        "dependencyEdges": edges,
        "nextProjectOffset": next,
        "budgetLimited": is_limited,
        "omittedDetails": omitted,
    });
    Ok(with(answer, sparse(json!({"outputBudget": paging.reduction()}))))
}

fn files(call: &Call, snapshot: &Snapshot, project: &ProjectSummary, mut room: usize) -> Value {
    let number =
        |name| call.cosmetic.get(name).and_then(Value::as_u64).map(|number| number as usize);
    let all: Vec<_> = project
        .files
        .iter()
        .filter(|file| call.filters.keeps(Origin { file, ..Origin::default() }))
        .collect();
    let (offset, mut shown) = (number("fileOffset").unwrap_or(0), Vec::new());
    for file in all.iter().skip(offset).take(number("maxFiles").unwrap_or(usize::MAX)) {
        let contract = call
            .cosmetic
            .get("includeOutlines")
            .filter(|&it| it == true)
            .and_then(|_| Contract::in_solution(snapshot, file));
        let outline = contract.map(|it| {
            it.declarations.into_iter().map(|declared| declared.signature).collect::<Value>()
        });
        let mut json = sparse(json!({"path": file, "outline": outline}));
        if bytes(&json) > room && shown.is_empty() {
            json = json!({"path": file, "outlineOmitted": true});
        }
        let Some(rest) = room.checked_sub(bytes(&json)) else { break };
        room = rest;
        shown.push(json);
    }
    let next = Some(offset + shown.len()).filter(|&next| next < all.len());
    json!({"files": shown, "filePage": {"total": all.len(), "nextFileOffset": next}})
}
