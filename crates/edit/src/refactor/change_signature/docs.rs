//! Keeps doc comments in step: their `<param>` tags, and the `cref`s that spell a signature.

use sharpsight_semantic::Name;
use sharpsight_syntax::{DocTarget, Node, Shape, Span};

use super::Editor;
use super::lists::{Item, WrittenList};
use super::request::{Passing, Wanted};
use super::signature::{Signature, Slot};
use super::snippet::Home;
use super::target::{Target, Usage, parameters_of};
use crate::EditError;
use crate::change::Text;
use crate::code::Document;
use crate::code::layout::{line_after, line_before, with_own_lines};
use crate::code::tags::element_around;

/// `The cancellation token.` for `cancellationToken`. Analyzers report a tag that is empty.
fn description(name: &str) -> String {
    let mut words = String::new();
    let mut follows_capital = true;
    for letter in name.trim_matches(['@', '_']).chars() {
        if letter.is_uppercase() && !follows_capital {
            words.push(' ');
        }
        follows_capital = letter.is_uppercase();
        words.extend(letter.to_lowercase());
    }
    format!("The {}.", words.replace('_', " "))
}

fn new_tag(wanted: &Wanted) -> Text {
    let name = wanted.name.trim_start_matches('@');
    format!("<param name=\"{name}\">{}</param>", description(name)).into()
}

/// Puts the `<param>` tags of a declaration in the new order.
pub(super) fn edit_tags(
    editor: &mut Editor,
    document: &Document,
    function: Node,
    signature: &Signature,
) -> Result<(), EditError> {
    let (text, Some(comment)) = (document.text(), document.tree.doc_comment(function)) else {
        return Ok(());
    };
    let name_of = |node: &Node| match node.shape() {
        Shape::Parameter { name, .. } => name.name(),
        _ => Name::default(),
    };
    let names: Vec<_> = parameters_of(function).iter().map(name_of).collect();
    // Each tag, with the position of its parameter.
    let mut tags = Vec::new();
    for reference in document.tree.doc_references_before(function.span().start) {
        let DocTarget::Parameter(ident) = reference.target else { continue };
        let Some(old) = names.iter().position(|&name| name == ident.name()) else { continue };
        let Some(element) = element_around(text, comment.span, reference.value.start) else {
            continue;
        };
        if reference.describes {
            tags.push((old, element));
        } else if signature.position_of(old).is_none() {
            editor.plan.change.replace(document.part(element)?, format!("<c>{}</c>", ident.name()));
        }
    }
    let start_of_line = |at: u32| {
        let before = line_before(text, at);
        let content = before.trim_start().trim_start_matches(['/', '*']).trim_start();
        format!("\n{}", before[..before.len() - content.len()].replace("/**", " * "))
    };
    let (Some(&(_, first)), Some(&(_, last))) = (tags.first(), tags.last()) else {
        // A comment has tags for all parameters or for none, and the file shows which is its habit.
        let ends =
            ["</summary>", "</typeparam>"].map(|end| Some(comment.text.rfind(end)? + end.len()));
        if let Some(end) = ends.into_iter().flatten().max()
            && names.is_empty()
            && (text.contains("<param ") || comment.text.contains("<returns"))
        {
            let end = comment.span.start + end as u32;
            let new = signature.added().map(|it| Text::of(start_of_line(end)).then(new_tag(it)));
            editor.plan.change.replace(document.part(Span::empty(end))?, Text::joined(new, ""));
        }
        return Ok(());
    };
    let mut new = Vec::new();
    for slot in &signature.slots {
        if let Slot::Added(wanted) = slot {
            new.push(new_tag(wanted));
        }
        for &(_, span) in tags.iter().filter(|(old, _)| slot.old() == Some(*old)) {
            new.push(document.part(span)?.into());
        }
    }
    // Whatever stands between two tags follows them all.
    for pair in tags.windows(2).filter(|pair| pair[0].1.end <= pair[1].1.start) {
        let gap = &text[pair[0].1.end as usize..pair[1].1.start as usize];
        let is_margin = |it: char| it.is_whitespace() || it == '/' || it == '*';
        let start = pair[1].1.start - gap.trim_start_matches(is_margin).len() as u32;
        let length = gap.trim_matches(is_margin).len() as u32;
        if length > 0 {
            new.push(document.part(Span::new(start, start + length))?.into());
        }
    }
    let mut all = Span::new(first.start, last.end);
    let margin = line_before(text, all.start).trim_start();
    if new.is_empty() && margin.trim_end() == "///" && line_after(text, all.end).trim().is_empty() {
        all = with_own_lines(text, Span::new(all.start - margin.len() as u32, all.end));
    }
    editor.plan.change.replace(document.part(all)?, Text::joined(new, &start_of_line(first.start)));
    Ok(())
}

pub(super) fn edit_cref<'s>(
    editor: &mut Editor<'s>,
    target: &Target<'s>,
    usage: &Usage,
) -> Result<(), EditError> {
    let (document, signature) = (editor.document(usage.file), &target.signature);
    let cref = document.tree.doc_references().find_map(|it| match it.target {
        DocTarget::Cref(node) if it.value.contains(usage.at) => Some(node.shape()),
        _ => None,
    });
    let Some(Shape::Cref { member, params: Some(params), .. }) = cref else { return Ok(()) };
    let old: Vec<_> = params.iter().collect();
    if !signature.reshapes() || old.len() != signature.old.len() {
        return Ok(());
    }
    let home = Home { document: &document, offset: usage.at };
    let member_named = usage.symbol.map_or(target.entity, |it| target.entity.related(it));
    let type_arguments = super::declarations::type_arguments(editor, target, member_named, &home)?;
    let mut items = Vec::new();
    for slot in &signature.slots {
        let keyword = |passing: Passing| match passing.ref_kind {
            sharpsight_syntax::RefKind::In => "in ",
            sharpsight_syntax::RefKind::RefReadonly => "ref readonly ",
            _ => passing.keyword(),
        };
        let text = match (slot, slot.altered(|it| it.ty || it.passing), slot.old()) {
            (Slot::Added(wanted), ..) | (_, Some(wanted), _) => {
                let ty = wanted
                    .ty
                    .spell(editor, &home, &type_arguments)?
                    .replace('<', "{")
                    .replace('>', "}");
                format!("{}{ty}", keyword(wanted.passing)).into()
            }
            (.., position) => document.part_of(old[position.unwrap_or_default()])?.into(),
        };
        items.push(Item { text, old: None });
    }
    match WrittenList::after(&document, member.span().end, &old)? {
        Some(list) => list.replace(&mut editor.plan.change, items),
        None => Ok(()),
    }
}
