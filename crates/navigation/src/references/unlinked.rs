//! Projects that may use a symbol, though no reference to its project could be followed.

use sharpsight_semantic::CompilationId;
use sharpsight_syntax::Tree;
use sharpsight_syntax::occurrences;
use sharpsight_workspace::Snapshot;

use crate::entity::Entity;
use crate::location::{inputs_of, project_of};
use crate::scope::Scope;

/// The load warnings after which a project's references to other projects may be incomplete. An
/// assembly or a platform API that is absent is no such cause, since it brings no project along.
const CUTS_REFERENCES: [&str; 4] =
    ["unsupported_condition", "unsupported_expression", "import_not_found", "target_not_run"];

/// One sentence for each such project outside `searched`.
pub fn unlinked_users(entity: Entity, searched: &Scope) -> Vec<String> {
    let Some(home) = entity.compilation() else { return Vec::new() };
    let others = entity.model().compilation_ids().filter(|&id| !searched.contains(id));
    let mut gaps: Vec<_> = others.filter_map(|other| gap(entity, home, other)).collect();
    gaps.dedup();
    gaps
}

/// Why `other` may use an entity that `home` declares, though it has no reference to `home`.
fn gap(entity: Entity, home: CompilationId, other: CompilationId) -> Option<String> {
    let snapshot = entity.snapshot;
    let project = &project_of(snapshot, other).name;
    let assembly = &entity.model().input(home).assembly_name;
    if snapshot.missing_references(other).any(|missing| is_build_of(assembly, missing)) {
        return Some(format!("{project} uses a build of {assembly} that is missing"));
    }
    // A project cannot refer to one that refers to it.
    if refers_to_project(snapshot, home, other) {
        return None;
    }
    let warning = cutting_warning(snapshot, other)?;
    let name = entity.name();
    // A file's filter of names lets some through that the file does not have.
    let spells =
        |tree: &Tree| tree.may_mention(name) && occurrences(tree.text(), name).next().is_some();
    if !snapshot.files_of(other).any(|file| spells(snapshot.outline(file))) {
        return None;
    }
    let warning = snapshot.shorten_paths(warning);
    Some(format!("{project} spells {name}, and may lack a reference: {warning}"))
}

/// Whether a reference such as `..\bin\Shop.dll` names the assembly.
fn is_build_of(assembly: &str, reference: &str) -> bool {
    let file = reference.rsplit(['/', '\\']).next().unwrap_or(reference);
    file.strip_suffix(".dll").unwrap_or(file).eq_ignore_ascii_case(assembly)
}

/// Whether `from` refers to any framework of the project of `to`.
fn refers_to_project(snapshot: &Snapshot, from: CompilationId, to: CompilationId) -> bool {
    let project = inputs_of(snapshot, to).project;
    let compilations = &snapshot.solution().compilations;
    let references = &inputs_of(snapshot, from).project_references;
    references.iter().any(|reference| compilations[reference.compilation.0].project == project)
}

/// A load warning of the compilation's project that is one of [`CUTS_REFERENCES`].
fn cutting_warning(snapshot: &Snapshot, id: CompilationId) -> Option<&str> {
    let project = Some(inputs_of(snapshot, id).project);
    let mut warnings =
        snapshot.load_diagnostics().iter().filter(|warning| warning.project == project);
    warnings
        .find(|warning| CUTS_REFERENCES.contains(&warning.code))
        .map(|warning| warning.message.as_str())
}
