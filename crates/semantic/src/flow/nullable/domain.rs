//! How nullability answers the engine's questions.

use super::patterns::Subject;
use super::slots::Slot;
use super::state::{Null, State};
use super::{Fork, Nullable};
use crate::flow::engine::{Domain, Flow};
use crate::{Bound, BoundId};

/// A store of what may be null. An exception can leave it in place, whatever is stored next: in
/// `try { x = null; x = Find(); } catch { }`, the handler may see a null `x`.
#[derive(Clone, Copy)]
pub(super) struct NullStore {
    pub slot: Slot,
    pub null: Null,
}

impl Domain for Nullable<'_> {
    type State = State;
    type Subject = Subject;
    type Effects = Vec<NullStore>;

    fn unreachable() -> State {
        State::unreachable()
    }

    fn join(&self, into: &mut State, other: State) -> bool {
        into.join(other, &self.slots.declared)
    }

    fn expression(flow: &mut Flow<'_, Self>, id: BoundId) {
        if flow.domain.throwing.take_if(|&mut exception| exception == id).is_some() {
            return flow.thrown(id);
        }
        flow.visit(id);
        flow.note_returned(id);
    }

    fn subject(flow: &mut Flow<'_, Self>, value: BoundId, patterns: &[BoundId]) -> Subject {
        flow.subject(value, patterns)
    }

    fn pattern(flow: &mut Flow<'_, Self>, pattern: BoundId, subject: &Subject) -> Fork {
        flow.pattern(pattern, subject)
    }

    fn local_function(flow: &mut Flow<'_, Self>, id: BoundId) {
        flow.local_function(id);
    }

    fn record_effects(
        flow: &mut Flow<'_, Self>,
        walk: impl FnOnce(&mut Flow<'_, Self>),
    ) -> Vec<NullStore> {
        let outer = flow.domain.null_stores.replace(Vec::new());
        walk(flow);
        let stores = std::mem::replace(&mut flow.domain.null_stores, outer).unwrap_or_default();
        if let Some(outer) = &mut flow.domain.null_stores {
            outer.extend(&stores);
        }
        stores
    }

    fn widen_for_exception(&self, state: &mut State, stores: &Vec<NullStore>) {
        let declared = &self.slots.declared;
        for store in stores {
            let null = state.get(store.slot, declared).max(store.null);
            state.set(store.slot, null, declared);
        }
    }

    fn run_finally(&self, exit: &mut State, end: &State, stores: &Vec<NullStore>) {
        exit.meet(end.clone(), &self.slots.declared);
        self.widen_for_exception(exit, stores);
    }

    fn collection(flow: &mut Flow<'_, Self>, source: BoundId, variable: BoundId) {
        let element = flow.enumerate(source);
        if let Bound::Assign { value, .. } = flow.shape(variable) {
            flow.supply(value, element);
        }
    }

    fn monitor(flow: &mut Flow<'_, Self>, monitor: BoundId) {
        flow.dereference(monitor);
    }

    fn enter(flow: &mut Flow<'_, Self>, statement: BoundId) {
        match flow.shape(statement) {
            Bound::Return { value } => flow.domain.returning = value,
            Bound::ThrowStatement { exception } => flow.domain.throwing = exception,
            _ => {}
        }
    }

    fn leave(flow: &mut Flow<'_, Self>, statement: BoundId) {
        if let Bound::YieldReturn { value } = flow.shape(statement) {
            flow.check_yield(value);
        } else if flow.domain.possible_stops.contains(&statement) {
            flow.stop();
        }
    }
}
