//! Which element a name stands for, so that `pair.Item1`, `pair.Key` and `(var key, _)` can be told
//! to be the same.

use crate::{Model, Name, Ty, TyKind};

/// The position of the tuple element with a name such as `Item2`.
pub fn item_position(name: &str) -> Option<usize> {
    name.strip_prefix("Item")?.parse::<usize>().ok()?.checked_sub(1)
}

/// The position of an element in a tuple or in an anonymous type.
pub fn element_position(m: &Model, whole: Ty, name: Name) -> Option<usize> {
    if let TyKind::Anonymous(members) = m.kind(whole) {
        return members.iter().position(|&(own, _)| own == name);
    }
    let named = m.tuple_names(whole).iter().position(|&own| own == Some(name));
    named.or_else(|| item_position(&name))
}
