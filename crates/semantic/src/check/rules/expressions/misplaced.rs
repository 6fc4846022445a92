//! Expressions and types that mean something, but not where they are written.

use sharpsight_syntax::{Kind, Span};

use super::Rule;
use super::names::NoSuchName;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::values::written::syntax_at;
use crate::{Bound, BoundId, Cause, Known, Name, Premise, Role, Symbol, Ty, TypeFlags};

pub(super) const RULES: &[Rule] = &[Rule::Body(misplaced)];

problems! {
    /// `(Console)value`
    CastToStaticClass { ty: Ty } => {
        code: Error(716),
        premise: Premise::Types,
        message: "{ty} is static, so no value can be cast to it",
    }

    /// `finally { Span<int> spare = stackalloc int[1]; }`
    StackAllocInHandler {} => {
        code: Error(255),
        premise: Premise::Written,
        message: "`stackalloc` cannot be used in a `catch` or a `finally`",
    }

    /// `_ = Run();`, where `Run` returns nothing.
    VoidDiscarded {} => {
        code: Error(8209),
        premise: Premise::Types,
        message: "there is no value to discard; remove `_ =`",
    }

    /// `Read(out var count, count)`
    OutVariableInOwnCall { name: Name } => {
        code: Error(8196),
        premise: Premise::Written,
        message: "{name} gets its type from this call, and cannot be used in it",
    }

    /// `List<> items;`
    UnboundType {} => {
        code: Error(7003),
        premise: Premise::Types,
        message: "type arguments can only be left out in typeof and nameof",
    }

    /// `value as Console`
    TestForStaticClass { ty: Ty } => {
        code: Warning(7023),
        premise: Premise::Types,
        message: "{ty} is static, so no value is one",
    }
}

fn misplaced(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        let span = body[id].span;
        for mention in &body[id].mentions {
            if let (Role::Name, Ok(Symbol::Type(_))) = (mention.role, &mention.target) {
                unbound_type(check, mention.site);
            }
        }
        match body.shape(id) {
            Bound::Convert { is_cast: true, .. } => {
                if let Some(ty) = static_class(check, id) {
                    check.report(span, CastToStaticClass { ty });
                }
            }
            Bound::As { ty, .. } => {
                if let Some(ty) = static_class(check, ty) {
                    check.report(span, TestForStaticClass { ty });
                }
            }
            Bound::StackAlloc { .. } if is_in_handler(check, id) => {
                check.report(span, StackAllocInHandler {});
            }
            Bound::Assign { target, value }
                if matches!(body.shape(target), Bound::Discard)
                    && !body[value].broken
                    && !check.may_have_value_after_all(value)
                    && body[value].ty.is_some_and(|ty| check.model.is(ty, Known::Void)) =>
            {
                check.report(body[target].span, VoidDiscarded {});
            }
            Bound::Variable { symbol: Symbol::Local { name, at }, site }
                if at < site.start && is_untyped_out_variable(check, id, at) =>
            {
                check.report(site, OutVariableInOwnCall { name });
            }
            Bound::Declare { value: Some(value), .. } => read_discard(check, value),
            Bound::Convert { operand, .. } => read_discard(check, operand),
            _ => {}
        }
    }
}

/// Whether a node lies in a `catch` or a `finally` of its own function.
fn is_in_handler(check: &BodyCheck<'_>, id: BoundId) -> bool {
    let mut inner = id;
    for outer in check.ancestors(id) {
        match check.body.shape(outer) {
            Bound::Lambda { .. } | Bound::LocalFunction { .. } => return false,
            Bound::Try { block, .. } if block != inner => return true,
            _ => inner = outer,
        }
    }
    false
}

/// Whether a use of the local that is declared at `at` has no type, because it is an `out var`.
fn is_untyped_out_variable(check: &BodyCheck<'_>, id: BoundId, at: u32) -> bool {
    check.body[id].ty.and_then(|ty| check.model.unknown_cause(ty)) == Some(Cause::Circular)
        && syntax_at(check, at).ancestors().find(|it| it.kind() == Kind::Argument).is_some_and(
            |argument| {
                argument.parent().is_some_and(|call| call.span().covers(check.body[id].span))
            },
        )
}

fn static_class(check: &BodyCheck<'_>, id: BoundId) -> Option<Ty> {
    let (model, ty) = (check.model, check.body[id].ty?);
    model.type_def(model.definition(ty)?).flags.contains(TypeFlags::STATIC).then_some(ty)
}

/// Checks the name of a type, which is written at `site`.
fn unbound_type(check: &mut BodyCheck<'_>, site: Span) {
    let after = &check.text[site.end as usize..];
    if (after.starts_with("<>") || after.starts_with("<,"))
        && !syntax_at(check, site.start).ancestors().any(|it| it.kind() == Kind::TypeOf)
    {
        check.report(site, UnboundType {});
    }
}

/// A `_` that means nothing is a discard, unless it is read.
fn read_discard(check: &mut BodyCheck<'_>, value: BoundId) {
    let node = &check.body[value];
    if matches!(check.body.shape(value), Bound::Discard)
        && node.ty.is_none()
        && check.sees_all_values()
    {
        check.report(node.span, NoSuchName { name: "_".into(), lookup: Premise::NoValue });
    }
}
