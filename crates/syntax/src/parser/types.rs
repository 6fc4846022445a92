//! Names and types.

use super::lookahead::TypeMode;
use super::{ANGLES, Nodes, PARENS, Parser, SQUARES};
use crate::MAX_NESTING;
use crate::field::ListId;
use crate::grammar::New;
use crate::text::Span;
use crate::token::{T, Word};
use crate::tree::NodeId;

impl Parser {
    pub(super) fn ty(&mut self) -> NodeId {
        self.type_in(TypeMode::Normal)
    }

    /// A type that may start with `ref` or `ref readonly`.
    pub(super) fn return_type(&mut self) -> NodeId {
        let start = self.start();
        if !self.eat(T::Ref) {
            return self.ty();
        }
        let node = New::RefType { is_readonly: self.eat(T::Readonly), ty: self.ty() };
        self.node(start, node)
    }

    pub(super) fn type_in(&mut self, mode: TypeMode) -> NodeId {
        self.nested(|p| {
            let start = p.start();
            let mut element = match p.kind() {
                T::Ident if p.is_ident(p.pos) => p.name_in(mode),
                T::LParen => p.tuple_type(),
                T::Delegate if p.peek(1) == T::Star => p.function_pointer_type(),
                kind => match kind.predefined_type() {
                    Some(ty) => p.leaf(New::Predefined { ty }),
                    None => return p.missing(1031, "a type is expected"),
                },
            };
            // Each suffix nests the type once more.
            for _ in 0..MAX_NESTING {
                let node = match p.kind() {
                    T::LBracket if p.at_rank(mode) => {
                        New::ArrayType { element, ranks: p.ranks(mode) }
                    }
                    T::Question if p.scan_type_suffix(p.pos, mode).is_some() => {
                        (p.bump(), New::NullableType { element }).1
                    }
                    T::Star if p.scan_type_suffix(p.pos, mode).is_some() => {
                        (p.bump(), New::PointerType { element }).1
                    }
                    _ => break,
                };
                element = p.node(start, node);
            }
            element
        })
    }

    /// Sizes outside `new` are parsed too; they are an error of binding.
    fn at_rank(&mut self, mode: TypeMode) -> bool {
        self.at(T::LBracket)
            && (matches!(mode, TypeMode::Normal | TypeMode::Created)
                || self.scan_type_suffix(self.pos, mode).is_some())
    }

    fn ranks(&mut self, mode: TypeMode) -> ListId {
        let mut ranks = Nodes::new();
        while self.at_rank(mode) {
            let start = self.start();
            let node = match self.empty_rank() {
                Some(rank) => New::ArrayRank { rank, sizes: ListId::EMPTY },
                None => {
                    if mode == TypeMode::Created && !ranks.is_empty() {
                        self.error(178, "only the first `[]` of a new array has sizes");
                    }
                    let sizes = self.delimited_nodes(SQUARES, Self::expression);
                    New::ArrayRank { rank: sizes.len() as u32, sizes: self.list(&sizes) }
                }
            };
            ranks.push(self.node(start, node));
        }
        self.list(&ranks)
    }

    /// Takes `[]` or `[,]`, and gives its number of dimensions.
    pub(super) fn empty_rank(&mut self) -> Option<u32> {
        let end = self.scan_type_suffix(self.pos, TypeMode::Normal)?;
        let rank = end - self.pos - 1;
        self.skip_to(end);
        Some(rank as u32)
    }

    pub(super) fn qualified_name(&mut self) -> NodeId {
        self.name_in(TypeMode::Normal)
    }

    fn name_in(&mut self, mode: TypeMode) -> NodeId {
        let start = self.start();
        let part = |p: &mut Self| {
            p.simple_name(|p| mode != TypeMode::Tested || p.scan_type_arguments(p.pos).is_some())
        };
        let mut target = self.possibly_aliased(part);
        while self.eat(T::Dot) {
            let name = part(self);
            target = self.node(start, New::MemberAccess { target, name });
        }
        target
    }

    /// `alias::name` or `name`.
    pub(super) fn possibly_aliased(&mut self, name: impl Fn(&mut Self) -> NodeId) -> NodeId {
        if self.peek(1) != T::ColonColon {
            return name(self);
        }
        let (start, alias) = (self.start(), self.ident());
        self.bump();
        let name = name(self);
        self.node(start, New::AliasQualified { alias, name })
    }

    /// `x`, and its type arguments if a `<` follows and `is_generic` agrees.
    pub(super) fn simple_name(&mut self, is_generic: impl FnOnce(&mut Self) -> bool) -> NodeId {
        let ident = self.ident();
        let is_generic = self.at(T::Less) && !ident.is_empty() && is_generic(self);
        let type_args = if is_generic { self.type_arguments() } else { ListId::EMPTY };
        self.node(ident.start, New::Name { ident, type_args })
    }

    pub(super) fn name_in_expression(&mut self) -> NodeId {
        self.simple_name(|p| p.has_type_arguments(p.pos))
    }

    pub(super) fn plain_name(&mut self, ident: Span) -> NodeId {
        self.arena.add(ident, New::Name { ident, type_args: ListId::EMPTY })
    }

    pub(super) fn type_arguments(&mut self) -> ListId {
        if !matches!(self.peek(1), T::Comma | T::Greater) {
            return self.delimited(ANGLES, Self::ty);
        }
        self.bump();
        let omitted = self.separated(|p| p.node(p.last_end, New::OmittedType {}));
        self.expect(T::Greater);
        omitted
    }

    fn tuple_type(&mut self) -> NodeId {
        let start = self.start();
        let elements = self.delimited_nodes(PARENS, |p| {
            let start = p.start();
            let node = New::TupleTypeElement { ty: p.ty(), name: p.optional_ident() };
            p.node(start, node)
        });
        if elements.len() < 2 {
            self.error_at(
                Span::new(start, self.last_end),
                8124,
                "a tuple needs at least two elements",
            );
        }
        let elements = self.list(&elements);
        self.node(start, New::TupleType { elements })
    }

    fn function_pointer_type(&mut self) -> NodeId {
        let start = self.bump().start;
        self.bump();
        let is_unmanaged = !self.eat_word(Word::Managed) && self.eat_word(Word::Unmanaged);
        let mut conventions = ListId::EMPTY;
        if self.at(T::LBracket) {
            conventions = self.delimited(SQUARES, |p| {
                let name = p.ident();
                p.node(name.start, New::CallingConvention { name })
            });
        }
        let params = self.delimited(ANGLES, Self::unnamed_parameter);
        self.node(start, New::FunctionPointerType { is_unmanaged, conventions, params })
    }
}
