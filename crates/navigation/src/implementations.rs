//! Implementations, overrides and derived types, and what a symbol itself implements.

use sharpsight_semantic::{MemberId, Symbol, TypeId, TypeKind};

use crate::entity::{Entity, EntitySet, distinct, name_of};
use crate::error::{AnalysisError, ErrorKind};
use crate::hierarchy::{
    Family, descendants, direct_bases, direct_supertypes, is_type_in, source_types,
};
use crate::scope::Scope;
use crate::unresolved::{self, Blindness, Cause, Unresolved};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Implements,
    Overrides,
    Derives,
}

impl Relation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Implements => "implements",
            Self::Overrides => "overrides",
            Self::Derives => "derives from",
        }
    }

    fn between(derived: Entity, base: Entity) -> Self {
        let in_interface = |entity: Entity| {
            let owner = entity.model().owner_of(entity.symbol);
            owner.is_some_and(|id| entity.model().type_def(id).kind == TypeKind::Interface)
        };
        match (derived.is_type(), in_interface(base)) {
            (true, true) if in_interface(derived) => Self::Derives,
            (_, true) => Self::Implements,
            (true, false) => Self::Derives,
            (false, false) => Self::Overrides,
        }
    }
}

/// `entity` stands in `relation` to the symbol, or the symbol to it.
#[derive(Clone, Copy)]
pub struct Implementation<'s> {
    pub entity: Entity<'s>,
    pub relation: Relation,
    /// Whether nothing lies between the two.
    pub is_direct: bool,
}

pub struct Implementations<'s> {
    pub found: Vec<Implementation<'s>>,
    pub blindness: Blindness<'s>,
}

impl<'s> Entity<'s> {
    /// What its own declaration derives from, implements or overrides, without the roots that every
    /// such type has.
    pub fn bases(&self) -> Vec<Implementation<'s>> {
        let model = self.model();
        let symbols: Vec<_> = match self.symbol {
            Symbol::Member(id) => direct_bases(model, id).into_iter().map(Symbol::Member).collect(),
            Symbol::Type(id) => direct_supertypes(model, id)
                .into_iter()
                .filter_map(|ty| model.definition(ty))
                .map(Symbol::Type)
                .collect(),
            _ => Vec::new(),
        };
        let is_root = |base: &Entity| {
            matches!(
                base.id().as_deref(),
                Some(
                    "T:System.Object"
                        | "T:System.ValueType"
                        | "T:System.Enum"
                        | "T:System.MulticastDelegate"
                )
            )
        };
        let mut seen = EntitySet::default();
        let bases = symbols
            .into_iter()
            .map(|symbol| self.related(symbol))
            .filter(|base| !is_root(base) && seen.insert(*base));
        bases
            .map(|base| Implementation {
                entity: base,
                relation: Relation::between(*self, base),
                is_direct: true,
            })
            .collect()
    }
}

pub fn find_implementations(
    entity: Entity<'_>,
    transitive: bool,
) -> Result<Implementations<'_>, AnalysisError> {
    let model = entity.model();
    let (below, owner) = match entity.symbol {
        Symbol::Type(id) => {
            let itself = EntitySet::of(entity);
            let lists_it = |id: TypeId| {
                direct_supertypes(model, id).into_iter().any(|ty| is_type_in(model, &itself, ty))
            };
            let descendants = descendants(entity);
            let direct: EntitySet = descendants
                .iter()
                .filter(|&&id| lists_it(id))
                .map(|&id| entity.related(Symbol::Type(id)))
                .collect();
            let types =
                distinct(descendants.into_iter().map(|id| entity.related(Symbol::Type(id))));
            (
                types
                    .into_iter()
                    .map(|derived| (derived, direct.contains(model, derived.symbol)))
                    .collect(),
                id,
            )
        }
        Symbol::Member(id) => (Family::of(entity).below, model.member(id).owner),
        _ => {
            let message =
                format!("{} is a {}, which nothing implements", entity.full_name(), entity.kind());
            return Err(AnalysisError::new(ErrorKind::WrongKind, message));
        }
    };
    let is_written = |member: Option<MemberId>| {
        member.is_none_or(|id| {
            !model.member(id).is_synthesized()
                || model.place(id).is_some_and(|at| at.declarator.is_some())
        })
    };
    let wanted = below
        .into_iter()
        .filter(|&(found, is_direct)| (transitive || is_direct) && is_written(found.member()));
    let found = wanted
        .map(|(found, is_direct)| Implementation {
            entity: found,
            relation: Relation::between(found, entity),
            is_direct,
        })
        .collect();
    Ok(Implementations {
        found,
        blindness: if entity.can_be_extended() {
            blindness(entity, owner)
        } else {
            Blindness::default()
        },
    })
}

/// An implementation could hide in a type with an unknown base, in inactive code, in markup or in
/// an unread project.
fn blindness(entity: Entity<'_>, owner: TypeId) -> Blindness<'_> {
    let (snapshot, model) = (entity.snapshot, entity.model());
    let scope = Scope::seeing(snapshot, [entity]);
    let (owner_name, name) = (model.type_def(owner).name, name_of(model, entity.symbol));
    let words = [name.to_string()];
    let mut sites = unresolved::in_inactive_code(snapshot, &scope.files(), &words);
    sites.extend(unresolved::in_markup(&scope, &words));
    sites.retain(|site| site.location.may_declare_a_subtype(entity.is_type()));

    let known: EntitySet = descendants(entity.related(Symbol::Type(owner)))
        .into_iter()
        .map(|id| entity.related(Symbol::Type(id)))
        .collect();
    for id in source_types(&scope) {
        // What is missing may derive from a compiled type, but not from one in source.
        let could_be_it = |ty| match model.kind(ty) {
            sharpsight_semantic::TyKind::Unknown { name, cause, .. } => {
                let is_namesake = name.as_str().rsplit('.').next() == Some(owner_name.as_str());
                let cause = Cause::from(*cause);
                (if cause == Cause::MissingPackage { !model.is_source(owner) } else { is_namesake })
                    .then_some(cause)
            }
            _ => None,
        };
        let Some(cause) = direct_supertypes(model, id).into_iter().find_map(could_be_it) else {
            continue;
        };
        let suspects = match entity.symbol {
            _ if known.contains(model, Symbol::Type(id)) => Vec::new(),
            Symbol::Type(_) => vec![Symbol::Type(id)],
            _ => model
                .members(id)
                .filter(|&member| model.member(member).name == name)
                .map(Symbol::Member)
                .collect(),
        };
        for suspect in suspects.into_iter().map(|symbol| entity.related(symbol)) {
            sites.extend(suspect.places().first().map(|&place| {
                Unresolved::new(snapshot, cause, place.file, suspect.name_offset(place))
            }));
        }
    }
    Blindness::new(snapshot, sites, scope.gaps(), |_| false)
}
