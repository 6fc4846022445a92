//! Puts a `using` directive where its file would have it.

use sharpsight_check::editor_setting;
use sharpsight_syntax::{Kind, Node, Shape};

use super::Document;
use super::layout::{indentation, line_after, line_before, starts_line};
use crate::EditError;
use crate::change::SourceChange;

/// The namespace of a directive that is neither global, static nor an alias.
pub(crate) fn imported<'t>(directive: Node<'t>) -> Option<&'t str> {
    match directive.shape() {
        Shape::UsingDirective { is_global: false, is_static: false, alias: None, target } => {
            Some(target.text())
        }
        _ => None,
    }
}

fn is_system(namespace: &str) -> bool {
    namespace.split('.').next() == Some("System")
}

/// Imports a namespace, unless the file does. Several that go to one place stand in the order of
/// the calls.
pub(crate) fn add(
    change: &mut SourceChange,
    document: &Document,
    namespace: &str,
) -> Result<(), EditError> {
    let (text, file) = (document.text(), &document.original);
    if document.is_markup() {
        let mut lines = super::layout::lines_of(&file.text);
        let first_other =
            lines.find(|(_, line)| !line.starts_with("@page") && !line.starts_with("@using"));
        change.insert(
            file,
            first_other.map_or(0, |(start, _)| start),
            format!("@using {namespace}\n"),
        );
        return Ok(());
    }
    let holds_usings = |node: Node| matches!(node.kind(), Kind::CompilationUnit | Kind::Namespace);
    let all: Vec<_> = document.tree.root().descendants_where(holds_usings).collect();
    let is_unconditional = |node: &Node| {
        let before = &text[..node.span().start as usize];
        before.matches("#if").count() == before.matches("#endif").count()
    };
    let directives = all
        .iter()
        .copied()
        .filter(|node| node.kind() == Kind::UsingDirective)
        .filter(is_unconditional);
    let plain: Vec<_> =
        directives.clone().filter_map(|node| Some((node, imported(node)?))).collect();
    if plain.iter().any(|&(_, own)| own == namespace) {
        return Ok(());
    }
    let setting =
        editor_setting(document.snapshot, document.file, "dotnet_sort_system_directives_first");
    let has_system_later =
        plain.windows(2).any(|pair| !is_system(pair[0].1) && is_system(pair[1].1));
    let is_system_first = !has_system_later && setting != Some("false");
    let rank =
        |name: &str| (is_system_first && !is_system(name), name.to_lowercase().replace('.', " "));

    let directive = format!("using {namespace};");
    let margin = |node: Node| indentation(line_before(text, node.span().start));
    let separator = |node: Node| {
        if starts_line(text, node.span().start) {
            format!("\n{}", margin(node))
        } else {
            " ".to_owned()
        }
    };
    let is_global =
        |node: &Node| matches!(node.shape(), Shape::UsingDirective { is_global: true, .. });
    let earlier = plain.iter().rfind(|(_, own)| rank(own) < rank(namespace)).map(|&(node, _)| node);
    if let Some(earlier) =
        earlier.or_else(|| directives.clone().rfind(is_global).filter(|_| plain.is_empty()))
    {
        // A comment on the line of the directive before stays with that.
        let rest = line_after(text, earlier.span().end);
        let end = earlier.span().end
            + if rest.trim_start().starts_with("//") { rest.len() as u32 } else { 0 };
        change.insert(file, end, format!("{}{directive}", separator(earlier)));
    } else if let Some(first) =
        plain.first().map(|&(node, _)| node).or_else(|| directives.clone().next())
    {
        change.insert(file, first.span().start, format!("{directive}{}", separator(first)));
    } else {
        add_first(change, document, &directive);
    }
    Ok(())
}

/// The first directive goes below the file's header, and above the comments of its first member.
fn add_first(change: &mut SourceChange, document: &Document, directive: &str) {
    let text = document.text();
    let first = document.tree.root().children().find(|node| node.kind() != Kind::ExternAlias);
    let code = first.map_or(text.len(), |node| node.span().start as usize);
    let (mut offset, mut depth) = (0, 0);
    for (start, line) in super::layout::lines_of(&text[..code]) {
        depth += i32::from(line.starts_with("#if")) - i32::from(line.starts_with("#endif"));
        let ends_header = line.trim().is_empty() && line.ends_with('\n')
            || line.starts_with("#:")
            || line.starts_with("#!")
            || line.starts_with("extern ");
        if ends_header && depth == 0 {
            offset = start + line.len() as u32;
        }
    }
    // A namespace has no comments of its own, so all above it is the header.
    if first.is_some_and(|node| node.kind() == Kind::Namespace) && depth == 0 {
        offset = (code - line_before(text, code as u32).len()) as u32;
    }
    change.insert(&document.original, offset, format!("{directive}\n"));
    change.insert_last(&document.original, offset, "\n");
}
