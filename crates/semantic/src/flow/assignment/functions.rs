//! Lambdas, local functions, and what a function must assign before it returns.
//!
//! A local function is walked as if nothing outside it were assigned. What it then reads and
//! assigns is its [`Summary`], which is applied wherever it is used:
//!
//! ```csharp
//! int total;
//! Print();    // An error: `Print` reads `total`.
//! Reset();
//! Print();    // Fine: `Reset` assigns it.
//! ```

use sharpsight_syntax::{Shape, Span};

use super::bits::Bits;
use super::variables::{Root, Storage};
use super::{Need, Walk};
use crate::flow::engine::Exit;
use crate::{Bound, BoundId, MemberId, Model};

/// What a local function does to the variables around it. Both sets only grow from pass to pass.
#[derive(Clone, Default)]
pub struct Summary {
    reads: Bits,
    /// What a call may leave unassigned.
    untouched: Bits,
}

/// A local function whose body is being walked.
pub struct OpenFunction {
    span: Span,
    reads: Bits,
    /// What may be unassigned when it first gives way to its caller, by `await` or `yield`.
    pub when_suspended: Bits,
}

impl Walk<'_, '_> {
    /// A lambda may run at once or never, so it reads from the current state and changes nothing.
    pub(super) fn lambda(&mut self, id: BoundId, body: BoundId) {
        let suspended = self.domain.open.as_ref().map(|open| open.when_suspended.clone());
        let exits = self.function(self.state.clone(), |flow| flow.statement(body));
        self.check_exits(id, &exits);
        if let Some((open, suspended)) = self.domain.open.as_mut().zip(suspended) {
            open.when_suspended = suspended;
        }
    }

    pub(super) fn summarize(&mut self, id: BoundId) {
        let Bound::LocalFunction { function, body, .. } = self.shape(id) else { return };
        let span = self.node(id).span;
        let open = OpenFunction { span, reads: Bits::default(), when_suspended: Bits::default() };
        let outer = self.domain.open.replace(open);
        let nothing_assigned = Bits::of(0..self.domain.variables.bit_count);
        let exits = self.function(nothing_assigned, |flow| {
            if let Some(body) = body {
                flow.statement(body);
            }
        });
        self.check_exits(id, &exits);
        let Some(open) = std::mem::replace(&mut self.domain.open, outer) else { return };

        // A recursive call has variables of its own, and assigns none of its caller's.
        let mut untouched = self.domain.declared_in(span);
        untouched.unite(&open.when_suspended);
        for exit in &exits {
            untouched.unite(&exit.state);
        }
        let summary = self.domain.summaries.entry(function).or_default();
        if summary.reads.unite(&open.reads) | summary.untouched.unite(&untouched) {
            self.is_settled = false;
        }
    }

    /// If the innermost local function has captured `storage`, it is for its callers to assign.
    pub(super) fn defer_to_callers(&mut self, storage: &Storage) -> bool {
        let declared_at = self.domain.variables.all[storage.variable].declared_at;
        let Some(open) = self.domain.open.as_mut().filter(|it| !it.span.contains(declared_at))
        else {
            return false;
        };
        let mut lacking = Bits::of(storage.bits.clone());
        lacking.intersect(&self.state);
        open.reads.unite(&lacking);
        true
    }

    /// Applies what a method reads, if it is a local function. If `user` calls it, and does not
    /// just make a delegate of it, what it assigns counts too.
    pub(super) fn use_method(&mut self, user: BoundId, method: MemberId, is_called: bool) {
        if !self.m.member(method).is_local_function() {
            return;
        }
        let summary = self.domain.summaries.entry(method).or_default().clone();
        for variable in 0..self.domain.variables.all.len() {
            let whole = self.domain.variables.whole(variable);
            self.read_captured(user, &whole, &summary.reads);
        }
        if is_called {
            self.state.intersect(&summary.untouched);
        }
    }

    fn read_captured(&mut self, user: BoundId, storage: &Storage, reads: &Bits) {
        if !reads.contains_any(storage.bits.clone()) {
            return;
        }
        if storage.bits.clone().all(|bit| reads.contains(bit)) {
            return self.read(user, storage);
        }
        for part in self.domain.variables.parts(self.cx, storage) {
            self.read_captured(user, &part, reads);
        }
    }

    /// Requires the `out` parameters of a function, and a constructor's fields, at each exit.
    pub(super) fn check_exits(&mut self, function: BoundId, exits: &[Exit<Bits>]) {
        for root in self.domain.outputs.get(&function).cloned().unwrap_or_default() {
            let Some(whole) = self.domain.variables.find(root) else { continue };
            let required = match root {
                Root::This => self.domain.variables.parts(self.cx, &whole),
                Root::Variable(_) => vec![whole],
            };
            for exit in exits {
                let need = Need::Exit { function, statement: exit.statement };
                for storage in required.iter().filter(|it| exit.state.contains_any(it.bits.clone()))
                {
                    self.domain.report(need, storage);
                }
            }
        }
    }
}

/// Whether a field or a property has a value in its declaration.
pub(super) fn has_initializer(model: &Model, member: MemberId) -> bool {
    let Some(place) = model.place(member) else { return false };
    let declaration = model.node(place).tree().node(place.declarator.unwrap_or(place.node));
    match declaration.shape() {
        Shape::Declarator { value, .. } | Shape::Property { value, .. } => value.is_some(),
        // It is a positional property of a record.
        _ => true,
    }
}
