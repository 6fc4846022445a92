//! Simple names and type names that mean nothing, or not what they are used as.

use sharpsight_syntax::{Shape, Span};

use super::Rule;
use super::members::InaccessibleMember;
use crate::bind::Mistake;
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::lookup::{MemberLookup, Wanted};
use crate::names::{Found, Meaning};
use crate::{
    BodyKind, MemberAccess, Name, NameUse, Premise, Remedy, Symbol, Ty, TypeId, Unresolved,
};

pub(super) const RULES: &[Rule] = &[Rule::Failure(unbound_name)];

problems! {
    /// `return missing;`
    NoSuchName { name: Name, lookup: Premise } => {
        code: Error(103),
        premise: *lookup,
        message: "nothing named {name} is in scope",
        remedy: Remedy::UsingOrSpelling,
    }

    /// `Timer timer;`, where two imported namespaces have a `Timer`.
    AmbiguousName { name: Name, lookup: Premise } => {
        code: Error(104),
        premise: *lookup,
        message: "{name} is ambiguous between imported namespaces",
    }

    /// `int count = Cart;`
    TypeAsValue { ty: Ty } => {
        code: Error(119),
        premise: Premise::NoValue,
        message: "{ty} is a type, not a value",
    }

    /// `secret`, which is a private member of the base class, or an internal type of another
    /// assembly.
    InaccessibleName { name: Name, found: Option<Ty>, lookup: Premise } => {
        code: Error(122),
        premise: *lookup,
        message: "{name} is not accessible here",
    }

    /// `System.Missing`
    NotInNamespace { name: Name, namespace: Name } => {
        code: Error(234),
        premise: Premise::NotInNamespace,
        message: "namespace {namespace} has no {name}",
    }

    /// `global::Missing`
    NotInGlobalNamespace { name: Name } => {
        code: Error(234),
        premise: Premise::NotInNamespace,
        message: "no type or namespace named {name} is in scope",
    }

    /// `Missing field;`
    NoSuchType { name: Name, lookup: Premise } => {
        code: Error(246),
        premise: *lookup,
        message: "no type or namespace named {name} is in scope",
        remedy: Remedy::Using,
    }

    /// `List<int, int>`. `found` is the type of that name, or the one that has such a method.
    WrongTypeArgumentCount { name: Name, found: Option<Ty>, lookup: Premise } => {
        code: Error(305),
        premise: *lookup,
        message: "{name} takes another number of type arguments",
        remedy: Remedy::Using,
    }

    /// `String<int>`
    NotGeneric { name: Name, found: Option<Ty>, lookup: Premise } => {
        code: Error(308),
        premise: *lookup,
        message: "{name} takes no type arguments",
        remedy: Remedy::Using,
    }

    /// `Cart.Missing field;`
    NoNestedType { name: Name, outer: Ty } => {
        code: Error(426),
        premise: Premise::NoMember { receiver: *outer, access: MemberAccess::Static },
        message: "{outer} has no nested type {name}",
    }

    /// `text.Length()`
    NotAMethod { name: Name, found: Option<Ty>, lookup: Premise } => {
        code: Error(1955),
        premise: *lookup,
        message: "{name} is not a method",
    }
}

/// No generic type in use has more type parameters.
const MOST_TYPE_PARAMETERS: usize = 17;

fn unbound_name(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let &Unresolved { name, site, .. } = failure.unresolved;
    match *failure.mistake {
        Mistake::NoSuchName
        | Mistake::NoSuchType
        | Mistake::AmbiguousName
        | Mistake::InaccessibleName => unbound_simple_name(check, failure),
        Mistake::NotInNamespace { namespace } => {
            let left = Some(Meaning::Namespace(namespace));
            if let Some(near) = near_type(check, left, name) {
                near.report(check, site, name, Premise::NotInNamespace);
            } else if namespace.name.is_empty() {
                check.report(site, NotInGlobalNamespace { name });
            } else {
                check.report(site, NotInNamespace { name, namespace: namespace.name });
            }
        }
        Mistake::NoNestedType { outer } if check.is_whole(outer) => {
            let access = MemberAccess::Static;
            match near_type(check, Some(Meaning::Type(outer)), name) {
                Some(NearType::Inaccessible(_)) => {
                    let lookup = Premise::NoAccessibleMember { receiver: outer, access };
                    check.report(site, InaccessibleMember { name, receiver: outer, lookup });
                }
                Some(near) => {
                    near.report(check, site, name, Premise::NoMember { receiver: outer, access });
                }
                None => check.report(site, NoNestedType { name, outer }),
            }
        }
        Mistake::TypeAsValue { ty: Some(ty) } if check.sees_all_values() && check.is_whole(ty) => {
            check.report(site, TypeAsValue { ty });
        }
        _ => {}
    }
}

fn unbound_simple_name(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let &Unresolved { name, site, .. } = failure.unresolved;
    if name.is_empty() || !check.sees_all_values() && !is_own_base(check, name) {
        return;
    }
    // Once something of the name has been found, only a type could still take its place.
    let no_other_type = match failure.name_use {
        Some(NameUse::Attribute) => Premise::NoType(NameUse::Attribute),
        _ => Premise::NoType(NameUse::Type),
    };
    match (failure.mistake, failure.name_use) {
        (Mistake::AmbiguousName, _) => {
            check.report(site, AmbiguousName { name, lookup: no_other_type });
        }
        (Mistake::NoSuchName | Mistake::NoSuchType, Some(name_use)) => {
            let lookup = Premise::NoType(name_use);
            match near_type(check, None, name) {
                Some(near) => near.report(check, site, name, no_other_type),
                None if name_use == NameUse::TypeOrValue => {
                    check.report(site, NoSuchName { name, lookup });
                }
                None => check.report(site, NoSuchType { name, lookup }),
            }
        }
        (mistake, name_use) => {
            let lookup = if name_use.is_some() { no_other_type } else { Premise::NoValue };
            match check.types_around().find_map(|ty| near_member(check, ty, name)) {
                Some(near) => near.report(check, site, name, None, lookup),
                None if *mistake == Mistake::InaccessibleName => {
                    check.report(site, InaccessibleName { name, found: None, lookup });
                }
                None => check.report(site, NoSuchName { name, lookup }),
            }
        }
    }
}

/// Whether the body is the header of a type that names `name` as a supertype. Its unknown supertype
/// cannot be what declares that name, though one of a type around it could.
fn is_own_base(check: &BodyCheck<'_>, name: Name) -> bool {
    let model = check.model;
    let (BodyKind::Header, Some(Symbol::Type(id))) = (check.site.kind, check.site.owner) else {
        return false;
    };
    let bases = each(Header::of(model.node(check.site.place)).bases);
    let mut written = bases.map(|base| match base.shape() {
        Shape::PrimaryBase { ty, .. } => ty,
        _ => base,
    });
    written.any(|base| matches!(base.shape(), Shape::Name { ident, .. } if ident.name() == name))
        && model.nesting(id).skip(1).all(|outer| model.has_known_base_classes(outer))
}

/// A type that has the name which was looked for, but that lookup passed over.
enum NearType {
    Inaccessible(Ty),
    NotGeneric(Ty),
    OtherArity(Ty),
}

/// Looks for `name` again, in `left` or else in scope, with any arity and accessibility.
fn near_type(check: &BodyCheck<'_>, left: Option<Meaning>, name: Name) -> Option<NearType> {
    let model = check.model;
    // Most names that are not found are declared nowhere. The index has no nested types, though.
    let is_declared = !model.index(check.names.cx.compilation.world).types_named(name).is_empty();
    if !is_declared && !matches!(left, Some(Meaning::Type(_))) {
        return None;
    }
    let find = |ignores_access: bool, arity: usize| -> Option<Found> {
        let mut names = check.names.quiet();
        names.cx.ignores_access = ignores_access;
        match left {
            Some(left) => names.member_of(left, name, arity).ok(),
            None => names.lookup(name, arity).ok(),
        }
    };
    for arity in 0..MOST_TYPE_PARAMETERS {
        let def: TypeId = match find(true, arity) {
            Some(Found::Definition { def, .. }) => def,
            _ => continue,
        };
        let ty = model.instance_type(def);
        return Some(match find(false, arity) {
            None => NearType::Inaccessible(ty),
            Some(_) if arity == 0 => NearType::NotGeneric(ty),
            Some(_) => NearType::OtherArity(ty),
        });
    }
    None
}

impl NearType {
    fn report(self, check: &mut BodyCheck<'_>, site: Span, name: Name, lookup: Premise) {
        match self {
            Self::Inaccessible(ty) => {
                check.report(site, InaccessibleName { name, found: Some(ty), lookup });
            }
            Self::NotGeneric(ty) => {
                check.report(site, NotGeneric { name, found: Some(ty), lookup })
            }
            Self::OtherArity(ty) => {
                check.report(site, WrongTypeArgumentCount { name, found: Some(ty), lookup });
            }
        }
    }
}

/// A member that has the name which was looked for, but that lookup passed over.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NearMember {
    /// It is a field, a property or an event, and cannot be called.
    Value,
    NotGeneric,
    OtherArity,
}

/// Looks for `name` in `ty` again, whether or not it is called and whatever its arity.
pub(super) fn near_member(check: &BodyCheck<'_>, ty: Ty, name: Name) -> Option<NearMember> {
    let wanted = Wanted { through: Some(ty), ..Wanted::named(name) };
    match check.names.cx.lookup_member(ty, wanted) {
        MemberLookup::Value(_) => Some(NearMember::Value),
        MemberLookup::Methods(methods) => {
            let is_generic = !check.model.member(methods[0].id).type_params.is_empty();
            Some(if is_generic { NearMember::OtherArity } else { NearMember::NotGeneric })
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
            Self::Value => check.report(site, NotAMethod { name, found, lookup }),
            Self::NotGeneric => check.report(site, NotGeneric { name, found, lookup }),
            Self::OtherArity => check.report(site, WrongTypeArgumentCount { name, found, lookup }),
        }
    }
}
