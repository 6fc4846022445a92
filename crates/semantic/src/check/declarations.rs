//! Runs the rules over the declarations of one file, and gives them what they work with.

use sharpsight_syntax::{Modifiers, Node, Span, Tree};

use super::problem::{Fault, Problem};
use super::rules::{self, Rule};
use crate::declared::Header;
use crate::{FileId, Model, Place, Symbol, Ty, TypeFlags, TypeId};

/// What a rule over a declaration works with. Each part of a partial type is one declaration.
pub(super) struct DeclarationCheck<'a> {
    pub model: &'a Model,
    pub place: Place,
    /// Its syntax in the file's current text. `Header::of` gives its modifiers, bases, parameters
    /// and so on.
    pub syntax: Node<'a>,
    /// Where its name is written, which is where the compiler reports most problems.
    pub name_span: Span,
    /// The type itself, or the member's.
    within: TypeId,
    faults: &'a mut Vec<Fault>,
}

impl DeclarationCheck<'_> {
    pub fn report(&mut self, span: Span, problem: impl Problem) {
        self.faults.push(Fault::new(self.model, span, self.place, Some(self.within), problem));
    }
}

/// What a rule over a whole file works with.
pub(super) struct FileCheck<'a> {
    pub model: &'a Model,
    /// The place of the file's root.
    pub place: Place,
    /// The file's current outline.
    pub tree: &'a Tree,
    faults: &'a mut Vec<Fault>,
}

impl FileCheck<'_> {
    pub fn report(&mut self, span: Span, problem: impl Problem) {
        self.faults.push(Fault::new(self.model, span, self.place, None, problem));
    }
}

impl Model {
    /// The faults of a file's types and members, given the file's current tree.
    pub fn declaration_faults(&self, file: FileId, tree: &Tree) -> Vec<Fault> {
        let mut faults = Vec::new();
        let place = Place { file, node: tree.root().id(), declarator: None, scope: 0 };
        for rule in rules::all() {
            if let Rule::File(rule) = rule {
                rule(&mut FileCheck { model: self, place, tree, faults: &mut faults });
            }
        }
        for declaration in self.declarations(file) {
            let within = match declaration.symbol {
                Symbol::Type(id) => id,
                // The model merges two types of one name, so their members would seem to clash.
                Symbol::Member(id) if !self.is_declared_twice(self.member(id).owner) => {
                    self.member(id).owner
                }
                _ => continue,
            };
            let mut check = DeclarationCheck {
                model: self,
                place: declaration.place,
                syntax: tree.node(declaration.place.node),
                name_span: declaration.place.name_span(tree),
                within,
                faults: &mut faults,
            };
            for rule in rules::all() {
                match (rule, declaration.symbol) {
                    (Rule::Type(rule), Symbol::Type(id)) => rule(&mut check, id),
                    (Rule::Member(rule), Symbol::Member(id)) => rule(&mut check, id),
                    _ => {}
                }
            }
        }
        faults
    }

    /// Whether a type has several declarations, and not all of them are `partial`.
    pub(super) fn is_declared_twice(&self, id: TypeId) -> bool {
        let parts = self.parts(id);
        let lacks_partial = || !parts.iter().all(|&part| self.is_written_partial(part));
        parts.len() > 1 && *self.type_def(id).lacks_partial.get_or_init(lacks_partial)
    }

    pub(super) fn is_static_class(&self, ty: Ty) -> bool {
        self.definition(ty).is_some_and(|id| self.type_def(id).flags.contains(TypeFlags::STATIC))
    }

    pub(super) fn is_written_partial(&self, declaration: Place) -> bool {
        Header::of(self.node(declaration)).modifiers.contains(Modifiers::PARTIAL)
    }
}
