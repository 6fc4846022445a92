//! Which `using` directives some code needs, or may need for all that can be seen.

use sharpsight_navigation::{AnalysisError, Entity, EntitySet, inputs_of};
use sharpsight_semantic::{CompilationId, MemberFlags, Symbol, TypeId};
use sharpsight_syntax::{Span, occurrences};

use super::reading::{Directive, Import, Reader, Reading};
use super::uses::{Name, Through, encloses, full_name, namespace_of};

/// Some of the code of a file, by the offsets that it has.
pub(crate) type Within<'a> = &'a dyn Fn(u32) -> bool;

impl Reader<'_> {
    /// Whether source declares a type or an extension of a name in a namespace.
    pub fn declares(&self, namespace: &str, word: &str) -> bool {
        let model = self.snapshot.model();
        let has = |&id: &TypeId| {
            let is_extension =
                |&member: &_| model.member(member).flags.contains(MemberFlags::EXTENSION);
            let mut blocks = model.extension_blocks(id).iter();
            matches!(model.type_def(id).name.strip_prefix(word), Some("" | "Attribute"))
                || model.members_named(id, word.into()).iter().any(is_extension)
                || blocks.any(|&block| !model.members_named(block, word.into()).is_empty())
        };
        self.types_in(namespace).iter().any(has)
    }

    /// Whether the framework or a missing package may have types in a namespace. Packages are taken
    /// to keep to the first part of their own name, and to the framework's namespaces.
    pub fn is_shared(&self, compilation: CompilationId, namespace: &str) -> bool {
        let root = |name: &'_ str| name.split('.').next().unwrap_or_default().to_lowercase();
        let own = root(namespace);
        matches!(own.as_str(), "system" | "microsoft")
            || self.snapshot.missing_references(compilation).any(|it| root(it) == own)
    }

    /// Whether a name that is not bound could come from a namespace.
    fn may_supply(&self, compilation: CompilationId, namespace: &str, word: &str) -> bool {
        self.types_in(namespace).is_empty()
            || self.is_shared(compilation, namespace)
            || self.declares(namespace, word)
            || self.snapshot.generators().may_declare_anywhere(compilation, word).is_some()
    }

    /// Whether a package or a generator may add to what a compilation is seen to have.
    pub fn may_lack_names(&self, compilation: CompilationId) -> bool {
        self.snapshot.missing_references(compilation).next().is_some()
            || inputs_of(self.snapshot, compilation).borrowed_framework.is_some()
    }

    fn serves(&self, import: Import, name: &Name) -> bool {
        let model = self.snapshot.model();
        match (import, name.through) {
            (Import::Namespace(own), Through::Namespace(wanted)) => {
                own == wanted && !encloses(own, name.namespace)
            }
            (Import::Namespace(own), Through::Extension(class)) => {
                own == namespace_of(model, class) && !encloses(own, name.namespace)
            }
            (Import::Namespace(own), Through::Unknown(word)) => {
                self.may_supply(name.file.compilation, own, word)
            }
            (Import::Static(own), Through::Holder(holder) | Through::Extension(holder)) => {
                let mut chain = model
                    .class_chain(model.instance_type(own))
                    .filter_map(|it| model.definition(it));
                own == holder
                    || chain.any(|it| {
                        model.type_def(it).name == model.type_def(holder).name
                            && full_name(model, it) == full_name(model, holder)
                    })
            }
            (Import::Static(own), Through::Unknown(word)) => {
                !model.members_named(own, word.into()).is_empty()
                    || model.is_partial(own)
                    || model.supertypes(model.instance_type(own)).unknown.is_some()
            }
            (Import::Unknown, Through::Unknown(_)) => true,
            _ => false,
        }
    }

    /// Whether some code needs a directive, or may. The names that `is_served_anew` no longer count.
    pub fn needs(
        &self,
        reading: &Reading,
        directive: &Directive,
        within: Within,
        is_served_anew: &dyn Fn(&Name) -> bool,
    ) -> bool {
        let is_own = reading.source.ids.contains(&directive.file);
        let counts = |at: u32| {
            within(at)
                && !(is_own && (directive.span.contains(at) || !directive.scope.contains(at)))
        };
        // An alias of a missing type leaves no trace in the bound code.
        if let Some(alias) = directive.alias() {
            let spellings =
                [Some(alias), alias.strip_suffix("Attribute").filter(|it| !it.is_empty())];
            let mut places = spellings
                .into_iter()
                .flatten()
                .flat_map(|word| occurrences(&reading.source.text, word));
            let is_dropped = |at: u32| {
                reading.names.iter().any(|it| {
                    it.qualifier.is_some_and(|span| span.contains(at)) && is_served_anew(it)
                })
            };
            return places.any(|at| counts(at as u32) && !is_dropped(at as u32));
        }
        let mut names =
            reading.names.iter().filter(|it| it.file.compilation == directive.file.compilation);
        reading.unread.iter().any(|line| counts(line.start))
            || names.any(|name| {
                counts(name.offset())
                    && self.serves(directive.import, name)
                    && !is_served_anew(name)
            })
    }

    /// The directives of a file that no compilation needs for some code, each once. A global one is
    /// never among them, since other files may need it.
    pub fn needless<'r>(
        &self,
        reading: &'r Reading,
        within: Within,
        is_served_anew: &dyn Fn(&Name) -> bool,
    ) -> Result<Vec<&'r Directive>, AnalysisError> {
        let (mut found, mut needed) = (Vec::<&Directive>::new(), Vec::<Span>::new());
        for (position, directive) in reading.directives.iter().enumerate() {
            let is_same = |other: &Directive| {
                other.import == directive.import && other.scope == directive.scope
            };
            let mut earlier =
                reading.directives[..position].iter().filter(|it| it.file == directive.file);
            let is_repeat = matches!(directive.import, Import::Namespace(_) | Import::Static(_))
                && (earlier.any(is_same)
                    || self.globals(directive.file.compilation)?.iter().any(is_same));
            if directive.is_global
                || !is_repeat && self.needs(reading, directive, within, is_served_anew)
            {
                needed.push(directive.span);
            } else if found.iter().all(|it| it.span != directive.span) {
                found.push(directive);
            }
        }
        found.retain(|it| !needed.contains(&it.span) && !reading.document.is_markup());
        Ok(found)
    }

    /// The directives that were needed, and that the code which `stays` does not need.
    pub fn orphans<'r>(
        &self,
        reading: &'r Reading,
        stays: Within,
        is_served_anew: &dyn Fn(&Name) -> bool,
    ) -> Result<Vec<&'r Directive>, AnalysisError> {
        let before = self.needless(reading, &|_| true, &|_| false)?;
        let mut found = self.needless(reading, stays, is_served_anew)?;
        found.retain(|directive| before.iter().all(|it| it.span != directive.span));
        Ok(found)
    }

    /// The parts of the names of the namespaces that a project would lose with some types. Files
    /// that spell those may have a `using` which no longer resolves.
    pub fn words_of_lost_namespaces(&self, gone: &[Entity]) -> Vec<String> {
        let model = self.snapshot.model();
        let all: EntitySet = gone.iter().copied().collect();
        let mut words = Vec::new();
        for entity in gone {
            let Symbol::Type(id) = entity.symbol else { continue };
            let namespace = namespace_of(model, id);
            let stays = |&other: &TypeId| {
                model.declaring_compilation(other) == entity.compilation()
                    && !all.contains(model, Symbol::Type(other))
            };
            if !self.types_in(namespace).iter().any(stays) {
                words.extend(namespace.split('.').filter(|it| !it.is_empty()).map(str::to_owned));
            }
        }
        words
    }
}
