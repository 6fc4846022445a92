//! From a bound node back to its syntax, for what the bound form leaves out. Each of these walks
//! down the tree, so a rule asks only once it has found something rare.

use sharpsight_syntax::{Kind, Node, Shape, Span};

use crate::check::bodies::BodyCheck;
use crate::{BodyKind, BoundId, Scopes};

/// The innermost syntax at an offset of the body.
pub(super) fn syntax_at<'a>(check: &BodyCheck<'a>, offset: u32) -> Node<'a> {
    let code = check.code.filter(|code| code.span().contains(offset));
    code.map_or(check.tree, Node::tree).node_at(offset)
}

/// The innermost syntax that covers a span.
pub(super) fn syntax_covering<'a>(check: &BodyCheck<'a>, span: Span) -> Node<'a> {
    let tree = check.code.filter(|code| code.span().covers(span)).map_or(check.tree, Node::tree);
    let innermost = tree.node_at(span.start);
    let mut around = std::iter::once(innermost).chain(innermost.ancestors());
    around.find(|node| node.span().covers(span)).unwrap_or(innermost)
}

/// The innermost syntax with just this span, or what it has in parentheses.
pub(super) fn syntax_spanning<'a>(check: &BodyCheck<'a>, span: Span) -> Option<Node<'a>> {
    Some(syntax_covering(check, span)).filter(|node| node.span() == span).map(unparenthesized)
}

/// The syntax of a node, without the parentheses around it.
pub(super) fn syntax_of<'a>(check: &BodyCheck<'a>, id: BoundId) -> Node<'a> {
    unparenthesized(syntax_covering(check, check.body[id].span))
}

fn unparenthesized(mut node: Node<'_>) -> Node<'_> {
    while let Shape::Parenthesized { expr } = node.shape() {
        node = expr;
    }
    node
}

/// The span of an expression without the parentheses around it, which is where the compiler
/// reports it.
pub(super) fn bare(check: &BodyCheck<'_>, span: Span) -> Span {
    if !check.text[span.range()].starts_with('(') {
        return span;
    }
    syntax_spanning(check, span).map_or(span, Node::span)
}

/// The span of the keyword that some code starts with.
pub(super) fn first_word(check: &BodyCheck<'_>, code: Span) -> Span {
    let letters = check.text[code.range()].bytes().take_while(u8::is_ascii_alphanumeric).count();
    Span::new(code.start, code.start + letters.max(1) as u32)
}

/// Whether a statement starts with `await`, as `await foreach` and `await using` do.
pub(super) fn starts_with_await(check: &BodyCheck<'_>, statement: BoundId) -> bool {
    check.text[check.body[statement].span.range()].starts_with("await")
}

/// The syntax of all the code in a body.
pub(super) fn code_parts<'a>(check: &BodyCheck<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    let wanted = match check.site.kind {
        BodyKind::TopLevel => Some(Kind::GlobalStatement),
        BodyKind::Code { .. } => Some(Kind::ConstructorInitializer),
        _ => None,
    };
    let declaration = check.tree.node(check.site.place.node);
    declaration.children().filter(move |part| Some(part.kind()) == wanted).chain(check.code)
}

/// This walks the syntax again, so it is only for a body in which a problem is likely.
pub(super) fn scopes_of(check: &BodyCheck<'_>) -> Scopes {
    Scopes::of(check.site.span, code_parts(check))
}
