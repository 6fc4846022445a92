//! [`Reference`]: one use of a symbol, as an answer gives it.

use sharpsight_semantic::{Symbol, Usage};

use crate::entity::Entity;
use crate::location::Location;

#[derive(Clone, Copy)]
pub struct Reference<'s> {
    pub location: Location<'s>,
    pub kind: ReferenceKind,
    /// Whether the source does not spell the symbol, as with `foreach` or `new()`.
    pub is_implicit: bool,
    /// The relative that the site binds to, if that is not the symbol itself. A call of
    /// `IStore.Save` is a reference to `SqlStore.Save` via the former.
    pub via: Option<Entity<'s>>,
    /// The type or member whose declaration holds the site.
    pub enclosing: Option<Entity<'s>>,
    /// Whether the symbol is a type, and the site lies in that type's own declaration.
    pub is_inside_itself: bool,
}

/// What a reference does with its symbol. Where one site is of several kinds, the first counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReferenceKind {
    Call,
    MethodGroup,
    Write,
    Read,
    Attribute,
    Base,
    New,
    Type,
    Using,
    NameOf,
    Doc,
}

impl ReferenceKind {
    /// The name of each variant, in their order.
    pub const NAMES: [&str; 11] = [
        "call",
        "method-group",
        "write",
        "read",
        "attribute",
        "base",
        "new",
        "type",
        "using",
        "nameof",
        "doc",
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The name in a namespace declaration is no reference, and has no kind.
    pub(super) fn of(usage: Usage, symbol: Symbol) -> Option<Self> {
        let is_type =
            matches!(symbol, Symbol::Type(_) | Symbol::TypeParameter(_) | Symbol::Namespace(_));
        Some(match usage {
            Usage::Declaration => return None,
            Usage::Type => Self::Type,
            Usage::Read | Usage::Write | Usage::ReadWrite if is_type => Self::Type,
            Usage::Call => Self::Call,
            Usage::MethodGroup => Self::MethodGroup,
            Usage::Read => Self::Read,
            Usage::Write | Usage::ReadWrite => Self::Write,
            Usage::New => Self::New,
            Usage::Base => Self::Base,
            Usage::Attribute => Self::Attribute,
            Usage::Using => Self::Using,
            Usage::NameOf => Self::NameOf,
            Usage::Doc => Self::Doc,
        })
    }
}
