//! Expressions and types that mean something, but not where they are written.

use sharpsight_syntax::{Kind, Node, Shape, Span};

use super::Rule;
use super::names::NoSuchName;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::{syntax_at, syntax_spanning};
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

    /// `_ = null;`
    UntypedDiscard {} => {
        code: Error(8183),
        premise: Premise::Written,
        message: "`null` has no type, so the discard has none",
    }

    /// `$"{total:N2 }"`
    FormatEndsInSpace {} => {
        code: Error(8088),
        premise: Premise::Written,
        message: "a format cannot end in white space",
    }

    /// `$"{total:}"`
    EmptyFormat {} => {
        code: Error(8089),
        premise: Premise::Written,
        message: "the format after `:` is empty",
    }

    /// `(text.AsSpan(), 1)` or `$"{counts.AsSpan()}"`
    RefStructAsPart { ty: Ty } => {
        code: Error(9244),
        premise: Premise::Types,
        message: "{ty} is a ref struct, so neither a tuple nor an interpolation can hold it",
    }

    /// `extension(string text) { static int Size() => text.Length; }`
    ReceiverInStaticMember { name: Name } => {
        code: Error(9293),
        premise: Premise::Written,
        message: "a static extension has no receiver {name}",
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
            Bound::Assign { target, value }
                if matches!(body.shape(target), Bound::Discard)
                    && check.text[body[value].span.range()] == *"null" =>
            {
                check.report(body[target].span, UntypedDiscard {});
            }
            Bound::Interpolation { value, .. } => interpolation(check, id, value),
            Bound::Tuple { elements } if !is_taken_apart(check, id) => {
                for &element in elements {
                    ref_struct_as_part(check, element);
                }
            }
            Bound::Variable { symbol: Symbol::Parameter { name, owner: None }, site }
                if is_in_static_extension(check, name) =>
            {
                check.report(site, ReceiverInStaticMember { name });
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

fn interpolation(check: &mut BodyCheck<'_>, hole: BoundId, value: BoundId) {
    let (model, body) = (check.model, check.body);
    let syntax = syntax_spanning(check, body[hole].span).map(Node::shape);
    if let Some(Shape::Interpolation { format: Some(format), .. }) = syntax {
        let text = format.text().trim_start_matches(':');
        if text.is_empty() {
            check.report(format.span(), EmptyFormat {});
        } else if text.ends_with(char::is_whitespace) {
            check.report(format.span(), FormatEndsInSpace {});
        }
    }
    // The default handler takes characters. Another may take any span.
    let whole = check.ancestors(hole).nth(1).map(|it| body.shape(it));
    let has_own_handler = matches!(whole, Some(Bound::Convert { .. } | Bound::Binary { .. }));
    let element = body[value].ty.and_then(|ty| model.span_element(ty));
    if !has_own_handler
        && element.is_some_and(|it| !model.is(it, Known::Char) && check.is_whole(it))
    {
        ref_struct_as_part(check, value);
    }
}

fn ref_struct_as_part(check: &mut BodyCheck<'_>, part: BoundId) {
    let node = &check.body[part];
    if let Some(ty) = node.ty.filter(|&ty| check.model.is_ref_struct(ty)) {
        check.report(node.span, RefStructAsPart { ty });
    }
}

/// Whether a tuple is only written to be assigned or tested element by element, and is never made.
fn is_taken_apart(check: &BodyCheck<'_>, tuple: BoundId) -> bool {
    let parent = check.ancestors(tuple).next().map(|it| check.body.shape(it));
    !matches!(parent, Some(Bound::Declare { .. } | Bound::Return { .. }))
}

/// Whether the body is that of a static member in an extension block whose receiver has a name.
fn is_in_static_extension(check: &BodyCheck<'_>, name: Name) -> bool {
    let (model, Some(Symbol::Member(id))) = (check.model, check.site.owner) else { return false };
    let member = model.member(id);
    model.is_in_extension_block(id)
        && member.is_static()
        && model.receiver(member.owner).name == name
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
