//! The state in which a body starts: its parameters, and the members that it has yet to initialize.

use rustc_hash::FxHashSet;
use sharpsight_syntax::{Node, Shape};

use super::attributes::receiver_promises;
use super::constructors::{Storage, storage_of};
use super::contracts::Marks;
use super::fitting::oblivious;
use super::slots::Key;
use super::state::Null;
use super::{NullState, Value, Walker};
use crate::{
    BodyKind, BodySite, Bound, MemberFlags, MemberId, MemberKind, MemberRef, Name, Nullability,
    Origin, Place, Symbol, Ty, TypeId,
};

/// Whether the text of an initializer shows that it is not null, which saves binding it.
fn is_plainly_not_null(value: Node<'_>) -> bool {
    let text = value.text();
    let is_one_term =
        !text.contains(['?', '.']) && !text.contains(" as ") && !text.contains("switch");
    is_one_term && ["new ", "new(", "[", "\""].iter().any(|start| text.starts_with(start))
}

impl Walker<'_, '_> {
    pub(super) fn prepare_entry(&mut self) {
        let mut used_members = FxHashSet::default();
        let body = self.body;
        for id in body.descendants() {
            match self.shape(id) {
                Bound::LocalFunction { function, header, .. } => {
                    self.note_local_contract(function, header);
                }
                Bound::Member { member, .. } => {
                    used_members.insert(member.id);
                }
                _ if body[id].broken => self.note_possible_stops(id),
                _ => {}
            }
        }
        let site = self.domain.site;
        let (Some(Symbol::Member(id)), BodyKind::Code { .. }) = (site.owner, site.kind) else {
            return;
        };
        let m = self.m;
        let member = m.member(id);
        self.domain.function = Some(id);
        if member.kind == MemberKind::Constructor {
            self.domain.duties = self.duties_of(id);
            used_members.retain(|&used| {
                m.member(used).owner == member.owner
                    && m.member(used).is_static() == member.is_static()
                    && !self.leaves_members_to_another()
            });
            used_members.extend(self.domain.duties.iter().map(|duty| duty.member));
            for used in used_members {
                self.start_uninitialized(used, member.owner);
            }
        }
        // A method cannot count on the members that it promises to set.
        let this = self.this(Some(m.instance_type(member.owner)));
        for (holder, promise) in self.promised_members(id) {
            if let Some(promised) = self.sibling(this, holder, promise.name) {
                self.doubt(promised);
            }
        }
    }

    /// A field or an automatic property holds its initializer's value, or else null.
    fn start_uninitialized(&mut self, id: MemberId, constructed: TypeId) {
        let m = self.m;
        let member = m.member(id);
        let ty = m.signature(id).ty;
        let Origin::Source(place) = member.origin else { return };
        if member.flags.contains(MemberFlags::CONST) || !self.can_be_null(ty) {
            return;
        }
        let null = match storage_of(m, place) {
            Storage::Initialized => self.initializer_state(id, place),
            Storage::Zeroed if ty.nullability() != Nullability::Oblivious => Null::MaybeDefault,
            Storage::Zeroed | Storage::None => return,
        };
        let container = m.instance_type(member.owner);
        let this = self.this(Some(m.instance_type(constructed)));
        if let Some(slot) = self.member_of(this, &MemberRef::new(id, container)).slot {
            self.set(slot, null);
        }
    }

    /// Binds and analyses a member's initializer, which is a body of its own.
    fn initializer_state(&self, id: MemberId, place: Place) -> Null {
        let m = self.m;
        let is_in_own_file = place.file == self.domain.site.place.file;
        let tree = if is_in_own_file { self.domain.tree } else { m.tree(place.file) };
        let declaration = tree.node(place.declarator.unwrap_or(place.node));
        if let Shape::Declarator { value: Some(value), .. }
        | Shape::Property { value: Some(value), .. } = declaration.shape()
            && is_plainly_not_null(value)
        {
            return Null::Never;
        }
        let span = declaration.span();
        let site =
            BodySite { kind: BodyKind::Initializer, owner: Some(Symbol::Member(id)), span, place };
        let body = m.bind(tree, &site, None);
        let Bound::Root { parts: &[value, ..] } = body.shape(body.root) else { return Null::Never };
        match m.null_flow(tree, &site, &body).state(value) {
            Some(NullState::MaybeNull) => Null::Maybe,
            Some(NullState::NotNull) | None => Null::Never,
        }
    }

    /// The field or property that an attribute of `member` names.
    pub(super) fn sibling(
        &mut self,
        receiver: Value,
        member: MemberId,
        name: Name,
    ) -> Option<Value> {
        let m = self.m;
        let owner = m.member(member).owner;
        let mut named = m.members_named(owner, name).into_iter();
        let sibling = named.find(|&id| m.member(id).kind != MemberKind::Method)?;
        Some(self.member_of(receiver, &MemberRef::new(sibling, m.instance_type(owner))))
    }

    /// The current value of a variable. A parameter of a member gets its slot when it is first
    /// used.
    pub(super) fn variable(&mut self, symbol: Symbol, ty: Option<Ty>) -> Value {
        if let Some(&slot) = self.domain.variables.get(&symbol) {
            return self.read(slot);
        }
        let Symbol::Parameter { name, owner } = symbol else {
            // The compiler takes a range variable of a query for not null, and tracks its members.
            let ty = ty.map(|ty| oblivious(self.m, ty));
            let slot = self.domain.slots.root(Key::Parameter(symbol), ty, Null::Never);
            return Value { slot: Some(slot), ..Value::not_null(ty) };
        };
        let marks = self.parameter_marks(name, owner);
        let initial = self.accepted(self.declared(ty), marks);
        let slot = self.domain.slots.root(Key::Parameter(symbol), ty, initial.null);
        self.read(slot)
    }

    /// What the attributes of a parameter say. The receiver of an extension block has no `owner`.
    pub(super) fn parameter_marks(&mut self, name: Name, owner: Option<MemberId>) -> Marks {
        let m = self.m;
        let Some(owner) = owner else {
            return match self.domain.site.owner {
                Some(Symbol::Member(id)) if m.is_in_extension_block(id) => {
                    receiver_promises(m, id).marks
                }
                _ => Marks::empty(),
            };
        };
        let contract = self.contract(owner);
        let parameters = &m.signature(owner).parameters;
        let Some(position) = parameters.iter().position(|parameter| parameter.name == name) else {
            // It is the `value` of a setter, for which the property's attributes speak.
            return contract.result.marks;
        };
        contract.parameters.get(position).map_or(Marks::empty(), |promises| promises.marks)
    }
}
