//! XML documentation as plain text.

use roxmltree::{Document, Node};

/// One top-level element of a doc comment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocSection {
    /// `summary`, `param`, `returns` and so on.
    pub tag: String,
    /// The parameter or exception that it is about.
    pub subject: Option<String>,
    pub text: String,
}

/// The XML inside a `///` or `/** */` comment.
pub(crate) fn comment_xml(comment: &str) -> String {
    let inner = comment.strip_prefix("/**").map(|rest| rest.trim_end_matches("*/"));
    let marker = if inner.is_some() { "*" } else { "///" };
    let lines = inner.unwrap_or(comment).split(['\r', '\n']).map(str::trim);
    lines.map(|line| line.strip_prefix(marker).unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

/// Text outside any element, and XML that is not well formed, count as the summary.
pub(crate) fn sections(xml: &str) -> Vec<DocSection> {
    let section = |tag: &str, subject: Option<String>, text: &str| DocSection {
        tag: tag.to_owned(),
        subject,
        text: text.split_whitespace().collect::<Vec<_>>().join(" "),
    };
    let wrapped = format!("<doc>{xml}</doc>");
    let Ok(document) = Document::parse(&wrapped) else {
        return vec![section("summary", None, xml)];
    };
    let top_level = document.root_element().children().map(|node| {
        let tag = if node.is_element() { node.tag_name().name() } else { "summary" };
        section(tag, reference(node), &plain_text(node))
    });
    let inherited = document.descendants().filter(|node| node.has_tag_name("inheritdoc"));
    let inherited =
        inherited.map(|node| section("inheritdoc", node.attribute("cref").map(str::to_owned), ""));
    top_level.filter(|section| !section.text.is_empty()).chain(inherited).collect()
}

fn plain_text(top: Node) -> String {
    let part = |node: Node| match node.tag_name().name() {
        _ if node.is_text() => node.text().unwrap_or_default().to_owned(),
        "para" | "item" | "br" | "description" => " ".to_owned(),
        "inheritdoc" => String::new(),
        _ if node != top && !node.has_children() => reference(node).unwrap_or_default(),
        _ => String::new(),
    };
    top.descendants().map(part).collect()
}

/// What an element such as `<see cref="T:Shop.Cart"/>` points at.
fn reference(node: Node) -> Option<String> {
    let target = ["cref", "name", "langword", "href"]
        .into_iter()
        .find_map(|attribute| node.attribute(attribute))?;
    let without_prefix = target.get(1..).and_then(|rest| rest.strip_prefix(':'));
    Some(without_prefix.unwrap_or(target).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(comment: &str) -> Vec<String> {
        let line =
            |section: DocSection| format!("{} {:?} {}", section.tag, section.subject, section.text);
        sections(&comment_xml(comment)).into_iter().map(line).collect()
    }

    #[test]
    fn markup_becomes_text() {
        let comment = "/// <summary>\r\n  /// Adds to a <see cref=\"T:Shop.Cart\"/> &amp; \
                       <b>saves</b>.</summary>\r\n/// <param name=\"id\">Which.</param>";
        assert_eq!(
            read(comment),
            ["summary None Adds to a Shop.Cart & saves.", "param Some(\"id\") Which."]
        );
        assert_eq!(read("/** Plain\n * words. */"), ["summary None Plain words."]);
        assert_eq!(read("/// a < b"), ["summary None a < b"]);
    }
}
