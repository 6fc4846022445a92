//! What is known of a value, and the sizes that follow from it.

use std::mem;
use std::sync::Arc;

use sharpsight_semantic::{BoundId, Ty};

use super::keys;
use super::walker::Walker;
use crate::growth::{Growth, SizeKind};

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
    /// The lambdas and method groups that it may be.
    pub functions: Vec<BoundId>,
    /// The keys of the places that it was read from, and that a change to it changes too.
    pub places: Vec<String>,
    /// Whether it was made without elements, so that it holds only what is seen to be put in.
    pub starts_empty: bool,
}

/// An expression with its value.
#[derive(Clone)]
pub struct Operand {
    pub node: BoundId,
    pub value: Value,
}

impl Value {
    /// A constant, or a collection that is still empty.
    pub const SMALL: Self = Self {
        size: Some(Growth::ONE),
        path: None,
        items: None,
        deferred: Growth::ONE,
        functions: Vec::new(),
        places: Vec::new(),
        starts_empty: true,
    };

    pub fn sized(size: Growth) -> Self {
        Self::with_size(Some(size))
    }

    pub fn is_function(&self) -> bool {
        !self.functions.is_empty()
    }

    /// Whether no input and no code that was followed gives it.
    pub fn has_no_origin(&self) -> bool {
        self.path.as_ref().map_or(self.size.is_none(), |path| path.starts_with('~'))
    }

    pub fn is_unknown(&self) -> bool {
        self.size.is_none() && self.path.is_none() && !self.is_function()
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
            functions: union(self.functions, other.functions),
            places: union(self.places, other.places),
            starts_empty: self.starts_empty && other.starts_empty,
        }
    }
}

fn union<T: PartialEq>(mut first: Vec<T>, second: Vec<T>) -> Vec<T> {
    for item in second {
        if !first.contains(&item) {
            first.push(item);
        }
    }
    first
}

impl Walker<'_> {
    /// The path of a size that no input gives.
    pub fn own_path(&self, name: &str) -> String {
        keys::own(name, self.is_in_loop())
    }

    /// The same for a place, which differs from round to round only if a loop declares it.
    pub fn own_path_of(&self, key: &str) -> String {
        keys::own(key, self.depth_of(key) > 0)
    }

    /// Evaluates something, and charges and changes nothing.
    pub fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_quiet = mem::replace(&mut self.is_quiet, true);
        let result = work(self);
        self.is_quiet = was_quiet;
        result
    }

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
            None => match self.code.key(id) {
                Some(key) => self.own_path_of(&key).into(),
                None => self.own_path(&self.code.label(id)).into(),
            },
        };
        Growth::of(path, self.code.size_kind(id).unwrap_or(SizeKind::Count))
    }

    /// Evaluates an expression only for its size, and charges nothing.
    pub fn size_of(&mut self, id: BoundId) -> Growth {
        let value = self.quietly(|walker| walker.visit(id));
        self.size(id, &value)
    }

    /// Any one element of a collection. `ty` is the element's type.
    pub fn element(&self, collection: &Operand, ty: Option<Ty>) -> Value {
        let places: Vec<_> = collection.value.places.iter().map(|it| format!("{it}[]")).collect();
        let stored = match &places[..] {
            [only] => self.values.get(only),
            _ => None,
        };
        let value = match (stored, &collection.value.items) {
            (Some(stored), _) => stored.clone(),
            (None, Some(items)) => {
                Value::at(items.to_string(), ty.and_then(|ty| self.code.size_kind_of_type(ty)))
            }
            (None, None) => Value::default(),
        };
        let is_shared = ty.is_none_or(|ty| self.code.can_change_in_place(ty));
        Value { places: if is_shared { places } else { Vec::new() }, ..value }
    }
}
