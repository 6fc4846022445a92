//! `find_callees` with `only`: the effects that a member can have, or the exceptions that escape it.

use serde_json::{Value, json};
use sharpsight_analysis::graph::{Graph, MayRun, Outcome, Outcomes, find_effects, find_throws};
use sharpsight_navigation::{Entity, require_code};
use sharpsight_workspace::Opened;

use super::parts;
use crate::answer::{Entry, List, Output, Report, Row, counted};
use crate::error::ToolError;
use crate::server::Call;

const MAX_NAMED: usize = 4;

/// `only` is `effects` or `throws`.
pub fn answer(
    call: &Call,
    opened: &Opened,
    entity: Entity,
    only: &str,
) -> Result<Output, ToolError> {
    require_code(entity, only)?;
    let given_depth = call.arguments.given().get("depth").and(call.arguments.integer("depth"));
    let depth = given_depth.unwrap_or(usize::MAX);
    let mut graph = Graph::of(&opened.snapshot, call.control)?;
    graph.start_at(entity, call.control)?;
    let relation = MayRun::of(&graph, call.control)?;
    let (outcomes, field, nouns) = if only == "effects" {
        (find_effects(&relation, entity, depth)?, "effects", ("effect", "effects"))
    } else {
        (find_throws(&relation, entity, depth)?, "throws", ("throw in source", "throws in source"))
    };

    let mut report = parts::report_on(entity);
    let kinds = outcomes.found.chunk_by(|a, b| a.kind == b.kind);
    report.digest.extend(kinds.map(|same| format!("{} {}", same.len(), same[0].kind)));
    let entries =
        outcomes.found.iter().map(|it| Entry::new(parts::origin(it.location), move || row(it)));
    report.lists.push(List::new(field, nouns, entries));
    parts::add_completeness(&mut report, &outcomes.blindness);
    parts::note_by_name(&mut report, outcomes.found.iter().filter(|it| it.is_by_name).count());
    add_unseen(&mut report, &outcomes, only);
    call.answer(opened, report)
}

fn add_unseen(report: &mut Report, outcomes: &Outcomes, only: &str) {
    let packages = Vec::from_iter(outcomes.compiled.iter().copied());
    let named = parts::some_of(&packages, MAX_NAMED);
    if only == "throws" {
        let and_packages = if packages.is_empty() { String::new() } else { format!(", {named}") };
        report.notes.push(format!("not seen: what compiled code throws (.NET{and_packages})"));
    } else if !packages.is_empty() {
        report.notes.push(format!("not seen: other effects within {named}"));
    }
    if !packages.is_empty() {
        report.set("compiled", packages);
    }

    let mut doubts = Vec::new();
    if outcomes.unbound_calls > 0 {
        let calls = counted(outcomes.unbound_calls, ("call", "calls"));
        doubts.push(format!("{calls} into code that is missing; run dotnet restore"));
        report.set("unboundCalls", outcomes.unbound_calls);
    }
    if !outcomes.unimplemented.is_empty() {
        let names: Vec<_> = outcomes.unimplemented.iter().map(Entity::short_name).collect();
        doubts.push(format!("{}, which no source implements", parts::some_of(&names, MAX_NAMED)));
        report.set("unimplemented", names);
    }
    if outcomes.is_cut {
        doubts.push("what lies beyond depth; leave that out to follow all".to_owned());
    }
    if !doubts.is_empty() || !outcomes.blindness.sites.is_empty() {
        report.complete = Some(false);
    }
    report.notes.extend(doubts.into_iter().map(|doubt| format!("not followed: {doubt}")));
}

fn row(outcome: &Outcome) -> Row {
    let at = outcome.location;
    let names: Vec<_> = outcome.path.iter().map(Entity::short_name).collect();
    let text = parts::columns([
        Some(format!("{}:{}", at.file, at.line)),
        Some(outcome.call.clone().unwrap_or_else(|| at.snippet())),
        outcome.is_by_name.then(|| parts::BY_NAME.to_owned()),
        (!names.is_empty()).then(|| format!("via {}", names.join(" > "))),
    ]);
    let fields = json!({
        "kind": outcome.kind,
        "call": outcome.call,
        "source": at.snippet(),
        "byName": outcome.is_by_name,
        "path": outcome.path.iter().map(Entity::selector).collect::<Value>(),
    });
    Row { headings: vec![outcome.kind.clone()], text, json: parts::placed(at, fields) }
}
