//! Type inference, run again for annotations: the binder has chosen the type arguments, and the
//! states of the arguments now decide which of them, and of the types in them, are nullable.

use sharpsight_syntax::Kind;

use super::calls::Passed;
use super::state::Null;
use super::{Value, Walker};
use crate::{
    BoundId, BoundKind, Call, MemberRef, Nullability, RefKind, Ty, TyKind, TyList, TypeKind,
    TypeParamId, Variance,
};

/// One type parameter, and what the arguments have said about it.
struct Unknown {
    parameter: TypeParamId,
    bound: Ty,
    /// The types that flow into it, or that it must equal.
    lower: Vec<Ty>,
    /// Those that it flows into.
    upper: Vec<Ty>,
}

impl Walker<'_> {
    /// The callee with its type arguments annotated. Visits the lambdas among the arguments on the
    /// way.
    pub(super) fn reinfer(
        &mut self,
        call: &Call,
        callee: MemberRef,
        passed: &mut [Passed<'_>],
    ) -> MemberRef {
        let m = self.m;
        let mut unknowns = self.unknowns(call, &callee);
        for argument in passed
            .iter()
            .filter(|argument| argument.deferred.is_none() && !unknowns.is_empty())
            .collect::<Vec<_>>()
        {
            let (id, ty) = (argument.id, argument.parameter.ty);
            match (argument.ref_kind, &self.node(id).kind) {
                (RefKind::None | RefKind::In, _) => self.infer_from(&mut unknowns, id, ty),
                (_, BoundKind::Discard) => {}
                (_, BoundKind::Declare(_)) if self.has_var(id) => {}
                (_, BoundKind::Declare(_)) => self
                    .node(id)
                    .ty
                    .into_iter()
                    .for_each(|own| self.infer(&mut unknowns, own, ty, true)),
                _ => self
                    .result(id)
                    .ty
                    .into_iter()
                    .for_each(|own| self.infer(&mut unknowns, own, ty, true)),
            }
        }
        for argument in passed {
            let Some(state) = argument.deferred.take() else { continue };
            let formal = argument.parameter.ty;
            let target = self.substitution(&self.solved(&callee, &unknowns)).apply(m, formal);
            let results = self.lambda(argument.id, Some(target), state);
            if let Some(signature) =
                m.delegate_within(formal).and_then(|delegate| m.invoke_signature(delegate))
            {
                results
                    .into_iter()
                    .for_each(|result| self.infer(&mut unknowns, result, signature.ty, true));
            }
        }
        self.solved(&callee, &unknowns)
    }

    /// The type parameters whose arguments are not written.
    fn unknowns(&self, call: &Call, callee: &MemberRef) -> Vec<Unknown> {
        let (m, member) = (self.m, self.m.member(callee.id));
        let owner = m.type_def(member.owner);
        let is_inferred = callee.type_args.is_empty()
            || !self.tree.text()[self.tree.skip_trivia(call.site.end) as usize..].starts_with('<');
        let of_block = owner
            .type_params
            .iter()
            .zip(m.type_args(callee.container))
            .filter(|_| owner.kind == TypeKind::Extension);
        of_block
            .chain(member.type_params.iter().zip(&callee.type_args))
            .filter(|_| is_inferred)
            .map(|(&parameter, &bound)| Unknown {
                parameter,
                bound,
                lower: Vec::new(),
                upper: Vec::new(),
            })
            .collect()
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

    fn fix(&self, unknown: &Unknown) -> Ty {
        let m = self.m;
        let bounds = if unknown.lower.is_empty() { &unknown.upper } else { &unknown.lower };
        let alike = bounds.iter().copied().filter(|&ty| m.same_type(ty, unknown.bound));
        let ty = alike.reduce(|a, b| m.merge_identical(a, b)).unwrap_or(unknown.bound);
        let is_annotated = |ty: &Ty| ty.nullability() == Nullability::Annotated;
        if unknown.lower.iter().any(is_annotated) { self.nullable_form(ty) } else { ty }
    }

    /// From an argument, or from a part of one that has no type of its own.
    fn infer_from(&self, unknowns: &mut [Unknown], argument: BoundId, formal: Ty) {
        let m = self.m;
        let written = self.as_written(argument);
        match &self.node(written).kind {
            BoundKind::MethodReference { method, .. } => {
                if let Some(signature) = m.invoke_signature(formal) {
                    self.infer(unknowns, m.type_of(method), signature.ty, true);
                }
            }
            BoundKind::Syntax(Kind::Collection) => {
                let Some(element) = self.element_type(formal) else { return };
                for &child in self.children(written) {
                    match &self.node(child).kind {
                        BoundKind::Call(call) if call.role == crate::Role::Implicit => {}
                        _ => self.infer_from(unknowns, child, element),
                    }
                }
            }
            _ => {
                let value = self.result(written);
                // `null` has no type, but makes the one that it is converted to nullable.
                let ty = value.ty.or(self.node(argument).ty.filter(|_| value.null != Null::Never));
                self.annotated(Value { ty, ..value })
                    .into_iter()
                    .for_each(|ty| self.infer(unknowns, ty, formal, true));
            }
        }
    }

    /// `is_lower` where a value of type `actual` flows into a `formal`.
    fn infer(&self, unknowns: &mut [Unknown], actual: Ty, formal: Ty, is_lower: bool) {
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
                let is_absorbed =
                    [formal, actual].iter().all(|ty| ty.nullability() == Nullability::Annotated);
                let actual = if is_absorbed {
                    actual.with_nullability(Nullability::NotAnnotated)
                } else {
                    actual
                };
                if is_lower { &mut unknown.lower } else { &mut unknown.upper }.push(actual);
            }
            TyKind::Array { element, .. } => {
                if let TyKind::Array { element: own, .. } = m.kind(actual) {
                    self.infer(unknowns, *own, *element, is_lower);
                }
            }
            TyKind::Named { def, args, .. } => {
                match (m.unique_construction(actual, *def), &args[..]) {
                    (Some(construction), _) => {
                        let parts = m
                            .type_args(construction)
                            .iter()
                            .zip(args)
                            .zip(&m.type_def(*def).type_params);
                        for ((&own, &part), &parameter) in parts {
                            let is_lower = match m.type_param(parameter).variance {
                                Variance::Invariant => true,
                                Variance::Out => is_lower,
                                Variance::In => !is_lower,
                            };
                            self.infer(unknowns, own, part, is_lower);
                        }
                    }
                    (None, &[element]) => {
                        let own = m.vector_element(actual).or(m.span_element(actual));
                        own.into_iter()
                            .for_each(|own| self.infer(unknowns, own, element, is_lower));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
}
