//! Statements.

use sharpsight_syntax::{GotoKind, Kind, List, Modifiers, Node, Shape, Span};

use super::calls::CallSite;
use super::scopes::{Local, local_symbol};
use super::{Binder, Function, Mistake, nameless};
use crate::declared::unwrap_ref;
use crate::{BoundId, BoundKind, Cause, Known, Role, Ty, TyKind, Usage, Use};

impl<'t> Binder<'_, 't> {
    /// A `Block` or an `Arrow`, of a function that is declared to return `declared`.
    pub(super) fn function_body(
        &mut self,
        body: Node<'t>,
        declared: Ty,
        modifiers: Modifiers,
    ) -> BoundId {
        let is_async = modifiers.contains(Modifiers::ASYNC);
        let returns =
            if is_async { self.async_result(declared).unwrap_or(declared) } else { declared };
        let outer = std::mem::replace(
            &mut self.function,
            Function { returns: Some(returns), in_lambda: false },
        );
        let bound = match body.shape() {
            Shape::Arrow { expr } if self.m.is(returns, Known::Void) => {
                let value = self.settled(expr);
                self.add(BoundKind::Syntax(Kind::ExpressionStatement), body.span(), None, [value])
            }
            Shape::Arrow { expr } => {
                let value = self.value_as(expr, returns);
                self.add(BoundKind::Syntax(Kind::Return), body.span(), None, [value])
            }
            _ => self.statement(body),
        };
        self.function = outer;
        bound
    }

    /// What an async function's `return` takes, if `ty` is a task or `void`.
    pub(super) fn async_result(&self, ty: Ty) -> Option<Ty> {
        let m = self.m;
        let is_task = matches!(
            m.known(ty),
            Some(Known::Void | Known::Task | Known::TaskOf | Known::ValueTask | Known::ValueTaskOf)
        ) || m.type_has_attribute(m.definition(ty)?, "AsyncMethodBuilder");
        let own_args = m
            .type_args(ty)
            .last()
            .filter(|_| m.definition(ty).is_some_and(|def| m.type_def(def).arity == 1));
        is_task.then(|| own_args.copied().unwrap_or_else(|| self.cx.ty(Known::Void)))
    }

    /// Declares the local functions and labels of a block, which can be used before they are
    /// written.
    pub(super) fn hoist(&mut self, statements: impl Iterator<Item = Node<'t>>) {
        for mut statement in statements {
            while let Shape::Labeled { label, statement: inner } = statement.shape() {
                self.scopes.declare(label.name(), Local::Label(local_symbol(label)));
                statement = inner;
            }
            if statement.kind() == Kind::LocalFunction {
                let function = self.local_function_symbol(statement);
                self.scopes.declare(self.m.member(function).name, Local::Function(function));
            }
        }
    }

    fn embedded(&mut self, statement: Node<'t>) -> BoundId {
        self.scoped(|b| b.statement(statement))
    }

    pub(super) fn statement(&mut self, node: Node<'t>) -> BoundId {
        let children: Vec<BoundId> = match node.shape() {
            _ if self.needless.contains(&node.id()) => return self.or_absent(None, node),
            Shape::Block { statements } => self.scoped(|b| {
                b.hoist(statements.iter());
                statements.iter().map(|statement| b.statement(statement)).collect()
            }),
            Shape::ExpressionStatement { expr } => vec![self.settled(expr)],
            Shape::LocalDeclaration { modifiers, .. } => {
                let declaration = self.local_declaration(node, None);
                return if modifiers.contains(Modifiers::USING) {
                    self.disposed(node, declaration, modifiers.contains(Modifiers::AWAIT), None)
                } else {
                    declaration
                };
            }
            Shape::LocalFunction { .. } => return self.local_function(node),
            Shape::If { .. } => return self.if_ladder(node),
            Shape::Switch { expr, sections } => self.switch_statement(expr, sections),
            Shape::While { condition, body } => {
                self.scoped(|b| vec![b.condition(condition), b.embedded(body)])
            }
            Shape::Do { body, condition } => {
                self.scoped(|b| vec![b.embedded(body), b.condition(condition)])
            }
            Shape::For { initializers, condition, incrementors, body } => self.scoped(|b| {
                let initializers = b.sequence(node, initializers);
                let condition = condition.map(|condition| b.condition(condition));
                vec![
                    initializers,
                    b.or_absent(condition, node),
                    b.scoped(|b| b.sequence(node, incrementors)),
                    b.embedded(body),
                ]
            }),
            Shape::ForEach { .. } => return self.scoped(|b| b.for_each(node)),
            Shape::Goto { kind, target: Some(target) } => return self.goto(node, kind, target),
            Shape::Labeled { statement, .. } | Shape::Unsafe { block: statement } => {
                vec![self.statement(statement)]
            }
            Shape::Return { expr } => return self.return_statement(node, expr),
            Shape::ThrowStatement { expr } => {
                expr.map(|expr| self.thrown(expr)).into_iter().collect()
            }
            Shape::YieldReturn { expr } => vec![self.value_as(expr, self.yield_type())],
            Shape::Try { block, catches, finally } => {
                let mut children = vec![self.statement(block)];
                children.extend(catches.iter().map(|catch| self.scoped(|b| b.catch(catch))));
                children.extend(finally.map(|block| self.statement(block)));
                children
            }
            Shape::CheckedStatement { is_checked, block } => {
                vec![self.in_checked(is_checked, |b| b.statement(block))]
            }
            Shape::Lock { expr, body } => vec![self.settled(expr), self.embedded(body)],
            Shape::Using { is_await, resource, body } => {
                return self.scoped(|b| {
                    let resource = if resource.kind() == Kind::LocalDeclaration {
                        b.local_declaration(resource, None)
                    } else {
                        b.settled(resource)
                    };
                    b.disposed(node, resource, is_await, Some(body))
                });
            }
            Shape::Fixed { declaration, body } => self.scoped(|b| {
                vec![b.local_declaration(declaration, Some(Self::pinned)), b.embedded(body)]
            }),
            _ => Vec::new(),
        };
        self.plain(node, None, children)
    }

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

    /// The initializers or incrementors of a `for`, as a block.
    fn sequence(&mut self, parent: Node<'t>, parts: List<'t>) -> BoundId {
        let bind = |part: Node<'t>| {
            if part.kind() == Kind::LocalDeclaration {
                self.statement(part)
            } else {
                self.settled(part)
            }
        };
        let children: Vec<_> = parts.iter().map(bind).collect();
        let span =
            parts.first().zip(parts.last()).map_or(Span::empty(parent.span().start), |(a, b)| {
                Span::new(a.span().start, b.span().end)
            });
        self.add(BoundKind::Syntax(Kind::Block), span, None, children)
    }

    fn if_ladder(&mut self, first: Node<'t>) -> BoundId {
        let mut rungs = Vec::new();
        let mut next = Some(first);
        // Only the first condition's variables outlive the statement.
        let mut after = None;
        while let Some((node, Shape::If { condition, then, otherwise })) =
            next.map(|node| (node, node.shape()))
        {
            let condition = self.condition(condition);
            after.get_or_insert(self.scopes.current);
            rungs.push((node, condition, self.embedded(then)));
            next = otherwise.filter(|rung| !self.needless.contains(&rung.id()));
        }
        let last = next.map(|statement| self.embedded(statement));
        self.scopes.current = after.unwrap_or(self.scopes.current);
        let bound = rungs.into_iter().rev().fold(last, |otherwise, (node, condition, then)| {
            Some(self.plain(node, None, [condition, then].into_iter().chain(otherwise)))
        });
        self.or_absent(bound, first)
    }

    /// The tested value, then a `SwitchSection` of labels and statements for each section.
    fn switch_statement(&mut self, expr: Node<'t>, sections: List<'t>) -> Vec<BoundId> {
        let value = self.governing_value(expr);
        let ty = self.type_of(value);
        let outer = (self.switch_type.replace(ty), self.scopes.current);
        self.hoist(sections.iter().flat_map(Node::children));
        let mut children = vec![value];
        for section in sections {
            let Shape::SwitchSection { labels, statements } = section.shape() else { continue };
            let before = self.scopes.current;
            let mut parts = Vec::new();
            for label in labels {
                if let Shape::SwitchLabel { pattern, guard } = label.shape() {
                    let tests = [
                        pattern.map(|pattern| self.pattern(pattern, ty)),
                        guard.map(|guard| self.condition(guard)),
                    ];
                    parts.push(self.plain(label, None, tests.into_iter().flatten()));
                }
            }
            let after_labels = self.scopes.current;
            parts.extend(statements.iter().map(|statement| self.statement(statement)));
            // A label's variables end with the section; those of its statements belong to the whole
            // switch.
            let lasting: Vec<_> = self
                .scopes
                .visible(after_labels)
                .map(|(name, local)| (name, local.clone()))
                .collect();
            self.scopes.current = before;
            for (name, local) in lasting.into_iter().rev() {
                self.scopes.declare(name, local);
            }
            children.push(self.plain(section, None, parts));
        }
        (self.switch_type, self.scopes.current) = outer;
        children
    }

    /// A value of another type is switched on through its one implicit conversion to an integer or
    /// a string.
    fn governing_value(&mut self, expr: Node<'t>) -> BoundId {
        let (m, value) = (self.m, self.settled(expr));
        let own = m.strip_nullable(self.type_of(value));
        let is_governing = |ty: Ty| {
            m.known(m.strip_nullable(ty))
                .is_some_and(|known| known == Known::String || known.range().is_some())
        };
        let operators = m
            .class_chain(own)
            .filter(|_| !is_governing(own))
            .flat_map(|ty| self.cx.declared_in(ty, "op_Implicit".into()));
        let results: Vec<Ty> =
            operators.map(|operator| m.type_of(&operator)).filter(|&ty| is_governing(ty)).collect();
        match results[..] {
            [only] if self.conversion(value, only).is_some() => self.convert(value, only),
            _ => value,
        }
    }

    fn goto(&mut self, node: Node<'t>, kind: GotoKind, target: Node<'t>) -> BoundId {
        if let (GotoKind::Label, Shape::Name { ident, .. }) = (kind, target.shape()) {
            let Some(label) = self.scopes.find_label(ident.name()) else {
                let failure = nameless(ident.span(), Cause::NotFound).because(Mistake::NoSuchLabel);
                return self.fail(failure, ident.span(), []);
            };
            let bound = self.plain(node, None, []);
            return self
                .noting(bound, vec![Use::new(ident.span(), Role::Name, Usage::Read, label)]);
        }
        let value = self.constant_operand(
            target,
            self.switch_type.unwrap_or_else(|| self.m.unknown(Cause::SyntaxError)),
        );
        self.plain(node, None, [value])
    }

    fn return_statement(&mut self, node: Node<'t>, expr: Option<Node<'t>>) -> BoundId {
        let value = expr.map(|expr| match self.function.returns {
            Some(ty) => self.value_as(expr, ty),
            None => self.value(expr),
        });
        let bound = self.plain(node, None, value);
        if self.function.in_lambda {
            self.lambdas.returns.push(bound);
        }
        bound
    }

    fn yield_type(&self) -> Ty {
        let returns = self.function.returns.unwrap_or_else(|| self.m.unknown(Cause::SyntaxError));
        match self.m.type_args(returns) {
            [element] => *element,
            _ if self.m.is_unknown(returns) => returns,
            _ => self.cx.ty(Known::Object),
        }
    }

    pub(super) fn thrown(&mut self, expr: Node<'t>) -> BoundId {
        let value = self.value(expr);
        // An exception whose base is unknown is no error of this expression.
        match self.node(value).ty {
            Some(ty) if self.m.supertypes(ty).unknown.is_some() => self.settle(value),
            _ => self.convert(value, self.cx.ty(Known::Exception)),
        }
    }

    /// The type and variable, the filter, and the block.
    fn catch(&mut self, node: Node<'t>) -> BoundId {
        let Shape::Catch { ty, name, filter, block } = node.shape() else {
            return self.statement(node);
        };
        let (ty, mentions) = ty.map(|ty| self.bind_type(ty)).unzip();
        let variable = name.zip(ty).map(|(name, ty)| self.declare_local(name, ty));
        let filter = filter.map(|filter| self.condition(filter));
        let children =
            [self.or_absent(variable, node), self.or_absent(filter, node), self.statement(block)];
        let bound = self.plain(node, None, children);
        self.noting(bound, mentions.unwrap_or_default())
    }

    /// The span of `var`, if that is what the type is and no type has that name.
    pub(super) fn as_var(&self, ty: Node<'t>) -> Option<Span> {
        match unwrap_ref(ty).1.shape() {
            Shape::Name { ident, type_args } if ident.is("var") && type_args.is_empty() => {
                self.names.lookup(ident.name(), 0).is_err().then(|| ident.span())
            }
            _ => None,
        }
    }

    fn local_declaration(
        &mut self,
        node: Node<'t>,
        initialize: Option<fn(&mut Self, Node<'t>, Ty) -> BoundId>,
    ) -> BoundId {
        let Shape::LocalDeclaration { modifiers, ty, declarators } = node.shape() else {
            return self.plain(node, None, []);
        };
        let var = self.as_var(ty);
        let (declared, mentions) = var.is_none().then(|| self.bind_type(ty)).unzip();
        let mut mentions = mentions.unwrap_or_default();
        let mut children = Vec::new();
        for declarator in declarators {
            let Shape::Declarator { name, value, .. } = declarator.shape() else { continue };
            let symbol = local_symbol(name);
            let variable = self
                .scopes
                .declare(name.name(), Local::Value { symbol, ty: declared, constant: None });
            let value = value.map(|value| match declared {
                Some(ty) => initialize.unwrap_or(Self::initial_value)(self, value, ty),
                None => self.inferred_value(value),
            });
            let ty = declared
                .or(value.map(|value| self.type_of(value)))
                .unwrap_or_else(|| self.m.unknown(Cause::SyntaxError));
            let constant = value
                .filter(|_| modifiers.contains(Modifiers::CONST))
                .and_then(|value| self.node(value).constant.clone());
            *self.scopes.local(variable) = Local::Value { symbol, ty: Some(ty), constant };
            mentions.extend(self.var_mention(var, ty));
            children.push(self.add(BoundKind::Declare(symbol), declarator.span(), Some(ty), value));
        }
        let bound = self.plain(node, None, children);
        self.noting(bound, mentions)
    }

    /// The initializer of a `var`, where a bare `stackalloc` is a pointer.
    fn inferred_value(&mut self, node: Node<'t>) -> BoundId {
        let value = self.settled(node);
        match self.m.span_element(self.type_of(value)).filter(|_| node.kind() == Kind::StackAlloc) {
            Some(element) => self.convert(value, self.m.intern(TyKind::Pointer(element))),
            None => value,
        }
    }

    pub(super) fn initial_value(&mut self, node: Node<'t>, ty: Ty) -> BoundId {
        if node.kind() == Kind::Initializer {
            self.array_initializer(node, ty)
        } else {
            self.value_as(node, ty)
        }
    }

    fn pinned(&mut self, node: Node<'t>, pointer: Ty) -> BoundId {
        let value = self.settled(node);
        let ty = self.type_of(value);
        let is_built_in = self.m.is_pointer(ty)
            || self.m.is(ty, Known::String)
            || matches!(self.m.kind(ty), TyKind::Array { .. });
        let site = CallSite::implicit(node.span());
        let reference = if is_built_in {
            None
        } else {
            self.try_call(value, "GetPinnableReference", &[], site)
        };
        self.add(
            BoundKind::Convert { kind: crate::ConversionKind::Pointer, is_cast: false },
            node.span(),
            Some(pointer),
            [reference.unwrap_or(value)],
        )
    }

    /// A `Using` of the resource, the body if there is one, and the call that disposes of each
    /// resource.
    fn disposed(
        &mut self,
        node: Node<'t>,
        resource: BoundId,
        is_await: bool,
        body: Option<Node<'t>>,
    ) -> BoundId {
        let is_declaration = self.node(resource).ty.is_none();
        let resources =
            if is_declaration { self.node(resource).children.to_vec() } else { vec![resource] };
        let body = body.map(|body| self.embedded(body));
        let mut children = vec![resource, self.or_absent(body, node)];
        let keyword = Span::new(node.span().start, node.span().start + "using".len() as u32);
        children.extend(
            resources
                .into_iter()
                .filter_map(|each| self.dispose(self.node(each).ty?, is_await, keyword)),
        );
        self.add(BoundKind::Syntax(Kind::Using), node.span(), None, children)
    }
}
