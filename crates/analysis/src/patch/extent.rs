//! Where a declaration ends, in a file that may be half edited.
//!
//! After an unclosed brace the parser takes the members that follow for statements, so its end of the declaration can
//! lie far too late. Indentation is then the only witness of what the author meant:
//!
//! ```text
//!     int Total(bool taxed)
//!     {
//!         if (taxed) {
//!             return 2;
//!     }                        <- Total ends here, where a brace is as deep as its first line
//!     int Tip() => 7;          <- and not after this, which parses as a local function
//! ```

use sharpsight_syntax::{Node, Shape};

use super::layout::{indentation, line_after, line_before, lines_of, starts_line};
use crate::written::Written;

/// The offset of its end, or `None` if that is in doubt.
pub(super) fn end_of(declaration: &Written) -> Option<u32> {
    let (node, tree) = (declaration.node, declaration.node.tree());
    let (text, span) = (&**tree.text(), node.span());
    let has_error = tree.errors().iter().any(|error| (span.start..=span.end).contains(&error.span.start));
    let has_paired_braces = tree.errors().is_empty() || tree.has_paired_braces();
    if !has_error && has_paired_braces && !holds_its_neighbours(declaration) {
        return Some(span.end);
    }
    let depth = indentation(line_before(text, span.start));
    if let Some((start, line)) = first_shallow_line(declaration, depth) {
        let is_closing_brace = line.strip_prefix(depth).is_some_and(|rest| rest.trim_end() == "}");
        return (is_closing_brace && starts_line(text, span.start)).then(|| start + depth.len() as u32 + 1);
    }
    // It is one line, or its later lines all hang below the first.
    let (ends_with_brace, is_one_line) = (node.text().ends_with('}'), !node.text().contains('\n'));
    let is_cut_short = !node.text().ends_with([';', '}']) && !line_after(text, span.end).trim().is_empty();
    let is_certain = if has_paired_braces {
        is_one_line && ends_with_brace || !node.text().trim_end_matches(';').contains([';', '}'])
    } else {
        let is_last = tree.skip_trivia(span.end) as usize >= text.len();
        !has_error && starts_line(text, span.start) && (is_one_line || !ends_with_brace) && !is_last
    };
    (is_certain && !is_cut_short).then_some(span.end)
}

/// The first line after that of its name that is no deeper than `depth`, apart from its own opening brace.
fn first_shallow_line<'t>(declaration: &Written<'t>, depth: &str) -> Option<(u32, &'t str)> {
    let (name, end) = (declaration.name.start, declaration.node.span().end);
    let later = lines_of(&declaration.node.tree().text()[name as usize..]).skip(1);
    let inside = later.map(|(start, line)| (name + start, line)).take_while(|&(start, _)| start < end);
    let is_code = |line: &str| {
        !line.trim().is_empty() && !line.trim_start().starts_with('#') && !line.trim_start().starts_with("//")
    };
    let mut shallow = inside.filter(|(_, line)| is_code(line) && indentation(line).len() <= depth.len()).peekable();
    shallow.next_if(|(_, line)| line.trim_start().starts_with('{'));
    shallow.next()
}

/// Whether something is declared in it at its own depth, though its body is indented. That is how it looks when one
/// brace is missing in it, and a later member has one too many.
fn holds_its_neighbours(declaration: &Written) -> bool {
    let text = declaration.node.tree().text();
    let depth = indentation(line_before(text, declaration.node.span().start)).len();
    let is_declaration =
        |node: &Node| matches!(node.shape(), Shape::LocalDeclaration { .. }) || Written::of(*node).is_some();
    let own_lines = declaration.node.descendants().skip(1).filter(|node| starts_line(text, node.span().start));
    let mut is_indented = false;
    for node in own_lines.filter(|node| node.span().start > declaration.name.start) {
        let is_deeper = line_before(text, node.span().start).len() > depth;
        if is_indented && !is_deeper && is_declaration(&node) {
            return true;
        }
        is_indented |= is_deeper;
    }
    false
}
