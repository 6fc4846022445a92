//! How code uses a member, and which of the member's accessors that runs.

use std::collections::BTreeSet;

use serde::Serialize;
use sharpsight_semantic::{BodyKind, BodySite, MemberId, MemberKind, Model, RefKind, Usage, Use};
use sharpsight_syntax::{AccessorKind, Shape, Tree};

/// What code does with a member. Answers list these in the order of their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Relation {
    Call,
    MethodGroup,
    New,
    Read,
    /// A `+=` or `-=` on an event.
    Subscribe,
    Write,
}

/// An accessor of a property, an indexer or an event. `init` counts as `set`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Accessor {
    Add,
    Get,
    Remove,
    Set,
}

impl Relation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Call => "call",
            Self::MethodGroup => "method-group",
            Self::New => "new",
            Self::Read => "read",
            Self::Subscribe => "subscribe",
            Self::Write => "write",
        }
    }

    /// A use that runs nothing, such as a type's name or a `nameof`, has no relation.
    pub(super) fn of(usage: Usage) -> Option<Self> {
        match usage {
            Usage::Call => Some(Self::Call),
            Usage::MethodGroup => Some(Self::MethodGroup),
            Usage::New => Some(Self::New),
            Usage::Read => Some(Self::Read),
            Usage::Write | Usage::ReadWrite => Some(Self::Write),
            _ => None,
        }
    }
}

impl Accessor {
    pub fn name(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Get => "get",
            Self::Remove => "remove",
            Self::Set => "set",
        }
    }

    /// The accessor whose body a site is, if it is one.
    pub(super) fn of_site(tree: &Tree, site: &BodySite) -> Option<Self> {
        let BodyKind::Code { accessor: Some(accessor) } = site.kind else { return None };
        Some(match tree.node(accessor).shape() {
            Shape::Accessor { kind: AccessorKind::Get, .. } => Self::Get,
            Shape::Accessor { kind: AccessorKind::Add, .. } => Self::Add,
            Shape::Accessor { kind: AccessorKind::Remove, .. } => Self::Remove,
            _ => Self::Set,
        })
    }

    /// The accessors of the member `id` that a use of it in `tree` runs.
    pub(super) fn run_by(model: &Model, tree: &Tree, id: MemberId, found: &Use) -> BTreeSet<Self> {
        let after = &tree.text()[tree.skip_trivia(found.site.end) as usize..];
        match model.member(id).kind {
            MemberKind::Event if after.starts_with("+=") => [Self::Add].into(),
            MemberKind::Event if after.starts_with("-=") => [Self::Remove].into(),
            MemberKind::Property | MemberKind::Indexer => match found.usage {
                // A write to a `ref` property goes to the storage that its getter returns.
                _ if model.signature(id).ref_kind != RefKind::None => [Self::Get].into(),
                Usage::Write => [Self::Set].into(),
                Usage::ReadWrite => [Self::Get, Self::Set].into(),
                _ => [Self::Get].into(),
            },
            _ => BTreeSet::new(),
        }
    }
}
