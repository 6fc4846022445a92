//! `new`, `stackalloc`, initializers and collection expressions.

use super::lookahead::TypeMode;
use super::{BRACES, Brackets, ELEMENTS, Parser};
use crate::field::ListId;
use crate::grammar::{Kind, New};
use crate::token::T;
use crate::tree::NodeId;
use crate::words::InitializerKind;

impl Parser {
    pub(super) fn creation(&mut self) -> New<'static> {
        self.bump();
        match self.kind() {
            T::LBrace => {
                return New::AnonymousObject {
                    members: self.delimited(BRACES, |p| p.named_value_or(Self::expression)),
                };
            }
            T::LBracket => {
                let rank = self.implicit_rank();
                return New::ImplicitArrayCreation {
                    rank,
                    initializer: self.initializer(InitializerKind::Array),
                };
            }
            _ => {}
        }
        // `new (int, int)[2]` names a type; `new(a, b)` does not.
        let is_target_typed = self.at(T::LParen)
            && !(self.scan_type(self.pos, TypeMode::Created).is_some()
                && self.after_partner(self.pos).is_some_and(|after| {
                    matches!(self.kind_at(after), T::LBracket | T::Question | T::LParen)
                }));
        let ty = (!is_target_typed).then(|| self.type_in(TypeMode::Created));
        if let Some(ty) = ty.filter(|&ty| self.kind_of(ty) == Kind::ArrayType) {
            return New::ArrayCreation { ty, initializer: self.array_initializer() };
        }
        if !matches!(self.kind(), T::LParen | T::LBrace) {
            self.error(1526, "`()`, `[]` or `{}` is expected after the type");
        }
        let args = if self.at(T::LParen) { self.arguments() } else { ListId::EMPTY };
        New::ObjectCreation {
            ty,
            args,
            initializer: self.at(T::LBrace).then(|| self.object_or_collection_initializer()),
        }
    }

    fn implicit_rank(&mut self) -> u32 {
        self.empty_rank().unwrap_or_else(|| {
            self.error(178, "`]` or `,` is expected in the rank");
            self.skip_group();
            1
        })
    }

    fn array_initializer(&mut self) -> Option<NodeId> {
        self.at(T::LBrace).then(|| self.initializer(InitializerKind::Array))
    }

    pub(super) fn stack_allocation(&mut self) -> New<'static> {
        self.bump();
        if self.at(T::LBracket) {
            self.implicit_rank();
            return New::StackAlloc {
                ty: None,
                initializer: Some(self.initializer(InitializerKind::Array)),
            };
        }
        New::StackAlloc {
            ty: Some(self.type_in(TypeMode::Created)),
            initializer: self.array_initializer(),
        }
    }

    /// `name = value`, or else what `other` parses.
    pub(super) fn named_value_or(&mut self, other: fn(&mut Self) -> NodeId) -> NodeId {
        if !(self.at(T::Ident) && self.peek(1) == T::Eq) {
            return other(self);
        }
        let (name, _) = (self.bump(), self.bump());
        let value = self.expression();
        self.node(name.start, New::NamedValue { name, value })
    }

    /// The value of a variable: an expression or `{ elements }`.
    pub(super) fn variable_initializer(&mut self) -> NodeId {
        self.array_initializer().unwrap_or_else(|| self.expression())
    }

    fn at_member_initializer(&self, index: usize) -> bool {
        match self.kind_at(index) {
            T::Ident => self.kind_at(index + 1) == T::Eq,
            T::LBracket => {
                self.after_partner(index).is_some_and(|after| self.kind_at(after) == T::Eq)
            }
            _ => false,
        }
    }

    /// It initializes an object if it is empty or any element assigns a member.
    fn object_or_collection_initializer(&mut self) -> NodeId {
        let starts_element =
            |p: &Self, index: usize| index == p.pos + 1 || p.kind_at(index - 1) == T::Comma;
        let is_object = self.peek(1) == T::RBrace
            || self.encloses(|p, index| starts_element(p, index) && p.at_member_initializer(index));
        self.initializer(if is_object {
            InitializerKind::Object
        } else {
            InitializerKind::Collection
        })
    }

    pub(super) fn initializer(&mut self, kind: InitializerKind) -> NodeId {
        self.nested(|p| {
            let start = p.start();
            let braces = Brackets {
                allows_trailing_comma: kind != InitializerKind::ComplexElement,
                ..BRACES
            };
            let elements = p.delimited(braces, |p| match kind {
                InitializerKind::Array => p.variable_initializer(),
                InitializerKind::ComplexElement => p.expression(),
                _ if p.at(T::LBrace) => p.initializer(InitializerKind::ComplexElement),
                _ if p.at_member_initializer(p.pos) => p.member_initializer(),
                _ => p.expression(),
            });
            p.node(start, New::Initializer { kind, elements })
        })
    }

    fn member_initializer(&mut self) -> NodeId {
        let start = self.start();
        let left = if self.at(T::LBracket) {
            let args = self.bracketed_arguments();
            self.node(start, New::ImplicitElementAccess { args })
        } else {
            let ident = self.bump();
            self.plain_name(ident)
        };
        let op_at = self.start();
        self.expect(T::Eq);
        let right = if self.at(T::LBrace) {
            self.object_or_collection_initializer()
        } else {
            self.expression()
        };
        self.node(start, New::Assignment { left, op: None, op_at, right })
    }

    pub(super) fn collection(&mut self) -> New<'static> {
        let elements = self.delimited(ELEMENTS, |p| {
            let start = p.start();
            if !p.eat(T::DotDot) {
                return p.expression();
            }
            let expr = p.expression();
            p.node(start, New::Spread { expr })
        });
        New::Collection { elements }
    }
}
