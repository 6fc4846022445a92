//! Why no candidate of a call applies.
//!
//! Overload resolution only says that a candidate does not apply. To say why, each candidate is
//! tried again here, and the one that comes nearest speaks for the call. That is costly, so it is
//! done only for a body that is bound to be checked.

use rustc_hash::FxHashSet;
use sharpsight_syntax::Span;

use super::correspondence::{Form, corresponding_parameters, formals};
use super::{Argument, Formal, Request};
use crate::bind::groups::Group;
use crate::bind::{Binder, Pending, Purpose};
use crate::types::Substitution;
use crate::{MemberId, MemberKind, MemberRef, Name, Parameter, RefKind, Ty, TyList};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Misfit {
    pub candidate: MemberId,
    pub reason: Reason,
}

/// Why one candidate does not apply. `given` holds the types of all the arguments, and the written
/// type arguments.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reason {
    /// It would apply if it were accessible.
    Inaccessible,
    /// It would apply if there were an instance to call it on.
    NeedsInstance {
        given: TyList,
    },
    /// It would apply if it were called on its type.
    IsStatic {
        given: TyList,
    },
    UnmetConstraints {
        given: TyList,
    },
    BadArgument(BadArgument),
    NotInferred {
        given: TyList,
    },
    /// An argument is named, at `site`, after no parameter.
    NoSuchParameter {
        name: Name,
        site: Span,
    },
    MissingArgument {
        parameter: Name,
    },
    ArgumentCount,
    TypeArgumentCount,
    /// It is an extension method of some other type.
    OtherReceiver,
}

/// The first argument that cannot be passed to its parameter.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BadArgument {
    pub flaw: Flaw,
    pub span: Span,
    pub parameter: Name,
    /// `null`, a lambda and the like have no type.
    pub from: Option<Ty>,
    pub to: Ty,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Flaw {
    NoConversion,
    LacksRefOrOut,
    NeedlessRefOrOut,
    LambdaToNonDelegate,
    LambdaResult,
    LambdaParameterCount,
}

impl Reason {
    /// How far the candidate is from applying. The compiler reports the nearest.
    fn distance(&self) -> u8 {
        match self {
            Reason::Inaccessible => 0,
            Reason::NeedsInstance { .. } => 1,
            Reason::IsStatic { .. } => 2,
            Reason::UnmetConstraints { .. } => 3,
            Reason::BadArgument(argument) => match argument.flaw {
                Flaw::NoConversion => 4,
                Flaw::LacksRefOrOut => 5,
                Flaw::NeedlessRefOrOut => 6,
                Flaw::LambdaToNonDelegate => 7,
                Flaw::LambdaResult => 8,
                Flaw::LambdaParameterCount => 9,
            },
            Reason::NotInferred { .. } => 10,
            Reason::NoSuchParameter { .. } => 11,
            Reason::MissingArgument { .. } => 12,
            Reason::ArgumentCount => 13,
            Reason::TypeArgumentCount | Reason::OtherReceiver => 14,
        }
    }
}

impl Binder<'_, '_> {
    /// Explains a call to which nothing applies. There is no explanation if something unknown may
    /// be the reason, or if nobody will read it.
    pub(in crate::bind) fn misfit(
        &mut self,
        group: &Group,
        arguments: &[Argument],
    ) -> Option<Misfit> {
        if self.purpose != Purpose::Check {
            return None;
        }
        let request = Request {
            type_args: &group.type_args,
            admits: group.receiver.admits(),
            ..Request::new(arguments)
        };
        let own = self.own_misfits(group, request)?;
        let extensions = self.extension_misfits(group, request)?;
        let misfits = if own.is_empty() { extensions } else { own };

        let lacks_argument = |it: &Misfit| matches!(it.reason, Reason::MissingArgument { .. });
        let lacking_count = misfits.iter().filter(|misfit| lacks_argument(misfit)).count();
        let mut nearest = misfits.into_iter().min_by_key(|misfit| misfit.reason.distance())?;
        // When several overloads lack an argument, no one parameter is to blame.
        if lacks_argument(&nearest) && lacking_count > 1 {
            nearest.reason = Reason::ArgumentCount;
        }
        Some(nearest)
    }

    fn own_misfits(&mut self, group: &Group, request: Request<'_>) -> Option<Vec<Misfit>> {
        let mut misfits = Vec::new();
        let mut seen = FxHashSet::default();
        for method in &group.methods {
            let original = self.m.least_overridden(method);
            if seen.insert(original.id) {
                let reason = self.why_inapplicable(&original, request)?;
                misfits.push(Misfit { candidate: original.id, reason });
            }
        }
        Some(misfits)
    }

    fn extension_misfits(&mut self, group: &Group, request: Request<'_>) -> Option<Vec<Misfit>> {
        let m = self.m;
        let mut misfits = Vec::new();
        let Some(receiver) = group.receiver.node() else { return Some(misfits) };
        let arguments = request.arguments_after(receiver);
        let on_receiver = request.as_extension(&arguments);
        for id in self.extension_scopes(group.name).concat() {
            if m.member(id).kind == MemberKind::Method
                && let Some(method) = self.extension_candidate(id, request.admits)
            {
                let reason = self.why_inapplicable(&method, on_receiver)?;
                misfits.push(Misfit { candidate: id, reason });
            }
        }
        Some(misfits)
    }

    /// Takes the steps of `applicable` again, and names the first that fails.
    fn why_inapplicable(&mut self, member: &MemberRef, request: Request<'_>) -> Option<Reason> {
        let (m, arguments) = (self.m, request.arguments);
        let candidate = self.candidate(member, request);
        let parameters = &candidate.signature.parameters;
        if request.is_extension && !self.may_receive(arguments[0].value, parameters.first()?.ty) {
            return Some(Reason::OtherReceiver);
        }
        if !request.type_args.is_empty() && request.type_args.len() != candidate.type_params.len() {
            return Some(Reason::TypeArgumentCount);
        }

        // The expanded form explains more calls, so it is preferred.
        let mut element = None;
        let mut positions = None;
        if let Some(rest) = parameters.last().filter(|last| last.is_params)
            && let Some(expanded) = corresponding_parameters(request, parameters, Form::Expanded)
        {
            element = Some(self.collection_element(rest.ty)?);
            positions = Some(expanded);
        }
        let Some(positions) =
            positions.or_else(|| corresponding_parameters(request, parameters, Form::Normal))
        else {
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
            return is_all_sound.then_some(Reason::NotInferred { given });
        };

        let substitution = Substitution::new(&candidate.type_params, &type_args);
        for (index, formal) in formals.iter().enumerate() {
            let &Formal { argument, parameter, ref_kind, .. } = formal;
            let to = substitution.apply(m, formal.ty);
            if index == 0 && request.is_extension {
                if self.receiver_conversion(argument.value, to).is_none() {
                    return is_whole(to).then_some(Reason::OtherReceiver);
                }
            } else if self.argument_conversion(formal, to, request).is_none()
                && self.is_sound(argument, to)
            {
                return Some(Reason::BadArgument(BadArgument {
                    flaw: self.flaw_of(argument, to, ref_kind),
                    span: self.span(argument.value),
                    parameter: parameters[usize::from(parameter)].name,
                    from: self.node(argument.value).ty,
                    to,
                }));
            }
        }

        // Every argument can be passed, which leaves the receiver and the constraints.
        let is_static = m.member(member.id).is_static();
        if !is_all_sound {
            None
        } else if request.admits.member(is_static) {
            let are_known = !type_args.is_empty() && type_args.iter().copied().all(is_whole);
            are_known.then_some(Reason::UnmetConstraints { given })
        } else if is_static {
            Some(Reason::IsStatic { given })
        } else {
            Some(Reason::NeedsInstance { given })
        }
    }

    /// Whether the argument has no error of its own, and all is known of its type and of `to`.
    fn is_sound(&self, argument: Argument, to: Ty) -> bool {
        let value = self.node(argument.value);
        let is_whole = |ty: Ty| self.m.unknown_around(ty).is_none();
        !value.broken && value.ty.is_none_or(is_whole) && is_whole(to)
    }

    fn flaw_of(&self, argument: Argument, to: Ty, wanted: RefKind) -> Flaw {
        if let Some(Pending::Lambda(lambda)) = self.pending(argument.value).as_deref() {
            let delegate = self.m.delegate_within(to);
            let Some(signature) = delegate.and_then(|it| self.m.invoke_signature(it)) else {
                return Flaw::LambdaToNonDelegate;
            };
            return match &lambda.parameters {
                Some(own) if own.len() != signature.parameters.len() => Flaw::LambdaParameterCount,
                _ => Flaw::LambdaResult,
            };
        }
        match wanted {
            RefKind::Ref | RefKind::Out if argument.ref_kind != wanted => Flaw::LacksRefOrOut,
            RefKind::None if argument.ref_kind != wanted => Flaw::NeedlessRefOrOut,
            _ => Flaw::NoConversion,
        }
    }
}

/// Why the arguments cannot be paired with the parameters.
fn why_unpaired(arguments: &[Argument], parameters: &[Parameter]) -> Reason {
    let names = || arguments.iter().filter_map(|argument| argument.name);
    for (name, site) in names() {
        if parameters.iter().all(|parameter| parameter.name != name) {
            return Reason::NoSuchParameter { name, site };
        }
    }
    let positional_count =
        arguments.iter().rposition(|argument| argument.name.is_none()).map_or(0, |last| last + 1);
    for parameter in parameters.iter().skip(positional_count) {
        let is_named = names().any(|(name, _)| name == parameter.name);
        if !parameter.optional && !parameter.is_params && !is_named {
            return Reason::MissingArgument { parameter: parameter.name };
        }
    }
    Reason::ArgumentCount
}
