//! Files, namespaces and types.

use super::lookahead::TypeMode;
use super::signatures::{LOCAL_MODIFIERS, ParameterPlace};
use super::{BRACES, Context, Nodes, Parser};
use crate::field::ListId;
use crate::grammar::{Kind, New};
use crate::options::LanguageVersion;
use crate::text::Span;
use crate::token::{T, Word};
use crate::tree::NodeId;
use crate::words::{Modifiers, TypeDeclKind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    File,
    FileScopedNamespace,
    Namespace,
}

#[derive(Default)]
struct Contents {
    usings: Nodes,
    attributes: Nodes,
    members: Nodes,
}

impl Parser {
    pub(crate) fn compilation_unit(&mut self) -> NodeId {
        let Contents { usings, attributes, members } = self.contents(Scope::File);
        let (usings, attributes, members) =
            (self.list(&usings), self.list(&attributes), self.list(&members));
        let span = Span::new(self.tokens[0].span.start, self.tokens[self.limit].span.end);
        self.arena.add(span, New::CompilationUnit { usings, attributes, members })
    }

    fn contents(&mut self, scope: Scope) -> Contents {
        let mut contents = Contents::default();
        let mut has_types = false;
        loop {
            match self.kind() {
                T::Eof => return contents,
                T::RBrace if scope == Scope::Namespace => return contents,
                T::RBrace => {
                    self.error(1022, "a type, a namespace or the end of the file is expected");
                    self.bump();
                }
                _ if self.at_using_directive(scope) => {
                    if !contents.members.is_empty() || !contents.attributes.is_empty() {
                        self.error(1529, "a `using` must come before all else in its namespace");
                    }
                    if self.at(T::Extern)
                        && contents
                            .usings
                            .last()
                            .is_some_and(|&last| self.kind_of(last) != Kind::ExternAlias)
                    {
                        self.error(
                            439,
                            "an `extern alias` must come before all else in its namespace",
                        );
                    }
                    contents.usings.push(self.using_directive());
                }
                T::LBracket
                    if scope == Scope::File
                        && matches!(self.word_at(self.pos + 1), Word::Assembly | Word::Module)
                        && self.peek(2) == T::Colon =>
                {
                    if !contents.members.is_empty() {
                        self.error(
                            1730,
                            "assembly and module attributes must come before all declarations",
                        );
                    }
                    contents.attributes.extend(self.attribute_list());
                }
                _ if scope == Scope::File && self.at_global_statement() => {
                    if std::mem::take(&mut has_types) {
                        self.error(
                            8803,
                            "top-level statements must come before types and namespaces",
                        );
                    }
                    let statement =
                        self.with_context(Context::of_body(true, false), Self::statement_or_skip);
                    contents.members.extend(statement.map(|statement| {
                        self.node(self.start_of(statement), New::GlobalStatement { statement })
                    }));
                }
                _ => {
                    let member = self.member_or_skip();
                    has_types |= member.is_some_and(|m| {
                        matches!(self.kind_of(m), Kind::TypeDecl | Kind::Delegate | Kind::Namespace)
                    });
                    contents.members.extend(member);
                }
            }
        }
    }

    fn at_using_directive(&mut self, scope: Scope) -> bool {
        match self.kind() {
            T::Extern => self.word_at(self.pos + 1) == Word::Alias && self.peek(3) == T::Semicolon,
            T::Ident => self.word() == Word::Global && self.peek(1) == T::Using,
            T::Using if scope != Scope::File => true,
            T::Using => {
                let declares = |p: &mut Self| {
                    p.scan_type(p.pos + 1, TypeMode::Normal).is_some_and(|ty| p.is_ident(ty.end))
                };
                self.peek(1) != T::LParen && !declares(self)
            }
            _ => false,
        }
    }

    fn using_directive(&mut self) -> NodeId {
        let start = self.start();
        let node = if self.eat(T::Extern) {
            New::ExternAlias { name: (self.bump(), self.ident()).1 }
        } else {
            let is_global = self.eat_word(Word::Global);
            self.bump();
            let is_static = self.eat(T::Static);
            self.eat(T::Unsafe);
            let alias = (self.peek(1) == T::Eq).then(|| (self.ident(), self.bump()).0);
            let target =
                if alias.is_some() || is_static { self.ty() } else { self.qualified_name() };
            New::UsingDirective { is_global, is_static, alias, target }
        };
        self.expect(T::Semicolon);
        self.node(start, node)
    }

    /// Members that no statement resembles are parsed as members; that they lack a type is not a
    /// syntax error.
    fn at_global_statement(&mut self) -> bool {
        let (index, modifiers) = self.scan_head();
        if self.is_member_only(index)
            || self.is_record(index)
            || self.is_delegate(index)
            || modifiers.intersects(
                Modifiers::PARTIAL
                    | Modifiers::OVERRIDE
                    | Modifiers::VIRTUAL
                    | Modifiers::ABSTRACT
                    | Modifiers::SEALED
                    | Modifiers::REQUIRED,
            )
        {
            return false;
        }
        if modifiers.contains(Modifiers::NEW) && index == self.pos + 1
            || modifiers == Modifiers::FIXED
        {
            return true;
        }
        if self.is_extension(index) && self.is_function_header(index) {
            return false;
        }
        let is_local = LOCAL_MODIFIERS.contains(modifiers);
        let name = match self.scan_return_type(index) {
            Some(name) if self.word_at(index) != Word::Await => name,
            _ => return is_local,
        };
        match (self.kind_at(name), self.kind_at(name + 1)) {
            (T::Operator, _) | (T::This, T::LBracket) => false,
            (T::Ident, T::LBrace) => self.word_at(name) == Word::With,
            (T::Ident, T::FatArrow) => self.word_at(index) == Word::Async,
            (T::Ident, T::LParen | T::Less) => true,
            _ => is_local,
        }
    }

    pub(super) fn is_record(&self, index: usize) -> bool {
        self.word_at(index) == Word::Record
            && self.version >= LanguageVersion::CSharp9
            && matches!(self.kind_at(index + 1), T::Ident | T::Class | T::Struct)
    }

    pub(super) fn is_delegate(&mut self, index: usize) -> bool {
        self.kind_at(index) == T::Delegate
            && match self.kind_at(index + 1) {
                T::Star | T::LBrace => false,
                T::LParen => self
                    .after_partner(index + 1)
                    .is_none_or(|after| self.kind_at(after) != T::LBrace),
                _ => true,
            }
    }

    pub(super) fn namespace(&mut self) -> New<'static> {
        self.bump();
        let name = self.qualified_name();
        let file_scoped = self.eat(T::Semicolon);
        if !file_scoped {
            self.expect(T::LBrace);
        }
        let Contents { usings, members, .. } =
            self.contents(if file_scoped { Scope::FileScopedNamespace } else { Scope::Namespace });
        if !file_scoped {
            self.expect(T::RBrace);
            self.eat(T::Semicolon);
        }
        New::Namespace {
            name,
            file_scoped,
            usings: self.list(&usings),
            members: self.list(&members),
        }
    }

    pub(super) fn type_declaration(
        &mut self,
        attributes: ListId,
        modifiers: Modifiers,
    ) -> New<'static> {
        let kind = match (self.kind(), self.bump()).0 {
            T::Class => TypeDeclKind::Class,
            T::Struct => TypeDeclKind::Struct,
            T::Interface => TypeDeclKind::Interface,
            T::Enum => TypeDeclKind::Enum,
            _ if self.eat(T::Struct) => TypeDeclKind::RecordStruct,
            _ => (self.eat(T::Class), TypeDeclKind::Record).1,
        };
        let (name, type_params) = (self.ident(), self.type_parameters());
        let is_enum = kind == TypeDeclKind::Enum;
        if is_enum && type_params != ListId::EMPTY {
            self.error_at(Span::empty(self.last_end), 7002, "an enum has no type parameters");
        }
        let params = (!is_enum && self.at(T::LParen)).then(|| self.parameters());
        let bases = if !self.eat(T::Colon) {
            ListId::EMPTY
        } else if is_enum {
            let underlying = self.ty();
            self.list(&[underlying])
        } else {
            self.separated(Self::base_type)
        };
        let constraints = self.constraints();
        let members = self.type_body(is_enum);
        New::TypeDecl {
            attributes,
            modifiers,
            kind,
            name,
            type_params,
            params,
            bases,
            constraints,
            members,
        }
    }

    fn base_type(&mut self) -> NodeId {
        if self.at_constraints() {
            return self.missing(1031, "a type is expected");
        }
        let (start, ty) = (self.start(), self.ty());
        if !self.at(T::LParen) {
            return ty;
        }
        let args = self.arguments();
        self.node(start, New::PrimaryBase { ty, args })
    }

    fn type_body(&mut self, is_enum: bool) -> ListId {
        if self.eat(T::Semicolon) {
            return ListId::EMPTY;
        }
        if !self.at(T::LBrace) {
            self.report_missing(T::LBrace);
            // Pass over the rest of a broken header.
            while !matches!(self.kind(), T::LBrace | T::RBrace | T::Semicolon | T::Eof)
                && !self.is_member_only(self.pos)
            {
                self.bump();
            }
        }
        let members = if is_enum {
            self.delimited(BRACES, Self::enum_member)
        } else if self.eat(T::LBrace) || self.bodies == super::Bodies::ParseUnfenced {
            let mut members = Nodes::new();
            while !matches!(self.kind(), T::RBrace | T::Eof | T::Namespace) {
                members.extend(self.member_or_skip());
            }
            self.expect(T::RBrace);
            self.list(&members)
        } else {
            ListId::EMPTY
        };
        self.eat(T::Semicolon);
        members
    }

    fn enum_member(&mut self) -> NodeId {
        let start = self.start();
        let node = New::EnumMember {
            attributes: self.attributes(),
            name: self.ident(),
            value: self.eat(T::Eq).then(|| self.expression()),
        };
        self.node(start, node)
    }

    pub(super) fn delegate(&mut self, attributes: ListId, modifiers: Modifiers) -> New<'static> {
        self.bump();
        let (return_type, name, type_params) =
            (self.return_type(), self.ident(), self.type_parameters());
        let (params, constraints) = (self.parameters(), self.constraints());
        self.terminated(New::Delegate {
            attributes,
            modifiers,
            return_type,
            name,
            type_params,
            params,
            constraints,
        })
    }

    pub(super) fn is_extension(&self, index: usize) -> bool {
        self.word_at(index) == Word::Extension
            && self.version >= LanguageVersion::CSharp14
            && matches!(self.kind_at(index + 1), T::Less | T::LParen)
    }

    pub(super) fn extension(&mut self, attributes: ListId, modifiers: Modifiers) -> New<'static> {
        let (keyword_at, type_params) = (self.bump().start, self.type_parameters());
        let receiver = self.parenthesized(|p| p.parameter(ParameterPlace::Receiver));
        let (constraints, members) = (self.constraints(), self.type_body(false));
        New::Extension {
            attributes,
            modifiers,
            keyword_at,
            type_params,
            receiver,
            constraints,
            members,
        }
    }
}
