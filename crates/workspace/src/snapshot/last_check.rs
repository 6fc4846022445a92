//! What the last check of a whole solution leaves for the next.
//!
//! A new model has bound nothing. Yet a file that had no fault, and that no change can reach, still
//! has none, and the `check` crate passes it over.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::Snapshot;

/// The relative paths of the files that must be checked again, whatever changes.
type Unsettled = Arc<FxHashSet<String>>;

#[derive(Clone, Default)]
pub enum LastCheck {
    #[default]
    None,
    /// It was of this snapshot.
    Own(Unsettled),
    /// It was of one that this snapshot stems from, which is kept until the next such check.
    Earlier(Arc<Snapshot>, Unsettled),
}

impl Snapshot {
    pub fn last_check(&self) -> LastCheck {
        self.last_check.lock().clone()
    }

    pub fn record_check(&self, unsettled: FxHashSet<String>) {
        let replaced =
            std::mem::replace(&mut *self.last_check.lock(), LastCheck::Own(Arc::new(unsettled)));
        // Freeing a generation of symbols takes long enough to be left to a worker.
        rayon::spawn(move || drop(replaced));
    }

    /// Lets a new snapshot take over from the one before it.
    pub(crate) fn follow(&self, previous: &Arc<Self>) {
        *self.last_check.lock() = match previous.last_check() {
            LastCheck::Own(unsettled) => LastCheck::Earlier(previous.clone(), unsettled),
            LastCheck::Earlier(then, unsettled) if then.is_left_behind_by(previous) => {
                LastCheck::Earlier(then.unbound_copy(), unsettled)
            }
            other => other,
        };
    }

    /// Whether it has bound something in a model that a later snapshot no longer shares.
    fn is_left_behind_by(&self, later: &Self) -> bool {
        !Arc::ptr_eq(&self.model, &later.model) && self.model.bodies_bound() > 0
    }
}
