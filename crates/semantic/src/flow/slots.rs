//! What is tracked: variables, temporaries, and paths of fields and properties from those.

use rustc_hash::FxHashMap;

use super::state::{Null, State};
use super::{Value, Walker};
use crate::{BoundId, Known, MemberId, MemberRef, Symbol, Ty, TyKind};

/// The compiler tracks no longer path either.
const MAX_DEPTH: u8 = 5;
/// Objects that are stored in each other's fields multiply the paths. Past this, new ones are as
/// declared.
const MAX_SLOTS: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Slot(u32);

impl Slot {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    This,
    BackingField,
    Parameter(Symbol),
    /// The variable that a node declares, or the value that it makes.
    Node(BoundId),
    Member(MemberId),
    /// Of a tuple or an anonymous type.
    Element(usize),
}

struct Entry {
    key: Key,
    ty: Option<Ty>,
    depth: u8,
    members: Vec<Slot>,
}

#[derive(Default)]
pub(super) struct Slots {
    entries: Vec<Entry>,
    by_key: FxHashMap<(Option<Slot>, Key), Slot>,
    /// The state of each slot before anything is learnt about it.
    pub declared: State,
}

impl Slots {
    fn slot(&mut self, container: Option<Slot>, key: Key, ty: Option<Ty>, declared: Null) -> Slot {
        let slot = *self.by_key.entry((container, key)).or_insert_with(|| {
            let slot = Slot(self.entries.len() as u32);
            let depth = container.map_or(0, |container| self.entries[container.index()].depth) + 1;
            self.entries.push(Entry { key, ty, depth, members: Vec::new() });
            self.declared.push(declared);
            container
                .into_iter()
                .for_each(|container| self.entries[container.index()].members.push(slot));
            slot
        });
        self.entries[slot.index()].ty = ty;
        slot
    }

    pub fn root(&mut self, key: Key, ty: Option<Ty>, declared: Null) -> Slot {
        self.slot(None, key, ty, declared)
    }

    fn member(&mut self, container: Slot, key: Key, declared: Value) -> Option<Slot> {
        let has_room =
            self.entries.len() < MAX_SLOTS || self.by_key.contains_key(&(Some(container), key));
        (has_room && self.entries[container.index()].depth < MAX_DEPTH)
            .then(|| self.slot(Some(container), key, declared.ty, declared.null))
    }

    fn members(&self, slot: Slot) -> Vec<(Slot, Key)> {
        self.entries[slot.index()]
            .members
            .iter()
            .map(|&member| (member, self.entries[member.index()].key))
            .collect()
    }

    fn ty(&self, slot: Slot) -> Option<Ty> {
        self.entries[slot.index()].ty
    }
}

impl Walker<'_> {
    pub(super) fn get(&self, slot: Slot) -> Null {
        self.state.get(slot, &self.slots.declared)
    }

    pub(super) fn set(&mut self, slot: Slot, null: Null) {
        self.state.set(slot, null, &self.slots.declared);
    }

    pub(super) fn read(&self, slot: Slot) -> Value {
        Value { slot: Some(slot), ..self.typed(self.slots.ty(slot), self.get(slot)) }
    }

    pub(super) fn this(&mut self, ty: Option<Ty>) -> Value {
        Value { slot: Some(self.slots.root(Key::This, ty, Null::Never)), ..Value::not_null(ty) }
    }

    /// Tracks the result of a node in a slot of its own.
    pub(super) fn temporary(&mut self, id: BoundId, value: Value) -> Value {
        let slot = self.slots.root(Key::Node(id), value.ty, Null::Never);
        self.store(slot, value);
        Value { slot: Some(slot), ..value }
    }

    /// A field, property or event, in the state that it has now.
    pub(super) fn member_of(&mut self, receiver: Value, member: &MemberRef) -> Value {
        let m = self.m;
        let definition = m.member(member.id);
        let item = definition
            .name
            .strip_prefix("Item")
            .filter(|_| m.is(member.container, Known::ValueTuple));
        if let Some(position) = item.and_then(|number| number.parse::<usize>().ok()?.checked_sub(1))
        {
            return self.element_of(receiver, position);
        }
        let declared = self.declared_member(&self.seen_through(receiver.ty, member));
        let key = Key::Member(if definition.is_override() {
            m.least_overridden(member).id
        } else {
            member.id
        });
        let slot = match receiver.slot {
            _ if declared.ty.is_some_and(|ty| self.is_scalar(ty)) => None,
            _ if definition.is_static() => Some(self.slots.root(key, declared.ty, declared.null)),
            container => {
                container.and_then(|container| self.slots.member(container, key, declared))
            }
        };
        slot.map_or(declared, |slot| self.read(slot))
    }

    pub(super) fn element_of(&mut self, whole: Value, position: usize) -> Value {
        let declared = self.declared_element(whole.ty, position);
        let slot = whole
            .slot
            .and_then(|container| self.slots.member(container, Key::Element(position), declared));
        slot.map_or(declared, |slot| self.read(slot))
    }

    fn declared_element(&self, whole: Option<Ty>, position: usize) -> Value {
        self.declared(whole.and_then(|ty| match self.m.kind(ty) {
            TyKind::Anonymous(members) => members.get(position).map(|member| member.1),
            _ => self.m.tuple_elements(ty)?.get(position).copied(),
        }))
    }

    /// What a `Nullable<T>` holds; any other value as it is.
    pub(super) fn unwrapped(&mut self, value: Value) -> Value {
        let m = self.m;
        let nullable = value.ty.filter(|&ty| m.is(ty, Known::Nullable));
        let property = nullable.and_then(|ty| {
            Some(MemberRef::new(*m.members_named(m.definition(ty)?, "Value".into()).first()?, ty))
        });
        property.map_or(value, |property| self.member_of(value, &property))
    }

    /// Whether there is nothing to track in it.
    pub(super) fn is_scalar(&self, ty: Ty) -> bool {
        self.m.is_enum(ty)
            || self.m.known(ty).is_some_and(|known| known.is_numeric() || known == Known::Bool)
    }

    /// Assigns: the members of the slot take the states of the value's.
    pub(super) fn store(&mut self, slot: Slot, value: Value) {
        if value.slot != Some(slot) {
            self.reset_members(slot);
            value.slot.into_iter().for_each(|source| self.copy_members(source, slot));
        }
        self.overwrite(slot, value.null);
    }

    fn overwrite(&mut self, slot: Slot, null: Null) {
        self.set(slot, null);
        if let Some(stores) =
            self.null_stores.as_mut().filter(|_| null != Null::Never && self.state.is_reachable)
        {
            stores.push((slot, null));
        }
    }

    fn declared_under(&mut self, container: Slot, key: Key) -> Value {
        let ty = self.slots.ty(container);
        match key {
            Key::Member(id) => {
                let member = MemberRef::new(id, self.m.instance_type(self.m.member(id).owner));
                self.declared_member(&self.seen_through(ty, &member))
            }
            Key::Element(position) => self.declared_element(ty, position),
            _ => Value::default(),
        }
    }

    fn reset_members(&mut self, slot: Slot) {
        for (member, key) in self.slots.members(slot) {
            let declared = self.declared_under(slot, key);
            self.overwrite(member, declared.null);
            self.reset_members(member);
        }
    }

    fn copy_members(&mut self, source: Slot, target: Slot) {
        for (member, key) in self.slots.members(source) {
            let (declared, null) = (self.declared_under(target, key), self.get(member));
            if member != target
                && (null != declared.null || self.knows_about_members(member))
                && let Some(copy) = self.slots.member(target, key, declared)
            {
                self.overwrite(copy, null);
                self.copy_members(member, copy);
            }
        }
    }

    /// Whether a member, at any depth, is not as declared. Copying only those keeps the slots few.
    fn knows_about_members(&self, slot: Slot) -> bool {
        self.slots.entries[slot.index()].members.iter().any(|&member| {
            self.get(member) != State::reachable().get(member, &self.slots.declared)
                || self.knows_about_members(member)
        })
    }

    /// A test for null says that the slot may be null, whatever was believed before.
    pub(super) fn doubt(&mut self, value: Value) {
        if let Some(slot) = value.slot.filter(|_| value.ty.is_some_and(|ty| self.can_be_null(ty))) {
            self.set(slot, self.get(slot).max(Null::Maybe));
        }
    }

    /// The members of a null cannot be read, so on this path they must not spoil what other paths
    /// know.
    pub(super) fn ignore_members(&mut self, slot: Slot) {
        for (member, _) in self.slots.members(slot) {
            self.set(member, Null::Never);
            self.ignore_members(member);
        }
    }
}
