//! Literals, `default` and `sizeof`: the expressions whose value is known as they are written.

use sharpsight_syntax::{LiteralValue, Node, Span, literal_value};

use super::{Binder, Pending};
use crate::{BoundId, BoundKind, Cause, Constant, Known, Ty};

impl<'t> Binder<'_, 't> {
    pub(super) fn literal(&mut self, node: Node<'t>) -> BoundId {
        let span = node.span();
        let Some(value) = literal_value(node) else {
            if node.text() == "__arglist" {
                return self.add(BoundKind::Literal, span, self.known(Known::ArgumentHandle), []);
            }
            return self.error(span, Cause::SyntaxError, []);
        };
        let (known, constant) = match value {
            LiteralValue::Default => return self.defer(Pending::Default, span, None, []),
            LiteralValue::Null => {
                let null = self.add(BoundKind::Literal, span, None, []);
                return self.with_constant(null, Some(Constant::Null));
            }
            LiteralValue::Utf8String(_) => {
                let bytes = self.cx.generic(Known::ReadOnlySpan, self.cx.ty(Known::Byte));
                return self.add(BoundKind::Literal, span, Some(bytes), []);
            }
            LiteralValue::Bool(value) => (Known::Bool, Constant::Bool(value)),
            LiteralValue::Int(value) => (Known::Int, Constant::Integer(value.into())),
            LiteralValue::UInt(value) => (Known::UInt, Constant::Integer(value.into())),
            LiteralValue::Long(value) => (Known::Long, Constant::Integer(value.into())),
            LiteralValue::ULong(value) => (Known::ULong, Constant::Integer(value.into())),
            LiteralValue::Char(value) => (Known::Char, Constant::Integer(value.into())),
            LiteralValue::Float(value) => (Known::Float, Constant::Real(value.into())),
            LiteralValue::Double(value) => (Known::Double, Constant::Real(value)),
            LiteralValue::Decimal { mantissa, scale } => {
                let Some(value) = Constant::decimal(mantissa as i128, scale) else {
                    unreachable!("the lexer gives only values that a decimal can hold");
                };
                (Known::Decimal, value)
            }
            LiteralValue::String(text) => (Known::String, Constant::String(text.into())),
        };
        let bound = self.add(BoundKind::Literal, span, self.known(known), []);
        self.with_constant(bound, Some(constant))
    }

    /// Binds `default(T)`.
    pub(super) fn default_of(&mut self, span: Span, written: Node<'t>) -> BoundId {
        let operand = self.type_node(written);
        let ty = self.type_of(operand);
        let bound = self.add(BoundKind::Default, span, Some(ty), [operand]);
        self.with_constant(bound, self.default_value(ty))
    }

    /// The default value of a type, where that is a constant. A struct's is none.
    pub(super) fn default_value(&self, ty: Ty) -> Option<Constant> {
        match self.m.enum_underlying(ty).or(self.cx.numeric(ty)) {
            Some(known) => Constant::Integer(0).converted(known),
            None if self.m.is(ty, Known::Bool) => Some(Constant::Bool(false)),
            None if self.m.is_reference_type(ty) => Some(Constant::Null),
            None => None,
        }
    }

    /// Binds `sizeof(T)`, which is a constant for the built-in types and for enums.
    pub(super) fn size_of(&mut self, span: Span, written: Node<'t>) -> BoundId {
        let operand = self.type_node(written);
        let ty = self.type_of(operand);
        let size = match self.m.enum_underlying(ty).or(self.m.known(ty)) {
            Some(Known::Bool | Known::Byte | Known::SByte) => Some(1),
            Some(Known::Char | Known::Short | Known::UShort) => Some(2),
            Some(Known::Int | Known::UInt | Known::Float) => Some(4),
            Some(Known::Long | Known::ULong | Known::Double) => Some(8),
            Some(Known::Decimal) => Some(16),
            _ => None,
        };
        let bound = self.add(BoundKind::SizeOf, span, self.known(Known::Int), [operand]);
        self.with_constant(bound, size.map(Constant::Integer))
    }
}
