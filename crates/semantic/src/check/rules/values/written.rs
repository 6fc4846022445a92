//! From a bound node back to its syntax, for what the bound form leaves out. Each of these walks
//! down the tree, so a rule asks only once it has found something rare.

use sharpsight_syntax::{Node, Shape, Span};

use crate::check::bodies::BodyCheck;

/// The innermost syntax at an offset of the body.
pub(in crate::check) fn syntax_at<'a>(check: &BodyCheck<'a>, offset: u32) -> Node<'a> {
    let code = check.code.filter(|code| code.span().contains(offset));
    code.map_or(check.tree, Node::tree).node_at(offset)
}

/// The innermost syntax with just this span, or what it has in parentheses.
pub(in crate::check) fn syntax_of<'a>(check: &BodyCheck<'a>, span: Span) -> Option<Node<'a>> {
    let first = syntax_at(check, span.start);
    let mut node = std::iter::once(first).chain(first.ancestors()).find(|it| it.span() == span)?;
    while let Shape::Parenthesized { expr } = node.shape() {
        node = expr;
    }
    Some(node)
}

/// The span of an expression without the parentheses around it, which is where the compiler
/// reports it.
pub(in crate::check) fn bare(check: &BodyCheck<'_>, span: Span) -> Span {
    if !check.text[span.range()].starts_with('(') {
        return span;
    }
    syntax_of(check, span).map_or(span, Node::span)
}
