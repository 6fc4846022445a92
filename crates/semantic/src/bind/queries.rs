//! Query expressions, as the calls that they stand for (the standard's "Query expression
//! translation").
//!
//! ```csharp
//! from order in orders let total = order.Sum() where total > 9 select order.Id
//! ```
//!
//! is bound as
//!
//! ```csharp
//! orders.Select(order => new { order, total = order.Sum() })
//!     .Where(pair => pair.total > 9)
//!     .Select(pair => pair.order.Id)
//! ```
//!
//! No syntax is rewritten. Each expression of a clause becomes a pending lambda, whose trial
//! declares the range variables that its parameter carries.

use std::rc::Rc;

use sharpsight_syntax::{Ident, Kind, List, Node, Shape, Span};

use super::calls::CallSite;
use super::lambdas::{Form, LambdaParameter};
use super::locals::{Declared, Variable};
use super::overloads::{Argument, Arguments};
use super::{Binder, Pending};
use crate::{BoundId, BoundKind, Cause, Name, Role, Symbol, Ty, TyKind, Usage, Use};

/// The range variables that one element of a sequence carries.
#[derive(Clone)]
enum Range {
    Variable {
        name: Name,
        at: u32,
    },
    /// An anonymous object of two, which the standard calls a transparent identifier.
    Pair(Rc<[Range; 2]>),
}

impl Range {
    fn of(name: Ident<'_>) -> Range {
        Range::Variable { name: name.name(), at: name.span().start }
    }

    fn and(self, other: Range) -> Range {
        Range::Pair(Rc::new([self, other]))
    }

    /// The use that an expression is, if it is just this variable.
    fn as_itself(&self, expression: Node<'_>) -> Option<Use> {
        let &Range::Variable { name, at } = self else { return None };
        let Shape::Name { ident, type_args } = expression.shape() else { return None };
        let is_itself = ident.name() == name && type_args.is_empty();
        is_itself
            .then(|| Use::new(ident.span(), Role::Name, Usage::Read, Symbol::Local { name, at }))
    }
}

/// The part of a query that has been translated so far.
struct Sequence {
    /// The source, or the last call on it.
    bound: BoundId,
    range: Range,
}

/// A clause, with what its translation needs to know of its neighbours.
#[derive(Clone, Copy)]
struct Clause<'t> {
    node: Node<'t>,
    /// The expression of a `select` right after a second `from` or a `join`. It becomes the last
    /// argument of their call.
    selected: Option<Node<'t>>,
    /// Whether only the first `from`, or an `into`, comes before it.
    is_first: bool,
    /// From the start of the query to the end of the clause.
    span: Span,
}

pub(super) struct QueryLambda<'t> {
    /// What each of its parameters carries.
    ranges: Vec<Range>,
    result: QueryResult<'t>,
    span: Span,
}

/// What the lambda of a clause returns.
#[derive(Clone, Copy)]
enum QueryResult<'t> {
    /// An expression, or the source of a second `from` clause.
    Value(Node<'t>),
    /// The pair of its parameter and the value of a `let`.
    PairWith(Node<'t>),
    /// The pair of its two parameters.
    Pair,
}

impl QueryLambda<'_> {
    pub fn range_count(&self) -> usize {
        self.ranges.len()
    }
}

impl<'t> Binder<'_, 't> {
    pub(super) fn query(&mut self, node: Node<'t>, clauses: List<'t>) -> BoundId {
        let mut clauses = clauses.iter().peekable();
        let Some(Shape::FromClause { ty, name, source }) = clauses.next().map(Node::shape) else {
            return self.error(node.span(), Cause::SyntaxError, []);
        };
        let mut sequence =
            Sequence { bound: self.query_source(ty, source), range: Range::of(name) };
        let mut is_first = true;
        while let Some(clause) = clauses.next() {
            let takes_select = matches!(clause.kind(), Kind::FromClause | Kind::JoinClause);
            let select = clauses.next_if(|next| takes_select && next.kind() == Kind::SelectClause);
            let selected = select.and_then(|select| select.children().next());
            let span = Span::new(node.span().start, select.unwrap_or(clause).span().end);
            sequence =
                self.query_clause(sequence, Clause { node: clause, selected, is_first, span });
            is_first = clause.kind() == Kind::IntoClause;
        }
        self.add(BoundKind::Query, node.span(), self.node(sequence.bound).ty, [sequence.bound])
    }

    /// Binds what follows `in`. With a type, as in `from Order order in list`, it is
    /// `list.Cast<Order>()`.
    fn query_source(&mut self, ty: Option<Node<'t>>, source: Node<'t>) -> BoundId {
        let source = self.expression(source);
        let source = self.settle(source);
        let Some(written) = ty else { return source };
        let (ty, mentions) = self.bind_type(written);
        let site = CallSite::at(Role::Implicit, written.span(), self.span(source));
        let cast = self.call_named(source, "Cast", &[ty], Arguments::new(), site);
        self.with_mentions(cast, mentions)
    }

    /// Adds the call that a clause stands for.
    fn query_clause(&mut self, sequence: Sequence, clause: Clause<'t>) -> Sequence {
        let Sequence { bound: source, range } = sequence;
        let site = CallSite::at(Role::Query, clause.node.span(), clause.span);
        match clause.node.shape() {
            Shape::IntoClause { name } => Sequence { bound: source, range: Range::of(name) },
            Shape::WhereClause { condition } => {
                let predicate = self.selector(&range, condition);
                Sequence { bound: self.query_call(source, "Where", &[predicate], site), range }
            }
            Shape::LetClause { name, value } => {
                let pair =
                    self.query_lambda(vec![range.clone()], QueryResult::PairWith(value), value);
                let bound = self.query_call(source, "Select", &[pair], site);
                Sequence { bound, range: range.and(Range::of(name)) }
            }
            Shape::FromClause { name, .. } => {
                let collection = self.selector(&range, clause.node);
                let result = self.result_selector(&range, Range::of(name), clause);
                let bound = self.query_call(source, "SelectMany", &[collection, result], site);
                Sequence { bound, range: range.and(Range::of(name)) }
            }
            Shape::JoinClause { ty, name, source: inner, left, right, into } => {
                let joined = Range::of(into.unwrap_or(name));
                let arguments = [
                    self.query_source(ty, inner),
                    self.selector(&range, left),
                    self.selector(&Range::of(name), right),
                    self.result_selector(&range, joined.clone(), clause),
                ];
                let method = if into.is_some() { "GroupJoin" } else { "Join" };
                let bound = self.query_call(source, method, &arguments, site);
                Sequence { bound, range: range.and(joined) }
            }
            Shape::OrderByClause { orderings } => {
                Sequence { bound: self.order_by(source, &range, orderings, clause.span), range }
            }
            Shape::SelectClause { expr } => {
                // `select x` makes no call, unless the query would otherwise be its bare source.
                if !clause.is_first
                    && let Some(itself) = range.as_itself(expr)
                {
                    let ty = self.node(source).ty;
                    let unchanged = self.add(BoundKind::IdentitySelect, clause.span, ty, [source]);
                    return Sequence { bound: self.with_mentions(unchanged, vec![itself]), range };
                }
                let selector = self.selector(&range, expr);
                Sequence { bound: self.query_call(source, "Select", &[selector], site), range }
            }
            Shape::GroupClause { element, key } => {
                let mut arguments = vec![self.selector(&range, key)];
                let itself = range.as_itself(element);
                if itself.is_none() {
                    arguments.push(self.selector(&range, element));
                }
                let bound = self.query_call(source, "GroupBy", &arguments, site);
                Sequence { bound: self.with_mentions(bound, Vec::from_iter(itself)), range }
            }
            _ => Sequence { bound: source, range },
        }
    }

    fn order_by(
        &mut self,
        source: BoundId,
        range: &Range,
        orderings: List<'t>,
        span: Span,
    ) -> BoundId {
        let mut ordered = source;
        for (position, ordering) in orderings.iter().enumerate() {
            let Shape::Ordering { key, descending } = ordering.shape() else { continue };
            let method = match (position, descending) {
                (0, false) => "OrderBy",
                (0, true) => "OrderByDescending",
                (_, false) => "ThenBy",
                (_, true) => "ThenByDescending",
            };
            let key = self.selector(range, key);
            let site = CallSite::at(Role::Query, ordering.span(), span);
            ordered = self.query_call(ordered, method, &[key], site);
        }
        ordered
    }

    fn query_call(
        &mut self,
        source: BoundId,
        method: &str,
        arguments: &[BoundId],
        site: CallSite,
    ) -> BoundId {
        let arguments = arguments.iter().copied().map(Argument::of).collect();
        self.call_named(source, method, &[], arguments, site)
    }

    /// The lambda `range => value`.
    fn selector(&mut self, range: &Range, value: Node<'t>) -> BoundId {
        self.query_lambda(vec![range.clone()], QueryResult::Value(value), value)
    }

    /// The last argument of `SelectMany` or `Join`, which takes an element of each sequence.
    fn result_selector(&mut self, outer: &Range, inner: Range, clause: Clause<'t>) -> BoundId {
        let ranges = vec![outer.clone(), inner];
        match clause.selected {
            Some(value) => self.query_lambda(ranges, QueryResult::Value(value), value),
            None => self.query_lambda(ranges, QueryResult::Pair, clause.node),
        }
    }

    /// Makes a pending lambda, which has the span of `at`.
    fn query_lambda(
        &mut self,
        ranges: Vec<Range>,
        result: QueryResult<'t>,
        at: Node<'t>,
    ) -> BoundId {
        let parameters = vec![LambdaParameter::default(); ranges.len()];
        let form = Form::Query(QueryLambda { ranges, result, span: at.span() });
        let lambda = self.new_lambda(form, Some(parameters), at);
        self.defer(Pending::Lambda(lambda), at.span(), None, [])
    }

    /// Binds the body of a clause's lambda, for these types of its parameters.
    pub(super) fn query_lambda_body(&mut self, lambda: &QueryLambda<'t>, types: &[Ty]) -> BoundId {
        for (range, &ty) in lambda.ranges.iter().zip(types) {
            self.declare_range(range, ty);
        }
        let added = match lambda.result {
            QueryResult::Value(value) => {
                return match value.shape() {
                    Shape::FromClause { ty, source, .. } => self.query_source(ty, source),
                    _ => self.value(value),
                };
            }
            QueryResult::PairWith(value) => Some(self.settled(value)),
            QueryResult::Pair => None,
        };
        // No code can spell these names, as none can spell those that the compiler makes up.
        let names = ["<first>", "<second>"].map(Name::from);
        let types = types.iter().copied().chain(added.map(|value| self.type_of(value)));
        let pair = self.m.intern(TyKind::Anonymous(names.into_iter().zip(types).collect()));
        self.add(BoundKind::AnonymousObject, lambda.span, Some(pair), added)
    }

    /// Declares the range variables that an element of type `ty` carries.
    fn declare_range(&mut self, range: &Range, ty: Ty) {
        match range {
            &Range::Variable { name, at } => {
                let variable = Variable::new(Symbol::Local { name, at }, Some(ty));
                self.locals.declare(at, Declared::Variable(variable));
            }
            Range::Pair(halves) => {
                let members = match self.m.kind(ty) {
                    TyKind::Anonymous(members) => &members[..],
                    // An earlier call has failed, so the type is unknown, and so are both halves.
                    _ => &[],
                };
                for (position, half) in halves.iter().enumerate() {
                    let half_type = members.get(position).map_or(ty, |&(_, member)| member);
                    self.declare_range(half, half_type);
                }
            }
        }
    }
}
