//! The values of literals.

use crate::grammar::Shape;
use crate::lexer::{number_value, raw_string_lines, unescape};
use crate::tree::Node;
use crate::words::LiteralKind;

#[derive(Clone, Debug, PartialEq)]
pub enum LiteralValue {
    Null,
    Default,
    Bool(bool),
    Int(i32),
    UInt(u32),
    Long(i64),
    ULong(u64),
    Float(f32),
    Double(f64),
    /// `mantissa / 10^scale`.
    Decimal {
        mantissa: u128,
        scale: u8,
    },
    /// A UTF-16 unit.
    Char(u16),
    /// A lone surrogate becomes U+FFFD.
    String(String),
    Utf8String(String),
}

/// The value of a `Literal`; none for other nodes, `__arglist` and malformed numbers.
///
/// `2147483648` is a `UInt` even after a minus sign: the rule for `int.MinValue` and
/// `long.MinValue` is the binder's.
pub fn literal_value(node: Node<'_>) -> Option<LiteralValue> {
    let Shape::Literal { kind } = node.shape() else { return None };
    let text = node.text();
    Some(match kind {
        LiteralKind::Null => LiteralValue::Null,
        LiteralKind::Default => LiteralValue::Default,
        LiteralKind::True => LiteralValue::Bool(true),
        LiteralKind::False => LiteralValue::Bool(false),
        LiteralKind::Number => number_value(text).ok()?,
        LiteralKind::Char => LiteralValue::Char(*unescape(unquote(text, '\'')).first()?),
        LiteralKind::String => LiteralValue::String(string_value(text)?),
        LiteralKind::Utf8String => {
            LiteralValue::Utf8String(string_value(&text[..text.len() - "u8".len()])?)
        }
        LiteralKind::ArgList => return None,
    })
}

fn unquote(text: &str, quote: char) -> &str {
    let text = text.strip_prefix(quote).unwrap_or(text);
    text.strip_suffix(quote).unwrap_or(text)
}

fn string_value(text: &str) -> Option<String> {
    match text.strip_prefix('@') {
        Some(verbatim) => Some(unquote(verbatim, '"').replace("\"\"", "\"")),
        None if text.starts_with("\"\"\"") => raw_string_lines(text).ok(),
        None => Some(String::from_utf16_lossy(&unescape(unquote(text, '"')))),
    }
}
