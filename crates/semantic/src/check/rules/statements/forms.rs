//! Statements that cannot stand where they do (the standard's "Statements").

use super::Rule;
use super::returns::{NoStatement, idle_expression};
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::{Bound, BoundId, Premise};

pub(super) const RULES: &[Rule] = &[Rule::Body(misplaced_statements)];

problems! {
    /// `if (ready);`
    SuspectEmptyStatement {} => {
        code: Warning(642),
        premise: Premise::Types,
        message: "this `;` is the whole body of the statement; remove it, or write braces",
    }

    /// `if (ready) int total = 1;`
    EmbeddedDeclaration {} => {
        code: Error(1023),
        premise: Premise::Types,
        message: "a declaration or a label cannot be the body of a statement; put it in braces",
    }

    /// `case 1: using var file = Open(); break;`
    UsingInSection {} => {
        code: Error(8647),
        premise: Premise::Types,
        message: "a `using` declaration cannot stand directly in a switch section; put it in \
                  braces",
    }
}

fn misplaced_statements(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        match body.shape(id) {
            Bound::If { then, otherwise, .. } => {
                for branch in std::iter::once(then).chain(otherwise) {
                    embedded(check, branch);
                }
            }
            Bound::Do { body, .. }
            | Bound::Lock { body, .. }
            | Bound::Using { body, .. }
            | Bound::Fixed { body, .. } => embedded(check, body),
            Bound::While { body, .. } | Bound::ForEach { body, .. } => loop_body(check, body),
            Bound::For { initializers, incrementors, body: inner, .. } => {
                loop_body(check, inner);
                for part in body.children(initializers).chain(body.children(incrementors)) {
                    if !matches!(body.shape(part), Bound::LocalDeclaration { .. })
                        && let Some(span) = idle_expression(check, part)
                    {
                        check.report(span, NoStatement {});
                    }
                }
            }
            Bound::SwitchSection { statements, .. } => {
                for &statement in statements {
                    if let Bound::UsingDeclaration { .. } = body.shape(statement) {
                        check.report(body[statement].span, UsingInSection {});
                    }
                }
            }
            _ => {}
        }
    }
}

/// A loop may well do all its work in its header, so its `;` is suspect only before a block.
fn loop_body(check: &mut BodyCheck<'_>, statement: BoundId) {
    let rest = &check.text[check.body[statement].span.end as usize..];
    if !matches!(check.body.shape(statement), Bound::Empty) || rest.trim_start().starts_with('{') {
        embedded(check, statement);
    }
}

fn embedded(check: &mut BodyCheck<'_>, statement: BoundId) {
    let span = check.body[statement].span;
    match check.body.shape(statement) {
        Bound::Empty if check.text[span.range()] == *";" => {
            check.report(span, SuspectEmptyStatement {})
        }
        Bound::LocalDeclaration { .. }
        | Bound::UsingDeclaration { .. }
        | Bound::LocalFunction { .. }
        | Bound::Labeled { .. } => check.report(span, EmbeddedDeclaration {}),
        _ => {}
    }
}
