//! `find_dead_code_candidates`: what nothing reaches, or what keeps one symbol alive.

use std::path::Path;

use serde_json::{Map, Value, json};
use sharpsight_analysis::graph::{Graph, NodeId};
use sharpsight_analysis::{Candidate, DeadCodeQuery, Keeper, Liveness};
use sharpsight_navigation::{Entity, Scope};
use sharpsight_vfs::path;
use sharpsight_workspace::Snapshot;

use super::parts;
use crate::answer::{Entry, List, Output, Report, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_NAMED: usize = 3;
const MAX_CHAIN: usize = 8;

pub const TOOL: Tool = Tool {
    name: "find_dead_code_candidates",
    title: "Find dead code",
    description: "Types and members that nothing reaches, with confidence; with symbol, whether \
                  it can go or what keeps it. Unlike grep it spares what frameworks, markup and \
                  reflection use.",
    core: false,
    effects: Effects::READS,
    arguments: &[
        &[
            Argument { required: false, ..shared::SYMBOL[0] },
            Argument::switch("includePublicTypes", "For an application"),
            Argument::switch("includePublicMembers", "Likewise"),
            Argument::new("includePrivateMembers", Kind::Switch { default: true }, "List members")
                .unlisted(),
            Argument::new(
                "includeInternalTypes",
                Kind::Switch { default: true },
                "List types that are not public",
            )
            .unlisted(),
            Argument::switch("includeTests", "Search test projects too").unlisted(),
            Argument::new(
                "excludePaths",
                Kind::Places,
                "Leave out files whose paths hold one of these",
            )
            .unlisted(),
            shared::PROJECT,
            shared::FILTERS[0],
            shared::FILTERS[1],
            shared::MAX_RESULTS,
        ],
        shared::ANSWER,
    ],
    fields: &[
        ("total", "integer"),
        ("complete", "boolean"),
        ("candidates", "array"),
        ("skipped", "object"),
        ("deletable", "boolean"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let snapshot = &*opened.snapshot;
    let arguments = &call.arguments;
    let entity = match arguments.text("symbol") {
        Some(_) => Some(parts::selected(call, &opened)?),
        None => None,
    };
    let graph = Graph::of(snapshot, call.control)?;
    let is_test_code = entity.and_then(|entity| entity.location()).is_some_and(|at| at.in_test);
    let public_members = arguments.switch("includePublicMembers");
    let query = DeadCodeQuery {
        public_types: arguments.switch("includePublicTypes") || public_members,
        public_members,
        tests: arguments.switch("includeTests") || is_test_code,
        subject: entity.map(|entity| graph.find(entity)).transpose()?,
    };
    let liveness = Liveness::of(&graph, snapshot, &query, call.control)?;

    let mut report = match (entity, query.subject) {
        (Some(entity), Some(node)) => verdict(entity, node, &liveness),
        _ => candidates(call, snapshot, &query, &liveness)?,
    };
    parts::add_gaps(&mut report, &graph.gaps);
    call.answer(&opened, report)
}

/// The answer without `symbol`: all that nothing reaches.
fn candidates<'s>(
    call: &Call,
    snapshot: &Snapshot,
    query: &DeadCodeQuery,
    liveness: &Liveness<'_, 's>,
) -> Result<Report<'s>, ToolError> {
    let found = wanted(call, snapshot, liveness)?;
    let origin = |candidate: &Candidate<'s>| parts::origin(candidate.entity.location());

    let mut report = Report::default();
    let high = found.iter().filter(|it| it.doubt.is_none() && call.filters.keeps(origin(it)));
    report.digest.push(format!("{} of high confidence, listed first", high.count()));
    let entries = found.into_iter().map(|it| Entry::new(origin(&it), move || row(&it)));
    report
        .lists
        .push(List::new("candidates", ("candidate", "candidates"), entries).counting_files());
    if !query.public_types {
        let note = "public code counts as used; in an application, set includePublicTypes";
        report.notes.push(note.to_owned());
    }
    let spared = liveness.spared().into_iter();
    let spared: Map<_, _> = spared.map(|(reason, count)| (reason.into(), count.into())).collect();
    report.set("skipped", spared);
    let projects = snapshot.solution().projects.iter();
    report.set("projectsScanned", projects.filter(|it| !it.compilations.is_empty()).count());

    let idle = idle_registrations(liveness)?;
    if !idle.is_empty() {
        let names = parts::some_of(&idle, MAX_NAMED);
        report.notes.push(format!("registered for dead code alone: {names}"));
    }
    report.set("registrationsWithOnlyDeadConsumers", idle);
    Ok(report)
}

/// The candidates that the call's arguments keep, those of high confidence first.
pub fn wanted<'s>(
    call: &Call,
    snapshot: &Snapshot,
    liveness: &Liveness<'_, 's>,
) -> Result<Vec<Candidate<'s>>, ToolError> {
    let scope = Scope::of_project(snapshot, call.arguments.text("project"))?;
    let mut found = liveness.candidates();
    found.retain(|candidate| is_wanted(call, &scope, candidate.entity));
    found.sort_by_key(|candidate| candidate.doubt.is_some());
    Ok(found)
}

/// Names the registrations whose consumers are all dead.
pub fn idle_registrations(liveness: &Liveness) -> Result<Vec<String>, ToolError> {
    let idle = liveness.idle_registrations()?.into_iter();
    Ok(idle
        .map(|it| format!("{} at {}:{}", it.service, it.location.file, it.location.line))
        .collect())
}

fn is_wanted(call: &Call, scope: &Scope, entity: Entity) -> bool {
    let Some(at) = entity.location() else { return false };
    let switch = if entity.is_type() { "includeInternalTypes" } else { "includePrivateMembers" };
    let is_of_wanted_sort =
        call.arguments.switch(switch) || entity.accessibility() == Some("public");
    let projects = scope.named_projects();
    let is_in_scope = projects.is_empty() || projects.iter().any(|it| it.name == at.project);
    let file = at.file.to_lowercase();
    let full_path = path::join(&entity.snapshot.solution().directory, at.file);
    let full_path = path::to_slashes(&full_path).to_lowercase();
    let is_excluded = call.arguments.list("excludePaths").iter().any(|part| {
        let part = part.replace('\\', "/").to_lowercase();
        file.contains(part.trim_matches(['*', '/']))
            || Path::new(&part).is_absolute() && full_path.starts_with(part.trim_end_matches('*'))
    });
    is_of_wanted_sort && is_in_scope && !is_excluded
}

/// The answer for one symbol: that it can go, or what keeps it alive.
fn verdict<'s>(entity: Entity, node: NodeId, liveness: &Liveness) -> Report<'s> {
    let mut report = parts::report_on(entity);
    let Some(candidate) = liveness.candidate(node) else {
        report.set("deletable", false);
        add_keepers(&mut report, &liveness.keepers(node));
        return report;
    };
    report.head.push(match doubt_text(&candidate) {
        Some(doubt) => format!("nothing alive uses it, but {doubt}"),
        None => "nothing alive uses it: it can be deleted".to_owned(),
    });
    report.set("deletable", candidate.doubt.is_none());
    report.set("candidates", vec![row(&candidate).json]);
    report
}

fn add_keepers(report: &mut Report, chain: &[Keeper]) {
    report.head.push("alive:".to_owned());
    for (position, keeper) in chain.iter().enumerate().take(MAX_CHAIN) {
        let name = keeper.entity.short_name();
        let step = match chain.get(position + 1) {
            Some(next) => format!("  {name} {} {}", keeper.reason, next.entity.short_name()),
            None => format!("  {name}: {}", keeper.reason),
        };
        let site = keeper.site.map(|at| format!("{}:{}", at.file, at.line));
        report.head.push(parts::columns([Some(step), site]));
    }
    if chain.len() > MAX_CHAIN
        && let Some(last) = chain.last()
    {
        report.head.push(format!("  and so on to {}: {}", last.entity.short_name(), last.reason));
    }
    let link =
        |it: &Keeper| parts::placed(it.site, json!({"id": it.entity.id(), "reason": it.reason}));
    report.set("keptAliveBy", chain.iter().take(MAX_CHAIN).map(link).collect::<Value>());
}

/// Why a candidate may be needed after all, with the dead code that uses it.
fn doubt_text(candidate: &Candidate) -> Option<String> {
    let mut text = candidate.doubt?.to_owned();
    if !candidate.kept_alive_by.is_empty() {
        let users: Vec<_> = candidate.kept_alive_by.iter().map(Entity::short_name).collect();
        text += &format!(": {}", parts::some_of(&users, MAX_NAMED));
    }
    Some(text)
}

fn row(candidate: &Candidate) -> Row {
    let entity = candidate.entity;
    let confidence = if candidate.doubt.is_none() { "high" } else { "medium" };
    let users: Vec<_> = candidate.kept_alive_by.iter().take(MAX_CHAIN).map(Entity::id).collect();
    let fields = json!({
        "accessibility": entity.accessibility(),
        "confidence": confidence,
        "reason": candidate.doubt.unwrap_or("nothing uses it"),
        "keptAliveBy": users,
    });
    let name = if entity.is_type() { entity.short_name() } else { entity.listed_name() };
    let text = parts::columns([Some(format!("{} {name}", entity.kind())), doubt_text(candidate)]);
    let json = parts::joined(parts::symbol_json(entity), fields);
    let mut row = parts::declaration_row(entity, &text, json);
    row.headings.insert(0, format!("{confidence} confidence"));
    row
}
