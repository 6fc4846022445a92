//! Whether an expression needs parentheses where it is put.

use sharpsight_syntax::{BinaryOp, Kind, Node, Shape};

/// The standard's "Operator precedence and associativity", loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Assignment,
    Conditional,
    Coalescing,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relational,
    Shift,
    Additive,
    Multiplicative,
    Switch,
    Range,
    Unary,
    Primary,
}

fn level_of_operator(op: BinaryOp) -> Level {
    use BinaryOp as Op;
    match op {
        Op::Coalesce => Level::Coalescing,
        Op::LogicalOr => Level::Or,
        Op::LogicalAnd => Level::And,
        Op::Or => Level::BitOr,
        Op::Xor => Level::BitXor,
        Op::And => Level::BitAnd,
        Op::Equal | Op::NotEqual => Level::Equality,
        Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual => Level::Relational,
        Op::ShiftLeft | Op::ShiftRight | Op::UnsignedShiftRight => Level::Shift,
        Op::Add | Op::Subtract => Level::Additive,
        Op::Multiply | Op::Divide | Op::Remainder => Level::Multiplicative,
    }
}

fn level_of(node: Node) -> Level {
    match node.shape() {
        Shape::Assignment { .. }
        | Shape::Lambda { .. }
        | Shape::Query { .. }
        | Shape::Throw { .. }
        | Shape::Ref { .. } => Level::Assignment,
        Shape::Conditional { .. } => Level::Conditional,
        Shape::Binary { op, .. } => level_of_operator(op),
        Shape::Is { .. } | Shape::As { .. } => Level::Relational,
        Shape::SwitchExpression { .. } | Shape::With { .. } => Level::Switch,
        Shape::Range { .. } => Level::Range,
        Shape::Unary { op_at, .. } if op_at == node.span().start => Level::Unary,
        Shape::Cast { .. } | Shape::Await { .. } => Level::Unary,
        _ => Level::Primary,
    }
}

/// Whether an expression needs parentheses after a cast.
pub(crate) fn is_looser_than_unary(expression: Node) -> bool {
    level_of(expression) < Level::Unary || expression.text().starts_with(['-', '+', '&', '*'])
}

/// Whether `expression` would parse otherwise if it stood bare in the place of `place`.
pub(crate) fn needs_parentheses(expression: Node, place: Node) -> bool {
    let Some(parent) = place.parent() else { return false };
    let own = level_of(expression);
    let starts_with_sign = expression.text().starts_with(['-', '+', '&', '*']);
    let is_first = parent.span().start == place.span().start;
    match parent.shape() {
        // In `a?.B` and then `.C`, the second would be skipped for a null too. `new int[1][0]` is a type.
        Shape::MemberAccess { .. }
        | Shape::Invocation { .. }
        | Shape::ElementAccess { .. }
        | Shape::PointerAccess { .. }
            if is_first =>
        {
            own < Level::Primary
                || matches!(expression.kind(), Kind::ConditionalAccess | Kind::StackAlloc)
                || expression.kind() == Kind::ArrayCreation && parent.kind() == Kind::ElementAccess
        }
        Shape::ConditionalAccess { .. } if is_first => own < Level::Primary,
        Shape::Unary { .. } if is_first => own < Level::Primary,
        Shape::Unary { .. } | Shape::Cast { .. } => own < Level::Unary || starts_with_sign,
        Shape::Await { .. } | Shape::Range { .. } => own < Level::Unary,
        Shape::SwitchExpression { .. } | Shape::With { .. } if is_first => own < Level::Range,
        Shape::Is { .. } | Shape::As { .. } if is_first => own <= Level::Relational,
        Shape::Binary { op, .. } => {
            let outer = level_of_operator(op);
            // The order in which `&&`, `||` and `??` group makes no difference.
            let is_associative =
                matches!(op, BinaryOp::Coalesce) || matches!(outer, Level::And | Level::Or);
            // Readers and analyzers want parentheses where these are mixed, though the parser does not.
            let is_unclear = outer == Level::Or && own == Level::And
                || outer == Level::Equality && own <= Level::Relational;
            own < outer || own == outer && !is_first && !is_associative || is_unclear
        }
        Shape::Conditional { .. } if is_first => own <= Level::Conditional,
        Shape::Assignment { .. } if is_first => own < Level::Unary,
        // A colon would start the format.
        Shape::Interpolation { .. } => {
            own <= Level::Conditional || expression.text().contains("::")
        }
        Shape::ConstantPattern { .. } | Shape::RelationalPattern { .. } => own < Level::Shift,
        Shape::SwitchArm { guard, .. } if guard == Some(place) => own <= Level::Conditional,
        Shape::Initializer { .. } | Shape::AnonymousObject { .. } | Shape::Conditional { .. } => {
            expression.kind() == Kind::Assignment
        }
        _ => false,
    }
}
