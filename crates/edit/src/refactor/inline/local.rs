//! Inlines a local variable or constant.

use sharpsight_navigation::Entity;
use sharpsight_semantic::{Bound, BoundRef, Model, Symbol};
use sharpsight_syntax::{Kind, Modifiers, Node, Shape, Span, occurrences};
use sharpsight_workspace::Control;

use super::{Value, check_overflow_context, is_converted, with_own_type};
use crate::EditError;
use crate::change::Text;
use crate::code::Document;
use crate::code::bound::{
    ancestors, bound_at, is_in_conditional_call, is_in_expression_tree, is_loop, nearest_control,
    whole_body,
};
use crate::code::evaluation::{Effects, is_changed};
use crate::code::layout::{indentation, line_before, with_own_lines};
use crate::refactor::Plan;

pub(super) fn inline(local: Entity, plan: &mut Plan, control: &Control) -> Result<(), EditError> {
    let Some((file, at)) = local.declared_at else { return Ok(()) };
    let (document, name) = (Document::new(local.snapshot, file), local.name());
    let declarator = document.node_covering(Span::new(at, at + 1));
    let parts =
        declarator.parent().map(|statement| (statement, statement.shape(), declarator.shape()));
    let Some((
        statement,
        Shape::LocalDeclaration { modifiers, ty, .. },
        Shape::Declarator { value: Some(value), .. },
    )) = parts
    else {
        return Err(
            document.refusal(at, format!("`{name}` is no variable that is declared with a value"))
        );
    };
    let is_in_list = statement.parent().is_some_and(|it| {
        matches!(it.kind(), Kind::Block | Kind::SwitchSection | Kind::GlobalStatement)
    });
    if !is_in_list || modifiers.intersects(Modifiers::USING) || ty.kind() == Kind::RefType {
        return Err(document.refusal(
            at,
            format!("`{name}` is a resource, a reference or part of a loop's header"),
        ));
    }
    let scope = statement.parent().map_or(statement.span(), Node::span);
    let inactive = document.tree.inactive_spans().iter().filter(|span| scope.covers(**span));
    if let Some(span) = inactive
        .into_iter()
        .find(|span| occurrences(&document.text()[span.range()], name).next().is_some())
    {
        return Err(
            document.refusal(span.start, format!("another branch of this #if uses `{name}`"))
        );
    }

    let code = document.code_at(at, control)?;
    let bound =
        bound_at(&code, value).ok_or_else(|| document.refusal(at, "its value does not bind"))?;
    let is_use = |node: &BoundRef| matches!(node.shape(), Bound::Variable { symbol: Symbol::Local { at: own, .. }, .. } if own == at);
    let all_uses: Vec<_> = whole_body(bound).filter(is_use).collect();
    let name_of = |node: BoundRef| {
        node.parent()
            .filter(|it| matches!(it.shape(), Bound::NameOf { .. }))
            .map(|it| it.node().span)
    };
    let uses: Vec<_> = all_uses.iter().copied().filter(|&it| name_of(it).is_none()).collect();
    check_evaluation(&document, bound, &uses, name)?;

    let plain = Value::of(document.part_of(value)?.into(), value);
    let written_type = || Ok(Text::of(document.part_of(ty)?));
    let typed = match with_own_type(&document, value, written_type)? {
        Some(creation) => Value::primary(creation),
        None if ty.text() != "var" && is_converted(&code, value, true) => {
            plain.clone().typed(written_type()?)
        }
        None => plain.clone(),
    };
    let margin = |offset| indentation(line_before(document.text(), offset));
    for &used in &all_uses {
        if let Some(span) = name_of(used) {
            plan.change.replace(document.part(span)?, format!("\"{name}\""));
            continue;
        }
        let Bound::Variable { site, .. } = used.shape() else { continue };
        let place = document.node_covering(site);
        check_overflow_context(&document, value, place)?;
        let is_bare = gives_its_type(local.model(), used) && value.kind() != Kind::Initializer;
        let mut text = if is_bare { &plain } else { &typed }
            .at(place)
            .reindented(margin(at), margin(site.start));
        if place.parent().and_then(Node::parent).is_some_and(|it| it.kind() == Kind::Tuple)
            && is_read_as_element(&document, scope, name)
        {
            text = Text::of(format!("{name}: ")).then(text);
        }
        plan.change.replace(document.part(site)?, text);
    }
    remove_declarator(&document, statement, declarator, plan)
}

fn is_read_as_element(document: &Document, scope: Span, name: &str) -> bool {
    let text = &document.text()[scope.range()];
    occurrences(text, name).any(|at| text[..at].ends_with('.'))
}

/// Whether the place of a use converts any value to the variable's own type anyway.
fn gives_its_type(model: &Model, used: BoundRef) -> bool {
    match used.parent().map(BoundRef::shape) {
        Some(Bound::Return { .. }) => {
            !ancestors(used).any(|it| matches!(it.shape(), Bound::Lambda { .. }))
        }
        Some(Bound::Assign { value, .. }) => value == used.id,
        Some(Bound::Call { call, receiver, arguments, .. }) => {
            let member = model.member(call.target.id);
            let is_argument = receiver != Some(used.id)
                && !(call.is_extension && arguments.first() == Some(&used.id));
            is_argument
                && member.type_params.is_empty()
                && model.members_named(member.owner, member.name).len() == 1
        }
        _ => false,
    }
}

/// Refuses unless the value is the same at each use, and its side effects keep their number and
/// their order.
fn check_evaluation(
    document: &Document,
    value: BoundRef,
    uses: &[BoundRef],
    name: &str,
) -> Result<(), EditError> {
    let model = document.snapshot.model();
    let (own, from) = (Effects::of_value(model, value), value.node().span.end);
    let refused = |node: BoundRef, reason: &str| {
        Err(document.refusal(node.node().span.start, format!("`{name}` {reason}")))
    };
    if let Some(&changed) = uses.iter().find(|&&it| is_changed(model, it)) {
        return refused(changed, "is changed here");
    }
    match uses {
        [] if own.must_run() => {
            return refused(value, "is never read, and its value has side effects or may throw");
        }
        [_, second, ..] if !own.can_be_repeated() => {
            return refused(
                *second,
                "is used again here, so its value would be worked out or created twice",
            );
        }
        _ => {}
    }
    let all_writes = Effects::all_writes(model, value);
    for &used in uses {
        let around: Vec<_> =
            ancestors(used).take_while(|it| it.node().span.start >= from).collect();
        let is_deferred = around.iter().any(|it| it.shape().is_function());
        let may_differ = own.reads_state || own.reads.iter().any(|it| all_writes.contains(it));
        if is_deferred
            && (may_differ
                || own.fails
                || !own.can_be_repeated()
                || is_in_expression_tree(model, used) && value.node().constant.is_none())
        {
            return refused(used, "is used in a lambda, where its value would be worked out later");
        }
        let is_repeated =
            |&it: &BoundRef| is_loop(it) && nearest_control(used, it.node().span.start).is_some();
        let outermost_loop = around.iter().rfind(|it| is_repeated(it));
        let is_skipped = || {
            nearest_control(used, from).is_some()
                || is_in_conditional_call(document.snapshot, used)
                || has_jump(used, Span::new(from, used.node().span.start))
        };
        if own.creates && outermost_loop.is_some()
            || own.must_run() && used.id == uses[0].id && is_skipped()
        {
            return refused(
                used,
                "is used under a condition, a loop, a `try` or a [Conditional] call, where its value would not be worked out just once",
            );
        }
        let is_label = |it: BoundRef| {
            matches!(it.shape(), Bound::Labeled { .. })
                && (from..=used.node().span.start).contains(&it.node().span.start)
        };
        let end = match outermost_loop {
            // A `goto` may come back from anywhere.
            _ if whole_body(used).any(is_label) => u32::MAX,
            Some(repeated) => repeated.node().span.end,
            None => used.node().span.start,
        };
        let mut between = Effects::between(model, used, Span::new(from, end));
        // Any call may run a lambda that writes a variable.
        if between.acts {
            between.writes.extend(Effects::captured_writes(model, value));
        }
        if own.depends_on_order_with(&between) {
            return refused(
                used,
                "would get its value only after other code that may change it, or that it may change",
            );
        }
    }
    Ok(())
}

fn has_jump(any: BoundRef, stretch: Span) -> bool {
    whole_body(any).any(|node| {
        stretch.covers(node.node().span)
            && matches!(
                node.shape(),
                Bound::Return { .. }
                    | Bound::Break
                    | Bound::Continue
                    | Bound::Goto { .. }
                    | Bound::YieldBreak
                    | Bound::Labeled { .. }
            )
            && !ancestors(node).any(|it| it.shape().is_function() && stretch.covers(it.node().span))
    })
}

/// Removes one variable of a declaration, or all of it with its line.
pub(super) fn remove_declarator(
    document: &Document,
    statement: Node,
    declarator: Node,
    plan: &mut Plan,
) -> Result<(), EditError> {
    let siblings: Vec<_> =
        statement.children().filter(|it| it.kind() == Kind::Declarator).collect();
    let position = siblings.iter().position(|&it| it == declarator).unwrap_or_default();
    let part = match (position.checked_sub(1).map(|it| siblings[it]), siblings.get(position + 1)) {
        (_, Some(next)) => document.part(Span::new(declarator.span().start, next.span().start))?,
        (Some(previous), None) => {
            document.part(Span::new(previous.span().end, declarator.span().end))?
        }
        (None, None) => {
            let top =
                document.tree.doc_comment(statement).map_or(statement.span(), |doc| doc.span).start;
            let part = document.part(Span::new(top, statement.span().end))?;
            part.with(with_a_blank_line(
                &part.file.text,
                with_own_lines(&part.file.text, part.span),
            ))
        }
    };
    plan.change.remove(part);
    Ok(())
}

/// Widens some whole lines by a blank one that their removal would leave doubled, or beside a brace.
/// Code within a line takes the spaces after it.
pub(super) fn with_a_blank_line(text: &str, lines: Span) -> Span {
    let (before, after) = (&text[..lines.start as usize], &text[lines.end as usize..]);
    if !text[lines.range()].ends_with('\n') {
        return Span::new(
            lines.start,
            lines.end + (after.len() - after.trim_start_matches(' ').len()) as u32,
        );
    }
    let above = before.split_inclusive('\n').next_back().unwrap_or_default();
    let below = after.split_inclusive('\n').next().unwrap_or_default();
    match (above.trim(), below.trim()) {
        (above, "") if above.is_empty() || above.ends_with('{') => {
            Span::new(lines.start, lines.end + below.len() as u32)
        }
        ("", "}") => Span::new(lines.start - above.len() as u32, lines.end),
        _ => lines,
    }
}
