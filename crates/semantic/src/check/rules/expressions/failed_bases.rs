//! What follows from a base class that is not found.
//!
//! In `class Cart : Missing`, nothing is inherited, so the compiler also reports each use of what
//! `Missing` would have handed down. Those errors are only as certain as the one about `Missing`.
//! Each problem here therefore has that name first, and the premise of that error. Where packages
//! are missing, they would be mere noise, and are left out unless some known type has that name.

use sharpsight_syntax::Span;

use crate::bind::Mistake;
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::{Cause, Model, Name, NameUse, Premise, Ty, TyKind, TypeId, Unresolved};

problems! {
    /// `class Cart : Missing { int Get() => inherited; }`
    NameNotInherited { base: Name, name: Name } => {
        code: Error(103),
        premise: Premise::NoType(NameUse::Type),
        message: "nothing named {name} is in scope, as long as the base {base} is in error",
    }

    /// `class Cart : Missing { object Get() => Logger; }`, where there is a type `Logger`.
    ValueNotInherited { base: Name, name: Name } => {
        code: Error(119),
        premise: Premise::NoType(NameUse::Type),
        message: "{name} is a type, not a value, as long as the base {base} is in error",
    }

    /// `class Cart : Missing { Line line; }`
    TypeNotInherited { base: Name, name: Name } => {
        code: Error(246),
        premise: Premise::NoType(NameUse::Type),
        message: "no type named {name} is in scope, as long as the base {base} is in error",
    }

    /// `class Cart : Missing { Cart() : base(1) { } }`
    ConstructorNotInherited { base: Name } => {
        code: Error(1729),
        premise: Premise::NoType(NameUse::Type),
        message: "no constructor takes these arguments, as long as the base {base} is in error",
    }

    /// `cart.Inherited`, for `class Cart : Missing`.
    MemberNotInherited { base: Name, name: Name, receiver: Ty } => {
        code: Error(1061),
        premise: Premise::NoType(NameUse::Type),
        message: "{receiver} has no member {name}, as long as its base {base} is in error",
    }
}

/// The simple name of the base class that a source type, or one of its bases, names in vain.
fn failed_base(model: &Model, ty: Ty) -> Option<Name> {
    let mut classes = model.class_chain(ty).filter_map(|class| model.definition(class));
    classes.find_map(|class| match *model.kind(model.bases(class).base?) {
        TyKind::Unknown { name, cause, .. }
            if model.is_source(class)
                && !name.contains('.')
                && is_worth_telling(model, class, name, cause) =>
        {
            Some(name)
        }
        _ => None,
    })
}

fn is_worth_telling(model: &Model, class: TypeId, base: Name, cause: Cause) -> bool {
    let has_namesake = || {
        let home = model.declaring_compilation(class).map(|home| model.compilation(home).world);
        home.is_some_and(|world| !model.index(world).types_named(base).is_empty())
    };
    match cause {
        Cause::NotFound | Cause::Ambiguous => !base.is_empty(),
        Cause::MissingReference => has_namesake(),
        _ => false,
    }
}

/// The failed base of a type around the body, if nothing else hides what a simple name can mean.
pub(super) fn failed_base_around(check: &BodyCheck<'_>) -> Option<Name> {
    let model = check.model;
    let is_explained = |ty: Ty| {
        model.definition(ty).is_some_and(|id| model.has_known_base_classes(id))
            || failed_base(model, ty).is_some()
    };
    let base = check.types_around().find_map(|ty| failed_base(model, ty))?;
    check.types_around().all(is_explained).then_some(base)
}

pub(super) fn missing_name(
    check: &mut BodyCheck<'_>,
    site: Span,
    base: Name,
    name: Name,
    is_type: bool,
) {
    if is_type {
        check.report(site, TypeNotInherited { base, name });
    } else {
        check.report(site, NameNotInherited { base, name });
    }
}

pub(super) fn type_as_value(check: &mut BodyCheck<'_>, unresolved: &Unresolved) {
    if let Some(base) = failed_base_around(check) {
        check.report(unresolved.site, ValueNotInherited { base, name: unresolved.name });
    }
}

pub(super) fn missing_member(check: &mut BodyCheck<'_>, failure: &Failure<'_>, receiver: Ty) {
    let &Unresolved { name, site, .. } = failure.unresolved;
    if let Mistake::NoMemberOrExtension { .. } = failure.mistake
        && check.names.cx.not_found() == Cause::NotFound
        && let Some(base) = failed_base(check.model, receiver)
    {
        check.report(site, MemberNotInherited { base, name, receiver });
    }
}

/// For a failed call of the base's constructor that has arguments.
pub(super) fn missing_constructor(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let site = failure.unresolved.site;
    if check.text[site.range()] == *"base"
        && check.body.children(failure.node).next().is_some()
        && let Some(base) = check.types_around().next().and_then(|ty| failed_base(check.model, ty))
    {
        check.report(site, ConstructorNotInherited { base });
    }
}
