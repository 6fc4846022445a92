//! A declaration as its author wrote it, which is what the rules of this group look at.

use sharpsight_syntax::{Kind, Modifiers as M, Node, Shape, Span, Tree, is_identifier_part};

use crate::check::bodies::BodyCheck;
use crate::check::declarations::{DeclarationCheck, FileCheck};
use crate::check::problem::Problem;
use crate::declared::modifiers::modifiers_in_effect;
use crate::declared::{Header, each, has_body};
use crate::{Access, Member, MemberId, Model, Origin, Ty, TypeDef, TypeFlags, TypeId, TypeKind};

/// A member with its syntax.
pub(super) struct WrittenMember<'a> {
    pub id: MemberId,
    pub member: &'a Member,
    pub owner: &'a TypeDef,
    pub owner_type: Ty,
    pub node: Node<'a>,
    pub header: Header<'a>,
    /// Those that count, with the `abstract` or `virtual` that an interface implies.
    pub modifiers: M,
}

impl<'a> WrittenMember<'a> {
    /// The member that is being checked.
    pub fn of(check: &DeclarationCheck<'a>, id: MemberId) -> Self {
        Self::new(check.model, id, check.syntax)
    }

    /// Any member in source. Its positions and bodies may be out of date.
    pub fn elsewhere(model: &'a Model, id: MemberId) -> Option<Self> {
        let Origin::Source(place) = model.member(id).origin else { return None };
        Some(Self::new(model, id, model.node(place)))
    }

    fn new(model: &'a Model, id: MemberId, node: Node<'a>) -> Self {
        let member = model.member(id);
        let owner = model.type_def(member.owner);
        let header = Header::of(node);
        let mut modifiers = modifiers_in_effect(node, &header, owner.kind);
        let is_inheritable = match node.shape() {
            Shape::Field { is_event, .. } => is_event,
            Shape::Constructor { .. } | Shape::Destructor { .. } => false,
            Shape::Operator { .. } | Shape::Conversion { .. } => {
                modifiers.contains(M::STATIC) || member.name.ends_with("Assignment")
            }
            _ => true,
        };
        if owner.kind == TypeKind::Interface && header.interface.is_none() && is_inheritable {
            let lists_event_accessors =
                matches!(node.shape(), Shape::Property { is_event: true, .. });
            let has_code = lists_event_accessors || has_body(node);
            modifiers = implied_by_interface(modifiers, member.access, has_code);
        }
        let owner_type = model.instance_type(member.owner);
        Self { id, member, owner, owner_type, node, header, modifiers }
    }

    /// Whether it has any of the modifiers.
    pub fn has(&self, modifiers: M) -> bool {
        self.modifiers.intersects(modifiers)
    }

    pub fn is_static(&self) -> bool {
        self.has(M::STATIC | M::CONST) || self.node.kind() == Kind::EnumMember
    }

    pub fn is_in(&self, kind: TypeKind) -> bool {
        self.owner.kind == kind
    }

    pub fn owner_is(&self, flag: TypeFlags) -> bool {
        self.owner.flags.contains(flag)
    }

    /// Whether it is the half of a partial member that has no code.
    pub fn is_partial_definition(&self) -> bool {
        self.has(M::PARTIAL) && !self.has(M::EXTERN) && !has_body(self.node)
    }

    pub fn accessors(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        each(match self.node.shape() {
            Shape::Property { accessors, .. } => Some(accessors),
            _ => None,
        })
    }

    /// The `= value` of a field, a property or an event.
    pub fn initializer(&self, model: &Model) -> Option<Node<'a>> {
        let declarator = model.place(self.id)?.declarator;
        match declarator.map_or(self.node, |id| self.node.tree().node(id)).shape() {
            Shape::Declarator { value, .. } | Shape::Property { value, .. } => value,
            _ => None,
        }
    }
}

/// In an interface, `sealed` only says that a member is not virtual.
fn implied_by_interface(written: M, access: Access, has_body: bool) -> M {
    if written.contains(M::STATIC) {
        written - M::SEALED
    } else if access == Access::Private || written.intersects(M::PARTIAL | M::VIRTUAL | M::ABSTRACT)
    {
        written
    } else if written.contains(M::SEALED) {
        written - M::SEALED
    } else if has_body || written.contains(M::EXTERN) {
        written | M::VIRTUAL
    } else {
        written | M::ABSTRACT
    }
}

pub(super) fn is_protected(access: Access) -> bool {
    matches!(access, Access::Protected | Access::ProtectedInternal | Access::PrivateProtected)
}

/// What is wrong with a partial type as a whole is reported at its first part.
pub(super) fn is_first_part(check: &DeclarationCheck<'_>, id: TypeId) -> bool {
    check.model.parts(id).first() == Some(&check.place)
}

/// The members that are written in the part of a type that is being checked.
pub(super) fn members_in_part<'a>(
    check: &DeclarationCheck<'a>,
    id: TypeId,
) -> impl Iterator<Item = (WrittenMember<'a>, Span)> + use<'a> {
    let (model, part, file) = (check.model, check.syntax, check.place.file);
    model.member_table(id).all.iter().filter_map(move |&member| {
        let Origin::Source(place) = model.member(member).origin else { return None };
        let node = (place.file == file).then(|| part.tree().node(place.node))?;
        part.span()
            .covers(node.span())
            .then(|| (WrittenMember::new(model, member, node), place.name_span(part.tree())))
    })
}

/// The word or the single mark that starts at an offset.
pub(super) fn token_at(tree: &Tree, start: u32) -> (&str, Span) {
    let rest = tree.text().get(start as usize..).unwrap_or_default();
    let word = rest.find(|letter| !is_identifier_part(letter)).unwrap_or(rest.len());
    let length = if word > 0 { word } else { rest.chars().next().map_or(0, char::len_utf8) };
    (&rest[..length], Span::new(start, start + length as u32))
}

/// The first token after an offset at which one ends.
pub(super) fn token_after(tree: &Tree, end: u32) -> Span {
    token_at(tree, tree.skip_trivia(end)).1
}

/// The words between a declaration's attributes and its type or name, in order. The tree keeps
/// only the set of its modifiers.
pub(super) fn leading_words(node: Node<'_>) -> impl Iterator<Item = (&str, Span)> {
    let (tree, header) = (node.tree(), Header::of(node));
    let end = header.ty.map_or(header.name_span.start, |ty| ty.span().start);
    let mut at = each(header.attributes).last().map_or(node.span().start, |last| last.span().end);
    let tokens = std::iter::from_fn(move || {
        let (text, span) = token_at(tree, tree.skip_trivia(at));
        at = span.end;
        (span.start < end && !span.is_empty()).then_some((text, span))
    });
    tokens.filter(|(text, _)| !matches!(*text, "]" | ","))
}

/// Where a modifier of a declaration is written.
pub(super) fn modifier_span(node: Node<'_>, modifier: &str) -> Span {
    let found = leading_words(node).find(|(word, _)| *word == modifier);
    found.map_or(node.span(), |(_, span)| span)
}

/// Lets one function serve the outline of a file and the bodies that it skips.
pub(super) trait Report {
    fn report(&mut self, span: Span, problem: impl Problem);
}

impl Report for FileCheck<'_> {
    fn report(&mut self, span: Span, problem: impl Problem) {
        FileCheck::report(self, span, problem);
    }
}

impl Report for DeclarationCheck<'_> {
    fn report(&mut self, span: Span, problem: impl Problem) {
        DeclarationCheck::report(self, span, problem);
    }
}

impl Report for BodyCheck<'_> {
    fn report(&mut self, span: Span, problem: impl Problem) {
        BodyCheck::report(self, span, problem);
    }
}
