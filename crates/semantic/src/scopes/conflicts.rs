//! Declarations whose name is already taken.

use std::cmp::Reverse;

use sharpsight_syntax::Span;

use super::{Local, LocalKind, Scopes};

/// A declaration, and the nearest one of its name whose scope holds its own.
pub(crate) struct Shadowing<'s> {
    pub inner: &'s Local,
    pub outer: Option<&'s Local>,
}

impl Local {
    pub(crate) fn has_scope_of(&self, other: &Local) -> bool {
        self.scope == other.scope
    }

    pub(crate) fn has_function_of(&self, other: &Local) -> bool {
        self.function == other.function
    }

    /// Whether it belongs to the code as a whole, and not to a lambda or a local function in it.
    pub(crate) fn belongs_to(&self, code: Span) -> bool {
        self.function == code
    }
}

impl Scopes {
    /// Each declaration with the one that it shadows. Of two in one scope, the later is the inner.
    pub(crate) fn shadowings(&self) -> Vec<Shadowing<'_>> {
        let group = |local: &Local| (local.name, local.kind == LocalKind::Label);
        let mut locals: Vec<_> = self.locals.iter().filter(|it| !it.name.is_empty()).collect();
        locals.sort_by_key(|it| {
            (group(it), it.scope.start, Reverse(it.scope.end), it.declared.start)
        });
        let mut around: Vec<&Local> = Vec::new();
        let mut shadowings = Vec::with_capacity(locals.len());
        for inner in locals {
            let holds =
                |outer: &Local| group(outer) == group(inner) && outer.scope.covers(inner.scope);
            while around.pop_if(|outer| !holds(outer)).is_some() {}
            shadowings.push(Shadowing { inner, outer: around.last().copied() });
            around.push(inner);
        }
        shadowings
    }
}
