//! Why no candidate of a call applies.
//!
//! Overload resolution only says that a candidate does not apply. To say why, each candidate is
//! tried again here, and the one that comes nearest speaks for the call. That is costly, so it is
//! done only for a body that is bound to be checked.

use rustc_hash::FxHashSet;

use super::applicability::Candidate;
use super::correspondence::{Form, corresponding_parameters, formals, why_unpaired};
use super::misfit::{BadArgument, Flaw, Misfit, Reason};
use super::{Argument, Formal, Request, Returns};
use crate::bind::groups::Group;
use crate::bind::{Binder, Pending, Purpose};
use crate::types::Substitution;
use crate::{BoundId, Cause, ConversionKind, MemberId, MemberKind, MemberRef, RefKind, Ty, TyList};

/// The lambdas among the arguments, each with every type that some candidate has offered it.
type Offers = Vec<(BoundId, Ty)>;

impl Binder<'_, '_> {
    /// Explains a call to which nothing applies. There is no explanation if something unknown may
    /// be the reason, or if an operand has an error of its own.
    pub(in crate::bind) fn misfit(
        &mut self,
        group: &Group,
        request: Request<'_>,
    ) -> Option<Misfit> {
        let values = request.arguments.iter().map(|argument| argument.value);
        if values.chain(group.receiver.node()).any(|operand| self.has_own_error(operand)) {
            return None;
        }
        if self.purpose != Purpose::Check {
            return self.lone_missing_argument(group, request);
        }
        let request =
            Request { type_args: &group.type_args, admits: group.receiver.admits(), ..request };
        let mut offers = Offers::new();
        let own = self.own_misfits(group, request, &mut offers)?;
        let extensions = self.extension_misfits(group, request, &mut offers)?;
        let misfits = if own.is_empty() { extensions } else { own };

        let lacks_argument = |it: &Misfit| matches!(it.reason, Reason::MissingArgument { .. });
        let lacking_count = misfits.iter().filter(|misfit| lacks_argument(misfit)).count();
        let mut nearest = misfits.into_iter().min_by_key(|misfit| misfit.reason.distance())?;
        // When several overloads lack an argument, no one parameter is to blame.
        if lacks_argument(&nearest) && lacking_count > 1 {
            nearest.reason = Reason::ArgumentCount;
        }
        // A missing package may hold the extension that was meant, with other delegates.
        let is_own = self.m.is_source(self.m.member(nearest.candidate).owner);
        if self.cx.not_found() == Cause::NotFound || group.receiver.node().is_none() || is_own {
            let lambdas = self.faulty_lambdas(&offers);
            if !lambdas.is_empty() {
                nearest.reason = Reason::LambdaBodies(lambdas);
            }
        }
        Some(nearest)
    }

    /// The one explanation that costs nothing, and so is given for any purpose.
    fn lone_missing_argument(&self, group: &Group, request: Request<'_>) -> Option<Misfit> {
        let [only] = &group.methods[..] else { return None };
        let reason = why_unpaired(request.arguments, &self.m.signature(only.id).parameters);
        matches!(reason, Reason::MissingArgument { .. })
            .then_some(Misfit { candidate: only.id, reason })
    }

    /// Whether an operand has an error that is none of a missing package's doing.
    fn has_own_error(&self, operand: BoundId) -> bool {
        let node = self.node(operand);
        match node.ty.and_then(|ty| self.m.unknown_cause(ty)) {
            Some(cause) => cause != Cause::MissingReference,
            None => node.broken && self.cx.not_found() == Cause::NotFound,
        }
    }

    /// Each lambda whose body has an error as one of the types on offer, with the first such type.
    fn faulty_lambdas(&mut self, offers: &Offers) -> Offers {
        let mut faulty = Offers::new();
        for &(value, to) in offers {
            if faulty.iter().all(|&(other, _)| other != value) && self.has_faulty_body(value, to) {
                faulty.push((value, to));
            }
        }
        faulty
    }

    fn own_misfits(
        &mut self,
        group: &Group,
        request: Request<'_>,
        offers: &mut Offers,
    ) -> Option<Vec<Misfit>> {
        let mut misfits = Vec::new();
        let mut seen = FxHashSet::default();
        for method in &group.methods {
            let original = self.m.least_overridden(method);
            // A method that another hides by its signature is no candidate.
            let is_hidden = |other: &Misfit| self.hides_by_signature(other.candidate, &original);
            if seen.insert(original.id) && !misfits.iter().any(is_hidden) {
                let reason = self.why_inapplicable(&original, request, offers)?;
                misfits.push(Misfit { candidate: original.id, reason });
            }
        }
        Some(misfits)
    }

    fn hides_by_signature(&self, derived: MemberId, base: &MemberRef) -> bool {
        let m = self.m;
        let (own, other) = (m.member(derived).owner, m.member(base.id).owner);
        own != other && m.reaches(own, other) && m.same_parameters(derived, base.id)
    }

    /// Those of the innermost scope that has extension methods of the name.
    fn extension_misfits(
        &mut self,
        group: &Group,
        request: Request<'_>,
        offers: &mut Offers,
    ) -> Option<Vec<Misfit>> {
        let m = self.m;
        let Some(receiver) = group.receiver.node() else { return Some(Vec::new()) };
        let arguments = request.arguments_after(receiver);
        let on_receiver = request.as_extension(&arguments);
        let mut innermost = Vec::new();
        for scope in self.extension_scopes(group.name) {
            let mut misfits = Vec::new();
            for id in scope.into_iter().filter(|&id| m.member(id).kind == MemberKind::Method) {
                if let Some(method) = self.extension_candidate(id, request.admits) {
                    let reason = self.why_inapplicable(&method, on_receiver, offers)?;
                    misfits.push(Misfit { candidate: id, reason });
                }
            }
            if innermost.iter().all(|it: &Misfit| it.reason == Reason::TypeArgumentCount) {
                innermost.extend(misfits);
            }
        }
        Some(innermost)
    }

    /// Takes the steps of `applicable` again, and names the first that fails.
    fn why_inapplicable(
        &mut self,
        member: &MemberRef,
        request: Request<'_>,
        offers: &mut Offers,
    ) -> Option<Reason> {
        let (m, arguments) = (self.m, request.arguments);
        let candidate = self.candidate(member, request);
        let parameters = &candidate.signature.parameters;
        if !request.type_args.is_empty() && request.type_args.len() != candidate.type_params.len() {
            return Some(Reason::TypeArgumentCount);
        }

        // The expanded form explains more calls, so it is preferred.
        let rest = parameters.last().filter(|last| last.is_params && !request.is_conversion);
        let mut element = None;
        let mut positions = None;
        if let Some(rest) = rest
            && let Some(expanded) = corresponding_parameters(request, parameters, Form::Expanded)
        {
            element = Some(self.collection_element(rest.ty)?);
            positions = Some(expanded);
        }
        let Some(positions) =
            positions.or_else(|| corresponding_parameters(request, parameters, Form::Normal))
        else {
            if candidate.type_params.is_empty() && !request.is_extension {
                let pairs = arguments.iter().zip(parameters).filter(|(it, _)| it.name.is_none());
                offers.extend(pairs.map(|(argument, parameter)| (argument.value, parameter.ty)));
            }
            return Some(why_unpaired(arguments, parameters));
        };
        let formals = formals(arguments, parameters, &positions, element);

        let is_whole = |ty: Ty| m.unknown_around(ty).is_none();
        let is_all_sound = formals.iter().all(|formal| self.is_sound(formal.argument, formal.ty))
            && request.type_args.iter().copied().all(is_whole);
        let mut given: TyList = arguments.iter().filter_map(|it| self.node(it.value).ty).collect();
        given.extend_from_slice(request.type_args);
        let type_args = match request.type_args {
            [] => self.infer(&candidate.type_params, &formals),
            written => Some(written.into()),
        };
        let Some(type_args) = type_args else {
            if request.is_extension && self.infer_from_receiver(&candidate, &formals[0]).is_none() {
                return Some(Reason::OtherReceiver);
            }
            return is_all_sound.then_some(Reason::NotInferred { given });
        };

        let substitution = Substitution::new(&candidate.type_params, &type_args);
        let bad = self.bad_arguments(&candidate, &formals, &substitution, request, offers)?;
        if !bad.is_empty() {
            return Some(Reason::BadArguments(bad));
        }

        // Every argument can be passed, which leaves the receiver, the result and the constraints.
        let is_static = m.member(member.id).is_static();
        let ty = substitution.apply(m, candidate.signature.ty);
        let returns = Returns { ref_kind: candidate.signature.ref_kind, ty };
        if !is_all_sound {
            None
        } else if !request.admits.member(is_static) {
            Some(if is_static {
                Reason::IsStatic { given }
            } else {
                Reason::NeedsInstance { given }
            })
        } else if request.returns.is_some_and(|wanted| !self.can_return_as(returns, wanted)) {
            is_whole(ty).then_some(Reason::OtherResult { returns: ty })
        } else {
            let are_known = !type_args.is_empty() && type_args.iter().copied().all(is_whole);
            let method = self.constructed(member, &type_args);
            are_known.then_some(Reason::UnmetConstraints { method, given })
        }
    }

    /// The arguments that surely cannot be passed. If the receiver of an extension is among them,
    /// the others are not looked at.
    fn bad_arguments(
        &mut self,
        candidate: &Candidate<'_>,
        formals: &[Formal],
        substitution: &Substitution,
        request: Request<'_>,
        offers: &mut Offers,
    ) -> Option<Vec<BadArgument>> {
        let mut bad = Vec::new();
        for (index, formal) in formals.iter().enumerate() {
            let value = formal.argument.value;
            let parameter = candidate.signature.parameters[usize::from(formal.parameter)].name;
            let to = substitution.apply(self.m, formal.ty);
            if index == 0 && request.is_extension {
                if !self.takes_receiver(value, to, request) {
                    let is_sure = self.m.unknown_around(self.type_of(value)).is_none();
                    let receiver = BadArgument { flaw: Flaw::Receiver, value, parameter, to };
                    return is_sure.then(|| vec![receiver]);
                }
                continue;
            }
            offers.push((value, to));
            if self.argument_conversion(formal, to, request).is_none()
                && self.is_sound(formal.argument, to)
            {
                bad.push(BadArgument { flaw: self.flaw_of(formal, to)?, value, parameter, to });
            }
        }
        Some(bad)
    }

    fn takes_receiver(&mut self, receiver: BoundId, to: Ty, request: Request<'_>) -> bool {
        self.may_receive(receiver, to)
            && self.receiver_conversion(receiver, to).is_some_and(|conversion| {
                !request.is_conversion || conversion.kind != ConversionKind::Span
            })
    }

    /// Whether the argument has no error of its own, and all is known of its type and of `to`.
    fn is_sound(&self, argument: Argument, to: Ty) -> bool {
        let value = self.node(argument.value);
        let is_whole = |ty: Ty| self.m.unknown_around(ty).is_none();
        !value.broken && value.ty.is_none_or(is_whole) && is_whole(to)
    }

    fn flaw_of(&mut self, formal: &Formal, to: Ty) -> Option<Flaw> {
        let (value, written, wanted) =
            (formal.argument.value, formal.argument.ref_kind, formal.ref_kind);
        let is_read_only = matches!(wanted, RefKind::In | RefKind::RefReadonly);
        let keywords_agree = written == wanted || is_read_only && written != RefKind::Out;
        Some(match self.pending(value).as_deref() {
            Some(Pending::Lambda(lambda)) if keywords_agree => {
                Flaw::Lambda(self.lambda_flaw(lambda, to))
            }
            Some(Pending::Group(group)) if self.m.is_delegate(to) => {
                Flaw::Group(self.group_flaw(group, to)?)
            }
            Some(Pending::Collection) if self.cx.not_found() == Cause::NotFound => Flaw::Collection,
            // No keyword would help `null` or a lambda.
            _ if keywords_agree || written == RefKind::None && self.node(value).ty.is_none() => {
                Flaw::NoConversion
            }
            _ if wanted == RefKind::None || is_read_only => Flaw::NeedlessKeyword(written),
            _ => Flaw::LacksKeyword(wanted),
        })
    }
}
