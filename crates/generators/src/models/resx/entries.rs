//! Reads the entries of a `.resx` file.

use roxmltree::{Document, Node};

/// A `<data>` element.
pub struct Entry {
    pub key: String,
    /// Where the key is in the file.
    pub offset: u32,
    pub value: String,
    /// The full .NET name of the value's type, without its assembly. A plain string has none.
    pub type_name: Option<String>,
}

/// The entries in their order, or what is wrong with the file.
pub fn parse(text: &str) -> Result<Vec<Entry>, String> {
    if sharpsight_project::xml_nests_too_deeply(text) {
        return Err("its elements are nested too deeply".to_owned());
    }
    let document = Document::parse(text).map_err(|error| error.to_string())?;
    let mut entries = Vec::new();
    for data in document.descendants().filter(|node| node.has_tag_name("data")) {
        let Some(key) = data.attribute_node("name").filter(|key| !key.value().is_empty()) else {
            let line = document.text_pos_at(data.range().start).row;
            return Err(format!("the <data> on line {line} has no name"));
        };
        let holder = data.children().find(|child| child.has_tag_name("value")).unwrap_or(data);
        let value: String =
            holder.children().filter(Node::is_text).filter_map(|part| part.text()).collect();
        entries.push(Entry {
            key: key.value().to_owned(),
            offset: key.range_value().start as u32,
            type_name: type_of(data, &value).map(str::to_owned),
            value: value.trim().to_owned(),
        });
    }
    Ok(entries)
}

fn type_of<'a>(data: Node<'a, '_>, value: &'a str) -> Option<&'a str> {
    let without_assembly = |name: &'a str| name.split(',').next().unwrap_or(name).trim();
    match data.attribute("type").map(without_assembly) {
        // The value is `FILE;TYPE` or `FILE;TYPE;ENCODING`. A file whose name has a `;` is quoted.
        Some("System.Resources.ResXFileRef") => {
            let after_quotes = value.rsplit('"').next().unwrap_or(value);
            Some(after_quotes.split(';').nth(1).map_or("System.Object", without_assembly))
        }
        Some("System.Resources.ResXNullRef") => Some("System.Object"),
        Some("System.String") => None,
        Some(name) => Some(name),
        None => data.has_attribute("mimetype").then_some("System.Object"),
    }
}
