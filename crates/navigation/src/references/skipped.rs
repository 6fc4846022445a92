//! Finds a name in text that the parser skipped while it recovered from a syntax error.

use rayon::prelude::*;
use sharpsight_semantic::FileId;
use sharpsight_syntax::{Span, SyntaxError, Tree, occurrences};
use sharpsight_workspace::{BodyFacts, Control, Snapshot};

use crate::candidates::Filter;
use crate::error::AnalysisError;
use crate::unresolved::{self, Cause, Unresolved};

// The compiler's error numbers.
const UNCLOSED_COMMENT: u16 = 1035;
const UNCLOSED_VERBATIM_STRING: u16 = 1039;
const UNCLOSED_RAW_STRING: u16 = 8997;
const NESTED_TOO_DEEP: u16 = 8078;

/// Each of the words that stands on a line with a syntax error, and is neither bound nor declared.
pub(super) fn lost_to_syntax_errors<'s>(
    snapshot: &'s Snapshot,
    filter: &Filter,
    files: &[FileId],
    words: &[String],
    control: &Control,
) -> Result<Vec<Unresolved<'s>>, AnalysisError> {
    let may_spell = |tree: &Tree| {
        words.iter().any(|word| tree.may_mention(word))
            || tree.errors().iter().any(swallows_the_rest)
    };
    let by_file: Result<Vec<_>, AnalysisError> = files
        .par_iter()
        .filter(|&&file| may_spell(snapshot.outline(file)))
        .map(|&file| lost_in(snapshot, filter, file, words, control))
        .collect();
    Ok(by_file?.concat())
}

fn lost_in<'s>(
    snapshot: &'s Snapshot,
    filter: &Filter,
    file: FileId,
    words: &[String],
    control: &Control,
) -> Result<Vec<Unresolved<'s>>, AnalysisError> {
    let tree = snapshot.outline(file);
    let mut bodies = Vec::new();
    for index in snapshot.bodies_that_may_spell(file, words.iter().map(String::as_str)) {
        let site = &snapshot.bodies(file)[index];
        let text = &tree.text()[site.span.range()];
        if words.iter().any(|word| occurrences(text, word).next().is_some()) {
            bodies.push(filter.facts(snapshot, index, site, control)?);
        }
    }

    let mut lost = Vec::new();
    for lines in damaged_lines(tree, &bodies) {
        for at in unresolved::mentions(tree.text(), lines, words) {
            control.check()?;
            let mut uses = bodies.iter().flat_map(|facts| &facts.uses);
            let is_bound = uses.any(|found| found.site.start == at);
            if !is_bound && snapshot.is_authored(file, at) && !is_declared_at(snapshot, file, at) {
                lost.push(Unresolved::new(snapshot, Cause::SyntaxError, file, at));
            }
        }
    }
    if !lost.is_empty() && is_nested_too_deep(tree) {
        for site in &mut lost {
            site.cause = Cause::TooDeep;
        }
    }
    Ok(lost)
}

/// The whole lines that each syntax error touches, in an outline and in some of its bodies.
fn damaged_lines(tree: &Tree, bodies: &[&BodyFacts]) -> impl Iterator<Item = Span> {
    let in_outline = tree.errors().iter().map(|error| {
        if swallows_the_rest(error) {
            Span::new(error.span.start, tree.text().len() as u32)
        } else {
            error.span
        }
    });
    let in_bodies = bodies.iter().flat_map(|facts| facts.syntax_errors.iter().copied());
    in_outline.chain(in_bodies).map(|error| {
        let lines = tree.line_index();
        let line_at = |offset| lines.line_span(lines.line(offset)).unwrap_or_default();
        Span::new(line_at(error.start).start, line_at(error.end).end)
    })
}

/// Whether an error makes the rest of the file one token.
fn swallows_the_rest(error: &SyntaxError) -> bool {
    matches!(error.code, UNCLOSED_COMMENT | UNCLOSED_VERBATIM_STRING | UNCLOSED_RAW_STRING)
}

/// Whether the name at an offset is that of a declaration.
fn is_declared_at(snapshot: &Snapshot, file: FileId, at: u32) -> bool {
    let tree = snapshot.outline(file);
    let declarations = snapshot.model().declarations(file);
    declarations.iter().any(|declaration| declaration.place.name_span(tree).start == at)
        || crate::variables::declared_at(snapshot, file, at).is_some()
}

/// Whether the file is valid C# as far as anyone knows, but nests deeper than the parser goes.
fn is_nested_too_deep(outline: &Tree) -> bool {
    let whole = sharpsight_syntax::parse(outline.text().clone(), &outline.options());
    whole.errors().iter().any(|error| error.code == NESTED_TOO_DEEP)
}
