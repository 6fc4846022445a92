//! What is known of a value, and the sizes that follow from it.

use std::mem;
use std::sync::Arc;

use sharpsight_semantic::{BoundId, Ty};

use super::Assumption;
use super::walker::Walker;
use crate::growth::{Growth, SizeKind, Var};

/// A longer path, as recursive data would give, counts as no input.
const MAX_PATH_BYTES: usize = 80;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    /// A limit of a collection's count or of a number's magnitude.
    pub size: Option<Growth>,
    /// The [path](super::keys) of the input that it is.
    pub path: Option<Arc<str>>,
    /// The path of the input that its elements are.
    pub items: Option<Arc<str>>,
    /// What each enumeration costs, for an iterator or a LINQ query.
    pub deferred: Growth,
    /// The lambda or method group that it is.
    pub function: Option<BoundId>,
}

/// An expression with its value.
#[derive(Clone)]
pub struct Operand {
    pub node: BoundId,
    pub value: Value,
}

impl Value {
    /// A constant, or a collection that is still empty.
    pub const SMALL: Self = Self::sized(Growth::ONE);

    pub const fn sized(size: Growth) -> Self {
        Self { size: Some(size), path: None, items: None, deferred: Growth::ONE, function: None }
    }

    pub fn with_size(size: Option<Growth>) -> Self {
        Self { size, ..Self::default() }
    }

    /// The input at a path. `kind` is none if its type has no size.
    pub fn at(path: String, kind: Option<SizeKind>) -> Self {
        if path.len() > MAX_PATH_BYTES {
            return Self::default();
        }
        let has_elements = kind.is_some_and(SizeKind::counts_elements);
        let items = if has_elements { Some(format!("{path}[]").into()) } else { None };
        let path = Arc::<str>::from(path);
        let size = kind.map(|kind| Growth::of(path.clone(), kind));
        Self { size, path: Some(path), items, ..Self::default() }
    }

    /// What is known of a value that may be this one or the other.
    pub fn either(self, other: Self) -> Self {
        if self == Self::SMALL {
            return other;
        }
        if other == Self::SMALL {
            return self;
        }
        let size = match (self.size, other.size) {
            (Some(own), Some(others)) => Some(own.plus(&others).bounded()),
            _ => None,
        };
        Self {
            size,
            path: if self.path == other.path { self.path } else { None },
            items: if self.items == other.items { self.items } else { None },
            deferred: self.deferred.plus(&other.deferred),
            function: self.function.or(other.function),
        }
    }
}

impl Walker<'_> {
    pub fn operand(&mut self, node: BoundId) -> Operand {
        Operand { node, value: self.visit(node) }
    }

    /// What has no size in terms of the inputs gets a variable of its own.
    pub fn size(&self, id: BoundId, value: &Value) -> Growth {
        if let Some(size) = &value.size {
            return size.clone();
        }
        let path = match &value.path {
            Some(path) => path.clone(),
            None => format!("~{}", self.code.description(id)).into(),
        };
        Growth::of(path, self.code.size_kind(id).unwrap_or(SizeKind::Count))
    }

    /// Evaluates an expression only for its size, and charges nothing.
    pub fn size_of(&mut self, id: BoundId) -> Growth {
        let was_quiet = mem::replace(&mut self.is_quiet, true);
        let value = self.visit(id);
        self.is_quiet = was_quiet;
        self.size(id, &value)
    }

    /// The work of copying a value. A string that is part of an element, or that a call gave,
    /// counts as one step.
    pub fn length(&mut self, id: BoundId, value: &Value) -> Growth {
        let bare = self.code.bare(id);
        if !self.code.has_elements(bare) {
            return Growth::ONE;
        }
        let size = self.size(bare, value);
        if !self.code.is_string(bare) {
            return size;
        }
        let is_short = |var: &Var| var.kind == SizeKind::Length && !var.is_parameter();
        if size.vars().into_iter().any(is_short) {
            self.assume(Assumption::Elements);
        }
        size.without(is_short)
    }

    /// Any one element of a collection. `ty` is the element's type.
    pub fn element(&self, collection: &Operand, ty: Option<Ty>) -> Value {
        if let Some(key) = self.code.key(collection.node)
            && let Some(stored) = self.values.get(&(key + "[]"))
        {
            return stored.clone();
        }
        let Some(items) = &collection.value.items else { return Value::default() };
        Value::at(items.to_string(), ty.and_then(|ty| self.code.size_kind_of_type(ty)))
    }
}
