//! Mends each use of what moves: its qualifier, or the `using` directives of its file.

use rustc_hash::FxHashSet;
use sharpsight_navigation::{Entity, EntitySet, Location, Scope, inputs_of, project_of};
use sharpsight_semantic::{CompilationId, Qualify, Symbol, TypeId, Usage, Use};
use sharpsight_workspace::SourceFile;

use super::{Draft, Move, xaml};
use crate::change::Original;
use crate::code::Setting;
use crate::code::layout::{line_before, with_own_lines};
use crate::code::reading::{Directive, Import, Reading};
use crate::code::uses::{Name, Through, dotted, encloses, full_name, nested_name};
use crate::code::usings;
use crate::{Conflict, EditError};

impl<'s> Move<'s> {
    pub fn mend_users(&self, draft: &mut Draft<'s>) -> Result<(), EditError> {
        if !self.changes_name() && !self.changes_project() {
            return Ok(());
        }
        for markup in self.reader.snapshot.markup().iter().filter(|it| xaml::is_xaml(it)) {
            self.mend_xaml(markup, &mut draft.plan);
        }
        let mut conflicts = Vec::new();
        for source in self.users()? {
            let reading = self.reader.read(source)?;
            let names: Vec<_> = reading.names.iter().filter(|name| self.is_used_by(name)).collect();
            conflicts.extend(names.iter().find_map(|name| self.missing_reference(name)));
            if self.changes_name() && !xaml::is_xaml(source) {
                for name in names {
                    self.mend_use(&reading, name, draft)?;
                }
                self.serve_unbound_calls(&reading, draft)?;
            }
        }
        if conflicts.is_empty() { Ok(()) } else { Err(EditError::Refused(conflicts)) }
    }

    /// The files that use it, or have an unbound call with the name of one of its extensions.
    pub fn users(&self) -> Result<Vec<&'s SourceFile>, EditError> {
        let (snapshot, model) = (self.reader.snapshot, self.entity.model());
        let is_hit = |used: &Use| match &used.target {
            Ok(symbol) => {
                self.itself.contains(model, *symbol)
                    || model.owner_of(*symbol).is_some_and(|owner| {
                        model.nesting(owner).any(|it| self.itself.contains(model, Symbol::Type(it)))
                    })
            }
            Err(failure) => self.has_extension(&failure.name) || failure.name == self.entity.name(),
        };
        let files = Scope::seeing(snapshot, [self.entity]).files();
        let hits = self.filter().scan(snapshot, &files, self.reader.control, |site, facts| {
            Vec::from_iter(facts.uses.iter().any(is_hit).then_some(site.place.file))
        })?;
        let mut seen = FxHashSet::default();
        let sources = hits.into_iter().map(|file| snapshot.source(file));
        Ok(sources.filter(|source| !source.is_generated && seen.insert(source.ids[0])).collect())
    }

    fn has_extension(&self, name: &str) -> bool {
        self.extensions.iter().any(|it| it.name() == name)
    }

    pub fn is_used_by(&self, name: &Name) -> bool {
        let is_it = |symbol| self.itself.contains(self.entity.model(), symbol);
        name.symbol.is_some_and(is_it) && (self.entity.is_type() || name.rivals.is_empty())
            || matches!(name.through, Through::Extension(class) if is_it(Symbol::Type(class)))
    }

    /// Whether a compilation is of one of the projects of some others, or references one.
    pub fn sees(&self, user: CompilationId, homes: &[CompilationId]) -> bool {
        let snapshot = self.reader.snapshot;
        let inputs = inputs_of(snapshot, user);
        let referenced = inputs
            .project_references
            .iter()
            .map(|it| snapshot.solution().compilation(it.compilation).project);
        let mut seen = referenced.chain([inputs.project]);
        seen.any(|project| homes.iter().any(|&home| inputs_of(snapshot, home).project == project))
    }

    fn missing_reference(&self, name: &Name) -> Option<Conflict> {
        let (snapshot, homes) = (self.reader.snapshot, &self.pieces.first()?.compilations);
        let (own, home) = (name.file.compilation, *homes.first()?);
        let (user, owner) = (&project_of(snapshot, own).name, &project_of(snapshot, home).name);
        let is_friend = || {
            let declared = snapshot.model().friend_assemblies(home);
            user == owner
                || !declared.is_empty()
                || !inputs_of(snapshot, home).internals_visible_to.is_empty()
        };
        let reason = if !self.changes_project() || self.is_moved(&name.part) {
            return None;
        } else if !self.sees(own, homes) {
            format!("{user} does not reference {owner}")
        } else if self.entity.accessibility() != Some("public") && !is_friend() {
            format!("{user} cannot see what is internal to {owner}")
        } else {
            return None;
        };
        let mut sources = snapshot.markup().iter().chain(snapshot.files());
        let source = sources.find(|it| it.path == name.part.file.path)?;
        let location = Location::in_file(snapshot, name.file.compilation, source, name.offset());
        Some(Conflict::at(location, format!("this uses it, and {reason}")))
    }

    fn mend_use(
        &self,
        reading: &Reading<'s>,
        name: &Name,
        draft: &mut Draft<'s>,
    ) -> Result<(), EditError> {
        let model = self.entity.model();
        let is_inside = self.is_moved(&name.part);
        if let Through::Extension(class) = name.through {
            // A `using static` of a class that moves follows it.
            if is_inside || self.entity.is_type() && self.has_static_import(reading, name, class)? {
                return Ok(());
            }
            let is_static_call =
                name.qualifier.is_some_and(|it| self.names_old_holder(reading, name, it));
            if self.entity.is_type() || !is_static_call {
                return self.import_target(reading, name, draft);
            }
        }
        if !name.is_spelled {
            // Razor's tags and their like are not written as C#, and are found by namespace all the same.
            let is_by_namespace = matches!(name.through, Through::Namespace(_));
            return if is_by_namespace { self.import_target(reading, name, draft) } else { Ok(()) };
        }
        let old = name.qualifier.map_or("", |span| &name.part.file.text[span.range()]);
        let root = old.find("::").map_or("", |at| &old[..at + 2]);
        let holders = self
            .entity
            .containing_type()
            .and_then(|it| model.owner_of(it.symbol))
            .map_or(0, |it| model.nesting(it).count());
        let is_full =
            name.usage == Usage::Using || !root.is_empty() || old.matches('.').count() > holders;
        let qualifier = match self.target.ty.and_then(|ty| model.owner_of(ty.symbol)) {
            Some(_) if is_inside || self.is_in_target(reading, name) => String::new(),
            _ if is_full => format!("{root}{}", dotted(&self.target.container(), "")),
            Some(holder) => format!("{}.", nested_name(model, holder)),
            None => String::new(),
        };
        if qualifier != old {
            draft.plan.requalify(name, &qualifier);
        }
        if is_full || is_inside {
            draft
                .file(&reading.source.path, Some(reading.source))
                .served_anew
                .push(name.whole().span);
            return Ok(());
        }
        self.import_target(reading, name, draft)
    }

    /// Whether the qualifier of an extension method is its class, and not a receiver.
    fn names_old_holder(
        &self,
        reading: &Reading,
        name: &Name,
        qualifier: sharpsight_syntax::Span,
    ) -> bool {
        let before = reading
            .names
            .iter()
            .filter(|it| it.file == name.file && qualifier.contains(it.offset()));
        before.max_by_key(|it| it.offset()).is_some_and(|last| {
            matches!(last.symbol, Some(Symbol::Type(_)))
                && last
                    .part
                    .with(sharpsight_syntax::Span::new(last.part.span.end, qualifier.end))
                    .text()
                    .trim()
                    == "."
        })
    }

    pub fn is_in_target(&self, reading: &Reading, name: &Name) -> bool {
        let Some(ty) = self.target.ty.filter(|_| !reading.document.is_markup()) else {
            return false;
        };
        let around = Entity::around(self.reader.snapshot, name.file, name.offset());
        around.is_some_and(|it| it.is_within(&EntitySet::of(ty)))
    }

    pub fn has_static_import(
        &self,
        reading: &Reading,
        name: &Name,
        class: TypeId,
    ) -> Result<bool, EditError> {
        let model = self.entity.model();
        let is_it = |it: &Directive| matches!(it.import, Import::Static(own) if full_name(model, own) == full_name(model, class));
        Ok(reading.directives.iter().chain(self.reader.globals(name.file.compilation)?).any(is_it))
    }

    /// Brings the target's namespace into scope at a name.
    fn import_target(
        &self,
        reading: &Reading<'s>,
        name: &Name,
        draft: &mut Draft<'s>,
    ) -> Result<(), EditError> {
        let namespace = &self.target.namespace;
        let is_global = self
            .reader
            .globals(name.file.compilation)?
            .iter()
            .any(|it| matches!(it.import, Import::Namespace(own) if own == namespace));
        let is_in_scope = encloses(namespace, name.namespace)
            || is_global
            || self.import_globally(name, draft)?;
        let edits = draft.file(&reading.source.path, Some(reading.source));
        if !matches!(name.through, Through::Unknown(_)) {
            // The receiver of an extension has names of its own.
            let is_receiver = matches!(name.through, Through::Extension(_))
                && !name.qualifier.is_some_and(|it| self.names_old_holder(reading, name, it));
            edits.served_anew.push(if is_receiver { name.part.span } else { name.whole().span });
        }
        if !is_in_scope {
            edits.namespaces.insert(namespace.clone());
        }
        Ok(())
    }

    /// Where a project imports the old namespace globally, it does so with a new one too. That
    /// brings nothing else into scope, as a namespace with other types would.
    fn import_globally(&self, name: &Name, draft: &mut Draft) -> Result<bool, EditError> {
        let snapshot = self.reader.snapshot;
        let globals = self.reader.globals(name.file.compilation)?;
        let Some(old) = globals.iter().find(|it| it.import == Import::Namespace(self.namespace))
        else {
            return Ok(false);
        };
        let source = snapshot.source(old.file);
        let is_plain = |it: &Directive| {
            it.file == old.file
                && Setting::at(&source.text, it.span.start).conditions.is_empty()
                && source.text[with_own_lines(&source.text, it.span).range()].ends_with('\n')
        };
        if !source.is_written_csharp()
            || !source.sharers.is_empty()
            || !is_plain(old)
            || !self.reader.types_in(&self.target.namespace).is_empty()
        {
            return Ok(false);
        }
        let new = Qualify::Source.name(&self.target.namespace);
        let is_earlier = |it: &&Directive| matches!(it.import, Import::Namespace(own) if usings::rank(own, true) < usings::rank(&new, true));
        let at = match globals.iter().filter(|it| is_plain(it)).rfind(is_earlier) {
            Some(earlier) => with_own_lines(&source.text, earlier.span).end,
            None => with_own_lines(&source.text, old.span).start,
        };
        let margin = line_before(&source.text, old.span.start);
        draft.plan.change.insert(
            &Original::of(source),
            at,
            format!("{margin}global using {new};\n"),
        );
        Ok(true)
    }

    /// With a package missing, a call of one of its extensions may not bind. It still needs them.
    fn serve_unbound_calls(
        &self,
        reading: &Reading<'s>,
        draft: &mut Draft<'s>,
    ) -> Result<(), EditError> {
        for name in &reading.names {
            if matches!(name.through, Through::Unknown(word) if self.has_extension(word))
                && !self.is_moved(&name.part)
                && (encloses(self.namespace, name.namespace)
                    || reading.imports(&self.reader, name, self.namespace)?)
            {
                self.import_target(reading, name, draft)?;
            }
        }
        Ok(())
    }
}
