//! Patterns and designations.

use super::expressions::{Infix, Precedence};
use super::lookahead::TypeMode;
use super::{BRACES, ELEMENTS, PARENS, Parser};
use crate::grammar::New;
use crate::token::{T, Word};
use crate::tree::NodeId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PatternPlace {
    /// The whole pattern of `is`, where a lone name is first a type.
    AfterIs,
    /// Under `not`, `and` or `or` in an `is`.
    WithinIs,
    Elsewhere,
}

impl PatternPlace {
    fn inner(self) -> PatternPlace {
        if self == PatternPlace::AfterIs { PatternPlace::WithinIs } else { self }
    }

    /// The weakest operator that a constant may hold.
    fn precedence(self) -> Precedence {
        if self == PatternPlace::Elsewhere { Precedence::Coalesce } else { Precedence::Shift }
    }
}

impl Parser {
    pub(super) fn pattern(&mut self, place: PatternPlace) -> NodeId {
        self.combination(place, Word::Or, |p, place| {
            p.combination(place, Word::And, Self::negated_pattern)
        })
    }

    fn combination(
        &mut self,
        place: PatternPlace,
        word: Word,
        operand: fn(&mut Self, PatternPlace) -> NodeId,
    ) -> NodeId {
        let mut left = operand(self, place);
        while self.eat_word(word) {
            let right = operand(self, place.inner());
            left = self.node(
                self.start_of(left),
                New::BinaryPattern { left, is_and: word == Word::And, right },
            );
        }
        left
    }

    fn can_start_pattern(&self, index: usize) -> bool {
        matches!(self.kind_at(index), T::LBrace | T::Less | T::LessEq | T::Greater | T::GreaterEq)
            || self.can_start_expression(index)
    }

    fn negated_pattern(&mut self, place: PatternPlace) -> NodeId {
        self.nested(|p| {
            let start = p.start();
            let node = if p.eat_word(Word::Not) {
                New::NotPattern { pattern: p.negated_pattern(place.inner()) }
            } else {
                p.primary_pattern(place)
            };
            p.node(start, node)
        })
    }

    fn primary_pattern(&mut self, place: PatternPlace) -> New<'static> {
        match self.kind() {
            T::LBracket => {
                let patterns = self.delimited(ELEMENTS, |p| p.pattern(PatternPlace::Elsewhere));
                New::ListPattern { patterns, designation: self.optional_designation() }
            }
            T::DotDot => {
                self.bump();
                New::SlicePattern {
                    pattern: self
                        .can_start_pattern(self.pos)
                        .then(|| self.pattern(PatternPlace::Elsewhere)),
                }
            }
            T::Less | T::LessEq | T::Greater | T::GreaterEq
                if let Some((Infix::Binary(op), _)) = self.infix_at(self.pos) =>
            {
                self.bump();
                New::RelationalPattern { op, expr: self.expression_from(Precedence::Shift) }
            }
            T::LBrace => self.recursive_pattern(None),
            T::LParen if self.at_parenthesized_constant(place) => self.constant_pattern(place),
            T::LParen if !self.at_tuple_type_pattern() => self.recursive_pattern(None),
            T::Ident
                if self.word() == Word::Var
                    && (self.peek(1) == T::LParen || self.is_designation(self.pos + 1)) =>
            {
                self.bump();
                New::VarPattern { designation: self.designation() }
            }
            T::Ident
                if self.word() == Word::Underscore
                    && place != PatternPlace::AfterIs
                    && self.peek(1) != T::Dot =>
            {
                self.bump();
                New::DiscardPattern {}
            }
            T::Ident if self.word() == Word::Nameof && self.peek(1) == T::LParen => {
                self.constant_pattern(place)
            }
            _ => self.typed_or_constant_pattern(place),
        }
    }

    fn constant_pattern(&mut self, place: PatternPlace) -> New<'static> {
        if !self.can_start_expression(self.pos) {
            self.error(8504, "a pattern is expected");
        }
        New::ConstantPattern { expr: self.expression_from(place.precedence()) }
    }

    fn continues_constant(&self, index: usize, place: PatternPlace) -> bool {
        if self.kind_at(index) == T::Dot {
            return true;
        }
        let Some((infix @ Infix::Binary(_), _)) = self.infix_at(index) else { return false };
        infix.precedences().0 >= place.precedence()
    }

    /// `(int)x` or `(1 + 2) * 3`, as opposed to `(int) or string` and `(A) when b`.
    fn at_parenthesized_constant(&mut self, place: PatternPlace) -> bool {
        let Some(after) = self.after_partner(self.pos) else { return false };
        let has_operand = self.can_start_expression(after)
            && !matches!(self.word_at(after), Word::And | Word::Or | Word::When);
        let is_tuple = self.kind_at(self.pos + 1) == T::LParen;
        self.continues_constant(after, place) || has_operand && !is_tuple && self.at_cast()
    }

    /// `(int, int)[] pairs`
    fn at_tuple_type_pattern(&mut self) -> bool {
        self.scan_type(self.pos, TypeMode::Tested).is_some_and(|ty| ty.is_definite)
    }

    fn typed_or_constant_pattern(&mut self, place: PatternPlace) -> New<'static> {
        let Some(scanned) = self.scan_type(self.pos, TypeMode::Tested) else {
            return self.constant_pattern(place);
        };
        if self.continues_constant(scanned.end, place) {
            return self.constant_pattern(place);
        }
        let ty = self.type_in(TypeMode::Tested);
        if matches!(self.kind(), T::LParen | T::LBrace) {
            return self.recursive_pattern(Some(ty));
        }
        if let Some(designation) = self.optional_designation() {
            return New::DeclarationPattern { ty, designation };
        }
        let is_whole_test =
            place == PatternPlace::AfterIs && !matches!(self.word(), Word::And | Word::Or);
        if is_whole_test || scanned.is_definite || self.kind_at(self.pos - 1) == T::Greater {
            New::TypePattern { ty }
        } else {
            New::ConstantPattern { expr: ty }
        }
    }

    fn recursive_pattern(&mut self, ty: Option<NodeId>) -> New<'static> {
        let mut positional = None;
        if self.at(T::LParen) {
            if ty.is_none() && self.at_parenthesized_pattern() {
                return New::ParenthesizedPattern {
                    pattern: self.parenthesized(|p| p.pattern(PatternPlace::Elsewhere)),
                };
            }
            positional = Some(self.delimited(PARENS, Self::subpattern));
        }
        let properties = self.at(T::LBrace).then(|| self.delimited(BRACES, Self::subpattern));
        New::RecursivePattern {
            ty,
            positional,
            properties,
            designation: self.optional_designation(),
        }
    }

    /// Parentheses around exactly one unnamed pattern, with no properties or designation after
    /// them.
    fn at_parenthesized_pattern(&mut self) -> bool {
        let Some(after) = self.after_partner(self.pos) else { return false };
        after > self.pos + 2
            && self.kind_at(after) != T::LBrace
            && !self.is_designation(after)
            && !self.has_subpatterns()
    }

    /// At a `(`: whether it holds a `,` or `:` of its own. Here `A<B, C> d` is always a generic
    /// type.
    fn has_subpatterns(&mut self) -> bool {
        let mut index = self.pos + 1;
        while !matches!(self.kind_at(index), T::Comma | T::Colon) {
            if self.kind_at(index).is_closer() {
                return false;
            }
            let type_arguments = if self.kind_at(index - 1) == T::Ident {
                self.scan_type_arguments(index)
            } else {
                None
            };
            index = type_arguments.map_or_else(|| self.step_over(index), |list| list.end);
        }
        true
    }

    fn subpattern(&mut self) -> NodeId {
        let start = self.start();
        let mut end = self.pos;
        while self.kind_at(end) == T::Ident && self.kind_at(end + 1) == T::Dot {
            end += 2;
        }
        let is_named = self.kind_at(end) == T::Ident && self.kind_at(end + 1) == T::Colon;
        let member = is_named.then(|| (self.qualified_name(), self.bump()).0);
        let pattern = self.pattern(PatternPlace::Elsewhere);
        self.node(start, New::Subpattern { member, pattern })
    }

    /// `and`, `or` and `when` name a variable only where they could not be operators.
    fn is_designation(&self, index: usize) -> bool {
        self.is_ident(index)
            && match self.word_at(index) {
                Word::And | Word::Or | Word::When => !self.can_start_pattern(index + 1),
                Word::With => self.kind_at(index + 1) != T::LBrace,
                _ => true,
            }
    }

    fn optional_designation(&mut self) -> Option<NodeId> {
        self.is_designation(self.pos).then(|| self.designation())
    }

    pub(super) fn designation(&mut self) -> NodeId {
        self.nested(|p| {
            let start = p.start();
            let node = if p.at(T::LParen) {
                New::ParenthesizedDesignation {
                    designations: p.delimited(PARENS, Self::designation),
                }
            } else if p.eat_word(Word::Underscore) {
                New::DiscardDesignation {}
            } else {
                New::SingleDesignation { name: p.ident() }
            };
            p.node(start, node)
        })
    }
}
