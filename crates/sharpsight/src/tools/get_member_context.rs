//! `get_member_context`: a member's source, with that of what it uses.

use serde_json::{Value, json};
use sharpsight_analysis::testing::{FILTER_BYTES, TestTarget, direct_tests, test_commands};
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
/// What a line's number and its end add to an excerpt, at most.
const LINE_OVERHEAD_BYTES: usize = 8;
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

/// Consecutive lines of a passage, each with its number.
type NumberedLines<'s> = [(u32, &'s str)];

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let entity = parts::selected_code(call, &opened)?;
    let number = |name| call.arguments.integer(name).unwrap_or_default();
    let depth = number("dependencyDepth");
    let context = member_context(entity, depth, number("maxDependencies"), call.control)?;
    let mut tests = None;
    if call.arguments.switch("includeTests") {
        tests = Some(direct_tests(entity, call.control)?);
    }

    let mut shown = vec![Shown::new(entity, None, number("maxLines"))];
    for dependency in &context.found {
        shown.push(Shown::new(dependency.member, Some(dependency), number("maxLines")));
    }
    let mut report = parts::report_on(entity);
    add_counts(&mut report, &context, depth);
    add_unfollowed(&mut report, &context);
    let excerpts = shown.iter().flat_map(entries);
    report.lists.push(List::new("excerpts", ("excerpt", "excerpts"), excerpts));
    report.lists.push(find_callees::external_list(&context.compiled));
    if let Some(tests) = &tests {
        add_tests(&mut report, call, tests)?;
    }
    parts::add_completeness(&mut report, &context.blindness);
    let mut passages = shown.iter().flat_map(|shown| &shown.passages);
    if passages.any(|passage| passage.rest.is_some()) || !context.omitted.is_empty() {
        report.complete = Some(false);
    }
    call.answer(&opened, report)
}

impl<'s> Shown<'s> {
    fn new(member: Entity<'s>, dependency: Option<&'s Dependency<'s>>, max_lines: usize) -> Self {
        // The doc comments of dependencies would double the answer.
        let with_docs = dependency.is_none();
        Self { member, dependency, passages: member.passages(with_docs, max_lines) }
    }
}

/// Says how many dependencies are shown, and how many each limit has kept out.
fn add_counts(report: &mut Report, context: &Context, depth: usize) {
    let mut line = counted(context.found.len(), ("dependency", "dependencies"));
    report.set("dependencyCount", context.found.len());
    let omitted = context.omitted.len();
    if omitted > 0 {
        let names: Vec<_> = context.omitted.iter().take(MAX_NAMED).map(Entity::selector).collect();
        let more = if omitted > names.len() { ", …" } else { "" };
        line += &format!("; {omitted} more past maxDependencies: {}{more}", names.join(", "));
        report.set("omitted", json!({"count": omitted, "first": names}));
    }
    if context.beyond_depth > 0 {
        line += &format!("; {} beyond depth {depth}", context.beyond_depth);
        report.set("beyondDepth", context.beyond_depth);
    }
    report.notes.push(line);
}

/// Says which code may run, and was not followed.
fn add_unfollowed(report: &mut Report, context: &Context) {
    if context.idle_functions > 0 {
        let functions = counted(context.idle_functions, ("function", "functions"));
        report.notes.push(format!(
            "not followed: {functions} that it declares or stores, and neither calls nor passes"
        ));
        report.set("functionsNotFollowed", context.idle_functions);
    }
    if !context.runtime_targets.is_empty() {
        let places: Vec<_> = context.runtime_targets.iter().map(ToString::to_string).collect();
        let named = parts::some_of(&places, MAX_NAMED);
        report.notes.push(format!("delegates whose target is known only at run time: {named}"));
        let first = parts::first(&places, MAX_NAMED);
        report.set("runtimeTargets", json!({"count": places.len(), "first": first}));
    }
}

/// Lists the first few tests, and their commands if those are all.
fn add_tests<'s>(
    report: &mut Report<'s>,
    call: &Call,
    tests: &'s [TestTarget],
) -> Result<(), ToolError> {
    let entries = tests.iter().take(MAX_NAMED).map(get_test_targets::entry);
    report.lists.push(List::new("tests", ("direct test", "direct tests"), entries).under("tests"));
    if tests.len() > MAX_NAMED {
        report.notes.push(format!("{} tests use it: get_test_targets lists all", tests.len()));
    } else {
        get_test_targets::add_commands(report, &test_commands(tests, FILTER_BYTES, call.control)?);
    }
    report.set("testCount", tests.len());
    Ok(())
}

/// Cuts a member's source into excerpts. A member without source gets one, for its signature.
fn entries<'s>(shown: &'s Shown) -> Vec<Entry<'s>> {
    let entry = |passage, lines| Entry::new(Origin::default(), move || row(shown, passage, lines));
    let mut entries = Vec::new();
    for passage in &shown.passages {
        let mut lines = &passage.lines[..];
        while !lines.is_empty() {
            let (excerpt, later) = lines.split_at(excerpt_length(lines));
            entries.push(entry(Some(passage), excerpt));
            lines = later;
        }
    }
    if entries.is_empty() {
        entries.push(entry(None, &[]));
    }
    entries
}

/// How many of the first lines fit in one excerpt, even as JSON. The very first always does.
fn excerpt_length(lines: &NumberedLines) -> usize {
    let mut bytes = 0;
    for (index, (_, text)) in lines.iter().enumerate() {
        bytes += json!(clip(text, MAX_LINE_BYTES)).to_string().len() + LINE_OVERHEAD_BYTES;
        if bytes > EXCERPT_BYTES {
            return index.max(1);
        }
    }
    lines.len()
}

fn row(shown: &Shown, passage: Option<&Passage>, lines: &NumberedLines) -> Row {
    let (member, dependency) = (shown.member, shown.dependency);
    let file = passage.map(|passage| passage.file).or(member.location().map(|at| at.file));
    let numbered: Vec<_> =
        lines.iter().map(|(line, text)| format!("{line}:{}", clip(text, MAX_LINE_BYTES))).collect();
    let source = if numbered.is_empty() { member.signature() } else { numbered.join("\n") };

    let mut text = source.clone();
    let mut next = None;
    // The last excerpt of a passage says what `maxLines` has cut off.
    if let Some(passage) = passage
        && let Some(rest) = &passage.rest
        && passage.lines.last() == lines.last()
    {
        text += &format!("\nlines {}-{} are past maxLines", rest.start(), rest.end());
        next = Some(json!({"file": file, "startLine": rest.start(), "endLine": rest.end()}));
    }

    let overriders: Vec<_> = member.overriders().iter().map(Entity::selector).collect();
    let constant = member.constant();
    let mut heading = vec![parts::titled(member, member.selector())];
    heading.extend(dependency.map(relation));
    heading.extend(constant.as_ref().and_then(|value| unless_spelled(value, &source)));
    heading.extend(file.map(str::to_owned));
    if !overriders.is_empty() {
        heading.push(format!("may run instead: {}", parts::some_of(&overriders, MAX_NAMED)));
    }

    let fields = json!({
        "depth": dependency.map_or(0, |it| it.depth),
        "usedBy": dependency.map(|it| it.used_by.selector()),
        "relations": dependency.map(|it| &it.relations),
        "accessorScope": dependency.map(|it| &it.accessors),
        "mayRun": dependency.map(|it| it.may_run),
        "generatedStorage": member.has_generated_storage(),
        "overriders": parts::first(&overriders, MAX_NAMED),
        "source": parts::sparse(json!({
            "file": file,
            "startLine": lines.first().map(|(line, _)| line),
            "endLine": lines.last().map(|(line, _)| line),
            "text": source,
            "next": next,
        })),
    });
    let mut json = parts::joined(parts::symbol_json(member), fields);
    // This comes after the join, which would drop a constant that is `false` or `null`.
    if let Some(constant) = constant
        && constant.to_string().len() <= MAX_LINE_BYTES
    {
        json["constant"] = constant;
    }
    Row { headings: vec![heading.join(parts::GAP)], text, json }
}

/// `= 60` for `const int Minute = 6 * 10`, and nothing if the source shows the value itself.
fn unless_spelled(constant: &Value, source: &str) -> Option<String> {
    let assignment = format!("= {constant}");
    if source.contains(&assignment) {
        return None;
    }
    Some(clip(&assignment, MAX_LINE_BYTES).into_owned())
}

/// `write (set) by Cart.Add`
fn relation(dependency: &Dependency) -> String {
    let mut text = Vec::from_iter(dependency.relations.iter().map(|it| it.name())).join(", ");
    if !dependency.accessors.is_empty() && !dependency.member.has_generated_storage() {
        let accessors = Vec::from_iter(dependency.accessors.iter().map(|it| it.name()));
        text += &format!(" ({})", accessors.join(", "));
    }
    if dependency.depth > 1 {
        text += &format!(" by {}", dependency.used_by.short_name());
    }
    if dependency.may_run {
        text += " in a passed function";
    }
    text
}
