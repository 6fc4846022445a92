//! Puts a `using` directive where its file would have it.

use sharpsight_check::editor_setting;
use sharpsight_syntax::{Kind, Node, Shape, Span};

use super::Document;
use super::layout::{after_line_comment, indentation, line_before, starts_line, with_own_lines};
use crate::EditError;
use crate::change::{SourceChange, Text};

/// The namespace of a directive that is neither global, static nor an alias.
pub(crate) fn imported<'t>(directive: Node<'t>) -> Option<&'t str> {
    match directive.shape() {
        Shape::UsingDirective { is_global: false, is_static: false, alias: None, target } => {
            Some(target.text())
        }
        _ => None,
    }
}

pub(crate) fn is_system(namespace: &str) -> bool {
    namespace.split('.').next() == Some("System")
}

/// Whether a file has `System` before the other namespaces.
pub(crate) fn is_system_first(document: &Document) -> bool {
    let setting =
        editor_setting(document.snapshot, document.file, "dotnet_sort_system_directives_first");
    let plain: Vec<_> = document.tree.usings().filter_map(imported).collect();
    setting != Some("false") && !plain.windows(2).any(|it| !is_system(it[0]) && is_system(it[1]))
}

/// The key by which directives are sorted.
pub(crate) fn rank(namespace: &str, is_system_first: bool) -> (bool, String) {
    (is_system_first && !is_system(namespace), namespace.to_lowercase().replace('.', " "))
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
    let is_system_first = is_system_first(document);
    let rank = |name: &str| rank(name, is_system_first);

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
        let end = after_line_comment(text, earlier.span().end);
        // Whole lines stay right if the directives around them are taken out.
        let own = Span::new(earlier.span().start, end);
        match with_own_lines(text, own) {
            lines if text[lines.range()].ends_with('\n') => {
                change.insert(file, lines.end, format!("{}{directive}\n", margin(earlier)));
            }
            _ => change.insert(file, end, format!("{}{directive}", separator(earlier))),
        }
    } else if let Some(first) =
        plain.first().map(|&(node, _)| node).or_else(|| directives.clone().next())
    {
        let start = first.span().start;
        if starts_line(text, start) {
            let margin = margin(first);
            change.insert(file, start - margin.len() as u32, format!("{margin}{directive}\n"));
        } else {
            change.insert(file, start, format!("{directive} "));
        }
    } else {
        add_first(change, document, directive.into());
    }
    Ok(())
}

/// Adds lines with other directives, such as aliases, after those that the file has.
pub(crate) fn add_lines(change: &mut SourceChange, document: &Document, lines: Text) {
    let text = document.text();
    let is_plain = |node: &Node| super::Setting::at(text, node.span().start).conditions.is_empty();
    match document.tree.usings().filter(is_plain).last() {
        Some(last) => {
            let end = last.span().end;
            let next = text[end as usize..].find('\n').map_or(end, |at| end + at as u32 + 1);
            change.insert(&document.original, next, lines.then("\n"));
        }
        None => add_first(change, document, lines),
    }
}

/// The first directive goes below the file's header, and above the comments of its first member.
fn add_first(change: &mut SourceChange, document: &Document, directive: Text) {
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
    change.insert(&document.original, offset, directive.then("\n"));
    change.insert_last(&document.original, offset, "\n");
}
