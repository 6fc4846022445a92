//! What an attribute may be given (the standard's "Positional and named parameters" and "Attribute
//! parameter types").

use sharpsight_syntax::{Kind, UnaryOp};

use super::applied::Applied;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::{
    Bound, BoundId, Cause, Constant, Known, MemberAccess, MemberFlags, MemberId, Model, Name,
    Premise, Ty,
};

problems! {
    /// `[Price(1)]`, for `PriceAttribute(decimal amount)`.
    ParameterType { parameter: Name, ty: Ty } => {
        code: Error(181),
        premise: Premise::Types,
        message: "the constructor's {parameter} is a {ty}, which no attribute can be given",
    }

    /// `[Obsolete(string.Empty)]`
    ArgumentNotConstant {} => {
        code: Error(182),
        premise: Premise::Types,
        message: "an attribute takes only constants, `typeof` and arrays of those",
    }

    /// `[Obsolete(Reason = "")]`. The compiler words this as a type that is not found.
    NoSuchNamedValue { name: Name, class: Ty } => {
        code: Error(246),
        premise: Premise::NoMember { receiver: *class, access: MemberAccess::Value },
        message: "{class} has no field or property {name}",
    }

    /// `[Converter(typeof(T))]`
    TypeParameterInArgument { ty: Ty } => {
        code: Error(416),
        premise: Premise::Types,
        message: "an attribute cannot name {ty}, which depends on a type parameter",
    }

    /// `[Obsolete(Message = "")]`
    UnsettableNamedValue { member: MemberId } => {
        code: Error(617),
        premise: Premise::Types,
        message: "{member} is no public instance field or property that can be read and set",
    }

    /// `[Route(Order = 1, Order = 2)]`
    RepeatedNamedValue { name: Name } => {
        code: Error(643),
        premise: Premise::Types,
        message: "{name} has a value already",
    }

    /// `[Price(Amount = 1)]`, for `decimal Amount`.
    NamedValueType { member: MemberId, ty: Ty } => {
        code: Error(655),
        premise: Premise::Types,
        message: "{member} is a {ty}, which no attribute can be given",
    }

    /// `[Route(Order = 1, "orders")]`
    ArgumentAfterNamedValue {} => {
        code: Error(1016),
        premise: Premise::Types,
        message: "the constructor's arguments must come before the named values",
    }
}

pub(super) fn check_arguments(check: &mut BodyCheck<'_>, applied: &Applied<'_>) {
    let (model, body) = (check.model, check.body);
    let Bound::Attribute { constructor, named_values } = body.shape(applied.node) else { return };
    let mut after_named = applied.args.iter().skip_while(|arg| arg.kind() != Kind::NamedValue);
    if let Some(late) = after_named.find(|arg| arg.kind() != Kind::NamedValue) {
        check.report(late.span(), ArgumentAfterNamedValue {});
    }
    let mut values = Vec::new();
    let mut is_sound = false;
    if let Bound::Call { call, arguments, .. } = body.shape(constructor) {
        is_sound = true;
        values.extend(arguments);
        for parameter in &model.signature_of(&call.target).parameters {
            if !may_be_given(model, parameter.ty) {
                is_sound = false;
                let (parameter, ty) = (parameter.name, parameter.ty);
                check.report(applied.name.span(), ParameterType { parameter, ty });
            }
        }
    }
    let mut names = Vec::new();
    for &assignment in named_values {
        let Bound::Assign { target, value } = body.shape(assignment) else { continue };
        let name = Name::from(check.text[body[target].span.range()].trim_start_matches('@'));
        if names.contains(&name) {
            check.report(body[assignment].span, RepeatedNamedValue { name });
        }
        names.push(name);
        is_sound &= takes_value(check, applied.class, target);
        values.push(value);
    }
    if is_sound && !body[applied.node].broken {
        for value in values {
            wrong_value(check, value, value);
        }
    }
}

/// Reports the name of a named value, unless it can be set.
fn takes_value(check: &mut BodyCheck<'_>, class: Ty, target: BoundId) -> bool {
    let (model, node) = (check.model, &check.body[target]);
    match (check.body.shape(target), node.ty) {
        (Bound::Member { member, .. }, Some(ty)) if !may_be_given(model, ty) => {
            check.report(node.span, NamedValueType { member: member.id, ty });
        }
        (Bound::Member { .. }, _) => return true,
        (Bound::Unresolved { failure, .. }, _)
            if failure.cause == Cause::NoMatchingOverload && check.is_whole(class) =>
        {
            match failure.candidates[..] {
                [member, ..] => check.report(node.span, UnsettableNamedValue { member }),
                [] => check.report(node.span, NoSuchNamedValue { name: failure.name, class }),
            }
        }
        _ => {}
    }
    false
}

/// Whether an attribute can hold a value of a type, or may if the type is unknown.
fn may_be_given(model: &Model, ty: Ty) -> bool {
    let element = model.vector_element(ty).unwrap_or(ty);
    match model.known(element) {
        Some(Known::Decimal | Known::NInt | Known::NUInt) => false,
        Some(Known::Bool | Known::String | Known::Object | Known::Type) => true,
        Some(known) => known.is_numeric(),
        None => model.is_enum(element) || model.is_unknown(element),
    }
}

/// Reports a value that cannot be stored in an assembly. `outer` is the value with its conversions.
fn wrong_value(check: &mut BodyCheck<'_>, id: BoundId, outer: BoundId) {
    let (model, body) = (check.model, check.body);
    let node = &body[id];
    if node.ty.is_some_and(|ty| model.unknown_within(ty).is_some()) {
        return;
    }
    let has_fit_type = node.ty.is_none_or(|ty| may_be_given(model, ty));
    match body.shape(id) {
        _ if node.constant == Some(Constant::Null) || node.constant.is_some() && has_fit_type => {}
        Bound::TypeOf { ty } => {
            let is_open = |&it: &Ty| model.has_type_parameters(it) && !is_unbound(check, ty);
            if let Some(ty) = body[ty].ty.filter(is_open) {
                check.report(node.span, TypeParameterInArgument { ty });
            }
        }
        Bound::Convert { operand, .. } if has_fit_type => wrong_value(check, operand, outer),
        Bound::Unary { op: UnaryOp::SuppressNullable, operand } => {
            wrong_value(check, operand, outer)
        }
        Bound::ArrayCreation { initializer: Some(list), .. } if has_fit_type => {
            for element in body.children(list) {
                wrong_value(check, element, element);
            }
        }
        Bound::ArrayCreation { sizes: [size], .. }
            if has_fit_type && body[*size].constant == Some(Constant::Integer(0)) => {}
        Bound::Collection { elements, .. } if has_fit_type => {
            for &element in elements {
                wrong_value(check, element, element);
            }
        }
        _ if may_be_constant(check, id) => {}
        _ => check.report(body[outer].span, ArgumentNotConstant {}),
    }
}

/// Whether a type is written as `List<>` is.
fn is_unbound(check: &BodyCheck<'_>, ty: BoundId) -> bool {
    let text = check.text[check.body[ty].span.range()].replace(char::is_whitespace, "");
    text.contains("<>") || text.contains("<,")
}

/// A constant may have no value here, if it is built on one from a missing package.
fn may_be_constant(check: &BodyCheck<'_>, id: BoundId) -> bool {
    let (model, body) = (check.model, check.body);
    body.subtree(id).any(|part| match body.shape(part) {
        Bound::Member { member, .. } => {
            model.member(member.id).flags.contains(MemberFlags::CONST)
                && body[part].constant.is_none()
        }
        _ => body[part].ty.is_some_and(|ty| model.is_unknown(ty)),
    })
}
