//! The `cref`s of doc comments.

use super::{Bodies, PARENS, Parser, SHALLOW_NESTING, SQUARES};
use crate::doc::CrefError;
use crate::field::ListId;
use crate::grammar::{Kind, New};
use crate::options::LanguageVersion;
use crate::token::{T, Token};
use crate::tree::{Arena, NodeId};

/// Adds one `Cref` to `arena`. In `tokens`, braces have already become angle brackets.
pub(crate) fn parse_cref(
    tokens: Vec<Token>,
    version: LanguageVersion,
    arena: &mut Arena,
) -> (NodeId, Option<CrefError>) {
    let mut parser = Parser::new(tokens, version, Bodies::Parse, SHALLOW_NESTING);
    std::mem::swap(&mut parser.arena, arena);
    let cref = parser.cref();
    let error = match parser.errors.first() {
        Some(error) => Some(CrefError::At(error.span)),
        None => (!parser.at(T::Eof)).then_some(CrefError::TrailingText),
    };
    *arena = parser.arena;
    (cref, error)
}

impl Parser {
    fn cref(&mut self) -> NodeId {
        let start = self.start();
        let mut container = None;
        let mut member = self.cref_member();
        while matches!(self.kind_of(member), Kind::Name | Kind::AliasQualified | Kind::Predefined)
            && self.eat(T::Dot)
        {
            container = Some(match container {
                None => member,
                Some(target) => {
                    let span = crate::Span::new(start, self.arena.nodes[member.index()].span.end);
                    self.arena.add(span, New::MemberAccess { target, name: member })
                }
            });
            member = if self.is_extension(self.pos) {
                self.nested(Self::cref_extension)
            } else {
                self.cref_member()
            };
        }
        let params = match self.kind() {
            T::LParen => Some(self.delimited(PARENS, Self::unnamed_parameter)),
            T::LBracket if self.kind_of(member) == Kind::CrefIndexer => {
                Some(self.delimited(SQUARES, Self::unnamed_parameter))
            }
            _ => None,
        };
        self.node(start, New::Cref { container, member, params })
    }

    fn cref_member(&mut self) -> NodeId {
        let start = self.start();
        let node = match self.kind() {
            T::This => return self.leaf(New::CrefIndexer {}),
            T::Operator => {
                let (_, is_checked) = (self.bump(), self.eat(T::Checked));
                self.overloaded_operator()
                    .map_or(New::Missing {}, |op| New::CrefOperator { is_checked, op })
            }
            kind @ (T::Implicit | T::Explicit) => {
                self.bump();
                self.expect(T::Operator);
                New::CrefConversion {
                    is_implicit: kind == T::Implicit,
                    is_checked: self.eat(T::Checked),
                    ty: self.ty(),
                }
            }
            kind if let Some(ty) = kind.predefined_type() => {
                return self.leaf(New::Predefined { ty });
            }
            _ => return self.possibly_aliased(|p| p.simple_name(|_| true)),
        };
        self.node(start, node)
    }

    fn cref_extension(&mut self) -> NodeId {
        let start = self.bump().start;
        let type_args = if self.at(T::Less) { self.type_arguments() } else { ListId::EMPTY };
        let params = self.delimited(PARENS, Self::unnamed_parameter);
        self.expect(T::Dot);
        let member = self.cref();
        self.node(start, New::CrefExtension { type_args, params, member })
    }
}
