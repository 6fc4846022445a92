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

use crate::code::layout::{indentation, line_after, line_before, lines_of, starts_line};

/// The offset of its end, or `None` if that is in doubt.
pub(super) fn end_of(declaration: &Written) -> Option<u32> {
    let node = declaration.node;
    let tree = node.tree();
    let text = &**tree.text();
    let span = node.span();
    let errors = tree.errors().iter().map(|error| error.span.start);
    let errors: Vec<_> = errors.filter(|at| (span.start..=span.end).contains(at)).collect();
    let has_paired_braces = tree.errors().is_empty() || tree.has_paired_braces();
    let depth = indentation(line_before(text, span.start));
    let shallow = shallow_lines(declaration, depth);
    if !errors.is_empty() && hides_closing_brace(text, &shallow, depth) {
        return None;
    }

    // The parser is right if all that is broken lies within the declaration's own blocks.
    let is_in_block =
        |&at: &u32| node.descendants().any(|it| it.kind() == Kind::Block && it.span().contains(at));
    if has_paired_braces && errors.iter().all(is_in_block) && !holds_its_neighbours(declaration) {
        return Some(span.end);
    }
    if let Some(&line) = shallow.first() {
        return if starts_line(text, span.start) { end_in_line(text, line, depth) } else { None };
    }

    // It is one line, or its later lines all hang below the first.
    let code = node.text();
    let is_one_line = !code.contains('\n');
    let is_certain = if has_paired_braces {
        let has_no_inner_end = !code.trim_end_matches(';').contains([';', '}']);
        (is_one_line && code.ends_with('}')) || has_no_inner_end
    } else {
        let is_last = tree.skip_trivia(span.end) as usize >= text.len();
        let may_have_taken_a_brace = !is_one_line && code.ends_with('}');
        errors.is_empty() && starts_line(text, span.start) && !may_have_taken_a_brace && !is_last
    };
    let is_cut_short = !code.ends_with([';', '}']) && !line_after(text, span.end).trim().is_empty();
    if is_certain && !is_cut_short { Some(span.end) } else { None }
}

/// A line, after the offset of its start.
type Line<'t> = (u32, &'t str);

/// The offset of the `}` with which a line starts, if that stands at the declaration's own depth.
fn closing_brace((start, line): Line, depth: &str) -> Option<u32> {
    let is_closing = line.strip_prefix(depth)?.starts_with('}');
    if is_closing { Some(start + depth.len() as u32) } else { None }
}

/// A comment or a string that was left open runs over the closing brace, and on into the next
/// members.
fn hides_closing_brace(text: &str, lines: &[Line], depth: &str) -> bool {
    let lexemes = lexemes(text);
    let is_token = |at: u32| lexemes.binary_search_by_key(&at, |lexeme| lexeme.span.start).is_ok();
    lines.iter().filter_map(|&line| closing_brace(line, depth)).any(|at| !is_token(at))
}

/// The end of a line's `}` or `};`, if it has no other code.
fn end_in_line(text: &str, line: Line, depth: &str) -> Option<u32> {
    let after_brace = closing_brace(line, depth)? + 1;
    match line_after(text, after_brace).split("//").next().unwrap_or_default().trim_end() {
        "" => Some(after_brace),
        ";" => Some(after_brace + 1),
        _ => None,
    }
}

/// Its lines after that of its name that are no deeper than `depth`, apart from those that go on
/// with its header.
fn shallow_lines<'t>(declaration: &Written<'t>, depth: &str) -> Vec<Line<'t>> {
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
