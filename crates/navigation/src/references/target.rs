//! [`Target`]: the symbol that a search wants, where its uses can be, and which bound names are
//! uses of it. `doubts.rs` judges the names that are not bound.

use sharpsight_semantic::{FileId, MemberId, MemberKind, Role, Symbol, Ty, TypeId, TypeKind, Use};
use sharpsight_workspace::{BodyFacts, Receiver};

use super::unlinked::unlinked_users;
use crate::aliases::Aliases;
use crate::entity::{Entity, EntitySet, name_of};
use crate::hierarchy::{Family, is_type_in};
use crate::scope::Scope;
use crate::variables;

/// A symbol whose uses are wanted, with its relatives.
pub(super) struct Target<'s> {
    pub entity: Entity<'s>,
    /// The property that a generator makes of it, whose uses are its uses too.
    pub generated: Option<Entity<'s>>,
    pub itself: EntitySet,
    /// The base and interface members through which it may be called.
    pub above: EntitySet,
    /// Its overrides and implementations, and the member that a generator makes from it.
    pub below: EntitySet,
    /// The type that declares it, or for a nested type the one around it.
    pub owner: EntitySet,
    /// The compilations that can see it or a relative.
    pub scope: Scope<'s>,
    /// Whether only its own type can use it, even through a relative.
    pub is_private: bool,
    views: Views,
    /// For an alias, all that have its name.
    aliases: Option<Aliases<'s>>,
}

/// The types as which an object that has the member may be held. They decide whether a call of a
/// base member can reach it: `stream.Dispose()` never runs `Timer.Dispose`.
#[derive(Default)]
struct Views {
    definitions: EntitySet,
    /// The generic ones, with their type arguments.
    constructions: Vec<Ty>,
    /// Whether such an object can be the enumerator of a `foreach`.
    may_enumerate: bool,
}

/// How a use refers to the target.
pub(super) enum Match<'s> {
    Itself,
    Relative(Entity<'s>),
}

impl Views {
    /// The views of the types in `holders`, which have the member `entity`.
    fn of(entity: Entity, holders: &[TypeId]) -> Self {
        let model = entity.model();
        let mut views = Self::default();
        for &holder in holders {
            for ty in model.self_and_supertypes(model.instance_type(holder)) {
                let Some(id) = model.definition(ty) else { continue };
                let has = |name: &str| !model.members_named(id, name.into()).is_empty();
                views.may_enumerate =
                    views.may_enumerate || has("MoveNext") || has("MoveNextAsync");
                views.definitions.insert(entity.related(Symbol::Type(id)));
                if !model.type_args(ty).is_empty() {
                    views.constructions.push(ty);
                }
            }
        }
        views
    }
}

impl<'s> Target<'s> {
    pub fn new(entity: Entity<'s>, direct_only: bool) -> Self {
        let (family, generated) = if direct_only {
            (Family::default(), None)
        } else {
            (Family::of(entity), entity.generated_for())
        };
        let above = || family.above.iter().copied();
        let below = || family.below.iter().map(|&(member, _)| member).chain(generated);
        let has_bases = !family.above.is_empty();
        Self {
            entity,
            generated,
            itself: EntitySet::of(entity),
            above: above().collect(),
            below: below().collect(),
            owner: type_around(entity).into_iter().collect(),
            scope: Scope::seeing(
                entity.snapshot,
                [entity].into_iter().chain(above()).chain(below()),
            ),
            is_private: entity.is_private() && !has_bases && generated.is_none(),
            views: if has_bases { Views::of(entity, &family.holders) } else { Views::default() },
            aliases: entity.is_alias().then(|| Aliases::named(entity.snapshot, entity.name())),
        }
    }

    /// The files that can hold a use.
    pub fn files(&self) -> Vec<FileId> {
        self.entity.own_files().unwrap_or_else(|| self.scope.files())
    }

    /// One sentence for each file or project that may hold a use, and was not searched.
    pub fn gaps(&self) -> Vec<String> {
        if self.entity.declared_at.is_some() {
            return Vec::new();
        }
        // A project that did not load cannot hide a use of what is private.
        if self.is_private {
            return self.scope.unread_files();
        }
        let mut gaps = self.scope.gaps();
        gaps.extend(unlinked_users(self.entity, &self.scope));
        gaps
    }

    /// How `found`, which is bound to `symbol`, refers to the target, if it does.
    pub fn judge(
        &self,
        symbol: Symbol,
        file: FileId,
        found: &Use,
        facts: &BodyFacts,
    ) -> Option<Match<'s>> {
        let model = self.entity.model();
        // A `var` stands for a type, but is no use of it.
        if found.role == Role::Var {
            return None;
        }
        if let Some(aliases) = &self.aliases {
            let is_it =
                aliases.used_by(file, found)?.location()?.key() == self.entity.location()?.key();
            return is_it.then_some(Match::Itself);
        }
        if let Some(declaration) = self.entity.declared_at {
            return self.is_variable(declaration, symbol, file, found).then_some(Match::Itself);
        }
        if self.itself.contains(model, symbol)
            || self.itself.contains(model, model.written_form(symbol))
        {
            return Some(Match::Itself);
        }
        let Symbol::Member(id) = symbol else { return None };
        if self.entity.is_type() {
            return (found.role == Role::New && self.constructs_it(id)).then_some(Match::Itself);
        }
        if self.below.contains(model, symbol)
            || (self.above.contains(model, symbol) && self.can_dispatch_to_it(file, found, facts))
        {
            return Some(Match::Relative(self.entity.related(symbol)));
        }
        None
    }

    /// Whether `symbol`, as `found` uses it, is the variable with this declaration.
    fn is_variable(
        &self,
        declaration: (FileId, u32),
        symbol: Symbol,
        file: FileId,
        found: &Use,
    ) -> bool {
        let (snapshot, model) = (self.entity.snapshot, self.entity.model());
        // Each framework has its own id for the file, so the paths are compared.
        let position = |(file, at): (FileId, u32)| (&snapshot.source(file).path, at);
        variables::is_variable(symbol)
            && name_of(model, symbol) == name_of(model, self.entity.symbol)
            && variables::declaration_of(snapshot, symbol, file, found.site.start)
                .is_some_and(|declared| position(declared) == position(declaration))
    }

    /// Whether a member is a constructor of the target, which is a type.
    pub fn constructs_it(&self, id: MemberId) -> bool {
        let model = self.entity.model();
        let member = model.member(id);
        member.kind == MemberKind::Constructor
            && self.itself.contains(model, Symbol::Type(member.owner))
    }

    /// Whether a use of a base or interface member can run the target. It cannot through `base`,
    /// nor on a type that no holder of the target has.
    fn can_dispatch_to_it(&self, file: FileId, found: &Use, facts: &BodyFacts) -> bool {
        let model = self.entity.model();
        if self.disposes_enumerator(file, found) && !self.views.may_enumerate {
            return false;
        }
        match facts.receiver(found.site, name_of(model, self.entity.symbol)) {
            Some(Receiver::Base) => false,
            Some(Receiver::Typed { ty, .. }) => {
                // A compiled class may have descendants that are not known here, with any
                // interface.
                let is_open = self.entity.assembly().is_some() && model.is_interface(ty);
                is_open || self.is_view(ty) || self.is_inherited_by(ty)
            }
            None => true,
        }
    }

    /// Whether a use is the `Dispose` that a `foreach` calls, and not that of a `using`.
    fn disposes_enumerator(&self, file: FileId, found: &Use) -> bool {
        let keyword = &self.entity.snapshot.outline(file).text()[found.site.range()];
        found.role == Role::Implicit
            && self.entity.name().starts_with("Dispose")
            && !keyword.starts_with("using")
            && !keyword.starts_with("await")
    }

    /// Whether an object that has the target may be held as a `view`. Type arguments count: a class
    /// that implements only `IHandler<Order>` is never behind an `IHandler<Refund>`.
    fn is_view(&self, view: Ty) -> bool {
        let model = self.entity.model();
        // Each framework has its own definition of a type, so constructions are paired by name.
        let name = |ty| model.definition(ty).map(|id| model.type_def(id).name);
        let fits =
            |&actual: &Ty| name(actual) == name(view) && model.may_be_viewed_as(actual, view);
        is_type_in(model, &self.views.definitions, view)
            && (model.type_args(view).is_empty() || self.views.constructions.iter().any(fits))
    }

    fn is_inherited_by(&self, ty: Ty) -> bool {
        let model = self.entity.model();
        model.self_and_supertypes(ty).any(|base| is_type_in(model, &self.owner, base))
    }
}

/// The type that declares a member, or holds a nested type. An extension block's class stands for
/// the block.
fn type_around(entity: Entity<'_>) -> Option<Entity<'_>> {
    let model = entity.model();
    let around = match entity.symbol {
        Symbol::Type(id) => model.type_def(id).enclosing?,
        member => model
            .nesting(model.owner_of(member)?)
            .find(|&id| model.type_def(id).kind != TypeKind::Extension)?,
    };
    Some(entity.related(Symbol::Type(around)))
}
