//! New objects, arrays, collections and tuples, whose members start in the states that they are
//! given.

use sharpsight_syntax::Kind;

use super::state::Null;
use super::{Value, Walker};
use crate::{BoundId, BoundKind, MemberKind, MemberRef, Ty, TyKind, TyList};

impl Walker<'_> {
    pub(super) fn creation(&mut self, id: BoundId, kind: Kind) -> Value {
        let (m, node) = (self.m, self.node(id));
        match (kind, node.children.as_slice()) {
            (Kind::Tuple, elements) => self.tuple(id, elements),
            (Kind::AnonymousObject, members) => {
                let values: Vec<_> = members.iter().map(|&member| self.value(member)).collect();
                let mut types = values.iter().map(|&value| self.annotated(value));
                // The pair that a query makes has fewer operands than members.
                let ty = node.ty.map(|ty| match m.kind(ty).components().len() == values.len() {
                    true => m.intern(m.kind(ty).map(|own| types.next().flatten().unwrap_or(own))),
                    false => ty,
                });
                self.with_elements(id, ty, &values)
            }
            (Kind::ObjectCreation, &[initializer])
                if self.syntax_kind(initializer) == Some(Kind::Initializer) =>
            {
                self.initialized(id, Value::not_null(node.ty), initializer)
            }
            (Kind::With, &[original, initializer]) => {
                let original = self.dereference(original);
                self.initialized(
                    id,
                    Value { slot: original.slot, ..Value::not_null(original.ty) },
                    initializer,
                )
            }
            (Kind::ImplicitArrayCreation, &[initializer]) => {
                self.value(initializer);
                let mut values = Vec::new();
                self.array_values(initializer, &mut values);
                let inferred =
                    |own| self.annotated(self.common_type(Some(own), &values)).unwrap_or(own);
                Value::not_null(node.ty.map(|ty| m.intern(m.kind(ty).map(inferred))))
            }
            (Kind::Spread, &[steps, item]) => {
                let element = self.enumerate(steps);
                self.supply(item, element);
                self.value(item)
            }
            _ => self.operands(id),
        }
    }

    fn array_values(&self, initializer: BoundId, values: &mut Vec<Value>) {
        for &child in self.children(initializer) {
            match self.syntax_kind(child) {
                Some(Kind::Initializer) => self.array_values(child, values),
                _ => values.push(self.result(child)),
            }
        }
    }

    pub(super) fn tuple(&mut self, id: BoundId, elements: &[BoundId]) -> Value {
        let values: Vec<_> = elements.iter().map(|&element| self.value(element)).collect();
        self.with_elements(id, self.tuple_type(self.node(id).ty, &values), &values)
    }

    pub(super) fn tuple_type(&self, bound: Option<Ty>, values: &[Value]) -> Option<Ty> {
        let types: Option<TyList> = values.iter().map(|&value| self.annotated(value)).collect();
        types
            .zip(bound)
            .map(|(types, bound)| self.cx.tuple(&types, self.m.tuple_names(bound)))
            .or(bound)
    }

    fn with_elements(&mut self, id: BoundId, ty: Option<Ty>, values: &[Value]) -> Value {
        let whole = self.temporary(id, Value::not_null(ty));
        for (position, &value) in values.iter().enumerate() {
            self.element_of(whole, position)
                .slot
                .into_iter()
                .for_each(|slot| self.store(slot, value));
        }
        whole
    }

    /// The default value of a node's type. In a struct, each field that can be null is.
    pub(super) fn zeroed(&mut self, id: BoundId) -> Value {
        let (m, ty) = (self.m, self.node(id).ty);
        let structure = ty.filter(|&ty| !self.can_be_null(ty) && !self.is_scalar(ty));
        let Some((structure, def)) = structure.and_then(|ty| Some((ty, m.definition(ty)?))) else {
            return self.typed(ty, Null::MaybeDefault);
        };
        let whole = self.temporary(id, Value::not_null(ty));
        for field in m
            .members(def)
            .filter(|&id| m.member(id).kind == MemberKind::Field && !m.member(id).is_static())
        {
            let field = self.member_of(whole, &MemberRef::new(field, structure));
            field.slot.into_iter().for_each(|slot| self.set(slot, Null::MaybeDefault));
        }
        whole
    }

    /// A value as a `Nullable<T>`, with what is known about its members.
    pub(super) fn wrapped(&mut self, id: BoundId, value: Value, nullable: Ty) -> Value {
        let ty = match (self.m.kind(nullable), value.ty) {
            (TyKind::Named { def, .. }, Some(inner)) => self.m.named(*def, [inner]),
            _ => nullable,
        };
        if value.slot.is_none() {
            return Value::not_null(Some(ty));
        }
        let whole = self.temporary(id, Value::not_null(Some(ty)));
        self.unwrapped(whole).slot.into_iter().for_each(|slot| self.store(slot, value));
        whole
    }

    pub(super) fn initialized(
        &mut self,
        id: BoundId,
        object: Value,
        initializer: BoundId,
    ) -> Value {
        let object = self.temporary(id, object);
        self.initialize(object, initializer);
        object
    }

    fn initialize(&mut self, object: Value, initializer: BoundId) {
        for &element in self.children(initializer) {
            self.supply(element, object);
            match (self.syntax_kind(element), self.children(element)) {
                (Some(Kind::Assignment), &[member, nested]) => {
                    let inner = self.value(member);
                    self.record(element, inner);
                    self.initialize(inner, nested);
                }
                _ => _ = self.value(element),
            }
            // Neither the member nor its assignment is a value that anything reads.
            let is_assignment = matches!(
                self.node(element).kind,
                BoundKind::Assign { .. } | BoundKind::Syntax(Kind::Assignment)
            );
            if let Some(&member) = self.children(element).first().filter(|_| is_assignment) {
                [member, element]
                    .into_iter()
                    .for_each(|id| _ = self.record(id, Value::not_null(self.result(id).ty)));
            }
        }
    }
}
