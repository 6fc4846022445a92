//! `analyze_symbol`: the start of what four other tools would list, in one answer.

use sharpsight_navigation::{
    AnalysisError, Blindness, ErrorKind, Location, Relation, find_callees, find_callers,
    find_implementations, find_references,
};

use super::{find_callees, find_callers, find_implementations, find_references, parts};
use crate::answer::{Entry, List, Output, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const SECTIONS: [&str; 5] = ["references", "callers", "callees", "implementations", "overrides"];

pub const TOOL: Tool = Tool {
    name: "analyze_symbol",
    title: "Analyze a symbol",
    description: "Signature, references, callers, callees, implementations and overrides in one \
                  answer, where grep takes many.",
    core: false,
    effects: Effects::READS,
    arguments: &[
        shared::SYMBOL,
        &[
            Argument::new("sections", Kind::SomeOf(&SECTIONS), "Default all"),
            Argument::new(
                "depth",
                Kind::Integer { min: 1, max: 10, default: Some(1) },
                "Levels of calls",
            ),
            Argument::new(
                "maxResultsPerSection",
                Kind::Integer { min: 1, max: u64::MAX, default: Some(10) },
                "Totals count all",
            ),
        ],
        shared::FILTERS,
        shared::ANSWER,
    ],
    fields: &[
        ("symbol", "object"),
        ("signature", "string"),
        ("complete", "boolean"),
        ("unresolved", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let (opened, control) = (call.open()?, call.control);
    let entity = parts::selected(call, &opened)?;
    let (asked, depth) =
        (call.arguments.list("sections"), call.arguments.integer("depth").unwrap_or(1));
    let wants = |section| asked.is_empty() || asked.contains(&section);
    let mut refusals = Vec::new();
    let references =
        section(wants("references"), &mut refusals, || find_references(entity, false, control))?;
    let callers =
        section(wants("callers"), &mut refusals, || find_callers(entity, depth, control))?;
    let callees =
        section(wants("callees"), &mut refusals, || find_callees(entity, depth, control))?;
    let wants_below = wants("implementations") || wants("overrides");
    let below = section(wants_below, &mut refusals, || find_implementations(entity, true))?;
    let unseen = [
        references.as_ref().map(|it| &it.blindness),
        callers.as_ref().map(|it| &it.blindness),
        callees.as_ref().map(|it| &it.blindness),
        below.as_ref().map(|it| &it.blindness),
    ];
    let blindness = Blindness::merged(&opened.snapshot, unseen.into_iter().flatten());

    let mut report = parts::report_on(entity);
    report.head.push(entity.signature());
    report.set("signature", entity.signature());
    parts::note_generic_overloads(&mut report, call, entity);
    if let Some(summary) = entity.summary() {
        report.notes.push(summary.clone());
        report.set("summary", summary);
    }
    parts::add_bases(&mut report, &entity.bases());
    if !asked.is_empty() && !refusals.is_empty() {
        report.notes.extend(refusals.clone());
        report.set("notApplicable", refusals);
    }
    if let Some(references) = &references {
        let origins = references.found.iter().map(|found| parts::origin(Some(found.location)));
        let in_tests =
            origins.filter(|&origin| origin.in_test && call.filters.keeps(origin)).count();
        report.notes.push(format!("references in tests: {in_tests}"));
        report.set("testReferenceCount", in_tests);
        let rows = references.found.iter().map(|found| (Some(found.location), found));
        report.lists.push(list(("reference", "references"), rows, find_references::row));
    }
    if let Some(callers) = &callers {
        let rows = callers.found.iter().map(|caller| (Some(caller.sites[0].location), caller));
        report.lists.push(list(
            ("caller", "callers"),
            rows,
            if references.is_some() { find_callers::brief_row } else { find_callers::row },
        ));
    }
    if let Some(callees) = &callees {
        let rows = callees.found.iter().map(|callee| (callee.member.location(), callee));
        report.lists.push(list(("callee", "callees"), rows, find_callees::row));
    }
    for (nouns, are_overrides) in
        [(("implementation", "implementations"), false), (("override", "overrides"), true)]
    {
        if let Some(below) = below.as_ref().filter(|_| wants(nouns.1)) {
            let found = below
                .found
                .iter()
                .filter(|found| (found.relation == Relation::Overrides) == are_overrides);
            report.lists.push(list(
                nouns,
                found.map(|found| (found.entity.location(), found)),
                find_implementations::row,
            ));
        }
    }
    parts::add_blindness(&mut report, &blindness);
    let limit = call.arguments.integer("maxResultsPerSection").unwrap_or(usize::MAX);
    report.lists.iter_mut().for_each(|list| list.limit_to(limit));
    call.answer(&opened, report)
}

/// None if it is not wanted, or if such a symbol has none, which is added to `refusals`.
fn section<T>(
    is_wanted: bool,
    refusals: &mut Vec<String>,
    compute: impl FnOnce() -> Result<T, AnalysisError>,
) -> Result<Option<T>, ToolError> {
    match is_wanted.then(compute).transpose() {
        Err(error) if error.kind == ErrorKind::WrongKind => {
            refusals.push(error.message);
            Ok(None)
        }
        other => Ok(other?),
    }
}

/// Another tool's rows, under the section's name.
fn list<'a, T>(
    nouns: (&'static str, &'static str),
    items: impl Iterator<Item = (Option<Location<'a>>, &'a T)>,
    row: fn(&T) -> Row,
) -> List<'a>
where
    T: 'a,
{
    let entry = |(location, item)| {
        Entry::new(parts::origin(location), move || {
            let mut row = row(item);
            row.headings.insert(0, nouns.1.to_owned());
            row
        })
    };
    List::new(nouns.1, nouns, items.map(entry))
}
