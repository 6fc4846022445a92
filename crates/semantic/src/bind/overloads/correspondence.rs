//! Which parameter each argument is for (the standard's "Corresponding parameters").

use smallvec::SmallVec;

use super::{Argument, Request};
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
        let may_repeat = Some(position) == rest && argument.name.is_none();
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
