//! Which member overrides or implements which (the standard's "Override methods" and "Interface
//! mapping").

use sharpsight_syntax::{AccessorKind, Node, Shape};

use crate::declared::{Header, lookup_name};
use crate::lazy::racing;
use crate::types::Substitution;
use crate::{
    Access, MemberFlags, MemberId, MemberKind, MemberRef, Model, Origin, Synthesized, Ty, TyList,
    TypeFlags, TypeKind,
};

impl Model {
    /// The nearest member that an override overrides, as seen from the overriding type.
    pub fn overridden(&self, id: MemberId) -> Option<&MemberRef> {
        let member = self.member(id);
        if !member.is_override() {
            return None;
        }
        let find = || {
            let own = MemberRef::new(id, self.instance_type(member.owner));
            let is_visible = |other: &MemberRef| self.member(other.id).access != Access::Private;
            let nearest = |is_same| {
                let mut bases = self.class_chain(own.container).skip(1);
                bases.find_map(|base| self.matching_by(base, &own, is_same).find(is_visible))
            };
            // While its package is missing, one type can be both `Context` and `Rpc.Context`.
            nearest(Self::same_type).or_else(|| nearest(Self::may_be_same))
        };
        racing(&member.overridden, || find().map(Box::new)).as_deref()
    }

    /// A member, then what it overrides.
    pub(crate) fn overriding_chain(&self, id: MemberId) -> impl Iterator<Item = MemberId> {
        std::iter::successors(Some(id), |&id| Some(self.overridden(id)?.id))
    }

    /// The accessibility of a property's own `set` or `init`, apart from any that it inherits.
    pub fn setter(&self, id: MemberId) -> Option<Access> {
        let is_setter = |node: &Node| {
            matches!(
                node.shape(),
                Shape::Accessor { kind: AccessorKind::Set | AccessorKind::Init, .. }
            )
        };
        let member = self.member(id);
        match &member.origin {
            Origin::Imported(info) => info.setter,
            Origin::Source(place) => {
                let setter = self.node(*place).children().find(is_setter)?;
                Some(Header::of(setter).access().unwrap_or(member.access))
            }
            _ => Some(member.access),
        }
    }

    /// The accessibility of a property's own `get`. Other members have none.
    pub fn getter(&self, id: MemberId) -> Option<Access> {
        let member = self.member(id);
        match &member.origin {
            _ if !matches!(member.kind, MemberKind::Property | MemberKind::Indexer) => None,
            Origin::Imported(info) => info.getter,
            Origin::Source(place) if Header::of(self.node(*place)).body.is_none() => {
                let getter = accessor(self.node(*place), AccessorKind::Get)?;
                Some(Header::of(getter).access().unwrap_or(member.access))
            }
            _ => Some(member.access),
        }
    }

    /// Whether a property's setter is `init`.
    pub fn is_init_only(&self, id: MemberId) -> bool {
        let member = self.member(id);
        match &member.origin {
            Origin::Source(place) => accessor(self.node(*place), AccessorKind::Init).is_some(),
            Origin::Synthesized(Synthesized::PositionalProperty(_), _) => {
                let owner = self.type_def(member.owner);
                owner.kind == TypeKind::Class || owner.flags.contains(TypeFlags::READONLY)
            }
            _ => member.flags.contains(MemberFlags::INIT_ONLY),
        }
    }

    /// The declaration at the top of a chain of overrides, as seen from the member's container.
    pub(crate) fn least_overridden(&self, member: &MemberRef) -> MemberRef {
        let mut current = member.clone();
        while let Some(next) = self.overridden(current.id) {
            current.container = self.substitution(current.container).apply(self, next.container);
            current.id = next.id;
        }
        current
    }

    /// The members of `ty` itself with the name, kind and signature of `like`.
    pub(crate) fn matching_in(&self, ty: Ty, like: &MemberRef) -> impl Iterator<Item = MemberRef> {
        self.matching_by(ty, like, Self::same_type)
    }

    fn matching_by(
        &self,
        ty: Ty,
        like: &MemberRef,
        is_same: fn(&Self, Ty, Ty) -> bool,
    ) -> impl Iterator<Item = MemberRef> {
        let candidates = self
            .definition(ty)
            .map(|def| self.members_named(def, lookup_name(self.member(like.id))));
        candidates
            .into_iter()
            .flatten()
            .map(move |id| MemberRef::new(id, ty))
            .filter(move |other| self.members_match(other, like, is_same))
    }

    fn members_match(
        &self,
        a: &MemberRef,
        b: &MemberRef,
        is_same: fn(&Self, Ty, Ty) -> bool,
    ) -> bool {
        let (first, second) = (self.member(a.id), self.member(b.id));
        first.kind == second.kind
            && first.is_static() == second.is_static()
            && self.signature_matches(
                a.id,
                &self.substitution(a.container),
                b.id,
                &self.substitution(b.container),
                is_same,
            )
            && (first.kind != MemberKind::Conversion || self.same_result(a, b))
    }

    fn same_result(&self, a: &MemberRef, b: &MemberRef) -> bool {
        let type_args: TyList =
            self.member(a.id).type_params.iter().map(|&p| self.param_type(p)).collect();
        self.same_type(self.type_of(a), self.type_of(&MemberRef { type_args, ..b.clone() }))
    }

    /// The interface member that an explicit implementation names.
    pub(crate) fn explicitly_implemented(&self, id: MemberId) -> Option<MemberRef> {
        let member = self.member(id);
        if !member.is_explicit_implementation {
            return None;
        }
        let interface = self.signature(id).interface?;
        self.matching_in(interface, &MemberRef::new(id, self.instance_type(member.owner))).next()
    }

    /// The member that runs when `wanted`, an interface's member, is used on `ty`, before virtual
    /// dispatch.
    pub fn implementation(&self, ty: Ty, wanted: &MemberRef) -> Option<MemberRef> {
        // A class that does not list the interface again keeps its base's mapping.
        let in_class = self
            .class_chain(ty)
            .skip_while(|&class| !self.lists_interface(class, wanted.container))
            .find_map(|class| {
                self.explicit_in(class, wanted).or_else(|| self.implicit_in(class, wanted))
            });
        // Failing that, an interface may have a default implementation.
        let found = in_class.unwrap_or_else(|| {
            let mut interfaces = self.supertypes(ty).interfaces.iter();
            let overriding = interfaces.find_map(|&interface| self.explicit_in(interface, wanted));
            overriding.unwrap_or_else(|| wanted.clone())
        });
        let lacks_default = self.is_interface(found.container)
            && self.member(found.id).flags.contains(MemberFlags::ABSTRACT);
        if lacks_default { None } else { Some(found) }
    }

    /// Whether a type's own base list has an interface, or one that extends it.
    fn lists_interface(&self, ty: Ty, interface: Ty) -> bool {
        let Some(def) = self.definition(ty) else { return false };
        let substitution = self.substitution(ty);
        self.bases(def).interfaces.iter().any(|&listed| {
            let listed = substitution.apply(self, listed);
            self.same_type(listed, interface) || self.derives_from(listed, interface)
        })
    }

    /// The public member of `class` itself that has the signature of `wanted`.
    fn implicit_in(&self, class: Ty, wanted: &MemberRef) -> Option<MemberRef> {
        if self.is_interface(class) {
            return None;
        }
        self.matching_in(class, wanted).find(|found| {
            self.member(found.id).access == Access::Public && self.same_result(found, wanted)
        })
    }

    /// The explicit implementation of `wanted` that `ty` itself declares.
    fn explicit_in(&self, ty: Ty, wanted: &MemberRef) -> Option<MemberRef> {
        let substitution: Substitution = self.substitution(ty);
        let name = lookup_name(self.member(wanted.id));
        let implements = |&&id: &&MemberId| {
            self.member(id).is_explicit_implementation
                && lookup_name(self.member(id)) == name
                && self.explicitly_implemented(id).is_some_and(|named| {
                    named.id == wanted.id
                        && self
                            .same_type(substitution.apply(self, named.container), wanted.container)
                })
        };
        self.member_table(self.definition(ty)?)
            .all
            .iter()
            .find(implements)
            .map(|&id| MemberRef::new(id, ty))
    }

    /// Whether an object of type `actual` may be held as a `view`, where both are constructions of
    /// one generic type, in any frameworks. An `IEnumerable<string>` may be held as an
    /// `IEnumerable<object>`. With a type parameter or an unknown type in either, the answer is
    /// yes.
    pub fn may_be_viewed_as(&self, actual: Ty, view: Ty) -> bool {
        let Some(def) = self.definition(view) else { return true };
        let actual = self.retarget(self.world_of(def), actual);
        let is_open = |ty| self.has_type_parameters(ty) || self.unknown_within(ty).is_some();
        is_open(actual)
            || is_open(view)
            || self.home_of(self.type_def(def).unit).is_subtype_of(actual, view)
    }

    /// The interface members that a member implements for the type that declares it.
    pub fn implemented(&self, id: MemberId) -> Vec<MemberRef> {
        let member = self.member(id);
        let ty = self.instance_type(member.owner);
        let own = MemberRef::new(id, ty);
        let is_open = |other: &MemberRef| {
            self.member(other.id).flags.intersects(MemberFlags::ABSTRACT | MemberFlags::VIRTUAL)
        };
        let candidates = self
            .supertypes(ty)
            .interfaces
            .iter()
            .flat_map(|&interface| self.matching_in(interface, &own));
        candidates
            .filter(|wanted| {
                is_open(wanted)
                    && self.implementation(ty, wanted).is_some_and(|found| found.id == id)
            })
            .collect()
    }
}

fn accessor(property: Node<'_>, wanted: AccessorKind) -> Option<Node<'_>> {
    let is_wanted =
        |node: &Node| matches!(node.shape(), Shape::Accessor { kind, .. } if kind == wanted);
    property.children().find(is_wanted)
}
