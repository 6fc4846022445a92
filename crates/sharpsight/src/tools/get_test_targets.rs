//! `get_test_targets`: the tests that reach a member, and the commands that run them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use sharpsight_analysis::testing::{
    FILTER_BYTES, TestCommand, TestTarget, TestTargets, find_test_targets, list_tests,
    test_commands,
};
use sharpsight_navigation::{Entity, Scope, select};
use sharpsight_workspace::Opened;

use super::parts;
use crate::answer::{Entry, List, Output, Report, Row, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_SYMBOLS: usize = 16;
const MAX_NAMED: usize = 4;
const MAX_HOOKS: usize = 12;

pub const HELPER_DEPTH: Argument = Argument::new(
    "helperDepth",
    Kind::Integer { min: 0, max: 8, default: Some(1) },
    "Members allowed in between",
);

pub const TOOL: Tool = Tool {
    name: "get_test_targets",
    title: "Get test targets",
    description: "The xUnit, NUnit, MSTest and TUnit tests that reach a member or type, also \
                  through helpers, interfaces and set-up that grep misses, with the command that \
                  runs just those. With no symbol, all tests. Runs nothing.",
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
        list_tests(
            &Scope::of_project(&opened.snapshot, call.arguments.text("project"))?,
            call.control,
        )?
    } else {
        find_test_targets(&entities, depth, call.control)?
    };
    let part = call.arguments.text("nameContains").map(str::to_lowercase);
    if let Some(part) = &part {
        targets.found.retain(|target| target.test.full_name().to_lowercase().contains(part));
    }
    let budget = call.arguments.integer("maxOutputBytes");
    if entities.is_empty() || part.is_some() || budget.is_some() {
        let max_bytes =
            budget.map_or(FILTER_BYTES, |budget| (budget * 3 / 8).min(2 * FILTER_BYTES));
        targets.commands = test_commands(&targets.found, max_bytes, call.control)?;
    }
    let mut report = match entities[..] {
        [entity] => parts::report_on(entity),
        _ => Report::default(),
    };
    if call.arguments.integer("offset").unwrap_or(0) == 0 {
        report.notes.extend(targets.commands.iter().map(command_line));
        report.set("commands", targets.commands.iter().map(command_json).collect::<Value>());
        add_evidence(&mut report, &targets.found);
        add_hooks(&mut report, &targets.found, call)?;
    }
    if targets.unfollowed > 0 {
        let members = counted(targets.unfollowed, ("more member reaches", "more members reach"));
        report
            .notes
            .push(format!("{members} it beyond helperDepth {depth}; their tests are not listed"));
        report.set("beyondDepth", targets.unfollowed);
    }
    report.lists.push(
        List::new("tests", ("test", "tests"), targets.found.iter().map(entry)).counting_files(),
    );
    parts::add_blindness(&mut report, &targets.blindness);
    if let Some(unseen) = behind_unseen_calls(&targets) {
        report.notes.push(format!("not listed: {unseen}"));
        report.set(
            "calledUnseen",
            targets.called_unseen.iter().map(Entity::selector).collect::<Value>(),
        );
        report.complete = Some(false);
    }
    call.answer(&opened, report)
}

/// Describes the tests that the search cannot have found, if there may be any.
pub fn behind_unseen_calls(targets: &TestTargets) -> Option<String> {
    let names: BTreeSet<_> = targets.called_unseen.iter().map(Entity::short_name).collect();
    let some = parts::some_of(&Vec::from_iter(&names), MAX_NAMED);
    (!names.is_empty())
        .then(|| format!("any tests for which a framework or reflection calls {some}"))
}

/// What `symbol` and `symbols` name.
pub fn selected<'s>(call: &Call, opened: &'s Opened) -> Result<Vec<Entity<'s>>, ToolError> {
    let written: Vec<_> =
        call.arguments.text("symbol").into_iter().chain(call.arguments.list("symbols")).collect();
    if written.len() > MAX_SYMBOLS {
        let message =
            format!("{} symbols were given, and the limit is {MAX_SYMBOLS}", written.len());
        return Err(ToolError::invalid_argument(
            message,
            "Name their type instead, or call again for the rest.",
        ));
    }
    let project = call.arguments.text("project");
    written
        .into_iter()
        .map(|symbol| Ok(select(&opened.snapshot, symbol, project, call.control)?))
        .collect()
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
        let doubt = if signs.is_empty() {
            String::new()
        } else {
            format!(" by name{signs}, which is not restored")
        };
        report.notes.push(format!("{}: {attributes}{doubt}", framework.name()));
    }
}

fn add_hooks(report: &mut Report, found: &[TestTarget], call: &Call) -> Result<(), ToolError> {
    let (mut hooks, mut seen) = (BTreeSet::new(), BTreeSet::new());
    for target in found
        .iter()
        .filter(|target| seen.insert(Vec::from_iter(target.fixtures.iter().map(Entity::id))))
    {
        hooks.extend(target.hooks(call.control)?.iter().map(Entity::listed_name));
    }
    let hooks = Vec::from_iter(hooks);
    if !hooks.is_empty() {
        report.notes.push(format!("set-up and tear-down: {}", parts::some_of(&hooks, MAX_NAMED)));
        report.set("lifecycle", &hooks[..hooks.len().min(MAX_HOOKS)]);
        report.set("lifecycleTotal", hooks.len());
    }
    Ok(())
}

/// Quoted for a POSIX shell, which suits PowerShell too.
pub fn command_line(command: &TestCommand) -> String {
    let note = command.note.as_deref();
    match command
        .argv
        .as_ref()
        .and_then(|argv| shlex::try_join(argv.iter().map(String::as_str)).ok())
    {
        Some(line) => {
            format!("run: {line}{}", note.map(|note| format!("  # {note}")).unwrap_or_default())
        }
        None => format!("no command for {}: {}", command.project, note.unwrap_or_default()),
    }
}

pub fn command_json(command: &TestCommand) -> Value {
    parts::sparse(json!({
        "project": command.project,
        "runner": command.runner.name(),
        "tests": command.tests,
        "argv": command.argv,
        "note": command.note,
    }))
}

pub fn entry<'s>(target: &'s TestTarget) -> Entry<'s> {
    Entry::new(parts::origin(target.test.location()), move || row(target))
}

fn row(target: &TestTarget) -> Row {
    let (test, recognition) = (target.test, &target.recognition);
    let declaring = test.short_name().rsplit_once('.').map(|(class, _)| class.to_owned());
    let fixtures: Vec<_> = target.fixtures.iter().map(Entity::short_name).collect();
    let runs_in = match &fixtures[..] {
        [] => Some("(no class runs it)".to_owned()),
        [only] if Some(only) == declaring.as_ref() => None,
        _ => Some(format!("(in {})", parts::some_of(&fixtures, MAX_NAMED))),
    };
    let through =
        target.through.map(|member| format!(" {}", member.short_name())).unwrap_or_default();
    let via = target.via.map(|member| format!(" via {}", member.short_name())).unwrap_or_default();
    let site = target.site.map(|site| {
        let is_here = test.location().is_some_and(|at| at.file == site.file);
        format!(
            "{}{}: {}",
            if is_here { String::new() } else { format!("{}:", site.file) },
            site.line,
            site.snippet()
        )
    });
    let relation = format!("{}{through}{via}", target.relation.name());
    let explicit = target.is_held_back().then(|| "(explicit, so in no command)".to_owned());
    let text = parts::columns([Some(test.short_name()), runs_in, explicit, Some(relation), site]);
    let fields = json!({
        "framework": recognition.framework.name(),
        "evidence": recognition.evidence,
        "relation": target.relation.name(),
        "depth": target.depth,
        "explicit": target.is_held_back().then_some(true),
        "through": target.through.and_then(|member| member.id()),
        "via": target.via.and_then(|member| member.id()),
        "reference": target.site.map(|at| json!({"file": at.file, "line": at.line, "column": at.column, "source": at.snippet()})),
        "fixtures": target.fixtures.iter().map(Entity::full_name).collect::<Vec<_>>(),
    });
    parts::declaration_row(test, &text, parts::joined(parts::symbol_json(test), fields))
}
