//! `ref` locals, `ref` returns and `ref` assignments (the standard's "Reference variables and
//! returns").

use sharpsight_syntax::Shape;

use super::Rule;
use super::assignments::require;
use super::declared::Variables;
use super::refusals::ReadOnlyFieldAssigned;
use super::writability::{
    Need, Obstacle, Writability, function_around, may_initialize, own_member,
};
use crate::bind::Mistake;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::{syntax_at, syntax_spanning};
use crate::check::rules::values::slips::without_conversions;
use crate::{BodyKind, Bound, BoundId, MemberFlags, MemberKind, Premise, RefKind, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(references)];

problems! {
    /// `int Count() => ref count;`
    ReferenceReturnedAsValue {} => {
        code: Error(8149),
        premise: Premise::Types,
        message: "the function returns a value; remove `ref`",
    }

    /// `ref int Count() => count;`
    ValueReturnedAsReference {} => {
        code: Error(8150),
        premise: Premise::Types,
        message: "the function returns a reference; write `ref` before the variable",
    }

    /// `ref long Count() => ref count;`, for `int count`.
    ReturnedTypeDiffers { to: Ty, from: Ty } => {
        code: Error(8151),
        premise: Premise::Types,
        message: "a reference to {from} is none to {to}",
    }

    /// `int copy = ref count;`
    ReferenceForValue {} => {
        code: Error(8171),
        premise: Premise::Types,
        message: "the variable holds a value; declare it `ref`, or remove `ref`",
    }

    /// `ref int alias = count;`
    ValueForReference {} => {
        code: Error(8172),
        premise: Premise::Types,
        message: "the variable holds a reference; write `ref` before what it refers to",
    }

    /// `ref long alias = ref count;`, for `int count`.
    ReferredTypeDiffers { to: Ty, from: Ty } => {
        code: Error(8173),
        premise: Premise::Types,
        message: "a reference to {from} is none to {to}",
    }

    /// `ref int alias;`
    UninitializedReference {} => {
        code: Error(8174),
        premise: Premise::Types,
        message: "a `ref` local must refer to a variable from the start",
    }

    /// `ready ? ref first : second`
    HalfReference {} => {
        code: Error(8326),
        premise: Premise::Types,
        message: "either both branches have `ref`, or neither",
    }

    /// `ready ? ref count : ref total`, for an `int` and a `long`.
    BranchTypesDiffer { to: Ty, from: Ty } => {
        code: Error(8327),
        premise: Premise::Types,
        message: "a reference to {from} is none to {to}",
    }

    /// `count = ref total;`, for `int count`.
    NotRepointable {} => {
        code: Error(8373),
        premise: Premise::Types,
        message: "only a `ref` variable can be made to refer to another",
    }
}

fn references(check: &mut BodyCheck<'_>) {
    let (body, variables) = (check.body, Variables::default());
    // A body can hardly be wrong about references without this word, but for a missing one.
    let says_ref = check.text[check.site.span.range()].contains("ref");
    if !says_ref && member_returns(check) == RefKind::None {
        return;
    }
    for &id in check.nodes {
        match body.shape(id) {
            Bound::LocalDeclaration { declarators } => {
                for &declarator in declarators {
                    declared(check, &variables, declarator);
                }
            }
            Bound::Return { value: Some(value) } => returned(check, &variables, id, value),
            Bound::Assign { target, value } => repointed(check, &variables, target, value),
            Bound::Conditional { then, otherwise, .. } => chosen(check, then, otherwise),
            _ => {}
        }
    }
}

/// The variable of `ref variable`, even if that has been converted or has failed to be.
pub(super) fn referent(check: &BodyCheck<'_>, value: BoundId) -> Option<BoundId> {
    let body = check.body;
    let value = match body.shape(value) {
        Bound::Unresolved { failure, operands: &[operand] }
            if matches!(failure.mistake, Some(Mistake::NoImplicitConversion { .. })) =>
        {
            operand
        }
        _ => without_conversions(check, value),
    };
    match body.shape(value) {
        Bound::Ref { variable } => Some(variable),
        _ => None,
    }
}

/// The types of a reference and of its variable, if they surely differ.
fn differing(check: &BodyCheck<'_>, reference: BoundId, variable: BoundId) -> Option<(Ty, Ty)> {
    let (model, to, from) = (check.model, check.body[reference].ty?, check.body[variable].ty?);
    let are_known = model.unknown_within(to).or(model.unknown_within(from)).is_none();
    (are_known && !model.same_type(to, from)).then_some((to, from))
}

fn need_of(ref_kind: RefKind) -> Need {
    match ref_kind {
        RefKind::In | RefKind::RefReadonly => Need::ReadOnlyRef,
        _ => Need::Ref,
    }
}

fn declared(check: &mut BodyCheck<'_>, variables: &Variables, id: BoundId) {
    let body = check.body;
    let Bound::Declare { symbol, value } = body.shape(id) else { return };
    let (span, ref_kind) = (body[id].span, variables.get(check, symbol).ref_kind);
    match (ref_kind, value, value.and_then(|value| referent(check, value))) {
        (RefKind::None, _, None) => {}
        (RefKind::None, _, Some(_)) => check.report(span, ReferenceForValue {}),
        (_, None, _) => check.report(span, UninitializedReference {}),
        (_, _, None) => check.report(span, ValueForReference {}),
        (_, _, Some(variable)) => {
            if require(check, variables, variable, need_of(ref_kind))
                && let Some((to, from)) = differing(check, id, variable)
            {
                check.report(body[variable].span, ReferredTypeDiffers { to, from });
            }
        }
    }
}

fn member_returns(check: &BodyCheck<'_>) -> RefKind {
    let member = own_member(check).filter(|_| matches!(check.site.kind, BodyKind::Code { .. }));
    member.map_or(RefKind::None, |member| check.model.signature(member).ref_kind)
}

/// How the function around a `return` returns, unless that is a lambda of an unknown delegate.
pub(super) fn returns(check: &BodyCheck<'_>, statement: BoundId) -> Option<RefKind> {
    let (model, body) = (check.model, check.body);
    let Some(function) = function_around(check, statement) else {
        return Some(member_returns(check));
    };
    if let Bound::LocalFunction { function, .. } = body.shape(function) {
        return Some(model.signature(function).ref_kind);
    }
    // The natural type of a lambda does not tell whether it returns by reference.
    let delegate = model.delegate_within(body[function].ty?)?;
    let is_inferred =
        check.ancestors(function).next().is_some_and(|outer| match body.shape(outer) {
            Bound::Convert { .. } => true,
            Bound::Declare { .. } => syntax_at(check, body[outer].span.start).ancestors().any(
                |it| matches!(it.shape(), Shape::LocalDeclaration { ty, .. } if ty.text() == "var"),
            ),
            _ => false,
        });
    model.invoke_signature(delegate).map(|it| it.ref_kind).filter(|_| !is_inferred)
}

fn returned(check: &mut BodyCheck<'_>, variables: &Variables, id: BoundId, value: BoundId) {
    let body = check.body;
    let Some(ref_kind) = returns(check, id) else { return };
    let is_statement = check.text[body[id].span.range()].starts_with("return");
    let span = if is_statement { body[id].span } else { body[value].span };
    match (ref_kind, referent(check, value)) {
        (RefKind::None, None) => {}
        (RefKind::None, Some(variable)) => {
            let span = if is_statement { span } else { body[variable].span };
            check.report(span, ReferenceReturnedAsValue {});
        }
        (_, None) => {
            let written = syntax_spanning(check, body[value].span).map(|it| it.shape());
            if !body[value].broken && !matches!(written, Some(Shape::Throw { .. })) {
                check.report(span, ValueReturnedAsReference {});
            }
        }
        (_, Some(variable)) => {
            let need = if ref_kind == RefKind::Ref { Need::RefReturn } else { Need::ReadOnlyRef };
            if require(check, variables, variable, need)
                && let Some((to, from)) = differing(check, value, variable)
            {
                check.report(body[variable].span, ReturnedTypeDiffers { to, from });
            }
        }
    }
}

/// Checks `target = ref variable`.
fn repointed(check: &mut BodyCheck<'_>, variables: &Variables, target: BoundId, value: BoundId) {
    let (model, body) = (check.model, check.body);
    let Some(variable) = referent(check, value) else { return };
    let span = body[target].span;
    let ref_kind = match body.shape(target) {
        Bound::Variable { symbol, .. } => variables.get(check, symbol).ref_kind,
        Bound::Member { member, receiver, .. }
            if model.member(member.id).kind == MemberKind::Field =>
        {
            let ref_kind = model.signature(member.id).ref_kind;
            if ref_kind != RefKind::None
                && model.member(member.id).flags.contains(MemberFlags::READONLY)
                && !may_initialize(check, target, member.id, receiver)
            {
                let receiver = receiver.and_then(|receiver| body[receiver].ty);
                return check.report(span, ReadOnlyFieldAssigned { member: member.id, receiver });
            }
            ref_kind
        }
        Bound::Discard | Bound::Unresolved { .. } => return,
        _ => RefKind::None,
    };
    if ref_kind == RefKind::None {
        return check.report(span, NotRepointable {});
    }
    // Here the compiler words a read-only variable as it does in an assignment.
    let refusal = Writability { check, variables, need: need_of(ref_kind) }.refusal(variable);
    let need = match refusal.map(|refusal| refusal.obstacle) {
        Some(Obstacle::ReadOnlyField(_) | Obstacle::ReadOnlyReference(_)) => Need::Assign,
        _ => need_of(ref_kind),
    };
    if require(check, variables, variable, need)
        && let Some((to, from)) = differing(check, target, variable)
    {
        check.report(body[variable].span, ReferredTypeDiffers { to, from });
    }
}

/// Checks `condition ? ref then : ref otherwise`.
fn chosen(check: &mut BodyCheck<'_>, then: BoundId, otherwise: BoundId) {
    let body = check.body;
    match (referent(check, then), referent(check, otherwise)) {
        (None, None) => {}
        (Some(only), None) | (None, Some(only)) => check.report(body[only].span, HalfReference {}),
        (Some(first), Some(second)) => {
            if let Some((to, from)) = differing(check, first, second) {
                let is_first_converted = !matches!(body.shape(then), Bound::Ref { .. });
                let blamed = if is_first_converted { second } else { first };
                check.report(body[blamed].span, BranchTypesDiffer { to, from });
            }
        }
    }
}
