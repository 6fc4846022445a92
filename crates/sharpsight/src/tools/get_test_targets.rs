//! `get_test_targets`: the tests that reach a member, and the commands that run them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use sharpsight_analysis::testing::{
    FILTER_BYTES, ScenarioTarget, TestCommand, TestTarget, TestTargets, add_scenario_commands,
    find_test_targets, hooks_of, list_tests, test_commands,
};
use sharpsight_frameworks::select;
use sharpsight_navigation::{Entity, Scope};
use sharpsight_workspace::Opened;

use super::parts;
use crate::answer::{Entry, List, Origin, Output, Report, Row, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_SYMBOLS: usize = 16;
const MAX_NAMED: usize = 4;
const MAX_UNSEEN: usize = 20;
const MAX_HOOKS: usize = 12;

pub const HELPER_DEPTH: Argument = Argument::new(
    "helperDepth",
    Kind::Integer { min: 0, max: 64, default: Some(1) },
    "Members allowed in between",
);

pub const TOOL: Tool = Tool {
    name: "get_test_targets",
    title: "Get test targets",
    description: "The tests that may run a member or type, also through helpers, interfaces, \
                  set-up, messages and requests that grep misses, with the command that runs just \
                  those. With no symbol, all tests. Runs nothing.",
    core: false,
    effects: Effects::READS,
    arguments: &[
        &[
            Argument { required: false, ..shared::SYMBOL[0] },
            Argument::new("symbols", Kind::Places, "Up to 16"),
            shared::SYMBOL[1],
            HELPER_DEPTH,
            Argument::new(
                "nameContains",
                Kind::Text,
                "Keeps tests whose full name holds this text",
            )
            .unlisted(),
            shared::MAX_RESULTS,
        ],
        shared::ANSWER,
    ],
    fields: &[
        ("total", "integer"),
        ("complete", "boolean"),
        ("tests", "array"),
        ("commands", "array"),
        ("unresolved", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let entities = selected(call, &opened)?;
    let depth = call.arguments.integer("helperDepth").unwrap_or(1);
    let mut targets = if entities.is_empty() {
        let scope = Scope::of_project(&opened.snapshot, call.arguments.text("project"))?;
        list_tests(&scope, call.control)?
    } else {
        find_test_targets(&entities, depth, call.control)?
    };
    if let Some(part) = call.arguments.text("nameContains").map(str::to_lowercase) {
        targets.found.retain(|target| target.test.full_name().to_lowercase().contains(&part));
        targets.scenarios.retain(|target| target.scenario.name.to_lowercase().contains(&part));
    }

    let mut report = match entities[..] {
        [entity] => parts::report_on(entity),
        _ => Report::default(),
    };
    let is_first_page = call.arguments.integer("offset").unwrap_or(0) == 0;
    if is_first_page {
        add_commands(&mut report, &commands_for(call, &targets)?);
        add_evidence(&mut report, &targets.found);
        add_hooks(&mut report, &hooks_of(&targets.found, call.control)?);
    }
    report.lists.push(List::new("tests", ("test", "tests"), entries(&targets)).counting_files());
    parts::add_completeness(&mut report, &targets.blindness);
    if targets.unfollowed > 0 {
        report.notes.push(beyond_depth(&targets, &format!("helperDepth {depth}")));
        report.set("beyondDepth", targets.unfollowed);
        report.set("testsBeyondDepth", targets.tests_beyond);
        report.complete = Some(false);
    }
    let called_unseen = &targets.called_unseen;
    if !called_unseen.is_empty() {
        report.notes.push(format!("not listed: {}", behind_unseen_calls(called_unseen)));
        let nearest = parts::first(called_unseen, MAX_UNSEEN).iter();
        report.set("calledUnseen", nearest.map(Entity::selector).collect::<Value>());
        report.set("calledUnseenTotal", called_unseen.len());
        report.complete = Some(false);
    }
    call.answer(&opened, report)
}

/// What `symbol` and `symbols` name.
fn selected<'s>(call: &Call, opened: &'s Opened) -> Result<Vec<Entity<'s>>, ToolError> {
    let mut written = Vec::from_iter(call.arguments.text("symbol"));
    written.extend(call.arguments.list("symbols"));
    if written.len() > MAX_SYMBOLS {
        return Err(ToolError::invalid_argument(
            format!("{} symbols were given, and the limit is {MAX_SYMBOLS}", written.len()),
            "Name their type instead, or call again for the rest.",
        ));
    }
    let project = call.arguments.text("project");
    let mut entities = Vec::new();
    for symbol in written {
        entities.push(select(&opened.snapshot, symbol, project, call.control)?);
    }
    Ok(entities)
}

pub fn commands_for(call: &Call, targets: &TestTargets) -> Result<Vec<TestCommand>, ToolError> {
    let mut commands = test_commands(&targets.found, filter_bytes(call), call.control)?;
    add_scenario_commands(&mut commands, &targets.scenarios);
    Ok(commands)
}

/// Says what lies beyond a limit on the depth, or beyond what a search can look at.
pub fn beyond_depth(targets: &TestTargets, limit: &str) -> String {
    match targets.tests_beyond {
        0 => "not listed: tests behind unbound uses, which are too many to look up".to_owned(),
        count => {
            format!("not listed: {} beyond {limit}", counted(count, ("more test", "more tests")))
        }
    }
}

/// The commands' filters may take three eighths of the page, up to twice their usual room.
fn filter_bytes(call: &Call) -> usize {
    match call.arguments.integer("maxOutputBytes") {
        Some(page_bytes) => (page_bytes * 3 / 8).min(2 * FILTER_BYTES),
        None => FILTER_BYTES,
    }
}

/// Describes the tests that a search cannot have found, since they reach these members unseen.
pub fn behind_unseen_calls(members: &[Entity]) -> String {
    let names: BTreeSet<_> = members.iter().map(Entity::short_name).collect();
    let names = parts::some_of(&Vec::from_iter(names), MAX_NAMED);
    format!("any tests for which a framework or reflection calls {names}")
}

/// Says once for each kind of evidence what the rows would all repeat.
fn add_evidence(report: &mut Report, found: &[TestTarget]) {
    let mut kinds: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for recognition in found.iter().map(|target| &target.recognition) {
        let (attribute, signs) =
            recognition.evidence.split_once(" by name").unwrap_or((&recognition.evidence, ""));
        kinds.entry((recognition.framework, signs)).or_default().insert(attribute);
    }
    for ((framework, signs), attributes) in kinds {
        let attributes = parts::some_of(&Vec::from_iter(attributes), MAX_NAMED);
        let mut note = format!("{}: {attributes}", framework.name());
        if !signs.is_empty() {
            note += &format!(" by name{signs}, which is not restored");
        }
        report.notes.push(note);
    }
}

fn add_hooks(report: &mut Report, hooks: &[Entity]) {
    let names = Vec::from_iter(hooks.iter().map(Entity::listed_name).collect::<BTreeSet<_>>());
    if !names.is_empty() {
        report.notes.push(format!("set-up and tear-down: {}", parts::some_of(&names, MAX_NAMED)));
        report.set("lifecycle", parts::first(&names, MAX_HOOKS));
        report.set("lifecycleTotal", names.len());
    }
}

pub fn add_commands(report: &mut Report, commands: &[TestCommand]) {
    report.notes.extend(commands.iter().map(command_line));
    report.set("commands", commands.iter().map(command_json).collect::<Value>());
}

/// The line is quoted for a POSIX shell, which suits PowerShell too.
fn command_line(command: &TestCommand) -> String {
    let argv = command.argv.as_ref();
    let line = argv.and_then(|argv| shlex::try_join(argv.iter().map(String::as_str)).ok());
    match (line, command.note.as_deref()) {
        (Some(line), Some(note)) => format!("run: {line}  # {note}"),
        (Some(line), None) => format!("run: {line}"),
        (None, note) => format!("no command for {}: {}", command.project, note.unwrap_or_default()),
    }
}

fn command_json(command: &TestCommand) -> Value {
    parts::sparse(json!({
        "project": command.project,
        "runner": command.runner.name(),
        "tests": command.tests,
        "argv": command.argv,
        "note": command.note,
    }))
}

/// The tests, and then the scenarios.
pub fn entries<'s>(targets: &'s TestTargets) -> impl Iterator<Item = Entry<'s>> {
    let scenarios = targets.scenarios.iter().map(|target| {
        let (project, file) = (target.scenario.project_name, target.scenario.file.as_str());
        let origin = Origin { project, file, in_test: true, ..Origin::default() };
        Entry::new(origin, move || scenario_row(target))
    });
    targets.found.iter().map(entry).chain(scenarios)
}

fn scenario_row(target: &ScenarioTarget) -> Row {
    let ScenarioTarget { scenario, binding, depth } = target;
    let relation = format!("possible, scenario {}", binding.short_name());
    Row {
        headings: vec![scenario.file.clone()],
        text: format!("{} {}{}{relation}", scenario.line, scenario.name, parts::GAP),
        json: json!({
            "name": scenario.name,
            "kind": "scenario",
            "file": scenario.file,
            "line": scenario.line,
            "project": scenario.project_name,
            "framework": scenario.framework,
            "relation": "scenario",
            "possible": true,
            "depth": depth,
            "through": binding.id(),
        }),
    }
}

pub fn entry<'s>(target: &'s TestTarget) -> Entry<'s> {
    Entry::new(parts::origin(target.test.location()), move || row(target))
}

fn row(target: &TestTarget) -> Row {
    let test = target.test;
    let mut columns = vec![test.short_name()];
    columns.extend(fixtures_text(target));
    if target.is_held_back() {
        columns.push("(explicit, so in no command)".to_owned());
    }
    columns.push(relation_text(target));
    if let Some(site) = target.site {
        let is_here = test.location().is_some_and(|at| at.file == site.file);
        let file = if is_here { String::new() } else { format!("{}:", site.file) };
        columns.push(format!("{file}{}: {}", site.line, site.snippet()));
    }
    let reference = target.site.map(
        |at| json!({"file": at.file, "line": at.line, "column": at.column, "source": at.snippet()}),
    );
    let fields = json!({
        "framework": target.recognition.framework.name(),
        "evidence": target.recognition.evidence,
        "relation": target.relation.name(),
        "depth": target.depth,
        "possible": target.is_possible,
        "explicit": target.is_held_back(),
        "through": target.through.and_then(|member| member.id()),
        "via": target.via.and_then(|member| member.id()),
        "reference": reference,
        "fixtures": target.fixtures.iter().map(Entity::full_name).collect::<Vec<_>>(),
    });
    let json = parts::joined(parts::symbol_json(test), fields);
    parts::declaration_row(test, &columns.join(parts::GAP), json)
}

/// Names the classes that run a test, unless that is just the class that declares it.
fn fixtures_text(target: &TestTarget) -> Option<String> {
    let test_name = target.test.short_name();
    let declaring = test_name.rsplit_once('.').map(|(class, _)| class);
    let fixtures: Vec<_> = target.fixtures.iter().map(Entity::short_name).collect();
    match &fixtures[..] {
        [] => Some("(no class runs it)".to_owned()),
        [only] if Some(only.as_str()) == declaring => None,
        _ => Some(format!("(in {})", parts::some_of(&fixtures, MAX_NAMED))),
    }
}

/// `helper Carts.Filled via IBasket.Add`
fn relation_text(target: &TestTarget) -> String {
    let doubt = if target.is_possible { "possible, " } else { "" };
    let mut text = format!("{doubt}{}", target.relation.name());
    if let Some(through) = target.through {
        text += &format!(" {}", through.short_name());
    }
    if let Some(via) = target.via {
        text += &format!(" via {}", via.short_name());
    }
    text
}
