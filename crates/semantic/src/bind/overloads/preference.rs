//! How the rules of betterness say which of two things they prefer.
//!
//! A preference is an `Ordering`: `Less` prefers the first, `Greater` the second, and `Equal`
//! neither. So `one_rule.then_with(next_rule)` asks the next rule only to break a tie.

use std::cmp::Ordering::{self, Equal, Greater, Less};

/// Prefers the side of which something holds, if it holds of only one.
pub(super) fn prefer(first: bool, second: bool) -> Ordering {
    match (first, second) {
        (true, false) => Less,
        (false, true) => Greater,
        _ => Equal,
    }
}

/// Prefers the side that some vote prefers and no vote is against. There is no answer at all if two
/// votes disagree, which is not the same as a tie.
pub(in crate::bind) fn unanimous(votes: impl IntoIterator<Item = Ordering>) -> Option<Ordering> {
    let mut so_far = Equal;
    for vote in votes {
        if so_far == Equal {
            so_far = vote;
        } else if vote == so_far.reverse() {
            return None;
        }
    }
    Some(so_far)
}
