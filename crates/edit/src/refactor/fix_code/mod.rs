//! The fixes that need no compiler: a missing `using`, unused ones, and missing members.

mod imports;
mod members;
mod stub;

use rayon::prelude::*;
use sharpsight_check::{find_checked_file, quick_check};
use sharpsight_navigation::{AnalysisError, Scope};
use sharpsight_semantic::Qualify;
use sharpsight_syntax::occurrences;
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use super::Plan;
use super::mending::Mending;
use crate::EditError;
use crate::code::reading::{Directive, Import, Reader, Reading};
use crate::code::uses::Through;
use crate::code::{Document, usings};

const MISSING_USING: [&str; 9] =
    ["CS0176", "CS0246", "CS0103", "CS1061", "CS0305", "CS0308", "CS1929", "CS1935", "CS0117"];
pub const UNUSED_USING: [&str; 4] = ["IDE0005", "CS8019", "CS0105", "CS8933"];
pub const MISSING_MEMBER: [&str; 3] = ["CS0535", "CS0534", "CS0738"];

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub file: Option<&'a str>,
    pub project: Option<&'a str>,
    /// The diagnostics to fix. With none, all are.
    pub codes: &'a [&'a str],
}

impl Request<'_> {
    fn wants(&self, code: &str) -> bool {
        self.codes.is_empty() || self.codes.iter().any(|it| it.eq_ignore_ascii_case(code))
    }
}

/// Whether the diagnostic of a code has a fix that needs no compiler.
pub fn has_fix(code: &str) -> bool {
    MISSING_USING
        .iter()
        .chain(&UNUSED_USING)
        .chain(&MISSING_MEMBER)
        .any(|it| it.eq_ignore_ascii_case(code))
}

#[derive(Default)]
struct Tally {
    added: usize,
    removed: usize,
    members: usize,
}

pub fn plan<'s>(
    snapshot: &'s Snapshot,
    request: Request,
    control: &'s Control,
) -> Result<Plan, EditError> {
    let scope = Scope::of_project(snapshot, request.project)?;
    let only = request.file.map(|written| find_checked_file(&scope, written.trim())).transpose()?;
    let is_in_scope = |source: &&SourceFile| {
        source.compilations.iter().any(|&id| scope.contains(id))
            && !source.ids.is_empty()
            && (source.origin.is_some() || source.is_written_csharp() && !source.looks_generated())
    };
    let sources: Vec<_> = only
        .map_or_else(|| snapshot.files().iter().filter(is_in_scope).collect(), |file| vec![file]);
    let mut errors = quick_check(&scope, only.as_ref().map(std::slice::from_ref), control)?.found;
    errors.retain(|it| request.wants(&it.code));
    let reader = Reader::new(snapshot, control);
    let readings: Result<Vec<_>, AnalysisError> = sources
        .par_iter()
        .filter(|it| !it.ids.is_empty())
        .map(|source| reader.read(source))
        .collect();

    let (mut plan, mut tally) = (Plan::default(), Tally::default());
    for reading in readings? {
        let own: Vec<_> =
            errors.iter().filter(|it| it.file == reading.source.relative_path).collect();
        let missing = imports::missing(&reader, &reading, &own, &mut plan.notes)?;
        tally.added += missing.len();
        let (written, spelled) = members::write_missing(&reading, &own, &mut plan)?;
        tally.members += written;
        let mut wanted: Vec<_> = missing.union(&spelled).collect();
        wanted.sort_by_key(|it| usings::rank(it, true));
        for namespace in wanted {
            usings::add(&mut plan.change, &reading.document, &Qualify::Source.name(namespace))?;
        }
        if UNUSED_USING.iter().any(|code| request.wants(code)) {
            let is_kept = |it: &&Directive| matches!(it.import, Import::Namespace(own) if spelled.contains(own));
            for directive in unused(&reader, &reading)?.into_iter().filter(|it| !is_kept(it)) {
                plan.change.take_out(reading.document.original.part(directive.span));
                tally.removed += 1;
            }
            if only.is_some() {
                plan.notes.extend(note_on_kept(&reading));
            }
        }
    }
    plan.action = tally.action();
    (plan.intent.binds_more, plan.intent.changes_bases) = (tally.members > 0, tally.members > 0);
    if tally.added > 0 {
        plan.expect_more_to_bind();
    }
    Ok(plan)
}

/// Adds one `using` that the caller has chosen.
pub fn plan_import(snapshot: &Snapshot, file: &str, namespace: &str) -> Result<Plan, EditError> {
    let source = find_checked_file(&Scope::everything(snapshot), file)?;
    let mut plan = Plan { action: format!("add using {namespace}"), ..Plan::default() };
    if let Some(&id) = source.ids.first() {
        usings::add(
            &mut plan.change,
            &Document::new(snapshot, id),
            &Qualify::Source.name(namespace),
        )?;
    }
    plan.expect_more_to_bind();
    Ok(plan)
}

impl Plan {
    /// Prepares the proof for a new `using`, which makes names bind and may make others ambiguous.
    fn expect_more_to_bind(&mut self) {
        (self.uncovers_errors, self.intent.binds_more, self.intent.changes_bases) =
            (true, true, true);
        self.mending = Some(Mending::default());
    }
}

impl Tally {
    fn action(&self) -> String {
        let steps = [
            ("add", self.added, "using"),
            ("remove", self.removed, "unused using"),
            ("write", self.members, "missing member"),
        ];
        let step = |(verb, count, noun)| {
            (count > 0)
                .then(|| format!("{verb} {count} {noun}{}", if count == 1 { "" } else { "s" }))
        };
        let steps: Vec<_> = steps.into_iter().filter_map(step).collect();
        if steps.is_empty() { "fix the code".to_owned() } else { steps.join(", ") }
    }
}

fn unused<'r>(reader: &Reader, reading: &'r Reading) -> Result<Vec<&'r Directive>, AnalysisError> {
    let mut found = reader.needless(reading, &|_| true, &|_| false)?;
    // A missing package may have a better overload for a call that binds without it.
    found.retain(|it| it.import != Import::Unknown || !reader.may_lack_names(it.file.compilation));
    // An `<include>` or a `cref` that does not parse is not bound.
    let outline = reader.snapshot.outline(reading.document.file);
    if outline.doc_references().any(|it| it.error.is_some())
        || occurrences(&reading.source.text, "include")
            .any(|at| reading.source.text[..at].ends_with('<'))
    {
        found.clear();
    }
    Ok(found)
}

fn note_on_kept(reading: &Reading) -> Option<String> {
    let what = if reading.directives.is_empty() || reading.document.is_markup() {
        return None;
    } else if !reading.unread.is_empty() {
        "code that is not compiled or does not parse"
    } else if reading.names.iter().any(|it| matches!(it.through, Through::Unknown(_))) {
        "names that are not bound"
    } else {
        return None;
    };
    Some(format!("some usings may be kept for {what}"))
}
