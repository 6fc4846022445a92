//! The node of a call for which no member was chosen. It keeps all that is still known: the
//! candidates, the cause, and the types on which the candidates agree.

use sharpsight_syntax::Span;

use super::groups::Group;
use super::overloads::{Applicable, Argument, Arguments, Doubt, Outcome, Request};
use super::{Binder, Lookup, Mistake};
use crate::{BoundId, Cause, MemberId, Role, Ty, Unresolved, Usage, Use};

impl Binder<'_, '_> {
    /// Describes a call for which nothing was chosen: its cause, its candidates and its mistake.
    pub(super) fn failure(
        &mut self,
        group: &Group,
        lookup: Lookup,
        outcome: &Outcome,
        role: Role,
        arguments: &[Argument],
    ) -> Unresolved {
        let mut failure = match *outcome {
            Outcome::Undecided(Cause::Ambiguous, _) => {
                group.failure(role, Cause::Ambiguous).because(Mistake::AmbiguousCall { lookup })
            }
            Outcome::Undecided(cause, _) | Outcome::Doubtful(cause, _) => {
                group.failure(role, cause)
            }
            _ => self.nothing_applies(group, lookup, role, arguments),
        };
        failure.candidates = match outcome {
            Outcome::Undecided(_, rivals) => rivals.iter().map(|rival| rival.target.id).collect(),
            _ => self.possible_meanings(group),
        };
        failure.type_args = group.type_args.clone();
        failure
    }

    fn nothing_applies(
        &mut self,
        group: &Group,
        lookup: Lookup,
        role: Role,
        arguments: &[Argument],
    ) -> Unresolved {
        let m = self.m;
        let values: Vec<_> = arguments.iter().map(|argument| argument.value).collect();
        let receiver = group.receiver.node().map(|receiver| self.type_of(receiver));
        let mut types = values.iter().filter_map(|&value| self.node(value).ty).chain(receiver);
        let unknown = types.find_map(|ty| m.unknown_around(ty)).or(self.cause_in(&values));
        let misfit = self.misfit(group, Request::new(arguments)).map(Box::new);
        // No type that a `dynamic` argument has at run time would make a candidate apply.
        let unknown = unknown.filter(|&cause| cause != Cause::Dynamic || misfit.is_none());

        let admits = group.receiver.admits();
        let has_usable = group.methods.iter().any(|it| admits.member(m.member(it.id).is_static()));
        if receiver.is_some()
            && !has_usable
            && let Lookup::Member { receiver, access } = lookup
        {
            // A missing package may hold an extension method of that name.
            let cause = unknown.unwrap_or(self.cx.not_found());
            let mistake = Mistake::NoMethodForReceiver { receiver, access, misfit };
            return group.failure(role, cause).because(mistake);
        }
        let mistake = Mistake::NoApplicableMember { lookup, misfit, is_sure: unknown.is_none() };
        group.failure(role, unknown.unwrap_or(Cause::NoMatchingOverload)).because(mistake)
    }

    /// All that a group can mean. The list is empty where an unknown base could declare more.
    fn possible_meanings(&self, group: &Group) -> Vec<MemberId> {
        let receiver = group.receiver.node().map(|receiver| self.type_of(receiver));
        if receiver.or(self.own_type()).is_some_and(|ty| self.m.supertypes(ty).unknown.is_some()) {
            return Vec::new();
        }
        let mut members: Vec<_> = group.methods.iter().map(|method| method.id).collect();
        if receiver.is_some() {
            members.extend(self.extension_scopes(group.name).into_iter().flatten());
        }
        members
    }

    /// Makes the node of a call that could mean any of `rivals`. The types on which they all agree
    /// still hold: `Math.Sign(missing)` is an `int`. So do those of lambdas and `out var`s.
    pub(super) fn undecided_call(
        &mut self,
        failure: Unresolved,
        rivals: &[Applicable],
        receiver: Option<BoundId>,
        mut arguments: Arguments,
        span: Span,
    ) -> BoundId {
        // A call that is bound at run time is `dynamic`, whatever its candidates return.
        let rivals = if failure.cause == Cause::Dynamic { &[] } else { rivals };
        let misfit = failure.mistake.as_ref().and_then(Mistake::misfit);
        let telling = misfit.map(|it| it.reason.telling_conversions()).unwrap_or_default();
        for (position, argument) in arguments.iter_mut().enumerate() {
            if let Some(&(value, to)) = telling.iter().find(|(value, _)| *value == argument.value) {
                argument.value = self.convert(value, to);
            }
            let parameter_type =
                |rival: &Applicable| rival.fits[position + usize::from(rival.is_extension)].ty;
            if self.pending(argument.value).is_some()
                && let Some(ty) = self
                    .agreed_type(rivals, parameter_type)
                    .or_else(|| self.type_for_faulty_lambda(rivals, parameter_type))
            {
                argument.value = self.convert(argument.value, ty);
            }
        }
        let bound = self.failed_call(failure, receiver, &arguments, span);
        if let Some(ty) = self.agreed_type(rivals, |rival| rival.returns) {
            self.fresh(bound).ty = Some(ty);
        }
        bound
    }

    /// In `query.Any(it => it.Missing)`, the lambda fails for each overload, though all give `it`
    /// the same type. Any of their delegates then serves to bind the body, and so to find its
    /// mistake.
    fn type_for_faulty_lambda(
        &self,
        rivals: &[Applicable],
        type_in: impl Fn(&Applicable) -> Ty,
    ) -> Option<Ty> {
        let m = self.m;
        let parameter_types = |rival: &Applicable| {
            let signature = m.invoke_signature(m.delegate_within(type_in(rival))?)?;
            Some(signature.parameters.iter().map(|it| it.ty).collect::<Vec<_>>())
        };
        let first = rivals.first()?;
        let wanted = parameter_types(first)?;
        let agrees = |rival: &Applicable| {
            rival.doubt == Doubt::LambdaBody && parameter_types(rival).as_ref() == Some(&wanted)
        };
        rivals.iter().all(agrees).then(|| type_in(first))
    }

    fn agreed_type(
        &self,
        rivals: &[Applicable],
        type_in: impl Fn(&Applicable) -> Ty,
    ) -> Option<Ty> {
        let first = type_in(rivals.first()?);
        rivals.iter().all(|rival| self.m.same_type(type_in(rival), first)).then_some(first)
    }

    /// Makes the node of a call of which nothing is known. The names of its named arguments are
    /// unresolved with it.
    pub(super) fn failed_call(
        &mut self,
        failure: Unresolved,
        receiver: Option<BoundId>,
        arguments: &[Argument],
        span: Span,
    ) -> BoundId {
        let cause = failure.cause;
        let mut mentions = Vec::new();
        for (name, site) in arguments.iter().filter_map(|argument| argument.name) {
            let parameter = Unresolved::new(name, site, Role::Name, cause);
            mentions.push(Use::unresolved(parameter, Usage::Write));
        }
        let operands = receiver.into_iter().chain(arguments.iter().map(|argument| argument.value));
        let bound = self.fail(failure, span, operands);
        self.with_mentions(bound, mentions);
        // Late binding is no error, of the call or of those names.
        if cause == Cause::Dynamic {
            self.fresh(bound).broken = false;
        }
        bound
    }
}
