//! Primary expressions, and the accesses and calls that follow them.

use super::expressions::Infix;
use super::lookahead::TypeMode;
use super::{Context, Nodes, PARENS, Parser, SQUARES};
use crate::field::ListId;
use crate::grammar::{Kind, New};
use crate::operators::UnaryOp;
use crate::options::LanguageVersion;
use crate::text::Span;
use crate::token::{T, Word};
use crate::tree::{DECLARATION_WITHOUT_OUT, NodeId};
use crate::words::{LiteralKind, RefKind};

impl Parser {
    pub(super) fn primary(&mut self) -> NodeId {
        let start = self.start();
        let literal = |p: &mut Self, kind| (p.bump(), New::Literal { kind }).1;
        let type_operand = |p: &mut Self| (p.bump(), p.parenthesized(Self::ty)).1;
        let operand = |p: &mut Self| (p.bump(), p.parenthesized(Self::expression)).1;
        let node = match self.kind() {
            T::Ident | T::Static | T::Delegate
                if self.kind_at(self.after_lambda_modifiers(self.pos)) == T::Delegate =>
            {
                return self.lambda();
            }
            T::Ident if self.is_ident(self.pos) => return self.identifier_expression(),
            T::Number => literal(self, LiteralKind::Number),
            T::StringLiteral => literal(self, LiteralKind::String),
            T::Utf8Literal => literal(self, LiteralKind::Utf8String),
            T::CharLiteral => literal(self, LiteralKind::Char),
            T::True => literal(self, LiteralKind::True),
            T::False => literal(self, LiteralKind::False),
            T::Null => literal(self, LiteralKind::Null),
            T::ArgList => literal(self, LiteralKind::ArgList),
            T::Default if self.peek(1) != T::LParen => literal(self, LiteralKind::Default),
            T::Default => New::Default { ty: type_operand(self) },
            T::Typeof => New::TypeOf { ty: type_operand(self) },
            T::Sizeof => New::SizeOf { ty: type_operand(self) },
            kind @ (T::Checked | T::Unchecked) => {
                New::Checked { is_checked: kind == T::Checked, expr: operand(self) }
            }
            T::MakeRef => New::MakeRef { expr: operand(self) },
            T::RefType => New::RefTypeOf { expr: operand(self) },
            T::RefValue => {
                self.bump();
                self.parenthesized(|p| New::RefValue {
                    expr: p.expression(),
                    ty: (p.expect(T::Comma), p.ty()).1,
                })
            }
            T::This => return self.leaf(New::This {}),
            T::Base => return self.leaf(New::Base {}),
            T::LParen => self.parenthesized_or_tuple(),
            T::LBracket => self.collection(),
            T::New => self.creation(),
            T::Stackalloc => self.stack_allocation(),
            T::StringStart => self.interpolated_string(),
            kind => {
                // `int x` starts the next statement.
                let ty = match kind.predefined_type() {
                    Some(ty) if self.peek(1) != T::Ident => ty,
                    _ => return self.missing(1525, "an expression is expected"),
                };
                if self.peek(1) != T::Dot {
                    self.error(1525, "a type is not an expression");
                }
                return self.leaf(New::Predefined { ty });
            }
        };
        self.node(start, node)
    }

    fn identifier_expression(&mut self) -> NodeId {
        match self.word() {
            Word::Var
                if self
                    .scan_designations(self.pos + 1)
                    .is_some_and(|end| self.kind_at(end) == T::Eq) =>
            {
                self.declaration_expression()
            }
            Word::Field
                if self.context.in_property
                    && self.version >= LanguageVersion::CSharp14
                    && self.peek(1) != T::ColonColon =>
            {
                self.leaf(New::FieldKeyword {})
            }
            _ => self.possibly_aliased(Self::name_in_expression),
        }
    }

    pub(super) fn postfix(&mut self, mut target: NodeId) -> NodeId {
        let (start, is_conditional) =
            (self.start_of(target), self.kind_of(target) == Kind::ConditionalReceiver);
        loop {
            let suffix =
                |p: &mut Self, op| New::Unary { op, op_at: p.bump().start, operand: target };
            let node = match self.kind() {
                T::Dot => New::MemberAccess { target, name: (self.bump(), self.member_name()).1 },
                T::Arrow => {
                    New::PointerAccess { target, name: (self.bump(), self.member_name()).1 }
                }
                T::LParen => New::Invocation { target, args: self.arguments() },
                T::LBracket => New::ElementAccess {
                    target,
                    bracket_at: self.start(),
                    args: self.bracketed_arguments(),
                },
                // These apply to the whole `a?.b`, though `a?.b!.c` goes on.
                T::PlusPlus | T::MinusMinus if is_conditional => return target,
                T::Bang
                    if is_conditional
                        && !matches!(
                            self.peek(1),
                            T::Dot | T::LParen | T::LBracket | T::Question
                        ) =>
                {
                    return target;
                }
                T::PlusPlus => suffix(self, UnaryOp::PostIncrement),
                T::MinusMinus => suffix(self, UnaryOp::PostDecrement),
                T::Bang => suffix(self, UnaryOp::SuppressNullable),
                T::Question if self.at_conditional_access() => {
                    New::ConditionalAccess { target, access: self.nested(Self::conditional_access) }
                }
                _ => return target,
            };
            target = self.node(start, node);
        }
    }

    fn member_name(&mut self) -> NodeId {
        // In `x.` followed by `Type name =`, the name is being typed and the rest is the next
        // statement.
        if self.at(T::Ident)
            && self.peek(1) == T::Ident
            && self.peek(2) == T::Eq
            && !self.touches_next(self.pos - 1)
            && !self.context.in_query
        {
            self.error_at(self.no_ident(), 1001, "an identifier is expected");
            return self.plain_name(self.no_ident());
        }
        self.name_in_expression()
    }

    fn at_conditional_access(&mut self) -> bool {
        self.peek(1) == T::Dot || self.peek(1) == T::LBracket && !self.starts_conditional(self.pos)
    }

    fn conditional_access(&mut self) -> NodeId {
        self.bump();
        let receiver = self.arena.add(Span::empty(self.start()), New::ConditionalReceiver {});
        let access = self.postfix(receiver);
        match self.infix_at(self.pos) {
            Some((assign @ Infix::Assign(_), tokens)) => self.infix(access, assign, tokens),
            _ => access,
        }
    }

    pub(super) fn arguments(&mut self) -> ListId {
        self.delimited(PARENS, Self::argument)
    }

    pub(super) fn bracketed_arguments(&mut self) -> ListId {
        if self.peek(1) == T::RBracket {
            self.error(443, "a value is expected between the brackets");
        }
        self.delimited(SQUARES, Self::argument)
    }

    /// `name:`
    fn label(&mut self) -> Option<Span> {
        (self.at(T::Ident) && self.peek(1) == T::Colon).then(|| (self.bump(), self.bump()).0)
    }

    pub(super) fn argument(&mut self) -> NodeId {
        let (start, name) = (self.start(), self.label());
        let ref_kind =
            if self.at(T::Ref) && self.at_lambda() { RefKind::None } else { self.ref_kind() };
        let declares =
            ref_kind == RefKind::Out && self.scan_declaration(TypeMode::Normal).is_some();
        let expr = if declares {
            self.declaration_expression()
        } else if self.at_declaration_without_out() {
            // As the compiler does, this takes the type for one argument and the name for the next.
            self.error(1525, DECLARATION_WITHOUT_OUT);
            self.return_type()
        } else {
            self.expression()
        };
        self.node(start, New::Argument { name, ref_kind, expr })
    }

    /// Whether an argument such as `int count` comes next.
    fn at_declaration_without_out(&mut self) -> bool {
        self.kind().predefined_type().is_some()
            && self
                .scan_declaration(TypeMode::Normal)
                .is_some_and(|end| matches!(self.kind_at(end), T::Comma | T::RParen))
    }

    pub(super) fn declaration_expression(&mut self) -> NodeId {
        let start = self.start();
        if self.at_scoped() {
            self.bump();
        }
        let node = New::Declaration { ty: self.return_type(), designation: self.designation() };
        self.node(start, node)
    }

    /// An element of a tuple: a declaration if one of `followers` comes after it.
    fn tuple_value(&mut self, followers: &[T]) -> NodeId {
        let end = self.scan_declaration(TypeMode::TupleElement);
        if end.is_some_and(|end| followers.contains(&self.kind_at(end))) {
            self.declaration_expression()
        } else {
            self.expression()
        }
    }

    fn parenthesized_or_tuple(&mut self) -> New<'static> {
        self.parenthesized(|p| {
            let mut elements = Nodes::new();
            loop {
                let (start, name) = (p.start(), p.label());
                let expr = p.tuple_value(if elements.is_empty() {
                    &[T::Comma]
                } else {
                    &[T::Comma, T::RParen]
                });
                if elements.is_empty() && !p.at(T::Comma) {
                    if name.is_some() {
                        p.error(8124, "a tuple needs at least two elements");
                    }
                    return New::Parenthesized { expr };
                }
                elements.push(p.node(start, New::Argument { name, ref_kind: RefKind::None, expr }));
                if !p.eat(T::Comma) {
                    return New::Tuple { elements: p.list(&elements) };
                }
            }
        })
    }

    fn interpolated_string(&mut self) -> New<'static> {
        let end = self.after_partner(self.pos).unwrap_or(self.limit);
        self.bump();
        let mut parts = Nodes::new();
        loop {
            parts.push(match self.kind() {
                T::StringText => self.leaf(New::InterpolatedText {}),
                T::HoleOpen => self.interpolation(),
                _ => break,
            });
        }
        self.skip_to(end);
        New::InterpolatedString { parts: self.list(&parts) }
    }

    fn interpolation(&mut self) -> NodeId {
        let end = self.after_partner(self.pos).unwrap_or(self.limit);
        let start = self.bump().start;
        let context = Context { awaited_colons: 0, ..self.context };
        let node = self.fenced(end - 1, context, |p| New::Interpolation {
            expr: p.expression(),
            alignment: p.eat(T::Comma).then(|| p.expression()),
            format: p.at(T::HoleFormat).then(|| {
                let with_colon = p.bump();
                p.node(with_colon.start + 1, New::InterpolatedText {})
            }),
        });
        self.bump();
        self.node(start, node)
    }
}
