//! Which names a piece of code declares, and where each can be used (the standard's "Scopes").
//!
//! The rules depend on syntax alone, so the binder and the tools get the same answer from here.
//! `bind/locals.rs` adds the types, and the parameters of the member that is bound. A local owns
//! its whole block, also the part before its declaration:
//!
//! ```csharp
//! int before = total;  // An error: this means the local below, even if a field has the name.
//! int total = 2;
//! ```

mod collect;
mod conflicts;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;
use sharpsight_syntax::{Node, Span, Tree};
use smallvec::SmallVec;

use crate::Name;

/// What declares a name that is no member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LocalKind {
    /// A local variable or constant. Patterns, `out var`, `foreach` and `catch` declare them too.
    Variable,
    LambdaParameter,
    /// A parameter of a member or of a local function.
    Parameter,
    TypeParameter,
    /// The `x` of `from x in xs`, `let x`, `join x` or `into x`.
    RangeVariable,
    Function,
    Label,
}

/// One declared name. The start of `declared` tells it from every other in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local {
    pub name: Name,
    pub kind: LocalKind,
    /// The name in the declaration. It is empty for a setter's `value` and a program's `args`.
    pub declared: Span,
    /// The text in which nothing else of the same function may take the name.
    scope: Span,
    /// The member, lambda or local function that it belongs to.
    function: Span,
}

/// A stretch of text in which a name can mean a local. Most locals have one, their scope. A range
/// variable has one for each clause that sees it.
#[derive(Clone, Copy)]
struct VisibleRange {
    span: Span,
    /// A position in `Scopes::locals`.
    local: u32,
}

/// The locals of one declaration, or of some of its code.
#[derive(Default)]
pub struct Scopes {
    locals: Vec<Local>,
    /// Of two ranges that overlap, the one that wins comes later.
    ranges: FxHashMap<Name, SmallVec<[VisibleRange; 1]>>,
}

impl Scopes {
    /// The scopes of the member or type that is declared around an offset, its parameters and type
    /// parameters included. Outside any, they are those of the top-level statements.
    pub fn around(tree: &Tree, offset: u32) -> Scopes {
        let innermost = tree.node_at(offset);
        let mut enclosing = std::iter::once(innermost).chain(innermost.ancestors());
        // No local is seen across the boundary of a declaration.
        let declaration = enclosing.find(|node| node.is_declaration()).unwrap_or(tree.root());
        Scopes::of(declaration.span(), [declaration])
    }

    /// The scopes of some nodes that share the outermost scope, `extent`.
    pub(crate) fn of<'t>(extent: Span, nodes: impl IntoIterator<Item = Node<'t>>) -> Scopes {
        let mut scopes = Scopes::default();
        collect::collect(&mut scopes, extent, nodes);
        for ranges in scopes.ranges.values_mut() {
            // An inner scope wins over an outer one. Where one scope declares a name twice, which
            // is an error, the first declaration wins.
            ranges.sort_unstable_by_key(|range| {
                let declared = scopes.locals[range.local as usize].declared;
                (range.span.start, std::cmp::Reverse((range.span.end, declared.start)))
            });
        }
        scopes
    }

    /// The variable, parameter or local function that a name means at an offset.
    pub fn find(&self, name: Name, offset: u32) -> Option<&Local> {
        self.visible(name, offset)
            .find(|local| !matches!(local.kind, LocalKind::Label | LocalKind::TypeParameter))
    }

    /// All that [`Self::find`] gives at an offset, and the type parameters, in order of declaration.
    pub fn all_at(&self, offset: u32) -> impl Iterator<Item = &Local> {
        self.locals.iter().filter(move |local| {
            local.kind != LocalKind::Label
                && self.visible(local.name, offset).any(|it| it.declared == local.declared)
        })
    }

    /// The label that a `goto` at an offset means. Labels have names of their own.
    pub fn find_label(&self, name: Name, offset: u32) -> Option<&Local> {
        self.visible(name, offset).find(|local| local.kind == LocalKind::Label)
    }

    /// The local whose declaration has its name at an offset.
    pub fn declared_at(&self, offset: u32) -> Option<&Local> {
        self.locals.iter().find(|local| local.declared.contains(offset))
    }

    /// The declarations that forbid `local` to be called `name`: those of the same function whose
    /// scope holds its scope, or lies in it. A lambda may reuse a name of the code around it,
    /// but not a label.
    pub fn rivals(&self, local: &Local, name: Name) -> impl Iterator<Item = &Local> {
        self.locals.iter().filter(move |other| {
            let is_nested = other.scope.covers(local.scope) || local.scope.covers(other.scope);
            let share_names = match (local.kind, other.kind) {
                (LocalKind::Label, LocalKind::Label) => true,
                (LocalKind::Label, _) | (_, LocalKind::Label) => false,
                _ => other.function == local.function,
            };
            other.name == name && other.declared != local.declared && share_names && is_nested
        })
    }

    /// The locals of a name whose range holds an offset, innermost first.
    fn visible(&self, name: Name, offset: u32) -> impl Iterator<Item = &Local> {
        let ranges = self.ranges.get(&name).map_or(&[][..], SmallVec::as_slice);
        let started = &ranges[..ranges.partition_point(|range| range.span.start <= offset)];
        started
            .iter()
            .rev()
            .filter(move |range| range.span.contains(offset))
            .map(|range| &self.locals[range.local as usize])
    }
}

/// Among the parameters of a lambda, a single `_` is a name like any other. Several are discards.
pub(crate) fn underscores_are_discards(parameters: impl Iterator<Item = Name>) -> bool {
    parameters.filter(|&name| name == "_").count() > 1
}
