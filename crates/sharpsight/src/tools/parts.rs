//! What several tools' answers have in common: the symbol asked about, places, and what could not
//! be seen.

use serde_json::{Value, json};
use sharpsight_navigation::{
    Blindness, Cause, Entity, Implementation, Location, Reference, Unresolved,
};
use sharpsight_workspace::Opened;

use crate::answer::{Entry, Format, List, Origin, Report, Row};
use crate::error::ToolError;
use crate::server::Call;

const MAX_NAMED_OVERLOADS: usize = 4;
const MAX_GAPS: usize = 5;
const MAX_NAMED_REFERENCES: usize = 4;

/// The entity that the call's `symbol` and `project` mean.
pub fn selected<'s>(call: &Call, opened: &'s Opened) -> Result<Entity<'s>, ToolError> {
    let symbol = call.arguments.text("symbol").unwrap_or_default();
    Ok(sharpsight_navigation::select(
        &opened.snapshot,
        symbol,
        call.arguments.text("project"),
        call.control,
    )?)
}

/// A report that starts by saying which symbol it is about.
pub fn report_on<'s>(entity: Entity) -> Report<'s> {
    let place = entity
        .location()
        .map(|at| at.to_string())
        .or_else(|| Some(format!("in {}", entity.assembly()?)));
    let head = [entity.full_name()].into_iter().chain(place).collect::<Vec<_>>().join("  ");
    let mut report = Report { head: vec![head], ..Report::default() };
    report.set("symbol", symbol_json(entity));
    report
}

/// A bare name selects the method without type parameters, and the caller may not know of the
/// others.
pub fn note_generic_overloads(report: &mut Report, call: &Call, entity: Entity) {
    let is_bare =
        call.arguments.text("symbol").is_some_and(|written| !written.contains(['(', ':']));
    let overloads = entity.generic_overloads().into_iter().filter(|_| is_bare);
    let names: Vec<_> =
        overloads.map(|overload| overload.short_name() + &overload.parameter_types()).collect();
    if !names.is_empty() {
        report.notes.push(format!(
            "not included, its generic overloads: {}",
            some_of(&names, MAX_NAMED_OVERLOADS)
        ));
        report.set("genericOverloads", names);
    }
}

/// The object without the fields that say nothing: null, false and empty ones.
pub fn sparse(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| {
            !(value.is_null() || value == false || value.as_array().is_some_and(Vec::is_empty))
        });
    }
    object
}

/// An object with a place's fields, followed by `fields`.
pub fn placed(location: Option<Location>, fields: Value) -> Value {
    let place = location.map(|at| json!({"file": at.file, "line": at.line, "column": at.column, "test": at.in_test, "generated": at.is_generated}));
    joined(place.unwrap_or_default(), fields)
}

pub fn joined(first: Value, second: Value) -> Value {
    let fields = [first, second]
        .into_iter()
        .filter_map(|value| if let Value::Object(fields) = value { Some(fields) } else { None });
    sparse(Value::Object(fields.flatten().collect()))
}

pub fn symbol_json(entity: Entity) -> Value {
    let location = entity.location();
    let names = json!({"id": entity.id(), "name": entity.listed_name(), "kind": entity.kind()});
    joined(
        names,
        placed(
            location,
            json!({"project": location.map(|at| at.project), "assembly": entity.assembly()}),
        ),
    )
}

pub fn origin(location: Option<Location<'_>>) -> Origin<'_> {
    location
        .map(|at| Origin {
            project: at.project,
            file: at.file,
            in_test: at.in_test,
            sharers: at.sharers,
        })
        .unwrap_or_default()
}

/// The row of a declaration, under its file or assembly.
pub fn declaration_row(entity: Entity, text: &str, json: Value) -> Row {
    let location = entity.location();
    let heading = location
        .map(|at| at.file.to_owned())
        .or_else(|| Some(format!("in {}", entity.assembly()?)));
    let text =
        location.map_or_else(|| text.to_owned(), |at| format!("{}:{} {text}", at.line, at.column));
    Row { headings: heading.into_iter().collect(), text, json }
}

/// The error of one item of a batch, after the fields that say which.
pub fn failure_entry(heading: String, item: Value, error: &ToolError) -> Entry<'_> {
    Entry::new(Origin::default(), move || {
        let output = error.render(Format::Text);
        Row {
            headings: vec![heading.clone()],
            text: output.text,
            json: joined(item.clone(), output.json),
        }
    })
}

/// `31:14 call implicit via IBasket.Add`
pub fn reference_marks(reference: &Reference) -> String {
    let implicit = if reference.is_implicit { " implicit" } else { "" };
    let via = reference.via.map(|via| format!(" via {}", via.short_name())).unwrap_or_default();
    format!(
        "{}:{} {}{implicit}{via}",
        reference.location.line,
        reference.location.column,
        reference.kind.name()
    )
}

/// Parts of a line, with two spaces between.
pub fn columns(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join("  ")
}

/// The first few names, and how many more there are.
pub fn some_of(names: &[impl AsRef<str>], most: usize) -> String {
    let shown: Vec<_> = names.iter().take(most).map(AsRef::as_ref).collect();
    let more = if names.len() > most {
        format!(" and {} more", names.len() - most)
    } else {
        String::new()
    };
    shown.join(", ") + &more
}

/// Says what a symbol itself derives from, implements or overrides.
pub fn add_bases(report: &mut Report, bases: &[Implementation]) {
    for related in bases.chunk_by(|a, b| a.relation == b.relation) {
        let names: Vec<_> = related.iter().map(|base| base.entity.full_name()).collect();
        report.notes.push(format!("{} {}", related[0].relation.name(), names.join(", ")));
    }
    let json =
        |base: &Implementation| json!({"id": base.entity.id(), "relation": base.relation.name()});
    report.set("bases", bases.iter().map(json).collect::<Value>());
}

/// Names the projects and files that were not read.
pub fn add_gaps(report: &mut Report, gaps: &[String]) {
    let more = (gaps.len() > MAX_GAPS)
        .then(|| format!("{} more did not load: see project_overview", gaps.len() - MAX_GAPS));
    let shown: Vec<_> = gaps.iter().take(MAX_GAPS).cloned().chain(more).collect();
    if !shown.is_empty() {
        report.set("notLoaded", shown.clone());
    }
    report.notes.extend(shown);
    report.complete = Some(gaps.is_empty());
}

/// Says whether the answer is complete, and lists the unresolved sites after its results.
pub fn add_blindness<'s>(report: &mut Report<'s>, blindness: &'s Blindness) {
    add_gaps(report, &blindness.gaps);
    let fix_of = move |cause: Cause| match (cause.describe().2, &blindness.missing_references[..]) {
        (fix, names @ [_, ..]) if cause == Cause::MissingPackage => {
            format!("{fix}; absent: {}", some_of(names, MAX_NAMED_REFERENCES))
        }
        (fix, _) => fix.to_owned(),
    };
    if !blindness.sites.is_empty() {
        let groups = blindness.sites.chunk_by(|a, b| a.cause == b.cause);
        let json = |sites: &[Unresolved]| json!({"cause": sites[0].cause.describe().0, "count": sites.len(), "fix": fix_of(sites[0].cause)});
        let line = |sites: &[Unresolved]| {
            let (_, cause, fix) = sites[0].cause.describe();
            format!("{} unresolved, {cause}: {fix}", sites.len())
        };
        report.digest.extend(groups.clone().map(line));
        report.set("unresolvedCauses", groups.map(json).collect::<Value>());
    }
    let entry = move |site: &'s Unresolved| {
        Entry::new(origin(Some(site.location)), move || {
            let (at, (code, cause, _)) = (site.location, site.cause.describe());
            let (enclosing, source) =
                (site.enclosing.map(|entity| entity.selector()), at.snippet());
            Row {
                headings: vec![
                    format!("unresolved, {cause}: {}", fix_of(site.cause)),
                    at.file.to_owned(),
                ],
                json: placed(
                    Some(at),
                    json!({"cause": code, "enclosing": enclosing, "source": source}),
                ),
                text: columns([
                    Some(format!("{}:{}", at.line, at.column)),
                    enclosing,
                    Some(source),
                ]),
            }
        })
    };
    report.lists.push(
        List::new("unresolved", ("unresolved", "unresolved"), blindness.sites.iter().map(entry))
            .of_doubts(),
    );
}

/// Marks a result that was told without its framework's package.
pub const BY_NAME: &str = "(by name)";

pub fn note_by_name(report: &mut Report, count: usize) {
    if count > 0 {
        report.notes.push(format!(
            "{count} {BY_NAME}: a package is missing, so told by the project's references, usings \
             and names"
        ));
    }
}

/// Text that pages line by line.
pub fn lines<'a>(field: &'static str, lines: &'a [impl AsRef<str>]) -> List<'a> {
    let row = |line: &str| Row { headings: Vec::new(), text: line.to_owned(), json: line.into() };
    List::new(
        field,
        ("line", "lines"),
        lines.iter().map(|line| Entry::new(Origin::default(), move || row(line.as_ref()))),
    )
}
