//! Whether a type may be other than the model has it: with a part that is not in sight, or from
//! another framework.

use sharpsight_generators::Container;
use sharpsight_navigation::inputs_of;
use sharpsight_project::MarkupKind;
use sharpsight_semantic::{CompilationId, Fault, Known, Name, Ty, TypeId};
use sharpsight_syntax::occurrences;

use super::{Doubt, Judge};

impl Judge<'_> {
    /// Why a type, one of its supertypes or one of its type arguments may have an unseen part.
    pub(super) fn hidden_part(&self, fault: &Fault, ty: Ty) -> Option<Doubt> {
        let own = self.self_and_supertypes(ty).find_map(|id| self.hidden_part_of(fault, id));
        let arguments = self.model.type_args(ty);
        own.or_else(|| arguments.iter().find_map(|&argument| self.hidden_part(fault, argument)))
    }

    /// The same, for the types around a fault.
    pub(super) fn hidden_part_around(&self, fault: &Fault) -> Option<Doubt> {
        self.model.types_around(fault.within).find_map(|ty| self.hidden_part(fault, ty))
    }

    fn hidden_part_of(&self, fault: &Fault, id: TypeId) -> Option<Doubt> {
        let (model, snapshot) = (self.model, self.snapshot);
        let home = model.declaring_compilation(id)?;
        let parts = model.parts(id);
        // A type without parts is the partial `Program` of top-level statements.
        let is_partial = model.is_partial(id) || parts.is_empty();
        // A part that was derived from markup is only approximate.
        let is_from_markup = parts.iter().any(|part| snapshot.source(part.file).origin.is_some());
        if (is_from_markup || is_partial && self.has_code_behind(home))
            && !self.is_misspelled(fault)
        {
            return Some(Doubt::Markup);
        }
        if parts.iter().any(|part| !snapshot.outline(part.file).errors().is_empty()) {
            return Some(Doubt::SyntaxError);
        }
        if !is_partial {
            return None;
        }
        let not_loaded = || self.lacks(home).is_partly_loaded.then_some(Doubt::NotLoaded);
        self.generated_in(fault, Container::Type(id)).or_else(not_loaded)
    }

    /// Why a name near the fault may mean another type than it was bound to. In
    /// `namespace Shop.Mail { using MimeKit; }`, the missing package's `Header` would hide
    /// `Shop.Header`.
    pub(super) fn hidden_by_import(&self, fault: &Fault) -> Option<Doubt> {
        let model = self.model;
        if self.lacks_at(fault).missing_references.is_empty() {
            return None;
        }
        let exposed = model.in_scope_of(fault).behind_unknown;
        if exposed.is_empty() {
            return None;
        }
        let text = self.snapshot.outline(fault.place.file).text();
        let (before, after) = text.split_at(fault.span.start as usize);
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        let line = &text[line_start..before.len() + after.find('\n').unwrap_or(after.len())];
        let on_line = line.split(|it: char| !it.is_alphanumeric() && it != '_').map(Name::from);
        let owners = fault.members.iter().map(|&id| model.member(id).owner);
        let spoken_of = fault.types.iter().filter_map(|&ty| model.definition(ty)).chain(owners);
        let is_written = |name: &Name| occurrences(text, name).next().is_some();
        let mut names =
            spoken_of.map(|id| model.type_def(id).name).filter(is_written).chain(on_line);
        let seen_from = fault.place.file.compilation;
        names
            .any(|name| model.source_declares(seen_from, name, &exposed))
            .then_some(Doubt::MissingPackage)
    }

    /// Whether a compilation has markup whose half of a class may not have been derived.
    fn has_code_behind(&self, id: CompilationId) -> bool {
        let mut markup = inputs_of(self.snapshot, id).markup_files.iter();
        markup.any(|file| matches!(file.kind, MarkupKind::Xaml | MarkupKind::WebForms))
    }

    /// Why the compiled types and members that a fault speaks of may differ in its real framework.
    pub(super) fn other_framework(&self, fault: &Fault) -> Option<Doubt> {
        let model = self.model;
        if !self.lacks_at(fault).has_borrowed_framework {
            return None;
        }
        let may_differ = fault.types.iter().any(|&ty| self.differs_by_framework(ty))
            || fault.members.iter().any(|&id| !model.is_source(model.member(id).owner));
        may_differ.then_some(Doubt::BorrowedFramework)
    }

    /// Why the base classes of a type may have other members in the fault's real framework.
    pub(super) fn other_base_classes(&self, fault: &Fault, ty: Ty) -> Option<Doubt> {
        let may_differ = self.lacks_at(fault).has_borrowed_framework
            && self.model.class_chain(ty).any(|base| self.differs_by_framework(base));
        may_differ.then_some(Doubt::BorrowedFramework)
    }

    /// Compiled types differ between frameworks in their members, interfaces and operators. Those
    /// that have a keyword, such as `int` and `object`, are taken to be the same in all.
    fn differs_by_framework(&self, ty: Ty) -> bool {
        self.is_compiled(ty) && self.model.known(ty).and_then(Known::keyword).is_none()
    }

    pub(super) fn is_compiled(&self, ty: Ty) -> bool {
        self.model.definition(ty).is_some_and(|id| !self.model.is_source(id))
    }
}
