//! Whether control can get to a point (the standard's "End points and reachability").
//!
//! The engine does all the work, since only statements and constants count. What happens inside an
//! expression does not: `while (true || Check()) { }` and `n = true ? throw e : 1;` can both end.

use super::engine::{Domain, Flow, Fork};
use crate::model::Cx;
use crate::{Body, Bound, BoundId};

/// Whether a point can be reached. Joining two paths gives the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    /// It is unreachable, and follows a statement that has been noted as such.
    Noted,
    Unreachable,
    /// It is reachable only if some patterns miss a value, and that could not be decided.
    Undecided,
    Reachable,
}

/// What control does in the block of one function.
pub(crate) struct Paths {
    pub end: Reach,
    /// The first statement of each stretch of code that nothing leads to.
    pub unreachable: Vec<BoundId>,
    /// The switch sections that can run to their end.
    pub open_sections: Vec<BoundId>,
}

/// Whether the block of a function can run to its end. The body may still be under construction.
pub(crate) fn end_of_function(cx: Cx<'_>, body: &Body, block: BoundId) -> Reach {
    paths_through(cx, body, block).end
}

/// Follows the block of a function, without the functions in it.
pub(crate) fn paths_through(cx: Cx<'_>, body: &Body, block: BoundId) -> Paths {
    let mut flow = Flow::new(cx, body, Reachability::default(), Reach::Reachable);
    let exits = flow.solve(|flow| {
        flow.domain = Reachability::default();
        flow.statement(block);
    });
    let Some(exits) = exits else {
        return Paths { end: Reach::Undecided, unreachable: Vec::new(), open_sections: Vec::new() };
    };
    let end = exits.iter().find(|exit| exit.statement.is_none());
    let end = end.map_or(Reach::Unreachable, |end| end.state.max(Reach::Unreachable));
    let Reachability { unreachable, open_sections, .. } = flow.domain;
    Paths { end, unreachable, open_sections }
}

#[derive(Default)]
struct Reachability {
    unreachable: Vec<BoundId>,
    open_sections: Vec<BoundId>,
    /// The outermost statement around the current point that started in noted code.
    noted_statement: Option<BoundId>,
}

/// Whether a statement is worth a warning if it never runs. A `throw` is often there to show that.
fn does_something(statement: Bound<'_>) -> bool {
    !matches!(
        statement,
        Bound::Absent
            | Bound::Empty
            | Bound::Block { .. }
            | Bound::CheckedStatement { .. }
            | Bound::Unsafe { .. }
            | Bound::LocalFunction { .. }
            | Bound::SwitchSection { .. }
            | Bound::ThrowStatement { .. }
    )
}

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

    fn enter(flow: &mut Flow<'_, Self>, statement: BoundId) {
        if flow.state > Reach::Unreachable {
            flow.domain.noted_statement = None;
            return;
        }
        let shape = flow.shape(statement);
        let domain = &mut flow.domain;
        // The compiler starts afresh wherever a jump could lead.
        if let Bound::Labeled { .. } | Bound::SwitchSection { .. } = shape {
            domain.noted_statement = None;
        }
        if domain.noted_statement.is_some() {
            flow.state = Reach::Noted;
        } else if flow.state == Reach::Unreachable && does_something(shape) {
            domain.unreachable.push(statement);
            flow.state = Reach::Noted;
        }
        if flow.state == Reach::Noted {
            domain.noted_statement.get_or_insert(statement);
        }
    }

    fn leave(flow: &mut Flow<'_, Self>, statement: BoundId) {
        if flow.domain.noted_statement.take_if(|noted| *noted == statement).is_some()
            && flow.state == Reach::Unreachable
        {
            flow.state = Reach::Noted;
        }
        if flow.state == Reach::Reachable
            && let Bound::SwitchSection { .. } = flow.shape(statement)
        {
            flow.domain.open_sections.push(statement);
        }
    }
}
