//! The types through which code is handed something to configure: a framework's builders, and the
//! solution's own that hold one, such as a bus builder with a property `Services`.

use sharpsight_semantic::{FileId, MemberId, MemberKind, Ty};

use crate::context::Context;

pub(super) fn carries_builder(cx: &Context, ty: Ty, file: FileId) -> bool {
    let model = cx.model;
    if cx.configured_by(ty, file).is_some() {
        return true;
    }
    let Some(definition) = model.definition(ty) else { return false };
    // Reading the members of every compiled type would be slow, and only builders hold one.
    if !model.is_source(definition) && !cx.name_of(ty).ends_with("Builder") {
        return false;
    }
    let holds_one = |id: MemberId| {
        let member = model.member(id);
        matches!(member.kind, MemberKind::Property | MemberKind::Field)
            && !member.is_static()
            && cx
                .configured_by(model.signature(id).ty, model.place(id).map_or(file, |it| it.file))
                .is_some()
    };
    let owners = model.self_and_supertypes(ty).filter_map(|ty| model.definition(ty));
    owners.flat_map(|owner| model.members(owner)).any(holds_one)
}

/// Whether a member's caller gives it a builder, as an argument or as its receiver.
pub(super) fn is_handed_builder(cx: &Context, id: MemberId) -> bool {
    let model = cx.model;
    let member = model.member(id);
    let Some(place) = model.place(id) else { return false };
    let mut types: Vec<_> = model.signature(id).parameters.iter().map(|it| it.ty).collect();
    if model.is_in_extension_block(id) {
        types.push(model.receiver(member.owner).ty);
    } else if !member.is_static() {
        types.push(model.instance_type(member.owner));
    }
    types.into_iter().any(|ty| carries_builder(cx, ty, place.file))
}
