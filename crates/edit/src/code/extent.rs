//! All the text that belongs to a declaration, and what is left of a file without it.

use sharpsight_syntax::{Kind, Node, Shape, Span, lexemes};

use super::Document;
use super::directives::unpaired_directives;
use super::layout::{line_after, line_before, starts_line};
use crate::EditError;
use crate::change::Part;

/// The span of a line without its margins, and the line, for the line before the one at an offset.
fn previous_line(text: &str, at: u32) -> Option<(u32, &str)> {
    let before = text[..at as usize - line_before(text, at).len()].strip_suffix('\n')?;
    let line = line_before(before, before.trim_end_matches('\r').len() as u32).trim_start();
    let end = before.trim_end_matches('\r').len();
    Some(((end - line.len()) as u32, line.trim_end()))
}

/// The end and the text of the line after the one at an offset.
fn next_line(text: &str, at: u32) -> Option<(u32, &str)> {
    let start = at + text[at as usize..].find('\n')? as u32 + 1;
    let line = line_after(text, start).trim_end();
    Some((start + line.len() as u32, line.trim_start()))
}

/// A declaration or a statement with its comments, and with the directives and the uncompiled
/// attributes that make no sense without it.
pub(crate) fn with_comments(document: &Document, node: Node) -> Result<Part, EditError> {
    let own = document.part_of(node)?;
    let text = &*own.file.text;
    let doc = document.tree.doc_comment(node).map(|doc| document.part(doc.span)).transpose()?;
    let mut span = Span::new(doc.map_or(own.span.start, |doc| doc.span.start), own.span.end);
    let rest = line_after(text, span.end).trim_end();
    if lexemes(rest).is_empty() && (!rest.contains("/*") || rest.ends_with("*/")) {
        span.end += rest.len() as u32;
    }
    let tangled =
        || document.refusal(node.span().start, "this lies partly inside an #if or a #region");
    loop {
        let code = &text[span.range()];
        let unpaired = unpaired_directives(code);
        let pragmas = |action: &str| code.matches(&format!("#pragma warning {action}")).count();
        let above = previous_line(text, span.start).filter(|_| starts_line(text, span.start));
        let below = next_line(text, span.end);
        if let Some(&first) = unpaired.first() {
            match first {
                "if" | "region" => span.end = below.ok_or_else(tangled)?.0,
                _ => span.start = above.ok_or_else(tangled)?.0,
            }
        } else if let Some((end, line)) = below
            && line.starts_with("#pragma warning restore")
            && pragmas("disable") > pragmas("restore")
        {
            span.end = end;
        } else if let Some((start, line)) = above
            && line.starts_with("#pragma warning disable")
            && pragmas("disable") < pragmas("restore")
        {
            span.start = start;
        } else if let Some(start) =
            above.and_then(|(start, line)| start_of_prelude(text, start, line))
        {
            span.start = start;
        } else {
            break;
        }
    }
    // For Razor, the offsets of the tree and of the text differ.
    let in_tree = Span::new(
        node.span().start.saturating_sub(own.span.start - span.start),
        node.span().end + (span.end - own.span.end),
    );
    let mut siblings = node.parent().into_iter().flat_map(Node::children);
    if !document.is_markup()
        && siblings.any(|other| other != node && in_tree.contains(other.span().start))
    {
        return Err(tangled());
    }
    Ok(own.with(span))
}

/// Where a comment or some attributes start that end on a line, if that line has nothing else.
fn start_of_prelude(text: &str, start: u32, line: &str) -> Option<u32> {
    let is_attribute = |line: &str| {
        line.starts_with('[')
            && line.ends_with(']')
            && !line.starts_with("[assembly")
            && !line.starts_with("[module")
    };
    // A comment at the very top is the file's header.
    let is_header = |start: u32| {
        !line.starts_with("///") && text[..start as usize].lines().all(|it| it.starts_with("//"))
    };
    if line.starts_with("//") {
        return (!is_header(start)).then_some(start);
    }
    if line.ends_with("*/") {
        let opening = text[..start as usize + line.len()].rfind("/*")? as u32;
        return (opening > 0 && starts_line(text, opening)).then_some(opening);
    }
    if !line.starts_with("#endif") {
        return None;
    }
    let (mut at, mut has_attribute) = (start, false);
    loop {
        let (start, line) = previous_line(text, at)?;
        if line.starts_with("#if") {
            return has_attribute.then_some(start);
        }
        has_attribute |= is_attribute(line);
        if !is_attribute(line) && !line.starts_with("//") && !line.starts_with("#el") {
            return None;
        }
        at = start;
    }
}

/// Whether a line is a `using` directive that only its own file sees.
pub(crate) fn is_using_line(line: &str) -> bool {
    let line = line.trim();
    let target = line.strip_prefix("using ").and_then(|rest| rest.strip_suffix(';'));
    target.is_some_and(|it| {
        !it.contains('(')
            && it
                .split('=')
                .next()
                .is_some_and(|name| !name.trim().trim_start_matches("static ").contains(' '))
    })
}

/// Whether a file has nothing outside some spans but comments, namespaces and its own `using`s.
pub(crate) fn is_emptied(document: &Document, gone: &[Span]) -> bool {
    let (tree, text) = (&document.tree, document.text());
    let is_frame = |at: u32| {
        if tree.inactive_spans().iter().any(|span| span.contains(at)) {
            return is_using_line(line_after(text, at - line_before(text, at).len() as u32));
        }
        let innermost = tree.node_at(at);
        let mut around = std::iter::once(innermost).chain(innermost.ancestors());
        let holder = around.find(|it| !matches!(it.kind(), Kind::Name | Kind::MemberAccess));
        holder.is_some_and(|it| matches!(it.kind(), Kind::Namespace | Kind::ExternAlias))
            || tree.usings().any(|it| {
                it.span().contains(at)
                    && matches!(it.shape(), Shape::UsingDirective { is_global: false, .. })
            })
    };
    let mut starts = lexemes(text).into_iter().map(|lexeme| lexeme.span.start);
    !document.is_markup()
        && starts.all(|at| gone.iter().any(|span| span.contains(at)) || is_frame(at))
}

/// The comments that a file starts with, such as its licence, and its `#define`s. They end before
/// `limit`.
pub(crate) fn header(text: &str, limit: u32) -> &str {
    let first_token = lexemes(text).first().map_or(limit, |first| first.span.start.min(limit));
    let before = &text[..first_token as usize];
    let lasting = ["#if", "#nullable", "#pragma"].iter().filter_map(|it| before.find(it)).min();
    let header = &before[..lasting.unwrap_or(before.len())];
    if unpaired_directives(header).is_empty() { header.trim() } else { "" }
}

/// The namespace block around a declaration if it holds nothing else, and otherwise the declaration.
pub(crate) fn with_emptied_namespace(document: &Document, declaration: Part) -> Part {
    let blocks = document
        .tree
        .root()
        .descendants_where(|it| matches!(it.kind(), Kind::CompilationUnit | Kind::Namespace));
    let is_emptied = |node: &Node| match node.shape() {
        Shape::Namespace { name, file_scoped: false, .. }
            if node.span().covers(declaration.span) =>
        {
            let text = document.text();
            text[name.span().end as usize..declaration.span.start as usize].trim() == "{"
                && text[declaration.span.end as usize..node.span().end as usize].trim() == "}"
        }
        _ => false,
    };
    let emptied = blocks.filter(|_| !document.is_markup()).find(is_emptied);
    emptied.map_or(declaration.clone(), |node| declaration.with(node.span()))
}

/// A statement with its comments. One above it that heads the next statement too is left out.
pub(crate) fn with_own_comments(document: &Document, statement: Node) -> Result<Part, EditError> {
    let whole = with_comments(document, statement)?;
    let next = next_line(&whole.file.text, whole.span.end).map_or("", |(_, line)| line);
    let is_last_of_group = next.is_empty() || next.starts_with('}') || next.starts_with("//");
    let start =
        if is_last_of_group { whole.span.start } else { document.part_of(statement)?.span.start };
    Ok(whole.with(Span::new(start, whole.span.end)))
}
