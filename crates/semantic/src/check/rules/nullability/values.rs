//! Values that may be null where they must not be. Flow analysis finds them, as hazards.

use rustc_hash::FxHashSet;
use sharpsight_syntax::{Kind, Node, Shape, Span};

use super::{constraints, constructors, has_warnings, may_warn, promises};
use crate::check::Premise;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::Rule;
use crate::flow::nullable::{Destination, Hazard};
use crate::{BodyKind, Bound, Name, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(hazards)];

/// A message quotes an expression up to this length.
const MOST_QUOTED: usize = 48;

problems! {
    /// `string name = Find();`, or `(string)Find()`, where `Find` returns a `string?`.
    NullIntoLocal { value: String, to: Ty } => {
        code: Warning(8600),
        premise: Premise::Types,
        message: "{value} may be null, which {to} does not allow",
    }

    /// `order.Name = Find();`
    NullAssigned { value: String, to: Ty } => {
        code: Warning(8601),
        premise: Premise::Types,
        message: "{value} may be null, and is assigned to a {to} that may not",
    }

    /// `Find().Length`
    NullDereferenced { value: String } => {
        code: Warning(8602),
        premise: Premise::Types,
        message: "{value} may be null here; test it first, or use `?.`",
    }

    /// `string Name() => Find();`
    NullReturned { value: String, to: Ty } => {
        code: Warning(8603),
        premise: Premise::Types,
        message: "{value} may be null, and the return type {to} does not allow that",
    }

    /// `Print(Find())`
    NullPassed { value: String, parameter: Name } => {
        code: Warning(8604),
        premise: Premise::Types,
        message: "{value} may be null, which the parameter {parameter} does not allow",
    }

    /// `(int)boxed`, for an `object?`.
    NullUnboxed {} => {
        code: Warning(8605),
        premise: Premise::Types,
        message: "the value that is unboxed may be null",
    }

    /// `[return: NotNull] T Same<T>(T item) => item;`
    NullDisallowed { value: String } => {
        code: Warning(8607),
        premise: Premise::Types,
        message: "{value} may be null, which [DisallowNull] or [NotNull] forbids here",
    }

    /// `Print(null)`
    NullLiteral { to: Ty } => {
        code: Warning(8625),
        premise: Premise::Types,
        message: "{to} does not allow null here",
    }

    /// `count.Value`, for an `int?`.
    NullUnwrapped {} => {
        code: Warning(8629),
        premise: Premise::Types,
        message: "the nullable value may have no value here; test it first",
    }

    /// `throw error.InnerException;`
    NullThrown { value: String } => {
        code: Warning(8597),
        premise: Premise::Types,
        message: "{value} may be null, and is thrown",
    }

    /// `new Order { Lines = { line } }`, where `Lines` may be null.
    NullFilled {} => {
        code: Warning(8670),
        premise: Premise::Types,
        message: "the member that this initializer fills may be null; assign it a new object",
    }

    /// `List<string> names = new List<string?>();`
    InnerMismatch { from: Ty, to: Ty } => {
        code: Warning(8619),
        premise: Premise::Types,
        message: "{from} and {to} differ in what may be null",
    }

    /// The same, for an argument.
    InnerArgumentMismatch { from: Ty, to: Ty, parameter: Name } => {
        code: Warning(8620),
        premise: Premise::Types,
        message: "{from} and the {to} of the parameter {parameter} differ in what may be null",
    }

    /// The same, for an `out` argument.
    InnerOutputMismatch { from: Ty, to: Ty } => {
        code: Warning(8624),
        premise: Premise::Types,
        message: "the {from} that comes out and the variable's {to} differ in what may be null",
    }

    /// `Func<string> name = Find;`
    DelegateResultMismatch { delegate: Ty } => {
        code: Warning(8621),
        premise: Premise::Types,
        message: "the function may return a null that {delegate} does not allow",
    }

    /// `Action<string?> print = Print;`
    DelegateParameterMismatch { parameter: Name, delegate: Ty } => {
        code: Warning(8622),
        premise: Premise::Types,
        message: "the parameter {parameter} and that of {delegate} differ in what may be null",
    }
}

fn hazards(check: &mut BodyCheck<'_>) {
    if !may_warn(check) || !has_values(check) || is_constant_field(check) {
        return;
    }
    let mut seen = FxHashSet::default();
    for (span, hazard) in check.model.null_flow(check.tree, check.site, check.body).hazards {
        if has_warnings(check.model, check.tree, check.site.place, span)
            && seen.insert((span, hazard))
            && !is_in_ignored_attribute(check, span)
        {
            report(check, without_parentheses(check, span), hazard);
        }
    }
}

/// The compiler does not analyse the value of a constant field, so `const string None = null;` passes.
fn is_constant_field(check: &BodyCheck<'_>) -> bool {
    let is_constant = |id| check.model.member(id).flags.contains(crate::MemberFlags::CONST);
    check.site.kind == BodyKind::Initializer
        && matches!(check.site.owner, Some(crate::Symbol::Member(id)) if is_constant(id))
}

/// Most headers have only types, and attributes without arguments.
fn has_values(check: &BodyCheck<'_>) -> bool {
    let is_value = |shape| {
        matches!(
            shape,
            Bound::Call { arguments: [_, ..], .. }
                | Bound::Parameter { default: Some(_), .. }
                | Bound::Assign { .. }
        )
    };
    !matches!(check.site.kind, BodyKind::Header | BodyKind::Directives)
        || check.nodes.iter().any(|&id| is_value(check.body.shape(id)))
}

/// The compiler ignores a `[property: ...]` on a field or a method, which a generator then copies.
fn is_in_ignored_attribute(check: &BodyCheck<'_>, span: Span) -> bool {
    let kind = check.tree.node(check.site.place.node).kind();
    let is_ignored = |node: Node<'_>| match (node.shape(), kind) {
        (Shape::Attribute { target: Some(target), .. }, Kind::Field) => !target.is("field"),
        (Shape::Attribute { target: Some(target), .. }, Kind::Method) => {
            target.is("property") || target.is("field")
        }
        _ => false,
    };
    check.site.kind == BodyKind::Header
        && check.tree.node_at(span.start).ancestors().any(is_ignored)
}

fn without_parentheses(check: &BodyCheck<'_>, span: Span) -> Span {
    let tree = check.code.map_or(check.tree, |code| code.tree());
    let mut node = tree.node_at(span.start);
    if node.span() != span {
        return span;
    }
    while let Shape::Parenthesized { expr } = node.shape() {
        node = expr;
    }
    node.span()
}

fn quoted(check: &BodyCheck<'_>, span: Span) -> String {
    match check.text.get(span.range()) {
        Some("null" | "default") | None => "the value".to_owned(),
        Some(text) if text.len() > MOST_QUOTED || text.contains('\n') => "the value".to_owned(),
        Some(text) => format!("`{text}`"),
    }
}

fn report(check: &mut BodyCheck<'_>, span: Span, hazard: Hazard) {
    let value = quoted(check, span);
    match hazard {
        Hazard::Dereferenced => check.report(span, NullDereferenced { value }),
        Hazard::Unwrapped => check.report(span, NullUnwrapped {}),
        Hazard::Unboxed => check.report(span, NullUnboxed {}),
        Hazard::Thrown => check.report(span, NullThrown { value }),
        Hazard::Filled => check.report(span, NullFilled {}),
        Hazard::Disallowed => check.report(span, NullDisallowed { value }),
        Hazard::Null { to, is_literal, destination } => match destination {
            Destination::Local => check.report(span, NullIntoLocal { value, to }),
            Destination::Result => check.report(span, NullReturned { value, to }),
            _ if is_literal => check.report(span, NullLiteral { to }),
            Destination::Storage => check.report(span, NullAssigned { value, to }),
            Destination::Parameter(parameter) => {
                check.report(span, NullPassed { value, parameter })
            }
        },
        Hazard::Mismatch { from, to, destination: Destination::Parameter(parameter) } => {
            check.report(span, InnerArgumentMismatch { from, to, parameter });
        }
        Hazard::Mismatch { from, to, .. } => check.report(span, InnerMismatch { from, to }),
        Hazard::OutputMismatch { from, to } => check.report(span, InnerOutputMismatch { from, to }),
        Hazard::DelegateResult { delegate } => {
            check.report(span, DelegateResultMismatch { delegate })
        }
        Hazard::DelegateParameter { parameter, delegate } => {
            check.report(span, DelegateParameterMismatch { parameter, delegate });
        }
        Hazard::Constraint(unmet) => constraints::report(check, span, unmet),
        Hazard::Unset { member, has_field_keyword } => {
            constructors::report(check, span, member, has_field_keyword);
        }
        Hazard::NullParameter { .. }
        | Hazard::NullMember { .. }
        | Hazard::NullDespiteInput { .. }
        | Hazard::Returns => promises::report(check, span, hazard),
    }
}
