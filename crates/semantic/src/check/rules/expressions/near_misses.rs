//! Types and members that have the name which was looked for, but that lookup passed over: they are
//! out of reach, take other type arguments, or cannot be called.

use sharpsight_syntax::{Kind, Shape, Span};

use super::names::InaccessibleName;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::syntax_at;
use crate::lookup::{MemberLookup, Wanted};
use crate::names::{Found, Meaning};
use crate::{MemberKind, Name, Premise, Remedy, Ty, Unresolved};

problems! {
    /// `List<int, int>`. `found` is the type of that name, or the one that has such a method.
    WrongTypeArgumentCount { name: Name, found: Option<Ty>, lookup: Premise } => {
        code: Error(305),
        premise: *lookup,
        message: "{name} takes another number of type arguments",
        remedy: Remedy::Using,
    }

    /// `text.Length<int>`, or `T<int>` for a type parameter.
    NeverGeneric { name: Name, found: Option<Ty>, lookup: Premise } => {
        code: Error(307),
        premise: *lookup,
        message: "{name} is no declared type or method, and takes no type arguments",
    }

    /// `String<int>`
    NotGeneric { name: Name, found: Option<Ty>, lookup: Premise } => {
        code: Error(308),
        premise: *lookup,
        message: "{name} takes no type arguments",
        remedy: Remedy::Using,
    }

    /// `text.get_Length()`
    AccessorCalled { name: Name, found: Option<Ty>, lookup: Premise } => {
        code: Error(571),
        premise: *lookup,
        message: "{name} is an accessor or an operator, and cannot be called by name",
    }

    /// `text.Length()`, or `Cart()` without `new`.
    NotAMethod { name: Name, found: Option<Ty>, lookup: Premise } => {
        code: Error(1955),
        premise: *lookup,
        message: "{name} is not a method",
    }
}

/// No generic type in use has more type parameters.
const MOST_TYPE_PARAMETERS: usize = 17;

/// Nested types are in no index, so each arity of theirs costs a search. Few have more than this.
const MOST_NESTED_TYPE_PARAMETERS: usize = 4;

pub(super) enum NearType {
    Inaccessible(Ty),
    /// Lookup finds it, so it was passed over for being called.
    Called(Ty),
    /// It is a namespace, an alias or a type parameter.
    NeverGeneric,
    NotGeneric(Ty),
    OtherArity(Ty),
}

/// Looks again for the `name` that is written at `site`, in `left` or else in scope, with any arity
/// and accessibility.
pub(super) fn near_type(
    check: &BodyCheck<'_>,
    left: Option<Meaning>,
    name: Name,
    site: Span,
) -> Option<NearType> {
    let model = check.model;
    let mut names = check.names.quiet();
    if check.site.kind == crate::BodyKind::Directives
        && syntax_at(check, site.start).ancestors().any(|it| it.kind() == Kind::UsingDirective)
    {
        names = names.in_usings_of(names.file, names.scope);
    }
    names.cx.ignores_access = true;
    let is_declared = !model.index(names.cx.compilation.world).types_named(name).is_empty();
    let find = |arity: usize| match left {
        Some(left) => names.member_of(left, name, arity).ok(),
        // Most names that are not found are declared nowhere, which leaves only nested types.
        None if !is_declared && arity > 0 => {
            check.types_around().find_map(|ty| names.nested(ty, name, arity))
        }
        None => names.lookup(name, arity).ok(),
    };
    let most = if is_declared { MOST_TYPE_PARAMETERS } else { MOST_NESTED_TYPE_PARAMETERS };
    let (arity, nearest) = (0..=most).find_map(|arity| Some((arity, find(arity)?)))?;
    let written = match syntax_at(check, site.start).shape() {
        Shape::Name { type_args, .. } => type_args.len(),
        _ => 0,
    };
    let exact = find(written);
    let Found::Definition { def, .. } = exact.unwrap_or(nearest) else {
        return (written > 0).then_some(NearType::NeverGeneric);
    };
    let ty = model.instance_type(def);
    let is_accessible = check.names.cx.can_access_type(def);
    Some(match (exact.is_some(), is_accessible) {
        (true, true) => NearType::Called(ty),
        (true, false) => NearType::Inaccessible(ty),
        // What an assembly keeps to itself is not seen at all.
        (false, false) if !model.is_source(def) => return None,
        (false, _) if arity == 0 => NearType::NotGeneric(ty),
        (false, _) => NearType::OtherArity(ty),
    })
}

impl NearType {
    pub fn report(self, check: &mut BodyCheck<'_>, site: Span, name: Name, lookup: Premise) {
        let (near, found) = match self {
            Self::Inaccessible(ty) => {
                return check.report(site, InaccessibleName { name, found: Some(ty), lookup });
            }
            Self::Called(ty) if is_called(check, site) => (NearMember::NotAMethod, Some(ty)),
            Self::Called(_) => return,
            Self::NeverGeneric => (NearMember::NeverGeneric, None),
            Self::NotGeneric(ty) => (NearMember::NotGeneric, Some(ty)),
            Self::OtherArity(ty) => (NearMember::OtherArity, Some(ty)),
        };
        near.report(check, site, name, found, lookup);
    }
}

fn is_called(check: &BodyCheck<'_>, site: Span) -> bool {
    let parent = syntax_at(check, site.start).parent();
    parent.is_some_and(|parent| matches!(parent.shape(), Shape::Invocation { .. }))
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NearMember {
    /// It is a field, a property or a type, and is called.
    NotAMethod,
    /// It is a field or a property, and has type arguments.
    NeverGeneric,
    NotGeneric,
    OtherArity,
    Accessor,
}

/// Looks for a name in `ty` again, whether or not it is called and whatever its arity.
pub(super) fn near_member(
    check: &BodyCheck<'_>,
    ty: Ty,
    sought: &Unresolved,
) -> Option<NearMember> {
    let find = |name| {
        check.names.cx.lookup_member(ty, Wanted { through: Some(ty), ..Wanted::named(name) })
    };
    let has_type_args = !sought.type_args.is_empty();
    match find(sought.name) {
        MemberLookup::Value(_) if has_type_args => Some(NearMember::NeverGeneric),
        MemberLookup::Type { .. } if has_type_args => Some(NearMember::NotGeneric),
        MemberLookup::Value(_) | MemberLookup::Type { .. } => Some(NearMember::NotAMethod),
        MemberLookup::Methods(methods) if has_type_args => {
            let is_generic = |id| !check.model.member(id).type_params.is_empty();
            let has_generic = methods.iter().any(|method| is_generic(method.id));
            Some(if has_generic { NearMember::OtherArity } else { NearMember::NotGeneric })
        }
        MemberLookup::Nothing => {
            let (prefix, rest) = sought.name.as_str().split_once('_')?;
            let kind = match prefix {
                "get" | "set" => MemberKind::Property,
                "add" | "remove" => MemberKind::Event,
                _ => return None,
            };
            let MemberLookup::Value(member) = find(rest.into()) else { return None };
            (check.model.member(member.id).kind == kind).then_some(NearMember::Accessor)
        }
        _ => None,
    }
}

impl NearMember {
    pub fn report(
        self,
        check: &mut BodyCheck<'_>,
        site: Span,
        name: Name,
        found: Option<Ty>,
        lookup: Premise,
    ) {
        match self {
            Self::NotAMethod => check.report(site, NotAMethod { name, found, lookup }),
            Self::NeverGeneric => check.report(site, NeverGeneric { name, found, lookup }),
            Self::NotGeneric => check.report(site, NotGeneric { name, found, lookup }),
            Self::OtherArity => check.report(site, WrongTypeArgumentCount { name, found, lookup }),
            Self::Accessor => check.report(site, AccessorCalled { name, found, lookup }),
        }
    }
}
