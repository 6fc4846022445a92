//! `return`, `yield return`, `throw` and `goto` (the standard's "Jump statements"), and the bodies
//! of functions, which say what a `return` converts to.

use sharpsight_syntax::{GotoKind, Ident, Kind, Modifiers, Node, Shape};

use super::{Binder, Function, Mistake, Purpose, nameless};
use crate::model::Cx;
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
            // An async function of another type is an iterator, or has an error in its signature.
            let sequence = self.cx.yielded_type(declared).map(|_| declared);
            let unknown =
                || self.m.unknown(self.m.unknown_cause(declared).unwrap_or(Cause::SyntaxError));
            self.async_result(declared).or(sequence).unwrap_or_else(unknown)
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

    pub(super) fn async_result(&self, ty: Ty) -> Option<Ty> {
        self.cx.async_result(ty)
    }

    pub(super) fn return_statement(&mut self, node: Node<'t>, value: Option<Node<'t>>) -> BoundId {
        let value = value.map(|value| match self.function {
            // The rules report such a `return` as a whole, so its value is not converted.
            Function::Returning(ty)
                if self.m.is(ty, Known::Void) || self.is_in_iterator(node, ty) =>
            {
                self.settled(value)
            }
            Function::Returning(ty) => self.value_as(value, ty),
            Function::Lambda | Function::None => self.value(value),
        });
        let bound = self.add_statement(BoundKind::Return, node, value);
        if self.function == Function::Lambda {
            self.lambdas.returns.push(bound);
        }
        bound
    }

    /// Whether the function around a statement, which returns a `ty`, has a `yield`.
    fn is_in_iterator(&self, statement: Node<'t>, ty: Ty) -> bool {
        if self.purpose != Purpose::Check || self.cx.yielded_type(ty).is_none() {
            return false;
        }
        let is_function =
            |node: Node<'_>| matches!(node.kind(), Kind::LocalFunction | Kind::Lambda);
        let Some(block) = statement.ancestors().take_while(|&it| !is_function(it)).last() else {
            return false;
        };
        block.text().contains("yield")
            && block
                .descendants_where(|it| !is_function(it))
                .any(|it| matches!(it.kind(), Kind::YieldReturn | Kind::YieldBreak))
    }

    /// What `yield return` converts to. It is unknown where the function can be no iterator.
    pub(super) fn yield_type(&self) -> Ty {
        match self.function {
            Function::Returning(returns) if self.m.is_unknown(returns) => returns,
            Function::Returning(returns) if let Some(element) = self.cx.yielded_type(returns) => {
                element
            }
            _ => self.m.unknown(Cause::SyntaxError),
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

impl Cx<'_> {
    /// What `return` takes in an async function that is declared to return `ty`: `int` for
    /// `Task<int>`, and `void` for `Task`. It is `None` if no async function can return a `ty`.
    pub(crate) fn async_result(self, ty: Ty) -> Option<Ty> {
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
            _ => Some(self.ty(Known::Void)),
        }
    }

    /// What `yield return` takes in an iterator that is declared to return `ty`: the `T` of
    /// `IEnumerable<T>`. It is `None` if no iterator can return a `ty`.
    pub(crate) fn yielded_type(self, ty: Ty) -> Option<Ty> {
        match self.m.known(ty)? {
            Known::IEnumerable | Known::IEnumerator => Some(self.ty(Known::Object)),
            Known::IEnumerableOf
            | Known::IEnumeratorOf
            | Known::IAsyncEnumerable
            | Known::IAsyncEnumerator => self.m.type_args(ty).first().copied(),
            _ => None,
        }
    }
}
