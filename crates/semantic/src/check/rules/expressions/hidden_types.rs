//! The members of types that are out of reach, and types whose names clash.

use sharpsight_syntax::Span;

use super::Rule;
use super::members::InaccessibleMember;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::lookup::{MemberLookup, Wanted};
use crate::model::Cx;
use crate::{
    Bound, BoundId, Cause, MemberId, MemberKind, MemberRef, Name, NameUse, Premise, Role, Symbol,
    Ty, TyKind, TyList, TypeId, Unresolved,
};

pub(super) const RULES: &[Rule] =
    &[Rule::Body(hidden_members), Rule::Body(hidden_signatures), Rule::Body(clashing_types)];

problems! {
    /// `cart.Total`, after `Cart cart;` where `Cart` is out of reach. It is as certain as that error.
    MemberOfHiddenType { ty: Name, name: Name, hidden: Ty } => {
        code: Error(122),
        premise: Premise::NoType(NameUse::Type),
        message: "{ty}.{name} is not accessible here, since {ty} is not",
    }

    /// `Pay(1)`, where `Pay(Card card)` is in another project, which cannot reach `Card`.
    SignatureOfHiddenType { ty: Name, name: Name, hidden: Ty } => {
        code: Error(122),
        premise: Premise::NoType(NameUse::Type),
        message: "{name} cannot be used, as long as {ty} is not accessible where it is declared",
    }

    /// `Cart`, where two referenced projects declare `Shop.Cart`.
    TypeInTwoProjects { ty: Ty, first: String, second: String } => {
        code: Error(433),
        premise: Premise::Types,
        message: "both {first} and {second} declare {ty}",
    }

    /// `next(1)`, for a field `Missing next;`. It is as certain as the error about `Missing`.
    FailedTypeCalled { ty: Name, member: MemberId } => {
        code: Error(1955),
        premise: Premise::NoType(NameUse::Type),
        message: "{member} cannot be called, as long as its type {ty} is in error",
    }

    /// `Cart`, where the project and one of its references both declare `Shop.Cart`.
    TypeHidesReferenced { ty: Ty, hidden: TyList } => {
        code: Warning(436),
        premise: Premise::Types,
        message: "a reference declares {ty} too; this project's own is used",
    }
}

fn hidden_members(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        match body.shape(id) {
            Bound::Member { member, site, role: Role::Name, receiver: Some(receiver) } => {
                member_of_known_type(check, site, member, receiver);
            }
            Bound::Call { call, receiver: Some(receiver), .. } if call.role == Role::Name => {
                member_of_known_type(check, call.site, &call.target, receiver);
            }
            Bound::Unresolved { failure, operands: &[receiver] } if failure.role == Role::Name => {
                member_of_failed_type(check, failure, receiver);
            }
            Bound::Unresolved { failure, operands: &[callee, ..] } if failure.name.is_empty() => {
                call_of_failed_type(check, callee);
            }
            _ => {}
        }
    }
}

/// The compiler repeats the error of a signature that it translates at each use. For a call, that
/// is the signature of any overload that takes so many arguments.
fn hidden_signatures(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    for &id in check.nodes {
        let (site, used) = match body.shape(id) {
            Bound::Member { member, site, role: Role::Name, .. } => (site, vec![member.id]),
            Bound::Call { call, arguments, .. } if is_of_other_world(check, call.target.id) => {
                let called = model.member(call.target.id);
                let takes_them = |&other: &MemberId| {
                    other == call.target.id
                        || model.signature(other).parameters.len() == arguments.len()
                };
                let overloads = model.members_named(called.owner, called.name).into_iter();
                (call.site, overloads.filter(takes_them).collect())
            }
            _ => continue,
        };
        if let Some((member, hidden)) =
            used.into_iter().find_map(|it| Some((it, hidden_in_signature(check, it)?)))
            && let Some(def) = model.definition(hidden)
        {
            let (ty, used) = (model.type_def(def).name, model.member(member));
            let is_constructor = used.kind == MemberKind::Constructor;
            let name = if is_constructor { model.type_def(used.owner).name } else { used.name };
            check.report(site, SignatureOfHiddenType { ty, name, hidden });
        }
    }
}

/// Whether a member is in a project that has other assemblies than this one, as for another
/// framework. The compiler then translates its signatures.
fn is_of_other_world(check: &BodyCheck<'_>, id: MemberId) -> bool {
    let (model, own) = (check.model, check.names.cx.compilation.world);
    let home = model.declaring_compilation(model.member(id).owner);
    home.is_some_and(|home| model.compilation(home).world != own)
}

/// The type that the signature of another project's member names, and that it cannot reach.
fn hidden_in_signature(check: &BodyCheck<'_>, id: MemberId) -> Option<Ty> {
    let model = check.model;
    if !is_of_other_world(check, id) || !model.has_unknown_signature(id) {
        return None;
    }
    let home = model.home(Symbol::Member(id));
    let Symbol::Member(id) = home else { return None };
    let names = model.names_at(model.place(id)?, Some(model.member(id).owner));
    let signature = model.signature(id);
    let mut parts: Vec<_> =
        signature.parameters.iter().map(|it| it.ty).chain([signature.ty]).collect();
    while let Some(part) = parts.pop() {
        if let Some(hidden) = names.hidden_type(part) {
            return Some(hidden);
        }
        parts.extend(model.kind(part).components());
    }
    None
}

/// A value can have a type that is out of reach, if a public member wrongly gives it away.
fn member_of_known_type(check: &mut BodyCheck<'_>, site: Span, used: &MemberRef, value: BoundId) {
    let model = check.model;
    if is_hidden(check, used.container) && !check.body[value].broken {
        let (name, receiver) = (model.member(used.id).name, used.container);
        check.report(site, InaccessibleMember { name, receiver, lookup: Premise::Types });
    }
}

/// Whether a source type, or one of its type arguments, is out of reach.
fn is_hidden(check: &BodyCheck<'_>, ty: Ty) -> bool {
    let (model, cx) = (check.model, check.names.cx);
    let Some(def) = model.definition(ty) else { return false };
    let is_around = || cx.within.is_some_and(|within| model.nesting(within).any(|it| it == def));
    let is_top_level = model.type_def(def).enclosing.is_none();
    is_top_level && model.is_source(def) && !cx.can_access_type(def) && !is_around()
        || model.type_args(ty).iter().any(|&argument| is_hidden(check, argument))
}

/// A name that finds only a type which is out of reach gives an unknown type. The compiler still
/// looks for members in that type, and reports each as out of reach too.
fn member_of_failed_type(check: &mut BodyCheck<'_>, failure: &Unresolved, value: BoundId) {
    let (model, cx, value) = (check.model, check.names.cx, &check.body[value]);
    let Some(hidden) = value.ty.and_then(|ty| check.names.hidden_type(ty)) else { return };
    let Some(def) = model.definition(hidden).filter(|_| !value.broken) else { return };
    let anywhere = Cx { within: Some(def), ..cx };
    let container = match anywhere.lookup_member(hidden, Wanted::named(failure.name)) {
        MemberLookup::Value(member) => member.container,
        MemberLookup::Methods(methods) => methods[methods.len() - 1].container,
        MemberLookup::Failed(Cause::Inaccessible, _) => hidden,
        _ => return,
    };
    if is_hidden(check, container) {
        let (ty, name) = (model.type_def(def).name, failure.name);
        check.report(failure.site, MemberOfHiddenType { ty, name, hidden });
    }
}

/// Member lookup passes over a field or a property that is called, if its type is no delegate.
fn call_of_failed_type(check: &mut BodyCheck<'_>, callee: BoundId) {
    let (model, node) = (check.model, &check.body[callee]);
    if let Bound::Member { member, site, .. } = check.body.shape(callee)
        && let TyKind::Unknown { name: ty, cause: Cause::NotFound, .. } =
            *model.kind(model.signature(member.id).ty)
        && model.member(member.id).kind != MemberKind::Event
        && check.text[site.end as usize..].starts_with('(')
        && !node.broken
        && !ty.contains('.')
    {
        check.report(site, FailedTypeCalled { ty, member: member.id });
    }
}

fn clashing_types(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    for mention in check.nodes.iter().flat_map(|&id| &body[id].mentions) {
        if let (Role::Name, &Ok(Symbol::Type(def))) = (mention.role, &mention.target)
            && model.is_source(def)
            && let Some(other) = namesake(check, def)
        {
            let ty = model.instance_type(def);
            if model.type_def(def).unit == check.names.cx.compilation.unit {
                let hidden = TyList::from_slice(&[model.instance_type(other)]);
                check.report(mention.site, TypeHidesReferenced { ty, hidden });
            } else if let [Some(first), Some(second)] = [def, other].map(|id| project_of(check, id))
                && first != second
            {
                check.report(mention.site, TypeInTwoProjects { ty, first, second });
            }
        }
    }
}

fn project_of(check: &BodyCheck<'_>, id: TypeId) -> Option<String> {
    let home = check.model.declaring_compilation(id)?;
    Some(check.model.input(home).assembly_name.to_string())
}

/// Another assembly's type with the same full name, which is accessible here.
fn namesake(check: &BodyCheck<'_>, id: TypeId) -> Option<TypeId> {
    let (model, cx) = (check.model, check.names.cx);
    let def = model.type_def(id);
    let entries = model.index(cx.compilation.world).types_named(def.name);
    if entries.len() < 2 || def.enclosing.is_some() || model.only_in(id).is_some() {
        return None;
    }
    let others = entries.iter().filter(|entry| {
        entry.namespace == def.namespace
            && entry.arity == def.arity
            && entry.unit != def.unit
            && cx.sees(entry.unit, None)
    });
    let mut others = others.map(|entry| model.type_at(entry.unit, entry.row));
    others.find(|&other| {
        cx.sees(def.unit, None)
            && check.names.is_usable(other)
            && !model.type_has_attribute(other, "Embedded")
    })
}
