//! XML files as small owned trees, which evaluations on many threads can share.

const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    /// The text of an element that has no child elements.
    pub text: String,
    pub children: Vec<Element>,
}

impl Element {
    /// Gives the root element, or a message with the place of the fault.
    pub fn parse(text: &str) -> Result<Element, String> {
        if nests_too_deeply(text) {
            return Err(format!("elements are nested more than {MAX_DEPTH} deep"));
        }
        let text = if text.trim_start().starts_with("<?xml") { text.trim_start() } else { text };
        let root = |text: &str| {
            roxmltree::Document::parse(text).map(|it| Element::from_node(it.root_element()))
        };
        let parsed = match root(text) {
            Err(roxmltree::Error::DtdDetected) => root(&without_doctype(text)),
            parsed => parsed,
        };
        parsed.map_err(|error| error.to_string())
    }

    fn from_node(node: roxmltree::Node) -> Element {
        let children: Vec<_> =
            node.children().filter(roxmltree::Node::is_element).map(Element::from_node).collect();
        let texts = node.children().filter(|child| children.is_empty() && child.is_text());
        Element {
            name: node.tag_name().name().to_owned(),
            attributes: node
                .attributes()
                .map(|each| (each.name().to_owned(), each.value().to_owned()))
                .collect(),
            text: texts
                .filter_map(|child| child.text())
                .filter(|text| !text.trim().is_empty())
                .collect(),
            children,
        }
    }

    /// The attribute's value, which is empty if it is absent.
    pub fn attribute(&self, name: &str) -> &str {
        self.attributes
            .iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .map_or("", |(_, value)| value)
    }

    pub fn children_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.name.eq_ignore_ascii_case(name))
    }

    /// The elements at the end of a path of child names.
    pub fn select<'a>(&'a self, path: &[&'a str]) -> Vec<&'a Element> {
        path.iter().fold(vec![self], |found, name| {
            found.iter().flat_map(|each| each.children_named(name)).collect()
        })
    }
}

/// MSBuild passes over a DOCTYPE, and so over any entities that it declares. Its lines stay, for
/// the places of faults.
fn without_doctype(text: &str) -> String {
    let (before, rest) = text.split_at(text.find("<!DOCTYPE").unwrap_or(text.len()));
    let subset_end = match rest.find(['[', '>']) {
        Some(at) if rest[at..].starts_with('[') => rest.find(']').unwrap_or(0),
        _ => 0,
    };
    let end = rest[subset_end..].find('>').map_or(0, |at| subset_end + at + 1);
    [before, &"\n".repeat(rest[..end].matches('\n').count()), &rest[end..]].concat()
}

/// The parser recurses on nesting, so depth is measured first.
pub fn nests_too_deeply(text: &str) -> bool {
    let (mut depth, mut rest) = (0_usize, text);
    while let Some((_, tag)) = rest.split_once('<') {
        let skipped = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
        if let Some((start, end)) = skipped.iter().find(|(start, _)| tag.starts_with(start)) {
            rest = tag[start.len()..].split_once(end).map_or("", |(_, after)| after);
            continue;
        }
        let mut quote = None;
        let is_end = |byte: u8| {
            match (quote, byte) {
                (None, b'"' | b'\'') => quote = Some(byte),
                (Some(open), _) if open == byte => quote = None,
                _ => {}
            }
            quote.is_none() && byte == b'>'
        };
        let Some(end) = tag.bytes().position(is_end) else { return false };
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag[..end].ends_with('/') {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return true;
        }
        rest = &tag[end..];
    }
    false
}
