//! The state in which a body starts: its parameters, and the members that it has yet to initialize.

use rustc_hash::FxHashSet;
use sharpsight_syntax::{Kind, Modifiers, Shape};

use super::contracts::Marks;
use super::slots::Key;
use super::state::Null;
use super::{NullState, Value, Walker};
use crate::declared::Header;
use crate::{
    BodyKind, BodySite, BoundKind, MemberFlags, MemberId, MemberKind, MemberRef, Name, Nullability,
    Origin, Place, Symbol, Ty,
};

impl Walker<'_> {
    pub(super) fn enter(&mut self) {
        let mut used = FxHashSet::default();
        for id in self.body.descendants() {
            match &self.node(id).kind {
                BoundKind::LocalFunction(function) => self.note_local_contract(*function, id),
                BoundKind::Member { member, .. } => _ = used.insert(member.id),
                _ => {}
            }
        }
        let (Some(Symbol::Member(id)), BodyKind::Code { .. }) = (self.site.owner, self.site.kind)
        else {
            return;
        };
        let member = self.m.member(id);
        if member.kind == MemberKind::Constructor && !self.calls_own_constructor() {
            let fields = used.into_iter().filter(|&field| {
                self.m.member(field).owner == member.owner
                    && self.m.member(field).is_static() == member.is_static()
            });
            fields.for_each(|field| self.start_uninitialized(field));
        }
        // A method cannot count on the members that it promises to set.
        let this = self.this(Some(self.m.instance_type(member.owner)));
        for &(_, name) in &self.contract(id).result.members {
            if let Some(promised) = self.sibling(this, id, name) {
                self.doubt(promised);
            }
        }
    }

    fn calls_own_constructor(&self) -> bool {
        let is_own = |shape| matches!(shape, Shape::ConstructorInitializer { is_base: false, .. });
        self.tree.node(self.site.place.node).children().any(|child| is_own(child.shape()))
    }

    /// A field or an automatic property holds its initializer's value, or else null.
    fn start_uninitialized(&mut self, id: MemberId) {
        let m = self.m;
        let (member, ty) = (m.member(id), m.signature(id).ty);
        let Origin::Source(place) = member.origin else { return };
        if member.flags.contains(MemberFlags::CONST) || !self.can_be_null(ty) {
            return;
        }
        let node = m.tree(place.file).node(place.declarator.unwrap_or(place.node));
        let has_initializer = match node.shape() {
            Shape::Declarator { value, .. } => value.is_some(),
            Shape::Property { modifiers, accessors, value, .. } => {
                let is_automatic =
                    accessors.iter().any(|accessor| Header::of(accessor).body.is_none())
                        && !modifiers.intersects(Modifiers::ABSTRACT | Modifiers::EXTERN);
                if !is_automatic && value.is_none() {
                    return;
                }
                value.is_some()
            }
            _ => return,
        };
        let null = match has_initializer {
            true => self.initializer_state(id, place),
            false if ty.nullability() == Nullability::Oblivious => return,
            false => Null::MaybeDefault,
        };
        let container = m.instance_type(member.owner);
        let this = self.this(Some(container));
        if let Some(slot) = self.member_of(this, &MemberRef::new(id, container)).slot {
            self.set(slot, null);
        }
    }

    fn initializer_state(&self, id: MemberId, place: Place) -> Null {
        let m = self.m;
        let tree = if place.file == self.site.place.file { self.tree } else { m.tree(place.file) };
        let span = tree.node(place.declarator.unwrap_or(place.node)).span();
        let site =
            BodySite { kind: BodyKind::Initializer, owner: Some(Symbol::Member(id)), span, place };
        let body = m.bind(tree, &site, None);
        let state = body[body.root]
            .children
            .first()
            .and_then(|&value| m.null_flow(tree, &site, &body).state(value));
        if state == Some(NullState::MaybeNull) { Null::Maybe } else { Null::Never }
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
        let named = m
            .members_named(owner, name)
            .into_iter()
            .find(|&id| m.member(id).kind != MemberKind::Method)?;
        Some(self.member_of(receiver, &MemberRef::new(named, m.instance_type(owner))))
    }

    /// The current value of a variable. A parameter of a member gets its slot when it is first
    /// used.
    pub(super) fn variable(&mut self, symbol: Symbol, ty: Option<Ty>) -> Value {
        let slot = match (self.variables.get(&symbol), symbol) {
            (Some(&slot), _) => slot,
            (None, Symbol::Parameter { name, owner }) => {
                let marks = self.parameter_marks(name, owner);
                let initial = self.accepted(self.declared(ty), marks);
                self.slots.root(Key::Parameter(symbol), ty, initial.null)
            }
            // The compiler does not follow the range variables of a query.
            (None, _) => return Value::not_null(ty),
        };
        self.read(slot)
    }

    pub(super) fn parameter_marks(&mut self, name: Name, owner: Option<MemberId>) -> Marks {
        let m = self.m;
        let Some(owner) = owner else {
            return match self.site.owner {
                Some(Symbol::Member(id)) if m.is_in_extension_block(id) => {
                    self.receiver_promises(id).marks
                }
                _ => Marks::empty(),
            };
        };
        let contract = self.contract(owner);
        match m.signature(owner).parameters.iter().position(|parameter| parameter.name == name) {
            Some(position) => {
                contract.parameters.get(position).map_or(Marks::empty(), |promises| promises.marks)
            }
            // The `value` of a setter.
            None => contract.result.marks,
        }
    }

    /// Whether a node's own syntax has `var` for a type.
    pub(super) fn has_var(&self, id: crate::BoundId) -> bool {
        self.syntax_kind(id) == Some(Kind::VarPattern)
            || self.node(id).mentions.iter().any(|mention| mention.role == crate::Role::Var)
    }
}
