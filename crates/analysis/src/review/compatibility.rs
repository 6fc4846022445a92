//! The rules that say which differences between two versions of a type or member break its users.

use sharpsight_navigation::Entity;
use sharpsight_semantic::{
    Access, MemberFlags, MemberId, MemberKind, Model, Qualify, Symbol, Ty, TypeFlags, TypeId,
    TypeKind,
};
use sharpsight_workspace::Snapshot;

const OVERRIDABLE: MemberFlags =
    MemberFlags::VIRTUAL.union(MemberFlags::ABSTRACT).union(MemberFlags::OVERRIDE);

/// Who outside an assembly can see something.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Audience {
    Nobody,
    Subclasses,
    Everyone,
}

impl Audience {
    fn of(access: Access) -> Self {
        match access {
            Access::Public => Self::Everyone,
            Access::Protected | Access::ProtectedInternal => Self::Subclasses,
            _ => Self::Nobody,
        }
    }
}

pub(super) fn is_exported(model: &Model, id: TypeId) -> bool {
    let mut nesting = model.nesting(id).map(|id| model.type_def(id));
    nesting
        .all(|def| def.kind == TypeKind::Extension || Audience::of(def.access) > Audience::Nobody)
}

/// Whether code in another assembly can derive from a type.
fn is_open(model: &Model, id: TypeId) -> bool {
    let def = model.type_def(id);
    let is_callable = |&id: &MemberId| Audience::of(model.member(id).access) > Audience::Nobody;
    match def.kind {
        TypeKind::Interface => true,
        TypeKind::Class => {
            !def.flags.intersects(TypeFlags::SEALED | TypeFlags::STATIC)
                && model.members_named(id, ".ctor".into()).iter().any(is_callable)
        }
        _ => false,
    }
}

/// The supertypes that other assemblies can rely on: the exported ones, and those that are missing.
fn known_supertypes(model: &Model, id: TypeId) -> Vec<Ty> {
    let all = model.self_and_supertypes(model.instance_type(id)).skip(1);
    let exported = all.filter(|&ty| model.definition(ty).is_some_and(|id| is_exported(model, id)));
    let bases = model.bases(id);
    let listed = bases.base.iter().chain(&bases.interfaces).copied();
    exported.chain(listed.filter(|&ty| model.is_unknown(ty))).collect()
}

/// The reasons of those rules that hold. Each rule is a condition and its reason.
fn holding<const N: usize>(rules: [(bool, &str); N]) -> Vec<String> {
    rules.into_iter().filter(|&(holds, _)| holds).map(|(_, reason)| reason.to_owned()).collect()
}

/// Two versions of an exported type. The methods give a reason for each break.
pub(super) struct Versions<'s> {
    before: &'s Snapshot,
    then: &'s Model,
    now: &'s Model,
    old: TypeId,
    new: TypeId,
    /// Whether code in another assembly could derive from the old version.
    was_open: bool,
}

impl<'s> Versions<'s> {
    pub fn new(before: &'s Snapshot, old: TypeId, after: &'s Snapshot, new: TypeId) -> Self {
        let then = before.model();
        Self { before, then, now: after.model(), old, new, was_open: is_open(then, old) }
    }

    /// Whether code in another assembly could use a member of the old version.
    pub fn could_be_used(&self, old: MemberId) -> bool {
        let member = self.then.member(old);
        let least = if self.was_open { Audience::Subclasses } else { Audience::Everyone };
        Audience::of(member.access) >= least && !member.is_explicit_implementation
    }

    pub fn of_type(&self) -> Vec<String> {
        let (then, now) = (self.then, self.now);
        let (old, new) = (then.type_def(self.old), now.type_def(self.new));
        if old.kind != new.kind {
            let kind = Entity::new(self.before, Symbol::Type(self.old)).kind();
            return vec![format!("was a {kind}")];
        }
        let gained = |flag| new.flags.contains(flag) && !old.flags.contains(flag);
        let mut reasons = holding([
            (Audience::of(new.access) < Audience::of(old.access), "less accessible"),
            (gained(TypeFlags::SEALED) && self.was_open, "now sealed"),
            (gained(TypeFlags::ABSTRACT), "now abstract"),
            (gained(TypeFlags::STATIC), "now static"),
            (gained(TypeFlags::REF_STRUCT), "now a ref struct"),
        ]);
        let kept = known_supertypes(now, self.new);
        let mut lost = known_supertypes(then, self.old);
        lost.retain(|&old| !kept.iter().any(|&new| self.is_same_type(old, new)));
        if !lost.is_empty() {
            let names: Vec<_> = lost.iter().map(|&ty| then.display(ty, Qualify::Types)).collect();
            reasons.push(format!("no longer a {}", names.join(", ")));
        }
        reasons
    }

    /// The breaks of a member that has kept its name and its parameters' types.
    pub fn of_member(&self, old: MemberId, new: MemberId) -> Vec<String> {
        let mut reasons = self.of_modifiers(old, new);
        let (was, is) = (self.then.signature(old), self.now.signature(new));
        if !self.is_same_type(was.ty, is.ty) || was.ref_kind != is.ref_kind {
            reasons.push(format!("type was {}", self.then.display(was.ty, Qualify::Types)));
        }
        for (old, new) in was.parameters.iter().zip(&is.parameters) {
            let changes = holding([
                (old.name != new.name, "is renamed"),
                (old.ref_kind != new.ref_kind, "is passed otherwise"),
                (old.optional && !new.optional, "lost its default"),
                (old.is_params && !new.is_params, "is no longer params"),
            ]);
            reasons.extend(changes.iter().map(|change| format!("parameter {} {change}", old.name)));
        }
        reasons
    }

    fn of_modifiers(&self, old_id: MemberId, new_id: MemberId) -> Vec<String> {
        let (then, now) = (self.then, self.now);
        let (old, new) = (then.member(old_id), now.member(new_id));
        let gained = |flag| new.flags.contains(flag) && !old.flags.contains(flag);
        let lost = |flag| old.flags.contains(flag) && !new.flags.contains(flag);
        let is_overridable = |flags: MemberFlags| {
            flags.intersects(OVERRIDABLE) && !flags.contains(MemberFlags::SEALED)
        };
        let setter = |model: &Model, id| model.setter(id).map_or(Audience::Nobody, Audience::of);

        let is_narrower = Audience::of(new.access) < Audience::of(old.access);
        let is_closed = is_overridable(old.flags) && !is_overridable(new.flags);
        let has_new_value = (old.flags & new.flags).contains(MemberFlags::CONST)
            && then.constant(old_id) != now.constant(new_id);
        holding([
            (is_narrower, "less accessible"),
            (old.kind != new.kind, "now another kind of member"),
            (gained(MemberFlags::STATIC), "now static"),
            (old.is_static() && !new.is_static(), "no longer static"),
            (gained(MemberFlags::ABSTRACT) && self.was_open, "now abstract"),
            (is_closed && self.was_open, "can no longer be overridden"),
            (gained(MemberFlags::REQUIRED), "now required"),
            (gained(MemberFlags::READONLY) && old.kind == MemberKind::Field, "now readonly"),
            (!is_narrower && setter(now, new_id) < setter(then, old_id), "lost its setter"),
            (lost(MemberFlags::EXTENSION), "no longer an extension"),
            (has_new_value, "another value; compiled callers keep the old one"),
        ])
    }

    /// A new member breaks those on whom it lays a duty.
    pub fn of_new_member(&self, new: MemberId) -> Vec<String> {
        let flags = self.now.member(new).flags;
        let must_be_implemented = flags.contains(MemberFlags::ABSTRACT) && self.was_open;
        holding([
            (must_be_implemented, "new, and every subtype must implement it"),
            (flags.contains(MemberFlags::REQUIRED), "new, and every creation must set it"),
        ])
    }

    /// Whether callers' source still compiles, as after `Add(int id)` became
    /// `Add(int id, int count = 1)`.
    pub fn only_gained_defaults(&self, old: MemberId, new: MemberId) -> bool {
        let was = &self.then.signature(old).parameters;
        let is = &self.now.signature(new).parameters;
        is.len() > was.len()
            && !self.then.member(old).flags.intersects(OVERRIDABLE)
            && was.iter().zip(is).all(|(old, new)| self.is_same_type(old.ty, new.ty))
            && is[was.len()..].iter().all(|added| added.optional || added.is_params)
    }

    /// The two models share no ids, so their types are compared as documentation ids spell them.
    fn is_same_type(&self, old: Ty, new: Ty) -> bool {
        self.then.type_id_text(old) == self.now.type_id_text(new)
    }
}
