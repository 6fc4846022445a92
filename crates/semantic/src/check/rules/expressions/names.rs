//! Simple names and type names that mean nothing, or not what they are used as.

use sharpsight_syntax::{Shape, Span};

use super::members::{InaccessibleMember, MemberOfTypeParameter};
use super::near_misses::{NearType, near_member, near_type};
use super::{Rule, failed_bases, queries};
use crate::bind::Mistake;
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::check::rules::declarations::directives::AliasBesideType;
use crate::declared::{Header, each};
use crate::names::{Found, Meaning};
use crate::{
    BodyKind, Bound, BoundId, MemberAccess, Name, NameUse, Premise, Remedy, Symbol, Ty, Unresolved,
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

    /// `Shop shop;` or `var shop = Shop;`, where `Shop` is a namespace.
    NamespaceMisused { name: Name, wanted: &'static str } => {
        code: Error(118),
        premise: Premise::NoType(NameUse::TypeOrValue),
        message: "{name} is a namespace here, not a {wanted}",
    }

    /// `new count()`, where `count` is a local.
    VariableAsType { name: Name, lookup: Premise } => {
        code: Error(118),
        premise: *lookup,
        message: "{name} is a variable, not a type",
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
        premise: Premise::NotInNamespace { namespace: *namespace },
        message: "namespace {namespace} has no {name}",
    }

    /// `Missing field;`
    NoSuchType { name: Name, lookup: Premise } => {
        code: Error(246),
        premise: *lookup,
        message: "no type or namespace named {name} is in scope",
        remedy: Remedy::Using,
    }

    /// `global::Missing`
    NotInGlobalNamespace { name: Name } => {
        code: Error(400),
        premise: Premise::NotInNamespace { namespace: Name::default() },
        message: "no type or namespace named {name} is in the global namespace",
    }

    /// `Cart.Missing field;`
    NoNestedType { name: Name, outer: Ty } => {
        code: Error(426),
        premise: Premise::NoMember { receiver: *outer, access: MemberAccess::Static },
        message: "{outer} has no nested type {name}",
    }

    /// `var count = 1;`, as a field.
    MisplacedVar { name: Name } => {
        code: Error(825),
        premise: Premise::Types,
        message: "`{name}` can only declare a local variable; write the type",
    }

    /// `Old::Cart`
    NoSuchAlias { name: Name } => {
        code: Error(432),
        premise: Premise::NoType(NameUse::Type),
        message: "no alias named {name} is in scope",
    }
}

pub(in crate::check) fn unbound_name(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let &Unresolved { name, site, .. } = failure.unresolved;
    match *failure.mistake {
        Mistake::NoSuchName
        | Mistake::NoSuchType
        | Mistake::AmbiguousName
        | Mistake::InaccessibleName => unbound_simple_name(check, failure),
        Mistake::NotInNamespace { namespace } => {
            let left = Some(Meaning::Namespace(namespace));
            if let Some(near) = near_type(check, left, name, site) {
                near.report(
                    check,
                    site,
                    name,
                    Premise::NotInNamespace { namespace: namespace.name },
                );
            } else if namespace.name.is_empty() {
                check.report(site, NotInGlobalNamespace { name });
            } else {
                check.report(site, NotInNamespace { name, namespace: namespace.name });
            }
        }
        Mistake::NoNestedType { outer } if check.model.is_type_parameter(outer) => {
            check.report(site, MemberOfTypeParameter { name, parameter: outer });
        }
        Mistake::NamespaceAsType if check.sees_all_values() => {
            check.report(site, NamespaceMisused { name, wanted: "type" });
        }
        Mistake::NoSuchAlias => check.report(site, NoSuchAlias { name }),
        Mistake::TypeAsValue { ty: None } => namespace_as_value(check, failure),
        Mistake::NoNestedType { outer } if check.is_whole(outer) => {
            let access = MemberAccess::Static;
            match near_type(check, Some(Meaning::Type(outer)), name, site) {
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

fn namespace_as_value(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let (body, site) = (check.body, failure.unresolved.site);
    match body.children(failure.node).next().map(|operand| body.shape(operand)) {
        Some(Bound::Namespace(namespace)) if check.sees_all_values() => {
            let name = namespace.name.as_str().rsplit('.').next().unwrap_or_default().into();
            check.report(site, NamespaceMisused { name, wanted: "value" });
        }
        Some(_) => {}
        None => failed_bases::type_as_value(check, failure.unresolved),
    }
}

fn unbound_simple_name(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let &Unresolved { name, site, .. } = failure.unresolved;
    if name.is_empty() {
        return;
    }
    let mut failed_base = None;
    let is_attribute = failure.name_use == Some(NameUse::Attribute);
    if !check.sees_all_values() && !is_attribute && !is_in_base_list(check, site) {
        failed_base = failed_bases::failed_base_around(check);
        if failed_base.is_none() {
            return;
        }
    }
    // Once something of the name has been found, only a type could still take its place.
    let no_other_type = match failure.name_use {
        Some(NameUse::Attribute) => Premise::NoType(NameUse::Attribute),
        _ => Premise::NoType(NameUse::Type),
    };
    if *failure.mistake == Mistake::AmbiguousName {
        if check.names.is_contested_alias(name) {
            return check.report(site, AliasBesideType { name });
        }
        return check.report(site, AmbiguousName { name, lookup: no_other_type });
    }
    let is_type = matches!(failure.name_use, Some(NameUse::Type | NameUse::Attribute));
    let of_member = if failure.name_use.is_some() { no_other_type } else { Premise::NoValue };
    if !is_type {
        let mut around = check.types_around();
        if let Some(near) = around.find_map(|ty| near_member(check, ty, failure.unresolved)) {
            return near.report(check, site, name, None, of_member);
        }
        if *failure.mistake == Mistake::InaccessibleName {
            return check.report(site, InaccessibleName { name, found: None, lookup: of_member });
        }
    }
    let in_full = is_attribute.then(|| Name::from(&format!("{name}Attribute")));
    let mut spellings = in_full.into_iter().chain([name]);
    let near = spellings.find_map(|spelling| near_type(check, None, spelling, site));
    if near.is_none() && failure.name_use == Some(NameUse::Type) && is_variable(check, name, site) {
        return check.report(site, VariableAsType { name, lookup: no_other_type });
    }
    let is_namespace =
        || matches!(check.names.lookup(name, 0), Ok(Found::Whole(Meaning::Namespace(_))));
    if !is_type && failed_base.is_none() && is_namespace() {
        return check.report(site, NamespaceMisused { name, wanted: "method" });
    }
    if let (None, Some(base)) = (&near, failed_base) {
        return failed_bases::missing_name(check, site, base, name, is_type);
    }
    match (near, failure.name_use) {
        (Some(near), None) => near.report(check, site, name, Premise::NoValue),
        (Some(near), Some(_)) => near.report(check, site, name, no_other_type),
        (None, None) => queries::missing_name(check, site, name, Premise::NoValue),
        (None, Some(NameUse::Type)) if name == "var" => check.report(site, MisplacedVar { name }),
        (None, Some(name_use)) if is_type => {
            check.report(site, NoSuchType { name, lookup: Premise::NoType(name_use) });
        }
        (None, Some(name_use)) => {
            queries::missing_name(check, site, name, Premise::NoType(name_use));
        }
    }
}

/// Whether a name stands in the base list of a type. That type's unknown supertype cannot be what
/// declares the name, though one of a type around it could.
fn is_in_base_list(check: &BodyCheck<'_>, site: Span) -> bool {
    let model = check.model;
    let (BodyKind::Header, Some(Symbol::Type(id))) = (check.site.kind, check.site.owner) else {
        return false;
    };
    let bases = each(Header::of(check.tree.node(check.site.place.node)).bases);
    let mut written = bases.map(|base| match base.shape() {
        Shape::PrimaryBase { ty, .. } => ty,
        _ => base,
    });
    written.any(|base| base.span().covers(site))
        && model.nesting(id).skip(1).all(|outer| model.has_known_base_classes(outer))
}

/// Whether a parameter, or a local of a block around `site`, has the name.
fn is_variable(check: &BodyCheck<'_>, name: Name, site: Span) -> bool {
    let body = check.body;
    let declares_it = |&id: &BoundId| match body.shape(id) {
        Bound::Declare { symbol: Symbol::Local { name: own, .. }, .. }
        | Bound::Declare { symbol: Symbol::LambdaParameter { name: own, .. }, .. }
            if own == name =>
        {
            let is_scope = |&outer: &BoundId| {
                matches!(body.shape(outer), Bound::Block { .. } | Bound::Lambda { .. })
            };
            check.ancestors(id).find(is_scope).is_some_and(|scope| body[scope].span.covers(site))
        }
        _ => false,
    };
    let is_parameter = match (check.site.kind, check.site.owner) {
        (BodyKind::Code { .. }, Some(Symbol::Member(id))) => {
            check.model.signature(id).parameters.iter().any(|it| it.name == name)
        }
        _ => false,
    };
    is_parameter || check.nodes.iter().any(declares_it)
}
