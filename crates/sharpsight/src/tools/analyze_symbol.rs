//! `analyze_symbol`: the start of what four other tools would list, in one answer.

use sharpsight_navigation::{
    AnalysisError, Blindness, Callees, Callers, Entity, ErrorKind, Implementations, References,
    Relation, find_callees, find_callers, find_implementations, find_references,
};

use super::find_callers::Source;
use super::{find_callees, find_callers, find_implementations, find_references, parts};
use crate::answer::{Entry, List, Output, Report};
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

/// What was found for each section. One is `None` if it was not wanted, or does not apply.
#[derive(Default)]
struct Sections<'s> {
    references: Option<References<'s>>,
    callers: Option<Callers<'s>>,
    callees: Option<Callees<'s>>,
    /// This serves both `implementations` and `overrides`.
    below: Option<Implementations<'s>>,
    /// Why some sections do not apply to such a symbol.
    refusals: Vec<String>,
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let entity = parts::selected(call, &opened)?;
    let sections = Sections::find(call, entity)?;
    let blindness = Blindness::merged(&opened.snapshot, sections.blindness());

    let mut report = parts::report_on(entity);
    report.head.push(entity.signature());
    report.set("signature", entity.signature());
    parts::note_generic_overloads(&mut report, call, entity);
    if let Some(summary) = entity.summary() {
        report.notes.push(summary.clone());
        report.set("summary", summary);
    }
    parts::add_bases(&mut report, &entity.bases());
    // Only a caller who named a section needs to hear why it is missing.
    if !call.arguments.list("sections").is_empty() && !sections.refusals.is_empty() {
        report.notes.extend_from_slice(&sections.refusals);
        report.set("notApplicable", sections.refusals.clone());
    }
    add_lists(&mut report, call, &sections);
    parts::add_completeness(&mut report, &blindness);
    let limit = call.arguments.integer("maxResultsPerSection").unwrap_or(usize::MAX);
    for list in &mut report.lists {
        list.limit_to(limit);
    }
    call.answer(&opened, report)
}

fn wants(call: &Call, section: &str) -> bool {
    let asked = call.arguments.list("sections");
    asked.is_empty() || asked.contains(&section)
}

impl<'s> Sections<'s> {
    fn find(call: &Call, entity: Entity<'s>) -> Result<Self, ToolError> {
        let depth = call.arguments.integer("depth").unwrap_or(1);
        let mut found = Self::default();
        if wants(call, "references") {
            found.references =
                found.unless_refused(find_references(entity, false, call.control))?;
        }
        if wants(call, "callers") {
            found.callers = found.unless_refused(find_callers(entity, depth, call.control))?;
        }
        if wants(call, "callees") {
            found.callees = found.unless_refused(find_callees(entity, depth, call.control))?;
        }
        if wants(call, "implementations") || wants(call, "overrides") {
            found.below = found.unless_refused(find_implementations(entity, true))?;
        }
        Ok(found)
    }

    /// Records a question that does not apply to the symbol, in place of failing.
    fn unless_refused<T>(
        &mut self,
        result: Result<T, AnalysisError>,
    ) -> Result<Option<T>, ToolError> {
        match result {
            Ok(found) => Ok(Some(found)),
            Err(error) if error.kind == ErrorKind::WrongKind => {
                self.refusals.push(error.message);
                Ok(None)
            }
            Err(error) => Err(error.into()),
        }
    }

    fn blindness(&self) -> impl Iterator<Item = &Blindness<'s>> + Clone {
        let each = [
            self.references.as_ref().map(|it| &it.blindness),
            self.callers.as_ref().map(|it| &it.blindness),
            self.callees.as_ref().map(|it| &it.blindness),
            self.below.as_ref().map(|it| &it.blindness),
        ];
        each.into_iter().flatten()
    }
}

fn add_lists<'a>(report: &mut Report<'a>, call: &Call, sections: &'a Sections) {
    if let Some(references) = &sections.references {
        let origins = references.found.iter().map(|found| parts::origin(found.location));
        let in_tests = origins.filter(|&it| it.in_test && call.filters.keeps(it)).count();
        report.notes.push(format!("references in tests: {in_tests}"));
        report.set("testReferenceCount", in_tests);
        let entries = references.found.iter().map(find_references::entry);
        report.lists.push(section("reference", "references", entries));
    }
    if let Some(callers) = &sections.callers {
        let source = if sections.references.is_some() { Source::OfIndirect } else { Source::OfAll };
        let entries = callers.found.iter().map(|caller| find_callers::entry(caller, source));
        report.lists.push(section("caller", "callers", entries));
    }
    if let Some(callees) = &sections.callees {
        let entries = callees.found.iter().map(find_callees::entry);
        report.lists.push(section("callee", "callees", entries));
    }
    if let Some(below) = &sections.below {
        let (overrides, implementations): (Vec<_>, Vec<_>) =
            below.found.iter().partition(|found| found.relation == Relation::Overrides);
        if wants(call, "implementations") {
            let entries = implementations.into_iter().map(find_implementations::entry);
            report.lists.push(section("implementation", "implementations", entries));
        }
        if wants(call, "overrides") {
            let entries = overrides.into_iter().map(find_implementations::entry);
            report.lists.push(section("override", "overrides", entries));
        }
    }
}

/// Another tool's entries, under the section's name.
fn section<'a>(
    singular: &'static str,
    name: &'static str,
    entries: impl Iterator<Item = Entry<'a>>,
) -> List<'a> {
    List::new(name, (singular, name), entries).under(name)
}
