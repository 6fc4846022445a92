//! What a call that is bound at run time cannot pass (the standard's "Dynamic binding").

use sharpsight_syntax::Kind;

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::syntax_spanning;
use crate::{Bound, BoundId, Cause, Known, MemberId, Premise, Role, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(late_calls)];

problems! {
    /// `base.Add(anything)`, where `anything` is `dynamic`.
    LateCallOfBase { method: MemberId } => {
        code: Error(1971),
        premise: Premise::Types,
        message: "{method} cannot be called on `base` with a dynamic argument; cast the argument",
    }

    /// `items.Append(anything)`
    LateCallOfExtension { method: MemberId, receiver: Option<Ty> } => {
        code: Error(1973),
        premise: Premise::Types,
        message: "the extension {method} cannot take a dynamic argument; cast the argument",
    }

    /// `anything.Run(Save)`
    MethodForLateCall {} => {
        code: Error(1976),
        premise: Premise::Types,
        message: "a dynamic call cannot take a method; cast it to a delegate",
    }

    /// `anything.Run(() => 1)`
    LambdaForLateCall {} => {
        code: Error(1977),
        premise: Premise::Types,
        message: "a dynamic call cannot take a lambda; cast it to a delegate",
    }

    /// `anything.Run(span)`
    UnboxableArgument { ty: Ty } => {
        code: Error(1978),
        premise: Premise::Types,
        message: "a dynamic call cannot take a {ty}",
    }
}

fn late_calls(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    // An argument has been converted to its parameter, unless that is `dynamic` or `object` too.
    let is_dynamic = |&argument: &BoundId| {
        let written = match body.shape(argument) {
            Bound::Convert { is_cast: false, operand, .. } => operand,
            _ => argument,
        };
        let is_typed = matches!(
            body.shape(written),
            Bound::Variable { .. } | Bound::Member { .. } | Bound::Convert { is_cast: true, .. }
        );
        is_typed && body[written].ty.is_some_and(|ty| model.is_dynamic(ty))
    };
    for &id in check.nodes {
        match body.shape(id) {
            Bound::Unresolved { failure, operands } if failure.cause == Cause::Dynamic => {
                let syntax = syntax_spanning(check, body[id].span);
                if syntax.is_some_and(|it| it.kind() == Kind::Invocation) {
                    for &operand in operands {
                        late_argument(check, operand);
                    }
                }
            }
            Bound::Call { call, receiver, arguments, .. } if call.role == Role::Name => {
                let (span, method) = (body[id].span, call.target.id);
                if call.is_extension && arguments.iter().skip(1).any(is_dynamic) {
                    let receiver = body[arguments[0]].ty;
                    check.report(span, LateCallOfExtension { method, receiver });
                } else if receiver.is_some_and(|it| matches!(body.shape(it), Bound::Base))
                    && arguments.iter().any(is_dynamic)
                {
                    check.report(span, LateCallOfBase { method });
                }
            }
            _ => {}
        }
    }
}

fn late_argument(check: &mut BodyCheck<'_>, id: BoundId) {
    let (model, node) = (check.model, &check.body[id]);
    let has_no_target = node.ty.and_then(|ty| model.unknown_cause(ty)) == Some(Cause::Dynamic);
    match (check.body.shape(id), node.ty) {
        (Bound::Lambda { .. }, _) if has_no_target => check.report(node.span, LambdaForLateCall {}),
        (Bound::Unresolved { failure, .. }, _) => {
            let is_called = failure.site.end < node.span.end;
            if failure.role == Role::Name && !failure.candidates.is_empty() && !is_called {
                check.report(node.span, MethodForLateCall {});
            }
        }
        (Bound::Type, _) => {}
        (_, Some(ty)) if model.is(ty, Known::Void) || model.is_pointer(ty) => {
            check.report(node.span, UnboxableArgument { ty });
        }
        _ => {}
    }
}
