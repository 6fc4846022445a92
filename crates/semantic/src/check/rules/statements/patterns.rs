//! Patterns that do not suit their input (the standard's "Patterns and pattern matching").

use sharpsight_syntax::{Shape, Span};

use super::declarations::{StaticVariable, is_surely_variable};
use super::deconstruction::NoDeconstruct;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::syntax_of;
use crate::conversions::Source;
use crate::types::elements::{element_position, item_position};
use crate::{Bound, BoundId, Constant, ConversionKind, Known, Name, Premise, RefKind, Symbol, Ty};

problems! {
    /// `value is limit`, for an `object` and a variable.
    NotConstant {} => {
        code: Error(150),
        premise: Premise::Types,
        message: "a pattern needs a constant here",
    }

    /// `value is int? count`
    NullableType { ty: Ty } => {
        code: Error(8116),
        premise: Premise::Types,
        message: "a pattern cannot test for a nullable type; write {ty}",
    }

    /// `name is int count`
    ForeignType { input: Ty, ty: Ty } => {
        code: Error(8121),
        premise: Premise::Types,
        message: "a value of type {input} is never a {ty}",
    }

    /// `value is dynamic late`
    DynamicType {} => {
        code: Error(8208),
        premise: Premise::Types,
        message: "a pattern cannot test for `dynamic`",
    }

    /// `pair is (1, 2, 3)`
    WrongSubpatternCount { input: Ty, count: usize } => {
        code: Error(8502),
        premise: Premise::Types,
        message: "{input} cannot be matched with {count} subpatterns",
    }

    /// `name is { 1 }`
    UnnamedSubpattern {} => {
        code: Error(8503),
        premise: Premise::Types,
        message: "the subpattern needs the name of a member before it",
    }

    /// `count is default`
    DefaultPattern {} => {
        code: Error(8505),
        premise: Premise::Types,
        message: "`default` is no pattern; write the value, or `_` to match anything",
    }

    /// `(a: 1, b: 2) is (b: 1, _)`
    WrongElementName { name: Name } => {
        code: Error(8516),
        premise: Premise::Types,
        message: "the tuple's element at this position is not named {name}",
    }

    /// `point is (y: 1, _)`
    WrongParameterName { name: Name, expected: Name } => {
        code: Error(8517),
        premise: Premise::Types,
        message: "the parameter of Deconstruct at this position is named {expected}, not {name}",
    }

    /// `value is int count or null`
    VariableInAlternative {} => {
        code: Error(8780),
        premise: Premise::Types,
        message: "a variable cannot be declared under `or` or `not`",
    }

    /// `name is > "a"`
    NotOrdered { ty: Ty } => {
        code: Error(8781),
        premise: Premise::Types,
        message: "a relational pattern cannot compare a {ty}",
    }

    /// `size is > double.NaN`
    ComparedWithNaN {} => {
        code: Error(8782),
        premise: Premise::Types,
        message: "a relational pattern cannot compare with NaN",
    }

    /// `all is [.., 1, ..]`
    MisplacedSlice {} => {
        code: Error(8980),
        premise: Premise::Types,
        message: "`..` can be used once in a list pattern, and nowhere else",
    }

    /// `count is [1]`
    NotCountable { input: Ty } => {
        code: Error(8985),
        premise: Premise::Types,
        message: "a list pattern needs a Length or a Count, and {input} has neither",
    }

    /// `count is limit`, for a variable.
    NotConstantOfType { input: Ty } => {
        code: Error(9135),
        premise: Premise::Types,
        message: "a pattern needs a constant of type {input} here; compare in a `when` clause, \
                  or with `==`",
    }
}

/// Where a pattern stands.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub input: Ty,
    pub may_declare: bool,
    /// Whether only `not`s are between it and an `is`, which leaves its variables usable.
    pub follows_is: bool,
}

/// Reports what is wrong in a pattern. It gives `true` if all of it is known and sound.
pub(super) fn check_pattern(check: &mut BodyCheck<'_>, pattern: BoundId, at: Position) -> bool {
    let (model, body) = (check.model, check.body);
    let faults_before = check.fault_count();
    let mut pending = vec![(pattern, at)];
    let mut is_known = !body[pattern].broken;
    while let Some((id, at)) = pending.pop() {
        is_known &= check.is_whole(at.input) && body[id].ty.is_some_and(|ty| check.is_whole(ty));
        let inner = |input| Position { input, follows_is: false, ..at };
        match body.shape(id) {
            Bound::ConstantPattern { value } => is_known &= constant(check, value, at.input),
            Bound::RelationalPattern { value, .. } => {
                is_known &= constant(check, value, at.input);
                relation(check, id, value);
            }
            Bound::TypePattern { ty } => tested_type(check, ty, at.input),
            Bound::DeclarationPattern { ty, designation } => {
                tested_type(check, ty, at.input);
                variables(check, designation, at);
            }
            Bound::VarPattern { designation } => variables(check, designation, at),
            Bound::NotPattern { pattern } => {
                pending.push((
                    pattern,
                    Position { may_declare: at.may_declare && at.follows_is, ..at },
                ));
            }
            Bound::BinaryPattern { left, is_and: true, right } => {
                pending.push((left, inner(at.input)));
                pending.push((right, inner(body[left].ty.unwrap_or(at.input))));
            }
            Bound::BinaryPattern { left, right, .. } => {
                pending.extend(
                    [left, right]
                        .map(|it| (it, Position { may_declare: false, ..inner(at.input) })),
                );
            }
            Bound::RecursivePattern { ty, source, subpatterns, designation } => {
                ty.into_iter().for_each(|ty| tested_type(check, ty, at.input));
                designation.into_iter().for_each(|it| variables(check, it, at));
                recursive(check, id, source, subpatterns);
                pending.extend(
                    subpatterns.iter().filter_map(|&it| {
                        Some((body.children(it).next_back()?, inner(body[it].ty?)))
                    }),
                );
            }
            Bound::ListPattern { count, element, patterns, designation } => {
                designation.into_iter().for_each(|it| variables(check, it, at));
                if count.is_none() && check.is_whole(at.input) && !model.is_dynamic(at.input) {
                    check.report(body[id].span, NotCountable { input: at.input });
                }
                let slice = patterns.iter().find(|&&it| is_slice(body.shape(it)));
                for &item in patterns {
                    match body.shape(item) {
                        Bound::Gap if Some(&item) == slice => {}
                        Bound::SlicePattern { pattern, .. } if Some(&item) == slice => {
                            pending.extend(body[item].ty.map(|ty| (pattern, inner(ty))));
                        }
                        _ => pending.extend(body[element].ty.map(|ty| (item, inner(ty)))),
                    }
                }
            }
            shape if is_slice(shape) => check.report(body[id].span, MisplacedSlice {}),
            _ => {}
        }
    }
    is_known && check.fault_count() == faults_before
}

fn is_slice(pattern: Bound<'_>) -> bool {
    matches!(pattern, Bound::Gap | Bound::SlicePattern { .. })
}

/// Gives whether the value of the constant is known.
fn constant(check: &mut BodyCheck<'_>, value: BoundId, input: Ty) -> bool {
    let (model, node) = (check.model, &check.body[value]);
    if check.text[node.span.range()] == *"default" {
        check.report(node.span, DefaultPattern {});
    } else if node.constant.is_none()
        && !model.is_unknown(input)
        && is_surely_variable(check, value)
    {
        let is_open = model.is(input, Known::Object)
            || model.is_dynamic(input)
            || model.is_type_parameter(input);
        if is_open {
            check.report(node.span, NotConstant {});
        } else {
            check.report(node.span, NotConstantOfType { input: model.strip_nullable(input) });
        }
    }
    node.constant.is_some()
}

fn relation(check: &mut BodyCheck<'_>, pattern: BoundId, value: BoundId) {
    let (model, node) = (check.model, &check.body[value]);
    match (&node.constant, node.ty) {
        (Some(Constant::Real(real)), _) if real.is_nan() => {
            check.report(node.span, ComparedWithNaN {})
        }
        (Some(_), Some(ty)) if model.is(ty, Known::String) || model.is(ty, Known::Bool) => {
            check.report(check.body[pattern].span, NotOrdered { ty });
        }
        _ => {}
    }
}

fn tested_type(check: &mut BodyCheck<'_>, written: BoundId, input: Ty) {
    let (model, node) = (check.model, &check.body[written]);
    let Some(ty) = node.ty.filter(|&ty| !model.is_unknown(ty)) else { return };
    if model.is(ty, Known::Nullable) || check.text[node.span.range()].ends_with('?') {
        check.report(node.span, NullableType { ty: model.erased(model.strip_nullable(ty)) });
    } else if model.is_dynamic(ty) {
        check.report(node.span, DynamicType {});
    } else if check.model.is_static_class(ty) {
        check.report(node.span, StaticVariable { ty });
    } else if is_never(check, input, ty) {
        check.report(node.span, ForeignType { input, ty });
    }
}

/// Whether the compiler can tell that no value of the type `input` is a `ty`.
pub(super) fn is_never(check: &BodyCheck<'_>, input: Ty, ty: Ty) -> bool {
    let (model, cx) = (check.model, check.names.cx);
    let (input, ty) = (model.strip_nullable(input), model.strip_nullable(ty));
    let is_open = |ty| {
        !check.is_whole(ty)
            || model.has_type_parameters(ty)
            || model.is_dynamic(ty)
            || model.is_pointer(ty)
    };
    if model.same_type(input, ty) || is_open(input) || is_open(ty) {
        return false;
    }
    let kind = || cx.explicit(Source::Type(input), ty).map(|conversion| conversion.kind);
    !(cx.is_subtype_of(input, ty)
        || cx.is_subtype_of(ty, input)
        || cx.is_explicit_reference(input, ty)
        || matches!(
            kind(),
            Some(ConversionKind::Boxing | ConversionKind::Unboxing | ConversionKind::Reference)
        ))
}

fn variables(check: &mut BodyCheck<'_>, designation: BoundId, at: Position) {
    let body = check.body;
    for id in body.subtree(designation).filter(|_| !at.may_declare) {
        if let Bound::Declare { .. } = body.shape(id) {
            check.report(body[id].span, VariableInAlternative {});
        }
    }
}

fn recursive(check: &mut BodyCheck<'_>, id: BoundId, source: Option<BoundId>, parts: &[BoundId]) {
    let (model, body) = (check.model, check.body);
    let is_unnamed = |&&part: &&BoundId| body.children(part).count() == 1;
    if source.is_none() && !parts.iter().any(|part| is_unnamed(&part)) {
        return;
    }
    let written = syntax_of(check, id);
    let Shape::RecursivePattern { positional, .. } = written.shape() else { return };
    let count = positional.map_or(0, |list| list.len());
    for &part in parts.iter().skip(count).filter(is_unnamed) {
        check.report(body[part].span, UnnamedSubpattern {});
    }
    let (Some(source), Some(input)) = (source, body[id].ty) else { return };
    let span = body[id].span;
    match body.shape(source) {
        Bound::Unresolved { .. } if model.tuple_elements(input).is_some() => {
            check.report(span, WrongSubpatternCount { input, count });
        }
        Bound::Unresolved { .. } if check.is_whole(input) => {
            check.report_after(
                Span::new(span.start, span.start + 1),
                span,
                NoDeconstruct { ty: input, count },
            );
        }
        Bound::Unresolved { .. } => {}
        _ => {
            for (position, &part) in parts.iter().take(count).enumerate() {
                position_name(check, source, input, position, part);
            }
        }
    }
}

/// A positional subpattern may have a name, which must be that of its position.
fn position_name(
    check: &mut BodyCheck<'_>,
    source: BoundId,
    input: Ty,
    position: usize,
    part: BoundId,
) {
    let (model, body) = (check.model, check.body);
    let Some(mention) = body[part].mentions.first() else { return };
    match (&mention.target, body.shape(source)) {
        (&Ok(Symbol::Parameter { name, .. }), Bound::Call { call, .. }) => {
            let parameters = &model.signature(call.target.id).parameters;
            let mut outputs = parameters.iter().filter(|it| it.ref_kind == RefKind::Out);
            if let Some(expected) = outputs.nth(position).map(|it| it.name).filter(|&it| it != name)
            {
                check.report(mention.site, WrongParameterName { name, expected });
            }
        }
        (&Ok(Symbol::Element(name)), _)
            if model.tuple_elements(input).is_some()
                && element_position(model, input, name).or(item_position(&name))
                    != Some(position) =>
        {
            check.report(mention.site, WrongElementName { name });
        }
        _ => {}
    }
}
