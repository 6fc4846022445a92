//! The variables that are followed, and the bits that stand for each.
//!
//! A struct is assigned once all its fields are, so it has the bits of its fields, side by side.
//! For `(int, Point) pair;`, `pair` is 0..3, `pair.Item2` is 1..3 and `pair.Item2.Y` is 2..3. A
//! struct with no fields has no bits, and so is always assigned.

use std::ops::Range;

use rustc_hash::FxHashMap;
use sharpsight_syntax::Shape;

use crate::model::Cx;
use crate::{Access, MemberId, MemberKind, MemberRef, Name, Symbol, Ty, TypeKind};

/// How many fields are looked at for one variable. Structs that hold each other have no end.
const MAX_FIELDS: usize = 2048;
const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Root {
    Variable(Symbol),
    /// The struct that a constructor fills.
    This,
}

pub struct Variable {
    pub root: Root,
    pub name: Name,
    pub ty: Ty,
    /// An offset in the function that owns it.
    pub declared_at: u32,
    pub bits: Range<usize>,
    /// A variable that gets a value where it is declared has one bit, whatever its type.
    pub has_fields_apart: bool,
}

/// A variable, or a field of it at any depth.
#[derive(Clone)]
pub struct Storage {
    /// A position in `Variables::all`.
    pub variable: usize,
    pub bits: Range<usize>,
    pub ty: Ty,
    pub field: Option<Field>,
}

/// A part of a struct. It may be an automatic property or an event.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Name,
    /// An element of a tuple has none.
    pub member: Option<MemberId>,
    pub ty: Ty,
}

#[derive(Default)]
pub struct Variables {
    pub all: Vec<Variable>,
    by_root: FxHashMap<Root, usize>,
    pub bit_count: usize,
}

impl Variables {
    /// `width` is present for a variable whose fields are followed one by one.
    pub fn add(&mut self, root: Root, name: Name, ty: Ty, at: u32, width: Option<usize>) {
        let bits = self.bit_count..self.bit_count + width.unwrap_or(1);
        self.bit_count = bits.end;
        self.by_root.insert(root, self.all.len());
        let has_fields_apart = width.is_some();
        self.all.push(Variable { root, name, ty, declared_at: at, bits, has_fields_apart });
    }

    pub fn find(&self, root: Root) -> Option<Storage> {
        self.by_root.get(&root).map(|&variable| self.whole(variable))
    }

    pub fn whole(&self, variable: usize) -> Storage {
        let Variable { ty, ref bits, .. } = self.all[variable];
        Storage { variable, bits: bits.clone(), ty, field: None }
    }

    /// The fields of a struct, in order.
    pub fn parts(&self, cx: Cx<'_>, whole: &Storage) -> Vec<Storage> {
        let has_fields_apart = self.all[whole.variable].has_fields_apart;
        let mut next = whole.bits.start;
        let mut parts = Vec::new();
        for field in fields(cx, whole.ty).unwrap_or_default() {
            let mut bits = whole.bits.clone();
            if has_fields_apart {
                bits = next..(next + width(cx, field.ty)).min(whole.bits.end);
                next = bits.end;
            }
            parts.push(Storage { bits, ty: field.ty, field: Some(field), ..*whole });
        }
        parts
    }
}

/// How many bits a variable of a type has. An unknown type has none, as it may be an empty struct.
pub fn width(cx: Cx<'_>, ty: Ty) -> usize {
    let mut pending = vec![(ty, 0)];
    let mut width = 0;
    for _ in 0..MAX_FIELDS {
        let Some((ty, depth)) = pending.pop() else { return width };
        match fields(cx, ty) {
            Some(_) if depth > MAX_DEPTH => break,
            Some(fields) => pending.extend(fields.iter().map(|field| (field.ty, depth + 1))),
            None => width += usize::from(!cx.m.is_unknown(ty)),
        }
    }
    0
}

/// What must be assigned in a struct. Any other type, and a number, is assigned only as a whole.
pub fn fields(cx: Cx<'_>, ty: Ty) -> Option<Vec<Field>> {
    let m = cx.m;
    if let Some(elements) = m.tuple_elements(ty) {
        let element = |(position, ty)| Field {
            name: Name::from(&format!("Item{position}")),
            member: None,
            ty,
        };
        return Some((1..).zip(elements).map(element).collect());
    }
    let is_primitive = m.known(ty).is_some_and(|it| it.is_numeric() || it.keyword().is_some());
    if is_primitive || m.type_kind(ty) != Some(TypeKind::Struct) {
        return None;
    }
    let stored = m.members(m.definition(ty)?).filter(|&id| needs_value(cx, id));
    let field = |id| Field {
        name: m.member(id).name,
        member: Some(id),
        ty: m.type_of(&MemberRef::new(id, ty)),
    };
    Some(stored.map(field).collect())
}

fn needs_value(cx: Cx<'_>, id: MemberId) -> bool {
    let (m, member) = (cx.m, cx.m.member(id));
    if member.is_static() || !m.has_storage(id) {
        return false;
    }
    let place = m.place(id);
    if let Some(place) = place
        && let Some(declarator) = place.declarator
        && let Shape::Declarator { size: Some(_), .. } =
            m.node(place).tree().node(declarator).shape()
    {
        return false;
    }
    // The compiler overlooks a reference that another assembly hides in its struct.
    let is_own = place
        .is_some_and(|place| std::ptr::eq(m.compilation(place.file.compilation), cx.compilation));
    let is_hidden = member.kind != MemberKind::Field || member.access != Access::Public;
    let ty = m.signature(id).ty;
    is_own || !is_hidden || m.is_type_parameter(ty) || !m.is_reference_type(ty)
}
