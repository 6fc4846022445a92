//! Finding the tokens that nodes do not record.

use crate::tree::Tree;

impl Tree {
    /// Where the next token starts, given the end of one: past white space, comments, directives
    /// and inactive text.
    pub fn skip_trivia(&self, mut at: u32) -> u32 {
        let inactive = self.inactive_spans();
        while let Some(rest) = self.text().get(at as usize..) {
            let excluded = inactive
                .get(inactive.partition_point(|span| span.end <= at))
                .filter(|s| s.contains(at));
            let length = match (excluded, rest.chars().next()) {
                (Some(span), _) => (span.end - at) as usize,
                (_, Some(space)) if space.is_whitespace() => space.len_utf8(),
                _ if rest.starts_with("//") || rest.starts_with('#') => {
                    rest.find(['\r', '\n']).unwrap_or(rest.len())
                }
                _ if rest.starts_with("/*") => {
                    rest[2..].find("*/").map_or(rest.len(), |end| end + 4)
                }
                _ => break,
            };
            at += length as u32;
        }
        at
    }
}
