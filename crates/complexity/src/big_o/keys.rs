//! The texts that name a place or an input.
//!
//! A *key* names a place that holds a value, and a *path* names the input that a value is. Both are
//! spelled alike:
//!
//! | Text | Means |
//! |---|---|
//! | `orders` | a parameter |
//! | `i@12` | a local, with the offset of its declaration |
//! | `this.rows`, `order.Lines` | a field or a property |
//! | `rows[]` | any element of `rows` |
//! | `~line@40`, `~Read()` | a size of its own, which no input gives, by its variable or its source |
//! | `~::Cache.all` | one that means the same in every function |
//!
//! A size of its own may have two marks, which no source has and no answer shows: that each round
//! of a loop has another, and which callee it is from.

use crate::growth::{OTHER_STRINGS, SHARED, Var};

const OF_ONE_ROUND: char = '\u{1}';
const FROM_CALLEE: char = '\u{2}';

/// The path of a size of its own.
pub fn own(name: &str, is_in_loop: bool) -> String {
    if is_in_loop { format!("~{name}{OF_ONE_ROUND}") } else { format!("~{name}") }
}

/// Whether a path is the size of its own that stands for a place.
pub fn is_own_of(path: &str, key: &str) -> bool {
    path.strip_prefix('~').is_some_and(|name| name.trim_end_matches(OF_ONE_ROUND) == key)
}

/// What a caller calls a size that is none of its callee's inputs.
pub fn from_callee(path: &str, callee: &str, is_in_loop: bool) -> String {
    if path.starts_with(SHARED) {
        return path.to_owned();
    }
    if path.starts_with(OTHER_STRINGS) {
        return own(OTHER_STRINGS.trim_start_matches('~'), is_in_loop || is_one_of_many(path));
    }
    let (name, callee) = path.split_once(FROM_CALLEE).unwrap_or((path, callee));
    let name = name.trim_start_matches('~');
    format!("{}{FROM_CALLEE}{callee}", own(name, is_in_loop && !is_one_of_many(name)))
}

/// Whether it is an element, or a part of one, or a value that each round of a loop gets anew.
pub fn is_one_of_many(path: &str) -> bool {
    path.contains("[]") || path.contains(OF_ONE_ROUND)
}

/// Whether it is a local, or is reached through one.
pub fn is_local(key: &str) -> bool {
    key.contains('@')
}

/// Whether it is a variable itself, and not a member or an element of one.
pub fn is_variable(key: &str) -> bool {
    !key.contains(['.', '['])
}

/// The variable that it starts at: `order` for `order.Lines[]`.
pub fn root_of(key: &str) -> &str {
    &key[..key.find(['.', '[']).unwrap_or(key.len())]
}

/// Whether `inner` is `outer`, or is reached through it.
pub fn is_within(inner: &str, outer: &str) -> bool {
    inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// A key as the source spells it: `rows.Count` for `rows@12.Count`.
pub fn spelled(key: &str) -> String {
    let key = key.split(FROM_CALLEE).next().unwrap_or(key).replace(OF_ONE_ROUND, "");
    let (name, offset_and_rest) = key.split_once('@').unwrap_or((&key, ""));
    let name = name.trim_start_matches(['~', ':']).trim_start_matches("this.");
    let rest = offset_and_rest.trim_start_matches(char::is_numeric);
    format!("{name}{rest}")
}

/// What an answer calls a size: `rows.Count`, or `rows.Count in Report.Sum`.
pub fn size_name(var: &Var) -> String {
    let mut size = spelled(&var.path) + var.kind.suffix();
    // A parameter that has been given a larger value is not the input of that name.
    if var.path.strip_prefix('~').is_some_and(|name| name.chars().all(char::is_alphanumeric)) {
        size.insert_str(0, "the largest ");
    }
    match var.path.split_once(FROM_CALLEE) {
        Some((_, callee)) => format!("{size} in {callee}"),
        None => size,
    }
}
