//! Lambdas and anonymous methods (the standard's "Anonymous function conversions").
//!
//! A body is bound once for each list of parameter types, with its returned values left
//! unconverted, so that overloads which differ only in their result share the work. The key also
//! has the types of the enclosing lambdas' variables that the body mentions, so a nested lambda is
//! not bound again for each trial of those around it.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_syntax::{Kind, Modifiers, Node, Shape, Span, UnaryOp};

use super::locals::Frame;
use super::queries::QueryLambda;
use super::{Binder, Function, Pending};
use crate::conversions::Conversion;
use crate::declared::{each, ref_kind, unwrap_ref};
use crate::flow::{self, Reach};
use crate::{
    BoundId, BoundKind, Cause, Children, ConversionKind, Known, Name, Parameter, RefKind,
    Signature, Symbol, Ty, TyList,
};

pub(super) struct Lambda<'t> {
    pub form: Form<'t>,
    /// Absent for `delegate { }`, which takes any.
    pub parameters: Option<Vec<LambdaParameter>>,
    pub return_type: Option<Ty>,
    pub is_async: bool,
    frame: Frame,
    is_checked: bool,

    identity: Identity,
}

/// Tells a lambda from others, and its surroundings from those of other trials.
type Identity = (Span, u8, TyList);

pub(super) enum Form<'t> {
    Written(Node<'t>),
    Query(QueryLambda<'t>),
}

#[derive(Clone, Copy, Default)]
pub(super) struct LambdaParameter {
    name: Name,
    span: Span,
    ref_kind: RefKind,
    /// Present where the type is written.
    written: Option<Parameter>,
}

impl Lambda<'_> {
    pub fn parameter_types(&self) -> Option<TyList> {
        self.parameters.as_ref()?.iter().map(|parameter| Some(parameter.written?.ty)).collect()
    }

    pub fn needs_parameter_types(&self) -> bool {
        self.parameters.is_some() && self.parameter_types().is_none()
    }
}

/// A body, bound for one list of parameter types.
struct Trial {
    parameters: Children,
    body: BoundId,
    /// The `Return` nodes of a block; none for an expression.
    returns: Option<Vec<BoundId>>,
    /// Whether a block can run to its end, once an overload has needed to know.
    end: OnceCell<Reach>,
}

#[derive(Default)]
pub(super) struct LambdaCache {
    /// Those of the innermost lambda that is being bound.
    pub returns: Vec<BoundId>,
    trials: FxHashMap<(Identity, TyList), Rc<Trial>>,
    mentioned: FxHashMap<Span, Box<[Name]>>,
}

/// Each simple name in and below a node, once.
fn names_in(node: Node<'_>) -> Box<[Name]> {
    let mut seen = FxHashSet::default();
    let mut names = Vec::new();
    for inner in node.descendants() {
        if let Shape::Name { ident, .. } = inner.shape()
            && seen.insert(ident.name())
        {
            names.push(ident.name());
        }
    }
    names.into()
}

fn is_statement_expression(node: Node<'_>) -> bool {
    use UnaryOp::*;
    match node.shape() {
        Shape::ConditionalAccess { access, .. }
        | Shape::Unary { op: SuppressNullable, operand: access, .. } => {
            is_statement_expression(access)
        }
        Shape::Unary { op, .. } => {
            matches!(op, PreIncrement | PreDecrement | PostIncrement | PostDecrement)
        }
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

impl<'t> Binder<'_, 't> {
    /// The node's children are the attributes and types that are written before the body.
    pub(super) fn lambda(&mut self, node: Node<'t>) -> BoundId {
        let Shape::Lambda { attributes, modifiers, return_type, params, body, .. } = node.shape()
        else {
            return self.plain(node, None, []);
        };
        let mut header = self.attributes(Some(attributes));
        let return_type = return_type.map(|ty| self.type_node(unwrap_ref(ty).1));
        header.extend(return_type);
        let mut parameters = Vec::new();
        for parameter in each(params) {
            let Shape::Parameter { ref_kind: passing, ty, name, attributes, .. } =
                parameter.shape()
            else {
                continue;
            };
            let written = ty.map(|_| self.names.parameter(parameter));
            self.take_mentions();
            header.extend(
                (ty.is_some() || !attributes.is_empty()).then(|| self.parameter_parts(parameter)),
            );
            parameters.push(LambdaParameter {
                name: name.name(),
                span: name.span(),
                ref_kind: ref_kind(passing),
                written,
            });
        }
        let lambda = Lambda {
            return_type: return_type.map(|ty| self.type_of(ty)),
            is_async: modifiers.contains(Modifiers::ASYNC),
            ..self.new_lambda(Form::Written(body), params.map(|_| parameters), node, 0)
        };
        self.defer(Pending::Lambda(lambda), node.span(), None, header)
    }

    /// `variant` tells apart the lambdas that are made of one piece of syntax.
    pub(super) fn new_lambda(
        &mut self,
        form: Form<'t>,
        parameters: Option<Vec<LambdaParameter>>,
        node: Node<'t>,
        variant: u8,
    ) -> Lambda<'t> {
        let mut surroundings = TyList::new();
        if self.locals.is_in_lambda() {
            let mentioned = self.lambdas.mentioned.entry(node.span());
            for &name in mentioned.or_insert_with(|| names_in(node)).iter() {
                surroundings.extend(self.locals.type_in_lambda(name, node.span().start));
            }
        }
        let (frame, is_checked) = (self.locals.current, self.is_checked);
        Lambda {
            form,
            parameters,
            return_type: None,
            is_async: false,
            frame,
            is_checked,
            identity: (node.span(), variant, surroundings),
        }
    }

    fn trial(&mut self, lambda: &Lambda<'t>, offered: &[Parameter]) -> Rc<Trial> {
        let count = lambda.parameters.as_ref().map_or(0, Vec::len);
        let unknown = std::iter::repeat_with(|| self.m.unknown(Cause::NoMatchingOverload));
        let types = lambda
            .parameter_types()
            .unwrap_or_else(|| offered.iter().map(|p| p.ty).chain(unknown).take(count).collect());
        let key = (lambda.identity.clone(), types);
        if let Some(trial) = self.lambdas.trials.get(&key) {
            return Rc::clone(trial);
        }
        let outer_function = std::mem::replace(&mut self.function, Function::Lambda);
        let outer_returns = std::mem::take(&mut self.lambdas.returns);
        let frame = self.locals.new_frame(lambda.frame);
        let (parameters, body) = self.in_frame(frame, |b| {
            b.in_checked(lambda.is_checked, |b| b.lambda_body(lambda, &key.1))
        });
        let returns = std::mem::replace(&mut self.lambdas.returns, outer_returns);
        self.function = outer_function;
        let trial = Rc::new(Trial {
            parameters,
            body,
            returns: self.is_kind(body, Kind::Block).then_some(returns),
            end: OnceCell::new(),
        });
        self.lambdas.trials.insert(key, Rc::clone(&trial));
        trial
    }

    fn lambda_body(&mut self, lambda: &Lambda<'t>, types: &[Ty]) -> (Children, BoundId) {
        let body = match &lambda.form {
            Form::Written(body) => *body,
            Form::Query(query) => return (Children::new(), self.query_lambda_body(query, types)),
        };
        let parameters = lambda.parameters.as_deref().unwrap_or_default();
        let discards = parameters.iter().filter(|parameter| parameter.name == "_").count() > 1;
        let declare =
            |(&LambdaParameter { name, span, .. }, &ty): (&LambdaParameter, &Ty)| match discards
                && name == "_"
            {
                true => self.add(BoundKind::Discard, span, Some(ty), []),
                false => self.declare(Symbol::LambdaParameter { name, at: span.start }, span, ty),
            };
        let declared = parameters.iter().zip(types).map(declare).collect();
        (declared, if body.kind() == Kind::Block { self.statement(body) } else { self.value(body) })
    }

    fn values_of(&self, trial: &Trial) -> Vec<BoundId> {
        match &trial.returns {
            Some(returns) => returns
                .iter()
                .filter_map(|&statement| self.node(statement).children.first().copied())
                .collect(),
            None => vec![trial.body],
        }
    }

    fn takes(&self, lambda: &Lambda<'t>, offered: &[Parameter]) -> bool {
        let m = self.m;
        let Some(own) = &lambda.parameters else {
            return offered.iter().all(|parameter| parameter.ref_kind != RefKind::Out);
        };
        let fits = |(own, offered): (&LambdaParameter, &Parameter)| {
            let is_same = |ty| {
                m.same_type(ty, offered.ty)
                    || m.unknown_within(ty).or(m.unknown_within(offered.ty)).is_some()
            };
            let is_read_only = |kind| matches!(kind, RefKind::In | RefKind::RefReadonly);
            let passes_alike = own.ref_kind == offered.ref_kind
                || (is_read_only(own.ref_kind)
                    && !matches!(offered.ref_kind, RefKind::None | RefKind::Out));
            passes_alike && own.written.is_none_or(|written| is_same(written.ty))
        };
        own.len() == offered.len() && own.iter().zip(offered).all(fits)
    }

    pub(super) fn returned_values(
        &mut self,
        lambda: &Lambda<'t>,
        signature: &Signature,
    ) -> Vec<BoundId> {
        if lambda.parameters.as_ref().is_some_and(|own| own.len() != signature.parameters.len()) {
            return Vec::new();
        }
        let trial = self.trial(lambda, &signature.parameters);
        self.values_of(&trial)
    }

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
        let Some(signature) =
            m.delegate_within(target).and_then(|delegate| m.invoke_signature(delegate))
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
        values.into_iter().any(|value| self.node(value).ty.is_some_and(|ty| m.is_unknown(ty)))
    }

    /// The standard's "Inferred return type". An async lambda's is a task like the one that
    /// `signature` returns.
    pub(super) fn inferred_return(
        &mut self,
        lambda: &Lambda<'t>,
        signature: &Signature,
    ) -> Option<Ty> {
        let m = self.m;
        if lambda.return_type.is_some()
            || lambda.parameters.as_ref().is_some_and(|own| own.len() != signature.parameters.len())
        {
            return lambda.return_type;
        }
        let mut values = self.returned_values(lambda, signature);
        values.retain(|&value| !self.is_kind(value, Kind::Throw));
        let result =
            if values.is_empty() { self.cx.ty(Known::Void) } else { self.best_type_of(&values)? };
        if !lambda.is_async {
            return Some(result);
        }
        let wanted = self.async_result(signature.ty).filter(|_| !m.is(signature.ty, Known::Void));
        Some(
            match (
                m.is(result, Known::Void),
                wanted.map(|wanted| m.is(wanted, Known::Void)),
                m.definition(signature.ty),
            ) {
                (true, Some(true), _) => signature.ty,
                (true, ..) => self.cx.ty(Known::Task),
                (false, Some(false), Some(task)) if m.type_args(signature.ty).len() == 1 => {
                    m.named(task, [result])
                }
                (false, ..) => self.cx.generic(Known::TaskOf, result),
            },
        )
    }

    /// What the returned values must convert to, for a delegate that returns `returns`.
    pub(super) fn lambda_result(&self, lambda: &Lambda<'t>, returns: Ty) -> Option<Ty> {
        if lambda.is_async && !self.m.is_unknown(returns) {
            self.async_result(returns)
        } else {
            Some(returns)
        }
    }

    pub(super) fn natural_lambda_type(&mut self, lambda: &Lambda<'t>) -> Option<Ty> {
        let parameters = lambda
            .parameters
            .as_ref()?
            .iter()
            .map(|parameter| parameter.written)
            .collect::<Option<Vec<_>>>()?;
        let mut signature = Signature::new(self.cx.ty(Known::Void), parameters);
        signature.ty = self.inferred_return(lambda, &signature)?;
        if self
            .returned_values(lambda, &signature)
            .iter()
            .any(|&value| self.is_kind(value, Kind::Ref))
        {
            signature.ref_kind = RefKind::Ref;
        }
        Some(self.delegate_type_for(&signature))
    }

    pub(super) fn lambda_conversion(
        &mut self,
        lambda: &Lambda<'t>,
        signature: &Signature,
    ) -> Option<Conversion> {
        let m = self.m;
        if !self.takes(lambda, &signature.parameters)
            || lambda.return_type.is_some_and(|own| {
                !m.same_type(own, signature.ty) && m.unknown_within(own).is_none()
            })
        {
            return None;
        }
        let result = self.lambda_result(lambda, signature.ty)?;
        let trial = self.trial(lambda, &signature.parameters);
        let values = self.values_of(&trial);
        let mut conversion = Conversion {
            has_errors: self.node(trial.body).broken,
            ..ConversionKind::Function.into()
        };
        let fits = match (&trial.returns, &lambda.form, m.is(result, Known::Void)) {
            (None, Form::Written(body), true) => {
                return is_statement_expression(*body).then_some(conversion);
            }
            (_, _, true) => values.is_empty(),
            // A block with no `return` fits a delegate with a result only if it never ends.
            (Some(returns), ..) if returns.is_empty() => self.end_of(&trial) != Reach::Reachable,
            (Some(returns), ..) => returns.len() == values.len(),
            (None, ..) => true,
        };
        if !fits && !m.is_unknown(result) {
            return None;
        }
        for value in values {
            let inner = self.conversion(value, result)?;
            conversion.has_errors |= inner.has_errors;
            if inner.kind == ConversionKind::Unknown {
                conversion.kind = inner.kind;
            }
        }
        Some(conversion)
    }

    /// The final node, of type `ty`. Where the signature has unknown types, so do the parameters.
    pub(super) fn finish_lambda(
        &mut self,
        id: BoundId,
        lambda: &Lambda<'t>,
        signature: &Signature,
        ty: Ty,
    ) -> BoundId {
        let trial = self.trial(lambda, &signature.parameters);
        let returns = lambda.return_type.unwrap_or(signature.ty);
        let result = self.lambda_result(lambda, returns).unwrap_or(returns);
        let body = match &trial.returns {
            Some(returns) => self.with_converted_returns(trial.body, returns, result),
            None if self.m.is(result, Known::Void) => self.settle(trial.body),
            None => {
                let value = self.convert(trial.body, result);
                self.add(BoundKind::Syntax(Kind::Return), self.span(value), None, [value])
            }
        };
        let children: Vec<_> =
            self.node(id).children.iter().chain(&trial.parameters).copied().chain([body]).collect();
        self.rebuilt(id, BoundKind::Lambda, Some(ty), children)
    }

    /// Copies the statements on the way to each `return`; the trial itself stays as it is, for
    /// other targets.
    fn with_converted_returns(&mut self, id: BoundId, returns: &[BoundId], result: Ty) -> BoundId {
        let (kind, span) = (self.node(id).kind.clone(), self.span(id));
        let first = returns.partition_point(|&statement| self.span(statement).start < span.start);
        let Some(&statement) =
            returns.get(first).filter(|&&statement| span.covers(self.span(statement)))
        else {
            return id;
        };
        let old = self.node(id).children.clone();
        let convert = |child| {
            if statement == id {
                self.convert(child, result)
            } else {
                self.with_converted_returns(child, returns, result)
            }
        };
        let children: Vec<_> = old.into_iter().map(convert).collect();
        self.rebuilt(id, kind, None, children)
    }
}
