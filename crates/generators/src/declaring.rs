//! What a generator may declare, where its output is stale or absent.
//!
//! A generator can only add files. So it can add namespaces, types, extension members, and members
//! and supertypes of partial types. It cannot add a member to `List<T>`, or to a class of the
//! user's that is not partial.

use sharpsight_project::LanguageVersion;
use sharpsight_semantic::{CompilationId, TypeId};

use crate::catalog::matches_any;
use crate::generator::{Generator, Knowledge};
use crate::last_build::visible_from;
use crate::outdated::{Touched, mentions};
use crate::state::{Attached, Generators};

/// Where a name would have to be declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// As a type or a namespace.
    Namespace,
    /// In a part of this type, or in a supertype that such a part names.
    Type(TypeId),
    /// As an extension method that is called on a value.
    ExtensionMethod,
    /// As a property or a static member in an `extension` block.
    ExtensionBlock,
}

/// A generator that may declare a name.
#[derive(Clone, Copy)]
pub struct Claim<'s> {
    pub generator: &'s Generator,
    /// Whether there is a sign of this very name: the generator spells it, or its last output did.
    /// Otherwise the place is merely within its reach.
    pub is_named: bool,
}

impl<'s> Generators<'s> {
    /// A generator that may declare `name` for the code of a compilation, if there is one.
    pub fn may_declare(
        self,
        seen_from: CompilationId,
        name: &str,
        container: Container,
    ) -> Option<Claim<'s>> {
        let compilations = match container {
            Container::Type(id) => vec![self.home_of_partial(id)?],
            _ => visible_from(self.solution, seen_from).collect(),
        };
        let attached = compilations.into_iter().flat_map(|id| self.attached_to(id));
        let claims = attached.filter_map(|attached| self.claim(attached, name, container));
        claims.min_by_key(|claim| (!claim.is_named, claim.generator.is_missing()))
    }

    /// The same, where it is not known in what the name was looked for.
    pub fn may_declare_anywhere(
        self,
        seen_from: CompilationId,
        name: &str,
    ) -> Option<&'s Generator> {
        let attached = visible_from(self.solution, seen_from).flat_map(|id| self.attached_to(id));
        let mut claims = attached.filter_map(|attached| {
            let marked = || self.marks(attached).types.iter().map(|&id| Container::Type(id));
            let in_marked_type =
                || marked().find_map(|container| self.claim(attached, name, container));
            self.claim(attached, name, Container::Namespace).or_else(in_marked_type)
        });
        claims.find(|claim| !claim.generator.is_missing()).map(|claim| claim.generator)
    }

    /// The compilation that could add a part to a type.
    fn home_of_partial(self, id: TypeId) -> Option<CompilationId> {
        let model = self.model();
        // A type without parts is the `Program` of top-level statements, which is partial.
        let is_partial = model.is_partial(id) || model.parts(id).is_empty();
        model.declaring_compilation(id).filter(|_| is_partial)
    }

    fn claim(self, attached: &'s Attached, name: &str, container: Container) -> Option<Claim<'s>> {
        let generator = &*attached.generator;
        let is_in_reach = match &generator.knowledge {
            Knowledge::Profile(_) => self.is_in_known_reach(attached, name, container),
            Knowledge::UndeclaredAttributes => match container {
                Container::Type(id) => {
                    self.model().nesting(id).any(|it| self.holds_undeclared_attribute(it))
                }
                _ => false,
            },
            Knowledge::MissingPackages => match container {
                Container::Type(id) => self.awaits_a_part(id),
                _ => self.is_in_any_reach(attached, container),
            },
            Knowledge::Words(words) => {
                self.is_in_any_reach(attached, container)
                    && (self.is_in_reach_of_words(attached, words, name, container)
                        || self.was_in_output(attached, name)
                            && !matches!(container, Container::Type(_)))
            }
            Knowledge::Nothing | Knowledge::BuildStep => self.is_in_any_reach(attached, container),
        };
        if !is_in_reach || self.is_fresh(attached) {
            return None;
        }
        let spells = |name: &str| match (&generator.knowledge, container) {
            (Knowledge::Words(words), Container::Namespace) => words.declares_type(name),
            _ => generator.spells(name),
        };
        let is_named = spells(name)
            || spells(&format!("{name}Attribute"))
            || self.was_in_output(attached, name);
        Some(Claim { generator, is_named })
    }

    fn was_in_output(self, attached: &'s Attached, name: &str) -> bool {
        let builds = self.last_builds();
        let mut outdated = builds.outdated_outputs(attached.compilation, &attached.generator);
        outdated.any(|outline| mentions(outline, name))
    }

    /// Whether a partial type may be so for the sake of a generator that is not in sight. One with
    /// several written parts, or with a partial member, has another reason. A generator's attribute
    /// on it would be undeclared, which is a sign of its own.
    fn awaits_a_part(self, id: TypeId) -> bool {
        let model = self.model();
        let has_partial_member =
            || model.members(id).any(|it| model.is_partial_member(it) && model.lacks_body(it));
        model.parts(id).len() < 2 && !has_partial_member()
            || model.supertypes(model.instance_type(id)).unknown.is_some()
    }

    fn is_in_known_reach(self, attached: &'s Attached, name: &str, container: Container) -> bool {
        let Knowledge::Profile(profile) = attached.generator.knowledge else { return false };
        match container {
            Container::Type(id) => {
                matches_any(profile.members, name)
                    && self.marks(attached).types.contains(&self.at_home(id))
                    && !self.has_fresh_part(attached, id)
            }
            Container::Namespace | Container::ExtensionMethod => {
                matches_any(profile.always, name)
                    || matches_any(profile.when_marked, name)
                        && !self.marks(attached).files.is_empty()
            }
            Container::ExtensionBlock => false,
        }
    }

    fn is_in_any_reach(self, attached: &'s Attached, container: Container) -> bool {
        match container {
            Container::Type(_) | Container::Namespace | Container::ExtensionMethod => true,
            Container::ExtensionBlock => {
                let compilation = &self.solution.compilations[attached.compilation.0 as usize];
                compilation.language_version >= LanguageVersion { major: 14, minor: 0 }
                    && attached.generator.spells("extension")
            }
        }
    }

    /// Whether a generator's output for a type still holds, since the edits that made it stale were
    /// to other types.
    pub(crate) fn has_fresh_part(self, attached: &'s Attached, id: TypeId) -> bool {
        let (model, builds) = (self.model(), self.last_builds());
        let generator = &*attached.generator;
        if self.touched(attached) != Touched::SomeTypes {
            return false;
        }
        let name = model.type_def(id).name;
        let mut outdated = builds.outdated_outputs(attached.compilation, generator);
        !model.parts(id).iter().any(|part| self.has_changed(part.file))
            && !outdated.any(|outline| mentions(outline, &name))
    }
}
