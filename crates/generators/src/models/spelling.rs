//! Spells text from a file that is not C#, such as a resource's key, so that it stays text in C#.

use std::path::Path;

use sharpsight_syntax::{is_identifier_part, is_identifier_start};

use super::Declarations;
use super::writing::{escaped, is_identifier};

/// A name such as `Shop.event` as `Shop.@event`, or `None` if a part of it is no identifier.
pub fn dotted_name(name: &str) -> Option<String> {
    let parts: Vec<_> = name.split('.').map(|part| part.trim().trim_start_matches('@')).collect();
    parts.iter().all(|part| is_identifier(part)).then(|| escaped(&parts.join(".")))
}

/// Makes an identifier of any text: `2 words` becomes `_2_words`. It may be a keyword.
pub fn identifier_from(text: &str) -> String {
    let name = text.replace(|c| !is_identifier_part(c), "_");
    if name.starts_with(is_identifier_start) { name } else { format!("_{name}") }
}

/// Whether a character would end a line of C#, or has no place in one.
fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
}

pub fn string_literal(text: &str) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => literal.extend(['\\', c]),
            _ if is_control(c) => literal += &format!("\\u{:04X}", u32::from(c)),
            _ => literal.push(c),
        }
    }
    literal + "\""
}

/// Writes a doc comment, unless the text is blank.
pub fn write_summary(file: &mut Declarations, text: &str) {
    let text = text.replace(is_control, " ").replace('&', "&amp;").replace('<', "&lt;");
    let words: Vec<_> = text.split_whitespace().collect();
    if !words.is_empty() {
        file.line(&format!("/// <summary>{}</summary>", words.join(" ").replace('>', "&gt;")));
    }
}

/// Starts a file that is named after an input, and differently from the earlier ones.
pub fn file_named_after(input: &Path, earlier: &[Declarations]) -> Declarations {
    let stem = input.file_stem().unwrap_or_default().to_string_lossy();
    let (mut name, mut count) = (format!("{stem}.cs"), 1);
    while earlier.iter().any(|file| file.name.eq_ignore_ascii_case(&name)) {
        count += 1;
        name = format!("{stem}.{count}.cs");
    }
    Declarations::new(name)
}

/// A cause for [`super::Modelled::gaps`], after the name of the file that has it.
pub fn gap(input: &Path, line: Option<usize>, cause: &str) -> String {
    let name = input.file_name().unwrap_or_default().to_string_lossy();
    match line {
        Some(line) => format!("{name}:{line}: {cause}"),
        None => format!("{name}: {cause}"),
    }
}
