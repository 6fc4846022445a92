//! Operands of `nameof` that have no name (the standard's "The nameof operator").

use sharpsight_syntax::{Kind, Node, Shape};

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::syntax_spanning;
use crate::{Bound, BoundId, Cause, Premise};

pub(super) const RULES: &[Rule] = &[Rule::Body(operands)];

problems! {
    /// `nameof(1)` or `nameof(Run())`
    NoName {} => {
        code: Error(8081),
        premise: Premise::NoValue,
        message: "the operand of nameof has no name",
    }

    /// `nameof(Load().Total)`
    NamelessReceiver {} => {
        code: Error(8082),
        premise: Premise::NoValue,
        message: "in nameof, only names can stand before a dot",
    }

    /// `nameof(global::Cart)`
    QualifiedByAlias {} => {
        code: Error(8083),
        premise: Premise::NoValue,
        message: "the operand of nameof cannot end in `alias::name`",
    }

    /// `nameof(Create<int>)`
    MethodWithTypeArguments {} => {
        code: Error(8084),
        premise: Premise::NoValue,
        message: "in nameof, a method goes without its type arguments",
    }

    /// `nameof(items.First)`
    ExtensionMethod {} => {
        code: Error(8093),
        premise: Premise::NoValue,
        message: "in nameof, an extension method is named through its class",
    }
}

fn operands(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        if let Bound::NameOf { operand } = body.shape(id)
            && !body[id].broken
            && check.sees_all_values()
            && let Some(Shape::Invocation { args, .. }) =
                syntax_spanning(check, body[id].span).map(Node::shape)
            && let Some(written) = args.first().and_then(|argument| argument.children().last())
        {
            operand_of(check, operand, written);
        }
    }
}

fn operand_of(check: &mut BodyCheck<'_>, operand: BoundId, written: Node<'_>) {
    let (mut left, last) = match written.shape() {
        Shape::Name { .. } => (None, written),
        Shape::MemberAccess { target, name } => (Some(target), name),
        Shape::AliasQualified { .. } => return check.report(written.span(), QualifiedByAlias {}),
        _ => return check.report(written.span(), NoName {}),
    };
    while let Some(Shape::MemberAccess { target, .. }) = left.map(Node::shape) {
        left = Some(target);
    }
    let named = [Kind::Name, Kind::This, Kind::Base, Kind::Predefined, Kind::AliasQualified];
    if let Some(first) = left.filter(|first| !named.contains(&first.kind())) {
        return check.report(first.span(), NamelessReceiver {});
    }
    let Bound::MethodGroup { receiver } = check.body.shape(operand) else { return };
    let receiver_type = receiver.and_then(|receiver| check.body[receiver].ty);
    if matches!(last.shape(), Shape::Name { type_args, .. } if !type_args.is_empty()) {
        check.report(written.span(), MethodWithTypeArguments {});
    } else if check.body[operand].mentions.is_empty()
        && receiver_type.is_some_and(|ty| check.is_whole(ty))
        && check.names.cx.not_found() == Cause::NotFound
    {
        check.report(written.span(), ExtensionMethod {});
    }
}
