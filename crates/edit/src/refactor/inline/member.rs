//! Inlines a constant, a property that only gives a value, or a method, and removes it.

use std::collections::BTreeMap;

use sharpsight_frameworks::Links;
use sharpsight_navigation::{At, Entity, EntitySet, Family, Filter, Scope, find_references};
use sharpsight_semantic::{Bound, BoundRef, MemberFlags, Usage};
use sharpsight_syntax::{BinaryOp, Kind, Modifiers, Node, Shape, Span};
use sharpsight_workspace::Control;

use super::local::remove_declarator;
use super::template::{Template, member_around};
use super::uses::replace_use;
use crate::EditError;
use crate::code::Document;
use crate::code::bound::{bound_at, call_that_names_its_caller, subtree};
use crate::proof::spot;
use crate::refactor::Plan;

pub(super) fn inline<'s>(
    member: Entity<'s>,
    plan: &mut Plan,
    control: &'s Control,
) -> Result<(), EditError> {
    let (snapshot, name) = (member.snapshot, member.name());
    let Some(&place) = member.places().first() else { return Ok(()) };
    let (document, at) = (Document::new(snapshot, place.file), member.name_offset(place));
    let declaration = document.node_covering(Span::new(at, at + 1));
    let family = Family::of(member);
    let is_virtual = member.member().is_some_and(|id| {
        member.model().member(id).flags.intersects(MemberFlags::VIRTUAL | MemberFlags::ABSTRACT)
    });
    if is_virtual || !family.above.is_empty() || !family.below.is_empty() {
        return Err(document.refusal(
            at,
            format!("{name} is virtual or implements a member, so a call may run other code"),
        ));
    }
    let parts = code_of(&document, declaration)?;
    let code = snapshot
        .semantics(control)
        .code_in(place.file)
        .map_err(|_| sharpsight_workspace::WorkspaceError::Cancelled)?;
    let template = Template::new(member, (&document, &code), parts, control)?;
    check_movable(&template, declaration)?;

    let sites = sites_of(member, control)?;
    for in_file in sites.chunk_by(|a, b| a.0.0 == b.0.0) {
        let user = Document::new(snapshot, in_file[0].0.0);
        let mut taken = BTreeMap::new();
        for &((_, offset), usage) in in_file {
            let is_inside =
                user.original.path == document.original.path && declaration.span().contains(offset);
            if is_inside && usage != Usage::Doc {
                return Err(user.refusal(offset, format!("{name} uses itself")));
            }
            let around = member_around(user.node_covering(Span::new(offset, offset + 1)));
            let taken = taken.entry(around.map(|it| it.span().start)).or_default();
            replace_use(&template, &user, offset, usage, taken, plan, control)?;
        }
    }
    let whole = if declaration.kind() == Kind::Declarator {
        declaration.parent().unwrap_or(declaration)
    } else {
        declaration
    };
    remove_declarator(&document, whole, declaration, plan)?;
    let links = Links::new(snapshot, control);
    plan.add_unseen_uses(&links, member, &find_references(member, true, control)?.blindness)?;
    plan.add_frameworks(&links, member);
    plan.intent.filter = Filter::of_words([name.to_owned()]);
    plan.intent.bounds_errors = true;
    Ok(())
}

/// Refuses code that would do something else in its caller.
fn check_movable(template: &Template, declaration: Node) -> Result<(), EditError> {
    let (member, document) = (template.member, template.document);
    let (name, model) = (member.name(), member.model());
    let refused = |offset, reason: String| Err(document.refusal(offset, reason));
    let mut attributes = member.attributes().chain(member.parameter_attributes());
    if let Some(attribute) = attributes.find(|it| {
        it.name().starts_with("Caller")
            || ["Conditional", "MethodImpl"].contains(&it.name())
                && !declaration.text().contains("AggressiveInlining")
    }) {
        return refused(
            declaration.span().start,
            format!("[{}] changes how {name} is called", attribute.name()),
        );
    }
    if declaration.text().lines().any(|line| line.trim_start().starts_with("#if")) {
        return refused(declaration.span().start, format!("{name} has an #if"));
    }
    let is_generic = |it: BoundRef| {
        subtree(it).take(2).any(|it| it.node().ty.is_some_and(|ty| model.is_type_parameter(ty)))
    };
    let compares_generics = |node: &BoundRef| {
        matches!(node.shape(), Bound::Binary { op: BinaryOp::Equal | BinaryOp::NotEqual, .. })
            && node.children().all(is_generic)
    };
    for code in template.nodes().filter_map(|node| bound_at(template.code, node)) {
        if let Some(call) = call_that_names_its_caller(document.snapshot, code) {
            return refused(
                call.node().span.start,
                "this call is given the name of the member that it is in".to_owned(),
            );
        }
        if let Some(comparison) = subtree(code).find(compares_generics) {
            return refused(
                comparison.node().span.start,
                "this compares references, and might compare values at its uses".to_owned(),
            );
        }
    }
    Ok(())
}

/// The statements of a member before its result, and that result.
fn code_of<'t>(
    document: &Document,
    declaration: Node<'t>,
) -> Result<(Vec<Node<'t>>, Option<Node<'t>>), EditError> {
    let refused = |node: Node, reason: &str| Err(document.refusal(node.span().start, reason));
    let is_constant = |field: Node| matches!(field.shape(), Shape::Field { modifiers, .. } if modifiers.contains(Modifiers::CONST));
    let body = match declaration.shape() {
        Shape::Declarator { value: Some(value), .. }
            if declaration.parent().is_some_and(is_constant) =>
        {
            return Ok((Vec::new(), Some(value)));
        }
        Shape::Method { modifiers, .. } if modifiers.contains(Modifiers::ASYNC) => {
            return refused(
                declaration,
                "an async method puts its exceptions and its context in a task of its own",
            );
        }
        Shape::Method { body: Some(body), .. }
        | Shape::Property { body: Some(body), params: None, .. } => body,
        _ => {
            return refused(
                declaration,
                "this is no constant, no method with a body, and no property that is one expression",
            );
        }
    };
    let mut statements: Vec<_> = match body.shape() {
        Shape::Arrow { expr } => return Ok((Vec::new(), Some(expr))),
        _ => body.children().collect(),
    };
    let result = match statements.last().map(|last| last.shape()) {
        Some(Shape::Return { expr }) => statements.pop().and(expr),
        Some(Shape::ExpressionStatement { expr }) if statements.len() == 1 => {
            statements.pop().and(Some(expr))
        }
        _ => None,
    };
    let is_own = |node: Node| !matches!(node.kind(), Kind::Lambda | Kind::LocalFunction);
    let leaves =
        |node: &Node| matches!(node.kind(), Kind::Return | Kind::YieldReturn | Kind::YieldBreak);
    if let Some(exit) = statements.iter().flat_map(|it| it.descendants_where(is_own)).find(leaves) {
        return refused(exit, "this leaves the method early, which it could not do in its caller");
    }
    let is_resource = |it: &&Node| matches!(it.shape(), Shape::LocalDeclaration { modifiers, .. } if modifiers.contains(Modifiers::USING));
    match statements.iter().find(is_resource) {
        Some(&resource) => {
            refused(resource, "this would be disposed only at the end of the caller's block")
        }
        None => Ok((statements, result)),
    }
}

/// Each use, once however many frameworks compile it, in order of file and position.
fn sites_of(member: Entity, control: &Control) -> Result<Vec<(At, Usage)>, EditError> {
    let (snapshot, wanted) = (member.snapshot, EntitySet::of(member));
    let files = Scope::seeing(snapshot, [member]).files();
    let found = Filter::of(member).scan(snapshot, &files, control, |site, facts| {
        let uses = facts.uses.iter().filter(|it| {
            it.target.as_ref().is_ok_and(|&symbol| wanted.contains(member.model(), symbol))
        });
        uses.map(|used| ((site.place.file, used.site.start), used.usage)).collect()
    })?;
    let mut once = BTreeMap::new();
    for (at, usage) in found {
        once.entry(spot(snapshot, at)).or_insert((at, usage));
    }
    Ok(once.into_values().collect())
}
