//! Clauses of a query for which no method is found (the standard's "Query expressions").

use sharpsight_syntax::{Kind, Node, Shape, Span};

use super::Rule;
use super::calls::Callee;
use super::names::NoSuchName;
use crate::bind::{Flaw, Reason};
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::check::rules::syntax::syntax_at;
use crate::{Bound, BoundId, Known, Name, Premise, Remedy, Role, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(dynamic_sources)];

problems! {
    /// `from item in items let nothing = null select item`
    UntypedRangeVariable { name: Name } => {
        code: Error(1932),
        premise: Premise::Types,
        message: "the value of {name} has no type",
    }

    /// `from item in new ArrayList() select item`
    UntypedSource { name: Name, receiver: Ty, lookup: Premise } => {
        code: Error(1934),
        premise: *lookup,
        message: "{receiver} has no query method {name}; write the type of the range variable",
    }

    /// `from item in items select item`, without `using System.Linq;`.
    LinqNotImported { name: Name, receiver: Ty, lookup: Premise } => {
        code: Error(1935),
        premise: *lookup,
        message: "{receiver} has no query method {name}",
        remedy: Remedy::UsingOrSpelling,
    }

    /// `from item in 5 select item`
    NoQueryMethod { name: Name, receiver: Ty, lookup: Premise } => {
        code: Error(1936),
        premise: *lookup,
        message: "{receiver} has no query method {name}",
        remedy: Remedy::UsingOrSpelling,
    }

    /// `join b in others on b.Id equals a.Id`
    InnerKeyOnTheLeft { name: Name } => {
        code: Error(1937),
        premise: Premise::NoValue,
        message: "{name} is only in scope right of `equals`; swap the two keys",
    }

    /// `join b in others on b.Id equals a.Id`
    OuterKeyOnTheRight { name: Name } => {
        code: Error(1938),
        premise: Premise::NoValue,
        message: "{name} is only in scope left of `equals`; swap the two keys",
    }

    /// `join b in others on a.Id equals b.Name`
    KeysNotInferred { callee: Callee } => {
        code: Error(1941),
        premise: callee.lookup,
        message: "the type of the keys cannot be inferred for {callee}",
    }

    /// `select null`
    ClauseNotInferred { callee: Callee } => {
        code: Error(1942),
        premise: callee.lookup,
        message: "the type of the clause cannot be inferred for {callee}",
    }

    /// `from count in counts from part in count`
    NoSecondSource { callee: Callee } => {
        code: Error(1943),
        premise: callee.lookup,
        message: "the source of this `from` is no collection that {callee} takes",
    }

    /// `from item in anything select item`, where `anything` is `dynamic`.
    DynamicSource {} => {
        code: Error(1979),
        premise: Premise::Types,
        message: "a dynamic value cannot be queried; cast it to a collection",
    }
}

/// Reports a reason for which a query has its own words. It returns whether this is one.
pub(super) fn inapplicable_clause(
    check: &mut BodyCheck<'_>,
    failure: &Failure<'_>,
    callee: &Callee,
    reason: &Reason,
) -> bool {
    let site = failure.unresolved.site;
    let callee = callee.clone();
    match (reason, clause_at(check, site).map(Node::shape)) {
        (Reason::NotInferred { .. }, Some(Shape::FromClause { source, .. })) => {
            check.report(source.span(), NoSecondSource { callee });
        }
        (Reason::NotInferred { .. }, Some(Shape::JoinClause { .. } | Shape::Ordering { .. })) => {
            check.report(site, KeysNotInferred { callee });
        }
        (Reason::NotInferred { .. }, _) => check.report(site, ClauseNotInferred { callee }),
        (Reason::BadArguments(arguments), _) => {
            return !arguments.iter().any(|argument| argument.flaw == Flaw::Receiver);
        }
        _ => return false,
    }
    true
}

/// Reports the `let` whose value this is.
pub(super) fn untyped_let(check: &mut BodyCheck<'_>, value: BoundId) {
    let mut around = syntax_at(check, check.body[value].span.start).ancestors().map(Node::shape);
    if let Some(Shape::LetClause { name, .. }) =
        around.find(|it| matches!(it, Shape::LetClause { .. }))
    {
        check.report(name.span(), UntypedRangeVariable { name: name.name() });
    }
}

/// The syntax of the clause, or of the key of an `orderby`, that has this span.
fn clause_at<'a>(check: &BodyCheck<'a>, span: Span) -> Option<Node<'a>> {
    let innermost = syntax_at(check, span.start);
    std::iter::once(innermost).chain(innermost.ancestors()).filter(|it| it.span() == span).last()
}

/// Reports that the source of a clause has no method for it.
pub(super) fn missing_method(
    check: &mut BodyCheck<'_>,
    failure: &Failure<'_>,
    receiver: Ty,
    lookup: Premise,
) {
    let (model, name) = (check.model, failure.unresolved.name);
    let Some(source) = check.body.children(failure.node).next() else { return };
    let span = check.body[source].span;
    let is = |known| model.self_and_supertypes(receiver).any(|ty| model.is(ty, known));
    if is(Known::IEnumerableOf) || model.vector_element(receiver).is_some() {
        check.report(span, LinqNotImported { name, receiver, lookup });
    } else if is(Known::IEnumerable) && failure.unresolved.candidates.len() > 1 {
        check.report(span, UntypedSource { name, receiver, lookup });
    } else {
        check.report(span, NoQueryMethod { name, receiver, lookup });
    }
}

/// Reports a name that means nothing. In a key of a `join`, it may be the range variable of the
/// other side.
pub(super) fn missing_name(check: &mut BodyCheck<'_>, site: Span, name: Name, lookup: Premise) {
    let join = syntax_at(check, site.start).ancestors().find(|it| it.kind() == Kind::JoinClause);
    if let Some(join) = join
        && let Shape::JoinClause { name: inner, left, right, .. } = join.shape()
    {
        if left.span().covers(site) && inner.name() == name {
            return check.report(site, InnerKeyOnTheLeft { name });
        }
        let mut clauses = join.parent().into_iter().flat_map(Node::children);
        let is_outer = |clause: Node<'_>| match clause.shape() {
            Shape::FromClause { name: declared, .. }
            | Shape::LetClause { name: declared, .. }
            | Shape::JoinClause { name: declared, .. } => {
                declared.name() == name && clause.span().end <= join.span().start
            }
            _ => false,
        };
        if right.span().covers(site) && clauses.any(is_outer) {
            return check.report(site, OuterKeyOnTheRight { name });
        }
    }
    check.report(site, NoSuchName { name, lookup });
}

fn dynamic_sources(check: &mut BodyCheck<'_>) {
    let body = check.body;
    let source_of_failed_clause = |id| match body.shape(id) {
        Bound::Unresolved { failure, operands } if failure.role == Role::Query => {
            operands.first().copied()
        }
        _ => None,
    };
    for &id in check.nodes {
        if let Some(source) = source_of_failed_clause(id)
            && source_of_failed_clause(source).is_none()
            && body[source].ty.is_some_and(|ty| check.model.is_dynamic(ty))
        {
            check.report(body[source].span, DynamicSource {});
        }
    }
}
