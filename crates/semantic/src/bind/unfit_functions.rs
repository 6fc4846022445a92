//! Why a lambda or a method group does not convert to a type.

use sharpsight_syntax::{LanguageVersion, Span};

use super::groups::Group;
use super::lambdas::Lambda;
use super::overloads::{Misfit, Outcome, Reason, Request, Returns};
use super::{Binder, Lookup, Mistake, Pending};
use crate::{BoundId, Cause, Known, MemberId, Name, Parameter, RefKind, Ty};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LambdaFlaw {
    /// The `=>`, or the keyword of an anonymous method.
    pub arrow: Span,
    pub reason: LambdaReason,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LambdaReason {
    NotDelegate,
    /// The target is an `Expression<T>` whose `T` is no delegate.
    TreeOfNonDelegate,
    /// The target, such as `object`, takes any delegate, but none can be inferred.
    NoNaturalType,
    WrittenResult,
    /// `delegate { }` cannot assign the `out` parameters of the delegate.
    OutParameters,
    ParameterCount,
    Parameters(Vec<UnfitParameter>),
    /// It is `async`, and the delegate returns no task.
    AsyncResult,
    /// Its signature fits, so the error is in its body.
    Body,
}

/// A parameter of a lambda that differs from the delegate's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct UnfitParameter {
    pub name: Name,
    pub span: Span,
    /// The type that it should have, if it has another.
    pub wanted_type: Option<Ty>,
    pub wanted_passing: RefKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GroupFlaw {
    pub name: Name,
    /// Where the name is written.
    pub site: Span,
    /// The name with its receiver.
    pub span: Span,
    pub lookup: Lookup,
    pub reason: GroupReason,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum GroupReason {
    NotDelegate,
    NoNaturalType,
    /// No method takes the parameters of the delegate.
    NoOverload,
    Ambiguous(Vec<MemberId>),
    /// One takes them, and is still of no use.
    Misfit(Box<Misfit>),
}

impl<'t> Binder<'_, 't> {
    /// The mistake of converting a lambda or a method group to `to`, unless something unknown may
    /// be the reason.
    pub(super) fn function_mistake(&mut self, id: BoundId, to: Ty) -> Option<Mistake> {
        match self.pending(id).as_deref()? {
            Pending::Lambda(lambda) => {
                Some(Mistake::UnfitLambda { flaw: self.lambda_flaw(lambda, to), to })
            }
            Pending::Group(group) => {
                Some(Mistake::UnfitGroup { flaw: Box::new(self.group_flaw(group, to)?), to })
            }
            _ => None,
        }
    }

    pub(super) fn lambda_flaw(&self, lambda: &Lambda<'t>, to: Ty) -> LambdaFlaw {
        LambdaFlaw { arrow: lambda.arrow, reason: self.lambda_reason(lambda, to) }
    }

    fn lambda_reason(&self, lambda: &Lambda<'t>, to: Ty) -> LambdaReason {
        let m = self.m;
        let Some(signature) = m.delegate_within(to).and_then(|it| m.invoke_signature(it)) else {
            let is_tree = matches!(m.known(to), Some(Known::Expression | Known::LambdaExpression));
            return if m.is(to, Known::ExpressionOf) {
                LambdaReason::TreeOfNonDelegate
            } else if self.takes_any_delegate(to) || is_tree && self.infers_delegates() {
                LambdaReason::NoNaturalType
            } else {
                LambdaReason::NotDelegate
            };
        };
        if lambda.return_type.is_some_and(|written| !m.may_be_same(written, signature.ty)) {
            return LambdaReason::WrittenResult;
        }
        let offered = &signature.parameters;
        let Some(own) = &lambda.parameters else {
            let has_out = offered.iter().any(|parameter| parameter.ref_kind == RefKind::Out);
            return if has_out { LambdaReason::OutParameters } else { LambdaReason::Body };
        };
        if own.len() != offered.len() {
            return LambdaReason::ParameterCount;
        }
        let mut unfit = Vec::new();
        for (own, offered) in own.iter().zip(offered) {
            if !self.parameter_fits(own, offered) {
                let differs = |written: Parameter| !m.may_be_same(written.ty, offered.ty);
                unfit.push(UnfitParameter {
                    name: own.name,
                    span: own.span,
                    wanted_type: own.written.is_some_and(differs).then_some(offered.ty),
                    wanted_passing: offered.ref_kind,
                });
            }
        }
        if !unfit.is_empty() {
            LambdaReason::Parameters(unfit)
        } else if self.lambda_result(lambda, signature.ty).is_none() {
            LambdaReason::AsyncResult
        } else {
            LambdaReason::Body
        }
    }

    /// Whether `value` is a lambda whose signature fits `to`, and whose body then has an error.
    pub(super) fn has_faulty_body(&mut self, value: BoundId, to: Ty) -> bool {
        let pending = self.pending(value);
        let Some(Pending::Lambda(lambda)) = pending.as_deref() else { return false };
        if self.m.unknown_within(to).is_some() {
            return false;
        }
        match self.lambda_reason(lambda, to) {
            LambdaReason::AsyncResult => true,
            LambdaReason::Body => self.conversion(value, to).is_none_or(|conversion| {
                conversion.has_errors && self.cx.not_found() == Cause::NotFound
            }),
            _ => false,
        }
    }

    pub(super) fn group_flaw(&mut self, group: &Group, to: Ty) -> Option<GroupFlaw> {
        let reason = self.group_reason(group, to)?;
        let start = group.receiver.node().map_or(group.site, |receiver| self.span(receiver)).start;
        let span = Span::new(start, group.site.end);
        Some(GroupFlaw {
            name: group.name,
            site: group.site,
            span,
            lookup: self.lookup_of(group),
            reason,
        })
    }

    fn group_reason(&mut self, group: &Group, to: Ty) -> Option<GroupReason> {
        let m = self.m;
        let Some(signature) = m.invoke_signature(to).filter(|_| m.is_delegate(to)) else {
            let is_open = self.takes_any_delegate(to);
            return Some(if is_open {
                GroupReason::NoNaturalType
            } else {
                GroupReason::NotDelegate
            });
        };
        if let Outcome::Undecided(_, rivals) = self.method_for(group, &signature) {
            return Some(GroupReason::Ambiguous(rivals.iter().map(|it| it.target.id).collect()));
        }
        let arguments = self.delegate_arguments(group, &signature.parameters);
        let returns = Some(Returns { ref_kind: signature.ref_kind, ty: signature.ty });
        let request = Request { is_conversion: true, returns, ..Request::new(&arguments) };
        let misfit = self.misfit(group, request)?;
        Some(match misfit.reason {
            Reason::NeedsInstance { .. }
            | Reason::IsStatic { .. }
            | Reason::OtherResult { .. }
            | Reason::UnmetConstraints { .. }
            | Reason::NotInferred { .. } => GroupReason::Misfit(Box::new(misfit)),
            _ => GroupReason::NoOverload,
        })
    }

    fn takes_any_delegate(&self, ty: Ty) -> bool {
        self.infers_delegates()
            && self.cx.is_same_or_reference(self.cx.ty(Known::MulticastDelegate), ty)
    }

    fn infers_delegates(&self) -> bool {
        self.cx.at_least(LanguageVersion::CSharp10)
    }
}
