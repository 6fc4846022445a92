//! The errors that a change brought.

use std::collections::BTreeSet;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::AnalysisError;
use sharpsight_semantic::FileId;
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use crate::affected::affected_files;
use crate::lost_names::ChangedInputs;
use crate::quick::{Checked, Doubted};
use crate::{Diagnostic, Diagnostics, Severity};

/// The errors that `after` has and `before` had not, in the files that differ and in those that
/// their declarations can affect. An error that only moved is not new, and a warning is no error.
pub fn new_errors(
    before: &Snapshot,
    after: &Snapshot,
    control: &Control,
) -> Result<Diagnostics, AnalysisError> {
    let inputs = ChangedInputs::between(before, after);
    let mut files = affected_files(before, after);
    files.extend(inputs.files_at_stake(after));
    files.sort();
    files.dedup();
    let now = Checked::run(after, &files, control)?;
    let then = Checked::run(before, &earlier_versions(before, after, &now), control)?;

    // One more use of a name that was in doubt before says nothing, unless the change touched what
    // a generator may derive that name from.
    let identity = |it: &Doubted<'_>| (it.fault.name, it.fault.code());
    let familiar: FxHashSet<_> = then.doubted.iter().map(identity).collect();
    let is_news = |it: &&Doubted<'_>| {
        !familiar.contains(&identity(it))
            || it.doubt.generator().is_some() && inputs.may_give_rise_to(after.model(), it.fault)
    };
    let mut doubtful = Vec::new();
    for doubted in now.doubted.iter().filter(is_news) {
        let diagnostic = Diagnostic::of_fault(after, doubted.fault);
        if diagnostic.severity == Severity::Error {
            doubtful.push((doubted.doubt, diagnostic));
        }
    }

    let (mut old, mut found) = (then.certain, now.certain);
    found.retain(|diagnostic| diagnostic.severity == Severity::Error);
    // Errors on lines with the same text are paired first. So of two alike, the one on the line
    // that changed is left as the new one.
    remove_pairs(&mut old, &mut found, |error| (error.message.clone(), error.source.clone()));
    remove_pairs(&mut old, &mut found, |error| error.message.clone());
    let unread =
        |snapshot: &Snapshot| BTreeSet::from_iter(snapshot.unmodelled_inputs().map(|it| it.1));
    let unchecked = unread(after).difference(&unread(before)).cloned().collect();
    Ok(Diagnostics { found, doubtful, unchecked, ..Diagnostics::default() })
}

/// The files of `before` in which something is found `now`. No others need be checked twice.
fn earlier_versions(before: &Snapshot, after: &Snapshot, now: &Checked<'_>) -> Vec<FileId> {
    let mut paths: FxHashSet<&str> = now.certain.iter().map(|it| it.file.as_str()).collect();
    for doubted in &now.doubted {
        paths.insert(&after.source(doubted.fault.place.file).relative_path);
    }
    // An error in a modelled file is placed in the file that it stems from.
    let is_wanted = |file: &&SourceFile| {
        paths.contains(file.relative_path.as_str()) || !paths.is_empty() && file.stems_from_source()
    };
    let files = before.files().iter().filter(is_wanted);
    files.flat_map(|file| &file.ids).copied().collect()
}

/// Takes out of both lists the pairs that agree in file, code and key.
fn remove_pairs<K: Hash + Eq>(
    old: &mut Vec<Diagnostic>,
    new: &mut Vec<Diagnostic>,
    key: impl Fn(&Diagnostic) -> K,
) {
    let whole_key = |error: &Diagnostic| (error.file.clone(), error.code.clone(), key(error));
    let mut unpaired = FxHashMap::<_, Vec<Diagnostic>>::default();
    for error in old.drain(..) {
        unpaired.entry(whole_key(&error)).or_default().push(error);
    }
    new.retain(|error| {
        let partner = unpaired.get_mut(&whole_key(error)).and_then(Vec::pop);
        partner.is_none()
    });
    old.extend(unpaired.into_values().flatten());
}
