//! Holds the bodies that a model writes to the real output, by the user's members that they use.

use std::collections::BTreeSet;

use sharpsight_semantic::{BodyKind, FileId, Model, Semantics, Symbol, Usage};
use sharpsight_workspace::Snapshot;

use super::{is_modelled, with_build_output};

/// Confirms that the models use the same written members as the build's output, in the same ways.
#[track_caller]
pub fn compare_uses(unbuilt: &Snapshot) {
    let files = unbuilt.model().compilation_ids().flat_map(|id| unbuilt.files_of(id));
    let modelled: Vec<_> = files.filter(|&file| is_modelled(unbuilt, file)).collect();
    let ours = written_members_used(unbuilt.model(), &modelled);
    let (model, generated) = with_build_output(unbuilt);
    let theirs = written_members_used(&model, &generated);

    assert!(!ours.is_empty(), "no model uses anything");
    let only_ours: Vec<_> = ours.difference(&theirs).collect();
    let only_theirs: Vec<_> = theirs.difference(&ours).collect();
    assert!(ours == theirs, "only the model: {only_ours:#?}\nonly the package: {only_theirs:#?}");
}

fn written_members_used(model: &Model, generated: &[FileId]) -> BTreeSet<String> {
    let semantics = Semantics::as_built(model);
    let mut used = BTreeSet::new();
    for &file in generated {
        let outline = &model.input(file.compilation).files[file.index as usize];
        for site in model.bodies(file, outline) {
            if matches!(site.kind, BodyKind::Doc { .. }) {
                continue;
            }
            for found in semantics.uninterrupted_body(&site).uses(model) {
                if let Ok(symbol @ Symbol::Member(id)) = found.target
                    && found.usage != Usage::NameOf
                    && model.place(id).is_some_and(|place| !generated.contains(&place.file))
                {
                    used.insert(format!("{} {:?}", model.doc_id(symbol).unwrap(), found.usage));
                }
            }
        }
    }
    used
}
