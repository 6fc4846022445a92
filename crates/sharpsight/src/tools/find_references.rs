//! `find_references`: every use of a symbol.

use serde_json::json;
use sharpsight_frameworks::reflection_scans;
use sharpsight_navigation::{Entity, Reference, ReferenceKind, find_references, used_extensions};

use super::parts;
use crate::answer::{Entry, List, Output, Report, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_NAMED_SCANS: usize = 3;
const MAX_NAMED_EXTENSIONS: usize = 2;

pub const TOOL: Tool = Tool {
    name: "find_references",
    title: "Find references",
    description: "Every use of a symbol, with its kind and enclosing member, and whether the list \
                  is complete. Unlike grep it tells overloads and same-named members apart, and \
                  finds uses through interfaces and overrides (marked via) and unspelled ones \
                  such as foreach or new().",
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
    let opened = call.open()?;
    let entity = parts::selected(call, &opened)?;
    call.control.report("Finding references");
    let references = find_references(entity, call.arguments.switch("directOnly"), call.control)?;
    let kinds = call.arguments.list("kinds");
    let wanted: Vec<_> = references
        .found
        .iter()
        .filter(|found| kinds.is_empty() || kinds.contains(&found.kind.name()))
        .collect();

    let mut report = parts::report_on(entity);
    parts::note_generic_overloads(&mut report, call, entity);
    let inside = wanted.iter().filter(|found| found.is_inside_itself).count();
    if inside > 0 {
        report
            .notes
            .push(format!("{inside} inside the type itself, {} outside", wanted.len() - inside));
        report.set("insideItself", inside);
    }
    let scans: Vec<_> = reflection_scans(entity, &references, call.control)?
        .iter()
        .map(ToString::to_string)
        .collect();
    if !scans.is_empty() {
        report.notes.push(format!(
            "a reflection scan may load it: {}",
            parts::some_of(&scans, MAX_NAMED_SCANS)
        ));
        report.set("reflectionScans", &scans[..scans.len().min(MAX_NAMED_SCANS)]);
    }
    note_extension_uses(&mut report, entity, call)?;
    let entries = wanted
        .iter()
        .map(|&found| Entry::new(parts::origin(Some(found.location)), move || row(found)));
    let list = List::new("references", ("reference", "references"), entries);
    report
        .lists
        .push(list.counting_files().after_hiding("kinds", references.found.len() - wanted.len()));
    parts::add_blindness(&mut report, &references.blindness);
    call.answer(&opened, report)
}

/// Without this, a class whose extension methods are called everywhere would seem safe to delete.
fn note_extension_uses(report: &mut Report, entity: Entity, call: &Call) -> Result<(), ToolError> {
    let used = used_extensions(entity, MAX_NAMED_EXTENSIONS, call.control)?;
    if !used.is_empty() {
        let names: Vec<_> =
            used.iter().map(|(member, at)| format!("{} at {at}", member.selector())).collect();
        report.notes.push(format!(
            "not listed: uses of its extension members, such as {}",
            names.join(", ")
        ));
        report.set(
            "usedExtensions",
            used.iter().map(|(member, _)| member.selector()).collect::<Vec<_>>(),
        );
    }
    Ok(())
}

/// The enclosing member; just its type where the line declares the member, and so shows its name.
fn label(reference: &Reference) -> Option<String> {
    let enclosing = reference.enclosing?;
    let is_declared_here = reference.kind == ReferenceKind::Type
        && enclosing.location().is_some_and(|at| {
            (at.file, at.line) == (reference.location.file, reference.location.line)
        });
    Some(enclosing.declaring_type().filter(|_| is_declared_here).unwrap_or(enclosing).selector())
}

pub(super) fn row(reference: &Reference) -> Row {
    let (enclosing, source) =
        (reference.enclosing.map(|entity| entity.selector()), reference.location.snippet());
    let fields = json!({
        "kind": reference.kind.name(),
        "implicit": reference.is_implicit,
        "via": reference.via.and_then(|via| via.id()),
        "enclosing": enclosing,
        "source": source,
    });
    Row {
        headings: vec![reference.location.file.to_owned()],
        text: parts::columns([
            Some(parts::reference_marks(reference)),
            label(reference),
            Some(source),
        ]),
        json: parts::placed(Some(reference.location), fields),
    }
}
