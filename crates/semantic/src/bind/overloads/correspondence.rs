//! Which parameter each argument is for (the standard's "Corresponding parameters").

use smallvec::SmallVec;

use super::{Argument, BadName, NameFlaw, Reason, Request};
use crate::{Parameter, RefKind, Ty};

/// The two ways to call `Sum(params int[] values)`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// `Sum(array)`. A member without `params` has only this form.
    Normal,
    /// `Sum(1, 2)` or `Sum()`
    Expanded,
}

/// An argument, with what its parameter asks of it.
#[derive(Clone, Copy)]
pub(in crate::bind) struct Formal {
    pub argument: Argument,
    /// The position of the parameter.
    pub parameter: u16,
    /// This may still mention the candidate's type parameters.
    pub ty: Ty,
    pub ref_kind: RefKind,
}

/// For each argument, the position of its parameter.
pub(super) type Positions = SmallVec<[u16; 8]>;

/// Pairs each argument with a parameter. That fails if an argument has none, if a parameter gets
/// two, or if one that needs an argument gets none.
pub(super) fn corresponding_parameters(
    request: Request<'_>,
    parameters: &[Parameter],
    form: Form,
) -> Option<Positions> {
    // This is the parameter that takes any number of arguments.
    let rest = match form {
        Form::Normal => None,
        Form::Expanded => parameters.len().checked_sub(1),
    };
    let mut positions = Positions::new();
    // Once a named argument is out of its place, as in `Add(b: 2, 1)`, all after it need names.
    let mut needs_names = false;
    for (index, argument) in request.arguments.iter().enumerate() {
        let position = match (argument.name, rest) {
            (Some((name, _)), _) => parameters.iter().position(|it| it.name == name)?,
            (None, _) if needs_names => return None,
            (None, Some(rest)) => index.min(rest),
            (None, None) if index < parameters.len() => index,
            (None, None) => return None,
        };
        needs_names |= argument.name.is_some() && position != index;
        // A `params` parameter that is named takes just that one argument.
        let mut earlier = request.arguments.iter().zip(&positions);
        let may_repeat = Some(position) == rest
            && argument.name.is_none()
            && !earlier.any(|(it, &at)| it.name.is_some() && usize::from(at) == position);
        if !may_repeat && positions.contains(&(position as u16)) {
            return None;
        }
        positions.push(position as u16);
    }
    for (position, parameter) in parameters.iter().enumerate() {
        let may_be_omitted = parameter.optional && !request.is_conversion || Some(position) == rest;
        if !may_be_omitted && !positions.contains(&(position as u16)) {
            return None;
        }
    }
    Some(positions)
}

/// Puts each argument beside its parameter. In the expanded form, `element` is the type that the
/// last parameter asks of each of its arguments.
pub(super) fn formals(
    arguments: &[Argument],
    parameters: &[Parameter],
    positions: &[u16],
    element: Option<Ty>,
) -> SmallVec<[Formal; 4]> {
    let formal = |(&argument, &parameter): (&Argument, &u16)| {
        let declared = &parameters[usize::from(parameter)];
        let is_last = usize::from(parameter) + 1 == parameters.len();
        match element {
            Some(ty) if is_last => Formal { argument, parameter, ty, ref_kind: RefKind::None },
            _ => Formal { argument, parameter, ty: declared.ty, ref_kind: declared.ref_kind },
        }
    };
    arguments.iter().zip(positions).map(formal).collect()
}

/// Why the arguments cannot be paired with the parameters.
pub(super) fn why_unpaired(arguments: &[Argument], parameters: &[Parameter]) -> Reason {
    let position_of = |name| parameters.iter().position(|parameter| parameter.name == name);
    let named = || arguments.iter().enumerate().filter_map(|(index, it)| Some((index, it.name?)));
    let bad_name = |flaw, (name, site)| Reason::BadName(BadName { flaw, name, site });
    let is_positional = |argument: &Argument| argument.name.is_none();

    let moved = named().find(|&(index, (name, _))| position_of(name).is_some_and(|it| it != index));
    if let Some((index, name)) = moved
        && arguments[index..].iter().any(is_positional)
    {
        return bad_name(NameFlaw::OutOfPlace, name);
    }
    let has_params = parameters.last().is_some_and(|last| last.is_params);
    for (index, argument) in arguments.iter().enumerate() {
        match argument.name {
            Some(name) if position_of(name.0).is_none() => {
                return bad_name(NameFlaw::NoSuchParameter, name);
            }
            None if index >= parameters.len() && !has_params => return Reason::ArgumentCount,
            _ => {}
        }
    }
    let is_given = |position: usize| arguments.get(position).is_some_and(is_positional);
    if let Some((_, name)) = named().find(|&(_, (name, _))| position_of(name).is_some_and(is_given))
    {
        return bad_name(NameFlaw::AlreadyGiven, name);
    }
    for (position, parameter) in parameters.iter().enumerate() {
        let is_named = named().any(|(_, (name, _))| name == parameter.name);
        if !parameter.optional && !parameter.is_params && !is_named && !is_given(position) {
            return Reason::MissingArgument { parameter: parameter.name };
        }
    }
    let repeated = named().find(|&(index, (name, _))| {
        named().any(|(earlier, (other, _))| earlier < index && other == name)
    });
    repeated.map_or(Reason::ArgumentCount, |(_, name)| bad_name(NameFlaw::Repeated, name))
}
