//! Operators that do not apply to their operands.

use super::Rule;
use crate::bind::Mistake;
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::{Bound, Name, Premise, TyList, operator_token};

pub(super) const RULES: &[Rule] = &[Rule::Failure(inapplicable_operator)];

problems! {
    /// `true + 1`
    NoBinaryOperator { operator: Name, operands: TyList } => {
        code: Error(19),
        premise: Premise::Types,
        message: "operator {operator} does not apply to {operands}",
    }

    /// `-"text"`
    NoUnaryOperator { operator: Name, operands: TyList } => {
        code: Error(23),
        premise: Premise::Types,
        message: "operator {operator} does not apply to {operands}",
    }
}

fn inapplicable_operator(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let Mistake::NoOperator = failure.mistake else { return };
    let body = check.body;
    let Bound::Unresolved { operands: written, .. } = body.shape(failure.node) else { return };
    let mut operands = TyList::new();
    for &operand in written {
        let operand = &body[operand];
        if operand.broken || operand.ty.is_some_and(|ty| !check.is_whole(ty)) {
            return;
        }
        operands.extend(operand.ty);
    }
    let method_name = failure.unresolved.name;
    let operator = operator_token(&method_name).map_or(method_name, Name::from);
    let span = body[failure.node].span;
    if written.len() == 1 {
        check.report(span, NoUnaryOperator { operator, operands });
    } else {
        check.report(span, NoBinaryOperator { operator, operands });
    }
}
