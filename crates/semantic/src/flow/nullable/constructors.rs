//! The members that a constructor must set, because they start as null and may not stay so.

use sharpsight_syntax::{AccessorKind, Kind, Modifiers, Node, Shape, Tree};

use super::attributes::contract_of;
use super::contracts::Marks;
use super::fitting::is_open;
use super::hazards::Hazard;
use super::state::Null;
use super::{Nullable, Walker, analyse};
use crate::declared::{Header, has_attribute};
use crate::{
    BodyKind, BodySite, Bound, MemberFlags, MemberId, MemberKind, MemberRef, Model, Nullability,
    Origin, Place, Symbol, TypeId,
};

/// What a field or a property holds when a constructor starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Storage {
    Initialized,
    Zeroed,
    /// It is computed, so it holds nothing.
    None,
}

pub(super) fn storage_of(m: &Model, place: Place) -> Storage {
    let elsewhere = Modifiers::ABSTRACT | Modifiers::EXTERN | Modifiers::PARTIAL | Modifiers::CONST;
    if Header::of(m.node(place)).modifiers.intersects(elsewhere) {
        return Storage::None;
    }
    let declaration = m.tree(place.file).node(place.declarator.unwrap_or(place.node));
    match declaration.shape() {
        Shape::Declarator { value: Some(_), .. } | Shape::Property { value: Some(_), .. } => {
            Storage::Initialized
        }
        Shape::Declarator { .. } => Storage::Zeroed,
        Shape::Property { is_event: false, params: None, accessors, .. }
            if accessors.iter().any(|accessor| Header::of(accessor).body.is_none())
                || has_field_keyword(declaration) =>
        {
            Storage::Zeroed
        }
        _ => Storage::None,
    }
}

fn has_field_keyword(property: Node<'_>) -> bool {
    let is_keyword = |node: Node<'_>| node.kind() == Kind::FieldKeyword;
    property.kind() == Kind::Property
        && property.text().contains("field")
        && property.descendants().any(|node| match node.kind() {
            Kind::Deferred => node.tree().parse_deferred(node).root().descendants().any(is_keyword),
            _ => is_keyword(node),
        })
}

/// Whether the `field` of a property may be null, whatever the property's type. It may if the
/// getter copes with that, as `get => field ??= Load();` does.
pub(super) fn has_nullable_field(m: &Model, tree: &Tree, property: MemberId, place: Place) -> bool {
    let declaration = tree.node(place.node);
    let is_getter =
        |node: &Node<'_>| matches!(node.shape(), Shape::Accessor { kind: AccessorKind::Get, .. });
    let getter = declaration.children().find(is_getter);
    let Some(code) = Header::of(getter.unwrap_or(declaration)).body else {
        return getter.is_none();
    };
    let kind = BodyKind::Code { accessor: getter.map(Node::id) };
    let site = BodySite { kind, owner: Some(Symbol::Member(property)), span: code.span(), place };
    let body = m.bind(tree, &site, None);
    let hazards = |is_nullable| {
        let mut domain = Nullable::new(tree, &site, &body);
        domain.is_field_nullable = Some(is_nullable);
        analyse(m, &body, domain).hazards.len()
    };
    hazards(true) <= hazards(false)
}

/// A member that is null until a constructor sets it, and whose type forbids that.
#[derive(Clone, Copy)]
pub(crate) struct Duty {
    pub member: MemberId,
    pub has_field_keyword: bool,
    /// The least state that is wrong for it.
    worst: Null,
}

impl Duty {
    pub fn of(m: &Model, id: MemberId) -> Option<Duty> {
        let member = m.member(id);
        if !matches!(member.kind, MemberKind::Field | MemberKind::Property | MemberKind::Event) {
            return None;
        }
        let Origin::Source(place) = member.origin else { return None };
        let ty = m.signature(id).ty;
        if ty.nullability() == Nullability::Oblivious
            || m.is_value_type(ty)
            || m.is_pointer(ty)
            || m.is_unknown(ty)
            || storage_of(m, place) != Storage::Zeroed
        {
            return None;
        }
        let marks = contract_of(m, id).result.marks;
        let is_promised = marks.contains(Marks::NOT_NULL) && !marks.contains(Marks::UNSURE);
        let has_field_keyword = has_field_keyword(m.node(place));
        let may_stay_null = marks.intersects(Marks::ALLOW_NULL | Marks::MAYBE_NULL)
            || (ty.nullability() == Nullability::Annotated && !is_promised)
            || (has_field_keyword && has_nullable_field(m, m.tree(place.file), id, place));
        let worst = if is_open(m, ty) && !is_promised { Null::MaybeDefault } else { Null::Maybe };
        (!may_stay_null).then_some(Duty { member: id, has_field_keyword, worst })
    }
}

/// Whether whoever creates the object must set a member: it is `required`, or the setter of a
/// required property promises to set it.
pub(crate) fn is_left_to_creator(m: &Model, id: MemberId) -> bool {
    let member = m.member(id);
    let is_required = |id: MemberId| m.member(id).flags.contains(MemberFlags::REQUIRED);
    let sets_it = |other: MemberId| {
        contract_of(m, other).result.members.iter().any(|promise| promise.name == member.name)
    };
    is_required(id)
        || m.member_table(member.owner).all.iter().any(|&it| is_required(it) && sets_it(it))
}

fn sets_required_members(m: &Model, constructor: MemberId) -> bool {
    match &m.member(constructor).origin {
        Origin::Source(place) | Origin::Synthesized(_, Some(place)) => {
            has_attribute(Header::of(m.node(*place)).attributes, "SetsRequiredMembers")
        }
        Origin::Imported(info) => {
            info.attributes.iter().any(|it| it.name.ends_with(".SetsRequiredMembersAttribute"))
        }
        _ => false,
    }
}

fn duties_in(m: &Model, owner: TypeId, is_static: bool) -> impl Iterator<Item = Duty> {
    let members = m.member_table(owner).all.iter().copied();
    members
        .filter(move |&id| m.member(id).is_static() == is_static)
        .filter_map(|id| Duty::of(m, id))
}

impl Walker<'_, '_> {
    /// The constructor that the body's constructor calls first, by `base` or `this`.
    fn chained_constructor(&self) -> Option<MemberId> {
        let Bound::Root { parts: &[first, ..] } = self.shape(self.body.root) else { return None };
        let Bound::Call { call, .. } = self.shape(first) else { return None };
        Some(call.target.id)
    }

    /// Whether `: this(...)` initializes the members. In a struct, `: this()` may just zero them.
    pub(super) fn leaves_members_to_another(&self) -> bool {
        let constructor = self.domain.tree.node(self.domain.site.place.node);
        let calls_this = constructor.children().any(|child| {
            matches!(child.shape(), Shape::ConstructorInitializer { is_base: false, .. })
        });
        let is_default = |id| {
            self.m.member(id).is_synthesized()
                && self.m.primary_constructor(self.m.member(id).owner) != Some(id)
        };
        calls_this && !self.chained_constructor().is_some_and(is_default)
    }

    pub(super) fn duties_of(&self, constructor: MemberId) -> Vec<Duty> {
        let m = self.m;
        let (owner, is_static) = (m.member(constructor).owner, m.member(constructor).is_static());
        let sets_required = sets_required_members(m, constructor);
        let mut duties = Vec::new();
        let is_alone = !self.leaves_members_to_another();
        if is_alone {
            let is_own = |duty: &Duty| sets_required || !is_left_to_creator(m, duty.member);
            duties.extend(duties_in(m, owner, is_static).filter(is_own));
        }
        // The required members that the chained constructor leaves unset fall to this one.
        if sets_required
            && self.chained_constructor().is_some_and(|it| !sets_required_members(m, it))
        {
            let classes = m.class_chain(m.instance_type(owner)).skip(usize::from(is_alone));
            for class in classes.filter_map(|class| m.definition(class)) {
                let is_left = |duty: &Duty| {
                    !m.member(duty.member)
                        .flags
                        .intersects(MemberFlags::VIRTUAL | MemberFlags::OVERRIDE)
                        && m.member(duty.member).flags.contains(MemberFlags::REQUIRED)
                };
                duties.extend(duties_in(m, class, false).filter(is_left));
            }
        }
        duties
    }

    /// The compiler reports each member at the constructor's name, whichever exit leaves it null.
    pub(super) fn check_members_are_set(&mut self, constructor: MemberId) {
        let m = self.m;
        let this = self.this(Some(m.instance_type(m.member(constructor).owner)));
        let name = self.domain.site.place.name_span(self.domain.tree);
        for Duty { member, has_field_keyword, worst } in self.domain.duties.clone() {
            let declared = MemberRef::new(member, m.instance_type(m.member(member).owner));
            if self.member_of(this, &declared).null >= worst {
                self.warn_at(name, Hazard::Unset { member, has_field_keyword });
            }
        }
    }
}
