//! Operators, by precedence climbing; lambdas.

use super::lookahead::TypeMode;
use super::patterns::PatternPlace;
use super::signatures::ParameterPlace;
use super::{BRACES, Context, PARENS, Parser};
use crate::field::ListId;
use crate::grammar::New;
use crate::operators::{BinaryOp, UnaryOp};
use crate::token::{T, Word};
use crate::tree::NodeId;
use crate::words::{InitializerKind, LambdaKind, Modifiers};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Assignment,
    Conditional,
    Coalesce,
    LogicalOr,
    LogicalAnd,
    Or,
    Xor,
    And,
    Equality,
    Relational,
    Shift,
    Additive,
    Multiplicative,
    Switch,
    Range,
    Unary,
}

#[derive(Clone, Copy)]
pub(super) enum Infix {
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
    Conditional,
    Is,
    As,
    Switch,
    With,
    Range,
}

impl Infix {
    /// Its own precedence, and the least that its right operand may have.
    pub(super) fn precedences(self) -> (Precedence, Precedence) {
        use {BinaryOp as Op, Precedence as P};
        match self {
            Infix::Assign(_) => (P::Assignment, P::Assignment),
            Infix::Conditional => (P::Conditional, P::Assignment),
            Infix::Binary(Op::Coalesce) => (P::Coalesce, P::Coalesce),
            Infix::Binary(Op::LogicalOr) => (P::LogicalOr, P::LogicalAnd),
            Infix::Binary(Op::LogicalAnd) => (P::LogicalAnd, P::Or),
            Infix::Binary(Op::Or) => (P::Or, P::Xor),
            Infix::Binary(Op::Xor) => (P::Xor, P::And),
            Infix::Binary(Op::And) => (P::And, P::Equality),
            Infix::Binary(Op::Equal | Op::NotEqual) => (P::Equality, P::Relational),
            Infix::Binary(Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual)
            | Infix::Is
            | Infix::As => (P::Relational, P::Shift),
            Infix::Binary(Op::ShiftLeft | Op::ShiftRight | Op::UnsignedShiftRight) => {
                (P::Shift, P::Additive)
            }
            Infix::Binary(Op::Add | Op::Subtract) => (P::Additive, P::Multiplicative),
            Infix::Binary(Op::Multiply | Op::Divide | Op::Remainder) => {
                (P::Multiplicative, P::Switch)
            }
            Infix::Switch | Infix::With => (P::Switch, P::Range),
            Infix::Range => (P::Range, P::Unary),
        }
    }
}

impl Parser {
    pub(super) fn expression(&mut self) -> NodeId {
        self.expression_from(Precedence::Assignment)
    }

    /// An expression whose operators all have at least this precedence.
    pub(super) fn expression_from(&mut self, least: Precedence) -> NodeId {
        self.nested(|p| {
            let left = if least == Precedence::Assignment && p.at_lambda() {
                p.lambda()
            } else {
                p.unary()
            };
            p.continue_expression(left, least)
        })
    }

    /// The infix operator at `index`, and how many tokens spell it.
    pub(super) fn infix_at(&self, index: usize) -> Option<(Infix, usize)> {
        use BinaryOp as Op;
        let infix = match self.kind_at(index) {
            T::Greater => {
                let joined = |ahead| {
                    if self.touches_next(index + ahead - 1) {
                        self.kind_at(index + ahead)
                    } else {
                        T::Eof
                    }
                };
                return Some(match (joined(1), joined(2)) {
                    (T::Greater, T::Greater) => (Infix::Binary(Op::UnsignedShiftRight), 3),
                    (T::Greater, T::GreaterEq) => (Infix::Assign(Some(Op::UnsignedShiftRight)), 3),
                    (T::Greater, _) => (Infix::Binary(Op::ShiftRight), 2),
                    (T::GreaterEq, _) => (Infix::Assign(Some(Op::ShiftRight)), 2),
                    _ => (Infix::Binary(Op::Greater), 1),
                });
            }
            T::Plus => Infix::Binary(Op::Add),
            T::Minus => Infix::Binary(Op::Subtract),
            T::Star => Infix::Binary(Op::Multiply),
            T::Slash => Infix::Binary(Op::Divide),
            T::Percent => Infix::Binary(Op::Remainder),
            T::Shl => Infix::Binary(Op::ShiftLeft),
            T::Amp => Infix::Binary(Op::And),
            T::Bar => Infix::Binary(Op::Or),
            T::Caret => Infix::Binary(Op::Xor),
            T::EqEq => Infix::Binary(Op::Equal),
            T::BangEq => Infix::Binary(Op::NotEqual),
            T::Less => Infix::Binary(Op::Less),
            T::LessEq => Infix::Binary(Op::LessOrEqual),
            T::GreaterEq => Infix::Binary(Op::GreaterOrEqual),
            T::AmpAmp => Infix::Binary(Op::LogicalAnd),
            T::BarBar => Infix::Binary(Op::LogicalOr),
            T::Coalesce => Infix::Binary(Op::Coalesce),
            T::Eq => Infix::Assign(None),
            T::PlusEq => Infix::Assign(Some(Op::Add)),
            T::MinusEq => Infix::Assign(Some(Op::Subtract)),
            T::StarEq => Infix::Assign(Some(Op::Multiply)),
            T::SlashEq => Infix::Assign(Some(Op::Divide)),
            T::PercentEq => Infix::Assign(Some(Op::Remainder)),
            T::ShlEq => Infix::Assign(Some(Op::ShiftLeft)),
            T::AmpEq => Infix::Assign(Some(Op::And)),
            T::BarEq => Infix::Assign(Some(Op::Or)),
            T::CaretEq => Infix::Assign(Some(Op::Xor)),
            T::CoalesceEq => Infix::Assign(Some(Op::Coalesce)),
            T::Question => Infix::Conditional,
            T::Is => Infix::Is,
            T::As => Infix::As,
            T::DotDot => Infix::Range,
            T::Switch if self.kind_at(index + 1) == T::LBrace => Infix::Switch,
            T::Ident
                if self.word_at(index) == Word::With && self.kind_at(index + 1) == T::LBrace =>
            {
                Infix::With
            }
            _ => return None,
        };
        Some((infix, 1))
    }

    pub(super) fn continue_expression(&mut self, mut left: NodeId, least: Precedence) -> NodeId {
        while let Some((infix, tokens)) = self.infix_at(self.pos)
            && infix.precedences().0 >= least
        {
            left = self.infix(left, infix, tokens);
        }
        left
    }

    pub(super) fn infix(&mut self, left: NodeId, infix: Infix, tokens: usize) -> NodeId {
        let (op_at, operand) = (self.start(), infix.precedences().1);
        self.skip_to(self.pos + tokens);
        let node = match infix {
            Infix::Binary(op) => {
                New::Binary { left, op, op_at, right: self.expression_from(operand) }
            }
            Infix::Assign(op) => New::Assignment { left, op, op_at, right: self.expression() },
            Infix::Conditional => {
                let then = self.before_colon(Self::expression);
                let otherwise = if self.expect(T::Colon) {
                    self.expression()
                } else {
                    self.node(self.last_end, New::Missing {})
                };
                New::Conditional { condition: left, then, otherwise }
            }
            Infix::Is => New::Is { expr: left, pattern: self.pattern(PatternPlace::AfterIs) },
            Infix::As => New::As { expr: left, ty: self.type_in(TypeMode::Tested) },
            Infix::Switch => {
                New::SwitchExpression { expr: left, arms: self.delimited(BRACES, Self::switch_arm) }
            }
            Infix::With => {
                New::With { expr: left, initializer: self.initializer(InitializerKind::With) }
            }
            Infix::Range => New::Range { from: Some(left), op_at, to: self.range_end() },
        };
        self.node(self.start_of(left), node)
    }

    fn range_end(&mut self) -> Option<NodeId> {
        self.can_start_expression(self.pos).then(|| self.expression_from(Precedence::Unary))
    }

    fn switch_arm(&mut self) -> NodeId {
        let start = self.start();
        let pattern = self.pattern(PatternPlace::Elsewhere);
        let guard =
            self.eat_word(Word::When).then(|| self.expression_from(Precedence::Conditional));
        self.expect(T::FatArrow);
        let expr = self.expression();
        self.node(start, New::SwitchArm { pattern, guard, expr })
    }

    fn unary(&mut self) -> NodeId {
        let start = self.start();
        let operand = |p: &mut Self, least| (p.bump(), p.expression_from(least)).1;
        let prefix = |p: &mut Self, op| New::Unary {
            op,
            op_at: start,
            operand: operand(p, Precedence::Unary),
        };
        let node = match self.kind() {
            T::Plus => prefix(self, UnaryOp::Plus),
            T::Minus => prefix(self, UnaryOp::Minus),
            T::Bang => prefix(self, UnaryOp::Not),
            T::Tilde => prefix(self, UnaryOp::Complement),
            T::PlusPlus => prefix(self, UnaryOp::PreIncrement),
            T::MinusMinus => prefix(self, UnaryOp::PreDecrement),
            T::Amp => prefix(self, UnaryOp::AddressOf),
            T::Star => prefix(self, UnaryOp::Dereference),
            T::Caret => prefix(self, UnaryOp::IndexFromEnd),
            T::DotDot => New::Range { from: None, op_at: self.bump().start, to: self.range_end() },
            T::Throw => New::Throw { expr: operand(self, Precedence::Coalesce) },
            T::Ref => New::Ref { expr: operand(self, Precedence::Assignment) },
            T::Ident if self.at_await() => New::Await { expr: operand(self, Precedence::Unary) },
            T::Ident if self.at_query() => return self.query(),
            T::LParen if self.at_cast() => New::Cast {
                ty: self.parenthesized(Self::ty),
                expr: self.expression_from(Precedence::Unary),
            },
            _ => {
                let primary = self.primary();
                return self.postfix(primary);
            }
        };
        self.node(start, node)
    }

    /// Any anonymous function.
    pub(super) fn lambda(&mut self) -> NodeId {
        let (start, attributes) = (self.start(), self.attributes());
        let mut modifiers = Modifiers::empty();
        for _ in self.pos..self.after_lambda_modifiers(self.pos) {
            modifiers |= if self.at(T::Static) { Modifiers::STATIC } else { Modifiers::ASYNC };
            self.bump();
        }
        let parameters =
            |p: &mut Self| p.delimited(PARENS, |p| p.parameter(ParameterPlace::Lambda));
        let (kind, return_type, params) = if self.peek(1) != T::Star && self.eat(T::Delegate) {
            (LambdaKind::AnonymousMethod, None, self.at(T::LParen).then(|| parameters(self)))
        } else if self.peek(1) == T::FatArrow {
            let parameter = self.parameter(ParameterPlace::Lambda);
            (LambdaKind::Simple, None, Some::<ListId>(self.list(&[parameter])))
        } else {
            let return_type = (!self.at_lambda_parameters(self.pos)).then(|| self.return_type());
            (LambdaKind::Parenthesized, return_type, Some(parameters(self)))
        };
        let context = Context { is_async: modifiers.contains(Modifiers::ASYNC), ..self.context };
        let body = self.with_context(context, |p| {
            let is_expression =
                kind != LambdaKind::AnonymousMethod && p.expect(T::FatArrow) && !p.at(T::LBrace);
            if is_expression { p.expression() } else { p.block() }
        });
        self.node(start, New::Lambda { attributes, modifiers, kind, return_type, params, body })
    }
}
