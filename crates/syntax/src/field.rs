//! How a node's fields are packed into `u32` slots, and the macros that derive the typed views from
//! the grammar.

use crate::text::Span;
use crate::tree::{Children, Ident, List, Node, NodeId, Tree};

const ABSENT: u32 = u32::MAX;

/// Where a list's length, followed by its items, lies among the slots.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ListId(pub(crate) u32);

impl ListId {
    /// Every tree's first slot is zero.
    pub(crate) const EMPTY: ListId = ListId(0);
}

/// A cursor over one node's slots.
pub(crate) struct Slots<'t> {
    pub(crate) tree: &'t Tree,
    pub(crate) at: usize,
}

impl Slots<'_> {
    #[inline]
    pub(crate) fn take(&mut self) -> u32 {
        self.at += 1;
        self.tree.arena.slots[self.at - 1]
    }
}

pub(crate) trait Field<'t>: Sized {
    /// What the parser supplies.
    type Raw;
    const WIDTH: usize = 1;

    fn write(raw: Self::Raw, slots: &mut Vec<u32>);
    fn read(slots: &mut Slots<'t>) -> Self;
    fn push_nodes(self, _nodes: &mut Children<'t>) {}
}

impl<'t> Field<'t> for u32 {
    type Raw = u32;

    #[inline]
    fn write(raw: u32, slots: &mut Vec<u32>) {
        slots.push(raw);
    }

    #[inline]
    fn read(slots: &mut Slots<'t>) -> u32 {
        slots.take()
    }
}

impl<'t> Field<'t> for bool {
    type Raw = bool;

    #[inline]
    fn write(raw: bool, slots: &mut Vec<u32>) {
        slots.push(raw.into());
    }

    #[inline]
    fn read(slots: &mut Slots<'t>) -> bool {
        slots.take() != 0
    }
}

impl<'t> Field<'t> for Node<'t> {
    type Raw = NodeId;

    #[inline]
    fn write(raw: NodeId, slots: &mut Vec<u32>) {
        slots.push(raw.0);
    }

    #[inline]
    fn read(slots: &mut Slots<'t>) -> Self {
        slots.tree.node(NodeId(slots.take()))
    }

    fn push_nodes(self, nodes: &mut Children<'t>) {
        nodes.push(self);
    }
}

impl<'t> Field<'t> for List<'t> {
    type Raw = ListId;

    #[inline]
    fn write(raw: ListId, slots: &mut Vec<u32>) {
        slots.push(raw.0);
    }

    #[inline]
    fn read(slots: &mut Slots<'t>) -> Self {
        List { tree: slots.tree, id: ListId(slots.take()) }
    }

    fn push_nodes(self, nodes: &mut Children<'t>) {
        nodes.extend(self);
    }
}

impl<'t> Field<'t> for Ident<'t> {
    type Raw = Span;
    const WIDTH: usize = 2;

    #[inline]
    fn write(raw: Span, slots: &mut Vec<u32>) {
        slots.extend([raw.start, raw.end]);
    }

    #[inline]
    fn read(slots: &mut Slots<'t>) -> Self {
        Ident { tree: slots.tree, span: Span::new(slots.take(), slots.take()) }
    }
}

impl<'t, T: Field<'t>> Field<'t> for Option<T> {
    type Raw = Option<T::Raw>;

    #[inline]
    fn write(raw: Self::Raw, slots: &mut Vec<u32>) {
        match raw {
            Some(raw) => T::write(raw, slots),
            None => slots.extend(std::iter::repeat_n(ABSENT, T::WIDTH)),
        }
    }

    #[inline]
    fn read(slots: &mut Slots<'t>) -> Self {
        if slots.tree.arena.slots[slots.at] == ABSENT {
            slots.at += T::WIDTH;
            return None;
        }
        Some(T::read(slots))
    }

    fn push_nodes(self, nodes: &mut Children<'t>) {
        if let Some(field) = self {
            field.push_nodes(nodes);
        }
    }
}

/// Declares plain enums that can be fields of nodes.
macro_rules! field_enums {
    ($($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($(#[$variant_doc])* $variant),* }

        impl<'t> $crate::field::Field<'t> for $name {
            type Raw = $name;

            #[inline]
            fn write(raw: $name, slots: &mut Vec<u32>) {
                slots.push(raw as u32);
            }

            #[inline]
            fn read(slots: &mut $crate::field::Slots<'t>) -> $name {
                const ALL: &[$name] = &[$($name::$variant),*];
                ALL[slots.take() as usize]
            }
        }
    )*};
}

/// Derives `Kind`, `Shape` and the parser's `New` from the grammar table.
macro_rules! grammar {
    ($($(#[$doc:meta])* $kind:ident { $($field:ident: $ty:ty),* $(,)? })*) => {
        use $crate::field::{Field, Slots};

        /// What a node is; [`Shape`] has the same variants, with their fields.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Kind { $($kind),* }

        /// A node's fields by name.
        #[derive(Clone, Copy, Debug)]
        pub enum Shape<'t> { $($(#[$doc])* $kind { $($field: $ty),* }),* }

        /// A node that is about to be added to a tree.
        pub(crate) enum New<'t> { $($kind { $($field: <$ty as Field<'t>>::Raw),* }),* }

        impl<'t> New<'t> {
            pub(crate) fn write(self, slots: &mut Vec<u32>) -> Kind {
                match self {
                    $(New::$kind { $($field),* } => {
                        $(<$ty as Field<'t>>::write($field, slots);)*
                        Kind::$kind
                    })*
                }
            }
        }

        impl<'t> Shape<'t> {
            pub(crate) fn read(kind: Kind, slots: &mut Slots<'t>) -> Self {
                match kind {
                    $(Kind::$kind => Shape::$kind { $($field: Field::read(slots)),* },)*
                }
            }

            pub(crate) fn push_nodes(self, nodes: &mut $crate::tree::Children<'t>) {
                match self {
                    $(Shape::$kind { $($field),* } => { $($field.push_nodes(nodes);)* })*
                }
            }
        }
    };
}

pub(crate) use {field_enums, grammar};
