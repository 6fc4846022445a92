//! Query expressions.

use super::{Context, Nodes, Parser};
use crate::grammar::{Kind, New};
use crate::text::Span;
use crate::token::{T, Word};
use crate::tree::NodeId;

impl Parser {
    pub(super) fn query(&mut self) -> NodeId {
        let start = self.start();
        let mut clauses = Nodes::new();
        self.with_context(Context { in_query: true, ..self.context }, |p| {
            let mut is_complete = false;
            while is_complete == (p.word() == Word::Into)
                && let Some(clause) = p.clause()
            {
                is_complete = matches!(p.kind_of(clause), Kind::SelectClause | Kind::GroupClause);
                clauses.push(clause);
            }
            if !is_complete {
                p.error(742, "a query must end with `select` or `group`");
            }
        });
        let clauses = self.list(&clauses);
        self.node(start, New::Query { clauses })
    }

    fn clause(&mut self) -> Option<NodeId> {
        let production: fn(&mut Self) -> New<'static> = match self.word() {
            Word::From => |p| {
                let (ty, name, source) = p.range_variable();
                New::FromClause { ty, name, source }
            },
            Word::Join => |p| {
                let (ty, name, source) = p.range_variable();
                let left = p.after_word(Word::On, 743, "`on` is expected");
                let right = p.after_word(Word::Equals, 744, "`equals` is expected");
                New::JoinClause {
                    ty,
                    name,
                    source,
                    left,
                    right,
                    into: p.eat_word(Word::Into).then(|| p.ident()),
                }
            },
            Word::Let => {
                |p| New::LetClause { name: p.ident(), value: (p.expect(T::Eq), p.expression()).1 }
            }
            Word::Where => |p| New::WhereClause { condition: p.expression() },
            Word::Orderby => |p| New::OrderByClause { orderings: p.separated(Self::ordering) },
            Word::Select => |p| New::SelectClause { expr: p.expression() },
            Word::Group => |p| New::GroupClause {
                element: p.expression(),
                key: p.after_word(Word::By, 745, "`by` is expected"),
            },
            Word::Into => |p| New::IntoClause { name: p.ident() },
            _ => return None,
        };
        let start = self.bump().start;
        let node = production(self);
        Some(self.node(start, node))
    }

    /// `T name in source`
    fn range_variable(&mut self) -> (Option<NodeId>, Span, NodeId) {
        let ty = (self.peek(1) != T::In).then(|| self.ty());
        let name = self.ident();
        self.expect(T::In);
        (ty, name, self.expression())
    }

    fn after_word(&mut self, word: Word, code: u16, message: &str) -> NodeId {
        if self.eat_word(word) { self.expression() } else { self.missing(code, message) }
    }

    fn ordering(&mut self) -> NodeId {
        let (start, key) = (self.start(), self.expression());
        let descending = !self.eat_word(Word::Ascending) && self.eat_word(Word::Descending);
        self.node(start, New::Ordering { key, descending })
    }
}
