//! What a `static` lambda or local function cannot use, since it captures nothing.

use sharpsight_syntax::{Modifiers, Shape};

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::statements::declarations::is_constant_local;
use crate::check::rules::syntax::syntax_of;
use crate::declared::Header;
use crate::{Bound, BoundId, MemberId, Name, Premise, Symbol};

pub(super) const RULES: &[Rule] = &[Rule::Body(static_functions)];

problems! {
    /// `static int Twice() => count * 2;`, where `count` is a local outside it.
    LocalFunctionCaptures { name: Name } => {
        code: Error(8421),
        premise: Premise::Written,
        message: "a static local function cannot use {name}; pass it in, or remove `static`",
    }

    /// `static int Twice() => Count * 2;`, where `Count` is an instance member.
    LocalFunctionUsesThis {} => {
        code: Error(8422),
        premise: Premise::Written,
        message: "a static local function cannot use `this`; pass it in, or remove `static`",
    }

    /// `static () => count`
    LambdaCaptures { name: Name } => {
        code: Error(8820),
        premise: Premise::Written,
        message: "a static lambda cannot use {name}; pass it in, or remove `static`",
    }

    /// `static () => Count`
    LambdaUsesThis {} => {
        code: Error(8821),
        premise: Premise::Written,
        message: "a static lambda cannot use `this`; pass it in, or remove `static`",
    }
}

/// Something that a function takes from the code around it.
enum Captured {
    This,
    /// A variable or a local function, with an offset in its declaration.
    Named {
        name: Name,
        declared_at: u32,
    },
    Parameter {
        name: Name,
        owner: Option<MemberId>,
    },
}

fn static_functions(check: &mut BodyCheck<'_>) {
    let body = check.body;
    if !check.text[check.site.span.range()].contains("static") {
        return;
    }
    let functions: Vec<_> =
        check.nodes.iter().copied().filter(|&id| is_static(check, id)).collect();
    if functions.is_empty() {
        return;
    }
    for &id in check.nodes {
        let Some(captured) = captured_by(check, id) else { continue };
        let Some(function) = check.ancestors(id).find(|it| functions.contains(it)) else {
            continue;
        };
        let name = match captured {
            Captured::This => None,
            Captured::Named { declared_at, .. } if body[function].span.contains(declared_at) => {
                continue;
            }
            Captured::Parameter { owner, .. } if is_declared_in(check, function, owner) => continue,
            Captured::Named { name, .. } | Captured::Parameter { name, .. } => Some(name),
        };
        // The `this` before an instance member need not be written.
        let user = check.ancestors(id).next().filter(|_| body[id].span.is_empty());
        let span = body[user.unwrap_or(id)].span;
        match (body.shape(function), name) {
            (Bound::Lambda { .. }, Some(name)) => check.report(span, LambdaCaptures { name }),
            (Bound::Lambda { .. }, None) => check.report(span, LambdaUsesThis {}),
            (_, Some(name)) => check.report(span, LocalFunctionCaptures { name }),
            (_, None) => check.report(span, LocalFunctionUsesThis {}),
        }
    }
}

/// Whether a node is a lambda or a local function that is written with `static`.
pub(super) fn is_static(check: &BodyCheck<'_>, id: BoundId) -> bool {
    if !check.body.shape(id).is_function() {
        return false;
    }
    let syntax = syntax_of(check, id);
    let modifiers = match syntax.shape() {
        Shape::Lambda { modifiers, .. } => modifiers,
        Shape::LocalFunction { .. } => Header::of(syntax).modifiers,
        _ => return false,
    };
    // The lambdas of a query have no syntax of their own.
    modifiers.contains(Modifiers::STATIC) && check.body[id].span.covers(syntax.span())
}

fn captured_by(check: &BodyCheck<'_>, id: BoundId) -> Option<Captured> {
    let body = check.body;
    match body.shape(id) {
        Bound::This | Bound::Base | Bound::BackingField if !is_in_static_member(check) => {
            Some(Captured::This)
        }
        Bound::Variable { symbol, .. } => match symbol {
            Symbol::Local { at, .. } if is_constant_local(check, at) => None,
            Symbol::Local { name, at } | Symbol::LambdaParameter { name, at } => {
                Some(Captured::Named { name, declared_at: at })
            }
            Symbol::Parameter { name, owner } => Some(Captured::Parameter { name, owner }),
            _ => None,
        },
        Bound::Call { call, .. } => capturing_function(check, call.target.id),
        Bound::MethodReference { method, .. } => capturing_function(check, method.id),
        _ => None,
    }
}

fn is_in_static_member(check: &BodyCheck<'_>) -> bool {
    matches!(check.site.owner, Some(Symbol::Member(id)) if check.model.member(id).is_static())
}

/// A local function that is not static counts as a variable, whether or not it captures any.
fn capturing_function(check: &BodyCheck<'_>, called: MemberId) -> Option<Captured> {
    let member = check.model.member(called);
    if !member.is_local_function() {
        return None;
    }
    let declares_it = |id: &BoundId| matches!(check.body.shape(*id), Bound::LocalFunction { function, .. } if function == called);
    let declaration = check.nodes.iter().copied().find(declares_it)?;
    let declared_at = check.body[declaration].span.start;
    (!is_static(check, declaration)).then_some(Captured::Named { name: member.name, declared_at })
}

/// Whether the owner of a parameter is a function, or a local function within it.
fn is_declared_in(check: &BodyCheck<'_>, function: BoundId, owner: Option<MemberId>) -> bool {
    check.body.subtree(function).any(|id| {
        matches!(check.body.shape(id), Bound::LocalFunction { function, .. } if Some(function) == owner)
    })
}
