//! Expressions: the dispatch by kind, and member access.

use sharpsight_syntax::UnaryOp;

use super::assignments::Typing;
use super::attributes::receiver_promises;
use super::constructors::has_nullable_field;
use super::fitting::oblivious;
use super::hazards::{Destination, Hazard};
use super::slots::Key;
use super::state::Null;
use super::transfers::Target;
use super::{Value, Walker};
use crate::types::elements::element_position;
use crate::{
    Bound, BoundId, Constant, Known, MemberRef, Name, Nullability, Symbol, Ty, TyKind, TypeKind,
};

/// Deeper than this, a chain of operators or calls is visited by a loop.
const RECURSION_BUDGET: u32 = 48;

impl Walker<'_, '_> {
    /// Visits an expression whose outcome decides nothing.
    pub(super) fn value(&mut self, id: BoundId) -> Value {
        let value = self.visit(id);
        self.unfork();
        value
    }

    pub(super) fn values(&mut self, ids: &[BoundId]) -> Vec<Value> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    /// Visits an expression. If it is a condition, the state is left forked.
    pub(super) fn visit(&mut self, id: BoundId) -> Value {
        if self.domain.visited_ahead == Some(id) {
            self.domain.visited_ahead = None;
            return self.result(id);
        }
        self.domain.depth += 1;
        if self.domain.depth > RECURSION_BUDGET {
            self.visit_earlier_links(id);
        }
        let value = self.evaluate(id);
        self.domain.depth -= 1;
        value
    }

    /// Visits `a`, `a.B()` and `a.B().C()` in this order ahead of `a.B().C().D()`. Each then finds
    /// its first operand visited, and does not recurse.
    fn visit_earlier_links(&mut self, last: BoundId) {
        let mut chain = Vec::new();
        let mut link = last;
        while self.is_link(link)
            && let Some(first) = self.body.children(link).next()
            && self.is_link(first)
        {
            chain.push(first);
            link = first;
        }
        for link in chain.into_iter().rev() {
            self.evaluate(link);
            self.domain.visited_ahead = Some(link);
        }
    }

    /// Whether a node visits its first operand before it does anything else.
    fn is_link(&self, id: BoundId) -> bool {
        matches!(
            self.shape(id),
            Bound::Binary { .. }
                | Bound::Unary { .. }
                | Bound::Call { .. }
                | Bound::IndirectCall { .. }
                | Bound::Member { .. }
                | Bound::Element { .. }
                | Bound::ArrayAccess { .. }
                | Bound::CountedAccess { .. }
                | Bound::Convert { .. }
                | Bound::As { .. }
                | Bound::Is { .. }
                | Bound::With { .. }
                | Bound::Unresolved { .. }
        )
    }

    /// Visits a node, and records its result if it is a value.
    fn evaluate(&mut self, id: BoundId) -> Value {
        let ty = self.node(id).ty;
        let shape = self.shape(id);
        let mut value = match shape {
            Bound::Type | Bound::Namespace(_) | Bound::Absent => return Value::not_null(ty),
            Bound::Placeholder => return self.recorded(id).unwrap_or_else(|| self.declared(ty)),
            Bound::Parameter { .. } => {
                let value = self.operands(id);
                self.check_default(id);
                return value;
            }
            Bound::ConstraintClause { .. } | Bound::UsingDirective | Bound::DocReference => {
                return self.operands(id);
            }
            Bound::LocalDeclaration { declarators } => {
                self.local_declaration(id, declarators);
                return Value::default();
            }
            _ => self.evaluate_shape(id, shape),
        };
        self.fork_on_constant(id);
        let is_reachable = self.state.is_reachable
            || self.when_false.as_ref().is_some_and(|state| state.is_reachable);
        if !is_reachable || self.has_absorbed_suppression(id, shape) {
            value.null = Null::Never;
        }
        self.record(id, value)
    }

    /// A `!` after an expression that takes its type from its target, as in `default!`, has no
    /// node. It only widens the span.
    pub(super) fn has_absorbed_suppression(&self, id: BoundId, shape: Bound<'_>) -> bool {
        if !matches!(
            shape,
            Bound::Default { .. }
                | Bound::Conditional { .. }
                | Bound::SwitchExpression { .. }
                | Bound::Lambda { .. }
        ) {
            return false;
        }
        let span = self.node(id).span;
        let after_operands = match self.body.children(id).next_back() {
            Some(last) => self.node(last).span.end,
            None => span.start,
        };
        let rest = self.domain.tree.text().get(after_operands as usize..span.end as usize);
        rest.is_some_and(|rest| rest.contains('!'))
    }

    fn evaluate_shape(&mut self, id: BoundId, shape: Bound<'_>) -> Value {
        let node = self.node(id);
        let ty = node.ty;
        match shape {
            Bound::Literal if node.constant == Some(Constant::Null) => {
                self.typed(None, Null::MaybeDefault)
            }
            Bound::Default { .. } => self.zeroed(id),
            Bound::NameOf { .. } => Value::not_null(ty),

            Bound::Variable { symbol, .. } => self.variable(symbol, ty),
            Bound::Declare { .. } => self.assign(id, Value::not_null(ty), Typing::AsWritten),
            Bound::Discard => self.declared(ty),
            Bound::This | Bound::Base => self.this(ty),
            Bound::BackingField => self.backing_field(ty),
            Bound::Ref { variable } => self.value(variable),
            Bound::Member { member, receiver, .. } => self.member_access(member, receiver),
            Bound::Element { name, receiver, .. } => self.element_access(receiver, name),
            Bound::ArrayAccess { receiver, indices } => self.array_access(ty, receiver, indices),
            Bound::CountedAccess { receiver, position, call, .. } => {
                let whole = self.dereference(receiver);
                self.value(position);
                self.value_on(call, whole)
            }

            Bound::Call { call, receiver, arguments, initializer } => {
                let result = self.call(id, call, receiver, arguments);
                self.initialized(id, result, initializer)
            }
            Bound::IndirectCall { callee, arguments } => {
                self.dereference(callee);
                self.values(arguments);
                self.declared(ty)
            }
            Bound::Await { get_awaiter, get_result: Some(get_result), .. } => {
                let awaiter = self.value(get_awaiter);
                self.value_on(get_result, awaiter)
            }
            Bound::MethodReference { method, receiver, .. } => {
                self.method_reference(method, receiver);
                Value::not_null(ty)
            }
            Bound::Lambda { .. } => {
                self.lambda(id, ty, self.state.clone());
                Value::not_null(self.natural_type(id))
            }
            Bound::Query { translation: source } | Bound::IdentitySelect { source } => {
                let source = self.value(source);
                Value::not_null(source.ty.map(|ty| oblivious(self.m, ty)))
            }

            Bound::Convert { kind, is_cast, operand } => {
                // The binder also makes casts of its own, which have no text.
                if is_cast && node.span != self.node(operand).span {
                    self.written_cast(id, kind, operand)
                } else {
                    self.unwritten_conversion(id, kind, operand)
                }
            }
            Bound::As { value, .. } => self.as_operator(ty, value),
            Bound::Unary { op, operand } => self.unary(id, op, operand),
            Bound::Binary { left, op, right } => self.binary(ty, left, op, right),
            Bound::Range { from, to } => self.lifted(ty, from.into_iter().chain(to)),
            Bound::Is { value, pattern } => {
                let subject = self.subject(value, &[pattern]);
                let fork = self.pattern(pattern, &subject);
                self.set_fork(fork);
                Value::not_null(ty)
            }
            Bound::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise);
                self.common_type(ty, &[self.own_value(then), self.own_value(otherwise)])
            }
            Bound::SwitchExpression { value, arms } => {
                self.switch_expression(value, arms);
                let values = self.values_of_arms(arms).into_iter();
                let results: Vec<_> = values.map(|value| self.own_value(value)).collect();
                self.common_type(ty, &results)
            }
            Bound::ConditionalAccess { receiver, rest } => {
                self.conditional_access(id, receiver, rest)
            }
            Bound::Throw { exception } => {
                self.thrown(exception);
                self.stop();
                Value::default()
            }

            Bound::Assign { target, value } => self.assignment(target, value),
            Bound::CompoundAssign { target, value } => self.compound_assignment(target, value),
            Bound::CastBack { result, cast } => {
                let result = self.value(result);
                self.value_on(cast, result)
            }
            Bound::Deconstructed { source, parts } => self.deconstructed(id, source, parts),

            Bound::Tuple { elements } => self.tuple(id, elements),
            Bound::AnonymousObject { values } => self.anonymous_object(id, values),
            Bound::TypeParameterCreation { initializer } => {
                self.initialized(id, Value::not_null(ty), initializer)
            }
            Bound::With { original, initializer } => {
                let copy = Value { null: Null::Never, ..self.dereference(original) };
                self.initialized(id, copy, Some(initializer))
            }
            Bound::ArrayCreation { is_inferred: true, initializer: Some(initializer), .. } => {
                self.inferred_array(ty, initializer)
            }
            Bound::ArrayCreation { initializer: Some(initializer), .. } => {
                let array = self.operands(id);
                if let Some(&TyKind::Array { element, .. }) = ty.map(|ty| self.m.kind(ty)) {
                    self.check_array_values(initializer, element);
                }
                array
            }
            Bound::DelegateCreation { function } => {
                let delegate = self.operands(id);
                if let Some(ty) = ty {
                    let ty = ty.with_nullability(Nullability::NotAnnotated);
                    self.check_transfer(function, Target::plain(ty, Destination::Storage));
                }
                delegate
            }
            Bound::Unresolved { operands, .. } => self.unresolved(id, operands),
            Bound::Collection { elements, creation } => self.collection(id, elements, creation),
            _ => self.operands(id),
        }
    }

    /// Visits the children of a node whose own result is never null.
    fn operands(&mut self, id: BoundId) -> Value {
        let body = self.body;
        for child in body.children(id) {
            self.value(child);
        }
        Value::not_null(self.node(id).ty)
    }

    pub(super) fn values_of_arms(&self, arms: &[BoundId]) -> Vec<BoundId> {
        let mut results = Vec::with_capacity(arms.len());
        for &arm in arms {
            if let Bound::SwitchArm { value, .. } = self.shape(arm) {
                results.push(value);
            }
        }
        results
    }

    /// Gives its value to the placeholder on which a node is built. That is its innermost first
    /// operand, as `_` is in `_.Lines[0].Total`.
    pub(super) fn supply(&mut self, id: BoundId, value: Value) {
        let mut innermost = id;
        while let Some(first) = self.body.children(innermost).next() {
            innermost = first;
        }
        if let Bound::Placeholder = self.shape(innermost) {
            let ty = self.node(innermost).ty.map(|own| self.viewed_as(value.ty, own));
            self.record(innermost, Value { ty, ..value });
        }
    }

    /// Visits a node that is built on a placeholder for `supplied`.
    pub(super) fn value_on(&mut self, id: BoundId, supplied: Value) -> Value {
        self.supply(id, supplied);
        self.value(id)
    }

    /// Visits an operand that must not be null. From here on it is not, or else it has thrown.
    pub(super) fn dereference(&mut self, id: BoundId) -> Value {
        let value = self.value(id);
        if self.may_be_null(value) {
            let is_struct = value.ty.is_some_and(|ty| self.m.is(ty, Known::Nullable));
            self.warn(id, if is_struct { Hazard::Unwrapped } else { Hazard::Dereferenced });
        }
        self.learn_not_null(id);
        value
    }

    /// Whether a value may be null for all that is known. One of an unknown type may be a struct.
    pub(super) fn may_be_null(&self, value: Value) -> bool {
        value.null != Null::Never && !value.ty.is_some_and(|ty| self.m.is_unknown(ty))
    }

    pub(super) fn thrown(&mut self, exception: BoundId) {
        let value = self.value(exception);
        if self.may_be_null(value) && self.may_be_null(self.result(self.unconverted(exception))) {
            self.warn(exception, Hazard::Thrown);
        }
    }

    /// Visits what stands before the dot, if anything does.
    pub(super) fn receiver(&mut self, receiver: Option<BoundId>, member: &MemberRef) -> Value {
        let Some(receiver) = receiver else { return Value::default() };
        let m = self.m;
        let definition = m.member(member.id);
        let is_nullable_struct = self.node(receiver).ty.is_some_and(|ty| m.is(ty, Known::Nullable));
        let needs_value = definition.name == "Value" || definition.name == "GetType";
        let allows_null = (is_nullable_struct && !needs_value)
            || definition.is_static()
            || m.type_def(definition.owner).kind == TypeKind::Extension;
        let value = if allows_null { self.value(receiver) } else { self.dereference(receiver) };
        if m.is_in_extension_block(member.id) && !definition.is_static() {
            let marks = receiver_promises(m, member.id).marks;
            self.check_receiver(receiver, m.receiver(definition.owner), marks);
        }
        value
    }

    fn backing_field(&mut self, property_type: Option<Ty>) -> Value {
        let (tree, site) = (self.domain.tree, self.domain.site);
        let is_nullable = *self.domain.is_field_nullable.get_or_insert_with(|| {
            matches!(site.owner, Some(Symbol::Member(id)) if has_nullable_field(self.m, tree, id, site.place))
        });
        let ty = property_type.map(|ty| match ty.nullability() {
            Nullability::NotAnnotated if is_nullable => self.nullable_form(ty),
            _ => ty,
        });
        let declared = self.declared(ty);
        let slot = self.domain.slots.root(Key::BackingField, ty, declared.null);
        self.read(slot)
    }

    fn member_access(&mut self, member: &MemberRef, receiver: Option<BoundId>) -> Value {
        let m = self.m;
        let instance = self.receiver(receiver, member);
        let value = match m.constant(member.id) {
            Some(Constant::Null) => self.typed(Some(m.type_of(member)), Null::Maybe),
            // For a receiver `T? value`, the compiler infers `T` again, without its annotation.
            _ if m.is_in_extension_block(member.id)
                && m.receiver(m.member(member.id).owner).ty.nullability()
                    == crate::Nullability::Annotated
                && !m.type_args(member.container).is_empty() =>
            {
                Value::not_null(Some(super::fitting::oblivious(m, m.type_of(member))))
            }
            _ => self.member_of(instance, member),
        };
        // An attribute on the receiver, such as `[NotNullWhen(false)]`, may promise that it is set.
        if let Some(receiver) = receiver
            && m.is_in_extension_block(member.id)
            && !super::attributes::receiver_promises(m, member.id).marks.is_empty()
        {
            self.learn_not_null(receiver);
        }
        if let Some(receiver) = receiver
            && m.is(member.container, Known::Nullable)
            && m.member(member.id).name == "HasValue"
        {
            self.when(true, |walker| walker.learn_not_null(receiver));
        }
        self.keep_member_promises(instance, member.id);
        value
    }

    fn element_access(&mut self, receiver: BoundId, name: Name) -> Value {
        let whole = self.dereference(receiver);
        // Only the binder's type is sure to have the names that were used.
        let Some(ty) = self.node(receiver).ty else { return Value::default() };
        match element_position(self.m, ty, name) {
            Some(position) => self.element_of(whole, position),
            None => Value::default(),
        }
    }

    fn array_access(&mut self, ty: Option<Ty>, receiver: BoundId, indices: &[BoundId]) -> Value {
        let m = self.m;
        let whole = self.dereference(receiver);
        for &index in indices {
            self.value(index);
        }
        match (whole.ty.map(|array| m.kind(array)), ty) {
            (Some(&TyKind::Array { element, .. }), Some(ty)) if m.same_type(element, ty) => {
                self.declared(Some(element))
            }
            // A range gives an array of the same type.
            (Some(TyKind::Array { .. }), Some(_)) => Value::not_null(whole.ty),
            _ => self.declared(ty),
        }
    }

    /// Visits what a `foreach` or a spread goes through, and gives an element.
    pub(super) fn enumerate(&mut self, source: BoundId) -> Value {
        let m = self.m;
        if let Bound::Enumeration { get_enumerator, current, .. } = self.shape(source) {
            let enumerator = self.value(get_enumerator);
            return match current.map(|current| self.shape(current)) {
                Some(Bound::Member { member, .. }) => self.member_of(enumerator, member),
                _ => Value::default(),
            };
        }
        let element = self.dereference(source).ty.and_then(|ty| match *m.kind(ty) {
            TyKind::Array { element, .. } => Some(element),
            _ if m.is(ty, Known::String) => Some(self.cx.ty(Known::Char)),
            _ => None,
        });
        self.declared(element)
    }

    /// Visits an operator on values, whose result is null if a nullable operand is.
    pub(super) fn lifted(
        &mut self,
        ty: Option<Ty>,
        operands: impl IntoIterator<Item = BoundId>,
    ) -> Value {
        let mut null = Null::Never;
        for operand in operands {
            null = null.max(self.value(operand).null);
        }
        self.typed(ty, null)
    }

    fn unary(&mut self, id: BoundId, op: UnaryOp, operand: BoundId) -> Value {
        let ty = self.node(id).ty;
        match op {
            UnaryOp::Not if ty.is_some_and(|ty| self.m.is(ty, Known::Bool)) => {
                let fork = self.condition(operand);
                self.set_fork(fork.negated());
                Value::not_null(ty)
            }
            UnaryOp::SuppressNullable => {
                let value = Value { null: Null::Never, ..self.visit(operand) };
                self.record(operand, value)
            }
            UnaryOp::AddressOf | UnaryOp::Dereference => self.operands(id),
            _ => self.lifted(ty, [operand]),
        }
    }
}
