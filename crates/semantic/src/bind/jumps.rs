//! `return`, `yield return`, `throw` and `goto` (the standard's "Jump statements"), and the bodies
//! of functions, which say what a `return` converts to.

use sharpsight_syntax::{GotoKind, Ident, Modifiers, Node, Shape};

use super::{Binder, Function, Mistake, nameless};
use crate::{BoundId, BoundKind, Cause, Known, Role, Symbol, Ty, Usage, Use};

impl<'t> Binder<'_, 't> {
    /// Binds the block or the `=> value` of a member or a local function, which is declared to
    /// return `declared`.
    pub(super) fn function_body(
        &mut self,
        body: Node<'t>,
        declared: Ty,
        modifiers: Modifiers,
    ) -> BoundId {
        let returns = if modifiers.contains(Modifiers::ASYNC) {
            self.async_result(declared).unwrap_or(declared)
        } else {
            declared
        };
        let outer = std::mem::replace(&mut self.function, Function::Returning(returns));
        let bound = match body.shape() {
            Shape::Arrow { expr } if self.m.is(returns, Known::Void) => {
                let expression = self.settled(expr);
                self.add_statement(BoundKind::ExpressionStatement, body, [expression])
            }
            Shape::Arrow { expr } => {
                let value = self.value_as(expr, returns);
                self.add_statement(BoundKind::Return, body, [value])
            }
            _ => self.statement(body),
        };
        self.function = outer;
        bound
    }

    /// What `return` takes in an async function that is declared to return `ty`: `int` for
    /// `Task<int>`, and `void` for `Task`. It is `None` if no async function can return a `ty`.
    pub(super) fn async_result(&self, ty: Ty) -> Option<Ty> {
        let m = self.m;
        let is_built_in = matches!(
            m.known(ty),
            Some(Known::Void | Known::Task | Known::TaskOf | Known::ValueTask | Known::ValueTaskOf)
        );
        if !is_built_in && !m.type_has_attribute(m.definition(ty)?, "AsyncMethodBuilder") {
            return None;
        }
        let is_generic = m.definition(ty).is_some_and(|def| m.type_def(def).arity == 1);
        match m.type_args(ty).last() {
            Some(&result) if is_generic => Some(result),
            _ => Some(self.cx.ty(Known::Void)),
        }
    }

    pub(super) fn return_statement(&mut self, node: Node<'t>, value: Option<Node<'t>>) -> BoundId {
        let value = value.map(|value| match self.function {
            Function::Returning(ty) => self.value_as(value, ty),
            Function::Lambda | Function::None => self.value(value),
        });
        let bound = self.add_statement(BoundKind::Return, node, value);
        if self.function == Function::Lambda {
            self.lambdas.returns.push(bound);
        }
        bound
    }

    /// What `yield return` converts to: the `T` of `IEnumerable<T>`, and otherwise `object`.
    pub(super) fn yield_type(&self) -> Ty {
        let Function::Returning(returns) = self.function else {
            return self.m.unknown(Cause::SyntaxError);
        };
        match self.m.type_args(returns) {
            [element] => *element,
            _ if self.m.is_unknown(returns) => returns,
            _ => self.cx.ty(Known::Object),
        }
    }

    /// Binds the operand of a `throw`, as a statement or as an expression.
    pub(super) fn thrown(&mut self, exception: Node<'t>) -> BoundId {
        let value = self.value(exception);
        match self.node(value).ty {
            // A type with an unknown base may well be an exception.
            Some(ty) if self.m.supertypes(ty).unknown.is_some() => self.settle(value),
            _ => self.convert(value, self.cx.ty(Known::Exception)),
        }
    }

    /// Binds `goto label;`, `goto case value;` or `goto default;`.
    pub(super) fn goto(
        &mut self,
        node: Node<'t>,
        kind: GotoKind,
        target: Option<Node<'t>>,
    ) -> BoundId {
        let Some(target) = target else {
            return self.add_statement(BoundKind::GotoDefault, node, []);
        };
        if let (GotoKind::Label, Shape::Name { ident, .. }) = (kind, target.shape()) {
            return self.goto_label(node, ident);
        }
        let tested = self.switch_type.unwrap_or_else(|| self.m.unknown(Cause::SyntaxError));
        let value = self.constant_operand(target, tested);
        self.add_statement(BoundKind::GotoCase, node, [value])
    }

    fn goto_label(&mut self, node: Node<'t>, name: Ident<'t>) -> BoundId {
        let site = name.span();
        let Some(label) = self.locals.scopes.find_label(name.name(), site.start) else {
            let failure = nameless(site, Cause::NotFound).because(Mistake::NoSuchLabel);
            return self.fail(failure, site, []);
        };
        let label_at = label.declared.start;
        let symbol = Symbol::Local { name: label.name, at: label_at };
        let bound = self.add_statement(BoundKind::Goto { label_at }, node, []);
        self.with_mentions(bound, vec![Use::new(site, Role::Name, Usage::Read, symbol)])
    }
}
