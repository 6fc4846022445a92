//! Judges sites: is this use one of the symbol, and could that unresolved name be?

use std::path::Path;

use sharpsight_semantic::{
    self as semantic, FileId, MemberFlags, MemberId, MemberKind, Model, Role, Symbol, Ty, TypeId,
    TypeKind, Use,
};
use sharpsight_syntax::{Shape, Span, Tree};
use sharpsight_workspace::{BodyFacts, Receiver};

use super::unlinked::unlinked_users;
use crate::detail::Extent;
use crate::entity::{Entity, EntitySet, name_of, owner_of};
use crate::hierarchy::{Family, is_type_in};
use crate::scope::Scope;
use crate::unresolved::Cause;
use crate::variables;

fn is_extension(model: &Model, id: MemberId) -> bool {
    model.member(id).flags.contains(MemberFlags::EXTENSION) || model.is_in_extension_block(id)
}

/// A symbol whose uses are wanted, with its relatives.
pub(super) struct Target<'s> {
    pub entity: Entity<'s>,
    itself: EntitySet,
    above: EntitySet,
    below: EntitySet,
    /// The type that declares a member, and for a nested type the one around it.
    owner: EntitySet,
    /// The types through which a value that has the member may be seen; worked out only if there is
    /// an `above`.
    views: EntitySet,
    /// Those of them that are generic, as they are constructed.
    constructions: Vec<Ty>,
    /// Whether a type that has the member can be a `foreach`'s enumerator.
    may_enumerate: bool,
    scope: Scope<'s>,
    is_private: bool,
}

impl<'s> Target<'s> {
    pub fn new(entity: Entity<'s>, direct_only: bool) -> Self {
        let model = entity.model();
        let family = if direct_only { Family::default() } else { Family::of(entity) };
        let generated =
            entity.member().filter(|_| !direct_only).and_then(|id| model.generated_for(id));
        let generated = generated.map(|id| entity.related(Symbol::Member(id)));
        let below = || family.below.iter().map(|&(member, _)| member).chain(generated);
        let owner = match entity.symbol {
            Symbol::Type(id) => model.type_def(id).enclosing,
            symbol => owner_of(model, symbol).and_then(|id| {
                model.nesting(id).find(|&id| model.type_def(id).kind != TypeKind::Extension)
            }),
        };
        let holders = family.holders.iter().filter(|_| !family.above.is_empty());
        let supertypes = holders.flat_map(|&id| model.self_and_supertypes(model.instance_type(id)));
        let supertypes: Vec<_> = supertypes.collect();
        let views: Vec<_> = supertypes.iter().filter_map(|&ty| model.definition(ty)).collect();
        let advances = |&id: &TypeId| {
            ["MoveNext", "MoveNextAsync"]
                .iter()
                .any(|&name| !model.members_named(id, name.into()).is_empty())
        };
        let as_entity = |id| entity.related(Symbol::Type(id));
        Self {
            entity,
            itself: EntitySet::of(entity),
            above: family.above.iter().copied().collect(),
            below: below().collect(),
            owner: owner.map(as_entity).into_iter().collect(),
            constructions: supertypes
                .into_iter()
                .filter(|&ty| !model.type_args(ty).is_empty())
                .collect(),
            may_enumerate: views.iter().any(advances),
            views: views.into_iter().map(as_entity).collect(),
            scope: Scope::seeing(
                entity.snapshot,
                [entity].into_iter().chain(family.above.iter().copied()).chain(below()),
            ),
            is_private: entity.is_private() && family.above.is_empty() && generated.is_none(),
        }
    }

    pub fn scope(&self) -> Scope<'s> {
        self.scope.clone()
    }

    /// The files that can hold a use.
    pub fn files(&self) -> Vec<FileId> {
        match (self.entity.symbol, self.entity.declared_at) {
            (Symbol::Local { .. } | Symbol::LambdaParameter { .. }, Some((file, _))) => {
                self.entity.snapshot.source(file).ids.clone()
            }
            _ => self.scope.files(),
        }
    }

    /// A project that did not load cannot hide a use of what is private.
    pub fn gaps(&self) -> Vec<String> {
        match self.entity.declared_at {
            Some(_) => Vec::new(),
            None if self.is_private => self.scope.unread_files(),
            None => self
                .scope
                .gaps()
                .into_iter()
                .chain(unlinked_users(self.entity, &self.scope))
                .collect(),
        }
    }

    /// `Some` for a use of the symbol, with the relative through which it is one, if any.
    pub fn judge(
        &self,
        symbol: Symbol,
        file: FileId,
        found: &Use,
        facts: &BodyFacts,
    ) -> Option<Option<Entity<'s>>> {
        let (snapshot, model) = (self.entity.snapshot, self.entity.model());
        if let Some(declaration) = self.entity.declared_at {
            let position = |(file, at): (FileId, u32)| (&snapshot.source(file).path, at);
            let is_namesake = variables::is_variable(symbol)
                && name_of(model, symbol) == name_of(model, self.entity.symbol);
            let declared = is_namesake
                .then(|| variables::declaration_of(snapshot, symbol, file, found.site.start))??;
            return (found.role != Role::Var && position(declared) == position(declaration))
                .then_some(None);
        }
        if self.itself.contains(model, symbol)
            || self.itself.contains(model, model.written_form(symbol))
        {
            return (found.role != Role::Var).then_some(None);
        }
        let Symbol::Member(id) = symbol else { return None };
        if self.entity.is_type() {
            return (found.role == Role::New && self.constructs_it(id)).then_some(None);
        }
        let is_relative = self.below.contains(model, symbol)
            || self.above.contains(model, symbol) && self.can_dispatch_to_it(file, found, facts);
        is_relative.then(|| Some(self.entity.related(symbol)))
    }

    fn constructs_it(&self, id: MemberId) -> bool {
        let (model, member) = (self.entity.model(), self.entity.model().member(id));
        member.kind == MemberKind::Constructor
            && self.itself.contains(model, Symbol::Type(member.owner))
    }

    /// Whether a use of a base or interface member can run this one: not through `base`, nor on an
    /// unrelated type.
    fn can_dispatch_to_it(&self, file: FileId, found: &Use, facts: &BodyFacts) -> bool {
        let model = self.entity.model();
        let name = name_of(model, self.entity.symbol);
        let keyword = &self.entity.snapshot.outline(file).text()[found.site.range()];
        let disposes_enumerator = found.role == Role::Implicit
            && name.starts_with("Dispose")
            && !["using", "await"].iter().any(|word| keyword.starts_with(word));
        match facts.receiver(found.site, name) {
            _ if disposes_enumerator && !self.may_enumerate => false,
            Some(Receiver::Base) => false,
            Some(Receiver::Typed { ty, .. }) => {
                // A compiled class may have descendants that are not known here, with any
                // interface.
                let is_open = self.entity.assembly().is_some() && model.is_interface(ty);
                is_open
                    || is_type_in(model, &self.views, ty) && self.has_construction(ty)
                    || self.is_inherited_by(ty)
            }
            None => true,
        }
    }

    /// A class that implements only `IHandler<Order>` is never behind an `IHandler<Refund>`.
    fn has_construction(&self, view: Ty) -> bool {
        let model = self.entity.model();
        let name = |ty| model.definition(ty).map(|id| model.type_def(id).name);
        let fits =
            |&actual: &Ty| name(actual) == name(view) && model.may_be_viewed_as(actual, view);
        model.type_args(view).is_empty() || self.constructions.iter().any(fits)
    }

    fn is_inherited_by(&self, ty: Ty) -> bool {
        let model = self.entity.model();
        model.self_and_supertypes(ty).any(|base| is_type_in(model, &self.owner, base))
    }

    /// Why a site is unresolved, if it could be a use of the symbol.
    pub fn doubt(
        &self,
        unresolved: &semantic::Unresolved,
        tree: &Tree,
        facts: &BodyFacts,
        enclosing: Option<Entity>,
    ) -> Option<Cause> {
        let (model, cause) = (self.entity.model(), Cause::from(unresolved.cause));
        if !self.could_be(unresolved, tree.text(), enclosing) {
            return None;
        }
        let is_member_of_receiver = self.entity.member().is_some_and(|id| !is_extension(model, id));
        let receiver = facts
            .receiver(unresolved.site, unresolved.name)
            .filter(|_| is_member_of_receiver && unresolved.candidates.is_empty());
        let Some(Receiver::Typed { ty, has_known_arguments }) = receiver else {
            let is_unknown = matches!(cause, Cause::MissingPackage | Cause::Dynamic)
                && unresolved.candidates.is_empty();
            return (!is_unknown || self.takes_arguments_at(tree, unresolved.site))
                .then_some(cause);
        };
        // The receiver's members are all known, so only an argument is in doubt, or a missing
        // extension method fits.
        let supertypes = model.self_and_supertypes(ty).filter_map(|ty| model.definition(ty));
        let members: Vec<_> =
            supertypes.flat_map(|id| model.members_named(id, unresolved.name)).collect();
        let is_known = |&id: &MemberId| {
            model
                .signature(id)
                .parameters
                .iter()
                .all(|parameter| model.unknown_within(parameter.ty).is_none())
        };
        let is_mismatch =
            cause == Cause::MissingPackage && has_known_arguments && members.iter().all(is_known);
        members.iter().any(|&id| self.is_in_family(id)).then_some(if is_mismatch {
            Cause::NoMatchingOverload
        } else {
            cause
        })
    }

    /// False if a name is called with more or fewer arguments than the method, or a relative of it,
    /// can take.
    fn takes_arguments_at(&self, tree: &Tree, name: Span) -> bool {
        let model = self.entity.model();
        let Some(id) =
            self.entity.member().filter(|&id| model.member(id).kind == MemberKind::Method)
        else {
            return true;
        };
        if !tree.text()[name.end as usize..].starts_with('(') || model.generated_for(id).is_some() {
            return true;
        }
        let count = variables::find_around(tree, name.start, |node| match node.shape() {
            Shape::Invocation { target, args } if target.span().end == name.end => Some(args.len()),
            _ => None,
        });
        let parameters = &model.signature(id).parameters;
        // A relative may give a default where this one does not, and an extension's receiver may be
        // written first.
        let has_relatives = !self.above.is_empty() || !self.below.is_empty();
        let required =
            parameters.iter().filter(|it| !it.optional && !it.is_params && !has_relatives).count();
        let receiver = usize::from(is_extension(model, id));
        let is_open = parameters.last().is_some_and(|last| last.is_params);
        count.is_none_or(|count| {
            count + receiver >= required && (is_open || count <= parameters.len() + receiver)
        })
    }

    fn is_in_family(&self, id: MemberId) -> bool {
        [&self.itself, &self.above, &self.below]
            .iter()
            .any(|set| set.contains(self.entity.model(), Symbol::Member(id)))
    }

    /// Whether code in `enclosing` may name the symbol.
    pub fn is_accessible_from(&self, enclosing: Option<Entity>) -> bool {
        match self.entity.declared_at {
            Some((file, at)) => {
                let declaring = Entity::around(self.entity.snapshot, file, at)
                    .map(EntitySet::of)
                    .unwrap_or_default();
                enclosing.is_some_and(|inner| {
                    declaring.contains(inner.model(), inner.symbol) || inner.is_within(&declaring)
                })
            }
            None => {
                !self.is_private
                    || enclosing.is_none_or(|enclosing| enclosing.is_within(&self.owner))
            }
        }
    }

    /// The declarations outside which the symbol cannot be named, if there are any.
    pub fn reach(&self) -> Option<Vec<Extent<'s>>> {
        let (snapshot, model) = (self.entity.snapshot, self.entity.model());
        let around = match self.entity.declared_at {
            Some((file, at)) => Entity::around(snapshot, file, at),
            None if self.is_private => {
                let outermost = model
                    .nesting(owner_of(model, self.entity.symbol)?)
                    .find(|&id| model.type_def(id).enclosing.is_none());
                outermost.map(|id| self.entity.related(Symbol::Type(id)))
            }
            None => return None,
        };
        Some(around.map(|entity| entity.extents()).unwrap_or_default())
    }

    /// A markup file from which no class was derived may still be a part of the class of its own
    /// name.
    pub fn is_code_behind(&self, path: &str) -> bool {
        let model = self.entity.model();
        let stem = Path::new(path).file_stem().unwrap_or_default();
        let mut types =
            owner_of(model, self.entity.symbol).into_iter().flat_map(|owner| model.nesting(owner));
        types.any(|id| stem == model.type_def(id).name.as_str())
    }

    /// Whether a name that could not be bound might stand for the symbol once its cause is gone.
    fn could_be(
        &self,
        unresolved: &semantic::Unresolved,
        text: &str,
        enclosing: Option<Entity>,
    ) -> bool {
        let model = self.entity.model();
        if !unresolved.candidates.is_empty() {
            let is_wanted = |&id: &MemberId| match self.entity.symbol {
                Symbol::Type(_) => self.constructs_it(id),
                _ => self.is_in_family(id),
            };
            return unresolved.candidates.iter().any(is_wanted);
        }
        // With an error of its own, the lookup itself ran to its end; what it missed lies in the
        // missing reference.
        let was_looked_up = unresolved.is_own_fault();
        let is_from_missing = unresolved.cause == semantic::Cause::MissingReference;
        let name = name_of(model, self.entity.symbol);
        let fits = match self.entity.symbol {
            Symbol::Member(id) => {
                self.could_be_member(id, unresolved, text)
                    && !(is_from_missing && self.is_out_of_reach(id, was_looked_up))
            }
            Symbol::Type(_) => {
                let is_named = unresolved.name == name
                    || name.strip_suffix("Attribute") == Some(unresolved.name.as_str());
                is_named
                    && was_looked_up
                    && !is_from_missing
                    && !unresolved.could_only_be_extension()
            }
            _ => false,
        };
        fits && (unresolved.cause == semantic::Cause::Inaccessible
            || self.is_accessible_from(enclosing))
    }

    fn could_be_member(&self, id: MemberId, unresolved: &semantic::Unresolved, text: &str) -> bool {
        let (model, member) = (self.entity.model(), self.entity.model().member(id));
        let is_invoked =
            text[unresolved.site.end as usize..].starts_with('(') && unresolved.role == Role::Name;
        let is_invocable = || {
            let ty = model.signature(id).ty;
            model.is_delegate(ty)
                || model.is_dynamic(ty)
                || model.is_pointer(ty)
                || model.is_unknown(ty)
        };
        match member.kind {
            MemberKind::Indexer => unresolved.name == "this[]",
            MemberKind::Constructor => {
                unresolved.name == member.name
                    && &text[unresolved.site.range()] == "new"
                    && !self.entity.is_abstract()
            }
            MemberKind::Field | MemberKind::Property if is_invoked => {
                unresolved.name == member.name && is_invocable()
            }
            _ => {
                let generated = model.generated_for(id).filter(|&id| self.is_in_family(id));
                unresolved.name == member.name
                    || generated.is_some_and(|id| unresolved.name == model.member(id).name)
            }
        }
    }

    /// Whether no missing reference could lead to the member. A value of unknown type may be of any
    /// type, but reaches no static member; and an unknown base class may derive from a compiled
    /// type, but not from one in source.
    fn is_out_of_reach(&self, id: MemberId, was_looked_up: bool) -> bool {
        let (model, member) = (self.entity.model(), self.entity.model().member(id));
        let is_named_on_type = member.is_static()
            && !matches!(member.kind, MemberKind::Operator | MemberKind::Conversion);
        !is_extension(model, id)
            && model.is_source(member.owner)
            && (is_named_on_type || was_looked_up && self.above.is_empty())
    }
}
