//! What a bound body refers to, as a flat list.

use sharpsight_syntax::{Span, UnaryOp};

use crate::{
    Body, BoundId, BoundKind, Call, Known, MemberId, MemberKind, Model, RefKind, Role, Symbol, TyKind, TypeKind,
    Unresolved,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Use {
    /// The position that `role` describes: for `new T()`, the keyword's.
    pub at: u32,
    /// The text that stands for the symbol: for `new T()`, the `T`.
    pub site: Span,
    pub role: Role,
    pub usage: Usage,
    pub target: Result<Symbol, Box<Unresolved>>,
}

/// What the code does with a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    Call,
    MethodGroup,
    Read,
    Write,
    /// A compound assignment, `++`, `--`, or a `ref` argument.
    ReadWrite,
    /// A constructor, and the type named in a creation.
    New,
    Type,
    /// A type in a base list.
    Base,
    Attribute,
    /// In a `using` directive.
    Using,
    /// In the name of a namespace declaration, which declares it rather than uses it.
    Declaration,
    /// Inside `nameof`. Each method of a group is a use.
    NameOf,
    Doc,
}

impl Use {
    pub(crate) fn new(site: Span, role: Role, usage: Usage, symbol: Symbol) -> Use {
        Use { at: site.start, site, role, usage, target: Ok(symbol) }
    }

    pub(crate) fn unresolved(unresolved: Unresolved, usage: Usage) -> Use {
        Use {
            at: unresolved.site.start,
            site: unresolved.site,
            role: unresolved.role,
            usage,
            target: Err(Box::new(unresolved)),
        }
    }
}

impl Body {
    /// In order of position.
    pub fn uses(&self, model: &Model) -> Vec<Use> {
        let mut uses = Vec::new();
        let mut stack = vec![(self.root, Usage::Read)];
        while let Some((id, usage)) = stack.pop() {
            let node = &self[id];
            let in_context = |own: Usage| if usage == Usage::NameOf { usage } else { own };
            uses.extend(
                node.mentions.iter().map(|mention| Use { usage: in_context(mention.usage), ..mention.clone() }),
            );
            let named = |site, usage, symbol| Some(Use::new(site, Role::Name, usage, symbol));
            uses.extend(match &node.kind {
                BoundKind::Variable { symbol, site } => named(*site, usage, *symbol),
                BoundKind::Element { name, site } => named(*site, usage, Symbol::Element(*name)),
                BoundKind::Member { member, site, role } => {
                    Some(Use::new(*site, *role, usage, Symbol::Member(member.id)))
                }
                BoundKind::MethodReference { method, site } => {
                    named(*site, Usage::MethodGroup, model.symbol_of(method.id))
                }
                BoundKind::Call(call) => {
                    let usage = match model.member(call.target.id).kind {
                        MemberKind::Constructor if usage == Usage::Attribute => usage,
                        MemberKind::Constructor => Usage::New,
                        MemberKind::Indexer | MemberKind::Property => usage,
                        _ => Usage::Call,
                    };
                    Some(Use { at: call.at, ..Use::new(call.site, call.role, usage, model.symbol_of(call.target.id)) })
                }
                BoundKind::Unresolved(unresolved) if !unresolved.name.is_empty() => {
                    Some(Use::unresolved((**unresolved).clone(), usage))
                }
                _ => None,
            });
            stack.extend(
                node.children
                    .iter()
                    .enumerate()
                    .rev()
                    .map(|(position, &child)| (child, self.usage_of_child(id, usage, position))),
            );
        }
        uses.sort_by_key(|found| found.at);
        // A node that two constructs share, such as a value that is deconstructed, is reached twice.
        uses.dedup();
        uses
    }

    fn usage_of_child(&self, parent: BoundId, usage: Usage, position: usize) -> Usage {
        use sharpsight_syntax::Kind;
        match &self[parent].kind {
            _ if usage == Usage::NameOf => usage,
            BoundKind::NameOf => Usage::NameOf,
            BoundKind::Syntax(Kind::Attribute) if position == 0 => Usage::Attribute,
            BoundKind::Assign { compound: true } if position == 0 => Usage::ReadWrite,
            BoundKind::Assign { .. } if position == 0 => Usage::Write,
            BoundKind::Syntax(Kind::Tuple) | BoundKind::Unary(UnaryOp::SuppressNullable) => usage,
            BoundKind::Unary(
                UnaryOp::PreIncrement | UnaryOp::PreDecrement | UnaryOp::PostIncrement | UnaryOp::PostDecrement,
            ) => Usage::ReadWrite,
            BoundKind::Call(call) => match argument_ref_kind(call, position) {
                Some(RefKind::Out) => Usage::Write,
                Some(RefKind::Ref) => Usage::ReadWrite,
                _ => Usage::Read,
            },
            _ => Usage::Read,
        }
    }
}

fn argument_ref_kind(call: &Call, child: usize) -> Option<RefKind> {
    Some(call.arguments.get(child.checked_sub(usize::from(call.has_receiver))?)?.ref_kind)
}

impl Model {
    pub(crate) fn symbol_of(&self, id: MemberId) -> Symbol {
        let member = self.member(id);
        member.local_at().map_or(Symbol::Member(id), |at| Symbol::Local { name: member.name, at })
    }

    /// The role under which the oracle's `bindings` lists a use, if it does.
    pub fn oracle_role(&self, found: &Use) -> Option<&'static str> {
        // Roslyn reports the operators of the types that it treats specially as built in.
        let is_built_in = || {
            let Ok(Symbol::Member(id)) = found.target else { return false };
            let known = self.type_def(self.member(id).owner).known;
            known.is_some_and(|k| {
                k.is_numeric()
                    || matches!(k, Known::String | Known::DateTime | Known::Delegate | Known::MulticastDelegate)
            })
        };
        let is_group = || matches!(found.target, Ok(Symbol::Member(id)) if self.member(id).kind == MemberKind::Method);
        Some(match found.role {
            Role::Name if found.usage == Usage::NameOf && is_group() => return None,
            Role::Name => "name",
            Role::Var => "var",
            Role::Doc => "doc",
            Role::New => "new",
            Role::Index => "index",
            Role::Operator if !is_built_in() => "operator",
            Role::Convert => "convert",
            Role::Deconstruct => "deconstruct",
            Role::Foreach => "foreach",
            Role::Await => "await",
            Role::Add => "add",
            Role::Query => "query",
            Role::Operator | Role::Implicit => return None,
        })
    }

    /// The id under which the oracle's `bindings` lists a symbol that is used in `tree`'s file.
    pub fn oracle_id(&self, symbol: Symbol, tree: &sharpsight_syntax::Tree) -> Option<String> {
        Some(match symbol {
            Symbol::Local { at, .. } => {
                let position = tree.line_index().line_column(at);
                format!("local:{}:{}", position.line, position.column)
            }
            Symbol::Parameter { name, .. } => format!("parameter:{name}"),
            Symbol::TypeParameter(id) => format!("typeparameter:{}", self.type_param(id).name),
            Symbol::Element(name) => format!("element:{name}"),
            Symbol::Structural(ty) => match self.kind(ty) {
                TyKind::Array { .. } => "array".to_owned(),
                TyKind::Pointer(_) | TyKind::FunctionPointer(_) => "pointer".to_owned(),
                TyKind::Dynamic { .. } => "dynamic".to_owned(),
                TyKind::Anonymous(_) | TyKind::AnonymousDelegate(_) => "anonymous".to_owned(),
                _ => return None,
            },
            Symbol::Member(id) => {
                let (member, owner) = (self.member(id), self.type_def(self.member(id).owner));
                match owner.enclosing {
                    Some(class) if owner.kind == TypeKind::Extension => {
                        format!("extension:{}.{}", self.type_def(class).name, member.name)
                    }
                    _ if owner.known == Some(Known::ValueTuple) && member.kind == MemberKind::Field => {
                        format!("element:{}", member.name)
                    }
                    _ => return self.doc_id(symbol),
                }
            }
            Symbol::Namespace(_) | Symbol::Type(_) => return self.doc_id(symbol),
        })
    }

    /// The symbol that a name for `ty` refers to; none if the type is unknown.
    pub fn symbol_of_type(&self, ty: crate::Ty) -> Option<Symbol> {
        match self.kind(ty) {
            TyKind::Named { def, .. } => Some(Symbol::Type(*def)),
            TyKind::Parameter(id) => Some(Symbol::TypeParameter(*id)),
            TyKind::Unknown { .. } => None,
            _ => Some(Symbol::Structural(ty)),
        }
    }
}
