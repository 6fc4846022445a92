//! The functions in a body: the member itself, its local functions and its lambdas. Several
//! families have rules about one function as a whole, and are run from here.

use sharpsight_syntax::{AccessorKind, Modifiers, Node, Shape, Span};

use super::{Rule, asynchrony, iterators, reachability, returns};
use crate::check::bodies::BodyCheck;
use crate::check::rules::syntax::{starts_with_await, syntax_of};
use crate::declared::Header;
use crate::{BodyKind, Bound, BoundId, Known, MemberId, Name, RefKind, Symbol, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(each_function)];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// A member, an accessor or a local function.
    Named(MemberId),
    Lambda,
    /// The lambda that a clause of a query stands for.
    Query,
    TopLevel,
    /// An initializer or a header, which is no function.
    Outside,
}

pub(super) struct Function<'a> {
    pub form: Form,
    /// Its `Root`, `LocalFunction` or `Lambda`.
    pub node: BoundId,
    pub syntax: Node<'a>,
    pub body: Option<BoundId>,
    /// What it is declared to return. A lambda that has no delegate type has nothing.
    pub declared: Option<Ty>,
    pub ref_kind: RefKind,
    pub is_async: bool,
    /// Its own `return`s, without those of the functions in it.
    pub returns: Vec<BoundId>,
    pub yields: Vec<BoundId>,
    /// With them are its `await foreach` and `await using` statements.
    pub awaits: Vec<BoundId>,
    /// The expressions whose value it drops.
    pub dropped: Vec<BoundId>,
}

fn each_function(check: &mut BodyCheck<'_>) {
    for function in functions_in(check) {
        returns::check_function(check, &function);
        reachability::check_function(check, &function);
        iterators::check_function(check, &function);
        asynchrony::check_function(check, &function);
    }
}

fn functions_in<'a>(check: &BodyCheck<'a>) -> Vec<Function<'a>> {
    let body = check.body;
    let mut finished = Vec::new();
    let mut around = Vec::new();
    let mut current = Function::of(check, body.root);
    for &id in check.nodes {
        let shape = body.shape(id);
        while !body[current.node].span.covers(body[id].span)
            && let Some(outer) = around.pop()
        {
            finished.push(std::mem::replace(&mut current, outer));
        }
        match shape {
            Bound::Lambda { .. } | Bound::LocalFunction { .. } => {
                around.push(std::mem::replace(&mut current, Function::of(check, id)));
            }
            Bound::Return { .. } => current.returns.push(id),
            Bound::YieldReturn { .. } | Bound::YieldBreak => current.yields.push(id),
            Bound::ExpressionStatement { expression } => current.dropped.push(expression),
            Bound::Await { .. } => current.awaits.push(id),
            Bound::ForEach { .. } | Bound::Using { .. } | Bound::UsingDeclaration { .. }
                if starts_with_await(check, id) =>
            {
                current.awaits.push(id);
            }
            _ => {}
        }
    }
    finished.extend(around);
    finished.push(current);
    finished
}

impl<'a> Function<'a> {
    /// Describes a `Root`, a `LocalFunction` or a `Lambda`, but leaves its lists empty.
    pub fn of(check: &BodyCheck<'a>, node: BoundId) -> Self {
        let mut function = Function {
            form: Form::Outside,
            node,
            syntax: check.tree.node(check.site.place.node),
            body: None,
            declared: None,
            ref_kind: RefKind::None,
            is_async: false,
            returns: Vec::new(),
            yields: Vec::new(),
            awaits: Vec::new(),
            dropped: Vec::new(),
        };
        match (check.body.shape(node), check.site.kind, check.site.owner) {
            (Bound::Lambda { body, .. }, ..) => function.describe_lambda(check, body),
            (Bound::LocalFunction { function: id, body, .. }, ..) => {
                function.syntax = syntax_of(check, node);
                function.describe_named(check, id, body);
            }
            (Bound::Root { parts }, BodyKind::Code { accessor }, Some(Symbol::Member(id))) => {
                function.describe_named(check, id, check.code.and(parts.last().copied()));
                if let Some(accessor) = accessor {
                    function.syntax = check.tree.node(accessor);
                    if !matches!(
                        function.syntax.shape(),
                        Shape::Accessor { kind: AccessorKind::Get, .. }
                    ) {
                        function.declared = Some(check.names.cx.ty(Known::Void));
                    }
                }
            }
            (_, BodyKind::TopLevel, _) => {
                function.form = Form::TopLevel;
                function.body = Some(node);
            }
            _ => {}
        }
        function
    }

    fn describe_named(&mut self, check: &BodyCheck<'a>, id: MemberId, body: Option<BoundId>) {
        let signature = check.model.signature(id);
        self.form = Form::Named(id);
        self.body = body;
        self.declared = Some(signature.ty);
        self.ref_kind = signature.ref_kind;
        if let Shape::Method { modifiers, .. } | Shape::LocalFunction { modifiers, .. } =
            self.syntax.shape()
        {
            self.is_async = modifiers.contains(Modifiers::ASYNC);
        }
    }

    fn describe_lambda(&mut self, check: &BodyCheck<'a>, body: BoundId) {
        let model = check.model;
        self.syntax = syntax_of(check, self.node);
        while let Shape::Unary { operand: inner, .. }
        | Shape::Parenthesized { expr: inner }
        | Shape::Checked { expr: inner, .. } = self.syntax.shape()
        {
            self.syntax = inner;
        }
        let Shape::Lambda { modifiers, body: written, .. } = self.syntax.shape() else {
            self.form = Form::Query;
            return;
        };
        self.form = Form::Lambda;
        self.body = Some(body);
        self.is_async = modifiers.contains(Modifiers::ASYNC);
        let delegate = check.body[self.node].ty.map(|ty| model.delegate_within(ty).unwrap_or(ty));
        if let Some(signature) = delegate.and_then(|ty| model.invoke_signature(ty)) {
            self.declared = Some(signature.ty);
            self.ref_kind = signature.ref_kind;
        }
        let is_statement =
            matches!(check.body.shape(body), Bound::Block { .. } | Bound::Return { .. });
        if !is_statement && written.span() == check.body[body].span {
            self.dropped.push(body);
        }
    }

    /// What its `return` takes: `int` for an async `Task<int>`. It is `None` where that is unknown.
    pub fn result(&self, check: &BodyCheck<'_>) -> Option<Ty> {
        let declared = self.declared?;
        if self.is_async { check.names.cx.async_result(declared) } else { Some(declared) }
    }

    /// What a message calls it.
    pub fn name(&self, check: &BodyCheck<'_>) -> Name {
        match self.form {
            Form::Named(id) => Name::from(&check.model.member_name(id, crate::Qualify::Types)),
            _ => "the lambda".into(),
        }
    }

    /// Where the compiler reports what is wrong with it as a whole.
    pub fn location(&self, check: &BodyCheck<'_>) -> Span {
        match self.syntax.shape() {
            Shape::Accessor { keyword_at, .. } => Span::new(keyword_at, keyword_at + 3),
            Shape::Lambda { params, body, .. } => {
                let start = self.syntax.span().start;
                let after = params.and_then(|it| it.last()).map_or(start, |it| it.span().end);
                let between = |from: u32| &check.text[from as usize..body.span().start as usize];
                let arrow = between(after).find("=>").map(|at| after + at as u32);
                let keyword = between(start).find("delegate").map(|at| start + at as u32);
                let at = arrow.or(keyword).unwrap_or(start);
                Span::new(at, at + 2)
            }
            _ => Header::of(self.syntax).name_span,
        }
    }
}
