//! Whether a class is an attribute, and whether it may be applied where and as often as it is (the
//! standard's "Attribute usage").

use sharpsight_syntax::{Kind, Node, Shape};

use super::applied::Applied;
use super::targets::Target;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each, last_ident};
use crate::names::Meaning;
use crate::{BodyKind, Constant, Model, Name, NameUse, Place, Premise, Symbol, Ty, TypeFlags};

problems! {
    /// `[Serializable, Serializable]`
    RepeatedAttribute { class: Ty } => {
        code: Error(579),
        premise: Premise::Types,
        message: "{class} may be applied only once",
    }

    /// `[AttributeUsage(0)]`
    InvalidAttributeValue { class: Ty } => {
        code: Error(591),
        premise: Premise::Types,
        message: "{class} does not take this value",
    }

    /// `[Flags] class Cart { }`
    WrongTarget { class: Ty, target: String } => {
        code: Error(592),
        premise: Premise::Types,
        message: "the AttributeUsage of {class} does not allow the target {target}",
    }

    /// `[Cart]`, where `Cart` is a plain class.
    NoAttributeClass { name: Name, class: Ty } => {
        code: Error(616),
        premise: Premise::NoType(NameUse::Attribute),
        message: "{class} does not derive from Attribute",
    }

    /// `[AttributeUsage(AttributeTargets.All)] class Cart { }`
    UsageOnPlainClass { class: Ty } => {
        code: Error(641),
        premise: Premise::Types,
        message: "{class} does not derive from Attribute, so it has no AttributeUsage",
    }

    /// `[Attribute]`
    AbstractAttribute { class: Ty } => {
        code: Error(653),
        premise: Premise::Types,
        message: "{class} is abstract, and cannot be applied",
    }

    /// `[Mark]`, where `Mark` and `MarkAttribute` are both attribute classes.
    AmbiguousSuffix { short: Ty, long: Ty } => {
        code: Error(1614),
        premise: Premise::Types,
        message: "this could be {short} or {long}; write `@{short}` or `{long}`",
    }

    /// `event Action Changed { [Obsolete] add { } remove { } }`
    ObsoleteEventAccessor {} => {
        code: Error(8423),
        premise: Premise::Types,
        message: "only the whole event can be obsolete",
    }
}

/// What `[AttributeUsage]` says.
struct Usage {
    target_bits: i128,
    allows_multiple: bool,
}

impl Usage {
    /// That of the nearest class that has one. Gives nothing if it is not known.
    fn of(model: &Model, class: Ty) -> Option<Usage> {
        for def in model.class_chain(class).filter_map(|it| model.definition(it)) {
            let Some(values) = model.type_attribute_values(def, "AttributeUsage") else {
                // What stands in for a class of the framework may be declared in outline only.
                let is_stand_in =
                    model.is_source(def) && model.type_def(def).namespace.starts_with("System.");
                if is_stand_in || model.bases(def).base.is_some_and(|base| model.is_unknown(base)) {
                    return None;
                }
                continue;
            };
            let allows_multiple = values.iter().any(|(name, value)| {
                name.is_some_and(|it| it == "AllowMultiple")
                    && *value != Some(Constant::Bool(false))
            });
            let target_bits =
                values.first()?.1.as_ref()?.integer().filter(|&it| are_valid_targets(it))?;
            return Some(Usage { target_bits, allows_multiple });
        }
        None
    }
}

fn are_valid_targets(bits: i128) -> bool {
    bits != 0 && bits & !Target::ALL_BITS == 0
}

/// Reports a class that can be no attribute.
pub(super) fn has_fit_class(check: &mut BodyCheck<'_>, applied: &Applied<'_>) -> bool {
    let (model, class, span) = (check.model, applied.class, applied.name.span());
    let Some(written) = last_ident(applied.name) else { return false };
    if model.supertypes(class).unknown.is_some() {
        return true;
    }
    let Some(def) = model.definition(class).filter(|_| model.is_attribute_class(class)) else {
        check.report(span, NoAttributeClass { name: written.name(), class });
        return false;
    };
    if model.type_def(def).flags.contains(TypeFlags::ABSTRACT) {
        check.report(span, AbstractAttribute { class });
        return false;
    }
    let has_namesake =
        || !model.index(check.names.cx.compilation.world).types_named(written.name()).is_empty();
    if model.type_def(def).name.strip_suffix("Attribute") == Some(written.text())
        && has_namesake()
        && let Meaning::Type(short) = check.names.quiet().namespace_or_type(applied.name)
        && model.is_attribute_class(short)
        && model.definition(short) != Some(def)
    {
        check.report(span, AmbiguousSuffix { short, long: class });
        return false;
    }
    true
}

/// Reports an attribute that is on the wrong thing, or there again after those that are `earlier`.
pub(super) fn is_allowed(
    check: &mut BodyCheck<'_>,
    applied: &Applied<'_>,
    earlier: &[Applied<'_>],
) -> bool {
    let (model, class, span) = (check.model, applied.class, applied.name.span());
    let Some(usage) = Usage::of(model, class) else { return true };
    let is_same = |other: &Applied<'_>| {
        other.holder == applied.holder
            && other.target == applied.target
            && model.definition(other.class) == model.definition(class)
    };
    if !usage.allows_multiple && (earlier.iter().any(is_same) || is_on_earlier_part(check, applied))
    {
        check.report(span, RepeatedAttribute { class });
    } else if !applied.target.is_in(usage.target_bits) {
        check.report(span, WrongTarget { class, target: format!("{:?}", applied.target) });
    } else {
        return true;
    }
    false
}

/// The parts of a partial type or member share their attributes.
fn is_on_earlier_part(check: &BodyCheck<'_>, applied: &Applied<'_>) -> bool {
    let (model, place) = (check.model, check.site.place);
    let is_on_owner = applied.outer.is_none() && check.site.kind == BodyKind::Header;
    let parts: Vec<Place> = match check.site.owner {
        _ if !is_on_owner
            || matches!(applied.target, Target::ReturnValue | Target::Constructor) =>
        {
            return false;
        }
        Some(Symbol::Type(id)) if !model.is_declared_twice(id) => model.parts(id).to_vec(),
        Some(Symbol::Member(id)) => Vec::from_iter(model.place(model.defining_part(id))),
        _ => return false,
    };
    parts.into_iter().take_while(|part| (part.file, part.node) != (place.file, place.node)).any(
        |part| {
            let is_same = |attribute: Node<'_>| {
                let Shape::Attribute { target: None, name, .. } = attribute.shape() else {
                    return false;
                };
                let class = model.names_at(part, check.names.cx.within).attribute_class(name);
                model.definition(class) == model.definition(applied.class)
            };
            each(Header::of(model.node(part)).attributes).any(is_same)
        },
    )
}

/// Checks `[AttributeUsage]` itself, and `[Obsolete]`.
pub(super) fn check_known(check: &mut BodyCheck<'_>, applied: &Applied<'_>, name: &str) {
    let (model, span) = (check.model, applied.name.span());
    match (name, check.site.owner) {
        ("AttributeUsage", Some(Symbol::Type(id))) => {
            let class = model.instance_type(id);
            if !model.is_attribute_class(class) && model.has_known_base_classes(id) {
                check.report(span, UsageOnPlainClass { class });
            } else if let Some((span, &Constant::Integer(bits))) = applied.first_argument(check)
                && !are_valid_targets(bits)
            {
                check.report(span, InvalidAttributeValue { class: applied.class });
            }
        }
        ("Obsolete", _) if applied.holder.kind() == Kind::Accessor => {
            if matches!(
                applied.outer.map(Node::shape),
                Some(Shape::Property { is_event: true, .. })
            ) {
                check.report(span, ObsoleteEventAccessor {});
            }
        }
        _ => {}
    }
}
