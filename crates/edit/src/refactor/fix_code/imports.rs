//! Chooses the `using` that resolves each unbound name of a file.
//!
//! A type of the right name is not always the right type. Several namespaces may have one, and so
//! may a missing package. So each is tried: the one that is meant has the members that the code uses.

use std::collections::BTreeSet;

use sharpsight_check::{Diagnostic, Severity, quick_check};
use sharpsight_navigation::Scope;
use sharpsight_semantic::Qualify;

use crate::EditError;
use crate::change::SourceChange;
use crate::code::reading::{Import, Reader, Reading};
use crate::code::usings;

/// Each trial binds the file in a new model, so a name with more candidates is left to the caller.
const MAX_TRIALS: usize = 6;

/// The namespaces to import. `errors` are the file's. What is left open is added to `notes`.
pub(super) fn missing(
    reader: &Reader,
    reading: &Reading,
    errors: &[&Diagnostic],
    notes: &mut Vec<String>,
) -> Result<BTreeSet<String>, EditError> {
    // A name may belong to a namespace that is imported and missing. A namesake in some other
    // package proves nothing then.
    let imports_unknown = reading.directives.iter().any(|it| it.import == Import::Unknown);
    let is_credible = |namespace: &&String| {
        !imports_unknown || usings::is_system(namespace) || !reader.types_in(namespace).is_empty()
    };
    let mut unbound: Vec<_> = errors.iter().filter(|it| !it.namespaces.is_empty()).collect();
    // A name that just one namespace has may settle the choice for another.
    unbound.sort_by_key(|it| it.namespaces.len());
    let (mut chosen, mut seen) = (BTreeSet::new(), BTreeSet::new());
    for error in unbound {
        let candidates = &error.namespaces;
        if candidates.iter().any(|it| chosen.contains(it)) || !seen.insert(candidates) {
            continue;
        }
        let is_sure = matches!(&candidates[..], [only] if usings::is_system(only));
        let mut fitting = Vec::new();
        for candidate in candidates {
            if is_sure
                || candidates.len() > MAX_TRIALS
                || fits(reader, reading, &chosen, candidate)?
            {
                fitting.push(candidate);
            }
        }
        let place = format!("{}:{}", error.file, error.line);
        match (&fitting[..], &candidates[..]) {
            ([only], _) if is_credible(only) => drop(chosen.insert((*only).clone())),
            ([_], _) => {}
            ([], [only]) => notes.push(format!(
                "{place} is left: {only} has the name, but importing it brings other errors"
            )),
            _ => notes.push(format!("{place} needs a choice: {}", candidates.join(" or "))),
        }
    }
    Ok(chosen)
}

/// Whether the file has no other kind of error with one more namespace, except for missing `using`s.
fn fits(
    reader: &Reader,
    reading: &Reading,
    chosen: &BTreeSet<String>,
    candidate: &String,
) -> Result<bool, EditError> {
    let without = errors_with(reader, reading, chosen.iter())?;
    let with = errors_with(reader, reading, chosen.iter().chain([candidate]))?;
    let is_old = |new: &Diagnostic| without.iter().any(|it| it.message == new.message);
    Ok(with.iter().all(|it| is_old(it) || !it.namespaces.is_empty()))
}

fn errors_with<'a>(
    reader: &Reader,
    reading: &Reading,
    namespaces: impl Iterator<Item = &'a String>,
) -> Result<Vec<Diagnostic>, EditError> {
    let mut change = SourceChange::default();
    for namespace in namespaces {
        usings::add(&mut change, &reading.document, &Qualify::Source.name(namespace))?;
    }
    let after = change.outcome()?.snapshot(reader.snapshot, false, reader.control)?;
    let files: Vec<_> = after.files().iter().filter(|it| it.path == reading.source.path).collect();
    let mut found =
        quick_check(&Scope::of_project(&after, None)?, Some(&files), reader.control)?.found;
    found.retain(|it| it.severity == Severity::Error);
    Ok(found)
}
