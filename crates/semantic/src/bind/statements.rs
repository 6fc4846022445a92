//! Statements: the dispatch by kind, and those that need no module of their own.
//!
//! Nothing here opens or closes a scope. [`Scopes`](crate::Scopes) has worked those out from the
//! syntax before binding starts.

use sharpsight_syntax::{Kind, List, Node, Shape, Span};

use super::Binder;
use super::locals::Declared;
use crate::{BoundId, BoundKind, Children};

impl<'t> Binder<'_, 't> {
    pub(super) fn statement(&mut self, node: Node<'t>) -> BoundId {
        if self.needless.contains(&node.id()) {
            return self.absent(node);
        }
        match node.shape() {
            Shape::Block { statements } => {
                let statements = self.statement_list(statements.iter());
                self.add_statement(BoundKind::Block, node, statements)
            }
            Shape::ExpressionStatement { expr } => {
                let expression = self.settled(expr);
                self.add_statement(BoundKind::ExpressionStatement, node, [expression])
            }
            Shape::LocalDeclaration { modifiers, .. } => {
                self.declaration_statement(node, modifiers)
            }
            Shape::LocalFunction { .. } => self.local_function(node),
            Shape::If { .. } => self.if_ladder(node),
            Shape::Switch { expr, sections } => self.switch_statement(node, expr, sections),
            Shape::While { condition, body } => {
                let parts = [self.condition(condition), self.embedded(body)];
                self.add_statement(BoundKind::While, node, parts)
            }
            Shape::Do { body, condition } => {
                let parts = [self.embedded(body), self.condition(condition)];
                self.add_statement(BoundKind::Do, node, parts)
            }
            Shape::For { initializers, condition, incrementors, body } => {
                let initializers = self.for_clause(node, initializers);
                let condition = condition.map(|condition| self.condition(condition));
                let condition = self.or_absent(condition, node);
                let incrementors = self.for_clause(node, incrementors);
                let parts = [initializers, condition, incrementors, self.embedded(body)];
                self.add_statement(BoundKind::For, node, parts)
            }
            Shape::ForEach { .. } => self.for_each(node),
            Shape::Break {} => self.add_statement(BoundKind::Break, node, []),
            Shape::Continue {} => self.add_statement(BoundKind::Continue, node, []),
            Shape::Goto { kind, target } => self.goto(node, kind, target),
            Shape::Labeled { statement, .. } => {
                let statement = self.statement(statement);
                self.add_statement(BoundKind::Labeled, node, [statement])
            }
            Shape::Return { expr } => self.return_statement(node, expr),
            Shape::ThrowStatement { expr } => {
                let exception = expr.map(|expr| self.thrown(expr));
                self.add_statement(BoundKind::ThrowStatement, node, exception)
            }
            Shape::YieldReturn { expr } => {
                let value = self.value_as(expr, self.yield_type());
                self.add_statement(BoundKind::YieldReturn, node, [value])
            }
            Shape::YieldBreak {} => self.add_statement(BoundKind::YieldBreak, node, []),
            Shape::Try { block, catches, finally } => {
                let mut parts = vec![self.statement(block)];
                parts.extend(catches.iter().map(|catch| self.catch(catch)));
                parts.extend(finally.map(|block| self.statement(block)));
                self.add_statement(BoundKind::Try, node, parts)
            }
            Shape::CheckedStatement { is_checked, block } => {
                let block = self.in_checked(is_checked, |binder| binder.statement(block));
                self.add_statement(BoundKind::CheckedStatement, node, [block])
            }
            Shape::Unsafe { block } => {
                let block = self.statement(block);
                self.add_statement(BoundKind::Unsafe, node, [block])
            }
            Shape::Lock { expr, body } => {
                let parts = [self.settled(expr), self.embedded(body)];
                self.add_statement(BoundKind::Lock, node, parts)
            }
            Shape::Using { is_await, resource, body } => {
                self.using_statement(node, is_await, resource, body)
            }
            Shape::Fixed { declaration, body } => self.fixed_statement(node, declaration, body),
            // This is `;`, or a statement that is missing.
            _ => self.add_statement(BoundKind::Empty, node, []),
        }
    }

    /// Makes the node of a statement, which has no type.
    pub(super) fn add_statement(
        &mut self,
        kind: BoundKind,
        node: Node<'t>,
        parts: impl IntoIterator<Item = BoundId>,
    ) -> BoundId {
        self.add(kind, node.span(), None, parts)
    }

    /// Binds the statements of a block, or the top-level ones.
    pub(super) fn statement_list(
        &mut self,
        statements: impl Iterator<Item = Node<'t>> + Clone,
    ) -> Children {
        self.declare_local_functions(statements.clone());
        statements.map(|statement| self.statement(statement)).collect()
    }

    /// Binds the statement under an `if` or a loop, which counts as a block of one statement.
    pub(super) fn embedded(&mut self, statement: Node<'t>) -> BoundId {
        self.declare_local_functions(std::iter::once(statement));
        self.statement(statement)
    }

    /// A local function can be called before it is written, so its signature is bound first.
    pub(super) fn declare_local_functions(&mut self, statements: impl Iterator<Item = Node<'t>>) {
        for mut statement in statements {
            while let Shape::Labeled { statement: labeled, .. } = statement.shape() {
                statement = labeled;
            }
            if let Shape::LocalFunction { name, .. } = statement.shape() {
                let function = self.local_function_symbol(statement);
                self.locals.declare(name.span().start, Declared::Function(function));
            }
        }
    }

    /// Runs `bind` inside `checked` or `unchecked`.
    pub(super) fn in_checked<T>(
        &mut self,
        is_checked: bool,
        bind: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.is_checked, is_checked);
        let result = bind(self);
        self.is_checked = outer;
        result
    }

    /// Binds the initializers or the incrementors of a `for`, as a block.
    fn for_clause(&mut self, statement: Node<'t>, clause: List<'t>) -> BoundId {
        let mut parts = Children::new();
        for part in clause {
            parts.push(match part.kind() {
                Kind::LocalDeclaration => self.statement(part),
                _ => self.settled(part),
            });
        }
        let span = match (clause.first(), clause.last()) {
            (Some(first), Some(last)) => Span::new(first.span().start, last.span().end),
            _ => Span::empty(statement.span().start),
        };
        self.add(BoundKind::Block, span, None, parts)
    }

    /// Binds `if (a) ... else if (b) ... else ...`. Generated code has ladders of thousands of
    /// rungs, so this is a loop: the rungs are bound first to last, and nested last to first.
    fn if_ladder(&mut self, first: Node<'t>) -> BoundId {
        let mut rungs = Vec::new();
        let mut next = Some(first);
        while let Some(node) = next
            && let Shape::If { condition, then, otherwise } = node.shape()
        {
            rungs.push((node, self.condition(condition), self.embedded(then)));
            next = otherwise.filter(|rung| !self.needless.contains(&rung.id()));
        }
        let mut rest = next.map(|last_else| self.embedded(last_else));
        for (node, condition, then) in rungs.into_iter().rev() {
            let parts = [condition, then].into_iter().chain(rest);
            rest = Some(self.add_statement(BoundKind::If, node, parts));
        }
        self.or_absent(rest, first)
    }

    /// Binds `catch (T e) when (filter) { ... }` (the standard's "The try statement"). `e` is in
    /// scope in both the filter and the block.
    fn catch(&mut self, node: Node<'t>) -> BoundId {
        let Shape::Catch { ty, name, filter, block } = node.shape() else {
            return self.statement(node);
        };
        let mut variable = None;
        let mut mentions = Vec::new();
        if let Some(written) = ty {
            let exception;
            (exception, mentions) = self.bind_type(written);
            variable = name.map(|name| self.declare_local(name, exception));
        }
        let filter = filter.map(|filter| self.condition(filter));
        let parts =
            [self.or_absent(variable, node), self.or_absent(filter, node), self.statement(block)];
        let bound = self.add_statement(BoundKind::Catch, node, parts);
        self.with_mentions(bound, mentions)
    }
}
