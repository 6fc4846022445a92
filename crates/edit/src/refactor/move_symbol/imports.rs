//! The `using` directives that each file gains and loses by a move.

use std::collections::BTreeSet;
use std::path::Path;

use sharpsight_semantic::Qualify;
use sharpsight_syntax::Span;
use sharpsight_workspace::SourceFile;

use super::destination::Home;
use super::{Draft, Move};
use crate::EditError;
use crate::change::Text;
use crate::code::directives::Wrapping;
use crate::code::reading::{Directive, Import, Reading};
use crate::code::uses::Name;
use crate::code::{Setting, usings};

/// A directive that goes along as it is written: an alias, a `using static`, or one in an `#if`.
pub(super) struct Carried {
    pub written: String,
    pub text: Text,
    pub conditions: Vec<String>,
}

#[derive(Default)]
pub(super) struct FileEdits<'s> {
    /// A new file has none.
    pub source: Option<&'s SourceFile>,
    /// What it must import, whether it does already or not.
    pub namespaces: BTreeSet<String>,
    pub carried: Vec<Carried>,
    /// The names that no longer rest on the directives that they did.
    pub served_anew: Vec<Span>,
}

impl<'s> Draft<'s> {
    pub fn file(&mut self, path: &Path, source: Option<&'s SourceFile>) -> &mut FileEdits<'s> {
        let edits = self.files.entry(path.to_owned()).or_default();
        edits.source = edits.source.or(source);
        edits
    }
}

/// The lines of some directives. Neighbours with the same conditions share an `#if`.
pub(super) fn lines_of(carried: &[&Carried], margin: &str) -> Vec<Text> {
    let lines = |group: &[&Carried]| {
        let each = group.iter().map(|it| Text::of(margin).then(it.text.clone()));
        Wrapping::of_conditions(&group[0].conditions).around(Text::joined(each, "\n"))
    };
    carried.chunk_by(|a, b| a.conditions == b.conditions).map(lines).collect()
}

impl<'s> Move<'s> {
    pub fn settle_imports(&self, draft: &mut Draft<'s>) -> Result<(), EditError> {
        for (path, edits) in &draft.files {
            let Some(source) = edits.source else { continue };
            let pieces = || self.pieces.iter().filter(|piece| piece.part.file.path == *path);
            let own = pieces().find(|piece| matches!(piece.home, Home::Own(_)));
            if own.is_none() && pieces().any(|piece| piece.is_alone && piece.home.path() != path) {
                continue;
            }
            let reading = self.reader.read(source)?;
            let change = &mut draft.plan.change;

            let stays = |at: u32| !pieces().any(|piece| piece.part.span.contains(at));
            let is_served_anew =
                |name: &Name| edits.served_anew.iter().any(|span| span.contains(name.offset()));
            // In another project, even a directive that nothing needs may fail to resolve.
            let needless = if own.is_some() && self.changes_project() {
                self.reader.needless(&reading, &stays, &is_served_anew)?
            } else {
                self.reader.orphans(&reading, &stays, &is_served_anew)?
            };
            for directive in needless.into_iter().filter(|it| !self.is_wanted(edits, it)) {
                change.take_out(reading.document.original.part(directive.span));
            }

            let mut lacking: Vec<_> =
                edits.namespaces.iter().filter(|it| !has_everywhere(&reading, it)).collect();
            lacking.sort_by_key(|it| usings::rank(it, true));
            for namespace in lacking {
                usings::add(change, &reading.document, &Qualify::Source.name(namespace))?;
            }
            let has = |carried: &Carried| {
                reading.directives.iter().any(|it| {
                    let conditions = Setting::at(&source.text, it.span.start).conditions;
                    it.text(self.reader.snapshot) == carried.written
                        && conditions.iter().all(|own| carried.conditions.contains(own))
                })
            };
            let lacking: Vec<_> = edits.carried.iter().filter(|it| !has(it)).collect();
            for lines in lines_of(&lacking, "") {
                usings::add_lines(change, &reading.document, lines);
            }
        }
        Ok(())
    }

    fn is_wanted(&self, edits: &FileEdits, directive: &Directive) -> bool {
        let written = directive.text(self.reader.snapshot);
        let plain = written.trim_start_matches("using").trim_end_matches(';').trim();
        matches!(directive.import, Import::Namespace(it) if edits.namespaces.contains(it))
            || edits.namespaces.contains(plain)
            || edits.carried.iter().any(|it| it.written == written)
    }
}

fn has_everywhere(reading: &Reading, namespace: &str) -> bool {
    let is_it = |directive: &Directive| matches!(directive.import, Import::Namespace(it) if it == namespace);
    reading
        .source
        .ids
        .iter()
        .all(|&file| reading.directives.iter().any(|it| it.file == file && is_it(it)))
}
