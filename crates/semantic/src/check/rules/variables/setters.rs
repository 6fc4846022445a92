//! Whether a property or an indexer has a setter that may be called.

use sharpsight_syntax::{AccessorKind, Modifiers, Shape};

use super::writability::{
    Obstacle, is_construction, is_in_function, is_init_accessor, may_initialize, own_member,
};
use crate::check::bodies::BodyCheck;
use crate::declared::Header;
use crate::{Access, BodyKind, Bound, BoundId, MemberFlags, MemberId, Model, TypeFlags};

/// Why the use of a property at `id` cannot be assigned to.
pub(super) fn obstacle(
    check: &BodyCheck<'_>,
    id: BoundId,
    property: MemberId,
    receiver: Option<BoundId>,
) -> Option<Obstacle> {
    let (model, body) = (check.model, check.body);
    // An override may leave out the setter, and still inherits it.
    let mut chain = model.overriding_chain(property);
    let Some((declarer, access)) = chain.find_map(|it| Some((it, model.setter(it)?))) else {
        let member = model.member(property);
        let may_inherit = member.is_override() && !model.has_known_base_classes(member.owner);
        let sets_field = !is_init_accessor(check)
            && may_initialize(check, id, property, receiver)
            && may_have_field(check, property);
        return (!may_inherit && !sets_field).then_some(Obstacle::NoSetter(property));
    };
    if model.is_init_only(declarer) && !may_call_init(check, id, receiver) {
        return Some(Obstacle::InitOnly(property));
    }
    // The members of an extension block belong to the class around it.
    let depth = usize::from(model.is_in_extension_block(declarer));
    let owner = model.nesting(model.member(declarer).owner).nth(depth)?;
    let through = receiver
        .filter(|&it| !matches!(body.shape(it), Bound::Base | Bound::Type))
        .and_then(|it| body[it].ty);
    let cx = check.names.cx;
    // An unknown base may be what makes a protected setter accessible.
    let may_derive = || {
        !matches!(access, Access::Private | Access::Internal)
            && !check.types_around().chain(through).all(|ty| check.is_whole(ty))
    };
    if cx.can_access(owner, access, through) || may_derive() {
        None
    } else if cx.can_access(owner, access, None) {
        Some(Obstacle::ForeignSetter(property))
    } else {
        Some(Obstacle::InaccessibleSetter(property))
    }
}

/// Whether a property is automatic, or may use the keyword `field`.
fn may_have_field(check: &BodyCheck<'_>, property: MemberId) -> bool {
    let model = check.model;
    let implementation = model.implementing_part(property).unwrap_or(property);
    let Some(place) = model.place(implementation) else { return false };
    // The model may have an earlier text of another file's bodies.
    let is_elsewhere = place.file != check.site.place.file;
    (model.has_storage(implementation)
        && !model.member(property).flags.contains(MemberFlags::ABSTRACT))
        || is_elsewhere
        || check.tree.node(place.node).text().contains("field")
}

/// An `init` accessor is called by an object's initializer, and on `this` while that is made.
fn may_call_init(check: &BodyCheck<'_>, id: BoundId, receiver: Option<BoundId>) -> bool {
    let body = check.body;
    match receiver.map(|receiver| body.shape(receiver)) {
        Some(Bound::Placeholder) => {
            let mut around = check.ancestors(id).skip(1).map(|outer| body.shape(outer));
            matches!(around.next(), Some(Bound::Initializer { .. } | Bound::Attribute { .. }))
                && !matches!(around.next(), Some(Bound::NestedInitializer { .. }))
        }
        Some(Bound::This | Bound::Base) => {
            is_construction(check) && own_member(check).is_some() && !is_in_function(check, id)
        }
        Some(_) => false,
        None => check.site.kind != BodyKind::TopLevel,
    }
}

/// Whether an accessor of a struct's property, or else a method, leaves the struct as it is.
pub(super) fn is_read_only(model: &Model, id: MemberId, wanted: AccessorKind) -> bool {
    let member = model.member(id);
    if member.flags.contains(MemberFlags::READONLY)
        || model.type_def(member.owner).flags.contains(TypeFlags::READONLY)
    {
        return true;
    }
    model.place(id).into_iter().flat_map(|place| model.node(place).children()).any(|accessor| {
        matches!(accessor.shape(), Shape::Accessor { kind, .. } if kind == wanted)
            && Header::of(accessor).modifiers.contains(Modifiers::READONLY)
    })
}
