//! The order in which each kind of node stores its children, read back as a [`Bound`].
//!
//! The binder writes children in this order, and this file is the only one that reads them by
//! position.

use super::{Body, Bound, BoundId, BoundKind, Call};

impl Body {
    /// Which construct a node is, with its parts by name.
    pub fn shape(&self, id: BoundId) -> Bound<'_> {
        let node = &self[id];
        match (&node.kind, node.children.as_slice()) {
            (BoundKind::Root, parts) => Bound::Root { parts },
            (BoundKind::Attribute, &[constructor, ref named_values @ ..]) => {
                Bound::Attribute { constructor, named_values }
            }
            (BoundKind::Parameter, parts) => self.parameter(parts),
            (BoundKind::ConstraintClause, types) => Bound::ConstraintClause { types },
            (BoundKind::UsingDirective, []) => Bound::UsingDirective,
            (BoundKind::NamespaceName, []) => Bound::NamespaceName,
            (BoundKind::DocReference, []) => Bound::DocReference,

            (BoundKind::Absent, []) => Bound::Absent,
            (BoundKind::Empty, []) => Bound::Empty,
            (BoundKind::Block, statements) => Bound::Block { statements },
            (BoundKind::ExpressionStatement, &[expression]) => {
                Bound::ExpressionStatement { expression }
            }
            (BoundKind::LocalDeclaration, declarators) => Bound::LocalDeclaration { declarators },
            (&BoundKind::LocalFunction(function), parts) => {
                let (header, body) = self.without_last(parts, |kind| !is_header_part(kind));
                Bound::LocalFunction { function, header, body }
            }
            (BoundKind::If, &[condition, then, ref otherwise @ ..]) => {
                Bound::If { condition, then, otherwise: otherwise.first().copied() }
            }
            (BoundKind::Switch, &[value, ref sections @ ..]) => Bound::Switch { value, sections },
            (BoundKind::SwitchSection, parts) => {
                let (labels, statements) = self.split_while(parts, |kind| {
                    matches!(kind, BoundKind::CaseLabel | BoundKind::DefaultLabel)
                });
                Bound::SwitchSection { labels, statements }
            }
            (BoundKind::CaseLabel, &[pattern, ref guard @ ..]) => {
                Bound::CaseLabel { pattern, guard: guard.first().copied() }
            }
            (BoundKind::DefaultLabel, []) => Bound::DefaultLabel,
            (BoundKind::While, &[condition, body]) => Bound::While { condition, body },
            (BoundKind::Do, &[body, condition]) => Bound::Do { body, condition },
            (BoundKind::For, &[initializers, condition, incrementors, body]) => {
                Bound::For { initializers, condition: self.present(condition), incrementors, body }
            }
            (BoundKind::ForEach, &[source, variable, body]) => {
                Bound::ForEach { source, variable, body }
            }
            (BoundKind::Enumeration, &[get_enumerator, ref rest @ ..]) => {
                let (move_next, rest) = self.without_first(rest, is_call);
                let (current, dispose) = self.without_last(rest, is_call);
                let current = current.first().copied();
                Bound::Enumeration { get_enumerator, move_next, current, dispose }
            }
            (BoundKind::Break, []) => Bound::Break,
            (BoundKind::Continue, []) => Bound::Continue,
            (&BoundKind::Goto { label_at }, []) => Bound::Goto { label_at },
            (BoundKind::GotoCase, &[value]) => Bound::GotoCase { value },
            (BoundKind::GotoDefault, []) => Bound::GotoDefault,
            (BoundKind::Labeled, &[statement]) => {
                Bound::Labeled { label_at: node.span.start, statement }
            }
            (BoundKind::Return, value) => Bound::Return { value: value.first().copied() },
            (BoundKind::ThrowStatement, exception) => {
                Bound::ThrowStatement { exception: exception.first().copied() }
            }
            (BoundKind::YieldReturn, &[value]) => Bound::YieldReturn { value },
            (BoundKind::YieldBreak, []) => Bound::YieldBreak,
            (BoundKind::Try, &[block, ref handlers @ ..]) => {
                let (catches, finally) =
                    self.without_last(handlers, |kind| !matches!(kind, BoundKind::Catch));
                Bound::Try { block, catches, finally }
            }
            (BoundKind::Catch, &[variable, filter, block]) => Bound::Catch {
                variable: self.present(variable),
                filter: self.present(filter),
                block,
            },
            (BoundKind::CheckedStatement, &[block]) => Bound::CheckedStatement { block },
            (BoundKind::Unsafe, &[block]) => Bound::Unsafe { block },
            (BoundKind::Lock, &[monitor, body]) => Bound::Lock { monitor, body },
            (BoundKind::UsingDeclaration, &[declaration, ref disposals @ ..]) => {
                Bound::UsingDeclaration { declaration, disposals }
            }
            (BoundKind::Using, &[resource, body, ref disposals @ ..]) => {
                Bound::Using { resource, body, disposals }
            }
            (BoundKind::Fixed, &[declaration, body]) => Bound::Fixed { declaration, body },

            (BoundKind::Type, _) => Bound::Type,
            (&BoundKind::Namespace(namespace), _) => Bound::Namespace(namespace),
            (&BoundKind::Variable { symbol, site }, []) => Bound::Variable { symbol, site },
            (&BoundKind::Declare(symbol), value) => {
                Bound::Declare { symbol, value: value.first().copied() }
            }
            (BoundKind::Discard, []) => Bound::Discard,
            (BoundKind::This, []) => Bound::This,
            (BoundKind::Base, []) => Bound::Base,
            (BoundKind::BackingField, []) => Bound::BackingField,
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
            (BoundKind::IndirectCall, &[callee, ref arguments @ ..]) => {
                Bound::IndirectCall { callee, arguments }
            }
            (BoundKind::CountedAccess, &[receiver, position, count, call]) => {
                Bound::CountedAccess { receiver, position, count, call }
            }
            (BoundKind::ArrayAccess, &[receiver, ref indices @ ..]) => {
                Bound::ArrayAccess { receiver, indices }
            }
            (BoundKind::ConditionalAccess, &[receiver, rest]) => {
                Bound::ConditionalAccess { receiver, rest }
            }
            (BoundKind::Await, &[get_awaiter]) => {
                Bound::Await { get_awaiter, is_completed: None, get_result: None }
            }
            (BoundKind::Await, &[get_awaiter, ref is_completed @ .., get_result]) => Bound::Await {
                get_awaiter,
                is_completed: is_completed.first().copied(),
                get_result: Some(get_result),
            },
            (BoundKind::Lambda, &[ref signature @ .., body]) => {
                let (header, parameters) = self.split_while(signature, is_header_part);
                Bound::Lambda { header, parameters, body }
            }
            (BoundKind::Query, &[translation]) => Bound::Query { translation },
            (BoundKind::IdentitySelect, &[source]) => Bound::IdentitySelect { source },

            (BoundKind::Literal, []) => Bound::Literal,
            (BoundKind::Default, ty) => Bound::Default { ty: ty.first().copied() },
            (BoundKind::InterpolatedString, holes) => Bound::InterpolatedString { holes },
            (BoundKind::Interpolation, &[value, ref alignment @ ..]) => {
                Bound::Interpolation { value, alignment: alignment.first().copied() }
            }
            (&BoundKind::Convert { kind, is_cast }, &[operand]) => {
                Bound::Convert { kind, is_cast, operand }
            }
            (&BoundKind::Unary(op), &[operand]) => Bound::Unary { op, operand },
            (&BoundKind::Binary(op), &[left, right]) => Bound::Binary { left, op, right },
            (BoundKind::TupleEquality, parts) => Bound::TupleEquality { parts },
            (BoundKind::Conditional, &[condition, then, otherwise]) => {
                Bound::Conditional { condition, then, otherwise }
            }
            (BoundKind::SwitchExpression, &[value, ref arms @ ..]) => {
                Bound::SwitchExpression { value, arms }
            }
            (BoundKind::SwitchArm, &[pattern, guard, value]) => {
                Bound::SwitchArm { pattern, guard: self.present(guard), value }
            }
            (BoundKind::Range, &[from, to]) => {
                Bound::Range { from: self.present(from), to: self.present(to) }
            }
            (BoundKind::Is, &[value, pattern]) => Bound::Is { value, pattern },
            (BoundKind::As, &[value, ty]) => Bound::As { value, ty },
            (BoundKind::TypeOf, &[ty]) => Bound::TypeOf { ty },
            (BoundKind::SizeOf, &[ty]) => Bound::SizeOf { ty },
            (BoundKind::NameOf, &[operand]) => Bound::NameOf { operand },
            (BoundKind::Throw, &[exception]) => Bound::Throw { exception },
            (BoundKind::Ref, &[variable]) => Bound::Ref { variable },
            (BoundKind::MakeRef, &[variable]) => Bound::MakeRef { variable },
            (BoundKind::RefTypeOf, &[reference]) => Bound::RefTypeOf { reference },
            (BoundKind::RefValue, &[reference, ty]) => Bound::RefValue { reference, ty },

            (BoundKind::Assign, &[target, value]) => Bound::Assign { target, value },
            (BoundKind::CompoundAssign, &[target, value]) => {
                Bound::CompoundAssign { target, value }
            }
            (BoundKind::CastBack, &[result, cast]) => Bound::CastBack { result, cast },
            (BoundKind::InPlaceAssign, &[call]) => Bound::InPlaceAssign { call },
            (BoundKind::Deconstructed, &[source, ref parts @ ..]) => {
                Bound::Deconstructed { source, parts }
            }

            (BoundKind::DelegateCreation, &[function, ..]) => Bound::DelegateCreation { function },
            (BoundKind::TypeParameterCreation, initializer) => {
                Bound::TypeParameterCreation { initializer: initializer.first().copied() }
            }
            (&BoundKind::ArrayCreation { is_inferred }, parts) => {
                let (sizes, initializer) = self.without_last(parts, is_initializer);
                Bound::ArrayCreation { is_inferred, sizes, initializer }
            }
            (BoundKind::StackAlloc, parts) => {
                let (sizes, initializer) = self.without_last(parts, is_initializer);
                Bound::StackAlloc { sizes, initializer }
            }
            (BoundKind::AnonymousObject, values) => Bound::AnonymousObject { values },
            (BoundKind::Tuple, elements) => Bound::Tuple { elements },
            (BoundKind::With, &[original, initializer]) => Bound::With { original, initializer },
            (BoundKind::Initializer, elements) => Bound::Initializer { elements },
            (BoundKind::NestedInitializer, &[member, initializer]) => {
                Bound::NestedInitializer { member, initializer }
            }
            (BoundKind::Collection { has_creation: true }, &[ref elements @ .., creation]) => {
                Bound::Collection { elements, creation: Some(creation) }
            }
            (BoundKind::Collection { has_creation: false }, elements) => {
                Bound::Collection { elements, creation: None }
            }
            (BoundKind::Spread, &[source, element]) => Bound::Spread { source, element },

            (BoundKind::DiscardPattern, []) => Bound::DiscardPattern,
            (BoundKind::ConstantPattern, &[value]) => Bound::ConstantPattern { value },
            (&BoundKind::RelationalPattern(op), &[value]) => Bound::RelationalPattern { op, value },
            (BoundKind::TypePattern, &[ty]) => Bound::TypePattern { ty },
            (BoundKind::DeclarationPattern, &[ty, designation]) => {
                Bound::DeclarationPattern { ty, designation }
            }
            (BoundKind::VarPattern, &[designation]) => Bound::VarPattern { designation },
            (BoundKind::DesignationList, &[targets, value]) => {
                Bound::DesignationList { targets, value }
            }
            (BoundKind::NotPattern, &[pattern]) => Bound::NotPattern { pattern },
            (&BoundKind::BinaryPattern { is_and }, &[left, right]) => {
                Bound::BinaryPattern { left, is_and, right }
            }
            (BoundKind::RecursivePattern, parts) => self.recursive_pattern(parts),
            (BoundKind::Subpattern, &[ref path @ .., pattern]) => {
                Bound::Subpattern { path, pattern }
            }
            (BoundKind::ListPattern, parts) => self.list_pattern(parts),
            (BoundKind::Gap, []) => Bound::Gap,
            (BoundKind::SlicePattern, &[slice, pattern]) => Bound::SlicePattern { slice, pattern },

            (BoundKind::Unresolved(failure), operands) => Bound::Unresolved { failure, operands },
            (BoundKind::Pending(_), _) => Bound::Pending,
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
            self.split_while(parts, |kind| matches!(kind, BoundKind::Attribute));
        let mut rest = rest.iter().copied();
        Bound::Parameter { attributes, ty: rest.next(), default: rest.next() }
    }

    fn recursive_pattern<'b>(&self, parts: &'b [BoundId]) -> Bound<'b> {
        let (ty, rest) = self.without_first(parts, |kind| matches!(kind, BoundKind::Type));
        let (rest, designation) = self.without_last(rest, is_designation);
        let (source, subpatterns) =
            self.without_first(rest, |kind| !matches!(kind, BoundKind::Subpattern));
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
    matches!(kind, BoundKind::Initializer)
}

fn is_designation(kind: &BoundKind) -> bool {
    matches!(kind, BoundKind::Declare(_) | BoundKind::Discard | BoundKind::DesignationList)
}

/// Whether it belongs to the written signature of a lambda or a local function.
fn is_header_part(kind: &BoundKind) -> bool {
    matches!(
        kind,
        BoundKind::Attribute | BoundKind::Parameter | BoundKind::ConstraintClause | BoundKind::Type
    )
}
