//! What `using` cannot dispose of, and `lock` cannot hold.

use sharpsight_syntax::Span;

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::starts_with_await;
use crate::{Bound, BoundId, Known, Premise, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(resources_and_monitors)];

problems! {
    /// `lock (count)`
    NoMonitor { ty: Ty } => {
        code: Error(185),
        premise: Premise::Types,
        message: "`lock` needs a reference, and {ty} is a value type",
    }

    /// `using var name = "a";`
    NotDisposable { ty: Ty } => {
        code: Error(1674),
        premise: Premise::Types,
        message: "{ty} is no IDisposable, so it cannot stand in `using`",
    }

    /// `await using var name = "a";`
    NotAsyncDisposable { ty: Ty } => {
        code: Error(8410),
        premise: Premise::Types,
        message: "{ty} has no DisposeAsync, so it cannot stand in `await using`",
    }

    /// `await using var reader = new StringReader("a");`
    OnlyDisposable { ty: Ty } => {
        code: Error(8417),
        premise: Premise::Types,
        message: "{ty} has no DisposeAsync; remove the `await` before `using`",
    }

    /// `using var all = items.GetAsyncEnumerator();`
    OnlyAsyncDisposable { ty: Ty } => {
        code: Error(8418),
        premise: Premise::Types,
        message: "{ty} is only an IAsyncDisposable; write `await using`",
    }
}

fn resources_and_monitors(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        match body.shape(id) {
            Bound::Using { resource, disposals: [], .. } => {
                undisposed(check, id, resource, body[resource].span)
            }
            Bound::UsingDeclaration { declaration, disposals: [] } => {
                undisposed(check, id, declaration, body[id].span)
            }
            Bound::Lock { monitor, .. } => {
                if let Some(ty) = body[monitor].ty.filter(|&ty| check.model.is_value_type(ty)) {
                    check.report(body[monitor].span, NoMonitor { ty });
                }
            }
            _ => {}
        }
    }
}

/// Reports a `using` for which the binder has found no method to call.
fn undisposed(check: &mut BodyCheck<'_>, statement: BoundId, resource: BoundId, span: Span) {
    let (model, body, cx) = (check.model, check.body, check.names.cx);
    let ty = body[resource].ty.or_else(|| body[body.children(resource).next()?].ty);
    let Some(ty) = ty.filter(|&ty| check.is_whole(ty) && !model.is_dynamic(ty)) else { return };
    let implements = |interface| {
        cx.def(interface).is_some() && cx.converts(model.strip_nullable(ty), cx.ty(interface))
    };
    let is_async = starts_with_await(check, statement);
    match (is_async, implements(Known::IDisposable), implements(Known::IAsyncDisposable)) {
        (false, false, false) => check.report(span, NotDisposable { ty }),
        (false, false, true) => check.report(span, OnlyAsyncDisposable { ty }),
        (true, false, false) => check.report(span, NotAsyncDisposable { ty }),
        (true, true, false) => check.report(span, OnlyDisposable { ty }),
        _ => {}
    }
}
