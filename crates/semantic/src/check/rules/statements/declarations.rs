//! Locals that lack a type or a value (the standard's "Declaration statements"), and constants
//! whose value is none.

use sharpsight_syntax::{Kind, LanguageVersion, Modifiers, Node, Shape, Span};

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::{syntax_covering, syntax_of};
use crate::declared::unwrap_ref;
use crate::{
    BodyKind, Bound, BoundId, Constant, Known, MemberFlags, Name, Premise, Role, Symbol, Ty,
};

pub(super) const RULES: &[Rule] = &[Rule::Body(local_declarations), Rule::Body(constant_member)];

problems! {
    /// `const int limit = limit;`
    CircularConstant { name: Name } => {
        code: Error(110),
        premise: Premise::Types,
        message: "the value of the constant {name} depends on itself",
    }

    /// `const int limit = Count();`
    NotConstant { name: Name } => {
        code: Error(133),
        premise: Premise::Types,
        message: "the value of {name} is no constant; remove `const`",
    }

    /// `const object limit = 1;`
    ReferenceConstant { name: Name, ty: Ty } => {
        code: Error(134),
        premise: Premise::Types,
        message: "a constant of type {ty}, as {name} is, can only be null",
    }

    /// `const int limit;`
    ConstantWithoutValue { name: Name } => {
        code: Error(145),
        premise: Premise::Types,
        message: "the constant {name} needs a value",
    }

    /// `using Stream file;`
    ResourceWithoutValue { name: Name } => {
        code: Error(210),
        premise: Premise::Types,
        message: "{name} needs a value, since `using` or `fixed` declares it",
    }

    /// `const Guid id = default;`
    NoConstantType { ty: Ty } => {
        code: Error(283),
        premise: Premise::Types,
        message: "a constant cannot be of type {ty}",
    }

    /// `Math math;`
    StaticVariable { ty: Ty } => {
        code: Error(723),
        premise: Premise::Types,
        message: "a variable cannot be of the static class {ty}",
    }

    /// `var cart = null;` or `var done = Save();`
    NothingToInfer { name: Name } => {
        code: Error(815),
        premise: Premise::Types,
        message: "the value of {name} has no type that `var` could take",
    }

    /// `var total;`
    VarWithoutValue { name: Name } => {
        code: Error(818),
        premise: Premise::Types,
        message: "{name} is declared with `var`, so it needs a value",
    }

    /// `var a = 1, b = 2;`
    SeveralVars {} => {
        code: Error(819),
        premise: Premise::Types,
        message: "`var` declares only one variable at a time",
    }

    /// `var all = { 1, 2 };`
    VarWithBraces { name: Name } => {
        code: Error(820),
        premise: Premise::Types,
        message: "{name} is declared with `var`, so its braces need `new[]` before them",
    }

    /// `var total = total + 1;`
    UsedInOwnValue { name: Name } => {
        code: Error(841),
        premise: Premise::Types,
        message: "the local {name} is used in the value that gives it its type",
    }

    /// `const var limit = 1;`
    ConstantVar {} => {
        code: Error(822),
        premise: Premise::Types,
        message: "a constant needs its type written, in place of `var`",
    }
}

fn local_declarations(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        if let Bound::LocalDeclaration { declarators } = body.shape(id)
            && !is_ordinary(check, id, declarators)
        {
            declaration(check, id, declarators);
        }
    }
}

/// Whether it is one variable with a sound value, which needs no look at the syntax.
fn is_ordinary(check: &BodyCheck<'_>, id: BoundId, declarators: &[BoundId]) -> bool {
    let (model, body) = (check.model, check.body);
    let &[only] = declarators else { return false };
    let Some(value) = body.children(only).next() else { return false };
    !body[id].broken
        && !check.text[body[id].span.range()].starts_with("const")
        && !has_no_type(check, value)
        && body[only].ty.is_some_and(|ty| !model.is_unknown(ty) && !check.model.is_static_class(ty))
}

/// Whether a written type is the keyword `var`.
pub(super) fn is_var(check: &BodyCheck<'_>, ty: Node<'_>) -> bool {
    unwrap_ref(ty).1.text() == "var" && check.names.quiet().lookup("var".into(), 0).is_err()
}

fn declaration(check: &mut BodyCheck<'_>, id: BoundId, variables: &[BoundId]) {
    let written = syntax_of(check, id);
    let Shape::LocalDeclaration { modifiers, ty, declarators } = written.shape() else { return };
    let (is_var, is_const) = (is_var(check, ty), modifiers.contains(Modifiers::CONST));
    let is_resource = modifiers.contains(Modifiers::USING)
        || written.parent().is_some_and(|parent| match parent.shape() {
            Shape::Using { resource, .. } | Shape::Fixed { declaration: resource, .. } => {
                resource == written
            }
            _ => false,
        });
    let after_modifiers = Span::new(ty.span().start, written.span().end);
    if is_var && is_const {
        return check.report(after_modifiers, ConstantVar {});
    }
    if is_var && variables.len() > 1 {
        check.report(after_modifiers, SeveralVars {});
    }
    let declared = variables.first().and_then(|&first| check.body[first].ty).filter(|_| !is_var);
    if let Some(declared) = declared {
        if check.model.is_static_class(declared) {
            check.report(ty.span(), StaticVariable { ty: declared });
        }
        if is_const && !can_be_constant(check, declared) {
            return check.report(ty.span(), NoConstantType { ty: declared });
        }
    }
    for (declarator, &variable) in declarators.iter().zip(variables) {
        let Bound::Declare { symbol: Symbol::Local { name, .. }, value } =
            check.body.shape(variable)
        else {
            continue;
        };
        let span = declarator.span();
        match value {
            None if is_var => check.report(span, VarWithoutValue { name }),
            None if is_const => check.report(span, ConstantWithoutValue { name }),
            None if is_resource => check.report(span, ResourceWithoutValue { name }),
            Some(value) if is_var => inferred(check, declarator, variable, value),
            Some(value) if is_const => constant_local(check, variable, value),
            _ => {}
        }
    }
}

fn can_be_constant(check: &BodyCheck<'_>, ty: Ty) -> bool {
    let model = check.model;
    let is_primitive = model.known(ty).is_some_and(|it| it.is_numeric() || it == Known::Bool);
    is_primitive || model.is_enum(ty) || !(model.is_value_type(ty) || model.is_type_parameter(ty))
}

/// The name of a variable, and its first use in its own value.
fn own_use(check: &BodyCheck<'_>, variable: BoundId) -> Option<(Name, Option<Span>)> {
    let body = check.body;
    let Bound::Declare { symbol: own @ Symbol::Local { name, .. }, .. } = body.shape(variable)
    else {
        return None;
    };
    let site = body.subtree(variable).find_map(|id| match body.shape(id) {
        Bound::Variable { symbol, site } if symbol == own => Some(site),
        _ => None,
    });
    Some((name, site))
}

fn inferred(check: &mut BodyCheck<'_>, declarator: Node<'_>, variable: BoundId, value: BoundId) {
    let Some((name, own_use)) = own_use(check, variable) else { return };
    let written = syntax_of(check, value).kind();
    let has_function_types = check.names.cx.at_least(LanguageVersion::CSharp10);
    if let Some(site) = own_use {
        check.report(site, UsedInOwnValue { name });
    } else if written == Kind::Initializer {
        check.report(declarator.span(), VarWithBraces { name });
    } else if has_no_type(check, value) || (written == Kind::Lambda && !has_function_types) {
        check.report(declarator.span(), NothingToInfer { name });
    } else if let Some(ty) = check.body[value].ty.filter(|&ty| check.model.is_static_class(ty)) {
        check.report(declarator.span(), StaticVariable { ty });
    }
}

/// Whether it is `null`, a call that returns nothing, or a tuple with a `null` in it.
pub(super) fn has_no_type(check: &BodyCheck<'_>, value: BoundId) -> bool {
    let body = check.body;
    let is_null = |id: BoundId| body[id].ty.is_none() && body[id].constant == Some(Constant::Null);
    match (body.shape(value), body[value].ty) {
        (_, None) => is_null(value),
        (
            Bound::Tuple { elements: parts } | Bound::Unresolved { operands: parts, .. },
            Some(ty),
        ) if check.model.unknown_within(ty).is_some() => {
            syntax_of(check, value).kind() == Kind::Tuple
                && parts.iter().any(|&part| check.text[body[part].span.range()] == *"null")
        }
        (_, Some(ty)) => {
            !body[value].broken
                && check.model.is(ty, Known::Void)
                && !check.may_have_value_after_all(value)
        }
    }
}

fn constant_local(check: &mut BodyCheck<'_>, variable: BoundId, value: BoundId) {
    match (own_use(check, variable), check.body[variable].ty) {
        // `const string Total = nameof(Total);` has a value.
        (Some((name, Some(site))), _) if check.body[value].constant.is_none() => {
            check.report(site, CircularConstant { name });
        }
        (Some((name, _)), Some(ty)) => constant_value(check, name, ty, value),
        _ => {}
    }
}

/// Checks the value of a constant field, or of an enum's member.
fn constant_member(check: &mut BodyCheck<'_>) {
    let model = check.model;
    if let (BodyKind::Initializer, Some(Symbol::Member(id))) = (check.site.kind, check.site.owner)
        && model.member(id).flags.contains(MemberFlags::CONST)
        && let Bound::Root { parts: &[value] } = check.body.shape(check.body.root)
    {
        constant_value(check, model.member(id).name, model.signature(id).ty, value);
    }
}

fn constant_value(check: &mut BodyCheck<'_>, name: Name, ty: Ty, value: BoundId) {
    let (body, span) = (check.body, check.body[value].span);
    if body[value].constant.is_some() || body[value].broken || check.model.is_unknown(ty) {
        return;
    }
    let is_converted_constant = matches!(body.shape(value), Bound::Convert { operand, .. }
        if body[operand].constant.as_ref().is_some_and(|it| *it != Constant::Null));
    if is_converted_constant && check.model.is_reference_type(ty) {
        check.report(span, ReferenceConstant { name, ty });
    } else if !can_be_constant(check, ty) || is_surely_variable(check, value) {
        check.report(span, NotConstant { name });
    }
}

/// Whether an expression is no constant, and not just one whose value is unknown.
pub(in crate::check) fn is_surely_variable(check: &BodyCheck<'_>, value: BoundId) -> bool {
    let (model, body) = (check.model, check.body);
    let mut pending = vec![value];
    while let Some(id) = pending.pop().filter(|_| !body[value].broken) {
        let is_variable = match body.shape(id) {
            _ if body[id].constant.is_some() => continue,
            Bound::Variable { symbol: Symbol::Local { at, .. }, .. } => {
                !is_constant_local(check, at)
            }
            Bound::Member { member, .. } => {
                !model.member(member.id).flags.contains(MemberFlags::CONST)
            }
            Bound::Call { call, arguments, .. } => {
                call.role != Role::New
                    || !arguments.is_empty()
                    || body[id].ty.is_some_and(|ty| model.is_reference_type(ty))
            }
            Bound::Interpolation { value, .. } => {
                body[value].constant.as_ref().is_some_and(|it| it.integer().is_some())
            }
            Bound::Variable { .. }
            | Bound::This
            | Bound::TypeOf { .. }
            | Bound::Lambda { .. }
            | Bound::Is { .. }
            | Bound::SwitchExpression { .. }
            | Bound::ArrayCreation { .. }
            | Bound::Collection { .. }
            | Bound::Tuple { .. } => true,
            _ => false,
        };
        if is_variable {
            return true;
        }
        pending.extend(body.children(id));
    }
    false
}

/// Whether the local whose name is at an offset is declared with `const`.
pub(in crate::check) fn is_constant_local(check: &BodyCheck<'_>, at: u32) -> bool {
    match syntax_covering(check, Span::new(at, at + 1)).parent().map(Node::shape) {
        Some(Shape::LocalDeclaration { modifiers, .. }) => modifiers.contains(Modifiers::CONST),
        _ => false,
    }
}
