//! Which files may have other errors after a change.
//!
//! | What changed | What is affected, beside the changed files |
//! |---|---|
//! | Only bodies | The other parts of their types, and the files whose fields they use |
//! | Members | The files that may use them, and those of their types and subtypes |
//! | A `using` | The users of the file's members whose signatures it changes |
//! | A type or a namespace that comes or goes | The files that spell it, and the users of their members whose signatures it changes |
//! | The head of a type; a constant; a required member; a struct's data; an interface's static member | All files of the projects that build on it |
//! | A global `using`, an assembly's attribute, an entry point, a type in `System`, a file with a syntax error | The same |
//! | A project's settings, an assembly | Everything |

mod declared;
mod reach;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{AnalysisError, Filter};
use sharpsight_project::Compilation;
use sharpsight_semantic::{CompilationId, FileId};
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use self::reach::Reach;

/// The files of `after` that must be checked again.
///
/// Whoever made the change may know that only the code which a filter accepts can bind otherwise.
/// That filter, `bounds`, then stands in for all the files that can see a changed type.
pub(crate) fn affected_files(
    before: &Snapshot,
    after: &Snapshot,
    bounds: Option<&Filter>,
    control: &Control,
) -> Result<Vec<FileId>, AnalysisError> {
    let all = after.files().iter().flat_map(|file| &file.ids).copied();
    let has_other_settings =
        !std::ptr::eq(before.solution(), after.solution()) && settings(before) != settings(after);
    if has_other_settings || !before.has_same_assemblies(after) {
        return Ok(all.collect());
    }
    // Snapshots share their model if no declaration differs.
    let have_same_declarations = std::ptr::eq(before.model(), after.model());
    let mut changed = FxHashSet::default();
    let mut reach = Reach::default();
    // What was removed shows on the one pass, and what was added on the other.
    for (own, other) in [(before, after), (after, before)] {
        let others: FxHashMap<_, _> =
            other.files().iter().map(|file| (identity(file), file)).collect();
        for file in own.files() {
            let counterpart = others.get(&identity(file)).copied();
            if counterpart.is_some_and(|counterpart| counterpart.text == file.text) {
                continue;
            }
            changed.insert(file.relative_path.as_str());
            for &id in &file.ids {
                let partners = partners_of(own, id, control)?.into_iter();
                changed.extend(partners.map(|partner| own.source(partner).relative_path.as_str()));
            }
            for (position, &id) in file.ids.iter().enumerate().filter(|_| !have_same_declarations) {
                reach.add_lacking(
                    (own, id),
                    (other, counterpart.and_then(|it| it.ids.get(position)).copied()),
                    control,
                )?;
            }
        }
    }
    let dependents = reach.dependents(after);
    let earlier: FxHashMap<_, _> = before.files().iter().map(|it| (identity(it), it)).collect();
    for file in after.files() {
        let then = earlier.get(&identity(file)).filter(|then| then.text == file.text);
        for (&now, &then) in file.ids.iter().zip(then.map_or(&[][..], |it| &it.ids)) {
            if dependents.contains(&now.compilation) && reach.may_rebind(after, now) {
                reach.add_rebound((before, then), (after, now), control)?;
            }
        }
    }

    let is_affected = |&file: &FileId| {
        changed.contains(after.source(file).relative_path.as_str())
            || dependents.contains(&file.compilation)
                && (after.source(file).stems_from_source() || reach.may_touch(after, file, bounds))
    };
    Ok(all.filter(is_affected).collect())
}

/// The files whose warnings rest on the bodies of a file, such as that a field is never assigned.
fn partners_of(
    snapshot: &Snapshot,
    file: FileId,
    control: &Control,
) -> Result<Vec<FileId>, AnalysisError> {
    let model = snapshot.model();
    let mut types: FxHashSet<_> = model.types_in(file).map(|(id, _)| id).collect();
    let touches = snapshot.findings(file, control)?.flat_map(|body| &body.touches);
    types.extend(touches.filter_map(|&(symbol, _)| model.owner_of(symbol)));
    Ok(types.into_iter().flat_map(|id| model.parts(id)).map(|part| part.file).collect())
}

/// The inputs of each compilation, apart from its list of files.
fn settings(snapshot: &Snapshot) -> Vec<Compilation> {
    let compilations = snapshot.solution().compilations.iter();
    compilations.map(|inputs| Compilation { files: Vec::new(), ..Clone::clone(inputs) }).collect()
}

/// A file that joins or leaves a compilation counts as another file.
fn identity(file: &SourceFile) -> (&str, &[CompilationId]) {
    (&file.relative_path, &file.compilations)
}
