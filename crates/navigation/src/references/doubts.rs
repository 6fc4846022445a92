//! Judges a name that is not bound: could it be a use of the [`Target`] once its cause is gone?
//!
//! A wrong "no" hides a reference, so each rule here dismisses only what certainly cannot be one.

use std::path::Path;

use sharpsight_semantic::{self as semantic, MemberId, MemberKind, Role, Symbol, Ty, TyKind};
use sharpsight_syntax::{Shape, Span, Tree};
use sharpsight_workspace::{BodyFacts, Receiver};

use super::target::Target;
use crate::detail::Extent;
use crate::entity::{Entity, EntitySet};
use crate::location::Location;
use crate::unresolved::{self, Cause, Unresolved};
use crate::variables;

impl<'s> Target<'s> {
    /// Why a site is unresolved, if it could be a use of the target.
    pub fn doubt(
        &self,
        unresolved: &semantic::Unresolved,
        tree: &Tree,
        facts: &BodyFacts,
        enclosing: Option<Entity>,
    ) -> Option<Cause> {
        let cause = Cause::from(unresolved.cause);
        // Lookup has already narrowed the name down to some members.
        if !unresolved.candidates.is_empty() {
            let is_wanted = |&id: &MemberId| match self.entity.symbol {
                Symbol::Type(_) => self.constructs_it(id),
                _ => self.is_in_family(id),
            };
            return unresolved.candidates.iter().any(is_wanted).then_some(cause);
        }
        if !self.could_be(unresolved, tree.text()) {
            return None;
        }
        let is_inaccessible = unresolved.cause == semantic::Cause::Inaccessible;
        if !is_inaccessible && !self.is_accessible_from(enclosing) {
            return None;
        }
        if self.entity.member().is_some()
            && !self.entity.is_extension()
            && let Some(Receiver::Typed { ty, has_known_arguments }) =
                facts.receiver(unresolved.site, unresolved.name)
        {
            return self.doubt_on_known_receiver(unresolved, ty, has_known_arguments);
        }
        let is_receiver_unknown = matches!(cause, Cause::MissingPackage | Cause::Dynamic);
        if is_receiver_unknown && !self.takes_arguments_at(tree, unresolved.site) {
            return None;
        }
        Some(cause)
    }

    /// Judges a failed call on a type whose members are all known. Either an argument is in doubt,
    /// or a missing extension method fits.
    fn doubt_on_known_receiver(
        &self,
        unresolved: &semantic::Unresolved,
        receiver: Ty,
        has_known_arguments: bool,
    ) -> Option<Cause> {
        let model = self.entity.model();
        let members: Vec<_> = model
            .self_and_supertypes(receiver)
            .filter_map(|ty| model.definition(ty))
            .flat_map(|id| model.members_named(id, unresolved.name))
            .collect();
        if !members.iter().any(|&id| self.is_in_family(id)) {
            return None;
        }
        let has_known_parameters = |&id: &MemberId| {
            let parameters = &model.signature(id).parameters;
            parameters.iter().all(|parameter| model.unknown_within(parameter.ty).is_none())
        };
        // With every type known, restoring packages would not make one of these members fit.
        let cause = Cause::from(unresolved.cause);
        if cause == Cause::MissingPackage
            && has_known_arguments
            && members.iter().all(has_known_parameters)
        {
            return Some(Cause::NoMatchingOverload);
        }
        Some(cause)
    }

    /// Returns false if the name at `name` is called with more or fewer arguments than the target,
    /// or a relative of it, can take.
    fn takes_arguments_at(&self, tree: &Tree, name: Span) -> bool {
        let model = self.entity.model();
        let Some(id) = self.entity.member() else { return true };
        if model.member(id).kind != MemberKind::Method
            || !tree.text()[name.end as usize..].starts_with('(')
            || self.generated.is_some()
        {
            return true;
        }
        let count = variables::find_around(tree, name.start, |node| match node.shape() {
            Shape::Invocation { target, args } if target.span().end == name.end => Some(args.len()),
            _ => None,
        });
        let Some(count) = count else { return true };

        let parameters = &model.signature(id).parameters;
        // A relative may give a default value where the target does not.
        let required = if self.above.is_empty() && self.below.is_empty() {
            parameters.iter().filter(|it| !it.optional && !it.is_params).count()
        } else {
            0
        };
        // An extension's receiver may be written before the dot, or as the first argument.
        let receiver = usize::from(self.entity.is_extension());
        let has_params = parameters.last().is_some_and(|last| last.is_params);
        count + receiver >= required && (has_params || count <= parameters.len() + receiver)
    }

    fn is_in_family(&self, id: MemberId) -> bool {
        [&self.itself, &self.above, &self.below]
            .iter()
            .any(|set| set.contains(self.entity.model(), Symbol::Member(id)))
    }

    /// Whether a name for which lookup found no candidates might stand for the target.
    fn could_be(&self, unresolved: &semantic::Unresolved, text: &str) -> bool {
        // A name with an error of its own was looked up to the end. One without was given up on,
        // as the `B` of `a.B` is when the type of `a` is unknown.
        let was_looked_up = unresolved.is_own_fault();
        let is_from_missing = unresolved.cause == semantic::Cause::MissingReference;
        match self.entity.symbol {
            Symbol::Member(id) => {
                self.could_be_member(id, unresolved, text)
                    && !(is_from_missing && self.is_out_of_reach(id, was_looked_up))
            }
            Symbol::Type(_) => {
                let (name, written) = (self.entity.name(), unresolved.name.as_str());
                (written == name || name.strip_suffix("Attribute") == Some(written))
                    && was_looked_up
                    && !is_from_missing
                    && !unresolved.could_only_be_extension()
            }
            _ => false,
        }
    }

    fn could_be_member(&self, id: MemberId, unresolved: &semantic::Unresolved, text: &str) -> bool {
        let model = self.entity.model();
        let member = model.member(id);
        let has_its_name = unresolved.name == member.name;
        let is_invoked =
            unresolved.role == Role::Name && text[unresolved.site.end as usize..].starts_with('(');
        match member.kind {
            MemberKind::Indexer => unresolved.name == "this[]",
            // Only a `new(...)` without a type leaves open whose constructor it calls.
            MemberKind::Constructor => {
                has_its_name
                    && &text[unresolved.site.range()] == "new"
                    && !self.entity.is_abstract()
            }
            MemberKind::Field | MemberKind::Property if is_invoked => {
                has_its_name && self.may_be_invoked(model.signature(id).ty)
            }
            _ => {
                has_its_name
                    || self.generated.is_some_and(|property| unresolved.name == property.name())
            }
        }
    }

    fn may_be_invoked(&self, ty: Ty) -> bool {
        let model = self.entity.model();
        match model.kind(ty) {
            TyKind::Dynamic { .. } | TyKind::FunctionPointer(_) | TyKind::Unknown { .. } => true,
            _ => model.is_delegate(ty),
        }
    }

    /// Whether no missing reference could lead to the member. A value of unknown type may be of any
    /// type, but reaches no static member. An unknown base class may derive from a compiled type,
    /// but not from one in source.
    fn is_out_of_reach(&self, id: MemberId, was_looked_up: bool) -> bool {
        let model = self.entity.model();
        let member = model.member(id);
        if self.entity.is_extension() || !model.is_source(member.owner) {
            return false;
        }
        let is_named_on_type = member.is_static()
            && !matches!(member.kind, MemberKind::Operator | MemberKind::Conversion);
        is_named_on_type || (was_looked_up && self.above.is_empty())
    }

    /// Whether code in `enclosing` may name the target.
    pub fn is_accessible_from(&self, enclosing: Option<Entity>) -> bool {
        let Some((file, at)) = self.entity.declared_at else {
            return !self.is_private || enclosing.is_none_or(|inner| inner.is_within(&self.owner));
        };
        // A variable can be named only inside the type or member that declares it.
        let declaring = Entity::around(self.entity.snapshot, file, at);
        let (Some(declaring), Some(inner)) = (declaring, enclosing) else { return false };
        let declaring = EntitySet::of(declaring);
        declaring.contains(inner.model(), inner.symbol) || inner.is_within(&declaring)
    }

    /// Where markup that is not bound has one of the words, and could name the target.
    pub fn doubts_in_markup(&self, words: &[String]) -> Vec<Unresolved<'s>> {
        let mut doubts = unresolved::in_markup(&self.scope, words);
        if let Some(reach) = self.reach() {
            let holds = |extent: &Extent, at: &Location| {
                extent.file == at.file && (extent.start_line..=extent.end_line).contains(&at.line)
            };
            doubts.retain(|doubt| {
                reach.iter().any(|extent| holds(extent, &doubt.location))
                    || self.is_code_behind(doubt.location.file)
            });
        }
        doubts
    }

    /// The declarations outside which a variable or a private symbol cannot be named. Any other
    /// symbol has no such limit.
    fn reach(&self) -> Option<Vec<Extent<'s>>> {
        let (snapshot, model) = (self.entity.snapshot, self.entity.model());
        let around = match self.entity.declared_at {
            Some((file, at)) => Entity::around(snapshot, file, at),
            None if self.is_private => {
                let outermost = model.nesting(model.owner_of(self.entity.symbol)?).last();
                outermost.map(|id| self.entity.related(Symbol::Type(id)))
            }
            None => return None,
        };
        Some(around.map(|entity| entity.extents()).unwrap_or_default())
    }

    /// Whether a markup file is named after a type around the target. It may then be a part of that
    /// class, even though no class was derived from it.
    fn is_code_behind(&self, path: &str) -> bool {
        let model = self.entity.model();
        let Some(owner) = model.owner_of(self.entity.symbol) else { return false };
        let stem = Path::new(path).file_stem().unwrap_or_default();
        model.nesting(owner).any(|id| stem == model.type_def(id).name.as_str())
    }
}
