//! Chooses the `using` that resolves each unbound name of a file.
//!
//! A type of the right name is not always the right type. Several namespaces may have one, and so
//! may a missing package. So each is tried: the one that is meant has the members that the code uses.

use std::collections::BTreeSet;

use sharpsight_check::{Diagnostic, quick_check};
use sharpsight_navigation::Scope;
use sharpsight_semantic::Qualify;

use crate::EditError;
use crate::change::SourceChange;
use crate::code::reading::{Import, Reader, Reading};
use crate::code::usings;

/// Each trial binds the file in a new model, so a name with more candidates is left to the caller.
const MAX_TRIALS: usize = 6;
const NO_SUCH_MEMBER: [&str; 3] = ["CS1061", "CS0117", "CS1729"];
const OTHER_ARITY: [&str; 2] = ["CS0305", "CS0308"];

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
        let fitting = match is_sure || candidates.len() > MAX_TRIALS {
            true => candidates.iter().collect(),
            false => fitting(reader, reading, &chosen, candidates)?,
        };
        let (place, all) = (format!("{}:{}", error.file, error.line), candidates.join(" or "));
        match fitting[..] {
            [only] if is_credible(&only) => chosen.extend([only.clone()]),
            [only] => notes
                .push(format!("{place} is left: a missing package may be meant, and not {only}")),
            [] => notes.push(format!(
                "{place} is left: the name in {all} lacks a member that the code uses"
            )),
            _ => notes.push(format!("{place} needs a choice: {all}")),
        }
    }
    Ok(chosen)
}

/// The candidates with which the file uses no member that is not there, beyond those without them.
fn fitting<'c>(
    reader: &Reader,
    reading: &Reading,
    chosen: &BTreeSet<String>,
    candidates: &'c [String],
) -> Result<Vec<&'c String>, EditError> {
    let without = missing_members(reader, reading, chosen.iter())?;
    let mut found = Vec::new();
    for candidate in candidates {
        if missing_members(reader, reading, chosen.iter().chain([candidate]))?.is_subset(&without) {
            found.push(candidate);
        }
    }
    Ok(found)
}

/// The messages about members that the file would lack with some more `using`s, and that yet
/// another would not supply. A type with another number of type parameters counts too.
fn missing_members<'a>(
    reader: &Reader,
    reading: &Reading,
    namespaces: impl Iterator<Item = &'a String>,
) -> Result<BTreeSet<String>, EditError> {
    let mut change = SourceChange::default();
    for namespace in namespaces {
        usings::add(&mut change, &reading.document, &Qualify::Source.name(namespace))?;
    }
    let after = change.outcome()?.snapshot(reader.snapshot, false, reader.control)?;
    let files: Vec<_> = after.files().iter().filter(|it| it.path == reading.source.path).collect();
    let mut found =
        quick_check(&Scope::of_project(&after, None)?, Some(&files), reader.control)?.found;
    found.retain(|it| {
        OTHER_ARITY.contains(&it.code.as_str())
            || NO_SUCH_MEMBER.contains(&it.code.as_str()) && it.namespaces.is_empty()
    });
    Ok(found.into_iter().map(|it| it.message).collect())
}
