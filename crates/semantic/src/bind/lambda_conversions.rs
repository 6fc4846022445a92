//! What overload resolution asks of a lambda: whether it converts to a delegate, and what it
//! returns (the standard's "Anonymous function conversions" and "Inferred return type").

use sharpsight_syntax::{Kind, Node, Shape, UnaryOp};

use super::Binder;
use super::lambdas::{Form, Lambda, LambdaParameter, Trial};
use crate::conversions::Conversion;
use crate::flow::{self, Reach};
use crate::{BoundId, BoundKind, ConversionKind, Known, Parameter, RefKind, Signature, Ty};

impl<'t> Binder<'_, 't> {
    /// The conversion of a lambda to a delegate with this signature, if there is one. An error in
    /// the body does not rule it out, but is noted on it.
    pub(super) fn lambda_conversion(
        &mut self,
        lambda: &Lambda<'t>,
        signature: &Signature,
    ) -> Option<Conversion> {
        let m = self.m;
        if !self.takes(lambda, &signature.parameters) {
            return None;
        }
        if let Some(written) = lambda.return_type
            && !m.same_type(written, signature.ty)
            && m.unknown_within(written).is_none()
        {
            return None;
        }
        let result = self.lambda_result(lambda, signature.ty)?;
        let returns_nothing = m.is(result, Known::Void);
        let trial = self.trial(lambda, &signature.parameters);
        let mut conversion = Conversion::from(ConversionKind::Function);
        conversion.has_errors = self.node(trial.body).broken;

        // `() => Save()` is an `Action` whatever `Save` returns, but `() => 1` is none.
        if returns_nothing
            && trial.returns.is_none()
            && let Form::Written(body) = lambda.form
        {
            return is_statement_expression(body).then_some(conversion);
        }
        let values = self.values_of(&trial);
        let fits = match &trial.returns {
            _ if returns_nothing => values.is_empty(),
            // A block with no `return` fits a delegate with a result only if it never ends.
            Some(returns) if returns.is_empty() => self.end_of(&trial) != Reach::Reachable,
            Some(returns) => returns.len() == values.len(),
            None => true,
        };
        if !fits && !m.is_unknown(result) {
            return None;
        }
        for value in values {
            conversion.absorb(&self.conversion(value, result)?);
        }
        Some(conversion)
    }

    /// Whether the parameters of a lambda suit those that a delegate offers.
    fn takes(&self, lambda: &Lambda<'t>, offered: &[Parameter]) -> bool {
        let Some(own) = &lambda.parameters else {
            // `delegate { }` takes any parameters that it need not assign.
            return offered.iter().all(|parameter| parameter.ref_kind != RefKind::Out);
        };
        own.len() == offered.len()
            && own.iter().zip(offered).all(|(own, offered)| self.parameter_fits(own, offered))
    }

    pub(super) fn parameter_fits(&self, own: &LambdaParameter, offered: &Parameter) -> bool {
        let m = self.m;
        // A lambda that only reads a reference also takes one that it could write.
        let only_reads = matches!(own.ref_kind, RefKind::In | RefKind::RefReadonly)
            && !matches!(offered.ref_kind, RefKind::None | RefKind::Out);
        if own.ref_kind != offered.ref_kind && !only_reads {
            return false;
        }
        let Some(written) = own.written else { return true };
        m.same_type(written.ty, offered.ty)
            || m.unknown_within(written.ty).is_some()
            || m.unknown_within(offered.ty).is_some()
    }

    /// What the returned values must convert to, for a delegate that returns `returns`. An async
    /// lambda for a `Func<Task<int>>` returns an `int`, and cannot be a `Func<int>` at all.
    pub(super) fn lambda_result(&self, lambda: &Lambda<'t>, returns: Ty) -> Option<Ty> {
        if lambda.is_async && !self.m.is_unknown(returns) {
            self.async_result(returns)
        } else {
            Some(returns)
        }
    }

    /// The values that a lambda returns when it has the parameters of `signature`, unconverted.
    pub(super) fn returned_values(
        &mut self,
        lambda: &Lambda<'t>,
        signature: &Signature,
    ) -> Vec<BoundId> {
        if !lambda.has_arity_of(signature) {
            return Vec::new();
        }
        let trial = self.trial(lambda, &signature.parameters);
        self.values_of(&trial)
    }

    fn values_of(&self, trial: &Trial) -> Vec<BoundId> {
        match &trial.returns {
            Some(returns) => returns.iter().flat_map(|&it| self.body.children(it)).collect(),
            None => vec![trial.body],
        }
    }

    /// Whether it returns values, none of which has a type of its own, as `x => y => x + y` does.
    pub(super) fn returns_only_functions(
        &mut self,
        lambda: &Lambda<'t>,
        signature: &Signature,
    ) -> bool {
        let values = self.returned_values(lambda, signature);
        !values.is_empty()
            && lambda.return_type.is_none()
            && !lambda.is_async
            && values.iter().all(|&value| self.node(value).ty.is_none())
    }

    fn end_of(&self, block: &Trial) -> Reach {
        *block.end.get_or_init(|| flow::end_of_function(self.cx, &self.body, block.body))
    }

    /// Whether it is unknown what the lambda returns as a `target`, or whether it returns at all.
    pub(super) fn returns_unknown(&mut self, lambda: &Lambda<'t>, target: Ty) -> bool {
        let m = self.m;
        let Some(signature) = m.delegate_within(target).and_then(|it| m.invoke_signature(it))
        else {
            return false;
        };
        let trial = self.trial(lambda, &signature.parameters);
        let needs_result =
            self.lambda_result(lambda, signature.ty).is_some_and(|ty| !m.is(ty, Known::Void));
        if needs_result && trial.returns.as_ref().is_some_and(Vec::is_empty) {
            return self.end_of(&trial) == Reach::Undecided;
        }
        let values = self.values_of(&trial);
        values.iter().filter_map(|&value| self.node(value).ty).any(|ty| m.is_unknown(ty))
    }

    /// The type that a lambda returns when it has the parameters of `signature`.
    pub(super) fn inferred_return(
        &mut self,
        lambda: &Lambda<'t>,
        signature: &Signature,
    ) -> Option<Ty> {
        if lambda.return_type.is_some() || !lambda.has_arity_of(signature) {
            return lambda.return_type;
        }
        let mut values = self.returned_values(lambda, signature);
        values.retain(|&value| !matches!(self.node(value).kind, BoundKind::Throw));
        let result =
            if values.is_empty() { self.cx.ty(Known::Void) } else { self.best_type_of(&values)? };
        Some(if lambda.is_async { self.task_of(result, signature.ty) } else { result })
    }

    /// The task that an async lambda makes of its `result`. It is of the same kind as the one that
    /// is `wanted`, such as a `ValueTask`, if that suits. Otherwise it is a `Task`.
    fn task_of(&self, result: Ty, wanted: Ty) -> Ty {
        let m = self.m;
        let wanted_result =
            if m.is(wanted, Known::Void) { None } else { self.async_result(wanted) };
        let wants_no_value = wanted_result.is_some_and(|ty| m.is(ty, Known::Void));
        if m.is(result, Known::Void) {
            return if wants_no_value { wanted } else { self.cx.ty(Known::Task) };
        }
        let wants_value = wanted_result.is_some() && !wants_no_value;
        match m.definition(wanted) {
            Some(task) if wants_value && m.type_args(wanted).len() == 1 => m.named(task, [result]),
            _ => self.cx.generic(Known::TaskOf, result),
        }
    }

    /// The delegate type of `var parse = (string text) => 1;`. A lambda only has one if the types
    /// of all its parameters are written.
    pub(super) fn natural_lambda_type(&mut self, lambda: &Lambda<'t>) -> Option<Ty> {
        let parameters: Option<Vec<Parameter>> =
            lambda.parameters.as_ref()?.iter().map(|parameter| parameter.written).collect();
        let mut signature = Signature::new(self.cx.ty(Known::Void), parameters?);
        signature.ty = self.inferred_return(lambda, &signature)?;
        let values = self.returned_values(lambda, &signature);
        if values.iter().any(|&value| matches!(self.node(value).kind, BoundKind::Ref)) {
            signature.ref_kind = RefKind::Ref;
        }
        Some(self.delegate_type_for(&signature))
    }
}

/// Whether an expression may stand as a statement, as a call may and `a + b` may not.
pub(crate) fn is_statement_expression(node: Node<'_>) -> bool {
    match node.shape() {
        Shape::ConditionalAccess { access: inner, .. }
        | Shape::Unary { op: UnaryOp::SuppressNullable, operand: inner, .. } => {
            is_statement_expression(inner)
        }
        Shape::Unary { op, .. } => matches!(
            op,
            UnaryOp::PreIncrement
                | UnaryOp::PreDecrement
                | UnaryOp::PostIncrement
                | UnaryOp::PostDecrement
        ),
        _ => matches!(
            node.kind(),
            Kind::Invocation
                | Kind::Assignment
                | Kind::ObjectCreation
                | Kind::Await
                | Kind::Throw
                | Kind::Missing
        ),
    }
}
