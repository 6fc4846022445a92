//! The strings in C# by which something looks a symbol up: `GetMethod("Save")`,
//! `[MemberData("Rows")]`, `[DebuggerDisplay("Cart: {Total}")]`.

use sharpsight_navigation::{Entity, EntityKind, EntitySet, inputs_of};
use sharpsight_semantic::{FileId, MemberKind, Role, Symbol};
use sharpsight_syntax::{Span, is_name_char, occurrences};

use super::full_names::assembly_after;
use super::taken::{Receiver, Taken, taken_strings};
use super::{Links, Mention, MentionKind};
use crate::known;

/// Calls, classes or attributes that take a name in a string.
pub(crate) struct Lookup {
    /// An attribute's is without `Attribute`.
    pub takers: &'static [&'static str],
    /// What a file must import for the names to mean these. It is empty if they are distinct enough.
    pub namespace: &'static str,
    pub of: Sought,
}

/// Whose name the string is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sought {
    /// A member of the type in the `typeof` beside it, or else of the type that the string is in.
    OwnMember,
    /// The same in each of several strings, where [`Self::OwnMember`] is sure only of the first.
    OwnMembers,
    /// The same, as the start of an expression in braces.
    InBraces,
    /// A parameter of the method that the string is on.
    OwnParameter,
    /// A member of the type that the call is made on, which may be known only at run time.
    MemberOfReceiver,
    /// A member of a type that the same file names.
    NearbyMember,
    /// A parameter of a constructor of a type that the same file names.
    NearbyParameter,
    /// A type or a member, in full.
    FullName,
}

pub(super) fn lookups_of<'s>(links: &Links<'s>, entity: Entity<'s>) -> Vec<Mention> {
    let snapshot = entity.snapshot;
    let name = entity.name().rsplit('.').next().unwrap_or_default();
    if entity.declared_at.is_some() && entity.kind() != EntityKind::Parameter {
        return Vec::new();
    }
    let mut found = Vec::new();
    for taken in taken_strings(snapshot, name) {
        let mention = |lookup: &Lookup| {
            let &taker = lookup.takers.iter().find(|&&taker| taker == taken.taker)?;
            if !lookup.namespace.is_empty() && !links.cx.imports(taken.file, lookup.namespace) {
                return None;
            }
            let follows = means(links, &taken, lookup.of, entity)? == Means::Surely;
            Some(Mention { kind: MentionKind::Lookup(taker), site: taken.site(snapshot), follows })
        };
        found.extend(known::ALL.iter().flat_map(|framework| framework.lookups).find_map(mention));
    }
    found
}

#[derive(PartialEq)]
enum Means {
    Surely,
    Perhaps,
}

/// Whether a string means an entity. It gives `None` if it cannot.
fn means<'s>(
    links: &Links<'s>,
    taken: &Taken,
    sought: Sought,
    entity: Entity<'s>,
) -> Option<Means> {
    let snapshot = entity.snapshot;
    let (before, after) = taken.sides(snapshot);
    let holder = || Entity::around(snapshot, taken.file, taken.word.start);
    if sought == Sought::FullName {
        let own = entity.compilation().map(|id| &inputs_of(snapshot, id).assembly_name);
        // Another assembly may have a namesake, or forward to this one.
        let is_elsewhere = assembly_after(after).zip(own).is_some_and(|(named, own)| named != own);
        let means = if is_elsewhere { Means::Perhaps } else { Means::Surely };
        return is_full_name(entity, before, after).then_some(means);
    }
    if sought == Sought::OwnParameter {
        let (file, at) = entity.declared_at?;
        let is_own = Entity::around(snapshot, file, at)?.location() == holder()?.location();
        return (is_own && taken.is_whole(snapshot)).then_some(Means::Surely);
    }
    if sought == Sought::NearbyParameter {
        let (file, at) = entity.declared_at?;
        let function = Entity::around(snapshot, file, at)?;
        let class = match function.kind() {
            EntityKind::Constructor => function.containing_type()?,
            _ => Some(function).filter(Entity::is_type)?,
        };
        let is_named =
            occurrences(snapshot.outline(taken.file).text(), class.name()).next().is_some();
        return (is_named && taken.is_whole(snapshot)).then_some(Means::Perhaps);
    }
    let owner = entity.containing_type().filter(|_| entity.declared_at.is_none())?;
    let stands_as_name = match sought {
        Sought::InBraces => before.rfind('{') > before.rfind('}') && !before.ends_with('"'),
        _ => taken.is_in_list(snapshot),
    };
    if !stands_as_name {
        return None;
    }
    let call = taken.text(snapshot, taken.call);
    let names_owner =
        || occurrences(snapshot.outline(taken.file).text(), owner.name()).next().is_some();
    // Overloads share a name, and which of them the string means is not known.
    let is_only_one = match owner.symbol {
        Symbol::Type(id) => entity.model().members_named(id, entity.name().into()).len() <= 1,
        _ => true,
    };
    // A later string may be a message, or an argument for the member that the first one names.
    let is_in_place = taken.is_first || sought == Sought::OwnMembers;
    let is_sure = is_only_one && is_in_place && taken.receiver != Receiver::Other;
    let if_member_of = |class: Entity<'s>| {
        let means = if is_sure { Means::Surely } else { Means::Perhaps };
        has_member_of(class, owner, entity.name()).then_some(means)
    };
    match (sought, taken.type_at.and_then(|at| type_at(links, taken.file, at))) {
        (Sought::NearbyMember, _) => names_owner().then_some(Means::Perhaps),
        // What follows a dot is a member of some other type.
        _ if before.ends_with('.') && !before.ends_with("this.") => {
            (!entity.is_private() && names_owner()).then_some(Means::Perhaps)
        }
        (Sought::OwnMember, Some(class)) => if_member_of(class),
        (Sought::MemberOfReceiver, Some(class)) if taken.receiver == Receiver::TypeOf => {
            if_member_of(class)
        }
        (Sought::MemberOfReceiver, _) => {
            let is_in_reach = entity.accessibility() == Some("public") || !call.ends_with("\")");
            (is_in_reach && is_reflection(links, taken)).then_some(Means::Perhaps)
        }
        _ => {
            let holder = holder()?;
            if_member_of(if holder.is_type() { holder } else { holder.containing_type()? })
        }
    }
}

/// Whether the member of a name that a class has is that of `owner`: the class is `owner`, or
/// derives from it and does not hide the member.
fn has_member_of(class: Entity, owner: Entity, name: &str) -> bool {
    let (model, owners) = (class.model(), EntitySet::of(owner));
    let Symbol::Type(id) = class.symbol else { return false };
    let is_owner = |id| owners.contains(model, Symbol::Type(id));
    let supertypes = model.self_and_supertypes(model.instance_type(id));
    let is_field_or_property = |id| model.member(id).kind != MemberKind::Method;
    let hides = |id| model.members_named(id, name.into()).into_iter().any(is_field_or_property);
    supertypes
        .filter_map(|ty| model.definition(ty))
        .find(|&id| is_owner(id) || hides(id))
        .is_some_and(is_owner)
}

/// What the names of a file are bound to, from an offset on and up to another.
pub(super) fn symbols_in(links: &Links, file: FileId, span: Span) -> Vec<Symbol> {
    let snapshot = links.cx.snapshot;
    let sites = snapshot.bodies(file).iter().enumerate();
    let around = sites.filter(|(_, site)| site.span.covers(span));
    let facts = around.filter_map(|(index, _)| snapshot.facts(file, index, links.cx.control).ok());
    let uses = facts.flat_map(|facts| &facts.uses);
    let inside = uses.filter(|used| used.role == Role::Name && span.contains(used.site.start));
    inside.filter_map(|used| used.target.as_ref().ok().copied()).collect()
}

fn type_at<'s>(links: &Links<'s>, file: FileId, at: u32) -> Option<Entity<'s>> {
    let mut symbols = symbols_in(links, file, Span::new(at, at + 1)).into_iter();
    symbols.find(|symbol| matches!(symbol, Symbol::Type(_))).map(|it| links.cx.entity(it))
}

/// Whether a call such as `GetProperty` is the one of reflection, and not that of a JSON element.
fn is_reflection(links: &Links, taken: &Taken) -> bool {
    let model = links.cx.model;
    symbols_in(links, taken.file, taken.call).into_iter().any(|symbol| {
        let Symbol::Member(id) = symbol else { return false };
        let member = model.member(id);
        member.name == taken.taker.as_str()
            && matches!(
                model.type_def(member.owner).namespace.as_str(),
                "System" | "System.Reflection"
            )
    })
}

/// Whether the dotted name that ends between two texts is an entity's full name, as in
/// `~M:Shop.Cart.Count(System.Int32)` or `Shop.Cart, Shop`.
fn is_full_name(entity: Entity, before: &str, after: &str) -> bool {
    let Some(id) = entity.id() else { return false };
    let qualifier =
        &before[before.trim_end_matches(|c| is_name_char(c) || ".+`".contains(c)).len()..];
    let name = entity.name().rsplit('.').next().unwrap_or_default();
    let Some(rest) = id[2..].strip_prefix(&format!("{}{name}", qualifier.replace('+', "."))) else {
        return false;
    };
    // A method's id goes on with its parameters, and a generic type's with its arity.
    if rest.is_empty() {
        !after.starts_with(['(', '`'])
    } else {
        rest.starts_with(['(', '`']) && after.starts_with(rest)
    }
}
