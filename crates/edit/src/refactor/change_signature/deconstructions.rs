//! Mends the code that takes a positional record apart: `var (x, y) = point`, and `is Point(0, _)`.

use sharpsight_syntax::{Kind, Node, Shape};

use super::Editor;
use super::lists::{Item, WrittenList};
use super::target::{Target, Usage};
use crate::EditError;

/// The parts into which a construct takes a value, with the offset after which their list starts.
fn parts_of(node: Node) -> Option<(u32, Vec<Node>)> {
    match node.shape() {
        Shape::Assignment { left: inner, .. }
        | Shape::ForEach { variable: inner, .. }
        | Shape::Declaration { designation: inner, .. }
        | Shape::VarPattern { designation: inner } => parts_of(inner),
        Shape::Tuple { elements: parts }
        | Shape::ParenthesizedDesignation { designations: parts } => {
            Some((node.span().start, parts.iter().collect()))
        }
        Shape::RecursivePattern { ty, positional, .. } => {
            Some((ty.map_or(node.span().start, |it| it.span().end), positional?.iter().collect()))
        }
        Shape::Invocation { target, args } => Some((target.span().end, args.iter().collect())),
        _ => None,
    }
}

pub(super) fn edit<'s>(
    editor: &mut Editor<'s>,
    target: &Target<'s>,
    usage: &Usage,
) -> Result<(), EditError> {
    let (document, signature) = (editor.document(usage.file), &target.signature);
    if !signature.moves() {
        return Ok(());
    }
    let innermost = document.node_covering(usage.site);
    let mut around = std::iter::once(innermost).chain(innermost.ancestors().take(2));
    let found = around.find_map(|node| Some((node, parts_of(node)?)));
    // The binder notes a nested deconstruction at the place of the outer one.
    let is_nested = |part: &Node| {
        part.descendants()
            .take(3)
            .any(|it| matches!(it.kind(), Kind::Tuple | Kind::ParenthesizedDesignation))
    };
    let is_plain = |(node, (_, parts)): &(Node, (u32, Vec<Node>))| {
        parts.len() == signature.old.len()
            && (node.kind() == Kind::RecursivePattern || !parts.iter().any(is_nested))
    };
    let Some((node, (start, parts))) = found.filter(is_plain).filter(|_| signature.slots.len() > 1)
    else {
        return Err(document.refusal(
            usage.at,
            format!("this deconstruction of {} cannot be rewritten", target.name()),
        ));
    };
    for removed in signature.removed() {
        if parts[removed].text().rsplit([' ', ':']).next() != Some("_") {
            let reason =
                format!("this reads `{}`, which would be gone", signature.old[removed].name);
            return Err(document.refusal(parts[removed].span().start, reason));
        }
    }
    let discard = if node.kind() == Kind::Invocation { "out _" } else { "_" };
    let mut items = Vec::new();
    for slot in &signature.slots {
        let text = match slot.old() {
            Some(old) => document.part_of(parts[old])?.into(),
            None => discard.into(),
        };
        items.push(Item { text, old: slot.old() });
    }
    match WrittenList::after(&document, start, &parts)? {
        Some(list) => list.replace(&mut editor.plan.change, items),
        None => Ok(()),
    }
}
