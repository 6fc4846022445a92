//! What several frameworks ask of a class: its methods, and who may call them.

use sharpsight_navigation::Entity;
use sharpsight_semantic::{
    Access, FileId, MemberFlags, MemberId, MemberKind, Symbol, Ty, TypeFlags, TypeId, TypeKind,
};

use crate::attributes::attributes_of;
use crate::attributes::authorization::{self, Demand};
use crate::context::{Ancestor, Context};

/// A class of the source.
pub(super) struct Class {
    pub id: TypeId,
    /// The file of its first declaration.
    pub file: FileId,
    pub ancestry: Vec<Ancestor>,
}

impl Class {
    /// None for any other kind of type.
    pub fn of(cx: &Context, id: TypeId) -> Option<Self> {
        if cx.model.type_def(id).kind != TypeKind::Class {
            return None;
        }
        let file = cx.entity(Symbol::Type(id)).places().first()?.file;
        Some(Self { id, file, ancestry: cx.ancestry(cx.model.instance_type(id), file) })
    }

    pub fn is_abstract(&self, cx: &Context) -> bool {
        cx.model.type_def(self.id).flags.contains(TypeFlags::ABSTRACT)
    }

    pub fn derives_from(&self, cx: &Context, dotted: &str) -> bool {
        cx.among(&self.ancestry, dotted).is_some()
    }
}

/// A method that a class declares or inherits from source.
pub(super) struct PublicMethod {
    /// The declaration that runs.
    pub id: MemberId,
    /// Those that it overrides, nearest first.
    overridden: Vec<MemberId>,
}

impl PublicMethod {
    /// The method itself, and then those that it overrides.
    pub fn declarations(&self) -> impl Iterator<Item = MemberId> {
        [self.id].into_iter().chain(self.overridden.iter().copied())
    }

    /// Whether its first declaration is the solution's own, and not `ToString`, a filter's hook or
    /// `Dispose`.
    fn is_own(&self, cx: &Context) -> bool {
        let first = self.overridden.last().copied().unwrap_or(self.id);
        let member = cx.model.member(first);
        let disposes = member.name == "Dispose" && cx.model.signature(first).parameters.is_empty();
        cx.model.is_source(member.owner) && !member.is_override() && !disposes
    }
}

/// The public instance methods of a class that a framework could call, nearest class first.
pub(super) fn public_methods(cx: &Context, class: TypeId) -> Vec<PublicMethod> {
    let model = cx.model;
    let overridden = |id: MemberId| Some(model.overridden(id)?.id);
    let mut methods: Vec<PublicMethod> = Vec::new();
    for id in cx.source_chain(class).into_iter().flat_map(|owner| model.members(owner)) {
        let member = model.member(id);
        let is_callable = member.kind == MemberKind::Method
            && member.access == Access::Public
            && !member.flags.intersects(MemberFlags::STATIC | MemberFlags::ABSTRACT)
            && member.type_params.is_empty()
            && !member.is_synthesized()
            && model.defining_part(id) == id;
        let is_this = |seen: MemberId| model.home(Symbol::Member(seen)) == Symbol::Member(id);
        if is_callable && !methods.iter().flat_map(PublicMethod::declarations).any(is_this) {
            let bases = std::iter::successors(overridden(id), |&base| overridden(base));
            methods.push(PublicMethod { id, overridden: bases.collect() });
        }
    }
    methods
}

/// Those of the [`public_methods`] that the solution introduces, which a framework serves.
pub(super) fn served_methods(cx: &Context, class: TypeId) -> Vec<PublicMethod> {
    let mut methods = public_methods(cx, class);
    methods.retain(|method| method.is_own(cx));
    methods
}

/// The members of some names that a class declares or inherits from source, best name and nearest
/// class first.
pub(super) fn methods_named(cx: &Context, class: TypeId, names: &[&str]) -> Vec<MemberId> {
    let chain = cx.source_chain(class);
    let mut found = Vec::new();
    for &name in names {
        let members = chain.iter().flat_map(|&owner| cx.model.members(owner));
        found.extend(members.filter(|&id| cx.model.member(id).name == name));
    }
    found
}

/// The method of a type that a framework calls, or the type itself if its source has none.
pub(super) fn method_of<'s>(cx: &Context<'s>, ty: Ty, names: &[&str]) -> Option<Entity<'s>> {
    let class = cx.model.definition(ty)?;
    let method = methods_named(cx, class, names).first().copied();
    Some(cx.entity(method.map_or(Symbol::Type(class), Symbol::Member)))
}

/// What the attributes of one declaration demand of a caller.
pub(super) fn own_authorization(cx: &Context, symbol: Symbol) -> Vec<Demand> {
    authorization::among(cx, &attributes_of(cx, symbol))
}

/// What those of a class and of its bases demand, from the furthest base on.
pub(super) fn inherited_authorization(cx: &Context, class: TypeId) -> Vec<Demand> {
    let classes = cx.source_chain(class).into_iter().rev();
    classes.flat_map(|id| own_authorization(cx, Symbol::Type(id))).collect()
}
