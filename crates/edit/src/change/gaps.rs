//! Takes declarations, statements and directives out of a file as a person would: with their lines,
//! and with the blank line that set them apart.

use sharpsight_syntax::Span;

use crate::code::layout::{line_after, line_before, starts_line, with_own_lines};

/// The lines that make no sense once nothing stands between them.
const WRAPPERS: [(&str, &str); 4] = [
    ("#if", "#endif"),
    ("#region", "#endregion"),
    ("#pragma warning disable", "#pragma warning restore"),
    ("<ItemGroup", "</ItemGroup>"),
];

/// What to remove for some spans, in order. `insertions` are the offsets at which new text goes. A
/// gap that new text fills keeps its blank lines.
pub(super) fn closed(text: &str, spans: &[Span], insertions: &[u32]) -> Vec<Span> {
    close(text, spans, insertions, true)
}

/// The same for a patch, which leaves an emptied `#if` or `#region` as it is.
pub(crate) fn closed_within_directives(text: &str, spans: &[Span]) -> Vec<Span> {
    close(text, spans, &[], false)
}

fn close(text: &str, spans: &[Span], insertions: &[u32], unwraps: bool) -> Vec<Span> {
    let mut gaps = spans.to_vec();
    loop {
        gaps = joined(text, gaps, insertions);
        let widen = |&gap: &Span| {
            let gap = if is_lines(text, gap) { gap } else { with_own_lines(text, gap) };
            wrapped(text, gap)
                .filter(|&whole| unwraps && !is_filled(whole, insertions))
                .unwrap_or(gap)
        };
        let wider: Vec<_> = gaps.iter().map(widen).collect();
        if wider == gaps {
            break;
        }
        gaps = wider;
    }
    let finish = |gap: Span| {
        let wider =
            if is_lines(text, gap) { with_blank_lines(text, gap) } else { with_spaces(text, gap) };
        if is_filled(gap, insertions) || has_inside(wider, insertions) { gap } else { wider }
    };
    gaps.into_iter().map(finish).collect()
}

fn is_filled(span: Span, insertions: &[u32]) -> bool {
    insertions.iter().any(|at| (span.start..=span.end).contains(at))
}

fn has_inside(span: Span, insertions: &[u32]) -> bool {
    insertions.iter().any(|&at| span.start < at && at < span.end)
}

fn is_lines(text: &str, span: Span) -> bool {
    line_before(text, span.start).is_empty()
        && (line_before(text, span.end).is_empty() || span.end as usize == text.len())
}

/// Makes one of the spans that overlap, or have only white space between them.
fn joined(text: &str, mut spans: Vec<Span>, insertions: &[u32]) -> Vec<Span> {
    spans.sort();
    let mut result: Vec<Span> = Vec::new();
    for span in spans {
        let adjoins = |last: &Span| {
            span.start < last.end || {
                let between = Span::new(last.end, span.start);
                text[between.range()].trim().is_empty()
                    && !is_filled(between, insertions)
                    && is_lines(text, *last) == is_lines(text, span)
            }
        };
        match result.last_mut() {
            Some(last) if adjoins(last) => last.end = last.end.max(span.end),
            _ => result.push(span),
        }
    }
    result
}

/// The last line before an offset that is not blank, with the offset of its first character.
fn line_above(text: &str, at: u32) -> (u32, &str) {
    let end = text[..at as usize].trim_end().len() as u32;
    let line = line_before(text, end).trim_start();
    (end - line.len() as u32, line)
}

fn line_below(text: &str, at: u32) -> (u32, &str) {
    let start = (text.len() - text[at as usize..].trim_start().len()) as u32;
    (start, line_after(text, start).trim_end())
}

/// A gap with the pair of lines around it, if it is all that they hold.
fn wrapped(text: &str, gap: Span) -> Option<Span> {
    let ((start, above), (last, below)) = (line_above(text, gap.start), line_below(text, gap.end));
    let is_pair =
        |&(open, close): &(&str, &str)| above.starts_with(open) && below.starts_with(close);
    let warnings = |line: &str| {
        let code = line.split("//").next().unwrap_or_default();
        code.split_whitespace().skip(3).collect::<String>()
    };
    let is_wrapped = is_lines(text, gap)
        && WRAPPERS.iter().any(is_pair)
        && (!above.starts_with("#pragma") || warnings(above) == warnings(below))
        && !above.contains("/>");
    is_wrapped.then(|| with_own_lines(text, Span::new(start, last + below.len() as u32)))
}

fn with_blank_lines(text: &str, gap: Span) -> Span {
    let ((above_at, above), (below_at, below)) =
        (line_above(text, gap.start), line_below(text, gap.end));
    let start = match above {
        "" => 0,
        _ => with_own_lines(text, Span::new(above_at, above_at + above.len() as u32)).end,
    };
    let end = below_at - line_before(text, below_at).len() as u32;
    let starts_any = |line: &str, starts: &[&str]| starts.iter().any(|it| line.starts_with(it));
    let is_first = above.is_empty() || above.ends_with('{') || starts_any(above, &["#if", "#el"]);
    if below.is_empty() {
        Span::new(start, text.len() as u32)
    } else if start < gap.start && end > gap.end || is_first && start == gap.start {
        Span::new(gap.start, end)
    } else if starts_any(below, &["}", "#endif", "#el", "</"]) {
        Span::new(start, gap.end)
    } else {
        gap
    }
}

/// Code that shares its line takes the spaces on one side along.
fn with_spaces(text: &str, gap: Span) -> Span {
    let (before, after) = (line_before(text, gap.start), line_after(text, gap.end));
    if starts_line(text, gap.start) {
        Span::new(gap.start, gap.end + (after.len() - after.trim_start().len()) as u32)
    } else {
        Span::new(gap.start - (before.len() - before.trim_end().len()) as u32, gap.end)
    }
}
