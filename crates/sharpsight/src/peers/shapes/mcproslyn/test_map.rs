//! `test_map`: the test classes that use a symbol, reach it, or are named after it.

use serde::Serialize;
use serde_json::{Value, json};
use sharpsight_analysis::overview;
use sharpsight_analysis::testing::find_test_targets;
use sharpsight_navigation::{
    Entity, EntitySet, Location, Scope, SymbolQuery, find_references, find_symbols,
};

use super::subject::subject;
use super::symbols::{Place, own_type};
use super::{doubts, max_results, reply};
use crate::answer::counted;
use crate::error::ToolError;
use crate::server::Call;

const ENDINGS: [&str; 4] = ["Test", "Tests", "Spec", "Specs"];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Candidate {
    test_symbol: String,
    location: Place,
    confidence: &'static str,
    via: &'static str,
}

/// Each class once, under the first reason for which it was added.
#[derive(Default)]
struct Candidates {
    classes: EntitySet,
    rows: Vec<Candidate>,
}

impl Candidates {
    fn add(
        &mut self,
        holder: Option<Entity>,
        at: Option<Location>,
        is_sure: bool,
        via: &'static str,
    ) {
        if let (Some(class), Some(at)) = (holder.and_then(own_type), at)
            && self.classes.insert(class)
        {
            self.rows.push(Candidate {
                test_symbol: class.qualified_name(),
                location: Place::of(class.snapshot, at),
                confidence: if is_sure { "high" } else { "medium" },
                via,
            });
        }
    }
}

pub fn answer(call: &Call) -> Result<Value, ToolError> {
    let opened = call.open()?;
    let entity = subject(call, &opened.snapshot)?;
    let scope = Scope::everything(&opened.snapshot);
    // For mcpRoslyn, the name of a project is enough to make it one of tests.
    let mut projects = overview::projects(&scope);
    projects.retain(|it| it.is_test || ENDINGS.iter().any(|ending| it.name.ends_with(ending)));
    let scanned: Vec<_> = projects.iter().map(|it| it.name).collect();
    let is_in_tests = |at: &Location| scanned.contains(&at.project);

    let mut found = Candidates::default();
    let references = find_references(entity, false, call.control)?;
    for reference in references.found.iter().filter(|it| is_in_tests(&it.location)) {
        found.add(reference.enclosing, Some(reference.location), true, "reference");
    }
    let depth = call.arguments.integer("helperDepth").unwrap_or(1);
    let targets = find_test_targets(&[entity], depth, call.control)?;
    for target in &targets.found {
        let at = target.site.or(target.test.location());
        found.add(Some(target.test), at, !target.is_possible, "reference");
    }
    let pattern = format!("/{}/", ENDINGS.join("|"));
    let query = SymbolQuery { pattern: &pattern, kinds: &["class"], include_metadata: false };
    for class in find_symbols(&scope, &query, call.control)?.found {
        if is_named_after(class, entity) {
            found.add(Some(class), class.location().filter(is_in_tests), false, "name-match");
        }
    }

    let total = found.rows.len();
    found.rows.truncate(max_results(call));
    let result = json!({
        "candidates": found.rows,
        "testProjectsScanned": scanned,
        "truncated": total > found.rows.len(),
    });
    let summary = counted(total, ("candidate", "candidates"));
    Ok(reply(call, &summary, result, &doubts(&targets.blindness)))
}

/// `CartTests`, `TestCart` and their like are named after `Cart`, and after each of its members.
fn is_named_after(class: Entity, entity: Entity) -> bool {
    let mut names = own_type(entity).into_iter().chain([entity]).map(|it| it.name());
    names.any(|name| {
        let rests = [class.name().strip_prefix(name), class.name().strip_suffix(name)];
        rests.into_iter().flatten().any(|rest| ENDINGS.contains(&rest))
    })
}
