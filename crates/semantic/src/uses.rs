//! What a bound body refers to, as a flat list.

use sharpsight_syntax::{Span, UnaryOp};

use crate::{
    Body, Bound, BoundId, MemberId, MemberKind, Model, RefKind, Role, Symbol, Ty, TyKind,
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
    /// The type that a name stands for, with its type arguments.
    pub(crate) ty: Option<Ty>,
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
        Use { at: site.start, site, role, usage, target: Ok(symbol), ty: None }
    }

    pub(crate) fn unresolved(unresolved: Unresolved, usage: Usage) -> Use {
        Use {
            at: unresolved.site.start,
            site: unresolved.site,
            role: unresolved.role,
            usage,
            target: Err(Box::new(unresolved)),
            ty: None,
        }
    }
}

impl Body {
    /// All that the body refers to, in order of position.
    pub fn uses(&self, model: &Model) -> Vec<Use> {
        let mut uses = Vec::new();
        // Each node comes with what its parent does with it.
        let mut stack = vec![(self.root, Usage::Read)];
        while let Some((id, usage)) = stack.pop() {
            for mention in &self[id].mentions {
                let usage = if usage == Usage::NameOf { usage } else { mention.usage };
                uses.push(Use { usage, ..mention.clone() });
            }
            let shape = self.shape(id);
            uses.extend(own_use(model, shape, usage));
            let first_child = stack.len();
            match shape {
                Bound::Call { call, receiver, arguments, initializer }
                    if usage != Usage::NameOf =>
                {
                    stack.extend(receiver.map(|receiver| (receiver, Usage::Read)));
                    for (&argument, binding) in arguments.iter().zip(&call.arguments) {
                        stack.push((argument, usage_of_argument(binding.ref_kind)));
                    }
                    stack.extend(initializer.map(|initializer| (initializer, Usage::Read)));
                }
                _ => {
                    for child in self.children(id) {
                        stack.push((child, usage_of_child(shape, usage, child)));
                    }
                }
            }
            // The first child is to come off the stack first.
            stack[first_child..].reverse();
        }
        uses.sort_by_key(|found| found.at);
        // A node that two constructs share, such as a value that is deconstructed, is reached
        // twice.
        uses.dedup();
        uses
    }
}

/// The use that a node is by itself, given what its parent does with it.
fn own_use(model: &Model, node: Bound<'_>, usage: Usage) -> Option<Use> {
    let found = match node {
        Bound::Variable { symbol, site } => Use::new(site, Role::Name, usage, symbol),
        Bound::Element { name, site, .. } => {
            Use::new(site, Role::Name, usage, Symbol::Element(name))
        }
        Bound::Member { member, site, role, .. } => {
            Use::new(site, role, usage, Symbol::Member(member.id))
        }
        Bound::MethodReference { method, site, .. } => {
            Use::new(site, Role::Name, Usage::MethodGroup, model.symbol_of(method.id))
        }
        Bound::Call { call, .. } => {
            let usage = match model.member(call.target.id).kind {
                MemberKind::Constructor if usage == Usage::Attribute => usage,
                MemberKind::Constructor => Usage::New,
                MemberKind::Indexer | MemberKind::Property => usage,
                _ => Usage::Call,
            };
            let symbol = model.symbol_of(call.target.id);
            Use { at: call.at, ..Use::new(call.site, call.role, usage, symbol) }
        }
        Bound::Unresolved { failure, .. } if !failure.name.is_empty() => {
            Use::unresolved(failure.clone(), usage)
        }
        _ => return None,
    };
    Some(found)
}

/// What a node, which is itself used as `usage`, does with one of its children.
fn usage_of_child(parent: Bound<'_>, usage: Usage, child: BoundId) -> Usage {
    if usage == Usage::NameOf {
        return usage;
    }
    match parent {
        Bound::NameOf { .. } => Usage::NameOf,
        Bound::Attribute { constructor, .. } if child == constructor => Usage::Attribute,
        Bound::Assign { target, .. } if child == target => Usage::Write,
        Bound::CompoundAssign { target, .. } if child == target => Usage::ReadWrite,
        // `(a, b) = pair` writes both, and `a! = 1` writes `a`.
        Bound::Tuple { .. } | Bound::Unary { op: UnaryOp::SuppressNullable, .. } => usage,
        Bound::Unary {
            op:
                UnaryOp::PreIncrement
                | UnaryOp::PreDecrement
                | UnaryOp::PostIncrement
                | UnaryOp::PostDecrement,
            ..
        } => Usage::ReadWrite,
        _ => Usage::Read,
    }
}

fn usage_of_argument(passing: RefKind) -> Usage {
    match passing {
        RefKind::Out => Usage::Write,
        RefKind::Ref => Usage::ReadWrite,
        _ => Usage::Read,
    }
}

impl Model {
    /// The symbol by which uses refer to a member. For a local function, that is a
    /// [`Symbol::Local`].
    pub fn symbol_of(&self, id: MemberId) -> Symbol {
        let member = self.member(id);
        member.local_at().map_or(Symbol::Member(id), |at| Symbol::Local { name: member.name, at })
    }

    /// The symbol that a name for `ty` refers to; none if the type is unknown.
    pub(crate) fn symbol_of_type(&self, ty: Ty) -> Option<Symbol> {
        match self.kind(ty) {
            TyKind::Named { def, .. } => Some(Symbol::Type(*def)),
            TyKind::Parameter(id) => Some(Symbol::TypeParameter(*id)),
            TyKind::Unknown { .. } => None,
            _ => Some(Symbol::Structural(ty)),
        }
    }
}
