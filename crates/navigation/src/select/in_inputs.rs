//! Finds the modelled symbols that stem from a line of a `.proto` or `.resx` file.

use sharpsight_workspace::{Snapshot, SourceFile};

use crate::entity::{Entity, distinct};

/// The input of a generator that a path means: in full, or by its end.
pub(super) fn find_input<'s>(snapshot: &'s Snapshot, written: &str) -> Option<&'s SourceFile> {
    let inputs = snapshot.generator_inputs();
    if inputs.is_empty() {
        return None;
    }
    let readings = snapshot.candidate_paths(written);
    let ending = format!("/{}", written.replace('\\', "/"));
    let with_ending: Vec<_> =
        inputs.iter().filter(|it| it.relative_path.ends_with(&ending)).collect();
    let exact = inputs.iter().find(|input| readings.contains(&input.path));
    exact.or(if let [only] = with_ending[..] { Some(only) } else { None })
}

/// What is generated from a line. Where some of it is named as the line has it, that is all: for
/// `string first_name = 1;` it is `FirstName`, and not `FirstNameFieldNumber`.
pub(super) fn generated_from_line<'s>(
    snapshot: &'s Snapshot,
    input: &SourceFile,
    line: u32,
    is_wanted: impl Fn(&Entity<'s>) -> bool,
) -> Vec<Entity<'s>> {
    let files = snapshot.files().iter().filter(|file| file.stems_from(input));
    let declarations = files.flat_map(|file| snapshot.model().declarations(file.ids[0]));
    let mut found = Vec::new();
    for declared in declarations {
        let entity = Entity::new(snapshot, declared.symbol);
        let is_there =
            entity.location().is_some_and(|at| (at.file, at.line) == (&input.relative_path, line));
        if is_there && !entity.is_plumbing() && is_wanted(&entity) {
            found.push(entity);
        }
    }
    let is_namesake = |entity: &Entity| {
        entity.location().is_some_and(|at| is_same_name(at.name(), entity.name()))
    };
    if found.iter().any(is_namesake) {
        found.retain(is_namesake);
    }
    distinct(found)
}

/// Whether two names differ only in their underscores and capitals.
pub(super) fn is_same_name(a: &str, b: &str) -> bool {
    a.replace('_', "").eq_ignore_ascii_case(&b.replace('_', ""))
}
