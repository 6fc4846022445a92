//! Creation of arrays and `stackalloc`, with their initializers.

use sharpsight_syntax::{Kind, Modifiers, Node, Span};

use super::{Binder, ValueMistake};
use crate::declared::Header;
use crate::{BoundId, BoundKind, Cause, Children, Known, MemberId, Model, Ty, TyKind};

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
                let is_position =
                    matches!(self.m.known(self.type_of(size)), Some(Known::Index | Known::Range));
                parts.push(if is_position || matches!(kind, BoundKind::StackAlloc) {
                    self.convert(size, self.cx.ty(Known::Int))
                } else {
                    self.array_index(size)
                });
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
        let best = self.best_type_of(&values);
        let mistake = (best.is_none() && self.are_sound(&values))
            .then(|| ValueMistake::UntypedArray { types: self.distinct_types(&values) });
        let element = best.unwrap_or_else(|| self.m.unknown(Cause::NoMatchingOverload));
        let rank = rank.min(MAX_RANK) as u8;
        let ty = self.m.array_of(element, rank);
        let filled = self.filled(initializer, ty, rank, &mut values.into_iter());
        let bound = self.add(kind, span, Some(ty), [filled]);
        mistake.map_or(bound, |mistake| self.mistaken(bound, mistake))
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
        let rank = match *self.m.kind(array) {
            TyKind::Array { rank, .. } => rank,
            _ => 0,
        };
        let values = self.initializer_values(node);
        self.filled(node, array, rank, &mut values.into_iter())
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

    /// Converts those `values` to the element type, and nests them as the initializer does. `rank`
    /// counts the dimensions that are left, and a value has a target only in the last.
    fn filled(
        &mut self,
        initializer: Node<'t>,
        array: Ty,
        rank: u8,
        values: &mut impl Iterator<Item = BoundId>,
    ) -> BoundId {
        let m = self.m;
        let element = match *m.kind(array) {
            TyKind::Array { element, .. } if rank == 1 => element,
            _ => m.unknown(m.unknown_cause(array).unwrap_or(Cause::NoMatchingOverload)),
        };
        let mut parts = Children::new();
        for child in initializer.children() {
            if child.kind() == Kind::Initializer {
                parts.push(self.filled(child, array, rank.saturating_sub(1), values));
            } else if let Some(value) = values.next() {
                parts.push(self.convert(value, element));
            }
        }
        self.add(BoundKind::Initializer, initializer.span(), Some(array), parts)
    }
}

impl Model {
    /// Whether a field is declared in source as `fixed byte Body[8];`.
    pub(crate) fn is_fixed_buffer(&self, field: MemberId) -> bool {
        self.place(field)
            .is_some_and(|place| Header::of(self.node(place)).modifiers.contains(Modifiers::FIXED))
    }
}
