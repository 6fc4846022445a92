//! Members' bodies and initializers, which an outline defers.
//!
//! A body's extent is found from its tokens alone. The full parser keeps to that same extent, so
//! the declarations around a body are the same in both, whatever errors it holds.

use super::{Bodies, Context, Parser};
use crate::grammar::New;
use crate::token::{T, Word};
use crate::tree::NodeId;
use crate::words::DeferredKind;

impl Parser {
    /// Runs `inner` on the tokens before `end`, and continues at `end`.
    pub(super) fn fenced<R>(
        &mut self,
        end: usize,
        context: Context,
        inner: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let outer_limit = std::mem::replace(&mut self.limit, end.max(self.pos));
        let result = self.with_context(context, inner);
        if self.pos < self.limit {
            self.error(1073, "unexpected token");
            self.skip_to(self.limit);
        }
        self.limit = outer_limit;
        result
    }

    /// Parses all remaining tokens as what an outline deferred.
    pub(crate) fn deferred(&mut self, kind: DeferredKind, context: Context) -> NodeId {
        self.fenced(self.limit, context, |p| p.body_of_kind(kind))
    }

    fn body_of_kind(&mut self, kind: DeferredKind) -> NodeId {
        match kind {
            DeferredKind::Block => self.block(),
            DeferredKind::Arrow => self.arrow(),
            DeferredKind::Initializer => self.variable_initializer(),
        }
    }

    pub(super) fn arrow(&mut self) -> NodeId {
        let start = self.bump().start;
        let expr = self.expression();
        self.node(start, New::Arrow { expr })
    }

    /// `{ ... }`, `=> expr;` or `;`
    pub(super) fn function_body(
        &mut self,
        block: impl FnOnce(&mut Self) -> NodeId,
        arrow: impl FnOnce(&mut Self) -> NodeId,
    ) -> Option<NodeId> {
        if self.at(T::LBrace) {
            return Some(block(self));
        }
        let body = self.at(T::FatArrow).then(|| arrow(self));
        self.terminated(body)
    }

    pub(super) fn member_body(&mut self, context: Context) -> Option<NodeId> {
        self.function_body(
            |p| p.deferrable(DeferredKind::Block, context),
            |p| p.deferrable(DeferredKind::Arrow, context),
        )
    }

    pub(super) fn deferrable(&mut self, kind: DeferredKind, context: Context) -> NodeId {
        let end = match kind {
            _ if self.bodies == Bodies::ParseUnfenced => None,
            DeferredKind::Block => self.after_partner(self.pos),
            DeferredKind::Arrow | DeferredKind::Initializer => {
                self.expression_end(kind).filter(|&end| end > self.pos)
            }
        };
        let Some(end) = end else { return self.with_context(context, |p| p.body_of_kind(kind)) };
        // As when it is parsed alone, nothing in the body lies before its first token.
        self.last_end = self.start();
        let node = if self.bodies == Bodies::Defer {
            let start = self.start();
            self.skip_to(end);
            self.node(
                start,
                New::Deferred {
                    kind,
                    is_async: context.is_async,
                    in_property: context.in_property,
                },
            )
        } else {
            let outer_depth = std::mem::replace(&mut self.body_depth, self.depth);
            let node = self.fenced(end, context, |p| p.body_of_kind(kind));
            self.body_depth = outer_depth;
            node
        };
        self.last_error_pos = None;
        node
    }

    /// The `;` or `,` that ends the expression ahead; none if there are signs that it is missing.
    fn expression_end(&mut self, kind: DeferredKind) -> Option<usize> {
        let mut index = self.pos.max(self.end_searched_to);
        let mut has_query = false;
        // A search that starts within a failed one would fail at the same place.
        while self.pos >= self.end_searched_to && !self.is_beyond_expression(index) {
            has_query |= self.word_at(index) == Word::From;
            index = match self.kind_at(index) {
                T::Semicolon => return Some(index),
                // In a query it may be that of `orderby a, b`.
                T::Comma if kind == DeferredKind::Initializer && !has_query => return Some(index),
                T::Comma => break,
                T::Less if let Some(arguments) = self.scan_type_arguments(index) => arguments.end,
                _ => self.step_over(index),
            };
        }
        self.end_searched_to = index;
        None
    }

    /// Whether a token seems to belong to the next member. Some patterns look so too, and are
    /// merely not deferred.
    fn is_beyond_expression(&self, index: usize) -> bool {
        let kind = self.kind_at(index);
        let is_plain_name =
            |index| self.kind_at(index) == T::Ident && self.word_at(index) == Word::None;
        if !is_plain_name(index) && kind.predefined_type().is_none() {
            return kind.is_closer()
                || matches!(kind, T::Readonly | T::Const)
                || self.is_member_only(index);
        }
        let previous = self.kind_at(index - 1);
        let follows_operand = previous.is_literal() || previous == T::StringEnd;
        let starts_header = is_plain_name(index + 1)
            && matches!(
                self.kind_at(index + 2),
                T::LParen | T::LBrace | T::FatArrow | T::Eq | T::Semicolon
            );
        follows_operand || starts_header
    }
}
