//! What stands between the braces of a creation or a `with` (the standard's "Object initializers",
//! "Collection initializers" and "Anonymous object creation expressions").

use rustc_hash::FxHashSet;
use sharpsight_syntax::{Kind, Shape, Span};

use super::calls::Callee;
use super::members::is_named_value_of_attribute;
use super::{Rule, queries};
use crate::bind::{Flaw, Mistake, Reason};
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::check::rules::syntax::syntax_spanning;
use crate::{
    Bound, BoundId, Constant, Known, MemberFlags, MemberId, MemberKind, Name, Premise, RefKind, Ty,
    TyKind, TypeFlags,
};

pub(super) const RULES: &[Rule] = &[Rule::Failure(failed_initializer), Rule::Body(initializers)];

problems! {
    /// `cart is { Clear: null }`, where `Clear` is a method.
    NothingToMatch { name: Name, receiver: Ty } => {
        code: Error(154),
        premise: Premise::Types,
        message: "{receiver}.{name} is no field or property, and cannot be matched",
    }

    /// `new { 1 }`
    UnnamedMember {} => {
        code: Error(746),
        premise: Premise::Types,
        message: "the member of an anonymous type needs a name, as in `Name = value`",
    }

    /// `new Cart { Total = 1, 2 }`
    NoMemberInitializer {} => {
        code: Error(747),
        premise: Premise::Types,
        message: "an object initializer holds only `Member = value`",
    }

    /// `new { Owner = null }`
    UntypedMember { name: Name } => {
        code: Error(828),
        premise: Premise::Types,
        message: "the value of {name} has no type that a property can have",
    }

    /// `new { Id = 1, Id = 2 }`
    RepeatedAnonymousMember { name: Name } => {
        code: Error(833),
        premise: Premise::Types,
        message: "the anonymous type already has a member {name}",
    }

    /// `new Cart { Total = 1, Total = 2 }`
    InitializedTwice { name: Name } => {
        code: Error(1912),
        premise: Premise::Types,
        message: "{name} is already initialized",
    }

    /// `new Cart { Clear = 1 }`, where `Clear` is a method.
    NothingToInitialize { name: Name, receiver: Ty } => {
        code: Error(1913),
        premise: Premise::Types,
        message: "{receiver}.{name} is no field or property, and cannot be initialized",
    }

    /// `new Cart { Empty = null }`, where `Empty` is static.
    StaticMemberInitialized { member: Callee } => {
        code: Error(1914),
        premise: member.lookup,
        message: "{member} is static, and no part of the object",
    }

    /// `new Cart { Size = { Width = 1 } }`, where `Size` is a `readonly` field of a struct type.
    ReadOnlyStructFilled { member: MemberId, ty: Ty } => {
        code: Error(1917),
        premise: Premise::Types,
        message: "{member} is a readonly {ty}, whose members cannot be set",
    }

    /// `new Cart { Size = { Width = 1 } }`, where `Size` is a property of a struct type.
    StructCopyFilled { member: MemberId, ty: Ty } => {
        code: Error(1918),
        premise: Premise::Types,
        message: "{member} gives a copy of its {ty}; assign a new one",
    }

    /// `new List<int> { { } }`
    EmptyElement {} => {
        code: Error(1920),
        premise: Premise::Types,
        message: "the element has no value to add",
    }

    /// `new Cart { 1 }`, where `Add` is static.
    StaticAdd { callee: Callee } => {
        code: Error(1921),
        premise: callee.lookup,
        message: "{callee} is static, and cannot add to the collection",
    }

    /// `new Cart { 1 }`
    NotACollection { ty: Ty } => {
        code: Error(1922),
        premise: Premise::Types,
        message: "{ty} is no IEnumerable, and takes no collection initializer",
    }

    /// `new List<int> { "one" }`
    UnfitElement { callee: Callee } => {
        code: Error(1950),
        premise: callee.lookup,
        message: "the element does not suit {callee}",
    }

    /// `new Cart { 1 }`, for `Add(ref int)`.
    AddByReference { callee: Callee } => {
        code: Error(1954),
        premise: callee.lookup,
        message: "{callee} takes a reference, which an initializer cannot pass",
    }

    /// `null with { }`
    WithoutOriginal {} => {
        code: Error(8857),
        premise: Premise::Types,
        message: "there is no value before `with` to copy",
    }

    /// `cart with { }`, where `Cart` is a plain class.
    NotCopyable { ty: Ty } => {
        code: Error(8858),
        premise: Premise::Types,
        message: "{ty} is no record or struct, so `with` cannot copy it",
    }
}

fn failed_initializer(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let (name, site) = (failure.unresolved.name, failure.unresolved.site);
    match *failure.mistake {
        Mistake::NotACollection { created } => check.report(site, NotACollection { ty: created }),
        Mistake::NotFieldOrProperty { receiver }
            if !is_named_value_of_attribute(check, failure.node) =>
        {
            let parent = check.ancestors(failure.node).next().map(|it| check.body.shape(it));
            if let Some(Bound::Subpattern { .. }) = parent {
                check.report(site, NothingToMatch { name, receiver });
            } else {
                check.report(site, NothingToInitialize { name, receiver });
            }
        }
        _ => {}
    }
}

/// Says what is special in a failed call of `Add`. It returns whether that is all there is to say.
pub(super) fn inapplicable_add(
    check: &mut BodyCheck<'_>,
    element: Span,
    callee: &Callee,
    reason: &Reason,
) -> bool {
    let callee = callee.clone();
    let lacks_keyword = |flaw: &Flaw| matches!(flaw, Flaw::LacksKeyword(_));
    match reason {
        Reason::IsStatic { .. } => check.report(element, StaticAdd { callee }),
        Reason::BadArguments(bad) if bad.iter().any(|it| lacks_keyword(&it.flaw)) => {
            check.report(element, AddByReference { callee });
        }
        Reason::BadArguments(_) => {
            check.report(element, UnfitElement { callee });
            return false;
        }
        _ if is_empty_element(check, element) => check.report(element, EmptyElement {}),
        _ => return false,
    }
    true
}

fn is_empty_element(check: &BodyCheck<'_>, element: Span) -> bool {
    syntax_spanning(check, element).is_some_and(
        |it| matches!(it.shape(), Shape::Initializer { elements, .. } if elements.is_empty()),
    )
}

fn initializers(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        match body.shape(id) {
            Bound::Initializer { elements } => object_initializer(check, id, elements),
            Bound::NestedInitializer { member, .. } => filled_member(check, member),
            Bound::AnonymousObject { values } => anonymous_object(check, id, values),
            Bound::With { original, .. } => copied_value(check, original),
            _ => {}
        }
    }
}

fn object_initializer(check: &mut BodyCheck<'_>, id: BoundId, elements: &[BoundId]) {
    let (model, body) = (check.model, check.body);
    let is_array = |ty| matches!(model.kind(ty), TyKind::Array { .. } | TyKind::Unknown { .. });
    let target_of = |element| match body.shape(element) {
        Bound::Assign { target, .. } => Some(target),
        Bound::NestedInitializer { member, .. } => Some(member),
        _ => None,
    };
    // A member that the initializer sets has the object itself for a receiver.
    let member_of = |element| match body.shape(target_of(element)?) {
        Bound::Member { member, site, receiver: Some(object), .. } => {
            matches!(body.shape(object), Bound::Placeholder).then_some((member.id, site))
        }
        _ => None,
    };
    if body[id].ty.is_none_or(is_array) || !elements.iter().any(|&it| member_of(it).is_some()) {
        return;
    }
    let mut seen = FxHashSet::default();
    for &element in elements {
        if let Some((member, site)) = member_of(element) {
            if !seen.insert(member) {
                check.report(site, InitializedTwice { name: model.member(member).name });
            }
        } else if target_of(element).is_none() {
            check.report(body[element].span, NoMemberInitializer {});
        }
    }
}

/// Checks the member of `Member = { ... }`, which is read and then changed in place.
fn filled_member(check: &mut BodyCheck<'_>, id: BoundId) {
    let (model, body) = (check.model, check.body);
    let (Bound::Member { member, site, .. }, Some(ty)) = (body.shape(id), body[id].ty) else {
        return;
    };
    let (member, declared) = (member.id, model.member(member.id));
    let sets_members = |parent| match body.shape(parent) {
        Bound::NestedInitializer { initializer, .. } => {
            !body.children(initializer).any(|element| {
                matches!(body.shape(element), Bound::Call { .. } | Bound::Unresolved { .. })
            })
        }
        _ => false,
    };
    if !model.is_value_type(ty) || !check.ancestors(id).next().is_some_and(sets_members) {
        return;
    }
    if declared.kind == MemberKind::Property && model.signature(member).ref_kind == RefKind::None {
        check.report(site, StructCopyFilled { member, ty });
    } else if declared.kind == MemberKind::Field && declared.flags.contains(MemberFlags::READONLY) {
        check.report(site, ReadOnlyStructFilled { member, ty });
    }
}

fn anonymous_object(check: &mut BodyCheck<'_>, id: BoundId, values: &[BoundId]) {
    let (model, body) = (check.model, check.body);
    let Some(TyKind::Anonymous(members)) = body[id].ty.map(|ty| model.kind(ty)) else { return };
    // The pair in which a query carries its range variables has fewer values than members.
    if members.len() != values.len() {
        if let [value] = *values
            && cannot_be_stored(check, value)
        {
            queries::untyped_let(check, value);
        }
        return;
    }
    for (position, (&(name, _), &value)) in members.iter().zip(values).enumerate() {
        if name.is_empty() {
            if !body[value].broken {
                check.report(body[value].span, UnnamedMember {});
            }
        } else if members[..position].iter().any(|&(earlier, _)| earlier == name) {
            check.report(declarator_of(check, value), RepeatedAnonymousMember { name });
        } else if cannot_be_stored(check, value) {
            check.report(declarator_of(check, value), UntypedMember { name });
        }
    }
}

/// Whether a value gives the property of an anonymous type no type that it can have.
fn cannot_be_stored(check: &BodyCheck<'_>, id: BoundId) -> bool {
    let (model, value) = (check.model, &check.body[id]);
    let is_unfit =
        |ty| model.is(ty, Known::Void) || model.is_pointer(ty) || model.is_ref_struct(ty);
    let is_function =
        matches!(check.body.shape(id), Bound::Lambda { .. } | Bound::MethodReference { .. });
    !value.broken
        && (is_function || value.ty.map_or(value.constant == Some(Constant::Null), is_unfit))
}

/// The span of a member of an anonymous object, with its name if that is written.
fn declarator_of(check: &BodyCheck<'_>, value: BoundId) -> Span {
    let span = check.body[value].span;
    let parent = syntax_spanning(check, span).and_then(|value| value.parent());
    parent.filter(|parent| parent.kind() == Kind::NamedValue).map_or(span, |it| it.span())
}

fn copied_value(check: &mut BodyCheck<'_>, original: BoundId) {
    let (model, original) = (check.model, &check.body[original]);
    let is_record = |ty| {
        model
            .definition(ty)
            .is_some_and(|def| model.type_def(def).flags.contains(TypeFlags::RECORD))
    };
    match original.ty {
        _ if original.broken => {}
        None => check.report(original.span, WithoutOriginal {}),
        Some(ty) if model.is(ty, Known::Void) => check.report(original.span, WithoutOriginal {}),
        Some(ty) => {
            let is_copyable = model.is_value_type(ty)
                || matches!(model.kind(ty), TyKind::Anonymous(_))
                || model.class_chain(ty).any(is_record);
            if !is_copyable && check.is_whole(ty) {
                check.report(original.span, NotCopyable { ty });
            }
        }
    }
}
