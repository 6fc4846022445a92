//! Doc comments, and the names that they refer to.

use crate::text::Span;
use crate::tree::{Ident, Node, Tree};

pub(crate) struct DocIndex;

#[derive(Clone, Copy, Debug)]
pub struct DocComment<'t> {
    pub span: Span,
    /// With its `///` or `/** */`.
    pub text: &'t str,
}

#[derive(Clone, Copy, Debug)]
pub struct DocReference<'t> {
    /// The start of the token after the comment, which is the start of the declaration that it documents.
    pub owner_at: u32,
    pub target: DocTarget<'t>,
}

#[derive(Clone, Copy, Debug)]
pub enum DocTarget<'t> {
    /// A `Cref` node. It lives in a tree of its own, with file offsets.
    Cref(Node<'t>),
    /// The `name` of a `param` or `paramref`.
    Parameter(Ident<'t>),
    /// The `name` of a `typeparam`.
    TypeParameter(Ident<'t>),
    /// The `name` of a `typeparamref`, which may also be an enclosing type's.
    TypeParameterRef(Ident<'t>),
}

impl Tree {
    /// The doc comment before a declaration (for a field, the `Field`).
    pub fn doc_comment(&self, _declaration: Node<'_>) -> Option<DocComment<'_>> {
        None
    }

    /// Every reference in the file's doc comments, in order; parsed on first use.
    pub fn doc_references(&self) -> impl Iterator<Item = DocReference<'_>> {
        std::iter::empty()
    }
}
