//! Operators that do not apply to their operands.

use sharpsight_syntax::Span;

use super::Rule;
use crate::bind::{Mistake, Objection, Operand, ValueMistake};
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::check::rules::syntax::bare;
use crate::check::subjects::{Speller, Subject, Subjects};
use crate::{
    Bound, BoundId, Call, Known, MemberId, Name, Premise, Role, Ty, Unresolved, operator_token,
};

pub(super) const RULES: &[Rule] = &[Rule::Failure(failed_operator), Rule::Body(bound_operators)];

problems! {
    /// `true + 1`
    NoBinaryOperator { operator: Name, left: Operand, right: Operand } => {
        code: Error(19),
        premise: Premise::Types,
        message: "operator {operator} does not apply to {left} and {right}",
    }

    /// `-"text"`
    NoUnaryOperator { operator: Name, operand: Operand } => {
        code: Error(23),
        premise: Premise::Types,
        message: "operator {operator} does not apply to {operand}",
    }

    /// `someLong + someULong`
    AmbiguousBinaryOperator { operator: Name, left: Operand, right: Operand } => {
        code: Error(34),
        premise: Premise::Types,
        message: "several operators {operator} apply to {left} and {right}; cast an operand",
    }

    /// `-size`, where a `Size` converts to both `float` and `decimal`.
    AmbiguousUnaryOperator { operator: Name, operand: Operand } => {
        code: Error(35),
        premise: Premise::Types,
        message: "several operators {operator} apply to {operand}; cast it",
    }

    /// `a && b`, for `int operator &(Flag a, Flag b)`.
    MixedLogicalOperator { operator: MemberId } => {
        code: Error(217),
        premise: Premise::Types,
        message: "to short-circuit, {operator} must take and return one type",
    }

    /// `a && b`, where the type has `operator &` alone.
    NoTruthOperators { operator: MemberId, owner: Ty } => {
        code: Error(218),
        premise: Premise::Types,
        message: "to short-circuit, {owner} needs `operator true` and `operator false`",
    }

    /// `default + 1`
    UntypedOperand { operator: Name, operand: Operand } => {
        code: Error(8310),
        premise: Premise::Types,
        message: "operator {operator} gives {operand} no type",
    }

    /// `default == default`
    TwoDefaults { operator: Name } => {
        code: Error(8315),
        premise: Premise::Types,
        message: "operator {operator} needs an operand with a type",
    }

    /// `(1, 2) == (1, 2, 3)`
    UnequalTuples { left: Operand, right: Operand } => {
        code: Error(8384),
        premise: Premise::Types,
        message: "tuples of different lengths cannot be compared",
    }

    /// `item == default`, where `item` is a `T` that may be a struct.
    ComparedWithDefault { operator: Name, ty: Ty } => {
        code: Error(8761),
        premise: Premise::Types,
        message: "{ty} has no operator {operator}; use EqualityComparer<{ty}>.Default",
    }

    /// `var item = create?.Invoke();`, where that gives a `T` that may be a struct.
    NotNullable { ty: Ty } => {
        code: Error(8978),
        premise: Premise::Types,
        message: "`?.` cannot give a value, since {ty} has no nullable form",
    }
}

impl Subject for Operand {
    fn spell(&self, speller: &Speller<'_>) -> String {
        let description = match self {
            Operand::Typed(ty) => return ty.spell(speller),
            Operand::Null => "null",
            Operand::Default => "`default`",
            Operand::New => "`new()`",
            Operand::Method => "a method that is not called",
            Operand::Other => "a value without a type",
        };
        description.to_owned()
    }

    fn add_to(&self, subjects: &mut Subjects) {
        subjects.types.extend(self.ty());
    }
}

fn failed_operator(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let Mistake::Value(mistake) = failure.mistake else { return };
    let ValueMistake::Operator { objection, operands } = &**mistake else { return };
    let operator = written_operator(check, failure.unresolved);
    let span = bare(check, check.body[failure.node].span);
    let is_open = |ty| check.model.is_type_parameter(ty);
    match (objection, &operands[..]) {
        (Objection::Untyped, &[operand @ (Operand::Default | Operand::New), _])
        | (Objection::Untyped, &[.., operand]) => {
            check.report(span, UntypedOperand { operator, operand });
        }
        (Objection::Ambiguous, &[operand]) => {
            check.report(span, AmbiguousUnaryOperator { operator, operand });
        }
        (_, &[operand]) => check.report(span, NoUnaryOperator { operator, operand }),
        (_, [Operand::Default, Operand::Default]) => check.report(span, TwoDefaults { operator }),
        (_, &[Operand::Typed(ty), Operand::Default] | &[Operand::Default, Operand::Typed(ty)])
            if is_open(ty) =>
        {
            check.report(span, ComparedWithDefault { operator, ty });
        }
        (Objection::TupleLengths, &[left, right]) => {
            check.report(span, UnequalTuples { left, right });
        }
        (Objection::Ambiguous, &[left, right]) => {
            check.report(span, AmbiguousBinaryOperator { operator, left, right });
        }
        (_, &[left, right]) => check.report(span, NoBinaryOperator { operator, left, right }),
        _ => {}
    }
}

/// The binder looks for `&&` under the name of `&`.
fn written_operator(check: &BodyCheck<'_>, failure: &Unresolved) -> Name {
    let token = logical_token(check, failure.site).or_else(|| operator_token(&failure.name));
    token.map_or(failure.name, Name::from)
}

fn logical_token(check: &BodyCheck<'_>, site: Span) -> Option<&'static str> {
    ["&&", "||"].into_iter().find(|token| check.text[site.range()].starts_with(token))
}

fn bound_operators(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        match body.shape(id) {
            Bound::ConditionalAccess { receiver, rest } if !body[id].broken => {
                conditional_access(check, id, receiver, rest);
            }
            Bound::Call { call, .. }
                if call.role == Role::Operator && logical_token(check, call.site).is_some() =>
            {
                short_circuit(check, id, call);
            }
            _ => {}
        }
    }
}

fn conditional_access(check: &mut BodyCheck<'_>, id: BoundId, receiver: BoundId, rest: BoundId) {
    let (model, body) = (check.model, check.body);
    let (Some(tested), Some(ty)) = (body[receiver].ty, body[rest].ty) else { return };
    let end = body[receiver].span.end;
    let mark = end + check.text[end as usize..].find('?').unwrap_or(0) as u32;
    if model.is_value_type(tested) && !model.is(tested, Known::Nullable) {
        let problem = NoUnaryOperator { operator: "?".into(), operand: Operand::Typed(tested) };
        return check.report(Span::new(mark, mark + 1), problem);
    }
    let may_be_either = model.is_type_parameter(ty)
        && !model.is_reference_type(ty)
        && !model.is_value_type(ty)
        && check.is_whole(ty);
    let is_innermost = !matches!(body.shape(rest), Bound::ConditionalAccess { .. });
    if (may_be_either || model.is_ref_struct(ty)) && is_innermost && is_value_used(check, id) {
        check.report(Span::new(mark + 1, body[id].span.end), NotNullable { ty });
    }
}

fn is_value_used(check: &BodyCheck<'_>, access: BoundId) -> bool {
    let mut around = check.ancestors(access).map(|outer| check.body.shape(outer));
    let user = around.find(|outer| !matches!(outer, Bound::ConditionalAccess { .. }));
    match user {
        Some(Bound::ExpressionStatement { .. } | Bound::Block { .. } | Bound::Lambda { .. }) => {
            false
        }
        // The body of a lambda has a `Return` even where its delegate is unknown.
        _ => !around.take(2).any(|outer| matches!(outer, Bound::Lambda { .. })),
    }
}

/// Checks the user-defined `&` or `|` that stands for `&&` or `||`.
fn short_circuit(check: &mut BodyCheck<'_>, id: BoundId, call: &Call) {
    let (model, operator) = (check.model, call.target.id);
    let signature = model.signature_of(&call.target);
    let (span, owner) = (bare(check, check.body[id].span), call.target.container);
    if model.has_unknown_signature(operator) || model.is_in_extension_block(operator) {
        return;
    }
    let declares = |name: &str| {
        let mut types = model.self_and_supertypes(owner);
        types.any(|ty| !check.names.cx.declared_in(ty, name.into()).is_empty())
    };
    if !signature.parameters.iter().all(|it| model.same_type(it.ty, signature.ty)) {
        check.report(span, MixedLogicalOperator { operator });
    } else if check.is_whole(owner) && !declares("op_True") && check.body[id].mentions.is_empty() {
        check.report(span, NoTruthOperators { operator, owner });
    }
}
