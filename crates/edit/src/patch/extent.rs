//! Where a declaration ends, in a file that may be half edited.
//!
//! After an unclosed brace the parser takes the members that follow for statements, so its end of
//! the declaration can lie far too late. Indentation is then the only witness of what the author
//! meant:
//!
//! ```text
//!     int Total(bool taxed)
//!     {
//!         if (taxed) {
//!             return 2;
//!     }                        <- Total ends here, where a brace is as deep as its first line
//!     int Tip() => 7;          <- and not after this, which parses as a local function
//! ```

use sharpsight_navigation::Written;
use sharpsight_syntax::{Kind, Node, Shape, lexemes};

use super::layout::{indentation, line_after, line_before, lines_of, starts_line};

/// The offset of its end, or `None` if that is in doubt.
pub(super) fn end_of(declaration: &Written) -> Option<u32> {
    let (node, tree) = (declaration.node, declaration.node.tree());
    let (text, span) = (&**tree.text(), node.span());
    let errors = tree
        .errors()
        .iter()
        .map(|error| error.span.start)
        .filter(|at| (span.start..=span.end).contains(at));
    let errors: Vec<_> = errors.collect();
    let (has_error, has_paired_braces) =
        (!errors.is_empty(), tree.errors().is_empty() || tree.has_paired_braces());
    let (depth, lexemes) = (indentation(line_before(text, span.start)), lexemes(text));
    let shallow = shallow_lines(declaration, depth);
    let is_token = |at: u32| lexemes.binary_search_by_key(&at, |lexeme| lexeme.span.start).is_ok();
    let closing_brace = |&(start, line): &(u32, &str)| {
        line.strip_prefix(depth)
            .is_some_and(|rest| rest.starts_with('}'))
            .then_some(start + depth.len() as u32)
    };
    // A comment or a string that was left open runs over the closing brace, and on into the next
    // members.
    let has_hidden_brace =
        has_error && shallow.iter().filter_map(closing_brace).any(|at| !is_token(at));
    if has_hidden_brace {
        return None;
    }
    let is_in_block =
        |&at: &u32| node.descendants().any(|it| it.kind() == Kind::Block && it.span().contains(at));
    if has_paired_braces && errors.iter().all(is_in_block) && !holds_its_neighbours(declaration) {
        return Some(span.end);
    }
    if let Some(first) = shallow.first() {
        let brace = closing_brace(first).filter(|_| starts_line(text, span.start))?;
        let rest = line_after(text, brace + 1);
        let code = rest.split("//").next().unwrap_or_default().trim_end();
        return matches!(code, "" | ";").then_some(brace + 1 + code.len() as u32);
    }
    // It is one line, or its later lines all hang below the first.
    let (ends_with_brace, is_one_line) = (node.text().ends_with('}'), !node.text().contains('\n'));
    let is_cut_short =
        !node.text().ends_with([';', '}']) && !line_after(text, span.end).trim().is_empty();
    let is_certain = if has_paired_braces {
        is_one_line && ends_with_brace || !node.text().trim_end_matches(';').contains([';', '}'])
    } else {
        let is_last = tree.skip_trivia(span.end) as usize >= text.len();
        !has_error && starts_line(text, span.start) && (is_one_line || !ends_with_brace) && !is_last
    };
    (is_certain && !is_cut_short).then_some(span.end)
}

/// Its lines after that of its name that are no deeper than `depth`, apart from those that go on
/// with its header.
fn shallow_lines<'t>(declaration: &Written<'t>, depth: &str) -> Vec<(u32, &'t str)> {
    let (name, end) = (declaration.name.start, declaration.node.span().end);
    let later = lines_of(&declaration.node.tree().text()[name as usize..]).skip(1);
    let inside =
        later.map(|(start, line)| (name + start, line)).take_while(|&(start, _)| start < end);
    let is_code =
        |line: &str| !line.is_empty() && !line.starts_with('#') && !line.starts_with("//");
    let shallow =
        inside.filter(|(_, line)| is_code(line.trim()) && indentation(line).len() <= depth.len());
    shallow.skip_while(|(_, line)| line.trim_start().starts_with([')', '{'])).collect()
}

/// Whether something is declared in it at its own depth, though its body is indented. That is how
/// it looks when one brace is missing in it, and a later member has one too many.
fn holds_its_neighbours(declaration: &Written) -> bool {
    let text = declaration.node.tree().text();
    let depth = indentation(line_before(text, declaration.node.span().start)).len();
    let is_declaration = |node: &Node| {
        matches!(node.shape(), Shape::LocalDeclaration { .. }) || Written::of(*node).is_some()
    };
    let own_lines =
        declaration.node.descendants().skip(1).filter(|node| starts_line(text, node.span().start));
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
