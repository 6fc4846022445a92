//! Overrides that have nothing to override (the standard's "Override methods").

use sharpsight_syntax::Kind;

use super::Rule;
use super::gaps::Gaps;
use super::inherited::{Inherited, is_property};
use super::interface_mapping::namesakes;
use super::override_fit::compare;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::{
    MemberId, MemberKind, MemberRef, Model, Origin, Premise, Symbol, Synthesized, Ty, TypeKind,
};

pub(super) const RULES: &[Rule] = &[Rule::Member(bad_override)];

problems! {
    /// `override event Action Changed;`, where the base has a method `Changed`.
    OverridesNonEvent { member: MemberId, owner: Ty } => {
        code: Error(72),
        premise: Premise::Types,
        message: "{member} cannot override what it inherits under that name, which is no event",
    }

    /// `override void Run()`, where no base class has a `Run()`.
    NothingToOverride { gaps: Gaps, member: MemberId, owner: Ty } => {
        code: Error(115),
        premise: gaps.premise(Premise::NothingInherited { by: *owner }),
        message: "{member} has nothing to override",
    }

    /// `override void Put(int item)` in a `Box<int>`, which has `Put(T)` and `Put(int)`.
    AmbiguousOverride { member: MemberId, bases: Vec<MemberId> } => {
        code: Error(462),
        premise: Premise::Types,
        message: "{member} could override either of {bases}",
    }

    /// `override int Count()`, where the base has a property `Count`.
    OverridesNonMethod { member: MemberId, owner: Ty } => {
        code: Error(505),
        premise: Premise::Types,
        message: "{member} cannot override what it inherits under that name, which is no method",
    }

    /// `override int Count => 0;`, where the base has a field `Count`.
    OverridesNonProperty { member: MemberId, owner: Ty } => {
        code: Error(544),
        premise: Premise::Types,
        message: "{member} cannot override what it inherits under that name, which is no property",
    }
}

/// Whether a member is an override to the compiler, which ignores the modifier where it is wrong.
pub(super) fn counts_as_override(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    member.is_override()
        && !member.is_static()
        && !member.is_explicit_implementation
        && matches!(model.type_def(member.owner).kind, TypeKind::Class | TypeKind::Struct)
        && (is_property(model, id) || matches!(member.kind, MemberKind::Method | MemberKind::Event))
}

fn bad_override(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let model = check.model;
    if !counts_as_override(model, member)
        || check.syntax.kind() == Kind::Destructor
        || model.defining_part(member) != member
    {
        return;
    }
    let def = model.member(member).owner;
    if model.bases(def).base.is_some_and(|base| model.is_unknown(base)) {
        return;
    }
    let owner = model.instance_type(def);
    let own = MemberRef::new(member, owner);
    let cx = model.names_at(check.place, Some(def)).cx;
    let Inherited { alike, others } = Inherited::by(cx, Symbol::Member(member));
    // A nearer base may have the member after all, under types that are not known.
    let mut gaps = Gaps::None;
    let is_nearer = |&base: &Ty| alike.first().is_none_or(|found| found.container != base);
    if model.has_unknown_signature(member) || alike.is_empty() {
        for base in model.class_chain(owner).skip(1).take_while(is_nearer) {
            gaps.add_rivals(model, base, &own);
        }
    }
    if alike.first().is_none_or(|found| model.supertypes(found.container).base.is_none()) {
        gaps.add_base_classes(model, owner);
    }
    match &alike[..] {
        _ if gaps == Gaps::Open => {}
        [] if others.is_empty() => {
            let mut parameters = model.signature(member).parameters.iter();
            if parameters.all(|parameter| model.unknown_within(parameter.ty).is_none()) {
                check.report(check.name_span, NothingToOverride { gaps, member, owner });
            }
        }
        _ if gaps != Gaps::None => {}
        [] => match model.member(member).kind {
            MemberKind::Method => {
                check.report(check.name_span, OverridesNonMethod { member, owner })
            }
            MemberKind::Event => check.report(check.name_span, OverridesNonEvent { member, owner }),
            _ => check.report(check.name_span, OverridesNonProperty { member, owner }),
        },
        [base] if has_unknown_modifiers(model, base) => {}
        [base] => compare(check, cx, &own, base),
        [first, second, ..] if !model.same_parameters(first.id, second.id) => {
            let bases = alike.iter().map(|base| base.id).collect();
            check.report(check.name_span, AmbiguousOverride { member, bases });
        }
        _ => {}
    }
}

/// The model does not work out which of a record's synthesized members are overrides or sealed. A
/// positional property is plain unless a base has one of its name.
fn has_unknown_modifiers(model: &Model, member: &MemberRef) -> bool {
    let mut bases = model.class_chain(member.container).skip(1);
    match model.member(member.id).origin {
        Origin::Synthesized(Synthesized::PositionalProperty(_), _) => {
            bases.any(|base| namesakes(model, base, member).next().is_some())
        }
        Origin::Synthesized(..) => true,
        _ => false,
    }
}
