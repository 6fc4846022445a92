//! [`Declaration`]: one place at which a type or a member is written.

use sharpsight_navigation::{Entity, Written};
use sharpsight_semantic::{Place, Symbol};
use sharpsight_syntax::{Node, Span};

use super::Document;
use crate::{Conflict, EditError};

pub(crate) struct Declaration<'s> {
    pub document: Document<'s>,
    /// The span of its node. Fields that are declared together share one.
    span: Span,
    /// The offset of its name.
    pub name_at: u32,
}

/// The error for a symbol that a refactoring cannot take.
pub(crate) fn refusal_of(entity: Entity, reason: impl Into<String>) -> EditError {
    use sharpsight_navigation::{AnalysisError, ErrorKind};
    match entity.location() {
        Some(location) => EditError::Refused(vec![Conflict::at(location, reason)]),
        None => AnalysisError::new(ErrorKind::WrongKind, reason).into(),
    }
}

impl<'s> Declaration<'s> {
    /// Those in all compilations and parts, each once. What a generator writes is left out.
    pub fn all_of(entity: Entity<'s>) -> Vec<Self> {
        let (snapshot, model) = (entity.snapshot, entity.model());
        let mut places: Vec<Place> = Vec::new();
        for symbol in entity.variants() {
            places.extend(Entity { symbol, ..entity }.places());
            if let Symbol::Member(id) = symbol {
                places.extend(model.implementing_part(id).and_then(|half| model.place(half)));
            }
        }
        let (mut found, mut seen) = (Vec::new(), Vec::new());
        for place in places.into_iter().filter(|it| !snapshot.source(it.file).is_generated) {
            let name_at = entity.name_offset(place);
            let key =
                (&snapshot.source(place.file).path, snapshot.authored_at(place.file, name_at).1);
            if !seen.contains(&key) {
                seen.push(key);
                let span = snapshot.outline(place.file).node(place.node).span();
                found.push(Self { document: Document::new(snapshot, place.file), span, name_at });
            }
        }
        found
    }

    pub fn node(&self) -> Node<'_> {
        let innermost = self.document.tree.node_at(self.name_at);
        let mut around = std::iter::once(innermost).chain(innermost.ancestors());
        let is_it =
            |node: &Node| node.span().start == self.span.start && Written::of(*node).is_some();
        around.find(is_it).unwrap_or(self.document.tree.root())
    }

    /// Whether it is the class that a whole markup file stands for.
    pub fn is_whole_markup(&self) -> bool {
        self.document.is_markup() && self.node().ancestors().all(|it| Written::of(it).is_none())
    }

    /// Refuses a declaration whose end a syntax error leaves in doubt.
    pub fn check_parsed(&self) -> Result<(), EditError> {
        let tree = &self.document.tree;
        let is_within =
            |at: u32| !tree.has_paired_braces() || (self.span.start..=self.span.end).contains(&at);
        match tree.errors().iter().find(|error| is_within(error.span.start)) {
            Some(error) => Err(self.document.refusal(
                error.span.start,
                "this does not parse, so the declaration has no certain end",
            )),
            None => Ok(()),
        }
    }
}
