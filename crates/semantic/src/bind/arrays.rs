//! Creation of arrays and `stackalloc`, with their initializers.

use sharpsight_syntax::{Kind, Node, Span};

use super::Binder;
use crate::{BoundId, BoundKind, Cause, Children, Known, Ty, TyKind};

/// The runtime allows an array no more dimensions.
const MAX_RANK: u32 = 32;

impl<'t> Binder<'_, 't> {
    /// Binds `new int[2] { 1, 2 }`, or the same after `stackalloc`, as `kind` says.
    pub(super) fn array_creation(
        &mut self,
        kind: BoundKind,
        span: Span,
        written: Node<'t>,
        initializer: Option<Node<'t>>,
    ) -> BoundId {
        let (ty, mentions) = self.bind_type(written);
        let mut parts = Children::new();
        for rank in written.children().filter(|child| child.kind() == Kind::ArrayRank) {
            for size in rank.children() {
                let size = self.value(size);
                parts.push(self.array_index(size));
            }
        }
        parts.extend(initializer.map(|initializer| self.array_initializer(initializer, ty)));
        let bound = self.add(kind, span, Some(ty), parts);
        self.with_mentions(bound, mentions)
    }

    /// Binds `new[] { 1, 2.5 }`, whose element type is the best common type of its values.
    pub(super) fn implicit_array(
        &mut self,
        kind: BoundKind,
        span: Span,
        rank: u32,
        initializer: Node<'t>,
    ) -> BoundId {
        let values = self.initializer_values(initializer);
        let element =
            self.best_type_of(&values).unwrap_or_else(|| self.m.unknown(Cause::NoMatchingOverload));
        let ty = self.m.array_of(element, rank.min(MAX_RANK) as u8);
        let filled = self.filled(initializer, ty, element, &mut values.into_iter());
        self.add(kind, span, Some(ty), [filled])
    }

    /// Binds `stackalloc int[3]` or `stackalloc[] { 1 }`, whose own type is a `Span`.
    pub(super) fn stack_alloc(
        &mut self,
        span: Span,
        written: Option<Node<'t>>,
        initializer: Option<Node<'t>>,
    ) -> BoundId {
        let kind = BoundKind::StackAlloc;
        let bound = match (written, initializer) {
            (Some(written), _) => self.array_creation(kind, span, written, initializer),
            (None, Some(initializer)) => self.implicit_array(kind, span, 1, initializer),
            (None, None) => return self.error(span, Cause::SyntaxError, []),
        };
        if let Some(element) = self.m.vector_element(self.type_of(bound)) {
            self.fresh(bound).ty = Some(self.cx.generic(Known::Span, element));
        }
        bound
    }

    /// Binds the `{ 1, 2 }` of an array whose type is known.
    pub(super) fn array_initializer(&mut self, node: Node<'t>, array: Ty) -> BoundId {
        let m = self.m;
        let element = match *m.kind(array) {
            TyKind::Array { element, .. } => element,
            _ => m.unknown(m.unknown_cause(array).unwrap_or(Cause::NoMatchingOverload)),
        };
        let values = self.initializer_values(node);
        self.filled(node, array, element, &mut values.into_iter())
    }

    /// Binds the values of an initializer, through all its dimensions, and converts none yet.
    fn initializer_values(&mut self, initializer: Node<'t>) -> Vec<BoundId> {
        let mut values = Vec::new();
        for child in initializer.children() {
            match child.kind() {
                Kind::Initializer => values.extend(self.initializer_values(child)),
                _ => values.push(self.value(child)),
            }
        }
        values
    }

    /// Converts those `values` to the element type, and nests them as the initializer does.
    fn filled(
        &mut self,
        initializer: Node<'t>,
        array: Ty,
        element: Ty,
        values: &mut impl Iterator<Item = BoundId>,
    ) -> BoundId {
        let mut parts = Children::new();
        for child in initializer.children() {
            if child.kind() == Kind::Initializer {
                parts.push(self.filled(child, array, element, values));
            } else if let Some(value) = values.next() {
                parts.push(self.convert(value, element));
            }
        }
        self.add(BoundKind::Initializer, initializer.span(), Some(array), parts)
    }
}
