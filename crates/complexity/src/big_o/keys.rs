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
//! | `~line` | a size that is no input, described in words or by its source |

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
    let (name, offset_and_rest) = key.split_once('@').unwrap_or((key, ""));
    let name = name.trim_start_matches('~').trim_start_matches("this.");
    let rest = offset_and_rest.trim_start_matches(char::is_numeric);
    format!("{name}{rest}")
}
