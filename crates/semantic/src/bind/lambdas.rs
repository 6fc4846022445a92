//! Lambdas and anonymous methods: their pending form, and the trials of their bodies.
//!
//! The body of `x => x.Length` cannot be bound until `x` has a type, and each overload of the call
//! around it may offer another. So the body is bound once for each list of parameter types, which
//! is a [`Trial`]. Its returned values are left unconverted, so that overloads which differ only in
//! their result, as those of `Sum` do, share one trial.
//!
//! Nested lambdas would multiply their trials: in `a.Sum(x => b.Sum(y => y.Size))`, the inner one
//! would be bound again for each trial of the outer. It does not mention `x`, though, so nothing
//! that it means can change. A trial is therefore kept under the types of just those outer
//! variables that the lambda mentions.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_syntax::{Kind, Modifiers, Node, Shape, Span};

use super::locals::Frame;
use super::queries::QueryLambda;
use super::{Binder, Function, Pending};
use crate::declared::{each, ref_kind, unwrap_ref};
use crate::flow::Reach;
use crate::scopes::underscores_are_discards;
use crate::{
    BoundId, BoundKind, Cause, Children, Known, Name, Parameter, RefKind, Signature, Symbol, Ty,
    TyList,
};

pub(super) struct Lambda<'t> {
    pub form: Form<'t>,
    /// This is `None` for `delegate { }`, which takes any parameters.
    pub parameters: Option<Vec<LambdaParameter>>,
    /// The `int` of `int (string text) => text.Length`.
    pub return_type: Option<Ty>,
    pub is_async: bool,
    /// The `=>`, or the keyword of an anonymous method.
    pub arrow: Span,
    /// The frame in which it is written.
    frame: Frame,
    /// Whether it is written inside `checked`.
    is_checked: bool,
    identity: Identity,
}

pub(super) enum Form<'t> {
    /// A lambda in the source, with its block or expression.
    Written(Node<'t>),
    /// One that a clause of a query stands for.
    Query(QueryLambda<'t>),
}

#[derive(Clone, Copy, Default)]
pub(super) struct LambdaParameter {
    pub name: Name,
    pub span: Span,
    pub ref_kind: RefKind,
    /// This is present where the type is written.
    pub written: Option<Parameter>,
}

/// All that the meaning of a lambda's body depends on, but for its parameter types.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    span: Span,
    /// How many range variables a query's lambda takes. It is zero for a written lambda, which can
    /// have the same span, as in `select () => 1`.
    range_count: usize,
    /// The types of the variables that it mentions and that the lambdas around it declare.
    surroundings: TyList,
}

/// A body, bound for one list of parameter types.
pub(super) struct Trial {
    /// A `Declare` or a `Discard` for each parameter.
    parameters: Children,
    pub body: BoundId,
    /// The `Return` nodes of a block, in order. It is `None` if the body is an expression.
    pub returns: Option<Vec<BoundId>>,
    /// Whether a block can run to its end, once an overload has needed to know.
    pub end: OnceCell<Reach>,
}

#[derive(Default)]
pub(super) struct LambdaCache {
    /// The `Return` nodes that the innermost trial has bound so far.
    pub returns: Vec<BoundId>,
    /// By the lambda and its parameter types.
    trials: FxHashMap<(Identity, TyList), Rc<Trial>>,
    /// The simple names in each nested lambda, by its span.
    mentioned: FxHashMap<Span, Box<[Name]>>,
}

impl Lambda<'_> {
    pub fn parameter_count(&self) -> usize {
        self.parameters.as_ref().map_or(0, Vec::len)
    }

    /// The types of its parameters, if all are written.
    pub fn parameter_types(&self) -> Option<TyList> {
        self.parameters.as_ref()?.iter().map(|parameter| Some(parameter.written?.ty)).collect()
    }

    /// Whether its parameters take their types from a delegate, as in `x => ...`.
    pub fn needs_parameter_types(&self) -> bool {
        self.parameters.is_some() && self.parameter_types().is_none()
    }

    /// Whether it has as many parameters as a delegate, or takes any.
    pub fn has_arity_of(&self, signature: &Signature) -> bool {
        self.parameters.as_ref().is_none_or(|own| own.len() == signature.parameters.len())
    }
}

impl<'t> Binder<'_, 't> {
    /// Binds what is written before the `=>`, and leaves the lambda pending.
    pub(super) fn lambda(&mut self, node: Node<'t>) -> BoundId {
        let Shape::Lambda { attributes, modifiers, return_type, params, body, .. } = node.shape()
        else {
            return self.error(node.span(), Cause::SyntaxError, []);
        };
        let mut header = self.attributes(Some(attributes));
        let return_type = return_type.map(|written| {
            let (_, ty) = unwrap_ref(written);
            self.type_node(ty)
        });
        header.extend(return_type);
        let mut parameters = Vec::new();
        for parameter in each(params) {
            let Shape::Parameter { ref_kind: passing, ty, name, attributes, .. } =
                parameter.shape()
            else {
                continue;
            };
            let written = ty.map(|_| self.names.parameter(parameter));
            // `parameter_parts` binds the type again and keeps its mentions, so these are dropped.
            self.take_mentions();
            if ty.is_some() || !attributes.is_empty() {
                header.push(self.parameter_parts(parameter));
            }
            parameters.push(LambdaParameter {
                name: name.name(),
                span: name.span(),
                ref_kind: ref_kind(passing),
                written,
            });
        }
        let parameters = params.is_some().then_some(parameters);
        let mut lambda = self.new_lambda(Form::Written(body), parameters, node);
        lambda.return_type = return_type.map(|ty| self.type_of(ty));
        lambda.arrow = arrow_of(node, body);
        lambda.is_async = modifiers.contains(Modifiers::ASYNC);
        self.defer(Pending::Lambda(lambda), node.span(), None, header)
    }

    /// Captures what surrounds the lambda that `node` is or stands for.
    pub(super) fn new_lambda(
        &mut self,
        form: Form<'t>,
        parameters: Option<Vec<LambdaParameter>>,
        node: Node<'t>,
    ) -> Lambda<'t> {
        let span = node.span();
        let mut surroundings = TyList::new();
        if self.locals.is_in_lambda() {
            for &name in self.lambdas.mentioned.entry(span).or_insert_with(|| names_in(node)).iter()
            {
                surroundings.extend(self.locals.type_in_lambda(name, span.start));
            }
        }
        let range_count = match &form {
            Form::Written(_) => 0,
            Form::Query(query) => query.range_count(),
        };
        Lambda {
            form,
            parameters,
            return_type: None,
            is_async: false,
            arrow: span,
            frame: self.locals.current,
            is_checked: self.is_checked,
            identity: Identity { span, range_count, surroundings },
        }
    }

    /// The body of a lambda, bound for the parameters that a delegate offers.
    pub(super) fn trial(&mut self, lambda: &Lambda<'t>, offered: &[Parameter]) -> Rc<Trial> {
        let types = lambda.parameter_types().unwrap_or_else(|| {
            let type_at = |position: usize| match offered.get(position) {
                Some(parameter) => parameter.ty,
                None => self.m.unknown(Cause::NoMatchingOverload),
            };
            (0..lambda.parameter_count()).map(type_at).collect()
        });
        let key = (lambda.identity.clone(), types.clone());
        if let Some(trial) = self.lambdas.trials.get(&key) {
            return Rc::clone(trial);
        }

        let outer_function = std::mem::replace(&mut self.function, Function::Lambda);
        let outer_returns = std::mem::take(&mut self.lambdas.returns);
        let frame = self.locals.new_frame(lambda.frame);
        let (parameters, body) = self.in_frame(frame, |binder| {
            binder.in_checked(lambda.is_checked, |binder| binder.lambda_body(lambda, &types))
        });
        let returns = std::mem::replace(&mut self.lambdas.returns, outer_returns);
        self.function = outer_function;

        let is_block = matches!(self.node(body).kind, BoundKind::Block);
        let returns = is_block.then_some(returns);
        let trial = Rc::new(Trial { parameters, body, returns, end: OnceCell::new() });
        self.lambdas.trials.insert(key, Rc::clone(&trial));
        trial
    }

    /// Declares the parameters with these types and binds the body. It gives the nodes of both.
    fn lambda_body(&mut self, lambda: &Lambda<'t>, types: &[Ty]) -> (Children, BoundId) {
        let body = match &lambda.form {
            Form::Written(body) => *body,
            Form::Query(query) => return (Children::new(), self.query_lambda_body(query, types)),
        };
        let parameters = lambda.parameters.as_deref().unwrap_or_default();
        let has_discards = underscores_are_discards(parameters.iter().map(|it| it.name));
        let mut declared = Children::new();
        for (&LambdaParameter { name, span, .. }, &ty) in parameters.iter().zip(types) {
            declared.push(if has_discards && name == "_" {
                self.add(BoundKind::Discard, span, Some(ty), [])
            } else {
                self.declare(Symbol::LambdaParameter { name, at: span.start }, span, ty)
            });
        }
        let body = match body.kind() {
            Kind::Block => self.statement(body),
            _ => self.value(body),
        };
        (declared, body)
    }

    /// Makes the final node, of type `ty`. Where the signature has unknown types, so do the
    /// parameters.
    pub(super) fn finish_lambda(
        &mut self,
        id: BoundId,
        lambda: &Lambda<'t>,
        signature: &Signature,
        ty: Ty,
    ) -> BoundId {
        let trial = self.trial(lambda, &signature.parameters);
        let declared = lambda.return_type.unwrap_or(signature.ty);
        let result = self.lambda_result(lambda, declared).unwrap_or(declared);
        let body = match &trial.returns {
            Some(returns) => self.with_converted_returns(trial.body, returns, result),
            None if self.m.is(result, Known::Void) => self.settle(trial.body),
            None => {
                let value = self.convert(trial.body, result);
                self.add(BoundKind::Return, self.span(value), None, [value])
            }
        };
        let mut parts = self.node(id).children.clone();
        parts.extend_from_slice(&trial.parameters);
        parts.push(body);
        self.rebuilt(id, BoundKind::Lambda, Some(ty), parts)
    }

    /// Converts the value of each `return` in a statement. The statements on the way to one are
    /// copied, so that the trial stays as it is for other targets.
    fn with_converted_returns(&mut self, id: BoundId, returns: &[BoundId], result: Ty) -> BoundId {
        let span = self.span(id);
        let position = returns.partition_point(|&it| self.span(it).start < span.start);
        let first_inside = match returns.get(position) {
            Some(&statement) if span.covers(self.span(statement)) => statement,
            _ => return id,
        };
        let mut parts = self.node(id).children.clone();
        for part in &mut parts {
            *part = if first_inside == id {
                self.convert(*part, result)
            } else {
                self.with_converted_returns(*part, returns, result)
            };
        }
        self.rebuilt(id, self.node(id).kind.clone(), None, parts)
    }
}

fn arrow_of(lambda: Node<'_>, body: Node<'_>) -> Span {
    let start = lambda.span().start;
    let head = lambda.text().get(..body.span().start.saturating_sub(start) as usize).unwrap_or("");
    let offset = head.rfind("=>").or_else(|| head.find("delegate")).unwrap_or(0);
    Span::new(start + offset as u32, start + head.trim_end().len().max(offset) as u32)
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
