//! The flat syntax tree and the handles that read it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock};

use smallvec::SmallVec;

use crate::Name;
use crate::directives::Directives;
use crate::doc::DocIndex;
use crate::field::{ListId, Slots};
use crate::grammar::{Kind, New, Shape};
use crate::identifier;
use crate::mentions::Mentions;
use crate::options::LanguageVersion;
use crate::text::{LineIndex, Span};

/// A node's index in its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// Below [`Tree::node_count`], for side tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    /// The compiler's number: 1002 for CS1002.
    pub code: u16,
    pub message: String,
}

pub(crate) const DECLARATION_WITHOUT_OUT: &str = "an argument declares a variable only after `out`";

impl SyntaxError {
    /// Whether only a `;`, a `,` or an `out` is missing, which leaves the structure of the code as it is.
    pub fn is_missing_separator(&self) -> bool {
        self.code == 1002
            || self.code == 1003 && self.message.starts_with("`,`")
            || self.message == DECLARATION_WITHOUT_OUT
    }

    /// Keeps a bounded number, or a binary file would cost far more than its size.
    pub(crate) fn record(errors: &mut Vec<SyntaxError>, span: Span, code: u16, message: &str) {
        const MAX_ERRORS: usize = 1000;
        if errors.len() < MAX_ERRORS {
            errors.push(SyntaxError { span, code, message: message.to_owned() });
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct RawNode {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
    pub(crate) first_slot: u32,
}

/// Nodes, children before parents, and their fields.
pub(crate) struct Arena {
    pub(crate) nodes: Vec<RawNode>,
    pub(crate) slots: Vec<u32>,
}

impl Arena {
    pub(crate) fn new() -> Arena {
        Arena { nodes: Vec::new(), slots: vec![0] }
    }

    pub(crate) fn add(&mut self, span: Span, node: New) -> NodeId {
        let first_slot = self.slots.len() as u32;
        let kind = node.write(&mut self.slots);
        self.nodes.push(RawNode { kind, span, first_slot });
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub(crate) fn add_list(&mut self, items: &[NodeId]) -> ListId {
        if items.is_empty() {
            return ListId::EMPTY;
        }
        let id = ListId(self.slots.len() as u32);
        self.slots.push(items.len() as u32);
        self.slots.extend(items.iter().map(|item| item.0));
        id
    }
}

/// What all trees of one file share.
pub(crate) struct Source {
    pub(crate) text: Arc<str>,
    pub(crate) language_version: LanguageVersion,
    pub(crate) directives: Directives,
    pub(crate) mentions: Mentions,
    /// Each `/** */` and each run of `///` lines, with the start of the token that follows it.
    pub(crate) doc_comments: Vec<(Span, u32)>,
    pub(crate) docs: OnceLock<DocIndex>,
    pub(crate) lines: OnceLock<LineIndex>,
}

/// A parsed file, its outline, or one deferred body. Spans are always offsets in the whole file.
pub struct Tree {
    pub(crate) source: Arc<Source>,
    pub(crate) arena: Arena,
    root: NodeId,
    errors: Vec<SyntaxError>,
    parents: OnceLock<Vec<Option<NodeId>>>,
    pub(crate) fingerprint: OnceLock<u64>,
    /// See [`Self::body_of`].
    pub(crate) long_body: Mutex<Option<(NodeId, Arc<Tree>)>>,
}

impl Tree {
    pub(crate) fn new(
        source: Arc<Source>,
        mut arena: Arena,
        root: NodeId,
        mut errors: Vec<SyntaxError>,
    ) -> Tree {
        arena.nodes.shrink_to_fit();
        arena.slots.shrink_to_fit();
        errors.sort_by_key(|error| error.span.start);
        Tree {
            source,
            arena,
            root,
            errors,
            parents: OnceLock::new(),
            fingerprint: OnceLock::new(),
            long_body: Mutex::default(),
        }
    }

    pub fn root(&self) -> Node<'_> {
        self.node(self.root)
    }

    /// The handle for an id that came from this tree.
    #[inline]
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, id }
    }

    pub fn node_count(&self) -> usize {
        self.arena.nodes.len()
    }

    /// Every node, children before their parents. This is far cheaper than a walk from the root.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.node_count() as u32).map(|index| self.node(NodeId(index)))
    }

    /// The whole file's text.
    #[inline]
    pub fn text(&self) -> &Arc<str> {
        &self.source.text
    }

    pub fn language_version(&self) -> LanguageVersion {
        self.source.language_version
    }

    /// In source order. An outline lacks the grammar errors of its deferred bodies.
    pub fn errors(&self) -> &[SyntaxError] {
        &self.errors
    }

    /// Built on first use.
    pub fn line_index(&self) -> &LineIndex {
        self.source.lines.get_or_init(|| LineIndex::new(self.text().clone()))
    }

    /// The innermost node that holds an offset; the root if no other does.
    pub fn node_at(&self, offset: u32) -> Node<'_> {
        let mut node = self.root();
        while let Some(child) = node.child_at(offset) {
            node = child;
        }
        node
    }

    fn parents(&self) -> &[Option<NodeId>] {
        self.parents.get_or_init(|| {
            let mut parents = vec![None; self.node_count()];
            for parent in self.root().descendants() {
                for child in parent.children() {
                    parents[child.id.index()] = Some(parent.id);
                }
            }
            parents
        })
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tree({:?})", self.root())
    }
}

pub(crate) type Children<'t> = SmallVec<[Node<'t>; 8]>;

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    id: NodeId,
}

impl<'t> Node<'t> {
    #[inline]
    fn raw(self) -> RawNode {
        self.tree.arena.nodes[self.id.index()]
    }

    #[inline]
    pub fn id(self) -> NodeId {
        self.id
    }

    #[inline]
    pub fn tree(self) -> &'t Tree {
        self.tree
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.raw().kind
    }

    #[inline]
    pub fn span(self) -> Span {
        self.raw().span
    }

    pub fn text(self) -> &'t str {
        &self.tree.text()[self.span().range()]
    }

    #[inline]
    pub fn shape(self) -> Shape<'t> {
        let raw = self.raw();
        Shape::read(raw.kind, &mut Slots { tree: self.tree, at: raw.first_slot as usize })
    }

    /// In source order.
    pub fn children(self) -> impl DoubleEndedIterator<Item = Node<'t>> + ExactSizeIterator {
        let mut nodes = Children::new();
        self.shape().push_nodes(&mut nodes);
        nodes.into_iter()
    }

    /// This node and all below it, parents first, in source order.
    pub fn descendants(self) -> impl Iterator<Item = Node<'t>> {
        self.descendants_where(|_| true)
    }

    /// Like [`Node::descendants`], but enters only the nodes that `enter` accepts. The others are
    /// still listed.
    pub fn descendants_where(
        self,
        mut enter: impl FnMut(Node<'t>) -> bool,
    ) -> impl Iterator<Item = Node<'t>> {
        let mut pending = Children::from_slice(&[self]);
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            if enter(node) {
                let first = pending.len();
                node.shape().push_nodes(&mut pending);
                pending[first..].reverse();
            }
            Some(node)
        })
    }

    /// The first call on a tree walks all of it.
    pub fn parent(self) -> Option<Node<'t>> {
        self.tree.parents()[self.id.index()].map(|id| self.tree.node(id))
    }

    fn child_at(self, offset: u32) -> Option<Node<'t>> {
        let holds = |child: &Node| child.span().contains(offset);
        // A block or a type may have thousands of children, which are in order and do not overlap.
        let list = match self.shape() {
            Shape::Block { statements: list } | Shape::TypeDecl { members: list, .. } => list,
            _ => return self.children().find(holds),
        };
        let (mut low, mut high) = (0, list.len());
        while low < high {
            let middle = low.midpoint(high);
            match list.get(middle)?.span().end <= offset {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        list.get(low).filter(holds).or_else(|| self.children().find(holds))
    }

    /// Whether it declares a type, an extension block or a member.
    pub fn is_declaration(self) -> bool {
        matches!(
            self.kind(),
            Kind::TypeDecl
                | Kind::Delegate
                | Kind::Extension
                | Kind::Field
                | Kind::EnumMember
                | Kind::Method
                | Kind::Constructor
                | Kind::Destructor
                | Kind::Operator
                | Kind::Conversion
                | Kind::Property
        )
    }

    /// The parent, its parent, and so on.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'t>> {
        std::iter::successors(self.parent(), |node| node.parent())
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.tree, other.tree)
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}@{:?}", self.kind(), self.span())
    }
}

#[derive(Clone, Copy)]
pub struct List<'t> {
    pub(crate) tree: &'t Tree,
    pub(crate) id: ListId,
}

impl<'t> List<'t> {
    #[inline]
    pub fn len(self) -> usize {
        self.tree.arena.slots[self.id.0 as usize] as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.id == ListId::EMPTY
    }

    pub fn get(self, index: usize) -> Option<Node<'t>> {
        self.iter().ids.as_slice().get(index).map(|&id| self.tree.node(NodeId(id)))
    }

    pub fn first(self) -> Option<Node<'t>> {
        self.iter().next()
    }

    pub fn last(self) -> Option<Node<'t>> {
        self.iter().next_back()
    }

    #[inline]
    pub fn iter(self) -> ListIter<'t> {
        ListIter {
            tree: self.tree,
            ids: self.tree.arena.slots[self.id.0 as usize + 1..][..self.len()].iter(),
        }
    }
}

impl<'t> IntoIterator for List<'t> {
    type Item = Node<'t>;
    type IntoIter = ListIter<'t>;

    fn into_iter(self) -> ListIter<'t> {
        self.iter()
    }
}

impl fmt::Debug for List<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(*self).finish()
    }
}

#[derive(Clone)]
pub struct ListIter<'t> {
    tree: &'t Tree,
    ids: std::slice::Iter<'t, u32>,
}

impl<'t> Iterator for ListIter<'t> {
    type Item = Node<'t>;

    #[inline]
    fn next(&mut self) -> Option<Node<'t>> {
        self.ids.next().map(|&id| self.tree.node(NodeId(id)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.ids.size_hint()
    }
}

impl DoubleEndedIterator for ListIter<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.ids.next_back().map(|&id| self.tree.node(NodeId(id)))
    }
}

impl ExactSizeIterator for ListIter<'_> {}

/// An identifier token.
#[derive(Clone, Copy)]
pub struct Ident<'t> {
    pub(crate) tree: &'t Tree,
    pub(crate) span: Span,
}

impl<'t> Ident<'t> {
    #[inline]
    pub fn span(self) -> Span {
        self.span
    }

    /// As written.
    #[inline]
    pub fn text(self) -> &'t str {
        &self.tree.text()[self.span.range()]
    }

    /// Without `@`, and with escapes resolved. Empty if missing.
    pub fn name(self) -> Name {
        identifier::name(self.text())
    }

    pub fn is_missing(self) -> bool {
        self.span.is_empty()
    }

    /// Whether it is spelled exactly so: `@var` is not `var`.
    #[inline]
    pub fn is(self, spelling: &str) -> bool {
        self.text() == spelling
    }
}

impl fmt::Debug for Ident<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.text())
    }
}
