//! Locals and labels whose name is taken (the standard's "Declarations").

use rustc_hash::FxHashSet;
use sharpsight_syntax::{AccessorKind, Kind, LanguageVersion, Shape};

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::{scopes_of, syntax_covering};
use crate::{BodyKind, Bound, Local, LocalKind, Name, Premise, Symbol};

pub(super) const RULES: &[Rule] = &[Rule::Body(taken_names)];

problems! {
    /// `int total; int total;`
    DeclaredTwice { name: Name } => {
        code: Error(128),
        premise: Premise::Types,
        message: "{name} is already declared in this scope",
    }

    /// `int total; { int total; }`
    HidesOuterLocal { name: Name } => {
        code: Error(136),
        premise: Premise::Types,
        message: "{name} is already the name of a local or a parameter in a scope around this one",
    }

    /// `done: ; done: ;`
    LabelTwice { name: Name } => {
        code: Error(140),
        premise: Premise::Types,
        message: "the label {name} is already declared in this block",
    }

    /// `done: { done: ; }`
    HidesOuterLabel { name: Name } => {
        code: Error(158),
        premise: Premise::Types,
        message: "{name} is already the name of a label in a block around this one",
    }

    /// `void Run<T>() { int T; }`
    HidesTypeParameter { name: Name } => {
        code: Error(412),
        premise: Premise::Types,
        message: "{name} is already the name of a type parameter",
    }

    /// `from x in a from x in b select x`
    RangeVariableTwice { name: Name } => {
        code: Error(1930),
        premise: Premise::Types,
        message: "the range variable {name} is already declared",
    }

    /// `int x; var all = from x in a select x;`
    RangeVariableHidesLocal { name: Name } => {
        code: Error(1931),
        premise: Premise::Types,
        message: "the range variable {name} has the name of a local or a parameter",
    }

    /// `from T in a select T`, in `Run<T>`.
    RangeVariableHidesTypeParameter { name: Name } => {
        code: Error(1948),
        premise: Premise::Types,
        message: "the range variable {name} has the name of a type parameter",
    }
}

fn taken_names(check: &mut BodyCheck<'_>) {
    if check.code.is_none() && check.site.kind != BodyKind::TopLevel {
        return;
    }
    let own = names_of_member(check);
    if !may_repeat_a_name(check, &own) {
        return;
    }
    let scopes = scopes_of(check);
    // From C# 8 on, a lambda or a local function may reuse the names around it.
    let sees_outside = !check.names.cx.at_least(LanguageVersion::CSharp8);
    for shadowing in scopes.shadowings() {
        let inner = shadowing.inner;
        match shadowing.outer {
            Some(outer) if inner.kind == LocalKind::Label => {
                let (name, span) = (inner.name, inner.declared);
                if inner.has_scope_of(outer) {
                    check.report(span, LabelTwice { name });
                } else {
                    check.report(span, HidesOuterLabel { name });
                }
            }
            Some(outer)
                if outer.kind == LocalKind::RangeVariable && inner.has_function_of(outer) =>
            {
                hidden_range_variable(check, inner, outer);
            }
            Some(outer) if sees_outside || inner.has_function_of(outer) => {
                let is_same_scope = inner.has_scope_of(outer)
                    && is_iteration_variable(check, outer) == is_iteration_variable(check, inner);
                report(check, inner, outer.kind, is_same_scope);
            }
            None if sees_outside || inner.belongs_to(check.site.span) => {
                if let Some(&(_, kind)) = own.iter().find(|(name, _)| *name == inner.name) {
                    report(check, inner, kind, false);
                }
            }
            _ => {}
        }
    }
}

fn report(check: &mut BodyCheck<'_>, inner: &Local, outer: LocalKind, is_same_scope: bool) {
    use LocalKind::*;
    let (name, span) = (inner.name, inner.declared);
    match (inner.kind, outer) {
        (Label | TypeParameter, _) => {}
        // The rules of parameter lists report these.
        (Parameter | LambdaParameter, Parameter | LambdaParameter | TypeParameter)
            if is_same_scope => {}
        (RangeVariable | Variable, _) if is_in_clause(check, inner) => {}
        (RangeVariable, TypeParameter) => {
            check.report(span, RangeVariableHidesTypeParameter { name })
        }
        (RangeVariable, _) => check.report(span, RangeVariableHidesLocal { name }),
        (_, TypeParameter) => check.report(span, HidesTypeParameter { name }),
        (Variable | Function, Variable | Function) if is_same_scope => {
            check.report(span, DeclaredTwice { name });
        }
        _ => check.report(span, HidesOuterLocal { name }),
    }
}

fn hidden_range_variable(check: &mut BodyCheck<'_>, inner: &Local, outer: &Local) {
    let (name, span) = (inner.name, inner.declared);
    let (own, declaring) = (syntax_covering(check, span), syntax_covering(check, outer.declared));
    let mut around = std::iter::once(own).chain(own.ancestors());
    let Some(clause) = around.find(|it| it.parent() == declaring.parent()) else { return };
    // A range variable is not seen in its own clause, nor in the source of a `join`.
    if clause == declaring || (clause != own && clause.kind() == Kind::JoinClause) {
        return;
    }
    match inner.kind {
        LocalKind::RangeVariable if clause == own => {
            check.report(span, RangeVariableTwice { name })
        }
        LocalKind::RangeVariable => check.report(span, RangeVariableHidesLocal { name }),
        _ => check.report(span, HidesOuterLocal { name }),
    }
}

/// Whether it is declared in an expression of a query, which is a lambda of its own.
fn is_in_clause(check: &BodyCheck<'_>, local: &Local) -> bool {
    let queries =
        syntax_covering(check, local.declared).ancestors().filter(|it| it.kind() == Kind::Query);
    queries.count() > usize::from(local.kind == LocalKind::RangeVariable)
}

/// Such a variable has the span of its loop's body for a scope, but stands outside that block.
fn is_iteration_variable(check: &BodyCheck<'_>, local: &Local) -> bool {
    syntax_covering(check, local.declared).ancestors().any(|outer| {
        matches!(outer.shape(), Shape::ForEach { variable, .. } if variable.span().covers(local.declared))
    })
}

/// The parameters and type parameters that the member brings into its body.
fn names_of_member(check: &BodyCheck<'_>) -> Vec<(Name, LocalKind)> {
    let model = check.model;
    let mut names = Vec::new();
    match (check.site.kind, check.site.owner) {
        (BodyKind::TopLevel, _) => names.push(("args".into(), LocalKind::Parameter)),
        (BodyKind::Code { accessor }, Some(Symbol::Member(id))) => {
            let parameters = model.signature(id).parameters.iter();
            names.extend(parameters.map(|it| (it.name, LocalKind::Parameter)));
            if model.is_in_extension_block(id) {
                names.push((model.receiver(model.member(id).owner).name, LocalKind::Parameter));
            }
            let type_params = model.member(id).type_params.iter();
            names.extend(
                type_params.map(|&it| (model.type_param(it).name, LocalKind::TypeParameter)),
            );
            if let Some(Shape::Accessor { kind, .. }) =
                accessor.map(|it| check.tree.node(it).shape())
                && kind != AccessorKind::Get
            {
                names.push(("value".into(), LocalKind::Parameter));
            }
        }
        _ => {}
    }
    names
}

/// Most bodies declare each name once, and need no closer look.
fn may_repeat_a_name(check: &BodyCheck<'_>, own: &[(Name, LocalKind)]) -> bool {
    let sees_outside = !check.names.cx.at_least(LanguageVersion::CSharp8);
    let mut seen = FxHashSet::default();
    let mut lambda_parameters = FxHashSet::default();
    check.nodes.iter().any(|&id| match check.body.shape(id) {
        Bound::Declare { symbol: Symbol::Local { name, .. }, .. } => {
            !seen.insert(name)
                || lambda_parameters.contains(&name)
                || own.iter().any(|it| it.0 == name)
        }
        Bound::Declare { symbol: Symbol::LambdaParameter { name, .. }, .. } => {
            lambda_parameters.insert(name);
            sees_outside
        }
        Bound::LocalFunction { .. } | Bound::Labeled { .. } | Bound::Query { .. } => true,
        _ => false,
    })
}
