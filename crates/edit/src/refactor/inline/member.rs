//! Inlines a constant, a property that only gives a value, or a method, and removes it.

use std::collections::BTreeMap;

use sharpsight_frameworks::Links;
use sharpsight_navigation::{At, Entity, EntitySet, Family, Filter, Scope, find_references};
use sharpsight_semantic::{Bound, BoundCode, BoundRef, Known, MemberFlags, Usage};
use sharpsight_syntax::{Kind, Modifiers, Node, Shape, Span};
use sharpsight_workspace::Control;

use super::local::remove_declarator;
use super::template::{Filling, Template};
use super::{Value, arguments, check_overflow_context, is_converted};
use crate::EditError;
use crate::change::Text;
use crate::code::evaluation::{
    Effects, bound_at, call_that_names_its_caller, is_in_expression_tree, nearest_control, subtree,
};
use crate::code::layout::{indentation, line_before};
use crate::code::{Document, Speller};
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
    if let Some(call) = template
        .nodes()
        .filter_map(|node| bound_at(&code, node))
        .find_map(|it| call_that_names_its_caller(snapshot, it))
    {
        return Err(document.refusal(
            call.node().span.start,
            "this call is given the name of the member that it is in",
        ));
    }
    if declaration.text().contains("[Caller")
        || declaration.text().contains("[Conditional")
        || declaration.text().contains("#if")
    {
        return Err(document.refusal(
            at,
            format!("what {name} does depends on its caller or on the configuration"),
        ));
    }

    let sites = sites_of(member, control)?;
    for in_file in sites.chunk_by(|a, b| a.0.0 == b.0.0) {
        let user = Document::new(snapshot, in_file[0].0.0);
        for &((_, offset), usage) in in_file {
            let is_inside =
                user.original.path == document.original.path && declaration.span().contains(offset);
            if is_inside && usage != Usage::Doc {
                return Err(user.refusal(offset, format!("{name} uses itself")));
            }
            replace_use(&template, &user, offset, usage, plan, control)?;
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
        Some(Shape::ExpressionStatement { expr })
            if statements.len() == 1 && !body.text().contains("//") =>
        {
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

fn replace_use<'s>(
    template: &Template<'_, 's>,
    user: &Document<'s>,
    offset: u32,
    usage: Usage,
    plan: &mut Plan,
    control: &'s Control,
) -> Result<(), EditError> {
    let (name, model) = (template.member.name(), template.member.model());
    if usage == Usage::Doc {
        return replace_in_doc(user, offset, name, plan);
    }
    let mut place = user.node_covering(Span::new(offset, offset + 1));
    place = place
        .parent()
        .filter(|it| matches!(it.shape(), Shape::MemberAccess { name, .. } if name == place))
        .unwrap_or(place);
    match usage {
        Usage::NameOf => {
            let call = place.ancestors().find(|it| it.kind() == Kind::Invocation).unwrap_or(place);
            plan.change.replace(user.part_of(call)?, format!("\"{name}\""));
            return Ok(());
        }
        Usage::Call => {
            place = place.parent().filter(|it| it.kind() == Kind::Invocation).unwrap_or(place)
        }
        Usage::Read => {}
        _ => return Err(user.refusal(offset, format!("{name} is used here without being called"))),
    }
    let code = user.code_at(offset, control)?;
    let bound = code.node_at(place);
    let target = bound.and_then(|bound| match bound.shape() {
        Bound::Call { call, .. } => Some(&call.target),
        Bound::Member { member, .. } => Some(member),
        _ => None,
    });
    let (Some(bound), Some(target)) = (bound, target) else {
        return Err(
            user.refusal(offset, format!("{name} is used here without being spelled as a call"))
        );
    };
    if subtree(bound)
        .any(|it| matches!(it.shape(), Bound::Placeholder) && it.node().span.start <= offset)
    {
        return Err(user.refusal(offset, "this use is the rest of a `?.`, or part of a pattern"));
    }
    if is_in_expression_tree(model, bound) && bound.node().constant.is_none() {
        return Err(user.refusal(
            offset,
            "this use is in an expression tree, which its provider reads as it is written",
        ));
    }
    for node in template.nodes().filter(|_| bound.node().constant.is_none()) {
        check_overflow_context(user, node, place)?;
    }
    let mut filling = Filling {
        document: user,
        place,
        target,
        receiver: None,
        parameters: Vec::new(),
        speller: Speller::at(user, offset),
    };
    let mut prelude = arguments::pass(template, &code, bound, &mut filling)?;
    let margin = |document: &Document, at| indentation(line_before(document.text(), at)).to_owned();
    let statement = place.ancestors().find(|it| {
        it.parent().is_some_and(|list| {
            matches!(list.kind(), Kind::Block | Kind::SwitchSection | Kind::GlobalStatement)
        })
    });
    let own_margin = margin(user, statement.unwrap_or(place).span().start);
    if let Some(span) = statements_with_comments(template) {
        prelude.push(
            template
                .fill(span, &mut filling)?
                .reindented(&margin(template.document, span.start), &own_margin),
        );
    }
    let result = result_of(template, &code, &mut filling)?.map(|value| {
        let from = template
            .result
            .map(|it| margin(template.document, it.span().start))
            .unwrap_or_default();
        let is_statement = place.parent().is_some_and(|it| it.kind() == Kind::ExpressionStatement);
        let can_stand_alone = template.result.is_some_and(|it| {
            matches!(
                it.kind(),
                Kind::Invocation
                    | Kind::Assignment
                    | Kind::ObjectCreation
                    | Kind::ConditionalAccess
                    | Kind::Throw
                    | Kind::Unary
            )
        });
        Text::of(if is_statement && (!can_stand_alone || value.is_cast) { "_ = " } else { "" })
            .then(value.at(place).reindented(&from, &margin(user, offset)))
    });
    let separator = format!("\n{own_margin}");
    match (prelude.is_empty(), result, statement) {
        (true, Some(result), _) => plan.change.replace(user.part_of(place)?, result),
        (_, None, Some(statement)) if place.parent() == Some(statement) => {
            plan.change.replace(user.part_of(statement)?, Text::joined(prelude, &separator));
        }
        (_, Some(result), Some(statement)) if runs_first(template, &code, bound, statement) => {
            plan.change.replace(user.part(Span::new(statement.span().start, statement.span().start))?, Text::joined(prelude, &separator).then(separator));
            plan.change.replace(user.part_of(place)?, result);
        }
        _ => return Err(user.refusal(offset, "this use needs statements before it, and other code of its own statement runs first or decides whether it runs")),
    }
    filling.speller.finish(&mut plan.change)
}

/// The statements before the result, with the comments between the method's brace and that result.
fn statements_with_comments(template: &Template) -> Option<Span> {
    let (first, text) = (template.statements.first()?, template.document.text());
    let block = first.parent()?.span();
    let end = template
        .result
        .and_then(Node::parent)
        .map_or(template.statements.last()?.span().end, |exit| exit.span().start);
    let inside = &text[block.start as usize + 1..end as usize];
    let start = end - inside.trim_start().len() as u32;
    Some(Span::new(start, start + inside.trim().len() as u32))
}

/// The member's result at a use, with the type that the member declares.
fn result_of<'t>(
    template: &Template<'t, '_>,
    user: &BoundCode,
    filling: &mut Filling,
) -> Result<Option<Value<'t>>, EditError> {
    let Some(result) = template.result else { return Ok(None) };
    let model = template.member.model();
    let ty = user
        .node_at(filling.place)
        .and_then(|it| it.node().ty)
        .filter(|&ty| !model.is(ty, Known::Void));
    // Where the result is one parameter, its argument decides what needs parentheses.
    let argument = filling.parameters.iter().find(|(name, _)| *name == result.text());
    let is_compound = argument.is_some_and(|(_, it)| {
        it.is_cast || it.syntax.is_some_and(crate::code::is_looser_than_unary)
    });
    let text = template.fill(result.span(), filling)?;
    let value = if is_compound {
        Value::primary(Text::of("(").then(text).then(")"))
    } else {
        Value::of(text, result)
    };
    let is_inferred = filling
        .place
        .parent()
        .is_some_and(|it| matches!(it.kind(), Kind::Declarator | Kind::Argument | Kind::Lambda));
    let Some(ty) = ty.filter(|_| {
        is_converted(template.code, result, is_inferred) && result.kind() != Kind::Throw
    }) else {
        return Ok(Some(value));
    };
    let unnamed = || {
        filling
            .document
            .refusal(filling.place.span().start, "the type of the result has no name here")
    };
    let spelled = filling.speller.ty(ty).ok_or_else(unnamed)?;
    if matches!(result.shape(), Shape::ObjectCreation { ty: None, .. }) {
        let rest = template.fill(
            Span::new(result.span().start + "new".len() as u32, result.span().end),
            filling,
        )?;
        return Ok(Some(Value::primary(
            Text::of(format!("new {}", spelled.trim_end_matches('?'))).then(rest),
        )));
    }
    Ok(Some(value.typed(spelled.into())))
}

/// Whether statements can go before the one that holds a call: the call always runs, and nothing of
/// its statement before it could tell.
fn runs_first(template: &Template, code: &BoundCode, call: BoundRef, statement: Node) -> bool {
    let (model, start) = (template.member.model(), statement.span().start);
    let before = Effects::between(model, call, Span::new(start, call.node().span.start));
    bound_at(code, statement).is_some()
        && nearest_control(call, start).is_none()
        && !before.depends_on_order_with(&Effects { acts: true, ..Effects::of(model, call) })
}

/// `<see cref="Limit"/>` becomes `<c>Limit</c>`.
fn replace_in_doc(
    user: &Document,
    offset: u32,
    name: &str,
    plan: &mut Plan,
) -> Result<(), EditError> {
    let (before, after) = user.text().split_at(offset as usize);
    let start = before.rfind('<').filter(|&at| before[at..].starts_with("<see "));
    let end = after.find('>').filter(|&at| after[..at].ends_with('/'));
    let (Some(start), Some(end)) = (start, end) else {
        return Err(user.refusal(offset, format!("this doc comment refers to {name}")));
    };
    plan.change.replace(
        user.part(Span::new(start as u32, offset + end as u32 + 1))?,
        format!("<c>{name}</c>"),
    );
    Ok(())
}
