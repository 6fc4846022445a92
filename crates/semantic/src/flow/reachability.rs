//! Whether control can get to a point (the standard's "End points and reachability").
//!
//! The engine does all the work, since only statements and constants count. What happens inside an
//! expression does not: `while (true || Check()) { }` and `n = true ? throw e : 1;` can both end.

use super::engine::{Domain, Flow, Fork};
use crate::model::Cx;
use crate::{Body, BoundId};

/// Whether a point can be reached. Joining two paths gives the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    Unreachable,
    /// It is reachable only if some patterns miss a value, and that could not be decided.
    Undecided,
    Reachable,
}

/// Whether the block of a function can run to its end. The body may still be under construction.
pub(crate) fn end_of_function(cx: Cx<'_>, body: &Body, block: BoundId) -> Reach {
    let mut flow = Flow::new(cx, body, Reachability, Reach::Reachable);
    let Some(exits) = flow.solve(|flow| flow.statement(block)) else { return Reach::Undecided };
    let end = exits.iter().find(|exit| exit.statement.is_none());
    end.map_or(Reach::Unreachable, |end| end.state)
}

struct Reachability;

impl Domain for Reachability {
    type State = Reach;
    type Subject = ();
    type Effects = ();

    fn unreachable() -> Reach {
        Reach::Unreachable
    }

    fn join(&self, into: &mut Reach, other: Reach) -> bool {
        let has_grown = other > *into;
        *into = other.max(*into);
        has_grown
    }

    fn expression(_: &mut Flow<'_, Self>, _: BoundId) {}

    fn subject(_: &mut Flow<'_, Self>, _: BoundId, _: &[BoundId]) {}

    /// The engine rules out the outcomes that cannot happen.
    fn pattern(flow: &mut Flow<'_, Self>, _: BoundId, _: &()) -> Fork<Reach> {
        flow.take_fork()
    }

    /// A call is taken to return, so the body of a local function has no bearing.
    fn local_function(_: &mut Flow<'_, Self>, _: BoundId) {}

    fn record_effects(flow: &mut Flow<'_, Self>, walk: impl FnOnce(&mut Flow<'_, Self>)) {
        walk(flow);
    }

    fn widen_for_exception(&self, _: &mut Reach, _: &()) {}

    fn run_finally(&self, exit: &mut Reach, end: &Reach, _: &()) {
        *exit = (*exit).min(*end);
    }

    fn mark_undecided(&self, state: &mut Reach) {
        *state = (*state).min(Reach::Undecided);
    }
}
