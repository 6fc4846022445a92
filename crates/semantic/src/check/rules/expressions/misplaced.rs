//! Expressions and types that mean something, but not where they are written.

use sharpsight_syntax::{Kind, Span};

use super::Rule;
use super::names::NoSuchName;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::values::written::syntax_at;
use crate::{Bound, BoundId, Premise, Role, Symbol, Ty, TypeFlags};

pub(super) const RULES: &[Rule] = &[Rule::Body(misplaced)];

problems! {
    /// `(Console)value`
    CastToStaticClass { ty: Ty } => {
        code: Error(716),
        premise: Premise::Types,
        message: "{ty} is static, so no value can be cast to it",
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
            Bound::Declare { value: Some(value), .. } => read_discard(check, value),
            Bound::Convert { operand, .. } => read_discard(check, operand),
            _ => {}
        }
    }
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
