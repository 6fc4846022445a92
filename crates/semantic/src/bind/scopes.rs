//! Local names. Each links to the one declared before it, so a scope is a position in that chain,
//! and a lambda that is bound later needs to remember only that.

use sharpsight_syntax::{Ident, Span};

use super::Binder;
use crate::{BoundId, BoundKind, Constant, MemberId, Name, Symbol, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct VariableId(u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Mark(Option<VariableId>);

#[derive(Clone)]
pub(super) enum Local {
    /// The type is absent until an `out var` has its overload.
    Value {
        symbol: Symbol,
        ty: Option<Ty>,
        constant: Option<Constant>,
    },
    Function(MemberId),
    Label(Symbol),
}

struct Entry {
    name: Name,
    local: Local,
    earlier: Mark,
}

#[derive(Default)]
pub(super) struct Scopes {
    entries: Vec<Entry>,
    pub current: Mark,
}

impl Scopes {
    pub fn declare(&mut self, name: Name, local: Local) -> VariableId {
        let id = VariableId(self.entries.len() as u32);
        self.entries.push(Entry { name, local, earlier: self.current });
        self.current = Mark(Some(id));
        id
    }

    pub fn declare_value(&mut self, name: Name, symbol: Symbol, ty: Ty) -> VariableId {
        self.declare(name, Local::Value { symbol, ty: Some(ty), constant: None })
    }

    pub fn local(&mut self, id: VariableId) -> &mut Local {
        &mut self.entries[id.0 as usize].local
    }

    /// What is in scope now but was not at `since`, innermost first.
    pub fn visible(&self, since: Mark) -> impl Iterator<Item = (Name, &Local)> {
        let entry = move |mark: Mark| {
            mark.0.filter(|_| mark != since).map(|id| &self.entries[id.0 as usize])
        };
        std::iter::successors(entry(self.current), move |inner| entry(inner.earlier))
            .map(|entry| (entry.name, &entry.local))
    }

    pub fn find(&self, name: Name) -> Option<&Local> {
        self.visible(Mark::default())
            .find(|(other, local)| *other == name && !matches!(local, Local::Label(_)))
            .map(|(_, local)| local)
    }

    pub fn find_label(&self, name: Name) -> Option<Symbol> {
        self.visible(Mark::default()).find_map(|(other, local)| match local {
            Local::Label(symbol) if other == name => Some(*symbol),
            _ => None,
        })
    }
}

pub(super) fn local_symbol(ident: Ident<'_>) -> Symbol {
    Symbol::Local { name: ident.name(), at: ident.span().start }
}

impl Binder<'_, '_> {
    /// Runs `bind` in a scope of its own.
    pub(super) fn scoped<T>(&mut self, bind: impl FnOnce(&mut Self) -> T) -> T {
        self.in_scope(self.scopes.current, bind)
    }

    pub(super) fn in_scope<T>(&mut self, scope: Mark, bind: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scopes.current, scope);
        let result = bind(self);
        self.scopes.current = outer;
        result
    }

    pub(super) fn declare_local(&mut self, ident: Ident<'_>, ty: Ty) -> BoundId {
        self.declare(ident.name(), local_symbol(ident), ident.span(), ty)
    }

    pub(super) fn declare(&mut self, name: Name, symbol: Symbol, span: Span, ty: Ty) -> BoundId {
        self.scopes.declare_value(name, symbol, ty);
        self.add(BoundKind::Declare(symbol), span, Some(ty), [])
    }
}
