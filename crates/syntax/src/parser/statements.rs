//! Statements.

use super::lookahead::TypeMode;
use super::patterns::PatternPlace;
use super::signatures::ModifierPlace;
use super::{Context, Nodes, Parser};
use crate::field::ListId;
use crate::grammar::{Kind, New};
use crate::token::{T, Word};
use crate::tree::NodeId;
use crate::words::{GotoKind, Modifiers};

impl Parser {
    pub(super) fn block(&mut self) -> NodeId {
        let start = self.start();
        let mut statements = ListId::EMPTY;
        if self.expect(T::LBrace) {
            let context = Context { in_query: false, awaited_colons: 0, ..self.context };
            statements = self.with_context(context, |p| p.statements(|_| false));
            self.expect(T::RBrace);
        }
        self.node(start, New::Block { statements })
    }

    fn statements(&mut self, is_at_end: fn(&Self) -> bool) -> ListId {
        let mut statements = Nodes::new();
        while !matches!(self.kind(), T::RBrace | T::Eof)
            && !is_at_end(self)
            && !self.at_member_after_open_block()
        {
            statements.extend(self.statement_or_skip());
        }
        self.list(&statements)
    }

    /// In a file that lacks a `}`, a word that only a member can start with shows where.
    fn at_member_after_open_block(&self) -> bool {
        self.bodies == super::Bodies::ParseUnfenced
            && self.is_member_only(self.after_attributes(self.pos))
    }

    pub(super) fn is_member_only(&self, index: usize) -> bool {
        let kind = self.kind_at(index);
        matches!(
            kind,
            T::Public
                | T::Private
                | T::Protected
                | T::Internal
                | T::Override
                | T::Virtual
                | T::Abstract
        ) || matches!(
            kind,
            T::Sealed | T::Class | T::Struct | T::Interface | T::Enum | T::Namespace | T::Event
        )
    }

    /// Takes at least one token.
    pub(super) fn statement_or_skip(&mut self) -> Option<NodeId> {
        let before = self.pos;
        let statement = self.statement();
        if self.pos == before {
            self.bump();
            return None;
        }
        Some(statement)
    }

    fn statement(&mut self) -> NodeId {
        self.nested(|p| {
            let start = p.start();
            let node = match p.kind() {
                T::LBrace => return p.block(),
                T::If => return p.if_ladder(),
                _ => {
                    p.keyword_statement().unwrap_or_else(|| p.declaration_or_expression_statement())
                }
            };
            p.node(start, node)
        })
    }

    fn keyword_statement(&mut self) -> Option<New<'static>> {
        let production: fn(&mut Self) -> New<'static> = match (self.kind(), self.peek(1)) {
            (T::Semicolon, _) => |_| New::Empty {},
            (T::Return, _) => |p| New::Return { expr: p.optional_operand() },
            (T::Throw, _) => |p| New::ThrowStatement { expr: p.optional_operand() },
            (T::Break, _) => |p| p.terminated(New::Break {}),
            (T::Continue, _) => |p| p.terminated(New::Continue {}),
            (T::Goto, _) => Self::goto,
            (T::While, _) => |p| New::While { condition: p.condition(), body: p.statement() },
            (T::Do, _) => |p| {
                let node = New::Do {
                    body: p.statement(),
                    condition: (p.expect(T::While), p.condition()).1,
                };
                p.terminated(node)
            },
            (T::For, _) => Self::for_loop,
            (T::Switch, _) => Self::switch,
            (T::Try, _) => Self::try_statement,
            (T::Lock, _) => |p| New::Lock { expr: p.condition(), body: p.statement() },
            (T::Fixed, _) => |p| New::Fixed {
                declaration: p.parenthesized(Self::local_declaration),
                body: p.statement(),
            },
            (T::Unsafe, T::LBrace) => |p| New::Unsafe { block: p.block() },
            (T::Checked, T::LBrace) => {
                |p| New::CheckedStatement { is_checked: true, block: p.block() }
            }
            (T::Unchecked, T::LBrace) => {
                |p| New::CheckedStatement { is_checked: false, block: p.block() }
            }
            (T::Foreach, _) => return Some(self.foreach(false)),
            (T::Using, _) => return Some(self.using(Modifiers::empty())),
            (T::Ident, T::Foreach) if self.eat_word(Word::Await) => {
                return Some(self.foreach(true));
            }
            (T::Ident, T::Using) if self.eat_word(Word::Await) => {
                return Some(self.using(Modifiers::AWAIT));
            }
            (T::Ident, T::Break) if self.eat_word(Word::Yield) => {
                |p| p.terminated(New::YieldBreak {})
            }
            (T::Ident, T::Return) if self.eat_word(Word::Yield) => |p| {
                let expr = p.expression();
                p.terminated(New::YieldReturn { expr })
            },
            (T::Ident, T::Colon) => {
                let (label, _) = (self.bump(), self.bump());
                return Some(New::Labeled { label, statement: self.statement() });
            }
            _ => return None,
        };
        self.bump();
        Some(production(self))
    }

    pub(super) fn terminated<R>(&mut self, value: R) -> R {
        self.expect(T::Semicolon);
        value
    }

    fn optional_operand(&mut self) -> Option<NodeId> {
        let expr = (!self.at(T::Semicolon)).then(|| self.expression());
        self.terminated(expr)
    }

    fn condition(&mut self) -> NodeId {
        self.parenthesized(Self::expression)
    }

    /// A whole `if ... else if ...` by a loop, since such ladders may be very long.
    fn if_ladder(&mut self) -> NodeId {
        let mut rungs = Vec::new();
        let mut otherwise = loop {
            rungs.push((self.bump().start, self.condition(), self.statement()));
            if !self.eat(T::Else) {
                break None;
            }
            if !self.at(T::If) {
                break Some(self.statement());
            }
        };
        for (start, condition, then) in rungs.into_iter().rev() {
            otherwise = Some(self.node(start, New::If { condition, then, otherwise }));
        }
        otherwise.expect("a ladder has a rung")
    }

    fn goto(&mut self) -> New<'static> {
        let (kind, target) = if self.eat(T::Case) {
            (GotoKind::Case, Some(self.expression()))
        } else if self.eat(T::Default) {
            (GotoKind::Default, None)
        } else {
            (GotoKind::Label, Some(self.simple_name(|_| false)))
        };
        self.terminated(New::Goto { kind, target })
    }

    fn for_loop(&mut self) -> New<'static> {
        let (initializers, condition, incrementors) = self.parenthesized(|p| {
            let expressions = |p: &mut Self, end| {
                if p.at(end) { ListId::EMPTY } else { p.separated(Self::expression) }
            };
            let initializers = if p.at_local_declaration() {
                let declaration = p.local_declaration();
                p.list(&[declaration])
            } else {
                expressions(p, T::Semicolon)
            };
            p.expect(T::Semicolon);
            (initializers, p.optional_operand(), expressions(p, T::RParen))
        });
        New::For { initializers, condition, incrementors, body: self.statement() }
    }

    fn foreach(&mut self, is_await: bool) -> New<'static> {
        let keyword_at = self.bump().start;
        let (variable, in_at, collection) = self.parenthesized(|p| {
            let declares =
                p.at(T::Ref) || p.at_scoped() || p.scan_declaration(TypeMode::Normal).is_some();
            let variable = if declares { p.declaration_expression() } else { p.expression() };
            if !matches!(p.kind_of(variable), Kind::Declaration | Kind::Tuple) {
                p.error(230, "`foreach` needs a type and a name");
            }
            let in_at = p.start();
            if !p.eat(T::In) {
                p.error(1515, "`in` is expected");
            }
            (variable, in_at, p.expression())
        });
        New::ForEach { is_await, keyword_at, variable, in_at, collection, body: self.statement() }
    }

    fn using(&mut self, modifiers: Modifiers) -> New<'static> {
        self.bump();
        let is_tuple_typed = |p: &mut Self| {
            p.scan_declaration(TypeMode::Normal).is_some_and(|end| p.kind_at(end) == T::Eq)
        };
        if !self.at(T::LParen) || is_tuple_typed(self) {
            let declaration = self.variables(modifiers | Modifiers::USING);
            return self.terminated(declaration);
        }
        let resource = self.parenthesized(|p| {
            if p.at_local_declaration() { p.local_declaration() } else { p.expression() }
        });
        New::Using { is_await: !modifiers.is_empty(), resource, body: self.statement() }
    }

    fn at_switch_label(&self) -> bool {
        self.at(T::Case) || self.at(T::Default) && self.peek(1) == T::Colon
    }

    fn switch(&mut self) -> New<'static> {
        // The parentheses of `switch (a, b)` are the tuple's own.
        let expr = if self.at(T::LParen) && !self.encloses(|p, index| p.kind_at(index) == T::Comma)
        {
            self.condition()
        } else {
            if !self.at(T::LParen) {
                self.error(8515, "the value of a `switch` needs parentheses");
            }
            self.expression()
        };
        let mut sections = Nodes::new();
        if self.expect(T::LBrace) {
            while !matches!(self.kind(), T::RBrace | T::Eof) && !self.at_member_after_open_block() {
                let (start, mut labels) = (self.start(), Nodes::new());
                if !self.at_switch_label() {
                    self.report_missing(T::Case);
                }
                while self.at_switch_label() {
                    labels.push(self.switch_label());
                }
                let node = New::SwitchSection {
                    labels: self.list(&labels),
                    statements: self.statements(Self::at_switch_label),
                };
                sections.push(self.node(start, node));
            }
            self.expect(T::RBrace);
        }
        New::Switch { expr, sections: self.list(&sections) }
    }

    fn switch_label(&mut self) -> NodeId {
        let (is_case, start) = (self.at(T::Case), self.bump().start);
        let node = self.before_colon(|p| New::SwitchLabel {
            pattern: is_case.then(|| p.pattern(PatternPlace::Elsewhere)),
            guard: p.eat_word(Word::When).then(|| p.expression()),
        });
        self.expect(T::Colon);
        self.node(start, node)
    }

    fn try_statement(&mut self) -> New<'static> {
        let (block, mut catches) = (self.block(), Nodes::new());
        while self.at(T::Catch) {
            let start = self.bump().start;
            let (ty, name) = if self.at(T::LParen) {
                self.parenthesized(|p| (Some(p.ty()), p.optional_ident()))
            } else {
                (None, None)
            };
            let node = New::Catch {
                ty,
                name,
                filter: self.eat_word(Word::When).then(|| self.condition()),
                block: self.block(),
            };
            catches.push(self.node(start, node));
        }
        if catches.is_empty() && !self.at(T::Finally) {
            self.error(1524, "`catch` or `finally` is expected");
        }
        New::Try {
            block,
            catches: self.list(&catches),
            finally: self.eat(T::Finally).then(|| self.block()),
        }
    }

    /// Whether a type and a name come next.
    fn at_local_declaration(&mut self) -> bool {
        if self.at_await() {
            return !self.context.is_async
                && self.peek(1) == T::Ident
                && self.peek(2) == T::Semicolon;
        }
        if self.at_query() {
            return false;
        }
        if self.at_scoped() {
            return true;
        }
        let Some(name) = self.scan_return_type(self.pos) else { return false };
        if !self.is_ident(name) {
            // `int = 1` lacks its name; `int.Parse` and `int (x) => x` are expressions.
            return self.kind().predefined_type().is_some()
                && !matches!(self.kind_at(name), T::Dot | T::LParen);
        }
        if self.word_at(name) == Word::With && self.kind_at(name + 1) == T::LBrace {
            return false;
        }
        self.kind_at(name - 1) != T::Question
            || self.is_function_header(name)
            || !self.starts_conditional(name - 1)
    }

    /// `name(...)` or `name<T>(...)`, then a body or constraints.
    pub(super) fn is_function_header(&mut self, name: usize) -> bool {
        let open = self.scan_type_arguments(name + 1).map_or(name + 1, |list| list.end);
        self.kind_at(open) == T::LParen
            && self.after_partner(open).is_some_and(|after| {
                matches!(self.kind_at(after), T::LBrace | T::FatArrow)
                    || self.word_at(after) == Word::Where
            })
    }

    /// The declaration in a `for`, `using` or `fixed`.
    fn local_declaration(&mut self) -> NodeId {
        let start = self.start();
        let node = self.variables(Modifiers::empty());
        self.node(start, node)
    }

    fn variables(&mut self, modifiers: Modifiers) -> New<'static> {
        let (modifiers, ty) = (modifiers | self.scoped(), self.return_type());
        New::LocalDeclaration {
            modifiers,
            ty,
            declarators: self.declarators(Self::variable_initializer),
        }
    }

    fn declaration_or_expression_statement(&mut self) -> New<'static> {
        let after_attributes = self.after_attributes(self.pos);
        let has_attributes = after_attributes > self.pos
            && (matches!(self.kind_at(after_attributes), T::Ident | T::LParen)
                || self.kind_at(after_attributes).is_keyword());
        let attributes = if has_attributes { self.attributes() } else { ListId::EMPTY };
        let mut modifiers = self.modifiers(ModifierPlace::Local);
        if modifiers.is_empty() && !self.at_local_declaration() {
            let before = self.pos;
            let expr = self.expression();
            return if self.pos == before {
                New::Missing {}
            } else {
                self.terminated(New::ExpressionStatement { expr })
            };
        }
        modifiers |= self.scoped();
        let ty = self.return_type();
        if !(self.is_ident(self.pos) && matches!(self.peek(1), T::LParen | T::Less)) {
            let declarators = self.declarators(Self::variable_initializer);
            return self.terminated(New::LocalDeclaration { modifiers, ty, declarators });
        }
        let (name, type_params, params, constraints) =
            (self.bump(), self.type_parameters(), self.parameters(), self.constraints());
        let context = Context { is_async: modifiers.contains(Modifiers::ASYNC), ..self.context };
        let body = self.with_context(context, |p| p.function_body(Self::block, Self::arrow));
        New::LocalFunction {
            attributes,
            modifiers,
            return_type: ty,
            interface: None,
            name,
            type_params,
            params,
            constraints,
            body,
        }
    }
}
