//! Assignments to what cannot be written, and arguments that cannot be passed as they are (the
//! standard's "Assignment operators" and "Argument lists").

use sharpsight_syntax::{AccessorKind, LanguageVersion, UnaryOp};

use super::declared::Variables;
use super::references::referent;
use super::writability::{Need, Writability, is_read_only_member};
use super::{Rule, setters, wording};
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::{Bound, BoundId, Call, MemberId, MemberKind, Name, Premise, RefKind, Role};

pub(super) const RULES: &[Rule] = &[Rule::Body(writes), Rule::Body(hidden_copies)];

problems! {
    /// `name! = null;`
    SuppressedTarget {} => {
        code: Error(8598),
        premise: Premise::Types,
        message: "`!` cannot stand on what is assigned to",
    }

    /// `readonly int Twice() => Count() * 2;`, in a struct.
    HiddenCopy { member: MemberId } => {
        code: Warning(8656),
        premise: Premise::Types,
        message: "{member} is not `readonly`, so it is called on a copy of `this`",
    }

    /// `Show(ref count)`, for `Show(in int count)`.
    RefForIn { parameter: Name } => {
        code: Warning(9191),
        premise: Premise::Types,
        message: "{parameter} is an `in` parameter; write `in` for `ref`",
    }

    /// `Peek(count)`, for `Peek(ref readonly int count)`.
    KeywordMissing { parameter: Name } => {
        code: Warning(9192),
        premise: Premise::Types,
        message: "{parameter} is `ref readonly`; pass it with `ref` or `in`",
    }

    /// `Peek(1)`
    VariableMissing { parameter: Name } => {
        code: Warning(9193),
        premise: Premise::Types,
        message: "{parameter} is `ref readonly`; pass a variable",
    }

    /// `Peek(limit)`, for `readonly int limit`.
    InMissing { parameter: Name } => {
        code: Warning(9195),
        premise: Premise::Types,
        message: "{parameter} is `ref readonly`; pass it with `in`",
    }
}

fn writes(check: &mut BodyCheck<'_>) {
    let (body, variables) = (check.body, Variables::default());
    for &id in check.nodes {
        match body.shape(id) {
            Bound::Assign { value, .. } if referent(check, value).is_some() => {}
            Bound::Assign { target, .. } => assigned(check, &variables, id, target),
            Bound::CompoundAssign { target, value } => {
                let is_step = match body.shape(value) {
                    Bound::Call { call, arguments: [_], .. } => {
                        call.role == Role::Operator && body[value].span == body[id].span
                    }
                    _ => false,
                };
                let need = if is_step { Need::Step } else { Need::Assign };
                require(check, &variables, target, need);
            }
            Bound::Unary { op, operand } if is_step(op) => {
                require(check, &variables, operand, Need::Step);
            }
            Bound::Call { call, arguments, .. } => passed(check, &variables, call, arguments),
            _ => {}
        }
    }
}

pub(in crate::check) fn is_step(op: UnaryOp) -> bool {
    use UnaryOp::*;
    matches!(op, PreIncrement | PreDecrement | PostIncrement | PostDecrement)
}

/// Whether the target of an assignment has a problem, which holds back any of its value.
pub(in crate::check) fn is_unassignable(check: &BodyCheck<'_>, target: BoundId) -> bool {
    let variables = &Variables::default();
    !matches!(check.body.shape(target), Bound::Tuple { .. })
        && Writability { check, variables, need: Need::Assign }.refusal(target).is_some()
}

/// Reports an expression that cannot be used as is needed, and says whether it can.
pub(super) fn require(
    check: &mut BodyCheck<'_>,
    variables: &Variables,
    id: BoundId,
    need: Need,
) -> bool {
    if let Bound::Conditional { then, otherwise, .. } = check.body.shape(id)
        && let (Bound::Ref { variable: first }, Bound::Ref { variable: second }) =
            (check.body.shape(then), check.body.shape(otherwise))
    {
        return require(check, variables, first, need) & require(check, variables, second, need);
    }
    let refusal = Writability { check, variables, need }.refusal(id);
    if let Some(refusal) = refusal {
        wording::report(check, id, need, refusal);
    }
    refusal.is_none()
}

fn assigned(check: &mut BodyCheck<'_>, variables: &Variables, id: BoundId, target: BoundId) {
    let body = check.body;
    match body.shape(target) {
        Bound::Tuple { elements } => {
            for &element in elements {
                // `(first!, second) = pair` is allowed, unlike `first! = value`.
                let element = match body.shape(element) {
                    Bound::Unary { op: UnaryOp::SuppressNullable, operand } => operand,
                    _ => element,
                };
                assigned(check, variables, id, element);
            }
        }
        Bound::Unary { op: UnaryOp::SuppressNullable, .. } => {
            check.report(body[target].span, SuppressedTarget {});
        }
        // The named values of an attribute have rules of their own.
        _ if check.site.kind == crate::BodyKind::Header
            && check.ancestors(id).any(|it| matches!(body.shape(it), Bound::Attribute { .. })) => {}
        _ => {
            require(check, variables, target, Need::Assign);
        }
    }
}

fn passed(check: &mut BodyCheck<'_>, variables: &Variables, call: &Call, arguments: &[BoundId]) {
    let model = check.model;
    if arguments.is_empty() || call.role == Role::Deconstruct {
        return;
    }
    let parameters = &model.signature(call.target.id).parameters;
    let has_block_receiver = call.is_extension && model.is_in_extension_block(call.target.id);
    for (position, (&argument, binding)) in arguments.iter().zip(&call.arguments).enumerate() {
        let is_receiver = call.is_extension && position == 0;
        let index = usize::from(binding.parameter).checked_sub(usize::from(has_block_receiver));
        let Some(declared) = index.and_then(|index| parameters.get(index)) else { continue };
        let (span, parameter) = (check.body[argument].span, declared.name);
        match (binding.ref_kind, declared.ref_kind) {
            (RefKind::None, RefKind::Ref) if is_receiver => {
                require(check, variables, argument, Need::Ref);
            }
            (RefKind::None, RefKind::RefReadonly) if !is_receiver => {
                without_keyword(check, variables, argument, parameter);
            }
            (RefKind::None, _) => {}
            (RefKind::In, _) => {
                require(check, variables, argument, Need::ReadOnlyRef);
            }
            (_, wanted) => {
                if require(check, variables, argument, Need::Ref)
                    && wanted == RefKind::In
                    && check.names.cx.at_least(LanguageVersion::CSharp12)
                {
                    check.report(span, RefForIn { parameter });
                }
            }
        }
    }
}

/// Warns of a plain argument for a `ref readonly` parameter.
fn without_keyword(check: &mut BodyCheck<'_>, variables: &Variables, id: BoundId, parameter: Name) {
    let node = &check.body[id];
    if node.broken || !check.names.cx.at_least(LanguageVersion::CSharp12) {
        return;
    }
    let is_refused = |need| Writability { check, variables, need }.refusal(id).is_some();
    if matches!(check.body.shape(id), Bound::Convert { .. }) || is_refused(Need::ReadOnlyRef) {
        check.report(node.span, VariableMissing { parameter });
    } else if is_refused(Need::Ref) {
        check.report(node.span, InMissing { parameter });
    } else {
        check.report(node.span, KeywordMissing { parameter });
    }
}

/// Warns where a `readonly` member of a struct uses one that may change the struct.
fn hidden_copies(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    if !is_read_only_member(check) {
        return;
    }
    for &id in check.nodes {
        let (member, receiver) = match body.shape(id) {
            Bound::Call { call, receiver: Some(receiver), .. } => (call.target.id, receiver),
            Bound::Member { member, receiver: Some(receiver), .. } => (member.id, receiver),
            _ => continue,
        };
        let definition = model.member(member);
        let is_assigned =
            |outer| matches!(body.shape(outer), Bound::Assign { target, .. } if target == id);
        if matches!(body.shape(receiver), Bound::This)
            && check.names.cx.within == Some(definition.owner)
            && matches!(
                definition.kind,
                MemberKind::Method | MemberKind::Property | MemberKind::Indexer
            )
            && !definition.is_synthesized()
            && !model.has_storage(member)
            && !setters::is_read_only(model, member, AccessorKind::Get)
            && !check.ancestors(id).next().is_some_and(is_assigned)
        {
            check.report(body[id].span, HiddenCopy { member });
        }
    }
}
