//! The C# names that `protoc` derives from those in a `.proto` file.

use std::path::Path;

use crate::models::spelling::identifier_from;

/// The members that every message has. A field of such a name gets a `_` after it.
const TAKEN: [&str; 11] = [
    "CalculateSize",
    "Clone",
    "Descriptor",
    "Equals",
    "GetHashCode",
    "MergeFrom",
    "OnConstruction",
    "Parser",
    "ToString",
    "Types",
    "WriteTo",
];

/// Drops all but letters and digits, and makes a capital of each letter that follows no letter:
/// `line2text_id` becomes `Line2TextId`.
pub fn pascal_case(name: &str) -> String {
    let (mut result, mut follows_letter) = (String::new(), false);
    for c in name.chars() {
        if c.is_ascii_alphanumeric() {
            result.push(if follows_letter { c } else { c.to_ascii_uppercase() });
        }
        follows_letter = c.is_ascii_alphabetic();
    }
    identifier_from(&result)
}

/// `line_id` becomes `lineId`. A name that starts with `_` keeps its capital.
pub fn camel_case(name: &str) -> String {
    let mut result = pascal_case(name);
    if !name.starts_with('_') {
        result[..1].make_ascii_lowercase();
    }
    result
}

/// `shop.order_book.v1` becomes `Shop.OrderBook.V1`.
pub fn namespace(package: &str) -> String {
    let parts: Vec<_> = package.split('.').filter(|it| !it.is_empty()).map(pascal_case).collect();
    parts.join(".")
}

/// What the classes of the file itself start with: `OrderBook` for `order_book.proto`.
pub fn file_prefix(path: &Path) -> String {
    pascal_case(&path.file_stem().unwrap_or_default().to_string_lossy())
}

/// `message` is the simple name of the message that has the field.
pub fn property(field: &str, message: &str) -> String {
    let name = pascal_case(field);
    if name == message || TAKEN.contains(&name.as_str()) { name + "_" } else { name }
}

/// In the enum `OrderStatus`, `ORDER_STATUS_IN_TRANSIT` becomes `InTransit`.
pub fn enum_value(value: &str, enumeration: &str) -> String {
    let (mut result, mut previous) = (String::new(), '_');
    for c in without_prefix(value, enumeration).unwrap_or(value).chars() {
        match previous {
            _ if c == '_' => {}
            'a'..='z' => result.push(c),
            'A'..='Z' => result.push(c.to_ascii_lowercase()),
            _ => result.push(c.to_ascii_uppercase()),
        }
        previous = c;
    }
    identifier_from(&result)
}

/// What follows the prefix, whatever the case and the underscores of the two; if anything does.
fn without_prefix<'a>(value: &'a str, prefix: &str) -> Option<&'a str> {
    let mut rest = value;
    for letter in prefix.chars().filter(|&c| c != '_') {
        let is_same = |c: char| c.eq_ignore_ascii_case(&letter);
        rest = rest.trim_start_matches('_').strip_prefix(is_same)?;
    }
    Some(rest.trim_start_matches('_')).filter(|rest| !rest.is_empty())
}

/// Joins a scope, which may be empty, and a name.
pub fn qualified(scope: &str, name: &str) -> String {
    if scope.is_empty() { name.to_owned() } else { format!("{scope}.{name}") }
}

/// The last part of a dotted name.
pub fn simple(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
