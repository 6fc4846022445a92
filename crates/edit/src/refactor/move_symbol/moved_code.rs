//! Gives the moved code what it took from its old surroundings: namespaces, aliases, and the static
//! members of the types around it.

use std::collections::BTreeSet;

use sharpsight_navigation::{EntitySet, project_of};
use sharpsight_semantic::{Symbol, TypeId};

use super::destination::{Home, Piece};
use super::imports::{Carried, FileEdits};
use super::{Draft, Move};
use crate::change::Text;
use crate::code::Setting;
use crate::code::reading::{Directive, Import};
use crate::code::uses::{Name, Through, encloses, namespace_of, nested_name};
use crate::{Conflict, EditError};

impl<'s> Move<'s> {
    pub fn mend_moved_code(
        &self,
        piece: &Piece<'s>,
        draft: &mut Draft<'s>,
    ) -> Result<(), EditError> {
        let model = self.entity.model();
        let names: Vec<_> =
            piece.reading.names.iter().filter(|it| self.lies_in(piece, it)).collect();
        self.check_references(piece, &names)?;
        let (mut namespaces, mut settled) = (BTreeSet::new(), Vec::new());
        for &name in &names {
            let Some(symbol) = name.symbol else { continue };
            let entity = self.entity.related(symbol);
            if self.itself.contains(model, symbol) && name.rivals.is_empty()
                || entity.is_within(&self.itself)
            {
                settled.push(name.whole().span);
                continue;
            }
            match name.through {
                Through::Holder(holder)
                    if self.is_around(holder) && !self.target_inherits(holder) =>
                {
                    if !model.type_def(holder).type_params.is_empty() {
                        let reason = format!(
                            "this needs the type arguments of {}",
                            nested_name(model, holder)
                        );
                        return Err(piece.declaration.document.refusal(name.offset(), reason));
                    }
                    if name.is_spelled && !self.is_holder_in_scope(holder) {
                        draft.plan.requalify(name, &format!("{}.", nested_name(model, holder)));
                        namespaces.insert(namespace_of(model, holder));
                    }
                }
                Through::Other if self.needs_no_qualifier(name) => {
                    draft.plan.requalify(name, "");
                    settled.push(name.whole().span);
                }
                _ => {}
            }
        }
        let is_settled = |name: &Name| settled.iter().any(|span| span.contains(name.offset()));
        for name in names.iter().filter(|it| !is_settled(it)) {
            match name.through {
                Through::Namespace(namespace) => {
                    namespaces.insert(namespace);
                }
                Through::Extension(class)
                    if !self.has_static_import(&piece.reading, name, class)? =>
                {
                    namespaces.insert(namespace_of(model, class));
                }
                _ => {}
            }
        }
        self.add_unbound_surroundings(piece, &names, &mut namespaces, draft);

        draft.file(&piece.part.file.path, Some(piece.reading.source));
        let edits = match &piece.home {
            Home::Own(_) => draft.file(&piece.part.file.path, None),
            Home::New(path) => draft.file(path, None),
            Home::Existing(source) => draft.file(&source.path, Some(source)),
        };
        let mut directives: Vec<_> =
            piece.reading.directives.iter().filter(|it| !it.is_global).collect();
        for &compilation in &piece.reading.source.compilations {
            directives.extend(self.reader.globals(compilation)?);
        }
        for directive in directives {
            if self.reader.needs(
                &piece.reading,
                directive,
                &|at| piece.part.span.contains(at),
                &is_settled,
            ) {
                if let Import::Namespace(namespace) = directive.import {
                    namespaces.remove(namespace);
                }
                self.carry(piece, directive, edits)?;
            }
        }
        for namespace in namespaces {
            if !self.is_in_scope_at(piece, namespace)? {
                edits.namespaces.insert(namespace.to_owned());
            }
        }
        Ok(())
    }

    fn lies_in(&self, piece: &Piece, name: &Name) -> bool {
        name.part.file.path == piece.part.file.path && piece.part.span.contains(name.offset())
    }

    /// Whether the members of a type are in scope around what moves, since it is one of the types
    /// there or a base of one. What the moved type inherits itself stays in scope.
    fn is_around(&self, holder: TypeId) -> bool {
        let model = self.entity.model();
        let holder = EntitySet::of(self.entity.related(Symbol::Type(holder)));
        let has = |id: TypeId| {
            let mut supertypes = model
                .self_and_supertypes(model.instance_type(id))
                .filter_map(|it| model.definition(it));
            supertypes.any(|it| holder.contains(model, Symbol::Type(it)))
        };
        let around = self.entity.containing_type().and_then(|it| model.owner_of(it.symbol));
        let inherits = matches!(self.entity.symbol, Symbol::Type(own) if has(own));
        !inherits && around.is_some_and(|id| model.nesting(id).any(has))
    }

    fn target_inherits(&self, holder: TypeId) -> bool {
        let model = self.entity.model();
        let holder = EntitySet::of(self.entity.related(Symbol::Type(holder)));
        let target = self.target.ty.and_then(|it| model.owner_of(it.symbol));
        let chain = target.into_iter().flat_map(|id| model.class_chain(model.instance_type(id)));
        chain
            .filter_map(|it| model.definition(it))
            .any(|it| holder.contains(model, Symbol::Type(it)))
    }

    /// Whether the target lies in a type. `object`, whose `Equals` is static, is a base of all.
    fn is_holder_in_scope(&self, holder: TypeId) -> bool {
        let holder = self.entity.related(Symbol::Type(holder));
        self.target.ty.is_some_and(|ty| ty.is_within(&EntitySet::of(holder)))
    }

    /// Whether it is `Target.Member`, which moves into `Target`.
    fn needs_no_qualifier(&self, name: &Name) -> bool {
        let (Some(ty), Some(symbol), Some(qualifier)) =
            (self.target.ty, name.symbol, name.qualifier)
        else {
            return false;
        };
        let entity = self.entity.related(symbol);
        let holder = entity.containing_type();
        name.is_spelled
            && name.part.with(qualifier).text().rsplit('.').nth(1) == Some(ty.name())
            && !entity.is_extension()
            && (entity.is_static() || entity.is_type())
            && holder.is_some_and(|it| EntitySet::of(ty).contains(ty.model(), it.symbol))
    }

    /// A name that is not bound may come from a namespace around the old place.
    fn add_unbound_surroundings(
        &self,
        piece: &Piece,
        names: &[&Name],
        namespaces: &mut BTreeSet<&'static str>,
        draft: &mut Draft,
    ) {
        let unknown = |name: &&Name| {
            if let Through::Unknown(word) = name.through { Some(word) } else { None }
        };
        let unread = piece.reading.unread_words(|at| piece.part.span.contains(at));
        let words: BTreeSet<&str> =
            unread.chain(names.iter().filter_map(unknown).map(|it| it as &str)).collect();
        let around =
            std::iter::successors(Some(self.namespace), |inner| Some(inner.rsplit_once('.')?.0));
        for namespace in around.filter(|it| !encloses(it, &self.target.namespace)) {
            if words
                .iter()
                .any(|word| *word != self.entity.name() && self.reader.declares(namespace, word))
            {
                namespaces.insert(namespace);
            } else if let Some(name) =
                names.iter().find(|it| unknown(it).is_some() && it.qualifier.is_none())
                && !piece.reading.document.is_markup()
                && self.reader.is_shared(name.file.compilation, namespace)
            {
                let message =
                    format!("names that are not bound may come from {namespace}, which it leaves");
                let site = sharpsight_frameworks::Site::in_source(
                    self.reader.snapshot,
                    piece.reading.source,
                    name.part.span,
                );
                draft.plan.add_risk(message, [site]);
                return;
            }
        }
    }

    fn is_in_scope_at(&self, piece: &Piece, namespace: &'static str) -> Result<bool, EditError> {
        let mut is_global = true;
        for &compilation in &piece.compilations {
            is_global &= self.reader.is_global(compilation, Import::Namespace(namespace))?;
        }
        Ok(is_global || encloses(namespace, &self.target.namespace))
    }

    fn carry(
        &self,
        piece: &Piece,
        directive: &Directive,
        edits: &mut FileEdits,
    ) -> Result<(), EditError> {
        let snapshot = self.reader.snapshot;
        let written = directive.text(snapshot);
        if directive.is_global && piece.compilations == piece.reading.source.compilations {
            return Ok(());
        }
        let mut is_global = true;
        for &compilation in &piece.compilations {
            is_global &=
                self.reader.globals(compilation)?.iter().any(|it| it.text(snapshot) == written);
        }
        let plain = written
            .trim_start_matches("using")
            .trim_end_matches(';')
            .trim()
            .trim_start_matches("global::");
        let conditions =
            Setting::at(snapshot.outline(directive.file).text(), directive.span.start).conditions;
        match directive.import {
            _ if is_global => {}
            Import::Namespace(namespace) if self.is_in_scope_at(piece, namespace)? => {}
            Import::Namespace(namespace) if conditions.is_empty() => {
                edits.namespaces.insert(namespace.to_owned());
            }
            Import::Unknown if conditions.is_empty() && !plain.starts_with("static ") => {
                edits.namespaces.insert(plain.to_owned());
            }
            _ if edits
                .carried
                .iter()
                .any(|it| it.written == written && it.conditions == conditions) => {}
            _ => {
                // A copy follows the move, if the directive names what moves.
                let is_copied = !directive.is_global
                    && !piece.reading.document.is_markup()
                    && written.contains(self.entity.name());
                let text = if is_copied {
                    Text::of(piece.part.with(directive.span))
                } else {
                    written.into()
                };
                edits.carried.push(Carried { written: written.to_owned(), text, conditions });
            }
        }
        Ok(())
    }

    /// Refuses a move to a project that cannot see what the code uses.
    fn check_references(&self, piece: &Piece, names: &[&Name]) -> Result<(), EditError> {
        let snapshot = self.reader.snapshot;
        let mut conflicts: Vec<Conflict> = Vec::new();
        for name in names {
            let Some(used) =
                name.symbol.map(|it| self.entity.related(it)).filter(|it| it.is_type())
            else {
                continue;
            };
            let (Some(home), false) = (used.compilation(), used.is_within(&self.itself)) else {
                continue;
            };
            let homes: Vec<_> = used
                .places()
                .iter()
                .flat_map(|it| snapshot.source(it.file).compilations.clone())
                .collect();
            if let Some(&blind) = piece.compilations.iter().find(|&&it| !self.sees(it, &homes)) {
                let (user, owner) =
                    (&project_of(snapshot, blind).name, &project_of(snapshot, home).name);
                let message =
                    format!("{} is in {owner}, which {user} does not reference", used.short_name());
                if conflicts.iter().all(|it| it.message != message) {
                    conflicts.push(Conflict::at(
                        piece.declaration.document.location(name.offset()),
                        message,
                    ));
                }
            }
        }
        if conflicts.is_empty() { Ok(()) } else { Err(EditError::Refused(conflicts)) }
    }
}
