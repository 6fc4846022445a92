//! What a generator may declare, where its output is stale or absent.
//!
//! A generator can only add files. So it can add namespaces, types, extension members, and members
//! and supertypes of partial types. It cannot add a member to `List<T>`, or to a class of the
//! user's that is not partial.

use sharpsight_project::LanguageVersion;
use sharpsight_semantic::{CompilationId, TypeId};

use crate::catalog::matches_any;
use crate::generator::{Generator, Knowledge};
use crate::last_build::{mentions, visible_from};
use crate::state::{Generators, Output, Running};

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
        let running = compilations.into_iter().flat_map(|id| self.running_in(id));
        let claims = running.filter_map(|running| self.claim(running, name, container));
        claims.min_by_key(|claim| (!claim.is_named, claim.generator.is_missing()))
    }

    /// The same, where it is not known in what the name was looked for.
    pub fn may_declare_anywhere(
        self,
        seen_from: CompilationId,
        name: &str,
    ) -> Option<&'s Generator> {
        let running = visible_from(self.solution, seen_from).flat_map(|id| self.running_in(id));
        let mut claims = running.filter_map(|running| {
            let marked = || self.marks(running).types.iter().map(|&id| Container::Type(id));
            let in_marked_type =
                || marked().find_map(|container| self.claim(running, name, container));
            self.claim(running, name, Container::Namespace).or_else(in_marked_type)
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

    fn claim(self, running: &'s Running, name: &str, container: Container) -> Option<Claim<'s>> {
        let generator = &*running.generator;
        let is_in_reach = match &generator.knowledge {
            Knowledge::Profile(_) => self.is_in_known_reach(running, name, container),
            Knowledge::UndeclaredAttributes => {
                matches!(container, Container::Type(id) if self.holds_undeclared_attribute(id))
            }
            _ => self.is_in_any_reach(running, container),
        };
        if !is_in_reach || self.output(running) == Output::Fresh {
            return None;
        }
        let mut outdated = self.last_builds().outdated_outputs(running.compilation, generator);
        let is_named = generator.spells(name)
            || generator.spells(&format!("{name}Attribute"))
            || outdated.any(|outline| mentions(outline, name));
        Some(Claim { generator, is_named })
    }

    fn is_in_known_reach(self, running: &'s Running, name: &str, container: Container) -> bool {
        let Knowledge::Profile(profile) = running.generator.knowledge else { return false };
        match container {
            Container::Type(id) => {
                matches_any(profile.members, name)
                    && self.marks(running).types.contains(&self.at_home(id))
                    && !self.has_fresh_part(running, id)
            }
            Container::Namespace | Container::ExtensionMethod => {
                matches_any(profile.always, name)
                    || matches_any(profile.when_marked, name)
                        && !self.marks(running).files.is_empty()
            }
            Container::ExtensionBlock => false,
        }
    }

    fn is_in_any_reach(self, running: &'s Running, container: Container) -> bool {
        match container {
            Container::Type(id) => !self.has_fresh_part(running, id),
            Container::Namespace | Container::ExtensionMethod => true,
            Container::ExtensionBlock => {
                let compilation = &self.solution.compilations[running.compilation.0 as usize];
                compilation.language_version >= LanguageVersion { major: 14, minor: 0 }
                    && running.generator.spells("extension")
            }
        }
    }

    /// Whether all that a stale generator adds to a type is still compiled, since the edits that
    /// made it stale were to other types.
    pub(crate) fn has_fresh_part(self, running: &'s Running, id: TypeId) -> bool {
        let (model, builds) = (self.model(), self.last_builds());
        let generator = &*running.generator;
        if self.output(running) != Output::Stale
            || self.reads_everything(running)
            || builds.is_all_outdated(running.compilation)
        {
            return false;
        }
        let name = model.type_def(id).name;
        let mut outdated = builds.outdated_outputs(running.compilation, generator);
        !model.parts(id).iter().any(|part| self.has_changed(part.file))
            && !outdated.any(|outline| mentions(outline, &name))
    }
}
