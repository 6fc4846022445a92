//! `inline_symbol`: a local, a constant or a method is put in the place of each of its uses.
//!
//! `local` has the first. The other two are members, whose code goes to other scopes: `template`
//! writes it for one use, `arguments` decides what stands for each parameter, and `uses` puts the
//! result in place.

mod arguments;
mod local;
mod member;
mod template;
mod uses;

use sharpsight_navigation::{AnalysisError, EntityKind, ErrorKind, select_to_edit};
use sharpsight_semantic::{BoundCode, ConversionKind};
use sharpsight_syntax::{Kind, Node, Shape, Span};
use sharpsight_workspace::{Control, Snapshot};

use super::Plan;
use crate::EditError;
use crate::change::Text;
use crate::code::evaluation::checking_of;
use crate::code::{Document, is_looser_than_unary, needs_parentheses};

pub fn plan(
    snapshot: &Snapshot,
    symbol: &str,
    project: Option<&str>,
    control: &Control,
) -> Result<Plan, EditError> {
    let entity = select_to_edit(snapshot, symbol, project, control)?;
    let mut plan = Plan { action: format!("inline {}", entity.short_name()), ..Plan::default() };
    match entity.kind() {
        EntityKind::Local => local::inline(entity, &mut plan, control)?,
        EntityKind::Method | EntityKind::Field | EntityKind::Property
            if entity.assembly().is_none() =>
        {
            member::inline(entity, &mut plan, control)?;
        }
        kind => {
            let message = format!(
                "{} is a {kind}; only a local, a constant, a property or a method of the source is inlined",
                entity.short_name()
            );
            return Err(AnalysisError::new(ErrorKind::WrongKind, message).into());
        }
    }
    Ok(plan)
}

/// An expression that is to stand somewhere else.
#[derive(Clone)]
struct Value<'t> {
    text: Text,
    /// The syntax that decides its precedence. A cast or a plain name has none.
    syntax: Option<Node<'t>>,
    is_cast: bool,
}

impl<'t> Value<'t> {
    fn of(text: Text, syntax: Node<'t>) -> Self {
        Self { text, syntax: Some(syntax), is_cast: false }
    }

    fn primary(text: impl Into<Text>) -> Self {
        Self { text: text.into(), syntax: None, is_cast: false }
    }

    /// The value with a type that it got from where it stood. `new()` and `{ 1, 2 }` spell it.
    fn typed(self, ty: Text) -> Self {
        let needs_inner = self.syntax.is_some_and(is_looser_than_unary);
        let inner = if needs_inner { Text::of("(").then(self.text).then(")") } else { self.text };
        if self.syntax.is_some_and(|it| it.kind() == Kind::Initializer) {
            return Self::primary(Text::of("new ").then(ty).then(" ").then(inner));
        }
        Self { text: Text::of("(").then(ty).then(")").then(inner), syntax: None, is_cast: true }
    }

    /// Its text before a dot.
    fn as_receiver(&self) -> Text {
        let is_loose = |it: Node| {
            is_looser_than_unary(it)
                || matches!(
                    it.kind(),
                    Kind::Unary | Kind::Cast | Kind::Await | Kind::ConditionalAccess
                )
        };
        match self.is_cast || self.syntax.is_some_and(is_loose) {
            true => Text::of("(").then(self.text.clone()).then(")"),
            false => self.text.clone(),
        }
    }

    /// Its text in the place of a node.
    fn at(&self, place: Node) -> Text {
        let is_receiver = place.parent().is_some_and(|parent| {
            parent.span().start == place.span().start
                && matches!(
                    parent.kind(),
                    Kind::MemberAccess
                        | Kind::Invocation
                        | Kind::ElementAccess
                        | Kind::ConditionalAccess
                        | Kind::Unary
                )
        });
        let is_wrapped = self.is_cast && is_receiver
            || self.syntax.is_some_and(|it| needs_parentheses(it, place));
        let text = if is_wrapped {
            Text::of("(").then(self.text.clone()).then(")")
        } else {
            self.text.clone()
        };
        // `new { total }` and `(total, count)` take their names from the variables.
        let lent = match place.shape() {
            Shape::Name { ident, .. } => ident.text(),
            Shape::MemberAccess { name, .. } => name.text(),
            _ => return text,
        };
        match place.parent().map(Node::kind) {
            Some(Kind::AnonymousObject) => Text::of(format!("{lent} = ")).then(text),
            _ => text,
        }
    }
}

/// The text of an expression. A `new()` gets the type that it had from its place.
fn with_own_type(
    document: &Document,
    node: Node,
    ty: impl FnOnce() -> Result<Text, EditError>,
) -> Result<Option<Text>, EditError> {
    let Shape::ObjectCreation { ty: None, .. } = node.shape() else { return Ok(None) };
    let rest = Span::new(node.span().start + "new".len() as u32, node.span().end);
    Ok(Some(Text::of("new ").then(ty()?).then(document.part(rest)?)))
}

/// Whether an expression would have another type or value without the conversion that its place
/// gives it. A reference that is only seen as a base is left to the proof, unless `is_strict`.
fn is_converted(code: &BoundCode, node: Node, is_strict: bool) -> bool {
    let is_target_typed = matches!(node.shape(), Shape::ObjectCreation { ty: None, .. })
        || matches!(node.kind(), Kind::Initializer | Kind::Collection | Kind::Lambda)
        || ["null", "default"].contains(&node.text());
    is_target_typed
        || match code.conversion(node) {
            None | Some(ConversionKind::Identity) => false,
            Some(ConversionKind::Reference | ConversionKind::Boxing) => is_strict,
            Some(_) => true,
        }
}

/// Refuses to move arithmetic into or out of `checked`.
fn check_overflow_context(document: &Document, code: Node, place: Node) -> Result<(), EditError> {
    let may_overflow = || {
        code.descendants().any(|it| {
            matches!(it.kind(), Kind::Binary | Kind::Unary | Kind::Cast | Kind::Assignment)
        })
    };
    if checking_of(code) != checking_of(place) && may_overflow() {
        return Err(document.refusal(
            place.span().start,
            "arithmetic is checked otherwise here than where it is written",
        ));
    }
    Ok(())
}
