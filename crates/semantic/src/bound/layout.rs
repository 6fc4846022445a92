//! The order in which each kind of node stores its children, read back as a [`Bound`].
//!
//! The binder writes children in this order, and this file is the only one that reads them by
//! position.

use sharpsight_syntax::Kind;

use super::{Body, Bound, BoundId, BoundKind, Call, Role};
use crate::Symbol;

impl Body {
    /// Which construct a node is, with its parts by name.
    pub fn shape(&self, id: BoundId) -> Bound<'_> {
        let node = &self[id];
        match (&node.kind, node.children.as_slice()) {
            (BoundKind::Root, parts) => Bound::Root { parts },
            (BoundKind::Syntax(Kind::Attribute), &[constructor, ref named_values @ ..]) => {
                Bound::Attribute { constructor, named_values }
            }
            (BoundKind::Syntax(Kind::Parameter), parts) => self.parameter(parts),
            (BoundKind::Syntax(Kind::ConstraintClause), types) => Bound::ConstraintClause { types },
            (BoundKind::Syntax(Kind::UsingDirective), []) => Bound::UsingDirective,
            (BoundKind::NamespaceName, []) => Bound::NamespaceName,
            (BoundKind::Syntax(Kind::Cref), []) => Bound::DocReference,

            (BoundKind::Absent, []) => Bound::Absent,
            (BoundKind::Syntax(Kind::Empty), []) => Bound::Empty,
            (BoundKind::Syntax(Kind::Block), statements) => Bound::Block { statements },
            (BoundKind::Syntax(Kind::ExpressionStatement), &[expression]) => {
                Bound::ExpressionStatement { expression }
            }
            (BoundKind::Syntax(Kind::LocalDeclaration), declarators) => {
                Bound::LocalDeclaration { declarators }
            }
            (&BoundKind::LocalFunction(function), parts) => {
                let (header, body) = self.without_last(parts, |kind| !is_header_part(kind));
                Bound::LocalFunction { function, header, body }
            }
            (BoundKind::Syntax(Kind::If), &[condition, then, ref otherwise @ ..]) => {
                Bound::If { condition, then, otherwise: otherwise.first().copied() }
            }
            (BoundKind::Syntax(Kind::Switch), &[value, ref sections @ ..]) => {
                Bound::Switch { value, sections }
            }
            (BoundKind::Syntax(Kind::SwitchSection), parts) => {
                let (labels, statements) = self.split_while(parts, |kind| {
                    matches!(kind, BoundKind::Syntax(Kind::SwitchLabel))
                });
                Bound::SwitchSection { labels, statements }
            }
            (BoundKind::Syntax(Kind::SwitchLabel), &[pattern, ref guard @ ..]) => {
                Bound::CaseLabel { pattern, guard: guard.first().copied() }
            }
            (BoundKind::Syntax(Kind::SwitchLabel), []) => Bound::DefaultLabel,
            (BoundKind::Syntax(Kind::While), &[condition, body]) => {
                Bound::While { condition, body }
            }
            (BoundKind::Syntax(Kind::Do), &[body, condition]) => Bound::Do { body, condition },
            (BoundKind::Syntax(Kind::For), &[initializers, condition, incrementors, body]) => {
                Bound::For { initializers, condition: self.present(condition), incrementors, body }
            }
            (BoundKind::Syntax(Kind::ForEach), &[source, variable, body])
                if matches!(self[variable].kind, BoundKind::Assign { .. }) =>
            {
                Bound::ForEach { source, variable, body }
            }
            (BoundKind::Syntax(Kind::ForEach), &[get_enumerator, ref rest @ ..]) => {
                let (move_next, rest) = self.without_first(rest, is_call);
                let (current, dispose) = self.without_last(rest, is_call);
                let current = current.first().copied();
                Bound::Enumeration { get_enumerator, move_next, current, dispose }
            }
            (BoundKind::Syntax(Kind::Break), []) => Bound::Break,
            (BoundKind::Syntax(Kind::Continue), []) => Bound::Continue,
            (BoundKind::Syntax(Kind::Goto), &[value]) => Bound::GotoCase { value },
            (BoundKind::Syntax(Kind::Goto), []) => {
                match node.mentions.first().map(|label| &label.target) {
                    Some(&Ok(Symbol::Local { at, .. })) => Bound::Goto { label_at: at },
                    _ => Bound::GotoDefault,
                }
            }
            (BoundKind::Syntax(Kind::Labeled), &[statement]) => {
                Bound::Labeled { label_at: node.span.start, statement }
            }
            (BoundKind::Syntax(Kind::Return), value) => {
                Bound::Return { value: value.first().copied() }
            }
            (BoundKind::Syntax(Kind::ThrowStatement), exception) => {
                Bound::ThrowStatement { exception: exception.first().copied() }
            }
            (BoundKind::Syntax(Kind::YieldReturn), &[value]) => Bound::YieldReturn { value },
            (BoundKind::Syntax(Kind::YieldBreak), []) => Bound::YieldBreak,
            (BoundKind::Syntax(Kind::Try), &[block, ref handlers @ ..]) => {
                let (catches, finally) = self
                    .without_last(handlers, |kind| !matches!(kind, BoundKind::Syntax(Kind::Catch)));
                Bound::Try { block, catches, finally }
            }
            (BoundKind::Syntax(Kind::Catch), &[variable, filter, block]) => Bound::Catch {
                variable: self.present(variable),
                filter: self.present(filter),
                block,
            },
            (BoundKind::Syntax(Kind::CheckedStatement), &[block]) => {
                Bound::CheckedStatement { block }
            }
            (BoundKind::Syntax(Kind::Unsafe), &[block]) => Bound::Unsafe { block },
            (BoundKind::Syntax(Kind::Lock), &[monitor, body]) => Bound::Lock { monitor, body },
            (BoundKind::Syntax(Kind::Using), &[declaration, _, ref disposals @ ..])
                if self[declaration].span == node.span =>
            {
                Bound::UsingDeclaration { declaration, disposals }
            }
            (BoundKind::Syntax(Kind::Using), &[resource, body, ref disposals @ ..]) => {
                Bound::Using { resource, body, disposals }
            }
            (BoundKind::Syntax(Kind::Fixed), &[declaration, body]) => {
                Bound::Fixed { declaration, body }
            }

            (BoundKind::Type, _) => Bound::Type,
            (&BoundKind::Namespace(namespace), _) => Bound::Namespace(namespace),
            (&BoundKind::Variable { symbol, site }, []) => Bound::Variable { symbol, site },
            (&BoundKind::Declare(symbol), value) => {
                Bound::Declare { symbol, value: value.first().copied() }
            }
            (BoundKind::Discard, []) => Bound::Discard,
            (BoundKind::Syntax(Kind::This), []) => Bound::This,
            (BoundKind::Syntax(Kind::Base), []) => Bound::Base,
            (BoundKind::Syntax(Kind::FieldKeyword), []) => Bound::BackingField,
            (BoundKind::Placeholder, []) => Bound::Placeholder,
            (&BoundKind::Member { ref member, site, role }, receiver) => {
                Bound::Member { member, site, role, receiver: receiver.first().copied() }
            }
            (&BoundKind::Element { name, site }, &[receiver]) => {
                Bound::Element { name, site, receiver }
            }
            (&BoundKind::MethodReference { ref method, site }, receiver) => {
                Bound::MethodReference { method, site, receiver: receiver.first().copied() }
            }

            (BoundKind::Call(call), operands) => call_shape(call, operands),
            (BoundKind::Syntax(Kind::Invocation), &[callee, ref arguments @ ..]) => {
                Bound::IndirectCall { callee, arguments }
            }
            (BoundKind::Syntax(Kind::ElementAccess), &[receiver, position, count, call])
                if matches!(self[count].kind, BoundKind::Member { role: Role::Implicit, .. }) =>
            {
                Bound::CountedAccess { receiver, position, count, call }
            }
            (BoundKind::Syntax(Kind::ElementAccess), &[receiver, ref indices @ ..]) => {
                Bound::ArrayAccess { receiver, indices }
            }
            (BoundKind::Syntax(Kind::ConditionalAccess), &[receiver, rest]) => {
                Bound::ConditionalAccess { receiver, rest }
            }
            (BoundKind::Syntax(Kind::Await), &[get_awaiter]) => {
                Bound::Await { get_awaiter, is_completed: None, get_result: None }
            }
            (BoundKind::Syntax(Kind::Await), &[get_awaiter, ref is_completed @ .., get_result]) => {
                Bound::Await {
                    get_awaiter,
                    is_completed: is_completed.first().copied(),
                    get_result: Some(get_result),
                }
            }
            (BoundKind::Lambda, &[ref signature @ .., body]) => {
                let (header, parameters) = self.split_while(signature, is_header_part);
                Bound::Lambda { header, parameters, body }
            }
            (BoundKind::Syntax(Kind::Query), &[translation]) => Bound::Query { translation },
            (BoundKind::Syntax(Kind::SelectClause), &[source]) => Bound::IdentitySelect { source },

            (BoundKind::Syntax(Kind::Literal), []) => Bound::Literal,
            (BoundKind::Syntax(Kind::Default), ty) => Bound::Default { ty: ty.first().copied() },
            (BoundKind::Syntax(Kind::InterpolatedString), holes) => {
                Bound::InterpolatedString { holes }
            }
            (BoundKind::Syntax(Kind::Interpolation), &[value, ref alignment @ ..]) => {
                Bound::Interpolation { value, alignment: alignment.first().copied() }
            }
            (&BoundKind::Convert { kind, is_cast }, &[operand]) => {
                Bound::Convert { kind, is_cast, operand }
            }
            (&BoundKind::Unary(op), &[operand]) => Bound::Unary { op, operand },
            (&BoundKind::Binary(op), &[left, right]) => Bound::Binary { left, op, right },
            (BoundKind::Syntax(Kind::Binary), parts) => Bound::TupleEquality { parts },
            (BoundKind::Syntax(Kind::Conditional), &[condition, then, otherwise]) => {
                Bound::Conditional { condition, then, otherwise }
            }
            (BoundKind::Syntax(Kind::SwitchExpression), &[value, ref arms @ ..]) => {
                Bound::SwitchExpression { value, arms }
            }
            (BoundKind::Syntax(Kind::SwitchArm), &[pattern, guard, value]) => {
                Bound::SwitchArm { pattern, guard: self.present(guard), value }
            }
            (BoundKind::Syntax(Kind::Range), &[from, to]) => {
                Bound::Range { from: self.present(from), to: self.present(to) }
            }
            (BoundKind::Syntax(Kind::Is), &[value, pattern]) => Bound::Is { value, pattern },
            (BoundKind::Syntax(Kind::As), &[value, ty]) => Bound::As { value, ty },
            (BoundKind::Syntax(Kind::TypeOf), &[ty]) => Bound::TypeOf { ty },
            (BoundKind::Syntax(Kind::SizeOf), &[ty]) => Bound::SizeOf { ty },
            (BoundKind::NameOf, &[operand]) => Bound::NameOf { operand },
            (BoundKind::Syntax(Kind::Throw), &[exception]) => Bound::Throw { exception },
            (BoundKind::Syntax(Kind::Ref), &[variable]) => Bound::Ref { variable },
            (BoundKind::Syntax(Kind::MakeRef), &[variable]) => Bound::MakeRef { variable },
            (BoundKind::Syntax(Kind::RefTypeOf), &[reference]) => Bound::RefTypeOf { reference },
            (BoundKind::Syntax(Kind::RefValue), &[reference, ty]) => {
                Bound::RefValue { reference, ty }
            }

            (BoundKind::Assign { compound: false }, &[target, value]) => {
                Bound::Assign { target, value }
            }
            (BoundKind::Assign { compound: true }, &[target, value]) => {
                Bound::CompoundAssign { target, value }
            }
            (BoundKind::Syntax(Kind::Cast), &[result, cast]) => Bound::CastBack { result, cast },
            (BoundKind::Syntax(Kind::Assignment), &[call]) => Bound::InPlaceAssign { call },
            (BoundKind::Syntax(Kind::Declaration), &[source, ref parts @ ..]) => {
                Bound::Deconstructed { source, parts }
            }

            (BoundKind::Syntax(Kind::ObjectCreation), &[function, ..])
                if !is_initializer(&self[function].kind) =>
            {
                Bound::DelegateCreation { function }
            }
            (BoundKind::Syntax(Kind::ObjectCreation), initializer) => {
                Bound::TypeParameterCreation { initializer: initializer.first().copied() }
            }
            (BoundKind::Syntax(Kind::ArrayCreation | Kind::ImplicitArrayCreation), parts) => {
                let (sizes, initializer) = self.without_last(parts, is_initializer);
                let is_inferred =
                    matches!(node.kind, BoundKind::Syntax(Kind::ImplicitArrayCreation));
                Bound::ArrayCreation { is_inferred, sizes, initializer }
            }
            (BoundKind::Syntax(Kind::StackAlloc), parts) => {
                let (sizes, initializer) = self.without_last(parts, is_initializer);
                Bound::StackAlloc { sizes, initializer }
            }
            (BoundKind::Syntax(Kind::AnonymousObject), values) => Bound::AnonymousObject { values },
            (BoundKind::Syntax(Kind::Tuple), elements) => Bound::Tuple { elements },
            (BoundKind::Syntax(Kind::With), &[original, initializer]) => {
                Bound::With { original, initializer }
            }
            (BoundKind::Syntax(Kind::Initializer), elements) => Bound::Initializer { elements },
            (BoundKind::Syntax(Kind::Assignment), &[member, initializer]) => {
                Bound::NestedInitializer { member, initializer }
            }
            (BoundKind::Syntax(Kind::Collection), &[ref elements @ .., creation])
                if self[creation].span.start <= node.span.start =>
            {
                Bound::Collection { elements, creation: Some(creation) }
            }
            (BoundKind::Syntax(Kind::Collection), elements) => {
                Bound::Collection { elements, creation: None }
            }
            (BoundKind::Syntax(Kind::Spread), &[source, element]) => {
                Bound::Spread { source, element }
            }

            (BoundKind::Syntax(Kind::DiscardPattern), []) => Bound::DiscardPattern,
            (BoundKind::Syntax(Kind::ConstantPattern), &[value]) => {
                Bound::ConstantPattern { value }
            }
            (&BoundKind::RelationalPattern(op), &[value]) => Bound::RelationalPattern { op, value },
            (BoundKind::Syntax(Kind::TypePattern), &[ty]) => Bound::TypePattern { ty },
            (BoundKind::Syntax(Kind::DeclarationPattern), &[ty, designation]) => {
                Bound::DeclarationPattern { ty, designation }
            }
            (BoundKind::Syntax(Kind::VarPattern), &[designation]) => {
                Bound::VarPattern { designation }
            }
            (BoundKind::Syntax(Kind::ParenthesizedDesignation), &[targets, value]) => {
                Bound::DesignationList { targets, value }
            }
            (BoundKind::Syntax(Kind::NotPattern), &[pattern]) => Bound::NotPattern { pattern },
            (&BoundKind::BinaryPattern { is_and }, &[left, right]) => {
                Bound::BinaryPattern { left, is_and, right }
            }
            (BoundKind::Syntax(Kind::RecursivePattern), parts) => self.recursive_pattern(parts),
            (BoundKind::Syntax(Kind::Subpattern), &[ref path @ .., pattern]) => {
                Bound::Subpattern { path, pattern }
            }
            (BoundKind::Syntax(Kind::ListPattern), parts) => self.list_pattern(parts),
            (BoundKind::Syntax(Kind::SlicePattern), []) => Bound::Gap,
            (BoundKind::Syntax(Kind::SlicePattern), &[slice, pattern]) => {
                Bound::SlicePattern { slice, pattern }
            }

            (BoundKind::Unresolved(failure), operands) => Bound::Unresolved { failure, operands },
            (BoundKind::Pending(_), _) => Bound::Pending,
            (BoundKind::Syntax(Kind::Missing), []) if node.ty.is_some() => Bound::DiscardPattern,
            (BoundKind::MethodGroup, receiver) => {
                Bound::MethodGroup { receiver: receiver.first().copied() }
            }
            (kind, children) => {
                unreachable!("the binder gave a {kind:?} {} children", children.len())
            }
        }
    }

    fn parameter<'b>(&self, parts: &'b [BoundId]) -> Bound<'b> {
        let (attributes, rest) =
            self.split_while(parts, |kind| matches!(kind, BoundKind::Syntax(Kind::Attribute)));
        let mut rest = rest.iter().copied();
        Bound::Parameter { attributes, ty: rest.next(), default: rest.next() }
    }

    fn recursive_pattern<'b>(&self, parts: &'b [BoundId]) -> Bound<'b> {
        let (ty, rest) = self.without_first(parts, |kind| matches!(kind, BoundKind::Type));
        let (rest, designation) = self.without_last(rest, is_designation);
        let (source, subpatterns) =
            self.without_first(rest, |kind| !matches!(kind, BoundKind::Syntax(Kind::Subpattern)));
        Bound::RecursivePattern { ty, source, subpatterns, designation }
    }

    fn list_pattern<'b>(&self, parts: &'b [BoundId]) -> Bound<'b> {
        let (count, rest) =
            self.without_first(parts, |kind| matches!(kind, BoundKind::Member { .. }));
        let (rest, designation) = self.without_last(rest, is_designation);
        let (&element, patterns) = rest.split_first().expect("a list pattern reads an element");
        Bound::ListPattern { count, element, patterns, designation }
    }

    /// The child, unless it only keeps the place of an optional part.
    fn present(&self, child: BoundId) -> Option<BoundId> {
        match self[child].kind {
            BoundKind::Absent => None,
            _ => Some(child),
        }
    }

    /// Splits off the first child, if it is of the wanted kind.
    fn without_first<'b>(
        &self,
        children: &'b [BoundId],
        is_wanted: fn(&BoundKind) -> bool,
    ) -> (Option<BoundId>, &'b [BoundId]) {
        match children {
            &[first, ref rest @ ..] if is_wanted(&self[first].kind) => (Some(first), rest),
            _ => (None, children),
        }
    }

    /// Splits off the last child, if it is of the wanted kind.
    fn without_last<'b>(
        &self,
        children: &'b [BoundId],
        is_wanted: fn(&BoundKind) -> bool,
    ) -> (&'b [BoundId], Option<BoundId>) {
        match children {
            &[ref rest @ .., last] if is_wanted(&self[last].kind) => (rest, Some(last)),
            _ => (children, None),
        }
    }

    /// Splits the children after the leading ones of the wanted kind.
    fn split_while<'b>(
        &self,
        children: &'b [BoundId],
        is_wanted: fn(&BoundKind) -> bool,
    ) -> (&'b [BoundId], &'b [BoundId]) {
        let count = children.iter().take_while(|&&child| is_wanted(&self[child].kind)).count();
        children.split_at(count)
    }
}

fn call_shape<'b>(call: &'b Call, operands: &'b [BoundId]) -> Bound<'b> {
    let (receiver, rest) = operands.split_at(usize::from(call.has_receiver));
    let (arguments, initializer) = rest.split_at(call.arguments.len());
    Bound::Call {
        call,
        receiver: receiver.first().copied(),
        arguments,
        initializer: initializer.first().copied(),
    }
}

fn is_call(kind: &BoundKind) -> bool {
    matches!(kind, BoundKind::Call(_))
}

fn is_initializer(kind: &BoundKind) -> bool {
    matches!(kind, BoundKind::Syntax(Kind::Initializer))
}

fn is_designation(kind: &BoundKind) -> bool {
    matches!(
        kind,
        BoundKind::Declare(_)
            | BoundKind::Discard
            | BoundKind::Syntax(Kind::ParenthesizedDesignation)
    )
}

/// Whether it belongs to the written signature of a lambda or a local function.
fn is_header_part(kind: &BoundKind) -> bool {
    matches!(
        kind,
        BoundKind::Syntax(Kind::Attribute | Kind::Parameter | Kind::ConstraintClause)
            | BoundKind::Type
    )
}
