//! Expressions: the dispatch by kind, and those that need no module of their own.

use sharpsight_syntax::{Kind, List, LiteralValue, Node, Shape, UnaryOp, literal_value};

use super::calls::CallSite;
use super::{Binder, Mistake, Pending, nameless};
use crate::conversions::Source;
use crate::declared::last_ident;
use crate::{
    BoundId, BoundKind, Cause, Constant, ConversionKind, Known, Name, Role, Symbol, Ty, TyKind,
    Unresolved, Usage, Use,
};

/// Deeper than this, a chain of operators or calls is bound by a loop.
const RECURSION_BUDGET: u32 = 48;

/// The part of a chain that is bound before the link itself.
fn earlier_link(node: Node<'_>) -> Option<Node<'_>> {
    let target = match node.shape() {
        Shape::Binary { left, .. } => return Some(left),
        Shape::Unary { op: UnaryOp::SuppressNullable, operand, .. } => return Some(operand),
        Shape::Invocation { target, .. }
        | Shape::ElementAccess { target, .. }
        | Shape::MemberAccess { target, .. } => target,
        _ => return None,
    };
    match target.shape() {
        Shape::MemberAccess { target, .. } if node.kind() == Kind::Invocation => Some(target),
        _ => Some(target),
    }
    .filter(|earlier| earlier.kind() != Kind::Name)
}

impl<'t> Binder<'_, 't> {
    /// A value, a type, a namespace or a method group.
    pub(super) fn expression(&mut self, node: Node<'t>) -> BoundId {
        if let Some((_, bound)) = self.prebound.take_if(|(ahead, _)| *ahead == node) {
            return bound;
        }
        self.depth += 1;
        if self.depth > RECURSION_BUDGET && self.prebound.is_none() {
            let chain: Vec<_> =
                std::iter::successors(earlier_link(node), |&link| earlier_link(link)).collect();
            for link in chain.into_iter().rev() {
                self.prebound = Some((link, self.expression_by_kind(link)));
            }
        }
        let bound = self.expression_by_kind(node);
        self.depth -= 1;
        bound
    }

    /// A value, which may still be pending.
    pub(super) fn value(&mut self, node: Node<'t>) -> BoundId {
        let bound = self.expression(node);
        self.require_value(bound)
    }

    pub(super) fn require_value(&mut self, bound: BoundId) -> BoundId {
        if !matches!(self.node(bound).kind, BoundKind::Type | BoundKind::Namespace(_)) {
            return bound;
        }
        // The name may mean a member that an unknown base declares, so what it found instead is not
        // reported.
        let cause = self.own_type().and_then(|ty| self.m.supertypes(ty).unknown);
        let hidden = self
            .node(bound)
            .mentions
            .first()
            .filter(|_| self.node(bound).mentions.len() == 1)
            .zip(cause);
        if let Some((Use { site, target: Ok(Symbol::Type(ty)), .. }, cause)) = hidden {
            return self.fail(
                Unresolved::new(self.m.type_def(*ty).name, *site, Role::Name, cause)
                    .because(Mistake::TypeAsValue { ty: None }),
                *site,
                [],
            );
        }
        let span = self.span(bound);
        let mistake = Mistake::TypeAsValue { ty: self.node(bound).ty };
        let failure = nameless(span, self.cx.not_found()).because(mistake);
        self.fail(failure, span, [bound])
    }

    /// A value with its own type.
    pub(super) fn settled(&mut self, node: Node<'t>) -> BoundId {
        let value = self.value(node);
        self.settle(value)
    }

    pub(super) fn value_as(&mut self, node: Node<'t>, ty: Ty) -> BoundId {
        let value = self.value(node);
        self.convert(value, ty)
    }

    fn expression_by_kind(&mut self, node: Node<'t>) -> BoundId {
        let (m, span) = (self.m, node.span());
        match node.shape() {
            Shape::Name { ident, type_args } => self.simple_name(ident, type_args, span, false),
            Shape::MemberAccess { target, name } => self.member_access(target, name, span, false),
            Shape::Invocation { target, args } => self.invocation(node, target, args),
            Shape::Literal { .. } => self.literal(node),
            Shape::Binary { left, op, op_at, right } => self.binary(left, op, op_at, right, span),
            Shape::Unary { op, op_at, operand } => self.unary(op, op_at, operand, span),
            Shape::Assignment { left, op, op_at, right } => {
                self.assignment(left, op, op_at, right, span)
            }
            Shape::Parenthesized { expr } => {
                let inner = self.expression(expr);
                self.fresh(inner).span = span;
                inner
            }
            Shape::This {} => self.plain(node, self.own_type(), []),
            Shape::Base {} => self.plain(node, self.cx.within.and_then(|id| m.bases(id).base), []),
            Shape::FieldKeyword {} => {
                self.plain(node, self.member.map(|id| m.signature(id).ty), [])
            }
            Shape::ElementAccess { target, bracket_at, args } => {
                let receiver = self.settled(target);
                let arguments = self.arguments(args);
                self.element_access(receiver, arguments, bracket_at, span)
            }
            Shape::PointerAccess { target, name } => {
                let pointer = self.settled(target);
                let receiver = self.dereference(pointer, target.span());
                self.member_of(receiver, None, name, span, false)
            }
            Shape::ConditionalAccess { target, access } => {
                self.conditional_access(node, target, access)
            }
            Shape::ConditionalReceiver {} => self.placeholder(
                span,
                self.conditional_receiver.unwrap_or_else(|| m.unknown(Cause::SyntaxError)),
            ),
            Shape::Conditional { condition, then, otherwise } => {
                let children = [self.condition(condition), self.value(then), self.value(otherwise)];
                let ty = self.conditional_type(children[1], children[2]);
                self.branches(node, ty, children.to_vec())
            }
            Shape::SwitchExpression { expr, arms } => self.switch_expression(node, expr, arms),
            Shape::Cast { ty, expr } => {
                let (ty, mentions) = self.bind_type(ty);
                let value = self.value(expr);
                let bound = self.cast(value, ty, span);
                self.noting(bound, mentions)
            }
            Shape::As { expr, ty } | Shape::RefValue { expr, ty } => {
                let value = self.settled(expr);
                self.with_type_operand(node, ty, |ty| ty, Some(value))
            }
            Shape::Is { expr, pattern } => {
                let value = self.settled(expr);
                let pattern = self.pattern(pattern, self.type_of(value));
                self.plain(node, self.known(Known::Bool), [value, pattern])
            }
            Shape::TypeOf { ty } => {
                let result = self.cx.ty(Known::Type);
                self.with_type_operand(node, ty, |_| result, None)
            }
            Shape::SizeOf { ty } => self.size_of(node, ty),
            Shape::Default { ty } => {
                let bound = self.with_type_operand(node, ty, |ty| ty, None);
                self.with_constant(bound, self.default_value(self.type_of(bound)))
            }
            Shape::MakeRef { expr } | Shape::RefTypeOf { expr } => {
                let value = self.settled(expr);
                self.plain(
                    node,
                    self.known(if node.kind() == Kind::MakeRef {
                        Known::TypedReference
                    } else {
                        Known::Type
                    }),
                    [value],
                )
            }
            Shape::Await { expr } => {
                let value = self.settled(expr);
                self.awaited(
                    value,
                    CallSite::new(
                        Role::Await,
                        span.start,
                        sharpsight_syntax::Span::new(span.start, span.start + 5),
                        span,
                    ),
                )
            }
            Shape::Throw { expr } => {
                let exception = self.thrown(expr);
                self.plain(node, None, [exception])
            }
            Shape::Ref { expr } => {
                let variable = self.settled(expr);
                self.plain(node, self.node(variable).ty, [variable])
            }
            Shape::Checked { is_checked, expr } => {
                let inner = self.in_checked(is_checked, |b| b.value(expr));
                self.fresh(inner).span = span;
                inner
            }
            Shape::Range { from, to, .. } => {
                let index = self.cx.ty(Known::Index);
                let ends = [from, to].map(|end| end.map(|end| self.value(end)));
                let lifted =
                    ends.iter().flatten().any(|&end| m.is(self.type_of(end), Known::Nullable));
                let lift = |ty| if lifted { self.cx.nullable(ty) } else { ty };
                let (index, range) = (lift(index), lift(self.cx.ty(Known::Range)));
                let ends = ends.map(|end| end.map(|end| self.convert(end, index)));
                let children = ends.map(|end| self.or_absent(end, node));
                self.plain(node, Some(range), children)
            }
            Shape::InterpolatedString { parts } => self.interpolated_string(node, parts),
            Shape::Tuple { elements } => self.tuple(node, elements),
            Shape::Declaration { .. } => self.out_variable(node),
            Shape::Lambda { .. } => self.lambda(node),
            Shape::Query { clauses } => self.query(node, clauses),
            Shape::Collection { elements } => self.collection(node, elements),
            Shape::ObjectCreation { ty, args, initializer } => {
                self.object_creation(node, ty, args, initializer)
            }
            Shape::ArrayCreation { ty, initializer } => self.array_creation(node, ty, initializer),
            Shape::ImplicitArrayCreation { rank, initializer } => {
                self.implicit_array(node, rank.min(32) as u8, initializer)
            }
            Shape::StackAlloc { ty, initializer } => self.stack_alloc(node, ty, initializer),
            Shape::AnonymousObject { members } => self.anonymous_object(node, members),
            Shape::With { expr, initializer } => {
                let original = self.settled(expr);
                let changes = self.object_initializer(initializer, self.type_of(original));
                let copies = self.copy_uses(self.type_of(original), initializer.span());
                let bound = self.plain(node, self.node(original).ty, [original, changes]);
                self.noting(bound, copies)
            }
            Shape::AliasQualified { .. } => {
                let meaning = self.names.namespace_or_type(node);
                self.meaning_node(meaning, span)
            }
            Shape::Predefined { .. }
            | Shape::ArrayType { .. }
            | Shape::NullableType { .. }
            | Shape::PointerType { .. }
            | Shape::TupleType { .. }
            | Shape::FunctionPointerType { .. } => self.type_node(node),
            _ => {
                let operands: Vec<_> =
                    node.children().map(|child| self.expression(child)).collect();
                self.error(span, Cause::SyntaxError, operands)
            }
        }
    }

    fn with_type_operand(
        &mut self,
        node: Node<'t>,
        ty: Node<'t>,
        result: impl FnOnce(Ty) -> Ty,
        value: Option<BoundId>,
    ) -> BoundId {
        let operand = self.type_node(ty);
        self.plain(node, Some(result(self.type_of(operand))), value.into_iter().chain([operand]))
    }

    fn size_of(&mut self, node: Node<'t>, ty: Node<'t>) -> BoundId {
        let operand = self.type_node(ty);
        let ty = self.type_of(operand);
        let size = self.m.enum_underlying(ty).or(self.m.known(ty)).and_then(|known| match known {
            Known::Bool | Known::Byte | Known::SByte => Some(1),
            Known::Char | Known::Short | Known::UShort => Some(2),
            Known::Int | Known::UInt | Known::Float => Some(4),
            Known::Long | Known::ULong | Known::Double => Some(8),
            Known::Decimal => Some(16),
            _ => None,
        });
        let bound = self.plain(node, self.known(Known::Int), [operand]);
        self.with_constant(bound, size.map(Constant::Integer))
    }

    pub(super) fn default_value(&self, ty: Ty) -> Option<Constant> {
        match self.m.enum_underlying(ty).or(self.cx.numeric(ty)) {
            Some(known) => Constant::Integer(0).converted(known),
            None if self.m.is(ty, Known::Bool) => Some(Constant::Bool(false)),
            None => self.m.is_reference_type(ty).then_some(Constant::Null),
        }
    }

    fn literal(&mut self, node: Node<'t>) -> BoundId {
        let integer = |known, value: i128| (known, Constant::Integer(value));
        let (known, constant) = match literal_value(node) {
            Some(LiteralValue::Default) => {
                return self.defer(Pending::Default, node.span(), None, []);
            }
            Some(LiteralValue::Null) => {
                let null = self.plain(node, None, []);
                return self.with_constant(null, Some(Constant::Null));
            }
            Some(LiteralValue::Utf8String(_)) => {
                return self.plain(
                    node,
                    Some(self.cx.generic(Known::ReadOnlySpan, self.cx.ty(Known::Byte))),
                    [],
                );
            }
            None if node.text() == "__arglist" => {
                return self.plain(node, self.known(Known::ArgumentHandle), []);
            }
            None => return self.error(node.span(), Cause::SyntaxError, []),
            Some(LiteralValue::Bool(value)) => (Known::Bool, Constant::Bool(value)),
            Some(LiteralValue::Int(value)) => integer(Known::Int, value.into()),
            Some(LiteralValue::UInt(value)) => integer(Known::UInt, value.into()),
            Some(LiteralValue::Long(value)) => integer(Known::Long, value.into()),
            Some(LiteralValue::ULong(value)) => integer(Known::ULong, value.into()),
            Some(LiteralValue::Char(value)) => integer(Known::Char, value.into()),
            Some(LiteralValue::Float(value)) => (Known::Float, Constant::Real(value.into())),
            Some(LiteralValue::Double(value)) => (Known::Double, Constant::Real(value)),
            Some(LiteralValue::Decimal { mantissa, scale }) => {
                let Some(value) = Constant::decimal(mantissa as i128, scale) else {
                    unreachable!("the lexer gives only values that a decimal can hold");
                };
                (Known::Decimal, value)
            }
            Some(LiteralValue::String(text)) => (Known::String, Constant::String(text.into())),
        };
        let bound = self.plain(node, self.known(known), []);
        self.with_constant(bound, Some(constant))
    }

    /// The name that an expression lends to a tuple's element or an anonymous type's member.
    pub(super) fn lent_name(node: Node<'t>) -> Option<Name> {
        match node.shape() {
            Shape::ConditionalAccess { access: inner, .. }
            | Shape::Unary { op: UnaryOp::SuppressNullable, operand: inner, .. } => {
                Self::lent_name(inner)
            }
            Shape::PointerAccess { name, .. } => Self::lent_name(name),
            _ => last_ident(node).map(|ident| ident.name()),
        }
    }

    fn tuple(&mut self, node: Node<'t>, elements: List<'t>) -> BoundId {
        let (mut values, mut names, mut lent, mut mentions) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for element in elements {
            let Shape::Argument { name, expr, .. } = element.shape() else { continue };
            values.push(self.value(expr));
            names.push(name.map(|name| name.name()));
            lent.push(name.map(|name| name.name()).or_else(|| Self::lent_name(expr)));
            mentions.extend(name.map(|name| {
                Use::new(name.span(), Role::Name, Usage::Write, Symbol::Element(name.name()))
            }));
        }
        let is_reserved = |name: Name| {
            let is_item =
                name.strip_prefix("Item").is_some_and(|number| number.parse::<u32>().is_ok());
            is_item
                || matches!(
                    name.as_str(),
                    "Rest" | "ToString" | "Equals" | "GetHashCode" | "CompareTo" | "Deconstruct"
                )
        };
        for (name, candidate) in names.iter_mut().zip(&lent) {
            let is_unique = lent.iter().filter(|other| *other == candidate).count() == 1;
            *name = name.or(candidate.filter(|&candidate| is_unique && !is_reserved(candidate)));
        }
        let types: Option<Vec<Ty>> = values.iter().map(|&value| self.node(value).ty).collect();
        let ty = types.map(|types| self.cx.tuple(&types, &names));
        let bound = self.defer(Pending::Tuple { names }, node.span(), ty, values);
        self.noting(bound, mentions)
    }

    fn conditional_access(
        &mut self,
        node: Node<'t>,
        target: Node<'t>,
        access: Node<'t>,
    ) -> BoundId {
        let m = self.m;
        let tested = self.settled(target);
        let outer = self.conditional_receiver.replace(m.strip_nullable(self.type_of(tested)));
        let rest = self.settled(access);
        self.conditional_receiver = outer;
        let ty = self.type_of(rest);
        self.plain(
            node,
            Some(if m.is_liftable(ty) { self.cx.nullable(ty) } else { ty }),
            [tested, rest],
        )
    }

    /// The type of the branch to which the other converts.
    fn conditional_type(&mut self, then: BoundId, otherwise: BoundId) -> Option<Ty> {
        let (a, b) = (self.node(then).ty, self.node(otherwise).ty);
        if let Some(unknown) = a.into_iter().chain(b).find(|&ty| self.m.is_unknown(ty)) {
            return Some(unknown);
        }
        let mut candidates = crate::TyList::new();
        candidates.extend(a.filter(|&ty| self.conversion(otherwise, ty).is_some()));
        candidates.extend(b.filter(|&ty| self.conversion(then, ty).is_some()));
        match candidates[..] {
            [a, b] if self.m.same_type(a, b) => Some(self.m.merge_identical(a, b)),
            [a, b] => {
                let to = |from, to| {
                    self.cx
                        .implicit(Source::Type(from), to)
                        .is_some_and(|c| c.kind != ConversionKind::Dynamic)
                };
                (to(a, b) != to(b, a)).then(|| if to(a, b) { b } else { a })
            }
            _ => candidates.first().copied(),
        }
    }

    /// The tested value, then a `SwitchArm` of pattern, guard and value for each arm.
    fn switch_expression(&mut self, node: Node<'t>, expr: Node<'t>, arms: List<'t>) -> BoundId {
        let tested = self.settled(expr);
        let (mut children, mut values) = (vec![tested], Vec::new());
        for arm in arms {
            let Shape::SwitchArm { pattern, guard, expr } = arm.shape() else { continue };
            let pattern = self.pattern(pattern, self.type_of(tested));
            let guard = guard.map(|guard| self.condition(guard));
            let parts = [pattern, self.or_absent(guard, arm), self.value(expr)];
            values.push(parts[2]);
            children.push(self.plain(arm, None, parts));
        }
        let types: Vec<Ty> = values.iter().filter_map(|&value| self.node(value).ty).collect();
        let ty = self
            .best_type(&types)
            .filter(|&ty| values.iter().all(|&value| self.conversion(value, ty).is_some()));
        self.branches(node, ty, children)
    }

    fn branches(&mut self, node: Node<'t>, ty: Option<Ty>, children: Vec<BoundId>) -> BoundId {
        let chosen = match (&self.node(children[0]).constant, &children[1..]) {
            (Some(Constant::Bool(is_true)), &[a, b])
                if node.kind() == Kind::Conditional
                    && self.node(a).constant.is_some()
                    && self.node(b).constant.is_some() =>
            {
                self.node(if *is_true { a } else { b }).constant.clone().filter(|_| ty.is_some())
            }
            _ => None,
        };
        let bound = self.defer(Pending::Branches(node.kind()), node.span(), ty, children);
        self.with_constant(bound, chosen)
    }

    pub(super) fn dereference(
        &mut self,
        pointer: BoundId,
        span: sharpsight_syntax::Span,
    ) -> BoundId {
        match *self.m.kind(self.type_of(pointer)) {
            TyKind::Pointer(element) => {
                self.add(BoundKind::Unary(UnaryOp::Dereference), span, Some(element), [pointer])
            }
            _ => self.error(
                span,
                self.cause_in(&[pointer]).unwrap_or(Cause::NoMatchingOverload),
                [pointer],
            ),
        }
    }

    /// Why the type of one of these operands is unknown or left to run time.
    pub(super) fn cause_in(&self, operands: &[BoundId]) -> Option<Cause> {
        let types = || operands.iter().filter_map(|&operand| self.node(operand).ty);
        types()
            .find_map(|ty| self.m.unknown_cause(ty))
            .or_else(|| types().any(|ty| self.m.is_dynamic(ty)).then_some(Cause::Dynamic))
    }
}
