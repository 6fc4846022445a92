//! The file around a new interface: the header, the `using`s and the namespaces of the type's own.

use sharpsight_syntax::{Kind, Node, Shape, Span};

use super::conditions::{self, Condition};
use super::copying::Copier;
use crate::change::Text;
use crate::code::layout::{indentation, line_before, lines_of, starts_line};
use crate::code::{Document, next_token};

/// The indentation of the outermost type around a declaration.
pub(super) fn margin(document: &Document, declaration: Node) -> String {
    let outermost = declaration.ancestors().filter(|it| it.kind() == Kind::TypeDecl).last();
    let start = outermost.unwrap_or(declaration).span().start;
    match starts_line(document.text(), start) {
        true => line_before(document.text(), start).to_owned(),
        false => String::new(),
    }
}

/// `conditions` are those that the type stands under.
pub(super) fn around(
    copier: &Copier,
    document: &Document,
    declaration: Node,
    conditions: &[Condition],
    name: &str,
    interface: Text,
) -> Text {
    let text = document.text();
    let mut containers: Vec<_> =
        declaration.ancestors().filter(|it| it.kind() != Kind::TypeDecl).collect();
    containers.reverse();
    let (header, header_end) = header(document, name);
    let (mut opening, mut closing) = (String::new(), String::new());
    let mut written = Vec::new();
    for (depth, &container) in containers.iter().enumerate() {
        if let Shape::Namespace { name, file_scoped, .. } = container.shape() {
            let margin = indentation(line_before(text, container.span().start));
            opening += &format!("{margin}namespace {}", name.text());
            if file_scoped {
                opening += ";\n\n";
            } else {
                let has_own_line = starts_line(text, next_token(text, name.span().end));
                opening +=
                    &if has_own_line { format!("\n{margin}{{\n") } else { " {\n".to_owned() };
                closing = format!("{margin}}}\n{closing}");
            }
        }
        let mut usings = usings_in(copier, document, container, conditions, &mut written);
        // What the other parts of the type import goes where this part has its own.
        let has_usings =
            |it: &Node| it.children().any(|child| child.kind() == Kind::UsingDirective);
        if depth == containers.iter().rposition(has_usings).unwrap_or(0) {
            let mut others: Vec<_> = copier
                .documents
                .values()
                .filter(|it| it.original.path != document.original.path)
                .collect();
            others.sort_by_key(|it| &it.original.path);
            for other in others {
                let holds_usings =
                    |it: Node| matches!(it.kind(), Kind::CompilationUnit | Kind::Namespace);
                for container in
                    other.tree.root().descendants_where(holds_usings).filter(|&it| holds_usings(it))
                {
                    usings += &usings_in(copier, other, container, conditions, &mut written);
                }
            }
        }
        if !usings.is_empty() {
            opening += &format!("{usings}\n");
        }
    }
    let settings = settings(text, Span::new(header_end, declaration.span().start));
    let code = Text::of(opening).then(settings).then(interface).then(closing);
    Text::of(header).then(conditions::wrap(conditions, code))
}

/// The comments and settings at the top of a file, and the offset at which they end.
fn header(document: &Document, name: &str) -> (String, u32) {
    let text = document.text();
    let first = document.tree.root().children().next();
    let mut end = first.map_or(0, |it| it.span().start);
    end -= line_before(text, end).len() as u32;
    // The comments right above a type are that type's.
    if first.is_some_and(|it| {
        !matches!(it.kind(), Kind::UsingDirective | Kind::Namespace | Kind::ExternAlias)
    }) {
        let blank =
            lines_of(&text[..end as usize]).filter(|(_, line)| line.trim().is_empty()).last();
        end = blank.map_or(0, |(start, line)| start + line.len() as u32);
    }
    // From the first `#if` on, the text belongs to some frameworks only.
    let condition = conditions::directives(text, end).find(|(_, line)| line.starts_with("#if"));
    end = condition.map_or(end, |(start, _)| start);
    let old_name = document.original.path.file_name().unwrap_or_default().to_string_lossy();
    let mut header = text[..end as usize]
        .trim_start_matches('\u{feff}')
        .replace(&*old_name, &format!("{name}.cs"));
    if header.matches("#region").count() != header.matches("#endregion").count() {
        header = header
            .split_inclusive('\n')
            .filter(|line| !line.contains("#region") && !line.contains("#endregion"))
            .collect();
    }
    (header.trim_start().to_owned(), end)
}

/// The `#nullable` and `#pragma warning disable` in a span that still hold at its end.
fn settings(text: &str, span: Span) -> String {
    let mut lines: Vec<String> = Vec::new();
    for (_, line) in
        conditions::directives(text, span.end).filter(|(start, _)| *start >= span.start)
    {
        if line.starts_with("#nullable") {
            lines.retain(|it| !it.starts_with("#nullable"));
            lines.push(line);
        } else if line.starts_with("#pragma warning restore") {
            lines.retain(|it| !it.starts_with("#pragma"));
        } else if line.starts_with("#pragma warning disable") {
            lines.push(line);
        }
    }
    if lines.is_empty() { String::new() } else { lines.join("\n") + "\n\n" }
}

/// The lines of the directives in a file or a namespace that the interface needs.
fn usings_in(
    copier: &Copier,
    document: &Document,
    container: Node,
    outer: &[Condition],
    written: &mut Vec<String>,
) -> String {
    let (text, model) = (document.text(), document.snapshot.model());
    // A missing package may add to any namespace, but hardly to one of the solution or the runtime.
    let is_known = |namespace: &str| {
        let compiled =
            || model.referenced_types(document.file.compilation, |it, _| it == namespace);
        model.compilation_ids().flat_map(|id| model.source_namespaces(id)).any(|it| it == namespace)
            || namespace.starts_with("System") && !compiled().is_empty()
    };
    let mut lines = String::new();
    for directive in container.children() {
        let is_needed = match directive.shape() {
            Shape::ExternAlias { .. } => true,
            Shape::UsingDirective { is_global: true, .. } => false,
            Shape::UsingDirective { alias: Some(alias), .. } => copier.words.contains(alias.text()),
            Shape::UsingDirective { target, .. } => {
                let target = target.text().trim_start_matches("global::");
                // Inside a namespace, a directive may leave out the start of a name.
                let is_it = |it: &String| {
                    it == target
                        || container.kind() == Kind::Namespace
                            && it.ends_with(&format!(".{target}"))
                };
                copier.imports.iter().any(is_it) || copier.has_unknown && !is_known(target)
            }
            _ => false,
        };
        let is_authored = document.snapshot.is_authored(document.file, directive.span().end - 1)
            || document.is_markup();
        if is_needed && is_authored && !written.iter().any(|it| it == directive.text()) {
            written.push(directive.text().to_owned());
            let own = conditions::beyond(outer, text, directive.span().start);
            lines.extend(own.iter().flatten().map(|line| format!("{line}\n")));
            lines += &format!(
                "{}{}\n",
                indentation(line_before(text, directive.span().start)),
                directive.text()
            );
            lines += &"#endif\n".repeat(own.len());
        }
    }
    lines
}
