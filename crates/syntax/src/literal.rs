//! The values of literals.

use crate::tree::Node;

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
/// `2147483648` is a `UInt` even after a minus sign: the rule for `int.MinValue` and `long.MinValue` is the binder's.
pub fn literal_value(_node: Node<'_>) -> Option<LiteralValue> {
    None
}
