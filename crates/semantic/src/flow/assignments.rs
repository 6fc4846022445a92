//! Declarations, assignments and deconstruction.

use sharpsight_syntax::{BinaryOp, Kind};

use super::contracts::Marks;
use super::slots::Key;
use super::state::Null;
use super::{Value, Walker};
use crate::{BoundId, BoundKind, MemberKind, Nullability, RefKind, Symbol, Ty};

impl Walker<'_> {
    pub(super) fn declarator(&mut self, id: BoundId, is_inferred: bool) {
        let value = self.children(id).first().map(|&initializer| self.value(initializer));
        self.assign(id, value.unwrap_or_else(|| self.declared(self.node(id).ty)), is_inferred);
    }

    pub(super) fn declare(
        &mut self,
        id: BoundId,
        symbol: Symbol,
        ty: Option<Ty>,
        value: Value,
    ) -> Value {
        let slot = self.slots.root(Key::Node(id), ty, Null::Never);
        self.variables.insert(symbol, slot);
        self.store(slot, value);
        self.record(id, Value { slot: Some(slot), ..self.declared(ty) });
        self.read(slot)
    }

    /// Visits a variable that is about to be assigned.
    pub(super) fn target(&mut self, id: BoundId) -> Value {
        match self.node(id).kind {
            BoundKind::Declare(_) | BoundKind::Discard => Value::not_null(self.node(id).ty),
            BoundKind::Syntax(Kind::Tuple) => {
                self.children(id).iter().for_each(|&part| _ = self.target(part));
                self.record(id, Value::not_null(self.node(id).ty))
            }
            _ => self.value(id),
        }
    }

    /// Stores into a target that has been visited, or declares it. `is_inferred` is set below a
    /// `var`.
    pub(super) fn assign(&mut self, target: BoundId, value: Value, is_inferred: bool) -> Value {
        let node = self.node(target);
        let is_inferred = is_inferred || self.has_var(target);
        match &node.kind {
            BoundKind::Absent => value,
            BoundKind::Declare(symbol) => {
                let ty = node.ty.map(|ty| {
                    if is_inferred { self.nullable_form(self.viewed_as(value.ty, ty)) } else { ty }
                });
                self.declare(target, *symbol, ty, value)
            }
            BoundKind::Discard => {
                let ty = node.ty.map(|ty| self.viewed_as(value.ty, ty));
                self.record(target, self.typed(ty, value.null))
            }
            BoundKind::Syntax(Kind::Tuple) => {
                let mut parts = Vec::new();
                for (position, &part) in node.children.iter().enumerate() {
                    let element = self.element_of(value, position);
                    parts.push(self.assign(part, element, is_inferred));
                }
                self.record(target, Value::not_null(self.tuple_type(node.ty, &parts)))
            }
            _ => {
                let variable = self.result(target);
                let null = if self.never_reads_null(target) { Null::Never } else { value.null };
                let stored = Value { slot: value.slot, ..self.typed(variable.ty, null) };
                variable.slot.into_iter().for_each(|slot| self.store(slot, stored));
                Value { slot: variable.slot, ..self.typed(variable.ty, value.null) }
            }
        }
    }

    /// Whether it is a property that may be set to null, and yet never gives it back.
    fn never_reads_null(&mut self, target: BoundId) -> bool {
        let BoundKind::Member { member, .. } = &self.node(target).kind else { return false };
        let marks = self.contract(member.id).result.marks;
        let is_annotated = self.m.signature(member.id).ty.nullability() == Nullability::Annotated;
        self.m.member(member.id).kind == MemberKind::Property
            && (is_annotated || marks.contains(Marks::ALLOW_NULL))
            && self.declared_member(member).null == Null::Never
    }

    pub(super) fn assignment(
        &mut self,
        target: BoundId,
        source: BoundId,
        is_compound: bool,
    ) -> Value {
        if !is_compound {
            self.target(target);
            let value = self.value(source);
            return self.assign(target, value, false);
        }
        let current = self.value(target);
        if self.operates_on_placeholder(source, target) {
            self.supply(source, Value { slot: None, ..current });
            let value = self.value(source);
            return self.assign(target, value, false);
        }
        if matches!(&self.node(target).kind, BoundKind::Member { member, .. } if self.m.member(member.id).kind == MemberKind::Event)
            && let Some(op) = self.event_operator(target)
        {
            let handler = self.value(source);
            let null =
                if op == BinaryOp::Add { current.null.min(handler.null) } else { Null::Maybe };
            current.slot.into_iter().for_each(|slot| self.set(slot, null));
            return Value::default();
        }
        // What is left is `??=`.
        let before = self.state.clone();
        self.learn_not_null(target);
        let present = std::mem::replace(&mut self.state, before);
        self.learn_null(target);
        let value = self.value(source);
        let stored = self.assign(target, value, false);
        self.join(present);
        self.typed(self.node(source).ty.map(|ty| self.viewed_as(current.ty, ty)), stored.null)
    }

    fn operates_on_placeholder(&self, operation: BoundId, target: BoundId) -> bool {
        let mut operands =
            std::iter::successors(Some(operation), |&outer| self.children(outer).first().copied());
        operands.any(|id| {
            matches!(self.node(id).kind, BoundKind::Placeholder)
                && self.node(id).span == self.node(target).span
        })
    }

    fn event_operator(&self, event: BoundId) -> Option<BinaryOp> {
        match self
            .tree
            .text()
            .as_bytes()
            .get(self.tree.skip_trivia(self.node(event).span.end) as usize)?
        {
            b'+' => Some(BinaryOp::Add),
            b'-' => Some(BinaryOp::Subtract),
            _ => None,
        }
    }

    /// Visits a tuple or a call of `Deconstruct`, and gives the parts.
    pub(super) fn split(&mut self, source: BoundId) -> Vec<Value> {
        let whole = self.value(source);
        match (whole.ty.and_then(|ty| self.m.tuple_elements(ty)), &self.node(source).kind) {
            (Some(types), _) => {
                (0..types.len()).map(|position| self.element_of(whole, position)).collect()
            }
            (None, BoundKind::Call(call)) => {
                let arguments = self.children(source)[usize::from(call.has_receiver)..]
                    .iter()
                    .zip(&call.arguments);
                let outputs = arguments.filter(|(_, binding)| binding.ref_kind == RefKind::Out);
                outputs.map(|(&output, _)| self.temporary(output, self.result(output))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The right side of a deconstruction, as a tuple of its converted parts.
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
