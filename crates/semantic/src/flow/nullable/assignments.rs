//! Declarations, assignments and deconstruction.

use sharpsight_syntax::BinaryOp;

use super::conditions::delegate_result;
use super::contracts::Marks;
use super::hazards::Destination;
use super::slots::Key;
use super::state::Null;
use super::transfers::Target;
use super::{Value, Walker};
use crate::{Bound, BoundId, MemberKind, MemberRef, Nullability, RefKind, Role, Symbol, Ty};

/// Where the type of a new variable comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Typing {
    /// From its own declaration, which may still say `var`.
    AsWritten,
    /// From its value, as for each variable of `var (a, b)`.
    Inferred,
}

impl Walker<'_, '_> {
    /// Whether a node's own syntax has `var` for a type.
    pub(super) fn has_var(&self, id: BoundId) -> bool {
        self.node(id).mentions.iter().any(|mention| mention.role == Role::Var)
    }

    pub(super) fn local_declaration(&mut self, id: BoundId, declarators: &[BoundId]) {
        let typing = if self.has_var(id) { Typing::Inferred } else { Typing::AsWritten };
        for &declarator in declarators {
            let value = match self.shape(declarator) {
                Bound::Declare { value: Some(initializer), .. } => {
                    let value = self.value(initializer);
                    self.check_assignment(declarator, initializer, typing);
                    value
                }
                _ => self.declared(self.node(declarator).ty),
            };
            self.assign(declarator, value, typing);
        }
    }

    /// Starts to track the variable that the node `id` declares.
    pub(super) fn declare(
        &mut self,
        id: BoundId,
        symbol: Symbol,
        ty: Option<Ty>,
        value: Value,
    ) -> Value {
        let slot = self.domain.slots.root(Key::Node(id), ty, Null::Never);
        self.domain.variables.insert(symbol, slot);
        self.store(slot, value);
        self.record(id, Value { slot: Some(slot), ..self.declared(ty) });
        self.read(slot)
    }

    /// Visits a variable that is about to be assigned.
    pub(super) fn target(&mut self, id: BoundId) -> Value {
        let ty = self.node(id).ty;
        match self.shape(id) {
            Bound::Declare { .. } | Bound::Discard => Value::not_null(ty),
            Bound::Tuple { elements } => {
                for &element in elements {
                    self.target(element);
                }
                self.record(id, Value::not_null(ty))
            }
            _ => self.value(id),
        }
    }

    /// Stores into a target that has been visited, or declares it. Gives the assignment's value.
    pub(super) fn assign(&mut self, target: BoundId, value: Value, typing: Typing) -> Value {
        let ty = self.node(target).ty;
        let typing = if self.has_var(target) { Typing::Inferred } else { typing };
        match self.shape(target) {
            Bound::Declare { symbol, .. } => {
                let ty = match typing {
                    Typing::AsWritten => ty,
                    Typing::Inferred => {
                        ty.map(|ty| self.nullable_form(self.viewed_as(value.ty, ty)))
                    }
                };
                self.declare(target, symbol, ty, value)
            }
            Bound::Discard => {
                let ty = ty.map(|ty| self.viewed_as(value.ty, ty));
                self.record(target, self.typed(ty, value.null))
            }
            Bound::Tuple { elements } => {
                let mut parts = Vec::with_capacity(elements.len());
                for (position, &element) in elements.iter().enumerate() {
                    let part = self.element_of(value, position);
                    parts.push(self.assign(element, part, typing));
                }
                self.record(target, Value::not_null(self.tuple_type(ty, &parts)))
            }
            Bound::Member { member, .. } if self.never_gives_null(member) => {
                self.assign_variable(target, value, Null::Never)
            }
            _ => self.assign_variable(target, value, value.null),
        }
    }

    /// `afterwards` is what reading the variable will give.
    fn assign_variable(&mut self, target: BoundId, value: Value, afterwards: Null) -> Value {
        let variable = self.result(target);
        if let Some(slot) = variable.slot {
            self.store(slot, Value { slot: value.slot, ..self.typed(variable.ty, afterwards) });
        }
        Value { slot: variable.slot, ..self.typed(variable.ty, value.null) }
    }

    /// Whether a property may be set to null and yet never gives it back, as
    /// `[AllowNull] string Name` does.
    fn never_gives_null(&mut self, member: &MemberRef) -> bool {
        if self.m.member(member.id).kind != MemberKind::Property {
            return false;
        }
        let accepts_null = self.m.signature(member.id).ty.nullability() == Nullability::Annotated
            || self.contract(member.id).result.marks.contains(Marks::ALLOW_NULL);
        accepts_null && self.declared_member(member).null == Null::Never
    }

    pub(super) fn assignment(&mut self, target: BoundId, source: BoundId) -> Value {
        self.target(target);
        let value = self.value(source);
        self.check_assignment(target, source, Typing::AsWritten);
        self.assign(target, value, Typing::AsWritten)
    }

    pub(super) fn compound_assignment(&mut self, target: BoundId, source: BoundId) -> Value {
        let current = self.value(target);
        if self.operates_on_placeholder(source, target) {
            let value = self.value_on(source, Value { slot: None, ..current });
            if let Some(variable) = self.target_of(target) {
                self.check_transfer(
                    source,
                    Target { destination: Destination::Storage, ..variable },
                );
            }
            return self.assign(target, value, Typing::AsWritten);
        }
        if let Some(op) = self.event_operator(target) {
            let handler = self.value(source);
            if let Some(ty) = current.ty
                && !self.is_suppressed(self.unconverted(source))
            {
                self.check_inside(self.unconverted(source), ty, Destination::Storage);
            }
            if let Some(slot) = current.slot {
                self.set(slot, delegate_result(current, op, handler));
            }
            return Value::default();
        }
        self.coalescing_assignment(target, current, source)
    }

    /// Visits the rest of `target ??= source`, where the target holds `current`.
    fn coalescing_assignment(&mut self, target: BoundId, current: Value, source: BoundId) -> Value {
        let before = self.state.clone();
        self.learn_not_null(target);
        let skipped = std::mem::replace(&mut self.state, before);

        self.learn_null(target);
        let value = self.value(source);
        self.check_assignment(target, source, Typing::AsWritten);
        let stored = self.assign(target, value, Typing::AsWritten);
        self.join(skipped);
        let ty = self.node(source).ty.map(|ty| self.viewed_as(current.ty, ty));
        self.typed(ty, stored.null)
    }

    /// Whether the value of a compound assignment is an operation on the target's old value.
    fn operates_on_placeholder(&self, operation: BoundId, target: BoundId) -> bool {
        let mut innermost = operation;
        while let Some(first) = self.body.children(innermost).next() {
            innermost = first;
        }
        matches!(self.shape(innermost), Bound::Placeholder)
            && self.node(innermost).span == self.node(target).span
    }

    /// If the target is an event, gives the operator after it, which the bound form does not keep.
    fn event_operator(&self, target: BoundId) -> Option<BinaryOp> {
        let Bound::Member { member, .. } = self.shape(target) else { return None };
        if self.m.member(member.id).kind != MemberKind::Event {
            return None;
        }
        let tree = self.domain.tree;
        let operator_at = tree.skip_trivia(self.node(target).span.end);
        match tree.text().as_bytes().get(operator_at as usize)? {
            b'+' => Some(BinaryOp::Add),
            b'-' => Some(BinaryOp::Subtract),
            _ => None,
        }
    }

    /// Visits a tuple or a call of `Deconstruct`, and gives the parts.
    pub(super) fn split(&mut self, source: BoundId) -> Vec<Value> {
        let whole = self.value(source);
        if let Some(types) = whole.ty.and_then(|ty| self.m.tuple_elements(ty)) {
            return (0..types.len()).map(|position| self.element_of(whole, position)).collect();
        }
        let mut parts = Vec::new();
        if let Bound::Call { call, arguments, .. } = self.shape(source) {
            for (&argument, binding) in arguments.iter().zip(&call.arguments) {
                if binding.ref_kind == RefKind::Out {
                    parts.push(self.temporary(argument, self.result(argument)));
                }
            }
        }
        parts
    }

    /// Visits the right side of a deconstruction, and gives a tuple of its converted parts.
    pub(super) fn deconstructed(
        &mut self,
        id: BoundId,
        source: BoundId,
        parts: &[BoundId],
    ) -> Value {
        for (&part, value) in parts.iter().zip(self.split(source)) {
            self.supply(part, value);
        }
        self.tuple(id, parts)
    }
}
