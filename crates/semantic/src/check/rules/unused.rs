//! Fields, events and parameters of primary constructors that nothing uses.
//!
//! These are no [`Rule`](super::Rule)s, since no single body or declaration shows them. Whoever has
//! checked the bodies asks for a file's [`Storage`], adds up what touches each, and asks for its
//! fault.

use rustc_hash::FxHashMap;
use sharpsight_syntax::{Shape, Span, Tree};

use crate::check::problem::problems;
use crate::check::storage::{Touch, is_extern};
use crate::{
    Access, Fault, FileId, MemberFlags, MemberId, MemberKind, Model, Name, Place, Premise,
    Semantics, Symbol, TypeFlags, TypeId,
};

problems! {
    /// `event Action Changed;`, which nothing raises.
    UnusedEvent { event: MemberId } => {
        code: Warning(67),
        premise: Premise::Types,
        message: "the event {event} is never raised",
    }

    /// `int total;`
    UnusedField { field: MemberId } => {
        code: Warning(169),
        premise: Premise::Types,
        message: "the field {field} is never used",
    }

    /// `int total = 0;`
    UnreadField { field: MemberId } => {
        code: Warning(414),
        premise: Premise::Types,
        message: "{field} is assigned, but never read",
    }

    /// `int total; int Total => total;`
    UnassignedField { field: MemberId } => {
        code: Warning(649),
        premise: Premise::Types,
        message: "the field {field} is never assigned, so it keeps its default value",
    }

    /// `class Cart(int size) { }`
    UnreadParameter { name: Name, constructor: MemberId } => {
        code: Warning(9113),
        premise: Premise::Types,
        message: "the parameter {name} of {constructor} is never read",
    }
}

/// A field, an event or a parameter of a primary constructor, of which the compiler warns if it is
/// not used.
#[derive(Clone, Copy)]
pub struct Storage {
    pub symbol: Symbol,
    pub name: Name,
    pub owner: TypeId,
    /// Whether only its own type can name it. Of any other, the compiler asks only whether it is
    /// assigned.
    pub is_private: bool,
    place: Place,
    span: Span,
}

impl Storage {
    pub fn is_used_by(&self, touch: Touch) -> bool {
        match self.symbol {
            Symbol::Parameter { .. } => touch.reads,
            _ => touch.writes && (touch.reads || !self.is_private),
        }
    }

    /// The warning that it earns if `touch` is all that the compilation does with it.
    pub fn fault(&self, model: &Model, touch: Touch) -> Option<Fault> {
        if self.is_used_by(touch) {
            return None;
        }
        let Storage { span, place, .. } = *self;
        let within = Some(self.owner);
        let field = match self.symbol {
            Symbol::Member(id) => id,
            Symbol::Parameter { name, owner: Some(constructor) } => {
                let problem = UnreadParameter { name, constructor };
                return Some(Fault::new(model, span, place, within, problem));
            }
            _ => return None,
        };
        let is_unread = self.is_private && !touch.reads;
        if touch.writes {
            Some(Fault::new(model, span, place, within, UnreadField { field }))
        } else if model.member(field).kind == MemberKind::Event {
            is_unread.then(|| Fault::new(model, span, place, within, UnusedEvent { event: field }))
        } else if is_unread {
            Some(Fault::new(model, span, place, within, UnusedField { field }))
        } else {
            Some(Fault::new(model, span, place, within, UnassignedField { field }))
        }
    }
}

impl Model {
    /// All the storage that a file declares, given its current tree.
    pub fn storage_in(&self, file: FileId, tree: &Tree) -> Vec<Storage> {
        let has_friends = !self.friend_assemblies(file.compilation).is_empty();
        // Asked once for each type, since the answer takes a walk over all its members.
        let mut watched_types = FxHashMap::default();
        let mut found = Vec::new();
        for declaration in self.declarations(file) {
            let (symbol, place) = (declaration.symbol, declaration.place);
            match symbol {
                Symbol::Member(id) if self.is_watched(id, place, has_friends) => {
                    let member = self.member(id);
                    let entry = watched_types.entry(member.owner);
                    if !*entry.or_insert_with(|| self.are_fields_watched(member.owner)) {
                        continue;
                    }
                    found.push(Storage {
                        symbol,
                        name: member.name,
                        owner: member.owner,
                        is_private: member.access == Access::Private
                            || member.kind == MemberKind::Event,
                        place,
                        span: place.name_span(tree),
                    });
                }
                Symbol::Type(id) => self.add_primary_parameters(id, place, tree, &mut found),
                _ => {}
            }
        }
        found
    }

    fn is_watched(&self, id: MemberId, place: Place, has_friends: bool) -> bool {
        // Only a field-like event has a declarator.
        if place.declarator.is_none() || !self.may_be_called_unused(id) {
            return false;
        }
        let member = self.member(id);
        let owner = self.type_def(member.owner);
        let is_hidden_from_friends = member.access == Access::Private
            || member.kind == MemberKind::Event
            || self.nesting(member.owner).any(|it| self.type_def(it).access == Access::Private);
        let is_buffer = matches!(
            place.declarator.map(|node| self.tree(place.file).node(node).shape()),
            Some(Shape::Declarator { size: Some(_), .. })
        );
        let has_no_field = is_buffer
            || member.flags.contains(MemberFlags::ABSTRACT)
            || is_extern(self, id)
            || member.kind == MemberKind::Event
                && (self.is_written_partial(place)
                    || owner.kind == crate::TypeKind::Interface && !member.is_static());
        (is_hidden_from_friends || !has_friends)
            && !has_no_field
            && self.members_named(member.owner, member.name).len() == 1
    }

    /// A field of a type with a set layout may be there only to take up room.
    fn are_fields_watched(&self, owner: TypeId) -> bool {
        let has = |name| Semantics::as_built(self).has_attribute(Symbol::Type(owner), name);
        !self.is_declared_twice(owner) && !has("StructLayout") && !has("InlineArray")
    }

    fn add_primary_parameters(
        &self,
        id: TypeId,
        place: Place,
        tree: &Tree,
        found: &mut Vec<Storage>,
    ) {
        let Some(constructor) = self.primary_constructor(id) else { return };
        if self.type_def(id).flags.contains(TypeFlags::RECORD) || self.is_declared_twice(id) {
            return;
        }
        for parameter in tree.node(place.node).children() {
            if let Shape::Parameter { name, .. } = parameter.shape() {
                found.push(Storage {
                    symbol: Symbol::Parameter { name: name.name(), owner: Some(constructor) },
                    name: name.name(),
                    owner: id,
                    is_private: true,
                    place,
                    span: name.span(),
                });
            }
        }
    }
}
