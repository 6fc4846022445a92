//! Why no candidate applies, as the compiler would put it.

use sharpsight_syntax::Span;

use super::applicability::map_arguments;
use super::{Argument, Arguments, Instances, Request};
use crate::bind::groups::Group;
use crate::bind::{Binder, Pending};
use crate::types::Substitution;
use crate::{MemberId, MemberKind, MemberRef, Name, Parameter, RefKind, Ty, TyList};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Misfit {
    pub code: u16,
    /// The candidate that comes nearest.
    pub member: MemberId,
    /// The argument at fault, if there is one.
    pub argument: Option<Span>,
    /// Of the parameter or the named argument.
    pub name: Name,
    /// The parameter's type, then the argument's; without an argument at fault, those of all the
    /// arguments.
    pub types: TyList,
}

impl Misfit {
    pub fn new(code: u16, member: MemberId) -> Self {
        Self { code, member, argument: None, name: Name::default(), types: TyList::new() }
    }
}

/// The compiler reports the first of these that any candidate gives.
const PRECEDENCE: [u16; 14] =
    [120, 176, 311, 1503, 1620, 1615, 1660, 1662, 1593, 411, 1739, 7036, 1501, 1061];

impl Binder<'_, '_> {
    /// For a call to which nothing applies. None if something unknown may be the reason.
    pub(in crate::bind) fn misfit(
        &mut self,
        group: &Group,
        arguments: &[Argument],
    ) -> Option<Misfit> {
        let m = self.m;
        let request = Request {
            type_args: &group.type_args,
            instances: group.receiver.instances(),
            ..Request::new(arguments)
        };
        let mut originals: Vec<_> =
            group.methods.iter().map(|method| m.least_overridden(method)).collect();
        let mut seen = rustc_hash::FxHashSet::default();
        originals.retain(|method| seen.insert(method.id));
        let own: Option<Vec<_>> =
            originals.iter().map(|method| self.misfit_of(method, request)).collect();
        let (own, mut extensions) = (own?, Vec::new());
        if let Some(receiver) = group.receiver.node() {
            let arguments: Arguments =
                [Argument::of(receiver)].into_iter().chain(arguments.iter().copied()).collect();
            let on_receiver = Request {
                arguments: &arguments,
                is_extension: true,
                instances: Instances::Too,
                ..request
            };
            for id in self.extension_scopes(group.name).concat() {
                let is_static = m.is_in_extension_block(id) && m.member(id).is_static();
                if m.member(id).kind == MemberKind::Method && request.instances.admit(is_static) {
                    let method = MemberRef::new(id, m.instance_type(m.member(id).owner));
                    extensions.push(self.misfit_of(&method, on_receiver)?);
                }
            }
        }
        let all = if own.is_empty() { extensions } else { own };
        let lacking = all.iter().filter(|misfit| misfit.code == 7036).count();
        let nearest = all
            .into_iter()
            .min_by_key(|misfit| PRECEDENCE.iter().position(|&code| code == misfit.code))?;
        Some(if nearest.code == 7036 && lacking > 1 {
            Misfit { code: 1501, ..nearest }
        } else {
            nearest
        })
    }

    fn misfit_of(&mut self, member: &MemberRef, request: Request<'_>) -> Option<Misfit> {
        let (m, arguments) = (self.m, request.arguments);
        let candidate = self.candidate(member, request.is_extension);
        let parameters = &candidate.signature.parameters;
        let plain = |code, name| Misfit { name, ..Misfit::new(code, member.id) };
        let is_foreign =
            request.is_extension && !self.may_receive(arguments[0].value, parameters.first()?.ty);
        if is_foreign
            || (!request.type_args.is_empty()
                && request.type_args.len() != candidate.type_params.len())
        {
            return Some(plain(1061, Name::default()));
        }
        let rest = parameters.last().filter(|last| last.is_params);
        let expanded = rest.and_then(|_| map_arguments(arguments, parameters, true, true));
        let element = match rest.filter(|_| expanded.is_some()) {
            Some(rest) => Some(self.collection_element(rest.ty)?),
            None => None,
        };
        let Some(map) = expanded.or_else(|| map_arguments(arguments, parameters, false, true))
        else {
            let (code, name, argument) = unmapped(arguments, parameters);
            return Some(Misfit { argument, ..plain(code, name) });
        };
        let formal = |(&argument, &position): (&Argument, &u16)| {
            let (parameter, is_last) =
                (parameters[usize::from(position)], usize::from(position) + 1 == parameters.len());
            (argument, element.filter(|_| is_last).unwrap_or(parameter.ty), parameter.ref_kind)
        };
        let formals: Vec<_> = arguments.iter().zip(&map).map(formal).collect();
        let is_whole = |ty: Ty| m.unknown_around(ty).is_none();
        let is_sound = |b: &Self, argument: Argument, to: Ty| {
            !b.node(argument.value).broken
                && b.node(argument.value).ty.is_none_or(is_whole)
                && is_whole(to)
        };
        let all_sound = formals.iter().all(|&(argument, to, _)| is_sound(self, argument, to))
            && request.type_args.iter().copied().all(is_whole);
        let types = arguments.iter().filter_map(|argument| self.node(argument.value).ty);
        let types: TyList = types.chain(request.type_args.iter().copied()).collect();
        let of_all = |code| {
            all_sound.then(|| Misfit { types: types.clone(), ..plain(code, Name::default()) })
        };
        let type_args = match request.type_args {
            [] => self.infer(&candidate.type_params, &formals),
            given => Some(given.into()),
        };
        let Some(type_args) = type_args else { return of_all(411) };
        let substitution = Substitution::new(&candidate.type_params, &type_args);
        for (position, &(argument, to, wanted)) in formals.iter().enumerate() {
            let to = substitution.apply(m, to);
            if position == 0 && request.is_extension {
                if self.receiver_conversion(argument.value, to).is_none() {
                    return is_whole(to).then(|| plain(1061, Name::default()));
                }
            } else if self.argument_conversion(argument, to, wanted, false).is_none()
                && is_sound(self, argument, to)
            {
                return Some(Misfit {
                    argument: Some(self.span(argument.value)),
                    types: [to].into_iter().chain(self.node(argument.value).ty).collect(),
                    ..plain(
                        self.argument_code(argument, to, wanted),
                        parameters[usize::from(map[position])].name,
                    )
                });
            }
        }
        let is_static = m.member(member.id).is_static();
        if request.instances.admit(is_static) {
            return of_all(311)
                .filter(|_| !type_args.is_empty() && type_args.iter().copied().all(is_whole));
        }
        of_all(if is_static { 176 } else { 120 })
    }

    fn argument_code(&self, argument: Argument, to: Ty, wanted: RefKind) -> u16 {
        let m = self.m;
        match (
            self.pending(argument.value).as_deref(),
            m.delegate_within(to).and_then(|to| m.invoke_signature(to)),
        ) {
            (Some(Pending::Lambda(_)), None) => 1660,
            (Some(Pending::Lambda(lambda)), Some(signature)) => {
                let takes_others = lambda
                    .parameters
                    .as_ref()
                    .is_some_and(|own| own.len() != signature.parameters.len());
                if takes_others { 1593 } else { 1662 }
            }
            _ if argument.ref_kind != wanted && matches!(wanted, RefKind::Ref | RefKind::Out) => {
                1620
            }
            _ if argument.ref_kind != wanted && wanted == RefKind::None => 1615,
            _ => 1503,
        }
    }
}

/// The code, the name and the argument for arguments that cannot be paired with the parameters.
fn unmapped(arguments: &[Argument], parameters: &[Parameter]) -> (u16, Name, Option<Span>) {
    let names = || arguments.iter().filter_map(|argument| argument.name);
    if let Some((name, site)) =
        names().find(|(name, _)| parameters.iter().all(|parameter| parameter.name != *name))
    {
        return (1739, name, Some(site));
    }
    let positional =
        arguments.iter().rposition(|argument| argument.name.is_none()).map_or(0, |last| last + 1);
    let is_lacking =
        |p: &&Parameter| !p.optional && !p.is_params && names().all(|(name, _)| name != p.name);
    match parameters.iter().skip(positional).find(is_lacking) {
        Some(parameter) => (7036, parameter.name, None),
        None => (1501, Name::default(), None),
    }
}
