//! Code whose syntax is old, and whose meaning is newer than the project's language version.

use sharpsight_syntax::LanguageVersion::{self, *};
use sharpsight_syntax::{BinaryOp, Kind, Modifiers, Shape, Span};

use super::Rule;
use super::versions::{Feature, require, version};
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::{bare, syntax_at, syntax_spanning};
use crate::declared::Header;
use crate::{Bound, BoundId, MemberFlags, Premise, Role, Symbol, TyKind};

pub(super) const RULES: &[Rule] = &[Rule::Body(newer_meanings)];

problems! {
    /// `int? count = ready ? 1 : null;`
    TargetTypedConditional {} => {
        code: Error(8957),
        premise: Premise::Settings,
        message: "the branches have no common type, which they need before C# 9; cast one",
    }
}

fn newer_meanings(check: &mut BodyCheck<'_>) {
    let (model, body, version) = (check.model, check.body, version(check));
    if version >= CSharp13 {
        return;
    }
    for &id in check.nodes {
        let span = body[id].span;
        let is_ref_struct = || body[id].ty.is_some_and(|ty| model.is_ref_struct(ty));
        match body.shape(id) {
            Bound::Declare { symbol: Symbol::Local { .. }, value }
                if is_ref_struct()
                    || value.is_some_and(|it| matches!(body.shape(it), Bound::Ref { .. })) =>
            {
                stack_local(check, id, is_ref_struct());
            }
            Bound::Enumeration { get_enumerator, .. }
                if body[get_enumerator].ty.is_some_and(|ty| model.is_ref_struct(ty)) =>
            {
                let statement = check.ancestors(id).next();
                if let Some(each) =
                    statement.filter(|&it| matches!(body.shape(it), Bound::ForEach { .. }))
                    && is_in_async(check, span)
                {
                    note(
                        check,
                        body[each].span,
                        CSharp13,
                        "`foreach` over a ref struct in async code",
                    );
                }
            }
            _ if version >= CSharp10 => {}
            Bound::Conditional { then, otherwise, .. } if version < CSharp9 && !body[id].broken => {
                let is_known = body[id].ty.is_some_and(|ty| !model.is_unknown(ty));
                if is_known && is_converted(check, then) && is_converted(check, otherwise) {
                    check.report(bare(check, span), TargetTypedConditional {});
                }
            }
            Bound::TypePattern { .. } if version < CSharp9 && !body[id].broken => {
                let parent = check.ancestors(id).next().map(|parent| body.shape(parent));
                if !matches!(parent, Some(Bound::Is { .. })) {
                    note(check, span, CSharp9, "a type as a pattern, without `_`,");
                }
            }
            Bound::With { .. } if version == CSharp9 => {
                let is_newer =
                    |ty| model.is_value_type(ty) || matches!(model.kind(ty), TyKind::Anonymous(_));
                if body[id].ty.is_some_and(is_newer) {
                    note(check, span, CSharp10, "`with` on what is no record class");
                }
            }
            Bound::InterpolatedString { .. }
                if body[id].constant.is_some() && is_constant_needed(check, id) =>
            {
                note(check, span, CSharp10, "an interpolated string as a constant");
            }
            Bound::TupleEquality { .. } => note(check, span, CSharp7_3, "a comparison of tuples"),
            Bound::Binary { left, op: BinaryOp::Coalesce, .. } if version < CSharp8 => {
                let is_open = |ty| {
                    model.is_type_parameter(ty)
                        && !model.is_reference_type(ty)
                        && check.is_whole(ty)
                };
                if body[left].ty.is_some_and(is_open) {
                    note(check, span, CSharp8, "`??` on a type parameter that may be a struct");
                }
            }
            _ => {}
        }
    }
}

fn note(check: &mut BodyCheck<'_>, span: Span, since: LanguageVersion, what: &'static str) {
    require(check, span, Feature { since, what });
}

/// Whether a branch has taken its type from elsewhere.
fn is_converted(check: &BodyCheck<'_>, branch: BoundId) -> bool {
    let body = check.body;
    match body.shape(branch) {
        Bound::Convert { is_cast, kind, .. } => !is_cast && kind != crate::ConversionKind::Unknown,
        Bound::Call { call, arguments: &[value], .. } => {
            call.role == Role::Convert
                && syntax_spanning(check, body[branch].span)
                    .is_some_and(|it| it.kind() != Kind::Cast)
                && body[value].span == body[branch].span
        }
        Bound::Default { ty } => ty.is_none(),
        Bound::Lambda { .. } | Bound::MethodReference { .. } | Bound::Throw { .. } => true,
        _ => false,
    }
}

/// Whether a node is the value of a constant, or an argument of an attribute.
fn is_constant_needed(check: &BodyCheck<'_>, id: BoundId) -> bool {
    let is_constant = match check.site.owner {
        Some(Symbol::Member(member)) => {
            check.model.member(member).flags.contains(MemberFlags::CONST)
        }
        _ => false,
    };
    is_constant
        || syntax_at(check, check.body[id].span.start).ancestors().any(|outer| {
            match outer.shape() {
                Shape::LocalDeclaration { modifiers, .. } => modifiers.contains(Modifiers::CONST),
                shape => matches!(shape, Shape::Attribute { .. }),
            }
        })
}

/// Checks a `ref` local, or one that holds a ref struct.
fn stack_local(check: &mut BodyCheck<'_>, id: BoundId, is_ref_struct: bool) {
    let span = check.body[id].span;
    if !is_in_async(check, span) {
        return;
    }
    let declared = syntax_at(check, span.start).ancestors().find_map(|outer| match outer.shape() {
        Shape::LocalDeclaration { ty, .. } => Some(ty.span()),
        _ => None,
    });
    let at = declared.filter(|_| is_ref_struct).unwrap_or(span);
    note(check, at, CSharp13, "a `ref` or ref struct local in async code");
}

/// Whether the innermost function around some text is `async`.
fn is_in_async(check: &BodyCheck<'_>, span: Span) -> bool {
    let own = syntax_at(check, span.start).ancestors().find_map(|outer| match outer.shape() {
        Shape::Lambda { modifiers, .. } | Shape::LocalFunction { modifiers, .. } => Some(modifiers),
        _ => None,
    });
    own.map_or(is_member_async(check), |modifiers| modifiers.contains(Modifiers::ASYNC))
}

fn is_member_async(check: &BodyCheck<'_>) -> bool {
    Header::of(check.tree.node(check.site.place.node)).modifiers.contains(Modifiers::ASYNC)
}
