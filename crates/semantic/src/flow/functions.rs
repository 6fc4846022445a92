//! Lambdas, local functions and method groups. What a function's body does never reaches the code
//! around it.

use sharpsight_syntax::Kind;

use super::slots::Key;
use super::state::State;
use super::statements::Target;
use super::{Value, Walker};
use crate::{BoundId, BoundKind, MemberFlags, MemberId, MemberRef, Symbol, Ty};

impl Walker<'_> {
    /// Runs `walk` from a state of its own, and gives the operands of the `return`s that it met.
    fn in_function(&mut self, start: State, walk: impl FnOnce(&mut Self)) -> Vec<BoundId> {
        let state = std::mem::replace(&mut self.state, start);
        let outer = (
            std::mem::take(&mut self.returns),
            std::mem::take(&mut self.jumps),
            self.null_stores.take(),
        );
        walk(self);
        let returns = std::mem::take(&mut self.returns);
        (self.returns, self.jumps, self.null_stores) = outer;
        self.state = state;
        returns
    }

    /// Visits a lambda as a `target`, from the state where it is written. Gives the types that it
    /// returns.
    pub(super) fn lambda(&mut self, id: BoundId, target: Option<Ty>, start: State) -> Vec<Ty> {
        let m = self.m;
        let Some((&body, header)) = self.children(id).split_last() else { return Vec::new() };
        let signature_of = |ty: Option<Ty>| m.invoke_signature(m.delegate_within(ty?)?);
        let signature = signature_of(target);
        let has_types = header.iter().any(|&part| self.syntax_kind(part) == Some(Kind::Parameter));
        let mut hidden = Vec::new();
        let returns = self.in_function(start, |walker| {
            let mut offered =
                signature.iter().flat_map(|signature| &signature.parameters).map(|p| p.ty);
            for &part in header {
                let node = walker.node(part);
                match node.kind {
                    BoundKind::Declare(symbol) => {
                        let ty = offered.next().filter(|_| !has_types).or(node.ty);
                        hidden.push((symbol, walker.variables.get(&symbol).copied()));
                        walker.declare(part, symbol, ty, walker.declared(ty));
                    }
                    BoundKind::Discard => _ = offered.next(),
                    _ => walker.statement(part),
                }
            }
            walker.statement(body);
        });
        for (symbol, outer) in hidden {
            match outer {
                Some(slot) => self.variables.insert(symbol, slot),
                None => self.variables.remove(&symbol),
            };
        }
        let Some(declared) = signature_of(self.node(id).ty).map(|signature| signature.ty) else {
            return Vec::new();
        };
        returns.into_iter().filter_map(|operand| self.returned_type(operand, declared)).collect()
    }

    fn returned_type(&self, operand: BoundId, declared: Ty) -> Option<Ty> {
        let m = self.m;
        let ty = self.annotated(self.result(operand))?;
        // An async lambda returns a task of its operand.
        match (m.definition(declared), m.type_args(declared)) {
            (Some(task), &[result]) if m.same_type(result, ty) => Some(m.named(task, [ty])),
            _ => Some(ty),
        }
    }

    pub(super) fn local_function(&mut self, id: BoundId, function: MemberId) {
        self.in_function(State::unreachable(), |walker| {
            walker.arrive_at(Target::Function(function));
            // No call can bring a null into a function that is never used.
            if !walker.state.is_reachable {
                walker.state = State::without_nulls(&walker.slots.declared);
            }
            // A recursive call brings the states of the caller's own parameters along.
            for parameter in &walker.m.signature(function).parameters {
                let symbol = Symbol::Parameter { name: parameter.name, owner: Some(function) };
                let marks = walker.parameter_marks(parameter.name, Some(function));
                let initial = walker.accepted(walker.declared(Some(parameter.ty)), marks);
                let slot = walker.slots.root(Key::Parameter(symbol), initial.ty, initial.null);
                walker.store(slot, initial);
            }
            walker.block(id);
        });
    }

    pub(super) fn method_reference(&mut self, id: BoundId, method: &MemberRef) -> Value {
        for &receiver in self.children(id) {
            match self.m.member(method.id).flags.contains(MemberFlags::EXTENSION) {
                true => self.value(receiver),
                false => self.receiver(receiver, method),
            };
        }
        self.note_use(method.id);
        Value::not_null(self.node(id).ty)
    }
}
