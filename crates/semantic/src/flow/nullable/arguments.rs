//! Checks the arguments and the type arguments of a call.

use super::Walker;
use super::calls::Passed;
use super::constraints::{Constraint, constrains_null, unmet_constraints};
use super::contracts::Marks;
use super::fitting::{fits_inside, is_alike_inside};
use super::hazards::{Destination, Hazard};
use super::state::Null;
use super::transfers::Target;
use crate::types::Substitution;
use crate::{Bound, BoundId, Call, MemberRef, Parameter, RefKind, Role, Ty, TyKind, TypeParamId};

impl Walker<'_, '_> {
    /// `callee` has the type arguments that the states of the arguments lead to.
    pub(super) fn check_call(
        &mut self,
        id: BoundId,
        call: &Call,
        callee: &MemberRef,
        passed: &[Passed<'_>],
    ) {
        let m = self.m;
        // The compiler does not warn of the calls that a query stands for.
        if call.role == Role::Query {
            return;
        }
        // Once the type of an argument is known, another overload may turn out to be meant.
        let is_unknown = |argument: &Passed<'_>| {
            self.node(self.unconverted(argument.id)).ty.is_some_and(|ty| m.is_unknown(ty))
        };
        if passed.iter().any(is_unknown) {
            for argument in passed {
                self.learn_not_null(argument.id);
            }
            return;
        }
        let substitution = self.substitution(callee);
        for argument in passed {
            let ty = substitution.apply(m, argument.parameter.ty);
            let destination = Destination::Parameter(argument.parameter.name);
            let target = Target { ty, marks: argument.marks(), destination };
            match argument.ref_kind {
                RefKind::Out | RefKind::Ref => {
                    self.check_variable_argument(argument, target, passed)
                }
                _ => self.check_transfer(argument.id, target),
            }
        }
        for (&parameter, &argument) in m.member(callee.id).type_params.iter().zip(&callee.type_args)
        {
            if constrains_null(m, parameter) {
                for unmet in unmet_constraints(self.cx, parameter, argument, &substitution) {
                    self.warn(id, Hazard::Constraint(unmet));
                    if unmet.constraint == Constraint::NotNull {
                        self.blame_lambdas(parameter, passed, &substitution);
                    }
                }
            }
        }
    }

    /// In `ToDictionary(order => order.Name)`, a key that may be null is the lambda's fault too.
    fn blame_lambdas(&mut self, parameter: TypeParamId, passed: &[Passed<'_>], all: &Substitution) {
        let m = self.m;
        for argument in passed {
            if let Some(delegate) = m.delegate_within(argument.parameter.ty)
                && let Some(signature) = m.invoke_signature(delegate)
                && *m.kind(signature.ty) == TyKind::Parameter(parameter)
                && let Some(returned) = self.domain.returned.get(&argument.id)
                && returned.iter().any(|&value| self.result(value).null != Null::Never)
            {
                self.warn(argument.id, Hazard::DelegateResult { delegate: all.apply(m, delegate) });
            }
        }
    }

    /// Checks only whether an operand may be null. That of a lifted operator always may.
    pub(super) fn check_state_of_operand(&mut self, id: BoundId, target: Target) {
        if self.node(id).ty.is_some_and(|ty| self.m.same_type(ty, target.ty)) {
            self.check_state(id, self.result(id).null, target);
        }
    }

    /// Checks the receiver of an extension that is not called: a property, or a method group. A
    /// type parameter is inferred to suit it.
    pub(super) fn check_receiver(&mut self, id: BoundId, parameter: &Parameter, marks: Marks) {
        if !self.m.is_type_parameter(parameter.ty) {
            let destination = Destination::Parameter(parameter.name);
            self.check_state(
                id,
                self.result(id).null,
                Target { ty: parameter.ty, marks, destination },
            );
        }
    }

    /// Checks what goes into a `ref` argument, and what comes out of it or of an `out` one.
    fn check_variable_argument(
        &mut self,
        argument: &Passed<'_>,
        parameter: Target,
        all: &[Passed<'_>],
    ) {
        let id = argument.id;
        if self.is_suppressed(id) {
            return;
        }
        if argument.ref_kind == RefKind::Ref {
            let destination = Destination::Storage;
            self.check_state(id, self.result(id).null, Target { destination, ..parameter });
        }
        let Some(variable) = self.target_of(id) else { return };
        let worst = if parameter.marks.intersects(Marks::MAYBE_NULL) {
            self.typed(Some(parameter.ty), Null::MaybeDefault)
        } else {
            self.promised(self.declared(Some(parameter.ty)), parameter.marks)
        };
        if !argument.promises.is_some_and(|promises| self.has_not_null_input(promises, all)) {
            self.check_state(id, worst.null, variable);
        }
        self.check_variable_type(argument, variable.ty, parameter);
    }

    fn check_variable_type(&mut self, argument: &Passed<'_>, own: Ty, parameter: Target) {
        let Target { ty, destination, .. } = parameter;
        if argument.ref_kind == RefKind::Ref && !is_alike_inside(self.m, own, ty) {
            self.warn(argument.id, Hazard::Mismatch { from: own, to: ty, destination });
        } else if !fits_inside(self.cx, ty, own) {
            self.warn(argument.id, Hazard::OutputMismatch { from: ty, to: own });
        }
    }

    /// Checks the default value of a parameter.
    pub(super) fn check_default(&mut self, parameter: BoundId) {
        if let Bound::Parameter { attributes, ty: Some(ty), default: Some(value) } =
            self.shape(parameter)
            && let Some(ty) = self.node(ty).ty
        {
            let marks = self.bound_promises(attributes).marks;
            self.check_transfer(value, Target { ty, marks, destination: Destination::Storage });
        }
    }
}
