//! What the two halves of a partial member must agree on. The implementing half is blamed.

use sharpsight_syntax::Modifiers as M;

use super::accessors::Accessors;
use super::written::WrittenMember;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::modifiers::{ACCESS, DISPATCH};
use crate::types::Substitution;
use crate::{MemberFlags, MemberId, MemberKind, Model, Name, Premise, Ty, TyList, TypeParamId};

problems! {
    /// `static partial void Add(this Cart cart); static partial void Add(Cart cart) { }`
    ThisDiffers { member: MemberId } => {
        code: Error(755),
        premise: Premise::Types,
        message: "both halves of {member} must have `this`, or neither",
    }

    /// `partial void Add(params int[] all); partial void Add(int[] all) { }`
    ParamsDiffers { member: MemberId } => {
        code: Error(758),
        premise: Premise::Types,
        message: "both halves of {member} must have `params`, or neither",
    }

    /// `partial void Add<T>() where T : class; partial void Add<T>() { }`
    ConstraintsDiffer { member: MemberId, name: Name } => {
        code: Error(761),
        premise: Premise::Types,
        message: "the halves of {member} constrain {name} differently",
    }

    /// `static partial void Add(); partial void Add() { }`
    StaticDiffers { member: MemberId } => {
        code: Error(763),
        premise: Premise::Types,
        message: "both halves of {member} must be `static`, or neither",
    }

    /// `unsafe partial void Add(); partial void Add() { }`
    UnsafeDiffers { member: MemberId } => {
        code: Error(764),
        premise: Premise::Types,
        message: "both halves of {member} must be `unsafe`, or neither",
    }

    /// `partial void Add((int a, int b) pair); partial void Add((int c, int d) pair) { }`
    TupleNamesDiffer { member: MemberId } => {
        code: Error(8142),
        premise: Premise::Types,
        message: "the halves of {member} name the elements of a tuple differently",
    }

    /// `readonly partial void Add(); partial void Add() { }`
    ReadOnlyDiffers { member: MemberId } => {
        code: Error(8663),
        premise: Premise::Types,
        message: "both halves of {member} must be `readonly`, or neither",
    }

    /// `public partial void Add(); private partial void Add() { }`
    AccessibilityDiffers { member: MemberId } => {
        code: Error(8799),
        premise: Premise::Types,
        message: "both halves of {member} must have the same accessibility modifiers",
    }

    /// `public virtual partial void Add(); public partial void Add() { }`
    DispatchDiffers { member: MemberId } => {
        code: Error(8800),
        premise: Premise::Types,
        message: "both halves of {member} must have the same `virtual`, `override`, `sealed` and \
                  `new`",
    }

    /// `public partial int Count(); public partial long Count() => 0;`
    ResultDiffers { member: MemberId } => {
        code: Error(8817),
        premise: Premise::Types,
        message: "both halves of {member} must return the same type",
    }

    /// `public partial ref int Count(); public partial int Count() => 0;`
    RefDiffers { member: MemberId } => {
        code: Error(8818),
        premise: Premise::Types,
        message: "both halves of {member} must return by reference in the same way",
    }

    /// `partial void Add(int count); partial void Add(int amount) { }`
    MethodSpellingDiffers { member: MemberId } => {
        code: Warning(8826),
        premise: Premise::Types,
        message: "the halves of {member} spell their signatures differently",
    }

    /// `partial int Count { get; set; } partial int Count => 0;`
    AccessorNotImplemented { member: MemberId } => {
        code: Error(9252),
        premise: Premise::Types,
        message: "this half of {member} lacks an accessor that the other declares",
    }

    /// `partial int Count { get; } partial int Count { get => 0; set { } }`
    AccessorNotDefined { member: MemberId } => {
        code: Error(9253),
        premise: Premise::Types,
        message: "this half of {member} has an accessor that the other does not declare",
    }

    /// `partial int Count { get; set; } partial int Count { get => 0; init { } }`
    SetterDiffers { member: MemberId } => {
        code: Error(9254),
        premise: Premise::Types,
        message: "one half of {member} has `set`, and the other `init`",
    }

    /// `partial int Count { get; } partial long Count => 0;`
    TypeDiffers { member: MemberId } => {
        code: Error(9255),
        premise: Premise::Types,
        message: "both halves of {member} must have the same type",
    }

    /// `partial int this[int at] { get; } partial int this[int index] => 0;`
    SpellingDiffers { member: MemberId } => {
        code: Warning(9256),
        premise: Premise::Types,
        message: "the halves of {member} spell their signatures differently",
    }

    /// One half of a property is `required`.
    RequiredDiffers { member: MemberId } => {
        code: Error(9257),
        premise: Premise::Types,
        message: "both halves of {member} must be `required`, or neither",
    }

    /// `partial int Count { get; } = 1; partial int Count { get => field; } = 2;`
    TwoInitializers { member: MemberId } => {
        code: Error(9263),
        premise: Premise::Types,
        message: "only one half of {member} may have an initializer",
    }
}

pub(super) fn compare(
    check: &mut DeclarationCheck<'_>,
    defining: &WrittenMember<'_>,
    own: &WrittenMember<'_>,
) {
    compare_modifiers(check, defining, own);
    if !check.model.has_unknown_signature(defining.id) && !check.model.has_unknown_signature(own.id)
    {
        compare_signatures(check, defining, own);
    }
    if let (Some(declared), Some(implemented)) = (Accessors::of(defining), Accessors::of(own)) {
        compare_accessors(check, own.id, &declared, &implemented);
    }
    if [defining, own].iter().all(|half| half.initializer(check.model).is_some()) {
        check.report(check.name_span, TwoInitializers { member: own.id });
    }
}

fn compare_modifiers(
    check: &mut DeclarationCheck<'_>,
    defining: &WrittenMember<'_>,
    own: &WrittenMember<'_>,
) {
    let (span, member) = (check.name_span, own.id);
    let differs = |modifiers| (defining.modifiers ^ own.modifiers).intersects(modifiers);
    if differs(M::STATIC) {
        check.report(span, StaticDiffers { member });
    }
    if differs(M::UNSAFE) {
        check.report(span, UnsafeDiffers { member });
    }
    if differs(M::READONLY) {
        check.report(span, ReadOnlyDiffers { member });
    }
    if differs(M::REQUIRED) {
        check.report(span, RequiredDiffers { member });
    }
    if differs(DISPATCH | M::SEALED | M::NEW) {
        check.report(span, DispatchDiffers { member });
    }
    // Only for a method does it matter whether `private` is written.
    let is_method = own.member.kind == MemberKind::Method;
    if defining.member.access != own.member.access || is_method && differs(ACCESS) {
        check.report(span, AccessibilityDiffers { member });
    }
    if (defining.member.flags ^ own.member.flags).contains(MemberFlags::EXTENSION) {
        check.report(span, ThisDiffers { member });
    }
}

fn compare_signatures(
    check: &mut DeclarationCheck<'_>,
    defining: &WrittenMember<'_>,
    own: &WrittenMember<'_>,
) {
    let (model, span, member) = (check.model, check.name_span, own.id);
    let (theirs, ours) = (&defining.member.type_params, &own.member.type_params);
    let as_ours: TyList = ours.iter().map(|&id| model.param_type(id)).collect();
    let renaming = Substitution::new(theirs, &as_ours);
    let declared = renaming.signature(model, model.signature(defining.id));
    let implemented = model.signature(member);
    let parameters = || declared.parameters.iter().zip(&implemented.parameters);
    let types = || parameters().map(|(a, b)| (a.ty, b.ty)).chain([(declared.ty, implemented.ty)]);
    let type_params = || theirs.iter().copied().zip(ours.iter().copied());
    let is_method = own.member.kind == MemberKind::Method;
    if parameters().any(|(a, b)| a.is_params != b.is_params) {
        check.report(span, ParamsDiffers { member });
    }
    if declared.ref_kind != implemented.ref_kind {
        check.report(span, RefDiffers { member });
    }
    for (theirs, ours) in type_params() {
        if constraints_differ(model, theirs, ours, &renaming) {
            check.report(span, ConstraintsDiffer { member, name: model.type_param(ours).name });
        }
    }
    let is_spelled_otherwise = declared.ref_kind != implemented.ref_kind
        || parameters().any(|(a, b)| a.name != b.name)
        || type_params().any(|(a, b)| model.type_param(a).name != model.type_param(b).name)
        || types().any(|(a, b)| differ_in(model, a, b, &|ty| model.is_dynamic(ty)));
    if !model.same_type(declared.ty, implemented.ty) {
        if is_method {
            check.report(span, ResultDiffers { member });
        } else {
            check.report(span, TypeDiffers { member });
        }
    } else if types().any(|(a, b)| differ_in(model, a, b, &|ty| model.tuple_names(ty))) {
        check.report(span, TupleNamesDiffer { member });
    } else if is_spelled_otherwise && is_method {
        check.report(span, MethodSpellingDiffers { member });
    } else if is_spelled_otherwise {
        check.report(span, SpellingDiffers { member });
    }
}

/// Whether two identical types differ, at any depth, in something that identity ignores.
fn differ_in<T: PartialEq>(model: &Model, a: Ty, b: Ty, aspect: &dyn Fn(Ty) -> T) -> bool {
    let mut parts = model.kind(a).components().into_iter().zip(model.kind(b).components());
    aspect(a) != aspect(b) || parts.any(|(a, b)| differ_in(model, a, b, aspect))
}

fn constraints_differ(
    model: &Model,
    theirs: TypeParamId,
    ours: TypeParamId,
    renaming: &Substitution,
) -> bool {
    let declared: TyList =
        model.constraint_types(theirs).iter().map(|&ty| renaming.apply(model, ty)).collect();
    let implemented = model.constraint_types(ours);
    let lacks = |all: &[Ty], ty: Ty| all.iter().all(|&other| !model.may_be_same(ty, other));
    let keywords = model.keyword_constraints(theirs) ^ model.keyword_constraints(ours);
    !(keywords - crate::Constraints::NOT_NULL).is_empty()
        || declared.iter().any(|&ty| lacks(implemented, ty))
        || implemented.iter().any(|&ty| lacks(&declared, ty))
}

fn compare_accessors(
    check: &mut DeclarationCheck<'_>,
    member: MemberId,
    declared: &Accessors<'_>,
    implemented: &Accessors<'_>,
) {
    for pair in [(declared.getter, implemented.getter), (declared.setter, implemented.setter)] {
        match pair {
            (None, None) => {}
            (Some(_), None) => check.report(check.name_span, AccessorNotImplemented { member }),
            (None, Some(_)) => check.report(check.name_span, AccessorNotDefined { member }),
            (Some(theirs), Some(ours)) => {
                if theirs.access != ours.access {
                    check.report(ours.span, AccessibilityDiffers { member });
                }
                if theirs.kind != ours.kind {
                    check.report(ours.span, SetterDiffers { member });
                }
                if (theirs.modifiers ^ ours.modifiers).contains(M::READONLY) {
                    check.report(ours.span, ReadOnlyDiffers { member });
                }
            }
        }
    }
}
