//! Member lookup (the standard's "Member lookup").

use smallvec::SmallVec;

use crate::model::Cx;
use crate::{Cause, Known, MemberId, MemberKind, MemberRef, Name, Ty, TyKind, TyList, TypeId};

pub(crate) type Members = SmallVec<[MemberRef; 2]>;

/// What a name finds among the members of a type.
pub(crate) enum MemberLookup {
    /// Methods or indexers, most derived first. An override is listed beside what it overrides.
    Methods(Members),
    /// A field, property or event.
    Value(MemberRef),
    Type {
        def: TypeId,
        outer: Ty,
    },
    /// Members have the name, but they are inaccessible or ambiguous.
    Failed(Cause, Vec<MemberId>),
    Nothing,
}

/// What a member lookup looks for.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    pub name: Name,
    pub arity: usize,
    /// Whether it is followed by arguments, so that only what can be called counts.
    pub invoked: bool,
    /// The type of the instance, for access to protected members.
    pub through: Option<Ty>,
}

impl Wanted {
    pub fn named(name: impl Into<Name>) -> Wanted {
        Wanted { name: name.into(), arity: 0, invoked: false, through: None }
    }
}

impl Cx<'_> {
    /// The types whose members `ty` has, each before its bases.
    pub fn containers(self, ty: Ty) -> TyList {
        let m = self.m;
        let interfaces = || m.supertypes(ty).interfaces.iter().copied();
        match m.kind(ty) {
            TyKind::Named { .. } if m.is_interface(ty) => {
                std::iter::once(ty).chain(interfaces()).chain([self.ty(Known::Object)]).collect()
            }
            TyKind::Named { .. } => m.class_chain(ty).collect(),
            TyKind::Parameter(id) => {
                // An interface that only its base class implements is not searched.
                let parameters = m.dependencies(*id).into_iter();
                let constraints = parameters.flat_map(|it| m.constraint_types(it)).copied();
                let written: TyList = constraints.filter(|&it| m.is_interface(it)).collect();
                let is_written = |&interface: &Ty| {
                    let mut inherited = written.iter().flat_map(|&it| &m.supertypes(it).interfaces);
                    written.iter().any(|&it| m.same_type(it, interface))
                        || inherited.any(|&it| m.same_type(it, interface))
                };
                m.class_chain(ty).skip(1).chain(interfaces().filter(is_written)).collect()
            }
            _ => {
                self.implied_base(ty).map(|base| m.class_chain(base).collect()).unwrap_or_default()
            }
        }
    }

    /// The base class of a type that has no definition.
    pub fn implied_base(self, ty: Ty) -> Option<Ty> {
        match self.m.kind(ty) {
            TyKind::Array { .. } => Some(self.ty(Known::Array)),
            TyKind::AnonymousDelegate(_) => Some(self.ty(Known::MulticastDelegate)),
            TyKind::Anonymous(_) | TyKind::Dynamic { .. } => Some(self.ty(Known::Object)),
            _ => None,
        }
    }

    /// Whether members of `derived` hide those of `base` in a lookup.
    pub fn hides(self, derived: Ty, base: Ty) -> bool {
        let m = self.m;
        match (m.is_interface(derived), m.is_interface(base)) {
            (true, false) => m.is(base, Known::Object),
            // A type parameter's class comes before its interfaces.
            (false, true) => !m.is(derived, Known::Object),
            _ => m.derives_from(derived, base),
        }
    }

    /// Looks for a name in a type and its bases. Methods gather from all of them. Any other member
    /// hides what its bases have of that name.
    pub fn lookup_member(self, ty: Ty, wanted: Wanted) -> MemberLookup {
        let m = self.m;
        let mut methods = Members::new();
        // The member that is no method, with the type in which it was found.
        let mut other: Option<(Ty, MemberLookup)> = None;
        let mut inaccessible = Vec::new();
        for container in self.containers(ty) {
            let Some(owner) = m.definition(container) else { continue };
            if other.as_ref().is_some_and(|(found_in, _)| self.hides(*found_in, container)) {
                continue;
            }
            let nested = m
                .nested_named(owner, wanted.name, wanted.arity)
                .filter(|&def| !wanted.invoked && self.can_access_type(def));
            let mut single = nested.map(|def| MemberLookup::Type { def, outer: container });
            for id in m.members_named(owner, wanted.name) {
                let member = MemberRef::new(id, container);
                if !self.fits(&member, wanted) {
                    continue;
                }
                match m.member(id).kind {
                    _ if !self.can_access_member(id, wanted.through) => inaccessible.push(id),
                    MemberKind::Field | MemberKind::Property | MemberKind::Event => {
                        single = single.or(Some(MemberLookup::Value(member)))
                    }
                    _ => methods.push(member),
                }
            }
            match (single, &other) {
                (Some(_), _) if !methods.is_empty() => {}
                (Some(MemberLookup::Value(second)), Some((_, MemberLookup::Value(first)))) => {
                    return MemberLookup::Failed(Cause::Ambiguous, vec![first.id, second.id]);
                }
                (Some(found), None) => other = Some((container, found)),
                _ => {}
            }
        }
        match other {
            _ if !methods.is_empty() => MemberLookup::Methods(methods),
            Some((_, found)) => found,
            None if inaccessible.is_empty() => MemberLookup::Nothing,
            None => MemberLookup::Failed(Cause::Inaccessible, inaccessible),
        }
    }

    /// Whether a member has the wanted number of type parameters, and can be called if it must.
    pub fn fits(self, member: &MemberRef, wanted: Wanted) -> bool {
        let m = self.m;
        let definition = m.member(member.id);
        match definition.kind {
            MemberKind::Field | MemberKind::Property => {
                wanted.arity == 0 && (!wanted.invoked || self.is_invocable(m.type_of(member)))
            }
            _ => wanted.arity == 0 || wanted.arity == definition.type_params.len(),
        }
    }

    pub fn is_invocable(self, ty: Ty) -> bool {
        self.m.is_delegate(ty)
            || matches!(
                self.m.kind(ty),
                TyKind::Dynamic { .. } | TyKind::FunctionPointer(_) | TyKind::Unknown { .. }
            )
    }

    /// The accessible members of a name that `ty` itself declares.
    pub fn declared_in(self, ty: Ty, name: Name) -> Members {
        let members =
            self.m.definition(ty).map(|def| self.m.members_named(def, name)).unwrap_or_default();
        members
            .into_iter()
            .filter(|&id| self.can_access_member(id, None))
            .map(|id| MemberRef::new(id, ty))
            .collect()
    }

    /// Why a member that lookup did not find in `ty` is missing.
    pub fn missing_member_cause(self, ty: Ty) -> Cause {
        self.m.unknown_cause(ty).or(self.m.supertypes(ty).unknown).unwrap_or(self.not_found())
    }
}
