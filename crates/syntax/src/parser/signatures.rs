//! The parts that declarations share: attributes, modifiers, parameters, constraints and
//! declarators.

use super::lookahead::TypeMode;
use super::{ANGLES, ELEMENTS, Nodes, PARENS, Parser, SQUARES};
use crate::field::ListId;
use crate::grammar::New;
use crate::options::LanguageVersion;
use crate::token::{T, Word};
use crate::tree::NodeId;
use crate::words::{ConstraintKind, Modifiers, RefKind, Variance};

pub(super) const LOCAL_MODIFIERS: Modifiers = Modifiers::CONST
    .union(Modifiers::STATIC)
    .union(Modifiers::ASYNC)
    .union(Modifiers::UNSAFE)
    .union(Modifiers::EXTERN);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ModifierPlace {
    Member,
    Local,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ParameterPlace {
    Member,
    /// The type is optional.
    Lambda,
    /// The name is optional.
    Receiver,
}

impl Parser {
    pub(super) fn attributes(&mut self) -> ListId {
        let mut attributes = Nodes::new();
        while self.at(T::LBracket) {
            attributes.extend(self.attribute_list());
        }
        self.list(&attributes)
    }

    pub(super) fn attribute_list(&mut self) -> Nodes {
        if self.peek(1) == T::RBracket {
            self.error(1001, "an attribute is expected");
        }
        let (open, mut target) = (self.pos, None);
        self.delimited_nodes(ELEMENTS, |p| {
            if p.pos == open + 1
                && p.peek(1) == T::Colon
                && (p.at(T::Ident) || p.kind().is_keyword())
            {
                target = Some((p.bump(), p.bump()).0);
            }
            let (start, name) = (p.start(), p.qualified_name());
            let args = if p.at(T::LParen) {
                p.delimited(PARENS, |p| p.named_value_or(Self::argument))
            } else {
                ListId::EMPTY
            };
            p.node(start, New::Attribute { target, name, args })
        })
    }

    pub(super) fn modifiers(&mut self, place: ModifierPlace) -> Modifiers {
        let mut modifiers = Modifiers::empty();
        while let Some(modifier) =
            self.reserved_modifier(place).or_else(|| self.modifier_at(self.pos))
        {
            if place == ModifierPlace::Local {
                let starts_anonymous_method =
                    self.peek(1) == T::Delegate && self.peek(2) != T::Star;
                if modifier.intersects(Modifiers::NEW | Modifiers::FIXED)
                    || starts_anonymous_method
                    || self.at_lambda()
                {
                    break;
                }
                if !LOCAL_MODIFIERS.contains(modifier) {
                    self.error(106, "the modifier is not valid on a local");
                }
            }
            modifiers |= modifier;
            self.bump();
        }
        modifiers
    }

    /// Since C# 11 no type can be named `required` or `file`.
    fn reserved_modifier(&self, place: ModifierPlace) -> Option<Modifiers> {
        let is_reserved = place == ModifierPlace::Member
            && self.version >= LanguageVersion::CSharp11
            && self.peek(1) == T::Ident;
        match self.word() {
            Word::Required if is_reserved => Some(Modifiers::REQUIRED),
            Word::File if is_reserved => Some(Modifiers::FILE),
            _ => None,
        }
    }

    /// The index after the attributes and modifiers ahead, and those modifiers.
    pub(super) fn scan_head(&mut self) -> (usize, Modifiers) {
        let (mut index, mut modifiers) = (self.after_attributes(self.pos), Modifiers::empty());
        while let Some(modifier) = self.modifier_at(index)
            && !modifiers.contains(modifier)
        {
            modifiers |= modifier;
            index += 1;
        }
        (index, modifiers)
    }

    fn modifier_at(&mut self, index: usize) -> Option<Modifiers> {
        let modifier = match self.word_at(index) {
            Word::None if self.kind_at(index) == T::Ref => {
                let next = index + 1 + usize::from(self.kind_at(index + 1) == T::Readonly);
                let next = next + usize::from(self.word_at(next) == Word::Partial);
                return (self.kind_at(next) == T::Struct).then_some(Modifiers::REF);
            }
            Word::None => return keyword_modifier(self.kind_at(index)),
            Word::Async => Modifiers::ASYNC,
            Word::Partial => Modifiers::PARTIAL,
            Word::Required => Modifiers::REQUIRED,
            Word::File => Modifiers::FILE,
            _ => return None,
        };
        // A contextual modifier is a type's name, unless a declaration follows it.
        let next = self.kind_at(index + 1);
        let is_modifier = next.is_keyword()
            && !matches!(next, T::This | T::Operator | T::Is | T::As | T::Switch | T::In)
            || self.scan_type(index + 1, TypeMode::Normal).is_some_and(|ty| {
                match self.kind_at(ty.end) {
                    T::LParen => {
                        modifier == Modifiers::PARTIAL
                            && ty.end == index + 2
                            && self.version >= LanguageVersion::CSharp14
                    }
                    kind => {
                        kind == T::Ident && self.word_at(ty.end) != Word::Where || kind.is_keyword()
                    }
                }
            });
        is_modifier.then_some(modifier)
    }

    pub(super) fn scoped(&mut self) -> Modifiers {
        if self.at_scoped() { (self.bump(), Modifiers::SCOPED).1 } else { Modifiers::empty() }
    }

    pub(super) fn ref_kind(&mut self) -> RefKind {
        let kind = match self.kind() {
            T::Ref if self.peek(1) == T::Readonly => (self.bump(), RefKind::RefReadonly).1,
            T::Ref => RefKind::Ref,
            T::Out => RefKind::Out,
            T::In => RefKind::In,
            _ => return RefKind::None,
        };
        self.bump();
        kind
    }

    pub(super) fn parameters(&mut self) -> ListId {
        self.delimited(PARENS, |p| p.parameter(ParameterPlace::Member))
    }

    pub(super) fn parameter(&mut self, place: ParameterPlace) -> NodeId {
        let (start, attributes) = (self.start(), self.attributes());
        let (mut modifiers, mut ref_kind) = (Modifiers::empty(), RefKind::None);
        let ends_parameter = |kind| matches!(kind, T::Comma | T::RParen | T::FatArrow | T::Eq);
        loop {
            let is_untyped_scoped = place == ParameterPlace::Lambda
                && self.word() == Word::Scoped
                && self.peek(1) == T::Ident;
            modifiers |= match self.kind() {
                T::This => Modifiers::THIS,
                T::Params => Modifiers::PARAMS,
                T::Readonly => Modifiers::READONLY,
                T::Ident if is_untyped_scoped || self.at_scoped() => Modifiers::SCOPED,
                T::Ref | T::Out | T::In => {
                    ref_kind = self.ref_kind();
                    continue;
                }
                _ => break,
            };
            self.bump();
        }
        let (ty, name) = if self.at(T::ArgList)
            || place == ParameterPlace::Lambda && self.at(T::Ident) && ends_parameter(self.peek(1))
        {
            (None, self.bump())
        } else {
            let is_unnamed = |p: &Self| place == ParameterPlace::Receiver && !p.at(T::Ident);
            (Some(self.ty()), if is_unnamed(self) { self.no_ident() } else { self.ident() })
        };
        let default = self.eat(T::Eq).then(|| self.expression());
        self.node(start, New::Parameter { attributes, modifiers, ref_kind, ty, name, default })
    }

    /// A parameter of a function pointer or `cref`.
    pub(super) fn unnamed_parameter(&mut self) -> NodeId {
        let (start, ref_kind, ty) = (self.start(), self.ref_kind(), Some(self.ty()));
        let (attributes, modifiers, name) = (ListId::EMPTY, Modifiers::empty(), self.no_ident());
        self.node(
            start,
            New::Parameter { attributes, modifiers, ref_kind, ty, name, default: None },
        )
    }

    pub(super) fn type_parameters(&mut self) -> ListId {
        if !self.at(T::Less) {
            return ListId::EMPTY;
        }
        if self.peek(1) == T::Greater {
            self.error(1001, "a type parameter is expected");
        }
        self.delimited(ANGLES, |p| {
            let (start, attributes) = (p.start(), p.attributes());
            let variance = if p.eat(T::In) {
                Variance::In
            } else if p.eat(T::Out) {
                Variance::Out
            } else {
                Variance::None
            };
            let name = p.ident();
            p.node(start, New::TypeParameter { attributes, variance, name })
        })
    }

    pub(super) fn at_constraints(&self) -> bool {
        self.word() == Word::Where && self.peek(1) == T::Ident && self.peek(2) == T::Colon
    }

    pub(super) fn constraints(&mut self) -> ListId {
        let mut clauses = Nodes::new();
        while self.word() == Word::Where {
            let (start, name) = (self.bump().start, self.ident());
            self.expect(T::Colon);
            let constraints = self.separated(Self::constraint);
            clauses.push(self.node(start, New::ConstraintClause { name, constraints }));
        }
        self.list(&clauses)
    }

    fn constraint(&mut self) -> NodeId {
        let start = self.start();
        let (kind, rest): (_, &[T]) = match self.kind() {
            T::Class if self.peek(1) == T::Question => {
                (ConstraintKind::NullableClass, &[T::Question])
            }
            T::Class => (ConstraintKind::Class, &[]),
            T::Struct => (ConstraintKind::Struct, &[]),
            T::Default => (ConstraintKind::Default, &[]),
            T::New => (ConstraintKind::New, &[T::LParen, T::RParen]),
            T::Ident if self.word() == Word::Allows && self.peek(1) == T::Ref => {
                (ConstraintKind::AllowsRefStruct, &[T::Ref, T::Struct])
            }
            _ if self.at_constraints() => return self.missing(1031, "a type is expected"),
            _ => return self.ty(),
        };
        self.bump();
        for &token in rest {
            self.expect(token);
        }
        self.node(start, New::Constraint { kind })
    }

    /// `a = value, b`
    pub(super) fn declarators(&mut self, value: fn(&mut Self) -> NodeId) -> ListId {
        self.declarators_with(false, value)
    }

    pub(super) fn declarators_with(
        &mut self,
        is_buffer: bool,
        value: fn(&mut Self) -> NodeId,
    ) -> ListId {
        self.separated(|p| {
            let name = p.ident();
            if p.at(T::LBracket) && !is_buffer {
                p.error(650, "an array's brackets go before the variable's name");
            }
            let size = p
                .at(T::LBracket)
                .then(|| p.delimited_nodes(SQUARES, Self::expression).first().copied())
                .flatten();
            let value = p.eat(T::Eq).then(|| value(p));
            p.node(name.start, New::Declarator { name, size, value })
        })
    }
}

fn keyword_modifier(kind: T) -> Option<Modifiers> {
    Some(match kind {
        T::Public => Modifiers::PUBLIC,
        T::Private => Modifiers::PRIVATE,
        T::Protected => Modifiers::PROTECTED,
        T::Internal => Modifiers::INTERNAL,
        T::Static => Modifiers::STATIC,
        T::Abstract => Modifiers::ABSTRACT,
        T::Virtual => Modifiers::VIRTUAL,
        T::Override => Modifiers::OVERRIDE,
        T::Sealed => Modifiers::SEALED,
        T::New => Modifiers::NEW,
        T::Readonly => Modifiers::READONLY,
        T::Const => Modifiers::CONST,
        T::Volatile => Modifiers::VOLATILE,
        T::Extern => Modifiers::EXTERN,
        T::Unsafe => Modifiers::UNSAFE,
        T::Fixed => Modifiers::FIXED,
        _ => return None,
    })
}
