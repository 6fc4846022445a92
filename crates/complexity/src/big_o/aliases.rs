//! Values that have several names, or that go where they are not followed.
//!
//! After `var bucket = buckets[key];`, an addition to `bucket` is one to `buckets[]`. And a query
//! that is put in a tuple is *lost*: whatever has its type and an unknown origin may be that query.

use sharpsight_semantic::{Bound, BoundId, Known, Role, Ty};

use super::code::Code;
use super::keys::is_within;
use super::library::{FILLABLE, has};
use super::values::{Operand, Value};
use super::walker::Walker;
use crate::growth::{Factor, Growth};

/// Linked data, as in `node = next; next = node.Next`, has ever more names.
const MAX_NAMES: usize = 8;

/// The key under which the lost values of a type are kept among those of places.
pub fn lost_key(ty: Ty) -> String {
    format!("?{ty:?}")
}

impl Code<'_> {
    /// Numbers and strings cannot, so it does not matter where they were read from.
    pub fn can_change_in_place(self, ty: Ty) -> bool {
        !self.model.known(ty).is_some_and(|it| it.is_numeric() || it == Known::String)
    }
}

impl Walker<'_> {
    /// Adds to the value of a node what follows from the place that the node names.
    pub fn as_read(&self, id: BoundId, shape: Bound, mut value: Value) -> Value {
        let reads = match shape {
            Bound::Call { call, .. } => call.role == Role::Index,
            Bound::Variable { .. }
            | Bound::Member { .. }
            | Bound::Element { .. }
            | Bound::ArrayAccess { .. }
            | Bound::CountedAccess { .. } => true,
            _ => false,
        };
        let Some(ty) = self.code.ty(id).filter(|&ty| reads && self.code.can_change_in_place(ty))
        else {
            return value;
        };
        if let Some(key) = self.code.key(id) {
            value.places = vec![key];
        }
        if value.has_no_origin()
            && self.lost_types.contains(&ty)
            && let Some(lost) = self.values.get(&lost_key(ty))
        {
            value.size = Some(self.size(id, &value).plus(&lost.size.clone().unwrap_or_default()));
            value.deferred = value.deferred.plus(&lost.deferred);
        }
        value
    }

    /// Notes that a value goes where it is not followed.
    pub fn lose(&mut self, Operand { node, value }: &Operand) {
        if has(FILLABLE, self.code.type_name(*node)) && !self.is_quiet {
            for place in &value.places {
                if !self.held.iter().any(|(known, _)| known == place) {
                    self.held.push((place.clone(), value.clone()));
                    self.has_learned |= !self.loops.is_empty();
                }
            }
        }
        if let Some(ty) = self.code.ty(*node).filter(|_| self.code.is_sequence(*node)) {
            self.lose_of_type(ty, value.size.clone().unwrap_or_default(), value.deferred.clone());
        }
    }

    /// What is no more than linear need not be kept, since a size of its own says as much.
    pub fn lose_of_type(&mut self, ty: Ty, size: Growth, deferred: Growth) {
        if self.is_quiet || size.overall().max(deferred.overall()) <= Factor::LINEAR {
            return;
        }
        if !self.lost_types.contains(&ty) {
            self.lost_types.push(ty);
            self.has_learned = true;
        }
        self.store(&lost_key(ty), Value { deferred, ..Value::sized(size) });
    }

    /// What is added to a collection of unknown origin may be added to any that was lost, as to
    /// `items` in `new Bag(items).All.Add(item)`.
    pub fn grow_lost_collections(&mut self, by: &Growth) {
        for (place, value) in self.held.clone() {
            let current = self.values.get(&place).cloned().unwrap_or(value);
            self.grow(&place, current, by);
        }
    }

    /// Notes that the place `key` now holds what some other places hold.
    pub fn note_aliases(&mut self, key: &str, places: Vec<String>) {
        for place in places.into_iter().filter(|place| !is_within(place, key)) {
            let alias = (key.to_owned(), place);
            if !self.aliases.contains(&alias) {
                self.aliases.push(alias);
                self.has_learned |= !self.loops.is_empty();
            }
        }
    }

    /// A key, and then those of the places that its value came from.
    pub fn names_of(&self, key: &str) -> Vec<String> {
        let (mut names, mut next) = (vec![key.to_owned()], 0);
        while let Some(name) = names.get(next).cloned() {
            for (alias, place) in self.aliases.iter().filter(|it| is_within(&name, &it.0)) {
                let other = format!("{place}{}", &name[alias.len()..]);
                if names.len() < MAX_NAMES && !names.contains(&other) {
                    names.push(other);
                }
            }
            next += 1;
        }
        names
    }

    /// Gives up on the elements of a collection to which something unseen may be added.
    pub fn forget_elements(&mut self, collection: &Value) {
        for key in collection.places.iter().map(|place| format!("{place}[]")) {
            if !self.is_quiet && self.values.contains_key(&key) {
                self.forget(&key);
            }
        }
    }
}
