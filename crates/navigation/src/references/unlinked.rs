//! Projects that may use a symbol, though no reference to its project could be followed.

use sharpsight_semantic::CompilationId;
use sharpsight_syntax::Tree;
use sharpsight_workspace::Snapshot;

use crate::candidates::occurrences;
use crate::entity::{Entity, name_of};
use crate::location::{inputs_of, project_of};
use crate::scope::Scope;

/// The load warnings after which a project's references to other projects may be incomplete. An
/// assembly or a platform API that is absent is no such cause, since it brings no project along.
const CUTS_REFERENCES: [&str; 4] =
    ["unsupported_condition", "unsupported_expression", "import_not_found", "target_not_run"];

/// One sentence for each such project outside `searched`.
pub fn unlinked_users(entity: Entity, searched: &Scope) -> Vec<String> {
    let (snapshot, model) = (entity.snapshot, entity.model());
    let Some(assembly) = entity.compilation().map(|id| model.input(id).assembly_name.as_str())
    else {
        return Vec::new();
    };
    let name = name_of(model, entity.symbol);
    let is_its_build = |missing: &str| {
        let file = missing.rsplit(['/', '\\']).next().unwrap_or(missing);
        file.strip_suffix(".dll").unwrap_or(file).eq_ignore_ascii_case(assembly)
    };
    let gap = |id: CompilationId| {
        let project = &project_of(snapshot, id).name;
        if snapshot.missing_references(id).any(is_its_build) {
            return Some(format!("{project} uses a build of {assembly} that is missing"));
        }
        // A project cannot refer to one that refers to it.
        let is_below = entity.compilation().is_some_and(|own| {
            inputs_of(snapshot, own).project_references.iter().any(|to| {
                snapshot.solution().compilations[to.compilation.0].project
                    == inputs_of(snapshot, id).project
            })
        });
        let warning = cutting_warning(snapshot, id).filter(|_| !is_below)?;
        // A file's filter of names lets some through that the file does not have.
        let spells = |tree: &Tree| {
            tree.may_mention(&name) && occurrences(tree.text(), &name).next().is_some()
        };
        let spells_it = snapshot.files_of(id).any(|file| spells(snapshot.outline(file)));
        spells_it.then(|| {
            format!(
                "{project} spells {name}, and may lack a reference: {}",
                snapshot.shorten_paths(warning)
            )
        })
    };
    let mut gaps: Vec<_> =
        model.compilation_ids().filter(|&id| !searched.contains(id)).filter_map(gap).collect();
    gaps.dedup();
    gaps
}

fn cutting_warning(snapshot: &Snapshot, id: CompilationId) -> Option<&str> {
    let project = Some(inputs_of(snapshot, id).project);
    let mut warnings = snapshot.diagnostics().iter().filter(|warning| warning.project == project);
    warnings
        .find(|warning| CUTS_REFERENCES.contains(&warning.code))
        .map(|warning| warning.message.as_str())
}
