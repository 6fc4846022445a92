//! Lambdas and queries that become an `Expression<T>`, which has nodes for only a part of the
//! language (the standard's "Expression tree types").

use sharpsight_syntax::{BinaryOp, Kind, LambdaKind, LanguageVersion, Modifiers, Shape, UnaryOp};

use super::Rule;
use super::tree_limits::*;
use crate::check::bodies::BodyCheck;
use crate::check::rules::syntax::{bare, syntax_spanning};
use crate::check::rules::values::slips::without_conversions;
use crate::check::rules::variables::assignments::is_step;
use crate::{
    Bound, BoundId, Call, Cause, Constant, ConversionKind, Known, MemberId, MemberKind, RefKind,
    Role, Symbol, TyKind,
};

pub(super) const RULES: &[Rule] = &[Rule::Body(expression_trees)];

fn expression_trees(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    let is_tree = |id: BoundId| {
        matches!(body.shape(id), Bound::Lambda { .. })
            && body[id].ty.is_some_and(|ty| model.is(ty, Known::ExpressionOf))
    };
    for &id in check.nodes {
        // Where a call has failed, the compiler does not look into its lambdas.
        let is_excused =
            |outer| is_tree(outer) || matches!(body.shape(outer), Bound::Unresolved { .. });
        if is_tree(id) && !check.ancestors(id).any(is_excused) {
            walk(check, id);
        }
    }
}

fn walk(check: &mut BodyCheck<'_>, top: BoundId) {
    let body = check.body;
    let mut stack = vec![top];
    while let Some(id) = stack.pop() {
        if construct(check, id) {
            stack.extend(body.children(id).rev());
        }
    }
}

/// Reports a node that no tree can hold, and says whether to go on into its parts.
fn construct(check: &mut BodyCheck<'_>, id: BoundId) -> bool {
    let (model, body) = (check.model, check.body);
    let span = bare(check, body[id].span);
    let shape = body.shape(id);
    match shape {
        Bound::NameOf { .. } | Bound::Type | Bound::Parameter { .. } => return false,
        Bound::Lambda { body: code, .. } => return lambda(check, id, code),
        Bound::Is { value, .. } => {
            if !is_type_test(check, id) {
                check.report(span, PatternTest {});
            }
            walk(check, value);
            return false;
        }
        Bound::Unresolved { failure, .. } if failure.cause == Cause::Dynamic => {
            check.report(span, DynamicOperation {});
            return false;
        }
        Bound::Unresolved { .. } => return false,
        Bound::Initializer { elements } => {
            initializer(check, elements);
            return false;
        }
        Bound::Call { call, arguments, .. } => called(check, id, call, arguments),
        Bound::Member { member, .. } => used_member(check, id, member.id),
        Bound::MethodReference { method, .. } => used_member(check, id, method.id),
        Bound::Base => check.report(span, BaseAccess {}),
        Bound::CompoundAssign { .. } if is_coalescing(check, id) => {
            check.report(span, CoalescingAssignment {});
        }
        Bound::Assign { .. } | Bound::CompoundAssign { .. } | Bound::InPlaceAssign { .. } => {
            check.report(span, Assignment {});
        }
        Bound::Unary { op, .. } if is_step(op) => check.report(span, Assignment {}),
        Bound::Unary { op: UnaryOp::IndexFromEnd, .. } => check.report(span, IndexFromEnd {}),
        Bound::Unary { op: UnaryOp::Dereference | UnaryOp::AddressOf, .. } => {
            check.report(span, PointerOperation {});
        }
        Bound::Binary { op: BinaryOp::UnsignedShiftRight, .. } if body[id].constant.is_none() => {
            check.report(span, UnsignedShift {});
        }
        Bound::Binary { left, op: BinaryOp::Coalesce, .. }
            if body[left].ty.is_none() && body[left].constant == Some(Constant::Null) =>
        {
            check.report(span, CoalescedNull {});
        }
        Bound::ArrayCreation { initializer: Some(_), .. }
            if body[id]
                .ty
                .is_some_and(|ty| matches!(model.kind(ty), TyKind::Array { rank: 2.., .. })) =>
        {
            check.report(span, MatrixInitializer {});
        }
        Bound::ArrayAccess { indices: &[index], .. }
            if body[index]
                .ty
                .is_some_and(|ty| matches!(model.known(ty), Some(Known::Index | Known::Range))) =>
        {
            check.report(span, PositionAccess {});
        }
        Bound::Convert { kind: ConversionKind::Tuple, .. } => {
            check.report(span, TupleConversion {})
        }
        Bound::Convert { kind: ConversionKind::Dynamic, .. }
            if !body.children(id).any(|it| matches!(body.shape(it), Bound::Unresolved { .. })) =>
        {
            check.report(span, DynamicOperation {});
        }
        Bound::CountedAccess { receiver, position, .. } => {
            check.report(span, PositionAccess {});
            walk(check, receiver);
            walk(check, position);
            return false;
        }
        Bound::ConditionalAccess { .. } => check.report(span, NullPropagation {}),
        Bound::Tuple { .. } => check.report(span, TupleLiteral {}),
        Bound::TupleEquality { .. } => check.report(span, TupleComparison {}),
        Bound::Throw { .. } => check.report(span, ThrowExpression {}),
        Bound::SwitchExpression { .. } => check.report(span, SwitchExpression {}),
        Bound::Range { .. } => check.report(span, RangeExpression {}),
        Bound::With { .. } => check.report(span, WithExpression {}),
        Bound::Collection { .. } => check.report(span, CollectionExpression {}),
        _ => {}
    }
    // The compiler lets an array become a span for an argument, as in `ids.Contains(id)`.
    let is_value =
        !matches!(shape, Bound::Convert { .. } | Bound::Return { .. } | Bound::Placeholder)
            && !matches!(shape, Bound::Call { call, .. } if call.role == Role::Convert);
    if let Some(ty) = body[id].ty.filter(|&ty| is_value && model.is_ref_struct(ty)) {
        check.report(span, RefStructValue { ty });
    }
    true
}

/// Checks a lambda's own form. The clauses of a query have none.
fn lambda(check: &mut BodyCheck<'_>, id: BoundId, code: BoundId) -> bool {
    let written = syntax_spanning(check, check.body[id].span);
    let Some((span, Shape::Lambda { attributes, modifiers, kind, .. })) =
        written.map(|it| (it.span(), it.shape()))
    else {
        return true;
    };
    if kind == LambdaKind::AnonymousMethod {
        // One that is itself the tree does not convert, which is a problem of another family.
        if !check.body[id].ty.is_some_and(|ty| check.model.is(ty, Known::ExpressionOf)) {
            check.report(span, AnonymousMethod {});
        }
        return false;
    }
    if modifiers.contains(Modifiers::ASYNC) {
        check.report(span, AsyncLambda {});
        return false;
    }
    if !attributes.is_empty() {
        check.report(span, AttributedLambda {});
    }
    if matches!(check.body.shape(code), Bound::Block { .. }) {
        check.report(span, BlockBody {});
    }
    walk(check, code);
    false
}

fn is_coalescing(check: &BodyCheck<'_>, id: BoundId) -> bool {
    let written = syntax_spanning(check, check.body[id].span).map(|it| it.shape());
    matches!(written, Some(Shape::Assignment { op: Some(BinaryOp::Coalesce), .. }))
}

/// Whether it is `value is Type`, which is older than patterns, or may be.
fn is_type_test(check: &BodyCheck<'_>, id: BoundId) -> bool {
    let body = check.body;
    let Bound::Is { pattern, .. } = body.shape(id) else { return false };
    let written = syntax_spanning(check, body[id].span).map(|it| it.shape());
    let is_bare =
        matches!(written, Some(Shape::Is { pattern, .. }) if pattern.kind() == Kind::TypePattern);
    is_bare
        && (body[pattern].broken || !matches!(body.shape(pattern), Bound::ConstantPattern { .. }))
}

/// The assignments of an object initializer are allowed, unless they are by index.
fn initializer(check: &mut BodyCheck<'_>, elements: &[BoundId]) {
    let body = check.body;
    for &element in elements {
        match body.shape(element) {
            Bound::Assign { target, value }
            | Bound::NestedInitializer { member: target, initializer: value }
                if !check.text[body[element].span.range()].starts_with('(') =>
            {
                if let Bound::Call { .. } = body.shape(target) {
                    check.report(body[target].span, IndexInitializer {});
                }
                walk(check, value);
            }
            _ => walk(check, element),
        }
    }
}

fn used_member(check: &mut BodyCheck<'_>, id: BoundId, member: MemberId) {
    let (model, span) = (check.model, check.body[id].span);
    let definition = model.member(member);
    if definition.is_local_function() {
        check.report(span, LocalFunctionUse { function: member });
    } else if definition.kind == MemberKind::Property && model.is_in_extension_block(member) {
        check.report(span, ExtensionProperty { property: member });
    } else if definition.kind != MemberKind::Field
        && model.signature(member).ref_kind != RefKind::None
    {
        check.report(span, ReferenceResult { member });
    }
}

fn called(check: &mut BodyCheck<'_>, id: BoundId, call: &Call, arguments: &[BoundId]) {
    let (model, body, method) = (check.model, check.body, call.target.id);
    for &argument in arguments {
        match body.shape(without_conversions(check, argument)) {
            Bound::Declare { .. } => check.report(body[argument].span, OutVariable {}),
            Bound::Discard => check.report(body[argument].span, OutDiscard {}),
            _ => {}
        }
    }
    let (span, parameters) = (body[id].span, &model.signature(method).parameters);
    let passed = || call.arguments.iter().map(|binding| usize::from(binding.parameter));
    let receivers = usize::from(call.is_extension && model.is_in_extension_block(method));
    let required = parameters.len() + receivers - usize::from(call.is_expanded);
    let has_names = body[id]
        .mentions
        .iter()
        .any(|mention| matches!(mention.target, Ok(Symbol::Parameter { .. })));
    let is_lenient = check.names.cx.at_least(LanguageVersion::CSharp14);
    let spreads_collection = call.is_expanded
        && parameters
            .last()
            .is_some_and(|it| model.vector_element(it.ty).is_none() && !model.is_unknown(it.ty));
    if !is_lenient && passed().filter(|&position| position < required).count() < required {
        check.report(span, OmittedArgument { method });
    } else if has_names && !is_lenient {
        check.report(span, NamedArgument { method });
    } else if has_names && passed().enumerate().any(|(at, position)| position != at.min(required)) {
        check.report(span, ReorderedArgument { method });
    } else if spreads_collection {
        check.report(span, ParamsCollection { method });
        if let Some(ty) = parameters.last().map(|it| it.ty).filter(|&ty| model.is_ref_struct(ty)) {
            check.report(span, RefStructValue { ty });
        }
    } else if call.role == Role::Add && call.is_extension {
        check.report(span, ExtensionAdd { method });
    } else if is_unimplemented(check, method) {
        check.report(span, UnimplementedPartial { method });
    } else {
        used_member(check, id, method);
    }
}

fn is_unimplemented(check: &BodyCheck<'_>, method: MemberId) -> bool {
    let model = check.model;
    let header = model.place(method).map(|place| crate::declared::Header::of(model.node(place)));
    // One with an access modifier must have a body, which a generator may give it.
    header.is_some_and(|it| {
        it.modifiers.contains(Modifiers::PARTIAL) && it.access().is_none() && it.body.is_none()
    }) && model.member(method).kind == MemberKind::Method
        && model.implementing_part(method).is_none()
}
