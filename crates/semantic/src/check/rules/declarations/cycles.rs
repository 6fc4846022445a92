//! Declarations that depend on themselves: structs that contain themselves, and constants.

use sharpsight_syntax::{Kind, Modifiers as M, Shape};

use super::Rule;
use super::accessors::Accessors;
use super::written::WrittenMember;
use crate::check::bodies::BodyCheck;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::{
    Body, BodyKind, BodySite, Bound, Known, MemberFlags, MemberId, MemberKind, Model, Name,
    Premise, Symbol, Ty, TypeId, TypeKind,
};

pub(super) const RULES: &[Rule] = &[Rule::Type(struct_layout), Rule::Body(circular_constant)];

problems! {
    /// `struct Link { Link next; }`
    StructContainsItself { member: MemberId, name: Name } => {
        code: Error(523),
        premise: Premise::Types,
        message: "{member} makes the struct {name} contain itself",
    }

    /// `const int A = B, B = A;`
    CircularConstant { member: MemberId } => {
        code: Error(110),
        premise: Premise::Types,
        message: "the value of {member} depends on itself",
    }
}

/// Generic structs can nest without end, as `struct Deep<T> { Deep<Deep<T>> inner; }` does.
const MOST_STRUCTS_ENTERED: usize = 256;

fn struct_layout(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    let def = model.type_def(id);
    // The runtime's own `int` has a field of type `int`.
    if def.kind != TypeKind::Struct || def.known.is_some() || model.is_declared_twice(id) {
        return;
    }
    let mut fields = stored_members(model, id);
    if let Some(member) = fields.find(|&field| contains(model, model.signature(field).ty, id))
        && let Some(place) = model.place(member)
        && place.file == check.place.file
    {
        let span = place.name_span(check.syntax.tree());
        if check.syntax.span().covers(span) {
            check.report(span, StructContainsItself { member, name: def.name });
        }
    }
}

/// The fields and automatic properties that make up a value of a struct in source.
fn stored_members(model: &Model, id: TypeId) -> impl Iterator<Item = MemberId> {
    model.members(id).filter(move |&member| match WrittenMember::elsewhere(model, member) {
        Some(written) if written.is_static() || written.has(M::FIXED) => false,
        Some(written) if written.member.kind == MemberKind::Field => {
            written.header.ty.is_some_and(|ty| ty.kind() != Kind::RefType)
        }
        Some(written) => Accessors::of(&written).is_some_and(|it| it.has_automatic()),
        None => model.has_storage(member),
    })
}

/// Whether a value of `outer` is or holds one of the struct `wanted`.
fn contains(model: &Model, outer: Ty, wanted: TypeId) -> bool {
    let mut found = vec![outer];
    let mut next = 0;
    while let Some(&ty) = found.get(next).filter(|_| next < MOST_STRUCTS_ENTERED) {
        next += 1;
        let Some(id) = model.definition(ty).filter(|_| model.is_value_type(ty)) else { continue };
        if id == wanted {
            return true;
        }
        let def = model.type_def(id);
        // Private fields of compiled structs are not read, so the usual wrappers are named.
        let wraps_arguments = matches!(def.known, Some(Known::Nullable | Known::ValueTuple))
            || def.name == "KeyValuePair" && !model.is_source(id);
        let parts: Vec<_> = if wraps_arguments {
            model.type_args(ty).to_vec()
        } else if model.is_source(id) && def.kind == TypeKind::Struct {
            let substitution = model.substitution(ty);
            let type_of = |field| substitution.apply(model, model.signature(field).ty);
            stored_members(model, id).map(type_of).collect()
        } else {
            continue;
        };
        for part in parts {
            if !found.contains(&part) {
                found.push(part);
            }
        }
    }
    false
}

/// A cycle is reported once, at the first of its constants.
fn circular_constant(check: &mut BodyCheck<'_>) {
    let (model, site) = (check.model, check.site);
    let (BodyKind::Initializer, Some(Symbol::Member(member))) = (site.kind, site.owner) else {
        return;
    };
    if !model.member(member).flags.contains(MemberFlags::CONST) {
        return;
    }
    let position = |id| model.place(id).map(|it| (it.file, it.declarator.unwrap_or(it.node)));
    let mut found = unvalued_constants(model, check.body);
    let mut next = 0;
    while let Some(&current) = found.get(next) {
        next += 1;
        if current == member {
            return check.report(site.place.name_span(check.tree), CircularConstant { member });
        }
        if position(current) > position(member) {
            for needed in needed_by(model, current) {
                if !found.contains(&needed) {
                    found.push(needed);
                }
            }
        }
    }
}

/// The constants that a value is worked out from, and that have no value themselves.
fn unvalued_constants(model: &Model, body: &Body) -> Vec<MemberId> {
    let mut found = Vec::new();
    let mut pending = vec![body.root];
    while let Some(id) = pending.pop() {
        match body.shape(id) {
            _ if body[id].constant.is_some() => {}
            Bound::Member { member, .. }
                if model.member(member.id).flags.contains(MemberFlags::CONST) =>
            {
                found.push(member.id);
            }
            _ => pending.extend(body.children(id)),
        }
    }
    found
}

fn needed_by(model: &Model, constant: MemberId) -> Vec<MemberId> {
    let (member, Some(place)) = (model.member(constant), model.place(constant)) else {
        return Vec::new();
    };
    let node = model.node(place);
    if let Shape::EnumMember { value: None, .. } = node.shape() {
        let earlier = &model.member_table(member.owner).all[..member.row as usize];
        return earlier.last().copied().into_iter().collect();
    }
    let owner = Some(Symbol::Member(constant));
    let site = BodySite { kind: BodyKind::Initializer, owner, span: node.span(), place };
    unvalued_constants(model, &model.bind(node.tree(), &site, None))
}
