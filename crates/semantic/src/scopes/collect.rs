//! The walk over syntax that finds each declaration and gives it its scope.
//!
//! Every node is visited with a [`Context`], which says where a variable that it declares would
//! belong. Most nodes hand theirs on, which is why the `x` of `if (o is int x)` lasts beyond the
//! `if`. A block opens a scope of its own, as do most of those in [`Collector::construct`].

use sharpsight_syntax::{AccessorKind, Ident, Kind, List, Node, Shape, Span};
use smallvec::SmallVec;

use super::{Local, LocalKind, Scopes, VisibleRange, underscores_are_discards};
use crate::Name;
use crate::declared::{Header, each};

#[derive(Clone, Copy)]
struct Context {
    scope: Span,
    function: Span,
}

impl Context {
    fn of_function(span: Span) -> Context {
        Context { scope: span, function: span }
    }

    fn with_scope(self, scope: Span) -> Context {
        Context { scope, ..self }
    }
}

/// Adds the declarations in and below `nodes`.
pub(super) fn collect<'t>(
    scopes: &mut Scopes,
    extent: Span,
    nodes: impl IntoIterator<Item = Node<'t>>,
) {
    let context = Context::of_function(extent);
    let pending = nodes.into_iter().map(|node| (node, context)).collect();
    Collector { scopes, pending }.run();
}

struct Collector<'s, 't> {
    scopes: &'s mut Scopes,
    /// The nodes that are yet to be visited. Code can nest too deeply for recursion.
    pending: Vec<(Node<'t>, Context)>,
}

impl<'t> Collector<'_, 't> {
    fn run(mut self) {
        while let Some((node, context)) = self.pending.pop() {
            self.visit(node, context);
        }
    }

    fn visit(&mut self, node: Node<'t>, context: Context) {
        let own = context.with_scope(node.span());
        match node.kind() {
            // These are most of the nodes of a body, and they declare nothing.
            Kind::Name | Kind::Literal | Kind::Predefined => {}
            Kind::Block | Kind::SwitchArm => self.push_children(node, own),
            Kind::CompilationUnit => self.top_level(node),
            Kind::Deferred => {
                let parsed = node.tree().parse_deferred(node);
                Collector { scopes: self.scopes, pending: vec![(parsed.root(), context)] }.run();
            }
            _ if node.is_declaration() => self.function(node),
            _ => self.construct(node, context),
        }
    }

    fn construct(&mut self, node: Node<'t>, context: Context) {
        let own = context.with_scope(node.span());
        match node.shape() {
            Shape::LocalDeclaration { declarators, .. } => {
                for declarator in declarators {
                    if let Shape::Declarator { name, .. } = declarator.shape() {
                        self.declare(name, LocalKind::Variable, context);
                    }
                }
                self.push_children(node, context);
            }
            Shape::SingleDesignation { name } => self.declare(name, LocalKind::Variable, context),
            Shape::Labeled { label, statement } => {
                self.declare(label, LocalKind::Label, context);
                self.push(statement, context);
            }
            Shape::LocalFunction { name, .. } => {
                self.declare(name, LocalKind::Function, context);
                self.function(node);
            }
            Shape::Accessor { kind, keyword_at, .. } => {
                if kind != AccessorKind::Get {
                    self.declare_unwritten("value", keyword_at, own);
                }
                self.push_children(node, own);
            }
            Shape::Lambda { params, body, .. } => self.lambda(node, params, body),
            Shape::Query { clauses } => self.query(node, clauses, context),

            // The variables of these three headers last beyond the statement.
            Shape::If { condition, then, otherwise } => {
                self.push(condition, context);
                self.push_scoped(then, context);
                if let Some(otherwise) = otherwise {
                    self.push_scoped(otherwise, context);
                }
            }
            Shape::Lock { expr, body } => {
                self.push(expr, context);
                self.push_scoped(body, context);
            }
            Shape::Switch { expr, sections } => {
                self.push(expr, context);
                let block = Span::new(expr.span().end, node.span().end);
                for section in sections {
                    self.switch_section(section, context.with_scope(block));
                }
            }

            // The variables of these headers end with the statement.
            Shape::While { condition: header, body }
            | Shape::Do { body, condition: header }
            | Shape::Using { resource: header, body, .. }
            | Shape::Fixed { declaration: header, body } => {
                self.push(header, own);
                self.push_scoped(body, own);
            }
            Shape::For { initializers, condition, incrementors, body } => {
                self.push_all(initializers, own);
                if let Some(condition) = condition {
                    let rest = Span::new(condition.span().start, node.span().end);
                    self.push(condition, own.with_scope(rest));
                }
                if let Some((first, last)) = incrementors.first().zip(incrementors.last()) {
                    let all = Span::new(first.span().start, last.span().end);
                    self.push_all(incrementors, own.with_scope(all));
                }
                self.push_scoped(body, own);
            }
            Shape::ForEach { variable, collection, body, .. } => {
                // In `foreach (var item in item.Children)`, the second `item` is not the first.
                self.push(variable, own.with_scope(body.span()));
                self.push(collection, own);
                self.push_scoped(body, own);
            }
            Shape::Catch { name, .. } => {
                if let Some(name) = name {
                    self.declare(name, LocalKind::Variable, own);
                }
                self.push_children(node, own);
            }
            _ => self.push_children(node, context),
        }
    }

    /// A label's pattern variables end with the section, but what its statements declare belongs
    /// to the whole block of the `switch`.
    fn switch_section(&mut self, section: Node<'t>, block: Context) {
        if let Shape::SwitchSection { labels, statements } = section.shape() {
            self.push_all(labels, block.with_scope(section.span()));
            self.push_all(statements, block);
        }
    }

    fn top_level(&mut self, unit: Node<'t>) {
        let context = Context::of_function(unit.span());
        let mut statements =
            unit.children().filter(|child| child.kind() == Kind::GlobalStatement).peekable();
        if let Some(first) = statements.peek() {
            self.declare_unwritten("args", first.span().start, context);
        }
        self.push_all(statements, context);
    }

    /// Visits a member, a type or a local function, without the members that it holds.
    fn function(&mut self, node: Node<'t>) {
        let header = Header::of(node);
        let context = Context::of_function(node.span());
        for parameter in each(header.type_params) {
            if let Shape::TypeParameter { name, .. } = parameter.shape() {
                self.declare(name, LocalKind::TypeParameter, context);
            }
        }
        let seen_in = where_parameters_are_seen(node);
        for child in node.children().filter(|child| !child.is_declaration()) {
            if let Shape::Parameter { name, .. } = child.shape() {
                let local = self.add_local(name.name(), name.span(), LocalKind::Parameter, context);
                self.show_parameter(local, &seen_in);
            }
            self.push(child, context);
        }
    }

    fn lambda(&mut self, node: Node<'t>, parameters: Option<List<'t>>, body: Node<'t>) {
        let context = Context::of_function(node.span()).with_scope(body.span());
        let seen_in = where_parameters_are_seen(node);
        let names = || each(parameters).filter_map(|parameter| Header::of(parameter).ident);
        let has_discards = underscores_are_discards(names().map(|name| name.name()));
        for name in names().filter(|name| !(has_discards && name.is("_"))) {
            let local =
                self.add_local(name.name(), name.span(), LocalKind::LambdaParameter, context);
            self.show_parameter(local, &seen_in);
        }
        self.push(body, context);
    }

    fn show_parameter(&mut self, parameter: u32, seen_in: &[Span]) {
        for &span in seen_in {
            self.make_visible(parameter, span);
        }
    }

    /// Each expression of a query becomes a lambda, which sees the range variables before it. The
    /// first source and the source of a `join` are evaluated outside, and see none.
    fn query(&mut self, query: Node<'t>, clauses: List<'t>, context: Context) {
        let mut visible: Vec<u32> = Vec::new();
        for (position, clause) in clauses.iter().enumerate() {
            let next_into =
                clauses.iter().skip(position + 1).find(|it| it.kind() == Kind::IntoClause);
            let end = next_into.map_or(query.span().end, |into| into.span().start);
            let rest = context.with_scope(Span::new(clause.span().start, end));
            match clause.shape() {
                Shape::FromClause { name, source, .. } if position == 0 => {
                    self.push(source, context);
                    visible.push(self.range_variable(name, rest));
                }
                Shape::FromClause { name, source: value, .. }
                | Shape::LetClause { name, value } => {
                    self.clause_expression(value, &visible, context);
                    visible.push(self.range_variable(name, rest));
                }
                Shape::JoinClause { name, source, left, right, into, .. } => {
                    self.push(source, context);
                    self.clause_expression(left, &visible, context);
                    // With `into`, the joined variable ends at its key, and the group takes over.
                    let own = if into.is_some() { rest.with_scope(right.span()) } else { rest };
                    let joined = self.range_variable(name, own);
                    self.clause_expression(right, &[joined], context);
                    let after = rest.with_scope(Span::new(right.span().end, end));
                    visible.push(into.map_or(joined, |group| self.range_variable(group, after)));
                }
                Shape::IntoClause { name } => visible = vec![self.range_variable(name, rest)],
                _ => {
                    for expression in clause.children() {
                        self.clause_expression(expression, &visible, context);
                    }
                }
            }
        }
    }

    fn range_variable(&mut self, name: Ident<'t>, context: Context) -> u32 {
        self.add_local(name.name(), name.span(), LocalKind::RangeVariable, context)
    }

    fn clause_expression(&mut self, expression: Node<'t>, visible: &[u32], context: Context) {
        for &variable in visible {
            self.make_visible(variable, expression.span());
        }
        self.push_scoped(expression, context);
    }

    fn declare(&mut self, name: Ident<'t>, kind: LocalKind, context: Context) {
        let local = self.add_local(name.name(), name.span(), kind, context);
        self.make_visible(local, context.scope);
    }

    fn declare_unwritten(&mut self, name: &str, at: u32, context: Context) {
        let local = self.add_local(name.into(), Span::empty(at), LocalKind::Parameter, context);
        self.make_visible(local, context.scope);
    }

    fn add_local(&mut self, name: Name, declared: Span, kind: LocalKind, context: Context) -> u32 {
        let Context { scope, function } = context;
        self.scopes.locals.push(Local { name, kind, declared, scope, function });
        self.scopes.locals.len() as u32 - 1
    }

    fn make_visible(&mut self, local: u32, span: Span) {
        let name = self.scopes.locals[local as usize].name;
        // A declaration whose name is missing declares nothing.
        if !name.is_empty() {
            self.scopes.ranges.entry(name).or_default().push(VisibleRange { span, local });
        }
    }

    fn push(&mut self, node: Node<'t>, context: Context) {
        self.pending.push((node, context));
    }

    /// Queues a node that is a scope by itself, as the statement under an `if` is.
    fn push_scoped(&mut self, node: Node<'t>, context: Context) {
        self.push(node, context.with_scope(node.span()));
    }

    fn push_all(&mut self, nodes: impl IntoIterator<Item = Node<'t>>, context: Context) {
        self.pending.extend(nodes.into_iter().map(|node| (node, context)));
    }

    fn push_children(&mut self, node: Node<'t>, context: Context) {
        self.push_all(node.children(), context);
    }
}

/// A parameter is seen in the code of its function. In the signature it is seen only inside
/// `nameof`, so the second `limit` of `void Take(int limit = limit)` is an outer constant.
fn where_parameters_are_seen(function: Node<'_>) -> SmallVec<[Span; 2]> {
    let mut spans = SmallVec::new();
    for part in function.children().filter(|part| !part.is_declaration()) {
        if !matches!(part.kind(), Kind::Attribute | Kind::Parameter | Kind::TypeParameter) {
            spans.push(part.span());
            continue;
        }
        for call in part.descendants() {
            if let Shape::Invocation { target, .. } = call.shape()
                && target.text() == "nameof"
            {
                spans.push(call.span());
            }
        }
    }
    spans
}
