//! The errors that a change brought, and those that it mended.

use std::collections::BTreeSet;
use std::hash::Hash;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{AnalysisError, Filter, Scope, inputs_of, project_of};
use sharpsight_project::DiagnosticKind;
use sharpsight_semantic::FileId;
use sharpsight_workspace::{Control, Snapshot};

use crate::affected::affected_files;
use crate::changed_inputs::ChangedInputs;
use crate::checked::{Checked, Doubted, files_to_check, holds_using_items};
use crate::unbound::{Unbound, unbound_uses};
use crate::{Diagnostic, Diagnostics, Doubt, Severity};

/// How the diagnostics of a solution differ after a change. One that only moved is the same.
#[derive(Default)]
pub struct Changes {
    /// The errors that it brought, in any file.
    pub errors: Diagnostics,
    /// The warnings that it brought.
    pub warnings: Vec<Diagnostic>,
    /// The errors that are gone.
    pub mended: Vec<Diagnostic>,
    /// How many errors from before the whole solution still has.
    pub remaining: usize,
}

/// What sort of change lies between two snapshots.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Edit,
    /// It moves no line, and rewords the messages that have the old name.
    Rename,
}

pub fn changes_between(
    before: &Snapshot,
    after: &Snapshot,
    change: Change,
    control: &Control,
) -> Result<Changes, AnalysisError> {
    let inputs = ChangedInputs::lost(before, after);
    let mut paths = paths_at_stake(before, after, &inputs, None, control)?;
    // The count of those that remain takes a check of all files. Each file that has a diagnostic
    // is then compared too, so a new one is found however far the change has reached.
    let everywhere = Checked::run_on_all(after, control)?.certain;
    let with_diagnostics: FxHashSet<_> = everywhere.iter().map(|it| it.file.as_str()).collect();
    let all_paths = after.files().iter().map(|file| file.relative_path.as_str());
    paths.extend(all_paths.filter(|path| with_diagnostics.contains(path)));
    compare(before, after, change, &paths, &inputs, control)
}

/// Like [`changes_between`], with no check of the files that are not affected. So their errors are
/// not counted as remaining. `bounds` accepts all the unchanged code that may bind otherwise, if the
/// caller knows that.
pub fn changes_at_stake(
    before: &Snapshot,
    after: &Snapshot,
    change: Change,
    bounds: Option<&Filter>,
    control: &Control,
) -> Result<Changes, AnalysisError> {
    let inputs = ChangedInputs::lost(before, after);
    let paths = paths_at_stake(before, after, &inputs, bounds, control)?;
    compare(before, after, change, &paths, &inputs, control)
}

/// The files that are affected, and those that are gone.
fn paths_at_stake<'s>(
    before: &'s Snapshot,
    after: &'s Snapshot,
    inputs: &ChangedInputs,
    bounds: Option<&Filter>,
    control: &Control,
) -> Result<FxHashSet<&'s str>, AnalysisError> {
    let files = affected_files(before, after, bounds, control)?
        .into_iter()
        .chain(inputs.files_at_stake(after));
    let mut paths: FxHashSet<_> = files.map(|file| &*after.source(file).relative_path).collect();
    let kept = paths_of(after);
    paths
        .extend(before.files().iter().map(|it| &*it.relative_path).filter(|it| !kept.contains(it)));
    Ok(paths)
}

fn paths_of(snapshot: &Snapshot) -> FxHashSet<&str> {
    snapshot.files().iter().map(|file| file.relative_path.as_str()).collect()
}

/// An error in a modelled file is placed in the file that it stems from, and one of a `Using` item
/// comes of the project file. So those always count.
fn is_among(snapshot: &Snapshot, file: FileId, paths: &FxHashSet<&str>) -> bool {
    let source = snapshot.source(file);
    paths.contains(source.relative_path.as_str())
        || source.stems_from_source()
        || holds_using_items(snapshot, file)
}

/// Compares the files at `paths`, and counts only their errors as remaining.
fn compare(
    before: &Snapshot,
    after: &Snapshot,
    change: Change,
    paths: &FxHashSet<&str>,
    inputs: &ChangedInputs,
    control: &Control,
) -> Result<Changes, AnalysisError> {
    let files_of = |snapshot: &Snapshot| {
        let mut files = files_to_check(&Scope::everything(snapshot));
        files.retain(|&file| is_among(snapshot, file, paths));
        files
    };
    let (old_files, new_files) = (files_of(before), files_of(after));
    let then = Checked::run(before, &old_files, control)?;
    let mut now = Checked::run(after, &new_files, control)?;
    let unbound = all_unbound((before, &old_files), (after, &new_files), control)?;
    let lost = settle_unbound(before, after, &unbound, &mut now);

    let doubtful = new_doubts(after, inputs, &then, &now);

    let error_count =
        |list: &[Diagnostic]| list.iter().filter(|it| it.severity == Severity::Error).count();
    let (mut old, mut new) = (then.certain, now.certain);
    let errors_before = error_count(&old);
    remove_unchanged((before, &mut old), (after, &mut new), change);
    // An error is not mended by a syntax error that keeps its file from being checked.
    let unparsed = unparsed_paths(after, &new_files, control)?;
    if !unparsed.is_empty() {
        let was_unparsed = unparsed_paths(before, &old_files, control)?;
        old.retain(|it| !unparsed.contains(&*it.file) || was_unparsed.contains(&*it.file));
    }
    new.extend(lost);
    // Nor is it mended by a project that no longer loads.
    let load_failures = new_load_failures(before, after);
    old.retain(|it| load_failures.iter().all(|failure| failure.project != it.project));
    new.extend(load_failures);
    new.sort();
    let (found, mut warnings): (Vec<_>, Vec<_>) =
        new.into_iter().partition(|it| it.severity == Severity::Error);
    warnings.retain(|it| it.severity == Severity::Warning);
    old.retain(|it| it.severity == Severity::Error);

    let unread =
        |snapshot: &Snapshot| BTreeSet::from_iter(snapshot.unmodelled_inputs().map(|it| it.1));
    let unchecked = unread(after).difference(&unread(before)).cloned().collect();
    let errors = Diagnostics { found, doubtful, unchecked, ..Diagnostics::default() };
    Ok(Changes { errors, warnings, remaining: errors_before - old.len(), mended: old })
}

/// The possible errors that the change brought.
fn new_doubts(
    after: &Snapshot,
    inputs: &ChangedInputs,
    then: &Checked<'_>,
    now: &Checked<'_>,
) -> Vec<(Doubt, Diagnostic)> {
    // One more use of a name that was in doubt before says nothing, unless the change touched what
    // a generator may derive that name from.
    let identity = |it: &Doubted<'_>| (it.fault.name, it.fault.code());
    let familiar: FxHashSet<_> = then.doubted.iter().map(identity).collect();
    let is_news = |it: &&Doubted<'_>| {
        !familiar.contains(&identity(it))
            || it.doubt.generator().is_some() && inputs.may_give_rise_to(after.model(), it.fault)
    };
    let news = now.doubted.iter().filter(is_news);
    let mut doubtful: Vec<_> = news.map(|it| (it.doubt, it.diagnostic(after))).collect();
    let was_liftable: FxHashSet<_> =
        then.liftable.iter().map(|(_, it)| (&it.file, &it.message)).collect();
    let liftable = now.liftable.iter().filter(|(_, it)| {
        it.severity == Severity::Error && !was_liftable.contains(&(&it.file, &it.message))
    });
    doubtful.extend(liftable.cloned());
    doubtful
}

/// Takes out of both lists the diagnostics that were there before, and still are.
fn remove_unchanged(
    (before, old): (&Snapshot, &mut Vec<Diagnostic>),
    (after, new): (&Snapshot, &mut Vec<Diagnostic>),
    change: Change,
) {
    // Those on lines with the same text are paired first. So of two alike, the one on the line that
    // changed is left as the new one.
    remove_pairs(old, new, |it| (it.file.clone(), it.message.clone(), it.source.clone()));
    remove_pairs(old, new, |it| (it.file.clone(), it.message.clone()));
    if change == Change::Rename {
        remove_pairs(old, new, |it| (it.file.clone(), it.line));
    }
    // A file that has moved takes its diagnostics along.
    let (had, has) = (paths_of(before), paths_of(after));
    remove_pairs(old, new, |it| {
        let stays = had.contains(it.file.as_str()) && has.contains(it.file.as_str());
        (stays.then(|| it.file.clone()), it.message.clone(), it.source.clone())
    });
}

/// Those of some files that have a syntax error.
fn unparsed_paths<'s>(
    snapshot: &'s Snapshot,
    files: &[FileId],
    control: &Control,
) -> Result<FxHashSet<&'s str>, AnalysisError> {
    let mut paths = FxHashSet::default();
    for &file in files.iter().filter(|&&file| snapshot.source(file).is_written_csharp()) {
        if !snapshot.outline(file).errors().is_empty()
            || snapshot.findings(file, control)?.any(|body| body.has_syntax_errors)
        {
            paths.insert(snapshot.source(file).relative_path.as_str());
        }
    }
    Ok(paths)
}

/// An error for each project that loaded before the change, and no longer does.
fn new_load_failures(before: &Snapshot, after: &Snapshot) -> Vec<Diagnostic> {
    let is_new = |found: &&sharpsight_project::Diagnostic| {
        found.kind == DiagnosticKind::Failure
            && before.load_diagnostics().iter().all(|old| old.message != found.message)
    };
    let error = |found: &sharpsight_project::Diagnostic| {
        let project = after.solution().project(found.project?);
        Some(Diagnostic::of_project(after, project, found.code, found.message.clone()))
    };
    after.load_diagnostics().iter().filter(is_new).filter_map(error).collect()
}

fn all_unbound<'s>(
    (before, old_files): (&'s Snapshot, &[FileId]),
    (after, new_files): (&Snapshot, &[FileId]),
    control: &Control,
) -> Result<Vec<Unbound<'s>>, AnalysisError> {
    fn identity(snapshot: &Snapshot, file: FileId) -> (&str, &std::path::Path, &str) {
        let project = &project_of(snapshot, file.compilation).path;
        (
            &snapshot.source(file).relative_path,
            project,
            &inputs_of(snapshot, file.compilation).framework,
        )
    }

    let earlier: FxHashMap<_, _> = old_files.iter().map(|&it| (identity(before, it), it)).collect();
    let in_file = |&now: &FileId| {
        let is_sound =
            after.source(now).is_written_csharp() && after.outline(now).errors().is_empty();
        match earlier.get(&identity(after, now)) {
            Some(&then) if is_sound => unbound_uses((before, then), (after, now), control),
            _ => Ok(Vec::new()),
        }
    };
    let found: Vec<_> = new_files.par_iter().map(in_file).collect::<Result<_, _>>()?;
    Ok(found.into_iter().flatten().collect())
}

/// The errors of the uses that lost their meaning, beside those that are certain anyway. They are
/// taken out of what is doubted.
///
/// A use stays in doubt if the change may have given it another meaning that is not in sight: with a
/// declaration from which a generator may derive the name.
fn settle_unbound(
    before: &Snapshot,
    after: &Snapshot,
    unbound: &[Unbound<'_>],
    now: &mut Checked<'_>,
) -> Vec<Diagnostic> {
    if unbound.is_empty() {
        return Vec::new();
    }
    let gained = ChangedInputs::gained(before, after);
    let place = |file: FileId, start: u32| (&after.source(file).relative_path, start);
    let mut doubted: FxHashMap<_, _> = now
        .doubted
        .iter()
        .map(|it| (place(it.fault.place.file, it.fault.span.start), it))
        .collect();
    let certain_lines: FxHashSet<_> = now
        .certain
        .iter()
        .filter(|it| it.severity == Severity::Error)
        .map(|it| (&it.file, it.line))
        .collect();

    let (mut errors, mut settled) = (Vec::new(), FxHashSet::default());
    for lost in unbound {
        let at = place(lost.file, lost.site.start);
        if gained.has_stem_of(&lost.name) || !settled.insert(at) {
            continue;
        }
        match doubted.remove(&at) {
            Some(doubted) => errors.push(doubted.diagnostic(after)),
            None => errors.extend(
                lost.error(after)
                    .filter(|error| !certain_lines.contains(&(&error.file, error.line))),
            ),
        }
    }
    now.doubted.retain(|it| !settled.contains(&place(it.fault.place.file, it.fault.span.start)));
    errors
}

/// Takes out of both lists the pairs that agree in code, severity and key.
fn remove_pairs<K: Hash + Eq>(
    old: &mut Vec<Diagnostic>,
    new: &mut Vec<Diagnostic>,
    key: impl Fn(&Diagnostic) -> K,
) {
    let whole_key = |error: &Diagnostic| (error.code.clone(), error.severity, key(error));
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
