//! `get_member_context`: a member's source, with that of what it uses.

use serde_json::{Value, json};
use sharpsight_analysis::testing::find_test_targets;
use sharpsight_analysis::{Context, Dependency, member_context};
use sharpsight_navigation::{Entity, Passage};

use super::{find_callees, get_test_targets, parts};
use crate::answer::{Entry, List, Origin, Output, Report, Row, clip, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

/// A member's source comes in excerpts of at most this size, so that a page can end inside it.
const EXCERPT_BYTES: usize = 1_200;
const MAX_LINE_BYTES: usize = 400;
const MAX_NAMED: usize = 6;

pub const TOOL: Tool = Tool {
    name: "get_member_context",
    title: "Read a member with what it uses",
    description: "A member's source with that of the helpers, accessors, constants and \
                  constructors that it uses, and its tests. One call for many rounds of grep and \
                  reading.",
    core: true,
    effects: Effects::READS,
    arguments: &[
        shared::SYMBOL,
        &[
            Argument::new(
                "dependencyDepth",
                Kind::Integer { min: 0, max: 10, default: Some(3) },
                "Levels of uses",
            ),
            Argument::new(
                "maxDependencies",
                Kind::Integer { min: 0, max: 200, default: Some(16) },
                "Nearest first",
            )
            .unlisted(),
            Argument::new(
                "maxLines",
                Kind::Integer { min: 1, max: 2_000, default: Some(120) },
                "Of each member",
            )
            .unlisted(),
            shared::INCLUDE_TESTS,
        ],
        shared::ANSWER,
    ],
    fields: &[
        ("symbol", "object"),
        ("dependencyCount", "integer"),
        ("complete", "boolean"),
        ("excerpts", "array"),
        ("unresolved", "array"),
    ],
    run,
};

/// The member that was asked for, or one of its dependencies.
struct Shown<'s> {
    member: Entity<'s>,
    dependency: Option<&'s Dependency<'s>>,
    passages: Vec<Passage<'s>>,
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let entity = parts::selected(call, &opened)?;
    let number = |name| call.arguments.integer(name).unwrap_or_default();
    let context =
        member_context(entity, number("dependencyDepth"), number("maxDependencies"), call.control)?;
    let members = [(entity, None)]
        .into_iter()
        .chain(context.found.iter().map(|found| (found.member, Some(found))));
    let shown: Vec<_> = members
        .map(|(member, dependency)| {
            // The doc comments of dependencies would double the answer.
            Shown {
                member,
                dependency,
                passages: member.passages(dependency.is_none(), number("maxLines")),
            }
        })
        .collect();

    let tests = call
        .arguments
        .switch("includeTests")
        .then(|| find_test_targets(&[entity], 0, call.control))
        .transpose()?;

    let mut report = parts::report_on(entity);
    add_limits(&mut report, &context, number("dependencyDepth"));
    report.lists.push(List::new(
        "excerpts",
        ("excerpt", "excerpts"),
        shown.iter().flat_map(entries),
    ));
    report.lists.push(find_callees::external_list(&context.compiled));
    if let Some(tests) = &tests {
        let shown = &tests.found[..tests.found.len().min(MAX_NAMED)];
        let list = List::new(
            "tests",
            ("direct test", "direct tests"),
            shown.iter().map(get_test_targets::entry),
        );
        report.lists.push(list.under("tests"));
        if shown.len() < tests.found.len() {
            report
                .notes
                .push(format!("{} tests use it: get_test_targets lists all", tests.found.len()));
        } else {
            report.notes.extend(tests.commands.iter().map(get_test_targets::command_line));
            report.set(
                "commands",
                tests.commands.iter().map(get_test_targets::command_json).collect::<Value>(),
            );
        }
        report.set("testCount", tests.found.len());
    }
    parts::add_blindness(&mut report, &context.blindness);
    let is_cut =
        shown.iter().flat_map(|shown| &shown.passages).any(|passage| passage.rest.is_some());
    if is_cut || !context.omitted.is_empty() {
        report.complete = Some(false);
    }
    call.answer(&opened, report)
}

fn add_limits(report: &mut Report, context: &Context, depth: usize) {
    let mut line = counted(context.found.len(), ("dependency", "dependencies"));
    report.set("dependencyCount", context.found.len());
    if !context.omitted.is_empty() {
        let names: Vec<_> = context.omitted.iter().take(MAX_NAMED).map(Entity::selector).collect();
        let more = if context.omitted.len() > names.len() { ", …" } else { "" };
        line += &format!(
            "; {} more past maxDependencies: {}{more}",
            context.omitted.len(),
            names.join(", ")
        );
        report.set("omitted", json!({"count": context.omitted.len(), "first": names}));
    }
    if context.beyond_depth > 0 {
        line += &format!("; {} beyond depth {depth}", context.beyond_depth);
        report.set("beyondDepth", context.beyond_depth);
    }
    report.notes.push(line);
    if context.idle_functions > 0 {
        let functions = counted(context.idle_functions, ("function", "functions"));
        report.notes.push(format!(
            "not followed: {functions} that it declares or stores, and neither calls nor passes"
        ));
        report.set("functionsNotFollowed", context.idle_functions);
    }
    if !context.runtime_targets.is_empty() {
        let places: Vec<_> = context.runtime_targets.iter().map(ToString::to_string).collect();
        report.notes.push(format!(
            "delegates whose target is known only at run time: {}",
            parts::some_of(&places, MAX_NAMED)
        ));
        report.set(
            "runtimeTargets",
            json!({"count": places.len(), "first": places[..places.len().min(MAX_NAMED)]}),
        );
    }
}

fn entries<'s>(shown: &'s Shown) -> Vec<Entry<'s>> {
    let mut excerpts = Vec::new();
    for passage in &shown.passages {
        let mut lines = &passage.lines[..];
        while !lines.is_empty() {
            let mut bytes = 0;
            let fits = |(_, text): &&(u32, &str)| {
                bytes += json!(clip(text, MAX_LINE_BYTES)).to_string().len() + 8;
                bytes <= EXCERPT_BYTES
            };
            let (first, later) = lines.split_at(lines.iter().take_while(fits).count().max(1));
            excerpts.push((Some(passage), first));
            lines = later;
        }
    }
    if excerpts.is_empty() {
        excerpts.push((None, &[]));
    }
    let entry =
        |(passage, lines)| Entry::new(Origin::default(), move || row(shown, passage, lines));
    excerpts.into_iter().map(entry).collect()
}

fn row(shown: &Shown, passage: Option<&Passage>, lines: &[(u32, &str)]) -> Row {
    let (member, dependency) = (shown.member, shown.dependency);
    let file = passage.map(|passage| passage.file).or(member.location().map(|at| at.file));
    let numbered: Vec<_> =
        lines.iter().map(|(line, text)| format!("{line}:{}", clip(text, MAX_LINE_BYTES))).collect();
    let source = if numbered.is_empty() { member.signature() } else { numbered.join("\n") };
    let rest = passage
        .filter(|passage| passage.lines.last() == lines.last())
        .and_then(|passage| passage.rest.clone());
    let text = match &rest {
        Some(rest) => format!("{source}\nlines {}-{} are past maxLines", rest.start(), rest.end()),
        None => source.clone(),
    };
    let overriders: Vec<_> = member.overriders().iter().map(Entity::selector).collect();
    let constant = member.constant();
    let heading = parts::columns([
        Some(member.selector()),
        dependency.map(relation),
        constant
            .as_ref()
            .map(|value| format!("= {value}"))
            .filter(|value| !source.contains(value.as_str()))
            .map(|it| clip(&it, MAX_LINE_BYTES).into_owned()),
        file.map(str::to_owned),
        (!overriders.is_empty())
            .then(|| format!("may run instead: {}", parts::some_of(&overriders, MAX_NAMED))),
    ]);
    let next =
        rest.map(|rest| json!({"file": file, "startLine": rest.start(), "endLine": rest.end()}));
    let (first, last) = (lines.first().map(|(line, _)| line), lines.last().map(|(line, _)| line));
    let fields = json!({
        "depth": dependency.map_or(0, |it| it.depth),
        "usedBy": dependency.map(|it| it.used_by.selector()),
        "relations": dependency.map(|it| &it.relations),
        "accessorScope": dependency.map(|it| &it.accessors),
        "mayRun": dependency.map(|it| it.may_run),
        "generatedStorage": member.has_generated_storage(),
        "overriders": overriders[..overriders.len().min(MAX_NAMED)],
        "source": parts::sparse(json!({"file": file, "startLine": first, "endLine": last, "text": source, "next": next})),
    });
    let mut json = parts::joined(parts::symbol_json(member), fields);
    if let Some(constant) =
        constant.filter(|value: &Value| value.to_string().len() <= MAX_LINE_BYTES)
    {
        json["constant"] = constant;
    }
    Row { headings: vec![heading], text, json }
}

/// `write (set) by Cart.Add`
fn relation(dependency: &Dependency) -> String {
    let mut words = vec![Vec::from_iter(dependency.relations.iter().copied()).join(", ")];
    if !dependency.accessors.is_empty() && !dependency.member.has_generated_storage() {
        words
            .push(format!("({})", Vec::from_iter(dependency.accessors.iter().copied()).join(", ")));
    }
    words.extend((dependency.depth > 1).then(|| format!("by {}", dependency.used_by.short_name())));
    words.extend(dependency.may_run.then(|| "in a passed function".to_owned()));
    words.join(" ")
}
