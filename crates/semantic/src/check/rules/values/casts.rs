//! `as`, `typeof` and casts whose types rule them out.

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::bare;
use crate::{Bound, BoundId, ConversionKind, Known, Premise, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(type_operators)];

problems! {
    /// `text as Cart`
    UnrelatedAs { to: Ty, from: Ty } => {
        code: Error(39),
        premise: Premise::Types,
        message: "no {from} can be {to}",
    }

    /// `item as int`
    ValueTypeAs { to: Ty } => {
        code: Error(77),
        premise: Premise::Types,
        message: "`as` needs a type that can be null, and {to} cannot; use `is` or a cast",
    }

    /// `item as T`
    TypeParameterAs { to: Ty } => {
        code: Error(413),
        premise: Premise::Types,
        message: "`as` needs a type that can be null; constrain {to} to `class`, or use `is`",
    }

    /// `count as long?`, or `count + null`.
    AlwaysNull { ty: Ty } => {
        code: Warning(458),
        premise: Premise::Types,
        message: "this {ty} is always null",
    }

    /// `typeof(dynamic)`
    TypeOfDynamic {} => {
        code: Error(1962),
        premise: Premise::Types,
        message: "`typeof` does not take `dynamic`; write `object`",
    }

    /// `object count = Count;`, for `int Count()`.
    MethodAsObject { name: crate::Name } => {
        code: Warning(8974),
        premise: Premise::Types,
        message: "{name} becomes a delegate here, and is not called; add `()` or a cast",
    }
}

fn type_operators(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    for &id in check.nodes {
        match body.shape(id) {
            Bound::As { value, .. } if !body[id].broken => as_operator(check, id, value),
            Bound::TypeOf { ty } if body[ty].ty.is_some_and(|ty| model.is_dynamic(ty)) => {
                check.report(body[id].span, TypeOfDynamic {});
            }
            Bound::Convert { kind: ConversionKind::FunctionType, operand, .. } => {
                method_as_object(check, id, operand);
            }
            _ => {}
        }
    }
}

fn as_operator(check: &mut BodyCheck<'_>, id: BoundId, value: BoundId) {
    let (model, body) = (check.model, check.body);
    let Some(to) = body[id].ty.filter(|&to| check.is_whole(to) && !model.is_pointer(to)) else {
        return;
    };
    let span = bare(check, body[id].span);
    if let Bound::Lambda { .. } | Bound::MethodReference { .. } = body.shape(value) {
        return;
    }
    if !model.is_reference_type(to) && !model.is(to, Known::Nullable) {
        if model.is_type_parameter(to) {
            return check.report(span, TypeParameterAs { to });
        }
        return check.report(span, ValueTypeAs { to });
    }
    let is_closed = |ty| !model.has_type_parameters(ty) && !model.is_dynamic(ty);
    let Some(from) = body[value].ty.filter(|&from| check.is_whole(from)) else { return };
    if !is_closed(from) || !is_closed(to) || model.is_pointer(from) {
        return;
    }
    let (held, wanted) = (model.strip_nullable(from), model.strip_nullable(to));
    if !check.names.cx.has_built_in_cast(from, to) {
        check.report(span, UnrelatedAs { to, from });
    } else if model.is_value_type(held) && wanted != to && !model.same_type(held, wanted) {
        check.report(span, AlwaysNull { ty: to });
    }
}

fn method_as_object(check: &mut BodyCheck<'_>, id: BoundId, operand: BoundId) {
    let (model, body) = (check.model, check.body);
    let Bound::MethodReference { method, .. } = body.shape(operand) else { return };
    let is_excused = |outer| {
        matches!(
            body.shape(outer),
            Bound::Convert { is_cast: true, .. } | Bound::Interpolation { .. }
        )
    };
    if body[id].ty.is_some_and(|ty| model.is(ty, Known::Object))
        && !check.ancestors(id).next().is_some_and(is_excused)
    {
        let name = model.member(method.id).name;
        check.report(bare(check, body[id].span), MethodAsObject { name });
    }
}
