//! New objects, arrays and tuples, whose members start in the states that they are given.

use super::hazards::{Destination, Hazard};
use super::state::Null;
use super::transfers::Target;
use super::{Value, Walker};
use crate::{Bound, BoundId, MemberKind, MemberRef, Role, Ty, TyKind, TyList};

impl Walker<'_, '_> {
    pub(super) fn anonymous_object(&mut self, id: BoundId, members: &[BoundId]) -> Value {
        let m = self.m;
        let values = self.values(members);
        let mut ty = self.node(id).ty;
        // The pair that a query makes has fewer operands than members, and keeps its type.
        if let Some(bound) = ty
            && m.kind(bound).components().len() == values.len()
        {
            let mut types = values.iter().map(|&value| self.annotated(value));
            ty = Some(m.intern(m.kind(bound).map(|own| types.next().flatten().unwrap_or(own))));
        }
        self.with_elements(id, ty, &values)
    }

    /// Visits `new[] { a, b }`, whose elements are nullable if one of the values may be null.
    pub(super) fn inferred_array(&mut self, ty: Option<Ty>, initializer: BoundId) -> Value {
        let m = self.m;
        self.value(initializer);
        let mut values = Vec::new();
        self.collect_array_values(initializer, &mut values);
        let infer = |own| self.annotated(self.common_type(Some(own), &values)).unwrap_or(own);
        Value::not_null(ty.map(|array| m.intern(m.kind(array).map(infer))))
    }

    /// Checks the values of an array whose type is written, in rows to any depth.
    pub(super) fn check_array_values(&mut self, id: BoundId, element: Ty) {
        let Bound::Initializer { elements } = self.shape(id) else {
            return self.check_transfer(id, Target::plain(element, Destination::Storage));
        };
        for &value in elements {
            self.check_array_values(value, element);
        }
    }

    fn collect_array_values(&self, id: BoundId, values: &mut Vec<Value>) {
        let Bound::Initializer { elements } = self.shape(id) else {
            return values.push(self.own_value(id));
        };
        for &element in elements {
            self.collect_array_values(element, values);
        }
    }

    /// Visits `[a, ..b]`.
    pub(super) fn collection(
        &mut self,
        id: BoundId,
        elements: &[BoundId],
        creation: Option<BoundId>,
    ) -> Value {
        let collection = Value::not_null(self.node(id).ty);
        for &element in elements {
            let (stored, item) = match self.shape(element) {
                Bound::Spread { source, element } => (element, Some(self.enumerate(source))),
                _ => (element, None),
            };
            let mut value = stored;
            if let Bound::Call { call, arguments: &[.., argument], .. } = self.shape(stored)
                && call.role == Role::Implicit
                && self.m.member(call.target.id).name == "Add"
            {
                self.supply(stored, collection);
                value = argument;
            }
            if let Some(item) = item {
                self.supply(value, item);
            }
            let result = self.value(stored);
            self.record(element, result);
        }
        if let Some(creation) = creation {
            self.value(creation);
        }
        collection
    }

    pub(super) fn tuple(&mut self, id: BoundId, elements: &[BoundId]) -> Value {
        self.values(elements);
        let values: Vec<_> = elements.iter().map(|&element| self.own_value(element)).collect();
        let ty = self.tuple_type(self.node(id).ty, &values);
        self.with_elements(id, ty, &values)
    }

    /// The tuple type `bound`, with the annotations of these values.
    pub(super) fn tuple_type(&self, bound: Option<Ty>, values: &[Value]) -> Option<Ty> {
        let bound = bound?;
        let types: Option<TyList> = values.iter().map(|&value| self.annotated(value)).collect();
        match types {
            Some(types) => Some(self.cx.tuple(&types, self.m.tuple_names(bound))),
            None => Some(bound),
        }
    }

    fn with_elements(&mut self, id: BoundId, ty: Option<Ty>, values: &[Value]) -> Value {
        let whole = self.temporary(id, Value::not_null(ty));
        for (position, &value) in values.iter().enumerate() {
            if let Some(slot) = self.element_of(whole, position).slot {
                self.store(slot, value);
            }
        }
        whole
    }

    /// The default value of a node's type. In a struct, each field that can be null is null.
    pub(super) fn zeroed(&mut self, id: BoundId) -> Value {
        let m = self.m;
        let ty = self.node(id).ty;
        if let Some(structure) = ty
            && !self.can_be_null(structure)
            && !self.is_scalar(structure)
            && let Some(def) = m.definition(structure)
        {
            let whole = self.temporary(id, Value::not_null(ty));
            for id in m.members(def) {
                let member = m.member(id);
                if member.kind == MemberKind::Field
                    && !member.is_static()
                    && let Some(slot) = self.member_of(whole, &MemberRef::new(id, structure)).slot
                {
                    // The compiler lets a field of a type parameter pass for that type.
                    self.set(slot, Null::Maybe);
                }
            }
            return whole;
        }
        self.typed(ty, Null::MaybeDefault)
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
        if let Some(slot) = self.unwrapped(whole).slot {
            self.store(slot, value);
        }
        whole
    }

    /// The object that the node `id` has made, once its initializer has run, if it has one.
    pub(super) fn initialized(
        &mut self,
        id: BoundId,
        object: Value,
        initializer: Option<BoundId>,
    ) -> Value {
        let Some(initializer) = initializer else { return object };
        self.unfork();
        let object = self.temporary(id, object);
        self.initialize(object, initializer);
        object
    }

    fn initialize(&mut self, object: Value, initializer: BoundId) {
        let Bound::Initializer { elements } = self.shape(initializer) else { return };
        for &element in elements {
            self.supply(element, object);
            let member = match self.shape(element) {
                Bound::NestedInitializer { member, initializer } => {
                    let inner = self.value(member);
                    if self.may_be_null(inner) && self.body.children(initializer).next().is_some() {
                        self.warn(initializer, Hazard::Filled);
                    }
                    let inner = Value { null: Null::Never, ..inner };
                    self.record(element, inner);
                    self.initialize(inner, initializer);
                    member
                }
                Bound::Assign { target, .. } => {
                    self.value(element);
                    target
                }
                _ => {
                    self.value(element);
                    continue;
                }
            };
            // Neither the member nor its assignment is a value that anything reads.
            for id in [member, element] {
                self.record(id, Value::not_null(self.result(id).ty));
            }
        }
    }
}
