//! What a bound body refers to, as a flat list.

use sharpsight_syntax::{Span, UnaryOp};

use crate::{
    Body, BoundId, BoundKind, Call, MemberId, MemberKind, Model, RefKind, Role, Symbol, TyKind,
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
                node.mentions
                    .iter()
                    .map(|mention| Use { usage: in_context(mention.usage), ..mention.clone() }),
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
                    Some(Use {
                        at: call.at,
                        ..Use::new(call.site, call.role, usage, model.symbol_of(call.target.id))
                    })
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
        // A node that two constructs share, such as a value that is deconstructed, is reached
        // twice.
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
                UnaryOp::PreIncrement
                | UnaryOp::PreDecrement
                | UnaryOp::PostIncrement
                | UnaryOp::PostDecrement,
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
    pub fn symbol_of(&self, id: MemberId) -> Symbol {
        let member = self.member(id);
        member.local_at().map_or(Symbol::Member(id), |at| Symbol::Local { name: member.name, at })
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
