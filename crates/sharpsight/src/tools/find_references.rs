//! `find_references`: every use of a symbol.
//!
//! This is the tool to copy for a new one. A tool has three parts:
//!
//! 1. [`TOOL`] declares it. Its MCP schema, its subcommand and its section in `docs/tools.md` are
//!    all made from that, once it is listed in [`super::ALL`].
//! 2. [`run`] reads the arguments, asks a library crate, and puts the findings in a [`Report`].
//! 3. [`row`] says how one finding reads, as text and as JSON.
//!
//! The rest is shared: the server has checked the arguments before `run` starts, and
//! [`Call::answer`] filters, pages and formats the report.

use serde_json::json;
use sharpsight_frameworks::{Link, Links, Mention, MentionKind, reflection_scans};
use sharpsight_navigation::{
    Entity, Location, Reference, ReferenceKind, find_references, used_extensions,
};

use super::{configuration, parts};
use crate::answer::{Entry, List, Output, Report, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

// Notes are not paged, so each names only a few things.
const MAX_NAMED_SCANS: usize = 3;
const MAX_NAMED_USERS: usize = 3;
const MAX_NAMED_EXTENSIONS: usize = 2;

pub const TOOL: Tool = Tool {
    name: "find_references",
    title: "Find references",
    description: "Every use of a symbol, with its kind and enclosing member, and whether the list \
                  is complete. Unlike grep it tells overloads and same-named members apart, and \
                  finds uses through interfaces and overrides (marked via) and unspelled ones \
                  such as foreach or new(). config:A:B is a configuration key.",
    // It is one of the few that `--tools core` lists.
    core: true,
    effects: Effects::READS,
    arguments: &[
        shared::SYMBOL,
        &[
            Argument::new("kinds", Kind::SomeOf(&ReferenceKind::NAMES), "Only these kinds of use"),
            Argument::switch("directOnly", "Leave out uses via other members"),
        ],
        shared::FILTERS,
        shared::ANSWER,
    ],
    // Every answer has these. The introduction of `docs/tools.md` tells of those that only some
    // have.
    fields: &[
        ("symbol", "object"),
        ("total", "integer"),
        ("complete", "boolean"),
        ("references", "array"),
        ("unresolved", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    // Read the arguments. Everything that is found borrows from the opened snapshot.
    let opened = call.open()?;
    if let Some(key) =
        call.arguments.text("symbol").and_then(|it| it.trim().strip_prefix("config:"))
    {
        return configuration::references(call, &opened, key);
    }
    let entity = parts::selected(call, &opened)?;
    let direct_only = call.arguments.switch("directOnly");
    let kinds = call.arguments.list("kinds");

    // Ask the libraries, which give plain data.
    call.control.report("Finding references");
    let (control, links) = (call.control, Links::new(&opened.snapshot, call.control));
    let (references, other_code) = rayon::join(
        || find_references(entity, direct_only, control),
        || links.mentions_in_other_code(entity),
    );
    let references = references?;
    let scans = reflection_scans(entity, &references, call.control)?;
    let extensions = used_extensions(entity, MAX_NAMED_EXTENSIONS, call.control)?;

    // Without this, "0 references" would read as "unused". It costs a search of the solution.
    let is_used = references.found.iter().any(|it| !it.is_inside_itself && !it.location.in_test);
    let (by_convention, by_name) = match is_used {
        true => Default::default(),
        false => (
            links.to(entity),
            [links.mentions_in_source(entity)?, links.mentions_in_files(entity)].concat(),
        ),
    };

    // Describe what was found, and then what could not be seen.
    let is_wanted = |found: &&Reference| kinds.is_empty() || kinds.contains(&found.kind.name());
    let wanted: Vec<_> = references.found.iter().filter(is_wanted).collect();
    let mut report = parts::report_on(entity);
    parts::note_generic_overloads(&mut report, call, entity);
    note_uses_inside(&mut report, &wanted);
    note_reflection_scans(&mut report, &scans);
    note_extension_uses(&mut report, &extensions);
    note_unseen_users(&mut report, &by_convention, &by_name);
    // The list takes the name of its JSON field, and the noun by which the text counts it.
    let list =
        List::new("references", ("reference", "references"), wanted.iter().copied().map(entry))
            .counting_files()
            .after_hiding("kinds", references.found.len() - wanted.len());
    report.lists.push(list);
    parts::add_completeness(&mut report, &references.blindness);
    note_other_code(&mut report, &other_code);
    call.answer(&opened, report)
}

/// A type that only its own code uses is unused, however many references it has.
fn note_uses_inside(report: &mut Report, references: &[&Reference]) {
    let inside = references.iter().filter(|reference| reference.is_inside_itself).count();
    if inside == 0 {
        return;
    }
    let outside = references.len() - inside;
    // Each fact is given twice: as a note for text, and as a field for JSON.
    report.notes.push(format!("{inside} inside the type itself, {outside} outside"));
    report.set("insideItself", inside);
}

/// Code such as `assembly.GetTypes()` can use a type that nothing names.
fn note_reflection_scans(report: &mut Report, scans: &[Location]) {
    if scans.is_empty() {
        return;
    }
    let places: Vec<_> = scans.iter().map(Location::to_string).collect();
    let named = parts::some_of(&places, MAX_NAMED_SCANS);
    report.notes.push(format!("a reflection scan may load it: {named}"));
    report.set("reflectionScans", parts::first(&places, MAX_NAMED_SCANS));
}

/// A call such as `cart.Total()` does not name the class that declares the extension method.
/// Without this note, a class whose extensions are called everywhere would seem safe to delete.
fn note_extension_uses(report: &mut Report, uses: &[(Entity, Location)]) {
    if uses.is_empty() {
        return;
    }
    let examples: Vec<_> =
        uses.iter().map(|(member, at)| format!("{} at {at}", member.selector())).collect();
    let examples = examples.join(", ");
    report.notes.push(format!("not listed: uses of its extension members, such as {examples}"));
    let members: Vec<_> = uses.iter().map(|(member, _)| member.selector()).collect();
    report.set("usedExtensions", members);
}

/// A framework may call or store what no code refers to, and text may name it.
fn note_unseen_users(report: &mut Report, links: &[Link], mentions: &[Mention]) {
    let mut users: Vec<_> = links.iter().filter(|link| link.is_sure).map(Link::describe).collect();
    let in_text = mentions.iter().filter(|it| !matches!(it.kind, MentionKind::Code(_)));
    users.extend(in_text.map(|it| format!("{} at {}", it.kind.describe(), it.site)));
    if !users.is_empty() {
        report.notes.push(parts::some_of(&users, MAX_NAMED_USERS));
        report.set("usedByFrameworks", parts::first(&users, MAX_NAMED_USERS));
    }
}

/// Another solution or configuration of the repository may compile a use.
fn note_other_code(report: &mut Report, mentions: &[Mention]) {
    let mut firsts: Vec<_> = mentions.iter().map(|mention| &mention.site).collect();
    firsts.dedup_by_key(|site| &site.file);
    if firsts.is_empty() {
        return;
    }
    let places: Vec<_> = firsts.iter().map(ToString::to_string).collect();
    let named = parts::some_of(&places, MAX_NAMED_USERS);
    report.notes.push(format!("another solution or configuration may use it: {named}"));
    report.set("notCompiled", parts::first(&places, MAX_NAMED_USERS));
    report.complete = Some(false);
}

/// The shared filters go by an entry's origin. Its row is made only if it lands on the page.
pub fn entry<'a>(reference: &'a Reference) -> Entry<'a> {
    Entry::new(parts::origin(reference.location), move || row(reference))
}

/// `31:14 call via IBasket.Add  Checkout.Run  basket.Add(item);`, under the name of its file.
fn row(reference: &Reference) -> Row {
    let source = reference.location.snippet();
    let fields = json!({
        "kind": reference.kind.name(),
        "implicit": reference.is_implicit,
        "via": reference.via.and_then(|via| via.id()),
        "enclosing": reference.enclosing.map(|entity| entity.selector()),
        "source": source,
    });
    let marks = parts::reference_marks(reference);
    let text = parts::columns([Some(marks), enclosing_label(reference), Some(source)]);
    parts::row_at(reference.location, text, fields)
}

/// Names the member around a reference. The line `Cart Load(int id)` shows its member's name
/// already, so for the `Cart` in it only the declaring type is named.
fn enclosing_label(reference: &Reference) -> Option<String> {
    let enclosing = reference.enclosing?;
    let at = reference.location;
    if reference.kind == ReferenceKind::Type
        && enclosing.location().is_some_and(|own| own.file == at.file && own.line == at.line)
        && let Some(declaring_type) = enclosing.declaring_type()
    {
        return Some(declaring_type.selector());
    }
    Some(enclosing.selector())
}
