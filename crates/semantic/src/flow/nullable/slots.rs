//! What is tracked: variables, temporaries, and paths of fields and properties from those.

use rustc_hash::FxHashMap;

use super::domain::NullStore;
use super::state::{Null, State};
use super::{Value, Walker};
use crate::types::elements::item_position;
use crate::{BoundId, Known, MemberId, MemberRef, Symbol, Ty, TyKind};

/// The longest path that is tracked, as in the compiler. `a.B.C` has depth 3.
const MAX_DEPTH: u8 = 5;
/// Objects that are stored in each other's fields multiply the paths. Past this many slots, a new
/// path is not tracked, and is as declared.
const MAX_SLOTS: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Slot(u32);

impl Slot {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What tells a slot from the others in its container.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    This,
    BackingField,
    Parameter(Symbol),
    /// The variable that a node declares, or the value that it makes.
    Node(BoundId),
    Member(MemberId),
    /// An element of a tuple or of an anonymous type, by its position.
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
    by_container_and_key: FxHashMap<(Option<Slot>, Key), Slot>,
    /// The state of each slot before anything is learnt about it.
    pub declared: State,
}

impl Slots {
    /// Finds or makes a slot. Its type is the latest one, since a later pass may infer another.
    fn slot(&mut self, container: Option<Slot>, key: Key, ty: Option<Ty>, declared: Null) -> Slot {
        if let Some(&slot) = self.by_container_and_key.get(&(container, key)) {
            self.entries[slot.index()].ty = ty;
            return slot;
        }
        let slot = Slot(self.entries.len() as u32);
        let mut depth = 1;
        if let Some(container) = container {
            let container = &mut self.entries[container.index()];
            container.members.push(slot);
            depth += container.depth;
        }
        self.entries.push(Entry { key, ty, depth, members: Vec::new() });
        self.by_container_and_key.insert((container, key), slot);
        self.declared.push(declared);
        slot
    }

    /// A slot that is in no other.
    pub fn root(&mut self, key: Key, ty: Option<Ty>, declared: Null) -> Slot {
        self.slot(None, key, ty, declared)
    }

    /// The slot of a member, unless that would pass a limit.
    fn member(&mut self, container: Slot, key: Key, declared: Value) -> Option<Slot> {
        let has_room = self.entries.len() < MAX_SLOTS
            || self.by_container_and_key.contains_key(&(Some(container), key));
        if !has_room || self.entry(container).depth >= MAX_DEPTH {
            return None;
        }
        Some(self.slot(Some(container), key, declared.ty, declared.null))
    }

    fn entry(&self, slot: Slot) -> &Entry {
        &self.entries[slot.index()]
    }

    /// The members that have slots now. It is a copy, so that the caller can make more.
    fn members(&self, slot: Slot) -> Vec<Slot> {
        self.entry(slot).members.clone()
    }
}

impl Walker<'_, '_> {
    pub(super) fn get(&self, slot: Slot) -> Null {
        self.state.get(slot, &self.domain.slots.declared)
    }

    /// Notes what has been learnt about a slot. An assignment is a [`Self::store`].
    pub(super) fn set(&mut self, slot: Slot, null: Null) {
        self.state.set(slot, null, &self.domain.slots.declared);
    }

    pub(super) fn read(&self, slot: Slot) -> Value {
        let ty = self.domain.slots.entry(slot).ty;
        Value { slot: Some(slot), ..self.typed(ty, self.get(slot)) }
    }

    pub(super) fn this(&mut self, ty: Option<Ty>) -> Value {
        let slot = self.domain.slots.root(Key::This, ty, Null::Never);
        Value { slot: Some(slot), ..Value::not_null(ty) }
    }

    /// Tracks the result of a node in a slot of its own.
    pub(super) fn temporary(&mut self, id: BoundId, value: Value) -> Value {
        let slot = self.domain.slots.root(Key::Node(id), value.ty, Null::Never);
        self.store(slot, value);
        Value { slot: Some(slot), ..value }
    }

    /// A field, property or event, in the state that it has now.
    pub(super) fn member_of(&mut self, receiver: Value, member: &MemberRef) -> Value {
        let m = self.m;
        let definition = m.member(member.id);
        if let Some(position) = item_position(&definition.name)
            && m.is(member.container, Known::ValueTuple)
        {
            return self.element_of(receiver, position);
        }
        let declared = self.declared_member(&self.seen_through(receiver.ty, member));
        if declared.ty.is_some_and(|ty| self.is_scalar(ty)) {
            return declared;
        }
        // An override shares its slot with what it overrides.
        let id = if definition.is_override() { m.least_overridden(member).id } else { member.id };
        if definition.is_static() {
            let slot = self.domain.slots.root(Key::Member(id), declared.ty, declared.null);
            return self.read(slot);
        }
        self.part_of(receiver, Key::Member(id), declared)
    }

    /// An element of a tuple or of an anonymous type, in the state that it has now.
    pub(super) fn element_of(&mut self, whole: Value, position: usize) -> Value {
        let declared = self.declared_element(whole.ty, position);
        self.part_of(whole, Key::Element(position), declared)
    }

    /// A part that cannot be tracked is as declared.
    fn part_of(&mut self, whole: Value, key: Key, declared: Value) -> Value {
        if let Some(container) = whole.slot
            && let Some(slot) = self.domain.slots.member(container, key, declared)
        {
            return self.read(slot);
        }
        declared
    }

    fn declared_element(&self, whole: Option<Ty>, position: usize) -> Value {
        let ty = whole.and_then(|whole| match self.m.kind(whole) {
            TyKind::Anonymous(members) => members.get(position).map(|&(_, ty)| ty),
            _ => self.m.tuple_elements(whole)?.get(position).copied(),
        });
        self.declared(ty)
    }

    /// What a `Nullable<T>` holds. Any other value stays as it is.
    pub(super) fn unwrapped(&mut self, value: Value) -> Value {
        let m = self.m;
        if let Some(ty) = value.ty
            && m.is(ty, Known::Nullable)
            && let Some(def) = m.definition(ty)
            && let Some(&property) = m.members_named(def, "Value".into()).first()
        {
            return self.member_of(value, &MemberRef::new(property, ty));
        }
        value
    }

    /// Whether a type is a number, a `bool` or an enum, in which there is nothing to track.
    pub(super) fn is_scalar(&self, ty: Ty) -> bool {
        self.m.is_enum(ty)
            || self.m.known(ty).is_some_and(|known| known.is_numeric() || known == Known::Bool)
    }

    /// Assigns a value. What is known about its members goes with it: after `b = a`, `b.Name` is
    /// in the state of `a.Name`.
    pub(super) fn store(&mut self, slot: Slot, value: Value) {
        if value.slot != Some(slot) {
            self.reset_members(slot);
            if let Some(source) = value.slot {
                self.copy_members(source, slot);
            }
        }
        self.overwrite(slot, value.null);
    }

    fn overwrite(&mut self, slot: Slot, null: Null) {
        self.set(slot, null);
        if null != Null::Never
            && self.state.is_reachable
            && let Some(stores) = &mut self.domain.null_stores
        {
            stores.push(NullStore { slot, null });
        }
    }

    /// How a part of a slot is declared.
    fn declared_under(&mut self, container: Slot, key: Key) -> Value {
        let ty = self.domain.slots.entry(container).ty;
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
        for member in self.domain.slots.members(slot) {
            let declared = self.declared_under(slot, self.domain.slots.entry(member).key);
            self.overwrite(member, declared.null);
            self.reset_members(member);
        }
    }

    /// Copies only the members that are not as declared, which keeps the slots few.
    fn copy_members(&mut self, source: Slot, target: Slot) {
        for member in self.domain.slots.members(source) {
            let key = self.domain.slots.entry(member).key;
            let declared = self.declared_under(target, key);
            let null = self.get(member);
            if member != target
                && (null != declared.null || self.knows_about_members(member))
                && let Some(copy) = self.domain.slots.member(target, key, declared)
            {
                self.overwrite(copy, null);
                self.copy_members(member, copy);
            }
        }
    }

    /// Whether a member, at any depth, is not as declared.
    fn knows_about_members(&self, slot: Slot) -> bool {
        let slots = &self.domain.slots;
        slots.entry(slot).members.iter().any(|&member| {
            let declared = State::reachable().get(member, &slots.declared);
            self.get(member) != declared || self.knows_about_members(member)
        })
    }

    /// A test for null says that the value may be null, whatever was believed before.
    pub(super) fn doubt(&mut self, value: Value) {
        if let Some(slot) = value.slot
            && value.ty.is_some_and(|ty| self.can_be_null(ty))
        {
            self.set(slot, self.get(slot).max(Null::Maybe));
        }
    }

    /// The members of a null cannot be read, so on this path they must not spoil what other paths
    /// know. Under `if (a == null || a.Name != null)`, `a.Name` is not null.
    pub(super) fn ignore_members(&mut self, slot: Slot) {
        for member in self.domain.slots.members(slot) {
            self.set(member, Null::Never);
            self.ignore_members(member);
        }
    }
}
