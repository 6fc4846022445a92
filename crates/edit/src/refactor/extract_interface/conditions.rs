//! The `#if`s and the `#nullable` that hold at a place, to be said again in another file.

use crate::change::Text;
use crate::code::layout::lines_of;

/// One open `#if`: its own line, and those of the `#elif`s and the `#else` that have followed it.
pub(super) type Condition = Vec<String>;

/// The directives before an offset, without the white space after their `#`.
pub(super) fn directives(text: &str, offset: u32) -> impl Iterator<Item = (u32, String)> {
    lines_of(&text[..offset as usize]).filter_map(|(start, line)| {
        Some((start, format!("#{}", line.trim().strip_prefix('#')?.trim_start())))
    })
}

/// The conditions that are open at an offset, outermost first.
pub(super) fn at(text: &str, offset: u32) -> Vec<Condition> {
    let mut open: Vec<Condition> = Vec::new();
    for (_, directive) in directives(text, offset) {
        if directive.starts_with("#if") {
            open.push(vec![directive]);
        } else if directive.starts_with("#endif") {
            open.pop();
        } else if let Some(last) = open.last_mut().filter(|_| directive.starts_with("#el")) {
            last.push(directive);
        }
    }
    open
}

/// The conditions at an offset that are not among `outer`.
pub(super) fn beyond(outer: &[Condition], text: &str, offset: u32) -> Vec<Condition> {
    at(text, offset).into_iter().filter(|it| !outer.contains(it)).collect()
}

/// Puts whole lines under some conditions.
pub(super) fn wrap(conditions: &[Condition], lines: Text) -> Text {
    let opening: String = conditions.iter().flatten().map(|line| format!("{line}\n")).collect();
    Text::of(opening).then(lines).then("#endif\n".repeat(conditions.len()))
}

/// The last `#nullable` before an offset.
pub(super) fn nullable_at(text: &str, offset: u32) -> Option<String> {
    directives(text, offset)
        .map(|(_, line)| line)
        .filter(|line| line.starts_with("#nullable"))
        .last()
}
