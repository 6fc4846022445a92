//! What derives from, implements or overrides a symbol, and what it derives from, implements or
//! overrides.

use rayon::prelude::*;
use sharpsight_semantic::{
    Access, MemberFlags, MemberId, MemberKind, MemberRef, Model, Symbol, Ty, TypeId,
};

use crate::entity::{Entity, EntitySet, distinct};
use crate::scope::Scope;

/// A member's relatives through virtual dispatch. Neither list holds the member itself.
#[derive(Default)]
pub struct Family<'s> {
    /// Interface and base members, a use of which can reach it.
    pub above: Vec<Entity<'s>>,
    /// Its implementations and overrides, each with whether nothing lies between.
    pub below: Vec<(Entity<'s>, bool)>,
    /// The source types that have it: its owner in each compilation, and their descendants.
    pub holders: Vec<TypeId>,
}

/// The source types, in every compilation, that have the type among their supertypes.
pub fn descendants(ancestor: Entity) -> Vec<TypeId> {
    let model = ancestor.model();
    if !ancestor.can_be_extended() {
        return Vec::new();
    }
    let set = EntitySet::of(ancestor);
    let descends = |&id: &TypeId| {
        model
            .self_and_supertypes(model.instance_type(id))
            .skip(1)
            .any(|ty| is_type_in(model, &set, ty))
    };
    let among = |types: Vec<TypeId>| types.into_par_iter().filter(descends).collect();
    let scope = Scope::seeing(ancestor.snapshot, [ancestor]);
    let by_name = match ancestor.symbol {
        Symbol::Type(id) => model.descendants_by_name(id, &scope.compilations(), among),
        _ => None,
    };
    by_name.unwrap_or_else(|| among(source_types(&scope)))
}

pub fn source_types(scope: &Scope) -> Vec<TypeId> {
    let model = scope.snapshot.model();
    let named = |name: sharpsight_semantic::Name| !name.is_empty();
    scope.compilations().into_par_iter().flat_map_iter(|id| model.source_types(id, named)).collect()
}

/// Whether a type is a construction of one in the set.
pub(crate) fn is_type_in(model: &Model, set: &EntitySet, ty: Ty) -> bool {
    model.definition(ty).is_some_and(|id| set.contains(model, Symbol::Type(id)))
}

/// The types that a type's declaration lists.
pub fn direct_supertypes(model: &Model, id: TypeId) -> Vec<Ty> {
    let bases = model.bases(id);
    bases.base.iter().chain(&bases.interfaces).copied().collect()
}

/// The member, then each one that it overrides.
fn override_chain(model: &Model, id: MemberId) -> impl Iterator<Item = MemberId> {
    std::iter::successors(Some(id), |&id| model.overridden(id).map(|overridden| overridden.id))
}

/// The members that a member's own declaration overrides or implements.
pub fn direct_bases(model: &Model, id: MemberId) -> Vec<MemberId> {
    model
        .overridden(id)
        .into_iter()
        .cloned()
        .chain(model.implemented(id))
        .map(|base| base.id)
        .collect()
}

/// For each interface member of a name that a type has, the member that implements it there.
fn interface_map(
    model: &Model,
    owner: TypeId,
    like: MemberId,
) -> impl Iterator<Item = (MemberId, MemberId)> {
    let ty = model.instance_type(owner);
    let wanted = model.supertypes(ty).interfaces.iter().flat_map(move |&interface| {
        let members = model.definition(interface).into_iter().flat_map(|id| model.members(id));
        let is_open = |&id: &MemberId| {
            model.member(id).flags.intersects(MemberFlags::ABSTRACT | MemberFlags::VIRTUAL)
        };
        members
            .filter(move |&id| model.member(id).name == model.member(like).name)
            .filter(is_open)
            .map(move |id| MemberRef::new(id, interface))
    });
    wanted.filter_map(move |wanted| Some((wanted.id, model.implementation(ty, &wanted)?.id)))
}

impl<'s> Family<'s> {
    pub fn of(entity: Entity<'s>) -> Self {
        let model = entity.model();
        let Some(id) = entity.member().filter(|&id| can_dispatch(model, id)) else {
            return Self::default();
        };
        let itself = EntitySet::of(entity);
        let is_itself = |id: MemberId| itself.contains(model, Symbol::Member(id));
        let owner = entity.related(Symbol::Type(model.member(id).owner));
        let descendants = descendants(owner);

        let mut above = Vec::new();
        let mut reaching = EntitySet::of(entity);
        let variants: Vec<_> = entity
            .variants()
            .into_iter()
            .filter_map(|symbol| entity.related(symbol).member())
            .collect();
        for overridden in
            variants.iter().flat_map(|&variant| override_chain(model, variant).skip(1))
        {
            reaching.insert(entity.related(Symbol::Member(overridden)));
            above.push(overridden);
        }
        let mut implementations = Vec::new();
        let owners = variants.iter().map(|&variant| model.member(variant).owner);
        let holders: Vec<_> = owners.chain(descendants.iter().copied()).collect();
        for &holder in &holders {
            for (wanted, implementation) in
                interface_map(model, holder, id).filter(|(wanted, found)| wanted != found)
            {
                if is_itself(wanted) {
                    implementations.push(implementation);
                } else if reaching.contains(model, Symbol::Member(implementation)) {
                    above.push(wanted);
                }
            }
        }

        let mut roots = EntitySet::of(entity);
        let mut below: Vec<_> =
            implementations.into_iter().map(|id| entity.related(Symbol::Member(id))).collect();
        below.retain(|&implementation| roots.insert(implementation));
        let mut direct: EntitySet = below.iter().copied().collect();
        let is_override = |&other: &MemberId| {
            model.member(other).name == model.member(id).name && model.member(other).is_override()
        };
        for other in
            descendants.iter().flat_map(|&descendant| model.members(descendant)).filter(is_override)
        {
            if override_chain(model, other)
                .skip(1)
                .any(|base| roots.contains(model, Symbol::Member(base)))
            {
                below.push(entity.related(Symbol::Member(other)));
                if model.overridden(other).is_some_and(|base| is_itself(base.id)) {
                    direct.insert(entity.related(Symbol::Member(other)));
                }
            }
        }
        Self {
            holders,
            above: distinct(above.into_iter().map(|id| entity.related(Symbol::Member(id)))),
            below: distinct(below)
                .into_iter()
                .map(|member| (member, direct.contains(model, member.symbol)))
                .collect(),
        }
    }
}

/// Whether a member can override, be overridden or implement anything.
fn can_dispatch(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    let is_open = member
        .flags
        .intersects(MemberFlags::VIRTUAL | MemberFlags::ABSTRACT | MemberFlags::OVERRIDE);
    !matches!(member.kind, MemberKind::Field | MemberKind::Constructor)
        && (is_open || member.access == Access::Public || member.is_explicit_implementation)
}
