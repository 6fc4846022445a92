//! Members of types.

use super::expressions::Infix;
use super::signatures::{ModifierPlace, ParameterPlace};
use super::{Context, Nodes, PARENS, Parser, SQUARES};
use crate::field::ListId;
use crate::grammar::New;
use crate::operators::{BinaryOp, OverloadedOp};
use crate::text::Span;
use crate::token::{T, Word};
use crate::tree::NodeId;
use crate::words::{AccessorKind, DeferredKind, Modifiers};

/// What a member starts with.
#[derive(Clone, Copy)]
struct Head {
    attributes: ListId,
    modifiers: Modifiers,
}

impl Head {
    fn context(self) -> Context {
        Context::of_body(self.modifiers.contains(Modifiers::ASYNC), false)
    }
}

impl Parser {
    /// Takes at least one token.
    pub(super) fn member_or_skip(&mut self) -> Option<NodeId> {
        let before = self.pos;
        let member = self.nested(|p| {
            let start = p.start();
            let node = p.member();
            p.node(start, node)
        });
        if self.pos == before {
            self.skip_group();
            return None;
        }
        Some(member)
    }

    fn member(&mut self) -> New<'static> {
        let head = Head {
            attributes: self.attributes(),
            modifiers: self.modifiers(ModifierPlace::Member),
        };
        let Head { attributes, modifiers } = head;
        match self.kind() {
            T::Namespace => self.namespace(),
            T::Class | T::Struct | T::Interface | T::Enum => {
                self.type_declaration(attributes, modifiers)
            }
            T::Ident if self.is_record(self.pos) => self.type_declaration(attributes, modifiers),
            T::Delegate if self.peek(1) != T::Star => self.delegate(attributes, modifiers),
            T::Ident if self.is_extension(self.pos) => self.extension(attributes, modifiers),
            T::Ident if self.peek(1) == T::LParen => self.constructor(head),
            T::Tilde => {
                let (_, name) = (self.bump(), self.ident());
                self.parenthesized(|_| ());
                New::Destructor {
                    attributes,
                    modifiers,
                    name,
                    body: self.member_body(head.context()),
                }
            }
            T::Implicit | T::Explicit => self.conversion(head),
            T::Event => self.event(head),
            kind if matches!(kind, T::Ident | T::LParen | T::Ref | T::Delegate)
                || kind.predefined_type().is_some() =>
            {
                self.typed_member(head)
            }
            _ => self.incomplete_member(head, None),
        }
    }

    fn incomplete_member(
        &mut self,
        Head { attributes, modifiers }: Head,
        ty: Option<NodeId>,
    ) -> New<'static> {
        if self.at(T::Semicolon) && ty.is_none() {
            self.error(1597, "no `;` follows a block");
        } else {
            self.error(1519, "unexpected token in a member's declaration");
        }
        New::IncompleteMember { attributes, modifiers, ty }
    }

    fn typed_member(&mut self, head: Head) -> New<'static> {
        let Head { attributes, modifiers } = head;
        let ty = self.return_type();
        if !matches!(self.kind(), T::Ident | T::This | T::Operator) {
            return self.incomplete_member(head, Some(ty));
        }
        let interface = self.explicit_interface();
        match (self.kind(), self.peek(1)) {
            (T::Operator, _) => self.operator(head, ty, interface),
            (T::This, _) | (_, T::LBrace | T::FatArrow) => {
                self.property(head, false, ty, interface)
            }
            (_, next) if matches!(next, T::LParen | T::Less) || interface.is_some() => {
                New::Method {
                    attributes,
                    modifiers,
                    return_type: ty,
                    interface,
                    name: self.ident(),
                    type_params: self.type_parameters(),
                    params: self.parameters(),
                    constraints: self.constraints(),
                    body: self.member_body(head.context()),
                }
            }
            _ => self.field(head, false, ty),
        }
    }

    /// The `I<T>.` before a member's name.
    fn explicit_interface(&mut self) -> Option<NodeId> {
        let start = self.start();
        let mut interface = None;
        while self.at(T::Ident) {
            let name = self.pos + if self.peek(1) == T::ColonColon { 2 } else { 0 };
            let end = self.scan_type_arguments(name + 1).map_or(name + 1, |list| list.end);
            if self.kind_at(end) != T::Dot {
                break;
            }
            interface = Some(match interface {
                None => self.possibly_aliased(|p| p.simple_name(|_| true)),
                Some(target) => {
                    let name = self.simple_name(|_| true);
                    self.node(start, New::MemberAccess { target, name })
                }
            });
            self.expect(T::Dot);
        }
        interface
    }

    fn field(
        &mut self,
        Head { attributes, modifiers }: Head,
        is_event: bool,
        ty: NodeId,
    ) -> New<'static> {
        let value = if modifiers.contains(Modifiers::CONST) {
            Self::variable_initializer
        } else {
            Self::member_initial_value
        };
        let declarators = self.declarators_with(modifiers.contains(Modifiers::FIXED), value);
        self.terminated(New::Field { attributes, modifiers, is_event, ty, declarators })
    }

    fn member_initial_value(&mut self) -> NodeId {
        self.deferrable(DeferredKind::Initializer, Context::default())
    }

    fn event(&mut self, head: Head) -> New<'static> {
        let (_, ty, interface) = (self.bump(), self.ty(), self.explicit_interface());
        if interface.is_some() || self.peek(1) == T::LBrace {
            self.property(head, true, ty, interface)
        } else {
            self.field(head, true, ty)
        }
    }

    fn property(
        &mut self,
        head: Head,
        is_event: bool,
        ty: NodeId,
        interface: Option<NodeId>,
    ) -> New<'static> {
        let Head { attributes, modifiers } = head;
        let (name, params) = if self.at(T::This) {
            (self.bump(), Some(self.delimited(SQUARES, |p| p.parameter(ParameterPlace::Member))))
        } else {
            (self.ident(), None)
        };
        let context = Context::of_body(false, !is_event && params.is_none());
        let (mut accessors, mut body, mut value) = (ListId::EMPTY, None, None);
        if self.at(T::FatArrow) {
            body = self.member_body(context);
        } else if is_event && self.eat(T::Semicolon) {
            // An interface may make an inherited event abstract again: `abstract event Action I.Changed;`.
        } else {
            accessors = self.accessors(context);
            if self.eat(T::Eq) {
                value = Some(self.member_initial_value());
                self.expect(T::Semicolon);
            }
        }
        New::Property {
            attributes,
            modifiers,
            is_event,
            ty,
            interface,
            name,
            params,
            accessors,
            body,
            value,
        }
    }

    fn accessors(&mut self, context: Context) -> ListId {
        let after = match self.bodies {
            super::Bodies::ParseUnfenced => None,
            _ => self.after_partner(self.pos),
        };
        if !self.expect(T::LBrace) {
            return ListId::EMPTY;
        }
        let mut accessors = Nodes::new();
        while !matches!(self.kind(), T::RBrace | T::Eof) {
            if self.at_accessor() {
                accessors.push(self.accessor(context));
                continue;
            }
            self.error(1014, "an accessor is expected");
            if after.is_none_or(|after| self.pos >= after) {
                break;
            }
            self.skip_group();
        }
        self.expect(T::RBrace);
        self.list(&accessors)
    }

    fn at_accessor(&mut self) -> bool {
        let (index, _) = self.scan_head();
        accessor_kind(self.word_at(index)) != AccessorKind::Unknown
            || self.kind_at(index) == T::Ident
                && matches!(self.kind_at(index + 1), T::LBrace | T::Semicolon | T::FatArrow)
    }

    fn accessor(&mut self, context: Context) -> NodeId {
        let (start, attributes, modifiers) =
            (self.start(), self.attributes(), self.modifiers(ModifierPlace::Member));
        let kind = accessor_kind(self.word());
        if kind == AccessorKind::Unknown {
            self.error(1014, "an accessor is expected");
        }
        let node = New::Accessor {
            attributes,
            modifiers,
            kind,
            keyword_at: self.ident().start,
            body: self.member_body(context),
        };
        self.node(start, node)
    }

    fn constructor(&mut self, head: Head) -> New<'static> {
        let (name, params) = (self.bump(), self.parameters());
        let initializer = self.at(T::Colon).then(|| {
            let start = self.bump().start;
            let (keyword_at, is_base) = (self.start(), !self.eat(T::This));
            if is_base && !self.eat(T::Base) {
                self.error(1018, "`this` or `base` is expected");
            }
            let args = self.arguments();
            self.node(start, New::ConstructorInitializer { is_base, keyword_at, args })
        });
        let Head { attributes, modifiers } = head;
        New::Constructor {
            attributes,
            modifiers,
            name,
            params,
            initializer,
            body: self.member_body(head.context()),
        }
    }

    fn conversion(&mut self, head: Head) -> New<'static> {
        let (is_implicit, _, interface) =
            (self.at(T::Implicit), self.bump(), self.explicit_interface());
        self.expect(T::Operator);
        let (is_checked, ty, params) = (self.eat(T::Checked), self.ty(), self.parameters());
        let Head { attributes, modifiers } = head;
        New::Conversion {
            attributes,
            modifiers,
            is_implicit,
            interface,
            is_checked,
            ty,
            params,
            body: self.member_body(head.context()),
        }
    }

    fn operator(
        &mut self,
        head: Head,
        return_type: NodeId,
        interface: Option<NodeId>,
    ) -> New<'static> {
        let (_, is_checked, op_at) = (self.bump(), self.eat(T::Checked), self.start());
        let op = self.overloaded_operator().unwrap_or_else(|| {
            self.error(1037, "an overloadable operator is expected");
            if !self.at(T::LParen) {
                self.bump();
            }
            OverloadedOp::Plus
        });
        let params = self.delimited_nodes(PARENS, |p| p.parameter(ParameterPlace::Member));
        let name = Span::new(op_at.min(self.last_end), self.last_end);
        match (op.parameter_counts(), params.len()) {
            (allowed, count) if allowed.contains(&count) => {}
            (_, 1) => self.error_at(name, 1019, "the operator cannot have one parameter"),
            (_, 2) => self.error_at(name, 1020, "the operator cannot have two parameters"),
            _ => self.error_at(name, 1534, "the operator has the wrong number of parameters"),
        }
        let (Head { attributes, modifiers }, params) = (head, self.list(&params));
        New::Operator {
            attributes,
            modifiers,
            return_type,
            interface,
            is_checked,
            op,
            op_at,
            params,
            body: self.member_body(head.context()),
        }
    }

    pub(super) fn overloaded_operator(&mut self) -> Option<OverloadedOp> {
        let (op, tokens) = match self.kind() {
            T::Bang => (OverloadedOp::Not, 1),
            T::Tilde => (OverloadedOp::Complement, 1),
            T::PlusPlus => (OverloadedOp::Increment, 1),
            T::MinusMinus => (OverloadedOp::Decrement, 1),
            T::True => (OverloadedOp::True, 1),
            T::False => (OverloadedOp::False, 1),
            _ => match self.infix_at(self.pos)? {
                (Infix::Binary(op), tokens) => (BinaryOp::overloaded(op)?, tokens),
                (Infix::Assign(Some(op)), tokens) => (op.overloaded_assignment()?, tokens),
                _ => return None,
            },
        };
        self.skip_to(self.pos + tokens);
        Some(op)
    }
}

fn accessor_kind(word: Word) -> AccessorKind {
    match word {
        Word::Get => AccessorKind::Get,
        Word::Set => AccessorKind::Set,
        Word::Init => AccessorKind::Init,
        Word::Add => AccessorKind::Add,
        Word::Remove => AccessorKind::Remove,
        _ => AccessorKind::Unknown,
    }
}
