//! Type inference, run again for annotations.
//!
//! The binder has chosen the type arguments. The states of the arguments now decide which of them,
//! and of the types in them, are nullable: `Wrap(name)` is `Wrap<string?>` if `name` may be null.

use sharpsight_syntax::Span;

use super::Walker;
use super::calls::Passed;
use super::fitting::{merged, oblivious};
use super::state::Null;
use crate::{
    Bound, BoundId, Call, Known, MemberRef, Model, Nullability, RefKind, Role, Ty, TyKind, TyList,
    TypeId, TypeKind, TypeParamId, Variance,
};

/// One type parameter, and what the arguments have said about it.
#[derive(Clone)]
struct Unknown {
    parameter: TypeParamId,
    /// The type argument that the binder chose.
    bound: Ty,
    /// The types that it must equal.
    exact: Vec<Ty>,
    /// The types that flow into it.
    lower: Vec<Ty>,
    /// The types that it flows into.
    upper: Vec<Ty>,
}

/// Which way a value flows between an argument's type and a parameter's.
#[derive(Clone, Copy)]
enum Direction {
    IntoFormal,
    /// As for the `T` of an `Action<T>`, which the callee hands to the argument.
    OutOfFormal,
    /// As for the `T` of a `List<T>`.
    Both,
}

impl Direction {
    /// The direction for a type argument whose parameter has this variance.
    fn through(self, variance: Variance) -> Direction {
        match (variance, self) {
            (Variance::Invariant, _) | (_, Direction::Both) => Direction::Both,
            (Variance::Out, _) => self,
            (Variance::In, Direction::IntoFormal) => Direction::OutOfFormal,
            (Variance::In, Direction::OutOfFormal) => Direction::IntoFormal,
        }
    }
}

fn is_annotated(ty: Ty) -> bool {
    ty.nullability() == Nullability::Annotated
}

fn mentions(m: &Model, ty: Ty, parameter: TypeParamId) -> bool {
    *m.kind(ty) == TyKind::Parameter(parameter)
        || m.kind(ty).components().into_iter().any(|part| mentions(m, part, parameter))
}

impl Walker<'_, '_> {
    /// Gives the callee with its type arguments annotated. Visits the lambdas among the arguments
    /// on the way, each with what the others have said so far.
    pub(super) fn reinfer(
        &mut self,
        call: &Call,
        callee: MemberRef,
        passed: &mut [Passed<'_>],
    ) -> MemberRef {
        let m = self.m;
        let mut unknowns = self.unknowns(call, &callee);
        for argument in passed.iter() {
            if !unknowns.is_empty() && argument.deferred.is_none() {
                self.infer_from_argument(&mut unknowns, argument);
            }
        }
        for argument in passed {
            let Some(state) = argument.deferred.take() else { continue };
            let formal = argument.parameter.ty;
            let target = self.substitution(&self.solved(&callee, &unknowns)).apply(m, formal);
            let results = self.lambda(argument.id, Some(target), state);
            if let Some(delegate) = m.delegate_within(formal)
                && let Some(signature) = m.invoke_signature(delegate)
            {
                let mut found = unknowns.clone();
                for result in results {
                    self.infer(&mut found, result, signature.ty, Direction::IntoFormal);
                }
                // What the lambda's parameters depend on was settled before its body was seen.
                for (unknown, found) in unknowns.iter_mut().zip(found) {
                    let inputs = &signature.parameters;
                    if !inputs.iter().any(|input| mentions(m, input.ty, unknown.parameter)) {
                        *unknown = found;
                    }
                }
            }
        }
        self.solved(&callee, &unknowns)
    }

    /// The type parameters whose arguments are not written: first those of the callee's extension
    /// block, and then its own.
    fn unknowns(&self, call: &Call, callee: &MemberRef) -> Vec<Unknown> {
        if !callee.type_args.is_empty() && self.has_type_arguments_after(call.site) {
            return Vec::new();
        }
        let m = self.m;
        let member = m.member(callee.id);
        let owner = m.type_def(member.owner);
        let unknown = |(&parameter, &bound): (&TypeParamId, &Ty)| Unknown {
            parameter,
            bound,
            exact: Vec::new(),
            lower: Vec::new(),
            upper: Vec::new(),
        };
        let mut unknowns = Vec::new();
        if owner.kind == TypeKind::Extension {
            let arguments = m.type_args(callee.container);
            unknowns.extend(owner.type_params.iter().zip(arguments).map(unknown));
        }
        unknowns.extend(member.type_params.iter().zip(&callee.type_args).map(unknown));
        unknowns
    }

    /// The bound form does not keep this, so it is read from the text after the name.
    pub(super) fn has_type_arguments_after(&self, name: Span) -> bool {
        let tree = self.domain.tree;
        tree.text()[tree.skip_trivia(name.end) as usize..].starts_with('<')
    }

    fn solved(&self, callee: &MemberRef, unknowns: &[Unknown]) -> MemberRef {
        if unknowns.is_empty() {
            return callee.clone();
        }
        let types: TyList = unknowns.iter().map(|unknown| self.fix(unknown)).collect();
        let (of_block, own) = types.split_at(types.len() - callee.type_args.len());
        let container = match of_block {
            [] => callee.container,
            _ => self.m.named(self.m.member(callee.id).owner, of_block.iter().copied()),
        };
        MemberRef { id: callee.id, container, type_args: own.into() }
    }

    /// The binder's type argument, annotated so that all its bounds fit.
    fn fix(&self, unknown: &Unknown) -> Ty {
        let m = self.m;
        let merge = |types: &[Ty], variance| {
            let alike = types.iter().copied().filter(|&ty| m.same_type(ty, unknown.bound));
            alike.reduce(|so_far, next| merged(m, so_far, next, variance))
        };
        let exact = merge(&unknown.exact, Variance::Invariant);
        let sources: TyList = exact.into_iter().chain(unknown.lower.iter().copied()).collect();
        let ty = merge(&sources, Variance::Out)
            .or_else(|| merge(&unknown.upper, Variance::In))
            .unwrap_or_else(|| oblivious(m, unknown.bound));
        let takes_null = sources.iter().copied().any(is_annotated);
        if takes_null { self.nullable_form(ty) } else { ty }
    }

    fn infer_from_argument(&self, unknowns: &mut [Unknown], argument: &Passed<'_>) {
        let id = argument.id;
        let formal = argument.parameter.ty;
        if let RefKind::None | RefKind::In = argument.ref_kind {
            return self.infer_from_value(unknowns, id, formal);
        }
        // A variable that is passed by reference counts with its declared type, if it has one.
        let declared = match self.shape(id) {
            Bound::Discard => None,
            Bound::Declare { .. } if self.has_var(id) => None,
            Bound::Declare { .. } => self.node(id).ty,
            _ => self.result(id).ty,
        };
        if let Some(declared) = declared {
            self.infer(unknowns, declared, formal, Direction::Both);
        }
    }

    /// Infers from an argument, or from an element of a collection expression that is one.
    fn infer_from_value(&self, unknowns: &mut [Unknown], argument: BoundId, formal: Ty) {
        let m = self.m;
        let written = self.as_written(argument);
        match self.shape(written) {
            Bound::MethodReference { .. } => {
                if let Some(signature) = m.invoke_signature(formal)
                    && let Some(method) = self.referenced_method(written)
                {
                    self.infer(unknowns, m.type_of(&method), signature.ty, Direction::IntoFormal);
                }
            }
            Bound::Collection { elements, .. } => {
                let Some(element_type) = self.element_type(formal) else { return };
                for &element in elements {
                    match self.shape(element) {
                        // A call of `Add` is no value of the element type.
                        Bound::Call { call, .. } if call.role == Role::Implicit => {}
                        Bound::Spread { element, .. } => {
                            self.infer_from_value(unknowns, element, element_type);
                        }
                        _ => self.infer_from_value(unknowns, element, element_type),
                    }
                }
            }
            _ => {
                let mut value = self.own_value(written);
                // `null` has no type, but makes the one that it is converted to nullable.
                if value.ty.is_none() && value.null != Null::Never {
                    value.ty = self.node(argument).ty.map(|ty| oblivious(m, ty));
                }
                if let Some(actual) = self.annotated(value) {
                    self.infer(unknowns, actual, formal, Direction::IntoFormal);
                }
            }
        }
    }

    /// Adds bounds to the unknowns in `formal`, from the matching parts of `actual`.
    fn infer(&self, unknowns: &mut [Unknown], actual: Ty, formal: Ty, direction: Direction) {
        let m = self.m;
        if !m.has_type_parameters(formal) {
            return;
        }
        match m.kind(formal) {
            TyKind::Parameter(id) => {
                let Some(unknown) = unknowns.iter_mut().find(|unknown| unknown.parameter == *id)
                else {
                    return;
                };
                // The `?` of `T?` accounts for that of the argument.
                let bound = if is_annotated(formal) && is_annotated(actual) {
                    actual.with_nullability(Nullability::NotAnnotated)
                } else {
                    actual
                };
                match direction {
                    Direction::IntoFormal => unknown.lower.push(bound),
                    Direction::OutOfFormal => unknown.upper.push(bound),
                    Direction::Both => unknown.exact.push(bound),
                }
            }
            TyKind::Array { element, .. } => {
                if let TyKind::Array { element: own, .. } = m.kind(actual) {
                    self.infer(unknowns, *own, *element, direction);
                }
            }
            TyKind::Named { def, args, .. } => {
                self.infer_type_arguments(unknowns, actual, *def, args, direction);
            }
            _ => {}
        }
    }

    /// Infers for the formal type `def<formals>`.
    fn infer_type_arguments(
        &self,
        unknowns: &mut [Unknown],
        actual: Ty,
        def: TypeId,
        formals: &[Ty],
        direction: Direction,
    ) {
        let m = self.m;
        if let Some(construction) = m.unique_construction(actual, def) {
            let pairs = m.type_args(construction).iter().zip(formals);
            for ((&own, &formal), &parameter) in pairs.zip(&m.type_def(def).type_params) {
                let variance = m.type_param(parameter).variance;
                // A tuple converts element by element, and so do a span and a nullable value.
                let converts = matches!(
                    m.known(construction),
                    Some(Known::ValueTuple | Known::Nullable | Known::ReadOnlySpan)
                );
                let inner = if converts { direction } else { direction.through(variance) };
                self.infer(unknowns, own, formal, inner);
            }
        } else if let &[formal] = formals
            && let Some(own) = m.vector_element(actual).or(m.span_element(actual))
        {
            // An array or a span converts to a span without deriving from it.
            self.infer(unknowns, own, formal, direction);
        }
    }
}
