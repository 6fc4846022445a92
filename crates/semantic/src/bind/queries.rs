//! Query expressions, as the calls that they stand for (the standard's "Query expression
//! translation").

use std::rc::Rc;

use sharpsight_syntax::{Ident, Kind, List, Node, Shape, Span};

use super::calls::CallSite;
use super::lambdas::{Form, LambdaParameter};
use super::locals::{Declared, Variable};
use super::overloads::Argument;
use super::{Binder, Pending};
use crate::{BoundId, BoundKind, Cause, Name, Role, Symbol, Ty, TyKind, Usage, Use};

/// The range variables that one element carries.
#[derive(Clone)]
enum Range {
    Variable {
        name: Name,
        at: u32,
    },
    /// A transparent identifier.
    Pair(Rc<(Range, Range)>),
}

impl Range {
    fn of(ident: Ident<'_>) -> Range {
        Range::Variable { name: ident.name(), at: ident.span().start }
    }

    fn and(self, other: Range) -> Range {
        Range::Pair(Rc::new((self, other)))
    }

    /// The use that `expr` is, if it is just this variable.
    fn as_itself(&self, expr: Node<'_>) -> Option<Use> {
        match (self, expr.shape()) {
            (&Range::Variable { name, at }, Shape::Name { ident, type_args })
                if ident.name() == name && type_args.is_empty() =>
            {
                Some(Use::new(ident.span(), Role::Name, Usage::Read, Symbol::Local { name, at }))
            }
            _ => None,
        }
    }
}

pub(super) struct QueryLambda<'t> {
    ranges: Vec<Range>,
    value: Option<Node<'t>>,
    /// Whether the result is a pair: of both parameters, or of the parameter and `value`.
    pairs: bool,
    span: Span,
}

impl<'t> Binder<'_, 't> {
    pub(super) fn query(&mut self, node: Node<'t>, clauses: List<'t>) -> BoundId {
        let clauses: Vec<_> = clauses.iter().collect();
        let Some(Shape::FromClause { ty, name, source }) =
            clauses.first().map(|first| first.shape())
        else {
            return self.error(node.span(), Cause::SyntaxError, []);
        };
        let (mut source, mut range) = (self.query_source(ty, source), Range::of(name));
        let mut position = 1;
        while let Some(&clause) = clauses.get(position) {
            let is_first = position == 1 || clauses[position - 1].kind() == Kind::IntoClause;
            position += 1;
            // A `select` right after a second `from` or a `join` becomes that call's last argument.
            let merges = matches!(clause.kind(), Kind::FromClause | Kind::JoinClause);
            let selected = clauses
                .get(position)
                .filter(|next| merges && next.kind() == Kind::SelectClause)
                .and_then(|select| select.children().next());
            position += usize::from(selected.is_some());
            let span = Span::new(node.span().start, clauses[position - 1].span().end);
            (source, range) = self.query_clause(source, range, clause, selected, is_first, span);
        }
        self.plain(node, self.node(source).ty, [source])
    }

    fn query_source(&mut self, ty: Option<Node<'t>>, source: Node<'t>) -> BoundId {
        let source = self.expression(source);
        let source = self.settle(source);
        let Some(written) = ty else { return source };
        let (ty, mentions) = self.bind_type(written);
        let cast = self.call_named(
            source,
            "Cast",
            &[ty],
            Default::default(),
            CallSite::at(Role::Implicit, written.span(), self.span(source)),
        );
        self.noting(cast, mentions)
    }

    fn query_clause(
        &mut self,
        source: BoundId,
        range: Range,
        clause: Node<'t>,
        selected: Option<Node<'t>>,
        is_first: bool,
        span: Span,
    ) -> (BoundId, Range) {
        let over = |b: &mut Self, range: &Range, value: Node<'t>| {
            b.query_lambda(vec![range.clone()], Some(value), false, value, 1)
        };
        let combining = |b: &mut Self, other: &Range| {
            b.query_lambda(
                vec![range.clone(), other.clone()],
                selected,
                selected.is_none(),
                selected.unwrap_or(clause),
                2,
            )
        };
        let call = |b: &mut Self, source, name: &str, at: Node<'t>, values: Vec<BoundId>| {
            b.call_named(
                source,
                name,
                &[],
                values.into_iter().map(Argument::of).collect(),
                CallSite::at(Role::Query, at.span(), span),
            )
        };
        let mut mentions = Vec::new();
        let (name, values, next) = match clause.shape() {
            Shape::IntoClause { name } => return (source, Range::of(name)),
            Shape::WhereClause { condition } => {
                ("Where", vec![over(self, &range, condition)], range)
            }
            Shape::LetClause { name, value } => (
                "Select",
                vec![self.query_lambda(vec![range.clone()], Some(value), true, value, 1)],
                range.and(Range::of(name)),
            ),
            Shape::FromClause { name, .. } => {
                let collection =
                    self.query_lambda(vec![range.clone()], Some(clause), false, clause, 1);
                (
                    "SelectMany",
                    vec![collection, combining(self, &Range::of(name))],
                    range.and(Range::of(name)),
                )
            }
            Shape::JoinClause { ty, name, source: inner, left, right, into } => {
                let joined = Range::of(into.unwrap_or(name));
                let values = vec![
                    self.query_source(ty, inner),
                    over(self, &range, left),
                    over(self, &Range::of(name), right),
                    combining(self, &joined),
                ];
                (if into.is_some() { "GroupJoin" } else { "Join" }, values, range.and(joined))
            }
            Shape::OrderByClause { orderings } => {
                let mut ordered = source;
                for (position, ordering) in orderings.iter().enumerate() {
                    let Shape::Ordering { key, descending } = ordering.shape() else { continue };
                    let name = format!(
                        "{}{}",
                        if position == 0 { "OrderBy" } else { "ThenBy" },
                        if descending { "Descending" } else { "" }
                    );
                    let key = over(self, &range, key);
                    ordered = call(self, ordered, &name, ordering, vec![key]);
                }
                return (ordered, range);
            }
            Shape::SelectClause { expr } => match range.as_itself(expr).filter(|_| !is_first) {
                Some(itself) => {
                    let unchanged = self.add(
                        BoundKind::Syntax(Kind::SelectClause),
                        span,
                        self.node(source).ty,
                        [source],
                    );
                    return (self.noting(unchanged, vec![itself]), range);
                }
                None => ("Select", vec![over(self, &range, expr)], range),
            },
            Shape::GroupClause { element, key } => {
                mentions.extend(range.as_itself(element));
                let values = [
                    Some(over(self, &range, key)),
                    mentions.is_empty().then(|| over(self, &range, element)),
                ];
                ("GroupBy", values.into_iter().flatten().collect(), range)
            }
            _ => return (source, range),
        };
        let bound = call(self, source, name, clause, values);
        (self.noting(bound, mentions), next)
    }

    fn query_lambda(
        &mut self,
        ranges: Vec<Range>,
        value: Option<Node<'t>>,
        pairs: bool,
        at: Node<'t>,
        variant: u8,
    ) -> BoundId {
        let parameters = vec![LambdaParameter::default(); ranges.len()];
        let lambda = self.new_lambda(
            Form::Query(QueryLambda { ranges, value, pairs, span: at.span() }),
            Some(parameters),
            at,
            variant,
        );
        self.defer(Pending::Lambda(lambda), at.span(), None, [])
    }

    pub(super) fn query_lambda_body(&mut self, lambda: &QueryLambda<'t>, types: &[Ty]) -> BoundId {
        lambda.ranges.iter().zip(types).for_each(|(range, &ty)| self.declare_range(range, ty));
        let value = lambda.value.map(|value| match value.shape() {
            Shape::FromClause { ty, source, .. } => self.query_source(ty, source),
            _ => self.value(value),
        });
        if let Some(value) = value.filter(|_| !lambda.pairs) {
            return value;
        }
        let value = value.map(|value| self.settle(value));
        let parts = types.iter().copied().chain(value.map(|value| self.type_of(value)));
        let pair = self.m.intern(TyKind::Anonymous(
            ["<first>", "<second>"].into_iter().map(Name::from).zip(parts).collect(),
        ));
        self.add(BoundKind::Syntax(Kind::AnonymousObject), lambda.span, Some(pair), value)
    }

    fn declare_range(&mut self, range: &Range, ty: Ty) {
        match (range, self.m.kind(ty)) {
            (&Range::Variable { name, at }, _) => {
                let variable = Variable::new(Symbol::Local { name, at }, Some(ty));
                self.locals.declare(at, Declared::Variable(variable));
            }
            (Range::Pair(pair), kind) => {
                let part = |position: usize| {
                    if let TyKind::Anonymous(parts) = kind {
                        parts.get(position).map_or(ty, |part| part.1)
                    } else {
                        ty
                    }
                };
                self.declare_range(&pair.0, part(0));
                self.declare_range(&pair.1, part(1));
            }
        }
    }
}
