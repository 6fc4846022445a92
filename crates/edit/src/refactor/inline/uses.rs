//! Puts the code of a member in the place of one of its uses.

use sharpsight_semantic::{Bound, BoundCode, BoundRef, Known, Usage};
use sharpsight_syntax::{Kind, Node, Shape, Span};
use sharpsight_workspace::Control;

use super::template::{Filling, Template};
use super::{Value, arguments, check_overflow_context, is_converted};
use crate::EditError;
use crate::change::Text;
use crate::code::bound::{
    bound_at, is_in_conditional_call, is_in_expression_tree, nearest_control, subtree,
};
use crate::code::evaluation::{Effects, is_changed};
use crate::code::layout::{indentation, line_before};
use crate::code::{Document, Speller};
use crate::refactor::Plan;

const NO_PLACE_FOR_STATEMENTS: &str = "this use needs statements before it, and other code of its \
    own statement runs first or decides whether it runs";

/// `taken` has the variables that inlining has brought into the member around the use.
pub(super) fn replace_use<'s>(
    template: &Template<'_, 's>,
    user: &Document<'s>,
    offset: u32,
    usage: Usage,
    taken: &mut Vec<String>,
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
    if is_changed(model, bound) {
        return Err(user.refusal(
            offset,
            "this use changes a copy of a struct, and would change the original",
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
        taken,
        declared: Vec::new(),
    };
    let mut prelude = arguments::pass(template, &code, bound, &mut filling)?;
    let margin = |document: &Document, at: u32| {
        let lines = document.tree.line_index();
        let line = lines.line_span(lines.line(at)).unwrap_or_default();
        indentation(&document.text()[line.start as usize..at as usize]).to_owned()
    };
    let is_listed = |it: &Node| {
        it.parent().is_some_and(|list| {
            matches!(list.kind(), Kind::Block | Kind::SwitchSection | Kind::GlobalStatement)
        })
    };
    let statement = place.ancestors().find(|it| {
        is_listed(it) || it.kind() == Kind::ExpressionStatement && template.result.is_none()
    });
    let own_margin = margin(user, statement.unwrap_or(place).span().start);
    keep_comments(template, user, place, plan)?;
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
            ) || it.kind() == Kind::Unary
                && ["++", "--"]
                    .iter()
                    .any(|sign| it.text().starts_with(sign) || it.text().ends_with(sign))
        });
        Text::of(if is_statement && (!can_stand_alone || value.is_cast) { "_ = " } else { "" })
            .then(value.at(place).reindented(&from, &margin(user, offset)))
    });
    let is_first = |statement| runs_first(template, &code, bound, statement);
    match (prelude.is_empty(), result, statement) {
        (true, Some(result), _) => plan.change.replace(user.part_of(place)?, result),
        (_, None, Some(statement)) if place.parent() == Some(statement) => {
            let mut statements = Text::joined(prelude, &format!("\n{own_margin}"));
            if !is_listed(&statement) {
                let inner = format!("{own_margin}{}", user.style().indent);
                let content = statements.reindented(&own_margin, &inner);
                statements = Text::of(format!("{{\n{inner}"))
                    .then(content)
                    .then(format!("\n{own_margin}}}"));
            }
            plan.change.replace(user.part_of(statement)?, statements);
        }
        (_, Some(result), Some(statement)) if is_first(statement) => {
            let (start, separator) = (statement.span().start, format!("\n{own_margin}"));
            let statements = Text::joined(prelude, &separator).then(separator);
            plan.change.replace(user.part(Span::new(start, start))?, statements);
            plan.change.replace(user.part_of(place)?, result);
        }
        _ => return Err(user.refusal(offset, NO_PLACE_FOR_STATEMENTS)),
    }
    let Filling { speller, declared, .. } = filling;
    taken.extend(declared);
    speller.finish(&mut plan.change)
}

/// Puts the comments that no copied code takes along above the use: those around the member's result,
/// and those between the call's arguments.
fn keep_comments(
    template: &Template,
    user: &Document,
    place: Node,
    plan: &mut Plan,
) -> Result<(), EditError> {
    let copied: Vec<_> = statements_with_comments(template)
        .into_iter()
        .chain(template.result.map(Node::span))
        .collect();
    let body = template
        .nodes()
        .next()
        .and_then(|it| it.ancestors().find(|it| matches!(it.kind(), Kind::Block | Kind::Arrow)));
    let mut comments: Vec<_> =
        body.into_iter().flat_map(|body| comments_in(body, &copied)).collect();
    comments.extend(comments_in(place, &place.children().map(Node::span).collect::<Vec<_>>()));
    let is_listed = |it: &Node| {
        it.parent().is_some_and(|list| {
            matches!(
                list.kind(),
                Kind::Block | Kind::SwitchSection | Kind::TypeDecl | Kind::CompilationUnit
            )
        })
    };
    if let Some(anchor) = place.ancestors().find(is_listed).filter(|_| !comments.is_empty()) {
        let start = anchor.span().start;
        let separator = format!("\n{}", indentation(line_before(user.text(), start)));
        plan.change.replace(user.part(Span::empty(start))?, comments.join(&separator) + &separator);
    }
    Ok(())
}

/// The lines of comments between the tokens of a node, outside of some spans.
fn comments_in<'t>(node: Node<'t>, skipped: &[Span]) -> Vec<&'t str> {
    let tokens = sharpsight_syntax::lexemes(node.text());
    let gaps = tokens.windows(2).map(|pair| Span::new(pair[0].span.end, pair[1].span.start));
    let mut lines = Vec::new();
    for gap in gaps {
        let mut at = node.span().start + gap.start;
        for line in node.text()[gap.range()].split_inclusive('\n') {
            let start = at + (line.len() - line.trim_start().len()) as u32;
            if !line.trim().is_empty() && !skipped.iter().any(|span| span.contains(start)) {
                lines.push(line.trim());
            }
            at += line.len() as u32;
        }
    }
    lines
}

/// The statements before the result, with the comments between the method's brace and that result.
fn statements_with_comments(template: &Template) -> Option<Span> {
    let (first, text) = (template.statements.first()?, template.document.text());
    let block = first.parent()?.span();
    let end =
        template.result.and_then(Node::parent).map_or(block.end - 1, |exit| exit.span().start);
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
        && !is_in_conditional_call(template.document.snapshot, call)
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
