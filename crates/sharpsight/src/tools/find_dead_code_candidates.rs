//! `find_dead_code_candidates`: what nothing reaches, or what keeps one symbol alive.

use serde_json::{Value, json};
use sharpsight_analysis::graph::{Graph, NodeId};
use sharpsight_analysis::{Candidate, DeadCodeQuery, Keeper, Liveness};
use sharpsight_frameworks::find_registrations;
use sharpsight_navigation::{Entity, Scope};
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
    let (opened, arguments) = (call.open()?, &call.arguments);
    let snapshot = &*opened.snapshot;
    let entity = arguments.text("symbol").map(|_| parts::selected(call, &opened)).transpose()?;
    let graph = Graph::of(snapshot, call.control)?;
    let is_test = entity.and_then(|entity| entity.location()).is_some_and(|at| at.in_test);
    let public_members = arguments.switch("includePublicMembers");
    let public_types = arguments.switch("includePublicTypes") || public_members;
    let query = DeadCodeQuery {
        public_types,
        public_members,
        tests: arguments.switch("includeTests") || is_test,
        subject: entity.map(|it| graph.find(it)).transpose()?,
    };
    let liveness = Liveness::of(&graph, snapshot, &query, call.control)?;
    if let Some((entity, node)) = entity.zip(query.subject) {
        let mut report = verdict(entity, node, &liveness);
        parts::add_gaps(&mut report, &graph.gaps);
        return call.answer(&opened, report);
    }
    let scope = Scope::of_project(snapshot, arguments.text("project"))?;
    let mut found = liveness.candidates();
    found.retain(|candidate| is_wanted(call, &scope, candidate.entity));
    found.sort_by_key(|candidate| candidate.doubt.is_some());
    let entries =
        found.iter().map(|it| Entry::new(parts::origin(it.entity.location()), move || row(it)));
    let mut report = Report {
        lists: vec![List::new("candidates", ("candidate", "candidates"), entries).counting_files()],
        ..Report::default()
    };
    let high = found
        .iter()
        .filter(|it| it.doubt.is_none() && call.filters.keeps(parts::origin(it.entity.location())))
        .count();
    report.digest.push(format!("{high} of high confidence, listed first"));
    report.notes.extend((!public_types).then(|| {
        "public code counts as used; in an application, set includePublicTypes".to_owned()
    }));
    report.set(
        "skipped",
        Value::Object(
            liveness
                .spared()
                .into_iter()
                .map(|(reason, count)| (reason.to_owned(), count.into()))
                .collect(),
        ),
    );
    let scanned =
        snapshot.solution().projects.iter().filter(|project| !project.compilations.is_empty());
    report.set("projectsScanned", scanned.count());
    add_idle_registrations(&mut report, call, snapshot, &liveness)?;
    parts::add_gaps(&mut report, &graph.gaps);
    call.answer(&opened, report)
}

fn is_wanted(call: &Call, scope: &Scope, entity: Entity) -> bool {
    let Some(at) = entity.location() else { return false };
    let file = at.file.to_lowercase();
    let switch = if entity.is_type() { "includeInternalTypes" } else { "includePrivateMembers" };
    let projects = scope.named_projects();
    (call.arguments.switch(switch) || entity.accessibility() == Some("public"))
        && (projects.is_empty() || projects.iter().any(|project| project.name == at.project))
        && !call.arguments.list("excludePaths").iter().any(|part| {
            file.contains(part.replace('\\', "/").to_lowercase().trim_matches(['*', '/']))
        })
}

/// A registration keeps its classes alive, though all that asks for them may be dead.
fn add_idle_registrations(
    report: &mut Report,
    call: &Call,
    snapshot: &Snapshot,
    liveness: &Liveness,
) -> Result<(), ToolError> {
    let all = find_registrations(snapshot, call.control)?;
    let idle = all.found.iter().filter(|it| {
        !it.consumers.is_empty() && it.consumers.iter().all(|user| !liveness.is_alive(user.entity))
    });
    let names: Vec<_> = idle
        .map(|it| format!("{} at {}:{}", it.service, it.location.file, it.location.line))
        .collect();
    report.notes.extend(
        (!names.is_empty()).then(|| {
            format!("registered for dead code alone: {}", parts::some_of(&names, MAX_NAMED))
        }),
    );
    report.set("registrationsWithOnlyDeadConsumers", names);
    Ok(())
}

fn verdict<'s>(entity: Entity, node: NodeId, liveness: &Liveness) -> Report<'s> {
    let mut report = parts::report_on(entity);
    let candidate = liveness.candidate(node);
    report.set("deletable", candidate.as_ref().is_some_and(|it| it.doubt.is_none()));
    if let Some(candidate) = &candidate {
        let doubt = reason(candidate).map(|doubt| format!(", but {doubt}"));
        report.head.push(format!(
            "nothing alive uses it{}",
            doubt.as_deref().unwrap_or(": it can be deleted")
        ));
        report.set("candidates", vec![row(candidate).json]);
        return report;
    }
    let chain = liveness.keepers(node);
    report.head.push("alive:".to_owned());
    for (position, keeper) in chain.iter().enumerate().take(MAX_CHAIN) {
        let next = chain
            .get(position + 1)
            .map(|next| format!(" {} {}", keeper.reason, next.entity.short_name()));
        let step = format!(
            "  {}{}",
            keeper.entity.short_name(),
            next.unwrap_or_else(|| format!(": {}", keeper.reason))
        );
        report.head.push(parts::columns([
            Some(step),
            keeper.site.map(|at| format!("{}:{}", at.file, at.line)),
        ]));
    }
    report.head.extend(
        chain
            .last()
            .filter(|_| chain.len() > MAX_CHAIN)
            .map(|last| format!("  and so on to {}: {}", last.entity.short_name(), last.reason)),
    );
    let link =
        |it: &Keeper| parts::placed(it.site, json!({"id": it.entity.id(), "reason": it.reason}));
    report.set("keptAliveBy", chain.iter().take(MAX_CHAIN).map(link).collect::<Value>());
    report
}

fn reason(candidate: &Candidate) -> Option<String> {
    let users: Vec<_> = candidate.kept_alive_by.iter().map(Entity::short_name).collect();
    let users = if users.is_empty() {
        String::new()
    } else {
        format!(": {}", parts::some_of(&users, MAX_NAMED))
    };
    candidate.doubt.map(|doubt| format!("{doubt}{users}"))
}

fn row(candidate: &Candidate) -> Row {
    let (entity, confidence) =
        (candidate.entity, if candidate.doubt.is_none() { "high" } else { "medium" });
    let fields = json!({
        "accessibility": entity.accessibility(),
        "confidence": confidence,
        "reason": candidate.doubt.unwrap_or("nothing uses it"),
        "keptAliveBy": candidate.kept_alive_by.iter().take(MAX_CHAIN).map(Entity::id).collect::<Vec<_>>(),
    });
    let name = if entity.is_type() { entity.short_name() } else { entity.listed_name() };
    let text = parts::columns([Some(format!("{} {name}", entity.kind())), reason(candidate)]);
    let mut row =
        parts::declaration_row(entity, &text, parts::joined(parts::symbol_json(entity), fields));
    row.headings.insert(0, format!("{confidence} confidence"));
    row
}
