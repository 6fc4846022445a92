//! Checks a lambda or a method group against the delegate that it becomes.

use super::Walker;
use super::contracts::Marks;
use super::fitting::oblivious;
use super::hazards::{Destination, Hazard};
use super::signatures::Terms;
use super::transfers::Target;
use crate::{Bound, BoundId, MemberFlags, MemberRef, Parameter, RefKind, Signature, Symbol, Ty};

impl Walker<'_, '_> {
    fn terms_of_delegate(&self, delegate: Ty) -> Option<Terms> {
        let m = self.m;
        let invoke = m.invoke_method(delegate)?;
        Some(Terms::new(m, Some(invoke.id), m.signature_of(&invoke).into_owned()))
    }

    /// The method that a group has chosen, with the annotations of its receiver. Type arguments
    /// that the binder inferred say nothing of null.
    pub(super) fn referenced_method(&self, group: BoundId) -> Option<MemberRef> {
        let Bound::MethodReference { method, site, receiver } = self.shape(group) else {
            return None;
        };
        let mut seen = self.seen_through(receiver.and_then(|it| self.result(it).ty), method);
        if !self.has_type_arguments_after(site) {
            seen.type_args = seen.type_args.iter().map(|&ty| oblivious(self.m, ty)).collect();
        }
        Some(seen)
    }

    pub(super) fn check_method_group(&mut self, group: BoundId, delegate: Ty) {
        let m = self.m;
        let Some(method) = self.referenced_method(group) else { return };
        let (Some(wanted), Some(offered)) =
            (self.terms_of_delegate(delegate), m.invoke_signature(delegate))
        else {
            return;
        };
        let signature = m.signature_of(&method).into_owned();
        let has_receiver = m.member(method.id).flags.contains(MemberFlags::EXTENSION)
            && signature.parameters.len() > offered.parameters.len();
        let mut own = Terms::new(m, Some(method.id), signature);
        if has_receiver {
            own = own.without_receiver();
        }
        if own.result_conflict(self.cx, &wanted).is_some() {
            return self.warn(group, Hazard::DelegateResult { delegate });
        }
        for (parameter, _) in own.parameter_conflicts(self.cx, &wanted) {
            self.warn(group, Hazard::DelegateParameter { parameter, delegate });
        }
    }

    pub(super) fn check_lambda(&mut self, lambda: BoundId, to: Ty) {
        let m = self.m;
        let Bound::Lambda { header, parameters, .. } = self.shape(lambda) else { return };
        let Some(delegate) = m.delegate_within(to) else { return };
        let Some(invoke) = m.invoke_method(delegate) else { return };
        let offered = m.signature_of(&invoke);
        let mut marks = self.contract(invoke.id).result.marks;
        let (mut written_result, mut has_types) = (None, false);
        for &part in header {
            match self.shape(part) {
                Bound::Type => written_result = self.node(part).ty,
                Bound::Parameter { attributes: [], ty: Some(_), .. } => has_types = true,
                Bound::Attribute { .. } => marks |= Marks::MAYBE_NULL,
                _ => return,
            }
        }
        let result = written_result.unwrap_or(offered.ty);
        for value in self.domain.returned.get(&lambda).cloned().unwrap_or_default() {
            self.check_result(value, result, marks);
        }
        if has_types || written_result.is_some() {
            let mut own = Signature { ty: result, ..offered.into_owned() };
            for (&id, parameter) in parameters.iter().zip(&mut own.parameters).filter(|_| has_types)
            {
                *parameter = self.written_parameter(id, *parameter);
            }
            self.check_lambda_header(lambda, own, delegate);
        }
    }

    /// A lambda's parameter in place of the one that the delegate offers.
    fn written_parameter(&self, id: BoundId, offered: Parameter) -> Parameter {
        match (self.shape(id), self.node(id).ty) {
            (Bound::Declare { symbol: Symbol::LambdaParameter { name, .. }, .. }, Some(ty))
                if offered.ref_kind == RefKind::None =>
            {
                Parameter { name, ty, ..offered }
            }
            _ => offered,
        }
    }

    fn check_lambda_header(&mut self, lambda: BoundId, own: Signature, delegate: Ty) {
        let m = self.m;
        let Some(wanted) = self.terms_of_delegate(delegate) else { return };
        let own = Terms::new(m, m.invoke_method(delegate).map(|invoke| invoke.id), own);
        if own.result_conflict(self.cx, &wanted).is_some() {
            return self.warn(lambda, Hazard::DelegateResult { delegate });
        }
        for (parameter, _) in own.parameter_conflicts(self.cx, &wanted) {
            self.warn(lambda, Hazard::DelegateParameter { parameter, delegate });
        }
    }

    /// Checks a value that a function returns. The function's type is `declared`, and its result
    /// has these marks. An async function returns the `T` of its `Task<T>`.
    pub(super) fn check_result(&mut self, value: BoundId, declared: Ty, marks: Marks) {
        let m = self.m;
        let Some(own) = self.node(value).ty else { return };
        let target = match m.type_args(declared).last() {
            Some(&awaited) if !m.same_type(own, declared) => {
                Target::plain(awaited, Destination::Result)
            }
            _ => {
                let marks = marks.difference(Marks::ON_INPUT).inward();
                Target { ty: declared, marks, destination: Destination::Result }
            }
        };
        self.check_transfer(value, target);
    }
}
