//! Operators, as used in expressions and as declared.

use std::ops::RangeInclusive;

use crate::field::field_enums;

field_enums! {
    BinaryOp {
        Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, UnsignedShiftRight, And,
        Or, Xor, Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, LogicalAnd, LogicalOr,
        Coalesce,
    }
    UnaryOp {
        Plus, Minus, Not, Complement, PreIncrement, PreDecrement, PostIncrement, PostDecrement,
        AddressOf, Dereference,
        /// `^x`
        IndexFromEnd,
        /// `x!`
        SuppressNullable,
    }
    /// The token after `operator`. `Plus` and `Minus` are unary or binary by the number of
    /// parameters.
    OverloadedOp {
        Plus, Minus, Not, Complement, Increment, Decrement, True, False, Multiply, Divide,
        Remainder, ShiftLeft, ShiftRight, UnsignedShiftRight, And, Or, Xor, Equal, NotEqual, Less,
        LessOrEqual, Greater, GreaterOrEqual, AddAssign, SubtractAssign, MultiplyAssign,
        DivideAssign, RemainderAssign, ShiftLeftAssign, ShiftRightAssign, UnsignedShiftRightAssign,
        AndAssign, OrAssign, XorAssign,
    }
}

impl OverloadedOp {
    pub(crate) fn parameter_counts(self) -> RangeInclusive<usize> {
        match self {
            Self::Plus | Self::Minus => 1..=2,
            Self::Increment | Self::Decrement => 0..=1,
            Self::Not | Self::Complement | Self::True | Self::False => 1..=1,
            _ if self >= Self::AddAssign => 1..=1,
            _ => 2..=2,
        }
    }

    /// The method's name in metadata, such as `op_CheckedAddition`.
    pub fn metadata_name(self, parameter_count: usize, is_checked: bool) -> String {
        let stem = match (self, parameter_count) {
            (Self::Plus, 1) => "UnaryPlus",
            (Self::Plus, _) => "Addition",
            (Self::Minus, 1) => "UnaryNegation",
            (Self::Minus, _) => "Subtraction",
            (Self::Not, _) => "LogicalNot",
            (Self::Complement, _) => "OnesComplement",
            (Self::Increment, 0) => "IncrementAssignment",
            (Self::Increment, _) => "Increment",
            (Self::Decrement, 0) => "DecrementAssignment",
            (Self::Decrement, _) => "Decrement",
            (Self::True, _) => "True",
            (Self::False, _) => "False",
            (Self::Multiply, _) => "Multiply",
            (Self::Divide, _) => "Division",
            (Self::Remainder, _) => "Modulus",
            (Self::ShiftLeft, _) => "LeftShift",
            (Self::ShiftRight, _) => "RightShift",
            (Self::UnsignedShiftRight, _) => "UnsignedRightShift",
            (Self::And, _) => "BitwiseAnd",
            (Self::Or, _) => "BitwiseOr",
            (Self::Xor, _) => "ExclusiveOr",
            (Self::Equal, _) => "Equality",
            (Self::NotEqual, _) => "Inequality",
            (Self::Less, _) => "LessThan",
            (Self::LessOrEqual, _) => "LessThanOrEqual",
            (Self::Greater, _) => "GreaterThan",
            (Self::GreaterOrEqual, _) => "GreaterThanOrEqual",
            (Self::AddAssign, _) => "AdditionAssignment",
            (Self::SubtractAssign, _) => "SubtractionAssignment",
            (Self::MultiplyAssign, _) => "MultiplicationAssignment",
            (Self::DivideAssign, _) => "DivisionAssignment",
            (Self::RemainderAssign, _) => "ModulusAssignment",
            (Self::ShiftLeftAssign, _) => "LeftShiftAssignment",
            (Self::ShiftRightAssign, _) => "RightShiftAssignment",
            (Self::UnsignedShiftRightAssign, _) => "UnsignedRightShiftAssignment",
            (Self::AndAssign, _) => "BitwiseAndAssignment",
            (Self::OrAssign, _) => "BitwiseOrAssignment",
            (Self::XorAssign, _) => "ExclusiveOrAssignment",
        };
        format!("op_{}{stem}", if is_checked { "Checked" } else { "" })
    }
}

impl BinaryOp {
    /// The declaration that overloads it; none for `&&`, `||` and `??`.
    pub fn overloaded(self) -> Option<OverloadedOp> {
        self.overloads().map(|(plain, _)| plain)
    }

    /// The declaration that overloads its compound assignment.
    pub fn overloaded_assignment(self) -> Option<OverloadedOp> {
        self.overloads()?.1
    }

    fn overloads(self) -> Option<(OverloadedOp, Option<OverloadedOp>)> {
        use OverloadedOp as O;
        Some(match self {
            Self::Add => (O::Plus, Some(O::AddAssign)),
            Self::Subtract => (O::Minus, Some(O::SubtractAssign)),
            Self::Multiply => (O::Multiply, Some(O::MultiplyAssign)),
            Self::Divide => (O::Divide, Some(O::DivideAssign)),
            Self::Remainder => (O::Remainder, Some(O::RemainderAssign)),
            Self::ShiftLeft => (O::ShiftLeft, Some(O::ShiftLeftAssign)),
            Self::ShiftRight => (O::ShiftRight, Some(O::ShiftRightAssign)),
            Self::UnsignedShiftRight => (O::UnsignedShiftRight, Some(O::UnsignedShiftRightAssign)),
            Self::And => (O::And, Some(O::AndAssign)),
            Self::Or => (O::Or, Some(O::OrAssign)),
            Self::Xor => (O::Xor, Some(O::XorAssign)),
            Self::Equal => (O::Equal, None),
            Self::NotEqual => (O::NotEqual, None),
            Self::Less => (O::Less, None),
            Self::LessOrEqual => (O::LessOrEqual, None),
            Self::Greater => (O::Greater, None),
            Self::GreaterOrEqual => (O::GreaterOrEqual, None),
            Self::LogicalAnd | Self::LogicalOr | Self::Coalesce => return None,
        })
    }
}
