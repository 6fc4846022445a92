//! The XML documentation file that lies beside an assembly.

use std::ops::Range;

use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

/// An index of the `<member>` elements of a documentation file.
///
/// The file is scanned, not parsed: it runs to megabytes of which a question needs one element, and
/// an element that is malformed should cost no other.
pub struct XmlDocs {
    text: String,
    members: FxHashMap<Box<str>, Range<usize>>,
}

impl XmlDocs {
    pub fn parse(text: String) -> Self {
        let mut starts = Finder::new("<member ").find_iter(text.as_bytes()).collect::<Vec<_>>();
        starts.push(text.len());
        let members =
            starts.windows(2).filter_map(|pair| member(&text, pair[0]..pair[1])).collect();
        Self { text, members }
    }

    /// The XML inside the element for a documentation id like `M:System.String.Trim`.
    pub fn get(&self, id: &str) -> Option<&str> {
        self.members.get(id).map(|content| self.text[content.clone()].trim())
    }
}

/// The id and content of the element that starts the span, which reaches to the next one.
fn member(text: &str, span: Range<usize>) -> Option<(Box<str>, Range<usize>)> {
    let (_, after_name) = text[span.clone()].split_once("name")?;
    let quoted = after_name.trim_start().strip_prefix('=')?.trim_start();
    let quote = quoted.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    let (id, after_id) = quoted[1..].split_once(quote)?;
    let (_, content) = after_id.split_once('>')?;
    let start = span.end - content.len();
    Some((unescape(id).into(), start..start + content.rfind("</member>")?))
}

fn unescape(id: &str) -> String {
    if !id.contains('&') {
        return id.to_owned();
    }
    id.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

#[cfg(test)]
mod tests {
    use super::XmlDocs;

    #[test]
    fn members_are_found_by_id_around_broken_ones() {
        let docs = XmlDocs::parse(
            r#"<doc><members>
              <member name="T:Cart"> <summary>A <see cref="T:Basket"/>.</summary> </member>
              <member name="M:Cart.Empty" />
              <member name="M:Cart.Unclosed"><summary>Lost
              <member name = 'M:Cart.I&lt;T&gt;#Add'><summary>Añade.</summary></member>
              <member name="M:Cart.Cut"#
                .to_owned(),
        );
        assert_eq!(docs.get("T:Cart"), Some(r#"<summary>A <see cref="T:Basket"/>.</summary>"#));
        assert_eq!(docs.get("M:Cart.I<T>#Add"), Some("<summary>Añade.</summary>"));
        for id in ["M:Cart.Empty", "M:Cart.Unclosed", "M:Cart.Cut", "T:Basket"] {
            assert_eq!(docs.get(id), None, "{id}");
        }
    }
}
