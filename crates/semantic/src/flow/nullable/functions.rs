//! Lambdas, local functions and method groups. What a function's body does never reaches the code
//! around it.

use super::Walker;
use super::contracts::Marks;
use super::fitting::oblivious;
use super::slots::{Key, Slot};
use super::state::State;
use crate::flow::engine::Exit;
use crate::{Bound, BoundId, MemberFlags, MemberId, MemberRef, Parameter, RefKind, Symbol, Ty};

/// A lambda's parameter, and the slot of an outer one that has the same symbol.
struct Shadowing {
    symbol: Symbol,
    outer: Option<Slot>,
}

impl Walker<'_, '_> {
    /// A `try` around a function does not guard the function's body.
    fn nested_function(&mut self, start: State, walk: impl FnOnce(&mut Self)) -> Vec<Exit<State>> {
        let outer_stores = self.domain.null_stores.take();
        let exits = self.function(start, walk);
        self.domain.null_stores = outer_stores;
        exits
    }

    /// Visits a lambda as a `target`, from the state where it is written. Gives the types that it
    /// returns.
    pub(super) fn lambda(&mut self, id: BoundId, target: Option<Ty>, start: State) -> Vec<Ty> {
        let m = self.m;
        let Bound::Lambda { header, parameters, body } = self.shape(id) else { return Vec::new() };
        let signature_of = |ty: Option<Ty>| m.invoke_signature(m.delegate_within(ty?)?);
        let signature = signature_of(target);
        let has_types =
            header.iter().any(|&part| matches!(self.shape(part), Bound::Parameter { .. }));
        let offered = match &signature {
            Some(signature) if !has_types => &signature.parameters[..],
            _ => &[],
        };

        let mut shadowings = Vec::new();
        let exits = self.nested_function(start, |walker| {
            walker.values(header);
            shadowings = walker.declare_lambda_parameters(parameters, offered);
            walker.note_lambda_references(parameters, target);
            walker.statement(body);
        });
        for Shadowing { symbol, outer } in shadowings {
            match outer {
                Some(slot) => self.domain.variables.insert(symbol, slot),
                None => self.domain.variables.remove(&symbol),
            };
        }

        let reachable = exits.iter().filter(|exit| exit.state.is_reachable);
        let returned = reachable.filter_map(|exit| self.returned_value(exit)).collect();
        self.domain.returned.insert(id, returned);
        let Some(bound) = signature_of(self.node(id).ty) else { return Vec::new() };
        self.returned_types(&self.domain.returned[&id], bound.ty)
    }

    /// A parameter takes the type that the delegate offers, or else the one that it was bound with.
    fn declare_lambda_parameters(
        &mut self,
        parameters: &[BoundId],
        offered: &[Parameter],
    ) -> Vec<Shadowing> {
        let mut shadowings = Vec::new();
        for (position, &parameter) in parameters.iter().enumerate() {
            let Bound::Declare { symbol, .. } = self.shape(parameter) else { continue };
            let ty = offered.get(position).map(|offered| offered.ty).or(self.node(parameter).ty);
            let outer = self.domain.variables.get(&symbol).copied();
            shadowings.push(Shadowing { symbol, outer });
            // The compiler does not hold an inferred `?` against a parameter with `ref`. And in a
            // call that was not bound, what it would infer is not known.
            let is_by_value = offered.get(position).is_none_or(|it| it.ref_kind == RefKind::None);
            let is_sure = is_by_value && !self.domain.is_in_unresolved;
            let start = if is_sure { ty } else { ty.map(|ty| oblivious(self.m, ty)) };
            self.declare(parameter, symbol, ty, self.declared(start));
        }
        shadowings
    }

    fn note_lambda_references(&mut self, parameters: &[BoundId], target: Option<Ty>) {
        let m = self.m;
        let Some(invoke) = target.and_then(|ty| m.invoke_method(ty)) else { return };
        let offered = &m.signature(invoke.id).parameters;
        for (&parameter, offered) in parameters.iter().zip(offered) {
            if offered.ref_kind != RefKind::None
                && let Bound::Declare { symbol, .. } = self.shape(parameter)
            {
                let marks = self.parameter_marks(offered.name, Some(invoke.id));
                self.domain.lambda_references.insert(symbol, (marks - Marks::NOT_NULL).inward());
            }
        }
    }

    /// The type of a lambda in itself. The compiler does not annotate the result that it infers.
    pub(super) fn natural_type(&self, lambda: BoundId) -> Option<Ty> {
        let m = self.m;
        let bound = self.node(lambda).ty?;
        let is_written = |part| matches!(self.shape(part), Bound::Type);
        match (m.definition(bound), m.type_args(bound)) {
            (Some(def), [inputs @ .., result])
                if m.type_def(def).name == "Func"
                    && !self.body.children(lambda).any(is_written) =>
            {
                Some(m.named(def, inputs.iter().copied().chain([oblivious(m, *result)])))
            }
            _ => Some(bound),
        }
    }

    fn returned_value(&self, exit: &Exit<State>) -> Option<BoundId> {
        let Bound::Return { value } = self.shape(exit.statement?) else { return None };
        value
    }

    /// The types that these values give the caller of a lambda that was bound to return `declared`.
    fn returned_types(&self, values: &[BoundId], declared: Ty) -> Vec<Ty> {
        let m = self.m;
        let types: Vec<Ty> =
            values.iter().filter_map(|&value| self.annotated(self.own_value(value))).collect();
        // An async lambda returns one task, of what suits all its operands.
        match (m.definition(declared), m.type_args(declared), types.first()) {
            (Some(task), &[result], Some(&first)) if m.same_type(result, first) => {
                vec![m.named(task, [self.with_annotations_of(result, types.into_iter())])]
            }
            _ => types,
        }
    }

    /// A local function starts in the states of all its uses.
    pub(super) fn local_function(&mut self, id: BoundId) {
        let Bound::LocalFunction { function, header, body } = self.shape(id) else { return };
        let outer = self.domain.function.replace(function);
        let exits = self.nested_function(State::unreachable(), |walker| {
            walker.arrive_from_uses(function);
            // No call can bring a null into a function that is never used.
            if !walker.state.is_reachable {
                walker.state = State::without_nulls(&walker.domain.slots.declared);
            }
            walker.reset_parameters(function);
            walker.values(header);
            if let Some(body) = body {
                walker.statement(body);
            }
        });
        self.domain.function = outer;
        if let Some(body) = body {
            self.check_exits(function, body, exits);
        }
    }

    /// A recursive call brings along the states of the caller's own parameters, which must go.
    fn reset_parameters(&mut self, function: MemberId) {
        for parameter in &self.m.signature(function).parameters {
            let symbol = Symbol::Parameter { name: parameter.name, owner: Some(function) };
            let marks = self.parameter_marks(parameter.name, Some(function));
            let initial = self.accepted(self.declared(Some(parameter.ty)), marks);
            let slot = self.domain.slots.root(Key::Parameter(symbol), initial.ty, initial.null);
            self.store(slot, initial);
        }
    }

    pub(super) fn note_use(&mut self, method: MemberId) {
        if self.m.member(method).is_local_function() {
            self.use_local_function(method);
        }
    }

    pub(super) fn method_reference(&mut self, method: &MemberRef, receiver: Option<BoundId>) {
        let is_extension = self.m.member(method.id).flags.contains(MemberFlags::EXTENSION);
        match receiver {
            Some(argument) if is_extension => {
                self.value(argument);
                if let Some(parameter) = self.m.signature(method.id).parameters.first() {
                    let marks = self.parameter_marks(parameter.name, Some(method.id));
                    self.check_receiver(argument, parameter, marks);
                }
            }
            _ => _ = self.receiver(receiver, method),
        }
        self.note_use(method.id);
    }
}
