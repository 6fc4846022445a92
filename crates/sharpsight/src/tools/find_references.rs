//! `find_references`: every use of a symbol.

use serde_json::json;
use sharpsight_analysis::{Reference, ReferenceKind, find_references, reflection_scans};

use super::parts;
use crate::answer::{Entry, List, Output, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_NAMED_SCANS: usize = 3;

pub const TOOL: Tool = Tool {
    name: "find_references",
    title: "Find references",
    description: "Every use of a symbol, with its kind and enclosing member (\" repeats the one above), and whether the list is complete. Unlike grep it \
        tells overloads and same-named members apart, and finds uses through interfaces and overrides (marked via) and \
        unspelled ones such as foreach or new().",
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
    let wanted: Vec<_> =
        references.found.iter().filter(|found| kinds.is_empty() || kinds.contains(&found.kind.name())).collect();

    let mut report = parts::report_on(entity);
    parts::note_generic_overloads(&mut report, call, entity);
    let inside = wanted.iter().filter(|found| found.is_inside_itself).count();
    if inside > 0 {
        report.notes.push(format!("{inside} inside the type itself, {} outside", wanted.len() - inside));
        report.set("insideItself", inside);
    }
    let scans: Vec<_> = reflection_scans(entity, &references, call.control)?.iter().map(ToString::to_string).collect();
    if !scans.is_empty() {
        report.notes.push(format!("a reflection scan may load it: {}", parts::some_of(&scans, MAX_NAMED_SCANS)));
        report.set("reflectionScans", &scans[..scans.len().min(MAX_NAMED_SCANS)]);
    }
    let entries = parts::with_previous(wanted.iter().copied())
        .map(|(found, above)| Entry::new(parts::origin(Some(found.location)), move || row_below(above, found)));
    let list = List::new("references", ("reference", "references"), entries);
    report.lists.push(list.counting_files().after_hiding("kinds", references.found.len() - wanted.len()));
    parts::add_blindness(&mut report, &references.blindness);
    call.answer(&opened, report)
}

pub(super) fn row(reference: &Reference) -> Row {
    row_below(None, reference)
}

/// The enclosing member; just its type where the line declares the member, and so shows its name.
fn label(reference: &Reference) -> Option<String> {
    let enclosing = reference.enclosing?;
    let is_declared_here = reference.kind == ReferenceKind::Type
        && enclosing
            .location()
            .is_some_and(|at| (at.file, at.line) == (reference.location.file, reference.location.line));
    Some(enclosing.declaring_type().filter(|_| is_declared_here).unwrap_or(enclosing).selector())
}

fn row_below(above: Option<&Reference>, reference: &Reference) -> Row {
    let above = above.filter(|above| above.location.file == reference.location.file);
    let (enclosing, source) = (reference.enclosing.map(|entity| entity.selector()), reference.location.snippet());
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
            parts::or_ditto(reference, above, label),
            Some(reference.location.brief_snippet()),
        ]),
        json: parts::placed(Some(reference.location), fields),
    }
}
