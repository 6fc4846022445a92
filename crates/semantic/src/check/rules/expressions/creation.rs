//! Objects that cannot be created, or not as they are written (the standard's "Object creation
//! expressions").

use sharpsight_syntax::Span;

use super::Rule;
use super::calls::{NotCallable, inapplicable_call};
use crate::bind::{Lookup, Mistake};
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::check::rules::inheritance::satisfaction::has_known_constraints;
use crate::{Bound, BoundId, Constraints, MemberAccess, Premise, Role, Ty, TyKind, TypeFlags};

pub(super) const RULES: &[Rule] =
    &[Rule::Failure(failed_creation), Rule::Failure(untargeted_new), Rule::Body(bound_creations)];

problems! {
    /// `new Action(count)`, where `count` is a `Func<int>`.
    UnlikeDelegates { from: Ty, to: Ty } => {
        code: Error(123),
        premise: Premise::Types,
        message: "{from} does not take the parameters of {to}",
    }

    /// `new Stream()` or `new IDisposable()`
    AbstractTypeCreated { ty: Ty, lookup: Premise } => {
        code: Error(144),
        premise: *lookup,
        message: "{ty} cannot be instantiated",
    }

    /// `new T()`, without `where T : new()`.
    NoNewConstraint { ty: Ty } => {
        code: Error(304),
        premise: Premise::Types,
        message: "{ty} cannot be instantiated; add `where {ty} : new()`",
    }

    /// `new T(1)`
    ArgumentsForTypeParameter { ty: Ty } => {
        code: Error(417),
        premise: Premise::Types,
        message: "the type parameter {ty} can only be created without arguments",
    }

    /// `new Console()`
    StaticClassCreated { ty: Ty } => {
        code: Error(712),
        premise: Premise::NoMember { receiver: *ty, access: MemberAccess::Constructor },
        message: "{ty} cannot be instantiated",
    }

    /// `new Action()`
    DelegateWithoutMethod { ty: Ty } => {
        code: Error(1729),
        premise: Premise::Types,
        message: "a {ty} is created from one method",
    }

    /// `new dynamic()`
    DynamicCreated {} => {
        code: Error(8386),
        premise: Premise::Types,
        message: "dynamic cannot be instantiated",
    }

    /// `int[] counts = new();`
    UnfitTargetOfNew { ty: Ty } => {
        code: Error(8752),
        premise: Premise::Types,
        message: "`new()` cannot create a {ty}",
    }

    /// `var cart = new();`
    UntargetedNew {} => {
        code: Error(8754),
        premise: Premise::Types,
        message: "nothing says which type `new()` creates; write it",
    }
}

fn failed_creation(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let Mistake::NoConstructor { created: ty, ref misfit, .. } = *failure.mistake else { return };
    let (model, span) = (check.model, check.body[failure.node].span);
    let is_written = starts_with_new(check, failure.node);
    let Some(def) = model.definition(ty) else {
        if is_written {
            undeclared_type(check, span, failure.unresolved.site, ty);
        } else {
            super::failed_bases::missing_constructor(check, failure);
        }
        return;
    };
    let flags = model.type_def(def).flags;
    let access = MemberAccess::Constructor;
    let site = if is_written { span } else { failure.unresolved.site };
    // A COM interface names a class that is created in its place.
    if flags.contains(TypeFlags::COM_IMPORT) {
        return;
    }
    if model.is_delegate(ty) {
        match check.body.children(failure.node).next() {
            _ if !is_written => {}
            Some(first) => check.report(check.body[first].span, NotCallable { ty: None }),
            None => check.report(span, DelegateWithoutMethod { ty }),
        }
    } else if flags.contains(TypeFlags::STATIC) {
        check.report(site, StaticClassCreated { ty });
    } else if flags.contains(TypeFlags::ABSTRACT) && is_written || model.is_interface(ty) {
        let lookup = Premise::NoMember { receiver: ty, access };
        check.report(site, AbstractTypeCreated { ty, lookup });
    } else if let Some(misfit) = misfit {
        inapplicable_call(check, failure, Lookup::Member { receiver: ty, access }, misfit);
    }
}

/// Reports the creation of a type that can have no constructors. `site` is where it is named.
fn undeclared_type(check: &mut BodyCheck<'_>, span: Span, site: Span, ty: Ty) {
    let is_target_typed = site.start == span.start;
    match check.model.kind(ty) {
        TyKind::Parameter(_) if !has_new_constraint(check, ty) => {
            check.report(span, NoNewConstraint { ty });
        }
        TyKind::Parameter(_) => check.report(span, ArgumentsForTypeParameter { ty }),
        TyKind::Dynamic { .. } if !is_target_typed => check.report(site, DynamicCreated {}),
        TyKind::Array { .. } | TyKind::Pointer(_) | TyKind::Dynamic { .. } if is_target_typed => {
            check.report(span, UnfitTargetOfNew { ty });
        }
        _ => {}
    }
}

fn has_new_constraint(check: &BodyCheck<'_>, ty: Ty) -> bool {
    let model = check.model;
    let TyKind::Parameter(id) = *model.kind(ty) else { return true };
    let creating = Constraints::NEW | Constraints::STRUCT | Constraints::UNMANAGED;
    let is_struct = |&bound: &Ty| model.is_value_type(bound);
    !has_known_constraints(model, ty)
        || model.keyword_constraints(id).intersects(creating)
        || model.constraint_types(id).iter().any(is_struct)
}

/// Elsewhere, the construct around `new()` may be what has failed.
fn untargeted_new(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let Mistake::UntargetedNew = failure.mistake else { return };
    let Some(parent) = check.ancestors(failure.node).next() else { return };
    let gives_no_type = match check.body.shape(parent) {
        Bound::Declare { .. }
        | Bound::ExpressionStatement { .. }
        | Bound::AnonymousObject { .. }
        | Bound::Is { .. }
        | Bound::As { .. } => true,
        Bound::Unresolved { failure: outer, .. } => outer.role == Role::Name,
        _ => false,
    };
    if gives_no_type {
        check.report(check.body[failure.node].span, UntargetedNew {});
    }
}

/// Checks the creations that could be bound.
fn bound_creations(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    for &id in check.nodes {
        let (span, Some(ty)) = (body[id].span, body[id].ty) else { continue };
        match body.shape(id) {
            Bound::Call { call, .. } if call.role == Role::New => {
                let is_abstract = |def| model.type_def(def).flags.contains(TypeFlags::ABSTRACT);
                if model.definition(ty).is_some_and(is_abstract) && starts_with_new(check, id) {
                    check.report(span, AbstractTypeCreated { ty, lookup: Premise::Types });
                }
            }
            Bound::TypeParameterCreation { .. } if !has_new_constraint(check, ty) => {
                check.report(span, NoNewConstraint { ty });
            }
            Bound::DelegateCreation { function } => delegate_from_value(check, span, function, ty),
            _ => {}
        }
    }
}

/// Checks `new Action(value)`, where the value is no lambda or method group.
fn delegate_from_value(check: &mut BodyCheck<'_>, span: Span, value: BoundId, to: Ty) {
    let (model, value) = (check.model, &check.body[value]);
    let Some(from) = value.ty.filter(|&ty| check.is_whole(ty) && !model.is_dynamic(ty)) else {
        return;
    };
    if value.broken {
        return;
    }
    match (model.invoke_signature(from), model.invoke_signature(to)) {
        (None, _) => check.report(value.span, NotCallable { ty: Some(from) }),
        (Some(own), Some(wanted)) if own.parameters.len() != wanted.parameters.len() => {
            check.report(span, UnlikeDelegates { from, to });
        }
        _ => {}
    }
}

/// Attributes, `: base(...)` and base lists call constructors too, but create no object here.
pub(super) fn starts_with_new(check: &BodyCheck<'_>, node: BoundId) -> bool {
    let text = check.text[check.body[node].span.range()].trim_start_matches(['(', ' ']);
    text.strip_prefix("new").is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}
