//! Whether some patterns, between them, match every value (the standard's "Pattern
//! exhaustiveness").
//!
//! The patterns become one [`Formula`] over simple tests. `case (true, null): case (false, _):` is
//!
//! ```text
//! (input.0 == true and not (input.1 is not null)) or input.0 == false
//! ```
//!
//! The search then looks for a value that makes the formula false. It takes the first test, tries
//! each answer that could matter, and goes on with what is left of the formula.
//!
//! As in the compiler, a member gives the same value each time that it is read, an enum may hold
//! any value of its underlying type, and a class may have subclasses that nobody has written yet.

mod cases;
mod formula;
mod lowering;
mod places;
mod search;

pub use self::cases::{Cases, Key};
use self::formula::{Fact, Formula};
use self::lowering::Lowering;
use self::places::Place;
use self::search::Search;
pub use self::search::Values;
use crate::model::Cx;
use crate::{Body, BoundId, Constant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// Every value matches one of the patterns.
    Complete,
    /// Some value matches none. A pattern that could not be bound is taken to miss some.
    Incomplete,
    /// The answer rests on a type that is unknown, or would take too much work.
    Undecided,
}

/// How much of the type of the expression `value` these patterns match.
pub fn coverage(cx: Cx<'_>, body: &Body, value: BoundId, patterns: &[BoundId]) -> Coverage {
    let Some(ty) = body[value].ty else { return Coverage::Incomplete };
    let mut cases = Cases::new(cx, body, ty);
    for &pattern in patterns {
        cases.add(pattern);
    }
    cases.coverage(Values::All)
}

/// Whether a pattern matches the expression `value`, if that is a constant and so decides it. The
/// members of a constant are not known: `"abc" is { Length: 3 }` has no outcome.
pub fn outcome_on_constant(
    cx: Cx<'_>,
    body: &Body,
    value: BoundId,
    pattern: BoundId,
) -> Option<bool> {
    let constant = body[value].constant.as_ref()?;
    let ty = body[value].ty?;
    let facts = match constant {
        Constant::Null => vec![Fact::IsNotNull(false)],
        Constant::LongString => vec![Fact::IsNotNull(true)],
        _ => vec![Fact::IsNotNull(true), Fact::Equals { ty, value: constant.clone() }],
    };
    let mut lowering = Lowering::new(cx, body);
    let mut formula = lowering.whole_pattern(pattern, ty);
    let mut search = Search::new(cx, lowering.places);
    for fact in facts {
        formula = search.given(&formula, Place::INPUT, &fact);
    }
    match formula {
        Formula::Certain(outcome) => Some(outcome),
        _ => None,
    }
}
