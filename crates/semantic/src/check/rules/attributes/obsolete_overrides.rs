//! An override that is obsolete where the member that it overrides is not, or the other way round.

use sharpsight_syntax::{AccessorKind, Span};

use super::obsolete::Used;
use super::written::written_accessors;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Deprecation, DeprecationKind, Deprecations};
use crate::{MemberId, Premise, Symbol};

problems! {
    /// `override void Run()`, for `[Obsolete] virtual void Run()`.
    OverridesObsolete { member: Used, base: Used } => {
        code: Warning(672),
        premise: Premise::Types,
        message: "{member} overrides {base}, which is obsolete; mark it `[Obsolete]` too",
    }

    /// `[Obsolete] override void Run()`, for a plain `virtual void Run()`.
    ObsoleteOverride { member: Used, base: Used } => {
        code: Warning(809),
        premise: Premise::Types,
        message: "{member} is obsolete, but {base} is not, so its callers are not warned",
    }
}

/// Checks an override that is sound in its name, its accessibility and its signature.
pub(in crate::check) fn mismatched_obsolescence(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let model = check.model;
    let Some(first) = model.overriding_chain(id).skip(1).last() else { return };
    // With an unknown base class, the chain may go on out of sight.
    if model.member(first).is_override() {
        return;
    }
    let none = Deprecations::default();
    let of = |id| model.deprecations(Symbol::Member(id)).unwrap_or(&none);
    let (own, base) = (of(id), of(first));
    compare(check, check.name_span, (Used::Member(id), &own.own), (Used::Member(first), &base.own));

    for (kind, span) in written_accessors(check.syntax) {
        let (keyword, own, base) = match kind {
            // The attributes on the accessors of a compiled property are not read.
            _ if !model.is_source(model.member(first).owner) => return,
            AccessorKind::Get => ("get", &own.getter, &base.getter),
            _ => ("set", &own.setter, &base.setter),
        };
        let accessor = |id| Used::Accessor(id, keyword);
        compare(check, span, (accessor(id), own), (accessor(first), base));
    }
}

fn compare(
    check: &mut DeclarationCheck<'_>,
    span: Span,
    (member, own): (Used, &Option<Deprecation>),
    (base, inherited): (Used, &Option<Deprecation>),
) {
    let is_obsolete = |found: &Option<Deprecation>| {
        found.as_ref().is_some_and(|found| found.kind == DeprecationKind::Obsolete)
    };
    match (is_obsolete(own), is_obsolete(inherited)) {
        (false, true) => check.report(span, OverridesObsolete { member, base }),
        (true, false) => check.report(span, ObsoleteOverride { member, base }),
        _ => {}
    }
}
