//! What a lambda, a query or a local function cannot capture, since it may outlive the stack.

use super::Rule;
use super::declared::{Variables, primary_owner};
use super::static_functions::is_static;
use super::writability::function_around;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::{BodyKind, Bound, BoundId, Name, Premise, RefKind, Symbol, TypeKind};

pub(super) const RULES: &[Rule] = &[Rule::Body(captures)];

problems! {
    /// `void Run(ref int count) => Defer(() => count++);`
    CapturedReferenceParameter { name: Name } => {
        code: Error(1628),
        premise: Premise::Types,
        message: "{name} is passed by reference, and cannot be captured; copy it to a local",
    }

    /// `Defer(() => X++);`, in a struct with the field `X`.
    CapturedStruct {} => {
        code: Error(1673),
        premise: Premise::Types,
        message: "the `this` of a struct cannot be captured; copy it to a local",
    }

    /// `Span<int> counts = []; Defer(() => counts.Clear());`
    CapturedStackLocal { name: Name } => {
        code: Error(8175),
        premise: Premise::Types,
        message: "{name} lives on the stack, and cannot be captured",
    }

    /// `void Run(Span<int> counts) => Defer(() => counts.Clear());`
    CapturedStackParameter { name: Name } => {
        code: Error(9108),
        premise: Premise::Types,
        message: "{name} is a ref struct, and cannot be captured",
    }

    /// `struct Size(int width) { void Run() => Defer(() => width); }`
    CapturedStructParameter { name: Name } => {
        code: Error(9111),
        premise: Premise::Types,
        message: "{name} is part of the struct, and cannot be captured; copy it to a local",
    }
}

fn captures(check: &mut BodyCheck<'_>) {
    let (model, body, variables) = (check.model, check.body, Variables::default());
    let is_in_struct =
        check.names.cx.within.is_some_and(|ty| model.type_def(ty).kind == TypeKind::Struct);
    // Nodes come parents first, so nothing before the first function lies in one.
    let is_function = |id| body.shape(id).is_function();
    let Some(first) = check.nodes.iter().position(|&id| is_function(id)) else { return };
    let says_ref = check.text[check.site.span.range()].contains("ref");
    for &id in &check.nodes[first..] {
        let (symbol, site) = match body.shape(id) {
            Bound::This if is_in_struct && is_captured_this(check, id) => {
                let user = check.ancestors(id).next().filter(|_| body[id].span.is_empty());
                check.report(body[user.unwrap_or(id)].span, CapturedStruct {});
                continue;
            }
            Bound::Variable { symbol, site } => (symbol, site),
            _ => continue,
        };
        let (Symbol::Local { name, .. }
        | Symbol::LambdaParameter { name, .. }
        | Symbol::Parameter { name, .. }) = symbol
        else {
            continue;
        };
        let is_local = matches!(symbol, Symbol::Local { .. });
        let is_reference =
            (says_ref || !is_local) && variables.get(check, symbol).ref_kind != RefKind::None;
        let is_on_stack = body[id].ty.is_some_and(|ty| model.is_ref_struct(ty));
        let is_field = matches!(check.site.kind, BodyKind::Code { .. })
            && primary_owner(check, symbol).is_some();
        let is_restricted = if is_field { is_in_struct } else { is_reference || is_on_stack };
        if !is_restricted || !is_captured(check, id, symbol) {
            continue;
        }
        if is_field {
            check.report(site, CapturedStructParameter { name });
        } else if is_local {
            check.report(site, CapturedStackLocal { name });
        } else if is_reference {
            check.report(site, CapturedReferenceParameter { name });
        } else {
            check.report(site, CapturedStackParameter { name });
        }
    }
}

/// A `static` function has no `this`, which is a problem of another family.
fn is_captured_this(check: &BodyCheck<'_>, id: BoundId) -> bool {
    function_around(check, id).is_some_and(|function| !is_static(check, function))
}

/// Whether the function around a use of a variable is not the one that declares it.
fn is_captured(check: &BodyCheck<'_>, id: BoundId, symbol: Symbol) -> bool {
    let Some(function) = function_around(check, id) else { return false };
    match (symbol, check.body.shape(function)) {
        (Symbol::Local { at, .. } | Symbol::LambdaParameter { at, .. }, _) => {
            !check.body[function].span.contains(at)
        }
        (Symbol::Parameter { owner, .. }, Bound::LocalFunction { function, .. }) => {
            owner != Some(function)
        }
        _ => true,
    }
}
