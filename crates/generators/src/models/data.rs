//! Walks the fields and properties of the user's types, as generators that read data do.

use sharpsight_semantic::{MemberKind, MemberRef, Model, Ty};

/// The instance fields and properties that source declares for a type, and then for its bases.
pub(super) fn instance_data(model: &Model, ty: Ty) -> Vec<MemberRef> {
    let mut data = Vec::new();
    for container in model.class_chain(ty) {
        let Some(owner) = model.definition(container).filter(|&id| model.is_source(id)) else {
            break;
        };
        for id in model.members(owner) {
            let member = model.member(id);
            if matches!(member.kind, MemberKind::Field | MemberKind::Property)
                && !member.is_static()
                && !member.is_explicit_implementation
                && !member.name.is_empty()
            {
                data.push(MemberRef::new(id, container));
            }
        }
    }
    data
}

/// Visits a type, then the types that each visit gives. A generic type is visited only with the
/// first arguments that it comes with, so the walk ends even if those grow at each step.
pub(super) fn explore(model: &Model, start: Ty, mut visit: impl FnMut(Ty) -> Vec<Ty>) {
    let (mut waiting, mut seen) = (vec![start], Vec::new());
    while let Some(ty) = waiting.pop() {
        let ty = model.erased(model.strip_nullable(ty));
        if let Some(id) = model.definition(ty).filter(|id| !seen.contains(id)) {
            seen.push(id);
            waiting.extend(visit(ty).into_iter().rev());
        }
    }
}
