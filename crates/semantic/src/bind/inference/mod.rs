//! The type arguments of a call that writes none (the standard's "Type inference"), and the best
//! common type of several values.
//!
//! Take `Select(names, name => name.Length)`, for `Select<T, R>(IEnumerable<T>, Func<T, R>)`:
//!
//! 1. The first phase, [`Binder::infer_from_argument`], collects [`bounds`] from the arguments that
//!    have a type. `names` is a `List<string>`, so `T` gets the lower bound `string`. The lambda is
//!    put aside, because its body cannot be bound before `T` is known.
//! 2. The second phase, [`Binder::infer_in_rounds`], takes turns. It [fixes](fixing) the type
//!    parameters that wait for no lambda, so `T` becomes `string`. Then it binds the lambdas whose
//!    parameters are now known: this one returns `int`, which is a lower bound of `R`. The next
//!    round fixes `R`.
//!
//! Inference fails if a round can fix nothing, or if no type suits all the bounds of a parameter.

mod bounds;
mod fixing;

use self::bounds::{Inference, Relation, TypeBound, Variables};
use super::overloads::{Formal, Outcome};
use super::{Binder, Pending};
use crate::{BoundId, Cause, Known, RefKind, Signature, Ty, TyList, TypeParamId};

/// A lambda or a method group that has been put aside, and the signature that it must fit.
struct Function {
    value: BoundId,
    signature: Signature,
    /// The type parameters that must be fixed before it can be bound (the standard's "Input
    /// types").
    inputs: Variables,
    /// Those that its result tells about (the standard's "Output types").
    outputs: Variables,
}

impl Binder<'_, '_> {
    pub(super) fn infer(
        &mut self,
        parameters: &[TypeParamId],
        formals: &[Formal],
    ) -> Option<TyList> {
        if parameters.is_empty() {
            return Some(TyList::new());
        }
        let mut inference = Inference::new(self.cx, parameters);
        let mut functions = Vec::new();
        for &Formal { argument, ty, ref_kind, .. } in formals {
            let is_by_reference = matches!(ref_kind, RefKind::Ref | RefKind::Out)
                || argument.ref_kind != RefKind::None;
            let relation = if is_by_reference { Relation::Exact } else { Relation::Lower };
            self.infer_from_argument(&mut inference, relation, argument.value, ty, &mut functions);
        }
        self.infer_in_rounds(&mut inference, functions)?;
        inference.type_arguments()
    }

    /// The standard's "The first phase", for one value that is passed as a `ty`.
    fn infer_from_argument(
        &mut self,
        inference: &mut Inference<'_, '_>,
        relation: Relation,
        value: BoundId,
        ty: Ty,
        functions: &mut Vec<Function>,
    ) {
        let m = self.m;
        if inference.unfixed_in(ty).is_empty() {
            return;
        }
        match self.pending(value).as_deref() {
            Some(Pending::Lambda(_) | Pending::Group(_) | Pending::AddressOf(_)) => {
                functions.extend(self.put_aside(inference, value, ty));
                return;
            }
            Some(Pending::Collection) => {
                let Some(element) = self.collection_element(m.strip_nullable(ty)) else { return };
                for value in self.collection_values(value) {
                    self.infer_from_argument(inference, Relation::Lower, value, element, functions);
                }
                return;
            }
            Some(Pending::Tuple { .. }) => {
                let elements = self.node(value).children.clone();
                if let Some(types) = m.tuple_elements(ty)
                    && types.len() == elements.len()
                {
                    for (element, ty) in elements.into_iter().zip(types) {
                        self.infer_from_argument(inference, relation, element, ty, functions);
                    }
                    return;
                }
            }
            _ => {}
        }
        if let Some(from) = self.node(value).ty
            && !m.is(from, Known::Void)
        {
            inference.infer(relation, from, ty);
        }
    }

    /// Learns what a lambda or a method group tells without being bound, and gives what is left for
    /// the second phase.
    fn put_aside(
        &mut self,
        inference: &mut Inference<'_, '_>,
        value: BoundId,
        ty: Ty,
    ) -> Option<Function> {
        let m = self.m;
        let delegate = m.argument_of(ty, Known::ExpressionOf).unwrap_or(ty);
        // In `Keep(() => 1)`, for `Keep<T>(T)`, there is no signature to fit.
        if let Some(variable) = inference.unfixed(delegate) {
            if let Some(natural) = self.function_type(value) {
                inference.add_natural_type(variable, natural);
            }
            return None;
        }
        let signature = m.invoke_signature(delegate)?.into_owned();
        // The standard's "Explicit parameter type inferences", as for `(string name) => ...`.
        if let Some(Pending::Lambda(lambda)) = self.pending(value).as_deref() {
            let written = lambda.parameter_types().unwrap_or_default();
            for (from, parameter) in written.into_iter().zip(&signature.parameters) {
                inference.infer(Relation::Exact, from, parameter.ty);
            }
            if let Some(from) = lambda.return_type {
                inference.infer(Relation::Exact, from, signature.ty);
            }
        }
        let mut inputs = Variables::NONE;
        if self.needs_input_types(value) {
            for parameter in &signature.parameters {
                inputs = inputs.union(inference.unfixed_in(parameter.ty));
            }
        }
        Some(Function { value, inputs, outputs: inference.unfixed_in(signature.ty), signature })
    }

    /// Only a lambda that writes the types of its parameters can be bound without the delegate's.
    fn needs_input_types(&self, function: BoundId) -> bool {
        match self.pending(function).as_deref() {
            Some(Pending::Lambda(lambda)) => lambda.needs_parameter_types(),
            _ => true,
        }
    }

    /// The standard's "The second phase".
    fn infer_in_rounds(
        &mut self,
        inference: &mut Inference<'_, '_>,
        mut functions: Vec<Function>,
    ) -> Option<()> {
        loop {
            let unfixed = inference.all_unfixed();
            if unfixed.is_empty() {
                return Some(());
            }
            // These are the inputs and the outputs of the functions that still cannot be bound.
            let mut awaited = Variables::NONE;
            let mut dependent = Variables::NONE;
            functions.retain(|function| {
                let inputs = function.inputs.intersection(unfixed);
                let outputs = function.outputs.intersection(unfixed);
                if outputs.is_empty() {
                    return false;
                }
                if inputs.is_empty() {
                    self.infer_from_result(inference, function.value, &function.signature);
                    return false;
                }
                awaited = awaited.union(inputs);
                dependent = dependent.union(outputs);
                true
            });

            let mut next = inference.with_bounds(unfixed.without(dependent));
            if next.is_empty() {
                // They wait for one another, as `T` does for itself in `Fold<T>(T, Func<T, T>)`.
                next = inference.with_bounds(awaited);
            }
            if next.is_empty() {
                return None;
            }
            for variable in next {
                inference.fix(variable)?;
            }
        }
    }

    /// Binds a function with its parameters' types, and makes what it returns a lower bound (the
    /// standard's "Output type inferences").
    fn infer_from_result(
        &mut self,
        inference: &mut Inference<'_, '_>,
        function: BoundId,
        signature: &Signature,
    ) {
        let m = self.m;
        let substitution = inference.substitution();
        let known = signature.map(|ty| substitution.apply(m, ty));
        let result = match self.pending(function).as_deref() {
            Some(Pending::AddressOf(group)) => {
                return self.infer_from_result(inference, *group, signature);
            }
            Some(Pending::Lambda(lambda)) => {
                let Some(result) = self.inferred_return(lambda, &known) else { return };
                // The natural type of a returned lambda can be a whole `T`, but says nothing of the
                // `T` in `Func<T>`.
                if inference.unfixed(signature.ty).is_none()
                    && self.returns_only_functions(lambda, &known)
                {
                    return;
                }
                result
            }
            Some(Pending::Group(group)) => match self.method_for_parameters(group, &known) {
                Outcome::Chosen(chosen) => chosen.returns,
                Outcome::Undecided(cause, _) if cause != Cause::Ambiguous => m.unknown(cause),
                _ => return,
            },
            _ => return,
        };
        if !m.is(result, Known::Void) {
            inference.infer(Relation::Lower, result, signature.ty);
        }
    }

    /// The standard's "Finding the best common type of a set of expressions", as for the elements
    /// of `new[] { 1, 2L }`. Lambdas and method groups count only if no other value has a type.
    pub(super) fn best_type_of(&mut self, values: &[BoundId]) -> Option<Ty> {
        let mut types: Vec<Ty> = values.iter().filter_map(|&value| self.node(value).ty).collect();
        if types.is_empty() {
            types = values.iter().filter_map(|&value| self.function_type(value)).collect();
        }
        self.best_type(&types)
    }

    /// The type among these to which all the others convert.
    pub(super) fn best_type(&self, types: &[Ty]) -> Option<Ty> {
        let mut bounds = Vec::new();
        for &ty in types {
            let bound = TypeBound { relation: Relation::Lower, ty };
            if !bounds.contains(&bound) {
                bounds.push(bound);
            }
        }
        fixing::type_within(self.cx, &bounds)
    }
}
