//! Finds the XML elements of a doc comment.

use sharpsight_syntax::Span;

/// The whole element whose start tag holds an offset.
pub(crate) fn element_around(text: &str, comment: Span, offset: u32) -> Option<Span> {
    let before = text.get(comment.start as usize..offset as usize)?;
    let start = comment.start as usize + before.rfind('<')?;
    let rest = &text[start..comment.end as usize];
    let start_tag = &rest[..=rest.find('>')?];
    let length = if start_tag.ends_with("/>") {
        start_tag.len()
    } else {
        let name = start_tag[1..].split(|it: char| !it.is_alphanumeric()).next()?;
        let end_tag = format!("</{name}>");
        rest.find(&end_tag)? + end_tag.len()
    };
    Some(Span::new(start as u32, (start + length) as u32))
}
