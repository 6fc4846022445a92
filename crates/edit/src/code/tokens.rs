//! Finds the brackets and commas that no syntax node stands for.

/// The offset of the first token at or after an offset.
pub(crate) fn next_token(text: &str, offset: u32) -> u32 {
    let mut rest = &text[offset as usize..];
    loop {
        rest = rest.trim_start();
        rest = if rest.starts_with("//") || rest.starts_with('#') {
            rest.find('\n').map_or("", |end| &rest[end..])
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.split_once("*/").map_or("", |(_, after)| after)
        } else {
            return (text.len() - rest.len()) as u32;
        };
    }
}
