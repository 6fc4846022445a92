//! `required` members that a creation leaves unset.

use super::Rule;
use super::creation::starts_with_new;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::declared::{Header, has_attribute};
use crate::{
    Bound, BoundId, Call, MemberFlags, MemberId, Model, Origin, Premise, Role, Symbol, Synthesized,
    Ty, TypeFlags,
};

pub(super) const RULES: &[Rule] = &[Rule::Body(creations)];

problems! {
    /// `new Cart()`, where `Cart` has `required string Owner`.
    RequiredMembersUnset { ty: Ty, members: Vec<MemberId> } => {
        code: Error(9035),
        premise: Premise::Types,
        message: "required and not set: {members}",
    }

    /// `new Cart { Lines = { line } }`, where `Lines` is required.
    RequiredMemberFilled { ty: Ty, member: MemberId } => {
        code: Error(9036),
        premise: Premise::Types,
        message: "{member} is required, so it must be assigned, not filled",
    }
}

fn creations(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        match body.shape(id) {
            Bound::Call { call, initializer, .. }
                if call.role == Role::New && starts_with_new(check, id) =>
            {
                let elements = match initializer.map(|it| body.shape(it)) {
                    Some(Bound::Initializer { elements }) => elements,
                    _ => &[],
                };
                creation(check, call, elements);
            }
            Bound::Attribute { constructor, named_values } => {
                if let Bound::Call { call, .. } = body.shape(constructor) {
                    creation(check, call, named_values);
                }
            }
            _ => {}
        }
    }
}

/// `elements` are those of the object initializer, or the named values of an attribute.
fn creation(check: &mut BodyCheck<'_>, call: &Call, elements: &[BoundId]) {
    let (model, body, ty) = (check.model, check.body, call.target.container);
    let mut members = required_members(model, ty);
    let is_abstract = |def| model.type_def(def).flags.contains(TypeFlags::ABSTRACT);
    if members.is_empty()
        || may_set_required_members(model, call.target.id)
        || model.definition(ty).is_some_and(is_abstract)
    {
        return;
    }
    for &element in elements {
        let (target, nested) = match body.shape(element) {
            Bound::Assign { target, .. } => (target, None),
            Bound::NestedInitializer { member, initializer } => (member, Some(initializer)),
            _ => continue,
        };
        let name = match body.shape(target) {
            Bound::Member { member, .. } => model.member(member.id).name,
            _ => continue,
        };
        let Some(position) = members.iter().position(|&id| model.member(id).name == name) else {
            continue;
        };
        let member = members.remove(position);
        if let Some(nested) = nested {
            check.report(body[nested].span, RequiredMemberFilled { ty, member });
        }
    }
    if !members.is_empty() {
        check.report(call.site, RequiredMembersUnset { ty, members });
    }
}

/// The `required` members of a type and its base classes. An override is not listed again.
fn required_members(model: &Model, ty: Ty) -> Vec<MemberId> {
    let classes = model.class_chain(ty).filter_map(|class| model.definition(class));
    let is_required = |&id: &MemberId| {
        let member = model.member(id);
        member.flags.contains(MemberFlags::REQUIRED)
            && !member.is_override()
            && model.defining_part(id) == id
    };
    let members = classes.flat_map(|class| model.member_table(class).all.iter().copied());
    let all: Vec<_> = members.collect();
    // An override that leaves `required` out has the error, and its member is then not asked for.
    let is_dropped = |id: MemberId| {
        all.iter().map(|&other| model.member(other)).any(|other| {
            other.name == model.member(id).name
                && other.is_override()
                && !other.flags.contains(MemberFlags::REQUIRED)
                && model.is_source(other.owner)
        })
    };
    all.iter().copied().filter(is_required).filter(|&id| !is_dropped(id)).collect()
}

fn may_set_required_members(model: &Model, constructor: MemberId) -> bool {
    match &model.member(constructor).origin {
        &Origin::Source(place)
        | &Origin::Synthesized(Synthesized::PrimaryConstructor, Some(place)) => {
            has_attribute(Header::of(model.node(place)).attributes, "SetsRequiredMembers")
        }
        Origin::Synthesized(Synthesized::DefaultConstructor, _) => false,
        // The compiler marks each constructor that leaves them unset, to keep old compilers away.
        Origin::Imported(_) => {
            let attributes = model.compiled_attributes(Symbol::Member(constructor));
            !attributes.iter().any(|it| it.class.contains("CompilerFeatureRequired"))
        }
        _ => true,
    }
}
