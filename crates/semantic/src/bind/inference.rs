//! Type inference (the standard's "Type inference") and the best common type of expressions.

use smallvec::SmallVec;

use super::overloads::Argument;
use super::{Binder, Pending};
use crate::model::Cx;
use crate::types::Substitution;
use crate::{BoundId, Known, RefKind, Signature, Ty, TyKind, TyList, TypeParamId, Variance};

/// An argument, with the type and the ref kind of its parameter.
pub(super) type Formal = (Argument, Ty, RefKind);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    Exact,
    Lower,
    Upper,
}

#[derive(Clone, Default)]
struct Variable {
    bounds: SmallVec<[(Bound, Ty); 2]>,
    /// The natural types of lambdas and method groups, which count only if nothing else does.
    function_types: SmallVec<[Ty; 1]>,
    fixed: Option<Ty>,
}

struct Inference<'m, 'p> {
    cx: Cx<'m>,
    parameters: &'p [TypeParamId],
    variables: SmallVec<[Variable; 2]>,
}

impl Inference<'_, '_> {
    fn unfixed(&self, ty: Ty) -> Option<usize> {
        let TyKind::Parameter(id) = self.cx.m.kind(ty) else { return None };
        self.parameters
            .iter()
            .position(|parameter| parameter == id)
            .filter(|&position| self.variables[position].fixed.is_none())
    }

    /// The unfixed variables in a type, as bits.
    fn unfixed_in(&self, ty: Ty) -> u128 {
        if !self.cx.m.has_type_parameters(ty) {
            return 0;
        }
        let own = self.unfixed(ty).map_or(0, |position| 1 << (position % 128));
        self.cx
            .m
            .kind(ty)
            .components()
            .into_iter()
            .fold(own, |all, part| all | self.unfixed_in(part))
    }

    fn substitution(&self) -> Substitution {
        let m = self.cx.m;
        let fixed: TyList = self
            .variables
            .iter()
            .zip(self.parameters)
            .map(|(variable, &id)| variable.fixed.unwrap_or(m.param_type(id)))
            .collect();
        Substitution::new(self.parameters, &fixed)
    }

    fn infer(&mut self, bound: Bound, from: Ty, to: Ty) {
        let m = self.cx.m;
        if !m.has_type_parameters(to) {
            return;
        }
        if let Some(position) = self.unfixed(to) {
            return self.variables[position].bounds.push((bound, from));
        }
        if m.is_unknown(from) {
            return m
                .kind(to)
                .components()
                .into_iter()
                .for_each(|part| self.infer(Bound::Exact, from, part));
        }
        // The side that is the subtype comes first.
        let (sub, sup) = if bound == Bound::Upper { (to, from) } else { (from, to) };
        let mut pair = |bound: Bound, sub_part: Ty, sup_part: Ty, flipped: bool| {
            if flipped {
                self.infer(bound, sup_part, sub_part)
            } else {
                self.infer(bound, sub_part, sup_part)
            }
        };
        let flipped = bound == Bound::Upper;
        let if_reference = |sub_part: Ty, sup_part: Ty, bound| {
            if m.is_reference_type(if flipped { sup_part } else { sub_part }) {
                bound
            } else {
                Bound::Exact
            }
        };
        match (m.kind(sub), m.kind(sup)) {
            (TyKind::Array { element: a, rank }, TyKind::Array { element: b, rank: other })
                if rank == other =>
            {
                pair(if_reference(*a, *b, bound), *a, *b, flipped)
            }
            (TyKind::Array { element, rank: 1 }, _)
                if bound != Bound::Exact && m.array_interface_element(sup).is_some() =>
            {
                pair(
                    if_reference(*element, m.type_args(sup)[0], bound),
                    *element,
                    m.type_args(sup)[0],
                    flipped,
                );
            }
            (TyKind::Pointer(_), TyKind::Pointer(_))
            | (TyKind::FunctionPointer(_), TyKind::FunctionPointer(_))
            | (TyKind::Unknown { .. }, TyKind::Unknown { .. }) => {
                m.kind(sub)
                    .components()
                    .into_iter()
                    .zip(m.kind(sup).components())
                    .for_each(|(a, b)| pair(Bound::Exact, a, b, flipped));
            }
            (_, TyKind::Named { def, args, .. }) => {
                let element = m
                    .vector_element(sub)
                    .or(m.span_element(sub))
                    .filter(|_| m.span_element(sup).is_some() && !flipped);
                if let Some(element) = element.filter(|_| {
                    self.cx.has_first_class_spans()
                        && (m.is(sup, Known::ReadOnlySpan) || !m.is(sub, Known::ReadOnlySpan))
                }) {
                    let is_covariant =
                        m.is(sup, Known::ReadOnlySpan) && m.is_reference_type(element);
                    return self.infer(
                        if is_covariant { bound } else { Bound::Exact },
                        element,
                        args[0],
                    );
                }
                let same = Some(sub).filter(|&sub| m.definition(sub) == Some(*def));
                let Some(construction) = same
                    .or_else(|| m.unique_construction(sub, *def).filter(|_| bound != Bound::Exact))
                else {
                    return;
                };
                let is_transparent =
                    matches!(m.type_def(*def).known, Some(Known::Nullable | Known::ValueTuple));
                for ((&a, &b), &parameter) in
                    m.type_args(construction).iter().zip(args).zip(&m.type_def(*def).type_params)
                {
                    let inner = match (m.type_param(parameter).variance, bound) {
                        _ if is_transparent => bound,
                        (Variance::Out, _) => if_reference(a, b, bound),
                        (Variance::In, Bound::Lower) => if_reference(a, b, Bound::Upper),
                        (Variance::In, Bound::Upper) => if_reference(a, b, Bound::Lower),
                        _ => Bound::Exact,
                    };
                    if flipped { self.infer(inner, b, a) } else { self.infer(inner, a, b) }
                }
            }
            _ => {}
        }
    }

    fn fix(&mut self, position: usize) -> Option<()> {
        let variable = &self.variables[position];
        let fallback = variable
            .function_types
            .iter()
            .filter(|_| variable.bounds.is_empty())
            .map(|&ty| (Bound::Lower, ty));
        let bounds: SmallVec<[_; 4]> = variable.bounds.iter().copied().chain(fallback).collect();
        self.variables[position].fixed = Some(fix(self.cx, &bounds)?);
        Some(())
    }
}

/// The one candidate that satisfies all bounds and to which the others that do convert.
fn fix(cx: Cx<'_>, bounds: &[(Bound, Ty)]) -> Option<Ty> {
    let m = cx.m;
    let exact = |wanted: bool| {
        bounds
            .iter()
            .filter(move |(bound, ty)| (*bound == Bound::Exact) == wanted && !m.is_unknown(*ty))
    };
    let is_open = exact(true).next().is_none();
    if let Some(&(_, unknown)) = bounds.iter().find(|(_, ty)| m.is_unknown(*ty)).filter(|_| is_open)
    {
        return Some(unknown);
    }
    let mut candidates = TyList::new();
    for &(_, ty) in exact(!is_open) {
        match candidates.iter_mut().find(|other| m.same_type(**other, ty)) {
            Some(other) => *other = m.merge_identical(*other, ty),
            None => candidates.push(ty),
        }
    }
    // Unlike a value, the type `dynamic` converts to nothing else.
    let converts = |from: Ty, to: Ty| {
        m.same_type(from, to)
            || (!m.is_dynamic(from)
                && cx.implicit(crate::conversions::Source::Type(from), to).is_some())
    };
    candidates.retain(|&mut candidate| {
        bounds.iter().all(|&(bound, ty)| match bound {
            Bound::Exact => m.same_type(ty, candidate) || m.unknown_within(ty).is_some(),
            Bound::Lower => converts(ty, candidate),
            Bound::Upper => converts(candidate, ty),
        })
    });
    let mut best = candidates
        .iter()
        .copied()
        .filter(|&candidate| candidates.iter().all(|&other| converts(other, candidate)));
    best.next().filter(|&first| best.next().is_none() || m.unknown_within(first).is_some())
}

impl Binder<'_, '_> {
    /// The type among these to which all the others convert.
    pub(super) fn best_type(&self, types: &[Ty]) -> Option<Ty> {
        let mut bounds: Vec<(Bound, Ty)> = Vec::new();
        for &ty in types {
            if !bounds.contains(&(Bound::Lower, ty)) {
                bounds.push((Bound::Lower, ty));
            }
        }
        fix(self.cx, &bounds)
    }

    /// The best common type of values, where lambdas and method groups count only if no other has a
    /// type.
    pub(super) fn best_type_of(&mut self, values: &[BoundId]) -> Option<Ty> {
        let mut types: Vec<Ty> = values.iter().filter_map(|&value| self.node(value).ty).collect();
        if types.is_empty() {
            types = values.iter().filter_map(|&value| self.function_type(value)).collect();
        }
        self.best_type(&types)
    }

    pub(super) fn infer(
        &mut self,
        parameters: &[TypeParamId],
        formals: &[Formal],
    ) -> Option<TyList> {
        if parameters.is_empty() {
            return Some(TyList::new());
        }
        let mut inference = Inference {
            cx: self.cx,
            parameters,
            variables: SmallVec::from_elem(Variable::default(), parameters.len()),
        };
        let mut functions = Vec::new();
        for &(argument, ty, ref_kind) in formals {
            let is_exact = matches!(ref_kind, RefKind::Ref | RefKind::Out)
                || argument.ref_kind != RefKind::None;
            self.infer_from(
                &mut inference,
                argument.value,
                ty,
                if is_exact { Bound::Exact } else { Bound::Lower },
                &mut functions,
            );
        }
        while inference.variables.iter().any(|variable| variable.fixed.is_none()) {
            let mut waiting = Vec::new();
            for (value, signature) in std::mem::take(&mut functions) {
                let (inputs, outputs) = self.inputs_and_outputs(&inference, value, &signature);
                if inputs == 0 && outputs != 0 {
                    self.infer_output(&mut inference, value, &signature);
                } else if outputs != 0 {
                    waiting.push((value, signature));
                }
            }
            functions = waiting;
            let edges: Vec<_> = functions
                .iter()
                .map(|(value, signature)| self.inputs_and_outputs(&inference, *value, signature))
                .collect();
            Self::fix_next(&mut inference, &edges)?;
        }
        inference.variables.iter().map(|variable| variable.fixed).collect()
    }

    /// Fixes the variables that wait for no other; failing that, those that others wait for.
    fn fix_next(inference: &mut Inference<'_, '_>, edges: &[(u128, u128)]) -> Option<()> {
        let (awaited, waiting) =
            edges.iter().fold((0, 0), |(awaited, waiting), (inputs, outputs)| {
                (awaited | inputs, waiting | outputs)
            });
        let ready = |mask: u128| -> SmallVec<[usize; 4]> {
            let is_ready = |v: &Variable| {
                v.fixed.is_none() && !(v.bounds.is_empty() && v.function_types.is_empty())
            };
            (0..inference.variables.len())
                .filter(|&p| mask & (1 << (p % 128)) != 0 && is_ready(&inference.variables[p]))
                .collect()
        };
        let next = [ready(!waiting), ready(awaited)]
            .into_iter()
            .find(|positions| !positions.is_empty())?;
        next.into_iter().try_for_each(|position| inference.fix(position))
    }

    /// The first phase for one value. Lambdas and method groups are put aside with the signature
    /// that they must fit.
    fn infer_from(
        &mut self,
        inference: &mut Inference<'_, '_>,
        value: BoundId,
        ty: Ty,
        bound: Bound,
        functions: &mut Vec<(BoundId, Signature)>,
    ) {
        let m = self.m;
        if inference.unfixed_in(ty) == 0 {
            return;
        }
        let pending = self.pending(value);
        match pending.as_deref() {
            Some(Pending::Lambda(_) | Pending::Group(_) | Pending::AddressOf(_)) => {
                let delegate = m.argument_of(ty, Known::ExpressionOf).unwrap_or(ty);
                if let Some(position) = inference.unfixed(delegate) {
                    inference.variables[position].function_types.extend(self.function_type(value));
                } else if let Some(signature) = m.invoke_signature(delegate) {
                    if let Some(Pending::Lambda(lambda)) = pending.as_deref() {
                        let written = lambda
                            .parameter_types()
                            .unwrap_or_default()
                            .into_iter()
                            .zip(signature.parameters.iter().map(|p| p.ty));
                        written
                            .chain(lambda.return_type.map(|own| (own, signature.ty)))
                            .for_each(|(from, to)| inference.infer(Bound::Exact, from, to));
                    }
                    functions.push((value, signature.into_owned()));
                }
            }
            Some(Pending::Collection) => {
                let Some(element) = self.collection_element(m.strip_nullable(ty)) else { return };
                for value in self.collection_values(value) {
                    self.infer_from(inference, value, element, Bound::Lower, functions);
                }
            }
            Some(Pending::Tuple { .. })
                if m.tuple_elements(ty)
                    .is_some_and(|types| types.len() == self.node(value).children.len()) =>
            {
                for (element, ty) in self
                    .node(value)
                    .children
                    .clone()
                    .into_iter()
                    .zip(m.tuple_elements(ty).unwrap_or_default())
                {
                    self.infer_from(inference, element, ty, bound, functions);
                }
            }
            _ => {
                if let Some(from) = self.node(value).ty.filter(|&from| !m.is(from, Known::Void)) {
                    inference.infer(bound, from, ty);
                }
            }
        }
    }

    /// The unfixed variables that a function's parameters need, and those that its result tells
    /// about.
    fn inputs_and_outputs(
        &self,
        inference: &Inference<'_, '_>,
        value: BoundId,
        signature: &Signature,
    ) -> (u128, u128) {
        let is_explicit = matches!(self.pending(value).as_deref(), Some(Pending::Lambda(lambda)) if !lambda.needs_parameter_types());
        let inputs = signature
            .parameters
            .iter()
            .filter(|_| !is_explicit)
            .fold(0, |all, p| all | inference.unfixed_in(p.ty));
        (inputs, inference.unfixed_in(signature.ty))
    }

    fn infer_output(
        &mut self,
        inference: &mut Inference<'_, '_>,
        value: BoundId,
        signature: &Signature,
    ) {
        let m = self.m;
        let substitution = inference.substitution();
        let known = signature.map(|ty| substitution.apply(m, ty));
        let returns = match self.pending(value).as_deref() {
            Some(Pending::Lambda(lambda)) => match inference.unfixed(signature.ty) {
                Some(_) => self.inferred_return(lambda, &known),
                None => self
                    .inferred_return(lambda, &known)
                    .filter(|_| !self.returns_only_functions(lambda, &known)),
            },
            Some(Pending::AddressOf(group)) => {
                return self.infer_output(inference, *group, signature);
            }
            Some(Pending::Group(group)) => match self.method_for(group, &known, false) {
                super::overloads::Outcome::Chosen(chosen) => Some(chosen.returns),
                super::overloads::Outcome::Undecided(cause, _)
                    if cause != crate::Cause::Ambiguous =>
                {
                    Some(m.unknown(cause))
                }
                _ => None,
            },
            _ => None,
        };
        if let Some(returns) = returns.filter(|&ty| !m.is(ty, Known::Void)) {
            inference.infer(Bound::Lower, returns, signature.ty);
        }
    }
}
