//! The calls that register a deleted type with a container, which go with it.

use sharpsight_frameworks::{Form, Registration};
use sharpsight_navigation::{Entity, Location};
use sharpsight_syntax::{Kind, LineColumn, Node, Shape, Span};

use super::selection::Selection;
use crate::EditError;
use crate::change::Part;
use crate::code::{Document, extent};

/// A call such as `.AddScoped<ICart, Cart>()`, all of whose registrations have lost their purpose.
pub(super) struct Call<'s> {
    pub document: Document<'s>,
    /// From the end of its receiver to its own end.
    pub link: Span,
    pub registration: Registration<'s>,
}

/// The call whose method is named at an offset, and its receiver.
fn call_at<'d>(document: &'d Document, at: u32) -> Option<(Node<'d>, Node<'d>)> {
    let call = document.tree.node_at(at).ancestors().find(|it| it.kind() == Kind::Invocation)?;
    let Shape::Invocation { target, .. } = call.shape() else { return None };
    let Shape::MemberAccess { target: receiver, .. } = target.shape() else { return None };
    Some((call, receiver))
}

/// The outermost call of the chain that a call is a link of.
fn end_of_chain(mut call: Node<'_>) -> Node<'_> {
    while let Some(next) =
        call.parent().filter(|it| it.kind() == Kind::MemberAccess).and_then(Node::parent)
        && next.kind() == Kind::Invocation
    {
        call = next;
    }
    call
}

impl<'s> Call<'s> {
    /// The one that holds a place, if there is one.
    pub fn around(
        selection: &Selection<'_, 's>,
        place: Location<'s>,
    ) -> Result<Option<Self>, EditError> {
        let snapshot = selection.reader.snapshot;
        let registrations = selection.registrations()?;
        let mut earlier = registrations
            .iter()
            .filter(|it| it.location.file == place.file && it.location.key() <= place.key());
        let Some(registration) = earlier.next_back() else { return Ok(None) };
        let mut together =
            registrations.iter().filter(|it| it.location.key() == registration.location.key());
        let source = snapshot
            .files()
            .iter()
            .find(|it| it.relative_path == place.file && it.is_written_csharp());
        let (Some(source), true) = (source, together.all(|it| is_needless(selection, it))) else {
            return Ok(None);
        };
        let offset =
            |it: Location| source.lines().offset(LineColumn { line: it.line, column: it.column });
        let (Some(name), Some(at)) = (offset(registration.location), offset(place)) else {
            return Ok(None);
        };
        let is_active =
            |&&file: &&_| !snapshot.outline(file).inactive_spans().iter().any(|it| it.contains(at));
        let Some(&file) = source.ids.iter().find(is_active) else { return Ok(None) };
        let document = Document::new(snapshot, file);
        let Some((call, receiver)) = call_at(&document, name) else { return Ok(None) };
        // What follows these configures what they register.
        let last = if matches!(registration.form, Form::HttpClient | Form::Options)
            && receiver.kind() != Kind::Invocation
        {
            end_of_chain(call)
        } else {
            call
        };
        let link = Span::new(receiver.span().end, last.span().end);
        Ok(link.contains(at).then(|| Self { document, link, registration: registration.clone() }))
    }

    /// The text to remove, and whether that is a whole statement. `all` are the links that go.
    pub fn removal(&self, all: &[Span]) -> Result<(Part, bool), EditError> {
        let document = &self.document;
        let chain = end_of_chain(document.node_covering(self.link));
        let mut rest = chain;
        while let Shape::Invocation { target, .. } = rest.shape()
            && let Shape::MemberAccess { target: receiver, name } = target.shape()
            && all.iter().any(|link| link.contains(name.span().start))
        {
            rest = receiver;
        }
        let statement = chain.parent().filter(|it| it.kind() == Kind::ExpressionStatement);
        let has_effect = rest
            .descendants()
            .any(|it| matches!(it.kind(), Kind::Invocation | Kind::ObjectCreation));
        match statement.filter(|_| !has_effect) {
            None => Ok((document.part(self.link)?, false)),
            Some(statement)
                if statement
                    .parent()
                    .is_some_and(|it| matches!(it.kind(), Kind::Block | Kind::SwitchSection)) =>
            {
                Ok((extent::with_own_comments(document, statement)?, true))
            }
            Some(statement) => {
                match statement.parent().filter(|it| it.kind() == Kind::GlobalStatement) {
                    Some(global) => Ok((extent::with_own_comments(document, global)?, true)),
                    None => Err(document.refusal(
                        statement.span().start,
                        "this registration is the whole body of another statement",
                    )),
                }
            }
        }
    }
}

/// Whether its service goes, or its class does and nothing that stays asks for the service.
fn is_needless(selection: &Selection, registration: &Registration) -> bool {
    let is_gone = |it: Option<Entity>| it.is_some_and(|it| selection.has(it));
    let is_asked_for = registration.consumers.iter().any(|it| !selection.has(it.entity));
    registration.form != Form::Scan
        && registration.called_at.is_empty()
        && (is_gone(registration.service_type)
            || is_gone(registration.implementation_type) && !is_asked_for)
}
